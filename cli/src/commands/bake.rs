//! `cuesta bake`: a recipe in, a folder of maps out.

use crate::args::bake::BakeArgs;
use crate::min_max::min;
use crate::plan::bake_plan::BakePlan;
use crate::plan::cost::check_cost;
use crate::plan::coverage::warn_of_misfit;
use crate::plan::file_names::MANIFEST_FILE;
use crate::plan::manifest::Manifest;
use crate::plan::request::Request;
use crate::progress::Progress;
use crate::write::folder::{baked_files, check_inputs_survive, check_replaceable};
use crate::write::json::write_json;
use crate::write::staging::Staging;
use crate::write::{piece, summary, tiles};
use cuesta::{Recipe, World};
use cuesta_cli::messages::warn;
use miette::{Context, IntoDiagnostic, Result};
use std::fs;
use std::path::Path;

pub(crate) fn run(args: &BakeArgs) -> Result<String> {
    check_replaceable(&args.out)?;
    let progress = Progress::new();
    // First, so that a folder that cannot be written is found before any work is done.
    let staging = Staging::new(&args.out)?;
    let mut request = Request::new(args)?;
    let (world, coverage) = progress.step("agents", |cx| request.world(cx))?;
    let world = args.edits.as_deref().map_or(Ok(world.clone()), |path| edited(&world, path))?;
    let Request { recipe, inputs, flags, framing, .. } = &request;
    let grid = framing.grid(world.region(), flags.size)?;
    let [east, south] = grid.spacing;
    let world = world.with_footprint(if flags.fade { min(east, south) } else { 0.0 });

    let plan = BakePlan::new(&world, flags, grid)?;
    let edits = args.edits.iter().map(|path| ("--edits".into(), path.clone()));
    let files_read: Vec<_> = inputs.iter().cloned().chain(edits).collect();
    check_inputs_survive(&plan, &files_read, &args.out)?;
    warn_of_misfit(framing, grid, world.region(), &coverage);
    if let Some(warning) = plan.engine.and_then(|engine| engine.warning(&plan.tiling)) {
        warn(&warning);
    }
    check_cost(&plan)?;
    let manifest = Manifest::new(recipe, &plan, inputs)?;
    match flags.tile {
        Some(_) => tiles::bake(&plan, manifest, &files_read, args, staging, progress),
        None => bake_whole(&plan, manifest, &args.out, staging, progress),
    }
}

fn edited(world: &World, path: &Path) -> Result<World> {
    let edits = fs::read(path).into_diagnostic();
    let edits = edits.and_then(|bytes| world.read_edits(&bytes).into_diagnostic());
    let edited = edits.and_then(|edits| world.with_edits(&edits).into_diagnostic());
    edited.with_context(|| format!("cannot use the edits in {}", path.display()))
}

fn bake_whole(
    plan: &BakePlan<'_>,
    mut manifest: Manifest<&Recipe>,
    out: &Path,
    mut staging: Staging,
    progress: Progress,
) -> Result<String> {
    tiles::check_none_in(out)?;
    let piece = plan.tiling.piece(0)?;
    let stats = piece::write(plan, piece, &progress, &mut staging)?;
    manifest.measured_range = Some(stats.measured_range);
    let (files, earlier) = (plan.files(piece), baked_files(out));
    manifest.earlier_files = earlier.iter().filter(|name| !files.contains(name)).cloned().collect();
    staging.write(MANIFEST_FILE, |writer| write_json(writer, &manifest))?;
    progress.finish()?;
    staging
        .commit_over(|name| name == MANIFEST_FILE || earlier.iter().any(|ours| name == &**ours))?;
    summary::report(plan, Some(stats), "", &files, out)
}
