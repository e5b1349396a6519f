//! The stage of `[sites]` and `[roads]`.
//!
//! `earthworks` plans them a territory at a time, on the ground so far at one fixed footprint. Its plans are kept in the
//! world's cache, like another stage's tiles. A footprint of `sites.coarsest` or more shows none, and so plans none.

mod covering;
mod land;
mod listed;
mod settled;

pub(super) use land::{Bounded, Limits};
pub use listed::{Road, Site};

use super::Pipeline;
use super::moved::filled_by;
use super::stage::{Assembly, Stage};
use crate::domain::{Area, Domain, Memo, share};
use crate::earthworks::{NetworkParams, RouteParams, Weight};
use crate::erosion::Shelf;
use crate::heightfield::Context;
use crate::layers::{Outputs, Paint};
use crate::noise::NoiseFn;
use crate::spec::{Output, SitesSpec, Spec};
use crate::{Error, ErrorKind};
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use land::Land;
use settled::{Planning, Settled};

/// The footprint at which sites are chosen and roads are routed, in metres. Chosen by measuring `continent`: there its
/// rivers are within a metre of their true lines, and 99% of its ground within 0.8 m. At 48 m, which is the next level
/// to save much work, they are off by 20 m and 30 m.
const FOOTPRINT: f64 = 8.0;

/// Writes the summed weight of some biomes at points of height zero, as seen at a footprint.
pub(crate) type Habitat =
    Box<dyn Fn(&[[f64; 3]], f64, &mut [f32]) -> Result<(), Error> + Send + Sync>;
/// Gives the habitat of the biomes that have some names, or blames the table at a path.
pub(crate) type Habitats<'a> = &'a dyn Fn(&[String], &str) -> Result<Habitat, Error>;

/// A stage that has sites, and perhaps roads.
pub(crate) trait Settlements {
    fn sites(&self, area: Area) -> Result<Vec<Site>, Error>;
    fn roads(&self, area: Area) -> Result<Vec<Road>, Error>;
    /// Whether the ground shows them at a footprint.
    fn show_at(&self, footprint: f64) -> bool;
}

