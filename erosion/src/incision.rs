//! One implicit step of the stream power law, with deposition.
//!
//! Going upstream, each node becomes `(h + F h_receiver) / (1 + F)`, with `F = K dt √A / d` (Braun
//! and Willett 2013). That lies between the two heights, so no step is too long. Going downstream,
//! each node then keeps the share `G a / A` of the load that passes, where `a` is a cell's area.
//! That is the deposition of Davy and Lague (2009), in the form of Yuan and others (2019).

use crate::flow_lattice::{FlowLattice, STAY};
use crate::network::{Link, Network};
use crate::threads;
use alloc::vec::Vec;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::{clamp, max, min, sqrt};

/// The rates of one step.
#[derive(Clone, Copy)]
pub(crate) struct Rates<'a> {
    /// The erodibility `K` times the length of the step `dt`. It has no unit.
    pub(crate) erodibility_dt: f32,
    /// The deposition coefficient `G`. It has no unit.
    pub(crate) deposition_rate: f32,
    /// From 0 to 1 at each node: the share by which `K` is less.
    pub(crate) hardness: Option<&'a [f32]>,
}

/// The share of its height above its receiver that a node loses in a step, for the factor `F`.
#[inline(always)]
pub(crate) fn implicit_share(factor: f32) -> f32 {
    factor / (1.0 + factor)
}

/// Scratch for the steps on one lattice.
#[derive(Debug)]
pub(crate) struct Incision {
    /// After [`Incision::cut`], the height of the ground or of the water standing on it.
    pub(crate) surface: Vec<f32>,
    /// What each node has lost, and then what passes it, in metres over one cell.
    load: Vec<f32>,
}

impl Incision {
    pub(crate) fn new(lattice: &FlowLattice) -> Result<Self, Error> {
        Ok(Self { surface: lattice.filled(0.0)?, load: lattice.filled(0.0)? })
    }

    /// Lowers each node towards its receiver. Outlets and the beds of lakes stay.
    pub(crate) fn cut(&mut self, network: &Network, rates: Rates<'_>, heights: &mut [f32]) {
        self.cut_by(network, rates, heights, |_, [base, height], factor| {
            max(height - base, 0.0) * implicit_share(factor)
        });
    }

    /// As [`Incision::cut`], but `loss` gives the metres that each node loses. It is told the node, the
    /// heights of its receiver and of itself, and `F`.
    #[inline(always)]
    pub(crate) fn cut_by(
        &mut self,
        network: &Network,
        rates: Rates<'_>,
        heights: &mut [f32],
        loss: impl Fn(usize, [f32; 2], f32) -> f32 + Sync,
    ) {
        let side = network.lattice.cell_side() as f32;
        let factors = network.lattice.lengths().map(|length| rates.erodibility_dt * side / length);
        threads::copy(heights, &mut self.surface);
        threads::fill(&mut self.load, 0.0);
        let (fields, areas) = ([heights, &mut self.surface, &mut self.load], &network.areas[..]);
        network.each_upstream(fields, move |link, [heights, surface, loads]| {
            let Link { node, receiver, step } = link;
            let softness = rates.hardness.map_or(1.0, |hardness| 1.0 - hardness[node]);
            let factor = factors[step] * softness * sqrt(areas[node]);
            let (height, base) = (heights[node], surface[receiver]);
            let lost = loss(node, [base, height], factor);
            let top = max(height - lost, base);
            let ground = min(top, height);
            (surface[node], heights[node], loads[node]) = (top, ground, height - ground);
        });
    }

    /// Lays down some of what [`Incision::cut`] took. No node is raised above one that drains to it.
    pub(crate) fn deposit(&mut self, network: &Network, rates: Rates<'_>, heights: &mut [f32]) {
        // A source has no ceiling and gets no deposit. NaN says so without a branch, since `min` and
        // `max` give their second argument for it.
        threads::fill(&mut self.surface, f32::NAN);
        let (fields, areas) = ([heights, &mut self.surface, &mut self.load], &network.areas[..]);
        network.each_downstream(fields, move |link, [heights, ceilings, loads]| {
            let Link { node, receiver, .. } = link;
            let (height, load, ceiling) = (heights[node], loads[node], ceilings[node]);
            let share = rates.deposition_rate / (rates.deposition_rate + max(areas[node], 1.0));
            let room = max(ceiling - height, 0.0);
            let raised = height + clamp(load * share, 0.0, room);
            heights[node] = raised;
            loads[receiver] += load - (raised - height);
            ceilings[receiver] = min(ceilings[receiver], raised);
        });
    }

    /// The cubic metres that left in this step, after [`Incision::deposit`] if `deposited`.
    pub(crate) fn exported(&self, network: &Network, deposited: bool) -> f64 {
        let gone =
            self.load.iter().zip(&network.steps).filter(|(_, step)| !deposited || **step == STAY);
        gone.map(|(&load, _)| f64::from(load)).sum::<f64>() * network.lattice.cell_area()
    }
}
