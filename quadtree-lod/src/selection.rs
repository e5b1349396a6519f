//! The chunks of a quadtree that are held and shown, from frame to frame.

use crate::forest::{Forest, Key, Rebuild, Stage};
use crate::rebuild::AHEAD_OF_ROUND;
use crate::refine::Refinement;
use crate::{Changes, Leaf, LodTree, NodeId, Seams, SelectionParams, Topology, Viewer, roots};
use alloc::vec::Vec;
use cuesta_noise_core::math::{max, min};
use cuesta_noise_core::{Error, Interval};

/// Decides which nodes of a [`LodTree`] to build, show and drop. [`SelectionParams`] builds it, and
/// the [crate's example](crate#a-moving-camera) runs it.
///
/// Chunks may finish in any order and after any delay, or [fail](Self::failed). After every update:
///
/// - The shown chunks cover the ground exactly once. Only a root that is not yet built leaves a gap,
///   and a planet's six appear together.
/// - Shown chunks that share a side or a corner differ by one level at most.
/// - No more chunks are held than the budget allows.
///
/// A node stays shown until its four children are built. It is then hidden but kept, so a merge never
/// waits. Detail grows by one level for each round of builds, and every decision is made on a built
/// chunk's own heights.
///
/// Culling never takes a chunk out of the shown set. Ground beyond every horizon is merely left
/// coarse, and [`visible`](Self::visible) says what a camera needs to draw.
#[derive(Clone, Debug)]
pub struct Selection {
    params: SelectionParams,
    topology: Option<Topology>,
    pub(crate) forest: Forest,
    refinement: Refinement,
    chosen_roots: Vec<NodeId>,
    /// The unfinished builds at the last update, most urgent first.
    pub(crate) queue: Vec<Queued>,
    pub(crate) is_rebuilding: bool,
    /// On a planet, the least distance from the centre of any ground that has been built.
    deepest: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Queued {
    pub(crate) build_order: f64,
    pub(crate) id: NodeId,
    pub(crate) key: Key,
}

impl Selection {
    pub(crate) fn new(params: SelectionParams) -> Self {
        let (forest, refinement) = Default::default();
        Self {
            params,
            topology: None,
            forest,
            refinement,
            chosen_roots: Vec::new(),
            queue: Vec::new(),
            is_rebuilding: false,
            deepest: f64::INFINITY,
        }
    }

    /// Moves to the detail that the viewers need, and replaces `changes` with what that takes. Each
    /// place has the detail of the viewer that needs most.
    ///
    /// Give it the same tree every time. With no viewers, a square or a planet keeps only its roots,
    /// and an endless plane nothing.
    ///
    /// # Errors
    ///
    /// If the budget is too small for the roots, a viewer is more than 4e9 roots from an endless
    /// plane's origin, or the topology is out of range or has changed. The selection is then as it
    /// was, and `changes` is empty.
    pub fn update(
        &mut self,
        tree: &dyn LodTree,
        viewers: &[Viewer],
        changes: &mut Changes,
    ) -> Result<(), Error> {
        changes.clear();
        let topology = tree.topology();
        if let Some(first) = self.topology.filter(|&first| first != topology) {
            let allowed = format_args!("{first:?}, as at the first update");
            return Err(Error::invalid("topology", format_args!("{topology:?}"), allowed));
        }
        roots::choose(&self.forest, tree, viewers, &self.params, &mut self.chosen_roots)?;
        self.topology = Some(topology);
        if self.can_end_round() {
            self.end_round(changes);
        }

        let core = self.core();
        let Self { forest, refinement, params, .. } = self;
        roots::replace(forest, tree, &self.chosen_roots, params, changes);
        refinement.evaluate(forest, tree, viewers, params, core);
        refinement.balance(forest);
        refinement.apply_budget(forest, params.budget);
        refinement.merge(forest, changes);
        changes.replaced.retain(|&id| forest.find(id).is_some());
        self.report(changes);
        self.enqueue(tree, viewers, changes);
        Ok(())
    }

