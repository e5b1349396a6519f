//! Lakes, where rivers end that are too far from the sea.
//!
//! A lake floods whatever lies below its level within a circle. The ground is held above that level
//! towards the circle's edge, so the shore follows the valleys and never the circle.

use super::reach::distance;
use super::{ease, lerp};
use crate::exact::max;

/// The radius of the circle, in cells of the coarsest level. Other basins are further away.
const RADIUS: f64 = 0.75;
/// How far from the centre, in those cells, a trunk meets the water.
const SHORE: f32 = 0.42;
/// The edge is held this share of the way from the water to the lowest node around it.
const FREEBOARD: f32 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct Lake {
    pub(super) centre: [f64; 2],
    pub(super) radius: f32,
    level: f32,
    /// What the ground is held above at the edge.
    brim: f32,
}

impl Lake {
    /// `rim` is the lowest of the nodes around it.
    pub(super) fn new(centre: [f64; 2], cell: f64, level: f32, rim: f32) -> Self {
        Self { centre, radius: (RADIUS * cell) as f32, level, brim: lerp(level, rim, FREEBOARD) }
    }

    /// The height at the centre of an even slope that starts `cells` away at `height`, and passes
    /// under the water at the shore.
    pub(super) fn floor(&self, height: f32, cells: f32) -> f32 {
        self.level - (height - self.level) * (SHORE / (cells - SHORE))
    }

    /// The distance from the centre, in radii.
    fn remoteness(&self, position: [f64; 2]) -> f32 {
        distance(self.centre, position) / self.radius
    }
}

/// The level of the lake whose circle holds `position`.
pub(super) fn level(lakes: &[Lake], position: [f64; 2]) -> Option<f32> {
    lakes.iter().find(|lake| lake.remoteness(position) < 1.0).map(|lake| lake.level)
}

/// `ground`, raised where it would let a lake out.
pub(super) fn contain(lakes: &[Lake], position: [f64; 2], ground: f32) -> f32 {
    lakes.iter().fold(ground, |ground, lake| {
        let remoteness = lake.remoteness(position);
        let hold = ease((remoteness - 0.55) / 0.42) * ease((1.6 - remoteness) / 0.55);
        ground + max(lake.brim - ground, 0.0) * hold
    })
}
