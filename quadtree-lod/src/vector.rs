//! Arithmetic on arrays, in a fixed order.

pub(crate) type Vector = [f64; 3];

pub(crate) fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(crate) fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

pub(crate) fn length(a: Vector) -> f64 {
    libm::sqrt(dot(a, a))
}

pub(crate) fn unit(a: Vector) -> Vector {
    let length = length(a);
    a.map(|part| part / length)
}

/// `a`, unless `b` is greater.
pub(crate) fn max(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

/// `a`, unless `b` is less.
pub(crate) fn min(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

/// How far `at` lies outside the range from `low` to `high`.
pub(crate) fn gap(at: f64, low: f64, high: f64) -> f64 {
    max(max(0.0, low - at), at - high)
}