    /// Reports that a chunk is built. It is shown at a later update.
    ///
    /// `heights` is the range of its mesh's heights, morph targets included. It takes the place of
    /// the tree's, so a camera high above a plain is not thought to be among mountains, and a pit or
    /// a mound that lies outside the tree's range is still refined and seen. With
    /// [`Interval::UNBOUNDED`], the chunk keeps the tree's range, narrowed by its parent's.
    ///
    /// Returns whether the chunk is awaited. If not, it has been dropped or reported already: throw
    /// this copy away. One that has [`failed`](Self::failed) is still accepted.
    pub fn ready(&mut self, id: NodeId, heights: Interval) -> bool {
        let Some(key) = self.forest.find(id) else { return false };
        if self.forest[key].has_failed() {
            self.retry(id);
        }
        let slot = &mut self.forest[key];
        if !slot.is_awaited() {
            return false;
        }
        if let Some(radius) = slot.node.radius().filter(|_| heights.min().is_finite()) {
            self.deepest = min(max(radius + f64::from(heights.min()), 0.0), self.deepest);
        }
        if self.is_rebuilding {
            slot.rebuild = Rebuild::SetAside(heights);
        } else {
            slot.accept(heights);
        }
        true
    }

    /// Reports that a chunk could not be built. Returns whether it was awaited.
    ///
    /// Its parent stays shown, and the ground around that stays coarse enough to fit it, so there is
    /// no hole or crack. A root has no parent: it leaves a gap, and keeps a planet hidden, as it
    /// does until it is built.
    ///
    /// The selection no longer waits for the chunk, and does not ask for it again until you
    /// [`retry`](Self::retry) it. It counts towards the budget until it is
    /// [dropped](Changes::dropped) like any other, which forgets the failure. Do not report a build
    /// that you cancelled because it was dropped.
    ///
    /// ```
    /// # use cuesta_quadtree_lod::{*, noise::Interval};
    /// # let level = Interval::new(0.0, 0.0);
    /// # let tree = RegularTreeParams::default().build(Shape::Square { size: 64.0 }, level)?;
    /// # let (mut selection, mut changes) = (SelectionParams::default().build()?, Changes::new());
    /// # let camera = Viewer::new([0.0; 3])?;
    /// let corrupt = NodeId::flat(1, [1, 0])?;
    /// while !selection.is_settled() {
    ///     selection.update(&tree, &[camera], &mut changes)?;
    ///     for &id in changes.build() {
    ///         if id == corrupt { selection.failed(id) } else { selection.ready(id, level) };
    ///     }
    /// }
    /// assert!(selection.shown().map(|leaf| leaf.id()).eq(corrupt.parent()));
    ///
    /// // Later, once the cause is mended:
    /// for id in selection.failures().collect::<Vec<_>>() {
    ///     selection.retry(id);
    /// }
    /// selection.update(&tree, &[camera], &mut changes)?;
    /// assert_eq!(changes.build(), [corrupt]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn failed(&mut self, id: NodeId) -> bool {
        let Some(key) = self.forest.find(id).filter(|&key| self.forest[key].is_awaited()) else {
            return false;
        };
        let slot = &mut self.forest[key];
        (slot.stage, slot.rebuild) = match slot.stage {
            Stage::Building => (Stage::Failed, Rebuild::No),
            built => (built, Rebuild::Failed),
        };
        true
    }

    /// Awaits a [`failed`](Self::failed) chunk again. It is [`pending`](Self::pending) at once, and
    /// the next update lists it in [`Changes::build`], unless it drops it. Returns whether the chunk
    /// had failed and is still held.
    pub fn retry(&mut self, id: NodeId) -> bool {
        let Some(key) = self.forest.find(id).filter(|&key| self.forest[key].has_failed()) else {
            return false;
        };
        let slot = &mut self.forest[key];
        (slot.stage, slot.rebuild) = match slot.stage {
            Stage::Failed => (Stage::Building, Rebuild::No),
            built => (built, Rebuild::Stale),
        };
        slot.requested = false;
        // It is still in the queue if it failed since the last update.
        if self.queue.iter().all(|queued| queued.key != key) {
            self.queue.push(Queued { build_order: f64::INFINITY, id, key });
        }
        true
    }

    /// The chunks that have [`failed`](Self::failed), and have been neither retried nor dropped.
    pub fn failures(&self) -> impl Iterator<Item = NodeId> {
        self.forest.failures()
    }

    /// Every chunk that is still awaited, most urgent first as of the last update. An engine can take
    /// its work from here rather than keep a queue whose order grows stale.
    pub fn pending(&self) -> impl Iterator<Item = NodeId> {
        let awaited = |queued: &&Queued| self.forest[queued.key].is_awaited();
        self.queue.iter().filter(awaited).map(|queued| queued.id)
    }

