//! Builds a recipe's plants.

use super::altered::{Altered, Natural};
use super::flat::FlatSites;
use super::group::Group;
use super::kind::Kind;
use super::round::RoundSites;
use super::sites::{Plants, Sites};
use crate::cover::Biome;
use crate::domain::{Domain, Sphere};
use crate::layers::{Layers, find};
use crate::noise::math::max;
use crate::noise::{NoiseFn, constant};
use crate::scatter::{
    Class, Exclusion, JitteredGrid, Mixture, Placement, PlacementParams, Poisson, PoissonParams,
    SpherePoisson,
};
use crate::spec::{ClassSpec, ExclusionSpec, GroupSpec, Outline, Output, Pattern, Spec, unknown};
use crate::{Error, Seed};
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

/// Further from zero than any height that a class can name.
const OUT_OF_REACH: f32 = 1e20;

/// A group that has no sites yet, with what is needed to build them.
struct Unsited<'a> {
    group: Group,
    spec: &'a GroupSpec,
    path: String,
    seed: Seed,
}

/// `natural` is the same world with nothing built on it and no edits, unless this is that.
pub(crate) fn build(
    layers: &mut Layers<'_>,
    biomes: &[Biome],
    natural: Option<Natural>,
) -> Result<Plants, Error> {
    let altered = natural.map(|natural| Altered::new(natural, layers));
    Builder { spec: layers.spec, layers }.plants(biomes, altered)
}

struct Builder<'r, 'a> {
    spec: &'a Spec,
    layers: &'r mut Layers<'a>,
}

