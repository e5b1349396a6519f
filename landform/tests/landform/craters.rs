//! Craters, measured from their heights alone.

use crate::{SEED, assert_no_step, axis, bits, fill, map, mean, minus, quantile, rms, spiral};
use cuesta_landform::CratersParams;
use cuesta_landform::noise::{Batch, NoiseFn, direction_at};

/// Craters as sharp as new, from `least` to `most` metres across, and too few to overlap often.
fn sparse(least: f64, most: f64) -> CratersParams {
    CratersParams::default().smallest(least).largest(most).density(0.002).wear(0.0)
}

/// The index and the value of each sample of a square map that is under `limit` and under its eight neighbours.
fn pits(heights: &[f32], limit: f32) -> Vec<(usize, f32)> {
    let side = heights.len().isqrt();
    let inner = (1..side - 1).flat_map(|row| (1..side - 1).map(move |column| row * side + column));
    let is_pit = |&at: &usize| {
        heights[at] < limit
            && [1, side - 1, side, side + 1]
                .iter()
                .all(|step| heights[at] < heights[at - step] && heights[at] <= heights[at + step])
    };
    inner.filter(is_pit).map(|at| (at, heights[at])).collect()
}

/// The median height at each twentieth of a radius from the centres of some craters of one size.
fn profile(diameter: f64, params: impl Fn(CratersParams) -> CratersParams) -> Vec<f32> {
    let craters = params(sparse(0.995 * diameter, diameter).density(0.15)).build(SEED).unwrap();
    let (spacing, mut rings) = (diameter / 6.0, vec![Vec::new(); 64]);
    let axis = axis(520, spacing);
    let heights = map(&craters, 520, spacing);
    let deep = 0.7 * quantile(heights.clone(), 0.0);
    for (at, _) in pits(&heights, deep / 2.0) {
        // The centre is the middle of the hollow, which a peak or a flat floor would hide from a search for the lowest point.
        let mut centre = [axis[at % 520], axis[at / 520]];
        for _ in 0..3 {
            let [xs, zs] = centre.map(|middle| {
                Vec::from_iter((-16..=16).map(|step| middle + f64::from(step) * diameter / 20.0))
            });
            let grid = Batch::grid([&xs, &zs]);
            let hollow = Vec::from_iter(
                grid.iter()
                    .zip(fill(&craters, grid))
                    .filter(|pair| pair.1 < -1e-3 * diameter as f32),
            );
            centre = [0, 1]
                .map(|a| hollow.iter().map(|pair| pair.0[a]).sum::<f64>() / hollow.len() as f64);
        }
        let around = |step: u32| {
            let (sin, cos) = libm::sincos(f64::from(step / 64));
            let metres = f64::from(step % 64) * diameter / 40.0;
            [centre[0] + cos * metres, centre[1] + sin * metres]
        };
        let heights = fill(&craters, Batch::points(&Vec::from_iter((0..64 * 6).map(around))));
        heights.iter().enumerate().for_each(|(step, &height)| rings[step % 64].push(height));
    }
    assert!(rings[0].len() >= 30);
    rings.into_iter().map(|ring| quantile(ring, 0.5)).collect()
}

#[track_caller]
fn assert_near(found: f32, wanted: f64, tolerance: f64) {
    assert!((f64::from(found) / wanted - 1.0).abs() < tolerance, "{found} for {wanted}");
}

#[test]
fn a_simple_crater_is_a_bowl_a_fifth_as_deep_as_it_is_wide_with_ejecta_that_thin_as_the_cube() {
    let heights = profile(1000.0, |params| params);
    assert_near(heights[0], 40.0 - 200.0, 0.02);
    assert_near(heights[10], 40.0 - 200.0 * 0.75, 0.03);
    // Outlines are not quite round, which lowers the rim's median.
    assert_near(heights[20], 40.0, 0.15);
    for step in [24, 30, 40] {
        assert_near(heights[step], 40.0 * libm::pow(step as f64 / 20.0, -3.0), 0.05);
    }
    assert_eq!(heights[63], 0.0);
}

#[test]
fn a_complex_crater_has_a_flat_floor_and_a_peak_of_the_published_sizes() {
    // The second is the first on a body whose gravity is ten times the Moon's.
    for scale in [1000.0, 100.0] {
        let heights = profile(60.0 * scale, |params| params.transition(17.0 * scale as f32));
        let [depth, rim, peak] = [(1.04, 0.3), (0.24, 0.4), (0.03, 0.9)]
            .map(|(factor, power)| scale * factor * libm::pow(60.0, power));
        assert_near(heights[7], rim - depth, 0.02);
        assert_near(heights[9], rim - depth, 0.02);
        assert_near(heights[20], rim, 0.15);
        assert_near(heights[0] - heights[8], peak, 0.25);
    }
}

