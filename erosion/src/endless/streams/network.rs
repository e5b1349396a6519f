//! Where the rain on a window runs, and how much of it passes each node.

use super::MAX_STREAM_STEPS;
use crate::endless::filters::spread;
use crate::endless::lakes::NO_WATER;
use crate::endless::reach::Reach;
use crate::endless::relief::PIN_RADIUS;
use crate::endless::tile::Tile;
use crate::endless::window::Window;
use crate::endless::{Model, maps, pools, territory};
use crate::flow_lattice::{FlowLattice, STAY};
use alloc::vec;
use alloc::vec::Vec;
use core::hint::select_unpredictable;
use cuesta_noise_core::math::{clamp, max, min};

/// The nodes that drain to the source of a stream. Tuned by eye.
pub(super) const SOURCE_NODES: f32 = 22.0;
/// Distances to inherited rivers are measured up to this many cells. Derived: a station moves at
/// most `(MAX_SMOOTHING + JITTER) √2` and keeps `PIN_RADIUS / 2` from a river, and their sum is
/// less.
pub(super) const CLEARANCE_RADIUS: f32 = 1.3;
/// About one over the length of each step, in cells.
const INVERSE_LENGTHS: [f32; 8] = [0.75, 1.0, 0.75, 1.0, 1.0, 0.75, 1.0, 0.75];
/// The most steps that a pool spreads up a valley on one level. Tuned by eye.
const MAX_DROWNED_STEPS: u8 = 4;
/// In place of an index: no reach, or no node.
const NONE: u32 = u32::MAX;

/// For each node, the reach that it lies on, and the cells to the nearest.
fn nearest_rivers(reaches: &[Reach], window: Window, cell: f64) -> (Vec<u32>, Vec<f32>) {
    let (mut rivers, mut clearances) =
        (vec![NONE; window.len()], vec![CLEARANCE_RADIUS; window.len()]);
    let mut nearest = vec![(CLEARANCE_RADIUS, 0.0); window.len()];
    for (index, reach) in (0..).zip(reaches) {
        let edge = clamp(reach.upper.width / 2.0 / cell as f32, PIN_RADIUS, CLEARANCE_RADIUS);
        reach.line().for_each_node_near(window, cell, CLEARANCE_RADIUS, |node, cells, _| {
            clearances[node] = min(clearances[node], cells);
            let (ours, known) = ((cells, -reach.upper.area), nearest[node]);
            let is_nearer = (ours.0 < known.0) | ((ours.0 == known.0) & (ours.1 < known.1));
            (nearest[node], rivers[node]) = select_unpredictable(
                (cells < edge) & is_nearer,
                (ours, index),
                (known, rivers[node]),
            );
        });
    }
    (rivers, clearances)
}

pub(super) struct Streams<'a> {
    pub(super) model: &'a Model,
    pub(super) level: i32,
    pub(super) window: Window,
    pub(super) lattice: FlowLattice,
    pub(super) parent: &'a Tile,
    pub(super) heights: &'a [f32],
    /// As [`Tile::pools`].
    pools: &'a [f32],
    /// As [`territory::clearances`].
    border: &'a [f32],
    /// For a node on an inherited river, the reach that it is nearest to.
    pub(super) rivers: Vec<u32>,
    /// The cells from each node to an inherited river, up to [`CLEARANCE_RADIUS`].
    pub(super) clearances: Vec<f32>,
    pub(super) steps: Vec<u8>,
    /// The nodes that drain through each, or zero if it does not count.
    pub(super) areas: Vec<f32>,
    /// The last node on each one's way to a river or still water.
    pub(super) mouths: Vec<u32>,
    /// The nodes that count, each after its receiver, and how many steps each is from water. Only the
    /// newer settings need it.
    pub(super) order: Vec<(u32, u8)>,
    /// As `areas`, with each node weighed by its rain, if that varies.
    inflows: Option<Vec<f32>>,
}

