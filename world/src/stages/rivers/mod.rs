//! The stage of `[rivers]`: erosion of the base, a tile at a time. This is what a plane and a planet share.

pub(super) mod drawn;
mod plane;
mod planet;

pub(crate) use planet::basin_warning;

use super::stage::{Assembly, Built, Tiling};
use crate::domain::{Domain, Field, Memo, Shared, Wanted, share};
use crate::erosion::{EndlessRiversParams, Quantity, RiverMaps};
use crate::heightfield::{Context, Region, layer};
use crate::noise::math::max;
use crate::noise::{Batch, Interval, NoiseFn, constant};
use crate::spec::Output;
use crate::{Error, ErrorKind};
use alloc::vec::Vec;

/// From this spacing on, a grid comes from a coarser level, and so never pays for the finest rivers.
const COARSE: f64 = 4.0;
/// In metres: a few of the finest tiles.
const FURTHEST_WARP: f64 = 5000.0;
const TILING: Tiling = Tiling { spacing: COARSE, furthest_warp: Some(FURTHEST_WARP) };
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

type Quantities<'a> = [(Quantity, &'a mut [f32])];

pub(super) fn build(assembly: &mut Assembly<'_, '_>, cx: Option<&mut Context<'_>>) -> Built {
    let spec = assembly.layers.spec;
    drawn::check(spec)?;
    let Some(params) = spec.rivers else { return Ok(None) };
    if spec.map.extent.is_some() {
        let allowed =
            "either [rivers], for an endless world, or agents such as `erode` on a bounded map";
        return Err(Error::invalid("rivers", "given", allowed));
    }
    let base = assembly.ground().map.bounds();
    let top = max(base.max(), drawn::highest_level(spec));
    let ceiling = top + HEADROOM.0 * (base.max() - base.min()) + HEADROOM.1;
    match assembly.layers.domain {
        Domain::Plane(plane) => plane::build(assembly, (params, plane), ceiling, cx),
        Domain::Sphere(sphere) => planet::build(assembly, (params, sphere), ceiling, cx),
    }
}

/// The rain and the rock of `[map]`, each in the form that `noise_of` picks. With no `rainfall`, the water is the
/// climate's runoff, if it has winds.
fn maps<const D: usize>(
    assembly: &Assembly<'_, '_>,
    params: EndlessRiversParams,
    noise_of: fn(&Field) -> &Shared<D>,
) -> RiverMaps<D> {
    let input = |name: &str| {
        let found = assembly.map_inputs.iter().find(|input| input.0 == name);
        found.map(|input| noise_of(&input.1).clone())
    };
    let mut maps = RiverMaps::default();
    if let Some(runoff) = assembly.layers.outputs.get(&Output::Runoff) {
        maps = maps.runoff(noise_of(runoff).clone());
    }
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

fn least_footprint(spacing: f64) -> f64 {
    if spacing >= COARSE { spacing } else { 0.0 }
}

/// Whether a region has samples in all its tiles. One that skips tiles makes the others as it goes.
fn is_dense(region: Region, footprint: f64) -> bool {
    region.spacing().iter().all(|&spacing| spacing <= DENSE * max(footprint, 4.0 * COARSE))
}

/// What a prefetch gave, if it was only meant to help. An area that does not fit in the cache makes its tiles as it
/// goes.
fn only_cancellation(result: Result<(), Error>) -> Result<(), Error> {
    match result {
        Err(error) if error.kind() != ErrorKind::Cancelled => Ok(()),
        done => done,
    }
}

/// An eroded landscape and its cache.
trait Source<const D: usize>: Clone + Send + Sync + 'static {
    fn fill(&self, batch: Batch<'_, D>, outputs: &mut Quantities<'_>);

    /// Says whether the cache had all that it needed.
    fn fill_cached(&self, batch: Batch<'_, D>, outputs: &mut Quantities<'_>) -> bool;

    fn bounds(&self, quantity: Quantity) -> Interval;

    /// Fills in whichever way the batch's survey allows.
    fn answer(&self, batch: Batch<'_, D>, outputs: &mut Quantities<'_>) {
        match Memo::cached_only(batch) {
            Some(_) if self.fill_cached(batch, outputs) => {}
            Some(memo) => memo.miss(),
            None => self.fill(batch, outputs),
        }
    }

    /// Each of [`QUANTITIES`] alone, with the least survey that needs it.
    fn views(&self) -> Vec<(Shared<D>, Wanted)> {
        QUANTITIES.map(|(_, quantity, wanted)| (share(View(self.clone(), quantity)), wanted)).into()
    }

    /// Fills in one pass those of [`QUANTITIES`] whose values are not empty. Each survey wants the first few.
    fn fill_together(&self, batch: Batch<'_, D>, values: &mut [Vec<f32>]) {
        let wanted = values.iter().take_while(|values| !values.is_empty()).count();
        let mut values = values.iter_mut().map(Vec::as_mut_slice);
        let mut outputs =
            QUANTITIES.map(|(_, quantity, _)| (quantity, values.next().unwrap_or_default()));
        self.answer(batch, &mut outputs[..wanted]);
    }
}

/// One quantity alone.
struct View<S>(S, Quantity);

impl<S: Source<D>, const D: usize> NoiseFn<D> for View<S> {
    fn sample(&self, point: [f64; D]) -> f32 {
        let mut value = [0.0];
        self.fill(Batch::points(&[point]), &mut value);
        value[0]
    }

    fn fill(&self, batch: Batch<'_, D>, out: &mut [f32]) {
        self.0.answer(batch, &mut [(self.1, out)]);
    }

    fn bounds(&self) -> Interval {
        self.0.bounds(self.1)
    }
}
