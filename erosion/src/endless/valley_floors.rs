//! Finds the floors of the base's own valleys, which a coarse level is too coarse to show.
//!
//! A river that ran at the mean height of hills smaller than a cell would leave their valleys as
//! hollows, which finer levels would have to fill. So wherever a river gets a new station, the base
//! is sampled in fine detail at a few places that it could lie. The lowest gives the station its
//! place, and is the highest that its water may be. That steers rivers round hills at every scale.

use super::line::unit;
use super::reach::Reach;
use super::rough::Rough;
use super::window::Window;
use super::{EndlessRiversParams, Model, sanitise};
use alloc::vec;
use alloc::vec::Vec;
use core::num::NonZeroU8;
use cuesta_noise_core::Batch;
use cuesta_noise_core::math::{max, min};

/// The base is sampled with a footprint of at most this many of the finest cells. Smaller hills are
/// left to erosion. Tuned by eye.
const FOOTPRINT_CELLS: f64 = 4.0;
/// The samples along each side of a cell of the coarsest level.
const SIDE: usize = 3;
/// A few samples seldom find the very floor of a valley. It is taken to be lower than the lowest, by this
/// share of that one's depth below their mean. Tuned against hills of fBm.
const UNSAMPLED_DEPTH: f32 = 0.2;
/// The places that are tried for the middle of a reach: how far to its right they lie, as shares of
/// its length. The first of equals wins. Tuned by eye.
const ASIDE: [f32; 5] = [0.0, -0.14, 0.14, -0.28, 0.28];
/// A place costs its height above the reach's lower end, plus this share of its distance from the
/// straight line. So on level ground a river is not turned aside. Tuned by eye.
const DETOUR_COST: f32 = 0.001;
/// That height is multiplied by `1 + TURN_COST × aside`, where `aside` is from [`ASIDE`]. So a
/// river turns only for ground that is much lower, and does not zigzag down a rough slope. Tuned by
/// eye.
const TURN_COST: f32 = 3.0;

/// The base at `points`, in the detail that `level` looks for valleys in.
pub(super) fn sample(model: &Model, level: i32, points: &[[f64; 2]]) -> Vec<f32> {
    fill(model, level, Batch::points(points))
}

/// The footprint at which the base is searched for valleys, on a level whose cell is `cell` metres.
pub(super) fn footprint(params: &EndlessRiversParams, cell: f64) -> f64 {
    min(cell / 4.0, FOOTPRINT_CELLS * params.cell_size)
}

fn fill(model: &Model, level: i32, batch: Batch<'_, 2>) -> Vec<f32> {
    let footprint = footprint(&model.params, model.cell(level));
    let mut heights = vec![0.0; batch.len()];
    model.base.fill(batch.with_footprint(footprint), &mut heights);
    heights.iter_mut().for_each(|height| *height = sanitise(*height));
    heights
}

/// The level of the valleys in hills with this `mean` height, given the `lowest` of a few samples.
pub(super) fn floor(lowest: f32, mean: f32) -> f32 {
    lowest - UNSAMPLED_DEPTH * (mean - lowest)
}

/// What nine samples of the base say of one cell of the coarsest level.
#[derive(Clone, Copy, Default)]
pub(super) struct CellSurvey {
    pub(super) mean: f32,
    pub(super) lowest: f32,
    /// Which sample is the lowest.
    place: u8,
    /// How many lie in the sea.
    pub(super) wet: u8,
}

impl CellSurvey {
    /// From its samples, row by row.
    pub(super) fn new(heights: [f32; SIDE * SIDE], sea: f32) -> Self {
        let mut survey = Self { lowest: f32::MAX, ..Self::default() };
        // The middle sample comes first, so that it wins on level ground.
        for place in [4, 0, 1, 2, 3, 5, 6, 7, 8] {
            let height = heights[place];
            survey.mean += height / (SIDE * SIDE) as f32;
            survey.wet += u8::from(height <= sea);
            if height < survey.lowest {
                (survey.lowest, survey.place) = (height, place as u8);
            }
        }
        survey
    }

    /// One for each node of a window on the coarsest level.
    pub(super) fn of(model: &Model, window: Window) -> Vec<Self> {
        let step = model.cell(model.coarsest) / SIDE as f64;
        let axis = |first: i64| {
            let samples = 0..(window.side * SIDE) as i64;
            samples.map(move |i| (first * SIDE as i64 + i - 1) as f64 * step)
        };
        let [xs, zs]: [Vec<f64>; 2] = window.origin.map(|first| axis(first).collect());
        let heights = fill(model, model.coarsest, Batch::grid([&xs, &zs]));
        let survey = |node: usize| {
            let corner = SIDE * (node / window.side * xs.len() + node % window.side);
            let height = |place: usize| heights[corner + place / SIDE * xs.len() + place % SIDE];
            Self::new(core::array::from_fn(height), model.sea)
        };
        (0..window.len()).map(survey).collect()
    }

    /// From the node to its lowest sample, in thirds of a cell.
    pub(super) fn thirds(&self) -> [isize; 2] {
        let place = usize::from(self.place);
        [place % SIDE, place / SIDE].map(|index| index as isize - 1)
    }

    /// The same in cells.
    pub(super) fn offset(&self) -> [f32; 2] {
        self.thirds().map(|thirds| thirds as f32 / SIDE as f32)
    }
}

/// The best place for the middle of a reach: where it crosses the lowest of the base. It has
/// nothing to do with rivers that cross each other.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    /// Its index in [`ASIDE`], plus one, so that an `Option` of this takes no more room.
    place: NonZeroU8,
    /// The height of the base there.
    pub(super) ground: f32,
    /// How far above that the base is, on average over all the places that were tried.
    pub(super) rise: Rough,
}

impl Crossing {
    /// How far to the right of the reach it lies, as a share of its length.
    pub(super) fn aside(self) -> f32 {
        ASIDE[usize::from(self.place.get() - 1)]
    }
}

/// Gives each of a level's reaches its [`Crossing`], for the next level to halve it by.
pub(super) fn find_crossings(model: &Model, level: i32, reaches: &mut [Reach]) {
    let places = |reach: &Reach| {
        let ([from, to], length) = (reach.line().0, reach.length());
        let [east, south] = unit(from, to);
        ASIDE.map(|aside| {
            let offset = [-south, east].map(|part| f64::from(part * aside * length));
            [0, 1].map(|a| (from[a] + to[a]) / 2.0 + offset[a])
        })
    };
    let heights = sample(model, level, &reaches.iter().flat_map(places).collect::<Vec<_>>());
    for (reach, heights) in reaches.iter_mut().zip(heights.as_chunks::<{ ASIDE.len() }>().0) {
        // A river that has further to go must not stray into the sea.
        let is_inland = reach.lower.surface > model.sea;
        let cost = |index: usize| {
            let (ground, water) = (heights[index], reach.lower.surface);
            let is_in_sea = is_inland && ground <= model.sea;
            let climb = if is_in_sea { 3.0 * (water - ground) } else { max(ground - water, 0.0) };
            climb * (1.0 + TURN_COST * ASIDE[index].abs())
                + DETOUR_COST * ASIDE[index].abs() * reach.length()
        };
        let best = (1..ASIDE.len()).fold(0, |a, b| if cost(b) < cost(a) { b } else { a });
        reach.crossing = Some(Crossing {
            place: NonZeroU8::MIN.saturating_add(best as u8),
            ground: heights[best],
            rise: Rough::new(heights.iter().sum::<f32>() / ASIDE.len() as f32 - heights[best]),
        });
    }
}
