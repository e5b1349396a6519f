//! Rivers and eroded valleys on a planet.
//!
//! The pyramid of the endless plane cannot be wrapped round a sphere: its halos would cross the edges of a cube's
//! faces. But a river never leaves its basin, and a basin fits on a flat chart. So:
//!
//! 1. The drainage of the whole planet is solved once, coarsely (`solve`). A `survey` reads the base on a
//!    `cube_lattice`, and `drainage` leads every node to the sea or to a closed lake.
//! 2. A `partition` gives each whole basin to one `chart`.
//! 3. On each chart, those rivers are the coarsest level of an ordinary pyramid, which keeps to its
//!    [territory](super::territory). Waters that are `drawn` go to one chart each, which makes `room` for them.
//! 4. The `reader` asks the `borders` which chart owns a point, and reads that one. `lines` does the same for the
//!    rivers of an `area`.

mod area;
mod borders;
mod chart;
mod cube_lattice;
mod drainage;
mod drawn;
mod lines;
mod partition;
mod reader;
mod room;
mod solve;
mod survey;

pub use area::PlanetArea;

use super::view_tile::ViewTile;
use super::{Cache, EndlessRivers, EndlessRiversParams, Model, Quantity, RiverMaps, prefetch};
use crate::DrawnWaters;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use borders::Borders;
use chart::{CHARTS, Chart};
use core::f64::consts::FRAC_PI_2;
use core::fmt;
use cuesta_heightfield::Context;
use cuesta_noise_core::math::{max, min};
use cuesta_noise_core::{Batch, Error, Interval, NoiseFn, Seed, constant};
use reader::OnMiss;

/// Levels are added until the lattice has at most this many cells along the side of a face. That
/// bounds the solve to about 240,000 nodes.
const MAX_CELLS: f64 = 200.0;
/// A planet's radius is at least this many of the finest cells, or it would be all borders.
const LEAST_RADIUS_CELLS: f64 = 16.0;

/// An eroded planet, whose rivers run downhill, join, and end in the sea or a lake.
///
/// It is [`EndlessRivers`] on a sphere, with the same valleys, lakes and coasts. A value depends only on the
/// settings, the seed, the direction of the point and the footprint. Clones are cheap.
///
/// Positions `[x, z]` lie on the planet's equirectangular map: `x` is the radius times the longitude, and `z` the
/// radius times minus the latitude.
///
/// ```
/// use cuesta_erosion::heightfield::Context;
/// use cuesta_erosion::noise::{CubeFace, CubeTile, NoiseFn, Perlin, Seed};
/// use cuesta_erosion::{Cache, EndlessRiversParams, Quantity, RiverMaps};
///
/// let (seed, cache, radius) = (Seed::new(7), Cache::new(64 << 20), 30_000.0);
/// let base = Perlin::new(seed, 30_000.0)?.fbm(8)?.scale(1500.0);
/// let (params, maps) = (EndlessRiversParams::v2().cell_size(500.0), RiverMaps::default());
/// let planet = params.build_on_sphere(seed, radius, base, Some(0.0), maps, &mut Context::new())?;
///
/// let at_the_pole = planet.view(Quantity::Height, &cache).sample([0.0, radius, 0.0]);
/// for river in planet.rivers_in(CubeTile::new(CubeFace::PosY, 0, [0, 0])?, 1000.0, &cache)? {
///     assert!(river.points().is_sorted_by(|above, below| above[1] >= below[1]));
/// }
/// # Ok::<(), cuesta_erosion::Error>(())
/// ```
#[derive(Clone)]
pub struct PlanetRivers(Arc<Planet>);

struct Planet {
    setting: Setting,
    charts: [Chart; CHARTS],
    /// One for each chart. Those that own nothing are never read.
    landscapes: Vec<EndlessRivers>,
    borders: Arc<Borders>,
    /// Of the drawn waters that have moved a border.
    warnings: Vec<String>,
}

/// All that a planet is a function of.
struct Setting {
    params: EndlessRiversParams,
    seed: Seed,
    radius: f64,
    base: Arc<dyn NoiseFn<3>>,
    maps: RiverMaps<3>,
    /// The sea's level, or minus infinity if there is no sea.
    sea: f32,
    /// The level whose cells are those of the lattice.
    coarsest: i32,
}

