use crate::{assert_refused, chunk, heights, node, recipe, world};
use cuesta::biome::{CirculationParams, Koppen, from_srgb};
use cuesta::heightfield::{Context, Region};
use cuesta::noise::{CubeTile, NoiseFn, direction_at, from_fn};
use cuesta::{ChunkParams, Error, ErrorKind, Maps, Recipe, World};
use serde_json::{Value, json};
use std::sync::atomic::AtomicBool;

const RADIUS: f64 = 6.371e6;

fn planet(version: u32, terrain: &str, rest: &str) -> Result<Recipe, Error> {
    let text = format!(
        "version = {version}
        planet.radius = {RADIUS}
        terrain = {{ height = 'a', range = [-5000, 5000], {terrain} }}
        layers.a = {{ kind = 'perlin', wavelength = 6e6, octaves = 2, amplitude = 4000 }}
        climate.rows = 16
        {rest}"
    );
    Recipe::from_toml("planet.toml", &text)
}

fn maps(world: &World, region: Region) -> Maps {
    chunk(world, region, ChunkParams::default().plants(false)).maps().clone()
}

#[test]
fn only_a_version_2_planet_with_a_sea_circulates_unasked() -> Result<(), Error> {
    for (version, terrain, rest, circulates) in [
        (1, "sea_level = 0", "", false),
        (1, "sea_level = 0", "climate.circulation = true", true),
        (2, "sea_level = 0", "", true),
        (2, "sea_level = 0", "climate.circulation = false", false),
        (2, "finish = 'a'", "", false),
        (2, "finish = 'a'", "climate.circulation = true", true),
    ] {
        let world = World::new(&planet(version, terrain, rest)?)?;
        assert_eq!(world.output("runoff").is_some(), circulates, "{version} {terrain} {rest}");
    }
    Ok(())
}

#[test]
fn a_planets_outputs_and_cover_are_the_librarys_climate_on_the_finished_ground() -> Result<(), Error>
{
    let rest = "layers.raised = { kind = 'output', name = 'ground', offset = 700 }
        climate.warmth = 2
        biomes.rows = 'koppen'";
    let world = World::new(&planet(2, "sea_level = 100, finish = 'raised'", rest)?)?;
    // No octave of the base is fine enough to fade, so reading it a point at a time changes nothing.
    let base = world.layer("a").unwrap();
    let solid = from_fn(|point: [f64; 3]| {
        let [north, east] = cuesta::noise::latitude_longitude(point);
        base.sample([east * RADIUS, -north * RADIUS])
    });
    let solver = CirculationParams::default().rows(16).build()?;
    let climate = solver.solve(&solid, RADIUS, 100.0, &mut Context::new())?;

    let region = Region::new([-10, -5], [21, 11], 1.7e6)?;
    let mut found = Maps::new();
    let padded = heights(&world, region.padded(1)?);
    world.maps(region, padded.view(), &mut found, &mut Context::new())?;
    for at in 0..21 * 11 {
        let [x, z] = region.position([at % 21, at / 21]);
        let point = direction_at(-z / RADIUS, x / RADIUS);
        let seasons = climate.at(point, found.heights()[at]);
        let output = |name| world.output(name).unwrap().sample([x, z]);
        for (value, expected) in [
            (output("runoff"), climate.runoff().sample(point)),
            (output("precipitation"), seasons.precipitation()),
            (output("summer_rain"), seasons.summer_rain()),
            (output("temperature"), seasons.temperature()),
            (output("summer"), seasons.summer()),
            (output("winter"), seasons.winter()),
            (found.temperatures()[at], seasons.temperature() + 2.0),
            (found.precipitation()[at], seasons.precipitation()),
        ] {
            assert!((value - expected).abs() < 0.01 + 1e-3 * expected.abs(), "{value} {expected}");
        }
        let warmer = climate.at(point, found.heights()[at]).temperatures().map(|t| t + 2.0);
        let class = cuesta::biome::Seasons::new(warmer, seasons.half_years()).koppen();
        assert_eq!(world.biomes()[found.biome(at)].name(), class.name());
    }
    Ok(())
}

