//! The flags that change what a bake writes. Its manifest records them, and baking that keeps them.

use crate::args::bake::{BakeArgs, Camera};
use crate::args::map::Map;
use crate::args::target::Target;
use cuesta_cli::load::InputArgs;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Flags {
    /// Sorted, and with none twice.
    pub(crate) maps: Vec<Map>,
    /// The file of saved edits. As with an input, only its name is recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) edits: Option<String>,
    pub(crate) fade: bool,
    pub(crate) no_plants: bool,
    pub(crate) camera: Option<Camera>,
    #[serde(rename = "for")]
    pub(crate) target: Option<Target>,
    pub(crate) simplify: Option<f32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) plain_nodes: bool,
    pub(crate) tile: Option<usize>,
    /// `--size`, where it cannot be the recipe's `region.size`.
    pub(crate) size: Option<[usize; 2]>,
    /// The lowest and highest sample of a heightmap that was given in a recipe's place.
    pub(crate) heightmap_range: Option<[f32; 2]>,
    /// For each input, the flags that it is read with.
    pub(crate) read: BTreeMap<String, Vec<String>>,
}

impl Default for Flags {
    fn default() -> Self {
        Self {
            maps: vec![Map::Height, Map::Preview],
            edits: None,
            fade: false,
            no_plants: false,
            camera: None,
            target: None,
            simplify: None,
            plain_nodes: false,
            tile: None,
            size: None,
            heightmap_range: None,
            read: BTreeMap::new(),
        }
    }
}

impl Flags {
    /// With those of the command line too, but for `--size`.
    pub(crate) fn with(mut self, args: &BakeArgs) -> Self {
        // What was chosen for one target does not suit another.
        if args.target.is_some_and(|target| self.target != Some(target)) {
            (self.simplify, self.tile, self.size) = (None, None, None);
            self.plain_nodes = false;
        }
        let mut maps = args.maps.clone().unwrap_or(self.maps);
        maps.sort();
        maps.dedup();
        Self {
            maps,
            edits: args.edits.as_ref().map(|path| path.display().to_string()).or(self.edits),
            fade: self.fade || args.fade,
            no_plants: self.no_plants || args.no_plants,
            camera: args.camera.or(self.camera),
            target: args.target.or(self.target),
            simplify: args.simplify.or(self.simplify),
            plain_nodes: self.plain_nodes || args.plain_nodes,
            tile: args.tile.map(usize::from).or(self.tile),
            size: self.size.filter(|_| args.size.is_none()),
            heightmap_range: self.heightmap_range,
            read: merge_read_flags(self.read, &args.source.inputs),
        }
    }
}

/// An input that is given again keeps its `recorded` flags, but for those that are given anew.
pub(crate) fn merge_read_flags(
    mut recorded: BTreeMap<String, Vec<String>>,
    inputs: &InputArgs,
) -> BTreeMap<String, Vec<String>> {
    recorded.retain(|name, _| inputs.iter().any(|(given, _)| given == name));
    for (input, flag) in &inputs.settings {
        recorded.entry(input.clone()).or_default().retain(|old| name_of(old) != name_of(flag));
    }
    for (input, flag) in &inputs.settings {
        recorded.entry(input.clone()).or_default().push(flag.clone());
    }
    recorded.values_mut().for_each(|flags| flags.sort());
    recorded
}

fn name_of(flag: &str) -> &str {
    flag.split_once('=').map_or(flag, |(name, _)| name)
}
