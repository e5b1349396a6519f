//! Reads the heightmaps given with `--input`, and builds the world on them.

use crate::source::Source;
use cuesta::heightfield::{Heightmap, Region};
use cuesta::{ErrorKind, Recipe, World};
use miette::{Context, IntoDiagnostic, Result, bail, miette};
use std::path::{Path, PathBuf};

pub(crate) fn world(
    source: &Source,
    recipe: &Recipe,
    inputs: &[(String, PathBuf)],
    cx: &mut cuesta::heightfield::Context<'_>,
) -> Result<World> {
    let mut builder = World::builder(recipe);
    for (index, (name, path)) in inputs.iter().enumerate() {
        if inputs[..index].iter().any(|(earlier, _)| earlier == name) {
            bail!("--input {name} is given twice");
        }
        let map = read(path, recipe.input_spacing(name));
        builder = builder.heightmap(
            name,
            &map.with_context(|| format!("cannot use {} as input `{name}`", path.display()))?,
        );
    }
    builder.build_with(cx).map_err(|error| match error.kind() {
        ErrorKind::Unknown => {
            miette!("{error}").wrap_err("--input names something that the recipe does not")
        }
        ErrorKind::Missing => source
            .explain(&error)
            .wrap_err(format!("this recipe needs {}", flags(&recipe.inputs()))),
        ErrorKind::Cancelled => miette!("{error}"),
        _ => source.explain(&error),
    })
}

pub(crate) fn flags(names: &[&str]) -> String {
    names.iter().map(|name| format!("--input {name}=FILE")).collect::<Vec<_>>().join(" ")
}

/// The file's heights, with their north-west corner at the world's origin.
fn read(path: &Path, declared: Option<[f64; 2]>) -> Result<Heightmap> {
    let elevation = cuesta_formats::read(path).into_diagnostic()?;
    let Some(spacing) = declared.or(elevation.spacing()) else {
        bail!(
            "it does not say how many metres apart its samples are; set `spacing`, in metres, in the input's layer"
        );
    };
    let heights = elevation.into_heights();
    let holes = heights.rows().flatten().filter(|height| height.is_nan()).count();
    let region = Region::oblong([0, 0], heights.size(), spacing).into_diagnostic()?;
    Heightmap::new(heights, region).map_err(|error| match holes {
        0 => miette!("{error}"),
        _ => miette!("{error}").wrap_err(format!(
            "{holes} of its samples have no data; fill them first, as `gdal_fillnodata` does"
        )),
    })
}
