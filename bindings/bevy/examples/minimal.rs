//! A world from a file. Edit assets/hills.toml while this runs, and save it.

use bevy::prelude::*;
use cuesta_bevy::{CuestaPlugin, Terrain, TerrainViewer};

fn main() -> AppExit {
    App::new().add_plugins((DefaultPlugins, CuestaPlugin)).add_systems(Startup, setup).run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Terrain::new(assets.load("hills.toml")));
    commands.spawn((
        Camera3d::default(),
        TerrainViewer,
        Transform::from_xyz(0.0, 160.0, 0.0).looking_to(Vec3::new(0.0, -0.2, -1.0), Vec3::Y),
    ));
    commands.spawn((
        DirectionalLight::default(),
        Transform::default().looking_to(Vec3::new(1.0, -0.6, -0.3), Vec3::Y),
    ));
}
