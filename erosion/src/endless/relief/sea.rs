//! Decides which nodes of a square lie under the sea or a closed lake, and which a delta has filled.

use super::flooding::dug;
use super::{ErodingWindow, coast};
use crate::endless::filters::{blurred, spread};
use crate::endless::lakes::NO_WATER;
use crate::endless::reach::Reach;
use crate::endless::tile::Tile;
use crate::endless::{lakes, mouths};
use alloc::vec::Vec;
use cuesta_noise_core::math::{lerp, max, min};

/// The metres by which the middle of a delta stands above the sea. Tuned by eye.
const DELTA_HEIGHT: f32 = 2.0;
/// The cells that the sea spreads into the base's hollows, on each level.
const FLOOD_STEPS: usize = 2;
/// Hollows below the sea's level become new seas from this level up. Smaller ones silt up. Tuned by
/// eye.
const LEAST_SEA_LEVEL: i32 = 1;
/// The cells from a new sea to a river that stands above it. Tuned by eye.
const SEA_CLEARANCE: f32 = 2.2;

impl ErodingWindow<'_> {
    /// Lowers the bed of each closed lake, which the base knows nothing of.
    pub(super) fn dig_closed_lakes(&mut self, parent: &Tile) {
        let cell = self.model.cell(self.level);
        for node in self.window.inner(1).filter(|_| !parent.lakes.is_empty()) {
            let position = self.window.position(node, cell);
            self.base.to_mut()[node] = lakes::dug(&parent.lakes, position, self.base[node]);
            self.heights[node] = lakes::dug(&parent.lakes, position, self.heights[node]);
            self.outlets[node] = self.heights[node] <= self.base_level[node];
        }
    }

    /// Gives the sea back the ground that the base has below it: beside its shore, and in any hollow
    /// that is wide enough.
    pub(super) fn restore_sea(&mut self, parent: &Tile) {
        let (window, sea, cell) = (self.window, self.model.sea, self.model.cell(self.level));
        let near_pools = spread(window, self.pools.clone(), 3, max);
        if !coast::is_cut(self.model, self.level + 1) {
            // The sea's bed is the base, and what a coarser level took for sea may be land.
            let is_near_pool = |node: usize| near_pools.get(node) > Some(&NO_WATER);
            for node in window.inner(1).filter(|&node| !is_near_pool(node)) {
                if self.heights[node] <= sea {
                    self.heights[node] =
                        lerp(self.base[node], self.heights[node], self.floors[node]);
                    self.outlets[node] = self.heights[node] <= self.base_level[node];
                }
            }
        }
        let is_drowned = |node: usize| self.base[node] <= sea && self.floors[node] < 0.3;
        let mut may_flood: Vec<bool> =
            (0..window.len()).map(|node| is_drowned(node) && self.heights[node] > sea).collect();
        if !may_flood.contains(&true) {
            return;
        }
        let is_above = |reach: &&Reach| reach.lower.surface > sea;
        for reach in parent.reaches.iter().filter(is_above) {
            if self.model.has_channel(&reach.lower) {
                let keep_dry = |node: usize, _, _| may_flood[node] = false;
                reach.line().for_each_node_near(window, cell, SEA_CLEARANCE, keep_dry);
            }
        }
        may_flood.iter_mut().zip(near_pools).for_each(|(may, pool)| *may &= pool == NO_WATER);
        let around = blurred(window, &self.base, &[1]);
        for _ in 0..FLOOD_STEPS {
            let lowest = spread(window, self.heights.clone(), 1, min);
            for node in window.inner(1).filter(|&node| may_flood[node]) {
                let is_wide = self.level >= LEAST_SEA_LEVEL && around[node] <= sea;
                if is_wide || lowest[node] <= sea {
                    (self.heights[node], self.outlets[node]) = (self.base[node], true);
                }
            }
        }
    }

    /// Builds the land of deltas, and digs estuaries.
    pub(super) fn shape_mouths(&mut self, parent: &Tile) {
        let (window, sea, cell) = (self.window, self.model.sea, self.model.cell(self.level));
        for reach in &parent.reaches {
            let builds = reach.upper.spread.get() > 0.0;
            if !builds && reach.upper.surface > sea {
                continue;
            }
            mouths::for_each_node_in_spread(reach, window, cell, |node, across, half_width| {
                let height = self.heights[node];
                self.heights[node] = if builds {
                    self.floors[node] = max(self.floors[node], mouths::floor_share(across));
                    max(height, sea + DELTA_HEIGHT * (1.0 - across * across))
                } else {
                    dug(height, sea, across, half_width)
                };
                self.outlets[node] = self.heights[node] <= self.base_level[node];
            });
        }
    }
}
