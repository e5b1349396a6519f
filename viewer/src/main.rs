//! Fly through a world, and edit its recipe live.
//!
//! It is also a model of cuesta in an engine of one's own. Read it in this order:
//!
//! | | |
//! |---|---|
//! | `stream` | Chooses patches for the camera, and builds them on worker threads |
//! | `render` | Draws them, relative to the camera |
//! | `scene` | Replaces one stream by the next when the recipe changes |
//! | `recipe`, `edits`, `ui` | The editor, which an engine does not need |

#![forbid(unsafe_code)]

mod args;
mod camera;
mod edits;
mod gpu;
mod mode;
mod pose;
mod recipe;
mod render;
mod scene;
mod screenshot;
mod stream;
mod sun;
mod ui;

use anyhow::Result;
use args::Args;
use clap::Parser;
use recipe::Document;
use scene::{Opening, Scene};
use std::process::ExitCode;

fn main() -> ExitCode {
    match run(&Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: &Args) -> Result<()> {
    let mut document = Document::open(&args.recipe)?;
    document.set(&args.overrides())?;
    gpu::find()?;
    let opening = Opening::new(document.recipe(), args)?;
    let Some(file) = &args.screenshot else { return ui::run(document, opening, args) };
    let gpu = gpu::open()?;
    screenshot::save(&gpu, Scene::new(&gpu, opening, args)?, args.size, file)
}
