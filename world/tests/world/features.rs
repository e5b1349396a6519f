//! `[[features]]`: pads, roads, stamps and holes, and a shape's distance as a layer.

use crate::{apart, assert_refused, chunk, heights, node, planet, recipe, world};
use cuesta::earthworks::{Datum, PadParams, Shape};
use cuesta::heightfield::{Context, Region};
use cuesta::lod::NodeId;
use cuesta::noise::{CubeTile, Seams};
use cuesta::scatter::{Instance, Surface};
use cuesta::{Chunk, ChunkParams, ErrorKind, Preset, Recipe, World};
use std::collections::BTreeMap;

const HILLS: &str =
    "layers.a = { kind = 'perlin', wavelength = 400, octaves = 5, amplitude = 60 }\n";

/// One of each kind, across the borders of chunks that are 64 m wide.
const VILLAGE: &str = "
    [[features]]
    kind = 'pad'
    centre = [62, 66]
    radius = 14
    height = 31
    falloff = 12
    biome = 'yard'
    [[features]]
    kind = 'road'
    path = [[62, 66], [120, 30], [170, 120]]
    width = 6
    biome = 'lane'
    [[features]]
    kind = 'stamp'
    polygon = [[20, 120], [80, 125], [50, 170]]
    layer = { kind = 'perlin', wavelength = 15, amplitude = 3, offset = 2 }
    falloff = 8
    [[features]]
    kind = 'hole'
    centre = [128, 150]
    radius = 7
";

fn preset_with(name: &str, extra: &str) -> World {
    let text = Preset::named(name).unwrap().text();
    let text = text
        .replace("[biomes.colours]", "[biomes.colours]\nyard = ['#808080']\nlane = ['#604020']");
    let draft = cuesta::Draft::from_toml("test.toml", &format!("{text}\n{extra}")).unwrap();
    let draft = if text.contains("\n[map]\next") {
        draft.set("region.size", "129").unwrap()
    } else {
        draft
    };
    World::new(&draft.build().unwrap()).unwrap()
}

fn biome(world: &World, name: &str) -> usize {
    world.biomes().iter().position(|biome| biome.name() == name).unwrap()
}

fn by_id(chunk: &Chunk) -> BTreeMap<u64, Instance> {
    chunk.instances().iter().map(|plant| (plant.id, *plant)).collect()
}

#[test]
fn a_pad_in_an_eroded_world_is_at_its_height() {
    let pad =
        "[[features]]\nkind = 'pad'\ncentre = [1200, 800]\nradius = 40\nheight = 112\nfalloff = 30";
    for name in ["island", "rivers"] {
        let (built, bare) = (preset_with(name, pad), preset_with(name, ""));
        assert_eq!(built.height_at([1230.0, 820.0]), 112.0, "{name}");
        assert_ne!(built.height_at([1255.0, 800.0]), bare.height_at([1255.0, 800.0]));
        assert_eq!(built.height_at([1270.0, 800.0]), bare.height_at([1270.0, 800.0]));
        let hit = built.cast([1200.0, 5000.0, 800.0], [0.0, -1.0, 0.0], 1e4).unwrap().unwrap();
        assert_eq!(hit.height, 112.0);
    }
}

#[test]
fn a_ray_meets_a_pad_that_is_above_all_natural_ground() {
    let tower = world(&format!(
        "{HILLS}[[features]]\nkind = 'pad'\ncentre = [0, 0]\nradius = 30\nheight = 900"
    ));
    let hit = tower.cast([-500.0, 850.0, 0.0], [1.0, 0.0, 0.0], 1e3).unwrap().unwrap();
    assert!((-50.0..-30.0).contains(&hit.position[0]), "{hit:?}");
}

