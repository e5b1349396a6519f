//! A camera that keeps upright over a plane or a planet. Its position is `f64`, and all that is drawn is
//! measured from it, so nothing jitters however far it is from the origin.

use crate::pose::{FURTHEST, Pose};
use anyhow::{Result, ensure};
use cuesta::World;
use cuesta::lod::Viewer;
use cuesta::noise::{Batch, direction_at, latitude_longitude};
use glam::{DQuat, DVec2, DVec3};
use std::f64::consts::FRAC_PI_2;

/// Metres to the nearest thing that can be seen.
pub(crate) const NEAR: f32 = 0.1;
/// Any lower, the corners of a wide picture would be under the ground or the water.
const MIN_ALTITUDE: f64 = 5.0 * NEAR as f64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Camera {
    /// Of the planet, if it is over one.
    pub(crate) radius: Option<f64>,
    pub(crate) position: DVec3,
    /// Where it faces, level. It is carried along and not found from north, so the poles are not special.
    pub(crate) ahead: DVec3,
    /// Radians above level.
    pitch: f64,
    /// Degrees from the top of the picture to the bottom.
    pub(crate) field_of_view: f64,
}

impl Camera {
    pub(crate) fn new(world: &World, pose: Pose, field_of_view: f64) -> Result<Self> {
        let ([a, b], radius) = (pose.place, world.radius());
        ensure!(
            radius.is_none() || a.abs() <= 90.0,
            "the camera's latitude is {a}; expected one within ±90"
        );
        let position = match radius {
            Some(radius) => DVec3::from(direction_at(a.to_radians(), b.to_radians())) * radius,
            None => DVec3::new(a, 0.0, b),
        };
        let mut camera = Self {
            radius,
            position,
            ahead: DVec3::ZERO,
            pitch: pose.pitch.to_radians(),
            field_of_view,
        };
        camera.ahead = camera.towards(pose.heading);

        // From high up the ground need not be exact, and coarse ground is quicker to find.
        let tree = world.tree();
        let level = (0..tree.depth()).find(|&level| tree.spacing(level) < pose.altitude / 64.0);
        let floor = camera.floor(world, level.unwrap_or(tree.depth()));
        camera.set_height(floor + pose.altitude.max(MIN_ALTITUDE));
        Ok(camera)
    }

    pub(crate) fn pose(&self, floor: f64) -> Pose {
        let place = match self.radius {
            Some(_) => latitude_longitude(self.position).map(f64::to_degrees),
            None => [self.position.x, self.position.z],
        };
        let heading = self.ahead.dot(self.towards(90.0)).atan2(self.ahead.dot(self.towards(0.0)));
        let (heading, pitch) = (heading.to_degrees().rem_euclid(360.0), self.pitch.to_degrees());
        Pose { place, altitude: (self.height() - floor).max(0.0), heading, pitch }
    }

    pub(crate) fn viewer(&self, pixels: [u32; 2]) -> Result<Viewer, cuesta::Error> {
        let [_, above, forward] = self.axes();
        Viewer::new(self.position)?
            .lens(self.field_of_view.to_radians(), pixels)?
            .facing(forward, above)
    }

    pub(crate) fn up(&self) -> DVec3 {
        self.radius.map_or(DVec3::Y, |_| self.position.normalize())
    }

    /// Right, above and forward, in the picture.
    pub(crate) fn axes(&self) -> [DVec3; 3] {
        let right = self.ahead.cross(self.up());
        let forward = self.ahead * self.pitch.cos() + self.up() * self.pitch.sin();
        [right, right.cross(forward), forward]
    }

    /// The unit direction through a point of the picture, which is measured right and up from its middle in
    /// halves of its height.
    pub(crate) fn ray(&self, point: DVec2) -> DVec3 {
        let [right, above, forward] = self.axes();
        let aside = point * (self.field_of_view.to_radians() / 2.0).tan();
        (forward + right * aside.x + above * aside.y).normalize()
    }

    /// The level direction `heading` degrees clockwise from north.
    pub(crate) fn towards(&self, heading: f64) -> DVec3 {
        let east = DVec3::Y.cross(self.up()).normalize_or(DVec3::X);
        let (sin, cos) = heading.to_radians().sin_cos();
        self.up().cross(east) * cos + east * sin
    }

    /// Metres above height zero.
    pub(crate) fn height(&self) -> f64 {
        self.radius.map_or(self.position.y, |radius| self.position.length() - radius)
    }

    pub(crate) fn set_height(&mut self, height: f64) {
        self.position += self.up() * (height.min(FURTHEST) - self.height());
    }

    /// The height of the ground or the water below, as a level of the quadtree has it. It may be slow.
    fn floor(&self, world: &World, level: u32) -> f64 {
        let ground =
            world.at_level(level).ground(self.position).map_or(0.0, |ground| ground.height);
        let (below, mut depth) = ([[self.position.x, self.position.z]], [0.0]);
        if let Some(water) = world.output("water") {
            water.fill(
                Batch::points(&below).with_footprint(world.tree().spacing(level)),
                &mut depth,
            );
        }
        (ground + depth[0]).max(world.sea_level().unwrap_or(f32::MIN)).into()
    }

    /// Turns right and looks up, in radians.
    pub(crate) fn turn(&mut self, right: f64, up: f64) {
        self.ahead = DQuat::from_axis_angle(self.up(), -right) * self.ahead;
        self.pitch = (self.pitch + up).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Moves by `step`, whose level part follows the curve of a planet.
    pub(crate) fn travel(&mut self, step: DVec3) {
        let (up, height) = (self.up(), self.height() + step.dot(self.up()));
        self.position = (self.position + step.reject_from_normalized(up))
            .clamp(DVec3::splat(-2.0 * FURTHEST), DVec3::splat(2.0 * FURTHEST));
        self.set_height(height);
        self.ahead = self.ahead.reject_from_normalized(self.up()).normalize();
    }

    /// Looks further down the higher it is over a planet, so that the planet is not lost from view.
    pub(crate) fn keep_planet_in_view(&mut self) {
        if let Some(radius) = self.radius {
            let dip = (radius / self.position.length()).min(1.0).acos();
            self.pitch = self.pitch.min(FRAC_PI_2 - 3.0 * dip).max(-FRAC_PI_2);
        }
    }
}
