//! The heights of the lake landscape.
//!
//! ```text
//! height = wavelength × (RIM_HEIGHT × lowland(field) × slab + relief × mountain_share(field, peak))
//! ```
//!
//! `lowland` rises from 0 at the shore to 1 at the rim. `slab` is 1 on the slabs of rock, which are
//! cells of Worley noise, and a quarter between them.

use super::{Lakes, Noise, RIM};
use alloc::boxed::Box;
use cuesta_noise_core::math::{lerp, ramp, saturate};
use cuesta_noise_core::{
    Batch, Error, Feature, FractalParams, Interval, NoiseFn, Perlin, Seed, Sine, WorleyParams,
};

/// The rim's height, in wavelengths. Tuned by eye.
const RIM_HEIGHT: f32 = 0.02;
/// A slab covers the ground within this many of its own wavelengths of its middle. Tuned by eye.
const SLAB_RADIUS: f32 = 0.58;
/// Half the width of a slab's edge, in the same unit. Tuned by eye.
const SLAB_EDGE: f32 = 0.04;
/// The power that blunts the peaks. Tuned by eye.
const BLUNTNESS: f32 = 0.4;
/// The field's value at which mountains have their full height. Tuned by eye.
const SUMMITS: f32 = 0.9;

pub(super) struct Shapes {
    /// The distance from the middle of the nearest slab.
    pub(super) slabs: Noise,
    /// From 0 to 1.
    pub(super) peaks: Noise,
}

impl Shapes {
    pub(super) fn new(seed: Seed, wavelength: f64) -> Result<Self, Error> {
        let waves = |direction| Sine::new(wavelength * 20.0 / 28.0, direction, 0.0);
        let waves = waves([0.8, 0.6])?.add(waves([-0.6, 0.8])?).scale(0.2).offset(0.6);
        let crags = Perlin::new(seed.named("crags"), wavelength * 0.45)?;
        let crags = FractalParams::default()
            .octaves(7)
            .persistence(0.45)
            .build(crags)?
            .abs()
            .scale(-1.9)
            .offset(1.0);
        let fraying = Perlin::new(seed.named("fraying"), wavelength / 14.0)?.fbm(3)?.scale(0.08);
        let cells = |feature| {
            WorleyParams::default().feature(feature).build(seed.named("slabs"), wavelength / 4.0)
        };
        // Slabs that would touch are parted by a crack.
        let cracks = cells(Feature::F2MinusF1)?.scale(-0.8).offset(SLAB_RADIUS + 0.08);
        Ok(Self {
            slabs: Box::new(cells(Feature::F1)?.max(cracks).add(fraying)),
            peaks: Box::new(
                waves
                    .multiply(crags.clamp(0.0, 1.0)?.power(2.0)?)
                    .scale(0.97)
                    .offset(0.03)
                    .power(BLUNTNESS)?,
            ),
        })
    }
}

/// From 0 between the slabs to 1 on top of one.
pub(super) fn on_slab(distance: f32) -> f32 {
    ramp(distance, SLAB_RADIUS + SLAB_EDGE, SLAB_RADIUS - SLAB_EDGE)
}

/// The share of their greatest height that the mountains have. They leave the rim with no crease.
pub(super) fn mountain_share(field: f32, peak: f32) -> f32 {
    let inland = saturate((field - RIM[1]) * (1.0 / (SUMMITS - RIM[1])));
    ramp(field, RIM[1], RIM[1] + 0.04) * inland * (2.0 - inland) * peak
}

impl Lakes {
    fn height(&self, field: f32, slab: f32, peak: f32) -> f32 {
        let slab = lerp(lerp(0.25, 1.0, on_slab(slab)), 1.0, ramp(field, RIM[0] - 0.025, RIM[0]));
        let lowland = RIM_HEIGHT * ramp(field, self.params.size, RIM[0]) * slab;
        (lowland + self.params.relief * mountain_share(field, peak)) * self.params.wavelength as f32
    }
}

impl NoiseFn<2> for Lakes {
    fn sample(&self, point: [f64; 2]) -> f32 {
        self.height(
            self.field.sample(point),
            self.shapes.slabs.sample(point),
            self.shapes.peaks.sample(point),
        )
    }

    fn fill(&self, batch: Batch<'_, 2>, out: &mut [f32]) {
        let [mut slabs, mut peaks] = [[0.0; Batch::<2>::BLOCK]; 2];
        batch.for_each_block(out, |block, out| {
            let (slabs, peaks) = (&mut slabs[..out.len()], &mut peaks[..out.len()]);
            self.field.fill(block, out);
            self.shapes.slabs.fill(block, slabs);
            self.shapes.peaks.fill(block, peaks);
            for ((value, &slab), &peak) in out.iter_mut().zip(&*slabs).zip(&*peaks) {
                *value = self.height(*value, slab, peak);
            }
        });
    }

    fn bounds(&self) -> Interval {
        Interval::new(
            0.0,
            (RIM_HEIGHT + self.params.relief) * self.params.wavelength as f32 * 1.001,
        )
    }

    fn wavelength(&self) -> Option<f64> {
        Some(self.params.wavelength)
    }
}
