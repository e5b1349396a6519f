//! Makes a tile of the plane's coarsest level: the trunk rivers, their heights and the lakes.
//!
//! A node's height depends on every node of its path downstream, and each of those on the area that
//! drains to it. The furthest node that matters is therefore one path down and another path up. A
//! path has at most `max_path_steps + 1` steps, so the halo is twice that, and a few nodes more for
//! the headings of stations.

use super::forest::Site;
use super::loader::TileLoader;
use super::tile::Tile;
use super::trunk_network::{Layout, Profiles, TrunkNetwork};
use super::window::Window;
use super::{Model, maps, signed_fraction, valley_floors};
use crate::flow_lattice::{FlowLattice, STAY};
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::Seed;

/// How far a station may lie from its node along each axis, in cells. Tuned by eye.
const JITTER: f32 = 0.3;

/// The nodes of the forest that a tile reads on each side.
pub(super) fn halo(model: &Model) -> i64 {
    2 * model.max_path_steps + 6
}

pub(super) fn tile(loader: &mut TileLoader<'_>, index: [i64; 2]) -> Tile {
    let (model, core) = (loader.model, Window::tile(index));
    let (window, cell) = (core.padded(halo(model)), model.cell(model.coarsest));
    let lattice = window.lattice(cell);
    let (mut heights, mut steps) = (vec![0.0; window.len()], vec![STAY; window.len()]);
    let keep_land = model.params.keep_land;
    let mut sites = vec![Site::default(); if keep_land { window.len() } else { 0 }];
    for index in window.tiles() {
        let forest = loader.forest(index);
        window.copy(&mut heights, Window::tile(index), &forest.base);
        window.copy(&mut steps, Window::tile(index), &forest.steps);
        if keep_land {
            window.copy(&mut sites, Window::tile(index), &forest.sites);
        }
    }
    let base = match keep_land {
        true => model.base_on(model.coarsest, core),
        false => window.crop(&heights, core),
    };
    let may_rise = |node: usize| sites.get(node).is_none_or(|site| site.is_source);
    let mut profiles = Profiles {
        uncut: keep_land.then(|| heights.clone()),
        heights,
        areas: vec![1.0; window.len()],
        rain: maps::rainfall(model, model.coarsest, window),
        sources: (0..window.len()).map(|node| may_rise(node).into()).collect(),
    };
    let order = topological_order(window, &lattice, &steps);
    let links = order.iter().map(|&n| (n as usize, lattice.follow(n as usize, steps[n as usize])));
    profiles.carve(&model.params, (model.sea, cell), links);
    drop(order);

    let (heights, seed) = (&profiles.heights, model.seed.named("trunks"));
    let layout =
        OnPlane { window, lattice, steps: &steps, sites: &sites, heights, sea: model.sea, seed };
    let (network, mut tile) =
        (TrunkNetwork { model, profiles: &profiles, layout }, Tile::new(core, base));
    tile.heights = if keep_land { tile.base.clone() } else { window.crop(heights, core) };
    for node in window.inner(2 * model.max_path_steps as usize + 5) {
        if core.holds(network.layout.position(node), cell) {
            if let (Some(lake), Some(own)) = (network.lake(node), core.node(window.place(node))) {
                let around = network.layout.donors(node).map(|donor| heights[donor]);
                if !keep_land {
                    tile.heights[own] = lake.bed_height(around.sum::<f32>() / 8.0, 1.0);
                }
                tile.lakes.push(lake);
            }
            tile.reaches.extend(network.reach(node));
        }
    }
    if keep_land {
        valley_floors::find_crossings(model, model.coarsest, &mut tile.reaches);
    }
    tile.compacted()
}

/// A window of the forest.
struct OnPlane<'a> {
    window: Window,
    lattice: FlowLattice,
    steps: &'a [u8],
    /// It is empty unless the land is kept.
    sites: &'a [Site],
    heights: &'a [f32],
    sea: f32,
    seed: Seed,
}

impl Layout for OnPlane<'_> {
    fn position(&self, node: usize) -> [f64; 2] {
        let (cell, is_outlet) = (self.lattice.spacing[0], self.steps[node] == STAY);
        let at = self.window.position(node, cell);
        if let Some(Site { offset, .. }) = self.sites.get(node) {
            let is_sink = is_outlet && self.heights[node] > self.sea;
            return [0, 1].map(|a| at[a] + if is_sink { 0.0 } else { f64::from(offset[a]) * cell });
        }
        let (hash, jitter) = (self.hash(node), if is_outlet { 0.0 } else { JITTER });
        [0, 1].map(|a| at[a] + f64::from(signed_fraction(hash, a as u32) * jitter) * cell)
    }

    fn receiver(&self, node: usize) -> usize {
        self.lattice.follow(node, self.steps[node])
    }

    fn donors(&self, node: usize) -> impl Iterator<Item = usize> {
        let around = (0..8).map(move |step| (step, self.lattice.follow(node, step)));
        around.filter(|&(step, other)| self.steps[other] == 7 - step).map(|(_, other)| other)
    }

    fn hash(&self, node: usize) -> Seed {
        self.seed.at_cell(self.window.place(node))
    }
}

/// The nodes that have a receiver, each before it.
fn topological_order(window: Window, lattice: &FlowLattice, steps: &[u8]) -> Vec<u32> {
    let mut waiting = vec![1_u8; window.len()];
    window.inner(1).for_each(|node| waiting[node] = 0);
    let flows = |node: &usize| steps[*node] != STAY;
    window.inner(1).filter(flows).for_each(|node| waiting[lattice.follow(node, steps[node])] += 1);
    let mut order = Vec::with_capacity(window.len());
    for mut node in window.inner(1) {
        while waiting[node] == 0 && flows(&node) {
            order.push(node as u32);
            waiting[node] = u8::MAX;
            node = lattice.follow(node, steps[node]);
            waiting[node] -= 1;
        }
    }
    order
}
