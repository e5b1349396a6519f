//! What the examples share: a window, a sky, and a camera that the mouse turns.
#![allow(dead_code, unused_imports, reason = "each example uses a part")]

mod grain;
mod screenshot;

pub(crate) use grain::grainy_ground;
pub(crate) use screenshot::Photographer;

use bevy::camera::Exposure;
use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::light::atmosphere::ScatteringMedium;
use bevy::light::{Atmosphere, CascadeShadowConfigBuilder};
use bevy::math::DVec3;
use bevy::pbr::AtmosphereSettings;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use cuesta_bevy::{CuestaPlugin, GroundProbe, Terrain, TerrainViewer, WorldPosition};

pub(crate) const EARTH_RADIUS: f64 = 6_371_000.0;
/// Metres.
pub(crate) const EYE_HEIGHT: f64 = 1.8;
/// In stops, for a view from the ground. Tuned by eye, as is all the light.
pub(crate) const EXPOSURE: f32 = 13.2;
/// The colour of the light in the shade.
const SKY: Color = Color::linear_rgb(0.6, 0.78, 1.0);
/// Radians for each pixel that the mouse moves.
const SENSITIVITY: f32 = 0.003;

/// Which way a camera faces, in radians: clockwise from north, and above level.
#[derive(Component, Clone, Copy)]
pub(crate) struct Look {
    pub(crate) heading: f32,
    pub(crate) pitch: f32,
}

pub(crate) fn app(title: &str) -> App {
    let photographer = Photographer::if_wanted();
    let size = if photographer.is_some() { (800, 450) } else { (1280, 720) };
    let window = Window { title: title.into(), resolution: size.into(), ..default() };
    let plugins =
        DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).set(
            RenderPlugin { synchronous_pipeline_compilation: photographer.is_some(), ..default() },
        );
    let mut app = App::new();
    app.add_plugins((plugins, CuestaPlugin))
        .insert_resource(ClearColor(Color::BLACK))
        .insert_resource(GlobalAmbientLight { color: SKY, brightness: 9000.0, ..default() })
        .add_systems(Startup, spawn_air)
        .add_systems(Update, (turn, keep_air_underfoot));
    if let Some(photographer) = photographer {
        app.insert_resource(photographer).add_systems(Last, screenshot::photograph);
    }
    app
}

/// A camera that the world is streamed round, and that knows what is under it.
pub(crate) fn camera(position: DVec3, heading: f32, pitch: f32) -> impl Bundle {
    (
        (TerrainViewer, GroundProbe::default(), WorldPosition(position)),
        (Camera3d::default(), Look { heading: heading.to_radians(), pitch: pitch.to_radians() }),
        Projection::from(PerspectiveProjection { fov: 55_f32.to_radians(), ..default() }),
        // Multisampling reads vertex colours from beyond a triangle that is seen edge on, which speckles far rivers.
        (Msaa::Off, Exposure { ev100: EXPOSURE }),
        AtmosphereSettings { aerial_view_lut_max_distance: 8e4, ..default() },
    )
}

/// A sun at a `heading` and a `pitch` in degrees, as seen where `up` is, whose shadows reach for `shadows` metres.
pub(crate) fn sun(up: Vec3, heading: f32, pitch: f32, shadows: f32) -> impl Bundle {
    let towards = Look { heading: heading.to_radians(), pitch: pitch.to_radians() }.rotation(up);
    let illuminance = light_consts::lux::RAW_SUNLIGHT;
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 3,
        first_cascade_far_bound: shadows / 16.0,
        maximum_distance: shadows,
        ..default()
    };
    (
        DirectionalLight { illuminance, shadow_maps_enabled: true, ..default() },
        cascades.build(),
        Transform::default().looking_to(towards * Vec3::Z, up),
    )
}

impl Look {
    /// A planet's north pole is along Y. On a plane Y is up, and north is -Z.
    fn rotation(self, up: Vec3) -> Quat {
        let east = Vec3::Y.cross(up).normalize_or(Vec3::X);
        let level = Quat::from_mat3(&Mat3::from_cols(east, up, east.cross(up)));
        level * Quat::from_rotation_y(-self.heading) * Quat::from_rotation_x(self.pitch)
    }
}

fn is_planet(terrain: &Terrain) -> bool {
    terrain.world().is_some_and(|world| world.radius().is_some())
}

fn up_at(position: DVec3, terrain: &Terrain) -> DVec3 {
    if is_planet(terrain) { position.normalize() } else { DVec3::Y }
}

/// Dragging with the right button turns the camera.
fn turn(
    camera: Single<(&mut Look, &mut Transform, &WorldPosition)>,
    terrain: Single<&Terrain>,
    buttons: Res<ButtonInput<MouseButton>>,
    motion: Res<AccumulatedMouseMotion>,
) {
    let (mut look, mut transform, position) = camera.into_inner();
    if buttons.pressed(MouseButton::Right) {
        look.heading += motion.delta.x * SENSITIVITY;
        look.pitch = (look.pitch - motion.delta.y * SENSITIVITY).clamp(-1.57, 1.57);
    }
    transform.rotation = look.rotation(up_at(position.0, &terrain).as_vec3());
}

/// The way that W, A, S and D ask for, and with Shift four times as far.
pub(crate) fn wanted_move(keys: &ButtonInput<KeyCode>, camera: &Transform) -> DVec3 {
    let axis = |more, less| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let way = camera.forward() * axis(KeyCode::KeyW, KeyCode::KeyS)
        + camera.right() * axis(KeyCode::KeyD, KeyCode::KeyA);
    way.normalize_or_zero().as_dvec3() * if keys.pressed(KeyCode::ShiftLeft) { 4.0 } else { 1.0 }
}

/// Flies the camera, the faster the higher it is, and keeps it out of the ground and the water.
pub(crate) fn fly(
    camera: Single<(&mut WorldPosition, &Transform, &GroundProbe)>,
    terrain: Single<&Terrain>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let (mut position, transform, probe) = camera.into_inner();
    let Some(below) = probe.get() else { return };
    let up = up_at(position.0, &terrain);
    let depth = below.water_surface.map_or(0.0, |surface| surface - below.ground.height);
    let altitude = (position.0 - DVec3::from(below.ground.position)).dot(up) - f64::from(depth);
    position.0 += up * (EYE_HEIGHT - altitude).max(0.0);
    position.0 += wanted_move(&keys, transform) * altitude.max(10.0) * time.delta_secs_f64();
}

fn spawn_air(mut commands: Commands, mut media: ResMut<Assets<ScatteringMedium>>) {
    let air = Atmosphere {
        inner_radius: EARTH_RADIUS as f32,
        outer_radius: EARTH_RADIUS as f32 + 1e5,
        ..Atmosphere::earth(media.add(ScatteringMedium::earth(256, 256)))
    };
    commands.spawn((air, WorldPosition(DVec3::NEG_Y * EARTH_RADIUS)));
}

/// Bevy's atmosphere is a sphere. On a flat world, its top has to stay under the camera.
fn keep_air_underfoot(
    mut air: Single<&mut WorldPosition, With<Atmosphere>>,
    camera: Single<&WorldPosition, (With<Look>, Without<Atmosphere>)>,
    terrain: Single<&Terrain>,
) {
    air.0 = if is_planet(&terrain) { DVec3::ZERO } else { camera.with_y(-EARTH_RADIUS) };
}
