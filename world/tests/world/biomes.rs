use crate::{assert_refused, chunk, preset, recipe, world};
use approx::assert_abs_diff_eq;
use cuesta::biome::{from_srgb, to_srgb};
use cuesta::heightfield::Region;
use cuesta::noise::from_fn;
use cuesta::{Biome, ChunkParams, Error, Maps, Preset, World};
use std::collections::BTreeSet;

fn maps(world: &World, region: Region) -> Maps {
    chunk(world, region, ChunkParams::default().plants(false)).maps().clone()
}

#[test]
fn rows_are_in_metres_and_rules_in_degrees_and_colours_in_srgb() -> Result<(), Error> {
    let text = r##"
        layers.a.kind = "input"
        [biomes]
        rows = [{ biome = "low", height = -100 }, { biome = "high", height = 8 }]
        rules = [{ biome = "cliff", above = { slope = 45 } }]
        colours = { cliff = "#808080", high = ["#FF0000"], low = "00ff00" }
    "##;
    // It is 45° steep at x = 50, and 8 m high at x = 28.3.
    let world = World::builder(&recipe(text)?)
        .noise("a", from_fn(|[x, _]| (x * x / 100.0) as f32))
        .build()?;
    let found = maps(&world, Region::new([0, 0], [60, 2], 1.0)?);
    assert_eq!(
        [28, 29, 49, 51].map(|x| world.biomes()[found.biome(x)].name()),
        ["low", "high", "high", "cliff"]
    );
    assert_eq!(
        [28, 29, 51].map(|x| to_srgb(found.colours()[x])),
        [[0, 255, 0], [255, 0, 0], [128; 3]]
    );
    assert_eq!(world.biomes()[2].colour(), from_srgb([128; 3]));
    Ok(())
}

#[test]
fn it_grows_colder_northward_and_upward_and_the_belts_come_round_again() -> Result<(), Error> {
    let climate = "climate = { latitude = 0, metres_per_degree = 10, warmth = 2, equator = 30, poles = -20, lapse_rate = 100 }";
    let world = world(&format!("layers.a = {{ kind = 'constant', value = 50 }}\n{climate}"));
    let found = maps(&world, Region::new([0, -18], [2, 19], 100.0)?);
    let at = |degrees_north: usize| found.temperatures()[2 * (18 - degrees_north / 10)];
    assert_abs_diff_eq!([at(0), at(90), at(180)][..], [27.0, -23.0, 27.0][..], epsilon = 1e-4);
    assert_eq!(at(40), at(140));
    Ok(())
}

#[test]
fn whittakers_biomes_follow_the_climate() -> Result<(), Error> {
    let colours =
        cuesta::biome::Whittaker::ALL.iter().map(|biome| format!("{} = '#000000'", biome.name()));
    let world = world(&format!(
        "layers.a = {{ kind = 'constant', value = 0 }}\nclimate = {{ latitude = 0, metres_per_degree = 1, moisture = 0.7 }}\n\
        [biomes]\nrows = 'whittaker'\n[biomes.colours]\n{}",
        colours.collect::<Vec<_>>().join("\n")
    ));
    let found = maps(&world, Region::new([0, 0], [2, 91], 1.0)?);
    assert_eq!(
        [0, 48, 58, 80].map(|degrees| world.biomes()[found.biome(2 * degrees)].name()),
        ["tropical_rainforest", "temperate_forest", "taiga", "tundra"]
    );
    Ok(())
}

#[test]
fn the_forests_height_and_moisture_have_their_own_seeds_and_it_shows_every_biome()
-> Result<(), Error> {
    let region = Region::chunk([0, 0], 128, 16.0)?;
    let usual = maps(&preset("forest"), region);
    let names: Vec<_> =
        preset("forest").biomes().iter().map(Biome::name).map(String::from).collect();
    assert_eq!(
        names,
        ["water", "beach", "desert", "grass", "tropical_forest", "forest", "rock", "snow"]
    );
    assert_eq!((0..129 * 129).map(|at| usual.biome(at)).collect::<BTreeSet<_>>().len(), 8);
    let grass = usual.weights().nth(3).unwrap().iter().zip(usual.colours());
    assert!(
        grass
            .filter(|&(&weight, _)| weight == 1.0)
            .map(|(_, &colour)| to_srgb(colour))
            .collect::<BTreeSet<_>>()
            .len()
            > 50
    );

    let with = |key| {
        Ok::<_, Error>(maps(
            &World::new(&Preset::named("forest")?.draft().set(key, "5")?.build()?)?,
            region,
        ))
    };
    let (hills, damp) = (with("layers.hills.seed")?, with("layers.damp.seed")?);
    assert!(
        hills.moisture() == usual.moisture()
            && hills.heights() != usual.heights()
            && damp.moisture() != usual.moisture()
    );
    assert!(with("scatter.seed")? == usual);
    Ok(())
}

