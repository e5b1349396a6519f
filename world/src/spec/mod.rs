//! A recipe's settings: read from a tree of untyped values, checked, and with their defaults filled in.
//!
//! Nothing here builds anything. Code that finds a fault only names the key, as a dotted path, and the
//! recipe's draft then adds the file, the line and the value as written.

mod agents;
mod biomes;
mod climate;
mod colour;
mod craters;
mod defaults;
mod features;
mod graph;
mod input;
mod landform;
mod layer;
mod leaf;
mod lod;
mod outline;
mod output;
mod plants;
mod plates;
mod region;
mod reuse;
mod roads;
mod section;
mod sites;
mod suggest;
#[cfg(feature = "toml")]
pub(crate) mod toml;
mod top_level;
pub(crate) mod value;
mod wrapping;

pub(crate) use agents::AgentSpec;
pub(crate) use biomes::{BiomeSpec, Factors, Rows};
pub(crate) use craters::{CraterField, CratersLayer, CratersOutput};
pub(crate) use features::{Dressing, FeatureKind, FeatureSpec};
pub(crate) use input::InputSpec;
pub(crate) use landform::{LandformParams, LandformSpec};
pub(crate) use layer::{Basis, Fields, Input, Kind, Layer, Noise};
pub(crate) use outline::Outline;
pub(crate) use output::Output;
pub(crate) use plants::{ClassSpec, ExclusionSpec, GroupSpec, KindSpec, Pattern, Shape};
pub(crate) use plates::PlatesOutput;
pub(crate) use reuse::Reuse;
pub(crate) use section::UNKNOWN_KEY;
pub(crate) use sites::SitesSpec;
pub(crate) use suggest::unknown;
pub(crate) use top_level::{Spec, Terrain};

use crate::Error;

impl Spec {
    /// Reads a whole recipe, and checks how its layers refer to each other.
    pub(crate) fn read(root: &value::Node) -> Result<Self, Error> {
        let spec = Self::read_keys(root)?;
        graph::check(&spec).map(|()| spec)
    }
}
