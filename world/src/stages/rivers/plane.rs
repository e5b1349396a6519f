//! `[rivers]` on an endless plane.

use super::{QUANTITIES, Quantities, Source, TILING, drawn};
use crate::Error;
use crate::domain::Plane;
use crate::erosion::{Cache, EndlessRivers, EndlessRiversParams, Quantity, River, RiverPoint};
use crate::heightfield::{Context, Region};
use crate::layers::Outputs;
use crate::noise::{Batch, Interval, NoiseFn};
use crate::scatter::Aabb;
use crate::stages::stage::{Assembly, Built, Request, Stage, Tiling};
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

struct OnPlane {
    landscape: Landscape,
    outputs: Outputs,
    ceiling: f32,
}

#[derive(Clone)]
struct Landscape {
    rivers: EndlessRivers,
    cache: Cache,
}

pub(super) fn build(
    assembly: &mut Assembly<'_, '_>,
    (params, plane): (EndlessRiversParams, Plane),
    ceiling: f32,
    cx: Option<&mut Context<'_>>,
) -> Built {
    let (spec, ground) = (assembly.layers.spec, assembly.ground().map.clone());
    let (maps, waters) =
        (super::maps(assembly, params, |field| &field.map), drawn::waters(plane, spec)?);
    let (seed, sea) = (spec.seed.named("rivers"), spec.terrain.sea_level);
    let rivers = match cx {
        Some(cx) => params.build_with(seed, ground, sea, maps.drawn(waters), cx),
        None => (params.build_with(seed, ground, sea, maps, &mut Context::new()))
            .and_then(|rivers| params.check_drawn(seed, sea, &waters).map(|()| rivers)),
    };
    let rivers = rivers.map_err(|error| drawn::locate(error, "rivers"))?;
    let landscape = Landscape { rivers, cache: assembly.cache.clone() };
    let together = landscape.clone();
    let fields = assembly.layers.passes.add_on_plane(landscape.views(), move |batch, values| {
        together.fill_together(batch, values)
    });
    let outputs = QUANTITIES.iter().map(|&(output, ..)| output).zip(fields).collect();
    Ok(Some(Arc::new(OnPlane { landscape, outputs, ceiling })))
}

impl Stage for OnPlane {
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
        if !super::is_dense(request.region, request.footprint) {
            return Ok(());
        }
        super::only_cancellation(self.prefetch(request.area()?, request.footprint, cx))
    }

    fn prefetch(&self, area: Aabb<2>, footprint: f64, cx: &mut Context<'_>) -> Result<(), Error> {
        let Landscape { rivers, cache } = &self.landscape;
        rivers.prefetch(area.min(), area.max(), footprint, cache, cx)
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

    fn nearest_river(
        &self,
        position: [f64; 2],
        radius: f64,
        footprint: f64,
    ) -> Result<Option<RiverPoint>, Error> {
        self.landscape.rivers.nearest_river(position, radius, footprint, &self.landscape.cache)
    }
}

impl Source<2> for Landscape {
    fn fill(&self, batch: Batch<'_, 2>, outputs: &mut Quantities<'_>) {
        self.rivers.fill(batch, &self.cache, outputs);
    }

    fn fill_cached(&self, batch: Batch<'_, 2>, outputs: &mut Quantities<'_>) -> bool {
        self.rivers.fill_cached(batch, &self.cache, outputs)
    }

    fn bounds(&self, quantity: Quantity) -> Interval {
        self.rivers.view(quantity, &self.cache).bounds()
    }
}
