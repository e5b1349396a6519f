use crate::ground::{
    RADIUS, axis, between, bits, distance, globe, hills, on_globe, round_hills, steepest, values,
    walk,
};
use cuesta_earthworks::noise::{Batch, NoiseFn, Seed, Stream, constant};
use cuesta_earthworks::{Change, Datum, Edits, Stroke};

fn flat_edits() -> Edits<2> {
    Edits::new(Datum::PLANE, 1.0).unwrap()
}

/// The weight of a brush whose strength is 1.
fn weight(metres: f64, radius: f64, hardness: f64) -> f64 {
    match (radius - metres) / (radius * (1.0 - hardness)) {
        ..0.0 => 0.0,
        1.0.. => 1.0,
        t => t * t * (3.0 - 2.0 * t),
    }
}

pub(crate) fn any_stroke<const D: usize>(stream: &mut Stream, around: [f64; D]) -> Stroke<D> {
    let centre = around.map(|part| part + between(stream, -40.0, 40.0));
    let (radius, metres) = (between(stream, 1.0, 15.0), between(stream, -9.0, 9.0) as f32);
    match stream.next_u64() % 5 {
        0 => Stroke::raise(centre, radius, metres),
        1 => Stroke::flatten(centre, radius, metres),
        2 => Stroke::smooth(centre, radius),
        3 => Stroke::paint(centre, radius, (stream.next_u64() % 3) as u8),
        _ => Stroke::fell(centre, stream.next_u64()),
    }
}

#[test]
fn random_strokes_equal_the_same_on_a_plain_array() {
    const SIDE: usize = 129;
    let line = axis(-64.0, 1.0, SIDE);
    let batch = Batch::grid([&line, &line]);
    let mut heights: Vec<f64> = values(&hills(), batch).into_iter().map(f64::from).collect();
    let mut paint = vec![[0.0; 3]; batch.len()];
    let (mut edits, mut stream) = (flat_edits(), Seed::new(3).stream());
    for turn in 0..300 {
        let centre = [(); 2].map(|()| between(&mut stream, -40.0, 40.0));
        let (radius, metres) =
            (between(&mut stream, 1.0, 16.0), between(&mut stream, -9.0, 9.0) as f32);
        let (strength, hardness) = (stream.fraction() as f32, stream.fraction() as f32);
        let (tool, material) = (stream.next_u64() % 5, turn % 3);
        let stroke = match tool {
            0 => Stroke::raise(centre, radius, metres),
            1 => Stroke::lower(centre, radius, metres),
            2 => Stroke::flatten(centre, radius, metres),
            3 => Stroke::smooth(centre, radius),
            _ => Stroke::paint(centre, radius, material as u8),
        };
        edits.apply(&stroke.strength(strength).hardness(hardness), &hills()).unwrap();
        if turn == 150 {
            edits = Edits::from_bytes(Datum::PLANE, &edits.to_bytes()).unwrap();
        }

        let (before, reach) = (heights.clone(), (radius as usize / 4).max(1));
        for (at, point) in
            batch.iter().enumerate().filter(|(_, point)| distance(*point, centre) < radius)
        {
            let weight =
                f64::from(strength) * weight(distance(point, centre), radius, hardness.into());
            let side = 2 * reach + 1;
            let square = (0..side * side)
                .map(|n| before[at - reach * (SIDE + 1) + n / side * SIDE + n % side]);
            match tool {
                0 => heights[at] += weight * f64::from(metres),
                1 => heights[at] -= weight * f64::from(metres),
                2 => heights[at] += weight * (f64::from(metres) - before[at]),
                3 => {
                    heights[at] +=
                        weight * (square.sum::<f64>() / (side * side) as f64 - before[at])
                }
                _ => {
                    paint[at] = [0, 1, 2]
                        .map(|m| paint[at][m] + weight * (f64::from(m == material) - paint[at][m]))
                }
            }
        }
    }
    let loaded = Edits::from_bytes(Datum::PLANE, &edits.to_bytes()).unwrap();
    for edits in [edits, loaded] {
        for (ours, plain) in values(&edits.over(hills()), batch).into_iter().zip(&heights) {
            assert!((f64::from(ours) - plain).abs() < 0.002, "{ours} and {plain}");
            assert!(ours <= edits.ceiling(hills().bounds().max()));
        }
        assert_eq!(edits.materials([0.0, 0.0], 500.0, 0.0), [0, 1, 2]);
        let mut shares = vec![0.0; batch.len()];
        for material in 0..3 {
            edits.fill_paint(material, batch, &mut shares);
            let close = |(ours, plain): (&f32, &[f64; 3])| {
                (f64::from(*ours) - plain[usize::from(material)]).abs() < 0.002
            };
            assert!(shares.iter().zip(&paint).all(close));
        }
    }
}

