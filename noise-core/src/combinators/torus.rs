//! Tiles any 4D noise in 2D, by bending each axis into a circle (a Clifford torus).

use crate::block::fill_placed;
use crate::{Batch, Error, Interval, NoiseFn};
use core::f64::consts::TAU;

/// A 2D noise that repeats, cut from any 4D noise without stretching it.
///
/// It tiles [`Simplex`](crate::Simplex) noise, and anything made of 4D noises. Where
/// [`Perlin::periodic`](crate::Perlin::periodic) will do, that is far faster.
///
/// ```
/// use cuesta_noise_core::{NoiseFn, Seed, Simplex, Torus};
///
/// let tile = Torus::new(Simplex::new(Seed::new(7), 50.0)?.fbm(4)?, [256.0, 128.0])?;
/// assert_eq!(tile.sample([3.0, 0.0]), tile.sample([259.0, -128.0]));
/// # Ok::<(), cuesta_noise_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Torus<N> {
    source: N,
    period: [f64; 2],
}

impl<N: NoiseFn<4>> Torus<N> {
    /// `source`, repeating after `period` along each axis.
    ///
    /// # Errors
    ///
    /// Unless each period is from 1e-6 to 1e15.
    pub fn new(source: N, period: impl Into<[f64; 2]>) -> Result<Self, Error> {
        let period = period.into();
        for metres in period {
            Error::check("period", metres, 1e-6..=1e15)?;
        }
        Ok(Self { source, period })
    }

    fn place(&self, point: [f64; 2]) -> [f64; 4] {
        let [(a, b), (c, d)] = [0, 1].map(|axis| {
            let period = self.period[axis];
            // The remainder is exact, so points a period apart land on the very same spot.
            let along = libm::fmod(point[axis], period);
            let along = if along < 0.0 { along + period } else { along.abs() };
            let (sin, cos) = libm::sincos(along / period * TAU);
            (sin * period / TAU, cos * period / TAU)
        });
        [a, b, c, d]
    }
}

impl<N: NoiseFn<4>> NoiseFn<2> for Torus<N> {
    fn sample(&self, point: [f64; 2]) -> f32 {
        self.source.sample(self.place(point))
    }

    fn fill(&self, batch: Batch<'_, 2>, out: &mut [f32]) {
        fill_placed(&self.source, batch, out, |point| self.place(point));
    }

    fn bounds(&self) -> Interval {
        self.source.bounds()
    }

    fn wavelength(&self) -> Option<f64> {
        self.source.wavelength()
    }
}
