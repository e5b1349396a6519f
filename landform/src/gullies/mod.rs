//! Gullies that run down the slope and branch, and can be evaluated at any point.
//!
//! The idea is that of Grenier and others (2024) and Johansen (2026). Each octave is a wave whose crests run
//! down the slope ([`waves`]). Its own slope is added to the one that steers the next octave, so small gullies
//! run down the sides of large ones and join them ([`octaves`]). This file fades them where the ground has no
//! one way down: on crests, in creases and where it is level.
//!
//! They only look like drainage: a gully may end in a hollow. Keep them smaller than the valleys of an eroder.

pub(crate) mod octaves;
mod params;
pub(crate) mod waves;

pub use params::GulliesParams;

use crate::Hillside;
use crate::lanes::{LANES, each, is_zero, vectorise};
use crate::overlay::{Change, Landform, Overlay, Site};
use crate::trend::{Limits, Spline};
use cuesta_noise_core::math::{min, ramp, smoothstep, sqrt};
use cuesta_noise_core::{Batch, Interval, NoiseFn};
use octaves::Octaves;

/// The distance between the nodes that the slope is taken from, in spacings of the largest gullies. Tuned by eye.
const TREND_CELL: f64 = 0.4;
/// Gullies have their full depth from this many times the least slope. Tuned by eye.
const FULL_SLOPE: f32 = 2.5;
/// At a strength of 1, a gully's sides are this much as steep as the hillside. Tuned by eye.
const SIDES: f32 = 0.45;
/// They steepen with the hillside only up to this slope, which is about 39°. Tuned by eye.
const STEEPEST: f32 = 0.8;
/// Gullies fade as the squared slope falls between these shares of the mean squared slope nearby. That share is
/// 1 on an even hillside, and 0 on a level crest. Tuned by eye.
const EVENNESS: [f32; 2] = [0.45, 0.9];

/// The ground with gullies in it. [`GulliesParams`] builds one.
///
/// It is a [`NoiseFn`] of heights. Ribs rise about as much as gullies sink, so the mean height stays. An octave
/// fades as the [footprint](Batch::with_footprint) grows from a quarter of its spacing to a half.
#[derive(Debug)]
pub struct Gullies<'a, const D: usize> {
    hillside: Hillside<'a, D>,
    model: GullyModel,
}

#[derive(Debug)]
struct GullyModel {
    octaves: Octaves,
    strength: f32,
    /// The rise for each metre, under which there are none.
    min_slope: f32,
}

impl<const D: usize> Gullies<'_, D> {
    /// The most metres from a point, along either axis, at which it reads its hillside. A footprint of over a few
    /// tens of metres widens that to two footprints.
    pub fn reach(&self) -> f64 {
        Overlay { hillside: &self.hillside, landform: &self.model }.reach()
    }
}

macro_rules! on_plane_and_sphere {
    ($($D:literal),*) => {$(
        impl Gullies<'_, $D> {
            fn overlay(&self) -> Overlay<'_, $D> {
                Overlay { hillside: &self.hillside, landform: &self.model }
            }

            /// How deep in a gully each point is: 0 on ribs and where there are none, and 1 on the beds of the
            /// largest. It fades to 0 with them.
            pub fn gully(&self) -> impl NoiseFn<$D> + '_ {
                self.overlay().cover(0)
            }

            /// The heights and [`gully`](Self::gully) together, for the cost of one. If `gully` is empty, it is
            /// left out.
            ///
            /// # Panics
            ///
            /// If an output is not as long as `batch`.
            #[track_caller]
            pub fn fill_with_cover(&self, batch: Batch<'_, $D>, heights: &mut [f32], gully: &mut [f32]) {
                self.overlay().fill(batch, heights, [gully, &mut []]);
            }
        }

        impl NoiseFn<$D> for Gullies<'_, $D> {
            fn sample(&self, point: [f64; $D]) -> f32 {
                let mut height = [0.0];
                self.fill(Batch::points(&[point]), &mut height);
                height[0]
            }

            fn fill(&self, batch: Batch<'_, $D>, out: &mut [f32]) {
                self.fill_with_cover(batch, out, &mut []);
            }

            fn bounds(&self) -> Interval {
                self.overlay().bounds()
            }
        }
    )*};
}
on_plane_and_sphere!(2, 3);

impl Landform for GullyModel {
    fn smoothing(&self) -> (Spline, f64) {
        (Spline::Quadratic, TREND_CELL * self.octaves.spacing())
    }

    fn max_rise(&self) -> f32 {
        self.octaves.max_rise(SIDES * STEEPEST * self.strength)
    }

    fn is_visible(&self, footprint: f64) -> bool {
        self.octaves.is_visible(footprint)
    }

    fn is_too_level(&self, limits: Limits) -> bool {
        limits.slope < self.min_slope
    }

    fn shape(&self, Site { positions, trend, .. }: &Site<'_>, footprint: f64) -> Option<Change> {
        let per_slope = 1.0 / ((FULL_SLOPE - 1.0) * self.min_slope);
        // The first octave's beds lie a quarter of its spacing times the slope of its sides down.
        let per_depth = (-4.0 / self.octaves.spacing()) as f32;
        vectorise!({
            let (mut presence, mut sides) = ([0.0; LANES], [0.0; LANES]);
            for i in 0..LANES {
                let [east, south] = [trend.gradient[0][i], trend.gradient[1][i]];
                let square = east * east + south * south;
                let (slope, evenness) = (sqrt(square), square / (square + trend.bend[i]));
                presence[i] = smoothstep((slope - self.min_slope) * per_slope)
                    * ramp(evenness, EVENNESS[0], EVENNESS[1]);
                sides[i] = presence[i] * min(slope, STEEPEST) * (SIDES * self.strength);
            }
            if is_zero(&sides) || !self.is_visible(footprint) {
                return None;
            }
            let relief = self.octaves.relief(positions, &trend.gradient, &sides, footprint);
            let gully = each!(|i| presence[i] * smoothstep(relief.all[i] * per_depth / sides[i]));
            Some(Change { rise: relief.all, cover: [gully, [0.0; LANES]] })
        })
    }
}
