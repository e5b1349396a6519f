//! The surface of the scree and the soil. Numbers are tuned by eye.
//!
//! It starts as the trend surface, so it fills the ground's own small hollows. Below a cliff, each chute feeds a
//! cone. At u metres along the contour from the chute, and v metres down from the apex, a cone of slope s lies
//! s (√(u² + v²) − v) under a plane of that slope through the apex.

use super::beds::APRON;
use super::model::{CHUTES, Features};
use super::setting::Setting;
use crate::lanes::{Lanes, each};
use cuesta_noise_core::math::{lerp, max, ramp, smoothstep, sqrt};

/// The metres from the foot of a cliff up a chute to the apex of its cone.
const APEX: f32 = 40.0;
/// The metres over which that apex is rounded.
const APEX_RADIUS: f32 = 8.0;
/// The share of a true cone's relief that is kept. Scree also falls from between the chutes.
const CONE_SHARE: f32 = 0.4;
/// The share of the smallest chutes that shows as the streaks that falling stones leave.
const STREAKS: f32 = 0.3;
/// The share of each size of block that shows as rubble, from the largest down.
const RUBBLE: [f32; 4] = [0.03, 0.08, 0.2, 0.35];

/// The metres above the ground. `strength` scales the large forms.
#[inline(always)]
pub(super) fn surface(
    setting: &Setting,
    Features { bands, chutes, faults, blocks, noises }: &Features,
    strength: f32,
) -> Lanes {
    each!(|i| {
        let u = (1.0 + chutes.profile[i]) * (CHUTES.spacing as f32 / 4.0);
        let v = max(APEX - bands.above_foot[i] / max(setting.slope[i], 0.4), 0.0);
        let under_plane = sqrt(u * u + v * v + APEX_RADIUS * APEX_RADIUS) - v;
        // The constant puts the mean of the cones on the trend.
        let cone = (12.0 - under_plane)
            * CONE_SHARE
            * bands.strength[i]
            * ramp(bands.above_foot[i], 120.0, 20.0);
        // Away from the aprons it is old soil, which water has had time to cut.
        let age = (1.0 - bands.strength[i] * ramp(bands.above_foot[i], -APRON, -0.4 * APRON))
            * smoothstep(0.55 + noises.region[i]);
        let swales = age * (0.4 * chutes.coarse[i] + 0.2 * chutes.all[i] + 0.35 * faults.scarp[i]);

        let rubble = (RUBBLE[0] * blocks[0][i] + RUBBLE[1] * blocks[1][i])
            + (RUBBLE[2] * blocks[2][i] + RUBBLE[3] * blocks[3][i]);
        let streaks = STREAKS * (chutes.all[i] - chutes.coarse[i]);
        let grain =
            lerp(1.5 * rubble, 0.6 * rubble + streaks, smoothstep(0.55 + noises.patches[i]));
        // Streams keep the floors of sharp valleys open.
        let levelled = setting.residual[i] * setting.clearance[i] * setting.clearance[i];
        (cone + swales) * strength + grain - levelled
    })
}
