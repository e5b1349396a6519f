//! A short stretch of river, and its subdivision as detail rises.
//!
//! This is midpoint displacement along a curve. Halving a reach keeps its ends, and puts a station
//! between them, near the arc that their headings imply and moved sideways by a hash. Its surface
//! and drainage area lie between those of the ends. So at every level water runs downhill,
//! discharge grows downstream, and a junction stays a junction.

use super::lakes::{self, Lake};
use super::line::{Line, distance, dot, unit};
use super::rough::Rough;
use super::valley_floors::Crossing;
use super::{Model, signed_fraction};
use alloc::vec::Vec;
use core::ops::Range;
use cuesta_noise_core::Seed;
use cuesta_noise_core::math::{clamp, lerp, max, min, smoothstep};

/// A reach is halved until it is no longer than this many cells of its level. Tuned by eye.
const MAX_REACH_CELLS: f32 = 1.6;
/// How far a new station may be moved to the side, as a share of the reach's length. Tuned by eye.
const WANDER: f32 = 0.17;
/// The sharpest turn of a meander, in radians. Tuned by eye.
const MAX_MEANDER_ANGLE: f32 = 1.55;
/// A river gets its meanders on the one level whose cell is between this many of its widths and
/// twice that, so their length is in proportion to its width. Tuned by eye.
const MEANDER_CELL_WIDTHS: f32 = 8.0;
/// The gradient at which a river's meanders, and its valley's floor, are half their size on level
/// ground. Tuned by eye.
const CONFINING_GRADIENT: f32 = 0.012;
/// The most that one halving changes a river's width by, as a share of it. Tuned by eye.
const WIDTH_VARIATION: f32 = 0.24;
/// A river widens and narrows over lengths that are between these many times its width. Tuned by eye.
const VARYING_LENGTHS: [f32; 2] = [3.0, 20.0];
/// A river that has cut this many metres into the base has half the floor that it would have on a
/// plain. Tuned by eye.
const CONFINING_DEPTH: f32 = 45.0;
/// A level shapes the ground for a delta, an estuary or a pool only if its half width, which is
/// [`Station::spread`], is this many cells. Finer levels inherit the result. Tuned by eye.
const SPREAD_CELLS: Range<f32> = 0.7..2.9;
/// The share of the gentle reaches on each level that hold a lake, if `lakes` is 1. Tuned by eye.
const LAKE_CHANCE: f32 = 0.05;
/// At this gradient, lakes are half as common. Tuned by eye.
const LAKE_GRADIENT: f32 = 0.02;
/// Among hills a pool is narrower: its half width times their height stays under this many square
/// metres. Tuned by eye.
const LAKE_SECTION: f32 = 50_000.0;
/// The least and greatest half width of a lake, as a share of its length. Tuned by eye.
const LAKE_BREADTH: [f32; 2] = [0.12, 0.4];

/// A point on a river.
#[derive(Clone, Copy, Default)]
pub(super) struct Station {
    pub(super) position: [f64; 2],
    /// The way that the water runs, as a unit vector.
    pub(super) heading: [f32; 2],
    /// The height of the water. Within a lake or the sea it goes on falling, below their level.
    pub(super) surface: f32,
    /// The square metres that drain here.
    pub(super) area: f32,
    /// The river's gradient, roughly.
    pub(super) grade: f32,
    /// In metres. It varies about the width that [`Model::width`] gives for the area.
    pub(super) width: f32,
    /// How tightly it bends, from -1 to the left to 1 to the right. Only a view tile sets it.
    pub(super) curvature: f32,
    /// The metres that it has cut into the base, where the land is kept.
    pub(super) incision: Rough,
    /// The half width in metres of what the river spreads into here. It is positive for a delta,
    /// whose ground is built up, negative for a pool or an estuary, whose ground is dug out, and
    /// otherwise zero.
    pub(super) spread: Rough,
}

impl Station {
    /// How free the river is to meander and to widen its floor: 1 on level ground, falling to 0 in
    /// a steep, confined valley.
    pub(super) fn unconfined_share(&self) -> f32 {
        let steepness = self.grade / CONFINING_GRADIENT;
        1.0 / (1.0 + steepness * steepness)
    }

    /// How much of a floodplain it has: [`Station::unconfined_share`], or less in a gorge.
    pub(super) fn floodplain_share(&self) -> f32 {
        let depth = max(self.incision.get(), 0.0) / CONFINING_DEPTH;
        self.unconfined_share() / (1.0 + depth * depth)
    }

