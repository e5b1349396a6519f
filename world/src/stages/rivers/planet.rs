//! `[rivers]` on a planet. Its drainage is solved while the world is built.

use super::{QUANTITIES, Quantities, Source, TILING, drawn};
use crate::Error;
use crate::domain::{Sphere, share};
use crate::erosion::{
    Cache, EndlessRiversParams, PlanetArea, PlanetRivers, Quantity, River, RiverMaps, RiverPoint,
};
use crate::heightfield::{Context, Region};
use crate::layers::Outputs;
use crate::noise::{Batch, CubeTile, Interval, NoiseFn, constant};
use crate::scatter::Aabb;
use crate::spec::Spec;
use crate::stages::stage::{Assembly, Built, Request, Stage, Tiling};
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

/// The least radius that has rivers, in metres. A dry run solves a planet of this size, which takes no time.
const LEAST_RADIUS: f64 = 16.0;
/// The defaults of `basin_size`, in each version of a recipe.
const USUAL_BASIN_SIZES: [f64; 2] = [4e5, 3.2e6];

struct OnPlanet {
    landscape: Landscape,
    outputs: Outputs,
    ceiling: f32,
}

#[derive(Clone)]
struct Landscape {
    rivers: PlanetRivers,
    cache: Cache,
}

pub(super) fn build(
    assembly: &mut Assembly<'_, '_>,
    (params, sphere): (EndlessRiversParams, Sphere),
    ceiling: f32,
    cx: Option<&mut Context<'_>>,
) -> Built {
    let (spec, params) = (assembly.layers.spec, params.keep_land(true));
    if sphere.radius < LEAST_RADIUS {
        let allowed = format_args!("at least {LEAST_RADIUS} on a planet with [rivers]");
        return Err(Error::invalid("planet.radius", sphere.radius, allowed));
    }
    let (seed, sea) = (spec.seed.named("rivers"), spec.terrain.sea_level);
    let waters = drawn::waters(sphere, spec)?;
    let rivers = match cx {
        Some(cx) => {
            let (ground, maps) = (
                assembly.ground().space.clone(),
                super::maps(assembly, params, |field| &field.space),
            );
            params.build_on_sphere(seed, sphere.radius, ground, sea, maps.drawn(waters), cx)
        }
        None => {
            let (level, maps) = (share(constant(0.0)), RiverMaps::default());
            params.check_drawn_on_sphere(seed, sphere.radius, sea, waters).and_then(|()| {
                params.build_on_sphere(seed, LEAST_RADIUS, level, sea, maps, &mut Context::new())
            })
        }
    };
    let rivers = rivers.map_err(|error| drawn::locate(error, "rivers"))?;
    let landscape = Landscape { rivers, cache: assembly.cache.clone() };
    let together = landscape.clone();
    let fields =
        assembly.layers.passes.add_on_sphere(sphere, landscape.views(), move |batch, values| {
            together.fill_together(batch, values);
        });
    let outputs = QUANTITIES.iter().map(|&(output, ..)| output).zip(fields).collect();
    Ok(Some(Arc::new(OnPlanet { landscape, outputs, ceiling })))
}

/// A warning for an author who has changed `basin_size` on a planet.
pub(crate) fn basin_warning(spec: &Spec) -> Option<String> {
    let params = spec.rivers.filter(|_| spec.planet.is_some())?;
    let is_usual = USUAL_BASIN_SIZES.iter().any(|&size| params == params.basin_size(size));
    (!is_usual).then(|| {
        "`rivers.basin_size` does nothing on a planet, whose basins are as large as its ground makes them. Leave it out".into()
    })
}

impl Stage for OnPlanet {
    fn outputs(self: Arc<Self>) -> Outputs {
        self.outputs.clone()
    }

    fn tiling(&self) -> Option<Tiling> {
        Some(TILING)
    }

    fn least_footprint(&self, spacing: f64) -> f64 {
        super::least_footprint(spacing)
    }

    fn prepare(&self, request: Request, cx: &mut Context<'_>) -> Result<(), Error> {
        let (Landscape { rivers, cache }, Request { region, footprint, .. }) =
            (&self.landscape, request);
        if !super::is_dense(region, footprint) {
            return Ok(());
        }
        super::only_cancellation(rivers.prefetch(region, footprint, cache, cx))
    }

    fn prepare_tile(
        &self,
        tile: CubeTile,
        footprint: f64,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let Landscape { rivers, cache } = &self.landscape;
        super::only_cancellation(rivers.prefetch(tile, footprint, cache, cx))
    }

    /// The map narrows towards the poles, so the area's size is taken as true metres round its middle.
    fn prefetch(&self, area: Aabb<2>, footprint: f64, cx: &mut Context<'_>) -> Result<(), Error> {
        let (low, high) = (area.min(), area.max());
        let middle = [0, 1].map(|a| (low[a] + high[a]) / 2.0);
        let area = PlanetArea::around(middle, (high[1] - low[1]) / 2.0);
        self.landscape.rivers.prefetch(area, footprint, &self.landscape.cache, cx)
    }

    fn cached_footprint(&self, position: [f64; 2], least: f64) -> Option<f64> {
        self.landscape.rivers.cached_footprint(position, least, &self.landscape.cache)
    }

    fn ceiling(&self) -> f32 {
        self.ceiling
    }

    fn warnings(&self) -> Vec<String> {
        self.landscape.rivers.warnings().map(String::from).collect()
    }

    fn rivers_in(&self, region: Region, footprint: f64) -> Result<Vec<River>, Error> {
        self.landscape.rivers.rivers_in(region, footprint, &self.landscape.cache)
    }

    fn rivers_on(&self, tile: CubeTile, footprint: f64) -> Result<Vec<River>, Error> {
        self.landscape.rivers.rivers_in(tile, footprint, &self.landscape.cache)
    }

    fn nearest_river(
        &self,
        position: [f64; 2],
        radius: f64,
        footprint: f64,
    ) -> Result<Option<RiverPoint>, Error> {
        self.landscape.rivers.nearest_river(position, radius, footprint, &self.landscape.cache)
    }
}

impl Source<3> for Landscape {
    fn fill(&self, batch: Batch<'_, 3>, outputs: &mut Quantities<'_>) {
        self.rivers.fill(batch, &self.cache, outputs);
    }

    fn fill_cached(&self, batch: Batch<'_, 3>, outputs: &mut Quantities<'_>) -> bool {
        self.rivers.fill_cached(batch, &self.cache, outputs)
    }

    fn bounds(&self, quantity: Quantity) -> Interval {
        self.rivers.view(quantity, &self.cache).bounds()
    }
}