#[test]
fn chunks_equal_the_whole_and_nothing_changes_beyond_the_falloffs() {
    let (built, bare) = (preset_with("meadow", VILLAGE), preset_with("meadow", ""));
    let all = Region::new([0, 0], [97, 97], 2.0).unwrap();
    let (whole, natural) =
        (chunk(&built, all, ChunkParams::default()), chunk(&bare, all, ChunkParams::default()));
    let (mut plants, mut triangles) = (BTreeMap::new(), 0);
    for [x, z] in (0..9).map(|index| [index % 3, index / 3]) {
        let part = chunk(
            &built,
            Region::chunk([x as i64, z as i64], 32, 2.0).unwrap(),
            ChunkParams::default(),
        );
        for at in 0..33 * 33 {
            let there = (32 * z + at / 33) * 97 + 32 * x + at % 33;
            assert_eq!(part.maps().heights()[at], whole.maps().heights()[there]);
            assert_eq!(part.maps().colours()[at], whole.maps().colours()[there]);
        }
        plants.extend(by_id(&part));
        triangles += part.mesh().indices().len();
    }
    assert!(plants.keys().eq(by_id(&whole).keys()));
    assert_eq!(triangles, whole.mesh().indices().len());

    let shapes = world(&format!(
        "layers.a = {{ kind = 'min', inputs = [{}, {}, {}, {}] }}",
        "{ kind = 'distance', centre = [62, 66], radius = 14, offset = -12 }",
        "{ kind = 'distance', path = [[62, 66], [120, 30], [170, 120]], width = 6, offset = -10 }",
        "{ kind = 'distance', polygon = [[20, 120], [80, 125], [50, 170]], offset = -8 }",
        "{ kind = 'distance', centre = [128, 150], radius = 7, offset = -4 }",
    ));
    let beyond = heights(&shapes, all);
    for at in 0..97 * 97 {
        let metres = beyond[[at % 97, at / 97]];
        assert!(metres < 0.0 || whole.maps().heights()[at] == natural.maps().heights()[at]);
        // A slope reads the next samples.
        assert!(metres < 3.0 || whole.maps().colours()[at] == natural.maps().colours()[at]);
    }
    let outside = |chunk: &Chunk| {
        let is_outside =
            |plant: &Instance| shapes.height_at([plant.position[0], plant.position[2]]) > 3.0;
        by_id(chunk).into_values().filter(is_outside).collect::<Vec<_>>()
    };
    assert!(outside(&whole).len() > 1000 && outside(&whole) == outside(&natural));
}

#[test]
fn features_paint_biomes_in_order_and_clear_plants() {
    let (built, region) = (preset_with("meadow", VILLAGE), Region::chunk([0, 0], 96, 2.0).unwrap());
    let made = chunk(&built, region, ChunkParams::default());
    assert_eq!(made.maps().biome(33 * 97 + 27), biome(&built, "yard"));
    assert_eq!(made.maps().biome(33 * 97 + 31), biome(&built, "lane"));
    assert_eq!(made.maps().colours()[15 * 97 + 60], built.biomes()[biome(&built, "lane")].colour());
    for at in 0..97 * 97 {
        assert!((made.maps().weights().map(|map| map[at]).sum::<f32>() - 1.0).abs() < 1e-5);
    }
    let within = |[x, z]: [f64; 2], metres: f64| {
        let feet = made.instances().iter().map(|plant| [plant.position[0], 0.0, plant.position[2]]);
        feet.filter(|&foot| apart(foot, [x, 0.0, z]) < metres).count()
    };
    assert_eq!(
        [within([62.0, 66.0], 19.9), within([120.0, 30.0], 7.9), within([128.0, 150.0], 7.0)],
        [0; 3]
    );
    assert!(within([50.0, 140.0], 10.0) > 20, "a stamp keeps its plants");
}

#[test]
fn a_painted_biome_grows_its_own_plants() {
    let orchard = "[plants.apple]\nbiomes = ['yard']\ndistance = 6\n\
        [[features]]\nkind = 'pad'\ncentre = [64, 64]\nradius = 40\nfalloff = 0\nheight = 20\nclear = false\nbiome = 'yard'";
    let built = preset_with("forest", orchard);
    let made = chunk(&built, Region::chunk([0, 0], 64, 2.0).unwrap(), ChunkParams::default());
    let (apples, others): (Vec<&Instance>, _) =
        made.instances().iter().partition(|plant| built.kinds()[plant.kind].name() == "apple");
    let from_centre = |plant: &&Instance| apart(plant.position, [64.0, plant.position[1], 64.0]);
    assert!(apples.len() > 50, "{}", apples.len());
    assert!(apples.iter().map(from_centre).all(|metres| metres <= 40.0));
    assert!(others.iter().map(from_centre).all(|metres| metres > 34.0));
}

