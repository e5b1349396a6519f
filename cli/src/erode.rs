//! `cuesta erode`: a heightmap in, the same map eroded out.

use crate::args::ErodeArgs;
use crate::bake::{Progress, Staging};
use cuesta::Seed;
use cuesta::erosion::{EroderParams, Outlets};
use cuesta::heightfield::{Patch, Region};
use miette::{Context, IntoDiagnostic, Result, bail};
use serde_json::{Map, Value};

/// Eroding a map of this side takes about 4 GB.
const MAX_SIDE: usize = 8193;

pub(crate) fn run(args: &ErodeArgs) -> Result<String> {
    let (input, output) = (args.input.display(), args.output.display());
    let is_tiff = args.output.extension().is_some_and(|ending| {
        ["tif", "tiff"].iter().any(|known| ending.eq_ignore_ascii_case(known))
    });
    let Some(name) = args.output.file_name().filter(|_| is_tiff) else {
        bail!("cannot write {output}; expected a name that ends in .tif or .tiff");
    };
    let outlets = Outlets::default().sea_level(args.sea_level);
    let eroder = params(&args.settings)?.build(Seed::new(args.seed), outlets).into_diagnostic()?;

    let mut elevation = cuesta_formats::read(&args.input)
        .into_diagnostic()
        .with_context(|| format!("cannot read {input}"))?;
    let Some(spacing) = args.spacing.or(elevation.spacing()) else {
        bail!(
            help = "give it with --spacing METRES",
            "{input} does not say how far apart its samples are"
        );
    };
    let size @ [width, height] = elevation.heights().size();
    if width * height > MAX_SIDE * MAX_SIDE {
        bail!(
            "{input} is {width} x {height}; expected at most {MAX_SIDE} x {MAX_SIDE} samples in all"
        );
    }
    let region = Region::oblong([0, 0], size, spacing).into_diagnostic()?;

    let (progress, mut staging) =
        (Progress::new(), Staging::new(args.output.parent().unwrap_or(&args.output))?);
    let mut patch = Patch::new(region, elevation.heights_mut()).into_diagnostic()?;
    let waters = progress.step("eroding", |cx| {
        eroder
            .erode(&mut patch, cx)
            .into_diagnostic()
            .with_context(|| format!("cannot erode {input}"))
    })?;
    staging.write(name, |writer| elevation.write_tiff(writer, region))?;
    progress.finish()?;
    staging.commit()?;
    Ok(format!(
        "{width} x {height} samples, with {} rivers and {} lakes\n{output}\n",
        waters.rivers().len(),
        waters.lakes().len()
    ))
}

/// One at a time, so that an error can name its flag.
fn params(settings: &[(String, String)]) -> Result<EroderParams> {
    let (mut given, mut params) = (Map::new(), EroderParams::default());
    for (key, text) in settings {
        given.insert(
            key.clone(),
            text.trim().parse::<f64>().map_or_else(|_| text.as_str().into(), Value::from),
        );
        params = serde_json::from_value(given.clone().into())
            .into_diagnostic()
            .with_context(|| format!("cannot use --set {key}={text}"))?;
    }
    Ok(params)
}
