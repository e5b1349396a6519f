//! Pins the nodes on each inherited river to its banks, and levels the floor of its valley.

use super::ErodingWindow;
use super::flooding::holds_pool;
use crate::endless::channel::bank_height;
use crate::endless::lakes::NO_WATER;
use crate::endless::reach::{Origin, Reach, Station};
use crate::endless::tile::Tile;
use crate::endless::window::Window;
use crate::endless::{Model, lakes};
use alloc::vec;
use core::hint::select_unpredictable;
use cuesta_noise_core::math::{lerp, max, min, smoothstep};

/// Nodes within this many cells of a river are pinned. Derived: it is just over half a cell's
/// diagonal, so no step between neighbours can jump the river.
pub(in crate::endless) const PIN_RADIUS: f32 = 0.72;
/// Nothing within this many cells of a river is cut below its banks. Tuned by eye.
const BANK_RADIUS: f32 = 1.6;
/// The same where the land is kept, since streams there breach their way along a river's side. Tuned by eye.
const KEPT_BANK_RADIUS: f32 = 2.4;
/// A valley's floor reaches this many of its river's widths to each side, on level ground. Tuned by
/// eye.
const FLOOR_WIDTHS: f32 = 9.0;
/// A river that runs above the base buries it for as far as a fan of this gradient would. Tuned by eye.
const FAN_GRADE: f32 = 0.005;
/// A river shapes a level's nodes within this many cells. Coarser levels do what lies beyond. Tuned
/// by eye.
pub(in crate::endless) const INFLUENCE: f32 = 3.5;

/// How many cells the floor of a river's valley reaches to each side, if this level can show it.
pub(in crate::endless) fn floor_radius(model: &Model, at: &Station, cell: f64) -> Option<f32> {
    let widths = 1.0 + FLOOR_WIDTHS * model.params.floodplains * at.floodplain_share();
    let cells = widths * model.width(at.area) / cell as f32;
    (cells > 1.0).then(|| min(cells, INFLUENCE))
}

/// Visits the nodes that `reach` buries in its silt, if it runs above the base: each with how far it is
/// buried, from 0 to 1, and the height of the silt. Such a river would otherwise stand on a causeway.
pub(in crate::endless) fn for_each_buried_node(
    (model, parent): (&Model, &Tile),
    reach @ Reach { upper, lower, .. }: &Reach,
    (window, cell): (Window, f64),
    base: &[f32],
    mut visit: impl FnMut(usize, f32, f32),
) {
    let radius =
        min(-min(upper.incision.get(), lower.incision.get()) / FAN_GRADE / cell as f32, INFLUENCE);
    if radius > 1.0 && lower.surface > model.sea && !holds_pool(model, parent, reach) {
        reach.line().for_each_node_near(window, cell, radius, |node, cells, along| {
            let level = lerp(upper.surface, lower.surface, along);
            if base[node] < level {
                visit(node, smoothstep(2.0 - 2.0 * cells / radius), level);
            }
        });
    }
}

impl ErodingWindow<'_> {
    /// Makes an outlet of each node on a river, and gives the river a valley.
    pub(super) fn pin_rivers(&mut self, parent: &Tile) {
        let (model, window, cell) = (self.model, self.window, self.model.cell(self.level));
        let mut nearest = vec![(f32::INFINITY, 0.0, 0); window.len()];
        let bank_radius = |reach: &Reach| {
            if reach.origin != Origin::Generated {
                // A drawn river may run along a hillside. Holding the ground up to its banks for
                // several coarse cells would raise the slope below it for miles, so the radius
                // halves with each level.
                max(libm::scalbnf(KEPT_BANK_RADIUS, -max(self.level - 1, 0)), PIN_RADIUS)
            } else if model.params.keep_land && model.has_channel(&reach.upper) {
                KEPT_BANK_RADIUS
            } else {
                BANK_RADIUS
            }
        };
        let mut flattest = vec![0.0; window.len()];
        for (index, reach) in (0_u32..).zip(&parent.reaches) {
            for_each_buried_node(
                (model, parent),
                reach,
                (window, cell),
                &self.base,
                |node, share, level| {
                    if !self.outlets[node] {
                        self.floors[node] = max(self.floors[node], share);
                        self.heights[node] += max(level - self.heights[node], 0.0) * share;
                    }
                },
            );
            let floor = floor_radius(model, &reach.upper, cell);
            reach.line().for_each_node_near(
                window,
                cell,
                max(floor.unwrap_or(0.0), bank_radius(reach)),
                |node, cells, along| {
                    let known = nearest[node];
                    nearest[node] =
                        select_unpredictable(cells < known.0, (cells, along, index), known);
                    let share = floor.map_or(0.0, |radius| smoothstep(2.0 - 2.0 * cells / radius));
                    flattest[node] = max(flattest[node], share);
                },
            );
        }

        for (node, (&(cells, along, index), &share)) in nearest.iter().zip(&flattest).enumerate() {
            self.floors[node] = max(self.floors[node], share);
            let Some(reach @ Reach { upper, lower, .. }) =
                parent.reaches.get(index as usize).filter(|_| cells.is_finite())
            else {
                continue;
            };
            let (height, base_level) = (self.heights[node], self.base_level[node]);
            let level = lerp(upper.surface, lower.surface, along);
            if let Some(pool) = self.pools.get_mut(node).filter(|pool| **pool > NO_WATER) {
                if level <= *pool || !model.has_channel(lower) || cells >= PIN_RADIUS {
                    continue;
                }
                *pool = NO_WATER;
            }
            // A river has no banks in a closed lake.
            if model.params.keep_land
                && lakes::at(&parent.lakes, window.position(node, cell))
                    .is_some_and(|lake| level <= lake.level)
            {
                if cells < PIN_RADIUS {
                    (self.heights[node], self.outlets[node]) = (min(height, level), true);
                }
                continue;
            }
            // Pinning a dry valley where the sea has flooded it would build a causeway.
            let is_cut_off = height <= model.sea && level > model.sea && !model.has_channel(lower);
            if is_cut_off && (model.params.keep_land || model.params.surf > 0.0) {
                continue;
            }
            let bank = level + bank_height(model.width(upper.area));
            let least = bank + self.silt_grade() * cells * cell as f32;
            if cells < PIN_RADIUS {
                // A node beside the line keeps a little of its height, which hides the lattice.
                let beside = max(least, bank + (height - bank) * 0.45 * cells * (1.0 - share));
                self.heights[node] = if level > base_level { beside } else { min(height, beside) };
                self.outlets[node] = true;
            } else if height > base_level && level > base_level {
                self.least[node] =
                    if cells < bank_radius(reach) { least } else { f32::NEG_INFINITY };
                self.heights[node] = max(lerp(height, least, share), self.least[node]);
            }
        }
    }
}
