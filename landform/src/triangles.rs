//! A lattice of triangles with a hash at each corner, on which every random pattern here is built.
//!
//! A point is influenced by the three corners of its triangle, as in simplex noise. A corner's weight falls
//! to zero at the far side of each of its triangles, so a pattern that is blended by those weights has no seams.

use crate::lanes::{Hash, LANES, Lanes, each, split, vectorise};
use core::f64::consts::TAU;
use cuesta_noise_core::Seed;
use cuesta_noise_core::math::max;
use glam::DVec2;

/// Multipliers that hash a corner's two indices. They are two of the primes of the published xxHash32.
const STRIDES: [u32; 2] = [0x9E37_79B1, 0xC2B2_AE3D];
/// The height of a triangle whose sides are 1, derived: √3 / 2.
const HEIGHT: f64 = 0.866_025_403_784_438_6;

/// The x and the z of some points, in metres.
pub(crate) type Positions = [Lanes<f64>; 2];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangles {
    /// The rows of the matrix from metres to the lattice's two indices.
    to_indices: [[f64; 2]; 2],
    /// The steps to the next corner along each index, with a side as the unit.
    steps: [[f32; 2]; 2],
    /// Keeps corners off the origin.
    phases: [f64; 2],
    salt: u32,
}

/// The triangle that each of some points lies in.
pub(crate) struct Located {
    /// What the hash of the first corner is made from.
    keys: Lanes<u32>,
    fractions: [Lanes; 2],
}

/// One corner of each point's triangle.
pub(crate) struct Corners {
    /// 1 at the corner, and falling with the square of the distance to 0.
    pub(crate) weights: Lanes,
    /// From the corner to the point, in steps along each of the lattice's two indices.
    pub(crate) offsets: [Lanes; 2],
    pub(crate) hashes: Lanes<Hash>,
}

/// A random angle, in radians.
pub(crate) fn random_angle(seed: Seed) -> f64 {
    fraction(seed.named("angle")) * TAU
}

fn fraction(seed: Seed) -> f64 {
    f64::from((seed.value() >> 32) as u32) / 4_294_967_296.0
}

impl Triangles {
    /// Equilateral triangles with a `side` in metres, turned at random.
    pub(crate) fn new(seed: Seed, side: f64) -> Self {
        Self::stretched(seed, side, random_angle(seed), 1.0)
    }

    /// Triangles that are `stretch` times as long in the direction of `angle`.
    pub(crate) fn stretched(seed: Seed, side: f64, angle: f64, stretch: f64) -> Self {
        let (sin, cos) = libm::sincos(angle);
        let (along, across) = (DVec2::new(cos, sin) * stretch, DVec2::new(-sin, cos));
        let (first, second) = (along, across * HEIGHT - along * 0.5);
        let determinant = first.perp_dot(second) * side;
        Self {
            to_indices: [-second.perp(), first.perp()].map(|row| (row / determinant).into()),
            steps: [first, second].map(|step| step.as_vec2().into()),
            phases: [0, 1].map(|axis| fraction(seed.indexed(axis))),
            salt: seed.named("salt").value() as u32,
        }
    }

    #[inline(always)]
    pub(crate) fn locate(&self, [xs, zs]: &Positions) -> Located {
        let mut located = Located { keys: [self.salt; LANES], fractions: [[0.0; LANES]; 2] };
        for (axis, fractions) in located.fractions.iter_mut().enumerate() {
            let [by_x, by_z] = self.to_indices[axis];
            for (i, key) in located.keys.iter_mut().enumerate() {
                let (cell, fraction) = split(xs[i] * by_x + zs[i] * by_z + self.phases[axis]);
                *key = key.wrapping_add(cell.wrapping_mul(STRIDES[axis]));
                fractions[i] = fraction;
            }
        }
        located
    }

    /// How much a field with this `gradient`, east and south, rises in a step along each index, if a side is 1.
    #[inline(always)]
    pub(crate) fn rises(&self, [east, south]: &[Lanes; 2], scale: f32) -> [Lanes; 2] {
        let [[a, b], [c, d]] = self.steps;
        let [a, b, c, d] = [a * scale, b * scale, c * scale, d * scale];
        [each!(|i| east[i] * a + south[i] * b), each!(|i| east[i] * c + south[i] * d)]
    }

    /// `N` unrelated smooth noises, mostly from -1 to 1, whose features are about a side across.
    #[inline(never)]
    pub(crate) fn noises<const N: usize>(&self, positions: &Positions) -> [Lanes; N] {
        /// How much a corner's own value counts, and its slope. Tuned by eye.
        const VALUE: f32 = 1.7;
        const SLOPE: f32 = 5.6;

        vectorise!({
            let mut sums = [[0.0; LANES]; N];
            for Corners { weights, offsets: [a, b], hashes } in &self.locate(positions).corners() {
                let mut hashes = *hashes;
                for sum in &mut sums {
                    for i in 0..LANES {
                        let (weight, hash) = (weights[i], hashes[i]);
                        let slope = hash.draw::<1>() * a[i] + hash.draw::<2>() * b[i];
                        sum[i] +=
                            weight * weight * weight * (hash.draw::<0>() * VALUE + slope * SLOPE);
                        hashes[i] = Hash::of_product(hash.0);
                    }
                }
            }
            sums
        })
    }
}

impl Located {
    /// The three corners around each point.
    #[inline(always)]
    pub(crate) fn corners(&self) -> [Corners; 3] {
        let Self { keys, fractions: [a, b] } = self;
        // The cell's diagonal cuts it into two triangles, which differ in one corner.
        let step: Lanes = each!(|i| if a[i] > b[i] { 1.0 } else { 0.0 });
        let beside =
            each!(|i| keys[i].wrapping_add(if a[i] > b[i] { STRIDES[0] } else { STRIDES[1] }));
        let opposite = each!(|i| keys[i].wrapping_add(STRIDES[0].wrapping_add(STRIDES[1])));
        [
            Corners::new([*a, *b], keys),
            Corners::new([each!(|i| a[i] - step[i]), each!(|i| b[i] - (1.0 - step[i]))], &beside),
            Corners::new([each!(|i| a[i] - 1.0), each!(|i| b[i] - 1.0)], &opposite),
        ]
    }
}

impl Corners {
    #[inline(always)]
    fn new(offsets: [Lanes; 2], keys: &Lanes<u32>) -> Self {
        let [a, b] = &offsets;
        let weights = each!(|i| {
            let squared_distance = a[i] * (a[i] - b[i]) + b[i] * b[i];
            max(1.0 - squared_distance * (1.0 / (HEIGHT * HEIGHT)) as f32, 0.0)
        });
        Self { weights, offsets, hashes: each!(|i| Hash::of_product(keys[i])) }
    }
}
