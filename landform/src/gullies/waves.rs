//! A wave whose crests run down the slope, however the slope turns.
//!
//! One sine wave across a turning slope would bunch up and tear, more so the further from its origin. So each
//! corner of a lattice has a wave of its own, with a random phase, and their cosines and sines are blended.
//! Scaling that pair back to unit length restores the depth that waves out of step lose. Where they cancel, one
//! crest forks into two.

use crate::lanes::{LANES, Lanes, ROUNDER_F32, each, vectorise};
use crate::triangles::{Corners, Positions, Triangles};
use cuesta_noise_core::Seed;
use cuesta_noise_core::math::sqrt;

/// The range of the corners' frequencies, as a share of the mean, so that gullies are not evenly spaced. Tuned
/// by eye.
const IRREGULARITY: f32 = 0.7;
/// The range of their depths, as a share of the mean. Tuned by eye.
const UNEVENNESS: f32 = 1.5;
/// The greatest [`Phase::depth`].
pub(super) const MAX_DEPTH: f32 = 1.0 + UNEVENNESS / 2.0;
/// A blend whose squared length is under about this is left short, which rounds forks, crests and beds. Tuned by eye.
const ROUNDING: f32 = 0.02;
/// Under about this squared slope, the wave stretches out instead of spinning round a summit. Tuned by eye.
const LEVEL: f32 = 1e-4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Wave {
    lattice: Triangles,
    /// The wavelengths in a side of the lattice.
    length: f32,
}

/// A wave at some points.
#[derive(Default)]
pub(crate) struct Phase {
    /// Near 1 on crests, and near -1 in troughs.
    pub(crate) cos: Lanes,
    pub(crate) sin: Lanes,
    /// A factor around 1 that changes from one crest to the next.
    pub(crate) depth: Lanes,
    /// The unit vector along the contour, in which the phase grows: east and south.
    pub(crate) across: [Lanes; 2],
}

impl Wave {
    /// Crests lie `wavelength` metres apart, and run about `length` wavelengths between forks.
    pub(crate) fn new(seed: Seed, wavelength: f64, length: f32) -> Self {
        Self { lattice: Triangles::new(seed, wavelength * f64::from(length)), length }
    }

    #[inline(never)]
    pub(crate) fn phase(&self, positions: &Positions, [east, south]: &[Lanes; 2]) -> Phase {
        vectorise!({
            let (located, mut phase) = (self.lattice.locate(positions), Phase::default());
            let per_slope: Lanes =
                each!(|i| 1.0 / sqrt(east[i] * east[i] + south[i] * south[i] + LEVEL));
            phase.across = [each!(|i| -south[i] * per_slope[i]), each!(|i| east[i] * per_slope[i])];
            let [first, second] = self.lattice.rises(&phase.across, self.length);
            let [mut cos, mut sin, mut depth, mut total] = [[0.0; LANES]; 4];
            for Corners { weights, offsets: [a, b], hashes } in &located.corners() {
                let turns: Lanes = each!(|i| {
                    let frequency = 1.0 + IRREGULARITY * hashes[i].draw::<1>();
                    (a[i] * first[i] + b[i] * second[i]) * frequency + hashes[i].draw::<0>()
                });
                for i in 0..LANES {
                    let (own, weight) = (cos_sin(turns[i]), weights[i] * weights[i]);
                    depth[i] += weight * hashes[i].draw::<2>();
                    cos[i] += weight * own.0;
                    sin[i] += weight * own.1;
                    total[i] += weight;
                }
            }
            for i in 0..LANES {
                let (cos, sin, total) = (cos[i], sin[i], total[i]);
                phase.depth[i] = 1.0 + UNEVENNESS * depth[i] / total;
                let scale = 1.0 / sqrt(cos * cos + sin * sin + ROUNDING * total * total);
                (phase.cos[i], phase.sin[i]) = (cos * scale, sin * scale);
            }
            phase
        })
    }
}

/// The cosine and the sine of an angle in turns, to within 0.004.
///
/// They come from those of half the angle, by polynomials that are fitted to be exact at 0 and at a half turn, so
/// that there is no step where the angle wraps.
#[inline(always)]
fn cos_sin(turns: f32) -> (f32, f32) {
    let t = 2.0 * (turns - ((turns + ROUNDER_F32) - ROUNDER_F32));
    let square = t * t;
    let half_cos = (1.0 - square) * (1.0 - 0.224 * square);
    let twice_half_sin = t * (3.1406 + square * (0.1438 * square - 1.2844));
    (2.0 * half_cos * half_cos - 1.0, twice_half_sin * half_cos)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_polynomials_match_libm() {
        for step in -3000..3000 {
            let turns = step as f32 / 997.0;
            let (sin, cos) = libm::sincosf(turns * core::f32::consts::TAU);
            let found = super::cos_sin(turns);
            assert!((found.0 - cos).abs() < 0.004 && (found.1 - sin).abs() < 0.004, "{turns}");
        }
    }
}
