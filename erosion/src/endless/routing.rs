//! Routes the rain over a square of relief, and cuts its streams by one step.
//!
//! The receivers and the implicit step are those of [`Network`](crate::network::Network) and
//! [`Incision`](crate::incision::Incision), with the same bits. But here each node gets the same
//! rain, so areas are whole numbers, and can be summed in any order. That allows a breadth-first
//! order (Kahn's algorithm), which takes no branch, and in which a node seldom waits for the one
//! before it. It is about twice as fast on a square that fits in the processor's cache.

use crate::basins::Basins;
use crate::flow_lattice::{FlowLattice, STAY};
use crate::receivers::{RoutingSurface, find_receivers};
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::math::{max, min, sqrt};
use cuesta_noise_core::{Seed, vectorised};

pub(super) struct Routing {
    lattice: FlowLattice,
    basins: Basins,
    steps: Vec<u8>,
    /// An outlet is its own receiver.
    receivers: Vec<u32>,
    /// The nodes that drain through each.
    areas: Vec<f32>,
    /// How many of each node's donors are not yet in the order.
    waiting: Vec<u8>,
    /// Every node but the outlets, each before its receiver.
    order: Vec<u32>,
    /// The share of its height above its receiver that each node loses.
    shares: Vec<f32>,
    /// The least that each node stands above its receiver.
    rises: Vec<f32>,
}

impl Routing {
    pub(super) fn new(lattice: FlowLattice) -> Self {
        let len = lattice.len();
        Self {
            lattice,
            basins: Basins::new(&lattice).expect("the square is small"),
            steps: vec![STAY; len],
            receivers: vec![0; len],
            areas: vec![0.0; len],
            waiting: vec![0; len],
            order: Vec::with_capacity(len + 1),
            shares: vec![0.0; len],
            rises: vec![0.0; len],
        }
    }

    pub(super) fn route(&mut self, heights: &[f32], outlets: &[bool], seed: Seed) {
        let terrain = RoutingSurface { lattice: &self.lattice, heights, outlets };
        find_receivers::<true>(terrain, seed, &mut self.steps);
        self.basins.find(terrain, &self.steps);
        // Water leaves a depression up the reverse of the path from its spill down to its pit.
        for spill in &self.basins.spills {
            let (mut node, mut step) = (spill.node as usize, spill.step);
            while let old @ ..STAY = core::mem::replace(&mut self.steps[node], step) {
                (node, step) = (self.lattice.follow(node, old), 7 - old);
            }
        }
        self.accumulate();
    }

    fn accumulate(&mut self) {
        let len = self.steps.len();
        self.order.resize(len + 1, 0);
        let (receivers, order) = (&mut self.receivers[..len], &mut self.order[..]);
        let (areas, waiting) = (&mut self.areas[..len], &mut self.waiting[..len]);
        areas.fill(1.0);
        waiting.fill(0);
        // An outlet waits for itself, and so never joins the order.
        for (node, (receiver, &step)) in receivers.iter_mut().zip(&self.steps).enumerate() {
            *receiver = self.lattice.follow(node, step) as u32;
            waiting[*receiver as usize] += 1;
        }
        // Each node is written past the end of the order, which grows over it only if it is ready.
        let (mut done, mut end) = (0, 0);
        for (node, &waiting) in waiting.iter().enumerate() {
            order[end] = node as u32;
            end += usize::from(waiting == 0);
        }
        while done < end {
            let node = order[done] as usize;
            let receiver = receivers[node] as usize;
            let left = waiting[receiver] - 1;
            (areas[receiver], waiting[receiver]) = (areas[receiver] + areas[node], left);
            order[end] = receiver as u32;
            (done, end) = (done + 1, end + usize::from(left == 0));
        }
        self.order.truncate(end);
    }

