//! The layers that `erode` gives the eroder, from numbers or from files.

use crate::args::heightmap::{LayerSource, RockArgs};
use cuesta::heightfield::{Grid, layer};
use cuesta_formats::{Doubt, Format, NoData, ReadOptions};
use miette::{Context, IntoDiagnostic, Result, bail, miette};
use std::path::Path;

/// Each layer that the flags give, by its name on a patch of `size`.
pub(crate) fn layers(args: &RockArgs, size: [usize; 2]) -> Result<Vec<(&'static str, Grid)>> {
    // With the value that it has where its file has no data, and whether white is 1.
    let given = [
        (layer::RAINFALL, &args.rainfall, 1.0, false),
        (layer::HARDNESS, &args.hardness, 0.0, true),
        (layer::PROTECT, &args.protect, 0.0, true),
        (layer::BED_BASE, &args.bed_base, 0.0, false),
        (layer::BED_STRENGTH, &args.bed_strength, 1.0, true),
    ];
    let mut layers = Vec::new();
    for (name, source, usual, is_share) in given {
        if let Some(source) = source {
            let flag = || format!("cannot use --{}", name.replace('_', "-"));
            layers.push((name, read(source, size, usual, is_share).with_context(flag)?));
        }
    }
    Ok(layers)
}

fn read(source: &LayerSource, size: [usize; 2], usual: f32, is_share: bool) -> Result<Grid> {
    let path = match source {
        LayerSource::Number(value) => return Grid::filled(size, *value).into_diagnostic(),
        LayerSource::File(path) => path,
    };
    // In a mask, a lone extreme value is meant, and is no sign of missing data.
    let file = cuesta_formats::read(path).map_err(|error| match Doubt::behind(&error) {
        // The flags for reading are the heightmap's, so they cannot settle this file.
        Some(_) => {
            miette!(help = "save it in grey, or let `cuesta convert` make a TIFF of it", "{error}")
        }
        None => miette!("{error}"),
    });
    let file = file.with_context(|| format!("cannot read {}", path.display()))?;
    let opacities = (file.format() == Format::Png).then(|| opacities(path)).flatten();
    let (levels, mut values) = (file.level_range().filter(|_| is_share), file.into_heights());
    if values.size() != size {
        let ([width, height], [columns, rows]) = (values.size(), size);
        bail!(
            "{} is {width} x {height}; expected the heightmap's {columns} x {rows}",
            path.display()
        );
    }
    let [black, white] = levels.unwrap_or([0.0, 1.0]);
    for value in values.rows_mut().flatten() {
        *value = match value.is_nan() {
            true => usual,
            false => ((f64::from(*value) - black) / (white - black)) as f32,
        };
    }
    // A soft brush on a transparent layer fades to the usual value.
    let opacities = opacities.iter().flat_map(|grid| grid.rows().flatten());
    for (value, &opacity) in values.rows_mut().flatten().zip(opacities) {
        *value = *value * opacity + usual * (1.0 - opacity);
    }
    Ok(values)
}

/// A picture's alpha, from 0 to 1, if it has any.
fn opacities(path: &Path) -> Option<Grid> {
    let options = ReadOptions::default().channel("A").range([0.0, 1.0]).no_data([NoData::Nothing]);
    options.read(path).ok().map(|alpha| alpha.into_heights())
}
