//! Tilts ground that is far from water towards it, for the sake of routing alone.
//!
//! A stream is traced only if it reaches water within a fixed number of steps. Where the land is kept,
//! hills may send the rain a longer way round. Such ground would get no stream, and would be twice as many
//! steps from one on the next level, and so on down: a wide plain with no rivers. The tilt makes its water
//! breach a short way out instead.

use super::ErodingWindow;
use super::walls::upwind_rises;
use crate::endless::filters::blurred;
use alloc::vec::Vec;
use cuesta_noise_core::math::{clamp, min};

/// The tilt starts at the first of these distances from water, in cells, and ends at the second.
/// Where rivers are evenly spread, all ground is nearer than the first. Ground beyond the second is
/// about too far for a stream to reach water. Tuned by eye.
const TILTED: [f32; 2] = [5.0, 20.0];
/// The tilt, over the ground's own mean slope. Tuned by eye.
const TILT: f32 = 1.5;
/// Finer levels than this are not tilted, since the valleys that the tilt makes would visibly
/// follow their lattice. Tuned by eye.
const FINEST_TILTED: i32 = 3;
/// Ground is tilted away from a chart's border for this many cells, by this many times its mean slope. Tuned by eye.
const WALL_CELLS: f32 = 4.0;
const WALL_TILT: f32 = 3.0;

impl ErodingWindow<'_> {
    /// The metres to add to each height before routing, if any.
    pub(super) fn tilt(&self) -> Vec<f32> {
        if !self.model.params.keep_land || self.level < FINEST_TILTED {
            return Vec::new();
        }
        let mut cells = self.cells_to_water();
        // Ground that is out of every river's reach is left untilted.
        if cells.iter().all(|&cells| cells >= TILTED[1]) {
            return Vec::new();
        }
        let (silt, rises) = self.mean_rises();
        for (cells, rise) in cells.iter_mut().zip(rises) {
            *cells = (clamp(*cells, TILTED[0], TILTED[1]) - TILTED[0]) * (TILT * rise + silt);
        }
        cells
    }

    /// The metres to add to each height before routing, so that rain runs away from a chart's border. Land that
    /// drained across it would have no rivers.
    pub(super) fn border_wall(&self) -> Vec<f32> {
        if self.border.is_empty() || self.level < FINEST_TILTED {
            return Vec::new();
        }
        let (silt, rises) = self.mean_rises();
        let wall = |(&cells, rise): (&f32, f32)| {
            clamp(WALL_CELLS - cells, 0.0, WALL_CELLS + 2.0) * (WALL_TILT * rise + silt)
        };
        self.border.iter().zip(rises).map(wall).collect()
    }

    /// The rise of silt across a cell, and that of the ground round each node.
    fn mean_rises(&self) -> (f32, Vec<f32>) {
        let mut rises = Vec::new();
        upwind_rises(self.window, &self.heights, &mut rises);
        let silt = self.silt_grade() * self.model.cell(self.level) as f32;
        (silt, blurred(self.window, &rises, &[1, 2, 4]))
    }

    /// A chamfer distance from the outlets within the window, in two sweeps (Borgefors 1986).
    fn cells_to_water(&self) -> Vec<f32> {
        let (side, mut cells) = (self.window.side, alloc::vec![f32::MAX; self.window.len()]);
        let steps = [(1, 1.0), (side - 1, 1.4), (side, 1.0), (side + 1, 1.4)];
        let inner: Vec<usize> = self.window.inner(1).collect();
        for &node in &inner {
            let before = steps.map(|(offset, length)| cells[node - offset] + length);
            let is_beyond_border = self.border.get(node).is_some_and(|&cells| cells <= 0.0);
            let is_water =
                self.outlets[node] && (!is_beyond_border || self.heights[node] <= self.model.sea);
            cells[node] = if is_water { 0.0 } else { before.into_iter().fold(f32::MAX, min) };
        }
        for &node in inner.iter().rev() {
            let after = steps.map(|(offset, length)| cells[node + offset] + length);
            cells[node] = after.into_iter().fold(cells[node], min);
        }
        cells
    }
}
