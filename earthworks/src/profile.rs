//! The heights along a road, fitted to a grade.
//!
//! Of the profiles that never pass a grade g, the highest that needs no fill and the lowest that needs no cut are
//!
//! ```text
//! cut(s) = min over t of (ground(t) + g |s − t|)        fill(s) = max over t of (ground(t) − g |s − t|)
//! ```
//!
//! These are McShane's and Whitney's extensions of a Lipschitz function. Their mean keeps to the grade, is the ground
//! itself where that is gentle, and has the least possible greatest departure from it. The higher or the lower of
//! two such profiles keeps to the grade too, which is how floors and fixed heights are imposed.

use crate::Datum;
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::math::{clamp, max, min};
use glam::DVec3;

/// The share of the greatest grade that a profile uses. Chosen to leave room for the rounding of heights to `f32`,
/// and for the blending of roads at a junction.
const MARGIN: f64 = 0.95;
/// Passes that round off crests and dips. Tuned by eye: they spread a kink over about ten stations.
const ROUNDING_PASSES: usize = 16;

/// The greatest step at a junction, in metres. Tuned by eye: a cart could take it.
pub(crate) const JUNCTION_TOLERANCE: f64 = 0.25;

/// The limits on the heights at a road's stations.
pub(crate) struct Profile {
    /// The most that the road may rise or fall from each station to the next.
    rises: Vec<f64>,
    lowest: Vec<f64>,
    highest: Vec<f64>,
}

impl Profile {
    pub(crate) fn new<const D: usize>(datum: Datum<D>, stations: &[DVec3], max_grade: f64) -> Self {
        let rise = |ends: &[DVec3]| datum.distance(ends[0], ends[1]) * max_grade * MARGIN;
        Self {
            rises: stations.windows(2).map(rise).collect(),
            lowest: vec![f64::NEG_INFINITY; stations.len()],
            highest: vec![f64::INFINITY; stations.len()],
        }
    }

    /// Fixes a station as near to `height` as the limits so far allow, and returns by how much it misses.
    pub(crate) fn pin(&mut self, station: usize, height: f64) -> f64 {
        let allowed = clamp(height, self.lowest[station], self.highest[station]);
        spread(&mut self.lowest, &self.rises, station, allowed, -1.0);
        spread(&mut self.highest, &self.rises, station, allowed, 1.0);
        (allowed - height).abs()
    }

    /// Keeps a station at `height` or above, as far as the limits so far allow.
    pub(crate) fn keep_above(&mut self, station: usize, height: f64) {
        spread(&mut self.lowest, &self.rises, station, min(height, self.highest[station]), -1.0);
    }

    /// Heights within the limits that follow `ground`, with its bumps smoothed away.
    pub(crate) fn fit(&self, ground: &[f64]) -> Vec<f64> {
        let mut heights = self.limit(ground);
        for _ in 0..ROUNDING_PASSES {
            let mut before = heights[0];
            for (station, rises) in (1..).zip(self.rises.windows(2)) {
                // Halfway to the straight line between its neighbours.
                let share = rises[0] / max(rises[0] + rises[1], f64::MIN_POSITIVE);
                let straight = before + (heights[station + 1] - before) * share;
                before = heights[station];
                heights[station] = (before + straight) / 2.0;
            }
        }
        self.limit(&heights)
    }

    /// The heights within the limits that are nearest to `wanted`.
    pub(crate) fn limit(&self, wanted: &[f64]) -> Vec<f64> {
        let (mut cut, mut fill) = (wanted.to_vec(), wanted.to_vec());
        let forwards = self.rises.iter().enumerate().map(|(gap, &rise)| (gap, gap + 1, rise));
        let backwards = forwards.clone().rev().map(|(to, from, rise)| (from, to, rise));
        for (from, to, rise) in forwards.chain(backwards) {
            cut[to] = min(cut[to], cut[from] + rise);
            fill[to] = max(fill[to], fill[from] - rise);
        }
        let limited =
            |at: usize| clamp((cut[at] + fill[at]) / 2.0, self.lowest[at], self.highest[at]);
        (0..wanted.len()).map(limited).collect()
    }
}

/// Tightens `limits` to a cone with its tip at `station`. `sign` is 1 for upper limits, and −1 for lower ones.
fn spread(limits: &mut [f64], rises: &[f64], station: usize, height: f64, sign: f64) {
    let mut tighten = |at: usize, limit: f64| {
        let tighter = sign * limit < sign * limits[at];
        if tighter {
            limits[at] = limit;
        }
        tighter.then_some(limit)
    };
    // The old limits keep to the grade, so once the cone is outside them it stays there.
    if tighten(station, height).is_some() {
        (station..rises.len())
            .try_fold(height, |limit, gap| tighten(gap + 1, limit + sign * rises[gap]));
        (0..station).try_rfold(height, |limit, gap| tighten(gap, limit + sign * rises[gap]));
    }
}
