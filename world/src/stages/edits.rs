//! The stage of a game's edits. It is the only one that is built again when they change.

use super::moved::{Moved, filled_by};
use super::stage::Stage;
use crate::domain::{Coordinates, Disc, Domain};
use crate::edits::{Edits, Store};
use crate::layers::{Effect, Layers, Paint};
use crate::noise::NoiseFn;
use crate::spec::Output;
use crate::{Error, earthworks};
use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cell::LazyCell;

/// The ground so far is under `ceiling`.
pub(super) fn stage(
    layers: &mut Layers<'_>,
    edits: &Edits,
    ceiling: f32,
) -> Result<Arc<dyn Stage>, Error> {
    edits.check(layers.domain)?;
    Ok(Arc::new(match (layers.domain, &edits.0) {
        (Domain::Plane(plane), Store::Flat(edits)) => lay(plane, layers, edits, ceiling),
        (Domain::Sphere(sphere), Store::Round(edits)) => lay(sphere, layers, edits, ceiling),
        _ => unreachable!("the edits were checked against the domain"),
    }))
}

fn lay<const D: usize>(
    on: impl Coordinates<D>,
    layers: &mut Layers<'_>,
    edits: &earthworks::Edits<D>,
    ceiling: f32,
) -> Moved {
    let before = layers.outputs[&Output::Ground].clone();
    let (ground, own) = (on.noise_of(&before), edits.clone());
    let after = on.field(filled_by(move |batch, heights| {
        ground.fill(batch, heights);
        own.apply_to(batch, heights);
    }));

    let named = (0..=u8::MAX).zip(edits.material_names());
    let (known, unknown): (Vec<_>, Vec<_>) =
        named.partition(|(_, biome)| layers.works.biomes.contains(biome));
    let coat = known.into_iter().map(|(material, biome)| {
        let own = edits.clone();
        let weight = filled_by(move |batch, shares| own.fill_paint(material, batch, shares));
        Paint { biome: biome.clone(), key: "edits".into(), weight: on.field(weight) }
    });
    let painted = LazyCell::new(|| edits.materials(on.place_at([0.0; 2]), f64::INFINITY, 0.0));
    let unshown = unknown.into_iter().filter(|(material, _)| painted.contains(material));
    layers.works.warnings.extend(unshown.map(|(_, biome)| {
        format!("the edits paint `{biome}`, which is not among this world's biomes, so that paint is kept but not shown")
    }));
    let own = edits.clone();
    let effect_in = move |Disc { centre, radius }| match on.place_under(centre) {
        centre if !own.reaches(centre, radius, 0.0) => Effect::None,
        centre if own.materials(centre, radius, 0.0).is_empty() => Effect::Ground,
        _ => Effect::Paint,
    };
    layers.works.add_alteration([before, after.clone()], coat.collect(), effect_in);
    Moved {
        outputs: [(Output::Ground, after)].into(),
        ceiling: edits.ceiling(ceiling),
        reach: 0.0,
        roads: Vec::new(),
    }
}
