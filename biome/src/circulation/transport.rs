//! The steady state of something that the air carries, such as warmth or water vapour.
//!
//! ```text
//! wind · ∇x - mixing ∇²x + loss x = gain
//! ```
//!
//! `mixing` stands for the storms that a steady wind leaves out. The wind takes upwind differences, so each cell
//! is a weighted mean of its neighbours and its source, and nothing overshoots.
//!
//! It is solved by Gauss-Seidel relaxation, a whole row at a time, sweeping south and north in turn. A row is a
//! ring, and is solved exactly as one, so the date line leaves no mark however few sweeps are made. The ring is
//! cut at its first cell: the rest is tridiagonal (Thomas's algorithm), and is linear in that cell's value.
//!
//! Sweeps alone would need hundreds of rounds to spread anything across a continent from north to south. So between
//! the two sweeps, what is still out of balance is solved for on half as many rows, in the same way, and added. That
//! is a multigrid V-cycle with semi-coarsening.

use super::globe::{Globe, Map};
use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::math::{max, min};

/// A response under this is dropped, before it becomes subnormal and slow.
const NEGLIGIBLE: f32 = 1e-15;

/// For each cell, the share of its air that each neighbour replaces in a day.
pub(super) struct Transport {
    columns: usize,
    west: Map,
    east: Map,
    north: Map,
    south: Map,
    coarser: Option<Box<Self>>,
}

/// What the rows' equations have in common from sweep to sweep.
struct Factored {
    loss: Map,
    /// One over each pivot. At a row's first cell, it is that of the equation that closes the ring.
    per_pivot: Map,
    /// How much each cell rises with its row's first.
    response: Map,
    coarser: Option<Box<Self>>,
}

impl Transport {
    /// The wind is in degrees a day, and `mixing` gives the diffusivity at a latitude, in square degrees a day.
    pub(super) fn new(
        globe: Globe,
        [east, north]: [&[f32]; 2],
        mixing: impl Fn(f32) -> f32,
    ) -> Self {
        let along = |sign: f32| {
            globe.map_by_row(
                |latitude| (1.0 / globe.width(latitude), mixing(latitude)),
                |&(per_width, mixing), cell| {
                    (max(sign * east[cell], 0.0) + mixing * per_width) * per_width
                },
            )
        };
        let per_step = 1.0 / globe.step();
        let across = |sign: f32| {
            let of_row = |latitude: f32| {
                let edge = latitude + sign * 0.5 * globe.step();
                let is_pole = edge.abs() > 90.0 - 0.25 * globe.step();
                let length = if is_pole { 0.0 } else { globe.width(edge) / globe.width(latitude) };
                (length * per_step, mixing(edge) * per_step)
            };
            globe.map_by_row(of_row, |&(scale, mixing), cell| {
                (max(-sign * north[cell], 0.0) + mixing) * scale
            })
        };
        Self::with_coarser(globe.columns(), [along(1.0), along(-1.0), across(1.0), across(-1.0)])
    }

    /// Also makes the same equation on half as many rows, and so on down to one.
    fn with_coarser(columns: usize, [west, east, north, south]: [Map; 4]) -> Self {
        let rows = west.len() / columns;
        let coarser = (rows > 1).then(|| {
            // A pair of rows trades air with the next pair across one edge. Their middles are twice as far apart as
            // those of two rows, so the part that goes both ways, which is the mixing, is halved.
            let len = rows.div_ceil(2) * columns;
            let (mut from_north, mut from_south) = (vec![0.0; len], vec![0.0; len]);
            for i in columns..len {
                let below = i + i / columns * columns;
                let mixing = 0.5 * min(north[below], south[below - columns]);
                from_north[i] = north[below] - mixing;
                from_south[i - columns] = south[below - columns] - mixing;
            }
            let [west, east] = [&west, &east].map(|map| sum_pairs(map, columns));
            Box::new(Self::with_coarser(columns, [west, east, from_north, from_south]))
        });
        Self { columns, west, east, north, south, coarser }
    }

    fn rows(&self) -> usize {
        self.west.len() / self.columns
    }

    /// Brings `values` nearer to the steady state, by some V-cycles. `loss` is a positive share a day.
    pub(super) fn relax(&self, values: &mut [f32], loss: Map, gain: &[f32], cycles: usize) {
        let factored = self.factor(loss);
        (0..cycles).for_each(|_| self.cycle(&factored, gain, values));
    }

