//! Rivers and eroded valleys on an endless plane.
//!
//! Erosion is global: a river's size depends on all the land above it, and its height on all the
//! way to the sea. To compute any piece alone, this module caps how far water travels, and adds
//! detail from coarse to fine. The world is a pyramid of lattices, each twice as fine as the last,
//! and cut into tiles. A tile depends on a fixed window of the stage before it, and on nothing
//! else. So work is bounded, and order and caching cannot change a value.
//!
//! `docs/how-rivers-work.md`, in the repository, explains all this with figures and sources.
//!
//! # Stages
//!
//! 1. On the coarsest level, `forest` gives every node a least-cost path to the sea or a lake, of a
//!    bounded number of steps. `trunks` and `trunk_network` turn the large branches into rivers that run
//!    downhill, and place the `lakes`. A `planet` has a coarsest level of its own, and shares the rest.
//! 2. Each finer level inherits those rivers and subdivides them (`reach`), with new curves that
//!    cross no other river (`bends`). `relief` pins the nodes on the rivers and erodes the ground
//!    between them (`routing`). `streams` traces the valleys that this cut, which the next level inherits as
//!    rivers. If the land is kept, every new station is put on the base's own `valley_floors`. `pools`
//!    are the lakes that lie on rivers, `mouths` the deltas and estuaries, and `maps` the rain and rock.
//! 3. A `view_tile` prepares one level for reading. The `reader` cuts a batch into groups of
//!    points, which run on vectors (`lanes`). For each, `evaluate` interpolates the ground
//!    (`interpolation`), adds terraces (`meander_scars`), and cuts the `cross_section` of the
//!    nearest `channel`s (`channel_index`, `channel_blend`). Last, `protect` puts back the base.
//! 4. `polylines` lists the rivers of a region. `ponds` decides whether each ends in the sea, and
//!    `overflow` where its pool drains. `nearest` finds the one nearest to a point.
//!
//! Rivers and lakes that are `drawn` by hand are put into one level's network, and inherited from there.
//!
//! `loader` makes tiles on demand, each after its `inputs`, and `prefetch` makes an area's ahead of
//! need. The `cache` keeps them in its `store`, where threads `claim` those that they are making.
//!
//! # Terms
//!
//! | Term | Meaning |
//! |---|---|
//! | Base | The caller's noise: the heights before erosion |
//! | Level | One lattice of the pyramid. Level `n` has cells of `cell_size × 2ⁿ` metres. Levels below 0 share level 0's ground, and only refine the channels. |
//! | Halo | The border of extra nodes that a tile is computed with, and that is then dropped |
//! | Station | A point on a river, with its water surface, drainage area and width |
//! | Reach | The straight piece of river between two stations |
//! | Channel | A reach that drains enough to hold water. Smaller ones only have valleys. |
//! | Lake, pool | A lake is closed. A pool lies on a river, and overflows. Users know both as lakes. |
//! | Still water | A lake or the sea |
//! | Base level | The height that streams cut down towards |
//! | Receiver, donor | The neighbour that a node drains to, and one that drains to it |
//! | Trunk | A river of the coarsest level |
//! | Relief | The eroded ground of one square, before it is blended with its neighbours |
//! | Floor | The level bottom of a valley, which gets no new hills |
//! | Keeping the land | The setting `keep_land`, with which the base's small hills and seas survive |

mod bends;
mod bins;
mod cache;
mod channel;
mod channel_blend;
mod channel_index;
mod claim;
mod cross_section;
mod drawn;
mod evaluate;
mod filters;
mod forest;
mod inputs;
mod interpolation;
mod lakes;
mod lanes;
mod line;
mod loader;
mod maps;
mod meander_scars;
mod mouths;
mod nearest;
mod overflow;
mod params;
mod planet;
mod polylines;
mod ponds;
mod pools;
mod prefetch;
mod protect;
mod reach;
mod reader;
mod relief;
mod rough;
mod routing;
mod shelf;
mod store;
mod streams;
mod territory;
mod tile;
mod trunk_network;
mod trunks;
mod upstream;
mod valley_floors;
mod view;
mod view_tile;
mod window;

pub use cache::{Cache, CacheLock};
pub use maps::RiverMaps;
pub use params::EndlessRiversParams;
pub use planet::{PlanetArea, PlanetRivers};
pub use shelf::Shelf;
pub use store::CacheStore;
pub use view::{Quantity, RiverView};

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use cuesta_heightfield::Region;
use cuesta_noise_core::math::{clamp, max, min, sqrt};
use cuesta_noise_core::{Batch, Error, NoiseFn, Seed};
use reach::Station;
use window::Window;

/// The base is kept within this many metres of zero, so that nothing overflows.
const MAX_BASE_HEIGHT: f32 = 1e7;
/// Maps that are costly and smooth are read on a level that is this much coarser, at a sixteenth of the points.
const SPARSE_LEVELS: i32 = 2;
/// The least gradient of a river that drains a square kilometre. It falls with the fourth root of the
/// area, to 2 cm a kilometre for a million, which is about that of the lower Amazon.
const LEAST_GRADE: f32 = 6e-4;