pub(super) fn stage(
    assembly: &mut Assembly<'_, '_>,
    sites: &SitesSpec,
    (limits, habitats): (Limits, Habitats<'_>),
) -> Result<Arc<dyn Stage>, Error> {
    match assembly.layers.domain {
        Domain::Plane(plane) => settle(plane, assembly, sites, (limits, habitats)),
        Domain::Sphere(sphere) => settle(sphere, assembly, sites, (limits, habitats)),
    }
}

fn settle<C: Bounded<D>, const D: usize>(
    on: C,
    assembly: &mut Assembly<'_, '_>,
    sites: &SitesSpec,
    (limits, habitats): (Limits, Habitats<'_>),
) -> Result<Arc<dyn Stage>, Error> {
    let (before, layers) = (on.noise_of(assembly.ground()), &mut *assembly.layers);
    let roads = layers.spec.roads.as_ref();
    let seed = layers.spec.seed.named("sites").indexed(sites.seed);
    let network = params(layers.spec, sites)
        .build(seed, on.datum()?)
        .map_err(|error| rename(error, sites))?;
    let habitats = sites.kinds.iter().map(|(name, kind)| {
        kind.biomes
            .as_ref()
            .map(|biomes| habitats(biomes, &format!("sites.kinds.{name}")))
            .transpose()
    });
    let mut land = Land::new(on, &layers.outputs, &assembly.stages, limits, FOOTPRINT);
    land.features = layers.works.features.clone().and_then(|features| features.downcast().ok());
    let planning = Arc::new(Planning {
        land,
        network,
        habitats: habitats.collect::<Result<_, _>>()?,
        // A thread waits only for work on an earlier shelf than its own, so each step has one, in order.
        shelves: core::array::from_fn(|_| Shelf::new(assembly.cache)),
    });

    let own = planning.clone();
    let ground = on.field(filled_by(move |batch, heights| {
        before.fill(batch, heights);
        if own.answer(Memo::cached_only(batch), |planner| planner.apply_to(batch, heights)).is_err()
        {
            // As with an agent, this happens on a program's own noise that is not finite.
            heights.fill(f32::NAN);
        }
    }));
    let field = |weight: Weight| {
        let own = planning.clone();
        let noise = filled_by(move |batch, out| {
            if own
                .answer(Memo::cached_only(batch), |planner| planner.weigh(weight, batch, out))
                .is_err()
            {
                out.fill(0.0);
            }
        });
        Ok::<_, Error>(on.field(share(noise.clamp(0.0, 1.0)?)))
    };
    let mut outputs =
        Outputs::from([(Output::Ground, ground), (Output::Site, field(Weight::Site)?)]);
    let mut coat = Vec::new();
    for (index, (name, kind)) in sites.kinds.iter().enumerate() {
        if let Some(biome) = kind.biome.clone() {
            let (key, weight) =
                (format!("sites.kinds.{name}.biome"), field(Weight::SiteOfKind(index))?);
            coat.push(Paint { biome, key, weight });
        }
    }
    layers.works.coats.push(coat);
    if let Some(roads) = roads {
        let weight = field(Weight::Road)?;
        let drawn = layers.outputs.get(&Output::Road).map(|drawn| on.noise_of(drawn));
        let both = drawn.map(|drawn| on.field(share(drawn.max(on.noise_of(&weight)))));
        outputs.insert(Output::Road, both.unwrap_or_else(|| weight.clone()));
        let paint =
            roads.biome.clone().map(|biome| Paint { biome, key: "roads.biome".into(), weight });
        layers.works.coats.push(paint.into_iter().collect());
    }
    layers.works.clearings.push(field(Weight::Clearing)?);

    Ok(Arc::new(Settled {
        ceiling: planning.network.ceiling(assembly.ceiling),
        planning,
        outputs,
        domain: layers.domain,
        kinds: sites.kinds.keys().cloned().collect(),
        spacing: sites.spacing,
        coarsest: sites.coarsest,
    }))
}

fn params(spec: &Spec, sites: &SitesSpec) -> NetworkParams {
    let mut params = NetworkParams::default().spacing(sites.spacing).coarsest(sites.coarsest);
    if let Some(roads) = &spec.roads {
        params = params.roads(roads.params).wander(roads.wander);
    }
    sites.kinds.values().fold(params, |params, kind| params.kind(kind.params()))
}

/// A network's error, with the recipe's own path. The network knows its kinds only by their places.
fn rename(error: Error, sites: &SitesSpec) -> Error {
    let mut parts = error.name().split('.');
    match (
        parts.next(),
        parts.next().and_then(|at| sites.kinds.keys().nth(at.parse().ok()?)),
        parts.next(),
    ) {
        (Some("roads"), ..) => error,
        (_, Some(kind), Some(key)) => {
            let path = format!("sites.kinds.{kind}.{key}");
            Error::new(error.kind(), &path, error.value(), error.allowed())
        }
        _ => error.within("sites"),
    }
}

/// Refuses `[roads]` that have no sites to join.
pub(crate) fn check(spec: &Spec) -> Result<(), Error> {
    match (&spec.roads, &spec.sites) {
        (Some(_), None) => Err(Error::new(
            ErrorKind::Missing,
            "roads",
            "given with no [sites]",
            "[sites] too, for them to join",
        )),
        _ => Ok(()),
    }
}

impl Pipeline {
    /// The stage of `[sites]`, if the recipe has that.
    pub(crate) fn settlements(&self) -> Option<&dyn Settlements> {
        self.stages.iter().find_map(|stage| stage.settlements())
    }

    /// The roads of features that touch `area`.
    pub(crate) fn drawn_roads(&self, area: Area) -> Vec<Road> {
        let all = self.stages.iter().flat_map(|stage| stage.drawn_roads());
        all.filter(|road| road.touches(self.domain, area)).cloned().collect()
    }

    /// As [`World::route`](crate::World::route).
    pub(crate) fn route(
        &self,
        ends: [[f64; 2]; 2],
        params: RouteParams,
        footprint: f64,
        cx: &Context<'_>,
    ) -> Result<Road, Error> {
        match self.domain {
            Domain::Plane(plane) => self.route_on(plane, ends, params, footprint, cx),
            Domain::Sphere(sphere) => self.route_on(sphere, ends, params, footprint, cx),
        }
    }

    fn route_on<C: Bounded<D>, const D: usize>(
        &self,
        on: C,
        ends: [[f64; 2]; 2],
        params: RouteParams,
        footprint: f64,
        cx: &Context<'_>,
    ) -> Result<Road, Error> {
        let land = Land::new(on, &self.outputs, &self.stages, self.limits, footprint);
        let [from, to] = ends.map(|position| on.place_at(position));
        let route = land.with_country(cx, |country| params.build(&country, from, to))?;
        Ok(Road::new(on, self.domain, &route, (0, None)))
    }
}
