//! The stage of `[[features]]`: pads, roads, stamps and holes. Rivers and lakes belong to the drainage.

use super::moved::{Moved, filled_by};
use super::stage::{Assembly, Built};
use crate::Error;
use crate::domain::{Coordinates, Disc, Domain, Field, Shared};
use crate::earthworks::{Feature, Features, PadParams, RoadParams, StampParams};
use crate::heightfield::Context;
use crate::layers::{Alteration, Effect, Layers, Outputs, Paint};
use crate::noise::math::{lerp, max, min};
use crate::noise::{Batch, NoiseFn, constant};
use crate::spec::{Dressing, FeatureKind, FeatureSpec, Output};
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;

/// The metres over which the paint of a pad or a road fades, so that its banks keep their own biome. Tuned by eye.
const PAINTED_EDGE: f64 = 2.0;
/// The most that the output `hole` gives, in metres. Chosen to be wider than a triangle in which a hole could show.
const FAR_FROM_HOLES: f32 = 64.0;

/// One of the features that this stage builds, with its place in the recipe's list.
type Listed<'a> = (usize, &'a FeatureSpec, &'a Dressing);

pub(super) fn build(assembly: &mut Assembly<'_, '_>, cx: Option<&mut Context<'_>>) -> Built {
    let all = assembly.layers.spec.features.iter().enumerate();
    let listed: Vec<_> =
        all.filter_map(|(index, spec)| Some((index, spec, spec.dressing.as_ref()?))).collect();
    if listed.is_empty() {
        return Ok(None);
    }
    let (layers, ceiling, cx) = (&mut *assembly.layers, assembly.ceiling, cx.as_deref());
    Ok(Some(Arc::new(match layers.domain {
        Domain::Plane(plane) => lay(plane, layers, &listed, ceiling, cx)?,
        Domain::Sphere(sphere) => lay(sphere, layers, &listed, ceiling, cx)?,
    })))
}

fn lay<'a, const D: usize>(
    on: impl Coordinates<D>,
    layers: &mut Layers<'a>,
    listed: &[Listed<'a>],
    ceiling: f32,
    cx: Option<&Context<'_>>,
) -> Result<Moved, Error> {
    let before = layers.outputs[&Output::Ground].clone();
    let (ground, mut list) = (on.noise_of(&before), Vec::new());
    for &each in listed {
        list.push(feature(on, layers, each)?);
    }
    // A dry run has checked their keys, and does not survey the ground.
    let features = Arc::new(match cx {
        Some(cx) => survey(list, listed, &ground, cx)?,
        None => Features::new([], &constant(0.0))?,
    });

    let own = features.clone();
    let after = on.field(filled_by(move |batch, heights| {
        ground.fill(batch, heights);
        own.apply_to(batch, heights);
    }));
    let mut outputs = Outputs::from([(Output::Ground, after.clone())]);
    if listed.iter().any(|(_, spec, _)| matches!(spec.kind, FeatureKind::Hole)) {
        let own = features.clone();
        let hole = filled_by(move |batch, out| own.fill_hole_distances(batch, FAR_FROM_HOLES, out));
        outputs.insert(Output::Hole, on.field(hole));
    }

    let (painted, coat) = paints(on, listed)?;
    let own = features.clone();
    let effect_in = Arc::new(move |Disc { centre, radius }| match on.place_under(centre) {
        centre if painted.reaches(centre, radius) => Effect::Paint,
        centre if own.reaches(centre, radius) => Effect::Ground,
        _ => Effect::None,
    });
    let (works, grounds) = (&mut layers.works, [before, after]);
    works.alterations.push(Alteration { grounds, coat: works.coats.len(), effect_in });
    works.coats.push(coat);
    works.clearings.push(clearing(on, listed)?);
    Ok(Moved { outputs, ceiling: features.ceiling(ceiling), reach: layers.widest_stencil })
}

fn feature<'a, const D: usize>(
    on: impl Coordinates<D>,
    layers: &mut Layers<'a>,
    (index, spec, &Dressing { falloff, .. }): Listed<'a>,
) -> Result<Feature<'static, D>, Error> {
    let path = format!("features.{index}");
    let shape = on.shape(&spec.outline).map_err(|error| error.within(&path))?;
    let built = match spec.kind {
        FeatureKind::Pad { height } => {
            let params = PadParams::default().falloff(falloff);
            height.map_or(params, |metres| params.height(metres)).build(shape)
        }
        FeatureKind::Road { max_grade } => {
            RoadParams::default().max_grade(max_grade).falloff(falloff).build(shape)
        }
        FeatureKind::Stamp { ref layer, mode } => {
            let layer = on.noise_of(&layers.root(layer, &format!("{path}.layer"))?);
            StampParams::default().mode(mode).falloff(falloff).build(shape, layer)
        }
        _ => Ok(Feature::hole(shape)),
    };
    built.map_err(|error| error.within(&path))
}

