//! Builds the layers of kind `craters`.

use super::space::Space;
use crate::domain::{Shared, share};
use crate::landform::CratersParams;
use crate::spec::{CraterField, CratersLayer, CratersOutput, Kind, Layer, Spec, unknown};
use crate::{Error, Seed};
use alloc::format;

/// The layer at `path`. `seed` is the world's.
pub(super) fn build<const D: usize>(
    spec: &Spec,
    space: impl Space<D>,
    layer: &CratersLayer,
    path: &str,
    seed: Seed,
) -> Result<Shared<D>, Error> {
    let craters = match &layer.field {
        CraterField::Own { params, seed: own } => {
            space.craters(params, seed.named(path).indexed(*own))?
        }
        CraterField::Borrowed { of } => {
            let (params, own) =
                spec.layers.get(of).and_then(own_craters).ok_or_else(|| no_craters(spec, of))?;
            let faulty = |error| {
                Error::invalid(
                    "of",
                    format_args!("{of:?}"),
                    format_args!("a valid layer, but {error}"),
                )
            };
            space
                .craters(params, seed.named(&format!("layers.{of}")).indexed(own))
                .map_err(faulty)?
        }
    };
    Ok(match layer.output {
        CratersOutput::Height => share(craters),
        CratersOutput::Ejecta => share(craters.ejecta()),
        CratersOutput::Rays => share(craters.rays()),
    })
}

/// The settings and the `seed` key of a layer that has craters of its own.
fn own_craters(layer: &Layer) -> Option<(&CratersParams, u64)> {
    match &layer.kind {
        Kind::Craters(CratersLayer { field: CraterField::Own { params, seed }, .. }) => {
            Some((params, *seed))
        }
        _ => None,
    }
}

fn no_craters(spec: &Spec, name: &str) -> Error {
    let owners = spec.layers.iter().filter(|(_, layer)| own_craters(layer).is_some());
    let error = unknown("of", name, owners.map(|(name, _)| name.as_str()));
    error.reworded(error.value(), "the name of a layer of kind `craters` that has no `of` itself")
}
