//! Where the water of every node on a planet goes: to the sea, or to a lake that evaporates it.
//!
//! A flood rises from the sea, always onto the lowest node beside it (Metz, Mitasova and Harmon 2011). So it
//! enters each hollow by its lowest pass, and water leaves by the way that the flood came.
//!
//! That gives every hollow an outlet. One is closed after all if a lake that filled it would evaporate more
//! than runs in. Its lowest node becomes a sink, and the flood is repeated from the sea and the sinks.
//!
//! A sink draws in more than the hollow that it was made for, since it is a new way out for the
//! land round it, and takes any river that passes next to it. So each is weighed again with all the water that it gets, and is removed if its
//! lake would overflow. Rivers that are too long are ended last, when no course can change.

use super::Setting;
use super::chart::Chart;
use super::cube_lattice::{CubeLattice, Neighbours};
use super::partition::HOLDS;
use super::survey::Survey;
use crate::endless::signed_fraction;
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap};
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::f64::consts::FRAC_PI_2;
use cuesta_heightfield::Context;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::max;

/// The most floods. Each finds the closed hollows that lay within those of the one before.
const ROUNDS: usize = 3;
/// The metres a year that a lake in a desert is taken to evaporate. A hollow is closed if a lake
/// that filled it would lose more than runs in. The true figure is nearer 1.5 m, but one wet age is
/// enough to breach a rim for good. Tuned against the 18% of Earth's land that is closed.
const EVAPORATION: f32 = 1.0;
/// Lakes in wetter country lose less. With `r` metres a year of runoff, [`EVAPORATION`] is
/// multiplied by the square of `TEMPERING_RUNOFF / (TEMPERING_RUNOFF + r)`, so at this much it is a
/// quarter. Tuned with that constant.
const TEMPERING_RUNOFF: f32 = 0.04;
/// The most metres a year that a lake in a desert can evaporate. A closed hollow that gets more than
/// its full lake would lose at this rate is opened again. In wetter country the rate is multiplied
/// by the dryness. Chosen to be about that of the hottest real lakes.
const MOST_EVAPORATION: f32 = 2.5;
/// The most floods that follow the opening of hollows. Chosen to bound the time. One opens a whole
/// chain of them, and more are needed only where two lakes merge.
const OVERFLOW_ROUNDS: usize = 8;
/// A closed basin has at least this many nodes. Smaller ones are left to finer levels. Tuned by eye.
const LEAST_BASIN_NODES: u32 = 12;
/// A river that is this many radii long ends in a closed lake, once no chart holds its basin. A shorter
/// one never does: it goes to the chart that it fits best. Chosen to bound how far that stretches it.
const LONGEST_RIVER: f64 = 1.6;
/// How much a hash may change a slope, so that rivers do not follow the lattice. Tuned by eye.
const SLOPE_JITTER: f32 = 0.35;
/// A sink is more than this many steps from another, and from the sea. Derived: no node is then beside two.
const SINK_CLEARANCE: usize = 2;

pub(super) struct Drainage {
    /// The sea's nodes and the sinks are their own receivers.
    pub(super) receivers: Vec<u32>,
    /// The other nodes, each before its receiver.
    pub(super) order: Vec<u32>,
}

/// What drains through a node.
#[derive(Clone, Copy)]
struct Upstream {
    nodes: u32,
    /// In metres a year on one node's area.
    runoff: f32,
    /// What would evaporate from the part of its hollow that drains through it, if that were full.
    evaporation: f32,
    /// The lowest node of that part.
    pit: usize,
}

/// All the land that drains to a sink.
#[derive(Clone, Copy)]
struct Catchment {
    /// The height of the lowest pass out of it.
    pass: f32,
    /// The outlet that the land beyond that pass drains to.
    beyond: usize,
    /// In metres a year on one node's area.
    runoff: f32,
    /// The most that could evaporate from a lake that reached the pass.
    evaporation: f32,
}

