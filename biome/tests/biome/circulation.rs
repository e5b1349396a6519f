use cuesta_biome::heightfield::Context;
use cuesta_biome::noise::{
    Batch, ErrorKind, NoiseFn, Perlin, Seed, constant, direction_at, from_fn, latitude_longitude,
};
use cuesta_biome::{Circulation, CirculationParams, ClimateParams, PlanetClimate, Seasons};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex};

const EARTH: f64 = 6.371e6;
const SEA: f32 = -3000.0;

fn solver(rows: usize, climate: ClimateParams) -> Circulation {
    CirculationParams::default().rows(rows).climate(climate).build().unwrap()
}

/// The ground whose height at each latitude and longitude, in degrees, is `height`.
fn ground(height: impl Fn(f64, f64) -> f32 + Send + Sync) -> impl NoiseFn<3> {
    from_fn(move |point: [f64; 3]| {
        let [north, east] = latitude_longitude(point).map(f64::to_degrees);
        height(north, east)
    })
}

fn solve(rows: usize, height: impl Fn(f64, f64) -> f32 + Send + Sync) -> PlanetClimate {
    let solver = solver(rows, ClimateParams::default());
    solver.solve(&ground(height), EARTH, 0.0, &mut Context::new()).unwrap()
}

fn point(north: f64, east: f64) -> [f64; 3] {
    direction_at(north.to_radians(), east.to_radians())
}

fn at(climate: &PlanetClimate, north: f64, east: f64) -> Seasons {
    climate.at(point(north, east), 0.0)
}

fn numbers(seasons: Seasons) -> [f32; 4] {
    let ([a, b], [c, d]) = (seasons.temperatures(), seasons.half_years());
    [a, b, c, d]
}

/// A low continent from 45° west to 45° east, and from 10° south to 70° north.
fn slab(north: f64, east: f64) -> f32 {
    if east.abs() < 45.0 && (-10.0..70.0).contains(&north) { 100.0 } else { SEA }
}

static SLAB: LazyLock<PlanetClimate> = LazyLock::new(|| solve(45, slab));

#[test]
fn an_ocean_planet_has_earths_belts_and_its_hemispheres_mirror_each_other() {
    let ocean = solve(36, |_, _| SEA);
    let rain = |north| at(&ocean, north, 10.0).precipitation();
    assert!(rain(0.0) > 2.0 * rain(25.0) && rain(50.0) > 1.2 * rain(25.0));
    assert!(rain(50.0) > 2.0 * rain(85.0));
    // The rain belt follows the sun.
    let [january, july] = at(&ocean, 12.0, 0.0).half_years();
    assert!(july > 1.5 * january);
    for north in [7.0, 33.0, 61.0, 88.0] {
        let ([a, b, c, d], south) = (numbers(at(&ocean, north, 20.0)), at(&ocean, -north, -131.0));
        for (one, other) in [b, a, d, c].into_iter().zip(numbers(south)) {
            assert!((one - other).abs() < 0.1 + 0.01 * one.abs(), "{north}: {one} and {other}");
        }
    }
}

#[test]
fn a_range_shelters_its_east_in_the_westerlies_and_its_west_in_the_trades() {
    // A strip of land from pole to pole, with or without a range 3 km high along its middle.
    let strip = |crest: f64| {
        solve(90, move |north, east| match east.abs() * libm::cos(north.to_radians()) {
            off @ ..8.0 => (50.0 + crest * (1.0 - off / 4.0).abs() * f64::from(off < 4.0)) as f32,
            _ => SEA,
        })
    };
    let west_over_east = |climate: &PlanetClimate, north: f64| {
        let foot = 3.5 / libm::cos(north.to_radians());
        at(climate, north, -foot).precipitation() / at(climate, north, foot).precipitation()
    };
    let (range, plain) = (strip(3000.0), strip(0.0));
    for hemisphere in [1.0, -1.0] {
        let ratios = |north| [&range, &plain].map(|c| west_over_east(c, hemisphere * north));
        let ([westerlies, level], [trades, tropical]) = (ratios(48.0), ratios(14.0));
        assert!(westerlies > 3.0 && westerlies > 2.5 * level, "{westerlies} against {level}");
        assert!(trades < 0.5 && trades < 0.6 * tropical, "{trades} against {tropical}");
    }
}

