use crate::{SEED, area, sites};
use cuesta_noise_core::{Error, constant, from_fn};
use cuesta_scatter::*;
use std::f64::consts::{FRAC_PI_4, TAU};

/// The share of a square that discs of diameter `distance` cover.
fn packing(sampler: impl Sampler<2>, side: f64, distance: f64) -> f64 {
    sites(sampler, area([0.0; 2], [side; 2])).len() as f64 * FRAC_PI_4 * distance * distance
        / (side * side)
}

#[test]
fn packing_is_as_stated() -> Result<(), Error> {
    // Random sequential packing jams at 0.547, and nothing random can pass that.
    assert!((0.45..0.547).contains(&packing(
        PoissonParams::default().build(SEED, 2.0)?,
        600.0,
        2.0
    )));
    let wide = PoissonParams::default().distances(constant(5.0), 8.0).build(SEED, 2.0)?;
    assert!((0.44..0.547).contains(&packing(wide, 600.0, 5.0)));
    assert!(
        packing(BridsonParams::default().build(SEED, area([0.0; 2], [600.0; 2]), 2.0)?, 600.0, 2.0)
            > 0.6
    );
    Ok(())
}

#[test]
fn density_is_the_share_of_sites_kept() -> Result<(), Error> {
    let (whole, ramp) = (area([0.0; 2], [400.0; 2]), from_fn(|[x, _]| x as f32 / 400.0 + 1e-3));
    let all = sites(PoissonParams::default().build(SEED, 1.0)?, whole);
    let kept = sites(PoissonParams::default().density(ramp).build(SEED, 1.0)?, whole);
    for band in [1.0, 4.0, 8.0] {
        let count = |sites: &[Site<2>]| {
            sites.iter().filter(|site| (site.position[0] / 40.0).floor() == band).count() as f64
        };
        approx::assert_abs_diff_eq!(
            count(&kept) / count(&all),
            (band + 0.5) / 10.0,
            epsilon = 0.02
        );
    }
    Ok(())
}

/// The power at a frequency, which averages 1 for sites placed independently.
fn power(sites: &[Site<2>], [u, v]: [f64; 2]) -> f64 {
    let phases =
        sites.iter().map(|site| libm::sincos(TAU * (u * site.position[0] + v * site.position[1])));
    let (sin, cos) = phases.fold((0.0, 0.0), |sum, (sin, cos)| (sum.0 + sin, sum.1 + cos));
    (sin * sin + cos * cos) / sites.len() as f64
}

#[test]
fn the_spectrum_is_blue_with_no_spikes() -> Result<(), Error> {
    // Sixty-four of the lattice's cells, so that its frequencies are among those tried.
    let side = 64.0 * 1.001;
    let square = area([0.0; 2], [side; 2]);
    let samplers: [&dyn Sampler<2>; 2] = [
        &PoissonParams::default().build(SEED, 1.0)?,
        &BridsonParams::default().build(SEED, square, 1.0)?,
    ];
    for sampler in samplers {
        let sites = sites(sampler, square);
        let frequencies = (0..=130).step_by(2).flat_map(|u| {
            (-130..=130).step_by(2).map(move |v| [u, v].map(|k| f64::from(k) / side))
        });
        let spectrum: Vec<(f64, f64)> =
            frequencies.map(|at| (libm::hypot(at[0], at[1]), power(&sites, at))).collect();
        let ring = |range: std::ops::Range<f64>| {
            spectrum
                .iter()
                .filter(move |(radius, _)| range.contains(radius))
                .map(|&(_, power)| power)
        };
        let mean = |range: std::ops::Range<f64>| {
            ring(range.clone()).sum::<f64>() / ring(range).count() as f64
        };
        assert!(mean(0.05..0.3) < 0.2, "low power is {}", mean(0.05..0.3));
        assert!(mean(0.85..1.05) > 1.4 && (0.8..1.2).contains(&mean(1.5..2.8)));
        // Powers are exponential, so none of these should be 14 times the mean of its ring.
        for from in (1..56).map(|step| f64::from(step) * 0.05) {
            let limit = 14.0 * mean(from..from + 0.05);
            assert!(ring(from..from + 0.05).all(|power| power < limit), "a spike near {from}");
        }
    }
    Ok(())
}

#[test]
fn the_lattice_of_candidates_leaves_no_trace() -> Result<(), Error> {
    let sites = sites(PoissonParams::default().build(SEED, 1.0)?, area([0.0; 2], [300.3; 2]));
    for harmonic in [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [2.0, 0.0]] {
        let power = power(&sites, harmonic.map(|k| k / 1.001));
        assert!(power < 20.0, "{power} at {harmonic:?}");
    }
    Ok(())
}
