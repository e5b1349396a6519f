use crate::Folder;
use cuesta::heightfield::{Grid, Region};
use std::fs::{self, File};

impl Folder {
    pub(crate) fn write_heights(&self, name: &str, heights: Grid) {
        let region = Region::new([3, -4], heights.size(), 30.0).unwrap();
        cuesta_formats::write_tiff(File::create(self.path(name)).unwrap(), heights.view(), region)
            .unwrap();
    }
}

#[test]
fn a_map_keeps_its_size_and_spacing_and_any_threads_give_the_same_file() {
    let folder = Folder::new();
    folder.ok("bake highlands --out raw --size 97x60 --spacing 40x55 --maps height");
    assert!(folder.ok("erode raw/height.tif one/height.tif --threads 1").contains("97 x 60"));
    folder.ok("erode raw/height.tif many/height.tif --threads 5");
    folder.ok("erode raw/height.tif hard/height.tif --set strength=3 --seed 4 --sea-level 0");
    assert!(folder.contents("one") == folder.contents("many"));

    let eroded = cuesta_formats::read(folder.path("one/height.tif")).unwrap();
    assert_eq!((eroded.heights().size(), eroded.spacing()), ([97, 60], Some([40.0, 55.0])));
    assert!(
        eroded.heights() != folder.heights("raw") && eroded.heights() != folder.heights("hard")
    );
}

#[test]
fn every_format_is_eroded_alike() {
    let folder = Folder::new();
    folder.ok("bake highlands --out raw --size 40x33 --spacing 50 --maps height");
    folder.ok("erode raw/height.tif eroded.tif");
    folder.ok("convert raw/height.tif raw.exr");
    folder.fails("erode raw.exr eroded.exr", 1, "--spacing");
    for name in ["png", "r16", "r32", "exr"] {
        folder.ok(&format!("erode raw.exr direct.{name} --spacing 50"));
        folder.ok(&format!("convert eroded.tif by-way-of-tiff.{name}"));
        let [direct, other] = ["direct", "by-way-of-tiff"]
            .map(|stem| fs::read(folder.path(&format!("{stem}.{name}"))).unwrap());
        assert!(direct == other, "{name}");
    }
    // Levels stay on their own scale, so that the result can replace the file.
    folder.ok("convert raw.exr raw.png --out-range -5000,9000");
    let said = folder.ok("erode raw.png raw.png --spacing 50 --range -5000,9000");
    assert!(said.contains("level 0 is -5000 m and level 65535 is 9000 m"), "{said}");
}

#[test]
fn holes_stay_holes_and_the_ground_round_them_is_eroded() {
    let folder = Folder::new();
    folder.ok("bake highlands --out raw --size 48 --spacing 60 --maps height");
    let mut given = folder.heights("raw");
    given.view_mut().window([0, 0], [12, 20]).unwrap().fill(f32::NAN);
    given.view_mut().window([30, 25], [4, 3]).unwrap().fill(f32::NAN);
    folder.write_heights("holed.tif", given.clone());
    folder.ok("erode holed.tif height.tif");
    let (given, eroded) = (given.into_inner(), folder.heights("").into_inner());
    assert!(given.iter().zip(&eroded).all(|(given, eroded)| given.is_nan() == eroded.is_nan()));
    let changed =
        given.iter().zip(&eroded).filter(|(given, eroded)| (*given - *eroded).abs() > 0.1);
    assert!(changed.count() > given.len() / 2);
    assert!(folder.run("erode holed.tif filled.png").stderr.contains("no data for 252 "));

    folder.write_heights("void.tif", Grid::filled([5, 5], f32::NAN).unwrap());
    folder.fails("erode void.tif void.tif", 1, "none of its samples has data");
}

#[test]
fn awkward_maps_work() {
    let folder = Folder::new();
    let mut spike = Grid::filled([33, 33], 0.0).unwrap();
    spike[[16, 16]] = 900.0;
    for heights in [
        Grid::filled([1, 1], 5.0).unwrap(),
        Grid::filled([2, 1000], 5.0).unwrap(),
        Grid::filled([40, 40], -7.0).unwrap(),
        spike,
    ] {
        folder.write_heights("height.tif", heights.clone());
        folder.ok("erode height.tif height.tif --sea-level -1 --despike=false");
        let eroded = folder.heights("");
        assert!(
            eroded.size() == heights.size()
                && eroded.rows().flatten().all(|height| (-7.0..=900.0).contains(height))
        );
    }
}

#[test]
fn a_failure_names_its_cause_and_leaves_both_files_as_they_were() {
    let folder = Folder::new();
    let mut holed = Grid::filled([9, 9], 1.0).unwrap();
    folder.write_heights("sound.tif", holed.clone());
    holed[[6, 2]] = f32::INFINITY;
    folder.write_heights("holed.tif", holed);
    folder.write("out.tif", "precious");
    let before = folder.contents("");
    for (arguments, words) in [
        ("holed.tif out.tif", "column 6, row 2"),
        ("absent.tif out.tif", "cannot read absent.tif"),
        ("sound.tif out.jpg", ".tif"),
        ("sound.tif out.tif --set strength=9", "0 to 4"),
        ("sound.tif out.tif --set strenght=2", "`strength`"),
        ("sound.tif out.tif --sea-level nan", "sea_level"),
    ] {
        folder.fails(&format!("erode {arguments}"), 1, words);
    }
    assert!(folder.contents("") == before);
}

