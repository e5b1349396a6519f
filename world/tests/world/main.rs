//! What a user of the crate can observe.

mod bad_recipes;
mod inputs;
mod laws;
mod layers;
mod limits;
mod manual;

use cuesta::heightfield::{Context, Grid, Region};
use cuesta::{Error, Recipe, World};

/// Three lines of header, and then `layers`, whose layer `a` is the height.
fn text(layers: &str) -> String {
    format!("version = 1\nseed = 9\nterrain = {{ height = \"a\", range = [-100, 100] }}\n{layers}")
}

fn recipe(layers: &str) -> Result<Recipe, Error> {
    Recipe::from_toml("test.toml", &text(layers))
}

fn world(layers: &str) -> World {
    World::new(&recipe(layers).unwrap()).unwrap()
}

fn heights(world: &World, region: Region) -> Grid {
    let mut grid = Grid::filled(region.size(), f32::NAN).unwrap();
    world.heights(region, grid.view_mut(), &mut Context::new()).unwrap();
    grid
}

fn patch(world: &World) -> Grid {
    heights(world, Region::new([-20, -9], [37, 20], 7.0).unwrap())
}