#[test]
fn a_continent_has_a_desert_a_monsoon_and_a_mediterranean_coast_where_earths_have_them() {
    let class = |north, east| at(&SLAB, north, east).koppen().name();
    assert_eq!(class(24.0, -40.0), "BWh");
    assert_eq!(class(24.0, -15.0), "BWh");
    assert!(class(0.0, 20.0).starts_with('A'));
    assert!(class(28.0, 43.0).starts_with('C'));
    assert!(class(55.0, 10.0).starts_with('D'));
    // The east coast has its rain in summer, and the west coast in winter.
    assert!(at(&SLAB, 30.0, 43.0).summer_rain() > 0.6);
    assert!(at(&SLAB, 37.0, -43.0).summer_rain() < 0.4);
    let runoff = |north, east| SLAB.runoff().sample(point(north, east));
    assert!(runoff(24.0, -15.0) < 0.005 && runoff(0.0, 40.0) > 0.5);
}

#[test]
fn seasons_grow_harsher_and_rain_scarcer_away_from_the_windward_coast() {
    let [sea, coast, interior] = [-90.0, -43.0, 15.0].map(|east| at(&SLAB, 50.0, east));
    let range = |seasons: Seasons| seasons.summer() - seasons.winter();
    // In the Atlantic it is about 7 °C, in Ireland 10 and in Kazakhstan 36.
    assert!(range(sea) < 10.0 && range(coast) < 20.0 && range(interior) > 30.0);
    assert!(coast.precipitation() > 1.5 * interior.precipitation());
}

#[test]
fn temperature_falls_with_the_true_height_and_the_sea_has_its_surfaces() {
    let [deep, shore, peak] = [-900.0, 0.0, 2000.0].map(|h| SLAB.at(point(40.0, 3.0), h));
    assert_eq!(deep, shore);
    assert!((shore.summer() - peak.summer() - 13.0).abs() < 1e-3);
    assert!((shore.winter() - peak.winter() - 13.0).abs() < 1e-3);
}

#[test]
fn moving_the_land_across_the_date_line_only_moves_the_climate() {
    let moved = solve(45, |north, east| slab(north, (east + 380.0) % 360.0 - 180.0));
    for (north, east) in (0..200).map(|n| (f64::from(n) * 0.9 - 90.0, f64::from(n * 37 % 120 - 60)))
    {
        let (here, there) = (at(&SLAB, north, east), at(&moved, north, east + 160.0));
        for (one, other) in numbers(here).into_iter().zip(numbers(there)) {
            assert!((one - other).abs() < 0.02 + 0.002 * one.abs(), "{north}, {east}");
        }
    }
}

#[test]
fn no_cell_pole_or_date_line_leaves_a_step_or_a_crease() {
    let noise = Perlin::<3>::new(Seed::new(4), 4e6).unwrap().fbm(3).unwrap().scale(5000.0);
    let solved =
        solver(30, ClimateParams::default()).solve(&noise, EARTH, 0.0, &mut Context::new());
    let climate = solved.unwrap();
    // Great circles: over both poles, along the equator, and askew. A step is a sixtieth of a cell.
    for [u, v] in
        [[(90.0, 0.0), (0.0, 31.0)], [(0.0, 0.0), (0.0, 90.0)], [(50.0, 180.0), (0.0, 90.0)]]
    {
        let (u, v) = (point(u.0, u.1), point(v.0, v.1));
        let along = |step: i32| {
            let (sin, cos) = libm::sincos((f64::from(step) * 0.1).to_radians());
            numbers(climate.at([0, 1, 2].map(|a| u[a] * cos + v[a] * sin), 0.0))
        };
        let path: Vec<_> = (-5..3605).map(along).collect();
        for n in 0..4 {
            let slopes: Vec<_> = path.windows(2).map(|pair| pair[1][n] - pair[0][n]).collect();
            let largest =
                |values: Vec<f32>| values.into_iter().map(f32::abs).max_by(f32::total_cmp);
            let bend = largest(slopes.windows(2).map(|pair| pair[1] - pair[0]).collect());
            // Straight lines between the cells would bend by about as much as they slope.
            assert!(bend.unwrap() < 0.1 * largest(slopes).unwrap(), "quantity {n}");
        }
    }
}

