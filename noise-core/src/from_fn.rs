//! Closures and numbers as noise.

use crate::{Batch, Interval, NoiseFn, NoiseGradient};
use core::fmt;

/// A closure as a [`NoiseFn`]. It must be pure, or chunks will not fit together.
///
/// ```
/// use cuesta_noise_core::{NoiseFn, from_fn};
///
/// let bowl = from_fn(|[x, z]| (x * x + z * z) as f32);
/// assert_eq!(bowl.sample([3.0, 4.0]), 25.0);
/// ```
pub fn from_fn<F: Fn([f64; D]) -> f32 + Send + Sync, const D: usize>(f: F) -> FromFn<F, D> {
    FromFn(f)
}

/// The same value everywhere.
///
/// ```
/// use cuesta_noise_core::{NoiseFn, Perlin, Seed, constant};
///
/// let no_seabed = Perlin::<2>::new(Seed::new(1), 100.0)?.max(constant(0.0));
/// assert_eq!(no_seabed.bounds().min(), 0.0);
/// # Ok::<(), cuesta_noise_core::Error>(())
/// ```
pub fn constant<const D: usize>(value: f32) -> Constant<D> {
    Constant(value)
}

/// Made by [`from_fn`].
#[derive(Clone, Copy)]
pub struct FromFn<F, const D: usize>(F);

/// Made by [`constant`].
#[derive(Clone, Copy, Debug)]
pub struct Constant<const D: usize>(f32);

impl<F: Fn([f64; D]) -> f32 + Send + Sync, const D: usize> NoiseFn<D> for FromFn<F, D> {
    fn sample(&self, point: [f64; D]) -> f32 {
        self.0(point)
    }

    /// A flat grid is filled row by row, which is several times as fast as listing its positions.
    fn fill(&self, batch: Batch<'_, D>, out: &mut [f32]) {
        batch.assert_fits(out);
        let Some(axes) = batch.axes().filter(|_| D == 2 && !batch.is_empty()) else {
            return out.iter_mut().zip(batch.iter()).for_each(|(out, at)| *out = self.0(at));
        };
        for (row, &z) in out.chunks_mut(axes[0].len()).zip(axes[D - 1]) {
            for (out, &x) in row.iter_mut().zip(axes[0]) {
                *out = self.0(core::array::from_fn(|axis| if axis == 0 { x } else { z }));
            }
        }
    }
}

impl<F, const D: usize> fmt::Debug for FromFn<F, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FromFn").finish_non_exhaustive()
    }
}

impl<const D: usize> NoiseFn<D> for Constant<D> {
    fn sample(&self, _: [f64; D]) -> f32 {
        self.0
    }

    fn fill(&self, batch: Batch<'_, D>, out: &mut [f32]) {
        batch.assert_fits(out);
        out.fill(self.0);
    }

    fn bounds(&self) -> Interval {
        Interval::new(self.0, self.0)
    }

    /// No features at all, so that it leaves the wavelength of a sum as it was.
    fn wavelength(&self) -> Option<f64> {
        Some(0.0)
    }
}

impl<const D: usize> NoiseGradient<D> for Constant<D> {
    fn sample_gradient(&self, _: [f64; D]) -> (f32, [f32; D]) {
        (self.0, [0.0; D])
    }
}
