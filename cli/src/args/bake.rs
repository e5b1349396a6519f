//! The flags of `bake`.

use super::map::Map;
use super::recipe::{RecipeArgs, names_manifest};
use super::shard::Shard;
use super::target::Target;
use clap::Args;
use cuesta_cli::load::values::{size, spacing, two};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// A bake holds a whole map or tile in memory: about 3 GB at this size.
pub(crate) const MAX_SIDE: usize = 16_385;
pub(crate) const SHARD_NEEDS_TILE: &str = "--shard shares out tiles, and needs --tile";
pub(crate) const SIMPLIFY_NEEDS_MESH: &str = "--simplify is for meshes, and needs --for gltf";
pub(crate) const NODES_NEED_MESH: &str = "--plain-nodes is for meshes, and needs --for gltf";
const RECIPE_HELP: &str =
    "A TOML file, a preset's name, the manifest.json of an earlier bake, or a heightmap";

#[derive(Args)]
#[command(mut_arg("recipe", |recipe| recipe.help(RECIPE_HELP)))]
pub(crate) struct BakeArgs {
    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    pub(crate) out: PathBuf,
    /// Any whole number from 0 to 2^64 - 1
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(crate) seed: Option<u64>,
    /// The first sample's lattice index: its position over the spacing
    #[arg(long, value_name = "X,Z", allow_hyphen_values = true, value_parser = origin)]
    pub(crate) origin: Option<[i64; 2]>,
    /// With --size and --spacing: the middle of the bake, in metres east and south; on a planet, in degrees north and east
    #[arg(long, alias = "center", value_name = "X,Z|LAT,LON", allow_hyphen_values = true, value_parser = centre, conflicts_with = "origin", requires = "size", requires = "spacing")]
    pub(crate) centre: Option<[f64; 2]>,
    /// Samples along each side; a heightmap in the recipe's place is resampled, unless --origin or --spacing is given
    #[arg(long, value_name = "N|WxH", allow_negative_numbers = true, value_parser = size)]
    pub(crate) size: Option<[u64; 2]>,
    /// Metres between samples, or between a heightmap's own if it does not say; AxB for oblong cells
    #[arg(long, value_name = "METRES", allow_negative_numbers = true, value_parser = spacing)]
    pub(crate) spacing: Option<[f64; 2]>,
    #[command(flatten)]
    pub(crate) source: RecipeArgs,
    /// A game's or the viewer's saved edits, to bake into the world
    #[arg(long, value_name = "FILE")]
    pub(crate) edits: Option<PathBuf>,
    /// The maps to write, with commas between [default: height,preview]
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    pub(crate) maps: Option<Vec<Map>>,
    /// Also write what an engine or format wants, and print how to import it
    #[arg(long = "for", value_name = "TARGET", ignore_case = true)]
    pub(crate) target: Option<Target>,
    /// With --for gltf: use few triangles, none further than this from a sample
    #[arg(long, value_name = "METRES", allow_negative_numbers = true, value_parser = tolerance)]
    pub(crate) simplify: Option<f32>,
    /// With --for gltf: give each plant a node, for importers that lack EXT_mesh_gpu_instancing, such as Godot's
    #[arg(long)]
    pub(crate) plain_nodes: bool,
    /// Write tiles of N by N samples, a few at a time; run it again to finish a bake that was stopped
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(u16).range(2..=MAX_SIDE as i64))]
    pub(crate) tile: Option<u16>,
    /// With --tile: bake only the Kth of N shares of the tiles, counting from 1
    #[arg(long, value_name = "K/N")]
    pub(crate) shard: Option<Shard>,
    /// On a planet: where the mesh is finest and the preview looks, in degrees and metres above the ground
    #[arg(long, value_name = "LAT,LON,ALTITUDE", allow_hyphen_values = true, value_parser = camera)]
    pub(crate) camera: Option<Camera>,
    /// Place no plants, which take long over a wide region
    #[arg(long)]
    pub(crate) no_plants: bool,
    /// Fade out detail that is too fine for the spacing, instead of letting it alias
    #[arg(long)]
    pub(crate) fade: bool,
    /// Threads to use; the result is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
}

/// A place over a planet.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Camera {
    /// Both in degrees.
    pub(crate) latitude: f64,
    pub(crate) longitude: f64,
    /// Above the ground or the sea, whichever is higher.
    pub(crate) altitude: f64,
}

impl BakeArgs {
    /// The message for a flag that needs another, unless a manifest may supply that.
    pub(crate) fn missing_flag(&self) -> Option<&'static str> {
        let needs = [
            (self.shard.is_some() && self.tile.is_none(), SHARD_NEEDS_TILE),
            (self.simplify.is_some() && self.target.is_none(), SIMPLIFY_NEEDS_MESH),
            (self.plain_nodes && self.target.is_none(), NODES_NEED_MESH),
        ];
        let unmet = needs.into_iter().find_map(|(is_unmet, fault)| is_unmet.then_some(fault));
        unmet.filter(|_| !names_manifest(&self.source.recipe))
    }

    /// `--set`, and then the flags that are short for one. `size` and `spacing` stand for theirs.
    pub(crate) fn overrides(
        &self,
        size: Option<[u64; 2]>,
        spacing: Option<[f64; 2]>,
    ) -> Vec<(String, String)> {
        let flags = [
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("region.origin", self.origin.map(|origin| format!("{origin:?}"))),
            ("region.size", size.map(|size| format!("{size:?}"))),
            ("region.spacing", spacing.map(|spacing| format!("{spacing:?}").to_lowercase())),
        ];
        let given = flags.into_iter().filter_map(|(path, value)| Some((path.to_owned(), value?)));
        self.source.overrides.iter().cloned().chain(given).collect()
    }
}

fn origin(text: &str) -> Result<[i64; 2], &'static str> {
    text.split_once(',')
        .and_then(two)
        .ok_or("expected two whole numbers of samples, such as -300,200")
}

fn centre(text: &str) -> Result<[f64; 2], &'static str> {
    let is_near = |pair: &[f64; 2]| pair.iter().all(|number| number.abs() <= 1e12);
    let centre = text.split_once(',').and_then(two).filter(is_near);
    centre.ok_or("expected two numbers within ±1e12, such as 28015,27812 or 46.5,-8")
}

fn tolerance(text: &str) -> Result<f32, &'static str> {
    let metres = text.trim().parse().ok().filter(|metres| (0.0..=f32::MAX).contains(metres));
    metres.ok_or("expected an error of zero or more metres, such as 0.25")
}

fn camera(text: &str) -> Result<Camera, &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[latitude, longitude, altitude]) => match (latitude, longitude, altitude) {
            (-90.0..=90.0, -360.0..=360.0, -1e11..=1e11) => {
                Ok(Camera { latitude, longitude, altitude })
            }
            _ => Err(
                "expected a latitude within ±90, a longitude within ±360 and an altitude within ±1e11",
            ),
        },
        _ => Err("expected degrees north, degrees east and metres up, such as 46.5,-8,300"),
    }
}
