//! What waves do to a coast: they cut cliffs where it is high, and lay beaches where it is low.
//!
//! A node's exposure is the share of the nodes round it that are sea, so it is greatest on a headland
//! and least in a creek. Exposed high ground is cut down to a platform under the water, by a cell or
//! two on each of a few levels. What stands behind that is kept steep, since the waves carry away
//! all that falls. Exposed low ground is smoothed instead, as drifting sand smooths a shore.

use super::ErodingWindow;
use crate::endless::Model;
use crate::endless::filters::blurred;
use crate::endless::reach::Reach;
use crate::endless::tile::Tile;
use crate::endless::window::Window;
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::math::{lerp, max, min, smoothstep};

/// Ground is cut away where its exposure is over this, which a straight coast has about two cells inland.
const CUT_EXPOSURE: f32 = 0.21;
/// Rock of hardness 1 needs this much more. Tuned by eye.
const HARD_EXPOSURE: f32 = 0.2;
/// The sea's width is judged on a lattice whose cell is up to this many times the surf. Tuned by eye.
const FETCH_CELL: f64 = 7.0;
/// There are no waves where less than the first of these shares of the nodes near are sea on that
/// lattice, and full ones from the second. Tuned by eye.
const FETCH: [f32; 2] = [0.12, 0.3];
/// The metres of water over a platform. Tuned by eye.
const PLATFORM_DEPTH: f32 = 3.0;
/// A coast has beaches where the land behind it is gentler than the first of these gradients, and
/// cliffs where it is steeper than the second. Tuned by eye.
const COAST_GRADIENTS: [f32; 2] = [0.02, 0.05];
/// Waves leave this many cells round a river, which would otherwise stand on a causeway.
const RIVER_CLEARANCE: f32 = 1.8;
/// What a sea cliff's softness is multiplied by. Tuned by eye.
const CLIFF_SOFTNESS: f32 = 0.05;
/// The metres above the sea to which a beach's face rises. Tuned by eye.
const BERM_HEIGHT: f32 = 1.2;

/// Whether waves work on `level`.
pub(super) fn is_cut(model: &Model, level: i32) -> bool {
    2.0 * model.cell(level) <= model.params.surf
}

impl ErodingWindow<'_> {
    pub(super) fn cut_coast(&mut self, parent: &Tile) {
        let (model, window, cell) = (self.model, self.window, self.model.cell(self.level));
        let sea = model.sea;
        let has_both = [true, false].map(|wet| self.heights.iter().any(|&h| (h <= sea) == wet));
        if !is_cut(model, self.level) || has_both != [true; 2] {
            return;
        }
        let is_sea = |node: usize| {
            self.heights[node] <= sea && self.pools.get(node).is_none_or(|&pool| pool <= sea)
        };
        let exposure: Vec<f32> = (0..window.len()).map(|node| is_sea(node).into()).collect();
        let exposure = blurred(window, &exposure, &[1, 2]);
        let land_height = self.heights.iter().map(|height| max(height - sea, 0.0));
        let land_height = blurred(window, &land_height.collect::<Vec<_>>(), &[1, 2]);
        let fetch = self.fetch();
        let smooth = blurred(window, &self.heights, &[1, 2]);
        let mut is_spared = self.outlets.clone();
        let is_river =
            |reach: &&Reach| reach.upper.surface > sea && model.has_channel(&reach.lower);
        for reach in parent.reaches.iter().filter(is_river) {
            let spare = |node: usize, _, _| is_spared[node] = true;
            reach.line().for_each_node_near(window, cell, RIVER_CLEARANCE, spare);
        }

        for node in window.inner(1).filter(|&node| exposure[node] > 0.0) {
            if self.pools.get(node) > Some(&sea) {
                continue;
            }
            // The land within the blur lies about a cell and a half inland.
            let gradient = land_height[node] / max(1.0 - exposure[node], 0.1) / (1.5 * cell as f32);
            let [low, high] = COAST_GRADIENTS;
            let (steepness, open) = (
                smoothstep((gradient - low) / (high - low)),
                smoothstep(exposure[node] / 0.2) * fetch[node],
            );
            let needed = lerp(1.0, CUT_EXPOSURE, fetch[node])
                + HARD_EXPOSURE * (1.0 - self.rock.by_place[node]);
            if self.level > 0 && steepness > 0.5 && exposure[node] > needed && !is_spared[node] {
                (self.heights[node], self.outlets[node]) = (sea - PLATFORM_DEPTH, true);
                continue;
            }
            self.rock.by_place[node] *= lerp(1.0, CLIFF_SOFTNESS, steepness * open);
            if is_spared[node] && self.heights[node] > sea {
                continue;
            }
            let beach = (1.0 - steepness) * open * smoothstep((1.0 - exposure[node]) / 0.1);
            let mut above = lerp(self.heights[node], smooth[node], beach) - sea;
            if self.level == 0 {
                above += beach * BERM_HEIGHT * above / (above.abs() + BERM_HEIGHT / 3.0);
            }
            self.heights[node] = sea + above;
            self.floors[node] = max(self.floors[node], beach);
            self.outlets[node] = above <= 0.0;
            self.least[node] = min(self.least[node], self.heights[node]);
        }
    }

    /// From 0 beside a pond to 1 where the base has a wide sea near, for waves to grow on.
    fn fetch(&self) -> Vec<f32> {
        let (model, mut windows) = (self.model, vec![self.window]);
        while model.cell(self.level + windows.len() as i32) <= FETCH_CELL * model.params.surf {
            // `upsample` needs an even origin and side.
            let Window { origin, side } = windows[windows.len() - 1].parent();
            windows.push(Window { origin: origin.map(|first| first & !1), side: (side + 2) & !1 });
        }
        let (level, top) = (self.level + windows.len() as i32 - 1, windows[windows.len() - 1]);
        let wide = top.padded(3);
        let base = model.base_on(level, wide);
        let seas: Vec<f32> = base.iter().map(|&height| f32::from(height <= model.sea)).collect();
        let mut shares = wide.crop(&blurred(wide, &seas, &[1, 2]), top);
        for pair in windows.windows(2).rev() {
            shares = pair[0].upsample(&pair[1].crop(&shares, pair[0].parent()));
        }
        shares
            .into_iter()
            .map(|share| smoothstep((share - FETCH[0]) / (FETCH[1] - FETCH[0])))
            .collect()
    }
}
