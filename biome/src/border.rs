//! Soft borders between biomes. They have no branches, so loops over them run on vectors.

use cuesta_noise_core::math::smoothstep;

/// Samples that are worked on together: few enough that most biomes are absent from a run. It
/// affects only speed.
pub(crate) const RUN: usize = 256;

/// Whether any of `shares` is not zero.
#[inline(always)]
pub(crate) fn any(shares: &[f32]) -> bool {
    shares.iter().fold(false, |any, &share| any | (share != 0.0))
}

/// How the borders that one factor draws are softened and frayed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Border {
    /// The width of the band across which one side gives way to the other.
    pub(crate) blend: f32,
    /// How far noise moves the border either way.
    pub(crate) roughness: f32,
}

impl Border {
    /// How far a value is on the border's upper side, from 0 to 1. `beyond` is the value less the
    /// border.
    #[inline(always)]
    pub(crate) fn far_share(self, beyond: f32) -> f32 {
        if self.blend > f32::MIN_POSITIVE {
            smoothstep(beyond * (1.0 / self.blend) + 0.5)
        } else {
            f32::from(beyond >= 0.0)
        }
    }
}