#[test]
fn the_number_wider_than_a_diameter_falls_with_its_square() {
    let heights = map(&sparse(8.0, 64.0).density(0.004).build(SEED).unwrap(), 1400, 2.0);
    // A bowl is a parabola, so its lowest point lies under its lowest sample by an amount that its neighbours give.
    let bottom = |(at, lowest): (usize, f32)| {
        let under = |step: usize| {
            let (before, after) = (heights[at - step], heights[at + step]);
            (after - before) * (after - before) / (8.0 * (after + before - 2.0 * lowest))
        };
        lowest - under(1) - under(1400)
    };
    let bottoms = Vec::from_iter(pits(&heights, -0.5).into_iter().map(bottom));
    for diameter in [8.5, 12.0, 20.0] {
        // A fresh bowl goes 0.16 of its diameter under the ground around it.
        let found = bottoms.iter().filter(|&&bottom| bottom < -0.16 * diameter as f32).count();
        let wanted = 0.004 * 2800.0 * 2800.0 * (1.0 / (diameter * diameter) - 1.0 / (64.0 * 64.0));
        assert_near(found as f32, wanted, 0.06 + 2.0 / wanted.sqrt());
    }
}

#[test]
fn a_sphere_has_the_planes_craters_at_faces_edges_and_corners_alike() {
    // The share of the ground that is in a hollow measures both their number and their size.
    let params = sparse(5.0, 10.0).density(0.1);
    let is_hollow = |height: &f32| f32::from(*height < -0.2);
    let flat = mean(map(&params.build(SEED).unwrap(), 200, 9.0).iter().map(is_hollow));
    let craters = params.build_on_sphere(SEED, 1e4).unwrap();
    let axis = axis(200, 9e-4);
    for [latitude, longitude] in [[0.0, 0.0], [0.0, 45.0], [35.26, -135.0], [-20.0, 160.0_f64]] {
        let point = |[x, z]: [f64; 2]| {
            let latitude = latitude.to_radians() + z;
            direction_at(latitude, longitude.to_radians() + x / libm::cos(latitude))
                .map(|part| part * 1e4)
        };
        let points = Vec::from_iter(Batch::grid([&axis, &axis]).iter().map(point));
        assert_near(
            mean(fill(&craters, Batch::points(&points)).iter().map(is_hollow)),
            flat.into(),
            0.05,
        );
    }
}

#[test]
fn a_younger_crater_erases_an_older_one_and_does_not_dig_on_from_its_floor() {
    // Bowls 16 m under the ground cover a quarter of it. Were they summed, some would be two and three deep.
    let heights = map(&sparse(50.0, 100.0).density(0.15).build(SEED).unwrap(), 500, 8.0);
    let floors = pits(&heights, -4.0);
    assert!(floors.len() > 400);
    // One that lands wholly within another does start from that one's floor.
    assert!(mean(floors.iter().map(|pit| f32::from(pit.1 < -17.0))) < 0.035);
}

#[test]
fn wear_makes_craters_shallower_and_only_young_ones_have_ejecta() {
    let params = sparse(40.0, 50.0).density(0.02).fresh(0.1);
    let [new, worn] = [0.0, 0.9].map(|wear| params.wear(wear).build(SEED).unwrap());
    let [deep, shallow, ejecta] =
        [&new as &dyn NoiseFn<2>, &worn, &worn.ejecta()].map(|noise| map(noise, 600, 10.0));
    let (young, old): (Vec<_>, Vec<_>) =
        pits(&deep, -5.0).into_iter().partition(|pit| ejecta[pit.0] > 0.05);
    let left = |pits: &[(usize, f32)]| mean(pits.iter().map(|&(at, deep)| shallow[at] / deep));
    assert!(left(&young) > 0.7 && left(&old) < 0.35 && old.len() > 2 * young.len());

    // Rays reach well past the ejecta, unless no crater is fresh enough to have any.
    let beyond = |fresh: f32| {
        let craters = params.density(0.1).fresh(fresh).build(SEED).unwrap();
        let [ejecta, rays] = [&craters.ejecta() as &dyn NoiseFn<2>, &craters.rays()]
            .map(|noise| map(noise, 150, 25.0));
        mean(ejecta.iter().zip(rays).map(|(&ejecta, rays)| f32::from(ejecta == 0.0 && rays > 0.02)))
    };
    assert!(beyond(0.1) > 0.05 && beyond(0.0) == 0.0);
}

