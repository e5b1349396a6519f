//! Sums the craters over some points, each as the younger ones have left it.
//!
//! An impact levels the ground that it digs out. So within a younger crater, an older one's height gives way to the
//! single height that it has at the younger's centre. If the older is much the smaller, that is zero and it is gone.
//! If it is much the larger it is left alone, and the younger lies tilted on its wall.
//!
//! A crater that does not reach a point adds exactly zero there, and changes no other. So a point's value does not
//! depend on which craters were listed for its neighbours.

use super::outline::{Around, HARMONICS, Points, distances};
use super::shape::{Crater, Shape, extent};
use crate::lanes::{LANES, Lanes, each, vectorise, visibility};
use cuesta_noise_core::Simplex;
use cuesta_noise_core::math::{lerp, max, min, ramp, saturate, sqrt};
use glam::DVec3;

// Distances are in radii. All of these are tuned by eye, after pictures of the Moon.

/// A crater erases in full within the first of these distances, and not at all beyond the second.
const ERASES: [f32; 2] = [1.0, 1.7];
/// It levels an older one in full from the second of these ratios of its radius to that one's, and not under the
/// first.
const LEVELS: [f32; 2] = [0.12, 0.45];
/// It leaves no trace of an older one from the second of these ratios.
const REMOVES: [f32; 2] = [0.8, 1.6];
/// The harmonics of a rim's distance from the centre, and how much more of them a complex crater has.
const RIM: [f32; 4] = [0.022, 0.018, 0.014, 0.008];
const SCALLOPS: f32 = 0.034;
/// The harmonics of the rays, and of a turn that bunches them so that they are not evenly spaced.
const RAYS: [f32; 9] = [0.3, 0.3, 0.3, 0.3, 0.35, 0.35, 0.3, 0.25, 0.2];
const BUNCHING: [f32; 5] = [0.14, 0.1, 0.07, 0.045, 0.025];
/// Ejecta have weathered away at this age.
const WEATHERED: f32 = 0.3;

/// What all the craters of a field have in common.
#[derive(Debug)]
pub(super) struct Geology {
    pub(super) transition: f32,
    pub(super) wear: f32,
    /// The age up to which craters have rays.
    pub(super) fresh: f32,
    /// The sphere's, if there is one.
    pub(super) radius: Option<f64>,
    /// With a wavelength of 1.
    pub(super) noise: Simplex<2>,
}

impl Crater {
    /// How much of it shows at a footprint.
    pub(super) fn presence(&self, footprint: f64) -> f32 {
        visibility(2.0 * f64::from(self.radius), footprint)
    }

    /// The footprint in radii.
    fn blur(&self, footprint: f64) -> f32 {
        min(footprint as f32 / self.radius, 1.0)
    }
}

impl Geology {
    #[inline(always)]
    fn around(&self, crater: &Crater, points: &Points) -> Around {
        Around::new(crater, self.radius.map_or(DVec3::Y, |radius| crater.centre / radius), points)
    }

