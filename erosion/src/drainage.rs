//! Where the rain on a map goes.

use crate::flow_lattice::FlowLattice;
use crate::network::Network;
use crate::river::Placement;
use crate::{Outlets, Waters, WatersParams, grids, threads};
use alloc::vec::Vec;
use cuesta_heightfield::{GridMut, GridRef, Region};
use cuesta_noise_core::math::max;
use cuesta_noise_core::{Error, Seed};

/// The way that water takes from every sample to an outlet, through any depressions.
///
/// Each sample drains to one of its eight neighbours. The choice favours the steepest, but is
/// hashed from the sample's place in the world, so that streams do not follow the grid. It takes
/// 18 bytes a sample.
///
/// ```
/// use cuesta_erosion::{Side, Drainage, Outlets};
/// use cuesta_heightfield::{GridRef, Region};
///
/// // A hollow on the way west.
/// let heights = GridRef::new(&[0.0, 3.0, 1.0, 6.0], [4, 1])?;
/// let outlets = Outlets::default().borders(&[Side::West]);
/// let drainage = Drainage::new(Region::new([0, 0], [4, 1], 10.0)?, heights, None, outlets)?;
/// assert_eq!(drainage.receiver([2, 0]), Some([1, 0]));
/// assert_eq!(drainage.surface([2, 0]), 3.0);
/// assert_eq!(drainage.area([0, 0]), 400.0);
/// # Ok::<(), cuesta_noise_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Drainage {
    pub(crate) network: Network,
    /// The ground, or the sea where that is higher.
    pub(crate) heights: Vec<f32>,
    pub(crate) sea: f32,
    /// The inland outlets that stand for the evaporation of closed lakes. Each is level with its lake.
    pub(crate) sinks: Vec<usize>,
}

impl Drainage {
    /// Routes the rain over `heights`. `rainfall` is in metres a year, and 1 if not given.
    ///
    /// # Errors
    ///
    /// If a grid is not the region's size, a height or the sea level is NaN or beyond ±1e12, or a
    /// rainfall is not from 0 to 1e6.
    pub fn new(
        region: Region,
        heights: GridRef<'_>,
        rainfall: Option<GridRef<'_>>,
        outlets: Outlets,
    ) -> Result<Self, Error> {
        let lattice = FlowLattice::of(region);
        let (heights, rainfall) =
            (grids::heights(&lattice, heights)?, grids::rainfall(&lattice, rainfall)?);
        Self::over(lattice, heights, rainfall.as_deref(), outlets.check()?)
    }

    pub(crate) fn over(
        lattice: FlowLattice,
        heights: Vec<f32>,
        rainfall: Option<&[f32]>,
        outlets: Outlets,
    ) -> Result<Self, Error> {
        Self::with_sinks(lattice, heights, rainfall, outlets, &[])
    }

    pub(crate) fn with_sinks(
        lattice: FlowLattice,
        mut heights: Vec<f32>,
        rainfall: Option<&[f32]>,
        outlets: Outlets,
        sinks: &[usize],
    ) -> Result<Self, Error> {
        let (mut network, sea) = (Network::new(lattice)?, outlets.sea());
        threads::update(&mut heights, [], |height, []| max(height, sea));
        let mut marks = outlets.mark(&lattice, &heights)?;
        sinks.iter().for_each(|&sink| marks[sink] = true);
        network.route(&heights, &marks, rainfall, Seed::default());
        Ok(Self { network, heights, sea, sinks: sinks.to_vec() })
    }

    /// The neighbour that a sample drains to. An outlet has none.
    ///
    /// # Panics
    ///
    /// If the sample is outside the map.
    pub fn receiver(&self, sample: [usize; 2]) -> Option<[usize; 2]> {
        self.network.receiver(self.node(sample)).map(|node| self.network.lattice.sample(node))
    }

    /// The square metres that drain through a sample, its own included, each times its rainfall.
    ///
    /// # Panics
    ///
    /// If the sample is outside the map.
    pub fn area(&self, sample: [usize; 2]) -> f64 {
        f64::from(self.network.areas[self.node(sample)]) * self.network.lattice.cell_area()
    }

    /// The [area](Drainage::area) of every sample.
    ///
    /// # Panics
    ///
    /// If `out` is not the map's size.
    pub fn areas(&self, mut out: GridMut<'_>) {
        assert_eq!(out.size(), self.network.lattice.size, "the grid must be the map's size");
        let cell = self.network.lattice.cell_area();
        for (area, &cells) in out.rows_mut().flatten().zip(&self.network.areas) {
            *area = (f64::from(cells) * cell) as f32;
        }
    }

    /// The height of a sample's ground, or of the lake or sea over it. It never rises downstream.
    ///
    /// # Panics
    ///
    /// If the sample is outside the map.
    pub fn surface(&self, sample: [usize; 2]) -> f32 {
        self.surface_at(self.node(sample))
    }

    /// The rivers and lakes.
    ///
    /// # Errors
    ///
    /// If a parameter is outside its range.
    pub fn waters(&self, params: WatersParams) -> Result<Waters, Error> {
        Ok(Waters::find(self, params.check()?, Placement::default()).0)
    }

    pub(crate) fn surface_at(&self, node: usize) -> f32 {
        max(self.network.basins.level(node), self.heights[node])
    }

    #[track_caller]
    fn node(&self, [x, z]: [usize; 2]) -> usize {
        let size = self.network.lattice.size;
        assert!(x < size[0] && z < size[1], "[{x}, {z}] is outside a map of {size:?}");
        z * size[0] + x
    }
}
