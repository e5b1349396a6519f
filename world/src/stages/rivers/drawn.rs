//! The `river`s and `lake`s of `[[features]]`, in the form that erosion takes them.

use crate::Error;
use crate::domain::Coordinates;
use crate::erosion::DrawnWaters;
use crate::noise::math::max;
use crate::spec::{AgentSpec, FeatureKind, Outline, Spec};
use alloc::format;

/// What the key of each of them starts with.
const KEY: &str = "features.";

/// Each has its key for a name.
pub(in crate::stages) fn waters<const D: usize>(
    on: impl Coordinates<D>,
    spec: &Spec,
) -> Result<DrawnWaters<D>, Error> {
    let mut drawn = DrawnWaters::default();
    for (index, feature) in spec.features.iter().enumerate() {
        let name = format!("{KEY}{index}");
        let shape = || on.shape(&feature.outline).map_err(|error| error.within(&name));
        drawn = match (&feature.kind, &feature.outline) {
            (FeatureKind::River, &Outline::Path { width, .. }) => {
                drawn.river(&name, &shape()?.points(), width)?
            }
            (&FeatureKind::Lake { level, depth }, _) => {
                let shape = shape()?;
                drawn.lake(&name, &shape.points(), shape, level, depth)?
            }
            _ => drawn,
        };
    }
    Ok(drawn)
}

/// Refuses a recipe that has rivers or lakes, but no drainage that can respect them.
pub(super) fn check(spec: &Spec) -> Result<(), Error> {
    let mut kinds = spec.features.iter().enumerate().filter_map(|(index, it)| match it.kind {
        FeatureKind::River => Some((index, "river")),
        FeatureKind::Lake { .. } => Some((index, "lake")),
        _ => None,
    });
    let Some((index, kind)) = kinds.next() else { return Ok(()) };
    let erodes = spec.agents.iter().any(|agent| matches!(agent, AgentSpec::Erode(_)));
    let missing = match (spec.rivers, spec.map.extent) {
        (Some(params), _) if spec.planet.is_some() || params == params.keep_land(true) => None,
        (Some(_), _) => Some("`keep_land = true` in [rivers], which `version = 2` has by default"),
        (None, Some(_)) if erodes => None,
        (None, Some(_)) => Some("an agent of kind `erode`, to drain the map to it"),
        (None, None) => Some("a [rivers] table, to drain the land to it"),
    };
    missing.map_or(Ok(()), |missing| {
        let allowed = format_args!("a {kind} only in a recipe that has {missing}");
        Err(Error::invalid(&format!("{KEY}{index}.kind"), kind, allowed))
    })
}

/// The level of the highest lake.
pub(super) fn highest_level(spec: &Spec) -> f32 {
    spec.features.iter().fold(f32::MIN, |highest, feature| match feature.kind {
        FeatureKind::Lake { level, .. } => max(highest, level),
        _ => highest,
    })
}

/// An error of the erosion that `table` sets, with the full key at fault.
pub(in crate::stages) fn locate(error: Error, table: &str) -> Error {
    if error.name().starts_with(KEY) { error } else { error.within(table) }
}
