//! Rebuilding chunks whose ground has changed, in rounds.
//!
//! Two chunks fit only if they were built from the same ground. So all that a selection shows is
//! from before an edit, until all of it can be from after: whatever is built meanwhile is set aside,
//! and one update swaps it all in. Hidden parents are part of the round, so a merge still never waits.
//!
//! A round waits only for the chunks that were held when it began. It therefore ends, however the
//! viewers move.

use crate::forest::{Rebuild, Stage};
use crate::selection::Queued;
use crate::{Changes, NodeId, Selection};

/// The build orders of chunks that are let ahead of a round, and of the round's own. Missing roots
/// are below zero, and all other builds are above both.
pub(crate) const AHEAD_OF_ROUND: f64 = 0.0;
const IN_ROUND: f64 = f64::MIN_POSITIVE;

/// How many new chunks are let ahead of each round, so that detail still follows a player who never
/// stops editing. Chosen: it is two splits.
const LET_AHEAD: usize = 8;

impl Selection {
    /// Begins a round of rebuilding, after an edit. `is_stale` is asked once about each chunk that is
    /// held, and says whether the edit changed it. If so, cancel any build of it that is under way.
    ///
    /// Stale chunks are [`pending`](Self::pending) at once, and the next update lists them in
    /// [`Changes::build`]. From now on, build everything from the edited ground and report it as
    /// usual. While the selection [`is_rebuilding`](Self::is_rebuilding), set aside what you build and
    /// go on drawing the old chunks. Once no stale chunk is left, one update lists all that was set
    /// aside in [`Changes::replaced`], so there is never a hole or a crack.
    ///
    /// Calling this during a round makes that round longer. So that a brush which is dragged shows
    /// before it stops, save up its edits until the round has ended.
    ///
    /// A stale chunk that has [`failed`](Self::failed) holds up its round until it is retried, dropped
    /// or stale again.
    ///
    /// ```
    /// # use cuesta_quadtree_lod::{*, noise::Interval};
    /// # let level = Interval::new(0.0, 0.0);
    /// # let tree = RegularTreeParams::default().build(Shape::Square { size: 64.0 }, level)?;
    /// # let (mut selection, mut changes) = (SelectionParams::default().build()?, Changes::new());
    /// # let camera = Viewer::new([0.0; 3])?;
    /// # while !selection.is_settled() {
    /// #     selection.update(&tree, &[camera], &mut changes)?;
    /// #     changes.build().iter().for_each(|&id| _ = selection.ready(id, level));
    /// # }
    /// // A pit in the north-west corner, which the root and one of its children show.
    /// selection.invalidate(|id| id.index() == [0, 0]);
    /// selection.update(&tree, &[camera], &mut changes)?;
    /// for &id in changes.build() {
    ///     selection.ready(id, Interval::new(-20.0, 0.0));
    /// }
    /// selection.update(&tree, &[camera], &mut changes)?;
    /// assert_eq!(changes.replaced().len(), 2);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn invalidate(&mut self, mut is_stale: impl FnMut(NodeId) -> bool) {
        let was_rebuilding = self.is_rebuilding;
        for slot in self.forest.held_mut().filter(|slot| is_stale(slot.id)) {
            (slot.rebuild, slot.requested, self.is_rebuilding) = (Rebuild::Stale, false, true);
            if slot.stage == Stage::Failed {
                slot.stage = Stage::Building;
            }
        }
        let Self { forest, queue, .. } = self;
        queue.retain(|queued| forest[queued.key].rebuild != Rebuild::Stale);
        if self.is_rebuilding && !was_rebuilding {
            let mut room = LET_AHEAD;
            for queued in queue.iter_mut().filter(|queued| queued.build_order >= AHEAD_OF_ROUND) {
                let slot = &mut forest[queued.key];
                if room > 0 && slot.is_awaited() {
                    (slot.is_ahead, queued.build_order, room) = (true, AHEAD_OF_ROUND, room - 1);
                }
            }
        }
        self.enqueue_stale();
        self.sort_queue();
    }

    /// Whether a round that [`invalidate`](Self::invalidate) began is under way.
    pub fn is_rebuilding(&self) -> bool {
        self.is_rebuilding
    }

    pub(crate) fn enqueue_stale(&mut self) {
        if self.is_rebuilding {
            let stale = self.forest.held().filter(|(_, slot)| slot.rebuild == Rebuild::Stale);
            self.queue.extend(stale.map(|(key, slot)| Queued {
                build_order: IN_ROUND,
                id: slot.id,
                key,
            }));
        }
    }

    pub(crate) fn can_end_round(&self) -> bool {
        let holds_up = |rebuild| matches!(rebuild, Rebuild::Stale | Rebuild::Failed);
        self.is_rebuilding && !self.forest.held().any(|(_, slot)| holds_up(slot.rebuild))
    }

    /// Swaps in all that was set aside.
    pub(crate) fn end_round(&mut self, changes: &mut Changes) {
        self.is_rebuilding = false;
        for slot in self.forest.held_mut() {
            if let Rebuild::SetAside(heights) = core::mem::replace(&mut slot.rebuild, Rebuild::No) {
                slot.accept(heights);
                changes.replaced.push(slot.id);
            }
        }
        changes.replaced.sort_unstable();
    }
}
