//! Lands on `earth`, from 9,000 km up to a river bank, or down to the metres that an argument gives. After that, drag with
//! the right button to turn, and fly with W, A, S, D and Shift.

mod rig;

use bevy::camera::Exposure;
use bevy::math::DVec3;
use bevy::pbr::{AtmosphereMode, AtmosphereSettings};
use bevy::prelude::*;
use cuesta_bevy::cuesta::noise::direction_at;
use cuesta_bevy::{GroundProbe, RecipeAsset, Terrain, WorldPosition};
use rig::{Look, Photographer};

/// Where it lands, in degrees.
const LATITUDE: f64 = -0.00378;
const LONGITUDE: f64 = -95.05379;
/// In metres above the ground.
const ORBIT: f64 = 9e6;
/// The seconds in which the altitude halves.
const HALF_LIFE: f64 = 1.2;

/// In metres above the ground. It is removed on landing.
#[derive(Resource)]
struct Descent {
    altitude: f64,
    last: f64,
}

fn main() -> Result<AppExit> {
    let last: f64 = std::env::args().nth(1).map_or(Ok(6.0), |metres| metres.parse())?;
    if !(rig::EYE_HEIGHT..=ORBIT).contains(&last) {
        return Err(format!("the altitude must be from {} to {ORBIT}", rig::EYE_HEIGHT).into());
    }
    Ok(rig::app("Land on a planet")
        .insert_resource(Descent { altitude: ORBIT, last })
        .add_systems(Startup, setup)
        .add_systems(Update, (descend, rig::fly.run_if(not(resource_exists::<Descent>))))
        .run())
}

fn up() -> DVec3 {
    direction_at(LATITUDE.to_radians(), LONGITUDE.to_radians()).into()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let terrain = Terrain::new(assets.add(RecipeAsset::preset("earth")?));
    commands.spawn((terrain, rig::grainy_ground(&assets)));
    // Bevy's tables of haze are for a camera near the ground.
    let haze = AtmosphereSettings { rendering_method: AtmosphereMode::Raymarched, ..default() };
    commands.spawn(rig::camera(up() * (rig::EARTH_RADIUS + ORBIT), 137.0, -90.0)).insert(haze);
    commands.spawn(rig::sun(up().as_vec3(), 250.0, 35.0, 400.0));
    Ok(())
}

fn descend(
    If(mut descent): If<ResMut<Descent>>,
    camera: Single<(&mut WorldPosition, &mut Look, &mut Exposure, &GroundProbe)>,
    terrain: Single<&Terrain>,
    photographer: Option<ResMut<Photographer>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    let (mut position, mut look, mut exposure, probe) = camera.into_inner();
    // The probe never waits. It tells of coarse ground at first, and of finer as that is streamed in.
    let ground = probe.get().map_or(0.0, |below| below.ground.height);
    let target = up() * (rig::EARTH_RADIUS + f64::from(ground) + descent.altitude);
    let has_landed =
        descent.altitude == descent.last && terrain.is_settled() && position.0 == target;
    position.0 = target;
    if terrain.world().is_some() {
        let share = (-time.delta_secs_f64() / HALF_LIFE).exp2();
        descent.altitude = (descent.altitude * share).max(descent.last);
    }

    // Keep the horizon in the upper part of the picture, until the whole planet fits.
    let dip = (rig::EARTH_RADIUS / (rig::EARTH_RADIUS + descent.altitude)).acos();
    look.pitch = -(1.4 * dip + 0.12).min(1.57) as f32;
    // The more air there is below, the brighter it is.
    exposure.ev100 = rig::EXPOSURE + 1.4 * (descent.altitude / 2e4).min(1.0) as f32;

    if let Some(mut photographer) = photographer {
        photographer.is_waiting = !has_landed;
    }
    if has_landed {
        commands.remove_resource::<Descent>();
    }
}
