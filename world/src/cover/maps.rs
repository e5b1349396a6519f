//! What covers a piece of ground.

use alloc::vec::Vec;

/// The climate, biomes and colours of a region. Each map has a value for each sample, row by row.
///
/// [`World::maps`](crate::World::maps) fills it, and reuses its memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Maps {
    pub(crate) heights: Vec<f32>,
    pub(crate) slopes: Vec<f32>,
    pub(crate) moisture: Vec<f32>,
    pub(crate) temperatures: Vec<f32>,
    pub(crate) precipitation: Vec<f32>,
    /// The summers, the winters and the summers' shares of the rain. They are empty unless the biomes read them.
    pub(crate) seasons: [Vec<f32>; 3],
    pub(crate) water: Vec<f32>,
    pub(crate) currents: Vec<[f32; 2]>,
    pub(crate) hole_distances: Vec<f32>,
    pub(crate) weights: Vec<f32>,
    pub(crate) colours: Vec<[f32; 3]>,
}

impl Maps {
    /// Maps of no samples.
    pub fn new() -> Self {
        Self::default()
    }

    /// Metres.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// Radians from level.
    pub fn slopes(&self) -> &[f32] {
        &self.slopes
    }

    /// The recipe's moisture layer, which is meant to run from 0 to 1.
    pub fn moisture(&self) -> &[f32] {
        &self.moisture
    }

    /// The yearly mean, in degrees Celsius.
    pub fn temperatures(&self) -> &[f32] {
        &self.temperatures
    }

    /// Millimetres a year.
    pub fn precipitation(&self) -> &[f32] {
        &self.precipitation
    }

    /// The depth of a river or lake, in metres, so its surface is at this plus the height. It is 0 on dry
    /// ground and under the sea.
    pub fn water(&self) -> &[f32] {
        &self.water
    }

    /// The unit `[x, z]` along which an endless river runs. It is zero elsewhere.
    pub fn currents(&self) -> &[[f32; 2]] {
        &self.currents
    }

    /// The metres to the edge of the nearest feature of kind `hole`, up to 64. They are negative inside one, where there is
    /// no ground. It is empty in a world that cannot have any.
    pub fn hole_distances(&self) -> &[f32] {
        &self.hole_distances
    }

    /// A map for each of the [world's biomes](crate::World::biomes). At each sample they sum to 1.
    pub fn weights(&self) -> impl ExactSizeIterator<Item = &[f32]> + Clone {
        self.weights.chunks(self.heights.len().max(1))
    }

    /// The place among the world's biomes of the one that weighs most at `sample`.
    ///
    /// # Panics
    ///
    /// If there is no such sample.
    pub fn biome(&self, sample: usize) -> usize {
        let weights = self.weights().map(|map| map[sample]).enumerate();
        weights.max_by(|a, b| a.1.total_cmp(&b.1)).expect("the maps have no samples").0
    }

    /// Red, green and blue in linear light, unlit.
    pub fn colours(&self) -> &[[f32; 3]] {
        &self.colours
    }
}
