//! `cuesta upscale`.

use crate::Folder;
use cuesta::heightfield::Grid;

/// Smooth mountains with slopes of up to 40°, and a level lake in their hollows. A position is in metres from
/// the outer corner of the first cell.
fn ground([x, z]: [f64; 2]) -> f32 {
    let height = 500.0 + 200.0 * libm::sin(x / 260.0) * libm::cos(z / 310.0);
    if height > 350.0 { height as f32 } else { 350.0 }
}

fn middle(sample: [usize; 2], spacing: f64) -> [f64; 2] {
    sample.map(|index| (index as f64 + 0.5) * spacing)
}

fn survey(folder: &Folder, size: [usize; 2], is_hole: impl Fn(usize, usize) -> bool) {
    let height = |x, z| if is_hole(x, z) { f32::NAN } else { ground(middle([x, z], 30.0)) };
    folder.heightmap("survey.tif", size, [30.0; 2], height);
}

/// Each sample's place, and how far it is above the true ground.
fn errors(heights: &Grid, spacing: f64) -> impl Iterator<Item = ([f64; 2], f64)> {
    let [width, height] = heights.size();
    (0..height).flat_map(move |z| (0..width).map(move |x| [x, z])).map(move |at| {
        let place = middle(at, spacing);
        (place, f64::from(heights[at] - ground(place)))
    })
}

fn rms(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), it| (sum + it * it, count + 1.0));
    f64::sqrt(sum / count)
}

/// Runs a command that writes `height.tif`.
fn upscale(folder: &Folder, flags: &str) -> Grid {
    folder.ok(&format!("upscale survey.tif height.tif {flags}"));
    folder.heights("")
}

#[test]
fn a_survey_gains_fine_relief_and_stays_near_the_ground_that_it_measured() {
    let folder = Folder::new();
    survey(&folder, [64, 48], |_, _| false);
    let heights = upscale(&folder, "");
    let written = cuesta_formats::read(folder.path("height.tif")).unwrap();
    assert_eq!((heights.size(), written.spacing()), ([480, 360], Some([4.0; 2])));
    let error = rms(errors(&heights, 4.0).map(|(_, error)| error));
    assert!((1.0..4.0).contains(&error), "{error}");

    // The true ground bends by under 0.05 m between samples.
    let bends = heights.rows().flat_map(|row| row.windows(3));
    let bend = rms(bends.map(|three| f64::from(three[0] + three[2] - 2.0 * three[1])));
    assert!(bend > 0.4, "{bend}");
    let is_mid_lake = |[x, z]: [f64; 2]| libm::hypot(x - 408.0, z - 974.0) < 120.0;
    assert!(errors(&heights, 4.0).all(|(place, error)| !is_mid_lake(place) || error == 0.0));

    let [nearer, plain] = ["--within 0.5", "--within 0"].map(|flags| upscale(&folder, flags));
    let pairs = nearer.rows().flatten().zip(plain.rows().flatten());
    approx::assert_abs_diff_eq!(rms(pairs.map(|(a, b)| f64::from(a - b))), 0.5, epsilon = 1e-3);
}

#[test]
fn holes_and_the_coast_stay_where_they_were() {
    let folder = Folder::new();
    survey(&folder, [40, 40], |x, z| (10..14).contains(&x) && z < 6);
    let heights = upscale(&folder, "--to 5 --sea-level 500");
    let plain = {
        folder.ok("upscale survey.tif plain/height.tif --to 5 --within 0");
        folder.heights("plain")
    };
    for ([x, z], error) in errors(&heights, 5.0) {
        assert_eq!(error.is_nan(), (300.0..420.0).contains(&x) && z < 180.0, "at {x}, {z}");
    }
    for (&rough, &plain) in heights.rows().flatten().zip(plain.rows().flatten()) {
        assert!(plain.is_nan() || if plain <= 500.0 { rough == plain } else { rough >= 500.0 });
    }
}

#[test]
fn the_stated_difference_leaves_out_the_detail_that_the_sea_took_back() {
    let folder = Folder::new();
    survey(&folder, [40, 40], |_, _| false);
    let plain = upscale(&folder, "--to 6 --within 0");
    let said = folder.ok("upscale survey.tif height.tif --to 6 --sea-level 560");
    let rough = folder.heights("");
    let pairs = rough.rows().flatten().zip(plain.rows().flatten());
    let found = rms(pairs.map(|(a, b)| f64::from(a - b)));
    assert!(found > 0.1 && said.contains(&format!("and {found:.2} m RMS")), "{found} in {said}");
}

#[test]
fn tiles_leave_no_seam_and_any_threads_give_the_same_file() {
    let folder = Folder::new();
    // Two tiles, which meet in the middle.
    survey(&folder, [200, 16], |_, _| false);
    let heights = upscale(&folder, "--to 7.5 --threads 1");
    assert!(heights == upscale(&folder, "--to 7.5 --threads 3"));
    assert!(heights != upscale(&folder, "--to 7.5 --seed 1"));
    let at_seam = errors(&heights, 7.5).filter(|([x, _], _)| (x - 3000.0).abs() < 120.0);
    let (seam, all) = (rms(at_seam.map(|it| it.1)), rms(errors(&heights, 7.5).map(|it| it.1)));
    assert!(seam < 2.0 * all, "{seam} and {all}");
}

#[test]
fn awkward_maps_work_and_impossible_spacings_are_refused() {
    let folder = Folder::new();
    for size in [[1, 1], [2, 9], [9, 1]] {
        survey(&folder, size, |_, _| false);
        assert!(upscale(&folder, "").rows().flatten().all(|height| height.is_finite()));
    }
    folder.heightmap("oblong.tif", [6, 2], [2.0, 200.0], |x, _| x as f32);
    assert!(folder.ok("upscale oblong.tif a.tif").starts_with("12 x 400 samples, 1 m apart"));
    folder.fails("upscale survey.tif a.tif --to 30", 1, "less than the input's spacing");
    folder.fails("upscale survey.tif a.tif --to 0.001", 1, "16385");
    for flags in ["--to 0", "--to nan", "--within -1"] {
        folder.fails(&format!("upscale survey.tif a.tif {flags}"), 2, "metres");
    }
    survey(&folder, [3, 3], |_, _| true);
    folder.fails("upscale survey.tif a.tif", 1, "none of its samples has data");
}

#[test]
fn the_output_lies_where_the_survey_does() {
    let folder = Folder::new();
    let header = "ncols 9\nnrows 7\nxllcorner 10.5\nyllcorner 46.25\ncellsize 0.0003\n";
    folder.write("survey.asc", format!("{header}{}", "1 2 4 ".repeat(21)));
    folder.run("upscale survey.asc fine.tif --to 4 --cell-unit degrees");
    let survey =
        cuesta_formats::ReadOptions::default().cell_unit(cuesta_formats::CellUnit::Degrees);
    let survey = survey.read(folder.path("survey.asc")).unwrap();
    let fine = cuesta_formats::read(folder.path("fine.tif")).unwrap();
    // The first samples are each half a cell from the same corner.
    let (found, cell) = (fine.alignment(&survey).unwrap().unwrap(), survey.spacing().unwrap());
    for (axis, cell) in cell.into_iter().enumerate() {
        approx::assert_abs_diff_eq!(found.offset[axis], (4.0 - cell) / 2.0, epsilon = 0.01);
        approx::assert_abs_diff_eq!(fine.spacing().unwrap()[axis], 4.0, epsilon = 1e-3);
    }
}
