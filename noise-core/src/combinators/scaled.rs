//! A noise's values times one number, plus another.

use crate::block::for_each_block;
use crate::lanes::{Lanes, Scalar, Unary, apply, with_lanes};
use crate::{Batch, Interval, NoiseFn, NoiseGradient};

/// Made by [`NoiseFn::scale`] and [`NoiseFn::offset`].
#[derive(Clone, Copy, Debug)]
pub struct Scaled<N, const D: usize> {
    source: N,
    line: Line,
}

#[derive(Clone, Copy, Debug)]
struct Line {
    factor: f32,
    amount: f32,
}

impl<N, const D: usize> Scaled<N, D> {
    pub(crate) fn new(source: N, factor: f32, amount: f32) -> Self {
        Self { source, line: Line { factor, amount } }
    }
}

impl Unary for Line {
    #[inline(always)]
    fn of<L: Lanes>(&self, _: L, value: L::Float) -> L::Float {
        value * self.factor + self.amount
    }
}

impl Line {
    fn apply(self, values: &mut [f32]) {
        with_lanes!(l => apply(l, &self, values));
    }
}

impl<N: NoiseFn<D>, const D: usize> NoiseFn<D> for Scaled<N, D> {
    fn sample(&self, point: [f64; D]) -> f32 {
        self.line.of(Scalar, self.source.sample(point))
    }

    fn fill(&self, batch: Batch<'_, D>, out: &mut [f32]) {
        for_each_block(batch, out, &mut |block, out| {
            self.source.fill(block, out);
            self.line.apply(out);
        });
    }

    fn bounds(&self) -> Interval {
        self.source.bounds().map(|value| self.line.of(Scalar, value))
    }

    fn wavelength(&self) -> Option<f64> {
        self.source.wavelength()
    }
}

impl<N: NoiseGradient<D>, const D: usize> NoiseGradient<D> for Scaled<N, D> {
    fn sample_gradient(&self, point: [f64; D]) -> (f32, [f32; D]) {
        let (value, slope) = self.source.sample_gradient(point);
        (self.line.of(Scalar, value), slope.map(|part| part * self.line.factor))
    }
}
