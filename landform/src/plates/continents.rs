//! Decides where the continents are.
//!
//! They start as a noise. Then each divergent border opens an ocean, whose two coasts follow its ridge as those
//! of the Atlantic do. A convergent border draws the coast of the overriding plate up to its trench, as in Chile, or
//! welds two continents together. The noise's threshold is whatever leaves the share of land that was asked for.

use super::borders::Border;
use super::random::{Pattern, between};
use super::sites::{Nearest, Nodes, Site};
use super::threshold::{bisect, quantile};
use crate::lanes::soft_max;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use cuesta_noise_core::math::{clamp, lerp, min, ramp};
use cuesta_noise_core::{Error, Seed};

// Lengths are in kilometres, and speeds in kilometres for each million years. All are tuned by eye.

/// The noise of the continents, and the distance from the coast that its value stands for.
const MASSES: (Pattern, f32) = (Pattern(10_500.0, 5, 0.5), 4300.0);
/// The noise that twists them into peninsulas and gulfs, and how far.
const TWISTS: (Pattern, f32) = (Pattern(4200.0, 3, 0.5), 900.0);
/// A border has no effect under the first of these speeds, and its full effect from the second.
const ACTIVE: [f32; 2] = [0.0, 14.0];
/// The range of half the width that an ocean has opened to. A negative one is still a rift within its continent.
const OPENED: [f32; 2] = [-700.0, 1500.0];
/// The noise along a trench that bows it into arcs with cusps between them, and how far.
const FESTOONS: (Pattern, f32) = (Pattern(3600.0, 1, 0.5), 520.0);
/// How far to each side of a border to look for a continent.
const LOOK: f32 = 450.0;
/// From a trench to the coast behind it.
const FOREARC: f32 = 150.0;
/// A convergent border moves the coast in full within the first of these distances, and not beyond the second.
const PULL: [f32; 2] = [250.0, 1100.0];
/// How much further from the sea a collision puts the land along it.
const WELD: f32 = 450.0;
/// The width over which neighbouring sites are averaged.
const SOFTNESS: f32 = 220.0;
/// No node counts as further from the coast than this.
pub(super) const FURTHEST: f32 = 3000.0;

/// Where one plate goes under another. The normal points to the overriding plate. The values, from 0 to 1, are how
/// active the border is, whether a continent overrides, and whether one goes under.
pub(super) type Subduction = Site<3>;

pub(super) struct Continents {
    /// For each node, about its distance from the coast. It is negative at sea.
    pub(super) inland: Vec<f32>,
    pub(super) subductions: Vec<Subduction>,
    /// What those come to at each node.
    pub(super) near_subduction: Vec<Nearest<3>>,
}

/// How active a border is, from 0 to 1, at a speed of closing or of parting.
pub(super) fn activity(speed: f32) -> f32 {
    ramp(speed, ACTIVE[0], ACTIVE[1])
}

impl Continents {
    pub(super) fn new(
        nodes: &Nodes,
        borders: &[Border],
        land: f32,
        seed: Seed,
    ) -> Result<Self, Error> {
        let twisted = TWISTS.0.warp(seed.named("twists"), &nodes.positions, TWISTS.1)?;
        let masses = MASSES.0.at(seed.named("masses"), &twisted)?;
        let oceans = nodes.nearest(&openings(borders, land, seed), FURTHEST, 1.0);
        let parted = |node: usize, threshold: f32| {
            -soft_max((threshold - masses[node]) * MASSES.1, oceans[node].depth, 400.0)
        };
        let threshold_of = |inland: &dyn Fn(usize, f32) -> f32| {
            // A third of the nodes is plenty, since the level of the sea is set more exactly later.
            let some = nodes.lattice.inner_nodes().step_by(3);
            let wanted = (some.clone().count() as f32 * land) as usize;
            bisect([-1.0, 1.0], |at| {
                some.clone().filter(|&node| inland(node, at) > 0.0).count() > wanted
            })
        };

        let threshold = threshold_of(&parted);
        let subductions = subductions(nodes, borders, &|node| parted(node, threshold), seed)?;
        let near_subduction = nodes.nearest(&subductions, PULL[1], SOFTNESS);
        let met =
            |node: usize, threshold: f32| converge(parted(node, threshold), near_subduction[node]);
        let threshold = threshold_of(&met);
        let mut inland: Vec<f32> = (0..masses.len()).map(|node| met(node, threshold)).collect();

        // With very much land or very little, the borders alone leave too much sea or too little.
        let shift = match land {
            0.0 => f32::MAX,
            1.0 => f32::MIN,
            _ => quantile(nodes.lattice.inner_nodes().map(|node| inland[node]), 1.0 - land),
        };
        inland.iter_mut().for_each(|own| *own = clamp(*own - shift, -FURTHEST, FURTHEST));
        Ok(Self { inland, subductions, near_subduction })
    }
}

/// Discs that cover the oceans which the divergent borders have opened.
fn openings(borders: &[Border], land: f32, seed: Seed) -> Vec<Site<0>> {
    // Oceans as wide as Earth's would not fit on a planet that is mostly land.
    let room = min((1.0 - land) / 0.7, 1.0);
    let site = |border: &Border| {
        let pair = seed.named("openings").at_cell(border.plates.map(i64::from));
        let opened = between(&mut pair.stream(), OPENED);
        let opened = if opened > 0.0 { opened * room } else { opened * 3.0 };
        let radius = lerp(-1200.0, opened, activity(-border.closing));
        Site { at: border.at, normal: border.normal, radius, values: [] }
    };
    borders.iter().filter(|border| border.closing < 0.0).map(site).collect()
}

/// `inland` gives a node's distance from the coast so far.
fn subductions(
    nodes: &Nodes,
    borders: &[Border],
    inland: &dyn Fn(usize) -> f32,
    seed: Seed,
) -> Result<Vec<Subduction>, Error> {
    let closing = || borders.iter().filter(|border| border.closing > 0.0);
    let beside = |border: &Border, side: f32| {
        inland(nodes.lattice.node_at(border.at + border.normal * (side * LOOK)))
    };
    // Continents are too light to sink. So all along a border, the plate with more of them there overrides.
    let mut buoyancy = BTreeMap::<[u8; 2], f32>::new();
    for border in closing() {
        *buoyancy.entry(border.plates).or_default() += beside(border, 1.0) - beside(border, -1.0);
    }
    let places: Vec<_> = closing().map(|border| border.at).collect();
    let bows = FESTOONS.0.at(seed.named("festoons"), &places)?;
    let site = |(border, bow): (&Border, f32)| {
        let side = if buoyancy[&border.plates] < 0.0 { -1.0 } else { 1.0 };
        let over = ramp(beside(border, 1.6 * side), -600.0, -100.0);
        let under = ramp(beside(border, -side), 0.0, 450.0);
        let normal = border.normal * side;
        let at = border.at - normal * (FESTOONS.1 * (bow.abs() - 0.3));
        Site { at, normal, radius: 0.0, values: [activity(border.closing), over, under] }
    };
    Ok(closing().zip(bows).map(site).collect())
}

/// A node's distance from the coast, once the nearest convergent border has moved that.
fn converge(
    inland: f32,
    Nearest { depth, across, values: [active, over, under] }: Nearest<3>,
) -> f32 {
    let pull = active * over * ramp(-depth, PULL[1], PULL[0]);
    lerp(inland, across - FOREARC, pull * (1.0 - under)) + WELD * pull * under
}