    /// `craters` run from the oldest to the youngest.
    #[inline(never)]
    pub(super) fn heights<'a>(
        &self,
        mut craters: impl Iterator<Item = &'a Crater> + Clone,
        points: &Points,
        footprint: f64,
    ) -> Lanes {
        let mut sum = [0.0; LANES];
        while let Some(crater) = craters.next() {
            // A crater wears fastest while it is young and steep.
            let worn = self.wear * crater.age * (2.0 - crater.age);
            let shape =
                Shape::new(2.0 * crater.radius, self.transition, worn, crater.blur(footprint));
            let (mut heights, extents) = self.alone(crater, &shape, points, crater.blur(footprint));
            for younger in
                craters.clone().filter(|younger| younger.radius > LEVELS[0] * crater.radius)
            {
                let apart = younger.centre.distance(crater.centre) as f32;
                if apart > Crater::REACH * crater.radius + ERASES[1] * younger.radius {
                    continue;
                }
                let ratio = younger.radius / crater.radius;
                let level = shape.height(apart / crater.radius, [0.0; 2])
                    * ramp(ratio, REMOVES[1], REMOVES[0]);
                let strength = ramp(ratio, LEVELS[0], LEVELS[1]) * younger.presence(footprint);
                vectorise!({
                    let distances = distances(younger, points);
                    for i in 0..LANES {
                        let erased = strength * ramp(distances[i], ERASES[1], ERASES[0]);
                        heights[i] = lerp(heights[i], level * extents[i], erased);
                    }
                });
            }
            let presence = crater.presence(footprint);
            sum = each!(|i| sum[i] + heights[i] * presence);
        }
        sum
    }

    /// The heights of one crater on level ground, and its [`extent`].
    #[inline(never)]
    fn alone(&self, crater: &Crater, shape: &Shape, points: &Points, blur: f32) -> (Lanes, Lanes) {
        vectorise!({
            let around = self.around(crater, points);
            let [broad, fine] = if shape.complexity > 0.0 {
                around.lumps(&self.noise, 1.0, blur)
            } else {
                [[0.0; LANES]; 2]
            };
            let rim = around.harmonics(&RIM, &[0.0; LANES]);
            let (mut heights, mut extents) = ([0.0; LANES], [0.0; LANES]);
            for i in 0..LANES {
                let distance = min(around.distance[i], Crater::REACH);
                let bend = rim[i] + shape.complexity * SCALLOPS * (broad[i] + 0.25 * fine[i]);
                // The outline is round again before the ejecta end, so the reach is exact.
                let bent = distance * (1.0 + bend * ramp(distance, 2.2, 1.2));
                (heights[i], extents[i]) =
                    (shape.height(bent, [broad[i], fine[i]]), extent(distance));
            }
            (heights, extents)
        })
    }

    /// How much fresh rock lies on the ground, from 0 to 1. With `rays`, how bright it is instead.
    #[inline(never)]
    pub(super) fn ejecta<'a>(
        &self,
        craters: impl Iterator<Item = &'a Crater>,
        points: &Points,
        footprint: f64,
        rays: bool,
    ) -> Lanes {
        let mut sum = [0.0; LANES];
        for crater in craters.filter(|crater| crater.age < WEATHERED) {
            let (presence, left) = (crater.presence(footprint), 1.0 - crater.age / WEATHERED);
            let strength = presence * left * left * if rays { 0.45 } else { 1.0 };
            vectorise!({
                let distances = distances(crater, points);
                for i in 0..LANES {
                    // The floor is covered in melt and dust, so the walls and the rim have the most.
                    let near = 1.0 / max(distances[i], 1.0);
                    let blanket =
                        near * near * near * lerp(0.4, 1.0, ramp(distances[i], 0.35, 0.8));
                    sum[i] += (1.0 - sum[i]) * strength * blanket * extent(distances[i]);
                }
            });
            if rays && crater.rays > 0.0 {
                let strength = presence * (1.0 - 0.85 * crater.age / self.fresh);
                let own = self.rays(crater, points, crater.blur(footprint));
                sum = each!(|i| sum[i] + (1.0 - sum[i]) * strength * own[i]);
            }
        }
        each!(|i| saturate(sum[i]))
    }

    /// A ragged bright halo, which breaks up into streaks that taper outwards.
    #[inline(never)]
    fn rays(&self, crater: &Crater, points: &Points, blur: f32) -> Lanes {
        vectorise!({
            let around = self.around(crater, points);
            // Harmonic n has a wavelength of 2π / n times the distance. Each fades as it would five radii out.
            let sizes: [f32; RAYS.len()] = core::array::from_fn(|index| {
                RAYS[index] * visibility(30.0 / f64::from(HARMONICS[index]), blur.into())
            });
            let streaks = around.harmonics(&sizes, &around.harmonics(&BUNCHING, &[0.0; LANES]));
            let [broad, fine] = around.lumps(&self.noise, 3.0, blur);
            let per_reach = 1.0 / crater.rays;
            each!(|i| {
                let distance = around.distance[i];
                let out = min(distance * per_reach, 1.0);
                let distinct = ramp(distance, 0.9, 3.0);
                let streak = streaks[i] * distinct + 0.25 * broad[i] + 0.4 * fine[i];
                let cover = ramp(streak + 2.2 - 3.0 * sqrt(out), -0.7, 1.5);
                cover * lerp(0.85, 0.4, sqrt(out)) * ramp(out, 0.98, 0.5)
            })
        })
    }
}
