//! What an edit changed, and what differs between two sets of edits.

use super::Edits;
use super::lattice::Node;
use super::tiles::{LEVEL_SHIFT, Sheet, corners_of};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use glam::DVec3;

/// Nodes along the side of a block whose differences are given as one. Chosen to be about a chunk.
const BLOCK: i64 = 64;

/// A disc outside which nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change<const D: usize> {
    centre: [f64; D],
    /// Round the nodes that changed.
    radius: f64,
    spacing: f64,
}

impl<const D: usize> Change<D> {
    /// The disc's centre. On a sphere, it is on the surface.
    pub fn centre(&self) -> [f64; D] {
        self.centre
    }

    /// The disc's radius, in metres and in a straight line, for ground that is read at `footprint`. A coarse mesh sees
    /// an edit blurred, and so from further away.
    pub fn radius(&self, footprint: f64) -> f64 {
        // Derived. A node is read from a cell's diagonal away. A coarser level's cell is under two footprints wide,
        // and its filter reaches one cell more: 2 · 2 · √2 footprints.
        self.radius + if footprint > self.spacing { 5.7 * footprint } else { 1.5 * self.spacing }
    }
}

impl<const D: usize> Edits<D> {
    pub(super) fn change(&self, centre: DVec3, radius: f64) -> Change<D> {
        Change { centre: self.lattice.datum.point(centre), radius, spacing: self.lattice.spacing }
    }

    /// Discs that cover all that differs between these edits and `other` ones: what to rebuild after an undo or a load. There
    /// are none if the two are equal. Between clones, it takes time only for what has changed since.
    pub fn changes_since(&self, other: &Self) -> Vec<Change<D>> {
        let is_renamed = self.names.iter().zip(&*other.names).any(|(ours, theirs)| ours != theirs);
        if self.lattice != other.lattice || is_renamed {
            return [self, other]
                .iter()
                .flat_map(|edits| edits.changes_since(&edits.cleared()))
                .collect();
        }
        let mut blocks: BTreeMap<(u8, Node), [Node; 2]> = BTreeMap::new();
        let mut include = |chart: u8, [first, last]: [Node; 2]| {
            let block = blocks.entry((chart, first.map(|part| part.div_euclid(BLOCK))));
            let [low, high] = block.or_insert([first, last]);
            *low = [0, 1].map(|axis| low[axis].min(first[axis]));
            *high = [0, 1].map(|axis| high[axis].max(last[axis]));
        };
        for (ours, theirs) in [(self, other), (other, self)] {
            ours.tiles.trie.for_each_difference(&theirs.tiles.trie, |key, _| {
                if key >> LEVEL_SHIFT == 0 {
                    let (sheet, tile) = Sheet::of(key);
                    include(sheet.chart, corners_of(tile));
                }
            });
            ours.felled
                .for_each_difference(&theirs.felled, |_, &(chart, node)| include(chart, [node; 2]));
        }
        let disc = |((chart, _), [first, last]): ((u8, Node), [Node; 2])| {
            let middle = [0, 1].map(|axis| (first[axis] + last[axis]) >> 1);
            let [x, z] = [0, 1].map(|axis| (last[axis] - middle[axis]) as f64);
            self.change(
                self.lattice.place(chart, middle),
                libm::sqrt(x * x + z * z) * self.lattice.spacing,
            )
        };
        blocks.into_iter().map(disc).collect()
    }
}
