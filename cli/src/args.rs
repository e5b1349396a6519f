//! The commands and their flags.

use crate::bake::{Map, Target};
use clap::{Args, Parser, Subcommand};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::str::FromStr;

/// Seamless, deterministic procedural terrain.
#[derive(Parser)]
#[command(name = "cuesta", version, after_help = "To start: cuesta bake island --out island")]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// List the built-in recipes
    Presets,
    /// Write a built-in recipe to a file, with its comments, to edit
    Init {
        /// The preset's name
        preset: String,
        /// The TOML file to write
        file: PathBuf,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
    },
    /// Check a recipe, and any inputs given, without baking
    Check(RecipeArgs),
    /// Compute a region of a world, and write its heights, plants and pictures
    Bake(BakeArgs),
    /// Erode your own heightmap, keeping its size, units and place
    Erode(ErodeArgs),
}

#[derive(Args)]
pub(crate) struct RecipeArgs {
    /// A TOML file, a preset's name, or the manifest.json of an earlier bake
    pub(crate) recipe: PathBuf,
    /// Override a value of the recipe, as in layers.ridges.octaves=6
    #[arg(long = "set", value_name = "KEY.PATH=VALUE", value_parser = assignment::<String>)]
    pub(crate) overrides: Vec<(String, String)>,
    /// A heightmap that the recipe names: GeoTIFF or SRTM .hgt
    #[arg(long = "input", value_name = "NAME=FILE", value_parser = assignment::<PathBuf>)]
    pub(crate) inputs: Vec<(String, PathBuf)>,
}

#[derive(Args)]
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
    /// Samples along each side
    #[arg(long, value_name = "N|WxH", allow_negative_numbers = true, value_parser = size)]
    pub(crate) size: Option<[u64; 2]>,
    /// Metres between samples; AxB for oblong cells
    #[arg(long, value_name = "METRES", allow_negative_numbers = true, value_parser = spacing)]
    pub(crate) spacing: Option<[f64; 2]>,
    #[command(flatten)]
    pub(crate) source: RecipeArgs,
    /// The maps to write, with commas between
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        ignore_case = true,
        default_value = "height,preview"
    )]
    pub(crate) maps: Vec<Map>,
    /// Also write what an engine or format wants
    #[arg(long = "for", value_name = "TARGET", ignore_case = true)]
    pub(crate) target: Option<Target>,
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

#[derive(Args)]
pub(crate) struct ErodeArgs {
    /// A GeoTIFF or SRTM .hgt file
    pub(crate) input: PathBuf,
    /// The GeoTIFF to write
    pub(crate) output: PathBuf,
    /// One of the eroder's controls, as in strength=2 or valley_spacing=900
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = assignment::<String>)]
    pub(crate) settings: Vec<(String, String)>,
    /// Metres between samples, if the file does not say; AxB for oblong cells
    #[arg(long, value_name = "METRES", allow_negative_numbers = true, value_parser = spacing)]
    pub(crate) spacing: Option<[f64; 2]>,
    /// Ground at or below this height is sea, and is left alone
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    pub(crate) sea_level: Option<f32>,
    /// Another gives other valleys
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    pub(crate) seed: u64,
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
    /// `--set`, and then the flags that are short for one.
    pub(crate) fn overrides(&self) -> Vec<(String, String)> {
        let flags = [
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("region.origin", self.origin.map(|origin| format!("{origin:?}"))),
            ("region.size", self.size.map(|size| format!("{size:?}"))),
            ("region.spacing", self.spacing.map(|spacing| format!("{spacing:?}").to_lowercase())),
        ];
        let given = flags.into_iter().filter_map(|(path, value)| Some((path.to_owned(), value?)));
        self.source.overrides.iter().cloned().chain(given).collect()
    }
}

fn assignment<T: From<String>>(text: &str) -> Result<(String, T), &'static str> {
    match text.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() && !value.is_empty() => {
            Ok((name.trim().into(), value.to_owned().into()))
        }
        _ => Err("expected a name, an equals sign and a value"),
    }
}

fn two<T: FromStr>((first, second): (&str, &str)) -> Option<[T; 2]> {
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

/// One number for both axes, or two with an `x` between. Not a comma: `0,5` may mean a half.
fn one_or_two<T: FromStr>(text: &str) -> Option<[T; 2]> {
    two(text.split_once(['x', 'X', '×']).unwrap_or((text, text)))
}

fn origin(text: &str) -> Result<[i64; 2], &'static str> {
    text.split_once(',')
        .and_then(two)
        .ok_or("expected two whole numbers of samples, such as -300,200")
}

fn size(text: &str) -> Result<[u64; 2], &'static str> {
    one_or_two(text).ok_or("expected a number of samples, such as 1025 or 1025x513")
}

fn spacing(text: &str) -> Result<[f64; 2], &'static str> {
    one_or_two(text).ok_or("expected metres, such as 0.5 or 66.2x92.6")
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
