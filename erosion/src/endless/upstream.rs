//! Smooths a river's width and curvature, by moving averages over the reaches upstream.

use super::Model;
use super::line::cross;
use super::reach::{Origin, Reach};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::iter;
use cuesta_noise_core::math::{clamp, max};

/// The reaches that a mean is taken over. A view tile's margin must hold them all.
const MEAN_REACHES: usize = 3;
/// The width of a spring, over that of the smallest river. Tuned by eye.
const SPRING_WIDTH: f32 = 0.12;
/// A bend whose radius is this many widths has the widest bar and the steepest bank. Tuned by eye.
const TIGHT_BEND_RADIUS: f32 = 4.0;

/// For each station at which reaches end, by its key: the index of the largest of them.
pub(super) fn main_stems<'a>(
    reaches: impl Iterator<Item = &'a Reach>,
) -> BTreeMap<[u64; 2], usize> {
    let mut ends: Vec<_> =
        reaches.enumerate().map(|(i, reach)| (reach.lower.key(), i, reach)).collect();
    ends.sort_unstable_by_key(|&(key, index, _)| (key, index));
    let junctions = ends.chunk_by(|a, b| a.0 == b.0);
    let main = |meeting: &[(_, usize, &Reach)]| {
        let greatest = meeting.iter().reduce(|a, b| if b.2.rank() > a.2.rank() { b } else { a });
        greatest.map(|&(key, index, _)| (key, index))
    };
    junctions.filter_map(main).collect()
}

/// At each reach's two ends, the mean of `value` over the reaches above, which is zero above a source.
fn trailing_means(reaches: &[Reach], value: impl Fn(&Reach) -> f32) -> Vec<[f32; 2]> {
    let main_stems = main_stems(reaches.iter());
    let above: Vec<_> =
        reaches.iter().map(|reach| main_stems.get(&reach.upper.key()).copied()).collect();
    let values: Vec<f32> = reaches.iter().map(value).collect();
    let mean = |first: Option<usize>| {
        let chain = iter::successors(first, |&index| above[index]).take(MEAN_REACHES);
        chain.map(|index| values[index]).sum::<f32>() / MEAN_REACHES as f32
    };
    (0..reaches.len()).map(|index| [above[index], Some(index)].map(mean)).collect()
}

/// Narrows each generated river to a spring at its source, and widens it gradually below a junction.
pub(super) fn taper(model: &Model, reaches: &mut [Reach]) {
    let spring = SPRING_WIDTH * model.width(model.params.river_catchment as f32);
    let widths = trailing_means(reaches, |reach| reach.upper.width);
    for (reach, widths) in reaches.iter_mut().zip(widths) {
        if reach.origin == Origin::Generated {
            [reach.upper.width, reach.lower.width] = widths.map(|width| max(width, spring));
        }
    }
}

/// Sets the curvature of the rivers that are under `widest` metres wide. The average trails the
/// line, which puts each point bar a little downstream of its bend, as in a real river.
pub(super) fn measure_curvature(model: &Model, reaches: &mut [Reach], widest: f32) {
    let turns = trailing_means(reaches, |reach| {
        let curvature = cross(reach.upper.heading, reach.lower.heading) / (reach.length() + 1e-6);
        clamp(curvature * model.width(reach.upper.area) * TIGHT_BEND_RADIUS, -1.0, 1.0)
    });
    for (reach, turns) in reaches.iter_mut().zip(turns) {
        for (end, turn) in [&mut reach.upper, &mut reach.lower].into_iter().zip(turns) {
            if model.width(end.area) < widest {
                end.curvature = turn;
            }
        }
    }
}
