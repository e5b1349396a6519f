//! Starts pools on level reaches, and moves the shores of those that a square inherits.

use super::{ErodingWindow, PIN_RADIUS};
use crate::endless::filters::spread;
use crate::endless::lakes::NO_WATER;
use crate::endless::reach::{Origin, Reach};
use crate::endless::tile::Tile;
use crate::endless::{Model, lakes, pools, signed_fraction};
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::math::{max, min, sqrt};

/// The depth of a lake or an estuary, over the root of its half width, in metres. Tuned by eye.
const BASIN_DEPTH: f32 = 0.55;
/// The share of the ground's height above the water that is left at a basin's edge, so that a shore
/// bends round the hills. Tuned by eye.
const SHORE_RELIEF: f32 = 0.2;
/// How much the half width of a lake varies from node to node, as a share of it. Tuned by eye.
const RAGGEDNESS: f32 = 0.7;
/// The least depth of a pool away from its shore, in metres. Tuned by eye.
const OPEN_DEPTH: f32 = 2.0;
/// The share of the hollows on rivers that hold a lake, if `lakes` is 1. Tuned by eye.
const OPEN_HOLLOWS: f32 = 0.4;
/// How far under a pool's level the streams round it cut, as a share of the hills beside it. The pool then drowns
/// their valleys. Tuned by eye.
const DROWNING: f32 = 0.2;
/// The cells that a shore can advance or retreat on each level. Tuned by eye.
const SHORE_CELLS: usize = 2;
/// The cells that stay dry round a river that runs into a pool. They make its delta, without which it
/// would stand on a causeway. Tuned by eye.
const INFLOW_CLEARANCE: f32 = 2.2;

/// `ground`, dug out `across` half widths from the middle of a lake or an estuary whose water is at `level`.
pub(super) fn dug(ground: f32, level: f32, across: f32, half_width: f32) -> f32 {
    let (depth, square) = (BASIN_DEPTH * sqrt(half_width), across * across);
    min(ground, level + (square - 1.0) * depth + SHORE_RELIEF * max(ground - level, 0.0) * square)
}

/// Whether a reach is level, and either has a basin to dig or crosses a hollow that has not silted up.
pub(super) fn holds_pool(model: &Model, parent: &Tile, reach: &Reach) -> bool {
    let Reach { upper, lower, .. } = reach;
    let is_open_hollow = || {
        // All the reaches that cross one hollow have one level, and so agree.
        let hash = model.seed.named("hollows").indexed(lower.surface.to_bits().into());
        min(upper.incision.get(), lower.incision.get()) < -OPEN_DEPTH
            && signed_fraction(hash, 0).abs() < OPEN_HOLLOWS * model.params.lakes
    };
    let is_level = upper.surface == lower.surface && lower.surface > model.sea;
    is_level
        && reach.origin == Origin::Generated
        && model.params.lakes > 0.0
        && lakes::drowning(&parent.lakes, lower).is_none()
        && model.has_channel(upper)
        && (upper.spread.get() < 0.0 || is_open_hollow())
}

impl ErodingWindow<'_> {
    pub(super) fn flood_pools(&mut self, parent: &Tile) {
        let (model, window, cell) = (self.model, self.window, self.model.cell(self.level));
        let (mut ground, sources) = self.dig_basins(parent);
        if self.pools.is_empty() && sources.iter().all(|&level| level == NO_WATER) {
            return;
        }
        self.pools.resize(window.len(), NO_WATER);
        let open = pools::open_water(window, &self.pools, SHORE_CELLS);
        for (node, pool) in self.pools.iter_mut().enumerate() {
            if open[node] == NO_WATER && ground[node] >= *pool {
                *pool = NO_WATER;
            }
        }
        // No shore retreats from a river's mouth.
        for Reach { lower, .. } in parent.reaches.iter().filter(|reach| reach.enters_pool) {
            if let Some(node) = window.nearest(lower.position, cell) {
                self.pools[node] = lower.surface;
            }
        }

        let mut ceilings =
            pools::ceilings(model, self.level, window, &parent.reaches, &self.heights, &self.pools);
        pools::keep_from_border(&self.border, &mut ceilings);
        let mut floodable = self.spills(parent);
        for (node, pool) in self.pools.iter_mut().enumerate() {
            floodable[node] = min(floodable[node] + OPEN_DEPTH, ceilings[node]);
            if *pool == NO_WATER && sources[node] <= floodable[node] {
                *pool = sources[node];
            }
        }
        for reach @ Reach { upper, lower, .. } in &parent.reaches {
            if upper.surface > lower.surface && model.has_channel(upper) {
                let keep_dry = |node: usize, _, _| ground[node] = max(ground[node], lower.surface);
                reach.line().for_each_node_near(window, cell, INFLOW_CLEARANCE, keep_dry);
            }
        }
        (0..SHORE_CELLS).for_each(|_| pools::flood(window, &ground, &floodable, &mut self.pools));
        pools::drown_islets(window, &mut self.pools);
        pools::keep_clear(window, &ceilings, &mut self.pools);

        let hills = spread(window, ground.clone(), 2, max);
        for node in window.inner(1).filter(|&node| self.pools[node] > NO_WATER) {
            let level = self.pools[node];
            let least_depth = if open[node] > NO_WATER { OPEN_DEPTH } else { pools::FREEBOARD };
            self.heights[node] = min(ground[node], level - least_depth);
            let drowned = level - DROWNING * max(hills[node] - level, 0.0);
            self.base_level[node] = max(self.heights[node], max(drowned, model.sea));
            self.outlets[node] = true;
        }
    }

    /// The heights with the basins of lakes dug out, and the level of the pool that would start at each node.
    fn dig_basins(&self, parent: &Tile) -> (Vec<f32>, Vec<f32>) {
        let (model, window, cell) = (self.model, self.window, self.model.cell(self.level));
        let (mut ground, mut sources) = (self.heights.clone(), vec![NO_WATER; window.len()]);
        let seed = model.seed.named("hollows").indexed(self.level as u64);
        for reach in parent.reaches.iter().filter(|reach| holds_pool(model, parent, reach)) {
            let (level, widest) = (
                reach.lower.surface,
                reach.spread_cells(cell).filter(|_| reach.upper.spread.get() < 0.0),
            );
            let radius = max(widest.unwrap_or(0.0) * (1.0 + RAGGEDNESS), PIN_RADIUS);
            reach.line().for_each_node_near(window, cell, radius, |node, cells, along| {
                if widest.is_some() {
                    let lobe = signed_fraction(seed.at_cell(window.place(node)), 0);
                    let half_width = reach.spread_at(along) * (1.0 + RAGGEDNESS * lobe);
                    let across = cells * cell as f32 / half_width;
                    if across < 1.0 {
                        ground[node] =
                            min(ground[node], dug(self.heights[node], level, across, half_width));
                    }
                }
                if ground[node] < level - OPEN_DEPTH / 2.0 {
                    sources[node] = max(sources[node], level);
                }
            });
        }
        (ground, sources)
    }

    /// For each node, about the highest level at which water could stand there: the lowest ground
    /// or pool near it on the coarser level. That level has no hollows, so any higher water would
    /// run away downhill, and only a dam could hold it.
    fn spills(&self, parent: &Tile) -> Vec<f32> {
        let mut surface = parent.heights.clone();
        surface.iter_mut().zip(&parent.pools).for_each(|(top, &pool)| *top = max(*top, pool));
        let lowest = |corners: [f32; 4]| corners.into_iter().fold(f32::MAX, min);
        spread(self.window, self.window.coarser_corners(&surface).map(lowest).collect(), 1, min)
    }
}
