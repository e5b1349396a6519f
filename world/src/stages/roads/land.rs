//! A world's ground, water and rivers, as `earthworks` plans on them.

use crate::domain::{Coordinates, Field, Shared};
use crate::earthworks::{Country, Features, Shape};
use crate::erosion::{Cache, River, Shelf};
use crate::heightfield::{Context, Region};
use crate::layers::Outputs;
use crate::noise::math::max;
use crate::noise::{Batch, CubeTile};
use crate::scatter::Aabb;
use crate::spec::{Output, Spec};
use crate::stages::moved::filled_by;
use crate::stages::stage::Stage;
use crate::{Error, ErrorKind};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::f64::consts::FRAC_PI_2;
use glam::{DVec2, DVec3};

/// Metres beyond a disc in which rivers are listed too. Chosen to cover half the widest river, and one reach.
const RIVER_MARGIN: f64 = 250.0;
/// The points of a river that share one width. Chosen: a shape has only one, and a river's changes slowly.
const STRETCH: usize = 4;
/// The widest tile in which a planet's rivers are listed, in metres. Chosen to be under a tile of the rivers' own.
const LISTED_TILE: f64 = 1500.0;
/// The points whose water is found together. Water over a moved ground reads that ground again for any block that is
/// partly wet, so small blocks halve the work. Tuned on `continent`.
const WATER_BLOCK: usize = 256;

/// The cells beyond its listed width within which an eroded map's river ends, and the soundings that look for that end.
/// Chosen: a cell for the raster, and two for its interpolation.
const RASTER_SPREAD: f64 = 3.0;
const SOUNDINGS: usize = 16;
/// A cache of this many bytes keeps the tiles under a route from one block to the next. Measured on `continent`.
const ROOMY: usize = 32 << 20;

/// What bounds the land, apart from its fields.
#[derive(Clone, Copy)]
pub(in crate::stages) struct Limits {
    sea_level: Option<f32>,
    /// Of a bounded map.
    extent: Option<[f64; 2]>,
    map_spacing: f64,
    keeps_tiles: bool,
}

impl Limits {
    pub(in crate::stages) fn of(spec: &Spec, map_spacing: f64, cache: &Cache) -> Self {
        let keeps_tiles = Shelf::new(cache).capacity() >= ROOMY;
        Self {
            sea_level: spec.terrain.sea_level,
            extent: spec.map.extent,
            map_spacing,
            keeps_tiles,
        }
    }
}

pub(super) struct Land<C, const D: usize> {
    pub(super) on: C,
    /// Both are always read at `footprint`, so that they come from the same tiles.
    ground: Shared<D>,
    water: Option<Shared<D>>,
    footprint: f64,
    stages: Vec<Arc<dyn Stage>>,
    limits: Limits,
    /// Those to go round.
    pub(super) features: Option<Arc<Features<'static, D>>>,
}

/// A domain that a [`Country`] can be bounded on.
pub(in crate::stages) trait Bounded<const D: usize>: Coordinates<D> {
    fn bound(country: Country<'_, D>, _extent: [f64; 2]) -> Country<'_, D> {
        country
    }

    /// A place, as a point of height zero.
    fn point_of(place: [f64; D]) -> [f64; 3];
}

impl Bounded<2> for crate::domain::Plane {
    fn bound(country: Country<'_, 2>, extent: [f64; 2]) -> Country<'_, 2> {
        country.within([0.0; 2], extent)
    }

    fn point_of([x, z]: [f64; 2]) -> [f64; 3] {
        [x, 0.0, z]
    }
}

impl Bounded<3> for crate::domain::Sphere {
    fn point_of(place: [f64; 3]) -> [f64; 3] {
        place
    }
}

impl<C: Bounded<D>, const D: usize> Land<C, D> {
    /// The land that `stages` have left as `outputs`, seen at `footprint`.
    pub(super) fn new(
        on: C,
        outputs: &Outputs,
        stages: &[Arc<dyn Stage>],
        limits: Limits,
        footprint: f64,
    ) -> Self {
        let fixed = |field: &Field, block: usize| {
            let noise = on.noise_of(field);
            filled_by(move |batch: Batch<'_, D>, out| {
                let points: Vec<_> = batch.iter().collect();
                for (points, out) in points.chunks(block).zip(out.chunks_mut(block)) {
                    noise.fill(Batch::points(points).with_footprint(footprint), out);
                }
            })
        };
        let block = if limits.keeps_tiles { WATER_BLOCK } else { usize::MAX };
        let ground = fixed(&outputs[&Output::Ground], usize::MAX);
        let water = outputs.get(&Output::Water).map(|depth| fixed(depth, block));
        Self { on, ground, water, footprint, stages: stages.into(), limits, features: None }
    }

