//! Biomes that are painted over the natural ones, by features, roads and players.

use super::kind::Biome;
use crate::Error;
use crate::domain::{Field, Samples};
use crate::layers::Paint;
use crate::noise::math::max;
use alloc::vec::Vec;

/// Each coat's biomes, by their places among the world's, and their weights.
pub(super) struct Coats(Vec<Vec<(usize, Field)>>);

#[derive(Default)]
pub(super) struct Scratch {
    /// The weights of those of a coat's biomes that show.
    shares: Vec<(usize, Vec<f32>)>,
}

impl Coats {
    pub(super) fn new(coats: &[Vec<Paint>], biomes: &[Biome]) -> Result<Self, Error> {
        let numbered = |Paint { biome, key, weight }: &Paint| {
            let number = biomes.iter().position(|known| known.name() == biome);
            let number = number
                .ok_or_else(|| Paint::unknown_biome(key, biome, biomes.iter().map(Biome::name)))?;
            Ok((number, weight.clone()))
        };
        let coats = coats.iter().map(|coat| coat.iter().map(numbered).collect());
        coats.collect::<Result<_, _>>().map(Self)
    }

    /// Paints `weights`, which has a map of `samples` for each biome. `tint` is told each sample that a coat covers, the
    /// share of it that shows through, and then each biome that covers it with its share.
    pub(super) fn apply(
        &self,
        samples: Samples<'_>,
        weights: &mut [f32],
        Scratch { shares }: &mut Scratch,
        mut tint: impl FnMut(usize, f32, &mut dyn Iterator<Item = (usize, f32)>),
    ) -> Result<(), Error> {
        let len = samples.len();
        for coat in &self.0 {
            let mut shown = 0;
            for (biome, weight) in coat {
                shares.resize_with(shares.len().max(shown + 1), Default::default);
                shares[shown].0 = *biome;
                samples.fill(weight, &mut shares[shown].1)?;
                shown +=
                    usize::from(shares[shown].1.iter().fold(false, |any, &it| any | (it > 0.0)));
            }
            if shown == 0 {
                continue;
            }
            for at in 0..len {
                let paints = || shares[..shown].iter().map(|(biome, map)| (*biome, map[at]));
                let covered: f32 = paints().map(|(_, share)| share).sum();
                if covered > 0.0 {
                    let through = max(1.0 - covered, 0.0);
                    weights[at..].iter_mut().step_by(len).for_each(|weight| *weight *= through);
                    paints().for_each(|(biome, share)| weights[biome * len + at] += share);
                    tint(at, through, &mut paints());
                }
            }
        }
        Ok(())
    }
}
