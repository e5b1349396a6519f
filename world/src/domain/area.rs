//! A piece of a world: a rectangle of its map, or a tile of a planet's cube.

use super::{Disc, Domain};
use crate::noise::CubeTile;
use crate::noise::math::clamp;
use crate::scatter::Aabb;
use core::f64::consts::{FRAC_PI_4, TAU};
use glam::DVec3;

#[derive(Clone, Copy)]
pub(crate) enum Area {
    Rectangle(Aabb<2>),
    Tile(CubeTile),
}

impl Area {
    /// A disc that holds it.
    pub(crate) fn disc(self, domain: Domain) -> Disc {
        match self {
            Self::Rectangle(area) => domain.disc_around(area),
            Self::Tile(tile) => domain.disc_of_tile(tile),
        }
    }

    /// Whether a point in space, which lies at a `position` of the map, is over the area or within some `metres` of it.
    pub(crate) fn is_near(
        self,
        domain: Domain,
        [x, _, z]: [f64; 3],
        point: [f64; 3],
        metres: f64,
    ) -> bool {
        let nearest = match (self, domain) {
            (Self::Rectangle(area), _) => {
                // A planet's map repeats.
                let middle = (area.min()[0] + area.max()[0]) / 2.0;
                let x = domain
                    .radius()
                    .map_or(x, |radius| middle + libm::remainder(x - middle, TAU * radius));
                let [x, z] = [0, 1].map(|a| clamp([x, z][a], area.min()[a], area.max()[a]));
                match domain {
                    Domain::Plane(_) => DVec3::new(x, 0.0, z),
                    Domain::Sphere(sphere) => sphere.point_at([x, z]).into(),
                }
            }
            (Self::Tile(tile), _) => {
                let [u, v, out] =
                    tile.face().basis().map(|axis| DVec3::from(axis).dot(point.into()));
                let share = |a: usize| {
                    let across = (libm::atan2([u, v][a], out) / FRAC_PI_4 + 1.0) / 2.0;
                    clamp(
                        libm::scalbn(across, tile.level() as i32) - f64::from(tile.index()[a]),
                        0.0,
                        1.0,
                    )
                };
                domain.lift(tile.direction([0, 1].map(share)).into(), 0.0)
            }
        };
        (domain.lift(point.into(), 0.0) - nearest).length() <= metres
    }
}
