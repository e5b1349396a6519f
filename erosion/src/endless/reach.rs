//! A short stretch of river, and how it bends as detail rises.
//!
//! Halving a reach keeps its ends. The new station's water and discharge lie between theirs, so
//! neither can turn the wrong way at any level, and a junction stays a junction.

use super::window::Window;
use super::{Model, ease, lerp, signed};
use crate::exact::{clamp, max, min, root};
use alloc::vec::Vec;
use cuesta_noise_core::Seed;

/// No reach is longer than this many cells of its level, except on the coarsest.
pub(super) const LONGEST: f32 = 1.6;
/// How far a new station may stray to the side, over the reach's length.
const WANDER: f32 = 0.17;
/// The sharpest turn of a meander, in radians.
const SWING: f32 = 1.5;
/// A river swings on the one level whose cell is between this many of its widths and twice that.
const MEANDER: f32 = 9.0;
/// The gradient at which a river is half as free to wind, and its valley floor half as wide.
const CONFINED: f32 = 0.012;

/// A point on a river.
#[derive(Clone, Copy)]
pub(super) struct Station {
    pub(super) position: [f64; 2],
    /// The way that the water runs, as a unit vector.
    pub(super) heading: [f32; 2],
    /// The height of the water. It runs on down under a lake or the sea.
    pub(super) level: f32,
    /// The square metres that drain here.
    pub(super) area: f32,
    /// About how steep the river is.
    pub(super) grade: f32,
}

impl Station {
    /// From 1 on level ground to 0 on steep.
    pub(super) fn freedom(&self) -> f32 {
        let steepness = self.grade / CONFINED;
        1.0 / (1.0 + steepness * steepness)
    }

    /// A seed that every reach which meets here agrees on.
    pub(super) fn luck(&self, seed: Seed) -> Seed {
        seed.at_cell(self.position.map(|metres| metres.to_bits().cast_signed()))
    }

    /// Turning every station the same way makes an S of each reach between them.
    fn swung(mut self, model: &Model, cell: f32) -> Self {
        if (MEANDER..2.0 * MEANDER).contains(&(cell / model.width(self.area))) {
            let luck = 0.6 + 0.4 * signed(self.luck(model.seed), 3);
            let angle = SWING * min(model.params.meanders * self.freedom() * luck, 1.0);
            let ([x, z], sin, cos) = (self.heading, libm::sinf(angle), libm::cosf(angle));
            self.heading = [x * cos - z * sin, x * sin + z * cos];
        }
        self
    }
}

#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub(super) upper: Station,
    pub(super) lower: Station,
}

impl Reach {
    /// A reach that `joins` another river keeps its own size, and turns only a little to follow it.
    pub(super) fn between(upper: Station, mut lower: Station, joins: bool) -> Self {
        if joins {
            let [own, other] = [unit(upper.position, lower.position), lower.heading];
            let heading = [0, 1].map(|a| f64::from(own[a] + 0.15 * other[a]));
            lower = Station { heading: unit([0.0; 2], heading), area: upper.area, ..lower };
            lower.grade = upper.grade;
        }
        Self { upper, lower }
    }

    pub(super) fn length(&self) -> f32 {
        distance(self.upper.position, self.lower.position)
    }

    /// Appends what it becomes on a level whose cells are `cell` metres, half those of its own.
    pub(super) fn refine(self, model: &Model, cell: f32, out: &mut Vec<Self>) {
        let [upper, lower] = [self.upper, self.lower].map(|end| end.swung(model, 2.0 * cell));
        // Below the eroded levels, a wide river needs no more points.
        let enough = min(model.width(upper.area) / 4.0, model.cell(0) as f32);
        Self { upper, lower }.divide(model, LONGEST * max(cell, enough), out);
    }

