//! Plans sites and roads through the world's cache, ahead of need or as they are read.

use super::covering::discs;
use super::land::{Bounded, Land};
use super::{FOOTPRINT, Habitat, Road, Settlements, Site};
use crate::domain::{Area, Disc, Domain, Memo};
use crate::earthworks::{Network, Plan, PlanCache, PlanKey, Planner};
use crate::erosion::Shelf;
use crate::heightfield::Context;
use crate::layers::Outputs;
use crate::noise::CubeTile;
use crate::noise::math::{max, min};
use crate::scatter::Aabb;
use crate::stages::stage::{Request, Stage, Tiling};
use crate::{Error, ErrorKind};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering};
#[cfg(feature = "rayon")]
use rayon::prelude::*;

/// A region whose samples are too far apart to show a road may cover this many territories.
const FREE_TERRITORIES: f64 = 256.0;
/// About what the cache keeps for a territory, for each metre of the spacing. Measured on `frontier`, with a margin.
const BYTES_A_METRE: f64 = 300.0;
/// How far a layer may read the outputs from its own point, in metres, unless the sites are further apart.
const FURTHEST_WARP: f64 = 5000.0;

/// All that planning needs.
pub(super) struct Planning<C, const D: usize> {
    pub(super) land: Land<C, D>,
    pub(super) network: Network<D>,
    /// For each kind of site that names biomes.
    pub(super) habitats: Vec<Option<Habitat>>,
    pub(super) shelves: [Shelf; PlanKey::STEPS],
}

pub(super) struct Settled<C, const D: usize> {
    pub(super) planning: Arc<Planning<C, D>>,
    pub(super) outputs: Outputs,
    pub(super) domain: Domain,
    pub(super) kinds: Vec<String>,
    pub(super) spacing: f64,
    pub(super) coarsest: f64,
    pub(super) ceiling: f32,
}

/// The world's cache, as a planner uses it.
struct Shelves<'a> {
    shelves: &'a [Shelf],
    /// With none, a plan that is not there is an error.
    making: Option<&'a Context<'a>>,
}

impl<const D: usize> PlanCache<D> for Shelves<'_> {
    fn get_or_make(
        &self,
        key: PlanKey,
        make: &mut dyn FnMut() -> Result<Plan<D>, Error>,
    ) -> Result<Plan<D>, Error> {
        let (shelf, index) = (&self.shelves[key.step()], key.ids().map(u64::cast_signed));
        let plan = match self.making {
            None => shelf.get(0, index).ok_or_else(Error::cancelled),
            Some(cx) => shelf.get_or_make(0, index, &mut cx.fork(), |cx| {
                cx.report(0.0)?;
                make().map(|plan| (plan.clone(), plan.bytes()))
            }),
        };
        plan.map(Arc::unwrap_or_clone)
    }
}

impl<C: Bounded<D>, const D: usize> Planning<C, D> {
    /// Lends `work` a planner. With no context, that makes no plan.
    fn with_planner<T>(
        &self,
        making: Option<&Context<'_>>,
        work: impl FnOnce(&mut Planner<'_, D>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let suitability =
            |kind: usize, places: &[[f64; D]], out: &mut [f32]| match &self.habitats[kind] {
                Some(habitat) => habitat(
                    &places.iter().copied().map(C::point_of).collect::<Vec<_>>(),
                    FOOTPRINT,
                    out,
                ),
                None => {
                    out.fill(1.0);
                    Ok(())
                }
            };
        let cx = making.map_or_else(Context::new, Context::fork);
        let cache = Shelves { shelves: &self.shelves, making: making.map(|_| &cx) };
        self.land.with_country(&cx, |country| {
            work(&mut self.network.planner(country.suitability(&suitability))?.with_cache(&cache))
        })
    }

    /// Answers a field's batch, from the cache alone if it has a memo that says so.
    pub(super) fn answer(
        &self,
        cached_only: Option<&Memo>,
        work: impl FnOnce(&mut Planner<'_, D>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match cached_only {
            Some(memo) => self.with_planner(None, work).inspect_err(|_| memo.miss()),
            None => self.with_planner(Some(&Context::new()), work),
        }
    }
}

impl<C: Bounded<D>, const D: usize> Settled<C, D> {
    /// A place in each territory that `discs` may touch.
    fn territories(&self, discs: &[Disc]) -> Result<Vec<[f64; D]>, Error> {
        let (Planning { land, network, .. }, mut all) = (&*self.planning, BTreeMap::new());
        for &Disc { centre, radius } in discs {
            let near = network.territories_near(land.on.place_under(centre), radius)?;
            all.extend(near.into_iter().map(|place| (place.map(f64::to_bits), place)));
        }
        Ok(all.into_values().collect())
    }

