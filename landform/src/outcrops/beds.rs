//! Beds of rock: thick ones that make bands of cliffs with aprons of scree below, and thin ones that make ledges.
//! Numbers are tuned by eye.
//!
//! Both are steps in the stratigraphic height, which is the height plus a broad noise that folds the beds.
//!
//! ```text
//!                 ___/
//!               _|      cliff: the hard bed
//!             _|
//!           /           foot
//!        /              apron: the soft bed, under scree
//!    _/
//! ```

use super::model::Noises;
use super::setting::Setting;
use crate::lanes::{Hash, LANES, Lanes, split_f32};
use crate::triangles::Triangles;
use cuesta_noise_core::Seed;
use cuesta_noise_core::math::{min, ramp, saturate, smoothstep};

/// The thickness of a soft bed and the hard one above it, in metres.
const PERIOD: f32 = 340.0;
/// That of the soft one.
pub(super) const APRON: f32 = 0.65 * PERIOD;
/// The metres across a fold.
const FOLD_WIDTH: f64 = 2600.0;
/// The usual slope of a noise whose features are 1 wide. It is measured.
const NOISE_SLOPE: f32 = 2.2;
/// The most of an apron's slope that is taken out of it, and put into the cliff above. Scree rests on ground up to
/// 1 / (1 - this) times as steep as itself.
const MAX_FLATTENING: f32 = 0.4;

#[derive(Debug)]
pub(super) struct Beds {
    folds: Triangles,
    /// The metres that the noise of the folds is scaled by.
    fold_height: f32,
    salt: u32,
}

/// Where some points lie among the thick beds.
#[derive(Default)]
pub(super) struct Bands {
    /// The metres that the beds are folded down by.
    pub(super) fold: Lanes,
    /// The metres above the foot of the cliff, which are negative on its apron.
    pub(super) above_foot: Lanes,
    /// How strong the band is, from 0 to 1. It falls to 0 at the apron's toe and at the cliff's top, where the
    /// next band takes over.
    pub(super) strength: Lanes,
    /// The metres by which the ground is raised, to ease its aprons to the slope of scree.
    pub(super) terrace: Lanes,
    /// About the slope with that terrace, over the slope without it.
    pub(super) steepening: Lanes,
}

impl Beds {
    /// `dip` is the beds' usual slope.
    pub(super) fn new(seed: Seed, dip: f32) -> Self {
        Self {
            folds: Triangles::new(seed.named("folds"), FOLD_WIDTH),
            fold_height: dip * FOLD_WIDTH as f32 / NOISE_SLOPE,
            salt: seed.named("beds").value() as u32,
        }
    }

    #[inline(always)]
    pub(super) fn bands(&self, setting: &Setting, Noises { region, warp, .. }: &Noises) -> Bands {
        let ([folds], mut bands) = (self.folds.noises(&setting.positions), Bands::default());
        // Without it, every world with level beds would have its cliffs at the same heights.
        let phase = Hash::of(self.salt).draw::<0>();
        let mut hardness = [0.0; LANES];
        for i in 0..LANES {
            bands.fold[i] = (folds[i] + 0.06 * warp[i]) * self.fold_height;
            let (band, fraction) =
                split_f32((setting.trend[i] + bands.fold[i]) * (1.0 / PERIOD) + phase);
            bands.above_foot[i] = fraction * PERIOD - APRON;
            // Each band mixes the two noises in its own way, and so dies out in places of its own.
            let hash = Hash::of(band.wrapping_add(self.salt));
            hardness[i] = 2.4 * (hash.draw::<0>() * region[i] + hash.draw::<1>() * warp[i]);
        }
        for i in 0..LANES {
            let (above_foot, top) = (bands.above_foot[i], PERIOD - APRON);
            let flattening = ramp(setting.steepness[i], 0.87, 1.62);
            let ends = ramp(above_foot, -APRON, -0.8 * APRON) * ramp(above_foot, top, 0.5 * top);
            // Rugged country is cut into ribs instead, but steep ground needs its cliffs to ease its aprons.
            bands.strength[i] =
                ends * smoothstep(0.5 + 0.6 * (hardness[i] - region[i]) + 0.9 * flattening);
            // A sawtooth that falls evenly up the apron, and climbs back through the cliff.
            let tooth = min(above_foot, 0.0) * (-1.0 / APRON) + ramp(above_foot, 0.0, top) - 0.5;
            // Its slope, with the corners rounded.
            let through = saturate(above_foot / top);
            let climb = 6.0 * through * (1.0 - through) * (PERIOD / top) - 1.0;
            bands.steepening[i] = 1.0 + flattening * MAX_FLATTENING * climb;
            bands.terrace[i] = tooth * flattening * (MAX_FLATTENING * APRON);
        }
        bands
    }

    /// The metres that level treads and steep risers would add to rock at a stratigraphic `height`, if its beds
    /// are `thickness` metres thick. Some beds stand out more than others.
    #[inline(always)]
    pub(super) fn ledge(&self, height: f32, thickness: f32) -> f32 {
        let (bed, fraction) = split_f32(height * (1.0 / thickness));
        let hash = Hash::of(bed.wrapping_add(self.salt ^ thickness.to_bits()));
        let riser = ramp(fraction - 0.6 * hash.draw::<0>(), 0.3, 0.7);
        thickness * (riser - fraction) * (0.5 + hash.draw::<1>())
    }
}
