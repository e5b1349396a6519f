//! The layers `gullies` and `outcrops`.

use crate::{assert_refused, chunk, draft, heights, node, patch, planet, world};
use cuesta::heightfield::{Context, Region};
use cuesta::landform::{GulliesParams, Hillside, OutcropsParams};
use cuesta::noise::{NoiseFn, from_fn};
use cuesta::scatter::Aabb;
use cuesta::{ChunkParams, Draft, Error, Probes, Recipe, Seed, World};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

const BOTH: &str = "{ kind = 'outcrops', source = { kind = 'gullies', source = { kind = 'output', name = 'ground' } } }";

fn examples() -> impl Iterator<Item = &'static str> {
    let page = include_str!("../../../docs/rock.md");
    page.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap())
}

/// The manual's biomes and boulders, on other ground and with no rivers.
fn covered(land: &str) -> Result<Draft, Error> {
    let text = examples().next().unwrap().replace("rivers.talus_angle = 33", "");
    Draft::from_toml("rock.md", &text)?.set("layers.land", land)
}

#[test]
fn the_manuals_examples_are_valid_and_read_back_from_json() -> Result<(), Error> {
    assert_eq!(examples().count(), 2);
    for example in examples() {
        let json = serde_json::to_string(&Recipe::from_toml("rock.md", example)?).unwrap();
        assert_eq!(
            serde_json::to_string(&serde_json::from_str::<Recipe>(&json).unwrap()).unwrap(),
            json
        );
    }
    Ok(())
}

#[test]
fn the_layers_are_the_librarys_landforms() -> Result<(), Error> {
    let world = world(
        "layers.ramp = { kind = 'x', amplitude = 0.7 }
         layers.cut = { kind = 'gullies', source = 'ramp', spacing = 50, min_slope = 20, mask = 0.5 }
         layers.a = { kind = 'outcrops', source = 'cut', exposure = 0.8, seed = 3 }",
    );
    let (ramp, seed) = (world.layer("ramp").unwrap(), Seed::new(9));
    let gullies = GulliesParams::default().spacing(50.0).min_slope(20_f32.to_radians());
    let cut = gullies.build(
        seed.named("layers.cut").indexed(0),
        Hillside::new(ramp).mask(cuesta::noise::constant(0.5)),
    )?;
    let outcrops = OutcropsParams::default().exposure(0.8);
    let crags =
        outcrops.build(seed.named("layers.a").indexed(3), Hillside::new(cut).guide(ramp))?;
    assert_eq!(patch(&world)[[23, 14]], crags.sample([21.0, 35.0]));
    assert_ne!(patch(&world)[[23, 14]], ramp.sample([21.0, 35.0]));
    Ok(())
}

#[test]
fn rock_is_bare_and_boulders_lie_on_the_scree() -> Result<(), Error> {
    let world = World::new(&covered("{ kind = 'x', amplitude = 0.7, offset = 100 }")?.build()?)?;
    let [rock, scree] = ["rock", "scree"].map(|name| world.output(name).unwrap());
    let region = Region::chunk([0, 0], 100, 9.0)?;
    let chunk = chunk(&world, region, ChunkParams::default().plants(false));
    let bare = (0..101 * 101).filter(|n| rock.sample(region.position([n % 101, n / 101])) > 0.8);
    assert!(
        bare.inspect(|&n| assert_eq!(world.biomes()[chunk.maps().biome(n)].name(), "rock")).count()
            > 500
    );

    let mut boulders = Vec::new();
    world.instances(
        Aabb::new([0.0; 2], [900.0; 2])?,
        &world,
        &mut boulders,
        &mut Context::new(),
    )?;
    let on_scree =
        boulders.iter().filter(|one| scree.sample([one.position[0], one.position[2]]) > 0.2);
    assert!(boulders.len() > 500 && on_scree.count() > boulders.len() * 9 / 10);
    Ok(())
}

#[test]
fn a_planet_has_them_in_its_patches_and_on_its_map() -> Result<(), Error> {
    let land = "{ kind = 'perlin', wavelength = 1500, amplitude = 1100, offset = 1000 }";
    let world = World::new(&covered(land)?.set("planet.radius", "5000")?.build()?)?;
    let region = Region::new([-20, -15], [40, 30], 31.0)?;
    let (map, land) = (heights(&world, region), world.layer("land").unwrap());
    let places = (0..1200).step_by(7).map(|n| [n % 40, n / 40]);
    assert!(places.clone().all(|at| map[at] == world.height_at(region.position(at))));
    assert!(places.filter(|&at| map[at] != land.sample(region.position(at))).count() > 80);

    let tile = cuesta::noise::CubeTile::new(cuesta::noise::CubeFace::ALL[0], 3, [3, 4])?;
    let patch = node(&world, tile, ChunkParams::default().plants(false));
    let biomes = Vec::from_iter((0..patch.maps().heights().len()).map(|n| patch.maps().biome(n)));
    assert!((0..3).all(|biome| biomes.contains(&biome)));
    Ok(())
}

