//! Endless rivers: the laws, the way that water runs, its banks, and the settings.

mod banks;
mod keeping;
mod laws;
mod memory;
mod planet;
mod prefetch;
mod properties;
mod settings;
mod shores;
mod threads;
mod water;

use cuesta_erosion::{Cache, EndlessRivers, EndlessRiversParams, Quantity};
use cuesta_heightfield::{Grid, Region};
use cuesta_noise_core::{Batch, NoiseFn, Perlin, Seed};

const QUANTITIES: [Quantity; 5] =
    [Quantity::Height, Quantity::Flow, Quantity::Water, Quantity::East, Quantity::South];

/// Continents with hills on them, whose features are about `size` metres across.
fn land(size: f64) -> impl NoiseFn<2> {
    let noise = Perlin::new(Seed::new(3), size).unwrap().fbm(11).unwrap();
    noise.scale(size as f32 / 120.0).add(cuesta_noise_core::constant(size as f32 / 1200.0))
}

/// Settings with only two eroded levels, which are quick from cold.
fn small() -> EndlessRiversParams {
    EndlessRiversParams::default().basin_size(3400.0).river_catchment(1e5).river_width(6.0)
}

/// The same, with the newer defaults.
fn small_v2() -> EndlessRiversParams {
    EndlessRiversParams::v2().basin_size(3400.0).river_catchment(1e5).river_width(6.0)
}

fn small_world() -> EndlessRivers {
    small().build(Seed::new(1), land(6000.0), Some(0.0)).unwrap()
}

fn roomy() -> Cache {
    Cache::new(256 << 20)
}

fn filled(noise: &impl NoiseFn<2>, region: Region, footprint: f64) -> Vec<f32> {
    let mut grid = Grid::filled(region.size(), 0.0).unwrap();
    region.fill(noise, footprint, grid.view_mut());
    grid.into_inner()
}

fn at(noise: &impl NoiseFn<2>, point: [f64; 2], footprint: f64) -> f32 {
    let mut out = [0.0];
    noise.fill(Batch::points(&[point]).with_footprint(footprint), &mut out);
    out[0]
}

fn key([x, _, z]: [f64; 3]) -> [u64; 2] {
    [x, z].map(f64::to_bits)
}

fn length(a: [f64; 3], b: [f64; 3]) -> f64 {
    libm::hypot(a[0] - b[0], a[2] - b[2])
}

fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}
