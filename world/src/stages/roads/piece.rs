//! The piece of a world whose sites and roads are wanted.

use crate::domain::{Disc, Domain};
use crate::noise::CubeTile;
use crate::noise::math::{clamp, max};
use crate::scatter::Aabb;
use crate::{Error, ErrorKind};
use alloc::vec::Vec;
use core::f64::consts::{FRAC_PI_4, TAU};
use glam::DVec3;

/// The widest square that may be asked about, in spacings of the sites. Chosen to bound the work.
const WIDEST: f64 = 128.0;

#[derive(Clone, Copy)]
pub(crate) enum Piece {
    /// A rectangle of the map.
    Rectangle(Aabb<2>),
    Tile(CubeTile),
}

impl Piece {
    /// Discs that cover it, each of which is small beside a territory that is `spacing` wide.
    pub(super) fn discs(self, domain: Domain, spacing: f64) -> Result<Vec<Disc>, Error> {
        let area = match self {
            Self::Tile(tile) => return Ok([domain.disc_of_tile(tile)].into()),
            Self::Rectangle(area) => area,
        };
        let (least, sides) = (area.min(), [0, 1].map(|a| area.max()[a] - area.min()[a]));
        let counts = sides.map(|side| max(1.0, libm::ceil(2.0 * side / spacing)));
        if counts[0] * counts[1] > 4.0 * WIDEST * WIDEST {
            let value = format_args!("{:.0} by {:.0} km", sides[0] / 1e3, sides[1] / 1e3);
            let allowed = format_args!(
                "at most {:.0} km square, which is {WIDEST} of `sites.spacing`",
                WIDEST * spacing / 1e3
            );
            return Err(Error::new(ErrorKind::Limit, "region", value, allowed));
        }
        let disc = |block: [usize; 2]| {
            let [low, high] = [0, 1].map(|end| {
                [0, 1].map(|a| least[a] + sides[a] * (block[a] + end) as f64 / counts[a])
            });
            Ok(domain.disc_around(Aabb::new(low, high)?))
        };
        (0..counts[1] as usize)
            .flat_map(|z| (0..counts[0] as usize).map(move |x| [x, z]))
            .map(disc)
            .collect()
    }

    /// Whether a point in space, which lies at a `position` of the map, is over the piece or within some `metres` of it.
    pub(super) fn is_near(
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
