//! The layers `plates` and `craters`, and the presets that show them.

use crate::{assert_refused, draft, heights, planet, world};
use cuesta::heightfield::{Region, measure};
use cuesta::landform::{CratersParams, PlatesParams};
use cuesta::noise::{NoiseFn, constant, direction_at};
use cuesta::{Error, Recipe, Seed, World};

/// Positions on a planet's map, each with its point in space.
fn places(radius: f64) -> impl Iterator<Item = ([f64; 2], [f64; 3])> {
    (0..60).map(move |step| {
        let [x, z] = [f64::from(step) / 10.0 - 3.0, f64::from(step % 7) / 3.0 - 1.0]
            .map(|angle| angle * radius);
        ([x, z], direction_at(-z / radius, x / radius).map(|part| part * radius))
    })
}

/// A map of the whole of a planet.
fn globe(radius: f64) -> Region {
    Region::new([-60, -30], [120, 61], radius * std::f64::consts::PI / 60.0).unwrap()
}

#[test]
fn the_layers_are_the_outputs_of_the_librarys_plates() -> Result<(), Error> {
    let names = ["relief", "uplift", "hardness", "beds"];
    let layers =
        names.map(|name| format!("layers.{name} = {{ kind = 'plates', output = '{name}' }}\n"));
    let text = "plates = { count = 9, land = 0.6, cells = 24 }
        layers.a.kind = 'plates'
        layers.rough = { kind = 'plates', detail = 0.5 }\n";
    let world = World::new(&planet(5e6, &(text.to_owned() + &layers.concat()))?)?;
    let plates = PlatesParams::default().count(9).land(0.6).cells(24).build(Seed::new(9), 5e6)?;
    for (name, wanted) in [
        ("a", plates.clone().boxed()),
        ("rough", plates.with_detail(constant(0.5)).boxed()),
        ("relief", plates.relief().boxed()),
        ("uplift", plates.uplift().boxed()),
        ("hardness", plates.hardness().boxed()),
        ("beds", plates.beds().boxed()),
    ] {
        let layer = world.layer(name).unwrap();
        assert!(
            places(5e6).all(|(position, point)| layer.sample(position) == wanted.sample(point)),
            "{name}"
        );
    }
    Ok(())
}

#[test]
fn plates_are_solved_once_for_a_world_and_never_for_a_check() -> Result<(), Error> {
    let bytes = |layers: usize, builds: bool| {
        let extra = String::from_iter(
            (0..layers)
                .map(|n| format!("layers.b{n} = {{ kind = 'plates', output = 'uplift' }}\n")),
        );
        let work = || {
            let recipe =
                planet(6e6, &format!("plates.cells = 32\nlayers.a.kind = 'plates'\n{extra}"))
                    .unwrap();
            builds.then(|| World::new(&recipe).unwrap());
        };
        allocation_counter::measure(work).bytes_total
    };
    // The solved fields alone take half a megabyte.
    assert!(bytes(3, false) < 300_000 && bytes(0, true) > 500_000);
    assert!(bytes(3, true) - bytes(0, true) < 100_000);
    Ok(())
}

#[test]
fn the_layers_are_the_librarys_craters_and_one_can_show_anothers() -> Result<(), Error> {
    let layers = "layers.a = { kind = 'craters', largest = 900, density = 0.1, fresh = 0.1, seed = 3, amplitude = 2 }
        layers.rays = { kind = 'craters', of = 'a', output = 'rays' }
        layers.ejecta = { kind = 'craters', of = 'a', output = 'ejecta' }";
    let params = CratersParams::default().largest(900.0).density(0.1).fresh(0.1);
    let seed = Seed::new(9).named("layers.a").indexed(3);
    let (flat, round) = (params.build(seed)?, params.build_on_sphere(seed, 3000.0)?);
    let (plane, moon) = (world(layers), World::new(&planet(3000.0, layers)?)?);
    for (position, point) in places(3000.0) {
        let read = |world: &World| {
            ["a", "rays", "ejecta"].map(|name| world.layer(name).unwrap().sample(position))
        };
        assert_eq!(
            read(&plane),
            [
                2.0 * flat.sample(position),
                flat.rays().sample(position),
                flat.ejecta().sample(position)
            ]
        );
        assert_eq!(
            read(&moon),
            [2.0 * round.sample(point), round.rays().sample(point), round.ejecta().sample(point)]
        );
    }
    Ok(())
}

