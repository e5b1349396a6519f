//! Finds the features of the rock at some points, and joins the bedrock and its mantle into one surface. Numbers
//! are tuned by eye.

use super::beds::{APRON, Bands, Beds};
use super::faults::{Faults, Traces};
use super::joints::{Blocks, Joints};
use super::setting::{self, Setting};
use super::{OutcropsParams, bedrock, mantle};
use crate::gullies::octaves::{Octaves, Pattern, Relief};
use crate::lanes::{LANES, Lanes, each, is_zero, soft_limit, soft_max, vectorise, visibility};
use crate::overlay::{Change, Landform, Site};
use crate::trend::{Limits, Spline};
use crate::triangles::Triangles;
use cuesta_noise_core::Seed;
use cuesta_noise_core::math::{lerp, max, min, ramp, smoothstep};

/// The gullies that cut the rock into ribs.
pub(super) const CHUTES: Pattern = Pattern {
    spacing: 150.0,
    octaves: 3,
    lacunarity: 2.5,
    length: 2.1,
    branching: 0.7,
    persistence: 0.95,
    bed_width: 14.0,
};
/// The metres between the nodes of the trend surface. Scree levels what is smaller.
const TREND_CELL: f64 = 75.0;
/// The widths of the broad noises and of the finer one, in metres.
const REGION: f64 = 700.0;
const PATCHES: f64 = 130.0;
/// The steepnesses between which a hillside becomes a wall, with no room for aprons.
const TOO_STEEP: [f32; 2] = [1.8, 2.5];
/// The ground moves no further than this many metres, plus as many again times the strength. It takes the
/// steepest ground and every feature at once to come near it.
const MAX_RISE: f32 = 75.0;

#[derive(Debug)]
pub(super) struct OutcropModel {
    params: OutcropsParams,
    /// The slope of resting scree.
    repose: f32,
    chutes: Octaves,
    beds: Beds,
    faults: Faults,
    joints: Joints,
    region: Triangles,
    patches: Triangles,
}

/// The patterns that the two surfaces are made of, at some points.
pub(super) struct Features {
    pub(super) bands: Bands,
    pub(super) chutes: Relief,
    pub(super) faults: Traces,
    pub(super) blocks: Blocks,
    pub(super) noises: Noises,
}

/// Noises at some points, from about -1 to 1.
pub(super) struct Noises {
    /// Two that are broad and unrelated. The first is high where rock shows, and the second bends things.
    pub(super) region: Lanes,
    pub(super) warp: Lanes,
    /// The first again, held within ±0.7. It deepens chutes and ravines.
    pub(super) rugged: Lanes,
    /// One that is finer.
    pub(super) patches: Lanes,
}

/// Which part of a mountainside some points are in.
#[derive(Default)]
pub(super) struct Zones {
    /// The metres above the foot of the cliff, which runs down ribs and up chutes.
    pub(super) above_foot: Lanes,
    /// How much too steep for scree the ground is, from about -1 to 1. A high exposure adds to it.
    pub(super) excess: Lanes,
    /// These three are from 0 to 1: how much a point is on a cliff, on its apron, and on rock that resists.
    pub(super) cliff: Lanes,
    pub(super) apron: Lanes,
    pub(super) hardness: Lanes,
    /// From 0 to 1: how much of an apron's debris reaches a point. Unlike `apron`, it dies away far up the cliff.
    pub(super) debris: Lanes,
    /// From 0 to 1: how much too steep the ground is for any apron.
    pub(super) wall: Lanes,
}

impl OutcropModel {
    pub(super) fn new(params: &OutcropsParams, seed: Seed) -> Self {
        Self {
            params: *params,
            repose: libm::tanf(params.talus_angle.to_radians()),
            chutes: Octaves::new(seed.named("chutes"), CHUTES),
            beds: Beds::new(seed.named("beds"), libm::tanf(params.dip.to_radians())),
            faults: Faults::new(seed.named("faults")),
            joints: Joints::new(seed.named("joints"), params.roughness),
            region: Triangles::new(seed.named("region"), REGION),
            patches: Triangles::new(seed.named("patches"), PATCHES),
        }
    }

