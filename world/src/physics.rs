//! The ground under a point, on a plane or a planet.

use crate::Error;
use crate::noise::Batch;
use crate::spec::Output;
use crate::stages::Pipeline;
use core::array;
use glam::DVec3;

/// The points that are needed for a height and a normal.
pub(crate) const STENCIL: usize = 5;
/// In metres, from the origin along any axis.
pub(crate) const FURTHEST: f64 = 1e12;

/// A point of the true ground, which a coarse mesh only comes near.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// In the world. A planet's centre is the origin.
    pub position: [f64; 3],
    /// The unit normal, measured across the recipe's `lod.spacing`.
    pub normal: [f32; 3],
    /// Metres above height zero.
    pub height: f32,
    /// Whether it lies in a feature of kind `hole`, where there is nothing to stand on.
    pub is_hole: bool,
}

/// A world's ground, as something to stand on and to hit.
#[derive(Clone, Copy)]
pub(crate) struct Collider<'a> {
    pub(crate) pipeline: &'a Pipeline,
    pub(crate) footprint: f64,
    /// The metres across which normals are measured, and a ray's shortest step.
    pub(crate) step: f64,
}

impl Collider<'_> {
    /// As [`World::ground`](crate::World::ground).
    pub(crate) fn ground(self, point: [f64; 3]) -> Result<Ground, Error> {
        let points = self.stencil(self.check_place("point", point)?);
        let feet = points.map(|point| self.pipeline.domain.lift(point, 0.0).to_array());
        let mut heights = [0.0; STENCIL];
        self.fill_heights(&feet, &mut heights);
        heights.iter().try_for_each(|&height| self.pipeline.check_height(height, point))?;
        Ok(self.ground_of(points, heights))
    }

    /// `point`, and points that are a step east, west, south and north of it.
    #[inline]
    pub(crate) fn stencil(self, point: DVec3) -> [DVec3; STENCIL] {
        let (frame, foot) =
            (self.pipeline.domain.frame(point), self.pipeline.domain.lift(point, 0.0));
        let [east, south] = [frame.east, frame.south].map(|way| way * self.step);
        [point, foot + east, foot - east, foot + south, foot - south]
    }

    /// The ground at the middle of a stencil, from the `heights` under it.
    #[inline]
    pub(crate) fn ground_of(self, stencil: [DVec3; STENCIL], heights: [f32; STENCIL]) -> Ground {
        let [position, east, west, south, north] =
            array::from_fn(|index| self.pipeline.domain.lift(stencil[index], heights[index]));
        let normal = (south - north).cross(east - west);
        let normal = (normal / normal.length()).as_vec3().into();
        let hole = self.pipeline.outputs.get(&Output::Hole);
        let foot = || self.pipeline.domain.lift(stencil[0], 0.0).into();
        let is_hole = hole.is_some_and(|hole| hole.space.sample(foot()) < 0.0);
        Ground { position: position.into(), normal, height: heights[0], is_hole }
    }

    /// Checks that `point` has ground above or below it.
    pub(crate) fn check_place(self, name: &str, point: [f64; 3]) -> Result<DVec3, Error> {
        let point = check(name, point)?;
        if !self.pipeline.domain.has_vertical_at(point) {
            return Err(Error::invalid(name, "the planet's centre", "one with ground above it"));
        }
        Ok(point)
    }

    pub(crate) fn fill_heights(self, feet: &[[f64; 3]], heights: &mut [f32]) {
        self.pipeline
            .ground
            .space
            .fill(Batch::points(feet).with_footprint(self.footprint), heights);
    }
}

/// Checks that a point or a direction is within the range of any world.
pub(crate) fn check(name: &str, point: [f64; 3]) -> Result<DVec3, Error> {
    for part in point {
        Error::check(name, part, -FURTHEST..=FURTHEST)?;
    }
    Ok(point.into())
}