    fn divide(self, model: &Model, longest: f32, out: &mut Vec<Self>) {
        let (Self { upper, lower }, length) = (self, self.length());
        if length <= longest {
            return out.push(self);
        }
        let luck = upper.luck(lower.luck(model.seed));
        let chord = unit(upper.position, lower.position);
        // A river cannot turn within a few of its own widths.
        let supple = ease((length / model.width(upper.area) - 3.0) / 14.0);
        let stray = WANDER * supple * signed(luck, 0);
        let (aside, turn) = ([-chord[1], chord[0]], 3.0 * WANDER * supple * signed(luck, 1));
        // Where two arcs meet that leave and arrive along the headings.
        let position = [0, 1].map(|a| {
            let offset = (upper.heading[a] - lower.heading[a]) * 0.14 + aside[a] * stray;
            (upper.position[a] + lower.position[a]) / 2.0 + f64::from(offset * length)
        });
        let ends = [0, 1].map(|a| upper.heading[a] + lower.heading[a]);
        let [ahead, across] = [chord, aside].map(|[x, z]| ends[0] * x + ends[1] * z);
        let ahead = max(ahead, 0.0) + 0.35;
        let heading =
            [0, 1].map(|a| f64::from(chord[a] * ahead + aside[a] * (turn - 0.85 * across)));
        // The fall is shared as the grades are, which rounds the profile.
        let share = (lower.grade + 1e-6) / (upper.grade + lower.grade + 2e-6);
        let level = lerp(lower.level, upper.level, 0.3 + 0.4 * share);
        let middle = Station {
            position,
            heading: unit([0.0; 2], heading),
            level: clamp(level, lower.level, upper.level),
            area: clamp(lerp(upper.area, lower.area, 0.15), upper.area, lower.area),
            grade: (upper.grade + lower.grade) / 2.0,
        };
        Self { upper, lower: middle }.divide(model, longest, out);
        Self { upper: middle, lower }.divide(model, longest, out);
    }

    /// Visits the nodes within `radius` cells, with their distance in cells and how far along the
    /// reach they lie, from 0 to 1.
    pub(super) fn stamp(
        &self,
        window: Window,
        cell: f64,
        radius: f32,
        mut visit: impl FnMut(usize, f32, f32),
    ) {
        let [a, b] = [self.upper, self.lower]
            .map(|end| [0, 1].map(|i| (end.position[i] / cell) - window.origin[i] as f64));
        let low = [0, 1].map(|i| min(a[i], b[i]) as f32 - radius - 0.01);
        let high = [0, 1].map(|i| max(a[i], b[i]) as f32 + radius + 0.01);
        let [xs, zs] = window.between(low, high);
        // Measuring from the world's lattice gives every window the same bits.
        let start = self.upper.position.map(|metres| metres / cell);
        let run = [0, 1].map(|i| ((self.lower.position[i] - self.upper.position[i]) / cell) as f32);
        let inverse = 1.0 / (run[0] * run[0] + run[1] * run[1] + 1e-12);
        let from =
            |axis: usize, i: usize| ((window.origin[axis] + i as i64) as f64 - start[axis]) as f32;
        for z in zs {
            for x in xs.clone() {
                let (square, along) = project([from(0, x), from(1, z)], run, inverse);
                if square < radius * radius {
                    visit(z * window.side + x, root(square), along);
                }
            }
        }
    }
}

/// The squared distance from a line that starts at zero, and how far along it the nearest point is.
#[inline(always)]
pub(super) fn project([x, z]: [f32; 2], run: [f32; 2], inverse_square: f32) -> (f32, f32) {
    let along = clamp((x * run[0] + z * run[1]) * inverse_square, 0.0, 1.0);
    let [x, z] = [x - run[0] * along, z - run[1] * along];
    (x * x + z * z, along)
}

pub(super) fn distance(from: [f64; 2], to: [f64; 2]) -> f32 {
    let [x, z] = [0, 1].map(|a| (to[a] - from[a]) as f32);
    root(x * x + z * z)
}

/// The direction from one position to another, or zero if they are the same.
pub(super) fn unit(from: [f64; 2], to: [f64; 2]) -> [f32; 2] {
    let length = max(distance(from, to), 1e-12);
    [0, 1].map(|a| (to[a] - from[a]) as f32 / length)
}
