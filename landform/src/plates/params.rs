//! The settings of plates, and their checks.

use super::model::Model;
use super::{Plates, fields};
use alloc::sync::Arc;
use cuesta_noise_core::{Error, Seed};

/// The settings of [`Plates`].
///
/// ```
/// use cuesta_landform::PlatesParams;
/// use cuesta_landform::noise::{NoiseFn, Seed};
///
/// let radius = 500_000.0;
/// let ocean = PlatesParams::default().count(8).land(0.0).build(Seed::new(7), radius)?;
/// assert!(ocean.sample([0.0, radius, 0.0]) < 0.0);
/// # Ok::<(), cuesta_landform::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct PlatesParams {
    count: u32,
    land: f32,
    cells: u32,
}

impl Default for PlatesParams {
    fn default() -> Self {
        Self { count: 18, land: 0.3, cells: 96 }
    }
}

impl PlatesParams {
    /// The number of plates: from 1 to 100, and 18 by default. One plate has no borders, so its only mountains are
    /// worn ranges and the volcanoes of hotspots.
    pub fn count(self, count: u32) -> Self {
        Self { count, ..self }
    }

    /// The share of the surface that is above zero: from 0 to 1, and 0.3 by default.
    pub fn land(self, land: f32) -> Self {
        Self { land, ..self }
    }

    /// The cells along each edge of the cube on which the plates are solved: from 16 to 192, and 96 by default.
    /// Memory and time grow with its square. It keeps the continents about where they are, but under about 64 arcs,
    /// rifts and chains of islands blur away.
    pub fn cells(self, cells: u32) -> Self {
        Self { cells, ..self }
    }

    /// Finds what [`build`](Self::build) would refuse, without its work.
    ///
    /// # Errors
    ///
    /// If a setting is outside its range, or `radius` is not from 1 to 1e12 m.
    pub fn check(&self, radius: f64) -> Result<(), Error> {
        Error::check("count", self.count, 1..=100)?;
        Error::check("land", self.land, 0.0..=1.0)?;
        Error::check("cells", self.cells, 16..=192)?;
        Error::check("radius", radius, 1.0..=1e12).map(drop)
    }

    /// Solves the plates of a planet whose sea lies `radius` metres from the origin.
    ///
    /// # Errors
    ///
    /// As for [`check`](Self::check).
    pub fn build(&self, seed: Seed, radius: f64) -> Result<Plates, Error> {
        self.check(radius)?;
        let seed = seed.named("plates");
        let atlas = fields::solve(self.cells as usize, self.count as u8, self.land, seed)?;
        Ok(Plates(Arc::new(Model::new(atlas, radius, self.land, seed)?)))
    }
}
