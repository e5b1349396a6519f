//! Arithmetic on which all machines agree, with no branches, so that loops over it run on vectors.
//!
//! It is shared among cuesta's crates and is not part of the API, so they pin each other's version.

/// The lower of the two, or `b` if either is NaN.
#[inline(always)]
pub fn min<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// The higher of the two, or `b` if either is NaN.
#[inline(always)]
pub fn max<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// Keeps `value` from `low` to `high`. NaN gives `low`.
#[inline(always)]
pub fn clamp<T: PartialOrd>(value: T, low: T, high: T) -> T {
    min(max(value, low), high)
}

/// Keeps `value` from 0 to 1. NaN gives 0.
#[inline(always)]
pub fn saturate(value: f32) -> f32 {
    clamp(value, 0.0, 1.0)
}

/// 0 up to 0, 1 from 1, and smooth between.
#[inline(always)]
pub fn smoothstep(t: f32) -> f32 {
    let t = saturate(t);
    t * t * (3.0 - 2.0 * t)
}

/// Rises smoothly from 0 where `value` is `from` to 1 where it is `to`, which may be the lower.
#[inline(always)]
pub fn ramp(value: f32, from: f32, to: f32) -> f32 {
    smoothstep((value - from) * (1.0 / (to - from)))
}

/// The derivative of [`smoothstep`].
pub(crate) fn smoothstep_slope(t: f32) -> f32 {
    let t = saturate(t);
    6.0 * t * (1.0 - t)
}

#[inline(always)]
pub fn lerp(a: f32, b: f32, share: f32) -> f32 {
    a + (b - a) * share
}

/// Both versions round correctly, so they agree. Only the standard library's runs on vectors.
#[inline(always)]
pub fn sqrt(value: f32) -> f32 {
    #[cfg(feature = "std")]
    return std::primitive::f32::sqrt(value);
    #[cfg(not(feature = "std"))]
    libm::sqrtf(value)
}

/// How far `at` lies outside the range from `low` to `high`.
#[inline]
pub fn gap(at: f64, low: f64, high: f64) -> f64 {
    max(at - high, max(low - at, 0.0))
}