/// Fits the features to the ground, which under a long road can take seconds.
fn survey<const D: usize>(
    list: Vec<Feature<'static, D>>,
    listed: &[Listed<'_>],
    ground: &Shared<D>,
    cx: &Context<'_>,
) -> Result<Features<'static, D>, Error> {
    let surveyed = Features::new(list, &UntilCancelled { ground, cx });
    cx.report(1.0)?;
    surveyed.map_err(|error| {
        // The error counts only the features that it was given.
        let named = error.name().strip_prefix("features[").and_then(|rest| rest.split_once(']'));
        let found =
            named.and_then(|(at, key)| Some((listed.get(at.parse::<usize>().ok()?)?.0, key)));
        found.map_or(error.clone(), |(index, key)| {
            let name = format!("features.{index}{key}");
            Error::new(error.kind(), &name, error.value(), error.allowed())
        })
    })
}

/// A ground that turns to NaN once the work is cancelled, which stops a survey.
struct UntilCancelled<'a, 'c, const D: usize> {
    ground: &'a Shared<D>,
    cx: &'a Context<'c>,
}

impl<const D: usize> NoiseFn<D> for UntilCancelled<'_, '_, D> {
    fn sample(&self, point: [f64; D]) -> f32 {
        self.ground.sample(point)
    }

    fn fill(&self, batch: Batch<'_, D>, out: &mut [f32]) {
        /// Points between two checks: about a kilometre of road.
        const RUN: usize = 256;
        let points: Vec<_> = batch.iter().collect();
        for (points, out) in points.chunks(RUN).zip(out.chunks_mut(RUN)) {
            match self.cx.report(1.0) {
                Ok(()) => self.ground.fill(batch.with_positions(Batch::points(points)), out),
                Err(_) => out.fill(f32::NAN),
            }
        }
    }
}

/// The areas of those features for which `falloff_of` gives one.
fn marks<const D: usize>(
    on: impl Coordinates<D>,
    listed: &[Listed<'_>],
    falloff_of: impl Fn(&FeatureKind, &Dressing) -> Option<f64>,
) -> Result<Features<'static, D>, Error> {
    let marks = listed.iter().filter_map(|&(_, spec, dressing)| {
        let falloff = falloff_of(&spec.kind, dressing)?;
        Some(on.shape(&spec.outline).and_then(|shape| Feature::mark(shape, falloff)))
    });
    Features::new(marks.collect::<Result<Vec<_>, _>>()?, &constant(0.0))
}

/// The painted areas, and the share of each biome that is left once they have all been painted in order.
fn paints<const D: usize>(
    on: impl Coordinates<D>,
    listed: &[Listed<'_>],
) -> Result<(Arc<Features<'static, D>>, Vec<Paint>), Error> {
    let areas = Arc::new(marks(on, listed, |kind, &Dressing { falloff, ref biome, .. }| {
        let has_banks = matches!(kind, FeatureKind::Pad { .. } | FeatureKind::Road { .. });
        biome.as_ref().map(|_| if has_banks { min(falloff, PAINTED_EDGE) } else { falloff })
    })?);
    let painted: Vec<_> =
        listed.iter().filter_map(|(index, _, own)| Some((index, own.biome.as_ref()?))).collect();
    let first_uses: BTreeMap<_, _> = painted.iter().rev().map(|&(at, biome)| (biome, at)).collect();
    let coat = first_uses.into_iter().map(|(biome, index)| {
        let targets: Vec<f32> = painted.iter().map(|&(_, it)| f32::from(it == biome)).collect();
        let areas = areas.clone();
        let weight = on.field(filled_by(move |batch, shares| {
            shares.fill(0.0);
            areas.for_each_weight(batch, |at, area, weight| {
                shares[at] = lerp(shares[at], targets[area], weight);
            });
        }));
        Paint { biome: biome.clone(), key: format!("features.{index}.biome"), weight }
    });
    let coat = coat.collect();
    Ok((areas, coat))
}

/// Over a half where plants are cleared, which is as far as the middle of a feature's falloff.
fn clearing<const D: usize>(
    on: impl Coordinates<D>,
    listed: &[Listed<'_>],
) -> Result<Field, Error> {
    let areas = marks(on, listed, |kind, dressing| match kind {
        _ if dressing.clear => Some(dressing.falloff),
        FeatureKind::Hole => Some(0.0),
        _ => None,
    })?;
    Ok(on.field(filled_by(move |batch, weights| {
        weights.fill(0.0);
        areas.for_each_weight(batch, |at, _, weight| weights[at] = max(weights[at], weight));
    })))
}