#[test]
fn a_footprint_takes_away_just_the_craters_that_are_too_small_for_it() {
    let axis = axis(90, 11.0);
    let heights = |smallest: f64, footprint: f64| {
        let craters =
            CratersParams::default().largest(2000.0).smallest(smallest).build(SEED).unwrap();
        fill(&craters, Batch::grid([&axis, &axis]).with_footprint(footprint))
    };
    assert_eq!(bits(&heights(1.0, 10.0)), bits(&heights(20.0, 10.0)));
    assert_ne!(heights(20.0, 10.0), heights(40.0, 10.0));
    assert!(rms(minus(&heights(1.0, 10.0), &heights(1.0, 0.0))) < 1.0);
    assert!(heights(1.0, 1000.0).iter().all(|&height| height == 0.0));
}

#[test]
fn a_batch_equals_its_points_keeps_its_bounds_and_allocates_nothing() {
    fn check<const D: usize>(noises: [&dyn NoiseFn<D>; 3], points: &[[f64; D]]) {
        for (noise, footprint) in noises.into_iter().flat_map(|noise| [(noise, 0.0), (noise, 1.5)])
        {
            let at = |points| Batch::points(points).with_footprint(footprint);
            let mut values = fill(noise, at(points));
            let alone = Vec::from_iter(points.chunks(1).flat_map(|point| fill(noise, at(point))));
            assert_eq!(bits(&values), bits(&alone));
            assert!(values.iter().all(|&value| noise.bounds().contains(value)));
            assert_eq!(
                allocation_counter::measure(|| noise.fill(at(points), &mut values)).count_total,
                0
            );
        }
    }
    let crowded = CratersParams::default().smallest(2.0).transition(60.0).density(0.15).fresh(0.1);
    let (near, far) = (axis(23, 3.0), axis(5, 3e9));
    let mut points =
        Vec::from_iter(Batch::grid([&near, &near]).iter().chain(Batch::grid([&far, &near]).iter()));
    points.extend([[f64::NAN, 0.0], [f64::INFINITY, -1e300]]);
    let flat = crowded.build(SEED).unwrap();
    check([&flat, &flat.ejecta(), &flat.rays()], &points);

    // The patch lies round a corner of the cube, and is not on the sphere.
    let mut points = Vec::from_iter(
        Batch::grid([&near, &near]).iter().map(|[x, z]| [500.0 + x, -500.0, 500.0 + z]),
    );
    points.extend(spiral(150, 900.0).into_iter().chain([[0.0; 3], [f64::NAN; 3]]));
    let round = crowded.build_on_sphere(SEED, 900.0).unwrap();
    check([&round, &round.ejecta(), &round.rays()], &points);
}

#[test]
fn the_ground_has_no_step_between_cells_or_faces() {
    let params = CratersParams::default()
        .smallest(3.0)
        .largest(400.0)
        .transition(60.0)
        .density(0.12)
        .fresh(0.1);
    let round = params.build_on_sphere(SEED, 150.0).unwrap();
    let circle = |metres: f64| direction_at(metres / 150.0, 0.77).map(|part| part * 150.0);
    assert_no_step(&round, 950.0, circle);
    assert_no_step(&round.rays().scale(10.0), 950.0, circle);
    assert_no_step(&params.build(SEED).unwrap(), 1500.0, |metres| {
        [0.8 * metres - 600.0, 0.6 * metres]
    });
}

#[test]
fn a_setting_out_of_range_is_refused_by_name() {
    let params = CratersParams::default();
    for bad in [-1.0, 1e10, f32::NAN] {
        for (name, params) in [
            ("largest", params.largest(bad.into())),
            ("smallest", params.smallest(bad.into())),
            ("density", params.density(bad.into())),
            ("transition", params.transition(bad)),
            ("wear", params.wear(bad)),
            ("fresh", params.fresh(bad)),
        ] {
            assert_eq!(params.build(SEED).unwrap_err().name(), name);
        }
    }
    assert_eq!(params.build_on_sphere(SEED, 0.5).unwrap_err().name(), "radius");
}
