//! The surface of the rock, and how much of it is bare. Numbers are tuned by eye.

use super::beds::Beds;
use super::model::{Features, Noises, Zones};
use super::setting::Setting;
use crate::lanes::{LANES, Lanes, each, visibility};
use cuesta_noise_core::math::{clamp, lerp, max, ramp, smoothstep};

/// The thicknesses of the two kinds of thin bed, in metres.
const LEDGES: [f32; 2] = [21.0, 6.3];
/// How far they go towards level treads, at a setting of 1. At 2.5 the most prominent are level.
const LEDGE_SHARE: f32 = 0.4;
/// The metres that a hard bed stands out of the slope.
const CLIFF_HEIGHT: f32 = 10.0;

pub(super) struct Bedrock {
    /// The metres above the ground.
    pub(super) rise: Lanes,
    /// From 0, where soil would lie on it, to 1, where it is bare and rough.
    pub(super) bareness: Lanes,
}

/// `strength` scales the large forms, and `ledges` the steps of thin beds.
#[inline(always)]
pub(super) fn surface(
    setting: &Setting,
    Features { bands, chutes, faults, blocks, noises: Noises { patches, .. } }: &Features,
    zones: &Zones,
    beds: &Beds,
    [strength, ledges]: [f32; 2],
    footprint: f64,
) -> Bedrock {
    let Zones { hardness, .. } = zones;
    let rough: Lanes = each!(|i| {
        // The same blocks make taller steps in a steeper face. On gentle ground they would dam hollows.
        let slope = setting.slope[i] * bands.steepening[i] + 0.2 * setting.crest[i];
        let height = clamp(2.0 * slope - 0.36, 0.0, 5.0) * (1.0 + 0.25 * faults.face[i]);
        // Large blocks would dam the beds of chutes and ravines.
        let bed = max(chutes.bed[i], faults.bed[i]);
        let (large, small) = (blocks[0][i] + blocks[1][i], blocks[2][i] + blocks[3][i]);
        height * (large * (1.0 - bed) + small * (1.0 - 0.5 * bed))
    });
    let bareness: Lanes = each!(|i| {
        // Rock shows on scarps, cliffs, steep ground, crests and knolls, and in patches besides.
        let causes = (1.2 * faults.face[i] + 0.7 * zones.cliff[i])
            + (0.3 * zones.excess[i] + 0.6 * setting.crest[i])
            + (0.03 * setting.residual[i] + 0.4 * patches[i] + 0.1);
        let resists = setting.presence[i] * max(hardness[i], faults.face[i]);
        smoothstep(resists * causes + 0.04 * rough[i] * hardness[i])
    });
    let rise: Lanes = each!(|i| {
        // Soil blunts the chutes, and the small ones most.
        let fine = (chutes.all[i] - chutes.coarse[i]) * lerp(0.3, 1.0, hardness[i]);
        let ribs = (chutes.coarse[i] * strength + fine) * lerp(0.6, 1.0, hardness[i]);
        let cliff = bands.strength[i] * ramp(zones.above_foot[i], -10.0, 40.0) * CLIFF_HEIGHT;
        let large = cliff + lerp(0.5, 1.0, hardness[i]) * faults.scarp[i];
        large * strength + ribs + (0.9 * bareness[i] + 0.1 * hardness[i]) * rough[i]
    });

    // Ledges are cut last, so that they wind round the ribs like contours.
    let level: Lanes = each!(|i| {
        let carved = (bands.terrace[i] - faults.hollow[i] - faults.gorge[i]) * strength;
        setting.trend[i] + setting.residual[i] + bands.fold[i] + carved + rise[i]
    });
    let mut steps = [0.0; LANES];
    for thickness in LEDGES {
        let share = LEDGE_SHARE * ledges * visibility(thickness.into(), footprint);
        for i in 0..LANES {
            steps[i] += share * beds.ledge(level[i], thickness);
        }
    }
    let rise = each!(|i| rise[i] + bareness[i] * steps[i] * smoothstep(0.7 - patches[i]));
    Bedrock { rise, bareness }
}
