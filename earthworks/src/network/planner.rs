//! Answers questions about a network, and plans as much of it as each needs.

use super::district::{Road, WIDEST_VERGE, Weight, weigh_site};
use super::plan::{Plan, PlanCache, PlanKey};
use super::territories::{Finder, Seat};
use super::{Network, Site};
use crate::box_tree::Bounds;
use crate::route::Country;
use crate::runs::{assert_fits, bounds_of, for_each_run};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;
use cuesta_noise_core::math::{max, min};
use cuesta_noise_core::{Batch, Error, ErrorKind};
use glam::DVec3;

/// A planner forgets its plans once they take this many bytes. Chosen to hold a hundred territories or so.
const MOST_HELD: usize = 48 << 20;
/// The widest radius that may be asked about, in spacings. Chosen to bound the work: it holds about 13,000 territories.
const WIDEST: f64 = 64.0;

/// Finds the sites and roads of a [`Network`] in a [`Country`], and lays them on its ground.
///
/// It holds its latest plans, up to 48 MiB, so keep it for the next question. To share plans among threads, give each
/// thread's planner one [`PlanCache`]. No answer depends on what was asked before.
pub struct Planner<'a, const D: usize> {
    pub(super) network: &'a Network<D>,
    pub(super) country: Country<'a, D>,
    pub(super) cache: Option<&'a dyn PlanCache<D>>,
    pub(super) held: BTreeMap<PlanKey, Plan<D>>,
    pub(super) held_bytes: usize,
}

