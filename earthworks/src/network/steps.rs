//! The four steps of planning, each of which reads only those before it, in its own territory and the neighbouring ones.

use super::district::{District, Road};
use super::junctions::Junctions;
use super::plan::{Content, Half, Plan, PlanKey, Step};
use super::territories::Seat;
use super::{Planner, links, siting};
use crate::features::Roadbed;
use crate::route::RouteParams;
use alloc::sync::Arc;
use alloc::vec::Vec;
use cuesta_noise_core::{Error, Seed};

impl<const D: usize> Planner<'_, D> {
    /// A plan: from those that this planner holds, from the cache, or from `make`.
    fn plan(
        &mut self,
        key: PlanKey,
        make: impl Fn(&mut Self) -> Result<Option<Content<D>>, Error>,
    ) -> Result<Plan<D>, Error> {
        if let Some(plan) = self.held.get(&key) {
            return Ok(plan.clone());
        }
        let cache = self.cache;
        let mut make = || Ok(Plan(Arc::new(make(self)?.unwrap_or(Content::Nothing))));
        let plan = match cache {
            Some(cache) => cache.get_or_make(key, &mut make)?,
            None => make()?,
        };
        self.held_bytes += plan.bytes();
        self.held.insert(key, plan.clone());
        Ok(plan)
    }

    pub(super) fn site(&mut self, seat: Seat) -> Result<Plan<D>, Error> {
        self.plan(PlanKey { step: Step::Site, ids: [seat.id, 0] }, |planner| {
            Ok(siting::choose(planner.network, &planner.country, seat)?.map(Content::Site))
        })
    }

    fn draft(&mut self, params: RouteParams, mut seats: [Seat; 2]) -> Result<Plan<D>, Error> {
        seats.sort_by_key(|seat| seat.id);
        self.plan(PlanKey { step: Step::Draft, ids: seats.map(|seat| seat.id) }, |planner| {
            let ends = [planner.site(seats[0])?, planner.site(seats[1])?];
            let [Some(a), Some(b)] = ends.each_ref().map(Plan::site) else { return Ok(None) };
            let theirs = planner.neighbours(params, seats[1]);
            for third in planner.neighbours(params, seats[0]) {
                if theirs.contains(&third)
                    && planner
                        .site(third)?
                        .site()
                        .is_some_and(|third| links::is_bypassed([a, b], third))
                {
                    return Ok(None);
                }
            }
            Ok(links::draft(planner.network, &params, &planner.country, seats, [a, b])?
                .map(Content::Draft))
        })
    }

    /// The territories that a road from `seat`'s has room to pass into.
    fn neighbours(&self, params: RouteParams, seat: Seat) -> Vec<Seat> {
        let margin = links::margin(&params) + params.width + 2.0 * params.step;
        self.network.territories.neighbours(seat, margin)
    }

    fn hub(&mut self, params: RouteParams, seat: Seat) -> Result<Plan<D>, Error> {
        self.plan(PlanKey { step: Step::Hub, ids: [seat.id, 0] }, |planner| {
            let own = planner.site(seat)?;
            let Some(site) = own.site() else { return Ok(None) };
            let mut drafts = Vec::new();
            for to in planner.neighbours(params, seat) {
                if let Some(draft) = planner.draft(params, [seat, to])?.draft() {
                    let route = draft.route.clone();
                    drafts.push(match seat.id < to.id {
                        true => (to, route, draft.gates[0]),
                        false => (to, route.reversed(), draft.gates[1]),
                    });
                }
            }
            // The shortest road is the trunk. Both ends of a road put it in the same order.
            drafts.sort_by_key(|(to, route, _)| (route.last(), road_id([seat.id, to.id])));

            let (fence, sites) = (links::fence(planner.network, &params, &[seat]), [site]);
            let mut country = planner.country;
            country.fence = Some(&fence);
            country.sites = &sites;
            let (mut junctions, mut halves) = (Junctions::new(params, country, site), Vec::new());
            for (to, route, gate) in drafts {
                halves.extend(junctions.add(route, gate)?.map(|route| Half { to, route }));
            }
            Ok(Some(Content::Hub(halves)))
        })
    }

    pub(super) fn district(&mut self, seat: Seat) -> Result<Plan<D>, Error> {
        self.plan(PlanKey { step: Step::District, ids: [seat.id, 0] }, |planner| {
            let Some(site) = planner.site(seat)?.site().cloned() else { return Ok(None) };
            let mut roads = Vec::new();
            if let Some(params) = planner.network.roads {
                for own in planner.hub(params, seat)?.halves() {
                    roads.extend(planner.road(params, seat, own)?);
                }
            }
            Ok(Some(Content::District(District { site, roads })))
        })
    }

    /// The whole road of which `own` is `seat`'s half, unless its other end has left it out.
    fn road(
        &mut self,
        params: RouteParams,
        seat: Seat,
        own: &Half<D>,
    ) -> Result<Option<(Road<D>, Roadbed<D>)>, Error> {
        let (hub, plan) = (self.hub(params, own.to)?, self.draft(params, [seat, own.to])?);
        let other = hub.halves().iter().find(|half| half.to.id == seat.id);
        let (Some(other), Some(draft)) = (other, plan.draft()) else { return Ok(None) };
        let [first, second] = if seat.id < own.to.id { [own, other] } else { [other, own] };
        let middle = draft.route.part(draft.gates[0]..=draft.route.last() - draft.gates[1]);
        let route = first.route.clone().then(&middle).then(&second.route.clone().reversed());
        let (sites, bed) = ([second.to.id, first.to.id], Roadbed::of(&route));
        Ok(Some((Road { id: road_id(sites), sites, route }, bed)))
    }
}

/// It has 53 bits, so that a JSON reader that makes every number an `f64` keeps it.
fn road_id([a, b]: [u64; 2]) -> u64 {
    Seed::new(a.min(b)).indexed(a.max(b)).value() >> 11
}
