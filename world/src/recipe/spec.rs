//! The top level of a recipe.

use super::layer::{Input, Kind, Layer, check_name};
use super::leaf::{Leaf, join};
use super::section::{Section, entries, pair, plain};
use super::suggest::unknown_as;
use super::value::Node;
use crate::heightfield::Region;
use crate::{Error, ErrorKind, Seed};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use serde::Serialize;

const VERSION: u32 = 1;
const MAX_LAYERS: usize = 1024;
/// Metres, either side of zero.
const MAX_HEIGHT: f32 = 1e9;
/// The region of a recipe that names none and has no heightmap to take one from.
const DEFAULT_SIZE: usize = 1025;
const DEFAULT_SPACING: f64 = 10.0;

/// A recipe's settings, typed and with defaults filled in.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Spec {
    version: u32,
    pub(crate) seed: Seed,
    pub(crate) time: f64,
    pub(crate) terrain: Terrain,
    pub(crate) region: RegionSpec,
    pub(crate) layers: BTreeMap<String, Layer>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Terrain {
    pub(crate) height: Input,
    pub(crate) range: [f32; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sea_level: Option<f32>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct RegionSpec {
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<[i64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    spacing: Option<[f64; 2]>,
}

impl Spec {
    pub(super) fn read(root: &Node) -> Result<Self, Error> {
        Section::read(Leaf { node: root, path: "" }, |top| {
            Ok(Self {
                version: top.required(
                    "version",
                    "`version = 1` at the top of the recipe",
                    read_version,
                )?,
                seed: top.or("seed", Seed::default())?,
                time: top.or("time", 0.0)?,
                terrain: top.required(
                    "terrain",
                    "a [terrain] table with `height` and `range`",
                    Terrain::read,
                )?,
                region: top.optional("region", RegionSpec::read)?.unwrap_or_default(),
                layers: top.optional("layers", read_layers)?.unwrap_or_default(),
            })
        })
    }

    /// Each input's name, and its spacing if every layer that uses it gives one.
    pub(super) fn inputs(&self) -> BTreeMap<&str, Option<[f64; 2]>> {
        let mut waiting: Vec<&Layer> =
            self.layers.values().chain(self.terrain.height.inline()).collect();
        let mut inputs = BTreeMap::new();
        while let Some(layer) = waiting.pop() {
            if let Kind::Input { name, spacing, .. } = &layer.kind {
                let known = inputs.entry(name.as_str()).or_insert(*spacing);
                *known = known.and(*spacing);
            }
            waiting.extend(layer.kind.inputs().into_iter().filter_map(|(_, input)| input.inline()));
        }
        inputs
    }
}

fn read_version(leaf: Leaf<'_>) -> Result<u32, Error> {
    match plain(leaf) {
        Ok(VERSION) => Ok(VERSION),
        Ok(later) if later > VERSION => Err(leaf.expected("1; this recipe needs a newer cuesta")),
        _ => Err(leaf.expected(VERSION)),
    }
}

fn read_layers(table: Leaf<'_>) -> Result<BTreeMap<String, Layer>, Error> {
    let entries = entries(table)?;
    if entries.len() > MAX_LAYERS {
        let value = format_args!("{} layers", entries.len());
        return Err(Error::new(
            ErrorKind::Limit,
            table.path,
            value,
            format_args!("at most {MAX_LAYERS}"),
        ));
    }
    let mut layers = BTreeMap::new();
    for entry in entries {
        let path = join(table.path, &entry.key);
        check_name(&path, &entry.key)?;
        if entry.key_span.is_none() && entry.node.child("kind").is_none() {
            // An override made this table, most likely by misspelling another.
            let others =
                entries.iter().map(|other| other.key.as_str()).filter(|&other| other != entry.key);
            let error = unknown_as(&path, "not a layer of the recipe", &entry.key, others);
            if error.suggestion().is_some() {
                return Err(error);
            }
        }
        layers.insert(
            entry.key.clone(),
            Layer::read(Leaf { node: &entry.node, path: &path }, Some(&entry.key))?,
        );
    }
    Ok(layers)
}

impl Terrain {
    fn read(table: Leaf<'_>) -> Result<Self, Error> {
        let metres =
            |leaf: Leaf<'_>| Error::check(leaf.path, plain(leaf)?, -MAX_HEIGHT..=MAX_HEIGHT);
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
                range: terrain.required("range", "[lowest, highest], in metres", range)?,
                sea_level: terrain.optional("sea_level", metres)?,
            })
        })
    }
}

impl RegionSpec {
    fn read(table: Leaf<'_>) -> Result<Self, Error> {
        Section::read(table, |region| {
            Ok(Self {
                origin: region.optional("origin", plain)?,
                size: region.optional("size", pair)?,
                spacing: region.optional("spacing", pair)?,
            })
        })
    }

    /// The region, with what is left out chosen to reach the far corner of `heightmap`, if there is one.
    pub(crate) fn resolve(&self, heightmap: Option<Region>) -> Result<Region, Error> {
        let spacing =
            self.spacing.or(heightmap.map(|map| map.spacing())).unwrap_or([DEFAULT_SPACING; 2]);
        // The heightmap's corners on this region's lattice, allowing for the division's rounding.
        let corners = heightmap.map(|map| {
            let (first, last) =
                (map.position([0, 0]), map.position(map.size().map(|side| side - 1)));
            [0, 1].map(|a| {
                (libm::ceil(first[a] / spacing[a] - 1e-6), libm::floor(last[a] / spacing[a] + 1e-6))
            })
        });
        let first = corners.map(|axes| axes.map(|(first, _)| first as i64));
        let origin = self.origin.or(first).unwrap_or_default();
        let covering = corners
            .map(|axes| [0, 1].map(|a| ((axes[a].1 - origin[a] as f64 + 1.0) as usize).max(1)));
        let size = self.size.map(|size| size.map(|side| side as usize)).or(covering);
        Region::oblong(origin, size.unwrap_or([DEFAULT_SIZE; 2]), spacing)
            .map_err(|error| error.within("region"))
    }
}
