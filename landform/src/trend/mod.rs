//! The trend surface: the ground with its small features smoothed away.
//!
//! A landform has to know which way a hillside falls, but the ground may have no gradient of its own, and is
//! slow to evaluate. So it is read at the nodes of a square lattice that is fixed in the world, and a uniform
//! B-spline over those gives a smooth height, slope and curvature at any point.
//!
//! Points that lie close together share one grid of nodes. Scattered points each fetch their own. A node has
//! the same position, and so the same value, either way.

mod splines;

use crate::lanes::{LANES, Lanes, ROUNDER, each, vectorise};
use crate::triangles::Positions;
use cuesta_noise_core::Batch;
use cuesta_noise_core::math::{clamp, max, sqrt};
use splines::{cubic, quadratic};

/// The most nodes that are kept for points to share.
const MAX_SHARED: usize = 1024;
/// The most of them along one axis.
const MAX_SIDE: usize = 128;
/// The nodes along each axis that the widest spline weighs.
const MAX_TAPS: usize = 4;
/// Heights are held within this, so that their squares stay finite.
pub(crate) const MAX_HEIGHT: f32 = 1e12;

/// Fills a slice with the values of a field at some positions of the plane.
pub(crate) type Read<'a> = &'a dyn Fn(Batch<'_, 2>, &mut [f32]);

/// The lowest and the highest coordinate of some points, along each axis.
pub(crate) type Extent = [[f64; 2]; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spline {
    /// Weighs 3 × 3 nodes. It is enough to steer by.
    Quadratic,
    /// Weighs 4 × 4 nodes. It is smooth enough to be seen as ground.
    Cubic,
}

/// The trend surface at some points.
#[derive(Clone, Copy, Default)]
pub(crate) struct Trend {
    pub(crate) height: Lanes,
    /// The rise for each metre east, and for each metre south.
    pub(crate) gradient: [Lanes; 2],
    /// How much the slope changes from one cell to the next. A cubic spline gives it signed, as minus the
    /// Laplacian times a cell, so that crests are positive. A quadratic one gives the slope's variance.
    pub(crate) bend: Lanes,
}

/// The nodes of one field.
pub(crate) struct Nodes<'a> {
    read: Read<'a>,
    spline: Spline,
    /// The metres between them.
    cell: f64,
    /// The indices of the first of those that are kept, and how many there are along each axis.
    first: [f64; 2],
    size: [usize; 2],
    values: [f32; MAX_SHARED],
    /// Holds wherever those nodes are all that the spline weighs.
    limits: Limits,
}

/// What no point of some part of the trend surface exceeds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Limits {
    pub(crate) height: f32,
    /// The length of [`Trend::gradient`].
    pub(crate) slope: f32,
    /// A cubic spline's [`Trend::bend`].
    pub(crate) bend: f32,
}

/// The neighbouring points that are given a node in one write, which is the width of a common vector.
const STRETCH: usize = 8;

/// For each point, the nodes that a spline weighs, row by row. A write may run past the last point.
type Taps = [[[f32; LANES + STRETCH]; MAX_TAPS]; MAX_TAPS];

impl Spline {
    fn taps(self) -> usize {
        if self == Self::Cubic { 4 } else { 3 }
    }

    /// The furthest that a node it weighs can be from a point along an axis, if nodes are a `cell` apart.
    pub(crate) fn reach(self, cell: f64) -> f64 {
        self.taps() as f64 / 2.0 * cell
    }
}

impl<'a> Nodes<'a> {
    pub(crate) fn new(read: Read<'a>, spline: Spline, cell: f64) -> Self {
        let (values, limits) = ([0.0; MAX_SHARED], Limits::default());
        Self { read, spline, cell, first: [0.0; 2], size: [0; 2], values, limits }
    }

    /// Along one axis: the index of the first node that a coordinate needs, and how far through its cell it is.
    #[inline(always)]
    fn locate(&self, metres: f64) -> (f64, f32) {
        let shift = if self.spline == Spline::Cubic { 0.5 } else { 0.0 };
        let cells = metres * (1.0 / self.cell) - shift;
        let nearest = (cells + ROUNDER) - ROUNDER;
        (nearest - 1.0, clamp((cells - nearest) as f32 + 0.5, 0.0, 1.0))
    }

