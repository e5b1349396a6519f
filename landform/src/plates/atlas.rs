//! Smooth fields over a sphere, kept on the six faces of a cube.
//!
//! Each face has a square lattice that runs a little past its edges, and is read with a quadratic B-spline. Faces
//! are blended where they overlap. So a field and its slope are continuous everywhere, whatever the nodes hold.
//!
//! A direction with the parts x along a face and z out of it lies at u = x √(1 + k) / √(z² + k x²), from -1 to 1.
//! That is within 1% of spacing the nodes by equal angles, and both it and its inverse need only a square root.

use super::EARTH_RADIUS;
use alloc::vec::Vec;
use cuesta_noise_core::math::{clamp, max, smoothstep, sqrt};
use glam::Vec3;

/// k above, derived: (4 / π)² − 1 gives the slope of equal angles at the middle of a face.
const BULGE: f32 = 0.621_139;
/// Faces blend over this much of x / z, times the cells along an edge. That reaches 0.65 of a cell past the edge.
const BLEND: f32 = 2.0;
/// The nodes past each edge, derived: the blend reaches the first, and the spline reads one more.
const MARGIN: usize = 2;

/// Where the nodes are: face by face, and row by row. Positions are in kilometres, on a sphere the size of Earth.
#[derive(Debug)]
pub(super) struct CubeLattice {
    /// Along an edge of the cube.
    cells: usize,
}

impl CubeLattice {
    pub(super) fn new(cells: usize) -> Self {
        Self { cells }
    }

    /// The nodes in a row, with both margins.
    pub(super) fn side(&self) -> usize {
        self.cells + 2 * MARGIN
    }

    /// The mean kilometres between nodes.
    pub(super) fn spacing(&self) -> f32 {
        core::f32::consts::FRAC_PI_2 * EARTH_RADIUS / self.cells as f32
    }

    pub(super) fn positions(&self) -> Vec<Vec3> {
        let tangent = |index: usize| {
            let u = (index as f32 + 0.5 - MARGIN as f32) * 2.0 / self.cells as f32 - 1.0;
            u / sqrt(1.0 + BULGE - BULGE * u * u)
        };
        let side = self.side();
        let position = |node: usize| {
            let (face, mut point) = (node / (side * side), Vec3::ZERO);
            point[face / 2] = if face % 2 == 0 { 1.0 } else { -1.0 };
            point[(face / 2 + 1) % 3] = tangent(node % side);
            point[(face / 2 + 2) % 3] = tangent(node / side % side);
            point * (EARTH_RADIUS / point.length())
        };
        (0..6 * side * side).map(position).collect()
    }

    /// The nodes outside the margins, which cover the sphere once.
    pub(super) fn inner_nodes(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        let (side, inner) = (self.side(), MARGIN..MARGIN + self.cells);
        let rows = (0..6 * side).filter(move |row| inner.contains(&(row % side)));
        rows.flat_map(move |row| row * side + MARGIN..(row + 1) * side - MARGIN)
    }

    /// The node that is nearest to a direction.
    pub(super) fn node_at(&self, direction: Vec3) -> usize {
        let direction = direction.to_array();
        let axis = main_axis(direction.map(f32::abs));
        self.locate(direction, axis).0
    }

    /// The nearest node on the face that `axis` passes through, and the way from it in cells.
    #[inline(always)]
    fn locate(&self, direction: [f32; 3], axis: usize) -> (usize, [f32; 2]) {
        let [x, y, z] = direction;
        let [out, along, down] = [[x, y, z], [y, z, x], [z, x, y]][axis];
        let (side, scale) = (self.side(), 0.5 * self.cells as f32 * sqrt(1.0 + BULGE));
        let split = |part: f32| {
            let at = part * scale / sqrt(out * out + BULGE * part * part) + 0.5 * side as f32;
            // This also gives a place to a direction that is zero or NaN.
            let at = clamp(at, 1.0, side as f32 - 1.001);
            (at as u32 as usize, at - (at as u32) as f32 - 0.5)
        };
        let ((column, right), (row, below)) = (split(along), split(down));
        let face = 2 * axis + usize::from(out < 0.0);
        ((face * side + row) * side + column, [right, below])
    }
}

#[inline(always)]
fn main_axis([x, y, z]: [f32; 3]) -> usize {
    if z > max(x, y) { 2 } else { usize::from(y > x) }
}

/// `N` fields, which are read together.
#[derive(Debug)]
pub(super) struct Atlas<const N: usize> {
    pub(super) lattice: CubeLattice,
    pub(super) nodes: Vec<[f32; N]>,
}

impl<const N: usize> Atlas<N> {
    /// The fields in a direction of any length.
    #[inline(always)]
    pub(super) fn read(&self, direction: [f32; 3]) -> [f32; N] {
        let sizes = [direction[0].abs(), direction[1].abs(), direction[2].abs()];
        let axis = main_axis(sizes);
        let band = sizes[axis] * (BLEND / self.lattice.cells as f32);
        let least = sizes[axis] - band;
        if sizes.iter().map(|&size| u32::from(size > least)).sum::<u32>() <= 1 {
            self.read_face(direction, axis)
        } else {
            self.blend_faces(direction, sizes.map(|size| smoothstep((size - least) / band)))
        }
    }

    #[inline(never)]
    fn blend_faces(&self, direction: [f32; 3], weights: [f32; 3]) -> [f32; N] {
        let (total, mut sum) = (weights[0] + weights[1] + weights[2], [0.0; N]);
        for axis in (0..3).filter(|&axis| weights[axis] > 0.0) {
            let (values, share) = (self.read_face(direction, axis), weights[axis] / total);
            for field in 0..N {
                sum[field] += values[field] * share;
            }
        }
        sum
    }

    #[inline(always)]
    fn read_face(&self, direction: [f32; 3], axis: usize) -> [f32; N] {
        let (node, [right, below]) = self.lattice.locate(direction, axis);
        let (side, across, down) = (self.lattice.side(), spline(right), spline(below));
        let mut sum = [0.0; N];
        for row in 0..3 {
            let nodes = &self.nodes[node + row * side - side - 1..][..3];
            for field in 0..N {
                let [a, b, c] = [nodes[0][field], nodes[1][field], nodes[2][field]];
                sum[field] += (a * across[0] + b * across[1] + c * across[2]) * down[row];
            }
        }
        sum
    }
}

/// The weights of three nodes in a row, at `t` cells from the middle one.
#[inline(always)]
fn spline(t: f32) -> [f32; 3] {
    [0.5 * (0.5 - t) * (0.5 - t), 0.75 - t * t, 0.5 * (0.5 + t) * (0.5 + t)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_smooth_field_reads_back_on_faces_edges_and_corners() {
        let (lattice, slope) = (CubeLattice::new(32), Vec3::new(0.6, -0.48, 0.64));
        let nodes = lattice.positions().iter().map(|at| [at.dot(slope) / EARTH_RADIUS]).collect();
        let atlas = Atlas { lattice, nodes };
        let parts = [-1.0, -0.99, -0.95, -0.4, 0.1, 0.93, 0.97, 1.0];
        for index in 0..512 {
            let point = Vec3::from([1, 8, 64].map(|step| parts[index / step % 8]));
            let direction = point / point.length();
            assert!((atlas.read(direction.into())[0] - direction.dot(slope)).abs() < 1e-3);
        }
    }
}
