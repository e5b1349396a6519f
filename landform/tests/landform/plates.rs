//! Plates, held against what is known of Earth.

use crate::{SEED, assert_no_step, bits, fill, mean, minus, quantile, rms, spiral};
use cuesta_landform::noise::{Batch, NoiseFn, Perlin, Seed, direction_at};
use cuesta_landform::{Plates, PlatesParams};
use std::sync::LazyLock;

const RADIUS: f64 = 6_371_000.0;

static EARTH: LazyLock<Plates> =
    LazyLock::new(|| PlatesParams::default().build(SEED, RADIUS).unwrap());
/// About 130 km apart. Their number is not that of the points at which the sea is set.
static GLOBE: LazyLock<Vec<[f64; 3]>> = LazyLock::new(|| spiral(30_000, RADIUS));

fn coarse(params: PlatesParams, radius: f64) -> Plates {
    params.cells(32).build(SEED, radius).unwrap()
}

fn globe(noise: &dyn NoiseFn<3>) -> Vec<f32> {
    fill(noise, Batch::points(&GLOBE))
}

fn share(values: &[f32], test: impl Fn(f32) -> bool) -> f32 {
    mean(values.iter().map(|&value| f32::from(test(value))))
}

fn outputs(plates: &Plates) -> [Box<dyn NoiseFn<3>>; 6] {
    let detailed = plates.with_detail(Perlin::new(SEED, 9000.0).unwrap().fbm(2).unwrap()).boxed();
    let (relief, uplift) = (plates.relief().boxed(), plates.uplift().boxed());
    [
        plates.clone().boxed(),
        detailed,
        relief,
        uplift,
        plates.hardness().boxed(),
        plates.beds().boxed(),
    ]
}

/// The heights `metres` away from a point, in twelve directions in turn.
fn ring(point: [f64; 3], metres: f64) -> Vec<f32> {
    let point = glam::DVec3::from(point);
    let east = point.cross(glam::DVec3::new(0.3, 1.0, 0.1)).normalize();
    let north = point.cross(east) / RADIUS;
    let at = |hour: u32| {
        let (sin, cos) = libm::sincos(f64::from(hour * 30).to_radians());
        ((point + (east * cos + north * sin) * metres).normalize() * RADIUS).into()
    };
    fill(&*EARTH, Batch::points(&Vec::from_iter((0..12).map(at))))
}

#[test]
fn heights_are_shared_out_as_earths_are() {
    // The shares of Earth's surface under each height, from ETOPO1 at one degree.
    let earth =
        [(-6000.0, 0.008), (-3000.0, 0.534), (-200.0, 0.657), (500.0, 0.872), (2000.0, 0.969)];
    for plates in
        [EARTH.clone(), PlatesParams::default().cells(64).build(Seed::new(1), RADIUS).unwrap()]
    {
        let heights = globe(&plates);
        for (level, wanted) in earth {
            let found = share(&heights, |height| height < level);
            assert!((found - wanted).abs() < 0.06, "{found} is under {level}");
        }
        assert!((0.008..0.03).contains(&share(&heights, |height| height > 2000.0)));
        assert!(quantile(heights.clone(), 0.0) < -8000.0 && quantile(heights, 1.0) > 4500.0);
    }
}

#[test]
fn the_share_of_land_is_the_one_asked_for() {
    for land in [0.002, 0.1, 0.3, 0.7, 0.995] {
        let found = share(&globe(&coarse(PlatesParams::default().land(land), RADIUS)), |height| {
            height > 0.0
        });
        assert!((found - land).abs() < 0.0008 + 0.02 * land * (1.0 - land), "{found} for {land}");
    }
}

#[test]
fn all_land_all_sea_and_one_plate_still_have_relief() {
    let detail = || Perlin::new(SEED, 9000.0).unwrap().fbm(4).unwrap();
    let heights = |params| globe(&coarse(params, RADIUS).with_detail(detail()));
    let [sea, land] = [0.0, 1.0].map(|land| heights(PlatesParams::default().land(land)));
    assert!(
        quantile(sea.clone(), 1.0) < 0.0
            && quantile(sea.clone(), 0.9) - quantile(sea, 0.1) > 1000.0
    );
    assert!(quantile(land.clone(), 0.0) > 0.0 && quantile(land, 0.99) > 2000.0);

    // With no borders there are no trenches, no ridges and no young ranges.
    let lid = heights(PlatesParams::default().count(1));
    assert!((share(&lid, |height| height > 0.0) - 0.3).abs() < 0.01);
    assert!(quantile(lid.clone(), 0.0) > -7000.0 && quantile(lid.clone(), 0.4) < -5000.0);
    assert!((1000.0..3000.0).contains(&quantile(lid, 0.999)));
}

#[test]
fn a_small_planet_has_the_same_map_with_lower_relief() {
    // A 4,096th of the radius has a 512th of the height.
    let [large, small] = [RADIUS, RADIUS / 4096.0].map(|radius| {
        fill(&coarse(PlatesParams::default(), radius), Batch::points(&spiral(2000, radius)))
    });
    assert!(rms(large.iter().zip(small).map(|(large, small)| large - 512.0 * small)) < 0.01);
}

