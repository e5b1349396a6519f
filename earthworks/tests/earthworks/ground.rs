//! Ground and places that the tests share.

use cuesta_earthworks::Datum;
use cuesta_earthworks::noise::{Batch, NoiseFn, Perlin, Seed, Stream};

pub(crate) const RADIUS: f64 = 4000.0;

/// Hills with slopes of up to about 60%.
pub(crate) fn hills() -> impl NoiseFn<2> {
    Perlin::<2>::new(Seed::new(7), 500.0).unwrap().fbm(6).unwrap().scale(120.0)
}

pub(crate) fn round_hills() -> impl NoiseFn<3> {
    Perlin::<3>::new(Seed::new(7), 500.0).unwrap().fbm(6).unwrap().scale(120.0)
}

pub(crate) fn globe() -> Datum<3> {
    Datum::sphere(RADIUS).unwrap()
}

/// The point of the globe in a direction.
pub(crate) fn on_globe(direction: [f64; 3]) -> [f64; 3] {
    direction.map(|part| part * RADIUS / distance(direction, [0.0; 3]))
}

pub(crate) fn distance<const D: usize>(a: [f64; D], b: [f64; D]) -> f64 {
    (0..D).map(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis])).sum::<f64>().sqrt()
}

pub(crate) fn between(stream: &mut Stream, low: f64, high: f64) -> f64 {
    low + (high - low) * stream.fraction()
}

pub(crate) fn axis(start: f64, step: f64, count: usize) -> Vec<f64> {
    (0..count).map(|index| start + step * index as f64).collect()
}

pub(crate) fn values<const D: usize>(noise: &impl NoiseFn<D>, batch: Batch<'_, D>) -> Vec<f32> {
    let mut out = vec![0.0; batch.len()];
    noise.fill(batch, &mut out);
    out
}

pub(crate) fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

/// The greatest grade of `ground` along a line.
pub(crate) fn steepest<const D: usize>(ground: &impl NoiseFn<D>, line: &[[f64; D]]) -> f64 {
    let heights = values(ground, Batch::points(line));
    let grade = |at: usize| {
        f64::from(heights[at] - heights[at - 1]).abs() / distance(line[at], line[at - 1])
    };
    (1..line.len()).map(grade).max_by(f64::total_cmp).unwrap()
}

/// Points about half a metre apart along a polyline.
pub(crate) fn walk<const D: usize>(corners: &[[f64; D]]) -> Vec<[f64; D]> {
    let mut line = Vec::new();
    for ends in corners.windows(2) {
        let steps = (distance(ends[0], ends[1]) * 2.0).ceil();
        let at =
            |share: f64| std::array::from_fn(|a| ends[0][a] + (ends[1][a] - ends[0][a]) * share);
        line.extend((0..steps as usize).map(|step| at(step as f64 / steps)));
    }
    line
}
