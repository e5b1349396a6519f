//! The stage of `[rivers]`: endless erosion of the base.

use super::stage::{Assembly, Built, Request, Stage, Tiling};
use crate::domain::{Memo, Wanted, share};
use crate::erosion::{
    Cache, EndlessRivers, EndlessRiversParams, Quantity, River, RiverMaps, RiverPoint,
};
use crate::heightfield::{Context, Region, layer};
use crate::layers::Outputs;
use crate::noise::math::max;
use crate::noise::{Batch, Interval, NoiseFn, constant};
use crate::scatter::Aabb;
use crate::spec::Output;
use crate::{Error, ErrorKind};
use alloc::sync::Arc;
use alloc::vec::Vec;

/// From this spacing on, a grid comes from a coarser level, and so never pays for the finest rivers.
const COARSE: f64 = 4.0;
/// In metres: a few of the finest tiles.
const FURTHEST_WARP: f64 = 5000.0;
/// A grid whose samples are up to this many footprints apart has some in every tile, at the default cell size.
const DENSE: f64 = 32.0;

/// How far rays look for ground above the base's bounds: a factor on their width, and metres. It is measured, with
/// a wide margin, since a proof has to allow for a base that jumps between its bounds at every node, and gives
/// millions of kilometres. On the roughest bases tried, the ground rose 0.7 of that width above them.
const HEADROOM: (f32, f32) = (8.0, 1000.0);

const QUANTITIES: [(Output, Quantity, Wanted); 6] = [
    (Output::Ground, Quantity::Height, Wanted::Heights),
    (Output::Flow, Quantity::Flow, Wanted::Weights),
    (Output::Water, Quantity::Water, Wanted::Maps),
    (Output::CurrentEast, Quantity::East, Wanted::Maps),
    (Output::CurrentSouth, Quantity::South, Wanted::Maps),
    (Output::CurrentSpeed, Quantity::Speed, Wanted::Probes),
];

struct Rivers {
    source: Source,
    outputs: Outputs,
    ceiling: f32,
}

#[derive(Clone)]
struct Source {
    model: EndlessRivers,
    cache: Cache,
}

pub(super) fn build(assembly: &mut Assembly<'_, '_>, _: Option<&mut Context<'_>>) -> Built {
    let spec = assembly.layers.spec;
    let Some(params) = spec.rivers else { return Ok(None) };
    if spec.map.extent.is_some() {
        let allowed =
            "either [rivers], for an endless world, or agents such as `erode` on a bounded map";
        return Err(Error::invalid("rivers", "given", allowed));
    }
    let base = assembly.ground().map.bounds();
    let ceiling = base.max() + HEADROOM.0 * (base.max() - base.min()) + HEADROOM.1;
    let (ground, maps) = (assembly.ground().map.clone(), maps(assembly, params));
    let model = params
        .build_with(spec.seed.named("rivers"), ground, spec.terrain.sea_level, maps)
        .map_err(|error| error.within("rivers"))?;
    let source = Source { model, cache: assembly.cache.clone() };

    let views =
        QUANTITIES.map(|(_, quantity, wanted)| (share(View(source.clone(), quantity)), wanted));
    let together = source.clone();
    let fields = assembly.layers.passes.add_together(views, move |batch, values| {
        // Each survey wants the first few.
        let wanted = values.iter().take_while(|values| !values.is_empty()).count();
        let mut values = values.iter_mut().map(Vec::as_mut_slice);
        let mut outputs =
            QUANTITIES.map(|(_, quantity, _)| (quantity, values.next().unwrap_or_default()));
        together.fill(batch, &mut outputs[..wanted]);
    });
    let outputs = QUANTITIES.iter().map(|&(output, ..)| output).zip(fields).collect();
    Ok(Some(Arc::new(Rivers { source, outputs, ceiling })))
}