    /// Reads the nodes under an `extent` that holds `points` points, unless that is more work than reading each
    /// point's own. If they are kept, it gives the limits of the trend there.
    pub(crate) fn share(&mut self, extent: Extent, points: usize) -> Option<Limits> {
        /// Beyond this many cells from the origin, rounding no longer finds a cell.
        const MAX_INDEX: f64 = 1e15;

        let taps = self.spline.taps();
        let [xs, zs] = extent.map(|ends| ends.map(|metres| self.locate(metres).0));
        if self.is_kept([xs[0], zs[0]]) && self.is_kept([xs[1], zs[1]]) {
            return Some(self.limits);
        }
        let is_small = |[low, high]: [f64; 2]| {
            (0.0..=(MAX_SIDE - taps) as f64).contains(&(high - low)) && low.abs() < MAX_INDEX
        };
        if !(is_small(xs) && is_small(zs)) {
            return None;
        }
        let size = [xs, zs].map(|[low, high]| (high - low) as usize + taps);
        if size[0] * size[1] > MAX_SHARED.min(points.saturating_mul(taps * taps)) {
            return None;
        }
        (self.first, self.size) = ([xs[0], zs[0]], size);
        let mut axes = [[0.0; MAX_SIDE]; 2];
        for (a, axis) in axes.iter_mut().enumerate() {
            for (step, metres) in axis[..size[a]].iter_mut().enumerate() {
                *metres = (self.first[a] + step as f64) * self.cell;
            }
        }
        let grid = Batch::grid([&axes[0][..size[0]], &axes[1][..size[1]]]);
        let values = &mut self.values[..size[0] * size[1]];
        read_bounded(self.read, grid, values);
        self.limits = Limits::of(values, size[0], self.cell);
        Some(self.limits)
    }

    /// Whether all the nodes that a spline weighs, from these indices on, are kept.
    #[inline(always)]
    fn is_kept(&self, [x, z]: [f64; 2]) -> bool {
        let taps = self.spline.taps() as f64;
        let fits = |first: f64, side: usize| (first >= 0.0) & (first + taps <= side as f64);
        fits(x - self.first[0], self.size[0]) & fits(z - self.first[1], self.size[1])
    }

    /// The trend at the first `len` of `positions`. The other lanes are finite, and mean nothing.
    #[inline(never)]
    pub(crate) fn trend(&self, positions: &Positions, len: usize) -> Trend {
        let per_cell = (1.0 / self.cell) as f32;
        vectorise!({
            let (mut firsts, mut fractions) = ([[0.0; LANES]; 2], [[0.0; LANES]; 2]);
            for a in 0..2 {
                for i in 0..LANES {
                    (firsts[a][i], fractions[a][i]) = self.locate(positions[a][i]);
                }
            }
            let mut taps = [[[0.0; LANES + STRETCH]; MAX_TAPS]; MAX_TAPS];
            let is_gathered = match self.spline {
                Spline::Quadratic => self.gather::<3>(&firsts, len, &mut taps),
                Spline::Cubic => self.gather::<4>(&firsts, len, &mut taps),
            };
            if !is_gathered {
                self.fetch(&firsts, len, &mut taps);
            }
            match self.spline {
                Spline::Quadratic => quadratic(&taps, &fractions, per_cell),
                Spline::Cubic => cubic(&taps, &fractions, per_cell),
            }
        })
    }

    /// Copies each point's `N` × `N` nodes from those that are kept, if all are there.
    ///
    /// Neighbours in a list mostly lie in the same cell. So a point's nodes are written to the next few lanes too,
    /// and those lanes are visited only if their cell is another.
    #[inline(always)]
    fn gather<const N: usize>(&self, [xs, zs]: &Positions, len: usize, taps: &mut Taps) -> bool {
        let width = self.size[0];
        let (mut starts, mut is_kept) = ([0; LANES], true);
        for i in 0..LANES {
            is_kept &= self.is_kept([xs[i], zs[i]]) | (i >= len);
            let start = (zs[i] - self.first[1]) * width as f64 + (xs[i] - self.first[0]);
            starts[i] = (start + ROUNDER).to_bits() as u32;
        }
        if !is_kept {
            return false;
        }
        let mut i = 0;
        while i < len.min(LANES) {
            let start = starts[i];
            for (row, taps) in taps[..N].iter_mut().enumerate() {
                let values = &self.values[start as usize + row * width..][..N];
                for (tap, &value) in taps.iter_mut().zip(values) {
                    tap[i..i + STRETCH].fill(value);
                }
            }
            i += starts[i..].iter().take(STRETCH).take_while(|&&next| next == start).count();
        }
        true
    }

