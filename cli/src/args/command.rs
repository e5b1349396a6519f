//! The commands.

use super::bake::BakeArgs;
use super::heightmap::{ConvertArgs, ErodeArgs, InfoArgs, UpscaleArgs};
use super::recipe::RecipeArgs;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use std::path::PathBuf;

/// Seamless, deterministic procedural terrain.
#[derive(Parser)]
#[command(name = "cuesta", version, after_help = "To start: cuesta bake island --out island")]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

impl Cli {
    /// Refuses a flag without the one that it depends on. The parser cannot, as a manifest may have that.
    pub(crate) fn check(&self) -> Result<(), clap::Error> {
        let Command::Bake(args) = &self.command else { return Ok(()) };
        let Some(fault) = args.missing_flag() else { return Ok(()) };
        let mut cli = Self::command();
        cli.build();
        let mut bake = cli.find_subcommand("bake").unwrap_or(&cli).clone();
        Err(bake.error(ErrorKind::MissingRequiredArgument, fault))
    }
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
    /// Print the JSON Schema of recipes, with which an editor completes and checks their keys
    Schema,
    /// Check a recipe, and any inputs given, without baking
    Check(RecipeArgs),
    /// Compute a region of a world, and write its heights, plants and pictures
    Bake(BakeArgs),
    /// Show a heightmap's size, spacing, range and holes
    Info(InfoArgs),
    /// Write a heightmap in another format, chosen by its extension
    Convert(ConvertArgs),
    /// Erode your own heightmap, keeping its size, units and place
    Erode(ErodeArgs),
    /// Give a survey finer samples, with the gullies and rock that it could not show
    Upscale(UpscaleArgs),
}