#[test]
fn the_island_has_rivers_that_run_downhill_on_its_baked_ground() {
    let folder = Folder::new();
    folder.ok("bake island --out out --size 129 --maps height,flow,wear,deposit,water --no-plants --for gltf");
    let file: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.path("out/rivers.json")).unwrap()).unwrap();
    let (rivers, heights) = (file["rivers"].as_array().unwrap(), folder.heights("out"));
    assert!(rivers.iter().filter(|river| river["mouth"]["into"] == "sea").count() > 3);
    let depths = cuesta_formats::read(folder.path("out/water.tif")).unwrap().into_heights();
    for river in rivers {
        let points: Vec<[f64; 3]> = serde_json::from_value(river["points"].clone()).unwrap();
        assert!(
            points.is_sorted_by(|above, below| above[1] >= below[1])
                && river["widths"].as_array().unwrap().len() == points.len()
        );
        let [x, y, z] = points[points.len() / 2];
        let round_it = [[0, 0], [1, 0], [0, 1], [1, 1]]
            .map(|[right, down]| [(x / 128.0) as usize + right, (z / 128.0) as usize + down]);
        assert!(
            round_it
                .iter()
                .any(|&at| f64::from(heights[at]) <= y && (depths[at] > 0.0 || heights[at] <= 0.0))
        );
    }
    let glb = gltf::Gltf::open(folder.path("out/terrain.glb")).unwrap();
    assert!(glb.meshes().map(|mesh| mesh.name().unwrap()).eq(["terrain", "water", "rivers"]));
    folder.fails("bake forest --out out --maps flow", 1, "`erode` agent");
}

#[test]
fn endless_rivers_cross_from_one_bake_into_the_next() {
    let folder = Folder::new();
    let rivers = |out: &str, origin: &str| -> Vec<(Vec<[f64; 3]>, String)> {
        assert!(folder.ok(&format!("bake rivers --out {out} --size 65 --spacing 400 --origin {origin} --maps height")).contains("no plants"));
        let file: serde_json::Value =
            serde_json::from_slice(&fs::read(folder.path(out).join("rivers.json")).unwrap())
                .unwrap();
        let line = |river: &serde_json::Value| {
            serde_json::from_value(serde_json::json!([river["points"], river["mouth"]["into"]]))
                .unwrap()
        };
        file["rivers"].as_array().unwrap().iter().map(line).collect()
    };
    let (west, east) = (rivers("west", "0,0"), rivers("east", "64,0"));
    let mut crossings = 0;
    for (from, to, area) in [(&west, &east, 25_600.0..51_200.0), (&east, &west, 0.0..25_600.0)] {
        let ends = from
            .iter()
            .filter(|(_, into)| into == "border")
            .map(|(points, _)| points[points.len() - 1]);
        for end in ends.filter(|[x, _, z]| area.contains(x) && (0.0..25_600.0).contains(z)) {
            assert!(to.iter().any(|(points, _)| points.contains(&end)));
            crossings += 1;
        }
    }
    assert!(crossings > 0 && folder.instances("west").is_empty());
}

/// A rough cone, 400 m high, whose shore is 28 samples from its middle.
fn island(x: usize, z: usize) -> f32 {
    let from_middle = ((x.abs_diff(32).pow(2) + z.abs_diff(32).pow(2)) as f32).sqrt();
    400.0 * (1.0 - from_middle / 28.0) + ((x * 7 + z * 13) % 5) as f32
}

#[test]
fn all_ground_at_or_below_the_sea_level_is_left_alone() {
    let folder = Folder::new();
    let height = |x, z| match (x, z) {
        (20..23, 30..33) => -15.0 - x as f32,
        (45, 40) => 10.0,
        _ => island(x, z),
    };
    folder.heightmap("given.tif", [65; 2], [30.0; 2], height);
    folder.ok("erode given.tif height.tif --sea-level 10");
    let (eroded, mut moved) = (folder.heights(""), 0);
    for [x, z] in (0..65 * 65).map(|index| [index % 65, index / 65]) {
        assert!(height(x, z) > 10.0 || eroded[[x, z]] == height(x, z), "{x}, {z}");
        moved += usize::from(eroded[[x, z]] != height(x, z));
    }
    assert!(moved > 1000, "{moved}");
}

