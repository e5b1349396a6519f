//! What kind of place each point is: how steep, and whether on a crest or in a valley. Numbers are tuned by eye.

use crate::lanes::{LANES, Lanes, each};
use crate::overlay::Site;
use crate::triangles::Positions;
use cuesta_noise_core::math::{clamp, lerp, max, ramp, sqrt};

/// The most metres of the ground's own relief that scree can level.
const MAX_RESIDUAL: f32 = 50.0;
/// The steepness at which outcrops start, and that at which they are whole.
pub(super) const ONSET: [f32; 2] = [0.33, 0.82];
/// The convexity at which a spur starts to count as a crest, and that at which it wholly does.
const CREST: [f32; 2] = [0.3, 1.4];
/// The same for a valley. Its floor is left alone, so that no dry stream is dammed.
const VALLEY: [f32; 2] = [-0.65, -2.0];
/// The slopes between which a valley becomes too steep for that to happen.
const DRAINS: [f32; 2] = [0.25, 0.65];

/// Lengths are in the metres of a size of 1.
#[derive(Default)]
pub(super) struct Setting {
    pub(super) positions: Positions,
    /// The height of the trend surface.
    pub(super) trend: Lanes,
    /// The ground's height above that.
    pub(super) residual: Lanes,
    /// The trend's rise for each metre east and south, and the length of that.
    pub(super) gradient: [Lanes; 2],
    pub(super) slope: Lanes,
    /// The slope over that of resting scree. On a crest it is that of the two sides.
    pub(super) steepness: Lanes,
    /// From 0 on an even slope to 1 on a sharp crest.
    pub(super) crest: Lanes,
    /// From 1 on an even slope to 0 where it bends either way.
    pub(super) evenness: Lanes,
    /// From 0 on the floor of any valley or hollow to 1 clear of it.
    pub(super) clearance: Lanes,
    /// How much of the landform there is: 0 on level ground and on the floors of gentle valleys.
    pub(super) presence: Lanes,
}

/// See [`Setting::steepness`]. A crest's trend is level, and its sides show only in how sharply it bends.
#[inline(always)]
pub(super) fn steepness(slope: f32, bend: f32, repose: f32) -> f32 {
    sqrt(slope * slope + 0.5 * bend * max(bend, 0.0)) * (1.0 / repose)
}

impl Setting {
    /// `repose` is the slope of resting scree.
    #[inline(always)]
    pub(super) fn new(
        Site { positions, ground, trend }: &Site<'_>,
        size: f64,
        repose: f32,
    ) -> Self {
        let per_size = 1.0 / size;
        let mut setting = Self { gradient: trend.gradient, ..Self::default() };
        setting.positions =
            [each!(|i| positions[0][i] * per_size), each!(|i| positions[1][i] * per_size)];
        for i in 0..LANES {
            let ([east, south], bend) =
                ([trend.gradient[0][i], trend.gradient[1][i]], trend.bend[i]);
            let slope = sqrt(east * east + south * south);
            let steepness = steepness(slope, bend, repose);
            let convexity = bend / (slope + 0.2);
            let residual = (ground[i] - trend.height[i]) * per_size as f32;
            setting.trend[i] = trend.height[i] * per_size as f32;
            setting.residual[i] = clamp(residual, -MAX_RESIDUAL, MAX_RESIDUAL);
            (setting.slope[i], setting.steepness[i]) = (slope, steepness);
            setting.crest[i] = ramp(convexity, CREST[0], CREST[1]);
            setting.evenness[i] = ramp(convexity.abs(), 0.9, 0.1);
            setting.clearance[i] = ramp(convexity, VALLEY[1], VALLEY[0]);
            let drains = ramp(slope, DRAINS[0], DRAINS[1]);
            setting.presence[i] =
                ramp(steepness, ONSET[0], ONSET[1]) * lerp(setting.clearance[i], 1.0, drains);
        }
        setting
    }
}
