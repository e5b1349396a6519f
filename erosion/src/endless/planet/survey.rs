//! Reads a planet's base and rain at the nodes of its lattice, and finds its seas.

use super::Setting;
use super::chart::RUN;
use super::cube_lattice::CubeLattice;
use crate::endless::valley_floors::{self, CellSurvey};
use crate::endless::{maps, sanitise};
use crate::threads;
use alloc::vec;
use alloc::vec::Vec;
use cuesta_heightfield::Context;
use cuesta_noise_core::math::max;
use cuesta_noise_core::{Batch, Error, NoiseFn};
use glam::DVec3;

/// The points that are read between two reports of progress.
const BLOCK: usize = 32 * RUN;
/// A node is wet if this many of its nine samples are under water. Tuned by eye.
const WET_SAMPLES: u8 = 3;
/// This many wet nodes together make a sea. A great river passes smaller waters by. Tuned by eye.
const LEAST_SEA_NODES: usize = 3;

pub(super) struct Survey {
    pub(super) cells: Vec<CellSurvey>,
    pub(super) is_sea: Vec<bool>,
    /// The metres a year of the rivers' map of rain. They are zero at sea.
    pub(super) rain: Vec<f32>,
}

impl Survey {
    pub(super) fn take(
        setting: &Setting,
        lattice: &CubeLattice,
        cx: &mut Context<'_>,
    ) -> Result<Self, Error> {
        let Setting { sea, radius, .. } = *setting;
        let footprint = valley_floors::footprint(&setting.params, setting.cell());
        let base = Sampler { field: &*setting.base, radius, footprint };
        let middles =
            cx.stage(0.0..0.25, |cx| base.read(lattice.len(), |node| lattice.direction(node), cx))?;
        let mut cells: Vec<_> =
            middles.iter().map(|&height| CellSurvey::new([height; 9], sea)).collect();

        // The open sea needs no closer look.
        let is_dry = |node: usize| middles[node] > sea;
        let is_near_land = |&node: &usize| is_dry(node) || lattice.neighbours.of(node).any(is_dry);
        let near_land: Vec<usize> = (0..lattice.len()).filter(is_near_land).collect();
        let sample = |n: usize| {
            let place = [0, 1, 2, 3, 5, 6, 7, 8][n % 8];
            lattice.beside(near_land[n / 8], [place % 3 - 1, place / 3 - 1])
        };
        let others = cx.stage(0.25..0.95, |cx| base.read(8 * near_land.len(), sample, cx))?;
        for (&node, &[a, b, c, d, e, f, g, h]) in near_land.iter().zip(others.as_chunks().0) {
            cells[node] = CellSurvey::new([a, b, c, d, middles[node], e, f, g, h], sea);
        }

        let mut is_sea = vec![false; lattice.len()];
        let is_wet = cells.iter().map(|cell| cell.wet >= WET_SAMPLES).collect();
        for water in lattice.neighbours.components(is_wet) {
            water.iter().for_each(|&node| is_sea[node as usize] = water.len() >= LEAST_SEA_NODES);
        }

        let mut rain: Vec<f32> = is_sea.iter().map(|&is_sea| f32::from(!is_sea)).collect();
        if let Some(field) = &setting.maps.rainfall {
            let land: Vec<usize> = (0..lattice.len()).filter(|&node| !is_sea[node]).collect();
            let sampler = Sampler { field: &**field, radius, footprint: setting.cell() / 2.0 };
            let values = cx.stage(0.95..1.0, |cx| {
                sampler.read(land.len(), |n| lattice.direction(land[n]), cx)
            })?;
            land.iter().zip(values).for_each(|(&node, value)| rain[node] = maps::rain(value));
        }
        Ok(Self { cells, is_sea, rain })
    }

    /// Whether water stands at a node, be it a sea or not.
    pub(super) fn is_wet(&self, node: usize) -> bool {
        self.cells[node].wet >= WET_SAMPLES
    }

    /// The height that a river would have at a node: that of the floors of its valleys.
    pub(super) fn floor(&self, node: usize, sea: f32) -> f32 {
        let CellSurvey { lowest, mean, .. } = self.cells[node];
        match self.is_sea[node] {
            true => lowest,
            false => max(valley_floors::floor(lowest, mean), sea.next_up()),
        }
    }
}

struct Sampler<'a> {
    field: &'a dyn NoiseFn<3>,
    radius: f64,
    footprint: f64,
}

impl Sampler<'_> {
    /// The field in each of `count` directions, made finite.
    fn read(
        &self,
        count: usize,
        direction: impl Fn(usize) -> DVec3 + Sync + Send,
        cx: &Context<'_>,
    ) -> Result<Vec<f32>, Error> {
        let mut values = Vec::with_capacity(count);
        while values.len() < count {
            cx.report(values.len() as f32 / count as f32)?;
            let first = values.len();
            let runs = threads::map((count - first).min(BLOCK).div_ceil(RUN), |run| {
                let numbers = (first + run * RUN..count).take(RUN);
                let points: Vec<[f64; 3]> =
                    numbers.map(|number| (direction(number) * self.radius).into()).collect();
                let mut values = vec![0.0; points.len()];
                self.field.fill(Batch::points(&points).with_footprint(self.footprint), &mut values);
                values
            });
            values.extend(runs.into_iter().flatten().map(sanitise));
        }
        Ok(values)
    }
}