    /// Whether the last update awaited nothing, and nothing has been retried or invalidated since.
    /// Until a viewer moves, no other update changes anything.
    pub fn is_settled(&self) -> bool {
        self.topology.is_some() && self.queue.is_empty() && !self.can_end_round()
    }

    /// The number of chunks that count towards the budget.
    pub fn held(&self) -> usize {
        self.forest.len()
    }

    /// Every shown chunk, coarsest first.
    pub fn shown(&self) -> impl Iterator<Item = Leaf> {
        self.drawn().map(|(key, seams)| self.chunk(key, seams))
    }

    /// The shown chunks that may be in a viewer's frustum and above its horizon. It need not be a
    /// viewer of the last update, so a camera that has turned since finds no hole.
    pub fn visible(&self, viewer: &Viewer) -> impl Iterator<Item = Leaf> {
        let core = self.core();
        let seen = move |&(key, _): &(Key, Seams)| {
            let node = &self.forest[key].node;
            let horizon = viewer.horizon(node, core);
            !(viewer.distance_outside_frustum(node) > 0.0
                || node.distance_squared(viewer.position, viewer.from_origin) > horizon * horizon)
        };
        self.drawn().filter(seen).map(|(key, seams)| self.chunk(key, seams))
    }

    /// The radius of the ball that makes a planet's horizon. A pit may reach below the tree's.
    fn core(&self) -> f64 {
        match self.topology {
            Some(Topology::Cube { core }) => min(self.deepest, core),
            _ => 0.0,
        }
    }

    fn drawn(&self) -> impl Iterator<Item = (Key, Seams)> {
        self.refinement.active.iter().filter_map(|&key| Some((key, self.forest[key].drawn?)))
    }

    fn chunk(&self, key: Key, seams: Seams) -> Leaf {
        let slot = &self.forest[key];
        let morph = slot
            .parent
            .map(|at| self.params.morph_range(slot.split_distance, self.forest[at].split_distance));
        Leaf { id: slot.id, seams, morph, on_screen: self.params.is_on_screen() }
    }

    /// Lists where the shown set differs from what the engine was last told.
    fn report(&mut self, changes: &mut Changes) {
        for &key in &self.refinement.active {
            let slot = &mut self.forest[key];
            if slot.stage != Stage::Shown {
                changes.hidden.extend(slot.drawn.take().map(|_| slot.id));
            } else if core::mem::take(&mut slot.seams_dirty) || slot.drawn.is_none() {
                let seams = self.forest.seams(key);
                match self.forest[key].drawn.replace(seams) {
                    None => changes.shown.push(self.chunk(key, seams)),
                    Some(old) if old != seams => changes.restitched.push(self.chunk(key, seams)),
                    Some(_) => {}
                }
            }
        }
    }

    /// Asks for the children of the nodes that are to split, and orders all unfinished builds.
    fn enqueue(&mut self, tree: &dyn LodTree, viewers: &[Viewer], changes: &mut Changes) {
        let Self { forest, queue, params, .. } = self;
        queue.clear();
        for &(id, key) in &forest.roots {
            let root = &forest[key];
            if root.is_new() {
                // A missing root is a hole, so roots come before all else, the nearest first.
                let nearest = viewers.iter().map(|viewer| root.node.distance(viewer.position));
                let build_order = -1.0 / (1.0 + nearest.fold(f64::MAX, min));
                queue.push(Queued { build_order, id, key });
            }
        }
        for &parent in &self.refinement.splitting {
            if forest[parent].stage == Stage::Split {
                continue;
            }
            let build_order = forest[parent].priority.build_order;
            for key in forest.add_children(parent, tree, params).into_iter().flatten() {
                let child = &forest[key];
                if child.is_new() {
                    let build_order = if child.is_ahead { AHEAD_OF_ROUND } else { build_order };
                    queue.push(Queued { build_order, id: child.id, key });
                }
            }
        }
        self.enqueue_stale();
        self.sort_queue();
        let Self { forest, queue, .. } = self;
        let new = queue
            .iter()
            .filter(|queued| !core::mem::replace(&mut forest[queued.key].requested, true));
        changes.build.extend(new.map(|queued| queued.id));
    }

    pub(crate) fn sort_queue(&mut self) {
        // Siblings stay together, since none is shown without the rest.
        let family = |queued: &Queued| (queued.id.parent(), queued.id);
        self.queue.sort_unstable_by(|a, b| {
            a.build_order.total_cmp(&b.build_order).then_with(|| family(a).cmp(&family(b)))
        });
    }
}
