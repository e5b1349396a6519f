//! Faults: long lines of weak rock, which make ravines and scarps. Numbers are tuned by eye.
//!
//! A set of faults is a row of wavering, roughly parallel lines, and there is a set every 45°. Where a fault runs
//! down the slope, water follows it and cuts a ravine. Where it runs across, the ground steps up at it in a scarp,
//! and eases back down before the next. Two sets that both run nearly downhill give ravines that meet at a sharp
//! angle, with a rib between them.
//!
//! A chute follows the slope, and so cannot be long where that turns. A fault keeps its own direction, so its
//! ravine can run from the top of a mountainside to its foot.

use super::joints::Blocks;
use super::model::Noises;
use super::setting::Setting;
use crate::lanes::{Hash, LANES, Lanes, each, is_zero, split, visibility};
use crate::triangles::random_angle;
use core::f64::consts::PI;
use cuesta_noise_core::Seed;
use cuesta_noise_core::math::{clamp, max, min, ramp, smoothstep, sqrt};

/// The metres between the faults of each set. Each fault has a strip of that width to itself.
const SPACINGS: [f64; 4] = [315.0, 260.0, 370.0, 290.0];
/// The furthest that a fault strays from the middle of its strip, as a share of the strip.
const MAX_STRAY: f32 = 0.36;
/// The sines of the angles to the fall line between which a ravine gives way to a scarp: 12° and 38°.
const ASKEW: [f32; 2] = [0.2, 0.62];
/// The metres that a gorge is deep, and the broad hollow round it, where the ground rises a metre in a metre.
const GORGE_DEPTH: f32 = 37.0;
const HOLLOW_DEPTH: f32 = 12.0;
/// The slope that a gorge's walls add to the hillside's.
const WALLS: f32 = 0.7;
/// The metres from a gorge's middle within which its bed is smooth, and those at which its walls are wholly rough.
const BED: [f32; 2] = [4.0, 18.0];
/// The height of a scarp, on the same ground as for a gorge, and the width of its face, in metres.
const SCARP: (f32, f32) = (18.0, 28.0);
/// The mean depth of all the ravines on that ground, which is given back. It is measured.
const MEAN_DEPTH: f32 = 3.0;
/// Ravines and scarps fade with the footprint as a wave of this many metres would.
const WAVELENGTH: f64 = 130.0;

#[derive(Debug)]
pub(super) struct Faults {
    /// The unit vector across each set: east and south.
    across: [[f64; 2]; SPACINGS.len()],
    salts: [u32; SPACINGS.len()],
}

/// What the faults do at some points.
#[derive(Default)]
pub(super) struct Traces {
    /// The metres that scarps raise the ground.
    pub(super) scarp: Lanes,
    /// From 0 between scarps to 1 on the face of a high one.
    pub(super) face: Lanes,
    /// The metres that the ravines' broad hollows lower it, and those that their gorges do.
    pub(super) hollow: Lanes,
    pub(super) gorge: Lanes,
    /// From 0 on a gorge's walls and beyond to 1 on its bed.
    pub(super) bed: Lanes,
}

/// What is the same for every set, at some points.
struct Shared {
    /// The metres that whole strips are moved sideways, and those that blocks move only the faults in them.
    bend: Lanes,
    notch: Lanes,
    /// The unit vector up the slope: east and south.
    uphill: [Lanes; 2],
    /// What the depths and heights are multiplied by.
    scale: Lanes,
}

impl Faults {
    pub(super) fn new(seed: Seed) -> Self {
        let across = core::array::from_fn(|set| {
            let angle = random_angle(seed) + set as f64 * (PI / SPACINGS.len() as f64);
            let (south, east) = libm::sincos(angle);
            [east, south]
        });
        Self { across, salts: core::array::from_fn(|set| seed.indexed(set as u64).value() as u32) }
    }

