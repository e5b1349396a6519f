//! Fits drawn rivers and lakes into the generated ones.
//!
//! It is done once, when the landscape is built, by editing the `network` of one middling level. Coarser levels never
//! learn of it, so the rest of the world stays as it was. Finer ones inherit drawn reaches like any others: they
//! erode the land towards them, end new streams on them, and bend nothing across them.
//!
//! 1. Each lake becomes a ring of level reaches just inside its shore, and each river a chain of short ones (`placing`).
//! 2. Generated reaches that are in the way are removed. What flowed into those is joined to the drawn water, and what
//!    they fed starts again as a brook.
//! 3. Water that is left with nowhere to go, such as a drawn river's on dry land, gets a `diversion` to lower water.
//! 4. Where a river lies far below the ground or above it, that level gets `valleys` and fills with sloping sides.
//!
//! The edited tiles' reaches are kept, and replace the generated ones whenever such a tile is made. `reading` gives
//! each lake its exact shore and bed.

mod diversion;
mod network;
mod placing;
mod reading;
mod valleys;

pub(super) use placing::lay_out;
pub(super) use reading::{NearBasins, ShoreDistances};

use super::reach::{Origin, Reach};
use super::tile::Tile;
use super::window::Window;
use super::{Cache, EndlessRivers, Model};
use crate::DrawnWaters;
use crate::drawn::Basin;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use cuesta_heightfield::Context;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::min;
use network::Network;
use valleys::Valleys;

/// The level that is edited. On a finer one, a deep valley would have no room for gullies on its sides. On a coarser
/// one, a small river would change the land for miles. Tuned by eye.
pub(super) const LEVEL: i32 = 3;
/// The bytes of the cache that is used while the network is edited. It affects only speed.
const CACHE_BYTES: usize = 64 << 20;

/// All that drawn waters have changed in a landscape.
#[derive(Default)]
pub(super) struct Drawn {
    pub(super) level: i32,
    /// The reaches of each tile of that level that has been edited.
    tiles: BTreeMap<[i64; 2], Vec<Reach>>,
    /// The centres of the closed lakes that were in the way.
    dried: Vec<[f64; 2]>,
    valleys: Valleys,
    pub(super) lakes: Vec<PlacedLake>,
    pub(super) warnings: Vec<String>,
}

pub(super) struct PlacedLake {
    pub(super) basin: Basin,
    /// Where a river leaves it, unless it is closed.
    pub(super) outlet: Option<[f64; 2]>,
}

impl Drawn {
    /// What `waters` change in `model`, which has none yet. It checks `cx` between them.
    pub(super) fn new(
        model: &Model,
        waters: &DrawnWaters,
        cx: &Context<'_>,
    ) -> Result<Self, Error> {
        let Some(name) = waters.first_name() else { return Ok(Self::default()) };
        if !model.params.keep_land {
            let allowed = format_args!("true, since `{name}` is drawn on the land as it is given");
            return Err(Error::invalid("keep_land", false, allowed));
        }
        let cache = Cache::new(CACHE_BYTES);
        let mut network = Network::new(model, min(LEVEL, model.coarsest), &cache);
        placing::place(&mut network, waters, cx)?;
        Ok(network.finish())
    }

    /// Edits a tile that has just been made.
    pub(super) fn apply(&self, model: &Model, level: i32, index: [i64; 2], mut tile: Tile) -> Tile {
        if level == self.level {
            self.valleys.shape(model, level, index, &mut tile);
            tile.lakes.retain(|lake| !self.dried.contains(&lake.centre));
            if let Some(reaches) = self.tiles.get(&index) {
                tile.reaches.clone_from(reaches);
            }
        }
        tile
    }

    /// Adds the drawn rivers that start in `window` to a level that is coarser than the edited one. There they
    /// are only shown, and the generated rivers keep their old courses.
    pub(super) fn show(&self, model: &Model, level: i32, window: Window, out: &mut Vec<Reach>) {
        if level > self.level {
            let (cell, reaches) = (model.cell(level), self.tiles.values().flatten());
            out.extend(reaches.filter(|reach| {
                reach.origin == Origin::Drawn && window.holds(reach.upper.position, cell)
            }));
        }
    }

    /// The lake that has `[x, y, z]` on its surface.
    pub(super) fn lake_at(&self, [x, y, z]: [f64; 3]) -> Option<&PlacedLake> {
        self.lakes.iter().find(|it| f64::from(it.basin.level) == y && it.basin.covers([x, z]))
    }
}

impl EndlessRivers {
    /// What is wrong with the [drawn waters](super::RiverMaps::drawn) on this land, such as a river that runs uphill.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.0.drawn.warnings.iter().map(String::as_str)
    }
}