impl EndlessRiversParams {
    /// The landscape that rivers make of a planet. `base` is its height in metres, at points that are `radius`
    /// metres from the origin.
    ///
    /// This solves the drainage of the whole planet. Whatever the radius, that takes at most 2.2 million samples of
    /// the base and 60 MB, and reports to `cx`. All finer work is done as it is asked for.
    ///
    /// A planet always [keeps its land](Self::keep_land). Its basins are as large as its ground makes them, up to
    /// about 110° across, so [`basin_size`](Self::basin_size) plays no part. A basin is closed if its rain is
    /// too little to fill it. On a small planet, the cell size is cut to a sixteenth of the radius.
    ///
    /// # Errors
    ///
    /// As for [`EndlessRiversParams::build`], if the radius is not from 16 to 1e9, or if `cx` is cancelled.
    pub fn build_on_sphere(
        self,
        seed: Seed,
        radius: f64,
        base: impl NoiseFn<3> + 'static,
        sea_level: Option<f32>,
        maps: RiverMaps<3>,
        cx: &mut Context<'_>,
    ) -> Result<PlanetRivers, Error> {
        let setting = Setting::new(self, seed, radius, Arc::new(base), sea_level, maps)?;
        solve::solve(setting, cx).map(|planet| PlanetRivers(Arc::new(planet)))
    }

    /// As [`EndlessRiversParams::check_drawn`], for a planet. The land decides which chart each water goes to, so here it
    /// goes to the nearest, which stretches it least.
    #[doc(hidden)]
    pub fn check_drawn_on_sphere(
        self,
        seed: Seed,
        radius: f64,
        sea_level: Option<f32>,
        waters: DrawnWaters<3>,
    ) -> Result<(), Error> {
        let maps = RiverMaps::default().drawn(waters);
        let setting = Setting::new(self, seed, radius, Arc::new(constant(0.0)), sea_level, maps)?;
        let charts = Chart::all(radius);
        charts.iter().try_for_each(|&chart| {
            let owns = |at| charts.iter().all(|other| other.scale(at) >= chart.scale(at));
            setting.params.check_drawn(seed, sea_level, &drawn::on_chart(&setting, chart, owns)?)
        })
    }
}

impl Setting {
    fn new(
        params: EndlessRiversParams,
        seed: Seed,
        radius: f64,
        base: Arc<dyn NoiseFn<3>>,
        sea_level: Option<f32>,
        maps: RiverMaps<3>,
    ) -> Result<Self, Error> {
        let sea = params.check(sea_level)?;
        Error::check("radius", radius, LEAST_RADIUS_CELLS..=1e9)?;
        let cell_size = min(params.cell_size, radius / LEAST_RADIUS_CELLS);
        let params =
            EndlessRiversParams { keep_land: true, cell_size, basin_size: radius, ..params };
        let mut setting = Self { params, seed, radius, base, maps, sea, coarsest: 1 };
        while FRAC_PI_2 * radius / setting.cell() > MAX_CELLS {
            setting.coarsest += 1;
        }
        Ok(setting)
    }

    /// The metres in a cell of the coarsest level.
    fn cell(&self) -> f64 {
        libm::scalbn(self.params.cell_size, self.coarsest)
    }

    fn cells_along_face(&self) -> usize {
        libm::ceil(FRAC_PI_2 * self.radius / self.cell()) as usize
    }

    /// The landscape on chart number `index`, yet without its territory.
    fn model(&self, index: usize, chart: Chart) -> Result<Model, Error> {
        let mut maps = self.maps.converted(|field| chart.map(field));
        let rain = self.maps.rainfall.clone().unwrap_or_else(|| Arc::new(constant(1.0)));
        maps.rainfall = Some(chart.density(&rain));
        let seed = self.seed.named("charts").indexed(index as u64);
        let model = Model::new(self.params, seed, chart.map(&self.base), self.sea, maps)?;
        Ok(Model { coarsest: self.coarsest, ..model })
    }
}

impl Planet {
    /// As [`ViewTile::level`], which is the same on every chart.
    fn level(&self, footprint: f64) -> Option<i32> {
        ViewTile::level(&self.landscapes[0].0, footprint)
    }

    /// The metres between the nodes that a level shows.
    fn cell(&self, level: i32) -> f64 {
        self.landscapes[0].0.cell(max(level, 0))
    }
}

