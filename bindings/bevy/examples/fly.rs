//! Flies over `continent`. Drag with the right button to turn, and move with W, A, S, D and Shift.

mod rig;

use bevy::camera::Exposure;
use bevy::math::DVec3;
use bevy::prelude::*;
use cuesta_bevy::{RecipeAsset, Terrain};

fn main() -> AppExit {
    rig::app("Fly over a continent").add_systems(Startup, setup).add_systems(Update, rig::fly).run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    commands.spawn(Terrain::new(assets.add(RecipeAsset::preset("continent")?)));
    // So much sunlit haze is brighter than a view from the ground.
    commands
        .spawn(rig::camera(DVec3::new(27_000.0, 750.0, 53_600.0), 342.0, -8.0))
        .insert(Exposure { ev100: rig::EXPOSURE + 0.7 });
    commands.spawn(rig::sun(Vec3::Y, 250.0, 24.0, 8000.0));
    Ok(())
}
