//! Merges the roads that leave one site, so that they fork and neither cross nor run side by side.
//!
//! The drafts are taken in order. Each is followed from its gate towards the site, until it first comes near one that
//! has been taken: its trunk. There it leaves its own line, and curves on to a point of the trunk, whose points it then
//! shares. A few such curves are tried. Each is laid out and checked like any route, and a road that none suits is
//! left out. The other end of a road has the same done to it, and neither moves the road between its gates.

use crate::datum::unit;
use crate::route::{Country, Layout, Lines, Route, RouteParams, Setting, lay_out, too_steep};
use crate::{Site, arc};
use alloc::vec::Vec;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::{max, min};
use glam::DVec3;

/// Roads whose middles are within so many metres run side by side. The second is tried if the first fails. Tuned by eye.
const ALONGSIDE: [f64; 2] = [110.0, 35.0];
/// Near their site they must also be within this share of their distance from it. Tuned by eye: it is about 33°.
const SPREAD: f64 = 0.55;
/// The metres beyond the first contact at which a curve may leave its draft. Tuned on networks.
const DEPARTURES: [f64; 3] = [0.0, 40.0, 110.0];
/// How far down the trunk a curve may join it, over the distance between the two roads. Tuned by eye.
const LEADS: [f64; 3] = [1.3, 0.6, 0.0];
/// The metres of a draft beyond a curve whose heights are fitted again. Tuned on networks.
const RUN_OUT: f64 = 240.0;
/// A curve whose cut and fill are within so many metres is taken without trying the rest. Tuned by eye.
const SHALLOW: f64 = 3.0;
/// The least cosine of the angle between a curve's chord and the draft that it runs into. Tuned by eye.
const SHARPEST: f64 = 0.45;
/// The metres that two roads keep between their edges, for each metre between their heights. Tuned by eye.
const BATTER: f64 = 0.8;
/// The most of its widths that a branch may run with less than a width between it and another road. Tuned by eye.
const LONGEST_FORK: f64 = 10.0;
/// Surfaces that differ by less than this many metres are one. Tuned by eye.
const FLUSH: f64 = 0.1;

/// The roads that a site has so far.
pub(super) struct Junctions<'a, const D: usize> {
    params: RouteParams,
    /// With the site's own pad, and fenced to its territory.
    country: Country<'a, D>,
    site: &'a Site<D>,
    /// Each from the site to its far end.
    roads: Vec<Route<D>>,
    /// The index of each one's gate.
    gates: Vec<usize>,
}

impl<'a, const D: usize> Junctions<'a, D> {
    pub(super) fn new(params: RouteParams, country: Country<'a, D>, site: &'a Site<D>) -> Self {
        Self { params, country, site, roads: Vec::new(), gates: Vec::new() }
    }

    /// Takes a `draft` that starts at the site, and gives its final form up to its `gate`, unless it is left out.
    pub(super) fn add(&mut self, draft: Route<D>, gate: usize) -> Result<Option<Route<D>>, Error> {
        let beyond = draft.last() - gate;
        let Some(road) = self.fit(draft, gate)? else { return Ok(None) };
        let half = road.part(0..=road.last() - beyond);
        self.gates.push(half.last());
        self.roads.push(road);
        Ok(Some(half))
    }

    fn fit(&self, draft: Route<D>, gate: usize) -> Result<Option<Route<D>>, Error> {
        let (lines, mut tried) = (Lines::of_roads(draft.datum, self.roads.iter()), None);
        for alongside in ALONGSIDE {
            let touches = |&at: &usize| {
                let place = draft.station(at);
                let near = min(alongside, SPREAD * (place - self.site.place).length());
                !self.site.is_level_at(place)
                    && lines.nearest(place, near - draft.width() / 2.0).is_some()
            };
            // Roads that only meet on their way out of the site may still need their heights matched.
            let clash = || (0..=gate).rfind(|&at| !self.is_clear(&lines, &draft, at));
            let Some(contact) = (0..=gate).rfind(touches).max(clash()) else { break };
            if tried.replace(contact) != Some(contact)
                && let Some(merged) = self.merge(&lines, &draft, contact, gate)?
            {
                return Ok(Some(merged));
            }
        }
        let is_clear = (0..=draft.last()).all(|at| self.is_clear(&lines, &draft, at));
        Ok((is_clear && too_steep(&draft, &self.roads).is_none()).then_some(draft))
    }

    /// Whether a point of `road` is flush with the nearest of the roads so far, or leaves room for a bank.
    fn is_clear(&self, lines: &Lines, road: &Route<D>, at: usize) -> bool {
        lines.nearest(road.station(at), road.width() + self.params.falloff).is_none_or(|other| {
            let step = (other.height - f64::from(road.heights()[at])).abs();
            step < FLUSH || other.to_edge - road.width() / 2.0 >= BATTER * (step - FLUSH)
        })
    }