#[test]
fn trenches_are_narrow_and_have_an_arc_or_a_coast_behind_them() {
    let heights = globe(&*EARTH);
    let deeps = Vec::from_iter(GLOBE.iter().zip(&heights).filter(|pair| *pair.1 < -7500.0));
    assert!(deeps.len() > 20);
    let is_typical = |&(&point, _): &(&[f64; 3], _)| {
        let around = ring(point, 210e3);
        let highest = (0..12).max_by(|&a, &b| around[a].total_cmp(&around[b])).unwrap();
        around[highest] > -3000.0 && (-6600.0..-2500.0).contains(&around[(highest + 6) % 12])
    };
    assert!(mean(deeps.iter().map(|deep| f32::from(is_typical(deep)))) > 0.8);
}

#[test]
fn mountains_lie_in_belts_that_rise_fast_and_are_rough_and_hard() {
    let [heights, _, relief, uplift, hardness, beds] = outputs(&EARTH).map(|noise| globe(&noise));
    let within = |values: &[f32], range: std::ops::Range<f32>| {
        mean(values.iter().zip(&heights).filter(|pair| range.contains(pair.1)).map(|pair| *pair.0))
    };
    let (plains, ranges) = (|| 20.0..300.0, || 2000.0..9000.0);
    assert!(within(&uplift, plains()) < 0.03 && within(&uplift, ranges()) > 0.4);
    assert!(within(&relief, plains()) < 200.0 && within(&relief, ranges()) > 1200.0);
    assert!(within(&hardness, plains()) < 0.35 && within(&hardness, ranges()) > 0.6);
    assert!(within(&beds, 700.0..1500.0) > 0.2 && within(&beds, -9000.0..-200.0) == 0.0);

    // A belt goes on in some direction, and has a lowland or a sea in another.
    let summits = GLOBE.iter().zip(&heights).filter(|pair| *pair.1 > 2500.0);
    let is_belt =
        |around: Vec<f32>| quantile(around.clone(), 1.0) > 1500.0 && quantile(around, 0.0) < 1200.0;
    assert!(mean(summits.map(|(&point, _)| f32::from(is_belt(ring(point, 700e3))))) > 0.8);
}

#[test]
fn the_ground_has_no_step_at_the_cubes_edges_and_corners_or_the_poles() {
    // A stride on this small planet ends as about 1.5 m on Earth, and the scale makes a step of 2 m there fail.
    let plates =
        PlatesParams::default().land(0.6).cells(48).build(SEED, 200.0).unwrap().scale(24.0);
    // Each circle runs through both poles. The second follows two edges and meets four corners.
    for longitude in [0.0, 45.0, 110.0_f64] {
        let path = |metres: f64| {
            direction_at(metres / 200.0, longitude.to_radians()).map(|part| part * 200.0)
        };
        assert_no_step(&plates, 1260.0, path);
    }
}

#[test]
fn a_wide_footprint_smooths_the_ground_and_keeps_its_level() {
    let points = Vec::from_iter(
        (0..8000).map(|step| direction_at(0.3, f64::from(step) / 1274.0).map(|part| part * RADIUS)),
    );
    let [sharp, near, far] =
        [0.0, 2.0, 1e5].map(|wide| fill(&*EARTH, Batch::points(&points).with_footprint(wide)));
    let roughness = |heights: &[f32]| {
        let rises = minus(&heights[1..], heights);
        rms(minus(&rises[1..], &rises))
    };
    assert!(rms(minus(&sharp, &near)) < 0.1);
    assert!(roughness(&far) < 0.4 * roughness(&sharp) && mean(minus(&sharp, &far)).abs() < 40.0);
}

#[test]
fn a_batch_equals_its_points_keeps_its_bounds_and_allocates_nothing() {
    let mut points = spiral(301, RADIUS);
    points.extend([[0.0; 3], [f64::NAN, 1.0, 0.0], [1e300, -1e300, 1e300], [RADIUS, RADIUS, 0.0]]);
    for noise in outputs(&EARTH) {
        let sane = points.len() - 4;
        let values = fill(&noise, Batch::points(&points));
        let alone = Vec::from_iter(points[..sane].iter().map(|&point| noise.sample(point)));
        assert_eq!(bits(&values[..sane]), bits(&alone));
        assert!(alone.iter().all(|&value| noise.bounds().contains(value)));
        let mut out = values;
        assert_eq!(
            allocation_counter::measure(|| noise.fill(Batch::points(&points), &mut out))
                .count_total,
            0
        );
    }
    assert!(points.iter().all(|&point| EARTH.bounds().contains(EARTH.sample(point))));
}

#[test]
fn a_setting_out_of_range_is_refused_by_name() {
    let params = PlatesParams::default();
    for (name, params, radius) in [
        ("count", params.count(0), 1e6),
        ("count", params.count(101), 1e6),
        ("land", params.land(1.01), 1e6),
        ("land", params.land(f32::NAN), 1e6),
        ("cells", params.cells(15), 1e6),
        ("radius", params, 0.0),
    ] {
        assert_eq!(params.build(SEED, radius).unwrap_err().name(), name);
    }
}
