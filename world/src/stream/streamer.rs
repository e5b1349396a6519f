//! Schedules the building of a world's patches, and keeps what the engine makes of them.

use super::job::{Job, Running};
use super::stale::StaleNodes;
use crate::Error;
use crate::edits::Edits;
use crate::lod::{Changes, Leaf, NodeId, Selection, SelectionParams, Viewer};
use crate::noise::Interval;
use crate::world::World;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

/// Keeps a world's patches round the cameras, and up to date with its edits. It starts no thread, and never builds or
/// waits.
///
/// `T` is the *payload*: whatever the engine makes of a patch, such as its buffers, an entity or a number. Each frame,
/// report the jobs that have finished, [`update`](Self::update), and start more jobs. They may finish in any order and
/// after any delay, and what is shown has no hole, overlap or crack.
///
/// ```
/// use cuesta::heightfield::Context;
/// use cuesta::lod::{SelectionParams, Viewer};
/// use cuesta::{ChunkParams, PatchBuffers, Recipe, StreamEvent, Streamer, World};
///
/// let world = World::new(&Recipe::preset("asteroid")?)?;
/// let mut streamer = Streamer::new(world, SelectionParams::default())?;
/// let (camera, mut cx) = (Viewer::new([0.0, 50_000.0, 0.0])?, Context::new());
/// while !streamer.is_settled() {
///     streamer.update(&[camera], |event| match event {
///         StreamEvent::Show(leaf, _patch) => println!("draw {:?}", leaf.id()),
///         StreamEvent::Hide(node, _patch) => println!("stop drawing {node:?}"),
///         _ => {}
///     })?;
///     for job in streamer.start_jobs().take(4).collect::<Vec<_>>() {
///         // An engine does this on another thread, and reports it in a later frame.
///         let mut patch = PatchBuffers::new();
///         patch.build(job.world(), job.node(), ChunkParams::default(), &mut cx)?;
///         streamer.finish(job.id(), patch.height_range(), patch);
///     }
/// }
/// assert_eq!(streamer.shown().count(), 6);
/// # Ok::<(), cuesta::Error>(())
/// ```
#[derive(Debug)]
pub struct Streamer<T> {
    /// What jobs are built from, and how often that has changed.
    world: World,
    revision: u64,
    /// A newer world, which waits for the round of rebuilding to end.
    newest: Option<World>,
    selection: Selection,
    changes: Changes,
    running: Running,
    held: BTreeMap<NodeId, Held<T>>,
    /// Built during a round, and held from its end.
    set_aside: BTreeMap<NodeId, T>,
    /// To give back at the next update.
    unwanted: Vec<T>,
}

#[derive(Debug)]
struct Held<T> {
    payload: T,
    /// How the engine was last told to draw it, if it is drawing it.
    drawn: Option<Leaf>,
}

