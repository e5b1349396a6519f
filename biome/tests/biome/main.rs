//! What a user of the crate can observe.

mod circulation;
mod classifier;
mod climate;
mod koppen;
mod lakes;
mod palette;
mod rain_shadow;
mod response;
mod slices;

use cuesta_biome::{Classifier, Conditions, Factor};
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The weights at each sample, given each factor's values.
fn weights(classifier: &Classifier, factors: &[(Factor, &[f32])]) -> Vec<Vec<f32>> {
    let conditions =
        factors.iter().fold(Conditions::new(), |all, &(factor, values)| all.with(factor, values));
    let len = factors[0].1.len();
    let mut maps = vec![f32::NAN; len * classifier.biomes()];
    classifier.weigh(&conditions, &mut maps).unwrap();
    (0..len).map(|sample| maps.chunks(len).map(|map| map[sample]).collect()).collect()
}

/// The largest change of any part from one item to the next.
fn largest_step(items: &[impl AsRef<[f32]>]) -> f32 {
    let steps = items
        .windows(2)
        .flat_map(|pair| pair[0].as_ref().iter().zip(pair[1].as_ref()).map(|(a, b)| (a - b).abs()));
    steps.max_by(f32::total_cmp).unwrap()
}
