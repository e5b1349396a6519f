//! Sums waves of falling size into branching gullies.
//!
//! With φ the phase of an octave's wave, its profile is |cos φ/2| − |sin φ/2|. That is nearly a triangle wave,
//! from -1 on a bed to 1 on a rib, with a mean of zero. It needs only the wave's cosine, since cos² φ/2 is
//! (1 + cos φ) / 2.

use super::waves::{MAX_DEPTH, Phase, Wave};
use crate::lanes::{LANES, Lanes, each, visibility};
use crate::triangles::Positions;
use alloc::vec::Vec;
use core::f32::consts::PI;
use cuesta_noise_core::Seed;
use cuesta_noise_core::math::{lerp, max, min, ramp, sqrt};

/// Each octave's length in its own spacings over the last one's, and the least. Small gullies are steered by
/// slopes that turn faster. Tuned by eye.
const SHORTENING: f32 = 0.85;
const MIN_LENGTH: f32 = 1.2;
/// The share of the finer octaves that is left on a rib, so that it stays sharp. Tuned by eye.
const LEFT_ON_RIBS: f32 = 0.7;
/// All of them are left where the sine of the phase is over this. Tuned by eye.
const RIB_WIDTH: f32 = 0.6;
/// The share of those that is left on a bed, which they would dam. Tuned by eye.
const LEFT_ON_BEDS: f32 = 0.15;
/// The greatest cos φ/2 that counts as a bed, however narrow the gully. Tuned by eye.
const WIDEST_BED: f32 = 0.72;
/// A gully has a bed once it is this much as deep as the bed is wide. Tuned by eye.
const LEAST_DEPTH: f32 = 0.18;

/// What a set of gullies is like.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pattern {
    /// The metres between the largest.
    pub(crate) spacing: f64,
    pub(crate) octaves: u32,
    /// Each octave's spacing over the next one's. If it were 2, their beds would line up.
    pub(crate) lacunarity: f64,
    /// How far the largest run between forks, in spacings. Long ones need a slope that turns slowly.
    pub(crate) length: f32,
    /// The share of an octave's slope that steers the next.
    pub(crate) branching: f32,
    /// The slope of each octave's sides over that of the one before.
    pub(crate) persistence: f32,
    /// The metres either side of a bed over which finer gullies die away.
    pub(crate) bed_width: f32,
}

#[derive(Debug)]
pub(crate) struct Octaves {
    /// Each with its spacing in metres, from the largest down.
    waves: Vec<(Wave, f64)>,
    pattern: Pattern,
}

/// Gullies at some points.
#[derive(Default)]
pub(crate) struct Relief {
    /// The metres that all the octaves raise the ground.
    pub(crate) all: Lanes,
    /// Those of the first two alone.
    pub(crate) coarse: Lanes,
    /// The profile of the first, from -1 on its beds to 1 on its ribs.
    pub(crate) profile: Lanes,
    /// From 0 on the sides of every gully to 1 on the bed of any.
    pub(crate) bed: Lanes,
}

impl Octaves {
    pub(crate) fn new(seed: Seed, pattern: Pattern) -> Self {
        let Pattern { mut spacing, mut length, .. } = pattern;
        let waves = (0..pattern.octaves).map(|octave| {
            let wave = (Wave::new(seed.indexed(octave.into()), spacing, length), spacing);
            (spacing, length) =
                (spacing / pattern.lacunarity, max(length * SHORTENING, MIN_LENGTH));
            wave
        });
        Self { waves: waves.collect(), pattern }
    }

    /// The metres between the largest gullies.
    pub(crate) fn spacing(&self) -> f64 {
        self.pattern.spacing
    }

    pub(crate) fn is_visible(&self, footprint: f64) -> bool {
        visibility(self.spacing(), footprint) > 0.0
    }

    /// The most metres that the ground moves, if [`Octaves::relief`] is given no more than `sides`.
    pub(crate) fn max_rise(&self, sides: f32) -> f32 {
        self.waves.iter().map(|&(_, spacing)| MAX_DEPTH * sides * spacing as f32 / 4.0).sum()
    }

    /// `gradient` is the hillside's, and `sides` is the mean slope that the first octave adds across it. Call it
    /// within `vectorise!`.
    #[inline(always)]
    pub(crate) fn relief(
        &self,
        positions: &Positions,
        gradient: &[Lanes; 2],
        sides: &Lanes,
        footprint: f64,
    ) -> Relief {
        let Pattern { branching, persistence, bed_width, .. } = self.pattern;
        let (mut relief, mut gradient, mut sides) = (Relief::default(), *gradient, *sides);
        for (octave, &(wave, spacing)) in self.waves.iter().enumerate() {
            let visible = visibility(spacing, footprint);
            if visible == 0.0 {
                break;
            }
            let phase = wave.phase(positions, &gradient);
            let (amplitude, steering) = (visible * spacing as f32 / 4.0, visible * branching);
            // Near a bed, cos φ/2 is about π times the distance from it over the spacing.
            let bed_edge = min(PI * bed_width / spacing as f32, WIDEST_BED);
            let Phase { cos, sin, depth, across } = &phase;
            let half_cos: Lanes = each!(|i| sqrt(0.5 + 0.5 * cos[i]));
            let half_sin: Lanes = each!(|i| sqrt(0.5 - 0.5 * cos[i]));
            let side: Lanes = each!(|i| sides[i] * depth[i]);
            let bed: Lanes = each!(|i| ramp(0.5 + 0.5 * cos[i], bed_edge * bed_edge + 0.03, 0.0));
            let per_depth = amplitude / (LEAST_DEPTH * bed_width);
            for i in 0..LANES {
                relief.all[i] += side[i] * amplitude * (half_cos[i] - half_sin[i]);
                relief.bed[i] = max(relief.bed[i], bed[i] * min(side[i] * per_depth, 1.0));
            }
            if octave + 1 < self.waves.len() {
                for i in 0..LANES {
                    // The profile's derivative. The wave's rounding keeps both halves above zero.
                    let slope = sin[i] * (half_cos[i] + half_sin[i]) / (half_cos[i] * half_sin[i]);
                    let turn = side[i] * slope * (steering * (-PI / 8.0));
                    gradient[0][i] += turn * across[0][i];
                    gradient[1][i] += turn * across[1][i];
                    sides[i] *= persistence
                        * lerp(1.0, LEFT_ON_BEDS, bed[i])
                        * lerp(LEFT_ON_RIBS, 1.0, ramp(sin[i].abs(), 0.0, RIB_WIDTH));
                }
            }
            if octave < 2 {
                relief.coarse = relief.all;
            }
            if octave == 0 {
                // It fades as the height does, so that nothing jumps when the octave is dropped.
                relief.profile = each!(|i| visible * (half_cos[i] - half_sin[i]));
            }
        }
        relief
    }
}