    /// Cuts through whatever rises in a stream's way, but for the share `left` of it.
    pub(super) fn breach(&self, left: f32, outlets: &[bool], levels: &mut [[f32; 2]]) {
        for node in self.order.iter().map(|&node| node as usize) {
            let receiver = self.receivers[node] as usize;
            let (above, below) = (levels[node][0], levels[receiver][0]);
            let lowered = min(below, above + (below - above) * left);
            levels[receiver] = [if outlets[receiver] { below } else { lowered }; 2];
        }
    }

    /// Cuts each node towards its receiver, by one implicit step of the stream power law. Its `K
    /// dt` is `erodibility_dt`, times the node's `softness` unless that is empty. Then it raises
    /// the node, as silt would, to at least `silt / √(area + 3)` above its receiver, and to at
    /// least `least`. Outlets stay as they are.
    ///
    /// Each of `levels` starts as a node's height, twice. It ends as the height of the ground or of
    /// the water standing on it, and that of the ground after silting.
    pub(super) fn cut(
        &mut self,
        erodibility_dt: f32,
        softness: &[f32],
        silt: f32,
        least: &[f32],
        levels: &mut [[f32; 2]],
    ) {
        let (len, side) = (levels.len(), self.lattice.cell_side() as f32);
        let factors = self.lattice.lengths().map(|length| erodibility_dt * side / length);
        let (shares, rises) = (&mut self.shares[..len], &mut self.rises[..len]);
        let (steps, areas) = (&self.steps[..len], &self.areas[..len]);
        vectorised(
            #[inline(always)]
            || {
                // The cells are square, so a step has one of two lengths.
                let ([diagonal, straight, ..], silt) = (factors, silt);
                let outputs = shares.iter_mut().zip(rises.iter_mut());
                for ((share, rise), (&step, &area)) in outputs.zip(steps.iter().zip(areas)) {
                    let is_diagonal = (step == 0) | (step == 2) | (step == 5) | (step == 7);
                    *share = if is_diagonal { diagonal } else { straight } * sqrt(area);
                    *rise = silt / sqrt(area + 3.0);
                }
                shares.iter_mut().zip(softness).for_each(|(factor, softness)| *factor *= softness);
                shares.iter_mut().for_each(|factor| *factor /= 1.0 + *factor);
            },
        );
        let (receivers, least) = (&self.receivers[..len], &least[..len]);
        for node in self.order.iter().rev().map(|&node| node as usize) {
            let (height, [base, below]) = (levels[node][0], levels[receivers[node] as usize]);
            let surface = max(height - max(height - base, 0.0) * shares[node], base);
            levels[node] =
                [surface, max(min(surface, height), max(below + rises[node], least[node]))];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::incision::{Incision, Rates};
    use crate::network::Network;

    #[test]
    fn it_cuts_as_the_solver_of_bounded_maps_does() {
        let (lattice, seed) = (FlowLattice::new([-7, 40], [30; 2], [12.5; 2]), Seed::new(2));
        let rough = |node: usize| 9.0 * lattice.row_hash(seed, node / 30).signed(node % 30);
        let mut heights: Vec<f32> = (0..900).map(|node| rough(node) + (node / 30) as f32).collect();
        let outlets: Vec<bool> = (0..900).map(|node| node % 211 == 0).collect();

        let mut levels: Vec<_> = heights.iter().map(|&height| [height; 2]).collect();
        let mut routing = Routing::new(lattice);
        routing.route(&heights, &outlets, seed);
        routing.cut(0.3, &[], 0.0, &[f32::MIN; 900], &mut levels);

        let (mut network, mut incision) =
            (Network::new(lattice).unwrap(), Incision::new(&lattice).unwrap());
        network.route(&heights, &outlets, None, seed);
        let rates = Rates { erodibility_dt: 0.3, deposition_rate: 0.0, hardness: None };
        incision.cut(&network, rates, &mut heights);
        assert_eq!(routing.areas, network.areas);
        assert_eq!(levels.iter().map(|level| level[0]).collect::<Vec<_>>(), incision.surface);
    }
}