#[test]
fn a_chunk_with_its_cover_reads_the_ground_little_more_than_once() -> Result<(), Error> {
    let reads = Arc::new(AtomicUsize::new(0));
    let counter = reads.clone();
    let land = from_fn(move |[x, _]: [f64; 2]| {
        counter.fetch_add(1, Ordering::Relaxed);
        0.7 * x as f32 + 100.0
    });
    let recipe = covered("{ kind = 'input' }")?.set("layers.crags", BOTH)?.build()?;
    let world = World::builder(&recipe).noise("land", land).build()?;
    chunk(&world, Region::chunk([0, 0], 128, 2.0)?, ChunkParams::default().plants(false));
    assert!(reads.load(Ordering::Relaxed) < 131 * 131 * 103 / 100, "{reads:?}");
    Ok(())
}

#[test]
fn a_mountain_river_keeps_its_bed_and_its_banks() -> Result<(), Error> {
    let plain = World::new(&draft("rivers").build()?)?;
    let rocky = World::new(&draft("rivers").set("terrain.finish", BOTH)?.build()?)?;
    let (region, params) =
        (Region::new([2900, 3520], [200, 300], 2.0)?, ChunkParams::default().plants(false));
    let (before, after) = (chunk(&plain, region, params), chunk(&rocky, region, params));
    let (old, new) = (before.maps(), after.maps());
    assert_eq!((new.water(), new.currents()), (old.water(), old.currents()));
    assert_eq!(new.heights()[150 * 200 + 20], rocky.height_at(region.position([20, 150])));

    let moved = |n: usize| (new.heights()[n] - old.heights()[n]).abs();
    let wet = Vec::from_iter((200 * 8..200 * 292).filter(|&n| old.water()[n] > 0.0));
    assert!(wet.len() > 200 && (0..60_000).filter(|&n| moved(n) > 1.0).count() > 10_000);
    for n in wet {
        assert_eq!(moved(n), 0.0);
        for beside in
            [n - 3, n + 3, n - 600, n + 600].into_iter().filter(|_| (3..197).contains(&(n % 200)))
        {
            assert!(moved(beside) < 0.05, "{} m", moved(beside));
        }
    }
    Ok(())
}

#[test]
fn probes_wait_for_no_tile_and_are_exact_once_their_ground_is_prefetched() -> Result<(), Error> {
    let world = World::new(&draft("rivers").set("terrain.finish", BOTH)?.build()?)?;
    let points = Vec::from_iter((0..9).map(|n| [5900.0 + 4.0 * f64::from(n), 0.0, 7100.0]));
    let (mut tried, mut exact, mut cx) = (Probes::new(), Probes::new(), Context::new());
    world.try_probe(&points, &mut tried, &mut cx)?;
    assert!(tried.iter().all(|probe| probe.is_none()));
    world.prefetch([5916.0, 7100.0], 20.0, &mut cx)?;
    world.try_probe(&points, &mut tried, &mut cx)?;
    world.probe(&points, &mut exact, &mut cx)?;
    assert!(tried.iter().zip(exact.iter()).all(|(a, b)| a.unwrap().ground == b.unwrap().ground));
    Ok(())
}

/// Each is read at the nodes of the next, so all their scratch is on the stack at once.
#[test]
fn the_deepest_nesting_fits_a_threads_stack() -> Result<(), Error> {
    let nested = |depth| {
        let land = "{ kind = 'perlin', wavelength = 900, amplitude = 900 }";
        let layer = (0..depth).fold(String::from(land), |inner, _| {
            format!("{{ kind = 'outcrops', source = 0, guide = {inner} }}")
        });
        planet(9000.0, &format!("layers.a = {layer}"))
    };
    let deepest = (1..).take_while(|&depth| nested(depth).is_ok()).last().unwrap();
    let world = World::new(&nested(deepest)?)?;
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    assert!(
        deepest >= 4
            && thread
                .spawn(move || world.height_at([40.0, 70.0]))
                .unwrap()
                .join()
                .unwrap()
                .is_finite()
    );
    Ok(())
}

#[test]
fn the_coast_stays_unless_shores_are_turned_off() -> Result<(), Error> {
    let draft = covered("{ kind = 'x', amplitude = 0.8 }")?;
    let coast = Region::new([-1, 0], [3, 300], 6.0)?;
    let is_straight = |draft: Draft| {
        let map = heights(&World::new(&draft.build()?)?, coast);
        Ok::<_, Error>(map.rows().all(|row| row[0] < 0.0 && row[1] == 0.0 && row[2] > 0.0))
    };
    assert!(
        is_straight(draft.clone())? && !is_straight(draft.set("layers.crags.shores", "false")?)?
    );
    Ok(())
}

#[test]
fn faults_are_refused_at_their_keys() {
    assert_refused(&[
        ("layers.b = { kind = 'outcrops' }", "layers.b.source", "missing"),
        ("layers.b = { kind = 'outcrops', source = 'a', dip = 80 }", "layers.b.dip", "0 to 45"),
        (
            "layers.b = { kind = 'gullies', source = 'a', spacng = 8 }",
            "layers.b.spacng",
            "`spacing`",
        ),
        ("layers.b = { kind = 'gullies', source = 'a', mask = 'b' }", "layers.b.mask", "cycle"),
        (
            "climate.moisture = { kind = 'output', name = 'scree' }",
            "climate.moisture.name",
            "`outcrops`",
        ),
        (
            "rivers = {}\nlayers.b = { kind = 'outcrops', source = { kind = 'output', name = 'ground' }, size = 90 }",
            "layers.b.size",
            "at most 5000 m",
        ),
    ]);
}
