//! The ground at one point, from the smooth [`fields`](super::fields) there and a few octaves of noise.
//!
//! Noise is added to each distance before its profile is taken. So coasts, mountain fronts and escarpments are
//! fractal lines, and nothing of the lattice shows. The features share their octaves in different mixes, which
//! costs a fraction of giving each its own.
//!
//! Lengths are in kilometres and heights in metres, on a planet the size of Earth. The profiles are tuned by eye,
//! after the places named.

use super::fields::{self as field, FIELDS};
use crate::lanes::{ROUNDER_F32, ramp};
use cuesta_noise_core::math::{clamp, lerp, max, min, saturate, smoothstep};

pub(super) const OCTAVES: usize = 9;
/// The wavelength of each octave. The first seven are one fractal, and the last two break it up.
pub(super) const WAVELENGTHS: [f64; OCTAVES] =
    [620.0, 270.0, 120.0, 54.0, 24.0, 11.0, 5.0, 400.0, 150.0];

/// No height is outside these, and no relief is over the third.
pub(super) const LOWEST: f32 = -11_000.0;
pub(super) const HIGHEST: f32 = 7500.0;
pub(super) const MAX_RELIEF: f32 = 3200.0;

/// The depth of the edge of a shelf. Earth's is about this.
const SHELF_DEPTH: f32 = 140.0;
/// The width of the continental slope and rise together.
const SLOPE_WIDTH: f32 = 440.0;
/// How far a trench lies under the floor around it, and half its width (the Marianas).
const TRENCH: (f32, f32) = (3900.0, 95.0);
/// How far an island arc lies behind its trench, and half the width of its base (the Aleutians).
const ARC: (f32, f32) = (200.0, 150.0);
/// The distance between the parallel ranges of a belt (the Zagros, the Rockies).
const RANGE_SPACING: f32 = 125.0;
/// The height of a rift's shoulders, half their width, and half that of its valley (East Africa).
const RIFT: (f32, f32, f32) = (950.0, 380.0, 42.0);
/// The heights of the two steps of a tableland (the Colorado Plateau).
const STEPS: [f32; 2] = [380.0, 300.0];

/// What a point is shaped from.
#[derive(Clone, Copy)]
pub(super) struct Inputs {
    pub(super) fields: [f32; FIELDS],
    /// Each from -1 to 1.
    pub(super) noise: [f32; OCTAVES],
    /// The distance between samples.
    pub(super) footprint: f32,
}

/// All that is known of the ground at a point. [`Plates`](super::Plates) describes each.
#[derive(Clone, Copy)]
pub(super) struct Ground {
    pub(super) height: f32,
    pub(super) relief: f32,
    pub(super) uplift: f32,
    pub(super) hardness: f32,
    pub(super) beds: f32,
}

/// A belt at a point.
struct Mountains {
    height: f32,
    /// From 0 outside the belt to 1 within it.
    presence: f32,
    /// How rugged it is, from 0 to 1: most on the ranges, and least on a plateau.
    ruggedness: f32,
}