impl<'a> Streams<'a> {
    pub(super) fn trace(
        model: &'a Model,
        level: i32,
        window: Window,
        parent: &'a Tile,
        [heights, pools, border]: [&'a [f32]; 3],
    ) -> Self {
        let (cell, len) = (model.cell(level), window.len());
        let (rivers, clearances) = nearest_rivers(&parent.reaches, window, cell);
        let (steps, areas, mouths) = (vec![STAY; len], vec![0.0; len], vec![NONE; len]);
        let lattice = window.lattice(cell);
        let mut streams = Self {
            model,
            level,
            window,
            lattice,
            parent,
            heights,
            pools,
            border,
            order: Vec::new(),
            inflows: maps::rainfall(model, level, window),
            rivers,
            clearances,
            steps,
            areas,
            mouths,
        };
        streams.descend();
        streams.stop_at_border();
        streams.accumulate();
        streams
    }

    /// Gives each node the steepest of its eight steps. Unlike in `relief`, no hash weighs the
    /// slopes, so no two steps cross: of two diagonals in one cell, each would have to end lower
    /// than the other.
    fn descend(&mut self) {
        let (side, len) = (self.window.side, self.window.side - 2);
        for first in (1..side - 1).map(|z| z * side + 1) {
            let row = |step: u8| &self.heights[self.lattice.follow(first, step)..][..len];
            let (rows, here) = ([0, 1, 2, 3, 4, 5, 6, 7].map(row), &self.heights[first..][..len]);
            let rows = rows.map(|row| &row[..len]);
            for (x, out) in self.steps[first..][..len].iter_mut().enumerate() {
                let (mut steepest, mut best) = (0.0, u32::from(STAY));
                for step in 0..8 {
                    let slope = (here[x] - rows[step][x]) * INVERSE_LENGTHS[step];
                    best = if slope > steepest { step as u32 } else { best };
                    steepest = max(slope, steepest);
                }
                *out = best as u8;
            }
        }
    }

    /// Rain that falls near a chart's border may run away from it, but none runs towards it.
    fn stop_at_border(&mut self) {
        for (node, &cells) in self.border.iter().enumerate() {
            if cells <= 0.0
                || (!self.is_near_border(node) && self.is_near_border(self.receiver(node)))
            {
                self.steps[node] = STAY;
            }
        }
    }

    #[inline(always)]
    fn is_near_border(&self, node: usize) -> bool {
        self.border.get(node).is_some_and(|&cells| cells < territory::MARGIN)
    }

    /// Stops the water at the wet nodes, and searches upstream from them, breadth first. Then sums
    /// the drainage areas in the reverse of that order.
    fn accumulate(&mut self) {
        // Each node is written past the end of the order, which grows over it only if it belongs.
        let (mut order, mut end) = (vec![0_u32; self.window.len() + 1], 0);
        let Self { model, window, parent, .. } = *self;
        let cell = self.lattice.spacing[0];
        let shallows = self.shallows();
        window.inner(1).for_each(|node| {
            let base_level = match parent.lakes.is_empty() {
                true => model.sea,
                false => parent.base_level(model, window.position(node, cell)),
            };
            let is_still = (self.heights[node] <= base_level) | self.pool(node).is_some();
            let is_wet =
                (is_still & (shallows.get(node) != Some(&true))) | (self.rivers[node] != NONE);
            self.steps[node] = select_unpredictable(is_wet, STAY, self.steps[node]);
            order[end] = node as u32;
            end += usize::from(is_wet);
        });
        let (wet, mut done) = (end, 0);
        for steps in 1..=MAX_STREAM_STEPS {
            let frontier = done..end;
            done = end;
            for index in frontier {
                let node = order[index] as usize;
                for step in 0..8 {
                    let donor = self.lattice.follow(node, step);
                    order[end] = donor as u32;
                    end += usize::from(self.steps[donor] == 7 - step);
                }
            }
            if model.params.keep_land || !self.pools.is_empty() {
                self.order.extend(order[done..end].iter().map(|&node| (node, steps)));
            }
        }
        let dry = order[wet..end].iter().map(|&node| node as usize);
        for node in dry.clone() {
            let below = self.mouths[self.receiver(node)];
            self.mouths[node] = select_unpredictable(below == NONE, node as u32, below);
            self.areas[node] = 1.0;
        }
        for node in dry.rev() {
            let receiver = self.receiver(node);
            self.areas[receiver] += self.areas[node];
            if let Some(inflows) = &mut self.inflows {
                inflows[receiver] += inflows[node];
            }
        }
    }

    /// Whether each node is still water beside a shore, with deeper water next to it. A stream runs on
    /// through those, so that it still ends in water when a finer level moves the shore.
    fn shallows(&self) -> Vec<bool> {
        let Self { model, window, .. } = *self;
        let finds_sea = model.params.keep_land && self.level > 0;
        if !finds_sea && self.pools.is_empty() {
            return Vec::new();
        }
        let open = pools::open_water(window, self.pools, 1);
        let highest = spread(window, self.heights.to_vec(), 1, max);
        let is_shallow = |node: usize| match self.pool(node) {
            _ if self.steps[node] == STAY => false,
            Some(_) => open[node] == NO_WATER && self.pool(self.receiver(node)).is_some(),
            None => finds_sea && self.heights[node] <= model.sea && highest[node] > model.sea,
        };
        (0..window.len()).map(is_shallow).collect()
    }

    /// The pools, spread up the valleys that streams have cut below them. `surfaces` are those of the new
    /// streams, by node.
    pub(super) fn drown_valleys(&self, surfaces: &[(usize, f32)]) -> Vec<f32> {
        if self.pools.is_empty() {
            return Vec::new();
        }
        let (model, window, mut pools) = (self.model, self.window, self.pools.to_vec());
        let mut ceilings = pools::ceilings(
            model,
            self.level,
            window,
            &self.parent.reaches,
            self.heights,
            self.pools,
        );
        pools::keep_from_border(self.border, &mut ceilings);
        let mut lowest = vec![f32::MAX; window.len()];
        surfaces.iter().for_each(|&(node, surface)| lowest[node] = surface);
        let lowest = spread(window, lowest, pools::CLEARANCE, min);
        ceilings
            .iter_mut()
            .zip(lowest)
            .for_each(|(ceiling, lowest)| *ceiling = min(*ceiling, lowest));
        for &(node, _) in self.order.iter().take_while(|&&(_, steps)| steps <= MAX_DROWNED_STEPS) {
            let (node, pool) = (node as usize, pools[self.receiver(node as usize)]);
            if self.heights[node] < pool && pool <= ceilings[node] {
                pools[node] = pool;
            }
        }
        pools::keep_clear(window, &ceilings, &mut pools);
        pools
    }

    /// The level of the pool that covers a node.
    #[inline(always)]
    pub(super) fn pool(&self, node: usize) -> Option<f32> {
        self.pools.get(node).copied().filter(|&pool| pool > NO_WATER)
    }

    /// The nodes that would give a node's water, with a metre of rain a year.
    pub(super) fn inflow(&self, node: usize) -> f32 {
        self.inflows.as_ref().unwrap_or(&self.areas)[node]
    }

    pub(super) fn receiver(&self, node: usize) -> usize {
        self.lattice.follow(node, self.steps[node])
    }

    pub(super) fn main_donor(&self, node: usize) -> Option<usize> {
        let (mut largest, mut main) = (-1.0, None);
        for step in 0..8 {
            let donor = self.lattice.follow(node, step);
            let is_larger = (self.steps[donor] == 7 - step) & (self.inflow(donor) > largest);
            (largest, main) =
                select_unpredictable(is_larger, (self.inflow(donor), Some(donor)), (largest, main));
        }
        main
    }

    /// Whether enough water leaves a node to make a stream.
    pub(super) fn is_stream(&self, node: usize) -> bool {
        (self.steps[node] != STAY) & (self.areas[node] >= SOURCE_NODES)
            && !self.is_near_border(node)
    }
}
