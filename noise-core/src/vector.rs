//! Arithmetic on arrays, in a fixed order. It is shared among cuesta's crates, and is not part of the API.

pub type Vector = [f64; 3];

#[inline]
pub fn plus(a: Vector, b: Vector) -> Vector {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

#[inline]
pub fn minus(a: Vector, b: Vector) -> Vector {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline]
pub fn times(a: Vector, factor: f64) -> Vector {
    [a[0] * factor, a[1] * factor, a[2] * factor]
}

#[inline]
pub fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline]
pub fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline]
pub fn length(a: Vector) -> f64 {
    libm::sqrt(dot(a, a))
}

#[inline]
pub fn unit(a: Vector) -> Vector {
    let length = length(a);
    a.map(|part| part / length)
}

#[inline]
pub fn narrow(a: Vector) -> [f32; 3] {
    [a[0] as f32, a[1] as f32, a[2] as f32]
}

/// `a`, unless `b` is greater.
#[inline]
pub fn max<T: PartialOrd>(a: T, b: T) -> T {
    if b > a { b } else { a }
}

/// `a`, unless `b` is less.
#[inline]
pub fn min<T: PartialOrd>(a: T, b: T) -> T {
    if b < a { b } else { a }
}

/// How far `at` lies outside the range from `low` to `high`.
#[inline]
pub fn gap(at: f64, low: f64, high: f64) -> f64 {
    max(max(0.0, low - at), at - high)
}