    /// Lends `work` the land as a country. The tiles that it needs are made where `cx` can cancel them.
    pub(super) fn with_country<T>(
        &self,
        cx: &Context<'_>,
        work: impl FnOnce(Country<'_, D>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let rivers =
            |centre, radius| self.rivers_near(centre, radius + RIVER_MARGIN, &mut cx.fork());
        let mut country = Country::new(self.on.datum()?, &*self.ground).rivers_near(&rivers);
        if let Some(depth) = &self.water {
            country = country.water(&**depth);
        }
        country = self.features.as_deref().map_or(country, |features| country.around(features));
        country = self.limits.sea_level.map_or(country, |metres| country.sea_level(metres));
        work(self.limits.extent.map_or(country, |extent| C::bound(country, extent)))
    }

    /// Planning asks for these before it reads the ground there, so this also prepares the earlier stages.
    fn rivers_near(
        &self,
        centre: [f64; D],
        radius: f64,
        cx: &mut Context<'_>,
    ) -> Result<Vec<Shape<D>>, Error> {
        let (datum, position) = (self.on.datum()?, self.on.position_at(centre));
        let [least, most] = [-radius, radius].map(|offset| position.map(|metres| metres + offset));
        let mut shapes = Vec::new();
        for stage in &self.stages {
            // A stage that lists no rivers may be slow, and is needed only along the line.
            let has_rivers = stage.least_footprint(f64::MAX) > 0.0;
            if has_rivers
                && let Err(error) = stage.prefetch(Aabb::new(least, most)?, self.footprint, cx)
                && error.kind() == ErrorKind::Cancelled
            {
                return Err(error);
            }
            let mut rivers = Vec::new();
            if let Some(sphere) = datum.radius() {
                for tile in tiles_over(C::point_of(centre).into(), radius, sphere)? {
                    rivers.extend(stage.rivers_on(tile, self.footprint)?);
                }
            } else if let Ok(region) = square(least, 2.0 * radius) {
                rivers = stage.rivers_in(region, self.footprint)?;
            }
            for river in &rivers {
                let places: Vec<_> =
                    river.points().iter().map(|&[x, _, z]| self.on.place_at([x, z])).collect();
                let widths = self.widths(river, stage.waters().is_some());
                for first in (0..places.len() - 1).step_by(STRETCH - 1) {
                    let stretch = first..places.len().min(first + STRETCH);
                    let width = widths[stretch.clone()].iter().copied().fold(0.0, max);
                    shapes.push(Shape::polyline(datum, &places[stretch], width)?);
                }
            }
        }
        Ok(shapes)
    }

    /// The width of a river's water at each of its points. If that water `is_raster`, as an eroded map's is, it spreads a
    /// cell or two beyond the listed width. So it is sounded, or the excess would count as a lake and could not be bridged.
    fn widths(&self, river: &River, is_raster: bool) -> Vec<f64> {
        let (points, listed) =
            (river.points(), river.widths().iter().map(|&width| f64::from(width)));
        let Some(water) = self.water.as_ref().filter(|_| is_raster) else {
            return listed.collect();
        };
        let step = self.limits.map_spacing * RASTER_SPREAD / SOUNDINGS as f64;
        let sounded = |(at, width): (usize, f64)| {
            let [before, here, after] = [at.saturating_sub(1), at, (at + 1).min(points.len() - 1)]
                .map(|index| DVec2::new(points[index][0], points[index][2]));
            let across = (after - before).perp() / max((after - before).length(), 1e-9);
            let spread = |side: f64| {
                let places: [_; SOUNDINGS] = core::array::from_fn(|count| {
                    let offset = side * (width / 2.0 + step * count as f64);
                    self.on.place_at((here + across * offset).into())
                });
                let mut depths = [0.0; SOUNDINGS];
                water.fill(Batch::points(&places), &mut depths);
                // Water that goes on and on is a lake.
                depths.iter().position(|&depth| depth <= 0.0).unwrap_or(0) as f64 * step
            };
            width + 2.0 * max(spread(1.0), spread(-1.0))
        };
        listed.enumerate().map(sounded).collect()
    }
}

/// A region that covers a square. There is none that far out, where no stage has rivers either.
fn square(least: [f64; 2], side: f64) -> Result<Region, Error> {
    const SPACING: f64 = 64.0;
    let origin = least.map(|metres| libm::floor(metres / SPACING) as i64);
    Region::new(origin, [(side / SPACING) as usize + 3; 2], SPACING)
}

/// Small tiles that cover the disc round `centre` on a sphere.
fn tiles_over(centre: DVec3, radius: f64, sphere: f64) -> Result<Vec<CubeTile>, Error> {
    let level = (libm::ilogb(FRAC_PI_2 * sphere / LISTED_TILE) + 1).max(0) as u32;
    let reaches = |tile: &CubeTile| {
        let (middle, spread) = tile.bounds();
        (DVec3::from(middle) * sphere - centre).length() <= radius + spread * sphere
    };
    let roots = crate::noise::CubeFace::ALL.map(|face| CubeTile::new(face, 0, [0, 0]));
    let mut tiles = roots.into_iter().collect::<Result<Vec<_>, _>>()?;
    for _ in 0..level {
        tiles = tiles.iter().filter_map(|tile| tile.children()).flatten().filter(reaches).collect();
    }
    Ok(tiles)
}
