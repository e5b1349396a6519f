//! What the program gives a recipe, by name.

use super::heightmaps::{Placement, StoredMap};
use crate::biome::{Classifier, Palette};
use crate::domain::Shared;
use crate::heightfield::{Agent, Region, Smooth};
use crate::scatter::{Class, JitteredGrid, Sampler};
use crate::spec::{Spec, unknown};
use crate::{Error, ErrorKind};
use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;

/// What was given for a layer.
pub(crate) enum Supplied {
    Noise(Shared<2>),
    Solid(Shared<3>),
    Heightmap(StoredMap),
}

/// A program's own [`Feature`](crate::earthworks::Feature), in two dimensions or three.
pub(crate) type OwnFeature = Box<dyn Any + Send + Sync>;

#[derive(Default)]
pub(crate) struct Inputs {
    pub(crate) layers: BTreeMap<String, Supplied>,
    pub(crate) agents: BTreeMap<String, Arc<dyn Agent>>,
    /// By the name of the group of plants.
    pub(crate) samplers: BTreeMap<String, Arc<dyn Sampler<2>>>,
    /// What stands on a sampler's sites, in a world that has no recipe to say.
    pub(crate) classes: BTreeMap<String, Class>,
    pub(crate) features: Vec<OwnFeature>,
    /// The biomes of such a world.
    pub(crate) biomes: Option<OwnBiomes>,
}

/// A program's own classifier, with a name and colours for each of its biomes.
#[derive(Clone)]
pub(crate) struct OwnBiomes {
    pub(crate) classifier: Classifier,
    pub(crate) palette: Palette,
    pub(crate) names: Vec<String>,
}

impl Inputs {
    /// Level ground, the narrowest blur, and a grid, for each input of `spec`.
    pub(crate) fn placeholders(spec: &Spec) -> Result<Self, Error> {
        let placement = Placement::Region(Region::new([0, 0], [1, 1], 1.0)?);
        let level =
            || Supplied::Heightmap(StoredMap { heights: [0.0].into(), size: [1, 1], placement });
        let blur: Arc<dyn Agent> = Arc::new(Smooth::new(1e-6)?);
        let grid: Arc<dyn Sampler<2>> = Arc::new(JitteredGrid::new(spec.seed, 1.0, 0.0)?);
        let (agents, samplers) =
            (spec.input_agents().into_iter(), spec.input_samplers().into_iter());
        Ok(Self {
            layers: spec.inputs().into_keys().map(|name| (name.into(), level())).collect(),
            agents: agents.map(|name| (name.into(), blur.clone())).collect(),
            samplers: samplers.map(|name| (name.into(), grid.clone())).collect(),
            ..Self::default()
        })
    }

    /// Refuses any that `spec` does not ask for.
    pub(crate) fn check(&self, spec: &Spec) -> Result<(), Error> {
        check_wanted("input", &self.layers, spec.inputs().keys().copied())?;
        check_wanted("agent", &self.agents, spec.input_agents().iter().copied())?;
        check_wanted("sampler", &self.samplers, spec.input_samplers().iter().copied())
    }
}

/// The one of `given` that the recipe's `key` asks for.
pub(crate) fn find<'a, T>(
    given: &'a BTreeMap<String, T>,
    key: &str,
    name: &str,
    expected: &str,
) -> Result<&'a T, Error> {
    given.get(name).ok_or_else(|| {
        Error::new(ErrorKind::Missing, key, format_args!("{name:?}, which was not given"), expected)
    })
}

fn check_wanted<'a, T>(
    what: &str,
    given: &BTreeMap<String, T>,
    wanted: impl Iterator<Item = &'a str> + Clone,
) -> Result<(), Error> {
    let stray = given.keys().find(|name| !wanted.clone().any(|wanted| wanted == *name));
    stray.map_or(Ok(()), |stray| Err(unknown(what, stray, wanted)))
}
