//! The ground at one point, from the smooth [`fields`](super::fields) there and a few octaves of noise.
//!
//! Noise is added to each distance before its profile is taken. So coasts, mountain fronts and escarpments are
//! fractal lines, and nothing of the lattice shows. The features share their octaves in different mixes, which
//! costs a fraction of giving each its own.
//!
//! Lengths are in kilometres and heights in metres, on a planet the size of Earth. The profiles are tuned by eye,
//! after the places named.

use super::fields::{self as field, FIELDS};
use crate::lanes::ROUNDER_F32;
use cuesta_noise_core::math::{clamp, lerp, max, min, ramp, saturate, smoothstep};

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

/// The mean height that hill country stands above a plain.
const HILLS: f32 = 130.0;

/// The weights of the octaves in the distance from the coast, in the height of hill country, and in the level of the
/// tablelands.
const COAST: [f32; OCTAVES] = [105.0, 64.0, 37.0, 20.0, 10.5, 5.4, 2.6, 0.0, 0.0];
const UPLANDS: [f32; OCTAVES] = [0.0, 0.0, -0.45, 0.5, -0.35, 0.0, 0.0, 0.0, 0.0];
const ESCARPMENTS: [f32; OCTAVES] = [0.0, -0.1, 0.075, 0.05, -0.03, 0.018, -0.009, 0.13, 0.0];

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
        let inland =
            self.fields[field::INLAND] + shift + self.fields[field::RUGGED] * self.mix(COAST);
        let (sea, deep) = self.sea(max(-inland, 0.0));
        let land = self.land(inland);

        let (summits, volcanic) = self.volcanoes();
        let volcano = max(summits - sea - land.height, 0.0) * volcanic;
        let volcanic = volcanic * ramp(volcano, 0.0, 600.0);
        let hardness = max(land.hardness, 0.75 * max(volcanic, deep));
        Ground {
            height: sea + land.height + volcano,
            relief: clamp(lerp(land.relief, 260.0, deep) + 1100.0 * volcanic, 0.0, MAX_RELIEF),
            uplift: saturate(land.uplift + 0.55 * volcanic),
            hardness: saturate(lerp(0.1, 0.85, hardness) + 0.12 * (self.noise[3] - self.noise[8])),
            beds: saturate(land.beds),
        }
    }

    /// The sum of the octaves, each times its weight.
    #[inline(always)]
    fn mix(&self, weights: [f32; OCTAVES]) -> f32 {
        let mut sum = 0.0;
        for octave in 0..OCTAVES {
            if weights[octave] != 0.0 {
                sum += weights[octave] * self.noise[octave];
            }
        }
        sum
    }

    /// The continent, `inland` kilometres from its coast. Its hardness runs from 0 for sediment to 1 for basement.
    #[inline(always)]
    fn land(&self, inland: f32) -> Ground {
        let (fields, n) = (&self.fields, &self.noise);
        // Swells come down to the coast over a plain of some width, and mountains drop straight into the sea.
        let ashore = max(inland, 0.0);
        let (gentle, steep) =
            (ashore / (ashore + 0.6 * fields[field::SHELF] + 20.0), ramp(inland, -25.0, 75.0));
        let (mountains, (shoulders, valley)) = (self.mountains(), self.rift());
        let (tableland, beds) = self.tableland();
        let unfolded = 1.0 - mountains.presence * fields[field::YOUTH];
        let tabled = unfolded * ramp(inland, 10.0, 140.0);

        let hilly = fields[field::RUGGED] + 0.9 * fields[field::SHIELD] + 0.9 * n[8] - 0.6 * n[1];
        let hilly = ramp(hilly, 0.8, 2.3) * (1.0 - 0.8 * beds * tabled);
        let rolling = fields[field::LOWLAND] * (1.0 + 0.3 * n[7] + 0.16 * n[8] - 0.1 * n[2]);
        let upland =
            rolling + hilly * HILLS * (1.0 + self.mix(UPLANDS)) + RIFT.0 * shoulders * unfolded;
        let height = upland * gentle + tableland * tabled + mountains.height * steep;

        let (ranges, shoulders) =
            (mountains.ruggedness * steep * (1.0 - valley), shoulders * (1.0 - valley));
        let (crests, youth) = (fields[field::CRESTS], fields[field::YOUTH]);
        let basement =
            max(fields[field::SHIELD] * (1.0 - beds), mountains.presence * (0.6 + 0.4 * ranges));
        Ground {
            height: height * (1.0 - 0.7 * valley),
            relief: lerp(60.0, 560.0, hilly)
                + 500.0 * shoulders
                + ranges * min(0.8 * crests, 2500.0),
            uplift: ranges * lerp(0.15, 1.0, youth) * min(crests / 3500.0 + 0.2, 1.0)
                + 0.3 * shoulders * gentle,
            hardness: basement * (1.0 - valley),
            beds: beds * tabled * (1.0 - mountains.presence),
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
            + fields[field::RIFTING] * (520.0 * crest * crest - 380.0 * bump(axis / 38.0))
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
        let high_plain = 0.7 + 0.2 * massif * massif * (0.5 + 0.5 * range);
        let body = lerp(0.36 + 0.72 * peaks, high_plain, plateau) * (1.0 + 0.16 * n[0]);
        // Here and there, blocks of the foreland are thrust up too (the Black Hills, the Sierras Pampeanas).
        let outliers = ramp(peaks, 0.3, 1.0) * ramp(broad + 170.0 * n[0], -380.0, -40.0);
        let rugged = lerp(0.5 + 0.6 * peaks, 0.06 + 0.5 * massif * massif * range, plateau);
        Mountains {
            height: fields[field::CRESTS]
                * (0.12 * foreland * foreland + lerp(0.3 * outliers, body, presence)),
            presence,
            ruggedness: lerp(0.45 * outliers, rugged, presence),
        }
    }

    /// The height of the tablelands, and how much of the ground is their level beds.
    #[inline(always)]
    fn tableland(&self) -> (f32, f32) {
        let level = self.fields[field::TABLELAND] + self.mix(ESCARPMENTS);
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