    #[inline(always)]
    pub(super) fn traces(
        &self,
        setting: &Setting,
        noises: &Noises,
        blocks: &Blocks,
        footprint: f64,
    ) -> Traces {
        let (Setting { gradient, slope, .. }, mut traces) = (setting, Traces::default());
        let visible = visibility(WAVELENGTH, footprint);
        let per_slope: Lanes = each!(|i| 1.0 / (slope[i] + 0.05));
        let shared = Shared {
            bend: each!(|i| 40.0 * noises.warp[i] + 13.0 * noises.patches[i]),
            notch: each!(|i| clamp(0.45 * (blocks[0][i] + blocks[1][i] + blocks[2][i]), -3.0, 3.0)),
            uphill: [
                each!(|i| gradient[0][i] * per_slope[i]),
                each!(|i| gradient[1][i] * per_slope[i]),
            ],
            scale: each!(|i| visible * min(slope[i], 0.9) * (1.0 + 0.9 * noises.rugged[i])),
        };
        traces.hollow = each!(|i| -MEAN_DEPTH * shared.scale[i]);
        for set in 0..SPACINGS.len() {
            self.add(set, setting, noises, &shared, &mut traces);
        }
        traces
    }

    /// Adds the ravines and the scarps of one set.
    #[inline(always)]
    fn add(
        &self,
        set: usize,
        Setting { positions: [xs, zs], .. }: &Setting,
        Noises { region, warp, .. }: &Noises,
        Shared { bend, notch, uphill, scale }: &Shared,
        traces: &mut Traces,
    ) {
        let ([east, south], per_spacing) = (self.across[set], 1.0 / SPACINGS[set]);
        let (mut hashes, mut fractions) = ([Hash::default(); LANES], [0.0; LANES]);
        for i in 0..LANES {
            let metres = xs[i] * east + zs[i] * south + f64::from(bend[i]);
            let (strip, fraction) = split(metres * per_spacing);
            (hashes[i], fractions[i]) = (Hash::of(strip.wrapping_add(self.salts[set])), fraction);
        }

        // Each fault mixes the two broad noises in its own way, so it wavers and dies out in places of its own.
        let (mut lines, mut activity) = ([0.0; LANES], [0.0; LANES]);
        for (i, hash) in hashes.iter().enumerate() {
            let (a, b) = (hash.draw::<1>(), hash.draw::<2>());
            let stray = 0.42 * (hash.draw::<0>() + a * region[i] + b * warp[i]);
            lines[i] = 0.5 + clamp(stray, -MAX_STRAY, MAX_STRAY);
            activity[i] =
                smoothstep(0.7 + 1.1 * hash.draw::<3>() + 0.6 * (b * region[i] - a * warp[i]));
        }

        let (east, south, spacing) = (east as f32, south as f32, SPACINGS[set] as f32);
        let askew: Lanes = each!(|i| uphill[0][i] * east + uphill[1][i] * south);
        let size: Lanes = each!(|i| scale[i] * activity[i]);
        let depth: Lanes = each!(|i| size[i] * ramp(askew[i].abs(), ASKEW[1], ASKEW[0]));
        // 1 on the fault, and 0 at the edges of its strip, where all that it does has to vanish.
        let near: Lanes =
            each!(|i| min(fractions[i] / lines[i], (1.0 - fractions[i]) / (1.0 - lines[i])));
        let past: Lanes = each!(|i| (fractions[i] - lines[i]) * spacing + notch[i] * near[i]);

        // Most sets run too far across the slope to have ravines.
        if !is_zero(&depth) {
            // A bed as sharp as a V would be a chain of pits on any grid that it crosses at a slant.
            let off: Lanes = each!(|i| sqrt(past[i] * past[i] + BED[0] * BED[0]));
            for i in 0..LANES {
                let room = min(fractions[i], 1.0 - fractions[i]) * spacing;
                let gorge = clamp(depth[i] * GORGE_DEPTH - WALLS * off[i], 0.0, room);
                traces.gorge[i] = max(traces.gorge[i], gorge);
                traces.bed[i] = max(traces.bed[i], min(0.25 * gorge, ramp(off[i], BED[1], BED[0])));
                traces.hollow[i] +=
                    depth[i] * HOLLOW_DEPTH * near[i] * near[i] * (3.0 - 2.0 * near[i]);
            }
        }

        // Scarps face downhill, since one that faced up would dam the ground behind it.
        for i in 0..LANES {
            let (throw, widths) = ((size[i] - depth[i]) * activity[i], past[i] * (1.0 / SCARP.1));
            let step = smoothstep(widths + 0.5) - fractions[i];
            traces.scarp[i] += throw.copysign(askew[i]) * SCARP.0 * step;
            traces.face[i] =
                max(traces.face[i], min(1.6 * throw, 1.0) * min(1.7 - 1.55 * widths.abs(), 1.0));
        }
    }
}