#[test]
fn a_batch_has_the_bits_of_its_points_and_any_vector_has_a_climate() {
    let mut points: Vec<_> =
        (0..150).map(|n| point(f64::from(n) * 1.2 - 90.0, f64::from(n * 7))).collect();
    points.extend([
        [0.0; 3],
        [0.0, 1.0, 0.0],
        [0.0, 0.0, -1.0],
        [f64::NAN; 3],
        [1e300, -1e300, 0.0],
    ]);
    let (runoff, mut metres, mut seen) = (SLAB.runoff(), vec![f32::NAN; points.len()], Vec::new());
    runoff.fill(Batch::points(&points), &mut metres);
    SLAB.for_each_at_sea_level(Batch::points(&points), |index, seasons| {
        seen.push((index, seasons))
    });
    for (index, &point) in points.iter().enumerate() {
        assert_eq!(seen[index], (index, SLAB.at(point, 0.0)));
        assert_eq!(metres[index].to_bits(), runoff.sample(point).to_bits());
        assert!(runoff.bounds().contains(metres[index]));
    }
}

#[test]
fn a_planet_of_two_kilometres_is_an_earth_in_miniature() {
    let small =
        solver(45, ClimateParams::default()).solve(&ground(slab), 2e3, 0.0, &mut Context::new());
    assert!((at(&small.unwrap(), 24.0, 0.0).summer() - at(&SLAB, 24.0, 0.0).summer()).abs() < 0.01);
}

#[test]
fn a_map_gives_the_climate_of_the_same_ground_as_a_noise() {
    let height = |at: usize| slab(90.0 - (at / 361) as f64, (at % 361) as f64 - 180.0) + 500.0;
    let heights: Vec<_> = (0..361 * 181).map(height).collect();
    let solver = solver(45, ClimateParams::default());
    let climate = solver.solve_map(&heights, [361, 181], 500.0, &mut Context::new()).unwrap();
    for (north, east) in [(24.0, -10.0), (55.0, 10.0), (-50.0, 10.0), (2.0, 0.0)] {
        let (map, noise) = (climate.at(point(north, east), 500.0), at(&SLAB, north, east));
        assert!((map.winter() - noise.winter()).abs() < 1.0, "{north}, {east}");
        assert!(
            (map.precipitation() / noise.precipitation() - 1.0).abs() < 0.25,
            "{north}, {east}"
        );
    }
}

#[test]
fn without_tilt_there_are_no_seasons_and_with_more_they_are_harsher() {
    let [none, steep] = [0_f32, 45.0].map(|degrees| {
        let solver = solver(20, ClimateParams::default().tilt(degrees.to_radians()));
        at(&solver.solve(&ground(slab), EARTH, 0.0, &mut Context::new()).unwrap(), 50.0, 10.0)
    });
    assert_eq!((none.summer(), none.summer_rain()), (none.winter(), 0.5));
    assert!(steep.winter() < at(&SLAB, 50.0, 10.0).winter() - 8.0);
}

#[test]
fn a_planet_with_no_sea_is_dry() {
    let land = solve(20, |_, _| 200.0);
    for north in [0.0, 25.0, 45.0] {
        assert_eq!(at(&land, north, 0.0).koppen().group(), 'B', "{north}");
        assert!(land.runoff().sample(point(north, 0.0)) < 0.05, "{north}");
    }
}

#[test]
fn settings_at_their_limits_give_finite_climates() {
    let usual = ClimateParams::default();
    let fierce = usual.equator(1e3).poles(-273.0).precipitation(1e5).tilt(90_f32.to_radians());
    let frozen = usual.equator(-273.0).poles(1e3).precipitation(0.0);
    for climate in [fierce.lapse_rate(1e3), fierce.lapse_rate(-1e3), frozen.lapse_rate(0.0)] {
        for scale in [5e3, 3e38] {
            let noise = Perlin::<3>::new(Seed::new(1), 1e6).unwrap().scale(scale);
            let solved = solver(8, climate).solve(&noise, EARTH, 0.0, &mut Context::new()).unwrap();
            for point in (0..60).map(|n| point(f64::from(n) * 3.0 - 90.0, f64::from(n * 47))) {
                let values = numbers(solved.at(point, 100.0));
                assert!(values.iter().all(|value| value.is_finite()), "{values:?}");
                assert!(values[2] >= 0.0 && values[3] >= 0.0, "{values:?}");
                assert!(solved.runoff().bounds().contains(solved.runoff().sample(point)));
            }
        }
    }
}