#[test]
fn the_solve_can_be_cancelled_and_blames_a_base_that_is_not_finite() -> Result<(), Error> {
    let text = "version = 2\nplanet.radius = 2000\nlayers.a.kind = 'input'
        terrain = { height = 'a', range = [-99, 99], sea_level = 0 }";
    let recipe = Recipe::from_toml("small.toml", text)?;
    let builder = |height: f32| World::builder(&recipe).solid_noise("a", from_fn(move |_| height));
    let stop = AtomicBool::new(true);
    let cancelled = builder(1.0).build_with(&mut Context::new().with_cancel(&stop));
    assert_eq!(cancelled.unwrap_err().kind(), ErrorKind::Cancelled);
    for height in [f32::NAN, f32::NEG_INFINITY] {
        assert_eq!(builder(height).build().unwrap_err().name(), "terrain.height");
    }
    Ok(())
}

#[test]
fn koppens_groups_serve_for_colours_and_plants() -> Result<(), Error> {
    let rest = "climate.moisture = 1
        lod = { cells = 8, spacing = 8 }
        biomes = { rows = 'koppen', colours = { D = '#0000FF', Df = '#00FF00', Dfb = '#FF0000' } }
        plants.palm = { biomes = ['A'], distance = 9 }
        plants.fir = { biomes = ['Df', 'ET'], distance = 9 }
        layers.island = { kind = 'constant', value = 10 }";
    let world = World::new(&planet(2, "sea_level = 0, finish = 'island'", rest)?)?;
    let colour = |class: Koppen| world.biomes()[class as usize].colour();
    let expected = [[255, 0, 0], [0, 255, 0], [0, 0, 255]].map(from_srgb);
    assert_eq!([Koppen::Dfb, Koppen::Dfc, Koppen::Dwb].map(colour), expected);
    let [red, green, _] = colour(Koppen::Af);
    assert!(green > red && colour(Koppen::BWh)[0] > 5.0 * red);

    let tile = CubeTile::containing(direction_at(0.0, 1.0), world.tree().depth())?;
    let patch = node(&world, tile, ChunkParams::default());
    assert!(patch.instances().len() > 5);
    assert!(patch.instances().iter().all(|plant| world.kinds()[plant.kind].name() == "palm"));
    Ok(())
}

#[test]
fn without_winds_the_seasons_follow_the_latitude() -> Result<(), Error> {
    let world = world(
        "layers.a = { kind = 'constant', value = 0 }
        climate = { latitude = 0, metres_per_degree = 1 }
        biomes = { rows = 'koppen', rules = [{ biome = 'ice', below.summer = -3 }], colours.ice = '#FFFFFF' }",
    );
    let found = maps(&world, Region::new([0, -90], [2, 91], 1.0)?);
    let names = [0, 12, 58, 89].map(|north| world.biomes()[found.biome(2 * (90 - north))].name());
    assert_eq!(names, ["Af", "Aw", "Dfc", "ice"]);
    Ok(())
}

#[test]
fn a_wind_leaves_a_ridges_lee_dry_on_endless_and_bounded_maps() -> Result<(), Error> {
    const RIDGE: &str = "
        layers.a = { kind = 'curve', source.kind = 'z', keys = [[3000, 0], [5000, 1500], [7000, 0]] }
        climate.wind = { direction = 90, reach = 12000 }";
    let bounded = "map = { extent = 10000, spacing = 500 }\nagents = [{ kind = 'talus' }]";
    for rest in ["", bounded] {
        let world = World::new(&recipe(&format!("{RIDGE}\n{rest}"))?)?;
        let whole = maps(&world, Region::new([8, 0], [3, 21], 500.0)?);
        let rain = |z: usize| whole.precipitation()[z / 500 * 3];
        assert!(rain(3000) > 4.0 * rain(7000), "{} and {}", rain(3000), rain(7000));
        let output = |name, z| world.output(name).unwrap().sample([4000.0, z]);
        assert_eq!(output("precipitation", 7000.0), rain(7000));
        assert!(output("runoff", 3000.0) > 10.0 * output("runoff", 7000.0));
        let part = maps(&world, Region::new([8, 11], [3, 5], 500.0)?);
        assert_eq!(part.precipitation(), &whole.precipitation()[33..48]);
    }
    Ok(())
}