#[test]
fn mistakes_are_refused_at_their_keys() {
    assert_refused(&[
        ("[plates]", "plates", "[planet]"),
        ("planet.radius = 1e6\nlayers.b.kind = 'plates'", "layers.b.kind", "[plates]"),
        ("planet.radius = 1e6\nplates.land = 30", "plates.land", "from 0 to 1"),
        ("planet.radius = 1e6\nplates.cells = 4000", "plates.cells", "from 16 to 192"),
        ("layers.b = { kind = 'plates', output = 'uplit' }", "layers.b.output", "uplift"),
        ("layers.b = { kind = 'plates', output = 'beds', detail = 1 }", "layers.b.detail", "only"),
        (
            "layers.b = { kind = 'craters', largest = 9, smallest = 10 }",
            "layers.b.smallest",
            "to 9",
        ),
        ("layers.b = { kind = 'craters', of = 'a' }", "layers.b.of", "of kind `craters`"),
        ("layers.b = { kind = 'craters', of = 'b' }", "layers.b.of", "no `of` itself"),
        (
            "layers.c.kind = 'craters'\nlayers.b = { kind = 'craters', of = 'c', wear = 1 }",
            "layers.b.wear",
            "output",
        ),
        (
            "layers.c = { kind = 'craters', wear = 2 }\nlayers.b = { kind = 'craters', of = 'c' }",
            "layers.b.of",
            "`wear` is 2",
        ),
    ]);
}

#[test]
fn earth_at_a_radius_of_two_kilometres_asks_for_a_range_that_fits_and_then_keeps_to_it()
-> Result<(), Error> {
    let small = draft("earth").set("planet.radius", "2000")?.set("plates.cells", "32")?;
    assert_eq!(small.clone().build().unwrap_err().name(), "terrain.range");
    let world = World::new(&small.set("terrain.range", "[-27, 23]")?.build()?)?;
    let found = measure(heights(&world, globe(2000.0)).view())?;
    assert!(
        (-27.0..-12.0).contains(&found.min()) && (5.0..23.0).contains(&found.max()),
        "{found:?}"
    );
    Ok(())
}

#[test]
fn the_moons_lava_covers_much_of_its_near_side_and_little_of_its_far_side() -> Result<(), Error> {
    for seed in ["1", "2", "3"] {
        let world = World::new(&draft("moon").set("seed", seed)?.build()?)?;
        let [lava, highlands] = ["lava", "highlands"].map(|name| world.layer(name).unwrap());
        let flooded = |longitude: f64| {
            let at = |n: u32| {
                [f64::from(n % 15) / 7.0 - 1.0 + longitude, f64::from(n / 15) / 7.0 - 1.0]
                    .map(|angle| angle * 1_737e3)
            };
            (0..225).filter(|&n| lava.sample(at(n)) > highlands.sample(at(n))).count() as f32
                / 225.0
        };
        // The Moon's own shares are 31% and 2%, of whole hemispheres.
        assert!(
            (0.15..0.65).contains(&flooded(0.0)) && flooded(std::f64::consts::PI) < 0.12,
            "seed {seed}"
        );
    }
    Ok(())
}

#[test]
fn the_manuals_examples_are_valid() {
    let page = include_str!("../../../docs/plates-and-craters.md");
    let examples =
        Vec::from_iter(page.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap()));
    assert_eq!(examples.len(), 2);
    for example in examples {
        Recipe::from_toml("manual", example).unwrap();
    }
}
