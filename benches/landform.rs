//! Each landform, on a chunk and on scattered points, beside five octaves of simplex noise.

use criterion::{Criterion, Throughput};
use cuesta::landform::{CratersParams, GulliesParams, Hillside, OutcropsParams, PlatesParams};
use cuesta::noise::{Batch, Error, NoiseFn, Perlin, Seed, Simplex};
use std::hint::black_box;

const SEED: Seed = Seed::new(1);
const SIDE: usize = 128;
const RADIUS: f64 = 1e6;

fn main() -> Result<(), Error> {
    let mut criterion = Criterion::default().configure_from_args();
    // One octave, so that the time is the landform's. Nearly all of it is steep enough to be shaped.
    let (flat, solid) =
        (Perlin::new(SEED, 2000.0)?.scale(2000.0), Perlin::new(SEED, 2000.0)?.scale(2000.0));
    let (gullies, outcrops) = (GulliesParams::default(), OutcropsParams::default());

    let axis: Vec<f64> = (0..SIDE).map(|index| index as f64 * 2.0).collect();
    let grid = Batch::grid([&axis, &axis]);
    // Over 18 km, so that no two neighbours in the list share any work.
    let coordinate = |index: usize| SEED.indexed(index as u64).value() as f64 * 1e-15;
    let points: Vec<_> =
        (0..grid.len()).map(|n| [coordinate(2 * n), coordinate(2 * n + 1)]).collect();
    let patch: Vec<_> = grid.iter().map(|[x, z]| [x, RADIUS, z]).collect();
    let mut out = vec![0.0; grid.len()];

    let mut group = criterion.benchmark_group("landform");
    group.throughput(Throughput::Elements(grid.len() as u64));
    for (name, noise) in [
        ("simplex", Simplex::new(SEED, 100.0)?.fbm(5)?.boxed()),
        ("gullies", gullies.build(SEED, Hillside::new(flat))?.boxed()),
        ("outcrops", outcrops.build(SEED, Hillside::new(flat))?.boxed()),
        ("craters", CratersParams::default().build(SEED)?.boxed()),
    ] {
        for (form, batch) in [("points", Batch::points(&points)), ("grid", grid)] {
            group.bench_function(format!("{name}/{form}"), |b| {
                b.iter(|| noise.fill(batch, black_box(&mut out)))
            });
        }
    }
    for (name, noise) in [
        ("gullies", gullies.build(SEED, Hillside::on_sphere(solid, RADIUS))?.boxed()),
        ("outcrops", outcrops.build(SEED, Hillside::on_sphere(solid, RADIUS))?.boxed()),
        ("craters", CratersParams::default().build_on_sphere(SEED, RADIUS)?.boxed()),
        ("plates", PlatesParams::default().build(SEED, RADIUS)?.boxed()),
    ] {
        group.bench_function(format!("{name}/sphere"), |b| {
            b.iter(|| noise.fill(Batch::points(&patch), black_box(&mut out)))
        });
    }
    group.throughput(Throughput::Elements(1)).sample_size(10);
    group
        .bench_function("plates/build", |b| b.iter(|| PlatesParams::default().build(SEED, RADIUS)));
    group.finish();
    criterion.final_summary();
    Ok(())
}
