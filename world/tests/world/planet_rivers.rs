//! `[rivers]` on a planet, through patches, probes and maps.

use crate::{node, planet};
use cuesta::erosion::{Cache, River};
use cuesta::heightfield::Context;
use cuesta::noise::{CubeFace, CubeTile, direction_at};
use cuesta::{ChunkParams, Error, ErrorKind, Probes, Recipe, World};
use glam::{DVec3, Vec3};
use std::collections::BTreeMap;

const RADIUS: f64 = 3000.0;

fn recipe(rest: &str) -> Result<Recipe, Error> {
    let land = "layers.a = { kind = 'perlin', wavelength = 3000, octaves = 7, amplitude = 150, offset = 200 }";
    planet(RADIUS, &format!("{land}\nlod = {{ cells = 16, spacing = 2 }}\n{rest}"))
}

fn wet_planet(cache: &Cache) -> Result<World, Error> {
    let rivers = "rivers = { river_catchment = 1e5, river_width = 12, lakes = 0 }";
    World::builder(&recipe(rivers)?).cache(cache).build()
}

fn direction([x, _, z]: [f64; 3]) -> DVec3 {
    direction_at(-z / RADIUS, x / RADIUS).into()
}

/// The middle of the largest river that the map shows.
fn midstream(world: &World) -> Result<[f64; 2], Error> {
    let rivers = world.with_footprint(64.0).rivers_in(world.region())?;
    let longest = rivers.iter().map(River::points).max_by_key(|points| points.len()).unwrap();
    let [x, _, z] = longest[longest.len() / 2];
    Ok([x, z])
}

#[test]
fn patches_and_probes_agree_on_a_rivers_line_surface_and_current() -> Result<(), Error> {
    let (world, mut cx) = (wet_planet(&Cache::new(64 << 20))?, Context::new());
    let river = world.nearest_river(midstream(&world)?, 100.0)?.unwrap();
    let tile = CubeTile::containing(direction(river.position), world.tree().depth())?;
    let patch = node(&world, tile, ChunkParams::default());
    assert!(patch.maps().water().iter().any(|&depth| depth > 0.2));

    let mut probes = Probes::new();
    let links: Vec<_> = patch.rivers().iter().flat_map(|river| river.points().windows(2)).collect();
    assert!(!links.is_empty());
    for link in links {
        let [from, to] = [link[0], link[1]].map(direction);
        assert!(tile.contains(from));
        world.probe(&[from.into()], &mut probes, &mut cx)?;
        let probe = probes.get(0).unwrap();
        assert!((f64::from(probe.water_surface.unwrap()) - link[0][1]).abs() < 0.1);
        assert!(Vec3::from(probe.current).as_dvec3().dot((to - from).normalize()) > 0.8);
        assert!(probe.speed > 0.0);
    }
    Ok(())
}

#[test]
fn a_probe_that_must_not_wait_answers_once_the_ground_is_prefetched_even_at_a_pole()
-> Result<(), Error> {
    let (world, mut probes, mut cx) =
        (wet_planet(&Cache::new(64 << 20))?, Probes::new(), Context::new());
    // These lie on every side of the north pole, within 300 m of it.
    let points: Vec<[f64; 3]> = (0..12).map(|n| direction_at(1.48, f64::from(n) * 0.5)).collect();
    world.try_probe(&points, &mut probes, &mut cx)?;
    assert!(probes.iter().all(|probe| probe.is_none()));

    world.prefetch([0.0, -RADIUS * std::f64::consts::FRAC_PI_2], 300.0, &mut cx)?;
    world.try_probe(&points, &mut probes, &mut cx)?;
    for (probe, &point) in probes.iter().zip(&points) {
        assert_eq!(probe.unwrap().ground, world.ground(point)?);
    }
    Ok(())
}

#[test]
fn patches_share_their_edges_to_the_bit_in_any_order_and_with_any_cache() -> Result<(), Error> {
    let faces = CubeFace::ALL.map(|face| CubeTile::new(face, 0, [0; 2]).unwrap());
    let mut tiles: Vec<CubeTile> = faces.iter().flat_map(|face| face.children().unwrap()).collect();
    // The height and the depth of water, by the bits of each vertex's direction.
    let (mut known, mut directions, mut matches) = (BTreeMap::new(), vec![[0.0; 3]; 17 * 17], 0);
    for bytes in [64 << 20, 0] {
        // These cells are wide enough for such large patches to show rivers.
        let recipe =
            recipe("rivers = { cell_size = 100, river_catchment = 1e5, river_width = 12 }")?;
        let world = World::builder(&recipe).cache(&Cache::new(bytes)).build()?;
        for &tile in &tiles {
            let patch = node(&world, tile, ChunkParams::default());
            tile.lattice(16, 0, &mut directions)?;
            let values = patch.maps().heights().iter().zip(patch.maps().water());
            for (direction, (&height, &depth)) in directions.iter().zip(values) {
                if let Some(before) = known.insert(direction.map(f64::to_bits), (height, depth)) {
                    assert_eq!(before, (height, depth));
                    matches += 1;
                }
            }
        }
        tiles.reverse();
    }
    // Every vertex is met twice, and those on an edge more often.
    assert_eq!(matches, 2 * 24 * 17 * 17 - (6 * 32 * 32 + 2));
    assert!(known.values().any(|&(_, depth)| depth > 0.0));
    Ok(())
}

#[test]
fn building_can_be_cancelled_and_what_does_not_apply_is_named() -> Result<(), Error> {
    let cancel = std::sync::atomic::AtomicBool::new(true);
    let built =
        World::builder(&recipe("[rivers]")?).build_with(&mut Context::new().with_cancel(&cancel));
    assert_eq!(built.unwrap_err().kind(), ErrorKind::Cancelled);

    let warnings = |keys: &str| Ok::<_, Error>(World::new(&recipe(keys)?)?.warnings().join(""));
    assert!(warnings("rivers = { basin_size = 9000, cell_size = 200 }")?.contains("basin_size"));
    assert_eq!(warnings("rivers.cell_size = 200")?, "");

    let tiny =
        "version = 2\nplanet.radius = 9\nterrain = { height = 0, range = [-1, 1] }\n[rivers]";
    let error = Recipe::from_toml("tiny", tiny).unwrap_err().to_string();
    assert!(error.contains("planet.radius") && error.contains("at least 16"), "{error}");
    Ok(())
}
