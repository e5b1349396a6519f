use crate::{filled, hills, indices};
use approx::assert_abs_diff_eq;
use cuesta_heightfield::*;
use cuesta_noise_core::{Error, from_fn};

type Maps = (Grid<[f32; 3]>, Grid, Grid);

fn maps(heights: &Grid, region: Region) -> Result<Maps, Error> {
    let scalar = Grid::filled(region.size(), f32::NAN)?;
    let mut maps = (Grid::filled(region.size(), [f32::NAN; 3])?, scalar.clone(), scalar);
    normals(heights.view(), region.spacing(), maps.0.view_mut())?;
    slope(heights.view(), region.spacing(), maps.1.view_mut())?;
    curvature(heights.view(), region.spacing(), maps.2.view_mut())?;
    Ok(maps)
}

#[test]
fn a_dome_on_oblong_cells_has_its_analytic_maps() -> Result<(), Error> {
    let region = Region::oblong([-4, -3], [9, 6], [2.0, 5.0])?;
    let dome = filled(from_fn(|[x, z]| (-x * x / 16.0 - z * z / 64.0) as f32), region.padded(1)?);
    let (normals, slopes, curvatures) = maps(&dome, region)?;
    for at in indices(region.size()) {
        let [x, z] = region.position(at);
        let angle = libm::atan(libm::hypot(x / 8.0, z / 32.0));
        let normal = [x / 8.0, 1.0, z / 32.0].map(|part| (part * libm::cos(angle)) as f32);
        assert_abs_diff_eq!(normals[at][..], normal[..], epsilon = 1e-6);
        assert_abs_diff_eq!(slopes[at], angle as f32, epsilon = 1e-6);
        assert_abs_diff_eq!(curvatures[at], 1.0 / 8.0 + 1.0 / 32.0, epsilon = 1e-6);
    }
    Ok(())
}

#[test]
fn a_ramp_with_no_margin_is_right_to_its_edges() -> Result<(), Error> {
    for (size, expected) in [([4, 3], 45.0), ([1, 5], 45.0), ([5, 1], 0.0), ([1, 1], 0.0)] {
        let region = Region::new([0, 0], size, 3.0)?;
        let (_, slopes, curvatures) = maps(&filled(from_fn(|[_, z]| z as f32), region), region)?;
        assert!(
            indices(size).all(|at| slopes[at].to_degrees() == expected && curvatures[at] == 0.0)
        );
    }
    Ok(())
}

#[test]
fn neighbouring_chunks_agree_on_their_edge() -> Result<(), Error> {
    let chunk = |x| {
        let region = Region::chunk([x, 0], 16, 0.7)?;
        maps(&filled(hills(), region.padded(1)?), region)
    };
    let (west, east) = (chunk(-1)?, chunk(0)?);
    for (ours, theirs) in (0..17).map(|z| ([16, z], [0, z])) {
        assert_eq!(
            (west.0[ours], west.1[ours], west.2[ours]),
            (east.0[theirs], east.1[theirs], east.2[theirs])
        );
    }
    Ok(())
}

#[test]
fn an_uneven_margin_or_a_bad_spacing_is_an_error() -> Result<(), Error> {
    let heights = Grid::filled([5, 5], 0.0)?;
    for size in [[4, 4], [3, 5], [7, 7]] {
        let result = slope(heights.view(), [1.0; 2], Grid::filled(size, 0.0)?.view_mut());
        assert_eq!(result.unwrap_err().name(), "out");
    }
    assert_eq!(
        slope(heights.view(), [0.0; 2], heights.clone().view_mut()).unwrap_err().name(),
        "spacing"
    );
    Ok(())
}

#[test]
fn slopes_from_level_to_sheer_match_libm() -> Result<(), Error> {
    for rise in (0..2000)
        .map(|step| libm::tan(f64::from(step) / 2000.0 * core::f64::consts::FRAC_PI_2) as f32)
        .chain([1e30])
    {
        let mut angles = [0.0; 2];
        slope(GridRef::new(&[0.0, rise], [2, 1])?, [1.0; 2], GridMut::new(&mut angles, [2, 1])?)?;
        assert_abs_diff_eq!(angles[0], libm::atanf(rise), epsilon = 3e-7);
    }
    Ok(())
}
