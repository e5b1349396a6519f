use crate::ground::{axis, distance, globe, hills, on_globe, round_hills, steepest, walk};
use cuesta_earthworks::noise::{Batch, ErrorKind, NoiseFn, Perlin, Seed, constant, from_fn};
use cuesta_earthworks::{Country, Datum, Features, Route, RouteParams, Shape};

fn params() -> RouteParams {
    RouteParams::default().step(10.0).corridor(150.0)
}

fn length<const D: usize>(route: &Route<D>) -> f64 {
    route.points().windows(2).map(|ends| distance(ends[0], ends[1])).sum()
}

/// The least radius of the circle through any three points in a row.
fn tightest_bend(route: &Route<2>) -> f64 {
    let radius = |p: &[[f64; 2]]| {
        let cross =
            (p[1][0] - p[0][0]) * (p[2][1] - p[0][1]) - (p[1][1] - p[0][1]) * (p[2][0] - p[0][0]);
        distance(p[0], p[1]) * distance(p[1], p[2]) * distance(p[0], p[2]) / (2.0 * cross.abs())
    };
    route.points().windows(3).map(radius).min_by(f64::total_cmp).unwrap()
}

#[test]
fn level_ground_gets_a_straight_road() {
    let route = params()
        .build(&Country::new(Datum::PLANE, &constant(3.0)), [5.0, 5.0], [305.0, 405.0])
        .unwrap();
    assert!(
        (length(&route) - 500.0).abs() < 1e-6
            && route.heights().iter().all(|&height| height == 3.0)
    );
    assert!(
        route.points()[0] == [5.0, 5.0]
            && distance(*route.points().last().unwrap(), [305.0, 405.0]) < 1e-9
    );
}

#[test]
fn a_steep_slope_is_climbed_by_hairpins_and_not_by_a_cutting() {
    let slope = from_fn(|[x, _]: [f64; 2]| (0.4 * x) as f32);
    let route = params()
        .max_grade(0.1)
        .build(&Country::new(Datum::PLANE, &slope), [0.0; 2], [300.0, 0.0])
        .unwrap();
    // 120 m at 10% needs 1,200 m.
    assert!((1200.0..1700.0).contains(&length(&route)), "{}", length(&route));
    assert!(tightest_bend(&route) > 8.0, "{}", tightest_bend(&route));
    // A hairpin is up to 40 m across, so the ground rises 16 m in it. The road rises over 4 m, and the rest is shared
    // between cut and fill. A straight road would need 45 m of each.
    assert!(
        route
            .points()
            .iter()
            .zip(route.heights())
            .all(|(&at, height)| (slope.sample(at) - height).abs() < 6.0)
    );
    let features = Features::new([route.to_feature()], &slope).unwrap();
    assert!(steepest(&features.over(&slope), &walk(route.points())) <= 0.1);
}

#[test]
fn roads_that_merge_and_cross_keep_their_grades_on_the_finished_ground() {
    let sites = [[0.0, 0.0], [600.0, 60.0], [40.0, 250.0], [560.0, -200.0]];
    for seed in 0..14 {
        let ground = Perlin::new(Seed::new(seed), 500.0).unwrap().fbm(7).unwrap().scale(90.0);
        let mut routes = Vec::new();
        for [from, to] in [[0, 1], [2, 3], [2, 1], [3, 0]] {
            let country = Country::new(Datum::PLANE, &ground).roads(&routes);
            routes.push(params().build(&country, sites[from], sites[to]).unwrap());
        }
        let features =
            Features::new(routes.iter().map(|route| route.to_feature()), &ground).unwrap();
        for (index, route) in routes.iter().enumerate() {
            let grade = steepest(&features.over(&ground), &walk(route.points()));
            assert!(grade <= 0.15, "{grade} on road {index} of seed {seed}");
        }
    }
}

#[test]
fn a_route_goes_round_a_lake_and_reads_only_its_corridor() {
    let lake = Shape::circle(Datum::PLANE, [250.0, 20.0], 90.0).unwrap();
    let depth = (&lake).scale(-1.0);
    let ground =
        from_fn(
            |[x, z]: [f64; 2]| {
                if (-170.0..670.0).contains(&x) && z.abs() < 170.0 { 0.0 } else { f32::NAN }
            },
        );
    let route = params()
        .build(&Country::new(Datum::PLANE, &ground).water(&depth), [0.0; 2], [500.0, 0.0])
        .unwrap();
    assert!(route.points().iter().all(|&at| lake.distance(at) > 3.0 && at[1] < 1.0));
    assert!(route.bridges().is_empty() && length(&route) < 560.0);
}

