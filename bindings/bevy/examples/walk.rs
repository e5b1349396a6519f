//! Walks and digs in `frontier`. Drag with the right button to turn, and move with W, A, S, D and Shift. The left button
//! digs in the middle of the picture, E heaps earth there, F fells the nearest tree, and Z undoes.

mod rig;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use cuesta_bevy::cuesta::earthworks::Stroke;
use cuesta_bevy::cuesta::heightfield::Region;
use cuesta_bevy::cuesta::{Edits, Error, Site};
use cuesta_bevy::{
    GroundProbe, NeedsColliders, RecipeAsset, Terrain, TrunkCollider, WorldBuilt, WorldPosition,
};
use rig::Photographer;
use std::f32::consts::TAU;

/// The player starts outside the village that is nearest to this `[x, z]`.
const HOME: [f64; 2] = [38_000.0, 36_500.0];
/// In metres: the player's own radius, how far they reach, and the radius and depth of a spadeful.
const GIRTH: f64 = 0.4;
const REACH: f64 = 30.0;
const SPADE: (f64, f32) = (3.5, 1.5);
/// Metres a second.
const PACE: f64 = 4.0;

/// The search for villages, which may take seconds.
#[derive(Resource)]
struct Survey(Task<Result<Vec<Site>, Error>>);

fn main() -> AppExit {
    rig::app("Walk and dig")
        .add_systems(Startup, setup)
        .add_systems(Update, (survey, build_villages, (play_alone, dig).chain(), walk))
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let terrain = Terrain::new(assets.add(RecipeAsset::preset("frontier")?));
    commands.spawn((terrain, rig::grainy_ground(&assets)));
    commands.spawn(rig::sun(Vec3::Y, 205.0, 28.0, 300.0));
    Ok(())
}

fn survey(mut built: MessageReader<WorldBuilt>, terrain: Single<&Terrain>, mut commands: Commands) {
    let (Some(_), Some(world)) = (built.read().last(), terrain.world().cloned()) else { return };
    let corner = HOME.map(|metres| (metres / 1000.0) as i64 - 2);
    let search = async move { world.sites_in(Region::new(corner, [5, 5], 1000.0)?) };
    commands.insert_resource(Survey(AsyncComputeTaskPool::get().spawn(search)));
}

/// The world levels each site and joins it to the roads. What stands on it is up to the game.
fn build_villages(
    If(mut survey): If<ResMut<Survey>>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) -> Result {
    let Some(sites) = check_ready(&mut survey.0) else { return Ok(()) };
    commands.remove_resource::<Survey>();
    let sites = sites?;
    let away = |site: &&Site| DVec3::from(site.position()).xz().distance(HOME.into());
    let home =
        sites.iter().min_by(|a, b| away(a).total_cmp(&away(b))).ok_or("no village is near")?;
    let outskirts = DVec3::from(home.position()) - DVec3::X * (home.radius() + 25.0);
    commands.spawn((rig::camera(outskirts, 102.0, -10.0), NeedsColliders::default()));

    let part = |mesh: Mesh, color: Color| {
        let material = StandardMaterial { perceptual_roughness: 1.0, ..color.into() };
        (Mesh3d(assets.add(mesh)), MeshMaterial3d(assets.add(material)))
    };
    let gable = Triangle2d::new(Vec2::new(-3.2, 2.8), Vec2::new(3.2, 2.8), Vec2::new(0.0, 5.4));
    let walls = part(Cuboid::new(5.4, 5.8, 8.0).into(), Color::srgb(0.75, 0.7, 0.6));
    let roof = part(Extrusion::new(gable, 8.6).into(), Color::srgb(0.45, 0.22, 0.15));
    for site in sites {
        let houses = (site.radius() / 5.0) as u32;
        for house in 0..houses {
            let turn = Quat::from_rotation_y(TAU * house as f32 / houses as f32);
            let out = site.radius() * if house % 2 == 0 { 0.45 } else { 0.7 };
            let place = DVec3::from(site.position()) + (turn * Vec3::X).as_dvec3() * out;
            let stands = (WorldPosition(place), Transform::from_rotation(turn));
            commands.spawn((stands, walls.clone())).with_child(roof.clone());
        }
    }
    Ok(())
}

/// A game would give the colliders to its physics crate. This player needs only the probe and the trunks.
fn walk(
    player: Single<(&mut WorldPosition, &Transform, &GroundProbe)>,
    trunks: Query<&TrunkCollider>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let (mut position, transform, probe) = player.into_inner();
    let Some(below) = probe.get() else { return };
    position.0 += rig::wanted_move(&keys, transform).with_y(0.0) * PACE * time.delta_secs_f64();
    for trunk in &trunks {
        let away = (position.0 - trunk.plant.position).with_y(0.0);
        let overlap = f64::from(trunk.radius) + GIRTH - away.length();
        position.0 += away.normalize_or_zero() * overlap.max(0.0);
    }
    // In deep water, they swim.
    let afloat = below.water_surface.map_or(f32::MIN, |surface| surface - 1.5);
    position.y = f64::from(below.ground.height.max(afloat)) + rig::EYE_HEIGHT;
}

fn dig(
    mut terrain: Single<&mut Terrain>,
    player: Single<(&WorldPosition, &Transform), With<Camera>>,
    trunks: Query<&TrunkCollider>,
    (buttons, keys): (Res<ButtonInput<MouseButton>>, Res<ButtonInput<KeyCode>>),
    mut history: Local<Vec<Edits>>,
) -> Result {
    let (&WorldPosition(eye), transform) = *player;
    let Some(world) = terrain.world() else { return Ok(()) };
    let soil =
        world.biomes().iter().position(|biome| biome.name() == "road").ok_or("no bare earth")?
            as u8;
    let mut strokes = Vec::new();
    let lift = f32::from(keys.just_pressed(KeyCode::KeyE))
        - f32::from(buttons.just_pressed(MouseButton::Left));
    // The ground within reach is cached, so the ray does not wait.
    if lift != 0.0
        && let Some(hit) = world.cast(eye, transform.forward().as_dvec3(), REACH)?
    {
        strokes.push(Stroke::raise(hit.position, SPADE.0, lift * SPADE.1));
        strokes.push(Stroke::paint(hit.position, SPADE.0 + 1.0, soil));
    }
    if keys.just_pressed(KeyCode::KeyF) {
        let near = trunks.iter().map(|trunk| (trunk.plant.position.distance(eye), trunk.plant));
        let nearest = near.filter(|tree| tree.0 < REACH).min_by(|a, b| a.0.total_cmp(&b.0));
        strokes.extend(nearest.map(|(_, plant)| plant.fell()));
    }
    if !strokes.is_empty() {
        history.push(world.edits().clone());
        for stroke in &strokes {
            terrain.apply(stroke)?;
        }
    } else if let Some(earlier) = history.pop_if(|_| keys.just_pressed(KeyCode::KeyZ)) {
        terrain.set_edits(&earlier)?;
    }
    Ok(())
}

/// For a screenshot: clicks until there is a pit.
fn play_alone(
    If(mut photographer): If<ResMut<Photographer>>,
    terrain: Single<&Terrain>,
    mut buttons: ResMut<ButtonInput<MouseButton>>,
) {
    photographer.is_waiting = terrain.world().is_none_or(|world| world.edits().is_empty());
    buttons.release(MouseButton::Left);
    if photographer.is_waiting && terrain.is_settled() {
        buttons.press(MouseButton::Left);
    }
}
