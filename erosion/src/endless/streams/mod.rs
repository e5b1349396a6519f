//! Finishes a tile of any level but the coarsest.
//!
//! It `blend`s the four squares of relief that cover the tile, and lays the `floodplain`s of the rivers
//! that it inherits. Then it finds the `network` of new streams, and gives them `stations`.
//!
//! Water takes the steepest descent over the blended ground. A node counts towards a stream only if
//! its water reaches an inherited river, a lake or the sea within [`MAX_STREAM_STEPS`]. So every
//! new stream runs downhill and ends in water, and all that decides it lies within the halo.

mod blend;
mod floodplain;
mod network;
mod stations;

use super::lakes::NO_WATER;
use super::loader::TileLoader;
use super::meander_scars::Scar;
use super::reach::Reach;
use super::relief::BLEND;
use super::tile::Tile;
use super::window::{TILE, Window};
use super::{mouths, pools, territory, valley_floors};
use alloc::vec::Vec;
use blend::Blended;
use network::Streams;
use stations::Stations;

/// The most steps from a node to water. Derived: it is the most whose halo four squares of relief
/// cover, as asserted below.
const MAX_STREAM_STEPS: u8 = 22;
/// A whole stream, and the six further nodes that set the steps and headings at its ends.
pub(super) const HALO: i64 = MAX_STREAM_STEPS as i64 + 6;
const _: () = assert!(HALO <= TILE / 2 - BLEND, "four squares of relief must cover the halo");
/// New streams within this many cells of a tile keep its pools away. Derived: a rim, and the clearance.
const NEAR_POOLS: usize = 1 + pools::CLEARANCE;

pub(super) fn tile(loader: &mut TileLoader<'_>, level: i32, index: [i64; 2]) -> Tile {
    let (model, core) = (loader.model, Window::tile(index));
    let (window, cell) = (core.padded(HALO), model.cell(level));
    let Blended { base, mut heights, pools } = blend::blend(loader, level, index, window);
    let parent = Tile::inherit(loader, level, window);
    pools::keep_from_sea(model, window, &pools, &mut heights);

    let mut tile = Tile::new(core, base);
    tile.heights = window.crop(&heights, core);
    let upsample = |coarse: &[f32]| core.upsample(&window.parent().crop(coarse, core.parent()));
    tile.floors = upsample(&parent.floors);
    tile.wetness = upsample(&parent.wetness);
    tile.terraces = upsample(&parent.terraces);
    tile.lakes.clone_from(&parent.lakes);
    let new_scars = parent.reaches.iter().filter_map(|reach| Scar::beside(model, level, reach));
    let scars = parent.scars.iter().copied().chain(new_scars);
    tile.scars.extend(scars.filter(|scar| core.is_near(scar.centre, scar.extent(), cell)));
    for reach in &parent.reaches {
        floodplain::add(model, &parent, reach, core, cell, &mut tile);
    }
    let border = territory::clearances(model, level, window);
    if !border.is_empty() {
        territory::fade(&mut tile, &window.crop(&border, core));
    }
    let is_owned = |reach: &Reach| core.holds(reach.upper.position, cell);
    if model.params.deltas {
        let is_near =
            |reach: &Reach| core.is_near(reach.upper.position, mouths::REACH * cell as f32, cell);
        tile.reaches.extend(parent.reaches.iter().copied().filter(is_near));
        mouths::shape(model, level, window, &heights, &mut tile.reaches);
        tile.reaches.retain(is_owned);
    } else {
        tile.reaches.extend(parent.reaches.iter().copied().filter(is_owned));
    }

    // A stream that is born on the finest level has no later level to deepen its valley, so it is
    // needed only if it holds water. `largest` is a generous estimate of what one can drain: half
    // of the square that lies within the most steps of its mouth.
    let largest =
        2.0 * f64::from(MAX_STREAM_STEPS + 1) * f64::from(MAX_STREAM_STEPS + 1) * cell * cell;
    let has_streams = level > 0 || largest >= model.params.river_catchment;
    let mut flooded = Vec::new();
    if has_streams || !pools.is_empty() {
        let streams = Streams::trace(model, level, window, &parent, [&heights, &pools, &border]);
        let mut surfaces = Vec::new();
        if has_streams {
            let mut stations = Stations::new(&streams);
            let near = window.inner(HALO as usize - 1).filter(|&node| streams.is_stream(node));
            tile.reaches.extend(near.map(|node| stations.reach(node)).filter(is_owned));
            let near = window
                .inner(HALO as usize - NEAR_POOLS)
                .filter(|&node| !pools.is_empty() && streams.is_stream(node));
            surfaces.extend(near.map(|node| (node, stations.reach(node).upper.surface)));
        }
        flooded = streams.drown_valleys(&surfaces);
    }
    if model.params.lakes > 0.0 {
        add_pools(&mut tile, core, cell, &flooded, heights);
    }
    if model.params.keep_land && level > 0 {
        valley_floors::find_crossings(model, level, &mut tile.reaches);
    }
    tile.compacted()
}

/// Gives a tile its pools and their rims. `flooded` and `heights` cover its halo too.
fn add_pools(tile: &mut Tile, core: Window, cell: f64, flooded: &[f32], mut heights: Vec<f32>) {
    let window = core.padded(HALO);
    for reach in &mut tile.reaches {
        reach.in_pool = [reach.upper, reach.lower].map(|end| {
            window.nearest(end.position, cell).and_then(|node| flooded.get(node))
                == Some(&end.surface)
        });
        reach.in_pool[1] |= reach.enters_pool;
    }
    if flooded.is_empty() {
        return;
    }
    pools::contain(window, flooded, &mut heights);
    tile.heights = window.crop(&heights, core);
    tile.pools = pools::or_empty(window.crop(flooded, core));
    // Silt hides the base's finer relief on a bed, which would otherwise break the surface.
    let open = window.crop(&pools::open_water(window, flooded, 1), core);
    for (floor, _) in tile.floors.iter_mut().zip(open).filter(|&(_, pool)| pool > NO_WATER) {
        *floor = 1.0;
    }
}
