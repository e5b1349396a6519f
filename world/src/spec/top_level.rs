//! The top level of a recipe.

use super::agents::{AgentSpec, MapSpec};
use super::biomes::{BiomeSpec, LakeSpec};
use super::climate::{ClimateSpec, Setting};
use super::defaults::NEWEST_VERSION;
use super::features::{FeatureKind, FeatureSpec};
use super::input::InputSpec;
use super::layer::{Input, Kind, Layer};
use super::leaf::Leaf;
use super::lod::{LodSpec, PlanetSpec};
use super::plants::{GroupSpec, KindSpec, Pattern, ScatterSpec};
use super::region::RegionSpec;
use super::roads::RoadsSpec;
use super::section::{Section, named, plain, within};
use super::sites::SitesSpec;
use super::value::Node;
use crate::erosion::EndlessRiversParams;
use crate::landform::PlatesParams;
use crate::mesa::CountryParams;
use crate::{Error, Seed};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use serde::Serialize;

const MAX_LAYERS: usize = 1024;
const MAX_GROUPS: usize = 64;
const MAX_KINDS: usize = 256;
/// Metres, either side of zero.
const MAX_HEIGHT: f32 = 1e9;

/// A recipe's settings, typed and with defaults filled in.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Spec {
    pub(crate) version: u32,
    pub(crate) seed: Seed,
    pub(crate) time: f64,
    pub(crate) terrain: Terrain,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) planet: Option<PlanetSpec>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) plates: Option<PlatesParams>,
    pub(crate) lod: LodSpec,
    pub(crate) region: RegionSpec,
    pub(crate) layers: BTreeMap<String, Layer>,
    pub(crate) map: MapSpec,
    pub(crate) agents: Vec<AgentSpec>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) mesas: Option<CountryParams>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rivers: Option<EndlessRiversParams>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) features: Vec<FeatureSpec>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sites: Option<SitesSpec>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) roads: Option<RoadsSpec>,
    pub(crate) climate: ClimateSpec,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) biomes: Option<BiomeSpec>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) lakes: Option<LakeSpec>,
    pub(crate) scatter: ScatterSpec,
    pub(crate) plants: BTreeMap<String, GroupSpec>,
    pub(crate) kinds: BTreeMap<String, KindSpec>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Terrain {
    pub(crate) height: Input,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) finish: Option<Input>,
    pub(crate) range: [f32; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sea_level: Option<f32>,
}

impl Spec {
    pub(super) fn read_keys(root: &Node) -> Result<Self, Error> {
        let layers =
            |table: Leaf<'_>| named(table, MAX_LAYERS, |leaf, name| Layer::read(leaf, Some(name)));
        let kinds = |table: Leaf<'_>| named(table, MAX_KINDS, |leaf, _| KindSpec::read(leaf));
        Section::read(Leaf { node: root, path: "", version: 1 }, |top| {
            let wanted = format!("`version = {NEWEST_VERSION}` at the top of the recipe");
            let version = top.required("version", &wanted, read_version)?;
            top.set_version(version);
            let setting = Setting {
                is_planet: root.child("planet").is_some(),
                has_sea: root
                    .child("terrain")
                    .is_some_and(|(at, _)| at.child("sea_level").is_some()),
            };
            Ok(Self {
                version,
                seed: top.or("seed", Seed::default())?,
                time: top.or("time", 0.0)?,
                terrain: top.required(
                    "terrain",
                    "a [terrain] table with `height` and `range`",
                    Terrain::read,
                )?,
                planet: top.optional("planet", PlanetSpec::read)?,
                plates: top.optional("plates", |table| Section::read(table, Section::group))?,
                lod: top.optional("lod", LodSpec::read)?.unwrap_or_default(),
                region: top.optional("region", RegionSpec::read)?.unwrap_or_default(),
                layers: top.optional("layers", layers)?.unwrap_or_default(),
                map: top.optional("map", MapSpec::read)?.unwrap_or_default(),
                agents: top.optional("agents", AgentSpec::read_all)?.unwrap_or_default(),
                mesas: top.optional("mesas", |table| Section::read(table, Section::group))?,
                rivers: top.optional("rivers", |table| Section::read(table, Section::group))?,
                features: top.optional("features", FeatureSpec::read_all)?.unwrap_or_default(),
                sites: top.optional("sites", SitesSpec::read)?,
                roads: top.optional("roads", RoadsSpec::read)?,
                climate: top
                    .optional("climate", |table| ClimateSpec::read(table, setting))?
                    .map_or_else(|| ClimateSpec::usual(version, setting), Ok)?,
                biomes: top.optional("biomes", BiomeSpec::read)?,
                lakes: top.optional("lakes", LakeSpec::read)?,
                scatter: top.optional("scatter", ScatterSpec::read)?.unwrap_or_default(),
                plants: top
                    .optional("plants", |table| named(table, MAX_GROUPS, GroupSpec::read))?
                    .unwrap_or_default(),
                kinds: top.optional("kinds", kinds)?.unwrap_or_default(),
            })
        })
    }