    /// The best of the ways to join `draft` to a trunk, near its point `contact`.
    fn merge(
        &self,
        lines: &Lines,
        draft: &Route<D>,
        contact: usize,
        gate: usize,
    ) -> Result<Option<Route<D>>, Error> {
        let mut country = self.country;
        country.roads = &self.roads;
        let reach = 2.0 * (ALONGSIDE[0] + DEPARTURES[2]) + RUN_OUT;
        let setting = Setting::new(self.params, &country, draft.station(contact), reach)?;
        let mut best: Option<(f64, Route<D>)> = None;
        for (departure, lead) in DEPARTURES.into_iter().flat_map(|at| LEADS.map(|lead| (at, lead)))
        {
            let leaves = advance(draft, contact, departure, gate);
            let Some((trunk, fork)) = self.fork(lines, draft.station(leaves), lead) else {
                continue;
            };
            let Some(mut stations) = self.curve((trunk, fork), (draft, leaves))? else { continue };
            let on_ground = |&at: &usize| !draft.is_near_bridge(at, 0);
            let Some(rejoins) = (leaves..=advance(draft, leaves, RUN_OUT, gate)).rfind(on_ground)
            else {
                continue;
            };
            let curved = stations.len();
            stations.extend((leaves + 1..=rejoins).map(|at| draft.station(at)));
            let ends = [trunk.heights()[fork], draft.heights()[rejoins]].map(Some);
            let Layout { route, deepest, fault } = lay_out(&setting, &stations, ends)?;

            // Only the draft's own bridges are known to be square, and short enough.
            let is_sound = fault.is_none()
                && deepest <= self.params.max_cut
                && route.bridges().iter().all(|&[first, _]| first + 1 >= curved)
                && best.as_ref().is_none_or(|(least, _)| deepest < *least);
            if is_sound {
                let road =
                    trunk.part(0..=fork).then(&route).then(&draft.part(rejoins..=draft.last()));
                if (fork..=road.last()).all(|at| self.is_clear(lines, &road, at))
                    && parts_soon(lines, &route)
                {
                    best = Some((deepest, road));
                }
            }
            if best.as_ref().is_some_and(|&(deepest, _)| deepest <= SHALLOW) {
                break;
            }
        }
        Ok(best.map(|(_, road)| road))
    }

    /// The road that is nearest to `place`, and its point at which a curve from there would join it.
    fn fork(&self, lines: &Lines, place: DVec3, lead: f64) -> Option<(&Route<D>, usize)> {
        let nearest = lines.nearest(place, 2.0 * (ALONGSIDE[0] + DEPARTURES[2]))?;
        let (mut road, mut at) = (0, nearest.index);
        while at >= self.roads[road].last() {
            (road, at) = (road + 1, at - self.roads[road].last());
        }
        let trunk = &self.roads[road];
        let metres = lead * max(nearest.to_middle.length(), 3.0 * trunk.width());
        let fork = advance(trunk, at.min(self.gates[road]), metres, 0);
        (!trunk.is_near_bridge(fork, 2)).then_some((trunk, fork))
    }

    /// The stations of a cubic Hermite curve from a trunk to a draft, unless it would be too sharp or out of bounds.
    fn curve(
        &self,
        (trunk, fork): (&Route<D>, usize),
        (draft, leaves): (&Route<D>, usize),
    ) -> Result<Option<Vec<DVec3>>, Error> {
        let heading = |road: &Route<D>, at: usize| {
            unit(road.station((at + 1).min(road.last())) - road.station(at.saturating_sub(1)))
        };
        let (start, end) = (trunk.station(fork), draft.station(leaves));
        let (chord, length) = (end - start, (end - start).length());
        if length < 2.0 * self.params.width
            || draft.is_near_bridge(leaves, 0)
            || heading(draft, leaves).dot(unit(chord)) < SHARPEST
        {
            return Ok(None);
        }
        // It leans towards the trunk's heading, as a cart's track would.
        let tangents = [unit(unit(chord) + heading(trunk, fork) * 0.5), heading(draft, leaves)];
        let [first, last] = tangents.map(|tangent| tangent * length - chord);
        let pieces = libm::ceil(length / 2.0) as usize;
        let point = |piece: usize| {
            let t = piece as f64 / pieces as f64;
            trunk
                .datum
                .project(start + chord * t + (first * (1.0 - t) - last * t) * (t * (1.0 - t)))
        };
        let line: Vec<DVec3> = (0..=pieces).map(point).collect();
        let (country, half_width) = (&self.country, self.params.width / 2.0);
        let is_inside = line.iter().all(|&place| {
            country.allows(place, half_width)
                && country.is_clear(place, half_width + self.params.falloff)
        });
        is_inside.then(|| arc::stations(trunk.datum, &line, self.params.width)).transpose()
    }
}

/// Whether a `branch` leaves the roads so far, rather than run on beside one.
fn parts_soon<const D: usize>(lines: &Lines, branch: &Route<D>) -> bool {
    let is_beside = |&at: &usize| lines.nearest(branch.station(at), 1.5 * branch.width()).is_some();
    let length = |at: usize| (branch.station(at + 1) - branch.station(at)).length();
    (0..branch.last()).filter(is_beside).map(length).sum::<f64>() <= LONGEST_FORK * branch.width()
}

/// The index of the point of `road` that is about `metres` along it from `start` towards `limit`, or that limit.
fn advance<const D: usize>(road: &Route<D>, start: usize, mut metres: f64, limit: usize) -> usize {
    let mut at = start;
    while at != limit && metres > 0.0 {
        let next = if limit > at { at + 1 } else { at - 1 };
        metres -= (road.station(next) - road.station(at)).length();
        at = next;
    }
    at
}