#[test]
fn draining_to_holes_erodes_an_island_as_if_they_were_its_sea() {
    let folder = Folder::new();
    for (name, sea) in [("holed", f32::NAN), ("flooded", 0.0)] {
        folder.heightmap(&format!("{name}.tif"), [65; 2], [30.0; 2], |x, z| match island(x, z) {
            // A small void in the hills is not the sea.
            _ if (x, z) == (30, 25) => f32::NAN,
            ..=0.0 => sea,
            height => height,
        });
    }
    folder.ok("erode flooded.tif flooded/height.tif --sea-level 0");
    folder.ok("erode holed.tif drained/height.tif --sea-level 0 --drain-to-holes");
    folder.ok("erode holed.tif crossed/height.tif --sea-level 0");
    folder.ok("erode holed.tif unlevelled/height.tif --drain-to-holes");
    let expected = folder.heights("flooded").into_inner();
    let mean_error = |out: &str| {
        let heights = folder.heights(out).into_inner();
        let pairs = || heights.iter().zip(&expected);
        assert!(pairs().all(|(got, sea)| got.is_nan() == (*sea == 0.0 || sea.is_nan())));
        pairs().map(|(got, want)| (got - want).abs()).filter(|it| !it.is_nan()).sum::<f32>()
            / 2500.0
    };
    let [drained, unlevelled, crossed] = ["drained", "unlevelled", "crossed"].map(mean_error);
    assert!(drained == 0.0 && unlevelled < crossed, "{drained}, {unlevelled}, {crossed}");
}

#[test]
fn the_newer_defaults_keep_a_plateau_and_a_basin() {
    let folder = Folder::new();
    let depth = |x: usize, z: usize| 300.0 - 25.0 * libm::hypotf(x as f32 - 32.0, z as f32 - 32.0);
    let height = |x, z| if depth(x, z) > 0.0 { 400.0 - depth(x, z) } else { 400.0 };
    folder.heightmap("pit.tif", [65, 65], [50.0; 2], height);
    assert!(folder.ok("erode pit.tif new/height.tif --defaults 2").contains("and 1 lakes"));
    let new = folder.heights("new");
    assert!(new[[32, 32]] == 100.0 && (new[[5, 5]] - 400.0).abs() < 3.0);
    folder.ok("erode pit.tif old/height.tif --defaults 2 --set keep_basins=false");
    assert!(folder.heights("old")[[32, 32]] > 150.0);
    folder.fails("erode pit.tif a.tif --defaults 3", 2, "--defaults");
    folder.fails("erode pit.tif a.tif --set keep_basins=1", 1, "keep_basins=1");
}

#[test]
fn hardness_beds_and_protection_come_from_numbers_or_files() {
    let folder = Folder::new();
    folder.ok("bake highlands --out raw --size 65 --spacing 40 --maps height");
    let erode = |flags: &str| {
        folder.ok(&format!("erode raw/height.tif height.tif --defaults 2 {flags}"));
        folder.heights("")
    };
    let (given, plain) = (folder.heights("raw"), erode(""));
    assert!(erode("--hardness 1") == given && plain != given);
    let layered = erode("--beds 30:0.1,15:0.9");
    assert!(layered != plain && layered != erode("--beds 30:0.1,15:0.9 --bed-base -12"));

    // White protects, whatever level that is.
    folder.heightmap("west.tif", [65, 65], [40.0; 2], |x, _| f32::from(x < 20));
    folder.ok("convert west.tif west.png");
    for mask in ["west.tif", "west.png"] {
        let eroded = erode(&format!("--protect {mask}"));
        let same = |x: usize| (0..65).all(|z| eroded[[x, z]] == given[[x, z]]);
        assert!((0..20).all(same) && !same(30), "{mask}");
    }

    folder.heightmap("small.tif", [9, 9], [40.0; 2], |_, _| 0.5);
    let fails = |flags: &str, status, words| {
        folder.fails(&format!("erode raw/height.tif a.tif {flags}"), status, words);
    };
    fails("--hardness small.tif", 1, "65 x 65");
    fails("--hardness missing.tif", 1, "--hardness");
    fails("--protect 2", 1, "protect");
    fails("--beds 30:2", 1, "beds.0");
    fails("--beds 30", 2, "60:0.1");
    fails("--bed-base 5", 2, "--beds");
}

#[test]
fn a_masks_soft_edge_counts_as_the_grey_that_it_would_be_on_black() {
    let folder = Folder::new();
    folder.ok("bake highlands --out raw --size 65 --spacing 40 --maps height");
    let erode = |pixel: fn(u8) -> [u8; 4]| {
        let pixels = (0..65 * 65).map(|index| pixel((index % 65 * 3) as u8)).collect();
        let (pixels, mut file) =
            (cuesta::heightfield::Grid::new(pixels, [65, 65]).unwrap(), Vec::new());
        cuesta_formats::write_png_rgba(&mut file, pixels.view()).unwrap();
        folder.write("mask.png", file);
        folder.run("erode raw/height.tif height.tif --defaults 2 --hardness mask.png")
    };
    assert_eq!(erode(|level| [level, level, level, 255]).status, Some(0));
    let on_black = folder.heights("");
    assert_eq!(erode(|level| [255, 255, 255, level]).status, Some(0));
    assert!(folder.heights("") == on_black && on_black != folder.heights("raw"));
    assert!(erode(|level| [200, 0, 0, level]).stderr.contains("save it in grey"));
}
