use crate::Folder;
use cuesta::{Preset, World};
use serde_json::json;

const ALL_MAPS: &str = "--maps height,preview,normal,slope,curvature";

#[test]
fn a_bake_writes_the_library_s_heights_and_a_manifest() {
    let folder = Folder::new();
    let said = folder.ok("bake highlands --out a/b --seed 18446744073709551615 --origin -300,-200 --size 65x33 --spacing 2.5");
    assert!(
        said.starts_with("65 x 33 samples, 2.5 m apart") && said.contains("preview.png"),
        "{said}"
    );
    assert!(folder.contents("a/b").keys().eq(["height.tif", "manifest.json", "preview.png"]));

    let draft =
        Preset::named("highlands").unwrap().draft().set("seed", "18446744073709551615").unwrap();
    let (world, heights) = (World::new(&draft.build().unwrap()).unwrap(), folder.heights("a/b"));
    assert_eq!((heights.size(), folder.picture("a/b/preview.png").size()), ([65, 33], [65, 33]));
    assert_eq!(heights[[0, 0]], world.height_at([-750.0, -500.0]));
    assert_eq!(heights[[64, 32]], world.height_at([-590.0, -420.0]));

    let manifest = folder.manifest("a/b");
    assert_eq!(manifest["version"], 1);
    assert_eq!(
        manifest["region"],
        json!({ "origin": [-300, -200], "size": [65, 33], "spacing": [2.5, 2.5] })
    );
    assert_eq!(
        (&manifest["height_range"], &manifest["sea_level"]),
        (&json!([-250.0, 2600.0]), &json!(0.0))
    );
    assert_eq!(manifest["files"], json!(["height.tif", "preview.png"]));
    assert_eq!(manifest["recipe"]["seed"], u64::MAX);
}

#[test]
fn a_manifest_bakes_the_same_files_again_on_any_number_of_threads() {
    let folder = Folder::new();
    folder.ok(&format!("bake highlands --out a --size 400 --spacing 77.7 --fade --set layers.ridges.gain=0.1 --threads 1 {ALL_MAPS}"));
    folder.ok(&format!("bake a/manifest.json --out b --threads 5 {ALL_MAPS}"));
    assert!(folder.contents("a") == folder.contents("b"));
    folder.ok("bake highlands --out c --size 400 --spacing 77.7 --set layers.ridges.gain=0.1");
    assert!(folder.heights("c") != folder.heights("a"));
}

#[test]
fn bakes_made_apart_fit_together() {
    let folder = Folder::new();
    folder.ok(&format!("bake highlands --out whole --origin -40,-40 --size 81 {ALL_MAPS}"));
    folder.ok(&format!("bake highlands --out part --origin 0,-40 --size 41x30 {ALL_MAPS}"));
    assert_eq!(
        folder.heights("part"),
        folder.heights("whole").view().window([40, 0], [41, 30]).unwrap()
    );
    for map in ["normal", "slope", "curvature"] {
        let [whole, part] =
            ["whole", "part"].map(|out| folder.picture(&format!("{out}/{map}.png")));
        assert_eq!(part, whole.view().window([40, 0], [41, 30]).unwrap());
    }
}

/// Bakes level ground, 10 m up and 10 m to a sample, with `shape` standing on it.
fn bake_shape(folder: &Folder, shape: impl Fn(usize, usize) -> f32) {
    folder.heightmap("shape.tif", [64; 2], [10.0; 2], |x, z| 10.0 + shape(x, z));
    folder.write("shape.toml", "version = 1\nterrain = { height = 'a', range = [-99, 9000], sea_level = 0 }\nlayers.a.kind = 'input'");
    folder.ok(&format!("bake shape.toml --input a=shape.tif --out out {ALL_MAPS}"));
}

