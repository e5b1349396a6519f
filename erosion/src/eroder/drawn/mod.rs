//! Carves drawn rivers and lakes into a bounded map.
//!
//! It is done twice. Before erosion, it gives the land valleys to drain to. After, it makes them exact: a river is a
//! chain of nodes, each lower than all its neighbours but the next, and a lake is a bowl whose rim has one notch, at
//! its level. The map's drainage is found from those heights as usual, and so cannot miss them. A spring at each
//! source gives a river its width.
//!
//! A river gets its `bends`, then its heights and its valley (`rivers`), and a `way_on` if it ends on dry ground. Its
//! valley's floor is kept open while the land is eroded (`floors`). Last come its banks and its bed (`beds`).

mod beds;
mod bends;
mod floors;
mod lakes;
mod rivers;
mod way_on;

pub(super) use floors::{Floor, Valley};

use super::input::Input;
use super::maturity::Maturity;
use super::overflow::HELD;
use super::schedule::Schedule;
use crate::drawn::{Cone, Layout, SIDES};
use crate::flow_lattice::FlowLattice;
use crate::{Drainage, DrawnWaters, Outlets, Waters, WatersParams};
use alloc::borrow::Cow;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use cuesta_noise_core::math::{clamp, max, min, smoothstep, sqrt};
use cuesta_noise_core::{Error, Perlin, Seed};
use glam::DVec2;

/// The cells from a river's edge, or a lake's, to the top of its bank. Derived: it is just over a cell's diagonal.
const BANK_CELLS: f32 = 1.5;
/// The metres below the lowest ground that a bed may be cut to. Derived: it is the depth of one 200 m wide.
const BED_ROOM: f32 = 5.0;
/// The most cells from a river at which it changes the land. Chosen to bound the work.
const WIDEST_VALLEY: f32 = 512.0;
/// A cone is followed by the next after this share of its radius. Tuned by eye, so that no scallops show.
const CONE_SPACING: f32 = 1.0 / 32.0;
/// A sag's radius is the geometric mean of its depth and this share of the map's side, so a shallow one is gentle. Tuned
/// by eye.
const SAG_SPREAD: f32 = 0.6;
/// The cells between the long bends, and the short ones, of a river that is led on from its drawn line. Tuned by eye.
const BEND_CELLS: [f64; 2] = [14.0, 5.0];
/// Water that stands less than this many metres above a drawn lake is held up by its rim. Derived: no rim is higher.
const RIM_HEIGHT: f32 = 1.0;
/// Ground that has been carved by this many metres is wholly young. Tuned by eye.
const YOUNG_CUT: f32 = 10.0;

/// Drawn waters on one lattice.
pub(super) struct Carver<'a> {
    layout: Layout<'a>,
    lattice: FlowLattice,
    outlets: Outlets,
    /// The gradient above which loose ground slides.
    repose: f32,
    /// They make some ground dearer to cut than the rest, so that a river that is led on winds.
    tolls: [Perlin<2>; 2],
    seed: Seed,
    /// What was carved before erosion, once that has been done.
    rough: Option<Carved>,
}

/// What has been carved.
#[derive(Default)]
pub(super) struct Carved {
    /// The surface and the half width of the river on each node.
    rivers: BTreeMap<usize, (f32, f32)>,
    /// Where the river passes each of those nodes.
    pub(super) places: BTreeMap<usize, [f64; 2]>,
    valleys: Vec<Valley>,
    /// The nodes by which water runs off from the rivers' ends. No bank may block them.
    ways_out: BTreeSet<usize>,
    /// The node and the width of each river's source.
    springs: Vec<(usize, f32)>,
    /// Whether a river leaves each lake.
    overflows: Vec<bool>,
    /// For each of the others, a node of its shore where the water is taken to vanish.
    pub(super) sinks: Vec<usize>,
    /// Warnings of the rivers that fit the ground badly, and of those that have been left out.
    warnings: Vec<String>,
    left_out: Vec<String>,
}

/// A part of a river that meets other drawn water only at its ends.
#[derive(Default)]
struct Stretch {
    /// Each with its half width.
    nodes: Vec<(usize, f32)>,
    /// Where the drawn line passes those that it was not led on to.
    places: BTreeMap<usize, [f64; 2]>,
    /// The lake that it leaves.
    source: Option<usize>,
    /// The level of the water that it ends beside.
    mouth: Option<f32>,
    /// The node that its water runs off to, unless that is drawn.
    way_out: Option<usize>,
}