#[test]
fn a_response_layer_picks_its_curve_by_its_control() {
    let curves =
        "curves = [{ at = 0, keys = [[0, 0], [1, 10]] }, { at = 1, keys = [[0, 0], [1, 30]] }]";
    let height = |control| {
        world(&format!(
            "layers.a = {{ kind = 'response', source = 0.5, control = {control}, {curves} }}"
        ))
        .height_at([0.0; 2])
    };
    assert_eq!([0.0, 0.5, 1.0].map(height), [5.0, 10.0, 15.0]);
}

#[test]
fn the_lakes_take_their_size_colour_and_time_from_the_recipe() -> Result<(), Error> {
    let with = |key, value| {
        let world = World::new(&Preset::named("lakes")?.draft().set(key, value)?.build()?)?;
        Ok::<_, Error>(maps(&world, Region::chunk([0, 0], 64, 16.0)?))
    };
    let (usual, small, red, later) = (
        with("time", "0")?,
        with("lakes.size", "0.3")?,
        with("lakes.colour", "#C00000")?,
        with("time", "2")?,
    );
    let water = |maps: &Maps| {
        (0..65 * 65).filter(|&at| maps.weights().next().unwrap()[at] == 1.0).collect::<Vec<_>>()
    };
    assert!(2 * water(&small).len() < water(&usual).len());
    assert!(
        water(&red).iter().all(
            |&at| red.colours()[at][0] > 4.0 * red.colours()[at][2] && red.heights()[at] == 0.0
        )
    );
    assert!(later.heights() == usual.heights() && later.colours() != usual.colours());
    Ok(())
}

#[test]
fn a_recipe_with_no_biomes_gets_some_whatever_its_range() -> Result<(), Error> {
    for terrain in [
        "range = [0, 1e-30]",
        "range = [9e8, 9.0001e8]",
        "range = [-1e9, 1e9], sea_level = 999999900",
        "range = [0, 1], sea_level = -1e9",
        "range = [0, 1], sea_level = 5",
    ] {
        let world = World::new(&cuesta::Recipe::from_toml(
            "",
            &format!("version = 1\nterrain = {{ height = 0, {terrain} }}"),
        )?)?;
        assert!(
            maps(&world, Region::chunk([0, 0], 1, 1.0)?)
                .colours()
                .as_flattened()
                .iter()
                .all(|&light| light > 0.0)
        );
    }
    Ok(())
}

#[test]
fn faults_are_named_where_they_are_written() {
    let table = |rows: &str| {
        format!(
            "[biomes]\ncolours = {{ sand = '#C0B080', grass = '#608040' }}\nrows = [{{ biome = 'sand', height = 0 }}, {rows}]"
        )
    };
    assert_refused(&[
        (&table("{ biome = 'grass', height = -5 }"), "biomes.rows.1", "out of order"),
        (&table("{ biome = 'grass', height = 0 }"), "biomes.rows.0", "never reached: rows.1"),
        (&table("{ biome = 'grass', height = 500 }"), "biomes.rows.1", "no height is above 100"),
        (&table("{ biome = 'gras', height = 5 }"), "biomes.rows.1.biome", "Did you mean `grass`"),
        (
            &(table("") + "\nrules = [{ biome = 'sand', above = { slope = 120 } }]"),
            "biomes.rules.0.above.slope",
            "0 to 90",
        ),
        (&(table("") + "\nblend.hight = 3"), "biomes.blend.hight", "Did you mean `height`"),
        (&(table("") + "\nblend.height = -3"), "biomes.blend.height", "from 0"),
        (&(table("") + "\nnoise = 'nothing'"), "biomes.noise", "nothing"),
        (&(table("") + "\n[lakes]"), "lakes", "either [lakes] or [biomes]"),
        (
            "biomes = { rows = 'whittaker', colours.tundra = '#FFFFFF' }",
            "biomes.colours.taiga",
            "nine biomes",
        ),
        ("lakes.colour = 'blue'", "lakes.colour", "#4A6B2E"),
        ("lakes.size = 0.7", "lakes.size", "0.1 to 0.5"),
        ("layers.b.kind = 'lakes'", "layers.b.kind", "[lakes]"),
        ("climate.latitude = 100", "climate.latitude", "-90 to 90"),
        ("climate.equator = nan", "climate.equator", "a number"),
    ]);
}
