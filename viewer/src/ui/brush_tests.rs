//! The brush and its file, driven by a pointer and keys.

use super::driver::{Driver, HILLS, changed_share, hills};
use cuesta::heightfield::Context;
use cuesta::{Probes, World};
use eframe::egui::{Key, Modifiers, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use glam::DVec3;
use std::fs;

/// In the picture, below the readout.
const SPOT: Pos2 = Pos2::new(420.0, 500.0);

impl Driver {
    fn take_up(&mut self, tool: &str, radius: f64) {
        if self.harness.query_by_label(tool).is_none() {
            self.click("Brush");
            self.harness.run_steps(2);
        }
        self.click(tool);
        self.harness.state_mut().brush.radius = radius;
    }

    /// Holds the button down at `SPOT`, and gives the place on the ground.
    fn hold(&mut self, frames: usize) -> DVec3 {
        self.harness.hover_at(SPOT);
        self.harness.step();
        let place = self.app().scene.ring.unwrap().centre;
        self.harness.drag_at(SPOT);
        self.harness.run_steps(frames);
        self.harness.drop_at(SPOT);
        self.settle();
        place
    }

    fn shortcut(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.step();
        self.settle();
    }

    fn world(&self) -> &World {
        &self.app().scene.stream.world
    }

    /// How far the edits have moved the ground at a place.
    fn lift(&self, at: DVec3) -> f32 {
        let unedited = &self.app().scene.stream.unedited;
        self.world().ground(at).unwrap().height - unedited.ground(at).unwrap().height
    }
}

#[test]
fn the_ground_moves_under_the_pointer_and_one_undo_takes_back_a_drag() {
    let (_path, flat) = hills();
    let lod = "lod = { cells = 8, spacing = 8 }";
    let round = Driver::start(&[
        "asteroid",
        "--mode",
        "height",
        "--camera",
        "0,45,400,0,-50",
        "--set",
        lod,
    ]);
    for (mut driver, tool, sign) in [(flat, "Raise", 1.0), (round, "Lower", -1.0)] {
        driver.take_up(tool, 80.0);
        let (bare, camera) = (driver.picture(), driver.app().scene.camera);
        driver.harness.hover_at(SPOT);
        driver.harness.step();
        assert!(changed_share(&bare, &driver.picture()) > 0.03, "the ring shows");

        // The ring is where the world's own ray lands, but for the mesh's error.
        let place = driver.hold(4);
        let hit =
            driver.app().scene.stream.unedited.cast(camera.position, place - camera.position, 1e4);
        assert!(place.distance(hit.unwrap().unwrap().position.into()) < 8.0);
        let lift = driver.lift(place);
        assert!(
            lift * sign > 15.0 && driver.lift(place + camera.axes()[0] * 110.0) == 0.0,
            "{lift}"
        );
        let drawn = driver.app().scene.stream.floor(place, 0.0).unwrap().ground;
        assert!((drawn - f64::from(driver.world().ground(place).unwrap().height)).abs() < 5.0);
        let edited = driver.picture();
        assert!(changed_share(&bare, &edited) > 0.02);

        driver.shortcut(Modifiers::COMMAND, Key::Z);
        assert!(
            driver.world().edits().is_empty() && changed_share(&bare, &driver.picture()) < 0.005
        );
        driver.shortcut(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
        assert_eq!(driver.lift(place), lift);

        driver.drag(SPOT, SPOT + vec2(0.0, 100.0));
        assert_eq!(driver.app().scene.camera.axes(), camera.axes());
        driver.harness.key_press(Key::Escape);
        driver.drag(SPOT, SPOT + vec2(0.0, 100.0));
        assert_ne!(driver.app().scene.camera.axes(), camera.axes());
    }
}

#[test]
fn flattening_levels_and_smoothing_rounds_off() {
    let (_path, mut driver) = hills();
    driver.take_up("Flatten", 100.0);
    let place = driver.hold(8);
    for aside in [DVec3::ZERO, DVec3::X * 35.0, DVec3::Z * -35.0] {
        assert!(
            (f64::from(driver.world().ground(place + aside).unwrap().height) - place.y).abs()
                < 0.01
        );
    }
    driver.take_up("Raise", 20.0);
    driver.hold(4);
    let peak = driver.lift(place);
    driver.take_up("Smooth", 100.0);
    driver.hold(2);
    assert!(driver.lift(place) < peak - 2.0, "{peak} became {}", driver.lift(place));
}

#[test]
fn plants_are_felled_and_biomes_painted() {
    let lod = "lod = { cells = 8, spacing = 4, range = 200 }";
    let mut driver = Driver::start(&[
        "forest",
        "--mode",
        "vegetation",
        "--camera",
        "1000,1500,50,40,-80",
        "--set",
        lod,
    ]);
    driver.take_up("Fell", 25.0);
    let plants = |driver: &Driver, place, radius| {
        driver.app().scene.stream.plants_near(place, radius).count()
    };
    driver.harness.hover_at(SPOT);
    driver.harness.step();
    let place = driver.app().scene.ring.unwrap().centre;
    let [within, around] = [25.0, 60.0].map(|radius| plants(&driver, place, radius));
    driver.hold(1);
    assert!(within > 0 && around > within);
    assert_eq!([25.0, 60.0].map(|radius| plants(&driver, place, radius)), [0, around - within]);

    let biome = |driver: &Driver| {
        let mut probes = Probes::new();
        driver.world().probe(&[place.into()], &mut probes, &mut Context::new()).unwrap();
        probes.iter().flatten().next().unwrap().biome()
    };
    let other = if biome(&driver) == 1 { 2 } else { 1 };
    let [first, name] = [0, other].map(|biome| driver.world().biomes()[biome].name().to_owned());
    driver.take_up("Paint", 25.0);
    driver.harness.get_by_value(&first).click();
    driver.harness.run_steps(2);
    driver.click(&name);
    driver.hold(3);
    assert_eq!(biome(&driver), other);
}

#[test]
fn edits_are_saved_and_loaded_and_a_bad_file_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let [recipe, file] = ["hills.toml", "mine.edits"].map(|name| folder.path().join(name));
    fs::write(&recipe, HILLS).unwrap();
    let [recipe, name] = [&recipe, &file].map(|path| path.to_str().unwrap());
    let start = || {
        Driver::start(&[recipe, "--mode", "height", "--camera", "0,0,400,0,-50", "--edits", name])
    };
    let mut driver = start();
    driver.take_up("Lower", 60.0);
    let place = driver.hold(2);
    let lift = driver.lift(place);
    driver.shortcut(Modifiers::COMMAND, Key::S);
    assert!(lift < 0.0 && start().lift(place) == lift);

    let saved = fs::read(&file).unwrap();
    let cut = &saved[..saved.len() - 9];
    fs::write(&file, cut).unwrap();
    driver.click("Load edits");
    assert!(driver.app().file_bar.error().unwrap().starts_with(&format!("cannot load {name}")));
    driver.click("Save edits");
    assert!(driver.lift(place) == lift && fs::read(&file).unwrap() == cut);
    driver.click("Replace it");
    assert_eq!(fs::read(&file).unwrap(), saved);

    driver.hold(2);
    let deeper = driver.lift(place);
    driver.click("Load edits");
    assert!(deeper < lift && driver.lift(place) == lift);
    driver.click("Undo");
    assert_eq!(driver.lift(place), deeper);

    // Unsaved edits hold the window open, and outlive one that ends without asking.
    assert!(driver.is_held_open());
    let unsaved = driver.world().edits().to_bytes();
    driver.discards_edits = false;
    drop(driver);
    assert_eq!(fs::read(folder.path().join("mine.unsaved.edits")).unwrap(), unsaved);
}

#[test]
fn edits_outlast_a_change_of_the_recipe_even_to_one_that_they_do_not_fit() {
    let (path, mut driver) = hills();
    driver.take_up("Raise", 60.0);
    let place = driver.hold(2);
    let (lift, ground) = (driver.lift(place), driver.ground());
    fs::write(&path, format!("{HILLS}planet.radius = 3000")).unwrap();
    driver.until(|driver| driver.harness.query_by_label_contains("do not fit").is_some());
    assert!(driver.world().edits().is_empty());

    fs::write(&path, HILLS.replace("= 60", "= -60")).unwrap();
    driver.until(|driver| driver.world().radius().is_none());
    driver.settle();
    assert!(driver.ground() != ground && (driver.lift(place) - lift).abs() < 1e-3);
}
