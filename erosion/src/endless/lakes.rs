//! Lakes, where rivers end that are too far from the sea.
//!
//! A lake floods whatever lies below its level within a circle. The ground is held above that level
//! towards the circle's edge, so the shore follows the valleys and never the circle.

use super::reach::distance;
use super::{ease, lerp};
use crate::exact::max;

/// The radius of the circle, in cells of the coarsest level. Other basins are further away.
pub(super) const RADIUS: f64 = 0.75;
/// How far the water stands from the lake's floor towards the lowest node around it.
const FULLNESS: f32 = 0.16;

#[derive(Clone, Copy)]
pub(super) struct Lake {
    pub(super) centre: [f64; 2],
    pub(super) radius: f32,
    level: f32,
    depth: f32,
}

impl Lake {
    pub(super) fn new(centre: [f64; 2], cell: f64, floor: f32, rim: f32) -> Self {
        let level = lerp(floor, rim, FULLNESS);
        Self { centre, radius: (RADIUS * cell) as f32, level, depth: level - floor }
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
        let hold = ease((remoteness - 0.4) / 0.55) * ease((1.6 - remoteness) / 0.55);
        ground + max(lake.level + 0.5 * lake.depth - ground, 0.0) * hold
    })
}
