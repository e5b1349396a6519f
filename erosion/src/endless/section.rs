//! The shape of a river from side to side: a bed, banks, and a slope up or down to the ground.
//!
//! One section is cut at a point, from a mean of the channels near it in which the nearest rules.
//! So bed, banks and water always agree, through bends and junctions too.

use super::reach::{Reach, Station, project};
use super::sheet::FINEST;
use super::tile::Tile;
use super::{Model, ease, lerp, signed};
use crate::exact::{clamp, max, min, root};

/// A river is this many metres deep, times the root of its width.
const DEPTH: f32 = 0.32;
/// The height of a bank, over the depth.
const FREEBOARD: f32 = 0.6;
/// The share of the way from the water's edge to untouched ground that is the bank's face.
const FACE: f32 = 0.14;
/// What a channel gains in weight for the square of each metre inside its edge.
const OVERRULING: f32 = 10.0;
/// The share by which a narrow channel is wider or narrower from place to place.
const UNEVENNESS: f32 = 0.1;
/// On a coarse level a channel is widened to this many cells each side, so that samples find it.
const LEAST_HALF_WIDTH: f32 = 0.6;

/// How far the banks of a river of some width stand above its water.
pub(super) fn bank_height(width: f32) -> f32 {
    FREEBOARD * DEPTH * root(width)
}

/// A reach that holds water, in metres from a sheet's origin. Pairs are for its two ends.
pub(super) struct Channel {
    start: [f32; 2],
    run: [f32; 2],
    inverse_square: f32,
    length: f32,
    levels: [f32; 2],
    half_widths: [f32; 2],
    depths: [f32; 2],
    /// How far the banks may be built up: from 1 inland to 0 in a lake or the sea.
    inland: [f32; 2],
    /// The metres from the water's edge to untouched ground.
    skirt: f32,
}

impl Channel {
    pub(super) fn new(
        model: &Model,
        level: i32,
        tile: &Tile,
        reach: &Reach,
        origin: [f64; 2],
    ) -> Self {
        let (ends, cell) = ([reach.upper, reach.lower], model.cell(level) as f32);
        let least = if level > FINEST { LEAST_HALF_WIDTH * cell } else { 0.0 };
        let uneven = |end: &Station| {
            let width = model.width(end.area);
            width
                + UNEVENNESS
                    * min(width, model.cell(0) as f32 / 2.0)
                    * signed(end.luck(model.seed), 2)
        };
        let widths = ends.each_ref().map(uneven);
        let half_widths = widths.map(|width| max(width / 2.0, least));
        let still = ends.map(|end| tile.still_water(model, end.position));
        let length = reach.length();
        Self {
            start: [0, 1].map(|a| (ends[0].position[a] - origin[a]) as f32),
            run: [0, 1].map(|a| (ends[1].position[a] - ends[0].position[a]) as f32),
            inverse_square: 1.0 / (length * length + 1e-12),
            length: length + 1e-6,
            levels: [0, 1].map(|i| max(ends[i].level, still[i])),
            half_widths,
            depths: [0, 1].map(|i| DEPTH * root(widths[i] * widths[i] / (2.0 * half_widths[i]))),
            inland: [0, 1].map(|i| clamp((ends[i].level - still[i]) * 20.0, 0.0, 1.0)),
            skirt: 0.4 * widths[0] + 0.7 * max(cell, model.cell(0) as f32),
        }
    }

    /// How far from its line it shapes the ground.
    pub(super) fn radius(&self) -> f32 {
        max(self.half_widths[0], self.half_widths[1]) + self.skirt
    }
}

pub(super) struct Section {
    /// The metres of water over the bed, or zero beyond its edge.
    under: f32,
    /// From 0 at the water's edge to 1 on untouched ground.
    pub(super) ashore: f32,
    pub(super) level: f32,
    depth: f32,
    inland: f32,
    heading: [f32; 2],
}

impl Section {
    #[inline]
    pub(super) fn at<'a>(
        channels: impl Iterator<Item = &'a Channel>,
        at: [f32; 2],
    ) -> Option<Self> {
        let (mut under, mut ashore, mut datum) = (0.0, 1.0, None);
        let (mut sums, mut total) = ([0.0; 5], 0.0);
        for channel in channels {
            let from = [at[0] - channel.start[0], at[1] - channel.start[1]];
            let (square, along) = project(from, channel.run, channel.inverse_square);
            let here = |[upper, lower]: [f32; 2]| lerp(upper, lower, along);
            let (distance, half_width) = (root(square), here(channel.half_widths));
            let out = max(distance - half_width, 0.0) / channel.skirt;
            if out >= 1.0 {
                continue;
            }
            let across = min(distance / half_width, 1.0);
            under = max(under, here(channel.depths) * (1.0 - across * across * across));
            ashore = min(ashore, out);
            let blur = half_width + 0.1 * channel.skirt;
            let nearness = 1.0 / (0.05 + square / (blur * blur));
            // Within its own banks, a large river overrules the brooks that enter it.
            let inside = half_width * (1.0 - across);
            let rule = (1.0 - out) * (1.0 - out) + OVERRULING * inside * inside;
            let weight = rule * nearness * nearness * nearness + 1e-30;
            // Levels are summed from the first, so that a high river keeps its precision.
            let level = here(channel.levels) - *datum.get_or_insert(channel.levels[0]);
            let [x, z] = channel.run.map(|run| run / channel.length);
            let values = [level, here(channel.depths), here(channel.inland), x, z];
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * weight);
            total += weight;
        }
        let datum = datum?;
        let [level, depth, inland, x, z] = sums.map(|sum| sum / total);
        Some(Self { under, ashore, level: datum + level, depth, inland, heading: [x, z] })
    }

    pub(super) fn is_wet(&self) -> bool {
        self.under > 0.0
    }

    /// What it makes of ground at a height.
    pub(super) fn cut(&self, ground: f32) -> f32 {
        let shaped = if self.is_wet() {
            self.level - self.under
        } else {
            let bank = self.level + FREEBOARD * self.depth * ease(self.ashore / FACE);
            // Lower ground is let in later, so that the bank holds the water.
            let rising = 1.0 - (1.0 - self.ashore) * (1.0 - self.ashore);
            let falling = (self.ashore - 2.0 * FACE) / (1.0 - 2.0 * FACE);
            lerp(bank, ground, ease(if ground < bank { falling } else { rising }))
        };
        lerp(min(shaped, ground), shaped, self.inland)
    }

    /// The way that the water runs, as a unit vector.
    pub(super) fn direction(&self) -> [f32; 2] {
        let [x, z] = self.heading;
        let length = max(root(x * x + z * z), 1e-12);
        self.heading.map(|part| clamp(part / length, -1.0, 1.0))
    }
}