struct Solver<'a> {
    setting: &'a Setting,
    lattice: &'a CubeLattice,
    survey: &'a Survey,
    heights: Vec<f32>,
    /// The steps that water may take. No two cross.
    steps: Neighbours,
    sinks: Vec<usize>,
    /// Whether each node is too near the sea or a sink to be one.
    is_crowded: Vec<bool>,
}

impl Drainage {
    pub(super) fn solve(
        setting: &Setting,
        lattice: &CubeLattice,
        survey: &Survey,
        cx: &Context<'_>,
    ) -> Result<Self, Error> {
        let mut solver = Solver::new(setting, lattice, survey);
        cx.report(0.0)?;
        let mut drainage = Self::from_receivers(solver.flood());
        for round in 1..=ROUNDS {
            cx.report(0.7 * round as f32 / ROUNDS as f32)?;
            if !solver.close_dry_hollows(&drainage) {
                break;
            }
            if round < ROUNDS {
                drainage = Self::from_receivers(solver.flood());
            }
        }
        drainage = solver.with_lakes(drainage.receivers);
        for _ in 0..OVERFLOW_ROUNDS {
            cx.report(0.7)?;
            if !solver.open_overflowing_hollows(&drainage) {
                break;
            }
            drainage = solver.with_lakes(solver.flood());
        }
        solver.end_long_rivers(&drainage);
        Ok(solver.with_lakes(drainage.receivers))
    }

    fn from_receivers(receivers: Vec<u32>) -> Self {
        // An outlet waits for itself, and so never joins the order.
        let mut waiting = vec![0_u8; receivers.len()];
        receivers.iter().for_each(|&receiver| waiting[receiver as usize] += 1);
        let mut order: Vec<u32> =
            (0..receivers.len() as u32).filter(|&node| waiting[node as usize] == 0).collect();
        let mut done = 0;
        while let Some(&node) = order.get(done) {
            let receiver = receivers[node as usize];
            waiting[receiver as usize] -= 1;
            if waiting[receiver as usize] == 0 {
                order.push(receiver);
            }
            done += 1;
        }
        Self { receivers, order }
    }

    /// Each node that has a receiver, with that, from the sources down.
    pub(super) fn links(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> + Clone {
        self.order.iter().map(|&node| (node as usize, self.receiver(node as usize)))
    }

    pub(super) fn receiver(&self, node: usize) -> usize {
        self.receivers[node] as usize
    }
}

impl<'a> Solver<'a> {
    fn new(setting: &'a Setting, lattice: &'a CubeLattice, survey: &'a Survey) -> Self {
        let height = |node: usize| match survey.is_sea[node] {
            true => setting.sea,
            false => max(survey.cells[node].mean, setting.sea),
        };
        let heights: Vec<f32> = (0..lattice.len()).map(height).collect();
        // Of a cell's two diagonals, water may take only the lower.
        let steps = lattice.join(|diagonals| {
            let [first, second] = diagonals.map(|[a, b]| heights[a] + heights[b]);
            [first <= second, first > second]
        });
        let sea = (0..lattice.len()).filter(|&node| survey.is_sea[node]);
        let far = SINK_CLEARANCE as u8 + 1;
        let from_sea = lattice.neighbours.steps_from(sea, far, |_, _| {});
        let is_crowded = from_sea.iter().map(|&steps| steps < far).collect();
        let mut solver =
            Self { setting, lattice, survey, heights, steps, sinks: Vec::new(), is_crowded };
        if !survey.is_sea.contains(&true) {
            let lower = |a, b| if solver.heights[b] < solver.heights[a] { b } else { a };
            solver.add_sink((1..lattice.len()).fold(0, lower));
        }
        solver
    }

    /// Says whether there was room for it.
    fn add_sink(&mut self, node: usize) -> bool {
        if self.is_crowded[node] {
            return false;
        }
        for near in self.lattice.neighbours.within(node, SINK_CLEARANCE) {
            self.is_crowded[near] = true;
        }
        self.sinks.push(node);
        true
    }