#[test]
fn a_road_keeps_to_its_grade() {
    let road =
        "[[features]]\nkind = 'road'\npath = [[0, 0], [900, 0]]\nwidth = 6\nmax_grade = 0.04";
    let line = Region::new([0, 0], [451, 1], 2.0).unwrap();
    let steepest = |world: &World| {
        let along = heights(world, line);
        (0..450)
            .map(|x| (along[[x + 1, 0]] - along[[x, 0]]).abs() / 2.0)
            .max_by(f32::total_cmp)
            .unwrap()
    };
    assert!(steepest(&world(HILLS)) > 0.2);
    assert!(steepest(&world(&format!("{HILLS}{road}"))) < 0.0405);
}

#[test]
fn a_road_that_is_drawn_over_a_river_is_listed_with_its_bridge_and_leaves_it_running() {
    let bare = preset_with("island", "");
    let river = bare.waters().unwrap().rivers().iter().max_by_key(|it| it.points().len()).unwrap();
    let ([x, _, z], next) =
        (river.points()[river.points().len() / 2], river.points()[river.points().len() / 2 + 1]);
    let across = [z - next[2], next[0] - x].map(|part| 300.0 * part / apart([x, next[1], z], next));
    let path = [-1.0, 1.0].map(|side| [x + side * across[0], z + side * across[1]]);
    let built =
        preset_with("island", &format!("[[features]]\nkind = 'road'\npath = {path:?}\nwidth = 6"));

    let around = Region::new([x as i64 - 5, z as i64 - 5], [11, 11], 1.0).unwrap();
    let [road] = &built.roads_in(around).unwrap()[..] else { panic!() };
    let [natural, depth, surface] = [(&bare, "water"), (&built, "water"), (&built, "road")]
        .map(|(world, name)| world.output(name).unwrap());
    let mut wet = 0;
    for (at, &[x, y, z]) in road.points().iter().enumerate() {
        if natural.sample([x, z]) > 0.0 {
            wet += 1;
            assert!(road.bridges().iter().any(|&[first, last]| first < at && at < last));
            assert_eq!(
                (depth.sample([x, z]), surface.sample([x, z])),
                (natural.sample([x, z]), 0.0)
            );
            assert!(y > f64::from(built.height_at([x, z]) + depth.sample([x, z])));
        }
    }
    assert!(wet > 0 && surface.sample(path[0]) == 1.0);
    assert!(built.roads_in(Region::new([0, 0], [2, 2], 1.0).unwrap()).unwrap().is_empty());
}

#[test]
fn a_programs_own_features_equal_a_recipes() {
    let pad = "[[features]]\nkind = 'pad'\ncentre = [30, 30]\nradius = 14\nbiome = 'rock'";
    let (written, recipe) = (preset_with("forest", pad), Recipe::preset("forest").unwrap());
    let own = |datum, material| {
        let shape = Shape::circle(datum, [30.0, 30.0], 14.0).unwrap();
        World::builder(&recipe).feature(PadParams::default().build(shape).unwrap().paint(material))
    };
    let built = own(Datum::PLANE, biome(&written, "rock") as u8).build().unwrap();
    let [written, built] = [written, built].map(|world| {
        chunk(&world, Region::chunk([0, 0], 32, 2.0).unwrap(), ChunkParams::default())
    });
    assert_eq!(
        (written.maps().colours(), written.mesh().positions()),
        (built.maps().colours(), built.mesh().positions())
    );

    assert_eq!(own(Datum::PLANE, 200).build().unwrap_err().name(), "material");
    let round = Shape::circle(Datum::sphere(900.0).unwrap(), [1.0; 3], 5.0).unwrap();
    let error = World::builder(&recipe)
        .feature(PadParams::default().build(round).unwrap())
        .build()
        .unwrap_err();
    assert!(error.to_string().contains("another datum"), "{error}");
}

#[test]
fn the_cover_may_read_the_outputs_of_holes_and_roads() {
    let shy = "plants.fern = { distance = 3, density = { kind = 'output', name = 'hole', offset = -20 }, chooser = { kind = 'output', name = 'road' } }";
    let built = world(&format!("{HILLS}{shy}\n{}", VILLAGE.replace("biome =", "# ")));
    let made = chunk(&built, Region::chunk([1, 1], 48, 2.0).unwrap(), ChunkParams::default());
    let from_hole =
        |plant: &Instance| apart(plant.position, [128.0, plant.position[1], 150.0]) - 7.0;
    assert!(made.instances().len() > 100 && made.instances().iter().all(|it| from_hole(it) > 2.0));
}

