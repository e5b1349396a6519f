//! Erosion of a whole bounded map, from coarse to fine.
//!
//! The map is resampled on a pyramid of lattices, or levels, each twice as fine as the last. On
//! each, the height follows
//!
//! ```text
//! dh/dt = U - K √A S + G Q / A + slope transport
//! ```
//!
//! where `A` is the drainage area, `S` the slope and `Q` the sediment that passes. The stream terms
//! are solved in `incision`, and the slope transport in `slump`. The uplift `U` is not given: it is
//! whatever restores each neighbourhood's mean height, so that the input's large shapes stay. The
//! next level starts from the result, and cuts valleys of half the size into its slopes.
//!
//! | Step | Module |
//! |---|---|
//! | Find the sea | `sea` |
//! | Choose the levels and their rates | `schedule`, `pyramid` |
//! | Find what is to be kept | `maturity`, `basin_lakes`, `flats`, `restraint` |
//! | Erode each level | `level`, `evolution`, `uplift`, `alluvium`, `overflow` |
//! | Leave cliffs in hard rock, and bound other slopes | `rock`, `cliffs`, `eikonal` |
//! | Keep some depressions as lakes, and drain the rest | `basin_lakes`, or else `depressions` |
//! | Carve the rivers and lakes that are drawn, before the levels and again after, and keep their valleys open in between | `drawn` |
//! | Cut the river beds, and map the wetness | `channels`, `wetness` |

mod alluvium;
mod basin_lakes;
mod bicubic;
mod blur;
mod channels;
mod cliffs;
mod depressions;
mod drawn;
mod eikonal;
mod evolution;
mod flats;
mod input;
mod level;
mod maturity;
mod overflow;
mod params;
mod pyramid;
mod restraint;
mod rock;
mod schedule;
mod sea;
mod uplift;
mod wetness;

pub use params::EroderParams;

use crate::flow_lattice::FlowLattice;
use crate::river::Placement;
use crate::{
    Drainage, DrawnWaters, Outlets, River, Waters, WatersParams, crossings, grids, threads,
};
use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use basin_lakes::BasinLakes;
use core::panic::AssertUnwindSafe;
use cuesta_heightfield::{Agent, Context, GridMut, Patch, layer};
use cuesta_noise_core::math::{clamp, lerp, max, min};
use cuesta_noise_core::{Error, Interval, NoiseFn, Seed};
use drawn::Carver;
use input::Input;
use level::{Level, keep_coast};
use maturity::Maturity;
use pyramid::Upsampler;
use rock::BedTable;
use schedule::Schedule;

/// The progress that is reported once every level is eroded. Finding the waters takes the rest.
const EVOLUTION_PROGRESS: f32 = 0.85;
/// The most that a lake is sunk, as a share of the mean slope times the valley spacing. Tuned by
/// eye.
const LAKE_DEPTH: f32 = 0.12;
/// The depth of the deepest river, as a share of the map's relief. Tuned by eye.
const RIVER_DEPTH: f32 = 0.005;
/// How far above the sea small inland pools are lifted, as a share of the map's relief. It must be
/// enough that rounding sinks none of them on any level.
const POOL_LIFT: f32 = 1e-4;

/// Those that are written, and then those that are read. The last two are read only with beds.
const LAYERS: [&str; 9] = [
    layer::FLOW,
    layer::WEAR,
    layer::DEPOSIT,
    layer::WATER,
    layer::RAINFALL,
    layer::HARDNESS,
    layer::PROTECT,
    layer::BED_BASE,
    layer::BED_STRENGTH,
];