    /// Leads the nodes round each sink into it, so that no other river passes through its lake.
    fn with_lakes(&self, mut receivers: Vec<u32>) -> Drainage {
        for &sink in &self.sinks {
            let nodes = self.lattice.neighbours.of(sink).chain([sink]);
            nodes.for_each(|node| receivers[node] = sink as u32);
        }
        Drainage::from_receivers(receivers)
    }

    /// Each node's receiver.
    fn flood(&self) -> Vec<u32> {
        const UNREACHED: u32 = u32::MAX;
        let Self { heights, steps, survey: Survey { is_sea, .. }, .. } = self;
        let (mut receivers, mut is_done) = (vec![UNREACHED; heights.len()], is_sea.clone());
        // Of nodes that are level, the first to be reached goes first.
        let (mut shore, mut reached) = (BinaryHeap::new(), 0_u32);
        let mut entry = |node: usize| {
            reached += 1;
            Reverse((sortable(heights[node]), reached, node as u32))
        };
        for node in (0..heights.len()).filter(|&node| is_sea[node]).chain(self.sinks.clone()) {
            receivers[node] = node as u32;
            if steps.of(node).any(|other| !is_sea[other]) {
                shore.push(entry(node));
            }
        }
        while let Some(Reverse((.., node))) = shore.pop() {
            let node = node as usize;
            if receivers[node] != node as u32
                && let Some(steepest) = self.steepest(node, &is_done)
            {
                receivers[node] = steepest as u32;
            }
            is_done[node] = true;
            for other in steps.of(node) {
                if receivers[other] == UNREACHED {
                    receivers[other] = node as u32;
                    shore.push(entry(other));
                }
            }
        }
        receivers
    }

    /// The neighbour that a node falls to most steeply, among those that already drain.
    fn steepest(&self, node: usize, is_done: &[bool]) -> Option<usize> {
        let (here, seed) = (self.lattice.direction(node), self.setting.seed.named("slopes"));
        let is_lower = |&other: &usize| is_done[other] && self.heights[other] < self.heights[node];
        let slope = |other: usize| {
            let jitter = signed_fraction(seed.at_cell([node as i64, other as i64]), 0);
            let run = here.distance(self.lattice.direction(other)) as f32;
            (self.heights[node] - self.heights[other]) / run * (1.0 + SLOPE_JITTER * jitter)
        };
        let slopes = self.steps.of(node).filter(is_lower).map(|other| (slope(other), other));
        slopes.reduce(|a, b| if b.0 > a.0 { b } else { a }).map(|(_, other)| other)
    }

    /// The metres a year that run off a node, and its dryness, which is 1 where none do.
    fn runoff_and_dryness(&self, node: usize) -> (f32, f32) {
        let runoff = self.setting.maps.runoff_of(self.survey.rain[node]);
        (runoff, TEMPERING_RUNOFF / (TEMPERING_RUNOFF + runoff))
    }

    /// Gives a sink to each hollow that would not fill. Says whether there were any.
    fn close_dry_hollows(&mut self, drainage: &Drainage) -> bool {
        let mut filled = self.heights.clone();
        for (node, receiver) in drainage.links().rev() {
            filled[node] = max(filled[node], filled[receiver]);
        }
        let own = |node: usize| {
            let (runoff, dryness) = self.runoff_and_dryness(node);
            Upstream { nodes: 1, runoff, evaporation: EVAPORATION * dryness * dryness, pit: node }
        };
        let mut upstream: Vec<Upstream> = (0..filled.len()).map(own).collect();
        let before = self.sinks.len();
        for (node, receiver) in drainage.links() {
            let [is_in_hollow, stays_in_hollow] =
                [node, receiver].map(|n| filled[n] > self.heights[n]);
            let here = upstream[node];
            let is_closed = is_in_hollow
                && !stays_in_hollow
                && here.nodes >= LEAST_BASIN_NODES
                && here.runoff < here.evaporation;
            if is_closed && self.add_sink(here.pit) {
                continue;
            }
            let below = &mut upstream[receiver];
            (below.nodes, below.runoff) = (below.nodes + here.nodes, below.runoff + here.runoff);
            if is_in_hollow && stays_in_hollow {
                below.evaporation += here.evaporation;
                if self.heights[here.pit] < self.heights[below.pit] {
                    below.pit = here.pit;
                }
            }
        }
        self.sinks.len() > before
    }

