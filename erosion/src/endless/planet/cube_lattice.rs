//! A lattice of nodes over a whole sphere: the vertices of a cube's six faces, each cut into equal angles.
//!
//! Faces share the nodes on their edges, so every node has eight neighbours, but for six at the cube's corners.

use super::chart::unit;
use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::f64::consts::{FRAC_PI_2, FRAC_PI_4};
use cuesta_noise_core::CubeFace;
use glam::DVec3;

pub(super) struct CubeLattice {
    /// The cells along the side of a face.
    pub(super) cells: usize,
    /// The node at each vertex of each face, row by row.
    pub(super) vertices: Vec<u32>,
    /// Each node's face, column and row. A node on an edge has those of the first of its faces.
    places: Vec<(CubeFace, [u16; 2])>,
    /// Where each third of a cell lies along a face, from one third before its first edge.
    tangents: Vec<f64>,
    pub(super) neighbours: Neighbours,
}

/// For each node, some others. Spare places hold the node itself.
pub(super) struct Neighbours(Vec<[u32; 8]>);

impl CubeLattice {
    pub(super) fn new(cells: usize) -> Self {
        let (mut vertices, mut places, mut on_edges) = (Vec::new(), Vec::new(), BTreeMap::new());
        for face in CubeFace::ALL {
            let [u, v, out] = face.basis().map(DVec3::from);
            for [x, z] in (0..=cells).flat_map(|z| (0..=cells).map(move |x| [x, z])) {
                let new = places.len() as u32;
                let mut node = new;
                if x % cells == 0 || z % cells == 0 {
                    let along = |index: usize| (2 * index) as f64 - cells as f64;
                    let on_cube = u * along(x) + v * along(z) + out * cells as f64;
                    node = *on_edges.entry(on_cube.to_array().map(|a| a as i32)).or_insert(new);
                }
                if node == new {
                    places.push((face, [x as u16, z as u16]));
                }
                vertices.push(node);
            }
        }
        let tangent = |third: usize| {
            libm::tan(((third as f64 - 1.0) / (3 * cells) as f64) * FRAC_PI_2 - FRAC_PI_4)
        };
        let tangents = (0..3 * cells + 3).map(tangent).collect();
        let mut lattice =
            Self { cells, vertices, places, tangents, neighbours: Neighbours(Vec::new()) };
        lattice.neighbours = lattice.join(|_| [true; 2]);
        lattice
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    /// The unit direction of a node.
    pub(super) fn direction(&self, node: usize) -> DVec3 {
        self.beside(node, [0; 2])
    }

    /// The unit direction that is -1, 0 or 1 thirds of a cell from a node, along each axis of its face.
    pub(super) fn beside(&self, node: usize, thirds: [isize; 2]) -> DVec3 {
        let (face, place) = self.places[node];
        let [u, v, out] = face.basis().map(DVec3::from);
        let [x, z] = [0, 1]
            .map(|a| self.tangents[(3 * usize::from(place[a]) + 1).wrapping_add_signed(thirds[a])]);
        unit(u * x + v * z + out)
    }

    /// The node that is about the nearest to a direction.
    pub(super) fn nearest(&self, direction: DVec3) -> usize {
        let Some((face, at)) = CubeFace::locate(direction) else { return 0 };
        let [x, z] = at.map(|at| libm::round((at + 1.0) / 2.0 * self.cells as f64) as usize);
        self.vertices[(face as usize * (self.cells + 1) + z) * (self.cells + 1) + x] as usize
    }

    pub(super) fn face(&self, node: usize) -> CubeFace {
        self.places[node].0
    }

    /// The area round a node, in steradians. At the cube's eight corners it is a third too large.
    pub(super) fn area(&self, node: usize) -> f64 {
        let [x, z] = self.places[node].1.map(|index| self.tangents[3 * usize::from(index) + 1]);
        let (angle, square) = (FRAC_PI_2 / self.cells as f64, 1.0 + x * x + z * z);
        angle * angle * (1.0 + x * x) * (1.0 + z * z) / (square * libm::sqrt(square))
    }

    /// Joins the corners of every cell along its sides, and along those of its two diagonals that `pick` keeps.
    /// That is given the two ends of each.
    pub(super) fn join(&self, pick: impl Fn([[usize; 2]; 2]) -> [bool; 2]) -> Neighbours {
        let mut lists: Vec<[u32; 8]> = (0..self.len() as u32).map(|node| [node; 8]).collect();
        let (mut counts, side) = (vec![0_u8; self.len()], self.cells + 1);
        let mut add = |from: usize, to: usize| {
            lists[from][usize::from(counts[from])] = to as u32;
            counts[from] += 1;
        };
        for face in self.vertices.chunks(side * side) {
            for first in (0..self.cells).flat_map(|z| z * side..z * side + self.cells) {
                let [a, b, c, d] = [0, 1, side + 1, side].map(|n| face[first + n] as usize);
                // Each side is gone along once in each direction, by the two cells that share it.
                [(a, b), (b, c), (c, d), (d, a)].into_iter().for_each(|(from, to)| add(from, to));
                let diagonals = [[a, c], [b, d]];
                for ([from, to], _) in diagonals.into_iter().zip(pick(diagonals)).filter(|it| it.1)
                {
                    add(from, to);
                    add(to, from);
                }
            }
        }
        Neighbours(lists)
    }
}

impl Neighbours {
    pub(super) fn of(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        self.0[node].iter().map(|&other| other as usize).take_while(move |&other| other != node)
    }