    /// Reads each point's own nodes, in one list.
    #[inline(never)]
    fn fetch(&self, firsts: &Positions, len: usize, taps: &mut Taps) {
        const MOST: usize = MAX_TAPS * MAX_TAPS * LANES;
        let (side, mut lists, mut values) = (self.spline.taps(), [[0.0; MOST]; 2], [0.0; MOST]);
        vectorise!({
            for tap in 0..side * side {
                for (a, step) in [tap % side, tap / side].into_iter().enumerate() {
                    // A whole array is quicker to write, and the next tap overwrites what is past `len`.
                    let metres = each!(|i| (firsts[a][i] + step as f64) * self.cell);
                    lists[a][tap * len..][..LANES].copy_from_slice(&metres);
                }
            }
        });
        let count = side * side * len;
        let nodes = Batch::lists([&lists[0][..count], &lists[1][..count]]);
        read_bounded(self.read, nodes, &mut values[..count]);
        for tap in 0..side * side {
            taps[tap / side][tap % side][..LANES].copy_from_slice(&values[tap * len..][..LANES]);
        }
    }
}

fn read_bounded(read: Read<'_>, nodes: Batch<'_, 2>, heights: &mut [f32]) {
    read(nodes, heights);
    vectorise!({
        for height in heights {
            *height = clamp(*height, -MAX_HEIGHT, MAX_HEIGHT);
        }
    });
}

impl Limits {
    /// A B-spline's slope is a weighted mean of the differences between its nodes, and its curvature is one of
    /// their second differences. So neither exceeds the greatest of those.
    fn of(nodes: &[f32], width: usize, cell: f64) -> Self {
        /// Allows for rounding, which is thousands of times smaller.
        const MARGIN: f32 = 1.01;

        let (mut rises, mut bends) = ([0.0; 2], [0.0; 2]);
        for (a, step) in [1, width].into_iter().enumerate() {
            for (z, row) in nodes.chunks(width).enumerate() {
                for (x, &height) in row.iter().enumerate() {
                    let (node, before) = (z * width + x, [x, z][a]);
                    let rise = if before > 0 { height - nodes[node - step] } else { 0.0 };
                    rises[a] = max(rises[a], rise.abs());
                    if before > 1 {
                        let last = nodes[node - step] - nodes[node - 2 * step];
                        bends[a] = max(bends[a], (rise - last).abs());
                    }
                }
            }
        }
        let per_cell = MARGIN / cell as f32;
        let slope = sqrt(rises[0] * rises[0] + rises[1] * rises[1]) * per_cell;
        Self {
            height: nodes.iter().copied().fold(f32::MIN, max),
            slope,
            bend: (bends[0] + bends[1]) * per_cell,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A B-spline reproduces the derivatives of a paraboloid exactly, and adds its kernel's variance to the height.
    #[test]
    fn a_paraboloid_keeps_its_slope_and_curvature() {
        let height = |[x, z]: [f64; 2]| 0.002 * x * x - 0.001 * x * z + 0.3 * z;
        let read = |batch: Batch<'_, 2>, out: &mut [f32]| {
            out.iter_mut().zip(batch.iter()).for_each(|(out, at)| *out = height(at) as f32);
        };
        let positions = [each!(|i| i as f64 * 7.3 - 100.0), each!(|i| 50.0 - i as f64 * 3.1)];
        for (spline, variance) in [(Spline::Quadratic, 100.0), (Spline::Cubic, 400.0 / 3.0)] {
            let trend = Nodes::new(&read, spline, 20.0).trend(&positions, LANES);
            for i in 0..LANES {
                let (x, z) = (positions[0][i], positions[1][i]);
                let close = |found: f32, exact: f64| (f64::from(found) - exact).abs() < 1e-4;
                assert!(close(trend.height[i], height([x, z]) + 0.002 * variance));
                // Easing moves the quadratic's by up to a tenth of its change across a cell.
                let slack = if spline == Spline::Cubic { 1e-4 } else { 0.1 * 0.004 * 20.0 };
                assert!((f64::from(trend.gradient[0][i]) - (0.004 * x - 0.001 * z)).abs() < slack);
                assert!(close(trend.gradient[1][i], 0.3 - 0.001 * x));
                assert!(spline == Spline::Quadratic || close(trend.bend[i], -0.004 * 20.0));
            }
        }
    }
}
