//! Gets tiles for one call: from those that it holds, from the cache, or by making them.
//!
//! On a miss it first lists the missing tiles, back to those that the cache has. Then it works in
//! rounds. Each round makes, on all cores, the tiles whose inputs are in hand and that no other
//! thread has claimed. It waits only after a round in which it got none.
//!
//! Neighbouring tiles share most of their ancestors. If a small cache dropped those, the work would
//! grow exponentially with the number of levels. So a call holds every tile that it has met.

use super::cache::{Cache, Entry, Key, OVERHEAD, Stage};
use super::claim::Turn;
use super::forest::{Base, DrainageForest};
use super::relief::Relief;
use super::tile::Tile;
use super::view_tile::ViewTile;
use super::{Model, inputs, streams, trunks};
use crate::threads;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering};
use cuesta_heightfield::Context;
use cuesta_noise_core::Error;

/// Past this many bytes, a call lets go of its tiles before it starts on another view tile.
const MOST_HELD: usize = 32 << 20;

pub(super) trait HeapSize: Send + Sync + 'static {
    /// The bytes that it has on the heap.
    fn bytes(&self) -> usize;
}

/// A tile of any stage, and all the bytes that it takes.
pub(super) type Weighed = (Entry, usize);

pub(super) struct TileLoader<'a> {
    pub(super) model: &'a Model,
    cache: &'a Cache,
    held: BTreeMap<Key, Weighed>,
    bytes: usize,
}

/// A tile that is missing, and those that it is made from.
struct Job {
    key: Key,
    inputs: Vec<Key>,
}

impl<'a> TileLoader<'a> {
    pub(super) fn new(model: &'a Model, cache: &'a Cache) -> Self {
        Self { model, cache, held: BTreeMap::new(), bytes: 0 }
    }

    pub(super) fn base(&mut self, index: [i64; 2]) -> Arc<Base> {
        self.fetch(Stage::Base, self.model.coarsest, index)
    }

    pub(super) fn forest(&mut self, index: [i64; 2]) -> Arc<DrainageForest> {
        self.fetch(Stage::Forest, self.model.coarsest, index)
    }

    pub(super) fn relief(&mut self, level: i32, index: [i64; 2]) -> Arc<Relief> {
        self.fetch(Stage::Relief, level, index)
    }

    pub(super) fn tile(&mut self, level: i32, index: [i64; 2]) -> Arc<Tile> {
        self.fetch(Stage::Tile, level, index)
    }

    pub(super) fn view_tile(&mut self, level: i32, index: [i64; 2]) -> Arc<ViewTile> {
        self.fetch(Stage::ViewTile, level, index)
    }

    fn fetch<T: HeapSize>(&mut self, stage: Stage, level: i32, index: [i64; 2]) -> Arc<T> {
        let key = Key { index, level, stage, owner: self.model.owner };
        // Not holding what the cache has keeps a warm call from allocating.
        let found = self.held.get(&key).cloned().or_else(|| self.cache.get(&key));
        let (entry, _) = found.unwrap_or_else(|| {
            self.load(&[key], &Context::new()).expect("nothing can cancel it").swap_remove(0)
        });
        entry.downcast().expect("each stage has one type")
    }

    /// The tiles of `keys`. It reports to `cx` before each tile that it makes, of any stage.
    pub(super) fn load(&mut self, keys: &[Key], cx: &Context<'_>) -> Result<Vec<Weighed>, Error> {
        if self.bytes > MOST_HELD {
            (self.held, self.bytes) = (BTreeMap::new(), 0);
        }
        let (mut jobs, mut listed) = (Vec::new(), BTreeSet::new());
        keys.iter().for_each(|&key| self.list_missing(key, &mut jobs, &mut listed));
        let (total, mut naps) = (jobs.len(), 0);
        let is_new_ground = jobs.iter().any(|job| job.key.stage == Stage::Tile);
        while !jobs.is_empty() {
            let is_ready = |job: &&Job| job.inputs.iter().all(|key| self.held.contains_key(key));
            let ready: Vec<&Job> = jobs.iter().filter(is_ready).collect();
            let done = AtomicUsize::new(total - jobs.len());
            let outcomes = threads::map(ready.len(), |number| {
                let turn = self.cache.try_claim(ready[number].key);
                if !matches!(turn, Turn::Wait) {
                    cx.report(done.fetch_add(1, Ordering::Relaxed) as f32 / total as f32)?;
                }
                Ok(self.take_turn(ready[number], turn))
            });
            let mut outcomes: Vec<_> = outcomes.into_iter().collect::<Result<_, Error>>()?;
            if outcomes.iter().all(Option::is_none) {
                outcomes[0] =
                    self.take_turn(ready[0], self.cache.wait(ready[0].key, &mut naps, cx)?);
            }
            if outcomes[0].is_some() {
                naps = 0;
            }
            for (job, tile) in ready.iter().zip(outcomes) {
                tile.into_iter().for_each(|tile| self.hold(job.key, tile));
            }
            jobs.retain(|job| !self.held.contains_key(&job.key));
            // Only forests read tiles of the base, and one that is lost can be sampled again with
            // no other tile. So they are let go once the forests are made.
            if jobs.iter().all(|job| job.key.stage != Stage::Forest) {
                self.release(Stage::Base);
            }
        }
        if is_new_ground {
            self.renew_ancestors(keys);
        }
        Ok(keys.iter().map(|key| self.held[key].clone()).collect())
    }

