//! The surface of a road and its banks.
//!
//! A road is a chain of short pieces between stations, each of which has a height. Taking the nearest piece's height
//! would leave a cliff midway between the legs of a hairpin. So the pieces are blended by inverse distance (Shepard's
//! method), with a power so steep that each rules its own strip:
//!
//! ```text
//! claim = weight · length / (distance² + ε²)³        height = Σ claim · piece's height / Σ claim
//! ```
//!
//! A piece's slope is carried on a little past its ends, so that neighbours agree and the surface has no ripple.
//!
//! A road then shares each place with earlier roads, which claim it for the ground as it stands. For that, its own
//! claim is found with a larger ε. So it leaves the middle of an earlier road as it was, and its banks do not bury one.

use super::feature::fade;
use crate::box_tree::{Bounds, BoxTree};
use crate::{Datum, Route, Shape, arc};
use alloc::vec;
use alloc::vec::Vec;
use core::mem::replace;
use core::ops::Range;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::{clamp, lerp, max, min};
use glam::DVec3;

/// ε², in square metres. Chosen to be small beside any road's width, and to keep claims finite.
const SOFTENING: f64 = 0.01;
/// ε² against earlier roads. Tuned on networks of routes: the earlier road rules within 0.25 m of its middle.
const YIELDING: f64 = 0.06;
/// The metres between the end of a drawn road and the water that it bridges. Chosen to be more than its stations are apart,
/// with a short bank besides.
const ABUTMENT: f64 = 6.0;
/// The steps in which a piece's grade is checked: alone, and where another road is near. Chosen to be about half a
/// metre, and to be well under the 0.25 m over which one road yields to another.
const CHECKS: [u32; 2] = [6, 24];

#[derive(Debug)]
pub(crate) struct Roadbed<const D: usize> {
    pub(super) datum: Datum<D>,
    pub(super) stations: Vec<DVec3>,
    /// One for each station. Until the ground has been surveyed, there are none unless a route gave them.
    pub(super) heights: Vec<f64>,
    /// The first and last station of each, in order.
    pub(super) bridges: Vec<[usize; 2]>,
    pub(super) max_grade: f64,
    half_width: f64,
    /// The width of the banks at each station.
    banks: Vec<f64>,
    pieces: BoxTree,
}

/// What a road asks of one place.
#[derive(Default)]
struct Demand {
    weight: f32,
    claim: f64,
    /// Its claim against earlier roads.
    yielding_claim: f64,
    /// The sum of each piece's claim times its height.
    claimed_height: f64,
}

/// A piece that reaches some place.
struct Near {
    piece: usize,
    foot: arc::Foot,
    weight: f32,
}

impl<const D: usize> Roadbed<D> {
    /// A road along `path`, with no heights yet.
    pub(super) fn along(path: &Shape<D>, max_grade: f64, falloff: f64) -> Result<Self, Error> {
        let stations = arc::stations(path.datum, &path.chain, 2.0 * path.radius)?;
        if path.is_polygon() || stations.len() < 2 {
            return Err(Error::invalid("path", "missing", "a path of two points or more"));
        }
        Error::check("width", 2.0 * path.radius, 0.1..=1000.0)?;
        let banks = vec![falloff; stations.len()];
        Ok(Self::new(path.datum, stations, banks, path.radius, max_grade))
    }

    /// The road that a route has planned.
    pub(crate) fn of(route: &Route<D>) -> Self {
        let widened = |values: &[f32]| values.iter().map(|&value| value.into()).collect();
        let (stations, half_width) = (route.stations().collect(), route.width() / 2.0);
        Self {
            heights: widened(route.heights()),
            bridges: route.bridges().into(),
            ..Self::new(route.datum, stations, widened(&route.banks), half_width, route.max_grade)
        }
    }

