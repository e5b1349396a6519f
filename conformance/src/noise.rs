//! The cases for `noise-core`.

use crate::Hashes;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::array;
use cuesta::noise::*;

const SEED: Seed = Seed::new(0xC0FF_EE00_DEAD_BEEF);

/// Hashes a grid across the origin, the same faded, a list of distant points, and some of those
/// one at a time. The lengths leave a tail at every vector width.
fn survey<const D: usize>(hashes: &mut Hashes, name: &str, noise: impl NoiseFn<D>) {
    let axis: Vec<f64> = (-35..36).map(|i| f64::from(i) * 1.3).collect();
    let grid = Batch::grid(array::from_fn(|a| &axis[[0, 31, 34, 35][a]..[71, 40, 36, 37][a]]));
    let mut points = distant::<D>(77);
    points.extend([[0.0; D], [-0.0; D], [1e-300; D], [-1e30; D], [f64::MAX; D]]);
    let mut values = Vec::new();
    for batch in [grid, grid.with_footprint(2.6), Batch::points(&points)] {
        let mut out = vec![0.0; batch.len()];
        noise.fill(batch, &mut out);
        values.extend(out);
    }
    values.extend(points[65..].iter().map(|&point| noise.sample(point)));
    hashes.record(format_args!("noise/{D}d/{name}"), values);
}

fn distant<const D: usize>(len: usize) -> Vec<[f64; D]> {
    let coordinate = |index: usize| SEED.indexed(index as u64).value().cast_signed() as f64 * 1e-10;
    (0..len).map(|point| array::from_fn(|a| coordinate(point * D + a))).collect()
}

fn with_gradient<const D: usize>(hashes: &mut Hashes, name: &str, noise: impl NoiseGradient<D>) {
    let slopes = distant(20).into_iter().flat_map(|point| noise.sample_gradient(point).1);
    hashes.record(format_args!("noise/{D}d/{name}/gradient"), slopes);
    survey(hashes, name, noise);
}

fn lattices<const D: usize>(hashes: &mut Hashes) -> Result<(), Error>
where
    Perlin<D>: NoiseFn<D>,
    Simplex<D>: NoiseFn<D>,
    Value<D>: NoiseFn<D>,
    Sine<D>: NoiseFn<D>,
{
    let perlin = Perlin::new(SEED, 21.0)?;
    with_gradient(hashes, "perlin", perlin);
    with_gradient(hashes, "simplex", Simplex::new(SEED, 21.0)?);
    with_gradient(hashes, "value", Value::new(SEED, 21.0)?);
    with_gradient(hashes, "fbm", perlin.fbm(6)?);
    with_gradient(hashes, "billow", perlin.billow(4)?);
    with_gradient(hashes, "ridged", perlin.ridged(5)?);
    with_gradient(
        hashes,
        "rotated",
        FractalParams::default().octaves(3).rotate(true).build(perlin)?,
    );
    with_gradient(hashes, "periodic", perlin.periodic([50.0; D])?.fbm(3)?);
    survey(hashes, "sine", Sine::new(21.0, array::from_fn(|a| 1.0 - a as f64 * 0.7), 0.4)?);
    Ok(())
}

fn cells<const D: usize>(hashes: &mut Hashes) -> Result<(), Error>
where
    Worley<D>: NoiseFn<D>,
    SmoothVoronoi<D>: NoiseFn<D>,
{
    let params = WorleyParams::default();
    for feature in [Feature::F1, Feature::F2, Feature::F2MinusF1, Feature::CellValue] {
        for metric in [Metric::Euclidean, Metric::Manhattan, Metric::Chebyshev] {
            let noise = params.feature(feature).metric(metric).build::<D>(SEED, 6.0)?;
            survey(hashes, &format!("worley/{feature:?}/{metric:?}"), noise);
        }
    }
    survey(hashes, "worley/EdgeDistance", params.feature(Feature::EdgeDistance).build(SEED, 6.0)?);
    survey(hashes, "worley/periodic", params.jitter(0.7).build(SEED, 6.0)?.periodic([30.0; D])?);
    survey(hashes, "smooth-voronoi", SmoothVoronoiParams::default().build(SEED, 6.0)?);
    Ok(())
}

fn combinators(hashes: &mut Hashes) -> Result<(), Error> {
    let (a, b) = (Perlin::<2>::new(SEED.named("a"), 17.0)?, Simplex::new(SEED.indexed(1), 29.0)?);
    let keys = [[-0.7, 3.0], [-0.1, 0.0], [0.1, -0.0], [0.6, 8.0]];
    survey(hashes, "arithmetic", a.add(b).multiply(a).scale(-2.5).offset(0.1).abs());
    // Zeros of both signs meet here, which is where processors' own minimum and maximum differ.
    let zeros = a.multiply(constant(0.0));
    survey(hashes, "min-max", zeros.min(b.multiply(zeros)).max(b.clamp(-0.0, 0.3)?.multiply(a)));
    survey(hashes, "mix", a.mix(b, b));
    survey(hashes, "select", a.select(b, a, 0.1, 0.2)?.select(b, b, 0.3, 0.0)?);
    survey(hashes, "power", a.power(0.4)?.add(b.power(9.0)?));
    survey(hashes, "terrace", a.scale(50.0).terrace(7.0, 0.4)?);
    survey(hashes, "curve/linear", a.curve(Curve::new(&keys, Interpolation::Linear)?));
    survey(hashes, "curve/smooth", a.curve(Curve::new(&keys, Interpolation::Smooth)?));
    survey(hashes, "warp", a.warp([b.scale(9.0), b.scale(-4.0)]));
    survey(hashes, "transform", a.stretch([3.0, 0.7])?.translate([0.1, -9.0])?);
    survey::<2>(hashes, "time", Perlin::<3>::new(SEED, 17.0)?.at_time(3.3));
    survey(hashes, "torus", Torus::new(Simplex::new(SEED, 17.0)?, [60.0, 45.0])?);
    Ok(())
}

pub(crate) fn run(hashes: &mut Hashes) -> Result<(), Error> {
    lattices::<2>(hashes)?;
    lattices::<3>(hashes)?;
    lattices::<4>(hashes)?;
    cells::<2>(hashes)?;
    cells::<3>(hashes)?;
    combinators(hashes)
}
