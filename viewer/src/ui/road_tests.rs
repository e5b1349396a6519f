//! Roads in the picture, and bridges underfoot.

use super::driver::{Driver, FOR_EVER};
use crate::args::Args;
use crate::gpu;
use crate::render::{Canvas, Renderer};
use crate::scene::{Opening, Scene};
use clap::Parser;
use cuesta::heightfield::Region;
use cuesta::noise::latitude_longitude;
use cuesta::{Recipe, Road, World};
use eframe::egui::Key;
use glam::{DVec2, DVec3};
use std::time::{Duration, Instant};

/// Blue ground, whose vertices are further apart than a road is wide. Its roads are painted green.
const SETTLED: &str = r##"version = 2
terrain = { height = "land", range = [-100, 100] }
lod = { cells = 8, spacing = 8, range = 200 }
layers.land = { kind = "perlin", wavelength = 3000, octaves = 4, amplitude = 60 }
biomes = { rows = [{ biome = "blue", height = 0 }], colours = { blue = ["#0000C0"], green = ["#00C000"] } }
sites = { spacing = 700, kinds.farm = { radius = 25, max_slope = 12 } }
roads = { width = 6, corridor = 150, biome = "green" }
"##;

/// The first road that `pick` gives a point of, and the flag for a camera that is `altitude` over that and looks along it.
fn over_a_road(
    recipe: &str,
    pick: impl Fn(&Road) -> Option<usize>,
    [altitude, pitch]: [f64; 2],
) -> (Road, String) {
    let world = World::new(&Recipe::from_toml("settled", recipe).unwrap()).unwrap();
    let roads = world.roads_in(Region::new([0, 0], [3, 3], 700.0).unwrap()).unwrap();
    let (at, road) = roads.into_iter().find_map(|road| Some((pick(&road)?, road))).unwrap();
    let ([x, _, z], [next_x, _, next_z]) = (road.points()[at], road.points()[at + 1]);
    let [a, b] = match world.radius() {
        Some(_) => latitude_longitude(road.points_in_space()[at]).map(f64::to_degrees),
        None => [x, z],
    };
    let camera = format!(
        "--camera={a},{b},{altitude},{},{pitch}",
        (next_x - x).atan2(z - next_z).to_degrees()
    );
    (road, camera)
}

#[test]
fn a_road_is_as_wide_as_it_says_and_sharp_on_a_coarse_mesh() {
    let gpu = gpu::open().unwrap();
    let (mut renderer, canvas) = (Renderer::new(&gpu), Canvas::new(&gpu.device, [64, 256]));
    for recipe in [SETTLED.into(), format!("{SETTLED}planet.radius = 4000")] {
        let (road, camera) =
            over_a_road(&recipe, |road| Some(road.points().len() / 2), [80.0, -90.0]);
        let args = Args::parse_from(["cuesta-viewer", "settled", &camera, "--sun", "0,80"]);
        let opening = Opening::new(&Recipe::from_toml("settled", &recipe).unwrap(), &args).unwrap();
        let (mut scene, started) = (Scene::new(&gpu, opening, &args).unwrap(), Instant::now());
        while !scene.is_settled() {
            assert!(started.elapsed() < FOR_EVER);
            scene.update(canvas.size(), 0.0);
            std::thread::sleep(Duration::from_millis(10));
        }
        renderer.draw(&scene, 0.0, &canvas).unwrap();
        let [width, height] = canvas.size().map(f64::from);
        let mut counts = [0, 0];
        // The middle tenth of the picture, where no other road is.
        for (index, [red, green, blue]) in canvas.read(&gpu).unwrap().into_iter().enumerate() {
            let pixel = DVec2::new(index as f64 % width, (index as f64 / width).floor()) + 0.5;
            let point = (pixel - DVec2::new(width, height) / 2.0) / height * DVec2::new(2.0, -2.0);
            if point.y.abs() > 0.1 {
                continue;
            }
            let ground = scene.stream.pick(scene.camera.position, scene.camera.ray(point)).unwrap();
            let apart =
                |&at: &[f64; 3]| (ground - DVec3::from(at)).reject_from(scene.camera.up()).length();
            let (side, is_right) =
                match road.points_in_space().iter().map(apart).fold(f64::MAX, f64::min) {
                    ..2.2 => (0, red > blue),
                    4.5.. => (1, blue / 2 > green),
                    _ => continue,
                };
            assert!(is_right, "{pixel} is {red}, {green}, {blue}");
            counts[side] += 1;
        }
        assert!(counts.iter().all(|&count| count > 300), "{counts:?}");
    }
}

#[test]
fn a_walker_crosses_a_bridge_on_its_deck() {
    let recipe = format!("{SETTLED}rivers.river_catchment = 200000");
    let (road, camera) = over_a_road(&recipe, |road| Some(road.bridges().first()?[0]), [1.7, 0.0]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settled.toml");
    std::fs::write(&path, recipe).unwrap();
    let mut driver = Driver::start(&[path.to_str().unwrap(), &camera, "--mode", "height"]);
    let [first, last] = road.bridges()[0];
    driver.harness.key_press(Key::F);
    let mut clearance = 0.0_f64;
    for &[x, y, z] in road.points()[first..=last].iter().step_by(2) {
        let position = &mut driver.harness.state_mut().scene.camera.position;
        (position.x, position.z) = (x, z);
        driver.harness.step();
        let scene = &driver.app().scene;
        let below = scene.stream.floor(scene.camera.position, 0.0).unwrap().height;
        assert!((scene.camera.height() - 1.7 - y.max(below)).abs() < 0.05);
        clearance = clearance.max(y - below);
    }
    assert!(clearance > 0.5, "{clearance}");
}
