//! What a tree knows of a node: a box around its ground, and how wrong its mesh may be.
//!
//! On a planet the box stands on the patch's own vertical. One that kept to the world's axes would be
//! about as tall as it is wide, and hold cameras that are far above the ground.

use core::f64::consts::FRAC_PI_2;
use cuesta_noise_core::math::{gap, max, min};
use cuesta_noise_core::{CubeTile, Interval};
use glam::DVec3;

/// The bounds and the geometric error of a node. A [`LodTree`](crate::LodTree) makes them.
///
/// The heights must hold all the node's ground, and may be far too wide:
/// [`Selection::ready`](crate::Selection::ready) narrows them. The error is the furthest, in metres,
/// that the node's mesh lies from the true ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    /// Unit vectors across, up and down the rows.
    axes: [DVec3; 3],
    /// The box, along those axes from the world's origin.
    low: DVec3,
    high: DVec3,
    sphere: Option<SphereBounds>,
    heights: Interval,
    size: f64,
    error: f64,
}

/// The angles that a patch of a sphere spans, seen from the centre.
#[derive(Clone, Copy, Debug, PartialEq)]
struct SphereBounds {
    radius: f64,
    /// The sine of the widest angle from the patch's middle, along the first and the last axis.
    sin_half_angles: [f64; 2],
    /// The cosine of the angle to the furthest corner.
    cos_to_corner: f64,
}

impl Node {
    /// A square of a plane, from its north-west `[x, z]` and the length of its side.
    pub fn flat([x, z]: [f64; 2], size: f64, heights: Interval, error: f64) -> Self {
        let axes = DVec3::AXES;
        let (low, high) = (DVec3::new(x, 0.0, z), DVec3::new(x + size, 0.0, z + size));
        Self { axes, low, high, sphere: None, heights, size, error }.with_heights(heights)
    }

    /// A tile of a sphere about the origin, with heights above `radius`.
    pub fn curved(tile: CubeTile, radius: f64, heights: Interval, error: f64) -> Self {
        let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]
            .map(|at| DVec3::from(tile.direction(at)));
        let [a, b, c, d] = corners;
        let up = unit(a + b + c + d);
        let down = unit((b - a + d - c).cross(up));
        let across = up.cross(down);

        // The edges are great circles, so the slopes from `up` are steepest at the corners.
        let sin_half_angles = [across, down].map(|axis| {
            let slope =
                corners.iter().fold(0.0, |most, &at| max(at.dot(axis).abs() / at.dot(up), most));
            slope / libm::sqrt(1.0 + slope * slope)
        });
        let cos_to_corner = corners.iter().fold(1.0, |least, &at| min(at.dot(up), least));
        let (sphere, size) = (
            Some(SphereBounds { radius, sin_half_angles, cos_to_corner }),
            side(radius, tile.level()),
        );
        Self {
            axes: [across, up, down],
            low: DVec3::ZERO,
            high: DVec3::ZERO,
            sphere,
            heights,
            size,
            error,
        }
        .with_heights(heights)
    }

    /// The length of its side. On a sphere that is the same for a whole level: its share of a
    /// quarter of the equator.
    pub fn size(&self) -> f64 {
        self.size
    }

    /// Its geometric error, in metres.
    pub fn error(&self) -> f64 {
        self.error
    }

    /// The range that holds its ground's heights.
    pub fn heights(&self) -> Interval {
        self.heights
    }

    /// The distance from a point to its bounds. None of its ground is nearer.
    pub fn distance(&self, point: impl Into<[f64; 3]>) -> f64 {
        let point = DVec3::from(point.into());
        libm::sqrt(self.distance_squared(point, point.length()))
    }

    /// The square of [`distance`](Self::distance), for a point that is `from_origin` metres from
    /// the origin.
    #[inline]
    pub(crate) fn distance_squared(&self, point: DVec3, from_origin: f64) -> f64 {
        let along = |a: usize| gap(self.axes[a].dot(point), self.low[a], self.high[a]);
        let outside = DVec3::new(along(0), along(1), along(2));
        // The corners of a wide patch's box reach far into space, but its ground is in a shell.
        let shell = self.shell().map_or(0.0, |[inner, outer]| gap(from_origin, inner, outer));
        max(shell * shell, outside.length_squared())
    }

    /// The radius of its planet, at height zero.
    pub(crate) fn radius(&self) -> Option<f64> {
        Some(self.sphere?.radius)
    }

    /// The least and the greatest distance of its ground from a planet's centre.
    pub(crate) fn shell(&self) -> Option<[f64; 2]> {
        let (radius, heights) = (self.sphere?.radius, self.heights);
        Some([radius + f64::from(heights.min()), radius + f64::from(heights.max())])
    }

    /// How far its box lies wholly behind any of four planes through `point`, which are given by
    /// their unit normals. It is zero if some of the box is in front of each.
    pub(crate) fn distance_behind(&self, point: DVec3, normals: &[DVec3; 4]) -> f64 {
        let mut furthest = [0.0; 4];
        for a in 0..3 {
            let at = self.axes[a].dot(point);
            let (low, high) = (self.low[a] - at, self.high[a] - at);
            for (extent, &normal) in furthest.iter_mut().zip(normals) {
                let rate = self.axes[a].dot(normal);
                *extent += max(rate * high, rate * low);
            }
        }
        furthest.into_iter().fold(0.0, |most, extent| max(-extent, most))
    }

    /// With the heights of its mesh, widened by its error to hold the ground between the vertices.
    pub(crate) fn measured(self, heights: Interval) -> Self {
        let error = max(self.error, 0.0) as f32;
        self.with_heights(Interval::new(heights.min() - error, heights.max() + error))
    }

    /// With only those of its heights that lie in `range`, if there are any.
    pub(crate) fn within(self, range: Interval) -> Self {
        let low = max(range.min(), self.heights.min());
        let high = min(range.max(), self.heights.max());
        self.with_heights(if low <= high { Interval::new(low, high) } else { range })
    }

    fn with_heights(mut self, heights: Interval) -> Self {
        self.heights = heights;
        if let (
            Some(SphereBounds { sin_half_angles: [across, down], cos_to_corner, .. }),
            Some([inner, outer]),
        ) = (self.sphere, self.shell())
        {
            self.low = DVec3::new(-outer * across, max(inner, 0.0) * cos_to_corner, -outer * down);
            self.high = DVec3::new(outer * across, outer, outer * down);
        } else {
            (self.low.y, self.high.y) = (heights.min().into(), heights.max().into());
        }
        self
    }
}

/// The vector over its length. glam's `normalize` multiplies by a reciprocal, which rounds otherwise.
pub(crate) fn unit(vector: DVec3) -> DVec3 {
    vector / vector.length()
}

/// The side of a level's tiles along the equator.
pub(crate) fn side(radius: f64, level: u32) -> f64 {
    radius * FRAC_PI_2 / f64::from(1_u32 << level)
}
