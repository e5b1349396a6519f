//! The points that a domain's own noises take: `[x, z]` on a plane, and `[x, y, z]` on a sphere.

use super::field::{Field, Shared};
use super::plane::Plane;
use super::sphere::Sphere;
use crate::Error;
use crate::earthworks::{Datum, Shape};
use crate::spec::Outline;
use alloc::vec::Vec;

/// A domain whose noises have `D` dimensions. Code that is generic over this is written once for both.
pub(crate) trait Coordinates<const D: usize>: Copy + Send + Sync + 'static {
    fn field(self, noise: Shared<D>) -> Field;
    fn noise_of(self, field: &Field) -> Shared<D>;

    /// The domain, as `earthworks` knows it.
    fn datum(self) -> Result<Datum<D>, Error>;
    /// The place at a position of the map.
    fn place_at(self, position: [f64; 2]) -> [f64; D];
    /// Where a place lies on the map.
    fn position_at(self, place: [f64; D]) -> [f64; 2];
    /// What stands for the place above or below a point in space.
    fn place_under(self, point: [f64; 3]) -> [f64; D];

    /// An outline that is drawn on the map. On a planet its widths are true metres, and its sides great circles.
    fn shape(self, outline: &Outline) -> Result<Shape<D>, Error> {
        let places =
            |list: &[[f64; 2]]| list.iter().map(|&at| self.place_at(at)).collect::<Vec<_>>();
        match *outline {
            Outline::Circle { centre, radius } => {
                Shape::circle(self.datum()?, self.place_at(centre), radius)
            }
            Outline::Path { ref path, width } => Shape::path(self.datum()?, &places(path), width),
            Outline::Polygon { ref polygon } => Shape::polygon(self.datum()?, &places(polygon)),
        }
    }
}

impl Coordinates<2> for Plane {
    fn field(self, noise: Shared<2>) -> Field {
        Field::on_plane(noise)
    }

    fn noise_of(self, field: &Field) -> Shared<2> {
        field.map.clone()
    }

    fn datum(self) -> Result<Datum<2>, Error> {
        Ok(Datum::PLANE)
    }

    fn place_at(self, position: [f64; 2]) -> [f64; 2] {
        position
    }

    fn position_at(self, place: [f64; 2]) -> [f64; 2] {
        place
    }

    fn place_under(self, [x, _, z]: [f64; 3]) -> [f64; 2] {
        [x, z]
    }
}

impl Coordinates<3> for Sphere {
    fn field(self, noise: Shared<3>) -> Field {
        Field::on_sphere(self, noise)
    }

    fn noise_of(self, field: &Field) -> Shared<3> {
        field.space.clone()
    }

    fn datum(self) -> Result<Datum<3>, Error> {
        Datum::sphere(self.radius)
    }

    fn place_at(self, position: [f64; 2]) -> [f64; 3] {
        self.point_at(position)
    }

    fn position_at(self, place: [f64; 3]) -> [f64; 2] {
        self.position_of(place)
    }

    fn place_under(self, point: [f64; 3]) -> [f64; 3] {
        point
    }
}
