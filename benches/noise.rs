//! Each kind of noise, on a grid, on a list of points and one call at a time.

use criterion::{Criterion, Throughput};
use cuesta::noise::*;
use std::hint::black_box;

const SEED: Seed = Seed::new(1);
const WAVELENGTH: f64 = 64.0;
/// 256², 64 x 32², and 16⁴.
const LEN: usize = 65_536;

fn bench<const D: usize>(criterion: &mut Criterion, name: &str, noise: impl NoiseFn<D>) {
    let axis: Vec<f64> = (0..256).map(f64::from).collect();
    let sides = [&[256, 256][..], &[64, 32, 32], &[16; 4]][D - 2];
    let grid = Batch::grid(std::array::from_fn(|a| &axis[..sides[a]]));
    let coordinate = |index: usize| SEED.indexed(index as u64).value() as f64 * 1e-15;
    let points: Vec<[f64; D]> =
        (0..LEN).map(|point| std::array::from_fn(|a| coordinate(point * D + a))).collect();
    let mut out = vec![0.0; LEN];

    let mut group = criterion.benchmark_group(format!("{name}-{D}d"));
    group.throughput(Throughput::Elements(LEN as u64));
    group.bench_function("grid", |b| b.iter(|| noise.fill(grid, black_box(&mut out))));
    group.bench_function("points", |b| {
        b.iter(|| noise.fill(Batch::points(&points), black_box(&mut out)))
    });
    group.bench_function("single", |b| {
        b.iter(|| {
            out.iter_mut()
                .zip(&points)
                .for_each(|(out, point)| *out = noise.sample(*black_box(point)))
        });
    });
}

fn main() -> Result<(), Error> {
    let c = &mut Criterion::default().configure_from_args();
    let (perlin, worley) = (Perlin::<2>::new(SEED, WAVELENGTH)?, WorleyParams::default());
    bench(c, "perlin", perlin);
    bench(c, "perlin", Perlin::<3>::new(SEED, WAVELENGTH)?);
    bench(c, "perlin", Perlin::<4>::new(SEED, WAVELENGTH)?);
    bench(c, "simplex", Simplex::<2>::new(SEED, WAVELENGTH)?);
    bench(c, "simplex", Simplex::<3>::new(SEED, WAVELENGTH)?);
    bench(c, "simplex", Simplex::<4>::new(SEED, WAVELENGTH)?);
    bench(c, "value", Value::<2>::new(SEED, WAVELENGTH)?);
    bench::<2>(c, "worley", worley.build(SEED, WAVELENGTH)?);
    bench::<3>(c, "worley", worley.build(SEED, WAVELENGTH)?);
    bench::<2>(c, "worley-f2", worley.feature(Feature::F2).build(SEED, WAVELENGTH)?);
    bench::<2>(c, "worley-edge", worley.feature(Feature::EdgeDistance).build(SEED, WAVELENGTH)?);
    bench::<2>(c, "smooth-voronoi", SmoothVoronoiParams::default().build(SEED, WAVELENGTH)?);
    bench(c, "fbm", perlin.fbm(6)?);
    bench(c, "ridged", perlin.ridged(6)?);
    bench(c, "warp", perlin.warp([perlin.scale(30.0), perlin.scale(-20.0)]));
    bench(c, "power", perlin.power(1.7)?);
    let keys = [[-1.0, 0.0], [-0.2, 0.1], [0.0, 0.2], [0.3, 0.8], [1.0, 1.0]];
    bench(c, "curve", perlin.curve(Curve::new(&keys, Interpolation::Smooth)?));
    c.final_summary();
    Ok(())
}
