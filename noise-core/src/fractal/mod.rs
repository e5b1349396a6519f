//! Sums of ever finer, ever fainter copies of a source: fBm, billow and the ridged multifractal
//! (Musgrave, in Ebert and others, *Texturing and Modeling*).

mod fold;
mod ladder;
mod params;

pub(crate) use ladder::{Ladder, MAX_OCTAVES};
pub use params::{FractalKind, FractalParams};

use crate::block::{RUN, fill_placed, for_each_block, stretch_block, with_scratch};
use crate::lanes::{Scalar, smoothstep};
use crate::{Batch, Interval, NoiseFn, NoiseGradient};
use alloc::boxed::Box;
use fold::{Fold, Means, Octave};

/// Octaves of a source, summed. [`FractalParams`] builds it, as do [`NoiseFn::fbm`],
/// [`NoiseFn::billow`] and [`NoiseFn::ridged`].
///
/// The first octave is the source itself. Each later one is a distant part of the source, shrunk,
/// so no two line up. The amplitudes sum to one, so more octaves never widen the range.
#[derive(Clone, Debug)]
pub struct Fractal<N, const D: usize> {
    source: N,
    /// Whether the source is a periodic kernel, which has a version of itself for each later octave.
    periodic: bool,
    ladder: Box<Ladder<D>>,
    amplitudes: [f32; MAX_OCTAVES],
    fold: Fold,
    means: Means,
}

impl<N: NoiseFn<D>, const D: usize> Fractal<N, D> {
    fn with_source(&self, octave: usize, visit: &mut dyn FnMut(&dyn NoiseFn<D>)) {
        if !(self.periodic
            && octave > 0
            && self.source.with_periodic_octave(self.ladder.frequency(octave), visit))
        {
            visit(&self.source);
        }
    }

    /// How much of an octave shows: all at four samples to a wavelength, and none at two.
    fn presence(&self, octave: usize, footprint: f64) -> f32 {
        match self.source.wavelength() {
            Some(wavelength) if footprint > 0.0 => {
                let samples = wavelength / (self.ladder.frequency(octave) * footprint);
                smoothstep(Scalar, samples as f32 * 0.5 - 1.0)
            }
            _ => 1.0,
        }
    }

    /// `values` is scratch. So is `weights`, which is empty unless the fold is ridged.
    fn fill_blocks(
        &self,
        batch: Batch<'_, D>,
        out: &mut [f32],
        values: &mut [f32],
        weights: &mut [f32],
    ) {
        let mut room = [[0.0; D]; RUN];
        for_each_block(batch, out, &mut |block, sums| {
            let values = &mut values[..sums.len()];
            for index in 0..self.ladder.len() {
                let presence = self.presence(index, block.footprint());
                if presence > 0.0 {
                    self.fill_octave(index, block, &mut room, values);
                } else {
                    values.fill(0.0);
                }
                let fading = (presence < 1.0).then_some((presence, &self.means));
                let octave = Octave { amplitude: self.amplitudes[index], fading };
                self.fold.add_octave(octave, index == 0, values, sums, weights);
            }
        });
    }

    fn fill_octave(
        &self,
        octave: usize,
        block: Batch<'_, D>,
        room: &mut [[f64; D]; RUN],
        out: &mut [f32],
    ) {
        let frequency = self.ladder.frequency(octave);
        let block = block.with_footprint(block.footprint() * frequency);
        if self.ladder.is_rotated() {
            return fill_placed(&self.source, block, out, |point| self.ladder.place(octave, point));
        }
        let block = stretch_block(block, [frequency; D], self.ladder.shift(octave), room);
        self.with_source(octave, &mut |source| source.fill(block, out));
    }
}

impl<N: NoiseFn<D>, const D: usize> NoiseFn<D> for Fractal<N, D> {
    fn sample(&self, point: [f64; D]) -> f32 {
        let mut values = [0.0; MAX_OCTAVES];
        if !self.periodic && self.ladder.len() > 1 {
            self.source.sample_octaves(point, &self.ladder, &mut values);
        } else {
            for (octave, value) in values[..self.ladder.len()].iter_mut().enumerate() {
                let point = self.ladder.place(octave, point);
                self.with_source(octave, &mut |source| *value = source.sample(point));
            }
        }
        self.fold.total(&values[..self.ladder.len()], &self.amplitudes)
    }

    fn fill(&self, batch: Batch<'_, D>, out: &mut [f32]) {
        with_scratch(out.len(), |values| match self.fold {
            Fold::Ridged { .. } => {
                with_scratch(out.len(), |weights| self.fill_blocks(batch, out, values, weights));
            }
            _ => self.fill_blocks(batch, out, values, &mut []),
        });
    }

    fn bounds(&self) -> Interval {
        self.fold.bounds(self.source.bounds(), &self.means, &self.amplitudes[..self.ladder.len()])
    }

    fn wavelength(&self) -> Option<f64> {
        self.source.wavelength()
    }
}

impl<N: NoiseGradient<D>, const D: usize> NoiseGradient<D> for Fractal<N, D> {
    fn sample_gradient(&self, point: [f64; D]) -> (f32, [f32; D]) {
        let octaves = (0..self.ladder.len()).map(|octave| {
            let point = self.ladder.place(octave, point);
            let (value, slope) = match octave {
                0 => self.source.sample_gradient(point),
                _ => self.source.octave_gradient(self.ladder.frequency(octave), point),
            };
            (value, self.ladder.pull_back(octave, slope))
        });
        self.fold.total_with_gradient(octaves, &self.amplitudes)
    }
}
