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
use crate::datum::unit;
use crate::{Datum, Shape, arc};
use alloc::vec::Vec;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::{clamp, max};
use glam::DVec3;

/// ε², in square metres. Chosen to be small beside any road's width, and to keep claims finite.
const SOFTENING: f64 = 0.01;
/// ε² against earlier roads. Tuned on networks of routes: the earlier road rules within 0.25 m of its middle.
const YIELDING: f64 = 0.06;
/// How far a bank runs on under a bridge, in metres. Chosen to be less than a route keeps from a river.
const ABUTMENT: f64 = 2.0;

#[derive(Debug)]
pub(super) struct Roadbed<const D: usize> {
    datum: Datum<D>,
    pub(super) stations: Vec<DVec3>,
    /// One for each station. Until the ground has been surveyed, there are none unless a route gave them.
    pub(super) heights: Vec<f64>,
    /// The first and last station of each, in order.
    pub(super) bridges: Vec<[usize; 2]>,
    pub(super) max_grade: f64,
    half_width: f64,
    falloff: f64,
    pieces: BoxTree,
}

/// What a road asks of one place.
#[derive(Default)]
pub(super) struct Demand {
    pub(super) weight: f32,
    pub(super) claim: f64,
    /// Its claim against earlier roads.
    pub(super) yielding_claim: f64,
    /// The sum of each piece's claim times its height.
    pub(super) claimed_height: f64,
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
        Ok(Self::new(path, stations, max_grade, falloff))
    }

    pub(super) fn new(path: &Shape<D>, stations: Vec<DVec3>, max_grade: f64, falloff: f64) -> Self {
        let (datum, half_width) = (path.datum, path.radius);
        let reach =
            |ends: &[DVec3]| arc::bounds(datum, [ends[0], ends[1]]).padded(half_width + falloff);
        let pieces = BoxTree::new(stations.windows(2).map(reach));
        Self {
            datum,
            stations,
            heights: Vec::new(),
            bridges: Vec::new(),
            max_grade,
            half_width,
            falloff,
            pieces,
        }
    }

    /// The share of a piece's weight that bridges leave at `place`. A bridge's own pieces have none, and the banks of
    /// those that lead to it stop at its abutment, so they do not dam the river.
    fn beside_bridges(&self, piece: usize, place: DVec3) -> f32 {
        let next = self.bridges.partition_point(|&[_, last]| last <= piece);
        let ahead = self.bridges.get(next).map(|&[first, _]| [first, first + 1]);
        if ahead.is_some_and(|[first, _]| first <= piece) {
            return 0.0;
        }
        let behind =
            next.checked_sub(1).map(|before| self.bridges[before][1]).map(|last| [last, last - 1]);
        let share = |[end, deck]: [usize; 2]| {
            let (end, outwards) =
                (self.stations[end], unit(self.stations[deck] - self.stations[end]));
            let offset = self.stations[piece] - end;
            let leads_to_it = offset.length() < 2.0 * (self.half_width + self.falloff)
                && offset.dot(outwards) <= 0.0;
            if leads_to_it { fade((place - end).dot(outwards), ABUTMENT) } else { 1.0 }
        };
        ahead.into_iter().chain(behind).map(share).product()
    }

    pub(super) fn weight(&self, place: DVec3) -> f32 {
        let mut weight = 0.0;
        self.for_each_near(place, |near| weight = max(near.weight, weight));
        weight
    }

    pub(super) fn demand(&self, place: DVec3) -> Demand {
        let mut demand = Demand::default();
        self.for_each_near(place, |Near { piece, foot, weight }| {
            let length = (self.stations[piece + 1] - self.stations[piece]).length();
            let overrun = 2.0 * self.half_width / max(length, f64::MIN_POSITIVE);
            let share = clamp(foot.share, -overrun, 1.0 + overrun);
            let height =
                self.heights[piece] + (self.heights[piece + 1] - self.heights[piece]) * share;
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

    fn for_each_near(&self, place: DVec3, mut visit: impl FnMut(Near)) {
        self.pieces.for_each(Bounds::at(place), |piece| {
            let foot =
                arc::foot(self.datum, [self.stations[piece], self.stations[piece + 1]], place);
            let distance = self.datum.arc_length(libm::sqrt(foot.chord_squared));
            let weight =
                fade(distance - self.half_width, self.falloff) * self.beside_bridges(piece, place);
            if weight > 0.0 {
                visit(Near { piece, foot, weight });
            }
        });
    }
}