#[test]
fn the_preview_has_shadows_ambient_shade_and_water() {
    let folder = Folder::new();
    let block =
        |x, z, corner| (corner..corner + 8).contains(&x) && (corner..corner + 8).contains(&z);
    bake_shape(&folder, |x, z| {
        if block(x, z, 28) {
            100.0
        } else if block(x, z, 2) {
            -50.0
        } else {
            0.0
        }
    });
    let preview = folder.picture("out/preview.png");
    let light = |at| preview[at].into_iter().map(f32::from).sum::<f32>();
    let (sunward, shadowed, beside, open) =
        (light([22, 22]), light([41, 41]), light([32, 26]), light([32, 12]));
    assert!(shadowed < 0.7 * sunward, "{shadowed} against {sunward}");
    assert!(beside < 0.97 * open, "{beside} against {open}");
    let ([red, green, blue], land) = (preview[[6, 6]], preview[[20, 6]]);
    assert!(blue > green && green > red && land[1] > land[2]);
}

#[test]
fn derived_maps_use_the_stated_scales_and_axes() {
    let folder = Folder::new();
    // It rises eastward at 3 in 4 on the north half, and southward at 45° on the south half.
    bake_shape(&folder, |x, z| if z < 32 { 7.5 * x as f32 } else { 10.0 * z as f32 });
    let (normals, slopes) = (folder.picture("out/normal.png"), folder.picture("out/slope.png"));
    assert_eq!((normals[[9, 9]], slopes[[9, 9]]), ([51, 128, 230], [104; 3]));
    assert_eq!((normals[[9, 50]], slopes[[9, 50]]), ([128, 218, 218], [128; 3]));
    assert_eq!(folder.picture("out/curvature.png")[[9, 9]], [128; 3]);
}

#[test]
fn the_smallest_and_thinnest_maps_bake() {
    let folder = Folder::new();
    for (size, expected) in [("1", [1, 1]), ("2x1000", [2, 1000]), ("1000X1", [1000, 1])] {
        folder.ok(&format!("bake highlands --out out --size {size} {ALL_MAPS}"));
        assert_eq!(folder.picture("out/preview.png").size(), expected);
    }
}

#[test]
fn heights_outside_the_declared_range_are_kept_and_reported() {
    let folder = Folder::new();
    let run = folder.run("bake highlands --out out --size 3 --set terrain.height=5000");
    assert!(
        run.status == Some(0) && run.stderr.contains("9 samples lie outside `terrain.range`"),
        "{}",
        run.stderr
    );
    assert_eq!(folder.heights("out")[[1, 1]], 5000.0);
}

#[test]
fn centre_puts_a_place_in_the_middle_of_the_bake() {
    let folder = Folder::new();
    let origin = |arguments: &str| {
        folder.ok(&format!("bake {arguments} --maps height --out a"));
        folder.manifest("a")["region"]["origin"].clone()
    };
    assert_eq!(
        origin("highlands --centre -1001,300 --size 5x9 --spacing 10"),
        serde_json::json!([-102, 26])
    );
    assert_eq!(origin("a/manifest.json"), serde_json::json!([-102, 26]));
    assert_eq!(
        origin("a/manifest.json --centre 0,0 --size 3 --spacing 1"),
        serde_json::json!([-1, -1])
    );

    // On this planet a degree is 1,000 m.
    folder.write(
        "globe.toml",
        "version = 2\nplanet.radius = 57295.78\nterrain = { height = 5, range = [0, 9] }",
    );
    assert_eq!(
        origin("globe.toml --centre 45,-8 --size 3 --spacing 100"),
        serde_json::json!([-81, -451])
    );
    folder.fails("bake globe.toml --centre 100,0 --size 3 --spacing 1 --out a", 1, "latitude");
    folder.fails("bake highlands --centre 0,0 --size 3 --out a", 2, "--spacing");
    folder.fails("bake highlands --centre 0,0 --spacing 3 --out a", 2, "--size");
    folder.fails("bake highlands --centre nan,0 --size 3 --spacing 1 --out a", 2, "two numbers");
}
