//! The `cuesta` command. Results go to standard output; progress and errors to standard error.
//!
//! Each of the [`commands`] goes through four stages, and a stage imports only those before it.
//!
//! | Stage | Does |
//! |---|---|
//! | [`args`] | Parses the command line |
//! | [`plan`] | Builds the world, and decides on the samples and the files |
//! | [`compute`] | Makes heights, pictures, meshes and plants in memory |
//! | [`mod@write`] | Puts them in files |
//!
//! Recipes and heightmaps are read by this package's library, which the viewer uses too.

#![forbid(unsafe_code)]

mod args;
mod commands;
mod compute;
mod min_max;
mod plan;
mod progress;
mod signals;
mod write;

use args::command::{Cli, Command};
use clap::Parser;
use commands::{bake, check, convert, erode, info, init, upscale};
use cuesta::Preset;
use miette::{Context, IntoDiagnostic, MietteHandlerOpts, Result};
use std::io::{self, Write};
use std::process::ExitCode;

fn main() -> ExitCode {
    let cli = Cli::parse();
    if let Err(error) = cli.check() {
        error.exit();
    }
    signals::fail_instead_of_aborting();
    // Unwrapped, so that a script can search a message.
    let _ = miette::set_hook(Box::new(|_| {
        Box::new(MietteHandlerOpts::new().wrap_lines(false).build())
    }));
    match run(cli.command).and_then(|result| print(&result)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(report) => {
            let _ = writeln!(io::stderr(), "{report:?}");
            ExitCode::FAILURE
        }
    }
}

/// Does the work, and gives the text for standard output.
fn run(command: Command) -> Result<String> {
    match command {
        Command::Presets => {
            let line = |preset: &Preset| format!("{:<11} {}\n", preset.name(), preset.summary());
            Ok(Preset::all().iter().map(line).collect())
        }
        Command::Init { preset, file, force } => init::run(&preset, &file, force),
        Command::Schema => Ok(include_str!("../recipe.schema.json").into()),
        Command::Check(args) => check::run(&args),
        Command::Bake(args) => threads(args.threads)?.install(|| bake::run(&args)),
        Command::Info(args) => info::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Erode(args) => threads(args.threads)?.install(|| erode::run(&args)),
        Command::Upscale(args) => threads(args.threads)?.install(|| upscale::run(&args)),
    }
}

fn threads(count: Option<u16>) -> Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(count.unwrap_or(0).into())
        .build()
        .into_diagnostic()
        .context("cannot start the threads; --threads asks for fewer")
}

fn print(result: &str) -> Result<()> {
    match io::stdout().write_all(result.as_bytes()) {
        // A reader such as `head` may stop early.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.into_diagnostic().context("cannot write to standard output"),
    }
}
