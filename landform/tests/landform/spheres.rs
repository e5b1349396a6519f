use crate::{
    SEED, assert_no_step, axis, bits, fill, gullies, mean, minus, mountains, outcrops, ramp, rms,
};
use cuesta_landform::noise::{Batch, NoiseFn, direction_at, from_fn};
use cuesta_landform::{GulliesParams, Hillside};

const RADIUS: f64 = 4000.0;

fn point(latitude: f64, longitude: f64) -> [f64; 3] {
    direction_at(latitude, longitude).map(|part| part * RADIUS)
}

/// A cone of 35° round each pole, whose contours are the parallels.
fn cones() -> impl NoiseFn<3> {
    from_fn(|[x, y, z]: [f64; 3]| (0.7 * RADIUS * libm::atan2(y, libm::hypot(x, z))) as f32)
}

#[test]
fn lists_and_lone_samples_agree_and_have_no_step_across_charts_or_poles() {
    const STRIDE: f64 = 1.0;
    let hillside = || Hillside::on_sphere(mountains(), RADIUS);
    let (gullies, outcrops) = (gullies(hillside()), outcrops(hillside()));
    // Right round the planet, through both poles.
    let circle = Vec::from_iter((0..25_200).map(|n| point(f64::from(n) * STRIDE / RADIUS, 0.4)));
    for noise in [&gullies as &dyn NoiseFn<3>, &outcrops] {
        let heights = fill(noise, Batch::points(&circle));
        assert_no_step(noise, 25_200.0, |metres| point(metres / RADIUS, 0.4));
        let (few, expected): (Vec<_>, Vec<_>) =
            circle.iter().copied().zip(heights).step_by(13).unzip();
        assert_eq!(bits(&fill(noise, Batch::points(&few))), bits(&expected));
        assert_eq!(bits(&Vec::from_iter(few.iter().map(|&at| noise.sample(at)))), bits(&expected));
    }
    assert!(outcrops.sample([0.0; 3]).is_finite());
}

#[test]
fn gullies_follow_the_meridians_and_are_as_deep_as_on_a_plane() {
    let params = GulliesParams::default().octaves(1);
    let flat = params.build(SEED, Hillside::new(ramp(35.0))).unwrap();
    let on_plane = rms(fill(&flat, Batch::grid([&[0.0], &axis(3000, 7.0)])));
    let relief =
        params.build(SEED, Hillside::on_sphere(cones(), RADIUS)).unwrap().add(cones().scale(-1.0));
    for latitude in [-1.2, -0.55, 0.0, 0.3, 1.0] {
        let parallel = |north: f64, east: f64| {
            let step = east / (RADIUS * libm::cos(latitude));
            let points = Vec::from_iter(
                (0..2000).map(|n| point(latitude + north / RADIUS, f64::from(n) / 318.3 + step)),
            );
            fill(&relief, Batch::points(&points))
        };
        let here = parallel(0.0, 0.0);
        assert!(
            rms(minus(&parallel(0.0, 1.0), &here)) > 2.5 * rms(minus(&parallel(1.0, 0.0), &here))
        );
        assert!(
            (0.7..1.15).contains(&(rms(here.clone()) / on_plane)),
            "{} at {latitude}",
            rms(here) / on_plane
        );
    }
}

#[test]
fn as_much_rock_shows_as_on_a_plane() {
    let spiral = Vec::from_iter(
        (0..20_000).map(|n| point(libm::asin(f64::from(n) / 10_000.0 - 1.0), f64::from(n) * 2.4)),
    );
    let on_sphere =
        mean(fill(&outcrops(Hillside::on_sphere(cones(), RADIUS)).rock(), Batch::points(&spiral)));
    let on_plane = mean(crate::map(&outcrops(Hillside::new(ramp(35.0))).rock(), 140, 97.0));
    assert!((on_sphere - on_plane).abs() < 0.05, "{on_sphere} and {on_plane}");
}
