//! What a world lies on: a plane or a sphere.
//!
//! There are two ways to name a place, and both work on either domain.
//!
//! - A **position** is `[x, z]` on the map. A planet's map is equirectangular.
//! - A **point** is `[x, y, z]` in space. Fields are evaluated at points of height zero, which on a planet
//!   lie on its sphere, around the origin.
//!
//! Other code asks a [`Domain`] for positions, frames and distances, and does not ask which it is. The
//! exceptions are the jobs that need another algorithm on each: building noises (2D or 3D), solving the
//! climate and the drainage, finding the sites of plants, and meshing a patch.

mod area;
mod coordinates;
mod disc;
mod field;
mod memo;
mod passes;
mod plane;
mod sphere;

pub(crate) use area::Area;
pub(crate) use coordinates::Coordinates;
pub(crate) use disc::Disc;
pub(crate) use field::{Field, Remapped, Shared, share};
pub(crate) use memo::{Memo, Places, Samples};
pub(crate) use passes::{Passes, Wanted};
pub(crate) use plane::Plane;
pub(crate) use sphere::{Frame, Sphere};

use crate::Error;
use crate::heightfield::{GridMut, GridRef, Region, slope};
use crate::lod::Shape;
use crate::noise::math::{max, min};
use crate::spec::Spec;
use core::f64::consts::{FRAC_PI_2, TAU};
use glam::DVec3;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Domain {
    Plane(Plane),
    Sphere(Sphere),
}

impl Domain {
    /// The recipe's domain, unless the recipe asks for something that this does not have.
    pub(crate) fn of(spec: &Spec) -> Result<Self, Error> {
        let Some(planet) = spec.planet else {
            return Ok(Self::Plane(Plane::new(
                spec.climate.latitude,
                spec.climate.metres_per_degree,
            )));
        };
        let flat_only = [
            ("lakes", spec.lakes.is_some()),
            ("agents", !spec.agents.is_empty()),
            ("map.extent", spec.map.extent.is_some()),
            ("mesas", spec.mesas.is_some()),
        ];
        if let Some((key, _)) = flat_only.iter().find(|(_, given)| *given) {
            return Err(Error::invalid(key, "given", "none on a planet"));
        }
        let (radius, lowest) = (planet.radius, spec.terrain.range[0]);
        if radius + f64::from(lowest) <= 0.0 {
            let allowed = format_args!("heights above {}, which is the planet's centre", -radius);
            return Err(Error::invalid("terrain.range", lowest, allowed));
        }
        Ok(Self::Sphere(Sphere { radius }))
    }

    /// A planet's radius at height zero.
    pub(crate) fn radius(self) -> Option<f64> {
        match self {
            Self::Plane(_) => None,
            Self::Sphere(sphere) => Some(sphere.radius),
        }
    }

    /// What the world's quadtree covers.
    pub(crate) fn tree_shape(self, spec: &Spec) -> Shape {
        match (self, spec.map.extent) {
            (Self::Sphere(Sphere { radius }), _) => Shape::Planet { radius },
            (Self::Plane(_), Some([east, south])) => Shape::Square { size: max(east, south) },
            (Self::Plane(_), None) => Shape::Endless { range: spec.lod.range },
        }
    }

    /// The region that the recipe shows by default, and the spacing that its agents work at. `heightmap` is
    /// the first that it uses.
    pub(crate) fn region_and_map_spacing(
        self,
        spec: &Spec,
        heightmap: Option<Region>,
    ) -> Result<(Region, f64), Error> {
        let region = match (self, spec.map.extent) {
            (Self::Sphere(sphere), _) => spec.region.resolve_globe(sphere.radius)?,
            (Self::Plane(_), None) => spec.region.resolve(heightmap)?,
            (Self::Plane(_), Some(extent)) => {
                return spec.region.resolve_bounded(extent, spec.map.spacing);
            }
        };
        Ok((region, spec.map.spacing.unwrap_or(min(region.spacing()[0], region.spacing()[1]))))
    }

    /// The field of a noise that can be built in two dimensions or in three. Only one of them is.
    pub(crate) fn field(
        self,
        flat: impl FnOnce() -> Result<Shared<2>, Error>,
        solid: impl FnOnce() -> Result<Shared<3>, Error>,
    ) -> Result<Field, Error> {
        match self {
            Self::Plane(_) => flat().map(Field::on_plane),
            Self::Sphere(sphere) => solid().map(|noise| Field::on_sphere(sphere, noise)),
        }
    }

    /// The latitude of a row of the map, in radians. Past a pole it falls again, so that an endless world is
    /// not mostly ice.
    pub(crate) fn latitude_of_row(self, z: f64) -> f64 {
        let unfolded = match self {
            Self::Plane(plane) => plane.latitude(z),
            Self::Sphere(sphere) => sphere.latitude(z),
        };
        FRAC_PI_2 - libm::remainder(unfolded - FRAC_PI_2, TAU).abs()
    }