    #[inline(always)]
    fn features(&self, setting: &Setting, footprint: f64) -> Features {
        let Setting { positions, gradient, slope, evenness, .. } = setting;
        let ([region, warp], [patches]) =
            (self.region.noises(positions), self.patches.noises(positions));
        let noises =
            Noises { rugged: each!(|i| soft_limit(region[i], 0.7)), region, warp, patches };
        let bands = self.beds.bands(setting, &noises);
        let blocks = self.joints.blocks(setting, footprint);
        let faults = self.faults.traces(setting, &noises, &blocks, footprint);
        let sides = each!(|i| {
            // Where the slope turns quickly, chutes would be squeezed into blades. Across a ravine they would be dams.
            let room = lerp(0.3, 1.0, evenness[i])
                * (1.0 - 0.5 * faults.bed[i])
                * lerp(1.0, 0.3, ramp(faults.gorge[i], 0.0, 16.0));
            0.55 * min(slope[i], 0.9) * (1.0 + 0.45 * noises.rugged[i]) * room
        });
        let chutes = self.chutes.relief(positions, gradient, &sides, footprint);
        Features { bands, chutes, faults, blocks, noises }
    }

    /// How far the exposure is under its default, and how far over, each from 0 to 1.
    fn under_and_over(&self) -> [f32; 2] {
        [1.0 - 2.0 * self.params.exposure, 2.0 * self.params.exposure - 1.0].map(|by| max(by, 0.0))
    }

    #[inline(always)]
    fn zones(
        &self,
        setting: &Setting,
        Features { bands, chutes, faults, noises, .. }: &Features,
    ) -> Zones {
        let (mut zones, [under, over]) = (Zones::default(), self.under_and_over());
        // With little exposure there are no cliffs, and with a great deal they have no aprons.
        let (cliffs, aprons) = (1.0 - under * under, 1.0 - over);
        for i in 0..LANES {
            let above_foot = bands.above_foot[i] + 2.0 * chutes.all[i] - 1.5 * faults.hollow[i]
                + 0.9 * setting.residual[i];
            let excess = soft_limit(1.7 * (setting.steepness[i] - 0.92), 0.9);
            let cliff = cliffs * bands.strength[i] * ramp(above_foot, -40.0, -10.0);
            let holds = ramp(setting.steepness[i], TOO_STEEP[1], TOO_STEEP[0]);
            let supply = aprons * holds * bands.strength[i] * (1.0 - setting.crest[i]);
            let causes = 1.1 * noises.region[i]
                + 0.7 * (cliff + setting.crest[i])
                + 0.45 * excess
                + 0.08 * cliffs * faults.gorge[i];
            (zones.above_foot[i], zones.excess[i], zones.cliff[i]) =
                (above_foot, excess + 2.0 * over, cliff);
            zones.apron[i] = supply * ramp(above_foot, 20.0, -50.0);
            zones.debris[i] = supply * ramp(bands.above_foot[i], 110.0, 0.0);
            zones.wall[i] = 1.0 - holds;
            zones.hardness[i] =
                smoothstep(0.35 + 1.2 * over - 0.8 * under + causes + zones.wall[i]);
        }
        zones
    }

