//! Where each depression spills, and at what level.
//!
//! A basin is all that drains to one pit. Neighbouring basins are joined by their lowest pass, and
//! water leaves along the minimum spanning tree of those passes (Cordonnier, Bovy and Braun 2019).
//! Only the passes are sorted, so the cost is close to linear in the nodes.

use crate::descent::Terrain;
use crate::exact::max;
use crate::lattice::{Lattice, STAY, scramble};
use crate::threads;
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::{Error, vectorised};

/// The basin of all that reaches an outlet by itself.
pub(crate) const OPEN: u32 = 0;
const UNKNOWN: u32 = u32::MAX;
/// Rows searched for passes together. It is fixed, so that threads change nothing.
const BAND: usize = 64;
/// How many pairs of basins a band remembers its pass for. Forgetting one only repeats a pass.
const REMEMBERED: usize = 1 << 12;

#[derive(Debug)]
pub(crate) struct Basins {
    /// Each node's basin.
    pub(crate) labels: Vec<u32>,
    /// The height to which each basin fills.
    pub(crate) levels: Vec<f32>,
    /// The way out of each basin but the open one, those downstream first.
    pub(crate) spills: Vec<Pass>,
}

/// A step from a node of the first basin to one of the second.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pass {
    pub(crate) basins: [u32; 2],
    pub(crate) height: f32,
    pub(crate) node: u32,
    pub(crate) step: u8,
}

impl Basins {
    pub(crate) fn new(lattice: &Lattice) -> Result<Self, Error> {
        Ok(Self { labels: lattice.filled(OPEN)?, levels: Vec::new(), spills: Vec::new() })
    }

    /// Finds the basins of `steps`, which never lead uphill.
    pub(crate) fn find(&mut self, terrain: Terrain<'_>, steps: &[u8]) {
        let count = self.label(terrain, steps);
        self.spills.clear();
        if count > 1 {
            let bands = terrain.lattice.size[1].div_ceil(BAND);
            let passes = threads::map(bands, |band| self.passes(terrain, band)).concat();
            self.orient(terrain.lattice, &spanning_tree(&passes, count), count);
        }
        self.levels.clear();
        self.levels.resize(count, f32::NEG_INFINITY);
        for &Pass { basins: [from, to], height, .. } in &self.spills {
            self.levels[from as usize] = max(height, self.levels[to as usize]);
        }
    }

    /// The level of standing water at a node, which may be below the ground.
    #[inline(always)]
    pub(crate) fn level(&self, node: usize) -> f32 {
        self.levels[self.labels[node] as usize]
    }

    /// For each basin, the one that holds the spill of its lake.
    pub(crate) fn lakes(&self) -> Vec<u32> {
        let mut lakes = vec![OPEN; self.levels.len()];
        for &Pass { basins: [from, to], height, .. } in &self.spills {
            let drowned = height < self.levels[to as usize];
            lakes[from as usize] = if drowned { lakes[to as usize] } else { from };
        }
        lakes
    }

    /// Labels each node, and counts the basins.
    fn label(&mut self, Terrain { lattice, outlets, .. }: Terrain<'_>, steps: &[u8]) -> usize {
        let (labels, mut count, mut path) = (&mut self.labels[..], 1, Vec::new());
        for (label, &outlet) in labels.iter_mut().zip(outlets) {
            *label = if outlet { OPEN } else { UNKNOWN };
        }
        for start in 0..labels.len() {
            // A node that is labelled already has the same label as its receiver.
            let mut node = lattice.follow(start, steps[start]);
            while labels[node] == UNKNOWN {
                if steps[node] == STAY {
                    labels[node] = count;
                    count += 1;
                } else {
                    path.push(node);
                    node = lattice.follow(node, steps[node]);
                }
            }
            let label = labels[node];
            labels[start] = label;
            while let Some(node) = path.pop() {
                labels[node] = label;
            }
        }
        count as usize
    }

