//! Where a run of points lies, and which parts of the craters' grids can reach it.

use crate::cube;
use cuesta_noise_core::math::{gap, max, min};
use glam::DVec3;

/// A face's coordinate changes by at most this much for each radius that a point moves from anywhere on the face, if
/// the move is under [`SHORT_MOVE`]. Derived: 1.3 for each radian about the face's other axis, from which the face is
/// at least 0.816 radii away, and 3% for the arc over its chord.
const STEEPEST: f64 = 1.65;
const SHORT_MOVE: f64 = 0.3;

/// A box around some points. On a plane, y is zero.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    low: DVec3,
    high: DVec3,
}

impl Bounds {
    pub(super) fn around(points: &[DVec3]) -> Self {
        let (mut low, mut high) = (DVec3::MAX, DVec3::MIN);
        for point in points {
            low = DVec3::new(min(low.x, point.x), min(low.y, point.y), min(low.z, point.z));
            high = DVec3::new(max(high.x, point.x), max(high.y, point.y), max(high.z, point.z));
        }
        Self { low, high }
    }

    pub(super) fn is_within(&self, reach: f64, of: DVec3) -> bool {
        let Self { low, high } = self;
        let gaps = DVec3::new(
            gap(of.x, low.x, high.x),
            gap(of.y, low.y, high.y),
            gap(of.z, low.z, high.z),
        );
        gaps.length_squared() < reach * reach
    }
}

/// A rectangle of the plane, or of a face of the cube, whose coordinates then run from 0 to 2.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) face: usize,
    /// The low end and the high end along each axis.
    pub(super) ranges: [[f64; 2]; 2],
}

impl Window {
    pub(super) fn contains(&self, [x, z]: [f64; 2]) -> bool {
        let [[left, right], [top, bottom]] = self.ranges;
        (left <= x) & (x <= right) & (top <= z) & (z <= bottom)
    }
}

/// Bounds as the grids see them. It is worked out once, and serves every octave.
pub(super) enum Projected {
    Plane(Bounds),
    Sphere {
        per_metre: f64,
        /// The radius of a ball round the bounds, in the sphere's radii.
        spread: f64,
        faces: [Face; 6],
    },
}

/// The middle of some bounds, as one face sees it.
pub(super) struct Face {
    /// It is at least this many of the sphere's radii from the face.
    clearance: f64,
    /// Its coordinates. They are worked out only if it is near.
    at: [f64; 2],
}

impl Projected {
    /// `radius` is the sphere's, if there is one.
    pub(super) fn new(bounds: Bounds, radius: Option<f64>) -> Self {
        let Some(radius) = radius else { return Self::Plane(bounds) };
        let middle = (bounds.low + bounds.high) * (0.5 / radius);
        let faces = core::array::from_fn(|face| {
            let [out, along, down] = cube::on_face(face, middle.into());
            // A face's points have an `out` of 1 / √3 or more, and no greater part.
            let clearance = max(0.577 - out, 0.7 * (max(along.abs(), down.abs()) - out));
            let at =
                |part| if clearance < SHORT_MOVE { 1.0 + cube::coordinate(part, out) } else { 1.0 };
            Face { clearance, at: [at(along), at(down)] }
        });
        Self::Sphere {
            per_metre: 1.0 / radius,
            spread: 0.5 * bounds.low.distance(bounds.high) / radius,
            faces,
        }
    }

    /// Calls `visit` with windows that together hold every place within `reach` metres.
    #[inline]
    pub(super) fn for_each_window(&self, reach: f64, mut visit: impl FnMut(&Window)) {
        match self {
            Self::Plane(Bounds { low, high }) => {
                let ranges = [[low.x - reach, high.x + reach], [low.z - reach, high.z + reach]];
                visit(&Window { face: 0, ranges });
            }
            Self::Sphere { per_metre, spread, faces } => {
                let spread = spread + reach * per_metre;
                let half = if spread < SHORT_MOVE { STEEPEST * spread } else { 4.0 };
                for (face, Face { clearance, at }) in faces.iter().enumerate() {
                    if *clearance <= spread {
                        visit(&Window { face, ranges: at.map(|at| [at - half, at + half]) });
                    }
                }
            }
        }
    }
}
