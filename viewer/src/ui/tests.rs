//! The recipe's editor and the camera, driven by a pointer and keys.

use super::driver::{Driver, FOR_EVER, HILLS, changed_share, hills};
use cuesta::heightfield::Context;
use cuesta::lod::NodeId;
use cuesta::noise::CubeTile;
use cuesta::{Chunk, ChunkParams, World};
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Key, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use std::time::Instant;

fn patch(world: &World, id: NodeId) -> Chunk {
    let mut chunk = Chunk::new();
    world.patch(id, ChunkParams::default(), &mut chunk, &mut Context::new()).unwrap();
    chunk
}

#[test]
fn dragging_a_slider_changes_the_terrain_and_saving_keeps_it() {
    let (path, mut driver) = hills();
    let (ground, picture) = (driver.ground(), driver.picture());
    driver.click("layers");
    driver.click("hills: perlin");
    driver.settle();
    assert_eq!(changed_share(&picture, &driver.picture()), 0.0);

    let slider = driver.harness.get_by_role_and_label(Role::Slider, "amplitude").rect();
    driver.drag(slider.center(), slider.right_center());
    driver.settle();
    // The slider ends at three times its first value.
    assert!((driver.ground() / ground - 3.0).abs() < 1e-4, "{ground} became {}", driver.ground());
    assert!(changed_share(&picture, &driver.picture()) > 0.4);

    driver.click("Save");
    assert_eq!(std::fs::read_to_string(path).unwrap(), HILLS.replace("= 60 ", "= 180 "));
}

#[test]
fn a_word_is_chosen_from_a_menu() {
    let (path, mut driver) = hills();
    driver.click("layers");
    driver.click("hills: perlin");
    driver.harness.get_by_value("fbm").click();
    driver.harness.run_steps(2);
    driver.click("ridged");
    driver.click("Save");
    assert_eq!(
        std::fs::read_to_string(path).unwrap(),
        HILLS.replace("= 60 ", "= 60, fractal = \"ridged\" ")
    );
}

#[test]
fn a_broken_file_shows_its_error_over_the_last_good_world_until_it_is_mended() {
    let (path, mut driver) = hills();
    let (ground, picture) = (driver.ground(), driver.picture());
    std::fs::write(&path, HILLS.replace("octaves", "octave")).unwrap();
    driver.until(|driver| driver.harness.query_by_label_contains("layers.hills.octave").is_some());
    driver.settle();
    assert_eq!(driver.picture(), picture);

    std::fs::write(&path, HILLS.replace("= 60", "= -60")).unwrap();
    driver.until(|driver| driver.ground() == -ground);
    assert!(driver.harness.query_by_label_contains("layers.hills.octave").is_none());
}

#[test]
fn a_walker_follows_the_ground() {
    let (_path, mut driver) = hills();
    driver.harness.key_press(Key::F);
    driver.settle();
    driver.harness.key_down(Key::W);
    driver.until(|driver| driver.app().scene.camera.position.z < -20.0);
    driver.harness.key_up(Key::W);
    driver.settle();
    driver.harness.step();
    let (scene, at) = (&driver.app().scene, driver.app().scene.camera.position);
    let under = NodeId::flat(scene.stream.world.tree().depth(), [0, -1]).unwrap();
    let (ground, _) = patch(&scene.stream.world, under).mesh().ground_at([at.x, at.z]).unwrap();
    let over = at.y - f64::from(ground);
    assert!(at.x == 0.0 && (over - 1.7).abs() < 1e-3, "{at}, {over} m up");
}

#[test]
fn a_planet_turns_under_the_pointer_and_scrolling_lands_on_it() {
    let mut driver = Driver::start(&[
        "asteroid",
        "--mode",
        "levels",
        "--set",
        "lod.cells=8",
        "--set",
        "lod.spacing=4",
    ]);
    let (before, middle) = (driver.app().scene.camera, Pos2::new(420.0, 500.0));
    driver.drag(middle, middle + vec2(0.0, 200.0));
    let after = driver.app().scene.camera;
    assert!(
        after.pose(0.0).place[0] > before.pose(0.0).place[0] + 10.0,
        "dragging down goes north"
    );
    assert!((after.height() - before.height()).abs() < 1e-6);

    for _ in 0..25 {
        driver.harness.hover_at(middle);
        let (unit, phase) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move);
        driver.harness.event(egui::Event::MouseWheel {
            unit,
            source: egui::MouseWheelSource::Unknown,
            delta: vec2(0.0, 200.0),
            phase,
            modifiers: Default::default(),
        });
        driver.harness.step();
    }
    driver.settle();
    driver.harness.step();
    let scene = &driver.app().scene;
    let (world, at) = (&scene.stream.world, scene.camera.position);
    let under = CubeTile::containing(at, world.tree().depth()).unwrap();
    let (ground, _) = patch(world, under.into()).mesh().ground_under(at).unwrap();
    assert!((1.69..5.0).contains(&(at.length() - glam::DVec3::from(ground).length())));
    assert_eq!(scene.stream.floor(at, 0.0).unwrap().spacing, world.tree().spacing(under.level()));
}

