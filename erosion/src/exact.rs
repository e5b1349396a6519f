//! Arithmetic on which all machines agree. Minimum and maximum are compare and select.

#[inline(always)]
pub(crate) fn min<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn max<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

#[inline(always)]
pub(crate) fn clamp<T: PartialOrd>(value: T, low: T, high: T) -> T {
    min(max(value, low), high)
}

/// The square root, which is exactly rounded either way. Only the standard library's runs on vectors.
#[inline(always)]
pub(crate) fn root(value: f32) -> f32 {
    #[cfg(feature = "std")]
    return std::primitive::f32::sqrt(value);
    #[cfg(not(feature = "std"))]
    libm::sqrtf(value)
}