    /// A node, and the nodes that are up to `steps` from it, once each.
    pub(super) fn within(&self, node: usize, steps: usize) -> Vec<usize> {
        let (mut found, mut done) = (vec![node], 0);
        for _ in 0..steps {
            for index in core::mem::replace(&mut done, found.len())..found.len() {
                for other in self.of(found[index]) {
                    if !found.contains(&other) {
                        found.push(other);
                    }
                }
            }
        }
        found
    }

    /// The steps from each node to the nearest of `starts`, up to `most`. On the way, `reach` is told of each
    /// node that is nearer than that, and of the one that it was reached from.
    pub(super) fn steps_from(
        &self,
        starts: impl Iterator<Item = usize>,
        most: u8,
        mut reach: impl FnMut(usize, usize),
    ) -> Vec<u8> {
        let (mut steps, mut queue): (_, Vec<usize>) = (vec![most; self.0.len()], starts.collect());
        queue.iter().for_each(|&node| steps[node] = 0);
        let mut done = 0;
        while let Some(&node) = queue.get(done) {
            for other in self.of(node) {
                if steps[node] + 1 < steps[other] {
                    steps[other] = steps[node] + 1;
                    reach(other, node);
                    queue.push(other);
                }
            }
            done += 1;
        }
        steps
    }

    /// The sets of joined nodes among those that are `included`.
    pub(super) fn components(&self, mut included: Vec<bool>) -> Vec<Vec<u32>> {
        let mut components = Vec::new();
        for first in 0..included.len() {
            if !core::mem::take(&mut included[first]) {
                continue;
            }
            let (mut nodes, mut done) = (vec![first as u32], 0);
            while let Some(&node) = nodes.get(done) {
                let new = self.of(node as usize).filter(|&n| core::mem::take(&mut included[n]));
                nodes.extend(new.map(|node| node as u32));
                done += 1;
            }
            components.push(nodes);
        }
        components
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_covers_the_sphere_once_and_its_neighbours_are_mutual_and_near() {
        let lattice = CubeLattice::new(12);
        assert_eq!(lattice.len(), 6 * 12 * 12 + 2);
        let area: f64 = (0..lattice.len()).map(|node| lattice.area(node)).sum();
        assert!((area / (8.0 * FRAC_PI_2) - 1.0).abs() < 0.005, "{area}");

        let counts = (0..lattice.len()).map(|node| lattice.neighbours.of(node).count());
        assert_eq!(counts.clone().filter(|&count| count == 6).count(), 8);
        assert_eq!(counts.filter(|&count| count == 8).count(), lattice.len() - 8);
        for node in 0..lattice.len() {
            for other in lattice.neighbours.of(node) {
                assert!(lattice.neighbours.of(other).any(|back| back == node));
                let cells = lattice.direction(node).distance(lattice.direction(other)) * 12.0;
                assert!((0.7..1.7).contains(&(cells / FRAC_PI_2)));
            }
        }
    }
}