impl Inputs {
    /// `shift` moves every coast seaward.
    #[inline(always)]
    pub(super) fn ground(&self, shift: f32) -> Ground {
        let (fields, n) = (&self.fields, &self.noise);
        let fray = 105.0 * n[0]
            + 62.0 * n[1]
            + 34.0 * n[2]
            + 17.0 * n[3]
            + 8.5 * n[4]
            + 4.0 * n[5]
            + 1.8 * n[6];
        let inland = fields[field::INLAND] + shift + fields[field::RUGGED] * fray;
        let (sea, deep) = self.sea(max(-inland, 0.0));

        // Swells come down to the coast over a plain of some width, and mountains drop straight into the sea.
        let ashore = max(inland, 0.0);
        let rise = ashore / (ashore + 0.6 * fields[field::SHELF] + 20.0);
        let mountains = self.mountains();
        let coastal = ramp(inland, -25.0, 75.0);
        let outside_belts = 1.0 - mountains.presence;
        let (tableland, beds) = self.tableland();
        let tabled = outside_belts * ramp(inland, 10.0, 140.0);
        let (shoulders, valley) = self.rift();
        let rolling = 1.0 + 0.3 * n[7] + 0.16 * n[8] - 0.1 * n[2];
        let upland = fields[field::LOWLAND] * rolling + RIFT.0 * shoulders * outside_belts;
        let land = (upland * rise + tableland * tabled + mountains.height * coastal)
            * (1.0 - 0.7 * valley);

        let (summits, volcanic) = self.volcanoes();
        let bare = sea + land;
        let volcano = max(summits - bare, 0.0) * volcanic;
        let height = bare + volcano;

        let ranges = mountains.ruggedness * coastal * (1.0 - valley);
        let crests = fields[field::CRESTS];
        let volcanic = volcanic * ramp(volcano, 0.0, 600.0);
        let hilly = ramp(
            fields[field::RUGGED] + 0.9 * fields[field::SHIELD] + 0.9 * n[8] - 0.6 * n[1],
            0.8,
            2.4,
        );
        let hills = lerp(45.0, 400.0, hilly) * (1.0 - 0.7 * beds * tabled)
            + 450.0 * shoulders * (1.0 - valley);
        let relief =
            lerp(hills, 260.0, deep) + ranges * min(0.8 * crests, 2600.0) + 1100.0 * volcanic;
        let uplift =
            ranges * lerp(0.15, 1.0, fields[field::YOUTH]) * min(crests / 3500.0 + 0.2, 1.0)
                + 0.3 * shoulders * (1.0 - valley) * rise
                + 0.55 * volcanic;
        let basement =
            max(fields[field::SHIELD] * (1.0 - beds), mountains.presence * (0.6 + 0.4 * ranges));
        let hardness = lerp(0.1, 0.85, max(basement * (1.0 - valley), 0.75 * max(volcanic, deep)));
        Ground {
            height,
            relief: clamp(relief, 0.0, MAX_RELIEF),
            uplift: saturate(uplift),
            hardness: saturate(hardness + 0.12 * (n[3] - n[8])),
            beds: saturate(beds * tabled),
        }
    }

    /// The height of the sea bed `offshore` kilometres out, and how far it has gone from shelf to abyss, from 0 to 1.
    #[inline(always)]
    fn sea(&self, offshore: f32) -> (f32, f32) {
        let (fields, n) = (&self.fields, &self.noise);
        let width = fields[field::SHELF] * (1.0 + 0.6 * n[7] + 0.25 * n[8]);
        let shelf = -SHELF_DEPTH * offshore / (offshore + 0.35 * width + 1.0);
        // The slope is steepest near its top, and is steeper where a trench cuts it short.
        let down = (offshore - width) / (SLOPE_WIDTH * (1.0 - 0.75 * fields[field::SUBDUCTION]));
        let left = 1.0 - saturate(down);
        let deep = smoothstep(1.0 - left * left);

        let behind = self.behind_trench();
        let trench = 1.0 - smoothstep(behind.abs() / TRENCH.1);
        // Young floor is rough, and sediment has buried the old.
        let youth = ramp(fields[field::FLOOR], -5400.0, -2800.0);
        let hills = (60.0 + 170.0 * youth) * (n[8] - n[1] + 0.9 * n[2] - 0.7 * n[3] + 0.4 * n[4]);
        let seamount =
            max(0.8 * n[2] + 0.4 * n[3] - 0.3 * n[0] + 0.35 * fields[field::RUGGED] - 1.1, 0.0);
        let axis = fields[field::FROM_RIFT] + 45.0 * n[1] + 22.0 * n[8];
        let crest = 1.0 - saturate(axis.abs() / 220.0);
        let floor = fields[field::FLOOR]
            + hills
            + 3200.0 * seamount
            + fields[field::RIFTING] * (520.0 * crest * crest - 600.0 * bump(axis / 24.0))
            - fields[field::SUBDUCTION] * TRENCH.0 * trench * trench;
        (lerp(shelf, min(floor, -400.0), deep), deep)
    }

    #[inline(always)]
    fn behind_trench(&self) -> f32 {
        self.fields[field::BEHIND_TRENCH] + 22.0 * self.noise[7] + 7.0 * self.noise[2]
    }

