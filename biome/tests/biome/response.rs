use cuesta_biome::Response;
use cuesta_noise_core::{
    Batch, Curve, Error, Interpolation, NoiseFn, Perlin, Seed, constant, from_fn,
};

fn line(from: f32, to: f32) -> Curve {
    Curve::new(&[[0.0, from], [1.0, to]], Interpolation::Linear).unwrap()
}

fn curves() -> [(f32, Curve); 3] {
    [(0.0, line(0.0, 100.0)), (0.25, line(40.0, 0.0)), (0.75, line(-8.0, 8.0))]
}

#[test]
fn each_curve_holds_at_its_moisture_and_they_meet_half_way() -> Result<(), Error> {
    let surface = Response::new(from_fn(|[x, _]| x as f32), from_fn(|[_, z]| z as f32), curves())?;
    let found =
        [-3.0, 0.0, 0.125, 0.25, 0.5, 0.75, 9.0].map(|moisture| surface.sample([0.25, moisture]));
    assert_eq!(found, [25.0, 25.0, 27.5, 30.0, 13.0, -4.0, -4.0]);
    Ok(())
}

#[test]
fn a_grid_equals_its_points_and_keeps_to_the_bounds() -> Result<(), Error> {
    let noise = |seed, wavelength| Perlin::new(Seed::new(seed), wavelength);
    let surface = Response::new(noise(1, 20.0)?, noise(2, 150.0)?.scale(2.0), curves())?;
    let axis: Vec<f64> = (-100..101).map(f64::from).collect();
    let (grid, mut out) = (Batch::grid([&axis, &axis]), vec![0.0; 201 * 201]);
    surface.fill(grid, &mut out);
    assert!(
        grid.iter()
            .zip(out)
            .all(|(point, value)| surface.sample(point).to_bits() == value.to_bits()
                && surface.bounds().contains(value))
    );
    Ok(())
}

#[test]
fn curves_must_be_in_order() {
    let build = |at: &[f32]| {
        Response::<_, _, 2>::new(
            constant(0.0),
            constant(0.0),
            at.iter().map(|&at| (at, line(0.0, 1.0))),
        )
    };
    for (at, name) in
        [(&[][..], "curves"), (&[0.5, 0.5], "curves.1.at"), (&[f32::NAN], "curves.0.at")]
    {
        assert_eq!(build(at).unwrap_err().name(), name);
    }
}
