//! A round piece of ground, for asking quickly whether something comes near a chunk.

use super::Domain;
use crate::noise::CubeTile;
use crate::scatter::Aabb;
use glam::{DVec2, DVec3};

/// The ground within `radius` metres, in a straight line, of a point of height zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Disc {
    pub(crate) centre: [f64; 3],
    pub(crate) radius: f64,
}

impl Disc {
    pub(crate) fn widened(self, metres: f64) -> Self {
        Self { radius: self.radius + metres, ..self }
    }
}

impl Domain {
    /// A disc that holds a rectangle of the map. No distance on a planet is longer than it is on its map.
    pub(crate) fn disc_around(self, area: Aabb<2>) -> Disc {
        let [low, high] = [area.min(), area.max()].map(DVec2::from);
        let middle @ [x, z] = ((low + high) / 2.0).to_array();
        let centre = match self {
            Self::Plane(_) => [x, 0.0, z],
            Self::Sphere(sphere) => sphere.point_at(middle),
        };
        Disc { centre, radius: low.distance(high) / 2.0 }
    }

    /// A disc that holds a tile of this planet.
    pub(crate) fn disc_of_tile(self, tile: CubeTile) -> Disc {
        let ((centre, spread), radius) = (tile.bounds(), self.radius().unwrap_or(0.0));
        let (centre, length) = (DVec3::from(centre), DVec3::from(centre).length());
        let centre = (centre * (radius / length)).into();
        Disc { centre, radius: (spread + (1.0 - length).abs()) * radius }
    }
}
