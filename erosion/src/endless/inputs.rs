//! Which tiles each tile is made from. That depends only on where it lies, so all the work that a
//! call needs can be listed before any is done.

use super::cache::{Key, Stage};
use super::relief::{self, Relief};
use super::tile::Tile;
use super::window::{TILE, Window};
use super::{Model, forest, streams, trunks};
use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::cmp::Reverse;
use cuesta_noise_core::math::max;

/// The tiles that the making of `key` reads.
pub(super) fn of(model: &Model, key: Key) -> Vec<Key> {
    let Key { index, level, owner, .. } = key;
    let tiles = |stage, level, window: Window| {
        window.tiles().map(move |index| Key { index, level, stage, owner })
    };
    let inherited = |window| tiles(Stage::Tile, level + 1, Tile::inherited(window));
    let core = Window::tile(index);
    match key.stage {
        Stage::Base | Stage::Shelved => Vec::new(),
        Stage::Forest => tiles(Stage::Base, level, core.padded(forest::halo(model))).collect(),
        Stage::Relief => inherited(Relief::window(index).padded(relief::HALO)).collect(),
        Stage::Tile if level == model.coarsest && model.territory.is_some() => Vec::new(),
        Stage::Tile if level == model.coarsest => {
            tiles(Stage::Forest, level, core.padded(trunks::halo(model))).collect()
        }
        // There is a square of relief on each corner.
        Stage::Tile => tiles(Stage::Relief, level, Window { side: core.side + 1, ..core })
            .chain(inherited(core.padded(streams::HALO)))
            .collect(),
        // View tiles lie half a tile apart, and with its margin each is as large as one.
        Stage::ViewTile => {
            let window = Window { origin: index.map(|i| i * TILE / 2), ..core };
            tiles(Stage::Tile, max(level, 0), window).collect()
        }
    }
}

/// All that `keys` are made from, however indirectly, from the coarsest level to the finest.
pub(super) fn ancestors(model: &Model, keys: &[Key]) -> Vec<Key> {
    let (mut found, mut waiting) = (BTreeSet::new(), keys.to_vec());
    while let Some(key) = waiting.pop() {
        waiting.extend(of(model, key).into_iter().filter(|&input| found.insert(input)));
    }
    let mut found: Vec<Key> = found.into_iter().collect();
    found.sort_by_key(|key| Reverse(key.level));
    found
}

/// The four tiles that are made from a square of relief.
pub(super) fn users_of_relief(relief: Key) -> [Key; 4] {
    let [x, z] = relief.index;
    [[x - 1, z - 1], [x, z - 1], [x - 1, z], [x, z]].map(|index| Key {
        index,
        stage: Stage::Tile,
        ..relief
    })
}