/// Checks, at several footprints, that tiles and a reloaded copy agree with the whole, and that each stroke and each
/// undo changes nothing outside what it reports.
fn check_laws<const D: usize>(
    datum: Datum<D>,
    ground: &impl NoiseFn<D>,
    around: [f64; D],
    points: &[[f64; D]],
) {
    let (mut edits, mut stream) = (Edits::new(datum, 1.0).unwrap(), Seed::new(4).stream());
    let mut moved = 0;
    for turn in 0..60 {
        let footprint = [0.0, 1.0, 1.01, 2.0, 4.1, 13.0][turn % 6];
        let (before, batch) = (edits.clone(), Batch::points(points).with_footprint(footprint));
        let change = edits.apply(&any_stroke(&mut stream, around), ground).unwrap();
        let (old, new) = (values(&before.over(ground), batch), values(&edits.over(ground), batch));
        let differences = edits.changes_since(&before);
        for at in (0..points.len()).filter(|&at| old[at].to_bits() != new[at].to_bits()) {
            let holds = |change: &Change<D>| {
                distance(points[at], change.centre()) < change.radius(footprint)
            };
            assert!(holds(&change) && differences.iter().any(holds));
            moved += 1;
        }
        let loaded = Edits::from_bytes(datum, &edits.to_bytes()).unwrap();
        assert!(loaded.changes_since(&edits).is_empty());
        let tile = |few| values(&loaded.over(ground), Batch::points(few).with_footprint(footprint));
        assert_eq!(bits(&points.chunks(7).flat_map(tile).collect::<Vec<_>>()), bits(&new));
    }
    assert!(moved > 1000);
}

#[test]
fn the_laws_hold_on_the_plane_near_and_far() {
    for around in [[0.0, 0.0], [-9e9, 7e9]] {
        let [xs, zs] = around.map(|middle| axis(middle - 90.0, 3.1, 60));
        check_laws(
            Datum::PLANE,
            &hills(),
            around,
            &Batch::grid([&xs, &zs]).iter().collect::<Vec<_>>(),
        );
    }
}

#[test]
fn the_laws_hold_at_a_cubes_corner_and_a_pole() {
    let line = axis(-90.0, 3.1, 60);
    for around in [on_globe([1.0, -1.0, 1.0]), [0.0, RADIUS, 0.0]] {
        let near = |[x, z]: [f64; 2]| on_globe([around[0] + x, around[1], around[2] + z]);
        check_laws(
            globe(),
            &round_hills(),
            around,
            &Batch::grid([&line, &line]).iter().map(near).collect::<Vec<_>>(),
        );
    }
}

#[test]
fn a_mound_has_its_shape_anywhere_on_a_sphere_and_no_step() {
    for direction in
        [[1.0, 1.0, 1.0], [-1.0, 0.0, 1.0], [0.0, -1.0, 0.0], [0.0, 0.1, -1.0], [1.0, 0.96, 0.2]]
    {
        let (centre, mut edits) = (on_globe(direction), Edits::new(globe(), 2.0).unwrap());
        edits.apply(&Stroke::raise(centre, 200.0, 10.0).hardness(0.0), &round_hills()).unwrap();
        let ends = [-1.0, 1.0].map(|side| {
            [centre[0] + side * 200.0, centre[1] - side * 70.0, centre[2] + side * 150.0]
        });
        let line: Vec<_> = walk(&ends).into_iter().map(on_globe).collect();
        let mound = edits.over(constant(0.0));
        for (footprint, tolerance) in [(0.0, 0.003), (16.0, 0.2)] {
            for (height, &point) in values(&mound, Batch::points(&line).with_footprint(footprint))
                .into_iter()
                .zip(&line)
            {
                assert!(
                    (f64::from(height) - 10.0 * weight(distance(point, centre), 200.0, 0.0)).abs()
                        < tolerance
                );
            }
        }
        // The formula's steepest is 1.5 · 10 / 200.
        assert!(steepest(&mound, &line) < 0.076);
    }
}

#[test]
fn flattened_ground_is_level_between_nodes_and_at_every_footprint() {
    let (mut edits, line) = (Edits::new(Datum::PLANE, 4.0).unwrap(), axis(-20.0, 0.37, 100));
    edits.apply(&Stroke::flatten([0.0; 2], 400.0, 112.0), &hills()).unwrap();
    for footprint in [0.0, 5.0, 30.0] {
        let batch = Batch::grid([&line, &line]).with_footprint(footprint);
        assert!(values(&edits.over(hills()), batch).iter().all(|&height| height == 112.0));
    }
}