/// An [`Agent`] that gives a bounded map valleys, ridges, floors, fans, rivers and lakes.
/// [`EroderParams`] builds it, and the [crate's page](crate) has an example.
///
/// It keeps the map's large shapes, its coast and its sea bed, and stays within its range of
/// heights. The same ground gets the same landforms at any resolution.
///
/// With [`EroderParams::v2`] it also keeps level uplands, closed basins and the valleys of a survey.
///
/// An inland pool below the sea's level becomes land if it covers under a 100th of the map. With no sea
/// level, one may be [inferred](EroderParams::infer_sea).
///
/// | Layer | | Values |
/// |---|---|---|
/// | `rainfall` | Read | Metres a year, from 0 to 1e6; 1 if not given |
/// | `hardness` | Read | From 0, as if not given, to 1, which streams do not cut |
/// | `protect` | Read | From 0, as if not given, to 1, where the ground keeps its bits |
/// | `bed_base` | Read with [beds](Eroder::with_beds) | The height that the beds are measured from; 0 if not given |
/// | `bed_strength` | Read with beds | How far they count, from 0 to 1; 1 if not given |
/// | `flow` | Written | Wetness, from 0 on crests to 1 by rivers and lakes |
/// | `wear` | Written | The metres by which the rock is lower than it was; 0 where it has risen |
/// | `deposit` | Written | The metres of sediment on that rock |
/// | `water` | Written | The depth of lakes and rivers in metres; 0 on dry ground and in the sea |
///
/// On an error the patch is left as it was. A map with a side of under three samples is all
/// border, and keeps its heights.
#[derive(Clone, Debug)]
pub struct Eroder {
    params: EroderParams,
    waters: WatersParams,
    seed: Seed,
    outlets: Outlets,
    /// A noise is a pure function, so a panic cannot leave it broken.
    beds: Option<Arc<AssertUnwindSafe<Box<dyn NoiseFn<1>>>>>,
    drawn: Option<Arc<AssertUnwindSafe<DrawnWaters>>>,
}

/// The heights and the sediment on the map's own lattice.
type Landscape = (Vec<f32>, Vec<f32>);

impl Eroder {
    /// Gives the rock beds, as a noise from a height to a hardness from 0 to 1, such as `cuesta-mesa`'s
    /// `Beds`. Soft beds wear back to slopes and benches, and hard ones stand as cliffs.
    ///
    /// The erodibility is `(1 - hardness) × (1 - bed_strength × beds(height - bed_base))`. The height is
    /// that of the eroded surface, so the same cliff shows on both walls of a canyon.
    ///
    /// ```
    /// use cuesta_erosion::noise::{Seed, from_fn};
    /// use cuesta_erosion::{EroderParams, Outlets};
    ///
    /// let caprock = from_fn(|[metres]: [f64; 1]| if metres > 300.0 { 0.9 } else { 0.0 });
    /// let eroder = EroderParams::v2().build(Seed::new(7), Outlets::default())?.with_beds(caprock);
    /// # Ok::<(), cuesta_erosion::Error>(())
    /// ```
    #[must_use]
    pub fn with_beds(self, beds: impl NoiseFn<1> + 'static) -> Self {
        let params = self.params.bound_slopes(true);
        Self { params, beds: Some(Arc::new(AssertUnwindSafe(Box::new(beds)))), ..self }
    }

    /// Gives the map rivers and lakes that are placed by hand. The land is eroded towards them, and they are among
    /// its [`Waters`]. They are carved into protected ground too, unless that is protected in full.
    #[must_use]
    pub fn with_drawn(self, drawn: DrawnWaters) -> Self {
        let drawn = drawn.first_name().is_some().then(|| Arc::new(AssertUnwindSafe(drawn.clone())));
        Self { drawn, ..self }
    }

    /// Finds the faults of its drawn waters on `region` that do not depend on the land, with none of the work of eroding it.
    #[doc(hidden)]
    pub fn check_drawn(&self, region: cuesta_heightfield::Region) -> Result<(), Error> {
        self.carver(FlowLattice::of(region), self.outlets).map(drop)
    }

