//! Spreads what is known along lines, such as the borders of plates, over every node.
//!
//! A line is a list of sites, each the centre of a disc. A node's depth is the most, over all sites, of the disc's
//! radius less the node's distance from its centre. Sites that come within some softness of that depth are averaged,
//! so values pass smoothly from one line to the next. Averaging their distances along their normals is the implicit
//! moving least squares of Kolluri (2005), and gives a signed distance that is smooth across the line.

use super::atlas::CubeLattice;
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::math::{max, min};
use glam::Vec3;

/// Nodes along the side of a square that shares one short list of sites. It changes only the speed.
const BLOCK: usize = 5;

/// A point of a line, with `N` values. Lengths are in kilometres.
#[derive(Clone, Copy)]
pub(super) struct Site<const N: usize> {
    pub(super) at: Vec3,
    /// A unit vector across the line, or zero.
    pub(super) normal: Vec3,
    /// A negative one makes the site count as further away than it is.
    pub(super) radius: f32,
    pub(super) values: [f32; N],
}

/// What the sites come to at a node.
#[derive(Clone, Copy)]
pub(super) struct Nearest<const N: usize> {
    /// How far the node is inside the discs. Outside them it is negative.
    pub(super) depth: f32,
    /// The distance from the line, positive on the side that the normals point to.
    pub(super) across: f32,
    pub(super) values: [f32; N],
}

/// The nodes of a lattice, while fields are being solved on them.
pub(super) struct Nodes {
    pub(super) lattice: CubeLattice,
    pub(super) positions: Vec<Vec3>,
}

impl Nodes {
    pub(super) fn new(cells: usize) -> Self {
        let lattice = CubeLattice::new(cells);
        Self { positions: lattice.positions(), lattice }
    }

    /// A node that is over `reach` outside every disc gets a depth of `-reach`, and zero for the rest.
    pub(super) fn nearest<const N: usize>(
        &self,
        sites: &[Site<N>],
        reach: f32,
        softness: f32,
    ) -> Vec<Nearest<N>> {
        let beyond = Nearest { depth: -reach, across: 0.0, values: [0.0; N] };
        let mut found = vec![beyond; self.positions.len()];
        let (mut block, mut near, mut depths) = (Vec::new(), Vec::new(), Vec::new());
        let side = self.lattice.side();
        let starts = || (0..side).step_by(BLOCK);
        for (face, top) in (0..6).flat_map(|face| starts().map(move |top| (face, top))) {
            for left in starts() {
                block.clear();
                for row in top..min(top + BLOCK, side) {
                    let first = (face * side + row) * side;
                    block.extend(first + left..first + min(left + BLOCK, side));
                }
                // No node's depth in a disc differs from the middle's by more than its distance from the middle.
                let middle =
                    (self.positions[block[0]] + self.positions[block[block.len() - 1]]) * 0.5;
                let distances = block.iter().map(|&node| self.positions[node].distance(middle));
                let spread = distances.fold(0.0, max);
                let deepest = measure(sites, middle, &mut depths);
                if deepest + spread < -reach {
                    continue;
                }
                let least = deepest - 2.0 * spread - softness;
                near.clear();
                near.extend(
                    sites.iter().zip(&depths).filter(|pair| *pair.1 > least).map(|pair| *pair.0),
                );
                for &node in &block {
                    let depth = measure(&near, self.positions[node], &mut depths);
                    if depth > -reach {
                        found[node] =
                            average(&near, &depths, self.positions[node], depth, softness);
                    }
                }
            }
        }
        found
    }
}

/// Lists how deep a point is in each site's disc, and gives the most.
fn measure<const N: usize>(sites: &[Site<N>], point: Vec3, depths: &mut Vec<f32>) -> f32 {
    let distance = |site: &Site<N>| cuesta_noise_core::math::sqrt(site.at.distance_squared(point));
    depths.clear();
    depths.extend(sites.iter().map(|site| site.radius - distance(site)));
    depths.iter().copied().fold(f32::MIN, max)
}

fn average<const N: usize>(
    sites: &[Site<N>],
    depths: &[f32],
    point: Vec3,
    depth: f32,
    softness: f32,
) -> Nearest<N> {
    let (mut total, mut across, mut values) = (0.0, 0.0, [0.0; N]);
    for (site, own) in sites.iter().zip(depths) {
        let lead = own - depth + softness;
        if lead > 0.0 {
            let weight = lead * lead;
            total += weight;
            across += weight * (point - site.at).dot(site.normal);
            for index in 0..N {
                values[index] += weight * site.values[index];
            }
        }
    }
    Nearest { depth, across: across / total, values: values.map(|sum| sum / total) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_lists_find_the_same_depths_as_a_search_of_every_site() {
        let nodes = Nodes::new(17);
        let site = |(index, &at): (usize, &Vec3)| Site {
            at,
            normal: Vec3::ZERO,
            radius: (index % 7) as f32 * 150.0 - 300.0,
            values: [1.0],
        };
        let sites: Vec<_> =
            Nodes::new(9).positions.iter().step_by(23).enumerate().map(site).collect();
        for (found, at) in nodes.nearest(&sites, 1500.0, 200.0).iter().zip(&nodes.positions) {
            let depth =
                sites.iter().map(|site| site.radius - site.at.distance(*at)).fold(-1500.0, max);
            assert_eq!((found.depth, found.values), (depth, [f32::from(depth > -1500.0)]));
        }
    }
}
