//! The arrays that formulas work on, and the small functions that they share.
//!
//! A formula is a plain loop over [`LANES`] points, without branches, inside [`vectorise!`]. The compiler
//! turns it into vector instructions. It uses only operations that IEEE 754 defines to the bit, so a point
//! has the same value in any lane, on any processor.

use cuesta_noise_core::math::{clamp, max, smoothstep, sqrt};

/// The points that are worked on together: a few of the widest vectors.
pub(crate) const LANES: usize = 32;

/// A number for each of those points.
pub(crate) type Lanes<T = f32> = [T; LANES];

/// Runs a block as compiled for the widest vector instructions that the processor has. Whatever it calls
/// has to be `#[inline(always)]`.
macro_rules! vectorise {
    ($body:block) => {
        cuesta_noise_core::vectorised(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use vectorise;

/// The [`Lanes`] of an expression, at each index `$i` in turn.
macro_rules! each {
    (|$i:ident| $value:expr) => {{
        let mut lanes = [Default::default(); $crate::lanes::LANES];
        for ($i, lane) in lanes.iter_mut().enumerate() {
            *lane = $value;
        }
        lanes
    }};
}
pub(crate) use each;

/// 1.5 · 2⁵², derived. From 2⁵² to 2⁵³ an `f64` holds only whole numbers, so adding this rounds a number and
/// leaves the result in the low bits of the sum.
pub(crate) const ROUNDER: f64 = 6_755_399_441_055_744.0;
/// The same for an `f32`: 1.5 · 2²³.
pub(crate) const ROUNDER_F32: f32 = 12_582_912.0;

/// Splits a coordinate into a cell, counted modulo 2³², and a fraction from 0 to 1. Cells are centred on whole
/// numbers.
#[inline(always)]
pub(crate) fn split(cells: f64) -> (u32, f32) {
    let rounded = cells + ROUNDER;
    let fraction = (cells - (rounded - ROUNDER)) as f32 + 0.5;
    (rounded.to_bits() as u32, clamp(fraction, 0.0, 1.0))
}

/// [`split`], for a coordinate that is made of heights.
#[inline(always)]
pub(crate) fn split_f32(cells: f32) -> (u32, f32) {
    let rounded = cells + ROUNDER_F32;
    (rounded.to_bits(), clamp(cells - (rounded - ROUNDER_F32) + 0.5, 0.0, 1.0))
}

/// A pseudo-random word, from which a few random numbers can be drawn.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hash(pub(crate) u32);

impl Hash {
    /// Arbitrary large odd numbers.
    const MULTIPLIERS: [u32; 2] = [0x2C1B_3C6D, 0x85EB_CA77];

    #[inline(always)]
    pub(crate) fn of(word: u32) -> Self {
        let word = (word ^ (word >> 15)).wrapping_mul(Self::MULTIPLIERS[0]);
        Self((word ^ (word >> 13)).wrapping_mul(Self::MULTIPLIERS[1]))
    }

    /// Half the work, for a word that is a sum of multiples of large odd numbers, and so is partly mixed already.
    #[inline(always)]
    pub(crate) fn of_product(word: u32) -> Self {
        Self((word ^ (word >> 15)).wrapping_mul(Self::MULTIPLIERS[0]))
    }

    /// Its `N`th number, from -1/2 to 1/2.
    #[inline(always)]
    pub(crate) fn draw<const N: u32>(self) -> f32 {
        let word = self.0.wrapping_mul(const { Self::MULTIPLIERS[0].wrapping_pow(N) });
        word.cast_signed() as f32 * (1.0 / 4_294_967_296.0)
    }
}

/// Whether every lane is zero. Comparing arrays would take a branch for each.
#[inline(always)]
pub(crate) fn is_zero(lanes: &Lanes) -> bool {
    lanes.iter().fold(true, |all, &lane| all & (lane == 0.0))
}

/// About `value` while that is small, and never further from zero than `limit`.
#[inline(always)]
pub(crate) fn soft_limit(value: f32, limit: f32) -> f32 {
    value * limit / sqrt(limit * limit + value * value + f32::MIN_POSITIVE)
}

/// The higher of the two, with the crease rounded where they are within `width` of each other.
#[inline(always)]
pub(crate) fn soft_max(a: f32, b: f32, width: f32) -> f32 {
    let overlap = max(width - (a - b).abs(), 0.0);
    max(a, b) + overlap * overlap * (0.25 / width)
}

/// How much of a feature shows at a footprint. As with the octaves of a fractal, it fades as its wavelength
/// falls from four footprints to two.
pub(crate) fn visibility(wavelength: f64, footprint: f64) -> f32 {
    if footprint > 0.0 { smoothstep((wavelength / footprint) as f32 * 0.5 - 1.0) } else { 1.0 }
}