    fn carver(&self, lattice: FlowLattice, outlets: Outlets) -> Result<Option<Carver<'_>>, Error> {
        let (repose, seed) =
            (libm::tanf(self.params.talus_angle.to_radians()), self.seed.named("drawn"));
        self.drawn.as_ref().map(|it| Carver::new(it, lattice, outlets, repose, seed)).transpose()
    }

    /// Erodes the patch as [`Agent::act`] does, and gives its rivers and lakes. They are the water
    /// of the `water` layer, and their beds are in the heights.
    ///
    /// # Errors
    ///
    /// If a height is NaN or beyond ±1e12, a layer that is read is outside its range, there is not
    /// the memory, or the work is cancelled. Also if a drawn river crosses itself or runs up from one lake to another, if
    /// two drawn lakes touch, or if one is no higher than the sea.
    pub fn erode(&self, patch: &mut Patch<'_>, cx: &mut Context<'_>) -> Result<Waters, Error> {
        let lattice = FlowLattice::of(patch.region());
        let (mut out, [flow, wear, deposit, water, given @ ..]) = patch.split(LAYERS);
        let mut given = given.each_ref().map(grids::view);
        if self.beds.is_none() {
            given[3..].fill(None);
        }
        let table;
        let mut input = Input::read(lattice, out.view(), given)?;
        let mut range = cuesta_heightfield::measure(out.view())?;
        let outlets = match self.params.infer_sea {
            true => sea::infer_level(&lattice, &input.heights, range.min(), self.outlets),
            false => self.outlets,
        };
        let mut carver = self.carver(lattice, outlets)?;
        let uncarved = carver.as_ref().map(|_| input.heights.to_vec());
        if let Some(carver) = &mut carver {
            let [low, high] = carver.rough_out(input.heights.to_mut())?;
            range = Interval::new(min(range.min(), low), max(range.max(), high));
        }
        input.valleys = carver.as_ref().map_or(&[], Carver::valleys);
        let floor = max(range.min(), outlets.sea());
        if lattice.size.iter().any(|&side| side < 3) || range.max() <= floor {
            cx.report(1.0)?;
            [flow, wear, deposit, water]
                .into_iter()
                .flatten()
                .for_each(|mut layer| layer.fill(0.0));
            return Ok(Waters::default());
        }

        if let Some(sea) = outlets.sea_level {
            let lift = (range.max() - floor) * POOL_LIFT;
            sea::lift_pools(&lattice, input.heights.to_mut(), sea, lift);
        }
        if let Some(beds) = &self.beds {
            table = BedTable::new(&*beds.0, [floor, range.max()], input.bed_base.as_deref());
            input.beds = Some(&table);
        }
        let schedule = Schedule::new(self.params, &input, outlets.sea())?;
        let mut lakes =
            self.prepare(&schedule, &mut input, uncarved, outlets, range.max() - floor)?;
        carver.iter().try_for_each(|carver| carver.hold_surfaces(&mut input))?;
        let (mut heights, sediment) =
            cx.stage(0.0..EVOLUTION_PROGRESS, |cx| self.evolve(&schedule, &input, outlets, cx))?;
        // Level ground may have been tilted past the top of the range.
        let top = range.max()
            + if self.params.keep_shapes { flats::TILT * (range.max() - floor) } else { 0.0 };
        threads::update(&mut heights, [], |height, []| clamp(height, floor, top));
        restraint::fade_out(&input, schedule.valley_spacing, &mut heights)?;
        let mut heights = match self.params.keep_basins {
            true => lakes.drain(&input, outlets, heights)?,
            false => self.drain(&schedule, &input, outlets, floor, heights)?,
        };
        if let Some(steepest) = schedule.steepest() {
            cliffs::bound_slopes(&input, steepest, &mut heights);
        }
        lakes.restore_beds(&mut heights);
        input.restore_fixed(out.view(), &mut heights);
        let carved = carver.as_ref().map(|carver| carver.carve(&mut heights, &lakes.sinks));
        let mut carved = carver.as_ref().zip(carved.transpose()?);
        if let Some((_, carved)) = &carved {
            input.rainfall =
                Some(carved.rainfall(&lattice, input.rainfall.as_deref(), self.waters)?.into());
            lakes.sinks.extend(&carved.sinks);
        }
        cx.report(0.92)?;

        let rainfall = input.rainfall.as_deref();
        let mut drainage = Drainage::with_sinks(lattice, heights, rainfall, outlets, &lakes.sinks)?;
        let drawn = carved.as_ref().map(|(_, carved)| &carved.places);
        let placement =
            Placement { keep_apart: self.params.smooth_channels || drawn.is_some(), drawn };
        if placement.keep_apart {
            crossings::join_diagonals(&mut drainage, rainfall)?;
        }
        let (mut waters, lake_index) = Waters::find(&drainage, self.waters, placement);
        let mut depths = lattice.filled(0.0)?;
        threads::each_item(&mut depths, |node, depth| {
            if lake_index.lake_at(&drainage, node).is_some() {
                *depth = drainage.surface_at(node) - drainage.heights[node];
            }
        });
        cx.report(0.96)?;
        let wetness = match flow.is_some() {
            true => wetness::wetness(&drainage, &depths, schedule.valley_spacing, schedule.slope)?,
            false => Vec::new(),
        };
        let streams = self
            .params
            .smooth_channels
            .then(|| channels::streams(&drainage, &waters, &lake_index, self.waters, placement));
        if let Some((carver, carved)) = &mut carved {
            carver.follow_on(&drainage, &depths, carved)?;
        }
        let mut heights = drainage.heights;
        let uncut = input.protect.as_deref().map(|protect| (heights.clone(), protect));
        let limits = [outlets.sea(), (range.max() - floor) * RIVER_DEPTH];
        if let Some(streams) = streams {
            round_floors(&schedule, &input, &streams, outlets.sea(), &depths, &mut heights)?;
            channels::cut_smoothly(&lattice, waters.rivers(), limits, &mut heights, &mut depths)?;
        } else {
            channels::cut(&lattice, waters.rivers(), limits, &mut heights, &mut depths);
        }
        if let Some((uncut, protect)) = uncut {
            threads::update(&mut heights, [&uncut, protect], |cut, [uncut, share]| {
                lerp(cut, uncut, share)
            });
        }
        cx.report(1.0)?;

        threads::update(&mut heights, [&input.heights], |height, [given]| {
            if given <= outlets.sea() { given } else { max(height, range.min()) }
        });
        if let Some((carver, carved)) = &carved {
            carver.flood(carved, &mut heights, &mut depths, &mut waters);
        }
        if self.params.keep_shapes {
            threads::update(&mut heights, [], |height, []| min(height, range.max()));
        }
        let (patch, width) = (out.view(), lattice.size[0]);
        input.restore_fixed(patch, &mut heights);
        let loose = |node: usize| match heights[node] <= outlets.sea() || input.is_fixed(node) {
            true => 0.0,
            false => min(sediment[node], heights[node] - floor),
        };
        // The input has been prepared, so wear is measured from the patch.
        write(wear, |node| {
            max(patch.row(node / width)[node % width] - heights[node] + loose(node), 0.0)
        });
        write(deposit, loose);
        write(flow, |node| wetness[node]);
        write(water, |node| depths[node]);
        grids::store(&heights, out.view_mut());
        Ok(waters)
    }

    /// Floods the basins that are kept, tilts level ground, brings down slopes that are too steep, and finds
    /// how freely each node may move. If waters are drawn, `uncarved` has the heights without them.
    fn prepare(
        &self,
        schedule: &Schedule,
        input: &mut Input<'_>,
        uncarved: Option<Vec<f32>>,
        outlets: Outlets,
        relief: f32,
    ) -> Result<BasinLakes, Error> {
        let (params, lattice) = (self.params, input.lattice);
        let (mut lakes, mut maturity) = (BasinLakes::default(), None);
        input.is_hard_rock_fixed = params.keep_shapes;
        restraint::spread_protection(input, schedule.valley_spacing)?;
        if params.keep_shapes || params.keep_basins {
            let (heights, rainfall) = (input.heights.to_vec(), input.rainfall.as_deref());
            let drainage = Drainage::over(lattice, heights, rainfall, outlets)?;
            if params.keep_shapes {
                maturity = Some(Maturity::of(input, &drainage, schedule, outlets)?);
            }
            if let Some((maturity, uncarved)) = maturity.as_mut().zip(uncarved) {
                drawn::rejuvenate(maturity, input, uncarved, schedule, outlets)?;
            }
            if params.keep_basins {
                lakes = BasinLakes::plan(input, &drainage, params.lakes, relief)?;
            }
        }
        if params.keep_shapes {
            flats::tilt(input, outlets, relief)?;
        }
        if let Some(steepest) = schedule.steepest() {
            let mut land = lattice.filled(0.0)?;
            threads::update(&mut land, [&input.heights], |_, [given]| max(given, outlets.sea()));
            cliffs::bound_slopes(input, steepest, &mut land);
            threads::update(input.heights.to_mut(), [&land], |given, [land]| {
                min(given, keep_coast(land, given, outlets.sea()))
            });
        }
        restraint::measure(input, maturity, schedule.valley_spacing)?;
        Ok(lakes)
    }

    fn evolve(
        &self,
        schedule: &Schedule,
        input: &Input<'_>,
        outlets: Outlets,
        cx: &mut Context<'_>,
    ) -> Result<Landscape, Error> {
        let cost = |index: usize| {
            (schedule.level_rates(index).steps + 2) as f32 * schedule.lattices[index].len() as f32
        };
        let (total, mut done) = ((0..schedule.lattices.len()).map(cost).sum::<f32>(), 0.0);
        let mut level = Level::new(input.on(schedule.lattices[0])?, outlets)?;
        for (index, &lattice) in schedule.lattices.iter().enumerate() {
            let seed = self.seed.indexed(index as u64);
            if self.params.strength == 0.0 {
                level = Level::new(input.on(lattice)?, outlets)?;
                continue;
            } else if index > 0 {
                level = level.refine(input.on(lattice)?, seed.named("bends"))?;
            }
            let share = done / total..(done + cost(index)) / total;
            cx.stage(share, |cx| {
                level.evolve(schedule.level_rates(index), [self.seed.named("rock"), seed], cx)
            })?;
            done += cost(index);
        }
        if self.params.smooth_channels && self.params.strength > 0.0 {
            channels::soften_rills(&level.input, &mut level.heights)?;
            level.restore_sea();
        }
        Ok((level.heights, level.sediment))
    }

    /// Sinks the lakes, and drains every other hollow.
    fn drain(
        &self,
        schedule: &Schedule,
        input: &Input<'_>,
        outlets: Outlets,
        floor: f32,
        mut heights: Vec<f32>,
    ) -> Result<Vec<f32>, Error> {
        let coarse = input.on(schedule.lattices[1.min(schedule.lattices.len() - 1)])?;
        let deepest = LAKE_DEPTH * schedule.slope * schedule.valley_spacing as f32;
        let sunk = depressions::choose_lakes(&coarse, outlets, self.params.lakes, deepest)?;
        let upsampler = Upsampler::new(&coarse.lattice, &input.lattice, self.seed.named("lakes"))?;
        let sunk = upsampler.apply([&sunk], |_, [depth]| max(depth, 0.0))?;
        threads::update(&mut heights, [&sunk, &input.heights], |height, [sunk, given]| {
            let room = max(height - floor, f32::MIN_POSITIVE);
            let sunk = min(self.params.strength, 1.0) * sunk;
            keep_coast(height - sunk * (room / (sunk + room)), given, outlets.sea())
        });
        let least = schedule.slope * coarse.lattice.cell_side() as f32 / 100.0;
        let drainage = Drainage::over(input.lattice, heights, None, outlets)?;
        depressions::drain(drainage, |node| sunk[node] > least)
    }
}