#[test]
fn it_reads_each_cell_once_reports_progress_and_can_be_cancelled() {
    struct Counted(Mutex<(usize, f64)>);
    impl NoiseFn<3> for Counted {
        fn sample(&self, _: [f64; 3]) -> f32 {
            unreachable!("a lone sample has no footprint")
        }
        fn fill(&self, batch: Batch<'_, 3>, out: &mut [f32]) {
            let mut seen = self.0.lock().unwrap();
            *seen = (seen.0 + out.len(), batch.footprint());
        }
    }
    let (solver, counted) = (solver(18, ClimateParams::default()), Counted(Mutex::default()));
    let shares = Mutex::new(Vec::new());
    let note = |share: f32| shares.lock().unwrap().push(share);
    solver.solve(&counted, EARTH, 0.0, &mut Context::new().with_progress(&note)).unwrap();
    let ((count, footprint), shares) = (*counted.0.lock().unwrap(), shares.into_inner().unwrap());
    // Five degrees are 556 km.
    assert_eq!((count, (footprint / 1e3).round()), (18 * 36, 556.0));
    assert!(shares.is_sorted() && shares.windows(2).all(|pair| pair[1] - pair[0] < 0.2));
    assert_eq!((shares[0], shares[shares.len() - 1]), (0.0, 1.0));

    let stop = AtomicBool::new(false);
    let halfway = |share: f32| stop.store(share > 0.5, Ordering::Relaxed);
    let mut cx = Context::new().with_progress(&halfway).with_cancel(&stop);
    assert_eq!(
        solver.solve(&counted, EARTH, 0.0, &mut cx).unwrap_err().kind(),
        ErrorKind::Cancelled
    );
}

#[test]
fn bad_input_is_refused_by_name() {
    let (solver, cx) = (solver(8, ClimateParams::default()), &mut Context::new());
    let tilted = CirculationParams::default().climate(ClimateParams::default().tilt(2.0));
    let errors = [
        (CirculationParams::default().rows(7).build().unwrap_err(), "rows"),
        (tilted.build().unwrap_err(), "tilt"),
        (solver.solve(&constant(1.0), 0.0, 0.0, cx).unwrap_err(), "radius"),
        (solver.solve(&constant(1.0), 1.0, f32::NAN, cx).unwrap_err(), "sea_level"),
        (solver.solve(&ground(|_, _| f32::NAN), 1.0, 0.0, cx).unwrap_err(), "heights"),
        (
            solver.solve_map(&[0.0, f32::NEG_INFINITY, 0.0, 0.0], [2, 2], 0.0, cx).unwrap_err(),
            "heights",
        ),
        (solver.solve_map(&[0.0; 4], [4, 1], 0.0, cx).unwrap_err(), "size"),
    ];
    for (error, name) in errors {
        assert_eq!(error.name(), name);
    }
    assert!(solver.solve_map(&[0.0; 3], [2, 2], 0.0, cx).is_err());
}

/// A solver that stops short of the steady state does so sooner on a finer grid.
#[test]
fn a_finer_grid_gives_the_same_interior() {
    let fine = solve(135, slab);
    for (north, east) in [(50.0, 0.0), (50.0, 25.0), (35.0, 0.0), (8.0, -10.0)] {
        let (fine, coarse) = (at(&fine, north, east), at(&SLAB, north, east));
        assert!((fine.winter() - coarse.winter()).abs() < 1.0, "{north}, {east}");
        assert!(
            (fine.precipitation() / coarse.precipitation() - 1.0).abs() < 0.2,
            "{north}, {east}"
        );
    }
}
