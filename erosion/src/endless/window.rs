//! Squares of nodes on one level, and how values pass between them.

use crate::flow_lattice::{FlowLattice, MOVES};
use alloc::vec;
use alloc::vec::Vec;
use core::array;
use core::ops::Range;
use cuesta_noise_core::math::{lerp, max, min};
use cuesta_noise_core::vectorised;

/// The nodes along a side of a tile.
pub(super) const TILE: i64 = 64;

/// A square of nodes, numbered row by row.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) origin: [i64; 2],
    pub(super) side: usize,
}

impl Window {
    pub(super) fn tile(index: [i64; 2]) -> Self {
        Self { origin: index.map(|i| i * TILE), side: TILE as usize }
    }

    pub(super) fn padded(self, margin: i64) -> Self {
        Self {
            origin: self.origin.map(|o| o - margin),
            side: (self.side as i64 + 2 * margin) as usize,
        }
    }

    pub(super) fn len(self) -> usize {
        self.side * self.side
    }

    pub(super) fn lattice(self, cell: f64) -> FlowLattice {
        FlowLattice::new(self.origin, [self.side; 2], [cell; 2])
    }

    /// A node's index in the world.
    pub(super) fn place(self, node: usize) -> [i64; 2] {
        let (node, side) = (node as u32, self.side as u32);
        [self.origin[0] + i64::from(node % side), self.origin[1] + i64::from(node / side)]
    }

    pub(super) fn position(self, node: usize, cell: f64) -> [f64; 2] {
        self.place(node).map(|index| index as f64 * cell)
    }

    pub(super) fn node(self, place: [i64; 2]) -> Option<usize> {
        let [x, z] = array::from_fn(|a| place[a] - self.origin[a]);
        let inside = 0..self.side as i64;
        (inside.contains(&x) && inside.contains(&z)).then(|| z as usize * self.side + x as usize)
    }

    /// The node nearest to a position.
    pub(super) fn nearest(self, position: [f64; 2], cell: f64) -> Option<usize> {
        self.node(position.map(|metres| libm::floor(metres / cell + 0.5) as i64))
    }

    /// Whether a position lies in the cell to the south-east of one of its nodes.
    pub(super) fn holds(self, position: [f64; 2], cell: f64) -> bool {
        let span = |first: i64| first as f64..(first + self.side as i64) as f64;
        (0..2).all(|a| span(self.origin[a]).contains(&(position[a] / cell)))
    }

    /// Whether a position lies within some metres of its cells, along both axes.
    #[inline]
    pub(super) fn is_near(self, position: [f64; 2], metres: f32, cell: f64) -> bool {
        let (by, side) = (f64::from(metres), self.side as i64);
        let span = |first: i64| first as f64 * cell - by..(first + side) as f64 * cell + by;
        span(self.origin[0]).contains(&position[0]) & span(self.origin[1]).contains(&position[1])
    }

    /// The nodes that are `margin` or more from the border.
    pub(super) fn inner(self, margin: usize) -> impl Iterator<Item = usize> {
        let side = self.side;
        (margin..side - margin).flat_map(move |z| z * side + margin..(z + 1) * side - margin)
    }

    /// The tiles that it overlaps.
    pub(super) fn tiles(self) -> impl Iterator<Item = [i64; 2]> {
        let last = self.side as i64 - 1;
        let [xs, zs] = self.origin.map(|o| o.div_euclid(TILE)..=(o + last).div_euclid(TILE));
        zs.flat_map(move |z| xs.clone().map(move |x| [x, z]))
    }

    /// Copies what it shares with `source`.
    pub(super) fn copy<T: Copy>(self, out: &mut [T], source: Self, values: &[T]) {
        let [xs, zs]: [Range<i64>; 2] = array::from_fn(|a| {
            let [ours, theirs] = [self.origin[a], source.origin[a]];
            max(ours, theirs)..min(ours + self.side as i64, theirs + source.side as i64)
        });
        let first = [xs.start, zs.start];
        let (Some(to), Some(from)) = (self.node(first), source.node(first)) else { return };
        let rows = out[to..].chunks_mut(self.side).zip(values[from..].chunks(source.side));
        let (width, height) = (xs.count(), zs.count());
        rows.take(height).for_each(|(out, values)| out[..width].copy_from_slice(&values[..width]));
    }

