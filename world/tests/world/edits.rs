//! A game's edits, as every part of a world shows them.

use crate::{apart, chunk, heights, node, planet, preset, recipe};
use cuesta::earthworks::Stroke;
use cuesta::erosion::{Cache, RiverPoint};
use cuesta::heightfield::{Context, Grid, Region};
use cuesta::lod::NodeId;
use cuesta::mesh::PatchParams;
use cuesta::noise::CubeTile;
use cuesta::noise::math::clamp;
use cuesta::{Change, Chunk, ChunkParams, Maps, Probes, Recipe, Seed, World};
use std::sync::LazyLock;

const HILLS: &str =
    "layers.a = { kind = 'perlin', wavelength = 400, octaves = 5, amplitude = 60 }\n";

/// The preset `rivers`, its cache, and the middle of a lowland river in it.
static LOWLAND: LazyLock<(World, Cache, RiverPoint)> = LazyLock::new(|| {
    let cache = Cache::new(256 << 20);
    let world = World::builder(&Recipe::preset("rivers").unwrap()).cache(&cache).build().unwrap();
    let river = world.nearest_river([13_700.0, 28_700.0], 800.0).unwrap().unwrap();
    (world, cache, river)
});

fn edited(world: &World, strokes: &[Stroke<3>]) -> (World, Vec<Change>) {
    let mut edits = world.edits().clone();
    let changes = strokes.iter().map(|stroke| world.apply(&mut edits, stroke).unwrap()).collect();
    (world.with_edits(&edits).unwrap(), changes)
}

/// The point that is `metres` beyond a river's bank, or its middle.
fn beside(river: &RiverPoint, metres: Option<f64>) -> [f64; 3] {
    let across = metres.map_or(0.0, |metres| f64::from(river.width) / 2.0 + metres);
    let ([x, _, z], [east, south]) = (river.position, river.direction.map(f64::from));
    [x - south * across, 0.0, z + east * across]
}

/// The height of the ground, and of the water's surface if there is one.
fn probe(world: &World, point: [f64; 3]) -> (f32, Option<f32>) {
    let mut probes = Probes::new();
    world.probe(&[point], &mut probes, &mut Context::new()).unwrap();
    let probe = probes.get(0).unwrap();
    (probe.ground.height, probe.water_surface)
}

fn around([x, _, z]: [f64; 3], cells: usize) -> Region {
    Region::new([x, z].map(|metres| (metres / 2.0) as i64 - cells as i64 / 2), [cells + 1; 2], 2.0)
        .unwrap()
}

fn is_same(a: &Chunk, b: &Chunk) -> bool {
    (a.maps(), a.parent_maps(), a.instances()) == (b.maps(), b.parent_maps(), b.instances())
        && (a.mesh().positions(), a.mesh().normals()) == (b.mesh().positions(), b.mesh().normals())
        && a.mesh().morph_positions() == b.mesh().morph_positions()
}

#[test]
fn random_strokes_equal_those_on_a_plain_array_before_and_after_saving() {
    let world = World::new(&recipe(&format!("{HILLS}lod.spacing = 1")).unwrap()).unwrap();
    let region = Region::new([-40, -40], [81, 81], 1.0).unwrap();
    let (mut plain, mut dice) = (heights(&world, region), Seed::new(4).stream());
    let strokes: Vec<_> = (0..200)
        .map(|index| {
            let [x, z, radius, value] = [60.0, 60.0, 9.0, 8.0].map(|most| most * dice.fraction());
            let (centre, radius, value) =
                ([x - 30.0, 7.0, z - 30.0], radius + 1.0, value as f32 - 4.0);
            for at in (0..81 * 81).map(|at| [at % 81, at / 81]) {
                let [x, z] = region.position(at);
                let t = clamp(2.0 - 2.0 * apart([x, 7.0, z], centre) / radius, 0.0, 1.0) as f32;
                let rise = if index % 3 == 0 { value - plain[at] } else { value };
                plain[at] += t * t * (3.0 - 2.0 * t) * rise;
            }
            if index % 3 == 0 {
                Stroke::flatten(centre, radius, value)
            } else {
                Stroke::raise(centre, radius, value)
            }
        })
        .collect();
    let (played, _) = edited(&world, &strokes);
    let ours = heights(&played, region);
    for at in (0..81 * 81).map(|at| [at % 81, at / 81]) {
        assert!((ours[at] - plain[at]).abs() < 0.005, "{} and {}", ours[at], plain[at]);
    }

    let loaded = world.with_edits(&world.read_edits(&played.edits().to_bytes()).unwrap()).unwrap();
    assert_eq!(heights(&loaded, region), ours);
    let sent: Vec<_> =
        strokes.iter().map(|it| Stroke::from_bytes(&it.to_bytes()).unwrap()).collect();
    assert_eq!(edited(&world, &sent).0.edits().to_bytes(), played.edits().to_bytes());
    let undone = played.with_edits(world.edits()).unwrap();
    assert_eq!(heights(&undone, region), heights(&world, region));
}

