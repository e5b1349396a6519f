//! The cases for recipes and presets.

use crate::Hashes;
use cuesta::heightfield::{Context, Grid, Region};
use cuesta::lod::Shape;
use cuesta::noise::{CubeTile, direction_at};
use cuesta::{Chunk, ChunkParams, Error, Preset, Recipe, World};

fn record(
    hashes: &mut Hashes,
    name: core::fmt::Arguments<'_>,
    world: &World,
    region: Region,
) -> Result<(), Error> {
    let mut heights = Grid::filled(region.size(), 0.0)?;
    world.heights(region, heights.view_mut(), &mut Context::new())?;
    hashes.record(format_args!("world/{name}"), heights.into_inner());
    Ok(())
}

fn record_chunk(hashes: &mut Hashes, name: &str, world: &World) -> Result<(), Error> {
    let mut chunk = Chunk::new();
    let (params, mut cx) = (ChunkParams::default(), Context::new());
    if world.radius().is_some() {
        let tile = CubeTile::containing(direction_at(0.8, 0.3), world.tree().depth() - 2)?;
        world.patch(tile.into(), params, &mut chunk, &mut cx)?;
        hashes.record(format_args!("world/{name}/patch"), chunk.mesh().positions().concat());
    } else {
        let ([x, z], spacing) = match world.tree().shape() {
            Shape::Square { size } => ([4, 14], size / 800.0),
            _ => ([-1, 2], 5.0),
        };
        // Eastward, to the first chunk that has plants.
        for step in 0..32 {
            world.chunk(Region::chunk([x + step, z], 24, spacing)?, params, &mut chunk, &mut cx)?;
            if world.kinds().is_empty() || !chunk.instances().is_empty() {
                break;
            }
        }
    }
    let start = world.ground([300.0, 500.0, -200.0])?;
    let hit = world.cast(
        [0, 1, 2].map(|a| start.position[a] + 9.0 * f64::from(start.normal[a])),
        [-0.3, -1.0, 0.2],
        100.0,
    )?;
    hashes.record(
        format_args!("world/{name}/ray"),
        hit.into_iter()
            .chain([start])
            .flat_map(|ground| ground.normal.into_iter().chain([ground.height])),
    );
    let maps = chunk.maps();
    let plain = [
        maps.slopes(),
        maps.moisture(),
        maps.temperatures(),
        maps.precipitation(),
        maps.colours().as_flattened(),
    ];
    hashes.record(
        format_args!("world/{name}/maps"),
        plain.into_iter().chain(maps.weights()).flatten().copied(),
    );
    if !world.kinds().is_empty() {
        assert!(!chunk.instances().is_empty(), "{name} has no plants here to hash");
        crate::scatter::record_instances(
            hashes,
            format_args!("world/{name}/plants"),
            chunk.instances(),
        );
    }
    Ok(())
}

pub(crate) fn run(hashes: &mut Hashes) -> Result<(), Error> {
    let recipe = Recipe::from_toml("every-kind.toml", include_str!("../every-kind.toml"))?;
    let world =
        World::builder(&recipe).heightmap("survey", &crate::heightfield::hills()?).build()?;
    record(hashes, format_args!("every-kind"), &world, world.region())?;

    for preset in Preset::all() {
        if preset.name() == "rivers" {
            // With no `std` there is no cache, so each call starts cold. One has to do.
            let world = World::new(&preset.draft().set("rivers.basin_size", "50000")?.build()?)?;
            record(hashes, format_args!("rivers/wide"), &world, Region::chunk([0, 0], 24, 400.0)?)?;
            continue;
        }
        // A bounded map is made coarse enough for a microcontroller.
        let draft = if preset.text().contains("\n[map]") {
            preset.draft().set("region.size", "97")?
        } else {
            preset.draft()
        };
        let (name, world) = (preset.name(), World::new(&draft.build()?)?);
        record_chunk(hashes, name, &world)?;
        let wide = Region::chunk([-1, 0], 32, 700.0)?;
        record(hashes, format_args!("{name}/wide"), &world, wide)?;
        record(hashes, format_args!("{name}/faded"), &world.with_footprint(700.0), wide)?;
        record(
            hashes,
            format_args!("{name}/distant"),
            &world,
            Region::chunk([-62_500_000, 62_500_000], 32, 0.5)?,
        )?;
    }
    Ok(())
}
