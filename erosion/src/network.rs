//! The tree along which all water reaches an outlet.
//!
//! # Threads
//!
//! A node is a *trunk* if some of its water comes from another band (see `bands`). Every other node
//! is in a basin that lies wholly in one band, and those are visited band by band in parallel. The
//! links into trunks are visited by one thread: after the bands going downstream, and before them
//! going upstream.
//!
//! Sums of floats depend on their order, so a node's donors must always be visited in the same one.
//! It is the order in which one scan of the whole map would finish them, which is by the highest
//! node number in each one's basin.

use crate::bands::{self, BandMut};
use crate::basins::Basins;
use crate::flow_lattice::{FlowLattice, MOVES, STAY};
use crate::receivers::{RoutingSurface, find_receivers};
use crate::threads;
use alloc::vec::Vec;
use core::ops::Range;
use cuesta_noise_core::{Error, Seed};

/// Marks a trunk, in its count of waiting donors.
const TRUNK: u8 = 1 << 7;

/// Each node's receiver, and an order to visit them in. It takes 14 bytes a node.
#[derive(Debug)]
pub(crate) struct Network {
    pub(crate) lattice: FlowLattice,
    pub(crate) basins: Basins,
    /// Each node's step to its receiver. Only outlets stay.
    pub(crate) steps: Vec<u8>,
    /// The rain that passes through each node, in cells' worth.
    pub(crate) areas: Vec<f32>,
    bands: Vec<Band>,
    /// From each band's first node on, its nodes that drain to no trunk, each before its receiver.
    /// Outlets are left out.
    order: Vec<u32>,
    /// The nodes that drain to a trunk, each before its receiver.
    trunk_order: Vec<u32>,
    /// How many of each node's donors are not yet in an order, and [`TRUNK`].
    waiting: Vec<u8>,
}

#[derive(Debug)]
struct Band {
    nodes: Range<usize>,
    /// How many of them are in [`Network::order`].
    ordered: usize,
}

/// Where a band's scan had to leave the walk downstream to the trunks' thread.
struct Handover {
    /// The node that the scan had reached.
    scanned: u32,
    /// The node to walk on from: a trunk, or a donor of one.
    node: u32,
}

/// A node, its receiver and the step between them.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub(crate) node: usize,
    pub(crate) receiver: usize,
    pub(crate) step: usize,
}

impl Network {
    /// Room for a network, which [`Network::route`] fills.
    pub(crate) fn new(lattice: FlowLattice) -> Result<Self, Error> {
        Ok(Self {
            lattice,
            basins: Basins::new(&lattice)?,
            steps: lattice.filled(STAY)?,
            areas: lattice.filled(0.0)?,
            bands: Vec::new(),
            order: lattice.filled(0)?,
            trunk_order: Vec::new(),
            waiting: lattice.filled(0)?,
        })
    }

    /// Routes the rain over `heights`, which is 1 everywhere if not given. There must be an outlet.
    pub(crate) fn route(
        &mut self,
        heights: &[f32],
        outlets: &[bool],
        rainfall: Option<&[f32]>,
        seed: Seed,
    ) {
        let terrain = RoutingSurface { lattice: &self.lattice, heights, outlets };
        find_receivers::<true>(terrain, seed, &mut self.steps);
        self.basins.find(terrain, &self.steps);
        self.drain_pits();
        self.gather_rain(rainfall);
    }

    /// Finds the order and the areas that follow from the steps.
    pub(crate) fn gather_rain(&mut self, rainfall: Option<&[f32]>) {
        self.count_donors();
        match rainfall {
            Some(rainfall) => threads::copy(rainfall, &mut self.areas),
            None => threads::fill(&mut self.areas, 1.0),
        }
        self.accumulate();
    }

