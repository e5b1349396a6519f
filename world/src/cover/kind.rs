//! What the kinds of cover have in common.

use super::coats::Coats;
use super::maps::Maps;
use crate::Error;
use crate::biome::{Factor, Koppen};
use crate::domain::Samples;
use crate::heightfield::Context;
use alloc::string::String;
use alloc::vec::Vec;

/// One of a world's biomes.
#[derive(Clone, Debug, PartialEq)]
pub struct Biome {
    name: String,
    colour: [f32; 3],
}

impl Biome {
    /// Its name in the recipe.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A typical colour, in linear light, for a map or its legend.
    pub fn colour(&self) -> [f32; 3] {
        self.colour
    }

    /// Whether it is one of Köppen's classes, and its symbol starts with `letters`, as `Dfb` does with `D` and `Df`.
    pub(crate) fn is_within(&self, letters: &str) -> bool {
        !letters.is_empty()
            && self.name.starts_with(letters)
            && Koppen::ALL.iter().any(|class| class.name() == self.name)
    }
}

/// The biomes that have these names and colours.
pub(super) fn biomes(
    names: impl Iterator<Item = impl Into<String>>,
    colours: impl Iterator<Item = [f32; 3]>,
) -> Vec<Biome> {
    names.zip(colours).map(|(name, colour)| Biome { name: name.into(), colour }).collect()
}

/// A way of giving the ground its biomes and colours.
pub(super) trait CoverKind: Send + Sync {
    fn biomes(&self) -> Vec<Biome>;

    /// Whether it reads `factor`. A survey for plants leaves out the climate if that is not read.
    fn uses(&self, _factor: Factor) -> bool {
        false
    }

    /// Whether it changes with time alone, and reads none of the maps. It can then be painted again over a
    /// mesh that is already built.
    fn moves(&self) -> bool {
        false
    }

    /// Fills in the weights of `maps`, and its colours unless it has no room for them, with `coats` over them.
    /// `elapsed` is the seconds since the world's time.
    fn paint(
        &self,
        samples: Samples<'_>,
        elapsed: f64,
        coats: &Coats,
        maps: &mut Maps,
        cx: &mut Context<'_>,
    ) -> Result<(), Error>;
}
