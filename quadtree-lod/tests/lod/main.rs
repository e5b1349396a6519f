//! What an engine can observe.

mod bad_input;
mod bands;
mod culling;
mod detail;
mod engine;
mod failures;
mod flights;
mod geometry;
mod one_call;
mod rebuilds;

use cuesta_noise_core::Interval;
use cuesta_quadtree_lod::{RegularTree, RegularTreeParams, Shape, Viewer};
use proptest::test_runner::{Config, RngSeed};

const EARTH: f64 = 6_371_000.0;

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn earth() -> RegularTree {
    let heights = Interval::new(-9000.0, 9000.0);
    RegularTreeParams::default().build(Shape::Planet { radius: EARTH }, heights).unwrap()
}

fn at(position: [f64; 3]) -> Viewer {
    Viewer::new(position).unwrap()
}

fn length(vector: [f64; 3]) -> f64 {
    vector.iter().map(|part| part * part).sum::<f64>().sqrt()
}

fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    length([0, 1, 2].map(|i| a[i] - b[i]))
}

fn scaled(direction: [f64; 3], to: f64) -> [f64; 3] {
    direction.map(|part| part / length(direction) * to)
}