    /// Calls `visit` with every link, each before that of its receiver, on any number of threads.
    /// It may use `fields` at the link's two nodes only.
    pub(crate) fn each_downstream<const N: usize>(
        &self,
        mut fields: [&mut [f32]; N],
        visit: impl Fn(Link, &mut [BandMut<'_, f32>; N]) + Sync,
    ) {
        let sweep = |order: &[u32], mut fields: [BandMut<'_, f32>; N]| {
            bands::assert_alike(&fields);
            self.links(order.iter()).for_each(|link| visit(link, &mut fields));
        };
        self.each_band(fields.each_mut().map(|field| BandMut::whole(field)), sweep);
        sweep(&self.trunk_order, fields.map(BandMut::whole));
    }

    /// As [`Network::each_downstream`], but each link comes after that of its receiver.
    pub(crate) fn each_upstream<const N: usize>(
        &self,
        mut fields: [&mut [f32]; N],
        visit: impl Fn(Link, &mut [BandMut<'_, f32>; N]) + Sync,
    ) {
        let sweep = |order: &[u32], mut fields: [BandMut<'_, f32>; N]| {
            bands::assert_alike(&fields);
            self.links(order.iter().rev()).for_each(|link| visit(link, &mut fields));
        };
        sweep(&self.trunk_order, fields.each_mut().map(|field| BandMut::whole(field)));
        self.each_band(fields.map(BandMut::whole), sweep);
    }

    pub(crate) fn receiver(&self, node: usize) -> Option<usize> {
        (self.steps[node] != STAY).then(|| self.lattice.follow(node, self.steps[node]))
    }

    fn order_of(&self, band: &Band) -> &[u32] {
        &self.order[band.nodes.start..][..band.ordered]
    }

    #[inline(always)]
    fn links<'a>(&self, nodes: impl Iterator<Item = &'a u32>) -> impl Iterator<Item = Link> {
        let (lattice, steps) = (&self.lattice, &self.steps[..]);
        nodes.map(move |&node| {
            let (node, step) = (node as usize, steps[node as usize]);
            Link { node, receiver: lattice.follow(node, step), step: step.into() }
        })
    }

    /// Calls `sweep` with each band's order and its part of the `fields`.
    fn each_band<'a, const N: usize>(
        &self,
        mut fields: [BandMut<'a, f32>; N],
        sweep: impl Fn(&[u32], [BandMut<'a, f32>; N]) + Sync,
    ) {
        let tasks = self.bands.iter().map(|band| {
            (self.order_of(band), fields.each_mut().map(|rest| rest.split_off(band.nodes.end)))
        });
        threads::each_task(self.steps.len(), tasks, |(order, fields)| sweep(order, fields));
    }

    /// Reverses the path from each spill down to its pit. Water then crosses a depression along its
    /// valleys, where it would cross a filled one in straight lines.
    fn drain_pits(&mut self) {
        for spill in &self.basins.spills {
            let (mut node, mut step) = (spill.node as usize, spill.step);
            loop {
                let old = core::mem::replace(&mut self.steps[node], step);
                if old == STAY {
                    break;
                }
                (node, step) = (self.lattice.follow(node, old), 7 - old);
            }
        }
    }

    fn count_donors(&mut self) {
        let ([width, height], steps) = (self.lattice.size, &self.steps);
        threads::each_row(&mut self.waiting, width, |z, counts| {
            counts.fill(0);
            for (step, [dx, dz]) in (0..).zip(MOVES) {
                let from = z.wrapping_add_signed(-dz);
                if from < height {
                    let theirs = &steps[from * width..][usize::from(dx < 0)..width];
                    let counts = counts[usize::from(dx > 0)..].iter_mut();
                    counts.zip(theirs).for_each(|(count, &s)| *count += u8::from(s == step));
                }
            }
        });
    }

    /// Orders the nodes, and adds each one's area to its receiver's.
    fn accumulate(&mut self) {
        let bands = bands::cut(&self.lattice, &self.steps);
        bands[1..].iter().for_each(|band| self.mark_trunks(band.start));

        let (lattice, steps) = (&self.lattice, &self.steps[..]);
        let (mut areas, mut waiting, mut order) = (
            BandMut::whole(&mut self.areas),
            BandMut::whole(&mut self.waiting),
            BandMut::whole(&mut self.order),
        );
        let tasks = bands.iter().map(|&Range { end, .. }| {
            (areas.split_off(end), waiting.split_off(end).values, order.split_off(end).values)
        });
        let scans = threads::each_task(steps.len(), tasks, |(areas, waiting, order)| {
            scan_band(lattice, steps, areas.first, areas.values, waiting, order)
        });

        self.bands.clear();
        self.trunk_order.clear();
        for (nodes, (ordered, handovers)) in bands.into_iter().zip(scans) {
            self.bands.push(Band { nodes, ordered });
            handovers.into_iter().for_each(|handover| self.walk_trunk(handover));
        }
    }

    /// Marks all that is downstream of a link across the border before the node `first`.
    fn mark_trunks(&mut self, first: usize) {
        let width = self.lattice.size[0];
        for donor in first - width..first + width {
            let mut node = self.lattice.follow(donor, self.steps[donor]);
            if (donor < first) != (node < first) {
                // An outlet leads to itself, and so ends the walk.
                while self.waiting[node] < TRUNK {
                    self.waiting[node] |= TRUNK;
                    node = self.lattice.follow(node, self.steps[node]);
                }
            }
        }
    }

    /// Goes on with a walk of [`scan_band`], by the same rule.
    fn walk_trunk(&mut self, Handover { scanned, node }: Handover) {
        let mut node = node as usize;
        while self.waiting[node] & !TRUNK == 0
            && node <= scanned as usize
            && let Some(receiver) = self.receiver(node)
        {
            self.trunk_order.push(node as u32);
            self.areas[receiver] += self.areas[node];
            self.waiting[receiver] -= 1;
            node = receiver;
        }
    }
}

/// Walks down from each source in a band for as long as it is the last donor to arrive, and stops
/// short of the trunks. Gives how many nodes it put in `order`, and what it left.
///
/// The three slices are the band's own, so nodes are numbered here from its `first`.
fn scan_band(
    lattice: &FlowLattice,
    steps: &[u8],
    first: usize,
    areas: &mut [f32],
    waiting: &mut [u8],
    order: &mut [u32],
) -> (usize, Vec<Handover>) {
    let len = areas.len();
    let (steps, waiting) = (&steps[first..][..len], &mut waiting[..len]);
    let (mut ordered, mut handovers) = (0, Vec::new());
    for start in 0..len {
        let mut hand_over = |node: usize| {
            handovers
                .push(Handover { scanned: (first + start) as u32, node: (first + node) as u32 });
        };
        if waiting[start] >= TRUNK {
            hand_over(start);
        }
        let mut node = start;
        // A node that the scan has yet to reach is left for it, which keeps memory in order.
        while waiting[node] == 0 && node <= start && steps[node] != STAY {
            let receiver = lattice.follow(node, steps[node]);
            if receiver >= len || waiting[receiver] >= TRUNK {
                hand_over(node);
                break;
            }
            order[ordered] = (first + node) as u32;
            ordered += 1;
            areas[receiver] += areas[node];
            waiting[receiver] -= 1;
            node = receiver;
        }
    }
    (ordered, handovers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn water_goes_round_masked_nodes_to_a_pinned_one() {
        // Level ground, with a wall of masked nodes that has a gap in the last row.
        let lattice = FlowLattice::new([-3, 8], [9, 7], [1.0; 2]);
        let (mut heights, mut outlets) = ([0.0; 63], [false; 63]);
        for node in (4..54).step_by(9) {
            (heights[node], outlets[node]) = (f32::INFINITY, true);
        }
        outlets[10] = true;
        let mut network = Network::new(lattice).unwrap();
        network.route(&heights, &outlets, None, Seed::new(1));
        assert_eq!(network.areas[10], 63.0 - 6.0);
        assert!(network.areas[58] > 4.0 * 7.0);
    }
}
