//! What droplets do to simple shapes.

use crate::*;

#[test]
fn a_cone_erodes_evenly() {
    assert_erodes_a_cone_evenly(4, |seed| DropletsParams::default().build(seed, None).unwrap());
}

#[test]
fn ground_moves_from_a_slope_to_its_foot_and_little_is_lost() {
    // A bowl with a level floor, which no droplet leaves.
    let region = Region::oblong([-40, -30], [81, 61], [3.0, 4.0]).unwrap();
    let radius = |[x, z]: [f64; 2]| libm::hypot(x, z);
    let bowl = map(region, |at| if radius(at) > 50.0 { 0.5 * (radius(at) - 50.0) } else { 0.0 });
    let after =
        act(&DropletsParams::default().density(0.02).build(SEED, None).unwrap(), region, &bowl);
    let gain = |from: f64, to: f64| -> f64 {
        let ring =
            samples(region.size()).filter(|&at| (from..to).contains(&radius(region.position(at))));
        ring.map(|at| f64::from(after[at] - bowl[at])).sum()
    };
    assert!(gain(90.0, 1e3) < -10.0 && gain(0.0, 55.0) > 10.0);
    assert!(gain(0.0, 1e3).abs() < 0.25 * gain(90.0, 1e3).abs(), "{}", gain(0.0, 1e3));
}

#[test]
fn a_droplet_speeds_up_downhill() {
    // With steady speed it would fill up at once. Gathering speed, it keeps cutting.
    let region = Region::new([0, 0], [30, 200], 1.0).unwrap();
    let ramp = map(region, |[x, _]| -0.3 * x);
    let rain = map(region, |[x, _]| f64::from(x == 2.0));
    let params = DropletsParams::default().density(1.0).rounds(1).erosion(1.0).capacity(0.2);
    let agent = params.evaporation(0.0).build(SEED, None).unwrap();
    let after = act_with(&agent, region, &ramp, &mut [("rainfall", rain)]);
    assert!(
        (3..12).all(|x| mean((0..200).map(|z| f64::from(ramp[[x, z]] - after[[x, z]]))) > 1e-4)
    );
}

#[test]
fn nothing_is_cut_without_rain_from_hard_rock_or_under_the_sea() {
    let region = square(40, 30.0);
    let (before, params) = (hills(region, 1), DropletsParams::default());
    for (name, value) in [("rainfall", 0.0), ("hardness", 1.0)] {
        let layers = &mut [(name, map(region, |_| value))];
        assert_eq!(act_with(&params.build(SEED, None).unwrap(), region, &before, layers), before);
    }
    assert_eq!(act(&params.build(SEED, 1000.0).unwrap(), region, &before), before);
}
