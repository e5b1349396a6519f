use crate::{SEED, outcrops, ramp};
use cuesta_landform::noise::{Batch, NoiseFn, constant, from_fn};
use cuesta_landform::{GulliesParams, Hillside, OutcropsParams, add_gullies, add_outcrops};

#[test]
fn a_setting_out_of_range_is_refused_by_name() {
    let (gullies, outcrops) = (GulliesParams::default(), OutcropsParams::default());
    for bad in [-1.0, 1e6, f32::NAN] {
        for (name, params) in [
            ("spacing", gullies.spacing(bad.into())),
            ("octaves", gullies.octaves(bad as u32)),
            ("strength", gullies.strength(bad)),
            ("branching", gullies.branching(bad)),
            ("min_slope", gullies.min_slope(bad)),
        ] {
            assert_eq!(params.build(SEED, Hillside::new(ramp(30.0))).unwrap_err().name(), name);
        }
        for (name, params) in [
            ("size", outcrops.size(bad.into())),
            ("strength", outcrops.strength(bad)),
            ("exposure", outcrops.exposure(bad)),
            ("roughness", outcrops.roughness(bad)),
            ("ledges", outcrops.ledges(bad)),
            ("dip", outcrops.dip(bad)),
            ("talus_angle", outcrops.talus_angle(bad)),
        ] {
            assert_eq!(params.build(SEED, Hillside::new(ramp(30.0))).unwrap_err().name(), name);
        }
    }
    let point = Hillside::on_sphere(constant(0.0), 0.0);
    assert_eq!(gullies.build(SEED, point).unwrap_err().name(), "radius");
    let flooded = Hillside::new(ramp(30.0)).sea_level(f32::NAN);
    assert_eq!(outcrops.build(SEED, flooded).unwrap_err().name(), "sea_level");
}

#[test]
fn a_bad_map_is_refused_and_left_as_it_was() {
    for (size, spacing, last) in
        [([3, 2], 5.0, 9.0), ([0, 4], 5.0, 9.0), ([2, 2], 0.0, 9.0), ([2, 2], 5.0, f32::INFINITY)]
    {
        let mut heights = [0.0, 4.0, 5.0, last];
        assert!(add_gullies(&mut heights, size, spacing, &GulliesParams::default(), SEED).is_err());
        assert!(
            add_outcrops(&mut heights, size, spacing, &OutcropsParams::default(), SEED).is_err()
        );
        assert_eq!(heights, [0.0, 4.0, 5.0, last]);
    }
}

#[test]
fn a_hole_in_the_ground_stays_a_hole_and_does_not_spread() {
    let holed = outcrops(Hillside::new(from_fn(
        |[x, _]: [f64; 2]| if x < 0.0 { f32::NAN } else { 0.7 * x as f32 },
    )));
    assert!(holed.sample([-1.0, 0.0]).is_nan() && holed.sample([1.0, 0.0]).is_finite());
    let points = [[f64::NAN, 0.0], [500.0, 0.0], [f64::INFINITY, 0.0]];
    assert_eq!(crate::fill(&holed, Batch::points(&points))[1], holed.sample(points[1]));
    holed.fill(Batch::grid([&[], &[1.0]]), &mut []);
}

#[test]
#[should_panic = "one value for each position"]
fn an_output_of_the_wrong_length_panics() {
    let points = Batch::points(&[[0.0; 2]; 3]);
    outcrops(Hillside::new(ramp(30.0))).fill_with_cover(
        points,
        &mut [0.0; 3],
        &mut [0.0; 2],
        &mut [],
    );
}