    fn cycle(&self, factored: &Factored, gain: &[f32], values: &mut [f32]) {
        let (columns, mut ring) = (self.columns, vec![0.0; self.columns]);
        (0..self.rows()).for_each(|row| self.solve_row(row, factored, gain, values, &mut ring));
        let (Some(coarser), Some(coarser_factored)) = (&self.coarser, &factored.coarser) else {
            return;
        };
        let residual = sum_pairs(&self.residual(&factored.loss, gain, values), columns);
        let mut correction = vec![0.0; residual.len()];
        coarser.cycle(coarser_factored, &residual, &mut correction);
        for (row, line) in values.chunks_mut(columns).enumerate() {
            let correction = &correction[row / 2 * columns..];
            line.iter_mut().zip(correction).for_each(|(value, change)| *value += change);
        }
        for row in (0..self.rows()).rev() {
            self.solve_row(row, factored, gain, values, &mut ring);
        }
    }

    /// What each cell's equation lacks.
    fn residual(&self, loss: &[f32], gain: &[f32], values: &[f32]) -> Map {
        let (columns, mut residual) = (self.columns, Vec::with_capacity(values.len()));
        for first in (0..values.len()).step_by(columns) {
            let last = first + columns - 1;
            residual.extend((first..=last).map(|i| {
                let rise = |neighbour: usize| values.get(neighbour).map_or(0.0, |v| v - values[i]);
                gain[i] - loss[i] * values[i]
                    + self.west[i] * rise(if i == first { last } else { i - 1 })
                    + self.east[i] * rise(if i == last { first } else { i + 1 })
                    + self.north[i] * rise(i.wrapping_sub(columns))
                    + self.south[i] * rise(i + columns)
            }));
        }
        residual
    }

    fn factor(&self, loss: Map) -> Factored {
        let Self { columns, west, east, north, south, coarser } = self;
        let (mut per_pivot, mut response) = (vec![0.0; loss.len()], vec![0.0; loss.len()]);
        let outflow = |i: usize| west[i] + east[i] + north[i] + south[i] + loss[i];
        let flush = |value: f32| if value > NEGLIGIBLE { value } else { 0.0 };
        for first in (0..loss.len()).step_by(*columns) {
            let last = first + columns - 1;
            // The first cell is taken as 1. It is the second's western neighbour, and the last's eastern one.
            let (mut coupling, mut carried) = (0.0, 1.0);
            for i in first + 1..=last {
                per_pivot[i] = 1.0 / (outflow(i) - west[i] * coupling);
                coupling = east[i] * per_pivot[i];
                carried = flush(west[i] * per_pivot[i] * carried);
                response[i] = carried;
            }
            carried = 1.0;
            for i in (first + 1..=last).rev() {
                carried = flush(response[i] + east[i] * per_pivot[i] * carried);
                response[i] = carried;
            }
            let returned = west[first] * response[last] + east[first] * response[first + 1];
            (per_pivot[first], response[first]) = (1.0 / (outflow(first) - returned), 1.0);
        }
        let coarser = coarser.as_ref().map(|c| Box::new(c.factor(sum_pairs(&loss, *columns))));
        Factored { loss, per_pivot, response, coarser }
    }

    /// Solves one row, with those either side held still. `ring` is scratch.
    fn solve_row(
        &self,
        row: usize,
        factored: &Factored,
        gain: &[f32],
        values: &mut [f32],
        ring: &mut [f32],
    ) {
        let len = ring.len();
        let cells = |row: usize| row * len..(row + 1) * len;
        let [west, east, north, south, per_pivot, response] = [
            &self.west,
            &self.east,
            &self.north,
            &self.south,
            &factored.per_pivot,
            &factored.response,
        ]
        .map(|map| &map[cells(row)][..len]);
        // Nothing comes from beyond a pole, so any row can stand there.
        let above = &values[cells(row.saturating_sub(1))][..len];
        let below = &values[cells((row + 1).min(self.rows() - 1))][..len];
        let gain = &gain[cells(row)][..len];
        for i in 0..len {
            ring[i] = gain[i] + north[i] * above[i] + south[i] * below[i];
        }

        // The rest of the row, as it would be if the first cell were 0.
        let mut carried = 0.0;
        for i in 1..len {
            carried = ring[i] * per_pivot[i] + west[i] * per_pivot[i] * carried;
            ring[i] = carried;
        }
        carried = 0.0;
        for i in (1..len).rev() {
            carried = ring[i] + east[i] * per_pivot[i] * carried;
            ring[i] = carried;
        }
        let first = (ring[0] + west[0] * ring[len - 1] + east[0] * ring[1]) * per_pivot[0];
        ring[0] = 0.0;
        for ((value, rest), response) in values[cells(row)].iter_mut().zip(&*ring).zip(response) {
            *value = rest + first * response;
        }
    }
}

/// Adds the rows of `map` in pairs. If one is left over, it stands alone.
fn sum_pairs(map: &[f32], columns: usize) -> Map {
    let mut sums = Vec::with_capacity(map.len() / 2 + columns);
    for pair in map.chunks(2 * columns) {
        let (first, second) = pair.split_at(columns);
        sums.extend(first.iter().zip(second).map(|(a, b)| a + b));
        sums.extend_from_slice(&first[second.len()..]);
    }
    sums
}
