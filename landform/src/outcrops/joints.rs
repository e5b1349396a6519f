//! Rock that is broken into blocks along two sets of joints. Numbers are tuned by eye.
//!
//! Each corner of a lattice owns a plane, at a random height and tilt. The planes are blended by a high power of
//! the corners' weights, so each is flat over most of its cell, and drops steeply to the next.

use super::setting::Setting;
use crate::lanes::{LANES, Lanes, each, vectorise, visibility};
use crate::triangles::{Corners, Triangles, random_angle};
use cuesta_noise_core::Seed;

/// For each size of block: its width in metres, its length over that, and the range of its height over that.
const SIZES: [(f64, f64, f32); 4] =
    [(38.0, 2.8, 0.2), (15.0, 2.4, 0.24), (5.6, 1.7, 0.26), (1.9, 1.3, 0.26)];
/// The radians between the two sets of joints. The sizes take turns to follow each.
const BETWEEN_SETS: f64 = 1.1;
/// How much a block's top leans back against the slope, which makes steps. Much more would make pits.
const LEAN: f32 = 0.3;
/// The range of the corners' claims to ground, which makes blocks uneven.
const UNEVENNESS: f32 = 1.3;

/// The metres that each size of block raises some points, from the largest down.
pub(super) type Blocks = [Lanes; SIZES.len()];

#[derive(Debug)]
pub(super) struct Joints {
    lattices: [Triangles; SIZES.len()],
    roughness: f32,
}

impl Joints {
    pub(super) fn new(seed: Seed, roughness: f32) -> Self {
        let lattices = core::array::from_fn(|n| {
            let angle = random_angle(seed) + (n % 2) as f64 * BETWEEN_SETS;
            Triangles::stretched(seed.indexed(n as u64), SIZES[n].0, angle, SIZES[n].1)
        });
        Self { lattices, roughness }
    }

    #[inline(always)]
    pub(super) fn blocks(&self, setting: &Setting, footprint: f64) -> Blocks {
        let mut blocks = [[0.0; LANES]; SIZES.len()];
        for (n, (width, _, height)) in SIZES.into_iter().enumerate() {
            // A block and the gap beside it make one wavelength.
            let metres =
                visibility(2.0 * width, footprint) * self.roughness * height * width as f32;
            if metres > 0.0 {
                blocks[n] = planes(&self.lattices[n], setting, metres);
            }
        }
        blocks
    }
}

#[inline(never)]
fn planes(
    lattice: &Triangles,
    Setting { positions, gradient, .. }: &Setting,
    metres: f32,
) -> Lanes {
    vectorise!({
        let located = lattice.locate(positions);
        let lean = lattice.rises(gradient, LEAN);
        let [mut sum, mut total] = [[0.0; LANES]; 2];
        for Corners { weights, offsets: [a, b], hashes } in &located.corners() {
            for i in 0..LANES {
                let hash = hashes[i];
                let claim = weights[i] * (1.0 + UNEVENNESS * hash.draw::<3>());
                let claim = (claim * claim) * (claim * claim);
                let tilt =
                    (hash.draw::<1>() - lean[0][i]) * a[i] + (hash.draw::<2>() - lean[1][i]) * b[i];
                sum[i] += claim * (hash.draw::<0>() + tilt);
                total[i] += claim;
            }
        }
        each!(|i| metres * sum[i] / total[i])
    })
}
