//! The sides of a valley where a drawn river cuts through the land, and of a fill where it runs above it.
//!
//! Each station that lies `cut` metres under the ground lowers the land at a distance `d` by
//!
//! ```text
//! min(height above a cone that rises from the station, cut - FADE × the cone's slope × d)
//! ```
//!
//! The second term spares slopes that were steep already. A fill is the same, upside down.

use cuesta_noise_core::math::{max, min};
use glam::DVec2;

/// The slope of a valley's sides, as a share of the talus slope. Tuned by eye.
pub(crate) const SIDES: f32 = 0.6;
/// The same for the streams on those sides, and for a drawn river itself. Tuned by eye.
pub(crate) const STEEPEST_STREAM: f32 = 0.35;
/// See the formula. Tuned by eye.
const FADE: f32 = 0.5;

#[derive(Clone, Copy)]
pub(crate) struct Cone {
    pub(crate) tip: [f64; 2],
    pub(crate) surface: f32,
    /// The metres from the ground down to that surface. They are negative on a fill.
    pub(crate) cut: f32,
}

impl Cone {
    /// The metres from its tip within which it has an effect, up to `widest`.
    pub(crate) fn radius(&self, slope: f32, widest: f32) -> f32 {
        min(self.cut.abs() / (FADE * slope), widest)
    }

    /// The metres that it takes off a `height`, or adds to it if it is a fill.
    pub(crate) fn change(&self, position: [f64; 2], height: f32, slope: f32, widest: f32) -> f32 {
        let metres = DVec2::from(self.tip).distance(position.into()) as f32;
        let above = if self.cut > 0.0 { height - self.surface } else { self.surface - height };
        let faded = self.cut.abs() * (1.0 - metres / max(self.radius(slope, widest), 1e-3));
        max(min(above - slope * metres, faded), 0.0)
    }
}
