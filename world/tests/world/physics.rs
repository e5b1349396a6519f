use crate::{apart, planet, preset, recipe};
use approx::assert_abs_diff_eq;
use cuesta::noise::{direction_at, from_fn};
use cuesta::{Error, Seed, World};

#[test]
fn a_ray_meets_a_tilted_plane_where_geometry_says() -> Result<(), Error> {
    let world = World::builder(&recipe("layers.a.kind = 'input'")?)
        .noise("a", from_fn(|[x, _]| x as f32 * 0.75))
        .build()?;
    let below = world.ground([8.0, 99.0, 5.0])?;
    assert_eq!(
        (below.position, below.normal, below.height),
        ([8.0, 6.0, 5.0], [-0.6, 0.8, 0.0], 6.0)
    );

    let cast = |way: [f64; 3], range| world.cast([0.0, 70.0, 0.0], way, range).unwrap();
    assert_abs_diff_eq!(
        cast([2.0, -2.0, 1.0], 1e3).unwrap().position[..],
        [40.0, 30.0, 20.0][..],
        epsilon = 1e-4
    );
    assert!(cast([2.0, -2.0, 1.0], 59.9).is_none() && cast([2.0, -2.0, 1.0], 60.1).is_some());
    assert!(cast([-1.0, 0.0, 0.0], 1e12).is_none());
    assert_eq!(world.cast([8.0, -50.0, 5.0], [1.0, 0.0, 0.0], 0.0)?, Some(below));
    Ok(())
}

#[test]
fn a_ray_from_orbit_meets_a_ball_where_geometry_says() -> Result<(), Error> {
    let world = World::new(&planet(6_371e3, "layers.a = { kind = 'constant', value = 50 }")?)?;
    let (surface, aside) = (6_371_050.0, 4e6);
    let hit = world.cast([aside, 0.0, 2e7], [0.0, 0.0, -1.0], 1e8)?.unwrap();
    assert!(apart(hit.position, [aside, 0.0, (surface * surface - aside * aside).sqrt()]) < 2e-3);
    assert!(apart(hit.normal.map(f64::from), hit.position.map(|part| part / surface)) < 1e-6);
    assert!(world.cast([surface + 1.0, 0.0, 2e7], [0.0, 0.0, -1.0], 1e8)?.is_none());
    assert_eq!(world.ground([0.0, -1.0, 0.0])?.normal.map(f32::round), [0.0, -1.0, 0.0]);
    Ok(())
}

#[test]
fn on_rough_ground_a_ray_stops_at_the_first_hill_that_a_fine_search_finds() -> Result<(), Error> {
    let (mut stream, mut hits) = (Seed::new(1).stream(), 0);
    for world in ["forest", "asteroid"].map(preset) {
        let altitude = |point: [f64; 3]| {
            world.radius().map_or(point[1], |radius| apart(point, [0.0; 3]) - radius)
        };
        for _ in 0..12 {
            let [start, way] =
                [(); 2].map(|()| direction_at(stream.fraction() - 0.7, stream.fraction() * 6.3));
            let ground = world.ground(start.map(|part| part * 900.0))?;
            let origin = [0, 1, 2].map(|a| ground.position[a] + 8.0 * f64::from(ground.normal[a]));
            let mut along =
                (0..1000).map(|step| [0, 1, 2].map(|a| origin[a] + way[a] * f64::from(step) * 0.1));
            let expected =
                along.find(|&point| altitude(point) <= world.ground(point).unwrap().height.into());
            let found = world.cast(origin, way, 99.9)?;
            assert_eq!(found.is_some(), expected.is_some());
            hits += found
                .zip(expected)
                .inspect(|(found, expected)| assert!(apart(found.position, *expected) < 0.3))
                .iter()
                .count();
        }
    }
    assert!(hits > 8);
    Ok(())
}

#[test]
fn bad_points_and_rays_are_named() {
    let (world, nan) = (preset("asteroid"), [f64::NAN, 0.0, 0.0]);
    assert!(
        [nan, [0.0; 3], [1e13, 0.0, 0.0]].iter().all(|&point| world
            .ground(point)
            .unwrap_err()
            .name()
            == "point")
    );
    for (origin, way, range, name) in [
        (nan, [1.0; 3], 1.0, "origin"),
        ([1e4; 3], [0.0; 3], 1.0, "direction"),
        ([1e4; 3], [1.0; 3], f64::INFINITY, "range"),
    ] {
        assert_eq!(world.cast(origin, way, range).unwrap_err().name(), name);
    }
}