/// An endless eroded landscape, whose rivers run downhill, join, and end in the sea or a lake.
///
/// A value depends only on the settings, the seed, the point and the footprint, which picks the
/// level of detail. A footprint of zero is full detail. Clones are cheap.
///
/// ```
/// use cuesta_erosion::{Cache, EndlessRiversParams, Quantity};
/// use cuesta_heightfield::{Grid, Region};
/// use cuesta_noise_core::{NoiseFn, Perlin, Seed};
///
/// let (seed, cache) = (Seed::new(7), Cache::new(64 << 20));
/// let base = Perlin::new(seed, 90_000.0)?.fbm(9)?.scale(1500.0);
/// let rivers = EndlessRiversParams::default().build(seed, base, Some(0.0))?;
///
/// let region = Region::new([0, 0], [65, 65], 1000.0)?;
/// let mut heights = Grid::filled(region.size(), 0.0)?;
/// region.fill(&rivers.view(Quantity::Height, &cache), 1000.0, heights.view_mut());
/// for course in rivers.rivers_in(region, 1000.0, &cache)? {
///     assert!(course.points().is_sorted_by(|above, below| above[1] >= below[1]));
/// }
/// # Ok::<(), cuesta_noise_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct EndlessRivers(Arc<Model>);

impl EndlessRivers {
    /// One quantity, as a function of place.
    pub fn view(&self, quantity: Quantity, cache: &Cache) -> RiverView {
        RiverView { model: self.0.clone(), cache: cache.clone(), quantity }
    }

    /// The rivers that cross `region`, as the views show them at `footprint`.
    ///
    /// They are cut as by [`Waters::rivers_in`](crate::Waters::rivers_in), and coarse footprints leave
    /// out small ones. The sea is water at its level that is at least a sixteenth of the basin size
    /// across, or 14 cells if the land is kept, so a pond is a lake.
    ///
    /// # Errors
    ///
    /// If the region is too large for the footprint: over about 1,000 km square at full detail.
    pub fn rivers_in(
        &self,
        region: Region,
        footprint: f64,
        cache: &Cache,
    ) -> Result<Vec<crate::River>, Error> {
        polylines::in_region(&mut loader::TileLoader::new(&self.0, cache), region, footprint)
    }
}

/// All that tiles are a function of.
struct Model {
    params: EndlessRiversParams,
    seed: Seed,
    base: maps::Map,
    maps: RiverMaps,
    /// On a planet, the ground that this chart answers for, and the rivers of its coarsest level.
    territory: Option<territory::Territory>,
    /// What drawn rivers and lakes have changed.
    drawn: drawn::Drawn,
    /// Fine noise, which frays the water's edge and warps the finest ground.
    detail_noise: Box<dyn NoiseFn<2>>,
    /// The sea's level, or minus infinity if there is no sea.
    sea: f32,
    /// The coarsest level. The finest that is eroded is 0.
    coarsest: i32,
    /// The most steps from any node to its outlet, on the coarsest level.
    max_path_steps: i64,
    /// Tells this model's tiles from others' in a cache.
    owner: usize,
}

impl Model {
    /// The metres between a level's nodes. Levels below zero only refine channels.
    fn cell(&self, level: i32) -> f64 {
        libm::scalbn(self.params.cell_size, level)
    }

    /// The base at each node of a window on `level`.
    fn base_on(&self, level: i32, window: Window) -> Vec<f32> {
        self.map_on(&self.base, level, window)
    }

    /// A map at each node of a window on `level`, made finite.
    fn map_on(&self, map: &maps::Map, level: i32, window: Window) -> Vec<f32> {
        let cell = self.cell(level);
        let axis = |first: i64| (0..window.side as i64).map(move |i| (first + i) as f64 * cell);
        let [xs, zs]: [Vec<f64>; 2] = window.origin.map(|first| axis(first).collect());
        let mut heights = vec![0.0; window.len()];
        // A footprint of half a cell keeps the finest octaves that this lattice can show.
        map.fill(Batch::grid([&xs, &zs]).with_footprint(cell / 2.0), &mut heights);
        heights.iter_mut().for_each(|height| *height = sanitise(*height));
        heights
    }

    /// As [`Model::map_on`], interpolated from the level that is [`SPARSE_LEVELS`] coarser.
    fn sparse_map_on(&self, map: &maps::Map, level: i32, window: Window) -> Vec<f32> {
        let step = 1 << SPARSE_LEVELS;
        let origin = window.origin.map(|first| first.div_euclid(step));
        let coarse = Window { origin, side: window.side / step as usize + 3 };
        window.interpolate(coarse, step, &self.map_on(map, level + SPARSE_LEVELS, coarse))
    }

    /// The width in metres of a river that drains `area` square metres:
    /// `river_width × √(area in km²)`.
    fn width(&self, area: f32) -> f32 {
        min(self.params.river_width as f32 * sqrt(area) * 1e-3, self.params.widest())
    }

    /// The least gradient of a river that drains `area` square metres, where the land is kept.
    fn least_grade(area: f32) -> f32 {
        LEAST_GRADE / sqrt(sqrt(max(area * 1e-6, 1.0)))
    }

    /// The gradient above which loose ground slides.
    fn repose(&self) -> f32 {
        libm::tanf(self.params.talus_angle.to_radians())
    }

    /// Whether enough drains to a station for it to hold water.
    fn has_channel(&self, station: &Station) -> bool {
        f64::from(station.area) >= self.params.river_catchment
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Model");
        fields.field("params", &self.params).field("seed", &self.seed).finish_non_exhaustive()
    }
}

/// A height of the base, made finite.
#[inline(always)]
fn sanitise(height: f32) -> f32 {
    if height.is_nan() { 0.0 } else { clamp(height, -MAX_BASE_HEIGHT, MAX_BASE_HEIGHT) }
}

/// A number from -1 to 1, from 16 bits of a hash. `which`, from 0 to 3, picks the bits, so one hash
/// gives four independent numbers.
fn signed_fraction(seed: Seed, which: u32) -> f32 {
    f32::from((seed.value() >> (16 * which)) as i16) / 32_768.0
}
