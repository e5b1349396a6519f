use crate::ground::{axis, bits, globe, hills, on_globe, round_hills, steepest, values, walk};
use cuesta_earthworks::noise::math::clamp;
use cuesta_earthworks::noise::{Batch, NoiseFn, constant, from_fn};
use cuesta_earthworks::{
    Datum, Feature, Features, PadParams, RoadParams, Shape, StampMode, StampParams,
};

fn circle(centre: [f64; 2], radius: f64) -> Shape<2> {
    Shape::circle(Datum::PLANE, centre, radius).unwrap()
}

fn road(points: &[[f64; 2]], grade: f64) -> Feature<'static, 2> {
    let path = Shape::polyline(Datum::PLANE, points, 6.0).unwrap();
    RoadParams::default().max_grade(grade).build(path).unwrap()
}

/// One of each kind, overlapping, and their shapes. Each has a falloff of 10 m.
fn village() -> (Features<'static, 2>, [Shape<2>; 4]) {
    let shapes = [
        circle([-20.0, 10.0], 25.0),
        Shape::path(Datum::PLANE, &[[-20.0, 10.0], [40.0, -30.0], [90.0, 60.0]], 6.0).unwrap(),
        Shape::polygon(Datum::PLANE, &[[0.0, -80.0], [70.0, -70.0], [30.0, -20.0]]).unwrap(),
        circle([-70.0, -70.0], 8.0),
    ];
    let [site, lane, field, cave] = shapes.clone();
    let list = [
        PadParams::default().falloff(10.0).build(site),
        RoadParams::default().build(lane),
        StampParams::default().falloff(10.0).build(field, hills().scale(0.3)),
        Feature::hole(cave, 10.0),
    ];
    let painted = list.into_iter().zip([0, 1, 0, 2]).map(|(it, paint)| it.unwrap().paint(paint));
    (Features::new(painted, &hills()).unwrap(), shapes)
}

#[test]
fn whole_equals_tiled_and_lone_points() {
    let (features, line) = (village().0, axis(-110.0, 1.7, 130));
    let ground = features.over(hills());
    let whole = Batch::grid([&line, &line]);
    let lone: Vec<f32> = whole.iter().map(|point| ground.sample(point)).collect();
    assert_eq!(bits(&values(&ground, whole)), bits(&lone));
    let coarse = values(&ground, whole.with_footprint(9.0));
    for (x, z) in (0..10).flat_map(|x| (0..10).map(move |z| (13 * x, 13 * z))) {
        let tile =
            values(&ground, Batch::grid([&line[x..x + 13], &line[z..z + 13]]).with_footprint(9.0));
        for (row, tile) in tile.chunks(13).enumerate() {
            assert_eq!(bits(tile), bits(&coarse[(z + row) * 130 + x..][..13]));
        }
    }
}

#[test]
fn paint_and_clearings_follow_the_shapes_and_no_bit_changes_beyond_them() {
    let ((features, shapes), line) = (village(), axis(-110.0, 1.7, 130));
    let batch = Batch::grid([&line, &line]);
    let (before, after) = (values(&hills(), batch), values(&features.over(hills()), batch));
    let [mut to_holes, mut cleared, mut roads, mut paint] =
        [(); 4].map(|()| vec![0.0; batch.len()]);
    features.fill_hole_distances(batch, 30.0, &mut to_holes);
    features.fill_clearing(batch, &mut cleared);
    features.fill_roads(batch, &mut roads);
    features.fill_paint(0, batch, &mut paint);
    for (index, point) in batch.iter().enumerate() {
        let distances = shapes.each_ref().map(|shape| shape.distance(point));
        let fade = |shape: usize, edge: f64| {
            let t = clamp(1.0 - distances[shape] / edge, 0.0, 1.0) as f32;
            t * t * (3.0 - 2.0 * t)
        };
        // A road's stations are on its curve, and its pieces cut the corners by a few centimetres.
        assert!((roads[index] - fade(1, 2.0)).abs() < 0.05);
        let under_stamp = fade(0, 2.0) * (1.0 - roads[index]);
        let painted = (under_stamp + (1.0 - under_stamp) * fade(2, 10.0)) * (1.0 - fade(3, 10.0));
        assert!((paint[index] - painted).abs() < 1e-6);
        let widest = [0, 1, 3].map(|shape| fade(shape, 10.0)).into_iter().max_by(f32::total_cmp);
        assert!((cleared[index] - widest.unwrap()).abs() < 1e-6);
        if distances[..3].iter().all(|&distance| distance >= 10.0) {
            assert_eq!(before[index].to_bits(), after[index].to_bits());
        }
        assert_eq!(to_holes[index], if distances[3] < 30.0 { distances[3] as f32 } else { 30.0 });
        assert!(after[index] <= features.ceiling(before[index]));
    }
    assert!(features.reaches([150.0, 60.0], 50.0) && !features.reaches([550.0, 0.0], 50.0));
}

