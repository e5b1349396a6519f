//! What a user of the crate can observe.

mod bad_input;
mod craters;
mod gullies;
mod hillsides;
mod laws;
mod outcrops;
mod plates;
mod spheres;

use cuesta_landform::noise::{Batch, NoiseFn, Perlin, Seed, direction_at, from_fn};
use cuesta_landform::{Gullies, GulliesParams, Hillside, Outcrops, OutcropsParams};

const SEED: Seed = Seed::new(7);

/// Most of it is steep, and some is level.
fn mountains<const D: usize>() -> impl NoiseFn<D>
where
    Perlin<D>: NoiseFn<D>,
{
    Perlin::<D>::new(SEED, 1500.0).unwrap().scale(1100.0)
}

/// A plane that rises to the east.
fn ramp(degrees: f64) -> impl NoiseFn<2> {
    let slope = libm::tan(degrees.to_radians());
    from_fn(move |[x, _]: [f64; 2]| (slope * x) as f32)
}

fn gullies<const D: usize>(hillside: Hillside<'_, D>) -> Gullies<'_, D> {
    GulliesParams::default().build(SEED, hillside).unwrap()
}

fn outcrops<const D: usize>(hillside: Hillside<'_, D>) -> Outcrops<'_, D> {
    OutcropsParams::default().build(SEED, hillside).unwrap()
}

/// Coordinates that are centred on zero.
fn axis(len: usize, spacing: f64) -> Vec<f64> {
    (0..len).map(|index| (index as f64 - (len / 2) as f64) * spacing).collect()
}

/// Points that are evenly spread over a sphere.
fn spiral(count: u32, radius: f64) -> Vec<[f64; 3]> {
    let point = |index: u32| {
        let latitude = libm::asin((2.0 * f64::from(index) + 1.0) / f64::from(count) - 1.0);
        direction_at(latitude, f64::from(index) * 2.399_963).map(|part| part * radius)
    };
    (0..count).map(point).collect()
}

fn fill<const D: usize>(noise: &dyn NoiseFn<D>, batch: Batch<'_, D>) -> Vec<f32> {
    let mut values = vec![f32::NAN; batch.len()];
    noise.fill(batch, &mut values);
    values
}

/// A square map around the origin, with all its detail.
fn map(noise: &dyn NoiseFn<2>, side: usize, spacing: f64) -> Vec<f32> {
    let axis = axis(side, spacing);
    fill(noise, Batch::grid([&axis, &axis]))
}

fn minus(a: &[f32], b: &[f32]) -> Vec<f32> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values
        .into_iter()
        .fold((0.0, 0), |(sum, count), value| (sum + f64::from(value), count + 1));
    assert!(count > 0);
    (sum / f64::from(count)) as f32
}

fn rms(values: impl IntoIterator<Item = f32>) -> f32 {
    mean(values.into_iter().map(|value| value * value)).sqrt()
}

/// The value that a `share` of `values` lie below.
fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f32::total_cmp);
    values[((values.len() - 1) as f32 * share) as usize]
}

/// Checks that the ground has no step along a `path` of some `metres`. A cliff's height shrinks as the stride
/// across it does, and a step's does not. So the strides that differ most from their neighbours are halved again
/// and again.
#[track_caller]
fn assert_no_step<const D: usize>(
    noise: &dyn NoiseFn<D>,
    metres: f64,
    path: impl Fn(f64) -> [f64; D],
) {
    const STRIDE: f64 = 0.05;
    let points = Vec::from_iter((0..(metres / STRIDE) as u32).map(|n| path(f64::from(n) * STRIDE)));
    let heights = fill(noise, Batch::points(&points));
    let rises = minus(&heights[1..], &heights);
    let jump = |n: usize| (2.0 * rises[n] - rises[n - 1] - rises[n + 1]).abs();
    let mut strides = Vec::from_iter(1..rises.len() - 1);
    strides.sort_by(|&a, &b| jump(b).total_cmp(&jump(a)));
    for &n in &strides[..300] {
        let rise = |[from, to]: [f64; 2]| (noise.sample(path(to)) - noise.sample(path(from))).abs();
        let last = (0..10).fold([n, n + 1].map(|n| n as f64 * STRIDE), |[from, to], _| {
            let halves = [[from, (from + to) / 2.0], [(from + to) / 2.0, to]];
            halves[usize::from(rise(halves[1]) > rise(halves[0]))]
        });
        assert!(rise(last) < 0.02, "{} m at {:?}", rise(last), path(last[0]));
    }
}