/// The rain and the rock of `[map]`.
fn maps(assembly: &Assembly<'_, '_>, params: EndlessRiversParams) -> RiverMaps {
    let input = |name: &str| {
        let found = assembly.map_inputs.iter().find(|input| input.0 == name);
        found.map(|input| input.1.clone())
    };
    let mut maps = RiverMaps::default();
    // Rivers that do not keep the land have never read these two, and a seed keeps its world.
    let keeps_land = params == params.keep_land(true);
    if let Some(rainfall) = input(layer::RAINFALL).filter(|_| keeps_land) {
        maps = maps.rainfall(rainfall);
    }
    if let Some(hardness) = input(layer::HARDNESS).filter(|_| keeps_land) {
        maps = maps.hardness(hardness);
    }
    if let Some(beds) = &assembly.layers.spec.map.beds {
        let or = |name: &str, value: f32| input(name).unwrap_or_else(|| share(constant(value)));
        maps = maps.beds(beds.clone(), or(layer::BED_BASE, 0.0), or(layer::BED_STRENGTH, 1.0));
    }
    if let Some(protect) = input(layer::PROTECT) {
        maps = maps.protect(protect);
    }
    maps
}

impl Stage for Rivers {
    fn outputs(self: Arc<Self>) -> Outputs {
        self.outputs.clone()
    }

    fn tiling(&self) -> Option<Tiling> {
        Some(Tiling { spacing: COARSE, furthest_warp: Some(FURTHEST_WARP) })
    }

    fn least_footprint(&self, spacing: f64) -> f64 {
        if spacing >= COARSE { spacing } else { 0.0 }
    }

    /// A sparse region skips tiles, and a large one does not fit in the cache. Both make their tiles as they go.
    fn prepare(&self, request: Request, cx: &mut Context<'_>) -> Result<(), Error> {
        let widest = DENSE * max(request.footprint, 4.0 * COARSE);
        if request.region.spacing().iter().any(|&spacing| spacing > widest) {
            return Ok(());
        }
        match self.prefetch(request.area()?, request.footprint, cx) {
            Err(error) if error.kind() != ErrorKind::Cancelled => Ok(()),
            done => done,
        }
    }

    fn prefetch(&self, area: Aabb<2>, footprint: f64, cx: &mut Context<'_>) -> Result<(), Error> {
        self.source.model.prefetch(area.min(), area.max(), footprint, &self.source.cache, cx)
    }

    fn cached_footprint(&self, position: [f64; 2], least: f64) -> Option<f64> {
        self.source.model.cached_footprint(position, least, &self.source.cache)
    }

    fn ceiling(&self) -> f32 {
        self.ceiling
    }

    fn rivers_in(&self, region: Region, footprint: f64) -> Result<Vec<River>, Error> {
        self.source.model.rivers_in(region, footprint, &self.source.cache)
    }

    fn nearest_river(
        &self,
        position: [f64; 2],
        radius: f64,
        footprint: f64,
    ) -> Result<Option<RiverPoint>, Error> {
        self.source.model.nearest_river(position, radius, footprint, &self.source.cache)
    }
}

impl Source {
    fn fill(&self, batch: Batch<'_, 2>, outputs: &mut [(Quantity, &mut [f32])]) {
        match Memo::cached_only(batch) {
            Some(_) if self.model.fill_cached(batch, &self.cache, outputs) => {}
            Some(memo) => memo.miss(),
            None => self.model.fill(batch, &self.cache, outputs),
        }
    }
}

/// One quantity alone.
struct View(Source, Quantity);

impl NoiseFn<2> for View {
    fn sample(&self, point: [f64; 2]) -> f32 {
        let mut value = [0.0];
        self.fill(Batch::points(&[point]), &mut value);
        value[0]
    }

    fn fill(&self, batch: Batch<'_, 2>, out: &mut [f32]) {
        self.0.fill(batch, &mut [(self.1, out)]);
    }

    fn bounds(&self) -> Interval {
        self.0.model.view(self.1, &self.0.cache).bounds()
    }
}
