use crate::{SEED, axis, fill, gullies, map, mean, minus, ramp, rms};
use cuesta_landform::noise::{Batch, NoiseFn, from_fn};
use cuesta_landform::{GulliesParams, Hillside};

/// The metres that gullies add to `ground`.
fn relief(ground: impl NoiseFn<2> + 'static, params: GulliesParams) -> impl NoiseFn<2> {
    let ground = std::sync::Arc::new(ground);
    params.build(SEED, Hillside::new(ground.clone())).unwrap().add(ground.scale(-1.0))
}

/// The change in `noise` over a metre in a direction, at each point.
fn slopes(
    noise: &dyn NoiseFn<2>,
    points: &[[f64; 2]],
    direction: impl Fn([f64; 2]) -> [f64; 2],
) -> Vec<f32> {
    let moved = Vec::from_iter(points.iter().map(|&at| [0, 1].map(|a| at[a] + direction(at)[a])));
    minus(&fill(noise, Batch::points(&moved)), &fill(noise, Batch::points(points)))
}

fn square(side: usize, spacing: f64) -> Vec<[f64; 2]> {
    let axis = axis(side, spacing);
    Batch::grid([&axis, &axis]).iter().collect()
}

#[test]
fn they_run_down_every_side_of_a_cone() {
    let radius = |[x, z]: [f64; 2]| libm::hypot(x, z);
    let relief =
        relief(from_fn(move |at| (-0.6 * radius(at)) as f32), GulliesParams::default().octaves(1));
    let points = Vec::from_iter(square(100, 37.0).into_iter().filter(|&at| radius(at) > 600.0));
    let down = slopes(&relief, &points, |at| at.map(|part| part / radius(at)));
    let across = slopes(&relief, &points, |[x, z]| [-z, x].map(|part| part / radius([x, z])));
    assert!(rms(across) > 2.5 * rms(down));
}

#[test]
fn they_have_the_stated_spacing_and_depth_and_keep_the_mean_height() {
    let relief = relief(ramp(30.0), GulliesParams::default().octaves(1).spacing(60.0));
    let contour = fill(&relief, Batch::grid([&[100.0], &axis(15_000, 2.0)]));
    let beds = contour.windows(2).filter(|pair| pair[0] >= 0.0 && pair[1] < 0.0).count();
    assert!((450..550).contains(&beds), "{beds}");
    // A triangle wave that is 8 m from bed to rib has an RMS of 8 / √12, which is 2.3.
    assert!((2.0..2.6).contains(&rms(contour.clone())), "{}", rms(contour.clone()));
    assert!(mean(contour).abs() < 0.1);
}

/// On the side of a large gully the ground falls to one side, and a branch has to run that way.
#[test]
fn small_ones_turn_towards_the_beds_of_large_ones() {
    let points = square(120, 11.0);
    let turn = |branching| {
        let params = GulliesParams::default().branching(branching);
        let large = relief(ramp(30.0), params.octaves(1));
        let small = relief(ramp(30.0), params.octaves(2)).add((&large).scale(-1.0));
        let side = slopes(&large, &points, |_| [0.0, 1.0]);
        let [east, south] = [[1.0, 0.0], [0.0, 1.0]].map(|way| slopes(&small, &points, |_| way));
        // A wave that is square to the gradient (a, b) has slopes whose product has the sign of -ab.
        mean((0..points.len()).map(|n| -east[n] * south[n] * side[n].signum()))
            / (rms(east) * rms(south))
    };
    assert!(turn(0.0).abs() < 0.1 && turn(0.7) > 0.3, "{} {}", turn(0.0), turn(0.7));
}

#[test]
fn level_ground_crests_and_creases_are_left_alone() {
    assert_eq!(map(&gullies(Hillside::new(ramp(7.5))), 60, 9.0), map(&ramp(7.5), 60, 9.0));
    for sign in [1.0, -1.0] {
        // A roof or a gutter that runs at a slant to the lattice, and falls along its length.
        let ground = from_fn(move |[x, z]: [f64; 2]| {
            (sign * 0.7 * (0.8 * x - 0.6 * z).abs() + 0.2 * (0.6 * x + 0.8 * z)) as f32
        });
        let relief = relief(ground, GulliesParams::default());
        let beside = |metres: f64| {
            rms(axis(400, 7.0)
                .iter()
                .map(|t| relief.sample([0.6 * t + 0.8 * metres, 0.8 * t - 0.6 * metres])))
        };
        assert!(beside(0.0) < 0.05 && beside(80.0) > 2.0, "{} {}", beside(0.0), beside(80.0));
    }
}

#[test]
fn the_gully_output_marks_the_beds() {
    let gullies = gullies(Hillside::new(ramp(30.0)));
    let (rise, gully) = (
        minus(&map(&gullies, 150, 7.0), &map(&ramp(30.0), 150, 7.0)),
        map(&gullies.gully(), 150, 7.0),
    );
    assert!(
        rise.iter()
            .zip(&gully)
            .all(|(&rise, &gully)| (rise < 0.01 || gully == 0.0) && (gully < 0.9 || rise < -4.0))
    );
    assert!(gully.iter().filter(|&&gully| gully > 0.9).count() > 150 * 150 / 50);
}

#[test]
fn a_footprint_removes_only_the_octaves_that_it_cannot_show() {
    let axis = axis(60, 13.0);
    let at = |octaves, footprint| {
        let gullies = GulliesParams::default()
            .octaves(octaves)
            .build(SEED, Hillside::new(ramp(30.0)))
            .unwrap();
        fill(&gullies, Batch::grid([&axis, &axis]).with_footprint(footprint))
    };
    // The second octave's spacing is 47.6 m, and the third's 22.7 m.
    assert_eq!(at(5, 11.5), at(2, 0.0));
    assert_ne!(at(5, 9.0), at(2, 0.0));
    assert_eq!(at(5, 50.0), map(&ramp(30.0), 60, 13.0));
}