#[test]
fn a_coarse_grid_sees_the_volume_of_a_small_mound_wherever_it_falls() {
    // 2π ∫ r · smoothstep(1 − r/R) dr is 0.3 π R².
    let volume = 0.3 * std::f64::consts::PI * 36.0 * 20.0;
    for (step, shift) in [(16.0, 0.0), (16.0, 7.0), (32.0, 13.0), (64.0, 30.0)] {
        let (mut edits, line) = (flat_edits(), axis(-5.0 * step + 3.0, step, 11));
        edits.apply(&Stroke::raise([shift, -shift], 6.0, 20.0).hardness(0.0), &hills()).unwrap();
        let heights =
            values(&edits.over(constant(0.0)), Batch::grid([&line, &line]).with_footprint(step));
        let seen = f64::from(heights.iter().sum::<f32>()) * step * step;
        assert!((seen / volume - 1.0).abs() < 0.01, "{seen} at {step}");
    }
}

#[test]
fn size_follows_the_area_and_not_the_strokes() {
    let (mut edits, mound) = (flat_edits(), Stroke::raise([3.0, 4.0], 10.0, 0.01));
    for _ in 0..2000 {
        edits.apply(&mound, &hills()).unwrap();
    }
    // 314 nodes.
    assert!(edits.to_bytes().len() < 3 * 314);
    assert!(edits.reaches([3.0, 4.0], 0.0, 0.0) && !edits.reaches([45.0, 4.0], 5.0, 0.0));
    for _ in 0..2000 {
        edits.apply(&Stroke::lower([3.0, 4.0], 10.0, 0.01), &hills()).unwrap();
    }
    assert!(edits.is_empty());
}

#[test]
fn a_clone_keeps_every_byte_through_later_strokes() {
    let (mut edits, mut stream, mut states) = (flat_edits(), Seed::new(5).stream(), Vec::new());
    for _ in 0..30 {
        states.push((edits.clone(), edits.to_bytes()));
        edits.apply(&any_stroke(&mut stream, [0.0; 2]), &hills()).unwrap();
    }
    for (earlier, bytes) in &states {
        assert_eq!(earlier.to_bytes(), *bytes);
        assert_eq!(earlier.changes_since(&edits).is_empty(), edits.to_bytes() == *bytes);
    }
}

#[test]
fn a_felled_plant_is_remembered_with_its_place() {
    let (mut edits, standing) = (flat_edits(), flat_edits());
    edits.apply(&Stroke::fell([-70.3, 900.4], u64::MAX), &hills()).unwrap();
    let elsewhere = edits.clone();
    assert!(std::thread::spawn(move || elsewhere.is_felled(u64::MAX)).join().unwrap());
    assert!(!edits.is_felled(0) && !standing.is_felled(u64::MAX));
    let [change] = standing.changes_since(&edits)[..] else { panic!("one plant is one change") };
    assert!(
        distance(change.centre(), [-70.3, 900.4]) < change.radius(0.0) && change.radius(0.0) < 2.0
    );
}

#[test]
fn a_bad_stroke_is_refused_by_name_and_loses_nothing() {
    let mut edits = flat_edits();
    for _ in 0..2 {
        edits.apply(&Stroke::raise([0.0; 2], 3.0, 1e5), &hills()).unwrap();
    }
    let (before, good) = (edits.to_bytes(), Stroke::raise([0.0; 2], 9.0, 1.0));
    let cases = [
        (Stroke::raise([f64::NAN, 0.0], 9.0, 1.0), "centre"),
        (Stroke::fell([2e10, 0.0], 1), "centre"),
        (Stroke::raise([0.0; 2], f64::NAN, 1.0), "radius"),
        (Stroke::paint([0.0; 2], 256.1, 1), "radius"),
        (Stroke::lower([0.0; 2], 9.0, f32::NAN), "metres"),
        (Stroke::flatten([0.0; 2], 9.0, f32::INFINITY), "height"),
        (good.strength(1.1), "strength"),
        (good.hardness(f32::NAN), "hardness"),
        (Stroke::raise([0.0; 2], 30.0, 1e5), "height"),
        (Stroke::smooth([0.0; 2], 9.0), "ground"),
    ];
    for (stroke, name) in cases {
        assert_eq!(edits.apply(&stroke, &constant(f32::NAN)).unwrap_err().name(), name);
        assert_eq!(edits.to_bytes(), before);
    }
    assert_eq!(Edits::new(globe(), 200.0).unwrap_err().name(), "spacing");
}

#[test]
fn wild_points_and_footprints_are_left_alone() {
    let mut edits = flat_edits();
    edits.apply(&Stroke::raise([0.0; 2], 9.0, 1.0), &hills()).unwrap();
    let points = [[f64::NAN, 0.0], [1e300, -1e300], [f64::INFINITY, 0.0], [0.0, 0.0]];
    assert_eq!(values(&edits.over(constant(5.0)), Batch::points(&points)), [5.0, 5.0, 5.0, 6.0]);
    assert_eq!(
        values(&edits.over(constant(5.0)), Batch::points(&points).with_footprint(f64::INFINITY)),
        [5.0; 4]
    );
}
