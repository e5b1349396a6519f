//! The random directions and smooth noises that the steps of the solve draw on.

use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::{Batch, Error, FractalParams, NoiseFn, Seed, Simplex, Stream};
use glam::Vec3;

/// An even draw between two ends.
pub(super) fn between(stream: &mut Stream, [low, high]: [f32; 2]) -> f32 {
    low + (high - low) * stream.fraction() as f32
}

/// A unit vector, with every direction as likely.
pub(super) fn direction(stream: &mut Stream) -> Vec3 {
    let (y, turn) = (between(stream, [-1.0, 1.0]), between(stream, [0.0, core::f32::consts::TAU]));
    let ((sin, cos), out) = (libm::sincosf(turn), libm::sqrtf(1.0 - y * y));
    Vec3::new(out * sin, y, out * cos)
}

/// A fractal noise: its wavelength in kilometres, its octaves and their persistence.
#[derive(Clone, Copy)]
pub(super) struct Pattern(pub(super) f64, pub(super) u32, pub(super) f32);

impl Pattern {
    /// Its values at some points. They lie from -1 to 1, and mostly within half that.
    pub(super) fn at(self, seed: Seed, points: &[Vec3]) -> Result<Vec<f32>, Error> {
        let Self(wavelength, octaves, persistence) = self;
        let params = FractalParams::default().octaves(octaves).persistence(persistence);
        let noise = params.build(Simplex::<3>::new(seed, wavelength)?)?;
        let (mut values, mut run) = (vec![0.0; points.len()], Vec::new());
        for (points, values) in points.chunks(256).zip(values.chunks_mut(256)) {
            run.clear();
            run.extend(points.iter().map(|point| point.as_dvec3().to_array()));
            noise.fill(Batch::points(&run), values);
        }
        Ok(values)
    }

    /// The points, each moved by three such noises times `kilometres`.
    pub(super) fn warp(
        self,
        seed: Seed,
        points: &[Vec3],
        kilometres: f32,
    ) -> Result<Vec<Vec3>, Error> {
        let mut moved = points.to_vec();
        for axis in 0..3 {
            for (point, by) in moved.iter_mut().zip(self.at(seed.indexed(axis as u64), points)?) {
                point[axis] += by * kilometres;
            }
        }
        Ok(moved)
    }
}
