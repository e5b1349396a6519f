//! A file lies where it says: on a planet, and beside other inputs.

use crate::Folder;
use cuesta::heightfield::Grid;

const DEGREES: &str = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]"#;
const GLOBE: &str = "planet.radius = 5000\nterrain = { height = 'g', range = [-500, 500] }\nlayers.g.kind = 'input'";
const SUM: &str = "terrain = { height = 'sum', range = [-20, 200] }\nlayers.wide.kind = 'input'\n\
    layers.patch.kind = 'input'\nlayers.sum = { kind = 'add', inputs = ['wide', 'patch'] }";

impl Folder {
    /// An ASCII grid whose first sample is at `first`, with the `height` at each easting and northing.
    fn grid(
        &self,
        name: &str,
        size: [usize; 2],
        first: [f64; 2],
        step: f64,
        height: impl Fn([f64; 2]) -> f64,
    ) {
        let ([columns, rows], [west, north]) = (size, first);
        let south = north - (rows - 1) as f64 * step;
        let mut text = format!(
            "ncols {columns}\nnrows {rows}\nxllcenter {west}\nyllcenter {south}\ncellsize {step}\n"
        );
        for [x, z] in (0..columns * rows).map(|index| [index % columns, index / columns]) {
            let metres = height([west + x as f64 * step, north - z as f64 * step]);
            text += &format!("{metres:.4}{}", if x + 1 == columns { '\n' } else { ' ' });
        }
        self.write(&format!("{name}.asc"), text);
    }

    /// The same in degrees.
    fn globe(
        &self,
        name: &str,
        size: [usize; 2],
        first: [f64; 2],
        step: f64,
        height: impl Fn([f64; 2]) -> f64,
    ) {
        self.grid(name, size, first, step, height);
        self.write(&format!("{name}.prj"), DEGREES);
    }

    /// `v1.toml` and `v2.toml`.
    fn recipes(&self, body: &str) {
        (1..=2).for_each(|version| {
            self.write(&format!("v{version}.toml"), format!("version = {version}\n{body}"))
        });
    }
}

/// Smooth on the sphere. It is highest on the equator at 91° east, and steepest near the date line.
fn bulge([longitude, latitude]: [f64; 2]) -> f64 {
    400.0 * libm::cos((longitude - 91.0).to_radians()) * libm::cos(latitude.to_radians())
}

/// The most that a map of whole degrees differs from `truth`.
fn worst_error(heights: &Grid, truth: impl Fn([f64; 2]) -> f64) -> f64 {
    assert_eq!(heights.size(), [361, 181]);
    let error = |[x, z]: [usize; 2]| {
        (f64::from(heights[[x, z]]) - truth([x as f64 - 180.0, 90.0 - z as f64])).abs()
    };
    (0..361 * 181).map(|index| error([index % 361, index / 361])).max_by(f64::total_cmp).unwrap()
}

/// Metres. Being half a cell out of place would make 14.
const TOLERANCE: f64 = 3.0;
const MAP: &str = "--size 361x181 --maps height --out out";

#[test]
fn a_global_map_is_one_smooth_field_whether_it_has_cells_or_corners() {
    let folder = Folder::new();
    folder.recipes(GLOBE);
    folder.globe("cells", [90, 45], [-178.0, 88.0], 4.0, bulge);
    folder.globe("corners", [91, 46], [-180.0, 90.0], 4.0, bulge);
    for (recipe, file) in [("v1", "cells"), ("v1", "corners"), ("v2", "cells"), ("v2", "corners")] {
        folder.ok(&format!("bake {recipe}.toml --input g={file}.asc {MAP}"));
        let error = worst_error(&folder.heights("out"), bulge);
        assert!(error < TOLERANCE, "{recipe}, {file}: {error}");
    }
}

#[test]
fn a_map_from_0_to_360_lies_where_it_says_and_version_1_warns() {
    let folder = Folder::new();
    folder.recipes(GLOBE);
    folder.globe("east", [90, 45], [2.0, 88.0], 4.0, bulge);
    for recipe in ["v2.toml", "v1.toml --set layers.g.georeferenced=true"] {
        folder.ok(&format!("bake {recipe} --input g=east.asc {MAP}"));
        assert!(worst_error(&folder.heights("out"), bulge) < TOLERANCE);
    }
    folder.warns(&format!("bake v1.toml --input g=east.asc {MAP}"), "georeferenced = true");
    assert!(worst_error(&folder.heights("out"), |place| -bulge(place)) < TOLERANCE);
}

#[test]
fn a_picture_covers_the_globe_and_needs_no_spacing() {
    let folder = Folder::new();
    folder.recipes(GLOBE);
    for (size, first) in [([90, 45], [-178.0, 88.0]), ([91, 46], [-180.0, 90.0])] {
        folder.globe("map", size, first, 4.0, bulge);
        folder.run("convert map.asc picture.png --out-range -500,500");
        folder.ok(&format!("bake v1.toml --input g=picture.png --read g.range=-500,500 {MAP}"));
        assert!(worst_error(&folder.heights("out"), bulge) < TOLERANCE, "{size:?}");
    }
}

#[test]
fn a_global_map_baked_as_a_planet_comes_back_with_no_warning() {
    let folder = Folder::new();
    folder.globe("earth", [360, 180], [0.5, 89.5], 1.0, bulge);
    folder.ok(&format!("bake earth.asc --set planet.radius=6371000 {MAP}"));
    assert!(worst_error(&folder.heights("out"), bulge) < 0.5);
    folder.ok("bake out/manifest.json --input heightmap=earth.asc --out again");
    assert!(folder.contents("out") == folder.contents("again"));
}