#[test]
fn a_hole_has_no_triangles_and_stops_no_ray() {
    let cave = world(&format!("{HILLS}[[features]]\nkind = 'hole'\ncentre = [30, 2]\nradius = 9"));
    let id = NodeId::flat(cave.tree().depth(), [0, 0]).unwrap();
    let (mut patch, cell) =
        (node(&cave, id, ChunkParams::default()), cave.tree().spacing(id.level()));
    let solid = node(&world(HILLS), id, ChunkParams::default());
    for seams in [Seams::default(), Seams::new(0xFF, 0)] {
        patch.restitch(seams).unwrap();
        assert!(patch.has_holes() && patch.mesh().indices().len() < solid.mesh().indices().len());
        for triangle in patch.mesh().indices().chunks(3) {
            let sum = |axis: usize| {
                triangle
                    .iter()
                    .map(|&at| f64::from(patch.mesh().positions()[at as usize][axis]))
                    .sum::<f64>()
            };
            assert!(apart([sum(0) / 3.0, 0.0, sum(2) / 3.0], [30.0, 0.0, 2.0]) > 9.0 - cell);
        }
        assert!(
            patch.mesh().ground_at([29.3, 3.1]).is_none()
                && patch.mesh().ground_at([17.0, 3.0]).is_some()
        );
    }

    let down = [0.0, -1.0, 0.0];
    assert!(cave.ground([30.0, 0.0, 2.0]).unwrap().is_hole && cave.project([30.0, 2.0]).is_none());
    assert_eq!(cave.cast([30.0, 500.0, 2.0], down, 1e12).unwrap(), None);
    assert!(!cave.cast([40.0, 500.0, 2.0], down, 1e3).unwrap().unwrap().is_hole);
}

#[test]
fn a_ray_that_goes_through_a_hill_by_a_hole_meets_the_next_hill() {
    // Crests 10 m high, 100 m apart along x.
    let waves = "layers.a = { kind = 'sine', wavelength = 100, amplitude = 10 }\n";
    let cast = |world: &World| {
        world.cast([-25.0, 5.0, 0.0], [1.0, 0.0, 0.0], 1e3).unwrap().unwrap().position[0]
    };
    let first = cast(&world(waves));
    let tunnel = format!("{waves}[[features]]\nkind = 'hole'\ncentre = [{first}, 0]\nradius = 4");
    assert!((cast(&world(&tunnel)) - first - 100.0).abs() < 0.01);
}

#[test]
fn features_cross_the_edges_of_a_planets_cube() {
    // 45° east is where two faces meet.
    let x = 2000.0 * std::f64::consts::FRAC_PI_4;
    let pad = format!("[[features]]\nkind = 'pad'\ncentre = [{x}, 0]\nradius = 60\nheight = 75\n");
    let road = format!(
        "[[features]]\nkind = 'road'\npath = [[{}, 150], [{}, 90]]\nwidth = 8",
        x - 200.0,
        x + 200.0
    );
    let built = World::new(&planet(2000.0, &format!("{HILLS}{pad}{road}")).unwrap()).unwrap();
    assert_eq!(built.height_at([x + 50.0, 0.0]), 75.0);
    for y in [0.01, -0.06] {
        let [west, east] = [[0.999, y, 1.0], [1.0, y, 0.999]].map(|direction| {
            let patch =
                node(&built, CubeTile::containing(direction, 4).unwrap(), ChunkParams::default());
            let (origin, mesh) = (patch.mesh().origin(), patch.mesh());
            let vertices = mesh.positions()[..33 * 33]
                .iter()
                .map(|at| [0, 1, 2].map(|a| origin[a] + f64::from(at[a])));
            vertices.zip(patch.maps().heights().to_vec()).collect::<Vec<_>>()
        });
        let shared = west
            .iter()
            .flat_map(|a| east.iter().map(move |b| (a, b)))
            .filter(|(a, b)| apart(a.0, b.0) < 0.5);
        assert_eq!(shared.inspect(|(a, b)| assert_eq!(a.1, b.1)).count(), 33);
    }
}