#[test]
fn a_pit_beside_a_river_fills_and_a_dam_in_it_stands_dry() {
    let (world, _, river) = &*LOWLAND;
    let (middle, bank) = (beside(river, None), beside(river, Some(12.0)));
    let ((_, Some(level)), (land, None)) = (probe(world, middle), probe(world, bank)) else {
        panic!()
    };
    assert!(land > level);

    let (dug, _) = edited(world, &[Stroke::flatten(bank, 6.0, level - 2.0)]);
    let (floor, surface) = probe(&dug, bank);
    assert!(
        (floor - level + 2.0).abs() < 0.01 && (surface.unwrap() - level).abs() < 0.15,
        "{surface:?}, {level}"
    );
    let (shallow, _) = edited(world, &[Stroke::flatten(bank, 6.0, (level + land) / 2.0 + 0.1)]);
    assert_eq!(probe(&shallow, bank).1, None);

    let (dammed, _) = edited(world, &[Stroke::flatten(middle, 8.0, level + 1.0)]);
    assert_eq!(probe(&dammed, middle).1, None);
    let (deepened, _) = edited(world, &[Stroke::lower(middle, 8.0, 3.0)]);
    assert!((probe(&deepened, middle).1.unwrap() - level).abs() < 1e-3);
}

#[test]
fn water_in_pits_is_the_same_whole_tiled_and_probed() {
    let (world, _, river) = &*LOWLAND;
    let bank = beside(river, Some(25.0));
    let (dug, _) = edited(world, &[Stroke::lower(bank, 40.0, 25.0)]);
    let (region, params) = (around(bank, 48), ChunkParams::default());
    let (whole, natural) = (chunk(&dug, region, params), chunk(world, region, params));
    let wet = |chunk: &Chunk| chunk.maps().water().iter().filter(|&&depth| depth > 0.0).count();
    assert!(wet(&whole) > wet(&natural) + 200);
    for [x, z] in (0..9).map(|index| [index % 3 * 16, index / 3 * 16]) {
        let part = chunk(&dug, region.window([x, z], [17, 17]).unwrap(), params.plants(false));
        for at in 0..17 * 17 {
            assert_eq!(
                part.maps().water()[at],
                whole.maps().water()[(z + at / 17) * 49 + x + at % 17]
            );
        }
    }
    let depth = dug.output("water").unwrap();
    for at in (0..49 * 49).step_by(37) {
        assert_eq!(depth.sample(region.position([at % 49, at / 49])), whole.maps().water()[at]);
    }
    assert!(
        whole.instances().iter().all(|it| depth.sample([it.position[0], it.position[2]]) == 0.0)
    );
}

#[test]
fn an_edited_world_makes_no_tile_again() {
    let (world, cache, river) = &*LOWLAND;
    let (middle, mut probes) = (beside(river, None), Probes::new());
    let before = chunk(world, around(middle, 32), ChunkParams::default());
    let (raised, _) = edited(world, &[Stroke::raise(middle, 9.0, 5.0)]);
    raised.try_probe(&[middle], &mut probes, &mut Context::new()).unwrap();
    let probe = probes.get(0).unwrap();
    assert_eq!(
        (probe.footprint, probe.ground.height),
        (0.0, world.ground(middle).unwrap().height + 5.0)
    );
    assert!(
        cache.bytes() > 0
            && !is_same(&before, &chunk(&raised, around(middle, 32), ChunkParams::default()))
    );
}

