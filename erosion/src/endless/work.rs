//! One call's access to tiles.
//!
//! Neighbouring tiles share most of their ancestors. A call therefore holds those that it has met,
//! or with a small cache its work would grow exponentially with the number of levels.

use super::Model;
use super::cache::{Cache, Entry, Key, Stage};
use super::forest::Forest;
use super::relief::Relief;
use super::sheet::Sheet;
use super::tile::Tile;
use super::{streams, trunks};
use alloc::collections::BTreeMap;
use alloc::sync::Arc;

/// Past this many bytes, a call lets go of its tiles before it starts on another sheet.
const MOST_HELD: usize = 32 << 20;
/// What an entry costs in the maps and in counts of references.
const OVERHEAD: usize = 256;

pub(super) trait Stored: Send + Sync + 'static {
    /// The bytes that it has on the heap.
    fn bytes(&self) -> usize;
}

pub(super) struct Work<'a> {
    pub(super) model: &'a Model,
    cache: &'a Cache,
    held: BTreeMap<Key, Entry>,
    bytes: usize,
}

impl<'a> Work<'a> {
    pub(super) fn new(model: &'a Model, cache: &'a Cache) -> Self {
        Self { model, cache, held: BTreeMap::new(), bytes: 0 }
    }

    pub(super) fn forest(&mut self, index: [i64; 2]) -> Arc<Forest> {
        self.fetch(Stage::Forest, self.model.top, index, |work| Forest::grow(work.model, index))
    }

    pub(super) fn relief(&mut self, level: i32, index: [i64; 2]) -> Arc<Relief> {
        self.fetch(Stage::Relief, level, index, |work| Relief::erode(work, level, index))
    }

    pub(super) fn tile(&mut self, level: i32, index: [i64; 2]) -> Arc<Tile> {
        self.fetch(Stage::Tile, level, index, |work| match level == work.model.top {
            true => trunks::tile(work, index),
            false => streams::tile(work, level, index),
        })
    }

    pub(super) fn sheet(&mut self, level: i32, index: [i64; 2]) -> Arc<Sheet> {
        if self.bytes > MOST_HELD {
            (self.held, self.bytes) = (BTreeMap::new(), 0);
        }
        self.fetch(Stage::Sheet, level, index, |work| Sheet::new(work, level, index))
    }

    fn fetch<T: Stored>(
        &mut self,
        stage: Stage,
        level: i32,
        index: [i64; 2],
        make: impl FnOnce(&mut Self) -> T,
    ) -> Arc<T> {
        let key = Key { index, level, stage, owner: self.model.owner };
        let entry = if let Some(entry) = self.held.get(&key) {
            entry.clone()
        } else if let Some((entry, bytes)) = self.cache.get(&key) {
            // Nothing is made from a sheet, and not holding it keeps a warm call from allocating.
            if stage != Stage::Sheet {
                self.hold(key, &entry, bytes);
            }
            entry
        } else {
            let made = make(self);
            let bytes = made.bytes() + size_of::<T>() + OVERHEAD;
            let entry: Entry = Arc::new(made);
            self.hold(key, &entry, bytes);
            self.cache.put(key, entry.clone(), bytes);
            entry
        };
        entry.downcast().expect("each stage has one type")
    }

    fn hold(&mut self, key: Key, entry: &Entry, bytes: usize) {
        self.held.insert(key, entry.clone());
        self.bytes += bytes;
    }
}
