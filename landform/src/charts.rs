//! Flat maps of a sphere, on which the landforms of the plane are drawn.
//!
//! There are twelve, centred on the vertices of an icosahedron. Each is a stereographic projection, which keeps
//! shapes, needs no trigonometry, and over its own twelfth of the sphere changes in scale by only 11%. A point
//! belongs to the chart whose centre is nearest. In a narrow band along their borders, neighbours are blended.

use cuesta_noise_core::math::{max, min, smoothstep};
use glam::DVec3;

pub(crate) const CHARTS: usize = 12;
/// The coordinates of an icosahedron's vertices on the unit sphere, derived: 1 and the golden ratio, normalised.
const SHORT: f64 = 0.525_731_112_119_133_6;
const LONG: f64 = 0.850_650_808_352_039_9;
/// A chart's scale at its centre, derived. It grows by 1.115 to the furthest corner, and this halves that error.
const SCALE: f64 = 0.947;
/// The widest blend, in radians. On a small sphere it keeps each chart near its own part.
const MAX_BLEND: f64 = 0.1;
/// The distance between the charts' centres on the plane, in radii. No two overlap, so none repeats another.
const APART: f64 = 4.0;

/// One of the twelve.
#[derive(Clone, Copy)]
pub(crate) struct Chart {
    centre: DVec3,
    /// The directions of its x and z at the centre.
    axes: [DVec3; 2],
    radius: f64,
    /// The x of its centre.
    origin: f64,
}

impl Chart {
    pub(crate) fn new(index: usize, radius: f64) -> Self {
        let (centre, across) = (centre(index), DVec3::AXES[index / 4]);
        Self {
            centre,
            axes: [across, across.cross(centre)],
            radius,
            origin: index as f64 * APART * radius,
        }
    }

    /// Where the vertical through `point` lies on the chart.
    #[inline(always)]
    pub(crate) fn project(&self, point: [f64; 3]) -> [f64; 2] {
        let point = DVec3::from(point);
        let scale = 2.0 * SCALE * self.radius / (point.length() + point.dot(self.centre));
        [point.dot(self.axes[0]) * scale + self.origin, point.dot(self.axes[1]) * scale]
    }

    /// The point of the sphere at a position of the chart.
    pub(crate) fn unproject(&self, [x, z]: [f64; 2]) -> [f64; 3] {
        let per_metre = 1.0 / (2.0 * SCALE * self.radius);
        let (u, v) = ((x - self.origin) * per_metre, z * per_metre);
        let square = u * u + v * v;
        let direction = (self.axes[0] * u + self.axes[1] * v) * 2.0 + self.centre * (1.0 - square);
        (direction * (self.radius / (1.0 + square))).into()
    }
}

/// Each four lie in one plane of the axes.
fn centre(index: usize) -> DVec3 {
    let signed = |size: f64, bit: usize| if index & bit == 0 { size } else { -size };
    let mut centre = [0.0; 3];
    centre[(index / 4 + 1) % 3] = signed(SHORT, 1);
    centre[(index / 4 + 2) % 3] = signed(LONG, 2);
    centre.into()
}

/// Finds how much each chart counts at one point after another.
pub(crate) struct Weigher {
    /// About the radians over which charts blend.
    angle: f64,
    /// The last point that was weighed in full, and its weights.
    anchor: DVec3,
    weights: [f32; CHARTS],
    /// Points within this distance of it lie wholly in the same chart. It is 0 or less beside a border.
    clearance: f64,
}

impl Weigher {
    pub(crate) fn new(angle: f64) -> Self {
        Self {
            angle: min(angle, MAX_BLEND),
            anchor: DVec3::ZERO,
            weights: [0.0; CHARTS],
            clearance: 0.0,
        }
    }

    /// The chart that all of `points` lie wholly in, if that is plain from their distances to the first.
    pub(crate) fn sole_chart(&mut self, points: &[[f64; 3]]) -> Option<usize> {
        let chart = self.weights(*points.first()?).iter().position(|&weight| weight == 1.0)?;
        let is_near = |&point: &[f64; 3]| {
            self.anchor.distance_squared(point.into()) < self.clearance * self.clearance
        };
        (self.clearance > 0.0 && points.iter().all(is_near)).then_some(chart)
    }

    /// The weights sum to 1, unless the point has no direction: then all are 0. Earlier points change only the
    /// speed.
    pub(crate) fn weights(&mut self, point: [f64; 3]) -> [f32; CHARTS] {
        let point = DVec3::from(point);
        if self.clearance > 0.0
            && point.distance_squared(self.anchor) < self.clearance * self.clearance
        {
            return self.weights;
        }
        let nearness: [f64; CHARTS] = core::array::from_fn(|index| point.dot(centre(index)));
        let [nearest, second] =
            nearness.into_iter().fold([0.0; 2], |[a, b], own| [max(own, a), max(min(own, a), b)]);
        // A chart fades on both sides of the border, each over half the angle.
        let width = 0.5 * self.angle * nearest;
        let weights = nearness.map(|own| smoothstep(((own - nearest) / width) as f32 + 1.0));
        let sum = max(weights.iter().sum(), 1.0);
        // A metre's move changes each nearness by at most a metre. Taking a third leaves room for the width to
        // change too, and for rounding.
        (self.anchor, self.clearance) = (point, (nearest - second - 2.0 * width) / 3.0);
        self.weights = weights.map(|weight| weight / sum);
        self.weights
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chart_inverts_and_is_within_six_percent_of_true_scale_where_it_counts() {
        let radius = 6e6;
        for step in 0..3000 {
            let latitude = libm::asin(f64::from(step) / 1500.0 - 1.0);
            let point =
                DVec3::from(cuesta_noise_core::direction_at(latitude, f64::from(step) * 2.4))
                    * radius;
            let weights = Weigher::new(1e-4).weights(point.into());
            assert!((weights.iter().sum::<f32>() - 1.0).abs() < 1e-6);
            for index in (0..CHARTS).filter(|&index| weights[index] > 0.0) {
                let chart = Chart::new(index, radius);
                let [x, z] = chart.project(point.into());
                assert!(point.distance(chart.unproject([x, z]).into()) < 1e-6);
                for moved in [[x + 1.0, z], [x, z + 1.0]] {
                    assert!((point.distance(chart.unproject(moved).into()) - 1.0).abs() < 0.06);
                }
            }
        }
    }
}