#[test]
fn rivers_are_crossed_squarely_on_bridges_that_leave_them_alone() {
    for width in [1.0, 14.0, 90.0] {
        // It runs at 45° to the straight line.
        let rivers =
            [Shape::polyline(Datum::PLANE, &[[-300.0, -600.0], [900.0, 600.0]], width).unwrap()];
        let (ground, depth) = (
            (&rivers[0]).scale(0.1).clamp(-1.0, 6.0).unwrap(),
            (&rivers[0]).scale(-0.1).clamp(0.0, 1.0).unwrap(),
        );
        let country = Country::new(Datum::PLANE, &ground).water(&depth).rivers(&rivers);
        let route = params().build(&country, [0.0; 2], [600.0, 0.0]).unwrap();
        let &[[first, last]] = route.bridges() else { panic!("{:?}", route.bridges()) };
        let [a, b] = [first, last].map(|end| route.points()[end]);
        assert!(((b[0] - a[0]) + (b[1] - a[1])).abs() / (2.0_f64.sqrt() * distance(a, b)) < 0.35);
        for (index, &at) in route.points().iter().enumerate() {
            let on_bridge = (first..=last).contains(&index);
            assert!(if on_bridge {
                route.heights()[index] > 1.0
            } else {
                rivers[0].distance(at) > 3.0
            });
        }
        let features = Features::new([route.to_feature()], &ground).unwrap();
        let (xs, zs) = (axis(a[0] - 60.0, 1.0, 200), axis(a[1] - 140.0, 1.0, 200));
        for at in Batch::grid([&xs, &zs]).iter().filter(|&at| rivers[0].distance(at) < 0.0) {
            assert_eq!(
                features.over(&ground).sample(at),
                ground.sample(at),
                "{at:?} at a width of {width}"
            );
        }
        let error =
            params().longest_bridge(width).build(&country, [0.0; 2], [600.0, 0.0]).unwrap_err();
        assert_eq!((error.kind(), error.name()), (ErrorKind::Limit, "to"));
    }
}

#[test]
fn a_route_joins_a_road_that_is_going_its_way() {
    let (ground, ends) = (hills().scale(0.2), [[0.0, 60.0], [900.0, -50.0]]);
    let country = Country::new(Datum::PLANE, &ground);
    let old = [params().build(&country, [-100.0, 0.0], [1000.0, 0.0]).unwrap()];
    let middle = Shape::polyline(Datum::PLANE, old[0].points(), 0.0).unwrap();
    let shared = |country: &Country<'_, 2>| {
        let route = params().build(country, ends[0], ends[1]).unwrap();
        route.points().iter().filter(|&&at| middle.distance(at) < 0.1).count() as f64
            / route.points().len() as f64
    };
    assert!(shared(&country) < 0.2 && shared(&country.roads(&old)) > 0.6);
}

#[test]
fn routes_cross_a_pole_and_a_cubes_corner() {
    for ends in [[[0.07, 1.0, 0.0], [-0.07, 1.0, 0.01]], [[1.15, 1.0, 0.9], [0.9, 1.0, 1.1]]] {
        let ground = round_hills();
        let route = params().build(&Country::new(globe(), &ground), ends[0], ends[1]).unwrap();
        assert!(distance(*route.points().last().unwrap(), on_globe(ends[1])) < 1e-6);
        let features = Features::new([route.to_feature()], &ground).unwrap();
        let line: Vec<_> = walk(route.points()).into_iter().map(on_globe).collect();
        assert!(
            steepest(&ground, &line) > 0.15 && steepest(&features.over(&ground), &line) <= 0.15
        );
    }
}

#[test]
fn impossible_routes_are_refused_by_name() {
    let (cliff, sea) =
        (from_fn(|[x, _]: [f64; 2]| if x < 50.0 { 0.0 } else { 900.0 }), constant(1.0));
    let country = Country::new(Datum::PLANE, &cliff);
    let name = |params: RouteParams, country: &Country<'_, 2>, x: f64| {
        params.build(country, [0.0; 2], [x, 0.0]).unwrap_err().name().to_owned()
    };
    assert_eq!(name(params(), &country, 100.0), "to");
    assert_eq!(name(params(), &country, 1.0), "to");
    assert_eq!(name(params(), &country, f64::NAN), "to");
    assert_eq!(name(params(), &country, 1e11), "corridor");
    assert_eq!(name(params().step(0.0), &country, 40.0), "step");
    assert_eq!(name(params(), &country.water(&sea), 40.0), "from");
    assert_eq!(name(params(), &Country::new(Datum::PLANE, &constant(f32::NAN)), 40.0), "ground");
    // Ground that is finite is taken, however high.
    let sky = constant(1e15);
    assert!(params().build(&Country::new(Datum::PLANE, &sky), [0.0; 2], [40.0, 0.0]).is_ok());
}