impl PlanetRivers {
    /// As [`EndlessRivers::warnings`].
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        let of_charts = self.0.landscapes.iter().flat_map(EndlessRivers::warnings);
        self.0.warnings.iter().map(String::as_str).chain(of_charts)
    }

    /// One quantity, as a function of the direction of a point. Currents are towards true east and south.
    pub fn view(&self, quantity: Quantity, cache: &Cache) -> impl NoiseFn<3> + Clone + use<> {
        View { rivers: self.clone(), cache: cache.clone(), quantity }
    }

    /// As [`EndlessRivers::fill`].
    ///
    /// # Panics
    ///
    /// If an output does not have one value for each point.
    pub fn fill(&self, batch: Batch<'_, 3>, cache: &Cache, outputs: &mut [(Quantity, &mut [f32])]) {
        let result = reader::fill(&self.0, batch, (cache, OnMiss::Make), outputs);
        debug_assert!(result.is_ok(), "a loader makes what is missing");
    }

    /// As [`EndlessRivers::fill_cached`].
    ///
    /// # Panics
    ///
    /// If an output does not have one value for each point.
    #[must_use]
    pub fn fill_cached(
        &self,
        batch: Batch<'_, 3>,
        cache: &Cache,
        outputs: &mut [(Quantity, &mut [f32])],
    ) -> bool {
        reader::fill(&self.0, batch, (cache, OnMiss::Fail), outputs).is_ok()
    }

    /// As [`EndlessRivers::cached_footprint`], for a position of the map.
    pub fn cached_footprint(
        &self,
        position: impl Into<[f64; 2]>,
        least: f64,
        cache: &Cache,
    ) -> Option<f64> {
        let planet = &*self.0;
        let direction = area::direction_of(planet.setting.radius, position.into());
        let index = planet.borders.ownership(direction).chart;
        planet.landscapes[index].cached_footprint(
            planet.charts[index].project(direction),
            least,
            cache,
        )
    }

    /// As [`EndlessRivers::prefetch`].
    ///
    /// # Errors
    ///
    /// As for that.
    pub fn prefetch(
        &self,
        area: impl Into<PlanetArea>,
        footprint: f64,
        cache: &Cache,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let (planet, area) = (&*self.0, check_area(area.into())?);
        prefetch::check_footprint(footprint)?;
        let Some(level) = planet.level(footprint) else { return cx.report(1.0) };
        prefetch::check_count(planet.count_view_tiles(area, level), cache)?;
        let view_tiles: Vec<_> = planet.view_tiles(area, level).into_iter().collect();
        let blocks = view_tiles.chunk_by(|a, b| a.0 == b.0).flat_map(|tiles| tiles.chunks(64));
        let blocks = blocks.map(|block| {
            let model = &*planet.landscapes[block[0].0].0;
            (model, block.iter().map(|&(_, index)| ViewTile::key(model, level, index)).collect())
        });
        prefetch::load(blocks.clone().count(), blocks, cache, cx)?;
        cx.report(1.0)
    }
}

fn check_area(area: PlanetArea) -> Result<PlanetArea, Error> {
    match area.is_valid() {
        true => Ok(area),
        false => Err(Error::invalid(
            "area",
            format_args!("{area:?}"),
            "a finite position, and a radius of 0 or more",
        )),
    }
}

impl fmt::Debug for PlanetRivers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Setting { params, seed, radius, .. } = &self.0.setting;
        let mut fields = f.debug_struct("PlanetRivers");
        fields.field("params", params).field("seed", seed).field("radius", radius);
        fields.finish_non_exhaustive()
    }
}

#[derive(Clone)]
struct View {
    rivers: PlanetRivers,
    cache: Cache,
    quantity: Quantity,
}

impl NoiseFn<3> for View {
    fn sample(&self, point: [f64; 3]) -> f32 {
        let mut out = [0.0];
        self.fill(Batch::points(&[point]), &mut out);
        out[0]
    }

    fn fill(&self, batch: Batch<'_, 3>, out: &mut [f32]) {
        self.rivers.fill(batch, &self.cache, &mut [(self.quantity, out)]);
    }

    fn bounds(&self) -> Interval {
        self.quantity.bounds()
    }
}