    /// The bits of its position, which identify it among all the reaches that meet here.
    pub(super) fn key(&self) -> [u64; 2] {
        self.position.map(f64::to_bits)
    }

    /// A hash of its position, on which all the reaches that meet here agree.
    pub(super) fn hash(&self, seed: Seed) -> Seed {
        seed.at_cell(self.key().map(u64::cast_signed))
    }

    /// Turns its heading, if `cell` is the size at which this river meanders. Every station turns
    /// the same way, so subdivision makes an S of the reach between two of them.
    #[inline]
    fn meander(&mut self, model: &Model, cell: f32) {
        if (MEANDER_CELL_WIDTHS..2.0 * MEANDER_CELL_WIDTHS)
            .contains(&(cell / model.width(self.area)))
        {
            let strength = 0.62 + 0.48 * signed_fraction(self.hash(model.seed), 3);
            let angle = MAX_MEANDER_ANGLE
                * min(model.params.meanders * self.unconfined_share() * strength, 1.0);
            let ([x, z], sin, cos) = (self.heading, libm::sinf(angle), libm::cosf(angle));
            self.heading = [x * cos - z * sin, x * sin + z * cos];
        }
    }
}

/// The straight piece of river between two stations.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub(super) upper: Station,
    pub(super) lower: Station,
    /// The metres at its lower end that lie in the river that it joins, and so have no fall.
    junction_length: f32,
    /// Whether its lower end is a river's mouth in a pool.
    pub(super) enters_pool: bool,
    /// Whether each end lies in a pool, on the level that holds it.
    pub(super) in_pool: [bool; 2],
    /// Where the next level should halve it, if the land is kept.
    pub(super) crossing: Option<Crossing>,
    pub(super) origin: Origin,
}

/// Where a reach comes from. Only a generated one wanders, or gets a lake or a delta.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Generated,
    Drawn,
    /// A piece of a drawn lake's shore. Streams end on it as on a river, but it is never shown.
    Shore,
}

// Reaches take most of the memory of a cold start.
const _: () = assert!(size_of::<Reach>() <= 112);

/// How reaches are carried to a finer level.
#[derive(Clone, Copy)]
pub(super) struct Subdivision<'a> {
    pub(super) model: &'a Model,
    pub(super) lakes: &'a [Lake],
    /// The metres between the finer level's nodes.
    pub(super) cell: f32,
    /// Whether new stations may leave the straight line.
    pub(super) bends: bool,
}

impl Reach {
    /// If the reach `joins` a larger river at `lower`, it takes only the position and the surface
    /// from there. It keeps its own area and width, and turns a little downstream.
    pub(super) fn between(upper: Station, lower: Station, joins: bool) -> Self {
        if !joins {
            return Self::new(upper, lower, 0.0);
        }
        let [own, other] = [unit(upper.position, lower.position), lower.heading];
        let heading = unit([0.0; 2], [0, 1].map(|a| f64::from(own[a] + 0.15 * other[a])));
        let junction_length = min(lower.width, 0.6 * distance(upper.position, lower.position));
        let lower = Station { position: lower.position, heading, surface: lower.surface, ..upper };
        Self::new(upper, lower, junction_length)
    }

    fn new(upper: Station, lower: Station, junction_length: f32) -> Self {
        Self {
            upper,
            lower,
            junction_length,
            enters_pool: false,
            in_pool: [false; 2],
            crossing: None,
            origin: Origin::Generated,
        }
    }

    /// The level of the sea, lake or pool that would cover low ground at each end.
    pub(super) fn still_water(&self, lakes: &[Lake], sea: f32) -> [f32; 2] {
        let ends = [&self.upper, &self.lower];
        [0, 1].map(|i| {
            if self.in_pool[i] {
                ends[i].surface
            } else {
                lakes::still_water(lakes, ends[i].position, sea)
            }
        })
    }

    /// The half width of its spread, `along` it from 0 to 1.
    pub(super) fn spread_at(&self, along: f32) -> f32 {
        max(lerp(self.upper.spread.get(), self.lower.spread.get(), along).abs(), 1e-3)
    }

    /// Its greatest spread in cells, if that is within [`SPREAD_CELLS`], so that this level shapes
    /// it.
    pub(super) fn spread_cells(&self, cell: f64) -> Option<f32> {
        let metres = max(self.upper.spread.get().abs(), self.lower.spread.get().abs());
        Some(metres / cell as f32).filter(|cells| SPREAD_CELLS.contains(cells))
    }