    /// The values of a window within it.
    pub(super) fn crop<T: Copy + Default>(self, values: &[T], part: Self) -> Vec<T> {
        let mut out = vec![T::default(); part.len()];
        part.copy(&mut out, self, values);
        out
    }

    /// What [`Window::upsample`] needs of the next coarser level. The origin and side are even.
    pub(super) fn parent(self) -> Self {
        Self { origin: self.origin.map(|o| o / 2 - 1), side: self.side / 2 + 3 }
    }

    /// Interpolates values on [`Window::parent`] with a cubic. Nodes that both levels have are
    /// smoothed a little too, or they would show as a grid. The weights are tuned by eye.
    pub(super) fn upsample(self, coarse: &[f32]) -> Vec<f32> {
        let (side, from) = (self.side, self.parent().side);
        let on_node = |[a, b, c, _]: [f32; 4]| b + ((a - b) + (c - b)) * 0.04;
        let halfway = |[a, b, c, d]: [f32; 4]| (b + c) * 0.5 + ((b - a) + (c - d)) * 0.0425;
        let (mut rows, mut out) = (vec![0.0; from * side], vec![0.0; self.len()]);
        vectorised(
            #[inline(always)]
            || {
                for (row, coarse) in rows.chunks_mut(side).zip(coarse.chunks(from)) {
                    for (pair, near) in row.as_chunks_mut().0.iter_mut().zip(coarse.array_windows())
                    {
                        *pair = [on_node(*near), halfway(*near)];
                    }
                }
                for (z, pair) in out.chunks_mut(2 * side).enumerate() {
                    let (even, odd) = pair.split_at_mut(side);
                    let row = |k: usize| &rows[(z + k) * side..][..side];
                    let (a, b, c, d, odd) = (row(0), row(1), row(2), row(3), &mut odd[..side]);
                    for x in 0..side {
                        let near = [a[x], b[x], c[x], d[x]];
                        (even[x], odd[x]) = (on_node(near), halfway(near));
                    }
                }
            },
        );
        out
    }

    /// Interpolates linearly the values on `coarse`, whose nodes are `step` of these apart, and surround them.
    pub(super) fn interpolate(self, coarse: Self, step: i64, values: &[f32]) -> Vec<f32> {
        let [columns, rows] = [0, 1].map(|a| {
            let offsets =
                (0..self.side as i64).map(|i| self.origin[a] + i - coarse.origin[a] * step);
            offsets
                .map(|at| ((at / step) as usize, (at % step) as f32 / step as f32))
                .collect::<Vec<_>>()
        });
        let widen = |row: &[f32]| -> Vec<f32> {
            columns.iter().map(|&(x, share)| lerp(row[x], row[x + 1], share)).collect()
        };
        let (wide, mut out): (Vec<_>, _) =
            (values.chunks(coarse.side).map(widen).collect(), Vec::with_capacity(self.len()));
        for (z, share) in rows {
            out.extend(
                wide[z].iter().zip(&wide[z + 1]).map(|(&north, &south)| lerp(north, south, share)),
            );
        }
        out
    }

    /// For each node, the values on [`Window::parent`] at the corners of the cell or the edge that it is
    /// the middle of. A node that both levels have gets its own, four times.
    pub(super) fn coarser_corners(self, coarse: &[f32]) -> impl Iterator<Item = [f32; 4]> {
        let from = self.parent().side;
        let at = move |x: usize, z: usize| coarse[(z / 2 + 1) * from + x / 2 + 1];
        let row = move |z| {
            (0..self.side).map(move |x| [at(x, z), at(x + 1, z), at(x, z + 1), at(x + 1, z + 1)])
        };
        (0..self.side).flat_map(row)
    }

    /// The columns and rows that lie in a box, given in cells from the origin.
    pub(super) fn between(self, low: [f32; 2], high: [f32; 2]) -> [Range<usize>; 2] {
        let after = |cells: f32| min(max(cells + 1.0, 0.0), self.side as f32) as u32 as usize;
        array::from_fn(|a| after(low[a])..after(high[a]))
    }

    /// The two nodes that a diagonal step passes between.
    pub(super) fn flanks(self, node: usize, step: u8) -> Option<[usize; 2]> {
        let [x, z] = MOVES[usize::from(step)];
        (x != 0 && z != 0).then(|| [x, z * self.side as isize].map(|o| node.wrapping_add_signed(o)))
    }
}