#[test]
#[ignore = "needs the files of CUESTA_REAL_FILES"]
fn real_etopo1_baked_as_a_planet_comes_back() {
    let folder = Folder::new();
    folder.write("etopo.tif", crate::inputs::real_file("ETOPO1_Ice_g_geotiff.resampled-1deg.tif"));
    folder.ok(&format!("bake etopo.tif --set planet.radius=6371000 {MAP}"));
    let heights = folder.heights("out");
    let at = |longitude: i32, latitude: i32| {
        heights[[longitude + 180, 90 - latitude].map(|index| index as usize)]
    };
    // Tibet, the Altiplano and Greenland's ice; the North Pacific and the Argentine Basin.
    assert!(at(88, 33) > 4500.0 && at(-67, -20) > 3400.0 && at(-38, 73) > 2800.0);
    assert!(at(-160, 40) < -5000.0 && at(-45, -45) < -4500.0);
}

#[test]
fn a_patch_lies_on_a_wider_map_where_it_says_and_version_1_warns() {
    let folder = Folder::new();
    folder.recipes(SUM);
    folder.grid("wide", [101; 2], [500_000.0, 4_000_000.0], 10.0, |_| 0.0);
    let peak = |place| if place == [500_660.0, 3_999_630.0] { 100.0 } else { 0.0 };
    folder.grid("patch", [25; 2], [500_600.0, 3_999_700.0], 5.0, peak);
    let (wide, patch) = ("--input wide=wide.asc", "--input patch=patch.asc");
    for inputs in [[wide, patch], [patch, wide]] {
        folder.ok(&format!("bake v2.toml {} --out out", inputs.join(" ")));
        let heights = folder.heights("out");
        assert_eq!((heights.size(), heights[[66, 37]], heights[[6, 7]]), ([101; 2], 100.0, 0.0));
    }
    let bake = format!("bake v1.toml {wide} {patch} --out out");
    folder.warns(&bake, "x = 600.0 m, z = 300.0 m");
    assert_eq!(folder.heights("out")[[6, 7]], 100.0);

    // Degrees cannot be laid over metres that name no system.
    folder.globe("patch", [5; 2], [10.0, 50.0], 0.001, |_| 0.0);
    folder.fails(&bake.replace("v1", "v2"), 1, "cannot be placed beside input `wide`");
    assert_eq!(folder.run(&bake).status, Some(0));
}

#[test]
fn a_map_that_will_not_wrap_says_so() {
    let folder = Folder::new();
    folder.recipes(
        "terrain = { height = 'g', range = [-400, 1200] }\nmap.extent = 7680\nagents = [{ kind = 'erode' }]\n\
         layers.g = { kind = 'perlin', wavelength = 3840, period = 7680, amplitude = 700 }",
    );
    folder.warns("bake v1.toml --size 33 --maps height --out out", "wrap");
}

#[test]
fn a_heightmap_is_enlarged_with_no_overshoot_and_shrunk_with_no_false_waves() {
    let folder = Folder::new();
    // A pit keeps the file's lowest sample well under the plain.
    folder.heightmap("cliff.tif", [17; 2], [10.0; 2], |x, z| {
        if (x, z) == (0, 0) { -90.0 } else { 200.0 * f32::from(x > 8) }
    });
    folder.ok("bake cliff.tif --size 129 --maps height --out out");
    assert!(folder.heights("out").row(64).iter().all(|height| (0.0..=200.0).contains(height)));

    // Furrows 9 samples apart, seen at every 8th.
    folder.heightmap("furrows.tif", [513; 2], [1.0; 2], |x, _| {
        10.0 * libm::sinf(x as f32 * std::f32::consts::TAU / 9.0)
    });
    folder.ok("bake furrows.tif --size 65 --fade --maps height --out out");
    assert!(folder.heights("out").row(32)[4..60].iter().all(|height| height.abs() < 2.0));
}

#[test]
#[ignore = "needs the files of CUESTA_REAL_FILES"]
fn real_etopo1_sends_its_great_rivers_to_their_true_mouths() {
    let folder = Folder::new();
    folder.write("etopo.tif", crate::inputs::real_file("ETOPO1_Ice_g_geotiff.resampled-1deg.tif"));
    folder.write(
        "a.toml",
        "version = 2\nplanet.radius = 6371000\nterrain = { height = 'a', range = [-11000, 9000], sea_level = 0 }\n\
         layers.a.kind = 'input'\n[rivers]",
    );
    folder.ok("bake a.toml --input a=etopo.tif --size 361x181 --maps height --out out");
    let text = std::fs::read(folder.path("out/rivers.json")).unwrap();
    let file: serde_json::Value = serde_json::from_slice(&text).unwrap();
    let last = |list: &serde_json::Value| list.as_array().unwrap().last().unwrap().clone();
    // Each one's longitude, latitude and mean discharge in cubic metres a second.
    for (name, mouth, discharge) in [
        ("Amazon", [-50.0, 0.5], 209_000.0),
        ("Congo", [12.4, -6.1], 41_000.0),
        ("Mississippi", [-89.3, 29.2], 17_000.0),
    ] {
        let is_it = |river: &serde_json::Value| {
            let end = last(&river["points"]);
            let [east, south] = [0, 2].map(|a| (end[a].as_f64().unwrap() / 6_371e3).to_degrees());
            let share = last(&river["discharges"]).as_f64().unwrap() / discharge;
            river["mouth"]["into"] == "sea"
                && (east - mouth[0]).abs() < 4.0
                && (south + mouth[1]).abs() < 2.0
                && (0.4..2.0).contains(&share)
        };
        assert!(file["rivers"].as_array().unwrap().iter().any(is_it), "{name}");
    }
}
