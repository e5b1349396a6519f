//! The stage of `[[features]]`, and of a program's own: pads, roads, stamps and holes. Rivers and lakes belong to the
//! drainage.

use super::moved::{Moved, filled_by};
use super::roads::{Bounded, Road};
use super::stage::{Assembly, Built};
use crate::domain::{Disc, Domain, Field, Shared, share};
use crate::earthworks::{Feature, Features, PadParams, RoadParams, StampParams};
use crate::erosion::River;
use crate::heightfield::Context;
use crate::layers::{Effect, Layers, Outputs, Paint};
use crate::noise::{Batch, NoiseFn, constant};
use crate::spec::{Dressing, FeatureKind, FeatureSpec, Outline, Output};
use crate::{Error, ErrorKind};
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::mem::take;
use glam::DVec3;

/// The most that the output `hole` gives, in metres. Chosen to be wider than a triangle in which a hole could show.
const FAR_FROM_HOLES: f32 = 64.0;
/// The most metres of all a recipe's roads together. Chosen to keep them under a gigabyte: the narrowest take 200 bytes a metre.
const MOST_ROAD: f64 = 4e6;

pub(super) fn build(assembly: &mut Assembly<'_, '_>, cx: Option<&mut Context<'_>>) -> Built {
    let waters = assembly.stages.iter().find_map(|stage| stage.waters());
    let rivers = waters.map_or(&[][..], |waters| waters.rivers());
    let (layers, ceiling, cx) = (&mut *assembly.layers, assembly.ceiling, cx.as_deref());
    if layers.own_features.is_empty() && layers.spec.features.iter().all(|it| it.dressing.is_none())
    {
        return Ok(None);
    }
    Ok(Some(Arc::new(match layers.domain {
        Domain::Plane(plane) => lay(plane, layers, ceiling, rivers, cx)?,
        Domain::Sphere(sphere) => lay(sphere, layers, ceiling, rivers, cx)?,
    })))
}

/// A pad does not reroute a river. Only a bounded map has all of its rivers at hand, to check that none is under one.
fn warn_of_buried_rivers<const D: usize>(
    on: impl Bounded<D>,
    layers: &mut Layers<'_>,
    features: &Features<'static, D>,
    rivers: &[River],
) {
    let points = rivers.iter().flat_map(River::points).map(|&[x, _, z]| on.place_at([x, z]));
    let points: Vec<_> = points.filter(|&point| features.reaches(point, 0.0)).collect();
    if points.is_empty() {
        return;
    }
    let mut distances = vec![0.0; points.len()];
    for (index, feature) in layers.spec.features.iter().enumerate() {
        let (FeatureKind::Pad { .. }, Ok(shape)) = (&feature.kind, on.shape(&feature.outline))
        else {
            continue;
        };
        shape.fill(Batch::points(&points), &mut distances);
        if let Some((&point, _)) = points.iter().zip(&distances).find(|(_, metres)| **metres < 0.0)
        {
            let [x, z] = on.position_at(point);
            layers.works.warnings.push(format!(
                "`features.{index}` lies on a river at [{x:.0}, {z:.0}], and rivers do not go round pads. Move it, or raise `terrain.height` there"
            ));
        }
    }
}

/// The outputs that a recipe's features add to the ground, each with its value far from them all.
pub(super) fn outputs_of(features: &[FeatureSpec]) -> impl Iterator<Item = (Output, f32)> {
    features.iter().filter_map(|feature| match feature.kind {
        FeatureKind::Hole => Some((Output::Hole, FAR_FROM_HOLES)),
        FeatureKind::Road { .. } => Some((Output::Road, 0.0)),
        _ => None,
    })
}

fn lay<C: Bounded<D>, const D: usize>(
    on: C,
    layers: &mut Layers<'_>,
    ceiling: f32,
    rivers: &[River],
    cx: Option<&Context<'_>>,
) -> Result<Moved, Error> {
    let (before, has_own) =
        (layers.outputs[&Output::Ground].clone(), !layers.own_features.is_empty());
    let (paths, list): (Vec<_>, Vec<_>) = listed(on, layers)?.into_iter().unzip();
    // A dry run has checked their keys, and does not survey the ground.
    let features = Arc::new(match cx {
        Some(cx) => survey(on, layers, list, cx).map_err(|error| renamed(error, &paths))?,
        None => Features::new([], &constant(0.0))?,
    });
    warn_of_buried_rivers(on, layers, &features, rivers);

    let ground = on.noise_of(&before);
    let after = field(on, &features, move |features, batch, heights| {
        ground.fill(batch, heights);
        features.apply_to(batch, heights);
    });
    let mut outputs = Outputs::from([(Output::Ground, after.clone())]);
    let gives = |output| has_own || outputs_of(&layers.spec.features).any(|it| it.0 == output);
    if gives(Output::Hole) {
        let hole = field(on, &features, |features, batch, metres| {
            features.fill_hole_distances(batch, FAR_FROM_HOLES, metres);
        });
        outputs.insert(Output::Hole, hole);
    }
    if gives(Output::Road) {
        outputs.insert(Output::Road, field(on, &features, Features::fill_roads));
    }

    let everywhere = (on.place_at([0.0; 2]), f64::INFINITY);
    let coat = features.materials(everywhere.0, everywhere.1).into_iter().map(|material| {
        let number =
            Error::check("material", usize::from(material), 0..=layers.works.biomes.len() - 1)?;
        let weight =
            field(on, &features, move |it, batch, out| it.fill_paint(material, batch, out));
        Ok(Paint { biome: layers.works.biomes[number].clone(), key: "features".into(), weight })
    });
    let coat = coat.collect::<Result<_, Error>>()?;
    let own = features.clone();
    let effect_in = move |Disc { centre, radius }| match on.place_under(centre) {
        centre if !own.reaches(centre, radius) => Effect::None,
        centre if own.materials(centre, radius).is_empty() => Effect::Ground,
        _ => Effect::Paint,
    };
    layers.works.add_alteration([before, after], coat, effect_in);
    layers.works.clearings.push(field(on, &features, Features::fill_clearing));
    layers.works.features = Some(features.clone());

    let roads = (1..).zip(features.roads());
    let roads = roads.map(|(id, route)| Road::new(on, layers.domain, &route, (id, None))).collect();
    Ok(Moved { outputs, ceiling: features.ceiling(ceiling), reach: layers.widest_stencil, roads })
}