    /// The lowest pass between each pair of basins that meet in a band, and perhaps some others.
    fn passes(&self, Terrain { lattice, heights, .. }: Terrain<'_>, band: usize) -> Vec<Pass> {
        let ([width, height], labels) = (lattice.size, &self.labels[..]);
        let mut passes: Vec<Pass> = Vec::new();
        let mut recent = vec![(0_u64, 0_u32); REMEMBERED];
        let mut crossings = vec![0_u8; width.next_multiple_of(8)];
        for z in band * BAND..height.min((band + 1) * BAND) {
            mark_crossings(&labels[z * width..], width, z + 1 < height, &mut crossings);
            for (group, bytes) in crossings.as_chunks::<8>().0.iter().enumerate() {
                let mut bits = u64::from_le_bytes(*bytes);
                while bits != 0 {
                    let bit = bits.trailing_zeros() as usize;
                    bits &= bits - 1;
                    let (node, step) = (z * width + group * 8 + bit / 8, (bit % 8) as u8);
                    let other = lattice.follow(node, step);
                    let (basins, height) =
                        ([labels[node], labels[other]], max(heights[node], heights[other]));
                    let pair = u64::from(basins[0].min(basins[1])) << 32
                        | u64::from(basins[0].max(basins[1]));
                    let slot = (pair.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize;
                    let (known, index) = &mut recent[slot % REMEMBERED];
                    let pass = Pass { basins, height, node: node as u32, step };
                    if *known != pair {
                        (*known, *index) = (pair, passes.len() as u32);
                        passes.push(pass);
                    } else if height < passes[*index as usize].height {
                        passes[*index as usize] = pass;
                    }
                }
            }
        }
        passes
    }

    /// Turns each pass of the tree towards the open basin, by plucking leaves.
    fn orient(&mut self, lattice: &Lattice, tree: &[Pass], count: usize) {
        // Once a basin has one pass left, the exclusive or of its passes' numbers names it.
        let mut links = vec![(0_u32, 0_usize); count];
        for (index, pass) in tree.iter().enumerate() {
            for basin in pass.basins {
                let (degree, passes) = &mut links[basin as usize];
                (*degree, *passes) = (*degree + 1, *passes ^ index);
            }
        }
        for mut leaf in 1..count as u32 {
            while let (1, index) = links[leaf as usize]
                && leaf != OPEN
            {
                let mut pass = tree[index];
                if pass.basins[0] != leaf {
                    pass.basins.reverse();
                    pass.node = lattice.follow(pass.node as usize, pass.step) as u32;
                    pass.step = 7 - pass.step;
                }
                self.spills.push(pass);
                links[leaf as usize].0 = 0;
                leaf = pass.basins[1];
                let (degree, passes) = &mut links[leaf as usize];
                (*degree, *passes) = (*degree - 1, *passes ^ index);
            }
        }
        self.spills.reverse();
    }
}

/// Sets bit `step` for each step east or south from the first row of `labels` into another basin.
fn mark_crossings(labels: &[u32], width: usize, has_next: bool, crossings: &mut [u8]) {
    crossings.fill(0);
    vectorised(
        #[inline(always)]
        || {
            let here = &labels[..width];
            let mut mark = |first: usize, others: &[u32], step: u8| {
                let pairs = here[first..].iter().zip(others);
                for (bits, (ours, theirs)) in crossings[first..].iter_mut().zip(pairs) {
                    *bits |= u8::from(ours != theirs) << step;
                }
            };
            mark(0, &here[1..], 4);
            if has_next {
                let next = &labels[width..][..width];
                mark(1, next, 5);
                mark(0, next, 6);
                mark(0, &next[1..], 7);
            }
        },
    );
}

/// Kruskal's algorithm. Passes of equal height are taken in a scrambled order, so that water does
/// not cross level ground in straight lines.
fn spanning_tree(passes: &[Pass], count: usize) -> Vec<Pass> {
    let key = |(index, pass): (usize, &Pass)| {
        let bits = pass.height.to_bits();
        let rank = if bits >> 31 == 0 { bits | 1 << 31 } else { !bits };
        (u64::from(rank) << 32 | u64::from(scramble(index as u32)), index as u32)
    };
    let mut ranked: Vec<(u64, u32)> = passes.iter().enumerate().map(key).collect();
    ranked.sort_unstable_by_key(|&(key, _)| key);
    let mut parents: Vec<u32> = (0..count as u32).collect();
    let mut tree = Vec::with_capacity(count);
    for pass in ranked.iter().map(|&(_, index)| &passes[index as usize]) {
        let [a, b] = pass.basins.map(|mut basin| {
            while parents[basin as usize] != basin {
                parents[basin as usize] = parents[parents[basin as usize] as usize];
                basin = parents[basin as usize];
            }
            basin
        });
        if a != b {
            parents[a.max(b) as usize] = a.min(b);
            tree.push(*pass);
        }
    }
    tree
}