fn maps_of(world: &World, region: Region, heights: &Grid) -> Maps {
    let mut maps = Maps::new();
    world.maps(region, heights.view(), &mut maps, &mut Context::new()).unwrap();
    maps
}

#[test]
fn maps_of_changed_heights_are_those_of_a_world_that_is_edited_so() {
    let (rivers, _, river) = &*LOWLAND;
    let cases = [
        (rivers, beside(river, None), 4.0),
        (rivers, beside(river, Some(90.0)), 2600.0),
        (rivers, beside(river, Some(10.0)), -9.0),
        (&preset("forest"), [64.0, 0.0, 64.0], 250.0),
        (&preset("island"), [3000.0, 0.0, 3000.0], 900.0),
    ];
    for (world, centre, metres) in cases {
        let (changed, _) = edited(world, &[Stroke::raise(centre, 20.0, metres)]);
        let region = around(centre, 32);
        let padded = region.padded(1).unwrap();
        let (own, maps) = (
            maps_of(world, region, &heights(world, padded)),
            maps_of(world, region, &heights(&changed, padded)),
        );
        let expected = chunk(&changed, region, ChunkParams::default().plants(false));
        assert_eq!(&maps, expected.maps());
        let middle = 16 * 33 + 16;
        match metres {
            ..0.0 => assert!(maps.water()[middle] > 0.0 && own.water()[middle] == 0.0),
            ..10.0 => assert!(maps.water()[middle] == 0.0 && own.water()[middle] > 0.0),
            _ => assert_ne!(maps.biome(middle), own.biome(middle), "{metres}"),
        }
    }
}

#[test]
fn maps_of_a_planet_follow_changed_heights_across_the_date_line() {
    let biomes = "layers.ground = { kind = 'output' }\n[biomes]\nheight = { kind = 'add', inputs = ['ground'], amplitude = 0.001 }\n\
        rows = [{ biome = 'low', height = 0 }, { biome = 'high', height = 0.5 }]\ncolours = { low = ['#000000'], high = ['#FFFFFF'] }";
    let world = World::new(&planet(1000.0, &format!("{HILLS}{biomes}")).unwrap()).unwrap();
    let region = Region::new([305, -4], [20, 8], 10.0).unwrap();
    let maps = maps_of(&world, region, &Grid::filled([22, 10], 900.0).unwrap());
    assert!((0..160).all(|at| maps.biome(at) == 1));
}

#[test]
fn plants_stay_put_but_where_they_are_felled_drowned_or_painted_over() {
    let (world, region) = (preset("forest"), Region::chunk([1, -2], 128, 2.0).unwrap());
    let natural = chunk(&world, region, ChunkParams::default());
    let ids = |strokes: &[Stroke<3>]| {
        let made = chunk(&edited(&world, strokes).0, region, ChunkParams::default());
        made.instances().iter().map(|plant| plant.id).collect::<Vec<_>>()
    };
    let further = |centre: [f64; 3], metres: f64| {
        let is_far = |[x, _, z]: [f64; 3]| apart([x, centre[1], z], centre) > metres;
        natural
            .instances()
            .iter()
            .filter(|it| is_far(it.position))
            .map(|it| it.id)
            .collect::<Vec<_>>()
    };
    let tree = *natural
        .instances()
        .iter()
        .min_by_key(|it| apart(it.position, [384.0, 0.0, -384.0]) as u32)
        .unwrap();
    let at = tree.position;

    assert_eq!(ids(&[Stroke::fell(at, tree.id)]), further(at, 0.0));
    assert_eq!(ids(&[Stroke::raise(at, 30.0, 0.02)]), ids(&[]));
    let drowned = ids(&[Stroke::flatten(at, 30.0, -5.0).hardness(1.0)]);
    assert!(further(at, 32.0).iter().all(|id| drowned.contains(id)));
    assert!(
        drowned.iter().all(|id| further(at, 29.0).contains(id))
            && drowned.len() + 3 < ids(&[]).len()
    );
    let snow = world.biomes().iter().position(|biome| biome.name() == "snow").unwrap() as u8;
    let painted = ids(&[Stroke::paint(at, 60.0, snow)]);
    assert!(further(at, 62.0).iter().all(|id| painted.contains(id)));
    assert!(painted.iter().all(|id| further(at, 30.0).contains(id) || !ids(&[]).contains(id)));
}