    /// The bytes of the cache that some territories take, and its size.
    fn room(&self, territories: usize) -> [f64; 2] {
        [
            territories as f64 * BYTES_A_METRE * self.spacing,
            self.planning.shelves[0].capacity() as f64,
        ]
    }

    fn plan(&self, territories: &[[f64; D]], cx: &Context<'_>) -> Result<(), Error> {
        let done = AtomicUsize::new(0);
        let plan = |&place: &[f64; D]| {
            self.planning.with_planner(Some(cx), |planner| planner.prepare(place))?;
            cx.report((done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / territories.len() as f32)
        };
        // A chunk has a few, and its caller has threads of its own.
        #[cfg(feature = "rayon")]
        if territories.len() > 4 {
            return territories.par_iter().try_for_each(plan);
        }
        territories.iter().try_for_each(plan)
    }

    /// Plans a piece now, if it is not too large and the cache can keep it. Otherwise it is planned as it is read, which
    /// also reports any fault in the ground.
    fn try_to_plan(&self, area: Area, cx: &Context<'_>) -> Result<(), Error> {
        let planned = discs(area, self.domain, self.spacing).and_then(|discs| {
            let territories = self.territories(&discs)?;
            let [needed, room] = self.room(territories.len());
            if needed <= room { self.plan(&territories, cx) } else { Ok(()) }
        });
        planned
            .or_else(|error| if error.kind() == ErrorKind::Cancelled { Err(error) } else { Ok(()) })
    }

    /// Calls `visit` with one planner, and the centre and radius of each disc that covers `area`.
    fn for_each_disc(
        &self,
        area: Area,
        mut visit: impl FnMut(&mut Planner<'_, D>, [f64; D], f64) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (discs, on) = (discs(area, self.domain, self.spacing)?, self.planning.land.on);
        self.planning.with_planner(Some(&Context::new()), |planner| {
            // A disc's radius is a straight line, and the way over a sphere is a little longer.
            discs
                .iter()
                .try_for_each(|disc| visit(planner, on.place_under(disc.centre), 1.2 * disc.radius))
        })
    }
}

impl<C: Bounded<D>, const D: usize> Stage for Settled<C, D> {
    fn outputs(self: Arc<Self>) -> Outputs {
        self.outputs.clone()
    }

    fn tiling(&self) -> Option<Tiling> {
        // A ray whose step is 16 of these takes it as its footprint, and so plans no more.
        let (spacing, furthest_warp) =
            (max(self.coarsest / 16.0, 4.0), max(FURTHEST_WARP, self.spacing));
        Some(Tiling { spacing, furthest_warp: Some(furthest_warp) })
    }

    /// Refuses a wide region whose samples are too far apart to show what it would plan.
    fn prepare(&self, request: Request, cx: &mut Context<'_>) -> Result<(), Error> {
        let Request { region, footprint, .. } = request;
        if !self.show_at(footprint) {
            return Ok(());
        }
        let (size, spacing) = (region.size(), region.spacing());
        let [columns, rows] =
            [0, 1].map(|a| 1.0 + (size[a] - 1) as f64 * min(1.0, spacing[a] / self.spacing));
        if min(spacing[0], spacing[1]) >= self.coarsest && columns * rows > FREE_TERRITORIES {
            let value = format_args!(
                "{}, so the roads of {:.0} territories would be planned",
                self.coarsest,
                columns * rows
            );
            let allowed = format_args!(
                "one over the {spacing:?} m between the samples asked for, or a footprint as wide"
            );
            return Err(Error::new(ErrorKind::Limit, "sites.coarsest", value, allowed));
        }
        if max(spacing[0], spacing[1]) > self.spacing / 4.0 {
            return Ok(());
        }
        self.try_to_plan(Area::Rectangle(request.area()?), cx)
    }

    fn prepare_tile(
        &self,
        tile: CubeTile,
        footprint: f64,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        if self.show_at(footprint) { self.try_to_plan(Area::Tile(tile), cx) } else { Ok(()) }
    }

    /// The map narrows towards a planet's poles, so the area's size is taken as true metres round its middle.
    fn prefetch(&self, area: Aabb<2>, footprint: f64, cx: &mut Context<'_>) -> Result<(), Error> {
        if !self.show_at(footprint) {
            return Ok(());
        }
        let disc = self.domain.disc_around(area);
        let side = core::f64::consts::SQRT_2 * disc.radius / self.spacing + 1.0;
        let [needed, room] = self.room((side * side) as usize).map(|bytes| bytes / 1e6);
        if needed > room {
            let value = format_args!("such as to need {needed:.0} MB of the roads' plans");
            let allowed =
                format_args!("one that fits in the cache's {room:.0} MB, or a wider footprint");
            return Err(Error::new(ErrorKind::Limit, "area", value, allowed));
        }
        let discs = match self.domain {
            Domain::Plane(_) => discs(Area::Rectangle(area), self.domain, self.spacing)?,
            Domain::Sphere(_) => [disc].into(),
        };
        self.plan(&self.territories(&discs)?, cx)
    }

    fn cached_footprint(&self, position: [f64; 2], least: f64) -> Option<f64> {
        let place = self.planning.land.on.place_at(position);
        let is_ready = !self.show_at(least)
            || self.planning.with_planner(None, |planner| planner.prepare(place)).is_ok();
        Some(if is_ready { least } else { self.coarsest })
    }

    fn ceiling(&self) -> f32 {
        self.ceiling
    }

    fn settlements(&self) -> Option<&dyn Settlements> {
        Some(self)
    }
}

impl<C: Bounded<D>, const D: usize> Settlements for Settled<C, D> {
    fn sites(&self, area: Area) -> Result<Vec<Site>, Error> {
        let (on, mut sites) = (self.planning.land.on, BTreeMap::new());
        self.for_each_disc(area, |planner, centre, radius| {
            for site in planner.sites_near(centre, radius)? {
                sites
                    .insert(site.id(), Site::new(on, self.domain, &site, &self.kinds[site.kind()]));
            }
            Ok(())
        })?;
        let touches = |site: &Site| {
            area.is_near(self.domain, site.position(), site.position_in_space(), site.radius())
        };
        Ok(sites.into_values().filter(touches).collect())
    }

    fn roads(&self, area: Area) -> Result<Vec<Road>, Error> {
        self.try_to_plan(area, &Context::new())?;
        let (on, mut roads) = (self.planning.land.on, BTreeMap::new());
        self.for_each_disc(area, |planner, centre, radius| {
            for road in planner.roads_near(centre, radius + Road::BETWEEN_POINTS)? {
                let listed =
                    || Road::new(on, self.domain, road.route(), (road.id(), Some(road.sites())));
                roads.entry((road.id(), road.sites())).or_insert_with(listed);
            }
            Ok(())
        })?;
        Ok(roads.into_values().filter(|road| road.touches(self.domain, area)).collect())
    }

    fn show_at(&self, footprint: f64) -> bool {
        self.planning.network.strength(footprint) > 0.0
    }
}