#[test]
fn keys_that_do_not_fit_the_world_say_what_does() {
    assert_refused(&[
        ("climate.circulation = true", "climate.circulation", "`wind`"),
        ("planet.radius = 900\nclimate.wind.reach = 9", "climate.wind", "`circulation`"),
        ("climate.wind.reach = 0", "climate.wind.reach", "from 1 to"),
        ("climate.rows = 2", "climate.rows", "from 8 to 224"),
        ("climate.tilt = 91", "climate.tilt", "from 0 to 90"),
        ("layers.runoff.kind = 'output'", "layers.runoff.name", "`climate.wind`"),
        (
            "biomes.rows = 'koppen'\nplants.a = { distance = 9, biomes = ['F'] }",
            "plants.a.biomes.0",
            "Af",
        ),
    ]);
}

/// The percentage of the land in each of Köppen's groups, over some worlds' whole maps.
fn group_shares(worlds: impl Iterator<Item = World>) -> Result<[f64; 5], Error> {
    let (mut areas, mut found) = ([0.0; 5], Maps::new());
    for world in worlds {
        let region = world.region();
        let padded = heights(&world, region.padded(1)?);
        world.maps(region, padded.view(), &mut found, &mut Context::new())?;
        for at in (0..found.heights().len()).filter(|&at| found.heights()[at] > 0.0) {
            let group = "ABCDE".find(Koppen::ALL[found.biome(at)].group()).unwrap();
            areas[group] += libm::cos(region.position([0, at / region.size()[0]])[1] / RADIUS);
        }
    }
    Ok(areas.map(|area| 100.0 * area / areas.iter().sum::<f64>()))
}

/// Replaces each layer that reads the rivers or the rock by zero.
fn without_rivers(tree: &mut Value) {
    if ["flow", "water", "rock", "scree"].iter().any(|&name| tree["name"] == name) {
        *tree = json!({ "kind": "constant", "value": 0 });
    }
    match tree {
        Value::Array(items) => items.iter_mut().for_each(without_rivers),
        Value::Object(entries) => entries.values_mut().for_each(without_rivers),
        _ => {}
    }
}

#[test]
fn over_eight_seeds_the_earth_preset_has_earths_share_of_each_of_koppens_groups()
-> Result<(), Error> {
    // Rivers and rock would take most of the time, and the rules would hide some of the classes.
    let mut tree = serde_json::to_value(Recipe::preset("earth")?).unwrap();
    for (table, key) in
        [("", "rivers"), ("", "map"), ("", "plants"), ("/terrain", "finish"), ("/biomes", "rules")]
    {
        tree.pointer_mut(table).unwrap().as_object_mut().unwrap().remove(key);
    }
    without_rivers(&mut tree);
    (tree["climate"]["rows"], tree["region"]) = (json!(60), json!({ "size": [91, 46] }));
    let shares = group_shares((1..=8).map(|seed| {
        tree["seed"] = json!(seed);
        World::new(&serde_json::from_value(tree.clone()).unwrap()).unwrap().with_footprint(1e5)
    }))?;
    // Peel, Finlayson and McMahon (2007)
    for (share, earths) in shares.into_iter().zip([19.0, 30.0, 13.0, 25.0, 13.0]) {
        assert!((share - earths).abs() < 8.0, "{shares:?}");
    }
    Ok(())
}