impl<'a, const D: usize> Planner<'a, D> {
    /// Looks for each plan in `cache`, and leaves there those that it makes.
    #[must_use]
    pub fn with_cache(self, cache: &'a dyn PlanCache<D>) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// The sites whose radius comes within `radius` metres of `centre`, in the order of their ids. It plans no road.
    ///
    /// # Errors
    ///
    /// If `centre` is not within ±1e12, `radius` is not from 0 to 64 spacings, the ground is not finite, or the country
    /// or the cache gives an error.
    pub fn sites_near(
        &mut self,
        centre: impl Into<[f64; D]>,
        radius: f64,
    ) -> Result<Vec<Site<D>>, Error> {
        let (centre, seats) = self.network.seats_near(centre.into(), radius)?;
        let mut sites = Vec::new();
        for seat in seats {
            self.forget_if_full();
            sites.extend(self.site(seat)?.site().cloned());
        }
        sites
            .retain(|site| self.country.datum.distance(site.place, centre) <= radius + site.radius);
        Ok(sites)
    }

    /// The roads that come within `radius` metres of `centre`, each whole, in the order of their ids.
    ///
    /// # Errors
    ///
    /// As for [`sites_near`](Self::sites_near).
    pub fn roads_near(
        &mut self,
        centre: impl Into<[f64; D]>,
        radius: f64,
    ) -> Result<Vec<Road<D>>, Error> {
        let (centre, seats) = self.network.seats_near(centre.into(), radius)?;
        let mut roads = BTreeMap::new();
        for seat in seats {
            self.forget_if_full();
            let plan = self.district(seat)?;
            for (road, bed) in plan.district().iter().flat_map(|district| &district.roads) {
                if bed.distance(centre, radius + 1.0, true) <= radius {
                    roads.entry((road.id, road.sites)).or_insert_with(|| road.clone());
                }
            }
        }
        Ok(roads.into_values().collect())
    }

    /// Makes now all the plans that the ground at `point` needs.
    ///
    /// # Errors
    ///
    /// If the ground is not finite, or the country or the cache gives an error.
    pub fn prepare(&mut self, point: impl Into<[f64; D]>) -> Result<(), Error> {
        self.weigh(Weight::Clearing, Batch::points(&[point.into()]), &mut [0.0])
    }

    /// Changes `heights`, which are the ground's at the points of `batch`. Sites and roads fade out as its footprint
    /// nears the network's [`coarsest`](crate::NetworkParams::coarsest), and from there on cost nothing.
    ///
    /// # Errors
    ///
    /// As for [`prepare`](Self::prepare). `heights` may then be part done.
    ///
    /// # Panics
    ///
    /// If `heights` is not as long as `batch`.
    pub fn apply_to(&mut self, batch: Batch<'_, D>, heights: &mut [f32]) -> Result<(), Error> {
        assert_fits(batch, heights);
        let strength = self.network.strength(batch.footprint());
        if strength == 0.0 {
            return Ok(());
        }
        self.for_each_stretch(batch, Self::district, |plan, places, area, range| {
            if let Some(district) = plan.district() {
                district.lay(places, area, strength, &mut heights[range]);
            }
        })
    }

    /// Writes a weight for each point of `batch`, to paint a biome or to clear plants by. All but
    /// [`Weight::Clearing`] fade with its footprint, as the heights do.
    ///
    /// # Errors
    ///
    /// As for [`prepare`](Self::prepare).
    ///
    /// # Panics
    ///
    /// If `out` is not as long as `batch`.
    pub fn weigh(
        &mut self,
        weight: Weight,
        batch: Batch<'_, D>,
        out: &mut [f32],
    ) -> Result<(), Error> {
        assert_fits(batch, out);
        out.fill(0.0);
        let footprint = if weight == Weight::Clearing { 0.0 } else { batch.footprint() };
        let strength = self.network.strength(footprint);
        if strength == 0.0 {
            return Ok(());
        }
        // A road's weight must not spread into a territory that does not know of it.
        let blur = self.network.roads.map_or(0.0, |roads| min(footprint, roads.falloff));
        let step = if matches!(weight, Weight::Road | Weight::Clearing) {
            Self::district
        } else {
            Self::site
        };
        self.for_each_stretch(batch, step, |plan, places, area, range| {
            let out = &mut out[range];
            match (weight, plan.site(), plan.district()) {
                (Weight::Road, _, Some(district)) => district.weigh_roads(places, area, blur, out),
                (Weight::Clearing, _, Some(district)) => district.weigh_clearing(places, area, out),
                (Weight::SiteOfKind(kind), Some(site), _) if site.kind != kind => {}
                (_, Some(site), _) => weigh_site(site, places, out),
                _ => {}
            }
            out.iter_mut().for_each(|weight| *weight *= strength);
        })
    }

    /// Calls `visit` on each stretch of the batch's points that lie in one territory, near what is built there: with the plan that `step` gives
    /// that, the places, a box round them, and their indices.
    fn for_each_stretch(
        &mut self,
        batch: Batch<'_, D>,
        step: fn(&mut Self, Seat) -> Result<Plan<D>, Error>,
        mut visit: impl FnMut(&Plan<D>, &[DVec3], Bounds, Range<usize>),
    ) -> Result<(), Error> {
        let (territories, mut finder) = (&self.network.territories, Finder::new());
        let (mut last, mut result): (Option<(u64, Plan<D>)>, _) = (None, Ok(()));
        // Most chunks lie in one territory, far from all that is built there.
        let (area, margin) =
            (bounds_of(territories.datum, batch), max(batch.footprint(), WIDEST_VERGE));
        if let Some(seat) = finder.only_seat(territories, area) {
            self.forget_if_full();
            if !last.insert((seat.id, step(self, seat)?)).1.touches(area.padded(margin)) {
                return Ok(());
            }
        }
        for_each_run(territories.datum, batch, |run| {
            let mut done = 0;
            while done < run.places.len() && result.is_ok() {
                let (first, seat) = (done, finder.seat(territories, run.places[done]));
                let id = |seat: Option<Seat>| seat.map(|seat| seat.id);
                let rest = run.places[first + 1..].iter();
                done += 1 + rest
                    .take_while(|&&place| id(finder.seat(territories, place)) == id(seat))
                    .count();
                let Some(seat) = seat else { continue };
                if last.as_ref().is_none_or(|(id, _)| *id != seat.id) {
                    self.forget_if_full();
                    match step(self, seat) {
                        Ok(plan) => last = Some((seat.id, plan)),
                        Err(error) => (last, result) = (None, Err(error)),
                    }
                }
                if let Some((_, plan)) = &last
                    && plan.touches(run.bounds.padded(margin))
                {
                    visit(
                        plan,
                        &run.places[first..done],
                        run.bounds,
                        run.start + first..run.start + done,
                    );
                }
            }
        });
        result
    }

    fn forget_if_full(&mut self) {
        if self.held_bytes > MOST_HELD {
            (self.held, self.held_bytes) = (BTreeMap::new(), 0);
        }
    }
}

impl<const D: usize> Network<D> {
    /// A point in each territory that may come within `radius` metres of `centre`. [Prepare](Planner::prepare) them, on
    /// any threads, and the ground there needs no more planning.
    ///
    /// # Errors
    ///
    /// If `centre` is not within ±1e12, or `radius` is not from 0 to 64 spacings.
    pub fn territories_near(
        &self,
        centre: impl Into<[f64; D]>,
        radius: f64,
    ) -> Result<Vec<[f64; D]>, Error> {
        let (_, seats) = self.seats_near(centre.into(), radius)?;
        Ok(seats.iter().map(|seat| self.territories.datum.point(seat.place)).collect())
    }

    fn seats_near(&self, centre: [f64; D], radius: f64) -> Result<(DVec3, Vec<Seat>), Error> {
        let (datum, widest) = (self.territories.datum, WIDEST * self.territories.spacing);
        let centre = datum.checked_place("centre", centre)?;
        // No place on a sphere is further than half a turn.
        let radius = Error::check("radius", radius, 0.0..=f64::MAX)?;
        let radius =
            datum.radius().map_or(radius, |sphere| min(radius, core::f64::consts::PI * sphere));
        if radius > widest {
            let allowed =
                format_args!("at most {widest} m, which is {WIDEST} spacings of the sites");
            return Err(Error::new(ErrorKind::Limit, "radius", radius, allowed));
        }
        Ok((centre, self.territories.reaching(centre, radius)))
    }
}

impl<const D: usize> fmt::Debug for Planner<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Planner").field("network", &self.network).finish_non_exhaustive()
    }
}
