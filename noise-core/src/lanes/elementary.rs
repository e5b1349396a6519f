//! Elementary functions over lanes.
//!
//! `libm` works on one value at a time, and one call costs more than six octaves of noise. These
//! are Taylor series on a reduced argument, good to a few units in the last place.

use super::Lanes;
use core::f32::consts::{LN_2, LOG2_E, TAU};

const MANTISSA_BITS: u32 = 23;
const EXPONENT_BIAS: u32 = 127;

#[inline(always)]
pub(crate) fn lerp<L: Lanes>(a: L::Float, b: L::Float, t: L::Float) -> L::Float {
    a + (b - a) * t
}

#[inline(always)]
pub(crate) fn dot<L: Lanes, const D: usize>(u: [L::Float; D], v: [L::Float; D]) -> L::Float {
    let mut sum = u[0] * v[0];
    for a in 1..D {
        sum = sum + u[a] * v[a];
    }
    sum
}

/// `value` kept from `low` to `high`. NaN stays NaN.
#[inline(always)]
pub(crate) fn clamp<L: Lanes>(l: L, value: L::Float, low: L::Float, high: L::Float) -> L::Float {
    l.select(l.less(value, low), low, l.select(l.less(high, value), high, value))
}

#[inline(always)]
pub(crate) fn saturate<L: Lanes>(l: L, value: L::Float) -> L::Float {
    clamp(l, value, l.float(0.0), l.float(1.0))
}

/// Rises from 0 to 1 as `t` does, and is level at both ends and beyond.
#[inline(always)]
pub(crate) fn smoothstep<L: Lanes>(l: L, t: L::Float) -> L::Float {
    let t = saturate(l, t);
    t * t * (l.float(3.0) - (t + t))
}

/// Two to the power `x`, with `x` kept from -125 to 127 so that the result is a normal number.
#[inline(always)]
pub(crate) fn exp2<L: Lanes>(l: L, x: L::Float) -> L::Float {
    /// Adding this leaves a number rounded to a whole one, in the low bits of the sum.
    const ROUNDER: f32 = 12_582_912.0;
    let (lowest, highest) = (l.float(-125.0), l.float(127.0));
    let x = l.select(l.less(lowest, x), l.select(l.less(x, highest), x, highest), lowest);
    let rounded = x + ROUNDER;
    let r = (x - (rounded - ROUNDER)) * LN_2;
    let series = [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let whole = l.shift_left(l.bits(rounded) + l.word(EXPONENT_BIAS), MANTISSA_BITS);
    polynomial(l, r, series) * l.with_bits(whole)
}

/// The base-two logarithm of a positive, normal number.
#[inline(always)]
pub(crate) fn log2<L: Lanes>(l: L, x: L::Float) -> L::Float {
    // Split off a power of two, leaving a mantissa from sqrt(1/2) to sqrt(2).
    let lowest = core::f32::consts::FRAC_1_SQRT_2.to_bits();
    let bits = l.bits(x) + l.word(1.0_f32.to_bits() - lowest);
    let exponent = l.signed(l.shift_right(bits, MANTISSA_BITS) - l.word(EXPONENT_BIAS));
    let mantissa = l.with_bits((bits & l.word((1 << MANTISSA_BITS) - 1)) + l.word(lowest));
    // ln(m) = 2 atanh((m - 1) / (m + 1))
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    exponent + s * polynomial(l, s * s, [1.0 / 7.0, 0.2, 1.0 / 3.0, 1.0]) * (2.0 * LOG2_E)
}

/// The sine of an angle from -1/2 to 1/2 of a turn.
#[inline(always)]
pub(crate) fn sin_turns<L: Lanes>(l: L, turns: L::Float) -> L::Float {
    let size = l.abs(turns);
    let x = l.least(size, l.float(0.5) - size) * TAU;
    let series =
        [-1.0 / 39_916_800.0, 1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];
    let sine = l.least(x * polynomial(l, x * x, series), l.float(1.0));
    l.select(l.less(turns, l.float(0.0)), -sine, sine)
}

/// Horner's rule, highest power first.
#[inline(always)]
fn polynomial<L: Lanes, const N: usize>(l: L, x: L::Float, coefficients: [f32; N]) -> L::Float {
    let mut sum = l.float(coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum * x + coefficient;
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::Scalar;
    use approx::{assert_abs_diff_eq, assert_relative_eq};

    #[test]
    fn series_match_libm() {
        for step in -50_000..=50_000 {
            let t = step as f32 / 100_000.0;
            let sine = libm::sin(f64::from(t) * core::f64::consts::TAU) as f32;
            assert_abs_diff_eq!(sin_turns(Scalar, t), sine, epsilon = 3e-7);
            let power = libm::exp2f(t * 250.0);
            assert_relative_eq!(exp2(Scalar, t * 250.0), power, epsilon = 0.0, max_relative = 4e-7);
            assert_relative_eq!(log2(Scalar, power), libm::log2f(power), max_relative = 4e-7);
        }
    }
}
