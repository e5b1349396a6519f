use crate::{SEED, correlation, covariance, mean, scattered, values};
use approx::assert_abs_diff_eq;
use cuesta_noise_core::*;
use std::sync::atomic::{AtomicUsize, Ordering};

#[test]
fn each_kind_sums_a_constant_source_as_worked_by_hand() -> Result<(), Error> {
    let source = constant::<2>(-0.5);
    assert_abs_diff_eq!(source.fbm(3)?.sample([0.0; 2]), -0.5, epsilon = 1e-6);
    assert_abs_diff_eq!(source.billow(3)?.sample([0.0; 2]), 0.5, epsilon = 1e-6);
    // Each ridge is 1/4, so the weights are 1, 1/2 and 1/4.
    let ridged = 0.25 * (4.0 + 2.0 * 0.5 + 0.25) / 7.0;
    assert_abs_diff_eq!(source.ridged(3)?.sample([0.0; 2]), ridged, epsilon = 1e-6);
    Ok(())
}

#[test]
fn octaves_follow_lacunarity_and_persistence() -> Result<(), Error> {
    let params = FractalParams::default().octaves(3).lacunarity(3.0).persistence(0.25);
    let (noise, xs) = (params.build(Sine::new(90.0, [1.0, 0.0], 0.0)?)?, 0..900);
    let amplitude = |wavelength: f64| {
        let project = |wave: fn(f64) -> f64| {
            let term = |x| {
                f64::from(noise.sample([x, 0.0])) * wave(x / wavelength * std::f64::consts::TAU)
            };
            xs.clone().map(f64::from).map(term).sum::<f64>() / 450.0
        };
        libm::hypot(project(libm::sin), project(libm::cos))
    };
    for (wavelength, share) in [(90.0, 16.0), (45.0, 0.0), (30.0, 4.0), (10.0, 1.0)] {
        assert_abs_diff_eq!(amplitude(wavelength), share / 21.0, epsilon = 1e-5);
    }
    Ok(())
}

#[test]
fn one_octave_is_the_source() -> Result<(), Error> {
    let (source, points) = (Perlin::<2>::new(SEED, 5.0)?, scattered(100, 100.0));
    assert_eq!(
        values(source.fbm(1)?, Batch::points(&points)),
        values(source, Batch::points(&points))
    );
    Ok(())
}

#[test]
fn a_footprint_fades_an_octave_from_four_samples_to_two() -> Result<(), Error> {
    let (source, points) = (Perlin::<2>::new(SEED, 64.0)?, scattered(500, 1e4));
    let at = |footprint| {
        values(source.fbm(2).unwrap(), Batch::points(&points).with_footprint(footprint))
    };
    let (full, half, none) = (at(0.0), at(32.0 / 3.0), at(16.0));
    assert_eq!(at(8.0), full);
    assert_eq!([at(-1.0), at(f64::NAN)], [full.clone(), full.clone()]);
    for (index, &point) in points.iter().enumerate() {
        // The first octave keeps its two thirds: nothing is renormalised.
        assert_abs_diff_eq!(none[index], source.sample(point) * 2.0 / 3.0, epsilon = 1e-6);
        assert_abs_diff_eq!(half[index], (full[index] + none[index]) / 2.0, epsilon = 1e-6);
    }
    assert!(at(32.0).iter().chain(&at(f64::INFINITY)).all(|&value| value == 0.0));
    Ok(())
}

#[test]
fn fading_keeps_the_mean_and_the_large_shapes() -> Result<(), Error> {
    let (perlin, points) = (Perlin::<2>::new(SEED, 64.0)?, scattered(50_000, 1e5));
    let fractals: [Box<dyn NoiseFn<2>>; 5] = [
        Box::new(perlin.billow(8)?),
        Box::new(perlin.ridged(8)?),
        Box::new(Simplex::new(SEED, 64.0)?.ridged(8)?),
        Box::new(WorleyParams::default().build(SEED, 64.0)?.fbm(8)?),
        Box::new(perlin.ridged(8)?.stretch([0.5, 0.5])?.stretch([2.0, 2.0])?),
    ];
    for fractal in fractals {
        let at = |footprint| values(&fractal, Batch::points(&points).with_footprint(footprint));
        for footprint in [3.0, 16.0, 100.0] {
            assert_abs_diff_eq!(mean(&at(footprint)), mean(&at(0.0)), epsilon = 0.025);
        }
        assert!((0.95..0.9999).contains(&correlation(&at(4.0), &at(0.0))));
        assert!(covariance(&at(100.0), &at(100.0)) < 1e-7);
    }
    Ok(())
}

#[test]
fn faded_octaves_are_not_evaluated() -> Result<(), Error> {
    struct Counted(AtomicUsize);
    impl NoiseFn<2> for Counted {
        fn sample(&self, _: [f64; 2]) -> f32 {
            self.0.fetch_add(1, Ordering::Relaxed);
            0.0
        }
        fn wavelength(&self) -> Option<f64> {
            Some(64.0)
        }
    }
    let source = Counted(AtomicUsize::new(0));
    let fractal = (&source).fbm(10)?;
    source.0.store(0, Ordering::Relaxed);
    values(fractal, Batch::points(&[[0.0; 2]]).with_footprint(4.0));
    assert_eq!(source.0.into_inner(), 3);
    Ok(())
}

#[test]
fn a_source_with_features_of_unknown_size_is_never_faded() -> Result<(), Error> {
    let (ramp, detail) = (from_fn(|[x, _]| x as f32), Perlin::<2>::new(SEED, 1.0)?);
    let points = scattered(20, 1e4);
    let sources: [&dyn NoiseFn<2>; 2] = [&ramp.add(detail), &detail.mix(detail, ramp)];
    for source in sources {
        let coarse = Batch::points(&points).with_footprint(50.0);
        assert_eq!(values(source.fbm(1)?, coarse), values(source, Batch::points(&points)));
    }
    assert_eq!(detail.max(constant(0.0)).wavelength(), Some(1.0));
    Ok(())
}
