//! Gives valleys walls of a set slope, and gives the land between them back to the base.
//!
//! A level cannot show a valley that is narrower than its cells, so it cuts one that is too wide.
//! Each finer level therefore lets the ground grow back towards the base, until it slopes down to
//! the river as steeply as its rock would have it. That is a few steps of
//!
//! ```text
//! dh/dt = wall - |∇h|,   while h is below the base
//! ```
//!
//! with the gradient taken towards the lower neighbours (Rouy and Tourin 1992). A wall that is
//! already steep enough stays as it is, so the valleys that coarser levels resolved are kept.
//!
//! Ground can also be above the base, where a coarser level saw the base wrongly or filled a hollow.
//! That is flattened towards the bottoms of its valleys, which keeps it draining.

use super::ErodingWindow;
use crate::endless::filters::{blurred, spread};
use crate::endless::window::Window;
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::math::{lerp, max, min, sqrt};
use cuesta_noise_core::vectorised;

/// The share of the difference in slope that one step makes up. Derived: above 1/√2 it would
/// overshoot on a diagonal slope.
pub(super) const STEP: f32 = 0.7;
/// The steps on each level. Chosen because a valley of the coarser level is about this many cells
/// from its river to its rim.
const STEPS: usize = 4;
/// A wall in soft rock is this many times as steep as the base round it, so that valleys take up
/// only part of the land. Tuned by eye.
const WALL_STEEPNESS: f32 = 1.8;
/// Deep valleys have steeper walls: `√(depth / WALL_DEPTH)` is added to their gradient. It is in
/// metres. Tuned by eye.
const WALL_DEPTH: f32 = 7000.0;
/// But no wall in soft rock is steeper than this share of the talus slope, which leaves room for the
/// gullies on it. Tuned by eye.
const STEEPEST_WALL: f32 = 0.75;
/// The gradient of a cliff in rock of hardness 1, before [`CLIFF_BONUS`]. Tuned by eye.
const CLIFF: f32 = 3.0;
/// Times the cube of the hardness, this is added to a wall's gradient, so that even a shallow valley in
/// hard rock is a gorge. Tuned by eye.
const CLIFF_BONUS: f32 = 0.5;
/// Ridges may rise above the base by this share of the valleys' mean depth, so that walls meet in crests.
/// Tuned by eye.
const CREST_HEIGHT: f32 = 1.5;
/// That depth counts for at most this many times the base's rise across a cell. So the rim of a level
/// plateau stays level. Tuned by eye.
const CREST_CELLS: f32 = 2.5;
/// The most of its relief that ground above the base loses on one level. Tuned by eye.
const MOST_FLATTENING: f32 = 0.7;

impl ErodingWindow<'_> {
    /// Moves the ground between the rivers back towards the base.
    pub(super) fn restore_land(&mut self) {
        let (window, cell) = (self.window, self.model.cell(self.level) as f32);
        let mut excess: Vec<f32> =
            self.heights.iter().zip(&*self.base).map(|(a, b)| a - b).collect();
        self.flatten(&blurred(window, &excess, &[1, 2]));

        excess.iter_mut().for_each(|excess| *excess = max(-*excess, 0.0));
        let (depths, mut rises) = (blurred(window, &excess, &[1, 2]), Vec::new());
        upwind_rises(window, &self.base, &mut rises);
        let (base_rises, steepest) =
            (blurred(window, &rises, &[1, 2]), STEEPEST_WALL * self.model.repose());
        let (mut walls, mut caps) = (vec![0.0; window.len()], self.base.to_vec());
        for (node, (&depth, &rise)) in depths.iter().zip(&base_rises).enumerate() {
            walls[node] = min(WALL_STEEPNESS * rise / cell + sqrt(depth / WALL_DEPTH), steepest);
            caps[node] += CREST_HEIGHT * min(depth, CREST_CELLS * rise);
        }

        let mut softness = vec![1.0; window.len()];
        for _ in 0..STEPS {
            upwind_rises(window, &self.heights, &mut rises);
            self.rock.softness(&self.heights, &rises, &mut softness);
            for (node, height) in self.heights.iter_mut().enumerate() {
                let wall = gradient_in_rock(walls[node], softness[node]) * cell;
                let growth = max(min((wall - rises[node]) * STEP, caps[node] - *height), 0.0);
                *height +=
                    if self.outlets[node] { 0.0 } else { growth * (1.0 - self.floors[node]) };
            }
        }
        self.protect();
        self.start.clone_from(&self.heights);
    }

    /// Lowers each neighbourhood by its `excess`, as far as its valleys' bottoms allow.
    fn flatten(&mut self, excess: &[f32]) {
        let window = self.window;
        let mut surface: Vec<f32> =
            self.heights.iter().zip(&self.base_level).map(|(&a, &b)| max(a, b)).collect();
        surface.iter_mut().zip(&self.pools).for_each(|(top, &pool)| *top = max(*top, pool));
        let means = blurred(window, &surface, &[1, 2]);
        let bottoms = blurred(window, &spread(window, surface, 3, min), &[1]);
        for (node, height) in self.heights.iter_mut().enumerate() {
            let bottom = min(max(bottoms[node], self.base_level[node]), *height);
            let share = max(excess[node], 0.0) / (max(means[node] - bottom, 0.0) + 1e-3);
            let flattened =
                lerp(*height, bottom, min(share, MOST_FLATTENING) * (1.0 - self.floors[node]));
            if !self.outlets[node] {
                *height = max(flattened, min(self.least[node], *height));
                // A river's silt holds it up, so no other stream may carry that away.
                if self.floors[node] > 0.0 && self.base[node] < *height {
                    self.least[node] =
                        max(self.least[node], lerp(self.base[node], *height, self.floors[node]));
                }
            }
        }
    }
}

/// The gradient that rock stands at, given that of `soft` rock. What is interpolated by hardness is
/// the run, which is one over the gradient, from the soft rock's to that of a [`CLIFF`].
#[inline(always)]
pub(super) fn gradient_in_rock(soft: f32, softness: f32) -> f32 {
    let hardness = 1.0 - softness;
    soft / (softness + hardness * min(soft / CLIFF, 1.0) + 1e-9)
        + CLIFF_BONUS * hardness * hardness * hardness
}

/// The rise over one cell, from each node's lower neighbours. It is zero on the first and last rows, and
/// means nothing at the ends of the others.
pub(super) fn upwind_rises(window: Window, heights: &[f32], out: &mut Vec<f32>) {
    let (side, len) = (window.side, window.len() - 2 * window.side);
    out.resize(window.len(), 0.0);
    let [north, west, here, east, south] =
        [0, side - 1, side, side + 1, 2 * side].map(|first| &heights[first..][..len]);
    let out = &mut out[side..][..len];
    vectorised(
        #[inline(always)]
        || {
            for node in 0..len {
                let rise = |a: f32, b: f32| max(here[node] - min(a, b), 0.0);
                let (across, down) = (rise(west[node], east[node]), rise(north[node], south[node]));
                out[node] = sqrt(across * across + down * down);
            }
        },
    );
}