#[test]
fn where_patches_change_level_the_picture_does_not() {
    let lod = "lod = { cells = 8, spacing = 8 }";
    let mut driver = Driver::start(&["asteroid", "--camera", "20,30,400,0,-50", "--set", lod]);
    // Patches merge further off than they split, so coming from below leaves finer ones than from above.
    let height = driver.app().scene.camera.height();
    let [(coarse, before), (fine, after)] = [200.0, -200.0].map(|detour| {
        for height in [height + detour, height] {
            driver.harness.state_mut().scene.camera.set_height(height);
            driver.settle();
        }
        (driver.app().scene.stream.held(), driver.picture())
    });
    assert!(fine > coarse + 20, "{coarse} and {fine} patches");
    assert!(changed_share(&before, &after) < 0.005, "{}", changed_share(&before, &after));
}

#[test]
fn the_tiles_of_lakes_are_painted_again_as_time_passes_even_out_of_view() {
    let lod = "lod = { cells = 8, spacing = 4, range = 300 }";
    let mut driver = Driver::start(&["lakes", "--camera", "250,600,60,0,-80", "--set", lod]);
    // Drawn for one moment, so that only the tiles differ and not the shader's own ripples.
    let still = |driver: &Driver| {
        let canvas = crate::render::Canvas::new(&driver.gpu.device, [96, 96]);
        crate::render::Renderer::new(&driver.gpu).draw(&driver.app().scene, 0.0, &canvas).unwrap();
        canvas.read(&driver.gpu).unwrap()
    };
    let (before, down) = (still(&driver), driver.app().scene.camera);
    let started = Instant::now();
    while changed_share(&before, &still(&driver)) <= 0.05 {
        assert!(started.elapsed() < FOR_EVER);
        driver.harness.state_mut().scene.camera.turn(0.0, 3.0);
        driver.until(|_| true);
        driver.harness.state_mut().scene.camera = down;
    }
}

#[test]
fn a_slider_stops_where_the_recipe_does() {
    let (path, mut driver) = hills();
    driver.click("layers");
    driver.click("hills: perlin");
    driver.settle();
    let slider = driver.harness.get_by_role_and_label(Role::Slider, "octaves").rect();
    driver.drag(slider.center(), slider.left_center());
    assert_eq!(driver.app().file_bar.error(), None);
    // It widens from 12 to 32, and not to 36.
    for _ in 0..2 {
        driver.harness.step();
        driver.drag(slider.center(), slider.right_center());
    }
    assert_eq!(driver.app().file_bar.error(), None);
    driver.click("Save");
    assert_eq!(std::fs::read_to_string(path).unwrap(), HILLS.replace("= 3,", "= 32,"));
}

#[test]
fn saving_takes_in_a_value_that_is_still_being_typed() {
    let (path, mut driver) = hills();
    let type_in = |driver: &mut Driver, field: usize, text: &str| {
        driver.harness.get_all_by_role(Role::TextInput).nth(field).unwrap().click();
        driver.harness.run_steps(2);
        driver.harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
        driver.harness.event(egui::Event::Text(text.into()));
        driver.harness.run_steps(2);
    };
    let saved = || std::fs::read_to_string(&path).unwrap();
    type_in(&mut driver, 1, "41");
    driver.click("Save");
    assert!(saved().contains("seed = 41"), "{}", saved());
    for (field, text, line) in [(1, "42", "seed = 42"), (2, "time = 5", "time = 5")] {
        type_in(&mut driver, field, text);
        driver.harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::S);
        driver.harness.step();
        assert!(saved().contains(line), "{}", saved());
    }
}

#[test]
fn a_hidden_window_with_edits_does_not_close() {
    let (_path, mut driver) = hills();
    assert!(!driver.is_held_open());
    driver.click("next");
    assert!(driver.is_held_open());
    driver.harness.run_steps(2);
    driver.click("Close and lose them");
    assert!(!driver.is_held_open());
}

/// The text of the file that the edits of the recipe at `path` were rescued into. The file is removed.
fn rescued(path: &std::path::Path) -> String {
    let copy = path.with_extension("unsaved.toml");
    let text = std::fs::read_to_string(&copy).unwrap();
    std::fs::remove_file(copy).unwrap();
    assert_eq!(std::fs::read_to_string(path).unwrap(), HILLS);
    text
}

#[test]
fn when_the_gpu_is_lost_edits_are_saved_and_the_window_closes() {
    let (path, mut driver) = hills();
    driver.click("next");
    driver.gpu.device.destroy();
    // The loss is reported once the work in hand has ended.
    let _ = driver.gpu.device.poll(wgpu::PollType::wait_indefinitely());
    let output = egui::Context::default().run_logic(&egui::RawInput::default(), |ctx| {
        eframe::App::logic(driver.harness.state_mut(), ctx, &mut eframe::Frame::_new_kittest());
    });
    assert!(
        output.viewport_commands.values().any(|all| all.contains(&egui::ViewportCommand::Close))
    );
    assert!(driver.app().failure.get().unwrap().starts_with("the GPU was lost"));
    assert!(rescued(&path).contains("seed = 1"));
}

#[test]
fn edits_outlive_a_window_that_ends_without_asking() {
    let (path, mut driver) = hills();
    driver.click("next");
    driver.discards_edits = false;
    drop(driver);
    assert!(rescued(&path).contains("seed = 1"));
}
