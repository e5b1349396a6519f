//! Solves the smooth fields from which [`surface`](super::surface) shapes the ground.
//!
//! The nodes are about 100 km apart, which is wider than a trench or a coast. So the fields hold distances from such
//! things, which interpolate well, and leave their profiles to each point.

use super::atlas::Atlas;
use super::borders::Mosaic;
use super::continents::Continents;
use super::random::Pattern;
use super::sites::{Nearest, Nodes};
use super::threshold::quantile;
use super::{belts, ocean};
use alloc::vec;
use cuesta_noise_core::math::{lerp, max, ramp, sqrt};
use cuesta_noise_core::{Error, Seed};

// The index of each field. Lengths are in kilometres, and heights in metres.

/// The distance from the coast, negative at sea.
pub(super) const INLAND: usize = 0;
/// The width of the continental shelf.
pub(super) const SHELF: usize = 1;
/// How much noise frays the coast and roughens the land, around 1.
pub(super) const RUGGED: usize = 2;
/// The height of the land without its mountains.
pub(super) const LOWLAND: usize = 3;
/// Above zero, level beds stand as tablelands.
pub(super) const TABLELAND: usize = 4;
/// The height of the ocean's floor.
pub(super) const FLOOR: usize = 5;
/// The distance into a mountain belt, the height of its crests, and how young it is, from 0 to 1.
pub(super) const BELT: usize = 6;
pub(super) const CRESTS: usize = 7;
pub(super) const YOUTH: usize = 8;
/// The distance behind a trench, and how much of that trench and its arc to show, from 0 to 1.
pub(super) const BEHIND_TRENCH: usize = 9;
pub(super) const SUBDUCTION: usize = 10;
/// The signed distance from a rift, and how much of it to show, from 0 to 1.
pub(super) const FROM_RIFT: usize = 11;
pub(super) const RIFTING: usize = 12;
/// How near a hotspot's chain is, from 0 to 1.
pub(super) const HOTSPOT: usize = 13;
/// How much of the bedrock is bare shield and not sediment, from 0 to 1.
pub(super) const SHIELD: usize = 14;
/// One is unused, so that a node is a whole number of vectors.
pub(super) const FIELDS: usize = 16;

// These are tuned by eye, and against the heights of ETOPO1.

/// The noise of the broad swells and basins of the continents and the sea floor.
const SWELLS: Pattern = Pattern(3800.0, 4, 0.5);
/// The noises of rugged country, of wide shelves and of tablelands.
const PROVINCES: Pattern = Pattern(3000.0, 2, 0.6);
/// The share of the land that is plain, with no swell under it.
const PLAINS: f32 = 0.42;
/// The height of the highest swells, like that of southern Africa.
const SWELL_HEIGHT: f32 = 1000.0;
/// The height of a plain 1,000 km from the coast.
const PLAIN_HEIGHT: f32 = 190.0;
/// The range of the widths of shelves.
const SHELVES: [f32; 2] = [35.0, 400.0];

pub(super) fn solve(
    cells: usize,
    plates: u8,
    land: f32,
    seed: Seed,
) -> Result<Atlas<FIELDS>, Error> {
    let nodes = Nodes::new(cells);
    let mosaic = Mosaic::new(&nodes, plates, seed)?;
    let continents = Continents::new(&nodes, &mosaic.borders, land, seed)?;
    let mut fields = vec![[0.0; FIELDS]; nodes.positions.len()];
    add_interiors(&mut fields, &nodes, &continents.inland, seed)?;

    for (node, near) in fields.iter_mut().zip(&continents.near_subduction) {
        let [active, _, under] = near.values;
        node[BEHIND_TRENCH] = near.across;
        node[SUBDUCTION] = active * (1.0 - under) * beside_line(near, 0.0);
        // A trench leaves no room for a shelf, and keeps its coast straight.
        node[SHELF] = lerp(node[SHELF], SHELVES[0], node[SUBDUCTION]);
        node[RUGGED] = lerp(node[RUGGED], 0.75, node[SUBDUCTION]);
    }
    for (node, near) in fields.iter_mut().zip(belts::belts(&nodes, &continents, land, seed)?) {
        (node[BELT], [node[CRESTS], node[YOUTH]]) = (near.depth, near.values);
    }
    drop(continents);
    for (node, near) in fields.iter_mut().zip(ocean::ridges(&nodes, &mosaic)) {
        node[FLOOR] += ocean::floor(near);
        node[FROM_RIFT] = near.across;
        node[RIFTING] = near.values[1] * beside_line(&near, 150.0);
    }
    for (node, near) in fields.iter_mut().zip(ocean::hotspots(&nodes, &mosaic, seed)) {
        let swell = near.values[0] * ramp(-near.depth, ocean::SWELL_REACH, 0.0);
        node[FLOOR] += 700.0 * swell;
        node[LOWLAND] += 250.0 * swell;
        node[HOTSPOT] = near.values[0] * ramp(-near.depth, 200.0, 55.0);
    }
    Ok(Atlas { lattice: nodes.lattice, nodes: fields })
}

/// 1 beside a line, and 0 where its signed distance means nothing: far away, past its ends, and midway between two
/// lines. In the last two places the signed distance is much less than the true one, by more than `slack`.
fn beside_line<const N: usize>(near: &Nearest<N>, slack: f32) -> f32 {
    ramp(-near.depth, 750.0, 450.0) * ramp(-near.depth - near.across.abs() - slack, 230.0, 70.0)
}

/// Sets the fields that owe nothing to the borders.
fn add_interiors(
    fields: &mut [[f32; FIELDS]],
    nodes: &Nodes,
    inland: &[f32],
    seed: Seed,
) -> Result<(), Error> {
    let swells = SWELLS.at(seed.named("interiors"), &nodes.positions)?;
    let provinces = |name| PROVINCES.at(seed.named(name), &nodes.positions);
    let (rugged, shelves, beds) = (provinces("rugged")?, provinces("shelves")?, provinces("beds")?);
    let interior = nodes.lattice.inner_nodes().filter(|&node| inland[node] > 300.0);
    let plains = quantile(interior.map(|node| swells[node]), PLAINS);
    for (index, node) in fields.iter_mut().enumerate() {
        let swell = ramp(swells[index] - plains, -0.05, 0.6);
        let width = ramp(shelves[index] - swell, -0.5, 0.6);
        node[INLAND] = inland[index];
        node[SHELF] = lerp(SHELVES[0], SHELVES[1], width * width);
        node[RUGGED] = lerp(0.6, 1.6, ramp(rugged[index], -0.45, 0.5));
        node[LOWLAND] = PLAIN_HEIGHT * sqrt(max(inland[index], 0.0) / 1000.0 + 0.05)
            + SWELL_HEIGHT * swell * lerp(0.55, 1.0, ramp(inland[index], 0.0, 700.0));
        node[TABLELAND] = beds[index] + 0.55 * ramp(swell, 0.0, 0.5) - 0.62;
        node[SHIELD] = ramp(swell + 0.6 * rugged[index] - 0.5 * beds[index], 0.0, 0.5);
        node[FLOOR] = 700.0 * swells[index];
    }
    Ok(())
}
