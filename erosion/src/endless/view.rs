//! The landscape as functions of place.

use super::cache::Cache;
use super::loader::TileLoader;
use super::reader::{Outputs, read};
use super::view_tile::ViewTile;
use super::{EndlessRivers, Model};
use crate::speed::FASTEST;
use alloc::sync::Arc;
use cuesta_noise_core::math::max;
use cuesta_noise_core::{Batch, Interval, NoiseFn};

/// What a [`RiverView`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quantity {
    /// The ground in metres, which under water is the bed.
    Height,
    /// A wetness that follows the water, from 0 on ridges to 0.9 on banks, and 1 in rivers
    /// and lakes and on the bars inside bends.
    Flow,
    /// The depth of rivers and lakes in metres. It is 0 on dry ground, and leaves out the sea.
    Water,
    /// The eastward part of the unit vector along which a river runs, or 0 outside rivers.
    East,
    /// Its southward part.
    South,
    /// The water's speed in metres a second, or 0 outside rivers. In midstream it is from 0.2 to 3,
    /// by the river's size and gradient. It falls to 0 at the banks, and where the river meets a lake
    /// or the sea.
    Speed,
}

/// One [`Quantity`] of [`EndlessRivers`](super::EndlessRivers).
///
/// The batch's footprint picks the level of detail. On a coarse level a narrow river is shown about
/// a sample wide, and shallower. Past about a thirtieth of the basin size only the base is left.
/// Nothing is allocated while the cache holds what is asked for.
#[derive(Clone, Debug)]
pub struct RiverView {
    pub(super) model: Arc<Model>,
    pub(super) cache: Cache,
    pub(super) quantity: Quantity,
}

impl NoiseFn<2> for RiverView {
    fn sample(&self, point: [f64; 2]) -> f32 {
        let mut out = [0.0];
        self.fill(Batch::points(&[point]), &mut out);
        out[0]
    }

    fn fill(&self, batch: Batch<'_, 2>, out: &mut [f32]) {
        fill(&self.model, batch, &self.cache, &mut [(self.quantity, out)]);
    }

    fn bounds(&self) -> Interval {
        self.quantity.bounds()
    }
}

impl Quantity {
    pub(super) fn bounds(self) -> Interval {
        match self {
            Self::Height => Interval::UNBOUNDED,
            Self::Flow => Interval::new(0.0, 1.0),
            Self::Water => Interval::new(0.0, f32::INFINITY),
            Self::East | Self::South => Interval::new(-1.0, 1.0),
            Self::Speed => Interval::new(0.0, FASTEST),
        }
    }
}

impl EndlessRivers {
    /// Fills any number of quantities in one pass over `batch`. Each gets the bits that its
    /// [`RiverView`] gives, and nothing is allocated while the cache holds what is asked for.
    ///
    /// ```
    /// use cuesta_erosion::{Cache, EndlessRiversParams, Quantity};
    /// use cuesta_noise_core::{Batch, NoiseFn, Perlin, Seed};
    ///
    /// let (seed, cache) = (Seed::new(7), Cache::new(64 << 20));
    /// let base = Perlin::new(seed, 6000.0)?.fbm(6)?.scale(50.0);
    /// let rivers = EndlessRiversParams::default().basin_size(3400.0).build(seed, base, None)?;
    ///
    /// let batch = Batch::points(&[[900.0, 700.0], [910.0, 700.0]]);
    /// let (mut heights, mut depths) = ([0.0; 2], [0.0; 2]);
    /// let outputs = &mut [(Quantity::Height, &mut heights[..]), (Quantity::Water, &mut depths[..])];
    /// assert!(!rivers.fill_cached(batch, &cache, outputs));
    /// rivers.fill(batch, &cache, outputs);
    /// assert_eq!(heights[1], rivers.view(Quantity::Height, &cache).sample([910.0, 700.0]));
    /// # Ok::<(), cuesta_noise_core::Error>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If an output does not have one value for each position.
    pub fn fill(&self, batch: Batch<'_, 2>, cache: &Cache, outputs: &mut [(Quantity, &mut [f32])]) {
        fill(&self.0, batch, cache, outputs);
    }

    /// As [`EndlessRivers::fill`], but it neither makes a tile nor waits for one. If the cache lacks
    /// one that the batch needs, it returns false, and the outputs' values mean nothing.
    ///
    /// # Panics
    ///
    /// If an output does not have one value for each position.
    #[must_use]
    pub fn fill_cached(
        &self,
        batch: Batch<'_, 2>,
        cache: &Cache,
        outputs: &mut [(Quantity, &mut [f32])],
    ) -> bool {
        let mut source = |level, index| ViewTile::cached(&self.0, cache, level, index);
        read(&self.0, batch, &mut source, outputs).is_ok()
    }

    /// The finest footprint, no finer than `least`, at which [`EndlessRivers::fill_cached`] can read
    /// `[x, z]` now. That is `least` itself if its level of detail is cached, and otherwise the
    /// spacing of a coarser level's samples. Another thread may evict the tile before it is read.
    ///
    /// It gives `None` if no such level is cached, or the position is not finite. It never offers a
    /// footprint past the coarsest level, where only the base is left.
    pub fn cached_footprint(
        &self,
        position: impl Into<[f64; 2]>,
        least: f64,
        cache: &Cache,
    ) -> Option<f64> {
        let (model, position) = (&*self.0, position.into());
        if !position.iter().all(|metres| metres.is_finite()) {
            return None;
        }
        let finest = ViewTile::level(model, least)?;
        let level = (finest..=model.coarsest).find(|&level| {
            let index = ViewTile::index(model.cell(max(level, 0)), ViewTile::bounded(position));
            ViewTile::cached(model, cache, level, index).is_some()
        })?;
        Some(if level == finest { least } else { model.cell(level) })
    }
}

fn fill(model: &Model, batch: Batch<'_, 2>, cache: &Cache, outputs: &mut Outputs<'_>) {
    let mut loader = TileLoader::new(model, cache);
    let result =
        read(model, batch, &mut |level, index| Some(loader.view_tile(level, index)), outputs);
    debug_assert!(result.is_ok(), "a loader makes what is missing");
}