impl<'a> Carver<'a> {
    pub(super) fn new(
        waters: &'a DrawnWaters,
        lattice: FlowLattice,
        outlets: Outlets,
        repose: f32,
        seed: Seed,
    ) -> Result<Self, Error> {
        let cell = min(lattice.spacing[0], lattice.spacing[1]);
        let mut layout = Layout::new(waters, cell, outlets.sea(), 0.0, seed)?;
        layout.rivers.iter_mut().try_for_each(|(_, course)| bends::bend(course, cell, seed))?;
        let toll = |index: usize| {
            Perlin::new(seed.named("toll").indexed(index as u64), BEND_CELLS[index] * cell)
        };
        let tolls = [toll(0)?, toll(1)?];
        Ok(Self { layout, lattice, outlets, repose, tolls, seed, rough: None })
    }

    /// Carves the ground before it is eroded, with the lakes' surfaces in place of their beds. It gives a range that
    /// holds the beds and the rims too.
    pub(super) fn rough_out(&mut self, heights: &mut [f32]) -> Result<[f32; 2], Error> {
        self.rough = Some(self.carve(heights, &[])?);
        let all = heights.iter().copied();
        let range = [all.clone().fold(f32::MAX, min) - BED_ROOM, all.fold(f32::MIN, max)];
        self.for_each_wet_node(|node, level| heights[node] = level);
        Ok(range)
    }

    /// The valleys that have been roughed out.
    pub(super) fn valleys(&self) -> &[Valley] {
        self.rough.as_ref().map_or(&[], |rough| &rough.valleys)
    }

    /// Makes the lakes a base level, as the sea is. Streams would otherwise cut below them, and be dammed by their rims.
    pub(super) fn hold_surfaces(&self, input: &mut Input<'_>) -> Result<(), Error> {
        if self.layout.basins.is_empty() {
            return Ok(());
        }
        let flooded = input.flooded.take().map(Cow::into_owned);
        let mut flooded = flooded.map_or_else(|| self.lattice.filled(0.0), Ok)?;
        self.for_each_wet_node(|node, level| {
            (input.heights.to_mut()[node], flooded[node]) = (level, HELD)
        });
        input.flooded = Some(flooded.into());
        Ok(())
    }

    /// Carves ground whose closed lakes have some `sinks`. Any hollow that a bank or a rim dams is silted up.
    pub(super) fn carve(&self, heights: &mut [f32], sinks: &[usize]) -> Result<Carved, Error> {
        let drain = |heights: &[f32], sinks: &[usize]| {
            Drainage::with_sinks(self.lattice, heights.to_vec(), None, self.outlets, sinks)
        };
        let (mut before, mut drainage) = (self.lattice.filled(0.0)?, drain(heights, sinks)?);
        for (node, surface) in before.iter_mut().enumerate() {
            *surface = drainage.surface_at(node);
        }
        if !self.layout.basins.is_empty() {
            self.dig_lakes(heights)?;
            drainage = drain(heights, sinks)?;
        }
        let mut carved = self.cut_rivers(heights, &drainage)?;
        self.overflow_lakes(&drainage, heights, &mut carved)?;
        self.raise_banks(&carved, heights);
        self.hold_lakes(&carved, heights);

        drainage = drain(heights, &[sinks, &carved.sinks].concat())?;
        let is_by_rim = |surface: f32| {
            let mut levels = self.layout.basins.iter().map(|basin| basin.level);
            levels.any(|level| (level..level + RIM_HEIGHT).contains(&surface))
        };
        for (node, height) in heights.iter_mut().enumerate() {
            let surface = drainage.surface_at(node);
            let is_flooded = surface > *height && *height > drainage.sea;
            if is_flooded
                && (surface > before[node] || is_by_rim(surface))
                && self.lake_at(node).is_none()
            {
                *height = surface;
            }
        }
        Ok(carved)
    }

    /// Gives the finished map their beds and their water, and its `waters` their warnings.
    pub(super) fn flood(
        &self,
        carved: &Carved,
        heights: &mut [f32],
        depths: &mut [f32],
        waters: &mut Waters,
    ) {
        self.flood_rivers(carved, heights, depths);
        self.flood_lakes(heights, depths);
        // How the rivers fit the ground is told of that which was given.
        let misfits = self.rough.iter().flat_map(|rough| &rough.warnings);
        waters.warnings = misfits.chain(&carved.left_out).cloned().collect();
    }

    /// Visits the nodes in each lake, with its level.
    fn for_each_wet_node(&self, mut visit: impl FnMut(usize, f32)) {
        for basin in &self.layout.basins {
            self.for_each_node_by(basin, |node, metres| {
                if metres < 0.0 {
                    visit(node, basin.level);
                }
            });
        }
    }

    fn cell(&self) -> f32 {
        max(self.lattice.spacing[0], self.lattice.spacing[1]) as f32
    }

