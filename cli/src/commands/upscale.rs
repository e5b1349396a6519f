//! `cuesta upscale`: a survey in, the same ground with finer samples out.

use crate::args::heightmap::UpscaleArgs;
use crate::compute::upscale::{Upscale, Upscaled};
use crate::progress::Progress;
use crate::write::output_file::OutputFile;
use cuesta::Seed;
use cuesta::heightfield::{Grid, Region};
use cuesta_cli::load::InputFile;
use cuesta_formats::fill_holes;
use miette::{Context, IntoDiagnostic, Result, bail};

/// As for a bake. The output and the eroded lattice then take up to 2 GB.
const MAX_SIDE: f64 = 16_385.0;
/// By default the spacing is divided by this and rounded up to whole metres, so that 30 m becomes 4 m.
const FINER: f64 = 8.0;

pub(crate) fn run(args: &UpscaleArgs) -> Result<String> {
    let progress = Progress::new();
    let (source, output) =
        (InputFile::new(&args.input, &args.flags), OutputFile::new(&args.output)?);
    let (input, survey) = (args.input.display(), source.read()?);
    source.warn_of_assumptions(&survey, |_| true);
    let Some(cell) = survey.spacing() else {
        bail!(
            help = "give it with --spacing METRES",
            "{input} does not say how far apart its samples are"
        );
    };
    let eighth = (cell[0] * cell[1]).sqrt() / FINER;
    let spacing = args.to.unwrap_or_else(|| default_spacing(eighth, cell));
    let upscale = Upscale {
        cell,
        region: region(survey.heights().size(), cell, spacing)?,
        within: args.within.unwrap_or(eighth),
        sea_level: args.sea_level,
        seed: Seed::new(args.seed),
    };

    let Upscaled { heights, difference } = progress.step("upscaling", |cx| {
        let mut filled = Grid::filled(survey.heights().size(), 0.0).into_diagnostic()?;
        filled.copy_from(survey.heights());
        let upscaled = fill_holes(filled.view_mut())
            .into_diagnostic()
            .and_then(|()| upscale.run(survey.heights(), filled, cx).into_diagnostic());
        upscaled.with_context(|| format!("cannot upscale {input}"))
    })?;
    let [width, height] = heights.size();
    let fine = survey.resampled(heights, cell.map(|metres| spacing / metres));
    let written = output.write(fine, &source, progress)?;
    Ok(format!(
        "{width} x {height} samples, {} m apart, and {difference:.2} m RMS from the survey\n{written}",
        spacing as f32
    ))
}

/// Very oblong cells, as near a pole, are narrower than an `eighth` of their mean side.
fn default_spacing(eighth: f64, cell: [f64; 2]) -> f64 {
    let usual = if eighth > 1.0 { eighth.ceil() } else { eighth };
    cell.into_iter().fold(usual, |spacing, side| if spacing < side { spacing } else { side / 2.0 })
}

/// As many square cells of `spacing` as fit on a survey.
fn region(size: [usize; 2], cell: [f64; 2], spacing: f64) -> Result<Region> {
    let [east, south] = cell.map(|metres| metres as f32);
    if spacing >= cell[0] || spacing >= cell[1] {
        bail!("--to is {spacing}; expected less than the input's spacing, {east} x {south} m");
    }
    // The margin keeps the last cell where rounding leaves it a hair too wide.
    let [width, height] = [0, 1].map(|a| (size[a] as f64 * cell[a] / spacing + 1e-6).floor());
    if width * height > MAX_SIDE * MAX_SIDE {
        bail!(
            help = "give a wider --to, or cut the input into pieces",
            "the output would be {width} x {height}; expected at most {MAX_SIDE} x {MAX_SIDE} samples in all"
        );
    }
    Region::new([0, 0], [width as usize, height as usize], spacing).into_diagnostic()
}