    pub(super) fn line(&self) -> Line {
        Line([self.upper.position, self.lower.position])
    }

    pub(super) fn length(&self) -> f32 {
        distance(self.upper.position, self.lower.position)
    }

    /// A total order by size. At a junction, the reach of highest rank is the main stem, and the
    /// others are tributaries.
    pub(super) fn rank(&self) -> impl PartialOrd + use<> {
        (self.lower.area, self.origin == Origin::Drawn, self.upper.area, self.upper.key())
    }

    /// Appends what it becomes on the finer level.
    pub(super) fn refine(mut self, subdivision: Subdivision<'_>, out: &mut Vec<Self>) {
        let Subdivision { model, cell, .. } = subdivision;
        if self.origin == Origin::Generated {
            self.upper.meander(model, 2.0 * cell);
            self.lower.meander(model, 2.0 * cell);
        }
        // Below the eroded levels, a wide river needs no more points.
        let enough = min(model.width(self.upper.area) / 5.0, model.params.cell_size as f32);
        self.divide(subdivision, MAX_REACH_CELLS * max(cell, enough), out);
    }

    /// Appends it, halved until no part is over `longest` metres.
    #[inline(always)]
    pub(super) fn divide(self, subdivision: Subdivision<'_>, longest: f32, out: &mut Vec<Self>) {
        match self.length() {
            length if length <= longest => out.push(self),
            length => self.halve(subdivision, length, longest, out),
        }
    }

    fn halve(&self, subdivision: Subdivision<'_>, length: f32, longest: f32, out: &mut Vec<Self>) {
        let Self { upper, lower, junction_length, enters_pool, in_pool, crossing, origin } = *self;
        let hash = upper.hash(lower.hash(subdivision.model.seed));
        let (position, heading) = self.bend(subdivision, length, hash);
        let level = match crossing {
            Some(crossing) => self.surface_at_crossing(subdivision, length, position, crossing),
            None => max(
                self.middle_surface(lower.surface, length),
                lakes::sill(subdivision.lakes, self, position),
            ),
        };
        let lake = self.lake_half_width(subdivision, length, hash);
        let surface =
            if lake.is_some() { lower.surface } else { clamp(level, lower.surface, upper.surface) };
        let incision = (upper.incision.get() + lower.incision.get()) / 2.0;
        let middle = Station {
            position,
            heading,
            surface,
            // The samples across a short reach all lie within its valley, and miss the hills beside
            // it. So most of the incision of its ends is kept.
            incision: Rough::new(crossing.map_or(incision, |crossing| {
                max(crossing.ground + crossing.rise.get() - surface, 0.7 * incision)
            })),
            spread: Rough::new((upper.spread.get() + lower.spread.get()) / 2.0),
            area: clamp(lerp(upper.area, lower.area, 0.15), upper.area, lower.area),
            grade: (upper.grade + lower.grade) / 2.0,
            curvature: (upper.curvature + lower.curvature) / 2.0,
            width: self.middle_width(subdivision.model, length, hash),
        };
        let above = max(junction_length - length / 2.0, 0.0);
        let below = if junction_length < length / 2.0 { junction_length } else { 0.0 };
        let is_in_pool = in_pool == [true; 2];
        Self { in_pool: [in_pool[0], is_in_pool], origin, ..Self::new(upper, middle, above) }
            .divide(subdivision, longest, out);
        let mut second = Self {
            enters_pool,
            in_pool: [is_in_pool, in_pool[1]],
            origin,
            ..Self::new(middle, lower, below)
        };
        if let Some(half_width) = lake {
            [second.upper.spread, second.lower.spread] =
                [-0.8 * half_width, -half_width].map(Rough::new);
        }
        second.divide(subdivision, longest, out);
    }

    /// The half width of the lake that its lower half holds, if it has one.
    fn lake_half_width(
        &self,
        subdivision: Subdivision<'_>,
        length: f32,
        hash: Seed,
    ) -> Option<f32> {
        let (Self { upper, lower, .. }, model) = (self, subdivision.model);
        if model.params.lakes == 0.0 || lower.surface <= model.sea || upper.spread.get() != 0.0 {
            return None;
        }
        let hash = hash.named("lakes");
        let steepness = (upper.surface - lower.surface) / length / LAKE_GRADIENT;
        let chance = LAKE_CHANCE * model.params.lakes / (1.0 + steepness * steepness);
        let breadth = lerp(LAKE_BREADTH[0], LAKE_BREADTH[1], signed_fraction(hash, 1).abs());
        // Among hills a lake keeps to its valley.
        let (open, relief) =
            (breadth * length / 2.0, max(upper.incision.get(), lower.incision.get()));
        let half_width = open / (1.0 + open * max(relief, 0.0) / LAKE_SECTION);
        let least = max(SPREAD_CELLS.start * model.params.cell_size as f32, 2.0 * upper.width);
        let has_room = self.origin == Origin::Generated && half_width > least;
        (signed_fraction(hash, 0).abs() < chance && model.has_channel(upper) && has_room)
            .then_some(half_width)
    }

