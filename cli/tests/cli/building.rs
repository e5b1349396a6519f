//! Bakes of worlds that have features or saved edits.

use crate::Folder;
use cuesta::earthworks::Stroke;
use cuesta::{Recipe, World};
use std::fs;

const PLAIN: &str = "version = 2\nterrain = { height = 10, range = [0, 40] }\nregion = { size = 33, spacing = 2 }\n";
const HOLE: &str = "[[features]]\nkind = 'hole'\ncentre = [20, 40]\nradius = 5\n";

/// Saves a mound of `metres`, at x = 30 and z = 20.
fn save_mound(folder: &Folder, name: &str, metres: f32) {
    let world = World::new(&Recipe::from_toml("plain", PLAIN).unwrap()).unwrap();
    let mut edits = world.edits().clone();
    world.apply(&mut edits, &Stroke::raise([30.0, 0.0, 20.0], 8.0, metres)).unwrap();
    folder.write(name, edits.to_bytes());
}

#[test]
fn saved_edits_are_baked_and_a_manifest_does_not_forget_them() {
    let folder = Folder::new();
    folder.write("plain.toml", PLAIN);
    save_mound(&folder, "town.edits", 7.0);
    folder.ok("bake plain.toml --edits town.edits --out first");
    assert_eq!([[15, 10], [15, 20]].map(|at| folder.heights("first")[at]), [17.0, 10.0]);

    folder.fails("bake first/manifest.json --out again", 1, "--edits town.edits");
    folder.ok("bake first/manifest.json --edits town.edits --out again");
    assert_eq!(folder.heights("again"), folder.heights("first"));
}

#[test]
fn tiles_of_other_edits_are_not_mixed() {
    let folder = Folder::new();
    folder.write("plain.toml", PLAIN);
    save_mound(&folder, "town.edits", 7.0);
    let bake = "bake plain.toml --edits town.edits --tile 17 --out tiles";
    folder.ok(bake);
    assert!(folder.ok(bake).contains("4 already there"));
    save_mound(&folder, "town.edits", 8.0);
    folder.fails(bake, 1, "holds another bake");
}

#[test]
fn edits_that_cannot_be_read_are_named_and_nothing_is_written() {
    let folder = Folder::new();
    folder.write("plain.toml", PLAIN);
    save_mound(&folder, "town.edits", 7.0);
    folder.write("short.edits", &fs::read(folder.path("town.edits")).unwrap()[..60]);
    folder.fails("bake plain.toml --edits short.edits --out out", 1, "short.edits");
    folder.fails("bake plain.toml --edits none.edits --out out", 1, "none.edits");
    folder.fails("bake asteroid --edits town.edits --out out", 1, "town.edits");
    assert!(!folder.path("out/height.tif").exists());
}

#[test]
fn holes_reach_meshes_and_engines() {
    let folder = Folder::new();
    folder.write("plain.toml", PLAIN);
    folder.write("cave.toml", format!("{PLAIN}{HOLE}"));
    let size_of = |recipe: &str| {
        folder.ok(&format!("bake {recipe}.toml --for gltf --out {recipe}"));
        fs::metadata(folder.path(recipe).join("terrain.glb")).unwrap().len()
    };
    assert!(size_of("cave") < size_of("plain"));
    folder.fails("bake cave.toml --for gltf --simplify 1 --out out", 1, "holes");
    folder.fails("bake plain.toml --maps hole --out out", 1, "kind `hole`");

    folder.ok("bake cave.toml --for terrain3d --size 256 --out godot");
    let read = |name: &str| cuesta_formats::read(folder.path("godot").join(name)).unwrap();
    let control = read("control.exr").into_heights();
    assert_eq!([[10, 20], [10, 24]].map(|at| control[at].to_bits() & 4), [4, 0]);
    assert!(folder.path("godot/hole.png").exists());
}

#[test]
fn sites_and_roads_are_listed_and_reach_an_engine_as_a_mask() {
    let folder = Folder::new();
    folder.write(
        "farms.toml",
        format!("{PLAIN}sites = {{ spacing = 600, kinds.farm.radius = 20 }}\nroads = {{}}\n"),
    );
    folder.ok("bake farms.toml --for unity --size 257 --spacing 6 --out out");
    let text = fs::read(folder.path("out/roads.json")).unwrap();
    let listed: serde_json::Value = serde_json::from_slice(&text).unwrap();
    let (sites, roads) = (listed["sites"].as_array().unwrap(), listed["roads"].as_array().unwrap());
    assert!(sites.len() >= 4 && roads.len() >= 3);
    assert!(
        sites.iter().all(|it| it["kind"] == "farm" && it["radius"] == 20.0 && it["id"].is_u64())
    );

    let mask = folder.picture("out/road.png");
    let points = roads.iter().flat_map(|road| road["points"].as_array().unwrap());
    let samples =
        points.map(|point| [0, 2].map(|a| (point[a].as_f64().unwrap() / 6.0).round() as i64));
    let inside: Vec<_> =
        samples.filter(|at| at.iter().all(|part| (0..257).contains(part))).collect();
    let white = inside.iter().filter(|&&[x, z]| mask[[x as usize, z as usize]][0] > 127).count();
    assert!(white > inside.len() * 9 / 10 && inside.len() > 100);
    assert!(mask.rows().flatten().filter(|pixel| pixel[0] > 0).count() < 257 * 257 / 10);
}