impl Agent for Eroder {
    fn act(&self, patch: &mut Patch<'_>, cx: &mut Context<'_>) -> Result<(), Error> {
        self.erode(patch, cx).map(drop)
    }

    fn known_layers(&self) -> &[&str] {
        if self.beds.is_some() { &LAYERS } else { &LAYERS[..LAYERS.len() - 2] }
    }
}

/// Rounds the floors of the `streams` on dry land, and bounds the banks that this steepens. `depths` are those
/// of the lakes.
fn round_floors(
    schedule: &Schedule,
    input: &Input<'_>,
    streams: &[River],
    sea: f32,
    depths: &[f32],
    heights: &mut [f32],
) -> Result<(), Error> {
    let mut surface = heights.to_vec();
    threads::update(&mut surface, [depths], |ground, [depth]| ground + depth);
    channels::round_floors(&input.lattice, streams, &mut surface)?;
    if let Some(steepest) = schedule.steepest() {
        cliffs::bound_slopes(input, steepest, &mut surface);
    }
    threads::update(heights, [&surface, depths], |ground, [surface, depth]| {
        if depth > 0.0 { ground } else { keep_coast(surface, ground, sea) }
    });
    Ok(())
}

/// Fills a layer, if the patch has it, with a value for each node.
fn write(layer: Option<GridMut<'_>>, value: impl Fn(usize) -> f32 + Sync) {
    let Some(mut layer) = layer else { return };
    let [width, height] = layer.size();
    threads::each_task(width * height, layer.rows_mut().enumerate(), |(z, row)| {
        (z * width..).zip(row).for_each(|(node, out)| *out = value(node));
    });
}
