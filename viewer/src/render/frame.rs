//! What the shaders are told. `frame.wgsl` has the same fields, and says what each is.

use super::cascades::{CASCADES, Cascade};
use crate::camera::{Camera, NEAR};
use crate::mode::Mode;
use crate::scene::Scene;
use crate::stream::Shown;
use bytemuck::{Pod, Zeroable};
use cuesta::lod::Shape;
use glam::camera::rh::{proj::directx::perspective_infinite_reverse, view::look_to_mat4};
use glam::{DVec3, Mat4, Vec3};

/// Metres. A plane has Earth's sky, and a smaller planet a thinner one.
const EARTH: f64 = 6_371_000.0;
/// The shaders' noise repeats after this many metres, and their motion after this many seconds.
const PERIOD: f64 = 4096.0;
/// Stands for no limit, and is still finite when squared.
const NEVER: f32 = 1e18;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Frame {
    to_clip: Mat4,
    to_shadows: [Mat4; CASCADES],
    shadow_texels: [f32; CASCADES],
    right: Vec3,
    seconds: f32,
    above: Vec3,
    altitude: f32,
    forward: Vec3,
    curvature: f32,
    up: Vec3,
    air_curvature: f32,
    sun: Vec3,
    air_scale: f32,
    anchor: Vec3,
    range: f32,
    pixel: f32,
    has_open_sea: u32,
    is_shaded: u32,
    shows_flow: u32,
    ring: Vec3,
    ring_radius: f32,
}

impl Frame {
    pub(super) fn new(
        scene: &Scene,
        cascades: &[Cascade; CASCADES],
        size: [u32; 2],
        seconds: f64,
    ) -> Self {
        let (camera, world) = (&scene.camera, &scene.stream.world);
        let [right, above, forward] = camera.axes().map(|axis| axis.as_vec3());
        let (aspect, field_of_view) =
            (size[0] as f32 / size[1] as f32, camera.field_of_view.to_radians() as f32);
        let half = (field_of_view / 2.0).tan();

        let radius = world.radius().unwrap_or(EARTH);
        let has_air = world.radius().is_none() || world.sea_level().is_some();
        let base = world.sea_level().unwrap_or(world.height_range().min());
        let altitude = camera.height() - f64::from(base);
        let range = match world.tree().shape() {
            Shape::Endless { range } => Some(range as f32),
            _ => None,
        };
        Self {
            to_clip: perspective_infinite_reverse(field_of_view, aspect, NEAR)
                * look_to_mat4(Vec3::ZERO, forward, above),
            to_shadows: cascades.each_ref().map(|cascade| cascade.matrix(camera.position)),
            shadow_texels: cascades.each_ref().map(|cascade| cascade.texel as f32),
            right: right * half * aspect,
            seconds: (seconds % PERIOD) as f32,
            above: above * half,
            altitude: altitude as f32,
            forward,
            curvature: world.radius().map_or(0.0, |_| camera.position.length_recip() as f32),
            up: camera.up().as_vec3(),
            air_curvature: world
                .radius()
                .map_or(1.0 / (EARTH + altitude.max(0.0)), |_| camera.position.length_recip())
                as f32,
            sun: scene.sun.direction.as_vec3(),
            air_scale: if has_air { (radius / EARTH).powf(0.6) as f32 } else { 0.0 },
            anchor: camera.position.rem_euclid(DVec3::splat(PERIOD)).as_vec3(),
            range: range.unwrap_or(NEVER),
            pixel: 2.0 * half / size[1] as f32,
            has_open_sea: (range.is_none() && world.sea_level().is_some()).into(),
            is_shaded: (scene.stream.mode == Mode::Shaded).into(),
            shows_flow: (scene.stream.mode == Mode::Flow).into(),
            ring: scene.ring.map_or(Vec3::ZERO, |ring| (ring.centre - camera.position).as_vec3()),
            ring_radius: scene.ring.map_or(0.0, |ring| ring.radius as f32),
        }
    }

    /// The same frame, as a shadow map sees it. The ground still morphs by its distance from the camera.
    pub(super) fn seen_from(self, cascade: usize) -> Self {
        Self { to_clip: self.to_shadows[cascade], ..self }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct TileUniforms {
    offset: Vec3,
    spacing: f32,
    morph: [f32; 2],
    padding: [f32; 2],
}

impl TileUniforms {
    pub(super) fn new(shown: &Shown<'_>, camera: &Camera, spacing: f64) -> Self {
        let morph =
            shown.morph.map_or([NEVER, 2.0 * NEVER], |range| range.map(|metres| metres as f32));
        Self {
            offset: (shown.tile.origin - camera.position).as_vec3(),
            spacing: spacing as f32,
            morph,
            padding: [0.0; 2],
        }
    }
}
