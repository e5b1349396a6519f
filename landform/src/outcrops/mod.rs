//! Outcrops, ledges and scree: what a steep hillside is like from 300 m down to 2 m.
//!
//! The ground is the higher of two surfaces. One is [`bedrock`], which is ribbed by chutes, stepped by
//! [`beds`], and broken into blocks by [`joints`]. The other is the [`mantle`] of scree and soil,
//! which is smooth. Where the mantle is thin, only chutes hold any, and where it is thick, only ribs stand out.
//! The [`setting`] decides which it is: rock shows on steep ground, on crests and in hard beds, and scree
//! gathers below those beds. [`faults`] cut long ravines and scarps through both surfaces.
//!
//! These modules work in the metres of a `size` of 1. Their numbers are tuned by eye against laser surveys of
//! Tyrolean mountainsides, unless they say otherwise.

mod bedrock;
mod beds;
mod faults;
mod joints;
mod mantle;
mod model;
mod params;
mod setting;

pub use params::OutcropsParams;

use crate::Hillside;
use crate::overlay::Overlay;
use cuesta_noise_core::{Batch, Interval, NoiseFn};
use model::OutcropModel;

/// The ground with cliffs, ribs, ledges and scree on its steep parts. [`OutcropsParams`] builds one.
///
/// It is a [`NoiseFn`] of heights. Each feature fades as the [footprint](Batch::with_footprint) outgrows it, and
/// from 75 m times the size, the ground is left as it is. [`rock`](Self::rock) and [`scree`](Self::scree) fade to
/// their usual shares of such a slope, so distant mountains keep their colour.
#[derive(Debug)]
pub struct Outcrops<'a, const D: usize> {
    hillside: Hillside<'a, D>,
    model: OutcropModel,
}

impl<const D: usize> Outcrops<'_, D> {
    /// The most metres from a point, along either axis, at which it reads its hillside. A footprint of over a few
    /// tens of metres widens that to two footprints.
    pub fn reach(&self) -> f64 {
        Overlay { hillside: &self.hillside, landform: &self.model }.reach()
    }
}

macro_rules! on_plane_and_sphere {
    ($($D:literal),*) => {$(
        impl Outcrops<'_, $D> {
            fn overlay(&self) -> Overlay<'_, $D> {
                Overlay { hillside: &self.hillside, landform: &self.model }
            }

            /// How much of the ground is bare rock, from 0 to 1.
            pub fn rock(&self) -> impl NoiseFn<$D> + '_ {
                self.overlay().cover(0)
            }

            /// How much of it is loose stone, in chutes and below cliffs, from 0 to 1. What is neither this nor
            /// rock is soil.
            pub fn scree(&self) -> impl NoiseFn<$D> + '_ {
                self.overlay().cover(1)
            }

            /// The heights, [`rock`](Self::rock) and [`scree`](Self::scree) together, for the cost of one. If
            /// `rock` or `scree` is empty, it is left out.
            ///
            /// # Panics
            ///
            /// If an output is not as long as `batch`.
            #[track_caller]
            pub fn fill_with_cover(
                &self,
                batch: Batch<'_, $D>,
                heights: &mut [f32],
                rock: &mut [f32],
                scree: &mut [f32],
            ) {
                self.overlay().fill(batch, heights, [rock, scree]);
            }
        }

        impl NoiseFn<$D> for Outcrops<'_, $D> {
            fn sample(&self, point: [f64; $D]) -> f32 {
                let mut height = [0.0];
                self.fill(Batch::points(&[point]), &mut height);
                height[0]
            }

            fn fill(&self, batch: Batch<'_, $D>, out: &mut [f32]) {
                self.fill_with_cover(batch, out, &mut [], &mut []);
            }

            fn bounds(&self) -> Interval {
                self.overlay().bounds()
            }
        }
    )*};
}
on_plane_and_sphere!(2, 3);