    #[inline(always)]
    fn mountains(&self) -> Mountains {
        let (fields, n) = (&self.fields, &self.noise);
        let broad = fields[field::BELT] + 50.0 * n[7] - 28.0 * n[1];
        let depth = broad + 24.0 * n[8] - 15.0 * n[3] + 8.0 * n[4] - 3.5 * n[5];
        let presence = ramp(depth, -45.0, 85.0);
        let foreland = ramp(broad, -620.0, 120.0);
        let plateau = ramp(depth, 170.0, 330.0);

        // Ranges follow the belt's edge. The wave is a triangle, from 0 in a valley to 1 on a crest.
        let phase = depth / RANGE_SPACING + 0.7 * n[0] + 0.3 * n[1] + 0.12 * n[2] - 0.1;
        let range = smoothstep(2.0 * (phase - ((phase + ROUNDER_F32) - ROUNDER_F32)).abs());
        let massif = saturate(0.55 + 0.5 * n[8] + 0.35 * n[2] + 0.3 * n[3] + 0.12 * n[4]);
        let peaks = (0.25 + 0.75 * range) * (0.3 + 0.7 * massif);
        let body =
            lerp(0.36 + 0.72 * peaks, 0.7 + 0.2 * massif * massif * (0.5 + 0.5 * range), plateau)
                * (1.0 + 0.16 * n[0]);
        Mountains {
            height: fields[field::CRESTS] * (0.12 * foreland * foreland + presence * body),
            presence,
            ruggedness: presence
                * lerp(0.5 + 0.6 * peaks, 0.06 + 0.5 * massif * massif * range, plateau),
        }
    }

    /// The height of the tablelands, and how much of the ground is their level beds.
    #[inline(always)]
    fn tableland(&self) -> (f32, f32) {
        let n = &self.noise;
        let fray = 0.13 * n[7] - 0.1 * n[1] + 0.075 * n[2] + 0.05 * n[3] - 0.03 * n[4]
            + 0.018 * n[5]
            - 0.009 * n[6];
        let level = self.fields[field::TABLELAND] + fray;
        // An escarpment is a few kilometres wide. It widens with the footprint, or it would alias.
        let sharpness = 1.0 / (0.014 + 0.002 * min(self.footprint, 100.0));
        let steps = STEPS[0] * smoothstep(level * sharpness + 0.5)
            + STEPS[1] * smoothstep((level - 0.2) * sharpness + 0.5);
        (steps, ramp(level, -0.12, -0.02))
    }

    /// How far up a rift's shoulders and how far down its valley the point is, each from 0 to 1.
    #[inline(always)]
    fn rift(&self) -> (f32, f32) {
        let (fields, n) = (&self.fields, &self.noise);
        let across = (fields[field::FROM_RIFT] + 45.0 * n[1] + 22.0 * n[8] + 5.0 * n[4]).abs();
        let flank = 1.0 - saturate(across / RIFT.1);
        let valley = ramp(across / (1.0 + 0.5 * n[7]), RIFT.2, 0.55 * RIFT.2);
        let rifting = fields[field::RIFTING];
        (rifting * flank * flank * (0.85 + 0.35 * n[2]), rifting * valley)
    }

    /// The height that the volcanoes of arcs and hotspots rise to, and the share of the way there that the ground goes.
    #[inline(always)]
    fn volcanoes(&self) -> (f32, f32) {
        let (fields, n) = (&self.fields, &self.noise);
        let cones = 0.75 * n[2] + 0.5 * n[3] + 0.2 * n[4] + 0.08 * n[5];
        let arc = fields[field::SUBDUCTION] * bump((self.behind_trench() - ARC.0) / ARC.1);
        let chain = saturate(fields[field::HOTSPOT] * (0.95 + 0.5 * cones));
        let summits =
            1500.0 * cones + 1100.0 * n[0] + 1500.0 * fields[field::SHIELD] + 900.0 * chain - 650.0;
        (summits, max(arc, chain))
    }
}

/// 1 at zero, falling smoothly to 0 at -1 and 1.
#[inline(always)]
fn bump(t: f32) -> f32 {
    let left = max(1.0 - t * t, 0.0);
    left * left
}