    fn new(
        datum: Datum<D>,
        stations: Vec<DVec3>,
        banks: Vec<f64>,
        half_width: f64,
        max_grade: f64,
    ) -> Self {
        let reach = |(ends, banks): (&[DVec3], &[f64])| {
            arc::bounds(datum, [ends[0], ends[1]]).padded(half_width + max(banks[0], banks[1]))
        };
        let pieces = BoxTree::new(stations.windows(2).zip(banks.windows(2)).map(reach));
        let (heights, bridges) = (Vec::new(), Vec::new());
        Self { datum, stations, heights, bridges, max_grade, half_width, banks, pieces }
    }

    pub(super) fn to_route(&self) -> Route<D> {
        let narrowed = |values: &[f64]| values.iter().map(|&value| value as f32).collect();
        Route {
            datum: self.datum,
            points: self.stations.iter().map(|&place| self.datum.point(place)).collect(),
            heights: narrowed(&self.heights),
            banks: narrowed(&self.banks),
            bridges: self.bridges.clone(),
            width: 2.0 * self.half_width,
            max_grade: self.max_grade,
        }
    }

    /// The first and last stations of the bridges that cross the stations in `water`, which are in order.
    pub(super) fn spans_over(&self, water: &[(usize, f64)]) -> Vec<[usize; 2]> {
        let mut spans: Vec<[usize; 2]> = Vec::new();
        for &(wet, _) in water {
            // The road's round end, and the bank before it, must stay on dry land.
            let is_clear = |&at: &usize| {
                (self.stations[at] - self.stations[wet]).length() >= self.half_width + ABUTMENT
            };
            let end = self.stations.len() - 1;
            let [first, last] =
                [(0..wet).rfind(is_clear).unwrap_or(0), (wet..end).find(is_clear).unwrap_or(end)];
            match spans.last_mut() {
                Some(span) if span[1] >= first => span[1] = last.max(span[1]),
                _ => spans.push([first, last]),
            }
        }
        spans
    }

    /// Adds bridges, and narrows the banks that would reach under them.
    pub(super) fn add_bridges(&mut self, spans: Vec<[usize; 2]>) {
        for &[first, last] in &spans {
            for (end, beyond) in [(first, -1), (last, 1)] {
                let mut at = Some(end);
                while let Some(station) = at.filter(|&station| station < self.banks.len()) {
                    let room =
                        (self.stations[station] - self.stations[end]).length() + ABUTMENT / 3.0;
                    at = station.checked_add_signed(beyond).filter(|_| room < self.banks[station]);
                    self.banks[station] = min(self.banks[station], room);
                }
            }
        }
        self.bridges.extend(spans);
    }

    /// The widest of its banks.
    pub(super) fn falloff(&self) -> f64 {
        self.banks.iter().copied().fold(0.0, max)
    }

    /// Whether it or its banks may reach `area`.
    pub(crate) fn touches(&self, area: Bounds) -> bool {
        self.pieces.any(area, |_| true)
    }

    pub(super) fn weight(&self, place: DVec3) -> f32 {
        let mut weight = 0.0;
        self.for_each_near(place, |near| weight = max(near.weight, weight));
        weight
    }

    /// The metres from `place` to the road's edge, which are negative on it, or `reach` if that is less.
    pub(crate) fn distance(&self, place: DVec3, reach: f64, counts_bridges: bool) -> f64 {
        let limit = self.half_width + reach;
        let nearest = self.pieces.least(place, limit * limit, |piece| {
            match counts_bridges || !self.is_bridge(piece) {
                true => self.foot(piece, place).chord_squared,
                false => f64::INFINITY,
            }
        });
        nearest.map_or(reach, |squared| libm::sqrt(squared) - self.half_width)
    }

    /// Cuts or fills `height`, which is the ground's at `place`. `earlier` is the claim of the roads so far, and gains
    /// this one's.
    pub(crate) fn lay(&self, place: DVec3, height: &mut f32, earlier: &mut f64) {
        let demand = self.demand(place);
        if demand.claim > 0.0 {
            let target = (demand.claimed_height / demand.claim) as f32;
            let share = demand.yielding_claim / (demand.yielding_claim + *earlier);
            let weight = demand.weight * share as f32;
            *height = if weight == 1.0 { target } else { lerp(*height, target, weight) };
            *earlier += demand.claim;
        }
    }