/// Checks that the nodes that are not said to be changed are the same to the bit, and that most of the others are not.
fn assert_changes_are_listed(world: &World, strokes: &[Stroke<3>], nodes: &[NodeId]) {
    let params = ChunkParams::default().patch(PatchParams::default().morph(true));
    let (mut before, mut listed, mut changed) = (world.clone(), 0, 0);
    let mut patches: Vec<_> = nodes.iter().map(|&id| node(world, id, params)).collect();
    for stroke in strokes {
        let (after, changes) = edited(&before, &[*stroke]);
        let differences = after.edits().changes_since(before.edits());
        for (&id, old) in nodes.iter().zip(&mut patches) {
            let new = node(&after, id, params);
            let is_listed = after.is_node_changed(id, &changes[0]);
            let differs = differences.iter().any(|change| after.is_node_changed(id, change));
            assert!(is_listed && differs || is_same(old, &new), "{id:?} after {stroke:?}");
            (listed, changed) =
                (listed + usize::from(is_listed), changed + usize::from(!is_same(old, &new)));
            *old = new;
        }
        before = after;
    }
    assert!(
        changed >= strokes.len() && listed <= 3 * changed,
        "{listed} listed, {changed} changed"
    );
    assert!(listed < strokes.len() * nodes.len() / 2);
}

fn every_tool(
    centre: impl Fn(f64) -> [f64; 3],
    world: &World,
    tree: cuesta::scatter::Instance,
) -> [Stroke<3>; 5] {
    [
        Stroke::fell(tree.position, tree.id),
        Stroke::paint(centre(0.0), 14.0, (world.biomes().len() / 2) as u8),
        Stroke::lower(centre(9.0), 5.0, 4.0),
        Stroke::flatten(centre(-21.0), 8.0, 30.0),
        Stroke::smooth(centre(-25.0), 9.0),
    ]
}

#[test]
fn a_change_lists_the_nodes_that_it_changes_on_a_plane() {
    let world = preset("forest");
    let depth = world.tree().depth();
    let side = world.tree().spacing(depth) * f64::from(world.tree().cells());
    let corner = [384.0, -384.0].map(|metres: f64| (metres / side) as i64);
    let around = |up: u32| {
        (0..25).map(move |at| {
            NodeId::flat(
                depth - up,
                [(corner[0] >> up) + at % 5 - 2, (corner[1] >> up) + at / 5 - 2],
            )
            .unwrap()
        })
    };
    let nodes: Vec<_> = [0, 3].into_iter().flat_map(around).collect();
    let tree = nodes
        .iter()
        .find_map(|&id| node(&world, id, ChunkParams::default()).instances().first().copied());
    assert_changes_are_listed(
        &world,
        &every_tool(|x| [390.0 + x, 0.0, -380.0], &world, tree.unwrap()),
        &nodes,
    );
}

#[test]
fn a_change_lists_the_nodes_that_it_changes_across_a_cubes_corner() {
    let text =
        format!("{HILLS}lod.spacing = 1\nplants.fir = {{ distance = 7 }}\nscatter.coarsest = 1.5");
    let world = World::new(&planet(2000.0, &text).unwrap()).unwrap();
    let at = |x: f64, y: f64| [1.0 + x / 1200.0, 1.0 + y / 1200.0, 1.0];
    let tiles = [(world.tree().depth(), 25.0), (3, 250.0)].into_iter().flat_map(|(level, step)| {
        (0..49).map(move |n| {
            CubeTile::containing(
                at(f64::from(n % 7 - 3) * step, f64::from(n / 7 - 3) * step + 1.0),
                level,
            )
            .unwrap()
        })
    });
    let mut nodes: Vec<NodeId> = tiles.map(NodeId::from).collect();
    nodes.sort();
    nodes.dedup();
    let tree = nodes
        .iter()
        .find_map(|&id| node(&world, id, ChunkParams::default()).instances().first().copied());
    assert_changes_are_listed(&world, &every_tool(|x| at(x, 2.0), &world, tree.unwrap()), &nodes);
}

