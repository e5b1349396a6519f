//! What a user of the crate can observe.

mod bad_recipes;
mod biomes;
mod chunks;
mod climate;
mod drawn_waters;
mod edits;
mod embedding;
mod extremes;
mod features;
mod finish;
mod georeferenced;
mod inputs;
mod landforms;
mod laws;
mod layers;
mod limits;
mod manual;
mod own_parts;
mod params;
mod patches;
mod physics;
mod planet_rivers;
mod planets;
mod plants;
mod plates_and_craters;
mod queries;
mod rivers;
mod roads;
mod rock;
mod stages;
mod stored;
mod streaming;

use cuesta::heightfield::{Context, Grid, Region};
use cuesta::{Chunk, ChunkParams, Draft, Error, Preset, Recipe, World};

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

/// A bounded map is made coarse, and villages close, to be quick.
fn draft(name: &str) -> Draft {
    let preset = Preset::named(name).unwrap();
    let coarse = if preset.text().contains("\n[map]") { &["region.size"][..] } else { &[] };
    let draft = coarse.iter().fold(preset.draft(), |draft, key| draft.set(key, "129").unwrap());
    let close = [("sites.spacing", "800"), ("roads.corridor", "120")];
    let close = close.iter().filter(|_| preset.text().contains("\n[roads]"));
    close.fold(draft, |draft, (key, value)| draft.set(key, value).unwrap())
}

fn preset(name: &str) -> World {
    World::new(&draft(name).build().unwrap()).unwrap()
}

fn chunk(world: &World, region: Region, params: ChunkParams) -> Chunk {
    let mut chunk = Chunk::new();
    world.chunk(region, params, &mut chunk, &mut Context::new()).unwrap();
    chunk
}

/// Checks that each of `cases`, added to a recipe of level ground, is refused at the key and with the
/// words given, and that the error has a line.
#[track_caller]
fn assert_refused(cases: &[(&str, &str, &str)]) {
    for (extra, key, words) in cases {
        let error =
            recipe(&format!("layers.a = {{ kind = 'constant', value = 0 }}\n{extra}")).unwrap_err();
        assert!(
            error.name() == *key && error.to_string().contains(words) && error.location().is_some(),
            "{extra}: {error}"
        );
    }
}

fn node(world: &World, id: impl Into<cuesta::lod::NodeId>, params: ChunkParams) -> Chunk {
    let mut chunk = Chunk::new();
    world.patch(id.into(), params, &mut chunk, &mut Context::new()).unwrap();
    chunk
}

fn apart(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis])).sum::<f64>().sqrt()
}

/// A planet whose layer `a` is the height.
fn planet(radius: f64, rest: &str) -> Result<Recipe, Error> {
    recipe(&format!("planet.radius = {radius}\n{rest}"))
}
