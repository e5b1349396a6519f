//! What a heightmap file holds, whatever its format.

use cuesta_heightfield::{Grid, GridMut, GridRef};
use std::error::Error;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

/// Heights in metres, with row 0 north, and how far apart they are if the file says.
#[derive(Clone, Debug)]
pub struct Elevation {
    pub(crate) heights: Grid,
    pub(crate) spacing: Option<[f64; 2]>,
    #[cfg(feature = "tiff")]
    pub(crate) terms: Option<crate::tiff::Terms>,
}

impl Elevation {
    /// The heights. Where the file has no data, they are NaN.
    pub fn heights(&self) -> GridRef<'_> {
        self.heights.view()
    }

    /// The heights, to change.
    pub fn heights_mut(&mut self) -> GridMut<'_> {
        self.heights.view_mut()
    }

    /// The heights, without a copy.
    pub fn into_heights(self) -> Grid {
        self.heights
    }

    /// The metres between samples, east and south. A file in degrees gives those at its middle. There
    /// are none if the file does not say, or leaves their unit in doubt.
    pub fn spacing(&self) -> Option<[f64; 2]> {
        self.spacing
    }
}

/// Reads a heightmap, in the format that its extension names.
///
/// # Errors
///
/// If the file cannot be read, its extension is not known, or its reader refuses it.
pub fn read(path: impl AsRef<Path>) -> io::Result<Elevation> {
    let path = path.as_ref();
    let file = BufReader::new(File::open(path)?);
    match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        #[cfg(feature = "hgt")]
        "hgt" => crate::read_hgt(file, &path.file_name().unwrap_or_default().to_string_lossy()),
        #[cfg(feature = "tiff")]
        "tif" | "tiff" => crate::read_tiff(file),
        other => {
            let known = [
                cfg!(feature = "hgt").then_some(".hgt"),
                cfg!(feature = "tiff").then_some(".tif, .tiff"),
            ];
            let known: Vec<&str> = known.into_iter().flatten().collect();
            Err(invalid(format!(
                "its extension is {other:?}; expected one of {}",
                known.join(", ")
            )))
        }
    }
}

pub(crate) fn invalid(cause: impl Into<Box<dyn Error + Send + Sync>>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}