/// The field whose values `fill` reads from `features`.
fn field<const D: usize>(
    on: impl Bounded<D>,
    features: &Arc<Features<'static, D>>,
    fill: impl Fn(&Features<'static, D>, Batch<'_, D>, &mut [f32]) + Send + Sync + 'static,
) -> Field {
    let features = features.clone();
    on.field(filled_by(move |batch, out| fill(&features, batch, out)))
}

/// The recipe's features and then the program's, each with the path by which errors name it.
fn listed<const D: usize>(
    on: impl Bounded<D>,
    layers: &mut Layers<'_>,
) -> Result<Vec<(String, Feature<'static, D>)>, Error> {
    let (spec, mut list, mut road_metres) = (layers.spec, Vec::new(), 0.0);
    for (index, feature) in spec.features.iter().enumerate() {
        let (Some(dressing), path) = (&feature.dressing, format!("features.{index}")) else {
            continue;
        };
        let built = from_spec(on, layers, (feature, dressing), &path)?;
        if let (FeatureKind::Road { .. }, Outline::Path { path: points, .. }) =
            (&feature.kind, &feature.outline)
        {
            road_metres += length(on, points);
            if road_metres > MOST_ROAD {
                let allowed = format_args!("{} km of road in all", MOST_ROAD / 1e3);
                return Err(Error::new(
                    ErrorKind::Limit,
                    &format!("{path}.path"),
                    "too much road",
                    allowed,
                ));
            }
        }
        list.push((path, built));
    }
    for (index, own) in take(&mut layers.own_features).into_iter().enumerate() {
        let path = format!("feature {index} of the program's");
        let feature = own.downcast::<Feature<'static, D>>().ok();
        match feature.filter(|feature| on.datum().is_ok_and(|datum| datum == feature.datum())) {
            Some(feature) => list.push((path, *feature)),
            None => {
                return Err(Error::invalid(
                    &path,
                    "on another datum",
                    "this world's plane or sphere",
                ));
            }
        }
    }
    Ok(list)
}

/// The metres along the straight lines between positions of the map.
fn length<C: Bounded<D>, const D: usize>(on: C, positions: &[[f64; 2]]) -> f64 {
    let point = |position| DVec3::from(C::point_of(on.place_at(position)));
    positions.windows(2).map(|ends| point(ends[0]).distance(point(ends[1]))).sum()
}

fn from_spec<'a, const D: usize>(
    on: impl Bounded<D>,
    layers: &mut Layers<'a>,
    (spec, &Dressing { falloff, ref biome, clear }): (&'a FeatureSpec, &Dressing),
    path: &str,
) -> Result<Feature<'static, D>, Error> {
    let shape = on.shape(&spec.outline).map_err(|error| error.within(path))?;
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
        _ => Feature::hole(shape, falloff),
    };
    let feature = built.map_err(|error| error.within(path))?.clear(clear);
    let Some(name) = biome else { return Ok(feature) };
    let biomes = &layers.works.biomes;
    let material =
        (0..=u8::MAX).zip(biomes).find(|(_, known)| *known == name).ok_or_else(|| {
            Paint::unknown_biome(&format!("{path}.biome"), name, biomes.iter().map(String::as_str))
        })?;
    Ok(feature.paint(material.0))
}

/// Fits the features to the ground and the water, which under a long road can take seconds.
fn survey<const D: usize>(
    on: impl Bounded<D>,
    layers: &Layers<'_>,
    list: Vec<Feature<'static, D>>,
    cx: &Context<'_>,
) -> Result<Features<'static, D>, Error> {
    let ground = on.noise_of(&layers.outputs[&Output::Ground]);
    let sea = constant(layers.spec.terrain.sea_level.unwrap_or(f32::MIN));
    let surface = match layers.outputs.get(&Output::Water).map(|depth| on.noise_of(depth)) {
        Some(depth) => {
            share(sea.select(ground.clone().add(depth.clone()), depth, f32::MIN_POSITIVE, 0.0)?)
        }
        None => share(sea),
    };
    let surveyed = Features::with_water(list, &UntilCancelled { ground: &ground, cx }, &surface);
    cx.report(1.0).and(surveyed)
}

/// An error of [`Features`], which knows a feature only by its place among `paths`.
fn renamed(error: Error, paths: &[String]) -> Error {
    let named = error.name().strip_prefix("features[").and_then(|rest| rest.split_once(']'));
    match named.and_then(|(at, key)| Some((paths.get(at.parse::<usize>().ok()?)?, key))) {
        Some((path, key)) => {
            Error::new(error.kind(), &format!("{path}{key}"), error.value(), error.allowed())
        }
        None => error,
    }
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