impl<'a> Builder<'_, 'a> {
    fn plants(&mut self, biomes: &[Biome], altered: Option<Altered>) -> Result<Plants, Error> {
        let (spec, kinds) = (self.spec, self.kinds()?);
        // On a planet they are tested before a site is placed.
        let flat =
            self.exclusions(None)?.into_iter().filter(|_| self.layers.domain.radius().is_none());
        let exclusions: Vec<_> = flat.map(|(_, area)| area).collect();

        let mut groups = Vec::new();
        for (name, group) in &spec.plants {
            let path = format!("plants.{name}");
            let seed = spec.seed.named(&path).indexed(spec.scatter.seed);
            let built = Group {
                sampler: match group.pattern {
                    Pattern::Poisson { .. } => None,
                    Pattern::Grid { jitter, .. } => Some(Arc::new(
                        JitteredGrid::new(seed, group.distance, jitter)
                            .map_err(|error| error.within(&path))?,
                    )),
                    Pattern::Input => {
                        let expected = "a sampler of that name, from `WorldBuilder::sampler`";
                        Some(find(&self.layers.inputs.samplers, &path, name, expected)?.clone())
                    }
                },
                distance: group.distance,
                border: 0.0,
                wander: if let Pattern::Grid { wander, .. } = group.pattern { wander } else { 0.0 },
                biomes: group
                    .biomes
                    .as_ref()
                    .map(|names| numbers(names, biomes, &path))
                    .transpose()?,
                density: self.layers.root(&group.density, &format!("{path}.density"))?,
                steepest: group
                    .classes()
                    .iter()
                    .map(|class| class.max_slope.to_radians())
                    .fold(0.0, max),
                placement: self.placement((name, group), &kinds, &exclusions, &path, seed)?,
                kinds: group.classes().iter().map(|class| kind_of(class, &kinds)).collect(),
                tallest: group
                    .classes()
                    .iter()
                    .map(|class| kinds[kind_of(class, &kinds)].height())
                    .fold(0.0, max),
            };
            groups.push(Unsited { group: built, spec: group, path, seed });
        }
        let sites = match self.layers.domain {
            Domain::Plane(_) => Sites::Flat(self.flat_sites(groups, altered.is_some())?),
            Domain::Sphere(sphere) => Sites::Round(self.round_sites(groups, sphere)?),
        };
        let coarsest = spec.scatter.coarsest.unwrap_or(f64::INFINITY);
        Ok(Plants { kinds, sites, coarsest, altered })
    }

    fn flat_sites(
        &mut self,
        mut groups: Vec<Unsited<'a>>,
        is_local: bool,
    ) -> Result<FlatSites, Error> {
        groups.sort_by_key(|unsited| unsited.group.sampler.is_some());
        let mut samplers = Vec::new();
        for Unsited { group, spec, path, seed } in &mut groups {
            group.border = group.wander;
            if let Pattern::Poisson { .. } = spec.pattern {
                samplers.push(self.poisson(spec, path, *seed)?);
            }
        }
        let (mixture, spacing) = (Mixture::new(samplers)?, self.spec.scatter.spacing);
        mixture.reaches().for_each(|(number, reach)| groups[number].group.border = reach);
        Ok(FlatSites {
            groups: groups.into_iter().map(|unsited| unsited.group).collect(),
            mixture,
            spacing,
            is_local,
        })
    }

    fn round_sites(
        &self,
        mut groups: Vec<Unsited<'a>>,
        sphere: Sphere,
    ) -> Result<RoundSites, Error> {
        groups.sort_by(|a, b| {
            b.group.distance.total_cmp(&a.group.distance).then(a.path.cmp(&b.path))
        });
        let radius = sphere.radius;
        let sampled = |Unsited { group, spec, seed, .. }: Unsited<'a>| match spec.pattern {
            Pattern::Grid { .. } => Err(Error::invalid("pattern", "grid", "poisson, on a planet")),
            Pattern::Input => Err(Error::invalid("pattern", "input", "poisson, on a planet")),
            Pattern::Poisson { distances: Some(_), .. } => {
                Err(Error::invalid("distances", "given", "none on a planet"))
            }
            Pattern::Poisson { clearance, .. } => {
                let distance = Error::check("distance", spec.distance, radius * 2e-10..=1e6)?;
                let clearance =
                    Error::check("clearance", clearance.unwrap_or(distance / 2.0), 0.0..=distance)?;
                Ok((group, SpherePoisson::new(seed, radius, distance)?, clearance))
            }
        };
        let groups = groups.into_iter().map(|unsited| {
            let path = unsited.path.clone();
            sampled(unsited).map_err(|error| error.within(&path))
        });
        Ok(RoundSites {
            groups: groups.collect::<Result<_, _>>()?,
            sphere,
            exclusions: self
                .exclusions(Some(sphere))?
                .into_iter()
                .map(|(at, area)| (sphere.frame(at), area))
                .collect(),
            spacing: self.spec.scatter.spacing,
        })
    }

    /// Each area, and its first point. On a `sphere` it is drawn as seen from there.
    fn exclusions(&self, sphere: Option<Sphere>) -> Result<Vec<([f64; 2], Exclusion)>, Error> {
        let areas = self.spec.scatter.exclude.iter().enumerate();
        areas
            .map(|(index, area)| {
                exclusion(area, sphere)
                    .map_err(|error| error.within(&format!("scatter.exclude.{index}")))
            })
            .collect()
    }

    /// Every kind that a class names, in the order of their names.
    fn kinds(&self) -> Result<Vec<Kind>, Error> {
        let classes = self.spec.plants.values().flat_map(GroupSpec::classes);
        let names: BTreeSet<&str> = classes.map(|class| class.kind.as_str()).collect();
        if let Some(stray) = self.spec.kinds.keys().find(|name| !names.contains(name.as_str())) {
            return Err(unknown(&format!("kinds.{stray}"), stray, names));
        }
        let kind = |name| Kind::new(name, self.spec.kinds.get(name).cloned().unwrap_or_default());
        Ok(names.into_iter().map(kind).collect())
    }

    fn poisson(
        &mut self,
        group: &'a GroupSpec,
        path: &str,
        seed: Seed,
    ) -> Result<Poisson<'static>, Error> {
        let mut params = PoissonParams::default();
        if let Pattern::Poisson { clearance: Some(clearance), .. } = group.pattern {
            params = params.clearance(clearance);
        }
        if let Pattern::Poisson { distances: Some(distances), widest: Some(widest), .. } =
            &group.pattern
        {
            params = params
                .distances(self.layers.root(distances, &format!("{path}.distances"))?.map, *widest);
        }
        params.build(seed, group.distance).map_err(|error| error.within(path))
    }

    fn placement(
        &mut self,
        (name, group): (&str, &'a GroupSpec),
        kinds: &[Kind],
        exclusions: &[Exclusion],
        path: &str,
        seed: Seed,
    ) -> Result<Placement<'static>, Error> {
        let sea_level = self.spec.terrain.sea_level;
        // The group's own keys first, so that a fault that its classes inherit is named where it is.
        class(&group.class, sea_level).map(drop).map_err(|error| error.within(path))?;
        let mut params =
            exclusions.iter().cloned().fold(PlacementParams::default(), PlacementParams::exclude);
        for (index, spec) in group.classes().iter().enumerate() {
            let class = match self.layers.inputs.classes.get(name) {
                Some(&own) => own,
                None => class(spec, sea_level)
                    .map_err(|error| error.within(&format!("{path}.classes.{index}")))?,
            };
            params = params.class(class.kind(kind_of(spec, kinds)));
        }
        let sea = constant(sea_level.unwrap_or(-OUT_OF_REACH));
        params = match self.layers.outputs.get(&Output::Water) {
            // The lattice's ground is too rough to hold against a shallow stream, so nothing stands in one.
            Some(depth) => params.water_level(sea.select(
                constant(OUT_OF_REACH),
                depth.map.clone(),
                f32::MIN_POSITIVE,
                0.0,
            )?),
            None => params.water_level(sea),
        };
        if let Some(chooser) = &group.chooser {
            params = params.chooser(self.layers.root(chooser, &format!("{path}.chooser"))?.map);
        }
        if let Pattern::Grid { wander, wavelength, .. } = group.pattern
            && wander > 0.0
        {
            params = params.wander(wander, wavelength);
        }
        params.build(seed).map_err(|error| error.within(path))
    }
}

