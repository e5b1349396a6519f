//! The piece of ground that an agent works on.

use crate::{GridMut, Region};
use alloc::vec::Vec;
use cuesta_noise_core::Error;

/// A [`Region`], its heights, and any named layers that the caller wants, all in the caller's
/// buffers.
///
/// ```
/// use cuesta_heightfield::{GridMut, Patch, Region};
///
/// let region = Region::new([0, 0], [3, 2], 10.0)?;
/// let (mut heights, mut wear) = ([0.0; 6], [0.0; 6]);
/// let mut patch = Patch::new(region, GridMut::new(&mut heights, [3, 2])?)?
///     .with_layer("wear", GridMut::new(&mut wear, [3, 2])?)?;
///
/// let (_heights, [wear, flow]) = patch.split(["wear", "flow"]);
/// assert!(wear.is_some() && flow.is_none());
/// # Ok::<(), cuesta_noise_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Patch<'a> {
    region: Region,
    heights: GridMut<'a>,
    pub(crate) layers: Vec<(&'a str, GridMut<'a>)>,
}

impl<'a> Patch<'a> {
    /// A patch with no layers.
    ///
    /// # Errors
    ///
    /// If `heights` is not the region's size.
    pub fn new(region: Region, heights: GridMut<'a>) -> Result<Self, Error> {
        region.check_size("heights", heights.size())?;
        Ok(Self { region, heights, layers: Vec::new() })
    }

    /// Adds a layer. An agent says which names it reads and writes, and skips those not given.
    ///
    /// # Errors
    ///
    /// If `values` is not the region's size, or the name is taken.
    pub fn with_layer(mut self, name: &'a str, values: GridMut<'a>) -> Result<Self, Error> {
        self.region.check_size(name, values.size())?;
        if self.layers.iter().any(|(taken, _)| *taken == name) {
            return Err(Error::invalid(name, "given twice", "one layer of each name"));
        }
        self.layers.push((name, values));
        Ok(self)
    }

    /// Where the patch lies.
    pub fn region(&self) -> Region {
        self.region
    }

    /// The heights.
    pub fn heights(&mut self) -> GridMut<'_> {
        self.heights.view_mut()
    }

    /// The heights, and each of the named layers that the patch has.
    pub fn split<const N: usize>(
        &mut self,
        names: [&str; N],
    ) -> (GridMut<'_>, [Option<GridMut<'_>>; N]) {
        let mut found = [const { None }; N];
        for (name, values) in &mut self.layers {
            if let Some(index) = names.iter().position(|wanted| wanted == name) {
                found[index] = Some(values.view_mut());
            }
        }
        (self.heights.view_mut(), found)
    }
}
