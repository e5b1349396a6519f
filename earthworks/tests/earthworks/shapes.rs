use crate::ground::{RADIUS, between, distance, globe, on_globe};
use cuesta_earthworks::noise::Seed;
use cuesta_earthworks::{Datum, Shape};
use std::f64::consts::TAU;

#[test]
fn a_rectangle_has_the_distance_of_its_formula() {
    let corners = [[-30.0, -10.0], [30.0, -10.0], [30.0, 10.0], [-30.0, 10.0]];
    let shape = Shape::polygon(Datum::PLANE, &corners).unwrap();
    for (x, z) in (-50..50).flat_map(|x| (-20..20).map(move |z| (f64::from(x), f64::from(z)))) {
        let (dx, dz) = (x.abs() - 30.0, z.abs() - 10.0);
        let expected = match (dx > 0.0 && dz > 0.0, dx > dz) {
            (true, _) => libm::hypot(dx, dz),
            (false, true) => dx,
            (false, false) => dz,
        };
        assert!((shape.distance([x, z]) - expected).abs() < 1e-9, "{x}, {z}");
    }
}

#[test]
fn a_polyline_is_as_near_as_the_nearest_of_its_pieces() {
    let mut stream = Seed::new(1).stream();
    let mut point = || [(); 2].map(|()| between(&mut stream, -500.0, 500.0));
    let points: Vec<_> = (0..77).map(|_| point()).collect();
    let whole = Shape::polyline(Datum::PLANE, &points, 4.0).unwrap();
    let pieces: Vec<_> =
        points.windows(2).map(|ends| Shape::polyline(Datum::PLANE, ends, 4.0).unwrap()).collect();
    for at in (0..500).map(|_| point()) {
        let nearest = pieces.iter().map(|piece| piece.distance(at)).min_by(f64::total_cmp);
        assert_eq!(Some(whole.distance(at)), nearest);
    }
}

#[test]
fn a_closed_path_through_points_of_a_circle_follows_it() {
    let rim = |turns: f64| [100.0 * libm::cos(turns * TAU), 100.0 * libm::sin(turns * TAU)];
    let points: Vec<_> = (0..=12).map(|index| rim(f64::from(index % 12) / 12.0)).collect();
    let path = Shape::path(Datum::PLANE, &points, 0.0).unwrap();
    assert!(points.iter().all(|&point| path.distance(point) < 1e-9));
    // Straight sides would be 3.4 m inside it.
    assert!((0..360).all(|degree| path.distance(rim(f64::from(degree) / 360.0)) < 0.12));
}

#[test]
fn distances_on_a_sphere_follow_great_circles() {
    let equator =
        [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 0.0, -1.0], [-1.0, 0.0, 0.0], [0.0, 0.0, 1.0]];
    let belt = Shape::polyline(globe(), &equator, 100.0).unwrap();
    let cap = Shape::circle(globe(), [0.0, 1.0, 0.0], 300.0).unwrap();
    let octant =
        Shape::polygon(globe(), &[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]).unwrap();
    let mut stream = Seed::new(2).stream();
    for _ in 0..2000 {
        let at = on_globe([(); 3].map(|()| between(&mut stream, -1.0, 1.0)));
        let north = libm::asin(at[1] / RADIUS) * RADIUS;
        assert!((belt.distance(at) - (north.abs() - 50.0)).abs() < 1e-6);
        assert!((cap.distance(at) - (RADIUS * TAU / 4.0 - north - 300.0)).abs() < 1e-6);
        let least = at.into_iter().min_by(f64::total_cmp).unwrap();
        assert_eq!(octant.distance(at) < 0.0, least > 0.0);
        if least > 0.0 {
            assert!(distance([octant.distance(at)], [-libm::asin(least / RADIUS) * RADIUS]) < 1e-6);
        }
    }
}

#[test]
fn bad_shapes_are_refused_by_name() {
    let plane = Datum::PLANE;
    assert_eq!(Shape::circle(plane, [f64::NAN, 0.0], 1.0).unwrap_err().name(), "centre");
    assert_eq!(Shape::circle(plane, [0.0; 2], -1.0).unwrap_err().name(), "radius");
    assert_eq!(Shape::circle(globe(), [0.0; 3], 1.0).unwrap_err().name(), "centre");
    assert_eq!(Shape::path(plane, &[], 1.0).unwrap_err().name(), "path");
    assert_eq!(
        Shape::path(globe(), &[[1.0, 0.0, 0.0], [-1.0, 0.1, 0.0]], 1.0).unwrap_err().name(),
        "path"
    );
    assert_eq!(
        Shape::polygon(plane, &[[0.0; 2], [1.0; 2], [1.0; 2]]).unwrap_err().name(),
        "polygon"
    );
    let equator = [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [-1.0, 0.0, 0.0], [0.0, 0.0, -1.0]];
    assert_eq!(Shape::polygon(globe(), &equator).unwrap_err().name(), "polygon");
}
