use crate::{assert_refused, chunk, draft, heights};
use cuesta::erosion::Cache;
use cuesta::heightfield::Region;
use cuesta::{ChunkParams, Error, World};

fn rivers(cache: &Cache) -> World {
    World::builder(&draft("rivers").build().unwrap()).cache(cache).build().unwrap()
}

#[test]
fn a_close_chunk_carries_the_water_current_and_line_of_a_river_that_a_coarse_one_shows()
-> Result<(), Error> {
    let world = rivers(&Cache::new(256 << 20));
    let coarse = world.courses(Region::chunk([0, 0], 64, 500.0)?)?.unwrap();
    let stations = coarse.iter().flat_map(|course| course.points().iter().zip(course.discharges()));
    let (&[x, _, z], _) =
        stations.filter(|(point, _)| point[1] > 60.0).max_by(|a, b| a.1.total_cmp(b.1)).unwrap();

    let region = Region::new([x, z].map(|metres| (metres / 3.0) as i64 - 250), [501; 2], 3.0)?;
    let close = chunk(&world, region, ChunkParams::default());
    let (maps, mut checked) = (close.maps(), 0);
    for (link, &width) in
        close.courses().iter().flat_map(|course| course.points().windows(2).zip(course.widths()))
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
        ("planet.radius = 1000\n[rivers]", "rivers", "planet"),
        ("agents = [{ kind = 'erode' }]", "agents.0.kind", "[rivers]"),
    ]);
}