#[test]
fn a_road_that_is_drawn_across_a_stream_bridges_it() {
    // A channel 10 m wide and 2 m deep, full to 1 m under the plain.
    let ground = from_fn(|[x, _]: [f64; 2]| if (x - 100.0).abs() < 5.0 { 18.0 } else { 20.0 });
    let lane = Shape::path(Datum::PLANE, &[[0.0, 0.0], [200.0, 30.0]], 6.0).unwrap();
    let road = RoadParams::default().max_grade(0.05).build(lane).unwrap();
    let features = Features::with_water([road], &ground, &from_fn(|_| 19.0)).unwrap();

    let route = features.roads().next().unwrap();
    let [[first, last]] = *route.bridges() else { panic!("{:?}", route.bridges()) };
    assert!((80.0..95.0).contains(&route.points()[first][0]));
    assert!((105.0..120.0).contains(&route.points()[last][0]));
    assert!(route.heights()[(first + last) / 2] >= 20.5);
    let built = features.over(&ground);
    for at in [0, first, last] {
        assert!((built.sample(route.points()[at]) - route.heights()[at]).abs() < 0.05);
    }
    for at in first..last {
        assert!(built.sample(route.points()[at]) < route.heights()[at] + 0.02, "{at}");
    }
    for (x, z) in (0..20).flat_map(|x| (-20..80).map(move |z| (x, z))) {
        assert_eq!(built.sample([95.1 + f64::from(x) * 0.5, f64::from(z) * 0.5]), 18.0);
    }
}

#[test]
fn a_pad_takes_the_mean_of_what_the_features_before_it_leave() {
    // The mean of r² over a disc is half the square of its radius.
    let bowl = from_fn(|[x, z]: [f64; 2]| ((x * x + z * z) / 100.0) as f32);
    let mound = StampParams::default().build(circle([0.0; 2], 90.0), constant(5.0)).unwrap();
    let pad = PadParams::default().build(circle([0.0; 2], 40.0)).unwrap();
    let features = Features::new([mound, pad], &bowl).unwrap();
    let ground = features.over(&bowl);
    assert!((ground.sample([0.0; 2]) - 13.0).abs() < 0.1);
    assert_eq!(ground.sample([0.0; 2]), ground.sample([-30.0, 25.0]));
}

#[test]
fn each_mode_of_stamp_combines_as_it_says() {
    let modes = [
        (StampMode::Add, 10.0),
        (StampMode::Replace, 3.0),
        (StampMode::Max, 7.0),
        (StampMode::Min, 3.0),
    ];
    for (mode, expected) in modes {
        let stamp = StampParams::default().mode(mode).build(circle([0.0; 2], 5.0), constant(3.0));
        let features = Features::new([stamp.unwrap()], &constant(7.0)).unwrap();
        assert_eq!(features.over(constant(7.0)).sample([1.0, 2.0]), expected);
    }
}

#[test]
fn roads_keep_their_grades_through_junctions() {
    let lines = [
        [[-600.0, 0.0], [600.0, 40.0]],
        [[-100.0, -500.0], [80.0, 500.0]],
        [[300.0, 30.0], [500.0, 600.0]],
        [[-600.0, -60.0], [-200.0, 60.0]],
    ];
    let features = Features::new(lines.map(|line| road(&line, 0.1)), &hills()).unwrap();
    for line in lines.map(|line| walk(&line)) {
        assert!(steepest(&hills(), &line) > 0.3);
        let grade = steepest(&features.over(hills()), &line);
        assert!(grade <= 0.1, "{grade}");
    }
}

