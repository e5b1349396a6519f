//! Arithmetic with no branches, so that loops over it run on vectors.

/// The lesser of the two, or `b` if either is NaN.
#[inline(always)]
pub(crate) fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// The greater of the two, or `b` if either is NaN.
#[inline(always)]
pub(crate) fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// Keeps `value` from 0 to 1. NaN gives 0.
#[inline(always)]
pub(crate) fn saturate(value: f32) -> f32 {
    lesser(greater(value, 0.0), 1.0)
}

#[inline(always)]
pub(crate) fn smoothstep(t: f32) -> f32 {
    let t = saturate(t);
    t * t * (3.0 - 2.0 * t)
}

#[inline(always)]
pub(crate) fn lerp(a: f32, b: f32, share: f32) -> f32 {
    a + (b - a) * share
}

/// Both versions round correctly, so they agree. Only the standard library's runs on vectors.
#[inline(always)]
pub(crate) fn sqrt(value: f32) -> f32 {
    #[cfg(feature = "std")]
    return value.sqrt();
    #[cfg(not(feature = "std"))]
    libm::sqrtf(value)
}

/// How much of a feature `size` metres across shows: none at two footprints, and all at four.
pub(crate) fn presence(size: f64, footprint: f64) -> f32 {
    if footprint > 0.0 { smoothstep((size / footprint) as f32 * 0.5 - 1.0) } else { 1.0 }
}
