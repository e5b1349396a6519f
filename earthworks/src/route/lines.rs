//! Many rivers or roads, in one index.

use crate::box_tree::BoxTree;
use crate::datum::unit;
use crate::{Datum, Route, arc};
use alloc::vec::Vec;
use cuesta_noise_core::math::{clamp, max};
use glam::DVec3;

pub(crate) struct Piece {
    pub(crate) ends: [DVec3; 2],
    pub(crate) heights: [f64; 2],
    pub(crate) half_width: f64,
}

/// The piece whose edge is nearest to some place.
#[derive(Clone, Copy)]
pub(crate) struct Nearest {
    pub(crate) index: usize,
    /// Metres to its edge, which are negative inside.
    pub(crate) to_edge: f64,
    /// From the place to its middle line.
    pub(crate) to_middle: DVec3,
    pub(crate) direction: DVec3,
    pub(crate) height: f64,
}

/// Its type has no dimension, so that it and the search compile once, in this crate.
pub(crate) struct Lines {
    /// None on the plane.
    sphere: Option<Datum<3>>,
    pieces: Vec<Piece>,
    tree: BoxTree,
}

impl Lines {
    pub(crate) fn new<const D: usize>(
        datum: Datum<D>,
        pieces: impl Iterator<Item = Piece>,
    ) -> Self {
        let pieces: Vec<Piece> = pieces.collect();
        let tree = BoxTree::new(
            pieces.iter().map(|piece| arc::bounds(datum, piece.ends).padded(piece.half_width)),
        );
        Self { sphere: datum.radius().and_then(|radius| Datum::sphere(radius).ok()), pieces, tree }
    }

    /// The place of their datum on the vertical through `vector`.
    pub(super) fn project(&self, vector: DVec3) -> DVec3 {
        self.sphere.map_or(vector, |sphere| sphere.project(vector))
    }

    /// The metres that can be covered from `place` while keeping `clearance` from every edge, and the direction of the
    /// piece that ends them. They are negative within that clearance, and never more than `sight`.
    pub(super) fn room_at(&self, place: DVec3, clearance: f64, sight: f64) -> (f64, DVec3) {
        let nearest = self.nearest(place, sight + clearance);
        nearest.map_or((sight, DVec3::ZERO), |piece| (piece.to_edge - clearance, piece.direction))
    }

    /// The pieces of some roads, numbered in order.
    pub(crate) fn of_roads<'a, const D: usize>(
        datum: Datum<D>,
        roads: impl Iterator<Item = &'a Route<D>>,
    ) -> Self {
        let pieces = roads.flat_map(|road| {
            (1..road.points.len()).map(move |end| Piece {
                ends: [end - 1, end].map(|at| road.station(at)),
                heights: [end - 1, end].map(|at| road.heights[at].into()),
                half_width: road.width / 2.0,
            })
        });
        Self::new(datum, pieces)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// The nearest piece, if its edge is within `reach`.
    pub(crate) fn nearest(&self, place: DVec3, reach: f64) -> Option<Nearest> {
        let (mut best, mut to_edge) = (None, reach);
        // The search skips boxes that are further than the nearest edge so far. It never skips one that holds the place.
        let bound = |metres: f64| max(metres, 0.0) * max(metres, 0.0) + f64::MIN_POSITIVE;
        self.tree.least(place, bound(reach), |index| {
            let piece = &self.pieces[index];
            let foot = match self.sphere {
                Some(sphere) => arc::foot(sphere, piece.ends, place),
                None => arc::foot(Datum::PLANE, piece.ends, place),
            };
            let metres = libm::sqrt(foot.chord_squared) - piece.half_width;
            if metres < to_edge {
                (best, to_edge) = (Some((index, foot)), metres);
            }
            bound(metres)
        });
        best.map(|(index, foot)| {
            let Piece { ends, heights, .. } = &self.pieces[index];
            Nearest {
                index,
                to_edge,
                to_middle: foot.place - place,
                direction: unit(ends[1] - ends[0]),
                height: heights[0] + (heights[1] - heights[0]) * clamp(foot.share, 0.0, 1.0),
            }
        })
    }
}
