//! What features, roads and edits leave for the cover and the plants to honour, besides the ground.

use crate::Error;
use crate::domain::{Disc, Field};
use crate::spec::unknown;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;

#[derive(Clone, Default)]
pub(crate) struct Works {
    /// The ground as the finish left it, once a later stage may have moved it.
    pub(crate) natural_ground: Option<Field>,
    /// The names of the world's biomes, which features know by their places.
    pub(crate) biomes: Vec<String>,
    /// Each coat goes over those before it. The weights within one sum to 1 at most.
    pub(crate) coats: Vec<Vec<Paint>>,
    /// No plant stands where one of these is over a half.
    pub(crate) clearings: Vec<Field>,
    pub(crate) alterations: Vec<Alteration>,
    /// For [`World::warnings`](crate::World::warnings).
    pub(crate) warnings: Vec<String>,
    /// The [`Features`](crate::earthworks::Features) of the world's domain, which sites and roads go round.
    pub(crate) features: Option<Arc<dyn Any + Send + Sync>>,
}

/// A biome that is laid over the classifier's.
#[derive(Clone)]
pub(crate) struct Paint {
    pub(crate) biome: String,
    /// The key that names the biome, to blame if there is no such one.
    pub(crate) key: String,
    /// From 0 to 1.
    pub(crate) weight: Field,
}

impl Paint {
    /// The error for a `key` that paints the biome `name`, which is not among the `known` ones.
    pub(crate) fn unknown_biome<'a>(
        key: &str,
        name: &str,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Error {
        let error = unknown(key, name, known);
        error.reworded(
            error.value(),
            format_args!("{}, or a new one in `biomes.colours`", error.allowed()),
        )
    }
}

/// A stage on whose ground the natural plants are judged again. One that clears all that it moves needs none.
#[derive(Clone)]
pub(crate) struct Alteration {
    /// The ground before the stage, and after it.
    pub(crate) grounds: [Field; 2],
    /// Which of the coats is its own.
    pub(crate) coat: usize,
    /// The most that it may do in a disc, at full detail.
    pub(crate) effect_in: Arc<dyn Fn(Disc) -> Effect + Send + Sync>,
}

/// Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    None,
    Ground,
    Paint,
}

impl Works {
    /// Notes a stage that turns the first of `grounds` into the second, and paints `coat`.
    pub(crate) fn add_alteration(
        &mut self,
        grounds: [Field; 2],
        coat: Vec<Paint>,
        effect_in: impl Fn(Disc) -> Effect + Send + Sync + 'static,
    ) {
        let effect_in = Arc::new(effect_in);
        self.alterations.push(Alteration { grounds, coat: self.coats.len(), effect_in });
        self.coats.push(coat);
    }

    /// The most that any alteration may do in `disc`.
    pub(crate) fn effect_in(&self, disc: Disc) -> Effect {
        self.alterations.iter().map(|each| (each.effect_in)(disc)).max().unwrap_or(Effect::None)
    }
}
