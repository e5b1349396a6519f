//! The surface of height zero: a plane or a sphere.
//!
//! Inside the crate every place is a `DVec3` on that surface. The plane's `[x, z]` is `(x, z, 0)`.

use core::array;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::min;
use glam::DVec3;

/// The furthest coordinate, in metres. Chosen so that an `f64` still resolves a fraction of a millimetre.
const FURTHEST: f64 = 1e12;

/// The surface of height zero that earthworks lie on.
///
/// On the plane, a point is `[x, z]`. On a sphere it is `[x, y, z]` from the centre, and stands for the place
/// that is straight above or below it. Either way, distances are metres along the surface.
///
/// ```
/// use cuesta_earthworks::{Datum, Shape};
///
/// let ice_cap = Shape::circle(Datum::sphere(5000.0)?, [0.0, 5000.0, 0.0], 800.0)?;
/// assert_eq!(ice_cap.distance([0.0, 1.0, 0.0]), -800.0);
/// # Ok::<(), cuesta_earthworks::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Datum<const D: usize> {
    /// Zero on the plane.
    radius: f64,
}

impl Datum<2> {
    /// The endless plane.
    pub const PLANE: Self = Self { radius: 0.0 };
}

impl Datum<3> {
    /// A sphere round the origin.
    ///
    /// # Errors
    ///
    /// Unless `radius` is from 1 to 1e9 metres.
    pub fn sphere(radius: f64) -> Result<Self, Error> {
        Ok(Self { radius: Error::check("radius", radius, 1.0..=1e9)? })
    }
}

impl<const D: usize> Datum<D> {
    /// The sphere's radius, or `None` on the plane.
    pub fn radius(self) -> Option<f64> {
        (D == 3).then_some(self.radius)
    }

    /// The place that a caller's point stands for. It is NaN for a sphere's centre.
    #[inline]
    pub(crate) fn place(self, point: [f64; D]) -> DVec3 {
        self.project(DVec3::from(array::from_fn(|axis| point.get(axis).copied().unwrap_or(0.0))))
    }

    /// As [`Self::place`], for a point that will be kept.
    pub(crate) fn checked_place(self, name: &str, point: [f64; D]) -> Result<DVec3, Error> {
        for coordinate in point {
            Error::check(name, coordinate, -FURTHEST..=FURTHEST)?;
        }
        if D == 3 && point.iter().all(|coordinate| coordinate.abs() < 1e-9) {
            return Err(Error::invalid(name, "the sphere's centre", "a point away from it"));
        }
        Ok(self.place(point))
    }

    /// A place, in the caller's form.
    pub(crate) fn point(self, place: DVec3) -> [f64; D] {
        array::from_fn(|axis| place[axis])
    }

    /// The place on the vertical through `vector`.
    #[inline]
    pub(crate) fn project(self, vector: DVec3) -> DVec3 {
        if D == 3 { vector * (self.radius / vector.length()) } else { vector }
    }

    pub(crate) fn up(self, place: DVec3) -> DVec3 {
        if D == 3 { place / self.radius } else { DVec3::Z }
    }

    /// Two level unit vectors at right angles.
    pub(crate) fn tangents(self, place: DVec3) -> [DVec3; 2] {
        let up = self.up(place);
        let first = unit(if up.y.abs() < 0.7 { DVec3::Y } else { DVec3::X }.cross(up));
        [first, up.cross(first)]
    }

    /// The distance along the surface between two places that are `chord` apart in a straight line.
    #[inline]
    pub(crate) fn arc_length(self, chord: f64) -> f64 {
        if D == 2 {
            return chord;
        }
        let diameter = 2.0 * self.radius;
        diameter * libm::asin(min(1.0, chord / diameter))
    }

    pub(crate) fn distance(self, a: DVec3, b: DVec3) -> f64 {
        self.arc_length((b - a).length())
    }
}

/// `vector` at length 1, or zero if it has no length.
pub(crate) fn unit(vector: DVec3) -> DVec3 {
    let length = vector.length();
    if length > 0.0 { vector / length } else { DVec3::ZERO }
}