    /// A coarse tile is seldom read, so by age alone it would be dropped first. Yet a traveller
    /// will need it again, and making it again may take all the coarser ones too. So each new tile
    /// counts as a use of its ancestors. The exception is a square of relief whose four tiles are
    /// all cached. Nothing else reads it, so it is marked as the first to go.
    fn renew_ancestors(&self, keys: &[Key]) {
        let ancestors = inputs::ancestors(self.model, keys);
        self.cache.with(|store| {
            for key in ancestors.iter().chain(keys) {
                let users = inputs::users_of_relief(*key);
                if key.stage == Stage::Relief && users.iter().all(|user| store.contains(user)) {
                    store.retire(key);
                } else {
                    store.touch(key);
                }
            }
        });
    }

    /// Holds a tile if the cache has it. Otherwise it adds a job for it, after those for its inputs.
    fn list_missing(&mut self, key: Key, jobs: &mut Vec<Job>, listed: &mut BTreeSet<Key>) {
        if self.held.contains_key(&key) || !listed.insert(key) {
            return;
        }
        if let Some(tile) = self.cache.get(&key) {
            return self.hold(key, tile);
        }
        let inputs = inputs::of(self.model, key);
        inputs.iter().for_each(|&input| self.list_missing(input, jobs, listed));
        jobs.push(Job { key, inputs });
    }

    /// The job's tile, unless another thread is making it.
    fn take_turn(&self, job: &Job, turn: Turn<'_>) -> Option<Weighed> {
        match turn {
            Turn::Cached(entry, bytes) => Some((entry, bytes)),
            Turn::Wait => None,
            Turn::Make(claim) => {
                let (entry, bytes) = self.make(job);
                claim.fulfil(entry.clone(), bytes);
                Some((entry, bytes))
            }
        }
    }

    fn make(&self, job: &Job) -> Weighed {
        let Key { stage, level, index, .. } = job.key;
        let held = job.inputs.iter().map(|key| (*key, self.held[key].clone())).collect();
        let inputs = &mut Self { held, bytes: 0, ..*self };
        let tile = match stage {
            Stage::Base => weigh(Base::sample(self.model, index)),
            Stage::Forest => weigh(DrainageForest::grow(inputs, index)),
            Stage::Relief => weigh(Relief::erode(inputs, level, index)),
            Stage::Tile => {
                let tile = match &self.model.territory {
                    _ if level < self.model.coarsest => streams::tile(inputs, level, index),
                    Some(territory) => territory.tile(self.model, index),
                    None => trunks::tile(inputs, index),
                };
                weigh(self.model.drawn.apply(self.model, level, index, tile))
            }
            Stage::ViewTile => weigh(ViewTile::new(inputs, level, index)),
            Stage::Shelved => unreachable!("a shelf makes its own tiles"),
        };
        debug_assert_eq!(inputs.bytes, 0, "`inputs::of` must list every tile that is read");
        tile
    }

    fn hold(&mut self, key: Key, tile: Weighed) {
        self.bytes += tile.1;
        self.held.insert(key, tile);
    }

    fn release(&mut self, stage: Stage) {
        let released = self.held.extract_if(.., |key, _| key.stage == stage);
        self.bytes -= released.map(|(_, (_, bytes))| bytes).sum::<usize>();
    }
}

fn weigh<T: HeapSize>(tile: T) -> Weighed {
    let bytes = tile.bytes() + size_of::<T>() + OVERHEAD;
    (Arc::new(tile), bytes)
}
