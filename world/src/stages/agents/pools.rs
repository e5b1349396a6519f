//! The depth of a bounded map's rivers and lakes between its samples.
//!
//! Interpolating the depth would wet every cell that has a wet corner, and draw shores as steps. Here the
//! surface is carried on, level, until it meets the ground. On a bank too flat for that, the shore lies
//! nearer to a wet sample the shallower it is.

use crate::domain::Shared;
use crate::heightfield::{Grid, Region};
use crate::noise::math::{max, min};
use crate::noise::{Batch, NoiseFn};

/// Metres. The shore is half-way from a dry sample to a wet one that is this deep.
const BANK: f32 = 0.5;

pub(super) struct Pools {
    pub(super) region: Region,
    pub(super) depths: Grid,
    pub(super) ground: Shared<2>,
}

impl Pools {
    /// Whether the grid of these axes is known to be on the map, and in cells that have no wet corner.
    fn is_dry(&self, axes: [&[f64]; 2]) -> bool {
        let cell = |pick: fn(f64, f64) -> f64| {
            let corner = axes.map(|axis| axis.iter().copied().reduce(pick).unwrap_or(f64::NAN));
            self.region.cell_at(corner).map(|(cell, _)| cell)
        };
        let has_nan = axes.iter().any(|axis| axis.iter().any(|metres| metres.is_nan()));
        let (Some([west, north]), Some([east, south]), false) = (cell(min), cell(max), has_nan)
        else {
            return false;
        };
        // A coarse grid spans more cells than it has samples, and is quicker to sample than to search.
        (east - west) * (south - north) <= axes[0].len() * axes[1].len()
            && (north..=south + 1).all(|z| (west..=east + 1).all(|x| self.depths[[x, z]] <= 0.0))
    }
}

impl NoiseFn<2> for Pools {
    /// Most ground is dry, and a block of a grid that is needs no work for each sample.
    fn fill(&self, batch: Batch<'_, 2>, out: &mut [f32]) {
        batch.for_each_block(out, |block, out| match block.axes() {
            Some(axes) if self.is_dry(axes) => out.fill(0.0),
            _ => out.iter_mut().zip(block.iter()).for_each(|(out, at)| *out = self.sample(at)),
        });
    }

    fn sample(&self, position: [f64; 2]) -> f32 {
        let Some(([x, z], shares)) = self.region.cell_at(position) else { return 0.0 };
        let [east, south] = shares.map(|share| share as f32);
        let corners = [
            ([x, z], (1.0 - east) * (1.0 - south)),
            ([x + 1, z], east * (1.0 - south)),
            ([x, z + 1], (1.0 - east) * south),
            ([x + 1, z + 1], east * south),
        ];
        let wet = corners.into_iter().filter(|&(at, weight)| weight > 0.0 && self.depths[at] > 0.0);
        let share: f32 = wet.clone().map(|(_, weight)| weight).sum();
        if share == 0.0 {
            return 0.0;
        }
        let ground = self.ground.sample(position);
        let (mut below_surface, mut depth) = (0.0, 0.0);
        for (at, weight) in wet {
            below_surface +=
                weight * (self.ground.sample(self.region.position(at)) - ground + self.depths[at]);
            depth += weight * self.depths[at];
        }
        // Doubled, so that away from a shore it leaves the surface level.
        let within_shore = 2.0 * (depth - (1.0 - share) * BANK);
        max(0.0, min(within_shore.into(), (below_surface / share).into())) as f32
    }
}