fn kind_of(class: &ClassSpec, kinds: &[Kind]) -> usize {
    kinds.iter().take_while(|kind| kind.name() != class.kind).count()
}

fn class(spec: &ClassSpec, sea_level: Option<f32>) -> Result<Class, Error> {
    let mut class = Class::default()
        .weight(spec.weight)
        .max_slope(spec.max_slope.to_radians())
        .lean(spec.lean)
        .scale(spec.scale[0], spec.scale[1])
        .random_yaw(spec.random_yaw);
    if let Some([lowest, highest]) = spec.heights {
        class = class.heights(lowest, highest);
    }
    if let Some([lowest, highest]) = spec.above_water {
        sea_level.ok_or_else(|| {
            Error::invalid("above_water", "given", "a `terrain.sea_level` to measure it from")
        })?;
        class = class.above_water(lowest, highest);
    }
    class.check().map(|()| class)
}

fn exclusion(spec: &ExclusionSpec, sphere: Option<Sphere>) -> Result<([f64; 2], Exclusion), Error> {
    let points = match &spec.outline {
        Outline::Circle { centre, .. } => core::slice::from_ref(centre),
        Outline::Path { path: points, .. } | Outline::Polygon { polygon: points, .. } => points,
    };
    let drawn = |&point| {
        sphere.map_or(point, |sphere| {
            sphere.project(sphere.frame(points[0]), sphere.direction(point))
        })
    };
    let drawn: Vec<_> = points.iter().map(drawn).collect();
    let area = match spec.outline {
        Outline::Circle { radius, .. } => Exclusion::circle(drawn[0], radius),
        Outline::Path { width, .. } => Exclusion::path(&drawn, width),
        Outline::Polygon { .. } => Exclusion::polygon(&drawn, spec.margin.unwrap_or(0.0)),
    };
    Ok((points[0], area?))
}

/// The places of `names` among `biomes`, each once. A name that no biome has may be a group of Köppen's classes.
pub(super) fn numbers(
    names: &[String],
    biomes: &[Biome],
    path: &str,
) -> Result<BTreeSet<usize>, Error> {
    let mut numbers = BTreeSet::new();
    for (index, name) in names.iter().enumerate() {
        let found: Vec<_> = match biomes.iter().position(|biome| biome.name() == name) {
            Some(number) => [number].into(),
            None => (0..biomes.len()).filter(|&number| biomes[number].is_within(name)).collect(),
        };
        if found.is_empty() {
            let path = format!("{path}.biomes.{index}");
            return Err(unknown(&path, name, biomes.iter().map(Biome::name)));
        }
        numbers.extend(found);
    }
    Ok(numbers)
}
