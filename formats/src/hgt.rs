//! SRTM tiles: one degree square of big-endian 16-bit metres, north row first, with no header.
//!
//! The length gives the size, and the name, such as `N44W072.hgt`, gives the south-west corner.

use crate::elevation::invalid;
use crate::{Elevation, degrees};
use cuesta_heightfield::Grid;
use std::io::{self, Read};

/// Three seconds of arc, one second, and one second with half the columns, as used beyond 50°.
const SIZES: [[usize; 2]; 3] = [[1201, 1201], [3601, 3601], [1801, 3601]];
const VOID: i16 = i16::MIN;

/// Reads an SRTM tile. The east-west spacing depends on the latitude, so there is a spacing only if
/// `name` holds the tile's corner, as `N44W072.hgt` does.
///
/// # Errors
///
/// If reading fails, or the length is not that of a tile.
pub fn read_hgt(reader: impl Read, name: &str) -> io::Result<Elevation> {
    let lengths = SIZES.map(|[width, height]| 2 * width * height);
    let mut bytes = Vec::new();
    reader.take(lengths[1] as u64 + 1).read_to_end(&mut bytes)?;
    let Some(index) = lengths.iter().position(|&length| length == bytes.len()) else {
        let over = if bytes.len() > lengths[1] { " or more" } else { "" };
        let [coarse, fine, narrow] = lengths;
        return Err(invalid(format!(
            "it is {} bytes long{over}; expected an SRTM tile of {coarse}, {narrow} or {fine} bytes",
            bytes.len()
        )));
    };
    let heights = bytes.as_chunks().0.iter().map(|&pair| match i16::from_be_bytes(pair) {
        VOID => f32::NAN,
        metres => metres.into(),
    });
    let step = SIZES[index].map(|samples| 1.0 / (samples - 1) as f64);
    Ok(Elevation {
        #[cfg(feature = "tiff")]
        terms: None,
        heights: Grid::new(heights.collect(), SIZES[index]).map_err(invalid)?,
        spacing: southern_edge(name).map(|south| degrees::to_metres(step, south + 0.5)),
    })
}

/// The latitude in the first part of `name` that looks like `N44W072` or `n44_w072`.
fn southern_edge(name: &str) -> Option<f64> {
    let name = name.to_ascii_uppercase().replace('_', "");
    name.as_bytes().windows(7).find_map(|corner| {
        let &[pole @ (b'N' | b'S'), tens, units, b'E' | b'W', a, b, c] = corner else {
            return None;
        };
        if ![tens, units, a, b, c].iter().all(u8::is_ascii_digit) {
            return None;
        }
        let degrees = f64::from((tens - b'0') * 10 + (units - b'0'));
        Some(if pole == b'N' { degrees } else { -degrees })
            .filter(|south| (-90.0..90.0).contains(south))
    })
}
