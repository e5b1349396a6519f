//! The cases for recipes and presets.

use crate::Hashes;
use cuesta::heightfield::{Context, Grid, Region};
use cuesta::lod::Shape;
use cuesta::noise::{CubeTile, direction_at};
use cuesta::{Chunk, ChunkParams, Draft, Error, Preset, Recipe, World};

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

/// A finish on each kind of world, over heightmaps that are placed and filtered as in version 2.
fn record_stages(hashes: &mut Hashes) -> Result<(), Error> {
    const FINISHED: &str = r#"
        version = 2
        terrain = { height = "land", finish = "rock", range = [-300, 300] }
        layers.survey.kind = "input"
        layers.land = { kind = "add", inputs = ["survey", { kind = "perlin", wavelength = 900, octaves = 4, amplitude = 200 }] }
        layers.ground.kind = "output"
        layers.ledges = { kind = "terrace", source = "ground", step = 12 }
        layers.steep = { kind = "select", low = "ground", high = "ledges", control = { kind = "output", name = "slope" }, threshold = 12, falloff = 8 }
        layers.rock = { kind = "add", inputs = ["steep", { kind = "output", name = "curvature" }, { kind = "x", amplitude = 0.01 }, { kind = "z", amplitude = 0.01 }] }
    "#;
    let (survey, draft) =
        (crate::heightfield::hills()?, Draft::from_toml("finished.toml", FINISHED)?);
    let region = Region::new([-9, -5], [24, 16], 37.0)?;

    let bounded = draft
        .clone()
        .set("map", "{ extent = 1000, spacing = 25 }")?
        .set("agents", "[{ kind = 'erode' }]")?;
    for (name, draft) in [("endless", draft.clone()), ("bounded", bounded)] {
        let world = World::builder(&draft.build()?)
            .heightmap_at("survey", &survey, [-103.0, 7.5])
            .build()?;
        record(hashes, format_args!("finish/{name}"), &world.with_footprint(37.0), region)?;
    }
    let planet = draft.set("planet.radius", "2000")?.build()?;
    let step = [360.0, 180.0]
        .map(|degrees| degrees / survey.region().size()[0].max(survey.region().size()[1]) as f64);
    let world = World::builder(&planet)
        .geographic_heightmap("survey", survey.heights(), [20.0, 85.0], step)
        .build()?;
    record(hashes, format_args!("finish/planet"), &world, region)
}

pub(crate) fn run(hashes: &mut Hashes) -> Result<(), Error> {
    let recipe = Recipe::from_toml("every-kind.toml", include_str!("../every-kind.toml"))?;
    let world =
        World::builder(&recipe).heightmap("survey", &crate::heightfield::hills()?).build()?;
    record(hashes, format_args!("every-kind"), &world, world.region())?;

    for preset in Preset::all() {
        if preset.name() == "rivers" {
            // A microcontroller has no memory for a cache, so each call starts cold. One has to do.
            let world = World::new(&preset.draft().set("rivers.basin_size", "50000")?.build()?)?;
            record(hashes, format_args!("rivers/wide"), &world, Region::chunk([0, 0], 24, 400.0)?)?;
            continue;
        }
        if preset.name() == "frontier" {
            // Its ground is `continent`'s, and planning on that needs a cache. The cases of `roads` have the rest.
            continue;
        }
        if preset.name() == "earth" {
            // For the same reason, this is a small planet with coarse solves.
            let draft = preset.draft().set("planet.radius", "160000")?.set("climate.rows", "12")?;
            let draft = draft.set("plates.cells", "24")?;
            let world = World::new(&draft.set("rivers.cell_size", "10000")?.build()?)?;
            let region = Region::new([0, -4], [16, 8], 20_000.0)?;
            record(hashes, format_args!("earth/wide"), &world, region)?;
            continue;
        }
        if preset.text().contains("\n[rivers]") {
            // These get one eroded level. The cases of `rivers` have the rest.
            let world = World::new(&preset.draft().set("rivers.basin_size", "1024")?.build()?)?;
            let region = Region::new([8200, 4200], [24, 20], 2.5)?;
            record(hashes, format_args!("{}/near", preset.name()), &world, region)?;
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
    record_stages(hashes)
}
