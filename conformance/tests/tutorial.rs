//! The tutorial's recipes, and what it says of them. Its Rust programs run as this crate's doctests, on `assets/bay.toml`.

use cuesta::noise::{Curve, Interpolation, NoiseFn, Perlin, Seed};
use cuesta::{Recipe, World};

/// The text of the page's code blocks in one language.
fn blocks(language: &str) -> Vec<String> {
    // A checkout on Windows may end its lines otherwise.
    let page = include_str!("../../docs/tutorial.md").replace('\r', "");
    let fence = format!("```{language}\n");
    page.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

/// The reader's file after each step that adds to it. The page's first TOML is Cargo's.
fn recipes() -> Vec<String> {
    let additions = &blocks("toml")[1..];
    (1..=additions.len()).map(|count| additions[..count].join("\n")).collect()
}

fn world(text: &str) -> World {
    World::new(&Recipe::from_toml("bay.toml", text).unwrap()).unwrap()
}

#[test]
fn every_step_builds_a_world_with_no_warning_and_the_last_is_the_whole_recipe() {
    let recipes = recipes();
    for text in &recipes {
        assert_eq!(world(text).warnings(), [""; 0]);
    }
    assert_eq!(recipes.last().unwrap(), &include_str!("../assets/bay.toml").replace('\r', ""));
}

#[test]
fn the_first_recipe_is_the_land_that_was_written_in_rust() {
    let keys =
        [[-0.6, -300.0], [-0.15, 0.0], [0.0, 90.0], [0.15, 600.0], [0.4, 1900.0], [0.7, 2400.0]];
    let seed = Seed::new(1).named("layers.noise").indexed(0);
    let noise = Perlin::new(seed, 16_000.0).unwrap().fbm(11).unwrap();
    let land = noise.curve(Curve::new(&keys, Interpolation::Smooth).unwrap());
    let world = world(&recipes()[0]);
    for step in -50..50 {
        let place = [f64::from(step) * 317.0, f64::from(step) * -71.0 + 2000.0];
        assert_eq!(world.height_at(place).to_bits(), land.sample(place).to_bits());
    }
}

/// Bevy takes too long to compile here, so the program is held to an example that `.ci/run bevy` builds and runs.
#[test]
fn the_bevy_program_is_the_minimal_example_with_another_recipe_and_view() {
    let example = include_str!("../../bindings/bevy/examples/minimal.rs")
        .replace('\r', "")
        .replace("hills.toml", "bay.toml")
        .replace("(0.0, 160.0, 0.0)", "(1750.0, 130.0, 2900.0)")
        .replace("(0.0, -0.2, -1.0)", "(-1.0, 0.0, -0.2)")
        .replace("(1.0, -0.6, -0.3)", "(0.0, -0.6, -1.0)");
    let (_comment, program) = example.split_once("\n\n").unwrap();
    assert_eq!(blocks("rust,ignore"), [program]);
}
