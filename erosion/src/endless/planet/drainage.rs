//! Where the water of every node on a planet goes: to the sea, or to a lake that evaporates it.
//!
//! A flood rises from the sea, always onto the lowest node beside it (Metz, Mitasova and Harmon 2011). So it
//! enters each hollow by its lowest pass, and water leaves by the way that the flood came.
//!
//! That gives every hollow an outlet. One is closed after all if a lake that filled it would evaporate more
//! than runs in. Its lowest node becomes a sink, and the flood is repeated from the sea and the sinks.

use super::Setting;
use super::cube_lattice::{CubeLattice, Neighbours};
use super::survey::Survey;
use crate::endless::signed_fraction;
use alloc::collections::BinaryHeap;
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
/// multiplied by the square of `HALF_DRY_RUNOFF / (HALF_DRY_RUNOFF + r)`, so at this much it is a
/// quarter. Tuned with that constant.
const HALF_DRY_RUNOFF: f32 = 0.04;
/// A closed basin has at least this many nodes. Smaller ones are left to finer levels. Tuned by eye.
const LEAST_BASIN_NODES: u32 = 12;
/// A river that is this many radii long ends in a closed lake. Chosen so that a basin seldom
/// outgrows a chart. One that does goes to the chart that it fits best, and is stretched more.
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
    /// The steps from the furthest source.
    steps: u32,
    /// In metres a year on one node's area.
    runoff: f32,
    /// What would evaporate from the part of its hollow that drains through it, if that were full.
    evaporation: f32,
    /// The lowest node of that part.
    pit: usize,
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
        let mut receivers = Vec::new();
        for round in 0..ROUNDS {
            cx.report(round as f32 / ROUNDS as f32)?;
            receivers = solver.flood();
            if !solver.add_sinks(&Self::from_receivers(receivers.clone())) {
                break;
            }
        }
        // A lake takes all the water round it, so that no other river passes through it.
        for &sink in &solver.sinks {
            let nodes = lattice.neighbours.of(sink).chain([sink]);
            nodes.for_each(|node| receivers[node] = sink as u32);
        }
        Ok(Self::from_receivers(receivers))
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

    /// Closes the hollows that would not fill, and ends rivers that are too long. Says whether there were any.
    fn add_sinks(&mut self, drainage: &Drainage) -> bool {
        let mut filled = self.heights.clone();
        for (node, receiver) in drainage.links().rev() {
            filled[node] = max(filled[node], filled[receiver]);
        }
        let own = |node: usize| {
            let runoff = self.setting.maps.runoff_of(self.survey.rain[node]);
            let dryness = HALF_DRY_RUNOFF / (HALF_DRY_RUNOFF + runoff);
            Upstream {
                nodes: 1,
                steps: 0,
                runoff,
                evaporation: EVAPORATION * dryness * dryness,
                pit: node,
            }
        };
        let mut upstream: Vec<Upstream> = (0..filled.len()).map(own).collect();
        // A step is 1.1 cells long on average.
        let most_steps = (LONGEST_RIVER / FRAC_PI_2 * self.lattice.cells as f64 / 1.1) as u32;
        let before = self.sinks.len();
        for (node, receiver) in drainage.links() {
            let [is_in_hollow, stays_in_hollow] =
                [node, receiver].map(|n| filled[n] > self.heights[n]);
            let here = upstream[node];
            let is_closed = is_in_hollow
                && !stays_in_hollow
                && here.nodes >= LEAST_BASIN_NODES
                && here.runoff < here.evaporation;
            if (is_closed && self.add_sink(here.pit))
                || (here.steps >= most_steps && self.add_sink(node))
            {
                continue;
            }
            let below = &mut upstream[receiver];
            (below.nodes, below.runoff) = (below.nodes + here.nodes, below.runoff + here.runoff);
            below.steps = max(below.steps, here.steps + 1);
            if is_in_hollow && stays_in_hollow {
                below.evaporation += here.evaporation;
                if self.heights[here.pit] < self.heights[below.pit] {
                    below.pit = here.pit;
                }
            }
        }
        self.sinks.len() > before
    }
}

/// An integer that sorts as `height` does.
fn sortable(height: f32) -> i32 {
    let bits = height.to_bits().cast_signed();
    if bits < 0 { bits ^ i32::MAX } else { bits }
}