    /// The node nearest to a position, unless that is off the map.
    fn nearest(&self, position: [f64; 2]) -> Option<usize> {
        let FlowLattice { origin, size, spacing, .. } = self.lattice;
        let [x, z] = [0, 1].map(|a| libm::round(position[a] / spacing[a]) as i64 - origin[a]);
        let is_inside = (0..size[0] as i64).contains(&x) && (0..size[1] as i64).contains(&z);
        is_inside.then(|| z as usize * size[0] + x as usize)
    }

    fn neighbours(&self, node: usize) -> impl Iterator<Item = usize> {
        self.lattice.neighbours(self.lattice.sample(node)).map(|(_, other)| other)
    }

    /// The nodes of a box, widened by some `metres`.
    fn nodes_in(&self, [low, high]: [[f64; 2]; 2], metres: f32) -> impl Iterator<Item = usize> {
        let FlowLattice { origin, size, spacing, .. } = self.lattice;
        let [xs, zs] = [0, 1].map(|a| {
            let index = |at: f64| (at / spacing[a] - origin[a] as f64) as usize;
            index(low[a] - f64::from(metres))..min(index(high[a] + f64::from(metres)) + 1, size[a])
        });
        zs.flat_map(move |z| xs.clone().map(move |x| z * size[0] + x))
    }

    /// Cuts and fills the land round `cones`. The land sags or swells smoothly, and so keeps its own shapes. Before
    /// erosion, a cut also takes away all that is above its cone.
    fn apply(&self, cones: &[Cone], heights: &mut [f32]) -> Result<(), Error> {
        let (slope, widest) = (SIDES * self.repose, WIDEST_VALLEY * self.cell());
        let spread = SAG_SPREAD * sqrt(self.lattice.len() as f32) * self.lattice.cell_side() as f32;
        let (mut changes, mut last) = (self.lattice.filled([0.0; 2])?, None::<DVec2>);
        for cone in cones {
            let (is_cut, tip) = (cone.cut > 0.0, DVec2::from(cone.tip));
            let is_conical = is_cut && self.rough.is_none();
            let sag_radius = clamp(sqrt(cone.cut.abs() * spread), 1e-3, widest);
            let radius = max(sag_radius, if is_conical { cone.radius(slope, widest) } else { 0.0 });
            if last.is_some_and(|last| (last.distance(tip) as f32) < CONE_SPACING * radius) {
                continue;
            }
            last = Some(tip);
            for node in self.nodes_in([cone.tip; 2], radius) {
                let position = self.lattice.position(node);
                let gap = (heights[node] - cone.surface) * cone.cut.signum();
                let near = max(1.0 - tip.distance(position.into()) as f32 / sag_radius, 0.0);
                // A cut is a V, which draws streams to it. A fill has a level top.
                let share = if is_cut { near * near } else { smoothstep(near) };
                let mut change = min(gap, cone.cut.abs()) * share;
                if is_conical {
                    change = max(change, cone.change(position, heights[node], slope, widest));
                }
                let known = &mut changes[node][usize::from(is_cut)];
                *known = max(*known, change);
            }
        }
        heights.iter_mut().zip(changes).for_each(|(height, [fill, cut])| *height += fill - cut);
        Ok(())
    }
}

impl Carved {
    /// The `rainfall` on each node, with springs that make each river as wide as it was drawn.
    pub(super) fn rainfall(
        &self,
        lattice: &FlowLattice,
        rainfall: Option<&[f32]>,
        params: WatersParams,
    ) -> Result<Vec<f32>, Error> {
        let mut rainfall = rainfall.map_or_else(|| lattice.filled(1.0), |it| Ok(it.to_vec()))?;
        for &(node, width) in &self.springs {
            let root = f64::from(width) * 1e3 / params.river_width;
            rainfall[node] +=
                max((root * root / lattice.cell_area()) as f32, params.source_cells(lattice));
        }
        Ok(rainfall)
    }
}

/// A carved valley drains and is graded, so it would pass for mature, and neither it nor the land round it would be
/// eroded. This makes it young, and the rest as young as its `uncarved` heights were.
pub(super) fn rejuvenate(
    maturity: &mut Maturity,
    input: &mut Input<'_>,
    uncarved: Vec<f32>,
    schedule: &Schedule,
    outlets: Outlets,
) -> Result<(), Error> {
    let drainage =
        Drainage::over(input.lattice, uncarved.clone(), input.rainfall.as_deref(), outlets)?;
    let carved = core::mem::replace(&mut input.heights, uncarved.into());
    let before = Maturity::of(input, &drainage, schedule, outlets)?;
    for (node, youth) in maturity.youth.iter_mut().enumerate() {
        let cut = (carved[node] - input.heights[node]).abs();
        *youth = max(before.youth[node], smoothstep(cut / YOUNG_CUT));
    }
    input.heights = carved;
    Ok(())
}
