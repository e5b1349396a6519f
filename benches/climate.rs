//! Solving and reading a planet's climate, and a chunk's rain shadow.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use cuesta::biome::{CirculationParams, RainShadowParams};
use cuesta::heightfield::Context;
use cuesta::noise::{Batch, NoiseFn, Perlin, Seed, direction_at};

const SIDE: u32 = 129;

fn planet(c: &mut Criterion) {
    let ground = Perlin::<3>::new(Seed::new(1), 5e6).unwrap().fbm(6).unwrap().scale(6000.0);
    let circulation = CirculationParams::default().build().unwrap();
    let solve = || circulation.solve(&ground, 6.371e6, 600.0, &mut Context::new()).unwrap();
    let mut group = c.benchmark_group("circulation");
    group.sample_size(10).bench_function("solve", |b| b.iter(solve));

    let point = |n: u32| direction_at(f64::from(n / SIDE) * 1e-3, f64::from(n % SIDE) * 1e-3);
    let (climate, points) = (solve(), Vec::from_iter((0..SIDE * SIDE).map(point)));
    let (batch, mut out) = (Batch::points(&points), vec![0.0; points.len()]);
    group.throughput(Throughput::Elements(points.len() as u64));
    group.bench_function("runoff", |b| b.iter(|| climate.runoff().fill(batch, &mut out)));
    group.bench_function("seasons", |b| {
        b.iter(|| climate.for_each_at_sea_level(batch, |at, year| out[at] = year.summer_rain()));
    });
}

fn rain_shadow(c: &mut Criterion) {
    let ground = Perlin::new(Seed::new(1), 5e4).unwrap().fbm(12).unwrap().scale(2000.0);
    let rain = RainShadowParams::default().direction(0.4).build(ground, None).unwrap();
    let axis = Vec::from_iter((0..SIDE).map(|n| f64::from(n) * 2.0));
    let (chunk, mut out) = (Batch::grid([&axis, &axis]), vec![0.0; axis.len() * axis.len()]);
    c.bench_function("rain-shadow/chunk", |b| b.iter(|| rain.fill(chunk, &mut out)));
}

criterion_group!(benches, planet, rain_shadow);
criterion_main!(benches);