    /// The catchment of each sink.
    fn catchments(&self, drainage: &Drainage) -> BTreeMap<usize, Catchment> {
        let heights = &self.heights;
        let mut outlets: Vec<usize> = (0..heights.len()).collect();
        drainage.links().rev().for_each(|(node, receiver)| outlets[node] = outlets[receiver]);
        let new = |sink| Catchment { pass: f32::MAX, beyond: sink, runoff: 0.0, evaporation: 0.0 };
        let mut all: BTreeMap<_, _> = self.sinks.iter().map(|&sink| (sink, new(sink))).collect();
        let inland = (0..heights.len()).filter(|&node| !self.survey.is_sea[outlets[node]]);
        for node in inland.clone() {
            let Some(catchment) = all.get_mut(&outlets[node]) else { continue };
            for other in self.steps.of(node).filter(|&other| outlets[other] != outlets[node]) {
                let pass = max(heights[node], heights[other]);
                if pass < catchment.pass {
                    (catchment.pass, catchment.beyond) = (pass, outlets[other]);
                }
            }
        }
        for node in inland {
            let Some(catchment) = all.get_mut(&outlets[node]) else { continue };
            let (runoff, dryness) = self.runoff_and_dryness(node);
            catchment.runoff += runoff;
            if heights[node] < catchment.pass {
                catchment.evaporation += MOST_EVAPORATION * dryness;
            }
        }
        all
    }

    /// Removes each sink whose lake would overflow its lowest pass. Says whether there were any.
    fn open_overflowing_hollows(&mut self, drainage: &Drainage) -> bool {
        let (mut catchments, mut opened) = (self.catchments(drainage), BTreeSet::new());
        // Water spills only into a catchment whose pass is no higher, so this is from the top down.
        let mut order = self.sinks.clone();
        order.sort_by_key(|sink| {
            Reverse([catchments[sink].pass, self.heights[*sink]].map(sortable))
        });
        for sink in order {
            let Catchment { beyond, runoff, evaporation, .. } = catchments[&sink];
            // Two lakes that spill into each other merge. The deeper stays, and is weighed next time.
            if runoff > evaporation && beyond != sink && !opened.contains(&beyond) {
                opened.insert(sink);
                catchments.entry(beyond).and_modify(|below| below.runoff += runoff);
            }
        }
        self.sinks.retain(|sink| !opened.contains(sink));
        !opened.is_empty()
    }

    /// Gives a sink to each long river where its basin outgrows every chart. No flood may follow, or
    /// other rivers would turn to it.
    fn end_long_rivers(&mut self, drainage: &Drainage) {
        // A step is 1.1 cells long on average.
        let most_steps = (LONGEST_RIVER / FRAC_PI_2 * self.lattice.cells as f64 / 1.1) as u32;
        let charts = Chart::all(self.setting.radius);
        // For each node: the steps from its furthest source, and a bit for each chart that holds all
        // that drains through it.
        let mut upstream = vec![(0, u32::MAX); self.heights.len()];
        for (node, receiver) in drainage.links() {
            let direction = self.lattice.direction(node);
            let holds = |chart: &Chart| u32::from(direction.dot(chart.centre) as f32 >= HOLDS);
            let (steps, holders) = upstream[node];
            let holders = holders & charts.iter().fold(0, |bits, chart| bits << 1 | holds(chart));
            if steps < most_steps || holders != 0 || !self.add_sink(node) {
                let below = &mut upstream[receiver];
                *below = (max(below.0, steps + 1), below.1 & holders);
            }
        }
    }
}

/// An integer that sorts as `height` does.
fn sortable(height: f32) -> i32 {
    let bits = height.to_bits().cast_signed();
    if bits < 0 { bits ^ i32::MAX } else { bits }
}