#[test]
fn a_line_places_a_mountain_range() {
    let crest = "layers.a = { kind = 'distance', path = [[0, 0], [1000, 0]], amplitude = -0.5, offset = 90 }";
    let range = world(crest);
    assert_eq!(
        [[500.0, 0.0], [300.0, -40.0], [1030.0, 40.0]].map(|at| range.height_at(at)),
        [90.0, 70.0, 65.0]
    );
    // On a planet it is the distance along the ground: here, from the equator.
    let globe = World::new(&planet(1000.0, crest).unwrap()).unwrap();
    assert!((globe.height_at([500.0, 800.0]) + 310.0).abs() < 1e-3);
}

#[test]
fn a_recipe_with_features_is_written_out_and_read_again() {
    let text = format!(
        "{HILLS}layers.b = {{ kind = 'distance', polygon = [[0, 0], [9, 0], [0, 9]] }}\n{}",
        VILLAGE.replace("biome =", "# ")
    );
    let first = recipe(&text).unwrap();
    let again: Recipe = serde_json::from_str(&serde_json::to_string(&first).unwrap()).unwrap();
    let region = Region::chunk([0, 0], 48, 4.0).unwrap();
    let [first, again] = [first, again].map(|recipe| World::new(&recipe).unwrap());
    assert_eq!(heights(&first, region), heights(&again, region));
    assert_eq!(again.layer("b").unwrap().sample([1.0, 2.0]), -1.0);
}

#[test]
fn a_survey_under_a_long_road_can_be_cancelled() {
    let text =
        format!("{HILLS}[[features]]\nkind = 'road'\npath = [[0, 0], [90000, 0]]\nwidth = 6");
    let (recipe, stop) = (recipe(&text).unwrap(), true.into());
    let error =
        World::builder(&recipe).build_with(&mut Context::new().with_cancel(&stop)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
}

#[test]
fn faulty_features_are_refused_at_their_keys() {
    assert_refused(&[
        ("[[features]]\nkind = 'pda'", "features.0.kind", "pad"),
        ("[[features]]\nkind = 'pad'\nradius = 4", "features.0.centre", "`path`"),
        ("[[features]]\nkind = 'pad'\ncentre = [0, 0]\nradius = -4", "features.0.radius", "from 0"),
        (
            "[[features]]\nkind = 'pad'\ncentre = [0, 0]\nradius = 4\nhieght = 3",
            "features.0.hieght",
            "height",
        ),
        (
            "[[features]]\nkind = 'road'\ncentre = [0, 0]\nradius = 4",
            "features.0",
            "`path` and a `width`",
        ),
        (
            "[[features]]\nkind = 'road'\npath = [[0, 0], [9, 9]]\nwidth = 4\nmax_grade = 15",
            "features.0.max_grade",
            "to 1",
        ),
        (
            "[[features]]\nkind = 'hole'\npolygon = [[0, 0], [9, 9]]",
            "features.0.polygon",
            "three corners",
        ),
        (
            "[[features]]\nkind = 'stamp'\ncentre = [0, 0]\nradius = 4\nlayer = 'b'",
            "features.0.layer",
            "a",
        ),
        (
            "[[features]]\nkind = 'pad'\ncentre = [0, 0]\nradius = 4\nbiome = 'lava'",
            "features.0.biome",
            "biomes.colours",
        ),
        ("layers.b = { kind = 'output', name = 'hole' }", "layers.b.name", "kind `hole`"),
    ]);
}

#[test]
fn a_pad_on_a_river_of_a_bounded_map_is_warned_of() {
    let valley = "map = { extent = 1000, spacing = 25 }
         agents = [{ kind = 'erode', river_catchment = 1.5e5 }]
         layers.side = { kind = 'curve', source = { kind = 'x' }, keys = [[0, 40], [500, 0], [1000, 40]] }
         layers.a = { kind = 'add', inputs = ['side', { kind = 'z', amplitude = -0.05 }] }
         features = [{ kind = 'pad', centre = [100, 100], radius = 30 }, { kind = 'pad', centre = [500, 800], radius = 80 }]";
    let world = crate::world(valley);
    assert!(
        matches!(world.warnings(), [warning] if warning.starts_with("`features.1` lies on a river"))
    );
}
