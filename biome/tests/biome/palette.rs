use approx::assert_abs_diff_eq;
use cuesta_biome::{Palette, from_srgb, to_srgb};
use cuesta_noise_core::Error;

#[test]
fn noise_runs_along_each_gradient_and_weights_mix_them() -> Result<(), Error> {
    let palette = Palette::new([
        &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 0.8, 0.0]][..],
        &[[0.0, 0.0, 1.0]],
    ])?;
    let mut colours = [[f32::NAN; 3]; 5];
    palette.paint(
        &[1.0, 1.0, 1.0, 1.0, 0.25, 0.0, 0.0, 0.0, 0.0, 0.75],
        &[f32::NAN, -0.5, 0.5, 7.0, 0.0],
        &mut colours,
    )?;
    let expected =
        [[0.0, 0.0, 0.0], [0.5, 0.0, 0.0], [1.0, 0.4, 0.0], [1.0, 0.8, 0.0], [0.25, 0.0, 0.75]];
    assert_abs_diff_eq!(colours.as_flattened(), expected.as_flattened(), epsilon = 1e-6);
    assert!(palette.typical_colours().eq([[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]));

    assert_eq!(palette.paint(&[0.0; 10], &[0.0; 4], &mut colours).unwrap_err().name(), "noise");
    assert_eq!(palette.paint(&[0.0; 5], &[0.0; 5], &mut colours).unwrap_err().name(), "weights");
    assert_eq!(Palette::new([[[0.0; 3]], [[255.0; 3]]]).unwrap_err().name(), "colours.1");
    assert_eq!(Palette::new([[]]).unwrap_err().name(), "colours.0");
    Ok(())
}

#[test]
fn srgb_has_its_published_values_and_every_byte_survives() {
    assert_abs_diff_eq!(
        from_srgb([10, 128, 255])[..],
        [0.003_035, 0.215_861, 1.0][..],
        epsilon = 1e-6
    );
    assert!((0..=255).all(|byte| to_srgb(from_srgb([byte; 3])) == [byte; 3]));
    assert_eq!(to_srgb([-1.0, f32::NAN, 9.0]), [0, 0, 255]);
}
