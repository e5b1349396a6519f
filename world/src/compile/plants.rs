//! Builds a recipe's plants.

use super::Compiler;
use crate::noise::constant;
use crate::plants::{Group, Plants};
use crate::recipe::{ClassSpec, ExclusionSpec, GroupSpec, Pattern, unknown};
use crate::scatter::{
    Class, Exclusion, JitteredGrid, Mixture, Placement, PlacementParams, Poisson, PoissonParams,
};
use crate::{Biome, Error, Kind, Seed};
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// The widest border, in samples of the scatter's lattice, that has to be surveyed round an area.
const MAX_BORDER: f64 = 512.0;

impl<'a> Compiler<'a> {
    pub(super) fn plants(&mut self, biomes: &[Biome]) -> Result<Plants, Error> {
        let (spec, kinds) = (self.spec, self.kinds()?);
        let exclusions = spec.scatter.exclude.iter().enumerate().map(|(index, area)| {
            exclusion(area).map_err(|error| error.within(&format!("scatter.exclude.{index}")))
        });
        let exclusions = exclusions.collect::<Result<Vec<_>, _>>()?;

        let (mut groups, mut samplers, mut furthest) = (Vec::new(), Vec::new(), 0.0);
        for (name, group) in &spec.plants {
            let path = format!("plants.{name}");
            let seed = spec.seed.named(&path).indexed(spec.scatter.seed);
            let grid = match group.pattern {
                Pattern::Grid { jitter, wander, .. } => {
                    furthest = if wander > furthest { wander } else { furthest };
                    Some(
                        JitteredGrid::new(seed, group.distance, jitter)
                            .map_err(|error| error.within(&path))?,
                    )
                }
                Pattern::Poisson { .. } => {
                    samplers.push(self.poisson(group, &path, seed)?);
                    None
                }
            };
            let kind = |class: &ClassSpec| {
                kinds.iter().take_while(|kind| kind.name() != class.kind).count()
            };
            let slopes = group.classes().iter().map(|class| class.max_slope.to_radians());
            groups.push(Group {
                grid,
                distance: group.distance,
                biomes: group
                    .biomes
                    .as_ref()
                    .map(|names| numbers(names, biomes, &path))
                    .transpose()?,
                density: self.root(&group.density, &format!("{path}.density"))?,
                steepest: slopes.max_by(f32::total_cmp).unwrap_or_default(),
                placement: self.placement(group, &exclusions, &path, seed)?,
                kinds: group.classes().iter().map(kind).collect(),
            });
        }
        groups.sort_by_key(|group| group.grid.is_some());

        let (mixture, spacing) = (Mixture::new(samplers)?, spec.scatter.spacing);
        let reach = if furthest > mixture.reach() { furthest } else { mixture.reach() };
        if reach > spacing * MAX_BORDER {
            let least = libm::ceil(reach / MAX_BORDER * 1e3) / 1e3;
            let allowed = format_args!("at least {least}, for plants so far apart");
            return Err(Error::invalid("scatter.spacing", spacing, allowed));
        }
        Ok(Plants { kinds, groups, mixture, spacing, reach })
    }

    /// Every kind that a class names, in the order of their names.
    fn kinds(&self) -> Result<Vec<Kind>, Error> {
        let classes = self.spec.plants.values().flat_map(GroupSpec::classes);
        let names: BTreeSet<&str> = classes.map(|class| class.kind.as_str()).collect();
        if let Some(stray) = self.spec.kinds.keys().find(|name| !names.contains(name.as_str())) {
            return Err(unknown(&format!("kinds.{stray}"), stray, names));
        }
        let kind = |name: &str| {
            let look = self.spec.kinds.get(name).cloned().unwrap_or_default();
            Kind::new(name, look.shape, look.height, look.colour.map(|colour| colour.linear()))
        };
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
            params = params.distances(self.root(distances, &format!("{path}.distances"))?, *widest);
        }
        params.build(seed, group.distance).map_err(|error| error.within(path))
    }

    fn placement(
        &mut self,
        group: &'a GroupSpec,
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
            params = params.class(
                class(spec, sea_level)
                    .map_err(|error| error.within(&format!("{path}.classes.{index}")))?,
            );
        }
        if let Some(level) = sea_level {
            params = params.water(constant(level));
        }
        if let Some(chooser) = &group.chooser {
            params = params.chooser(self.root(chooser, &format!("{path}.chooser"))?);
        }
        if let Pattern::Grid { wander, wavelength, .. } = group.pattern
            && wander > 0.0
        {
            params = params.jitter(wander, wavelength);
        }
        params.build(seed).map_err(|error| error.within(path))
    }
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

fn exclusion(spec: &ExclusionSpec) -> Result<Exclusion, Error> {
    match spec {
        ExclusionSpec::Circle { centre, radius } => Exclusion::circle(*centre, *radius),
        ExclusionSpec::Path { path, width } => Exclusion::path(path, *width),
        ExclusionSpec::Polygon { polygon, margin } => Exclusion::polygon(polygon, *margin),
    }
}

/// The places of `names` among `biomes`, each once.
fn numbers(names: &[String], biomes: &[Biome], path: &str) -> Result<BTreeSet<usize>, Error> {
    let number = |(index, name): (usize, &String)| {
        let found = biomes.iter().position(|biome| biome.name() == name);
        found.ok_or_else(|| {
            unknown(&format!("{path}.biomes.{index}"), name, biomes.iter().map(Biome::name))
        })
    };
    names.iter().enumerate().map(number).collect()
}
