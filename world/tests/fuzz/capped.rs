//! The limits that need gigabytes. Under a memory cap each must work or say what does not fit.

use crate::corpus::GROUND;
use cuesta::heightfield::{Context, Grid, Region};
use cuesta::{Chunk, ChunkParams, Error, ErrorKind, Maps, Recipe, World};

fn world(rest: &str) -> Result<World, Error> {
    World::new(&Recipe::from_toml("capped.toml", &format!("{GROUND}{rest}")).unwrap())
}

fn chunk(world: &World, cells: u32, spacing: f64) -> Result<(), Error> {
    let region = Region::chunk([0, 0], cells, spacing)?;
    world.chunk(region, ChunkParams::default(), &mut Chunk::new(), &mut Context::new())
}

#[track_caller]
fn assert_fits_or_blames<T>(key: &str, result: Result<T, Error>) {
    if let Err(error) = result {
        println!("{error}");
        assert!(error.kind() == ErrorKind::Limit && error.name() == key, "{error}");
    }
}

#[test]
#[ignore = "needs a memory cap: .ci/checks/recipes runs it"]
fn the_largest_map() {
    for kind in ["erode", "stream_power", "diffusion", "fill", "talus", "droplets", "landscape"] {
        let text =
            format!("map = {{ extent = 8192, spacing = 1 }}\nagents = [{{ kind = '{kind}' }}]");
        assert_fits_or_blames("map.spacing", world(&text));
    }
}

#[test]
#[ignore = "needs a memory cap: .ci/checks/recipes runs it"]
fn the_largest_chunks_and_maps() -> Result<(), Error> {
    let world = world("")?;
    assert_fits_or_blames("size", chunk(&world, 4096, 1.0));
    assert!(chunk(&world, 4097, 1.0).unwrap_err().allowed().contains("4097 samples a side"));
    assert!(chunk(&world, 32_766, 1.0).is_err());
    let region = Region::new([0, 0], [10_000; 2], 1.0)?;
    let heights = Grid::filled(region.size(), 0.0)?;
    let maps = world.maps(region, heights.view(), &mut Maps::new(), &mut Context::new());
    assert_fits_or_blames("size", maps);
    Ok(())
}

#[test]
#[ignore = "needs a memory cap: .ci/checks/recipes runs it"]
fn the_most_plants() -> Result<(), Error> {
    let world = world("plants.p = { distance = 0.01, pattern = 'grid' }")?;
    assert_fits_or_blames("area", chunk(&world, 99, 1.0));
    Ok(())
}

fn features(count: usize, each: impl Fn(usize) -> String) -> String {
    format!("features = [{}]", (0..count).map(each).collect::<Vec<_>>().join(","))
}

#[test]
#[ignore = "needs a memory cap: .ci/checks/recipes runs it"]
fn the_most_road() -> Result<(), Error> {
    let road =
        |at| format!("{{ kind = 'road', path = [[0, {at}00], [999e3, {at}00]], width = 1 }}");
    chunk(&world(&features(4, |at| road(at + 1)))?, 32, 2.0)?;
    let more =
        Recipe::from_toml("capped.toml", &format!("{GROUND}{}", features(4096, |at| road(at + 1))));
    assert_eq!(more.unwrap_err().name(), "features.4.path");
    Ok(())
}

#[test]
#[ignore = "needs a memory cap: .ci/checks/recipes runs it"]
fn the_most_shapes_and_drawn_waters() -> Result<(), Error> {
    let hole = |at| {
        format!(
            "{{ kind = 'hole', path = [[0, 0], [1e9, 1e9], [0, 1e9], [1e9, {at}]], width = 0.01 }}"
        )
    };
    chunk(&world(&features(4096, hole))?, 32, 2.0)?;
    let lake = |at: usize| {
        let centre = [at % 32 * 1500, at / 32 * 1500];
        format!("{{ kind = 'lake', centre = {centre:?}, radius = 200, level = 20 }}")
    };
    let rivers = "rivers = { keep_land = true, basin_size = 20000 }";
    chunk(&world(&format!("{rivers}\n{}", features(1024, lake)))?, 32, 2.0)
}

#[test]
#[ignore = "needs a memory cap: .ci/checks/recipes runs it"]
fn the_finest_planet() -> Result<(), Error> {
    let planet = world(
        "planet.radius = 1e9
         plates = { count = 100, cells = 192 }
         climate = { circulation = true, rows = 224, moisture = { kind = 'plates', output = 'hardness' } }
         rivers.cell_size = 1",
    )?;
    planet.ground([0.0, 1e9, 0.0]).map(drop)
}