    /// The water's height at its middle, if the land is kept: no higher than the base there.
    ///
    /// A reach that runs down into the sea or a closed lake gets that water's level only if its
    /// middle lies in the water. Repeated halving is thus a binary search for the shore.
    fn surface_at_crossing(
        &self,
        subdivision: Subdivision<'_>,
        length: f32,
        position: [f64; 2],
        Crossing { ground, .. }: Crossing,
    ) -> f32 {
        let sea = subdivision.model.sea;
        let (still, is_in_it) =
            lakes::entered(subdivision.lakes, self, position).unwrap_or((sea, ground <= sea));
        if self.lower.surface > still || self.upper.surface <= still {
            return min(self.middle_surface(self.lower.surface, length), ground);
        }
        match is_in_it {
            true => lerp(still, self.lower.surface, 0.5),
            false => max(
                min(self.middle_surface(still, length), ground),
                lerp(still, self.upper.surface, 0.1),
            ),
        }
    }

    /// The position and heading of its middle: about where two arcs meet that leave and arrive
    /// along its headings.
    fn bend(&self, subdivision: Subdivision<'_>, length: f32, hash: Seed) -> ([f64; 2], [f32; 2]) {
        let Self { upper, lower, .. } = self;
        let chord = unit(upper.position, lower.position);
        let normal = [-chord[1], chord[0]];
        let ends = [0, 1].map(|a| upper.heading[a] + lower.heading[a]);
        let (ahead, across) = (max(dot(ends, chord), 0.0), dot(ends, normal));
        // A river cannot turn within a few of its own widths.
        let wander = if self.origin == Origin::Generated { WANDER } else { 0.0 };
        let flexibility =
            wander * smoothstep((length / subdivision.model.width(upper.area) - 1.0) / 14.0);
        let (displacement, turn) =
            (flexibility * signed_fraction(hash, 0), 3.0 * flexibility * signed_fraction(hash, 1));
        let displacement = match self.crossing {
            // Where the base is level, the river still wanders.
            Some(crossing) if crossing.aside() != 0.0 => crossing.aside() * flexibility / WANDER,
            _ => displacement,
        };
        let (bulge, scale) = (0.5 / (2.0 + ahead), if subdivision.bends { length } else { 0.0 });
        let position = [0, 1].map(|a| {
            let offset = (upper.heading[a] - lower.heading[a]) * bulge + normal[a] * displacement;
            (upper.position[a] + lower.position[a]) / 2.0 + f64::from(offset * scale)
        });
        let heading = [0, 1].map(|a| chord[a] * (ahead + 0.2) + normal[a] * (turn - 0.9 * across));
        (position, unit([0.0; 2], heading.map(f64::from)))
    }

    /// The water's height at its middle. The steeper end takes more of the fall, which rounds the
    /// river's long profile. `lowest` is the height that it falls to.
    fn middle_surface(&self, lowest: f32, length: f32) -> f32 {
        let Self { upper, lower, junction_length, .. } = self;
        let share = (lower.grade + 1e-6) / (upper.grade + lower.grade + 2e-6);
        let falling =
            max(length - 2.0 * junction_length, 0.0) / max(length - junction_length, 1e-6);
        lerp(lowest, upper.surface, (0.3 + 0.4 * share) * falling)
    }

    fn middle_width(&self, model: &Model, length: f32, hash: Seed) -> f32 {
        let mean = (self.upper.width + self.lower.width) / 2.0;
        let widths = length / mean;
        let varies = widths < VARYING_LENGTHS[1] && self.origin == Origin::Generated;
        let variation =
            if varies { WIDTH_VARIATION * min(widths / VARYING_LENGTHS[0], 1.0) } else { 0.0 };
        min(mean * (1.0 + variation * signed_fraction(hash, 2)), model.params.widest())
    }
}
