//! Smooth fields over a sphere, kept on the six faces of a cube.
//!
//! Each face has a square lattice that runs a little past its edges, and is read with a quadratic B-spline. Faces
//! are blended where they overlap. So a field and its slope are continuous everywhere, whatever the nodes hold.
//! [`cube`] has the faces' coordinates.

use super::EARTH_RADIUS;
use crate::cube;
use crate::lanes::ROUNDER_F32;
use alloc::vec::Vec;
use cuesta_noise_core::math::{clamp, max, min, smoothstep, sqrt};
use glam::Vec3;

const BULGE: f32 = cube::BULGE as f32;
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
        let side = self.side();
        let coordinate =
            |index: usize| (index as f64 + 0.5 - MARGIN as f64) * 2.0 / self.cells as f64 - 1.0;
        let position = |node: usize| {
            let at = [node % side, node / side % side].map(coordinate);
            cube::direction_and_area(node / (side * side), at).0.as_vec3() * EARTH_RADIUS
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
        self.locate(direction.into(), main_axis(direction.abs().into())).node as usize
    }

    /// Where a direction is on the face that `axis` passes through. It has no branches, so it runs on vectors.
    #[inline(always)]
    fn locate(&self, [x, y, z]: [f32; 3], axis: u32) -> Place {
        let pick = |a, b, c| {
            if axis == 0 {
                a
            } else if axis == 1 {
                b
            } else {
                c
            }
        };
        let (out, along, down) = (pick(x, y, z), pick(y, z, x), pick(z, x, y));
        let (side, scale) = (self.side() as u32, 0.5 * self.cells as f32 * sqrt(1.0 + BULGE));
        let split = |part: f32| {
            let at = part * scale / sqrt(out * out + BULGE * part * part) + 0.5 * (side - 1) as f32;
            // This also gives a place to a direction that is zero or NaN.
            let at = clamp(at, 0.501, side as f32 - 1.501);
            let rounded = at + ROUNDER_F32;
            (rounded.to_bits() & 0xFFFF, at - (rounded - ROUNDER_F32))
        };
        let ((column, right), (row, below)) = (split(along), split(down));
        let face = 2 * axis + u32::from(out < 0.0);
        Place { node: (face * side + row) * side + column, right, below }
    }

    /// How much each axis's face counts in a direction, before the three are scaled to a sum of 1.
    #[inline(always)]
    fn weights(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        let most = max(x.abs(), max(y.abs(), z.abs()));
        let scale = self.cells as f32 / BLEND / most;
        let weight = |part: f32| smoothstep((part.abs() - most) * scale + 1.0);
        [weight(x), weight(y), weight(z)]
    }
}

/// The nearest node, and the way from it in cells.
#[derive(Clone, Copy)]
struct Place {
    node: u32,
    right: f32,
    below: f32,
}

#[inline(always)]
fn main_axis([x, y, z]: [f32; 3]) -> u32 {
    if z > max(x, y) { 2 } else { u32::from(y > x) }
}

/// `N` fields, which are read together.
#[derive(Debug)]
pub(super) struct Atlas<const N: usize> {
    pub(super) lattice: CubeLattice,
    pub(super) nodes: Vec<[f32; N]>,
}

impl<const N: usize> Atlas<N> {
    /// Sets the start of each of `rows` to one field, in each of up to `RUN` directions of any length.
    #[inline(always)]
    pub(super) fn read<const RUN: usize>(
        &self,
        [xs, ys, zs]: [&[f64]; 3],
        rows: &mut [[f32; RUN]; N],
    ) {
        let len = min(xs.len(), RUN);
        let (xs, ys, zs) = (&xs[..len], &ys[..len], &zs[..len]);
        let (mut nodes, mut rights, mut belows, mut totals) =
            ([0; RUN], [0.0; RUN], [0.0; RUN], [0.0; RUN]);
        for i in 0..len {
            let [x, y, z] = [xs[i] as f32, ys[i] as f32, zs[i] as f32];
            let place = self.lattice.locate([x, y, z], main_axis([x.abs(), y.abs(), z.abs()]));
            let weights = self.lattice.weights([x, y, z]);
            (nodes[i], rights[i], belows[i]) = (place.node, place.right, place.below);
            totals[i] = weights[0] + weights[1] + weights[2];
        }
        for i in 0..len {
            let mut values = [0.0; N];
            if totals[i] > 1.0 {
                let direction = [xs[i] as f32, ys[i] as f32, zs[i] as f32];
                for (axis, weight) in
                    (0..).zip(self.lattice.weights(direction)).filter(|pair| pair.1 > 0.0)
                {
                    self.add_face(
                        self.lattice.locate(direction, axis),
                        weight / totals[i],
                        &mut values,
                    );
                }
            } else {
                self.add_face(
                    Place { node: nodes[i], right: rights[i], below: belows[i] },
                    1.0,
                    &mut values,
                );
            }
            for field in 0..N {
                rows[field][i] = values[field];
            }
        }
    }

    #[inline(always)]
    fn add_face(&self, place: Place, share: f32, sum: &mut [f32; N]) {
        let (side, across, down) = (self.lattice.side(), spline(place.right), spline(place.below));
        for row in 0..3 {
            let nodes = &self.nodes[place.node as usize + row * side - side - 1..][..3];
            let weight = down[row] * share;
            for field in 0..N {
                let [a, b, c] = [nodes[0][field], nodes[1][field], nodes[2][field]];
                sum[field] += (a * across[0] + b * across[1] + c * across[2]) * weight;
            }
        }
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
    fn even_random_nodes_give_a_field_with_no_step_or_crease() {
        const STEPS: usize = 4000;
        let (lattice, mut stream) =
            (CubeLattice::new(16), cuesta_noise_core::Seed::new(1).stream());
        let nodes = lattice.positions().iter().map(|_| [stream.fraction() as f32]).collect();
        let atlas = Atlas { lattice, nodes };
        // The first circle crosses edges, and the second passes through four corners.
        for slant in [0.3, 1.0] {
            let angles = (0..STEPS).map(|step| step as f64 * core::f64::consts::TAU / STEPS as f64);
            let (ys, xs): (Vec<_>, Vec<_>) = angles.map(libm::sincos).unzip();
            let (zs, mut read): (Vec<_>, _) =
                (xs.iter().map(|x| x * slant).collect(), [[0.0; STEPS]]);
            atlas.read([&xs, &ys, &zs], &mut read);
            // A stride is 1/60 of a cell, so a crease between such nodes would bend by about 0.01.
            let bends =
                read[0].windows(3).map(|three| (three[0] - 2.0 * three[1] + three[2]).abs());
            assert!(bends.fold(0.0, max) < 0.003);
        }
    }

    #[test]
    fn a_smooth_field_reads_back_on_faces_edges_and_corners() {
        let (lattice, slope) = (CubeLattice::new(32), Vec3::new(0.6, -0.48, 0.64));
        let nodes = lattice.positions().iter().map(|at| [at.dot(slope) / EARTH_RADIUS]).collect();
        let atlas = Atlas { lattice, nodes };
        let parts = [-1.0, -0.99, -0.95, -0.4, 0.1, 0.93, 0.97, 1.0];
        for index in 0..512 {
            let point = Vec3::from([1, 8, 64].map(|step| parts[index / step % 8]));
            let direction = point / point.length();
            let ([x, y, z], mut read) = (point.as_dvec3().to_array(), [[0.0]]);
            atlas.read([&[x], &[y], &[z]], &mut read);
            assert!((read[0][0] - direction.dot(slope)).abs() < 1e-3);
        }
    }
}
