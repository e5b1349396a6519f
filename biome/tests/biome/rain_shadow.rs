use cuesta_biome::RainShadowParams;
use cuesta_biome::noise::{Batch, NoiseFn, Perlin, Seed, constant, from_fn};
use std::sync::atomic::{AtomicUsize, Ordering};

/// It is 2 km high, and its feet are 10 km either side of its crest.
fn ridge(from_crest: f64) -> f32 {
    if from_crest.abs() < 1e4 { (2000.0 - 0.2 * from_crest.abs()) as f32 } else { 0.0 }
}

fn mountains() -> impl NoiseFn<2> {
    Perlin::new(Seed::new(5), 30_000.0).unwrap().fbm(4).unwrap().scale(2500.0)
}

#[test]
fn the_windward_foot_of_a_ridge_gets_several_times_the_lees_rain_in_any_wind() {
    for degrees in [0_f64, 37.0, 90.0, 180.0, -120.0] {
        let (south, east) = libm::sincos(degrees.to_radians());
        let ground = from_fn(move |[x, z]: [f64; 2]| ridge(x * east + z * south));
        let rain = RainShadowParams::default().direction(degrees.to_radians()).build(ground, None);
        let rain = rain.unwrap();
        let downwind = |metres: f64| rain.sample([metres * east, metres * south]);
        assert!(downwind(-1e4) > 1.5 && downwind(-1e4) > 5.0 * downwind(1e4), "{degrees}");
        // The shadow fades with distance, and level ground beyond the reach has the usual rain.
        assert!(downwind(2e4) < downwind(5e4) && downwind(5e4) < 0.8, "{degrees}");
        assert!([-3e4, 8e4].iter().all(|&far| (downwind(far) - 1.0).abs() < 1e-6), "{degrees}");
    }
}

#[test]
fn a_ridge_along_the_wind_or_under_the_sea_casts_no_shadow() {
    let params = RainShadowParams::default();
    let along = params.build(from_fn(|[_, z]: [f64; 2]| ridge(z)), None).unwrap();
    let drowned = params.build(from_fn(|[x, _]: [f64; 2]| ridge(x)), Some(2000.0)).unwrap();
    for at in [[-1e4; 2], [0.0; 2], [1e4; 2]] {
        assert!((along.sample(at) - 1.0).abs() < 1e-6 && (drowned.sample(at) - 1.0).abs() < 1e-6);
    }
}

#[test]
fn grids_and_lists_have_the_bits_of_their_points_near_and_far() {
    let rain = RainShadowParams::default().direction(0.6).build(mountains(), Some(0.0)).unwrap();
    for (origin, spacing) in [(-300.0, 20.0), (-2e4, 1700.0), (1e9, 9000.0), (0.0, 1e7)] {
        let axis = |len: u32| Vec::from_iter((0..len).map(|n| origin + f64::from(n) * spacing));
        let (xs, zs) = (axis(21), axis(18));
        let grid = Batch::grid([&xs, &zs]);
        let points: Vec<_> = grid.iter().collect();
        let expected: Vec<_> = points.iter().map(|&point| rain.sample(point)).collect();
        assert!(expected.iter().all(|&value| rain.bounds().contains(value)));
        assert!(expected.iter().any(|&value| value != expected[0]));
        for batch in [grid, Batch::points(&points)] {
            let mut found = vec![f32::NAN; points.len()];
            rain.fill(batch, &mut found);
            assert_eq!(found, expected, "{spacing}");
        }
    }
    assert!(rain.bounds().contains(rain.sample([f64::NAN, f64::INFINITY])));
    rain.fill(Batch::points(&[]), &mut []);
}

#[test]
fn it_has_no_steps() {
    let rain = RainShadowParams::default().direction(2.0).build(mountains(), None).unwrap();
    let points: Vec<_> = (0..4000).map(|n| [f64::from(n) * 20.0, f64::from(n) * 15.0]).collect();
    let mut found = vec![0.0; points.len()];
    rain.fill(Batch::points(&points), &mut found);
    // A step is a hundredth of a cell, and the whole range is 3.
    assert!(found.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.03));
    assert!(found.iter().any(|&rain| rain > 1.5) && found.iter().any(|&rain| rain < 0.5));
}

#[test]
fn a_chunk_reads_little_of_the_ground_and_a_far_view_none() {
    let count = AtomicUsize::new(0);
    let ground = from_fn(|[x, _]: [f64; 2]| {
        count.fetch_add(1, Ordering::Relaxed);
        ridge(x)
    });
    let rain = RainShadowParams::default().direction(0.3).build(ground, None).unwrap();
    let read = |spacing: f64| {
        let axis: Vec<_> = (0..129).map(|n| f64::from(n - 64) * spacing).collect();
        rain.fill(Batch::grid([&axis, &axis]).with_footprint(spacing), &mut [0.0; 129 * 129]);
        count.swap(0, Ordering::Relaxed)
    };
    assert!(read(2.0) <= 200 && read(200.0) < 1000);
    assert!(read(2500.0) < 8 * 129 * 129);
    assert_eq!(read(10_000.0), 0);
}

#[test]
fn bad_settings_are_refused_by_name() {
    let usual = RainShadowParams::default();
    for (params, sea_level, name) in [
        (usual.direction(7.0), None, "direction"),
        (usual.reach(0.0), None, "reach"),
        (usual.barrier(f32::NAN), None, "barrier"),
        (usual, Some(f32::INFINITY), "sea_level"),
    ] {
        assert_eq!(params.build(constant(0.0), sea_level).unwrap_err().name(), name);
    }
}
