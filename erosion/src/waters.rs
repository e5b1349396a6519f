//! The rivers and lakes of a map.

use crate::clip;
use crate::flow_lattice::FlowLattice;
use crate::lake::{self, Lake};
use crate::river::{self, Placement, River};
use crate::river_index::RiverIndex;
use crate::river_point::check_search;
use crate::{Drainage, RiverPoint};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use cuesta_heightfield::Region;
use cuesta_noise_core::Error;

/// Unless told otherwise, a river starts where this share of the map drains through it. Tuned by
/// eye.
const RIVER_SHARE: f64 = 1.0 / 700.0;
/// Unless told otherwise, a lake covers at least this share of the map. Tuned by eye.
const LAKE_SHARE: f64 = 1.0 / 10_000.0;
/// The greatest radius of a search, in metres. It is wider than any map, so a greater one is a mistake.
const MAX_RADIUS: f64 = 1e8;

/// Rivers and lakes, from [`Drainage::waters`] or [`Eroder::erode`](crate::Eroder::erode).
#[derive(Clone, Default)]
pub struct Waters {
    pub(crate) rivers: Vec<River>,
    pub(crate) lakes: Vec<Lake>,
    /// It follows from the rivers, so it is neither compared nor printed.
    index: RiverIndex,
    pub(crate) warnings: Vec<String>,
}

impl PartialEq for Waters {
    fn eq(&self, other: &Self) -> bool {
        self.rivers == other.rivers && self.lakes == other.lakes
    }
}

impl fmt::Debug for Waters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Waters").field("rivers", &self.rivers).field("lakes", &self.lakes).finish()
    }
}

/// What counts as a river or a lake.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct WatersParams {
    pub(crate) river_catchment: f64,
    pub(crate) river_width: f64,
    lake_area: f64,
}

impl Default for WatersParams {
    fn default() -> Self {
        Self { river_catchment: 0.0, river_width: 4.0, lake_area: 0.0 }
    }
}

impl WatersParams {
    /// The square metres that drain to a river's source, up to 1e18. The default, 0, takes a 700th
    /// of the map.
    pub fn river_catchment(self, river_catchment: f64) -> Self {
        Self { river_catchment, ..self }
    }

    /// How wide a river is that drains a square kilometre, from 0.01 to 1,000 m: 4 by default. The
    /// width grows with the root of the discharge.
    pub fn river_width(self, river_width: f64) -> Self {
        Self { river_width, ..self }
    }

    /// The square metres of the smallest lake, up to 1e18. Rivers run through smaller pools. The
    /// default, 0, takes a 10,000th of the map.
    pub fn lake_area(self, lake_area: f64) -> Self {
        Self { lake_area, ..self }
    }

    /// The cells that drain to a river's source.
    pub(crate) fn source_cells(self, lattice: &FlowLattice) -> f32 {
        cells(lattice, self.river_catchment, RIVER_SHARE) as f32
    }

    pub(crate) fn check(self) -> Result<Self, Error> {
        Error::check("river_catchment", self.river_catchment, 0.0..=1e18)?;
        Error::check("river_width", self.river_width, 0.01..=1e3)?;
        Error::check("lake_area", self.lake_area, 0.0..=1e18)?;
        Ok(self)
    }
}

impl Waters {
    /// The rivers. Each comes after any that it joins.
    pub fn rivers(&self) -> &[River] {
        &self.rivers
    }

    /// The parts of the rivers that cross `region`.
    ///
    /// A region owns each link between two points whose upper end lies in the half-open area that
    /// its samples span. So a river's last point may lie just outside, and is then the first point
    /// of one in the neighbouring region.
    pub fn rivers_in(&self, region: Region) -> Vec<River> {
        clip::rivers(&self.rivers, region)
    }

    /// The nearest point of any river to `[x, z]`, if there is one within `radius` metres.
    ///
    /// It allocates nothing, and its time grows only with the logarithm of the rivers' length.
    ///
    /// # Errors
    ///
    /// If the position is not finite, or the radius is not from 0 to 1e8.
    pub fn nearest_river(
        &self,
        position: impl Into<[f64; 2]>,
        radius: f64,
    ) -> Result<Option<RiverPoint>, Error> {
        let position = position.into();
        check_search(position, radius, MAX_RADIUS)?;
        Ok(self.index.nearest(&self.rivers, position, radius))
    }

    /// The lakes.
    pub fn lakes(&self) -> &[Lake] {
        &self.lakes
    }

    /// What is wrong with the [drawn waters](crate::Eroder::with_drawn) on this map, such as a river that runs uphill.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }

    /// The waters, and which lakes lie where.
    pub(crate) fn find(
        drainage: &Drainage,
        params: WatersParams,
        placement: Placement<'_>,
    ) -> (Self, lake::LakeIndex) {
        let lattice = &drainage.network.lattice;
        let (lakes, lake_index) =
            lake::find(drainage, cells(lattice, params.lake_area, LAKE_SHARE));
        let source = params.source_cells(lattice);
        let rivers =
            river::trace(drainage, &lakes, &lake_index, source, params.river_width, placement);
        (Self { index: RiverIndex::new(&rivers), rivers, lakes, warnings: Vec::new() }, lake_index)
    }
}

/// The cells in `area` square metres, or if that is 0, in `share` of the map.
fn cells(lattice: &FlowLattice, area: f64, share: f64) -> f64 {
    match area > 0.0 {
        true => area / lattice.cell_area(),
        // On a tiny map, a sample or two make neither a river nor a lake.
        false => cuesta_noise_core::math::max(lattice.len() as f64 * share, 4.0),
    }
}
