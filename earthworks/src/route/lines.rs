//! Many rivers or roads, in one index.

use crate::box_tree::{Bounds, BoxTree};
use crate::datum::unit;
use crate::{Datum, arc};
use alloc::vec::Vec;
use cuesta_noise_core::math::clamp;
use glam::DVec3;

pub(super) struct Piece {
    pub(super) ends: [DVec3; 2],
    pub(super) heights: [f64; 2],
    pub(super) half_width: f64,
}

/// The piece whose edge is nearest to some place.
#[derive(Clone, Copy)]
pub(super) struct Nearest {
    /// Metres to its edge, which are negative inside.
    pub(super) to_edge: f64,
    /// From the place to its middle line.
    pub(super) to_middle: DVec3,
    pub(super) direction: DVec3,
    pub(super) height: f64,
}

pub(super) struct Lines<const D: usize> {
    datum: Datum<D>,
    pieces: Vec<Piece>,
    tree: BoxTree,
}

impl<const D: usize> Lines<D> {
    pub(super) fn new(datum: Datum<D>, pieces: impl Iterator<Item = Piece>) -> Self {
        let pieces: Vec<Piece> = pieces.collect();
        let tree = BoxTree::new(
            pieces.iter().map(|piece| arc::bounds(datum, piece.ends).padded(piece.half_width)),
        );
        Self { datum, pieces, tree }
    }

    /// The nearest piece, if its edge is within `reach`.
    pub(super) fn nearest(&self, place: DVec3, reach: f64) -> Option<Nearest> {
        let (mut best, mut to_edge) = (None, reach);
        self.tree.for_each(Bounds::at(place).padded(reach), |index| {
            let piece = &self.pieces[index];
            let foot = arc::foot(self.datum, piece.ends, place);
            let metres = libm::sqrt(foot.chord_squared) - piece.half_width;
            if metres < to_edge {
                (best, to_edge) = (Some((piece, foot)), metres);
            }
        });
        best.map(|(Piece { ends, heights, .. }, foot)| Nearest {
            to_edge,
            to_middle: foot.place - place,
            direction: unit(ends[1] - ends[0]),
            height: heights[0] + (heights[1] - heights[0]) * clamp(foot.share, 0.0, 1.0),
        })
    }
}
