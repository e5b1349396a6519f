//! Smooth steps from 0 to 1. They have no branches, so loops over them run on vectors.

/// Samples that are worked on together: few enough that most biomes are absent from a run.
pub(crate) const RUN: usize = 256;

/// Keeps `value` from 0 to 1. NaN gives 0.
#[inline(always)]
pub(crate) fn saturate(value: f32) -> f32 {
    lesser(if value > 0.0 { value } else { 0.0 }, 1.0)
}

#[inline(always)]
pub(crate) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn smoothstep(t: f32) -> f32 {
    let t = saturate(t);
    t * t * (3.0 - 2.0 * t)
}

/// Rises from 0 where `value` is `from` to 1 where it is `to`, which may be the lower.
#[inline(always)]
pub(crate) fn ramp(value: f32, from: f32, to: f32) -> f32 {
    smoothstep((value - from) * (1.0 / (to - from)))
}

#[inline(always)]
pub(crate) fn lerp(a: f32, b: f32, share: f32) -> f32 {
    a + (b - a) * share
}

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
    /// The share of the far side, for a value that is `beyond` the border.
    #[inline(always)]
    pub(crate) fn passed(self, beyond: f32) -> f32 {
        if self.blend > f32::MIN_POSITIVE {
            smoothstep(beyond * (1.0 / self.blend) + 0.5)
        } else {
            f32::from(beyond >= 0.0)
        }
    }
}
