use crate::patches::watertight_chunks;
use crate::{assert_refused, chunk, draft, heights};
use cuesta::erosion::Cache;
use cuesta::heightfield::{Grid, Region};
use cuesta::noise::Batch;
use cuesta::{ChunkParams, Error, World};

fn rivers(cache: &Cache) -> World {
    World::builder(&draft("rivers").build().unwrap()).cache(cache).build().unwrap()
}

/// A point inland on the largest river that a coarse region shows.
fn on_a_large_river(world: &World) -> Result<[f64; 3], Error> {
    let coarse = world.rivers_in(Region::chunk([0, 0], 64, 500.0)?)?;
    let stations = coarse.iter().flat_map(|course| course.points().iter().zip(course.discharges()));
    Ok(*stations.filter(|(point, _)| point[1] > 60.0).max_by(|a, b| a.1.total_cmp(b.1)).unwrap().0)
}

#[test]
fn the_quadtree_is_watertight_and_shows_water_on_every_level() -> Result<(), Error> {
    let draft = draft("rivers").set("lod", "{ cells = 8, spacing = 2, range = 3000 }")?;
    let world = World::new(&draft.build()?)?;
    let [x, _, z] = on_a_large_river(&world)?;
    let chunks = watertight_chunks(&world, [x + 140.0, z], 2500.0)?;
    let wet = chunks.iter().filter(|chunk| chunk.maps().water().iter().any(|&depth| depth > 0.0));
    let rows = wet.map(|chunk| chunk.mesh().positions());
    let mut spacings: Vec<_> = rows.map(|row| (row[1][0] - row[0][0]) as u32).collect();
    spacings.sort_unstable();
    spacings.dedup();
    assert!(spacings.starts_with(&[2, 4, 8, 16, 32, 64]), "{spacings:?}");
    Ok(())
}

#[test]
fn a_large_river_and_its_valley_stay_in_place_on_every_level() -> Result<(), Error> {
    let world = rivers(&Cache::new(256 << 20));
    let [x, level, z] = on_a_large_river(&world)?;
    let around = Region::new([x, z].map(|metres| (metres / 100.0) as i64 - 10), [21; 2], 100.0)?;
    let mut coarser: Option<Vec<f32>> = None;
    for spacing in (0..10).rev().map(|level| f64::from(1 << level)) {
        let [ground, depth] = ["ground", "water"].map(|name| {
            let mut out = [0.0];
            world
                .output(name)
                .unwrap()
                .fill(Batch::points(&[[x, z]]).with_footprint(spacing), &mut out);
            out[0]
        });
        assert!(depth > 0.0 && (f64::from(ground + depth) - level).abs() < 0.05, "at {spacing} m");

        let mut valley = Grid::filled(around.size(), 0.0)?;
        around.fill(&world.output("ground").unwrap(), spacing, valley.view_mut());
        let valley = valley.into_inner();
        for coarser in coarser.replace(valley.clone()).iter() {
            let moved =
                coarser.iter().zip(&valley).map(|(a, b)| (a - b).abs()).sum::<f32>() / 441.0;
            assert!(f64::from(moved) < 0.02 * spacing + 0.05, "{moved} m at {spacing} m");
        }
    }
    Ok(())
}

#[test]
fn the_preset_is_about_as_high_from_any_distance() -> Result<(), Error> {
    let world = rivers(&Cache::new(256 << 20));
    let mean = |spacing: f64| {
        let region = Region::new([-48; 2], [96; 2], spacing)?;
        Ok::<_, Error>(heights(&world, region).into_inner().iter().sum::<f32>() / (96.0 * 96.0))
    };
    let near = mean(12e3)?;
    for spacing in [25e3, 60e3, 150e3, 1e6] {
        assert!((0.6..1.5).contains(&(mean(spacing)? / near)), "{} m, not {near}", mean(spacing)?);
    }
    Ok(())
}

#[test]
fn a_close_chunk_carries_the_water_current_and_line_of_a_river_that_a_coarse_one_shows()
-> Result<(), Error> {
    let world = rivers(&Cache::new(256 << 20));
    let [x, _, z] = on_a_large_river(&world)?;

    let region = Region::new([x, z].map(|metres| (metres / 3.0) as i64 - 250), [501; 2], 3.0)?;
    let close = chunk(&world, region, ChunkParams::default());
    let (maps, mut checked) = (close.maps(), 0);
    for (link, &width) in
        close.rivers().iter().flat_map(|course| course.points().windows(2).zip(course.widths()))
    {
        let ([x, y, z], [next_x, _, next_z]) = (link[0], link[1]);
        let Some(([column, row], _)) = region.cell_at([x, z]).filter(|_| width > 12.0) else {
            continue;
        };
        let at = row * 501 + column;
        let [east, south] = maps.currents()[at].map(f64::from);
        assert!(
            maps.water()[at] > 0.0
                && (f64::from(maps.heights()[at] + maps.water()[at]) - y).abs() < 0.5
        );
        assert!(east * (next_x - x) + south * (next_z - z) > 0.0);
        checked += 1;
    }
    assert!(checked > 20, "{checked}");
    let depth = world.output("water").unwrap();
    assert!(
        !close.instances().is_empty()
            && close
                .instances()
                .iter()
                .all(|tree| depth.sample([tree.position[0], tree.position[2]]) == 0.0)
    );
    Ok(())
}

#[test]
fn a_coarse_chunk_is_cheap_and_bare_and_the_cache_changes_nothing() -> Result<(), Error> {
    let (large, tiny, region) =
        (Cache::new(1 << 30), Cache::new(100_000), Region::chunk([-1, 780], 64, 2000.0)?);
    let built = chunk(&rivers(&large), region, ChunkParams::default());
    // Its 16,000 km² at full detail would be hundreds of megabytes.
    assert!(
        built.instances().is_empty() && (1..20 << 20).contains(&large.bytes()),
        "{}",
        large.bytes()
    );
    assert!(
        heights(&rivers(&tiny), region).into_inner() == built.maps().heights()
            && tiny.bytes() <= 100_000
    );
    Ok(())
}

#[test]
fn faults_are_named_where_they_are_written() {
    assert_refused(&[
        ("rivers.meanders = 7", "rivers.meanders", "1.5"),
        ("map.extent = 100\n[rivers]", "rivers", "bounded map"),
        ("planet.radius = 1000\nrivers.meanders = 7", "rivers.meanders", "1.5"),
        ("agents = [{ kind = 'erode' }]", "agents.0.kind", "[rivers]"),
    ]);
}