    /// Whether anything is built on the finished ground.
    pub(crate) fn has_earthworks(&self) -> bool {
        self.sites.is_some() || self.features.iter().any(|feature| feature.dressing.is_some())
    }

    /// Of the points at which its layers are evaluated.
    pub(super) fn dimensions(&self) -> usize {
        if self.planet.is_some() { 3 } else { 2 }
    }

    /// Every key outside `layers` that takes a layer, by its path, in the order that they are built.
    pub(super) fn roots(&self) -> Vec<(String, &Input)> {
        let mut roots = vec![(Terrain::HEIGHT.into(), &self.terrain.height)];
        roots.extend(self.map.inputs().map(|(key, input, _)| (format!("map.{key}"), input)));
        roots.extend(self.terrain.finish.iter().map(|input| (Terrain::FINISH.into(), input)));
        for (index, feature) in self.features.iter().enumerate() {
            if let FeatureKind::Stamp { layer, .. } = &feature.kind {
                roots.push((format!("features.{index}.layer"), layer));
            }
        }
        roots.push(("climate.moisture".into(), &self.climate.moisture));
        roots.push(("climate.warmth".into(), &self.climate.warmth));
        if let Some(BiomeSpec { height, noise, mottle, .. }) = &self.biomes {
            let inputs =
                [("height", height.as_ref()), ("noise", Some(noise)), ("mottle", mottle.as_ref())];
            roots.extend(
                inputs
                    .into_iter()
                    .filter_map(|(key, input)| Some((format!("biomes.{key}"), input?))),
            );
        }
        for (name, group) in &self.plants {
            roots
                .extend(group.inputs().map(|(key, input)| (format!("plants.{name}.{key}"), input)));
        }
        roots
    }

    /// Each input's name, and its spacing if every layer that uses it gives one.
    pub(crate) fn inputs(&self) -> BTreeMap<&str, Option<[f64; 2]>> {
        let mut waiting: Vec<&Layer> = self
            .layers
            .values()
            .chain(self.roots().into_iter().filter_map(|(_, input)| input.inline()))
            .collect();
        let mut inputs = BTreeMap::new();
        while let Some(layer) = waiting.pop() {
            if let Kind::Input(InputSpec { name, spacing, .. }) = &layer.kind {
                let known = inputs.entry(name.as_str()).or_insert(*spacing);
                *known = known.and(*spacing);
            }
            waiting.extend(
                layer
                    .kind
                    .inputs(self.dimensions())
                    .into_iter()
                    .filter_map(|(_, input)| input.inline()),
            );
        }
        inputs
    }

    /// The names of the agents that the program has to supply.
    pub(crate) fn input_agents(&self) -> BTreeSet<&str> {
        let named = self.agents.iter().filter_map(|agent| match agent {
            AgentSpec::Input { name, .. } => Some(name.as_str()),
            _ => None,
        });
        named.collect()
    }

    /// The names of the groups of plants whose sampler the program has to supply.
    pub(crate) fn input_samplers(&self) -> BTreeSet<&str> {
        let groups =
            self.plants.iter().filter(|(_, group)| matches!(group.pattern, Pattern::Input));
        groups.map(|(name, _)| name.as_str()).collect()
    }
}

fn read_version(leaf: Leaf<'_>) -> Result<u32, Error> {
    let known = format_args!("a version from 1 to {NEWEST_VERSION}");
    match plain(leaf) {
        Ok(version @ 1..=NEWEST_VERSION) => Ok(version),
        Ok(0) | Err(_) => Err(leaf.expected(known)),
        Ok(_) => Err(leaf.expected(format_args!("{known}; this recipe needs a newer cuesta"))),
    }
}

impl Terrain {
    /// The paths of the two keys that give the ground's height.
    pub(crate) const HEIGHT: &str = "terrain.height";
    pub(crate) const FINISH: &str = "terrain.finish";

    fn read(table: Leaf<'_>) -> Result<Self, Error> {
        let range = |leaf: Leaf<'_>| match plain::<[f32; 2]>(leaf)? {
            [low, high] if -MAX_HEIGHT <= low && low < high && high <= MAX_HEIGHT => {
                Ok([low, high])
            }
            _ => Err(leaf.expected("[lowest, highest], in that order, each within 1e9 m of zero")),
        };
        Section::read(table, |terrain| {
            Ok(Self {
                height: terrain.required(
                    "height",
                    "the name of the layer that gives the height",
                    Input::read,
                )?,
                finish: terrain.optional("finish", Input::read)?,
                range: terrain.required("range", "[lowest, highest], in metres", range)?,
                sea_level: terrain.optional("sea_level", within(-MAX_HEIGHT..=MAX_HEIGHT))?,
            })
        })
    }
}
