//! Loads points into one register for each axis.
//!
//! Left to itself, the compiler loads and inserts each coordinate alone, which costs a third as
//! much again as 2D Perlin noise does.

use fearless_simd::prelude::*;

/// `points` has one point for each lane.
#[inline(always)]
pub(super) fn transpose<S: Simd, const D: usize>(simd: S, points: &[[f64; D]]) -> [S::f64s; D] {
    let len = S::f64s::LEN;
    let mut registers = [S::f64s::splat(simd, 0.0); D];
    for (index, register) in registers.iter_mut().enumerate() {
        *register = S::f64s::from_slice(simd, &points.as_flattened()[index * len..][..len]);
    }
    let mut axes = registers;
    match D {
        2 if len == 4 => {
            let [first, second] = [halves(simd, points, 0), halves(simd, points, 1)];
            for (a, axis) in axes.iter_mut().enumerate() {
                *axis =
                    S::f64s::from_slice(simd, &[first[a], second[a], first[a + 2], second[a + 2]]);
            }
        }
        2 => (axes[0], axes[1]) = registers[0].deinterleave(registers[1]),
        3 if len == 4 => {
            let [xy, zx, yz] =
                [halves(simd, points, 0), halves(simd, points, 1), halves(simd, points, 2)];
            let odd = S::mask64s::from_bitmask(simd, 0b1010);
            (axes[0], axes[1], axes[2]) =
                (odd.select(zx, xy), xy.slide_within_blocks::<1>(yz), odd.select(yz, zx));
        }
        4 => {
            let (even_low, odd_low) = registers[0].deinterleave(registers[1]);
            let (even_high, odd_high) = registers[2].deinterleave(registers[3]);
            (axes[0], axes[2]) = even_low.deinterleave(even_high);
            (axes[1], axes[3]) = odd_low.deinterleave(odd_high);
        }
        _ => {
            for (a, axis) in axes.iter_mut().enumerate() {
                *axis = pick(simd, points, registers, a);
            }
        }
    }
    axes
}

/// Coordinate pair `index` of the first two of four points, beside that of the last two. Shuffles of
/// these stay within each half of an AVX2 register, which is cheaper than crossing.
#[inline(always)]
fn halves<S: Simd, const D: usize>(simd: S, points: &[[f64; D]], index: usize) -> S::f64s {
    let mut lanes = [0.0; 4];
    lanes[..2].copy_from_slice(&points.as_flattened()[2 * index..][..2]);
    lanes[2..].copy_from_slice(&points.as_flattened()[2 * (index + D)..][..2]);
    S::f64s::from_slice(simd, &lanes)
}

/// Axis `a` of `points`, which are also in `registers`.
#[inline(always)]
fn pick<S: Simd, const D: usize>(
    simd: S,
    points: &[[f64; D]],
    registers: [S::f64s; D],
    a: usize,
) -> S::f64s {
    // Registers of two lanes are filled as quickly one lane at a time.
    if D != 3 || S::f64s::LEN < 8 {
        return S::f64s::from_fn(
            simd,
            #[inline(always)]
            |lane| points[lane][a],
        );
    }
    // Take what the first two registers hold, and then the rest from the third.
    let (mut first, mut second) = ([0; 64], [0; 64]);
    for lane in 0..8 {
        let source = lane * 3 + a;
        let (from_first, from_second) = if source < 16 { (source, lane) } else { (0, source - 8) };
        for byte in 0..8 {
            first[lane * 8 + byte] = (from_first * 8 + byte) as u8;
            second[lane * 8 + byte] = (from_second * 8 + byte) as u8;
        }
    }
    let most = registers[0].concat_swizzle_dyn(registers[1], S::u8s::from_slice(simd, &first));
    most.concat_swizzle_dyn(registers[2], S::u8s::from_slice(simd, &second))
}