/// What the engine must do before it draws the next frame.
///
/// A payload may be shown and hidden any number of times. It is freed once, and never while it is shown. An edit needs
/// no other event: the old payload is hidden and freed, and the new one is shown.
#[derive(Debug)]
pub enum StreamEvent<'a, T> {
    /// Start drawing this, with the indices for the leaf's [seams](Leaf::seams).
    Show(Leaf, &'a mut T),
    /// Go on drawing this, with the indices for other seams.
    Restitch(Leaf, &'a mut T),
    /// Stop drawing this.
    Hide(NodeId, &'a mut T),
    /// This will not be needed again.
    Free(T),
    /// The job with this [id](Job::id) is no longer wanted. Stop it if you can. Reporting it anyway does no harm.
    Cancel(u64),
}

impl<T> Streamer<T> {
    /// A streamer that holds nothing yet. Another recipe needs another streamer.
    ///
    /// # Errors
    ///
    /// As for [`SelectionParams::build`].
    pub fn new(world: World, params: SelectionParams) -> Result<Self, Error> {
        Ok(Self {
            world,
            revision: 0,
            newest: None,
            selection: params.build()?,
            changes: Changes::new(),
            running: Running::default(),
            held: BTreeMap::new(),
            set_aside: BTreeMap::new(),
            unwanted: Vec::new(),
        })
    }

    /// The world, with the newest edits. What is shown may be a little behind it.
    pub fn world(&self) -> &World {
        self.newest.as_ref().unwrap_or(&self.world)
    }

    /// Moves to other edits: after a stroke, an undo, or loading a save. Call it as often as you like.
    ///
    /// Only the patches that differ are built again. The old ones stay on show until all are ready, and are then
    /// replaced in one update. Edits that arrive meanwhile wait for the next such round, so a brush that never stops
    /// is still seen to act.
    ///
    /// # Errors
    ///
    /// As for [`World::with_edits`]. Nothing is then changed.
    pub fn set_edits(&mut self, edits: &Edits) -> Result<(), Error> {
        self.newest = Some(self.world.with_edits(edits)?);
        Ok(())
    }

    /// Moves to the detail that the viewers need, and tells `handle` what that takes. An engine that draws from
    /// [`shown`](Self::shown) each frame may ignore every event.
    ///
    /// # Errors
    ///
    /// As for [`Selection::update`]. Nothing is then changed.
    pub fn update(
        &mut self,
        viewers: &[Viewer],
        mut handle: impl FnMut(StreamEvent<'_, T>),
    ) -> Result<(), Error> {
        self.selection.update(&self.world, viewers, &mut self.changes)?;
        self.retire(&mut handle);
        self.replace(&mut handle);
        self.show(&mut handle);
        self.begin_round(&mut handle);
        self.unwanted.drain(..).for_each(|payload| handle(StreamEvent::Free(payload)));
        Ok(())
    }

    /// The jobs that are waiting, most urgent first. Only those that you take count as started, so take as many as the
    /// workers can begin before the next frame: the rest are put in order afresh, or dropped, as the viewers move.
    ///
    /// End each with [`finish`](Self::finish), [`fail`](Self::fail) or [`postpone`](Self::postpone), unless it is
    /// [cancelled](StreamEvent::Cancel).
    pub fn start_jobs(&mut self) -> impl Iterator<Item = Job> {
        let Self { selection, running, world, revision, .. } = self;
        selection.pending().filter_map(|node| {
            Some(Job { id: running.start(node)?, node, world: world.clone(), revision: *revision })
        })
    }

    /// The number of jobs that have been started, and have neither ended nor been cancelled.
    pub fn running(&self) -> usize {
        self.running.len()
    }

    /// Reports a job's result. `heights` is the patch's [range](crate::PatchBuffers::height_range).
    ///
    /// Returns whether it is still wanted. If not, the next update frees the payload.
    pub fn finish(&mut self, job: u64, heights: Interval, payload: T) -> bool {
        let Some(node) = self.running.end(job).filter(|&node| self.selection.ready(node, heights))
        else {
            self.unwanted.push(payload);
            return false;
        };
        if self.selection.is_rebuilding() {
            self.set_aside.insert(node, payload);
        } else {
            self.held.insert(node, Held { payload, drawn: None });
        }
        true
    }

    /// Reports that a job has failed, and returns whether it was still wanted. Its parent stays on show, as for
    /// [`Selection::failed`], and it is not tried again until it is [retried](Self::retry) or edited.
    ///
    /// If it was to replace a patch, the edits cannot be shown without a crack. Nothing new is then shown until it is
    /// retried or dropped, or there are other edits.
    pub fn fail(&mut self, job: u64) -> bool {
        self.running.end(job).is_some_and(|node| self.selection.failed(node))
    }

    /// Gives back a job that has not been begun, or whose worker was lost. It is offered again in its turn, under a new
    /// id.
    pub fn postpone(&mut self, job: u64) {
        self.running.end(job);
    }

    /// Offers every job that has failed again.
    pub fn retry(&mut self) {
        for node in self.selection.failures().collect::<Vec<_>>() {
            self.selection.retry(node);
        }
    }

    /// Whether the newest edits are on show with all the detail that the last viewers need, but for what has failed.
    pub fn is_settled(&self) -> bool {
        self.newest.is_none() && self.selection.is_settled()
    }

    /// The selection, which knows what is [visible](Selection::visible), [pending](Selection::pending) or has
    /// [failed](Selection::failures).
    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// Every patch to draw, coarsest first.
    pub fn shown(&self) -> impl Iterator<Item = (Leaf, &T)> {
        self.selection.shown().filter_map(|leaf| Some((leaf, self.get(leaf.id())?)))
    }

    /// Every payload that is shown or hidden. They all have the same edits.
    pub fn held(&self) -> impl ExactSizeIterator<Item = (NodeId, &T)> {
        self.held.iter().map(|(&node, held)| (node, &held.payload))
    }

    /// A node's payload, if it is [held](Self::held).
    pub fn get(&self, node: NodeId) -> Option<&T> {
        self.held.get(&node).map(|held| &held.payload)
    }

    /// The same, to change.
    pub fn get_mut(&mut self, node: NodeId) -> Option<&mut T> {
        self.held.get_mut(&node).map(|held| &mut held.payload)
    }

    /// Ends the streaming, and gives back every payload that has not been freed.
    pub fn into_payloads(self) -> impl Iterator<Item = T> {
        let held = self.held.into_values().map(|held| held.payload);
        held.chain(self.set_aside.into_values()).chain(self.unwanted)
    }

    /// Hides and drops what the last update did.
    fn retire(&mut self, handle: &mut impl FnMut(StreamEvent<'_, T>)) {
        for &node in self.changes.hidden() {
            if let Some(Held { payload, drawn }) = self.held.get_mut(&node) {
                *drawn = None;
                handle(StreamEvent::Hide(node, payload));
            }
        }
        for node in self.changes.dropped() {
            self.unwanted.extend(self.held.remove(node).map(|held| held.payload));
            self.unwanted.extend(self.set_aside.remove(node));
            self.running.cancel(*node).into_iter().for_each(|job| handle(StreamEvent::Cancel(job)));
        }
    }

    /// Swaps in what was set aside, if the last update ended a round.
    fn replace(&mut self, handle: &mut impl FnMut(StreamEvent<'_, T>)) {
        for &node in self.changes.replaced() {
            let Some(mut payload) = self.set_aside.remove(&node) else { continue };
            let mut drawn = None;
            if let Some(mut old) = self.held.remove(&node) {
                if let Some(leaf) = old.drawn {
                    let restitched = self.changes.restitched().iter().find(|new| new.id() == node);
                    let leaf = *drawn.insert(*restitched.unwrap_or(&leaf));
                    handle(StreamEvent::Hide(node, &mut old.payload));
                    handle(StreamEvent::Show(leaf, &mut payload));
                }
                self.unwanted.push(old.payload);
            }
            self.held.insert(node, Held { payload, drawn });
        }
    }

    /// Shows and restitches what the last update did.
    fn show(&mut self, handle: &mut impl FnMut(StreamEvent<'_, T>)) {
        for &leaf in self.changes.shown().iter().chain(self.changes.restitched()) {
            let Some(Held { payload, drawn }) = self.held.get_mut(&leaf.id()) else { continue };
            match drawn.replace(leaf) {
                None => handle(StreamEvent::Show(leaf, payload)),
                Some(before) if before != leaf => handle(StreamEvent::Restitch(leaf, payload)),
                Some(_) => {}
            }
        }
    }

    /// Takes up the newest edits, unless a round is under way that can end without them.
    fn begin_round(&mut self, handle: &mut impl FnMut(StreamEvent<'_, T>)) {
        let Self { selection, held, running, set_aside, unwanted, .. } = self;
        if self.newest.is_none() {
            return;
        }
        let holding_up: Vec<_> =
            selection.failures().filter(|node| held.contains_key(node)).collect();
        let may_begin = !selection.is_rebuilding() || !holding_up.is_empty();
        let Some(newest) = self.newest.take_if(|_| may_begin) else { return };
        let mut stale = StaleNodes::between(&self.world, &newest);
        if stale.is_empty() {
            return;
        }
        holding_up.into_iter().for_each(|node| _ = selection.retry(node));
        selection.invalidate(|node| {
            let is_stale = stale.contains(node);
            if is_stale {
                unwanted.extend(set_aside.remove(&node));
                running.cancel(node).into_iter().for_each(|job| handle(StreamEvent::Cancel(job)));
            }
            is_stale
        });
        (self.world, self.revision) = (newest, self.revision + 1);
    }
}
