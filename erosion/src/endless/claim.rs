//! How threads that need the same tile make it once.
//!
//! A thread claims a tile in the cache before it makes it. Another that finds the claim turns to
//! the other tiles that it needs, and waits only when none is left.
//!
//! # Why there is no deadlock
//!
//! Making a tile runs the caller's code: the base, or a shelf's agents. That code may wait for a
//! thread pool, whose workers may have taken up jobs that need this very tile. No order of claims
//! can rule out such a cycle, since part of it is hidden in the pool. So a claim is only advice:
//!
//! 1. The cache's lock is held only to change its maps, never while making a tile or waiting.
//! 2. Every wait is bounded. A thread that runs out of [`patience`] makes the tile itself. Both
//!    copies have the same bits, so it does not matter which is kept.
//! 3. A waiter needs nothing from the maker. If that panics or is cancelled, its [`Claim`] is
//!    dropped. If the cache is too small to keep the tile, the claim ends all the same. Either way
//!    the next thread to look claims the tile afresh.
//!
//! So every call ends, whatever other threads do. Two more rules keep the second from being needed
//! in ordinary use, where it would waste time:
//!
//! 4. A tile of a landscape is claimed only once all its inputs are in hand. So its maker waits for
//!    no other tile of that landscape.
//! 5. A thread that has a claim waits only for the tiles of an earlier owner, which its own tile may
//!    be made from. To need any other, it must have stolen a job on top of its unfinished tile, and
//!    then it makes that other at once. So waits lead to ever earlier owners, and form no cycle.
//!
//! A waiter polls the cache, which works behind any lock, and lets it see a cancellation at once.

use super::cache::{Cache, Entry, Key};
use cuesta_heightfield::Context;
use cuesta_noise_core::Error;
#[cfg(feature = "std")]
pub(super) use std::thread::ThreadId;

/// Without `std`, threads cannot be told apart.
#[cfg(not(feature = "std"))]
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ThreadId;

/// How often a waiting thread looks at the cache, in times a second. The sleep between two looks is
/// a nap, and is a small part of the time that a tile takes.
const NAPS_A_SECOND: u32 = 4000;

/// What a thread that needs a tile is to do.
pub(super) enum Turn<'a> {
    /// Use this one, of so many bytes.
    Cached(Entry, usize),
    Make(Claim<'a>),
    /// Another thread is making it.
    Wait,
}

/// A tile that this thread is to make. Dropping it leaves the tile to others.
pub(super) struct Claim<'a> {
    cache: &'a Cache,
    key: Key,
    /// Whether the store knows of it. A thread that makes a second copy leaves the first claim be.
    is_listed: bool,
}

impl Cache {
    /// Finds a tile or claims it, without waiting.
    pub(super) fn try_claim(&self, key: Key) -> Turn<'_> {
        let claim = |is_listed| Turn::Make(Claim { cache: self, key, is_listed });
        if self.capacity() == 0 {
            return claim(false);
        }
        let thread = current_thread();
        let turn = self.with(|store| match store.get(&key) {
            Some((entry, bytes)) => Turn::Cached(entry, bytes),
            None if store.claims.contains_key(&key) => Turn::Wait,
            None => {
                store.claims.insert(key, thread);
                claim(true)
            }
        });
        turn.unwrap_or_else(|| claim(false))
    }

    /// As [`Cache::try_claim`], but it first waits a moment, and gives [`Turn::Make`] once waiting
    /// is unwise. `naps` counts the moments spent on this tile.
    pub(super) fn wait(
        &self,
        key: Key,
        naps: &mut u32,
        cx: &Context<'_>,
    ) -> Result<Turn<'_>, Error> {
        cx.fork().report(0.0)?;
        let may_wait = *naps < patience() && !self.has_unfinished_tile(key.owner);
        if may_wait {
            *naps += 1;
            nap();
        }
        Ok(match self.try_claim(key) {
            Turn::Wait if !may_wait => Turn::Make(Claim { cache: self, key, is_listed: false }),
            turn => turn,
        })
    }

    /// Whether this thread has a claim on a tile of `owner`, or of an earlier one.
    fn has_unfinished_tile(&self, owner: usize) -> bool {
        let thread = current_thread();
        let is_ours = |(key, maker): (&Key, &ThreadId)| *maker == thread && key.owner <= owner;
        self.with(|store| store.claims.iter().any(is_ours)) == Some(true)
    }
}

impl Claim<'_> {
    /// Offers the cache the finished tile, and then ends the claim.
    pub(super) fn fulfil(self, entry: Entry, bytes: usize) {
        self.cache.put(self.key, entry, bytes);
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        if self.is_listed {
            self.cache.with(|store| store.claims.remove(&self.key));
        }
    }
}

/// The most naps that a thread spends on one tile. A landscape's tile takes a few milliseconds, and
/// a shelf's some hundreds. A worker of the pool gives up sooner, since the maker may be waiting for it.
fn patience() -> u32 {
    #[cfg(feature = "rayon")]
    if rayon::current_thread_index().is_some() {
        return NAPS_A_SECOND / 4;
    }
    if cfg!(feature = "std") { 2 * NAPS_A_SECOND } else { 0 }
}

fn nap() {
    #[cfg(feature = "std")]
    std::thread::sleep(core::time::Duration::from_secs(1) / NAPS_A_SECOND);
}

fn current_thread() -> ThreadId {
    #[cfg(feature = "std")]
    return std::thread::current().id();
    #[cfg(not(feature = "std"))]
    ThreadId
}