#[test]
fn every_level_and_every_ray_sees_a_mound() {
    for world in [preset("highlands"), preset("asteroid")] {
        let top = world.ground([300.0, 4000.0, 200.0]).unwrap();
        let radius = world.edits().largest_radius();
        let (raised, _) = edited(&world, &[Stroke::raise(top.position, radius, 9000.0)]);
        assert!((raised.ground(top.position).unwrap().height - top.height - 9000.0).abs() < 0.01);
        for up in 1..5 {
            let [coarse, raised] = [&world, &raised]
                .map(|it| it.at_level(it.tree().depth() - up).ground(top.position).unwrap());
            assert!((raised.height - coarse.height - 9000.0).abs() < 1.0);
        }
        let peak = raised.ground(top.position).unwrap().position;
        let (above, down) = (
            [0, 1, 2].map(|a| 2.0 * peak[a] - top.position[a]),
            [0, 1, 2].map(|a| top.position[a] - peak[a]),
        );
        assert!(apart(raised.cast(above, down, 1e5).unwrap().unwrap().position, peak) < 0.1);
    }
}

#[test]
fn bad_strokes_and_files_are_refused_and_lose_nothing() {
    let (flat, round) = (preset("highlands"), preset("asteroid"));
    let mut edits = edited(&flat, &[Stroke::raise([0.0; 3], 9.0, 1.0)]).0.edits().clone();
    let saved = edits.to_bytes();
    let strokes = [
        (Stroke::raise([0.0, f64::NAN, 0.0], 5.0, 1.0), "centre"),
        (Stroke::raise([0.0; 3], 5.0, f32::NAN), "metres"),
        (Stroke::smooth([0.0; 3], edits.largest_radius() + 1.0), "radius"),
        (Stroke::paint([0.0; 3], 5.0, flat.biomes().len() as u8), "material"),
    ];
    for (stroke, key) in strokes {
        assert_eq!(flat.apply(&mut edits, &stroke).unwrap_err().name(), key);
    }
    assert!(
        round
            .apply(&mut edits, &Stroke::smooth([1.0; 3], 5.0))
            .unwrap_err()
            .to_string()
            .contains("flat world")
    );
    assert!(round.with_edits(&edits).is_err() && round.read_edits(&saved).is_err());
    assert!((0..saved.len()).all(|len| flat.read_edits(&saved[..len]).is_err()));
    assert_eq!(edits.to_bytes(), saved);
}

#[test]
fn saved_paint_keeps_its_biome_when_the_recipe_gains_and_loses_others() {
    let with = |rows: &[&str]| {
        let colours: String = rows.iter().map(|name| format!("{name} = '#808080',")).collect();
        let row = |(at, name)| format!("{{ biome = '{name}', height = 0.0{at} }},");
        let rows: String = rows.iter().enumerate().map(row).collect();
        crate::world(&format!("{HILLS}biomes = {{ rows = [{rows}], colours = {{ {colours} }} }}"))
    };
    let biome_at = |world: &World, x: f64| {
        let mut probes = Probes::new();
        world.probe(&[[x, 0.0, 0.0]], &mut probes, &mut Context::new()).unwrap();
        world.biomes()[probes.get(0).unwrap().biome()].name().to_owned()
    };
    let paint = |x: f64, place| Stroke::paint([x, 0.0, 0.0], 8.0, place);
    let first = with(&["sand", "clay", "grass"]);
    let save = edited(&first, &[paint(0.0, 0), paint(50.0, 1)]).0.edits().to_bytes();

    let second = with(&["moss", "peat", "sand", "grass"]);
    let mut foreign = first.read_edits(&save).unwrap();
    second.apply(&mut foreign, &paint(f64::NAN, 0)).unwrap_err();
    assert_eq!(foreign.to_bytes(), save, "a refused stroke leaves nothing behind");

    let mut edits = second.read_edits(&save).unwrap();
    second.apply(&mut edits, &paint(100.0, 0)).unwrap();
    let second = second.with_edits(&edits).unwrap();
    assert_eq!([0.0, 50.0, 100.0].map(|x| biome_at(&second, x)), ["sand", "grass", "moss"]);
    assert!(matches!(second.warnings(), [warning] if warning.contains("`clay`")));

    let again = first.with_edits(&first.read_edits(&edits.to_bytes()).unwrap()).unwrap();
    assert_eq!(biome_at(&again, 50.0), "clay");
}
