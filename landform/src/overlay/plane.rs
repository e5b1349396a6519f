//! Shapes one block of points on a plane, a run of lanes at a time, and fades the result towards shores.

use super::{Change, Changes, Landform, Site};
use crate::lanes::{LANES, each, is_zero, vectorise};
use crate::trend::{Extent, MAX_HEIGHT, Nodes};
use cuesta_noise_core::math::{clamp, ramp, saturate, sqrt};

/// A landform is gone where the spline gives this much weight to wet nodes. It is derived: a point on a straight
/// shore has a wet node within a cell, and that is a quadratic B-spline's weight at one cell.
const SHORE_SHARE: f32 = 0.125;

/// A landform on the plane, or on one chart of a sphere.
pub(super) struct Plane<'a> {
    pub(super) landform: &'a dyn Landform,
    pub(super) footprint: f64,
    pub(super) trend: Nodes<'a>,
    /// 1 where there is water, and 0 elsewhere.
    pub(super) shores: Option<Nodes<'a>>,
}

impl Plane<'_> {
    pub(super) fn share(&mut self, extent: Extent, points: usize) {
        self.trend.share(extent, points);
        if let Some(shores) = &mut self.shores {
            shores.share(extent, points);
        }
    }

    /// Adds to `changes` those at up to a block of `points`, each times its share, and says whether there were
    /// any. The points lie within `extent`.
    pub(super) fn add(
        &mut self,
        points: &[[f64; 2]],
        extent: Extent,
        [ground, shares]: [&[f32]; 2],
        changes: &mut Changes,
    ) -> bool {
        let limits = self.trend.share(extent, points.len());
        if limits.is_some_and(|limits| self.landform.is_too_level(limits)) {
            return false;
        }
        let (mut is_changed, mut is_dry) = (false, true);
        for (start, run) in (0..).step_by(LANES).zip(points.chunks(LANES)) {
            let (mut positions, mut heights, mut weights) =
                ([[0.0; LANES]; 2], [0.0; LANES], [0.0; LANES]);
            let is_masked = vectorise!({
                let (ground, shares) =
                    (&ground[start..][..run.len()], &shares[start..][..run.len()]);
                for i in 0..run.len().min(LANES) {
                    [positions[0][i], positions[1][i]] = run[i];
                    (heights[i], weights[i]) =
                        (clamp(ground[i], -MAX_HEIGHT, MAX_HEIGHT), shares[i]);
                }
                is_zero(&weights)
            });
            if is_masked {
                continue;
            }
            let trend = self.trend.trend(&positions, run.len());
            let site = Site { positions: &positions, ground: &heights, trend: &trend };
            let Some(Change { rise, cover }) = self.landform.shape(&site, self.footprint) else {
                continue;
            };
            // Level ground never gets this far, and so never looks for water.
            if !core::mem::replace(&mut is_changed, true)
                && let Some(shores) = &mut self.shores
            {
                is_dry = shores.share(extent, points.len()).is_some_and(|wet| wet.height == 0.0);
            }
            if let Some(shores) = self.shores.as_ref().filter(|_| !is_dry) {
                let wet = shores.trend(&positions, run.len()).height;
                // The weight falls with the square of the distance, so its root gives an even fade.
                weights = vectorise!({
                    each!(|i| weights[i] * ramp(sqrt(wet[i] / SHORE_SHARE), 1.0, 0.0))
                });
            }
            vectorise!({
                for (n, values) in [&rise, &cover[0], &cover[1]].into_iter().enumerate() {
                    for (i, sum) in changes[n][start..][..LANES].iter_mut().enumerate() {
                        let added =
                            *sum + if weights[i] > 0.0 { values[i] * weights[i] } else { 0.0 };
                        // The weights of several charts may sum to a little over 1, and a cover must not.
                        *sum = if n > 0 { saturate(added) } else { added };
                    }
                }
            });
        }
        is_changed
    }
}
