//! A surface over height and moisture: a curve of height at each of several moistures.

use crate::border::{RUN, any};
use alloc::format;
use alloc::vec::Vec;
use cuesta_noise_core::math::{lerp, ramp};
use cuesta_noise_core::{Batch, Curve, Error, Interval, NoiseFn};

const MAX_CURVES: usize = 32;
/// Any closer, and one over the gap between two moistures could overflow.
const LEAST_GAP: f32 = 1e-6;

/// A noise put through a height curve that changes with a second noise, so that dry country can have
/// plateaus where wet country has rolling hills. For a single curve, use [`NoiseFn::curve`].
///
/// ```
/// use cuesta_biome::Response;
/// use cuesta_noise_core::{Curve, Interpolation::Smooth, NoiseFn, Perlin, Seed};
///
/// let plateaus = Curve::new(&[[-1.0, 0.0], [0.0, 10.0], [0.1, 90.0], [1.0, 100.0]], Smooth)?;
/// let hills = Curve::new(&[[-1.0, 0.0], [1.0, 150.0]], Smooth)?;
///
/// let height = Perlin::new(Seed::new(1), 200.0)?.fbm(8)?;
/// let moisture = Perlin::new(Seed::new(2), 900.0)?;
/// let ground = Response::new(height, moisture, [(-0.2, plateaus), (0.2, hills)])?;
/// assert!((0.0..=150.0).contains(&ground.sample([30.0, 40.0])));
/// # Ok::<(), cuesta_noise_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Response<H, M, const D: usize> {
    height: H,
    moisture: M,
    curves: Vec<(f32, Curve)>,
    bounds: Interval,
}

impl<H: NoiseFn<D>, M: NoiseFn<D>, const D: usize> Response<H, M, D> {
    /// Each of `curves` holds at its moisture. Between two, one eases into the other, and beyond the
    /// ends the nearest holds.
    ///
    /// # Errors
    ///
    /// Unless there are 1 to 32 curves, and their moistures rise and are within ±1e15.
    pub fn new(
        height: H,
        moisture: M,
        curves: impl IntoIterator<Item = (f32, Curve)>,
    ) -> Result<Self, Error> {
        let curves: Vec<_> = curves.into_iter().take(MAX_CURVES + 1).collect();
        if !(1..=MAX_CURVES).contains(&curves.len()) {
            return Err(Error::invalid(
                "curves",
                "too few or too many",
                format_args!("1 to {MAX_CURVES}"),
            ));
        }
        let (mut before, mut ends) = (f32::NEG_INFINITY, Vec::new());
        for (index, (at, curve)) in curves.iter().enumerate() {
            let name = format!("curves.{index}.at");
            if Error::check(&name, *at, -1e15..=1e15)? - before < LEAST_GAP {
                return Err(Error::invalid(
                    &name,
                    at,
                    format_args!("more than that of the curve before, {before}"),
                ));
            }
            let bounds = (&height).curve(curve.clone()).bounds();
            ends.extend([bounds.min(), bounds.max()]);
            before = *at;
        }
        ends.sort_by(f32::total_cmp);
        Ok(Self { bounds: Interval::new(ends[0], ends[ends.len() - 1]), height, moisture, curves })
    }
}

impl<H, M, const D: usize> Response<H, M, D> {
    /// Replaces up to `N` heights by their responses.
    fn respond<const N: usize>(&self, heights: &mut [f32], moistures: &[f32]) {
        let ([mut inputs, mut outputs, mut shares], len) = ([[0.0; N]; 3], heights.len());
        let (inputs, outputs, shares) =
            (&mut inputs[..len], &mut outputs[..len], &mut shares[..len]);
        inputs.copy_from_slice(heights);
        self.curves[0].1.apply(heights);
        for pair in self.curves.windows(2) {
            let (from, (to, curve)) = (pair[0].0, &pair[1]);
            shares
                .iter_mut()
                .zip(moistures)
                .for_each(|(share, &moisture)| *share = ramp(moisture, from, *to));
            if !any(shares) {
                break;
            }
            outputs.copy_from_slice(inputs);
            curve.apply(outputs);
            for ((height, &output), &share) in heights.iter_mut().zip(&*outputs).zip(&*shares) {
                let mixed =
                    if share == 1.0 { output } else { self.bounded(lerp(*height, output, share)) };
                *height = if share == 0.0 { *height } else { mixed };
            }
        }
    }

    /// Clamps a blended height to the bounds, which rounding could have made it pass.
    fn bounded(&self, height: f32) -> f32 {
        let height = if height < self.bounds.min() { self.bounds.min() } else { height };
        if height > self.bounds.max() { self.bounds.max() } else { height }
    }
}

impl<H: NoiseFn<D>, M: NoiseFn<D>, const D: usize> NoiseFn<D> for Response<H, M, D> {
    fn sample(&self, point: [f64; D]) -> f32 {
        let mut height = [self.height.sample(point)];
        self.respond::<1>(&mut height, &[self.moisture.sample(point)]);
        height[0]
    }

    fn fill(&self, batch: Batch<'_, D>, out: &mut [f32]) {
        let mut moistures = [0.0; Batch::<2>::BLOCK];
        batch.for_each_block(out, |block, heights| {
            let moistures = &mut moistures[..heights.len()];
            self.height.fill(block, heights);
            self.moisture.fill(block, moistures);
            for (heights, moistures) in heights.chunks_mut(RUN).zip(moistures.chunks(RUN)) {
                self.respond::<RUN>(heights, moistures);
            }
        });
    }

    fn bounds(&self) -> Interval {
        self.bounds
    }

    fn wavelength(&self) -> Option<f64> {
        let (height, moisture) = (self.height.wavelength()?, self.moisture.wavelength()?);
        Some(if height > moisture { height } else { moisture })
    }
}