    /// The first of `pieces` along whose middle the ground passes the grade, once all of `roads` are laid in order.
    /// This road must be one of those.
    pub(crate) fn too_steep(&self, mut pieces: Range<usize>, roads: &[&Self]) -> Option<usize> {
        pieces.end = pieces.end.min(self.stations.len() - 1);
        pieces.filter(|&piece| !self.is_bridge(piece)).find(|&piece| {
            let [from, to] = [self.stations[piece], self.stations[piece + 1]];
            let is_near = |road: &&&Self| road.distance(from, 1.0, false) < 1.0;
            let steps = CHECKS[usize::from(roads.iter().filter(is_near).count() > 1)];
            let height = |step: u32| {
                let place = from + (to - from) * (f64::from(step) / f64::from(steps));
                let (mut height, mut claim) = (self.heights[piece] as f32, 0.0);
                roads
                    .iter()
                    .for_each(|road| road.lay(self.datum.project(place), &mut height, &mut claim));
                height
            };
            let mut last = height(0);
            let rounding = f64::from(last.abs() * f32::EPSILON);
            let most = self.max_grade * (to - from).length() / f64::from(steps) + rounding;
            (1..=steps)
                .map(height)
                .any(|next| f64::from((next - replace(&mut last, next)).abs()) > most)
        })
    }

    fn is_bridge(&self, piece: usize) -> bool {
        self.bridges.iter().any(|&[first, last]| (first..last).contains(&piece))
    }

    fn foot(&self, piece: usize, place: DVec3) -> arc::Foot {
        arc::foot(self.datum, [self.stations[piece], self.stations[piece + 1]], place)
    }

    /// The height of the deck at `place`, if that is `share` of the way along `piece`, and so past its end and on a bridge.
    /// A ramp's slope is carried on there, and would otherwise rise through the deck.
    fn deck_beyond(&self, piece: usize, share: f64, place: DVec3) -> Option<f64> {
        let next = match share {
            ..0.0 => piece.checked_sub(1)?,
            0.0..=1.0 => return None,
            _ => piece + 1,
        };
        self.is_bridge(next).then(|| {
            let rise = self.heights[next + 1] - self.heights[next];
            self.heights[next] + rise * self.foot(next, place).share
        })
    }

    fn demand(&self, place: DVec3) -> Demand {
        let mut demand = Demand::default();
        self.for_each_near(place, |Near { piece, foot, weight }| {
            let length = (self.stations[piece + 1] - self.stations[piece]).length();
            let overrun = 2.0 * self.half_width / max(length, f64::MIN_POSITIVE);
            let share = clamp(foot.share, -overrun, 1.0 + overrun);
            let height =
                self.heights[piece] + (self.heights[piece + 1] - self.heights[piece]) * share;
            let height = self.deck_beyond(piece, share, place).map_or(height, |it| min(it, height));
            let claim_with = |softening: f64| {
                let spread = foot.chord_squared + softening;
                f64::from(weight) * length / (spread * spread * spread)
            };
            let claim = claim_with(SOFTENING);
            demand.yielding_claim += claim_with(YIELDING);
            demand.weight = max(weight, demand.weight);
            demand.claim += claim;
            demand.claimed_height += claim * height;
        });
        demand
    }

    /// A bridge's own pieces are left out, since they move no ground.
    fn for_each_near(&self, place: DVec3, mut visit: impl FnMut(Near)) {
        self.pieces.for_each(Bounds::at(place), |piece| {
            let foot = self.foot(piece, place);
            let distance = self.datum.arc_length(libm::sqrt(foot.chord_squared));
            let [first, last] = [self.banks[piece], self.banks[piece + 1]];
            let bank = first + (last - first) * clamp(foot.share, 0.0, 1.0);
            let weight = fade(distance - self.half_width, bank);
            if weight > 0.0 && !self.is_bridge(piece) {
                visit(Near { piece, foot, weight });
            }
        });
    }
}
