//! Directions on the ground, angles, and the random draws that walks are made of.

use cuesta_noise_core::Stream;

/// A unit vector, as `[x, z]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Heading(pub(crate) [f64; 2]);

impl Heading {
    /// Any direction, each as likely as the next.
    pub(crate) fn random(stream: &mut Stream) -> Self {
        Self([1.0, 0.0]).turned(between(stream, [-180.0, 180.0]))
    }

    /// Turned from east towards south.
    pub(crate) fn turned(self, degrees: f64) -> Self {
        let ((sin, cos), [x, z]) = (libm::sincos(degrees.to_radians()), self.0);
        Self([x * cos - z * sin, x * sin + z * cos])
    }

    /// The point `distance` metres this way from `start`.
    pub(crate) fn step(self, start: [f64; 2], distance: f64) -> [f64; 2] {
        [start[0] + self.0[0] * distance, start[1] + self.0[1] * distance]
    }
}

pub(crate) fn length([x, z]: [f64; 2]) -> f64 {
    libm::sqrt(x * x + z * z)
}

/// A number from `low` up to `high`.
pub(crate) fn between(stream: &mut Stream, [low, high]: [f64; 2]) -> f64 {
    low + (high - low) * stream.fraction()
}

/// Parameters keep angles in degrees, as recipes write them. Rounding lets a whole number of degrees
/// come back from radians unchanged, so that the ends of a range are allowed.
pub(crate) fn degrees(radians: f64) -> f64 {
    libm::round(radians.to_degrees() * 1e9) / 1e9
}