    /// The latitude of a point of height zero, in radians.
    pub(crate) fn latitude_of_point(self, [_, y, z]: [f64; 3]) -> f64 {
        match self {
            Self::Plane(_) => self.latitude_of_row(z),
            Self::Sphere(sphere) => libm::asin(min(1.0, max(-1.0, y / sphere.radius))),
        }
    }

    /// Starts `memo` on a list of points of height zero, in the form that this domain's noises take.
    pub(crate) fn start_list(
        self,
        memo: &mut Memo,
        feet: impl Iterator<Item = [f64; 3]>,
        footprint: f64,
    ) {
        match self {
            Self::Plane(_) => memo.start_positions(feet.map(|[x, _, z]| [x, z]), footprint),
            Self::Sphere(_) => memo.start_points(feet, footprint),
        }
    }

    /// Where the vertical through a point meets the map.
    pub(crate) fn position_of(self, point: DVec3) -> [f64; 2] {
        match self {
            Self::Plane(_) => [point.x, point.z],
            Self::Sphere(sphere) => sphere.position_of(point.into()),
        }
    }

    /// The true metres between the samples of one row of a region.
    pub(crate) fn spacing_in(self, region: Region, row: usize) -> [f64; 2] {
        match self {
            Self::Plane(_) => region.spacing(),
            Self::Sphere(sphere) => sphere.spacing_in(region, row),
        }
    }

    /// The slope at each sample of `region`, in radians, from its `heights`, which may have a margin.
    pub(crate) fn slopes(
        self,
        region: Region,
        heights: GridRef<'_>,
        out: &mut [f32],
    ) -> Result<(), Error> {
        let (margin, size) = (region.margin_in(heights.size())?, region.size());
        match self {
            Self::Plane(_) => slope(heights, region.spacing(), GridMut::new(out, size)?),
            Self::Sphere(_) if margin == 0 => {
                Err(Error::invalid("heights", "the region's size", "a margin too, on a planet"))
            }
            // Each row has a spacing of its own.
            Self::Sphere(sphere) => out.chunks_mut(size[0]).enumerate().try_for_each(|(z, out)| {
                let rows = heights.window([0, z], [heights.size()[0], 1 + 2 * margin])?;
                slope(rows, sphere.spacing_in(region, z), GridMut::new(out, [size[0], 1])?)
            }),
        }
    }

    /// Whether one vertical passes through `point`, as it does everywhere but at a planet's centre.
    pub(crate) fn has_vertical_at(self, point: DVec3) -> bool {
        matches!(self, Self::Plane(_)) || point.length() != 0.0
    }

    /// The directions of east, up and south at a point.
    pub(crate) fn frame(self, point: DVec3) -> Frame {
        match self {
            Self::Plane(_) => Frame { east: DVec3::X, up: DVec3::Y, south: DVec3::Z },
            Self::Sphere(sphere) => sphere.frame(sphere.position_of(point.into())),
        }
    }

    /// The point of height zero under `point`, whose `frame` is known.
    pub(crate) fn foot(self, point: DVec3, frame: Frame) -> DVec3 {
        match self {
            Self::Plane(_) => self.lift(point, 0.0),
            Self::Sphere(sphere) => frame.up * sphere.radius,
        }
    }

    /// The point at `height` on the vertical through `point`.
    pub(crate) fn lift(self, point: DVec3, height: f32) -> DVec3 {
        match self {
            Self::Plane(_) => DVec3::new(point.x, height.into(), point.z),
            Self::Sphere(sphere) => sphere.lift(point, height),
        }
    }

    /// How far a point is above height zero.
    pub(crate) fn altitude(self, point: DVec3) -> f64 {
        match self {
            Self::Plane(_) => point.y,
            Self::Sphere(sphere) => point.length() - sphere.radius,
        }
    }

    /// The distances along a ray between which it is no higher than `altitude`, if it ever is. They may be
    /// negative or infinite. `direction` is a unit vector.
    pub(crate) fn span_below(
        self,
        origin: DVec3,
        direction: DVec3,
        altitude: f64,
    ) -> Option<[f64; 2]> {
        let Self::Sphere(Sphere { radius }) = self else {
            let crossing = (altitude - origin.y) / direction.y;
            return match direction.y {
                0.0 => (origin.y <= altitude).then_some([f64::NEG_INFINITY, f64::INFINITY]),
                ..0.0 => Some([crossing, f64::INFINITY]),
                _ => Some([f64::NEG_INFINITY, crossing]),
            };
        };
        let (shell, nearest) = (radius + altitude, -origin.dot(direction));
        let miss = (origin + direction * nearest).length();
        let half_chord = libm::sqrt((shell - miss) * (shell + miss));
        (miss <= shell).then_some([nearest - half_chord, nearest + half_chord])
    }

    /// The altitude that no ground may reach down to: that of a planet's centre.
    pub(crate) fn lowest_altitude(self) -> f64 {
        self.radius().map_or(f64::NEG_INFINITY, |radius| -radius)
    }

    /// How long a level distance of `metres` at height zero is at `height`, where verticals have spread apart.
    pub(crate) fn distance_at(self, metres: f64, height: f32) -> f64 {
        self.radius().map_or(metres, |radius| metres * (1.0 + f64::from(height) / radius))
    }
}