#[test]
fn a_road_is_level_across_and_leaves_a_gentle_slope_alone() {
    let slope = from_fn(|[x, z]: [f64; 2]| (0.05 * x + 0.4 * z) as f32);
    let features = Features::new([road(&[[0.0, 0.0], [200.0, 0.0]], 0.1)], &slope).unwrap();
    for point in Batch::grid([&axis(1.0, 0.7, 280), &axis(-3.0, 1.0, 7)]).iter() {
        assert!((f64::from(features.over(&slope).sample(point)) - 0.05 * point[0]).abs() < 0.002);
    }
}

#[test]
fn the_bank_between_a_hairpins_legs_has_no_step() {
    let slope = from_fn(|[_, z]: [f64; 2]| (0.5 * z) as f32);
    let hairpin = road(&[[0.0, 0.0], [200.0, 0.0], [200.0, 16.0], [0.0, 16.0]], 0.1);
    let features = Features::new([hairpin], &slope).unwrap();
    let across: Vec<_> = axis(-20.0, 0.01, 5600).into_iter().map(|z| [50.0, z]).collect();
    assert!(steepest(&features.over(&slope), &across) < 3.0);
}

#[test]
fn a_road_that_cannot_meet_two_others_is_refused() {
    let slope = from_fn(|[_, z]: [f64; 2]| (0.5 * z) as f32);
    let lines =
        [[[0.0, 0.0], [99.0, 0.0]], [[0.0, 60.0], [99.0, 60.0]], [[50.0, -20.0], [50.0, 80.0]]];
    let error = Features::new(lines.map(|line| road(&line, 0.1)), &slope).unwrap_err();
    assert_eq!(error.name(), "features[2].max_grade");
}

#[test]
fn features_cross_a_pole_and_cover_a_cubes_corner() {
    let ends = [on_globe([0.1, 1.0, 0.0]), on_globe([-0.1, 1.0, 0.0])];
    let over_pole =
        RoadParams::default().max_grade(0.08).build(Shape::path(globe(), &ends, 6.0).unwrap());
    let corners = [[1.0, 0.5, 0.5], [0.5, 1.0, 0.5], [0.5, 0.5, 1.0]];
    let pad = PadParams::default().height(9.0).build(Shape::polygon(globe(), &corners).unwrap());
    let features = Features::new([over_pole.unwrap(), pad.unwrap()], &round_hills()).unwrap();
    let line: Vec<_> = walk(&ends).into_iter().map(on_globe).collect();
    assert!(steepest(&round_hills(), &line) > 0.2);
    assert!(steepest(&features.over(round_hills()), &line) <= 0.08);
    assert_eq!(features.over(round_hills()).sample(on_globe([1.0; 3])), 9.0);
    let far = on_globe([-1.0; 3]);
    assert_eq!(features.over(round_hills()).sample(far), round_hills().sample(far));
}

#[test]
fn bad_features_are_refused_by_name() {
    let disc = || circle([0.0; 2], 5.0);
    assert_eq!(PadParams::default().height(f32::NAN).build(disc()).unwrap_err().name(), "height");
    assert_eq!(PadParams::default().falloff(-1.0).build(disc()).unwrap_err().name(), "falloff");
    assert_eq!(RoadParams::default().build(disc()).unwrap_err().name(), "path");
    assert_eq!(RoadParams::default().max_grade(0.0).build(disc()).unwrap_err().name(), "max_grade");
    let pad = PadParams::default().build(disc()).unwrap();
    assert_eq!(Features::new([pad], &constant(f32::NAN)).unwrap_err().name(), "features[0].ground");
}

#[test]
fn absurdly_high_ground_counts_as_a_million_kilometres() {
    let circle = Shape::circle(Datum::PLANE, [0.0; 2], 5.0).unwrap();
    let (pad, ground) = (PadParams::default().build(circle).unwrap(), constant(1e15));
    assert_eq!(Features::new([pad], &ground).unwrap().over(&ground).sample([0.0; 2]), 1e9);
}
