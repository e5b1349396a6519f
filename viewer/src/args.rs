//! The flags.

use crate::mode::Mode;
use crate::pose::{Pose, numbers};
use clap::Parser;
use cuesta_cli::load::InputArgs;
use cuesta_cli::load::values::assignment;
use std::ops::RangeInclusive;
use std::path::PathBuf;

pub(crate) const DETAILS: RangeInclusive<f64> = 2.0..=12.0;
pub(crate) const FIELDS_OF_VIEW: RangeInclusive<f64> = 2.0..=120.0;
/// What every graphics card can draw into.
const MAX_SIDE: u32 = 8192;

/// Fly through a cuesta world, and edit its recipe live.
#[derive(Parser)]
#[command(name = "cuesta-viewer", version, after_help = "To start: cuesta-viewer rivers")]
pub(crate) struct Args {
    /// A TOML file, or a preset's name
    pub(crate) recipe: PathBuf,
    /// Any whole number from 0 to 2^64 - 1
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Change a value of the recipe, as in layers.ridges.octaves=6
    #[arg(long = "set", value_name = "KEY.PATH=VALUE", value_parser = assignment::<String>)]
    changes: Vec<(String, String)>,
    #[command(flatten)]
    pub(crate) inputs: InputArgs,
    /// Edits of the ground, as the brush saves them. A file that does not exist yet is made when you save
    #[arg(long, value_name = "FILE")]
    pub(crate) edits: Option<PathBuf>,
    /// Where to start: metres, or LAT,LON on a planet; metres above the ground; degrees from north and from level
    #[arg(long, value_name = "X,Z,ALTITUDE[,HEADING,PITCH]", allow_hyphen_values = true)]
    pub(crate) camera: Option<Pose>,
    /// Degrees from the top of the picture to the bottom
    #[arg(long, value_name = "DEGREES", default_value_t = 55.0, value_parser = |text: &str| within(text, FIELDS_OF_VIEW))]
    pub(crate) field_of_view: f64,
    /// Where the sun stands, in degrees from north and from level
    #[arg(long, value_name = "HEADING,ELEVATION", default_value = "245,28", allow_hyphen_values = true, value_parser = sun)]
    pub(crate) sun: [f64; 2],
    /// What to show
    #[arg(long, default_value = "shaded", ignore_case = true)]
    pub(crate) mode: Mode,
    /// From 2 to 12; twice as much takes four times the triangles [default: 4, or 2 without a graphics card]
    #[arg(long, value_name = "N", value_parser = |text: &str| within(text, DETAILS))]
    pub(crate) detail: Option<f64>,
    /// Write a PNG once the chunks are in, and open no window
    #[arg(long, value_name = "FILE")]
    pub(crate) screenshot: Option<PathBuf>,
    /// Of the screenshot in pixels, or of the window in points, which a dense screen draws with more pixels
    #[arg(long, value_name = "WxH", default_value = "1600x900", value_parser = size)]
    pub(crate) size: [u32; 2],
}

impl Args {
    /// `--set`, and then `--seed`.
    pub(crate) fn overrides(&self) -> Vec<(String, String)> {
        let seed = self.seed.map(|seed| ("seed".into(), seed.to_string()));
        self.changes.iter().cloned().chain(seed).collect()
    }
}

fn within(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
}

fn sun(text: &str) -> Result<[f64; 2], &'static str> {
    match numbers(text).as_deref() {
        Some(&[heading, elevation @ -90.0..=90.0]) => Ok([heading.rem_euclid(360.0), elevation]),
        _ => Err("expected a heading and an elevation within ±90, such as 245,28"),
    }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |part: &str| part.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let size = side(width).zip(side(height)).map(Into::into);
    size.ok_or_else(|| format!("expected sides from 1 to {MAX_SIDE}, such as 1600x900"))
}