    /// The change in full, in the metres of a size of 1.
    #[inline(always)]
    fn detailed(&self, setting: &Setting, footprint: f64) -> Change {
        let OutcropsParams { strength, ledges, .. } = self.params;
        let features = self.features(setting, footprint);
        let zones = self.zones(setting, &features);
        let rock =
            bedrock::surface(setting, &features, &zones, &self.beds, [strength, ledges], footprint);
        let mantle = mantle::surface(setting, &features, strength);

        let [under, _] = self.under_and_over();
        let mut change = Change { rise: [0.0; LANES], cover: [[0.0; LANES]; 2] };
        for i in 0..LANES {
            let (apron, softness) = (zones.apron[i], 1.0 - zones.hardness[i]);
            // Where the mantle is thick the rock sinks under it, and elsewhere it stands clear.
            let burial = 1.0 - (1.0 - apron) * (1.0 - 0.5 * softness * softness);
            let solid =
                rock.rise[i] * (1.0 - 0.9 * apron) - burial * (7.0 + 0.8 * setting.residual[i]);
            // Among the rocks the mantle is thin, and lies only on the floors of the chutes.
            // If it thinned right at the foot of a cliff, it would leave a moat there.
            let thinness = (1.0 - burial) * (1.0 - burial) * (1.0 - zones.debris[i]);
            let floor = 0.5 * (features.chutes.coarse[i] + features.faults.scarp[i]) * strength
                + 0.7 * setting.residual[i]
                - lerp(3.0, 9.0, zones.wall[i]);
            let loose = mantle[i] + thinness * floor;
            // Ravines cut through both, but an apron keeps them partly filled.
            let ravine = features.faults.hollow[i] * (1.0 - 0.3 * zones.debris[i])
                + features.faults.gorge[i] * (1.0 - 0.6 * zones.debris[i]);
            change.rise[i] =
                (features.bands.terrace[i] - ravine) * strength + soft_max(solid, loose, 1.0);

            let showing = ramp(solid - loose, -0.5, 1.0);
            // Stones cover the chutes among hard rock, and an apron but for its toe.
            let fed = (1.0 - under * under)
                * apron
                * ramp(features.bands.above_foot[i], -APRON, -0.5 * APRON);
            let soilless = ramp(setting.steepness[i], 1.2, 1.7);
            change.cover[0][i] = showing * max(ramp(rock.bareness[i], 0.1, 0.6), soilless);
            change.cover[1][i] =
                (1.0 - showing) * max(max(fed, soilless), ramp(zones.hardness[i], 0.5, 0.9));
        }
        change
    }
}

impl Landform for OutcropModel {
    fn smoothing(&self) -> (Spline, f64) {
        (Spline::Cubic, TREND_CELL * self.params.size)
    }

    fn max_rise(&self) -> f32 {
        MAX_RISE * (1.0 + self.params.strength) * self.params.size as f32
    }

    fn is_visible(&self, footprint: f64) -> bool {
        self.chutes.is_visible(footprint / self.params.size)
    }

    fn is_too_level(&self, Limits { slope, bend, .. }: Limits) -> bool {
        setting::steepness(slope, bend, self.repose) < setting::ONSET[0]
    }

    /// All the steps are inlined into one `vectorise!`. Their arrays are then locals, which the compiler knows
    /// not to overlap, and which it need not clear or copy.
    fn shape(&self, site: &Site<'_>, footprint: f64) -> Option<Change> {
        vectorise!({
            let setting = Setting::new(site, self.params.size, self.repose);
            if is_zero(&setting.presence) {
                return None;
            }
            let footprint = footprint / self.params.size;
            let visible = visibility(CHUTES.spacing, footprint);
            let mut change = match visible {
                0.0 => Change { rise: [0.0; LANES], cover: [[0.0; LANES]; 2] },
                _ => self.detailed(&setting, footprint),
            };
            let (metres, exposure) = (visible * self.params.size as f32, self.under_and_over());
            for i in 0..LANES {
                let presence = setting.presence[i];
                let usual = usual_cover(setting.steepness[i], setting.crest[i], exposure);
                // Scree may fill a steep hollow, but cutting into its sides would leave its stream on a causeway.
                let share =
                    if change.rise[i] > 0.0 { presence } else { presence * setting.clearance[i] };
                change.rise[i] *= share * metres;
                change.cover[0][i] = presence * lerp(usual[0], change.cover[0][i], visible);
                change.cover[1][i] = presence * lerp(usual[1], change.cover[1][i], visible);
            }
            Some(change)
        })
    }
}

/// The mean shares of rock and of scree. They are fitted to what the full model gives on even slopes.
#[inline(always)]
fn usual_cover(steepness: f32, crest: f32, [under, over]: [f32; 2]) -> [f32; 2] {
    let on_slope =
        ramp(steepness, 0.42, 0.7) * lerp(0.13 + 0.24 * ramp(steepness, 0.5, 1.4), 0.8, over);
    let wall = max(ramp(steepness, TOO_STEEP[0], TOO_STEEP[1]), crest);
    let scree = (0.33 + 0.3 * ramp(steepness, 0.85, 1.65)) * (1.0 - 0.6 * over) * (1.0 - wall);
    [lerp(on_slope, 0.8, wall) * (1.0 - under), scree * (1.0 - under * under)]
}
