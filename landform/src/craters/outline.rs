//! Where some points lie around one crater, and the irregularities that make it unlike the others.
//!
//! What varies with the bearing from the centre is a sum of harmonics. With the bearing as a unit complex number z,
//! harmonic n is a random multiple of zⁿ. The n are Fibonacci numbers, so each power is the product of the last two.

use super::shape::Crater;
use crate::lanes::{Hash, LANES, Lanes, each, visibility};
use cuesta_noise_core::math::sqrt;
use cuesta_noise_core::{Batch, NoiseFn, Simplex};
use glam::DVec3;

/// The x, y and z of some points.
pub(super) type Points = [Lanes<f64>; 3];

/// The n of each harmonic in turn.
pub(super) const HARMONICS: [u8; 9] = [2, 3, 5, 8, 13, 21, 34, 55, 89];
/// The wavelengths of the lumps, in radii, and their shares in the broad noise and in the fine. Tuned by eye.
const LUMPS: [(f64, [f32; 2]); 4] =
    [(0.8, [1.0, 0.0]), (0.33, [0.4, 0.6]), (0.14, [0.0, 0.6]), (0.06, [0.0, 0.3])];

/// Some points, as seen from a crater's centre. Lengths are in its radii.
pub(super) struct Around {
    /// In a straight line.
    pub(super) distance: Lanes,
    /// Along two axes that are level at the centre.
    offset: [Lanes; 2],
    hash: Hash,
}

/// The distances alone.
#[inline(always)]
pub(super) fn distances(crater: &Crater, points: &Points) -> Lanes {
    let [x, y, z] = offsets(crater, points);
    each!(|i| sqrt(x[i] * x[i] + y[i] * y[i] + z[i] * z[i]))
}

#[inline(always)]
fn offsets(crater: &Crater, [x, y, z]: &Points) -> [Lanes; 3] {
    let (centre, scale) = (crater.centre, 1.0 / crater.radius);
    [
        each!(|i| (x[i] - centre.x) as f32 * scale),
        each!(|i| (y[i] - centre.y) as f32 * scale),
        each!(|i| (z[i] - centre.z) as f32 * scale),
    ]
}

impl Around {
    /// `up` is the unit vertical at the centre.
    #[inline(always)]
    pub(super) fn new(crater: &Crater, up: DVec3, points: &Points) -> Self {
        // Two unit vectors square to `up` and to each other, with no square root (Duff and others 2017).
        let up = up.as_vec3();
        let sign = if up.y < 0.0 { -1.0 } else { 1.0 };
        let bend = -1.0 / (sign + up.y);
        let skew = up.x * up.z * bend;
        let a = [1.0 + sign * up.x * up.x * bend, -sign * up.x, sign * skew];
        let b = [skew, -up.z, sign + up.z * up.z * bend];
        let [x, y, z] = offsets(crater, points);
        Self {
            distance: each!(|i| sqrt(x[i] * x[i] + y[i] * y[i] + z[i] * z[i])),
            offset: [
                each!(|i| x[i] * a[0] + y[i] * a[1] + z[i] * a[2]),
                each!(|i| x[i] * b[0] + y[i] * b[1] + z[i] * b[2]),
            ],
            hash: Hash::of(crater.hash),
        }
    }

    /// A function of the bearing alone. `sizes` are the greatest amplitudes of the first [`HARMONICS`].
    /// Each bearing is first turned by about `turn` radians.
    #[inline(always)]
    pub(super) fn harmonics(&self, sizes: &[f32], turn: &Lanes) -> Lanes {
        let [a, b] = &self.offset;
        let [x, y]: [Lanes; 2] =
            [each!(|i| a[i] - turn[i] * b[i]), each!(|i| b[i] + turn[i] * a[i])];
        // The small number keeps the powers finite at the centre, where they fall to zero.
        let scale: Lanes = each!(|i| 1.0 / sqrt(x[i] * x[i] + y[i] * y[i] + 1e-4));
        let mut last: [Lanes; 2] = [each!(|i| x[i] * scale[i]), each!(|i| y[i] * scale[i])];
        let (mut before, mut sum, mut hash) = (last, [0.0; LANES], self.hash);
        for &size in sizes {
            hash = Hash::of(hash.0.wrapping_add(1));
            let [cos, sin] = [hash.draw::<0>() * size * 2.0, hash.draw::<1>() * size * 2.0];
            for i in 0..LANES {
                let real = last[0][i] * before[0][i] - last[1][i] * before[1][i];
                let imaginary = last[0][i] * before[1][i] + last[1][i] * before[0][i];
                (before[0][i], before[1][i]) = (last[0][i], last[1][i]);
                (last[0][i], last[1][i]) = (real, imaginary);
                sum[i] += cos * real + sin * imaginary;
            }
        }
        sum
    }

    /// A broad noise and a fine one, from about -1 to 1, `stretch` times their usual size. `blur` is the footprint.
    #[inline(always)]
    pub(super) fn lumps(&self, noise: &Simplex<2>, stretch: f64, blur: f32) -> [Lanes; 2] {
        let (mut lumps, mut values) = ([[0.0; LANES]; 2], [0.0; LANES]);
        let (mut x, mut y) = ([0.0; LANES], [0.0; LANES]);
        let mut start = f64::from(self.hash.draw::<2>()) * 4096.0;
        for (wavelength, shares) in LUMPS {
            let visible = visibility(wavelength * stretch, blur.into());
            if visible == 0.0 {
                break;
            }
            let scale = 1.0 / (wavelength * stretch);
            for i in 0..LANES {
                x[i] = f64::from(self.offset[0][i]) * scale + start;
                y[i] = f64::from(self.offset[1][i]) * scale + start;
            }
            noise.fill(Batch::lists([&x, &y]), &mut values);
            for i in 0..LANES {
                lumps[0][i] += values[i] * (visible * shares[0]);
                lumps[1][i] += values[i] * (visible * shares[1]);
            }
            start += 100.0;
        }
        lumps
    }
}
