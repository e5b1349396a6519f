//! The banks and the beds of drawn rivers on a bounded map.

use super::floors::Beside;
use super::{BANK_CELLS, Carved, Carver, Stretch};
use crate::Drainage;
use crate::drawn::STEEPEST_STREAM;
use crate::speed::DEPTH;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::{max, min, sqrt};
use glam::DVec2;

/// The least gradient of a bank. Tuned by eye: more would show as a dyke on a plain.
const BANK_GRADE: f32 = 0.008;
/// A bed reaches at least this many cells from its line. Derived: it then has the four nearest nodes, and so no gaps.
const LEAST_BED_CELLS: f32 = 1.01;

impl Carver<'_> {
    /// Raises the ground beside every river above its water. That comes last, since one's valley may cut another's bank.
    pub(super) fn raise_banks(&self, carved: &Carved, heights: &mut [f32]) {
        let bank = BANK_CELLS * self.cell();
        for (&node, &(surface, half_width)) in &carved.rivers {
            self.for_each_node_within(node, half_width + bank, |other, metres| {
                // Further out, a steep river's bank need only be above the water that is abreast of it.
                let fall = STEEPEST_STREAM * self.repose * max(metres - bank, 0.0);
                let is_way_out = carved.ways_out.contains(&other);
                if heights[other] > self.outlets.sea()
                    && !is_way_out
                    && self.lake_at(other).is_none()
                {
                    heights[other] = max(heights[other], surface + BANK_GRADE * metres - fall);
                }
            });
        }
        carved.rivers.iter().for_each(|(&node, &(surface, _))| heights[node] = surface);
    }

    /// Follows each river on through the map's final `drainage`, as far as still water, so that it keeps its bed there.
    /// A generated river's would be much shallower on a plain.
    pub(in crate::eroder) fn follow_on(
        &self,
        drainage: &Drainage,
        lake_depths: &[f32],
        carved: &mut Carved,
    ) -> Result<(), Error> {
        let (mut followed, mut more) = (BTreeSet::new(), Vec::new());
        for valley in &carved.valleys {
            let end = valley.stations[valley.stations.len() - 1];
            let below =
                core::iter::successors(Some(valley.last_node), |&it| drainage.network.receiver(it));
            let is_dry =
                |node: usize| drainage.heights[node] > drainage.sea && lake_depths[node] == 0.0;
            let is_new = |&node: &usize| {
                node == valley.last_node
                    || (is_dry(node) && !carved.rivers.contains_key(&node) && followed.insert(node))
            };
            let nodes: Vec<_> =
                below.take_while(is_new).map(|node| (node, end.half_width)).collect();
            let surfaces: Vec<f32> = nodes.iter().map(|it| drainage.surface_at(it.0)).collect();
            let places = BTreeMap::from([(valley.last_node, end.position)]);
            more.push(self.valley(&Stretch { nodes, places, ..Stretch::default() }, &surfaces)?);
        }
        carved.valleys.extend(more);
        Ok(())
    }

    /// Cuts the bed of each river across its width, and fills it. That waits until its line has been traced, which a
    /// broad floor would lead astray.
    pub(super) fn flood_rivers(&self, carved: &Carved, heights: &mut [f32], depths: &mut [f32]) {
        let (least, mut beds) = (LEAST_BED_CELLS * self.cell(), BTreeMap::new());
        for valley in carved.valleys.iter().filter(|it| it.stations[0].half_width > 0.0) {
            for (node, ours) in valley.beside(&self.lattice, least) {
                let known = beds.entry(node).or_insert(ours);
                *known = if ours.metres < known.metres { ours } else { *known };
            }
        }
        for (node, Beside { metres, surface, half_width, .. }) in beds {
            // The section is a parabola, so the water's edge has no step.
            let across = metres / max(half_width, least);
            let bed = surface - DEPTH * sqrt(2.0 * half_width) * (1.0 - across * across);
            if across < 1.0 && heights[node] > self.outlets.sea() {
                heights[node] = min(heights[node], self.above_sea(bed));
                depths[node] = max(surface - heights[node], 0.0);
            }
        }
    }

    fn for_each_node_within(&self, node: usize, radius: f32, mut visit: impl FnMut(usize, f32)) {
        let centre = self.lattice.position(node);
        for other in self.nodes_in([centre; 2], radius) {
            let metres = DVec2::from(centre).distance(self.lattice.position(other).into()) as f32;
            if metres <= radius {
                visit(other, metres);
            }
        }
    }
}
