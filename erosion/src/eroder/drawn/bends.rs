//! The bends of a drawn river on a bounded map.
//!
//! A lattice cannot hold a bend that is only a few cells long. So these grow with the cell as well as with the
//! river's width, and may take it almost half a cell further from its line than that width.

use crate::drawn::Course;
use alloc::vec::Vec;
use cuesta_noise_core::math::{lerp, max, min, smoothstep, sqrt};
use cuesta_noise_core::{Error, NoiseFn, Perlin, Seed};
use glam::DVec2;

/// The most that it swings to each side is the first times its width, plus the second times a cell. Chosen to keep
/// it within its width and half a cell of the line.
const SWING: [f64; 2] = [1.0, 0.45];
/// The wavelengths of its long and its short bends, over that swing, and the weight of each. Tuned by eye.
const BENDS: [(f64, f32); 2] = [(7.0, 4.5), (2.8, 2.0)];
/// No bend's wavelength is under this many cells. Tuned by eye.
const LEAST_BEND_CELLS: f64 = 3.0;
/// The line's direction is measured over this many swings each way, and the swing dies away over as many from its
/// ends. Tuned by eye.
const BASELINE: f64 = 3.0;
/// The most cells between its positions. Derived: at under one, the nodes nearest to two in a row are neighbours.
const LONGEST_STEP: f64 = 0.5;

/// Bends a `course` that keeps exactly to its line. `cell` is the shorter side of the map's.
pub(super) fn bend(course: &mut Course, cell: f64, seed: Seed) -> Result<(), Error> {
    let (step, last) = (f64::from(course.step), course.positions.len() - 1);
    let most = SWING[0] * course.width + SWING[1] * cell;
    // Seeded by its source, so that adding another river leaves it as it was.
    let seed = seed.named("bends").at_cell(course.positions[0].map(|metres| metres as i64));
    let [long, short] = [0, 1].map(|index| {
        let least = LEAST_BEND_CELLS * cell * BENDS[index].0 / BENDS[1].0;
        Perlin::new(seed.indexed(index as u64), max(BENDS[index].0 * most, least))
    });
    let (long, short) = (long?, short?);
    let baseline = libm::ceil(BASELINE * most / step) as usize;
    let on_line = |index: usize| DVec2::from(course.positions[index]);
    let place = |index: usize| {
        let [behind, ahead] = [index.saturating_sub(baseline), min(index + baseline, last)];
        let chord = on_line(ahead) - on_line(behind);
        // A swing to the inside of a sharp corner would tie a loop.
        let straightness = (chord.length() / ((ahead - behind) as f64 * step)) as f32;
        let freedom = smoothstep(min(index, last - index) as f32 / baseline as f32)
            * smoothstep(4.0 * straightness - 3.0);
        let at = [index as f64 * step, 0.0];
        let noise = BENDS[0].1 * long.sample(at) + BENDS[1].1 * short.sample(at);
        let aside = most * f64::from(freedom * noise / sqrt(1.0 + noise * noise));
        on_line(index) + chord.perp() * (aside / max(chord.length(), 1e-9))
    };

    let (mut positions, mut widths) =
        (Vec::from([course.positions[0]]), Vec::from([course.widths[0]]));
    for index in 0..last {
        let (from, to) = (place(index), place(index + 1));
        let parts = libm::ceil(from.distance(to) / (LONGEST_STEP * cell)) as u32;
        for share in (1..=parts).map(|part| f64::from(part) / f64::from(parts)) {
            positions.push((from + (to - from) * share).to_array());
            widths.push(lerp(course.widths[index], course.widths[index + 1], share as f32));
        }
    }
    (course.positions, course.widths) = (positions, widths);
    Ok(())
}
