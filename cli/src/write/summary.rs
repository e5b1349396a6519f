//! What a bake says when it is done.

use crate::compute::height_stats::HeightStats;
use crate::plan::bake_plan::{BakePlan, Plants, Roads};
use crate::plan::file_names::MANIFEST_FILE;
use crate::plan::sample_grid::SampleGrid;
use cuesta_cli::messages::warn;
use miette::Result;
use std::fmt::Write;
use std::path::Path;

/// Warns of heights outside the recipe's range, and gives the text for standard output. `tiles` is
/// a line about them, if there are any.
pub(crate) fn report(
    plan: &BakePlan<'_>,
    stats: Option<HeightStats>,
    tiles: &str,
    files: &[String],
    out: &Path,
) -> Result<String> {
    let mut text = describe(plan.tiling.grid);
    if let Some(stats @ HeightStats { measured_range: [low, high], .. }) = stats {
        warn_of_range(plan, stats);
        let _ = write!(text, ", from {low:.1} to {high:.1} m high");
    }
    let _ = write!(text, "\n{tiles}");
    if plan.plants == Plants::TooCoarse {
        text += "no plants, since that is wider than `scatter.coarsest`\n";
    }
    if plan.roads == Roads::TooCoarse {
        text += "no sites or roads, since that is no finer than `sites.coarsest`\n";
    }
    for file in files.iter().map(String::as_str).chain([MANIFEST_FILE]) {
        let _ = writeln!(text, "{}", out.join(file).display());
    }
    Ok(text + &import_settings(plan)?)
}

fn describe(SampleGrid { size: [width, height], spacing, .. }: SampleGrid) -> String {
    // Six figures are enough to read.
    let spacing = match spacing.map(|metres| metres as f32) {
        [east, south] if east == south => format!("{east}"),
        [east, south] => format!("{east} x {south}"),
    };
    format!("{width} x {height} samples, {spacing} m apart")
}

fn warn_of_range(
    plan: &BakePlan<'_>,
    HeightStats { outside, measured_range: [low, high] }: HeightStats,
) {
    if outside == 0 {
        return;
    }
    let range = plan.world.height_range();
    let fate = match plan.engine.filter(|engine| engine.rules().clips) {
        Some(engine) => format!(
            "they are clipped in {}. The ground is from {low} to {high} m: widen the range with --set terrain.range=[LOW,HIGH]",
            engine.files(plan.world).heights
        ),
        None => "height.tif has their true heights".into(),
    };
    warn(&format!(
        "{outside} samples lie outside `terrain.range`, which is {} to {} m; {fate}",
        range.min(),
        range.max()
    ));
}

fn import_settings(plan: &BakePlan<'_>) -> Result<String> {
    let Some(engine) = plan.engine else { return Ok(String::new()) };
    let which = match plan.tiling.tile {
        Some(_) => ", for the first tile (each tile's are in its tile*.json)",
        None => "",
    };
    let settings = plan.settings(plan.tiling.piece(0)?);
    let lines: String = settings.iter().filter_map(|setting| setting.line()).collect();
    let notes: String = engine.notes(plan.world).iter().map(|note| format!("{note}\n")).collect();
    Ok(format!("\n{} import settings{which}:\n{lines}{notes}", engine.rules().name))
}
