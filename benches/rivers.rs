//! Endless rivers: a first chunk from cold, chunks while travelling, and a chunk that is cached.

use criterion::{Criterion, SamplingMode};
use cuesta::erosion::{Cache, EndlessRivers, EndlessRiversParams, Quantity};
use cuesta::heightfield::{Grid, Region};
use cuesta::noise::{Error, NoiseFn, Perlin, Seed, constant};

const CACHE: usize = 256 << 20;
const SPACING: f64 = 2.0;

/// Mostly land, so that there are channels to cut.
fn landscape() -> Result<EndlessRivers, Error> {
    let seed = Seed::new(1);
    let base = Perlin::new(seed, 150_000.0)?.fbm(16)?.scale(2000.0).add(constant(500.0));
    EndlessRiversParams::default().build(seed, base, Some(0.0))
}

fn chunk(rivers: &EndlessRivers, cache: &Cache, east: i64, out: &mut Grid) {
    let region = Region::chunk([east, 0], 128, SPACING).expect("the chunk is near the origin");
    region.fill(&rivers.view(Quantity::Height, cache), SPACING, out.view_mut());
}

fn main() -> Result<(), Error> {
    let mut criterion = Criterion::default().configure_from_args();
    let (rivers, mut out) = (landscape()?, Grid::filled([129, 129], 0.0)?);
    let mut group = criterion.benchmark_group("rivers");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.bench_function("cold", |b| b.iter(|| chunk(&rivers, &Cache::new(CACHE), 0, &mut out)));

    let (cache, mut east) = (Cache::new(CACHE), 0);
    group.bench_function("cached", |b| b.iter(|| chunk(&rivers, &cache, 0, &mut out)));
    group.bench_function("travelling", |b| {
        b.iter(|| {
            east += 1;
            chunk(&rivers, &cache, east, &mut out);
        });
    });
    group.finish();
    criterion.final_summary();
    Ok(())
}
