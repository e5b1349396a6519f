//! The nodes that a selection holds, and the operations that change them.
//!
//! A node that is to split first gets four children, which are built while it is still shown. It is
//! *split* once they have taken its place. A node is *active* if it is shown or split, so the shown
//! nodes are the leaves of the active tree.
//!
//! The active tree is a restricted quadtree: leaves that touch differ by one level at most. One
//! rule keeps it so: a node splits only when its eight neighbours are active. Those are children of
//! its parent or of three of its parent's neighbours. These three must split first, and are called
//! its *prerequisites*.

use crate::priority::Priority;
use crate::{Changes, LodTree, Node, NodeId, Seams, SelectionParams, Topology};
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};
use cuesta_noise_core::Interval;

/// An index into the forest's slots.
pub(crate) type Key = u32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Forest {
    slots: Vec<Slot>,
    free: Vec<Key>,
    /// In the order of their ids.
    pub(crate) roots: Vec<(NodeId, Key)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub(crate) id: NodeId,
    pub(crate) node: Node,
    /// See [`SelectionParams::split_distance`].
    pub(crate) split_distance: f64,
    pub(crate) priority: Priority,
    pub(crate) parent: Option<Key>,
    pub(crate) children: Option<[Key; 4]>,
    /// The parent's neighbours that must split before this node can. Where there is no such
    /// neighbour, the parent stands in. A root's are unused.
    pub(crate) prerequisites: [Key; 3],
    pub(crate) stage: Stage,
    pub(crate) rebuild: Rebuild,
    /// Its first build goes before those of stale nodes.
    pub(crate) is_ahead: bool,
    /// The tree has all four children, and every prerequisite exists.
    pub(crate) can_split: bool,
    /// It cannot split, or one of its prerequisites is blocked.
    pub(crate) blocked: bool,
    /// The engine has been told to build it.
    pub(crate) requested: bool,
    /// The seams that the engine was last told to draw it with, or `None` if it is not drawing it.
    pub(crate) drawn: Option<Seams>,
    /// A neighbour may have split or merged since `drawn` was set.
    pub(crate) seams_dirty: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Free,
    Building,
    /// The engine could not build it. Nothing happens to it until it is retried or dropped.
    Failed,
    Built,
    Shown,
    Split,
}

/// A node's part in a round of rebuilding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rebuild {
    No,
    /// The round waits for it.
    Stale,
    /// It has an old chunk, and the engine could not build the new one.
    Failed,
    /// It has been built with these heights, and waits for the round to end.
    SetAside(Interval),
}

impl Slot {
    /// Whether the engine is to build it, for the first time or again.
    pub(crate) fn is_awaited(&self) -> bool {
        self.rebuild == Rebuild::Stale || self.is_new()
    }

    /// Whether it awaits its first build, and no round waits for that.
    pub(crate) fn is_new(&self) -> bool {
        self.stage == Stage::Building && self.rebuild == Rebuild::No
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.stage == Stage::Failed || self.rebuild == Rebuild::Failed
    }

    /// Takes a finished chunk into use.
    pub(crate) fn accept(&mut self, heights: Interval) {
        self.stage = self.stage.max(Stage::Built);
        if heights.min().is_finite() && heights.max().is_finite() {
            self.node = self.node.measured(heights);
        }
    }

    /// Its rank for the budget, the lowest first. Under 1, it is to be split.
    pub(crate) fn rank(&self) -> f64 {
        self.priority.rank(self.children.is_some())
    }
}

impl Forest {
    /// The number of nodes held.
    pub(crate) fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// The nodes whose builds have failed.
    pub(crate) fn failures(&self) -> impl Iterator<Item = NodeId> {
        self.held().filter(|(_, slot)| slot.has_failed()).map(|(_, slot)| slot.id)
    }

    pub(crate) fn held(&self) -> impl Iterator<Item = (Key, &Slot)> {
        (0..).zip(&self.slots).filter(|(_, slot)| slot.stage != Stage::Free)
    }

    pub(crate) fn held_mut(&mut self) -> impl Iterator<Item = &mut Slot> {
        self.slots.iter_mut().filter(|slot| slot.stage != Stage::Free)
    }

    /// Adds a node that is to be built.
    pub(crate) fn insert(
        &mut self,
        id: NodeId,
        node: Node,
        split_distance: f64,
        parent: Option<Key>,
    ) -> Key {
        let slot = Slot {
            id,
            node,
            split_distance,
            priority: Priority::NONE,
            parent,
            children: None,
            prerequisites: [0; 3],
            stage: Stage::Building,
            rebuild: Rebuild::No,
            is_ahead: false,
            can_split: false,
            blocked: true,
            requested: false,
            drawn: None,
            seams_dirty: false,
        };
        if let Some(key) = self.free.pop() {
            self[key] = slot;
            return key;
        }
        self.slots.push(slot);
        // Dropping nodes then never allocates.
        self.free.reserve(self.slots.capacity());
        (self.slots.len() - 1) as Key
    }

    pub(crate) fn root(&self, id: NodeId) -> Option<Key> {
        self.roots.binary_search_by_key(&id, |root| root.0).ok().map(|at| self.roots[at].1)
    }

    /// The node with this id, at any stage.
    pub(crate) fn find(&self, id: NodeId) -> Option<Key> {
        (1..=id.level()).try_fold(self.root(id.ancestor(0))?, |key, level| {
            Some(self[key].children?[id.ancestor(level).quadrant()])
        })
    }

    /// The active node that is a step from `from` at its level, or else the coarser one that is
    /// shown there. It climbs only to their common ancestor, which is two levels up on average.
    fn active_neighbour(&self, from: Key, step: [i32; 2]) -> Option<Key> {
        let (id, mut key) = (self[from].id.neighbour(step)?, from);
        while !self[key].id.holds(id) {
            key = self[key].parent.or_else(|| self.root(id.ancestor(0)))?;
        }
        while let Slot { id: here, children: Some(children), stage: Stage::Split, .. } = &self[key]
            && here.level() < id.level()
        {
            key = children[id.ancestor(here.level() + 1).quadrant()];
        }
        (self[key].stage >= Stage::Shown).then_some(key)
    }

    /// What a shown node borders on.
    pub(crate) fn seams(&self, key: Key) -> Seams {
        let (mut coarser, mut finer) = (0, 0);
        for (bit, step) in Seams::STEPS.into_iter().enumerate() {
            if let Some(other) = self.active_neighbour(key, step) {
                coarser |= u8::from(self[other].id.level() < self[key].id.level()) << bit;
                finer |= u8::from(self[other].stage == Stage::Split) << bit;
            }
        }
        Seams::new(coarser, finer)
    }

    /// Makes a built node active.
    pub(crate) fn show(&mut self, key: Key, tree: &dyn LodTree) {
        self[key].stage = Stage::Shown;
        self.find_prerequisites(key, tree);
    }

    /// Finds an active node's prerequisites, and whether it can split.
    pub(crate) fn find_prerequisites(&mut self, key: Key, tree: &dyn LodTree) {
        let id = self[key].id;
        let mut can_split = id.level() < NodeId::MAX_LEVEL
            && id.children().iter().all(|&child| tree.node(child).is_some());
        if let Some(parent) = self[key].parent {
            let [x, z] = id.index().map(|index| (index & 1) as i32 * 2 - 1);
            self[key].prerequisites = [[x, 0], [0, z], [x, z]].map(|step| {
                self.active_neighbour(parent, step).unwrap_or_else(|| {
                    // A root that exists but is not shown yet will arrive unsplit, so it blocks
                    // this node.
                    let absent = self[parent].id.neighbour(step).map(|id| id.ancestor(0));
                    can_split &= tree.topology() == Topology::Square
                        || absent.is_none_or(|root| tree.node(root).is_none());
                    parent
                })
            });
        }
        self[key].can_split = can_split;
    }

    /// Gives a node its children if it has none, and returns them. Their heights start within its
    /// own.
    pub(crate) fn add_children(
        &mut self,
        key: Key,
        tree: &dyn LodTree,
        params: &SelectionParams,
    ) -> Option<[Key; 4]> {
        if self[key].children.is_none() {
            let (ids, heights) = (self[key].id.children(), self[key].node.heights());
            let [a, b, c, d] = ids.map(|id| Some((id, tree.node(id)?.within(heights))));
            let add = |(id, node)| self.insert(id, node, params.split_distance(&node), Some(key));
            self[key].children = Some([a?, b?, c?, d?].map(add));
        }
        self[key].children
    }

    /// Shows a node's children in its place, if they are built and its prerequisites are split.
    pub(crate) fn try_to_split(&mut self, key: Key, tree: &dyn LodTree) {
        let Slot { children: Some(children), parent, prerequisites, .. } = self[key] else {
            return;
        };
        let unblocked =
            parent.is_none() || prerequisites.iter().all(|&at| self[at].stage == Stage::Split);
        if unblocked && children.iter().all(|&child| self[child].stage == Stage::Built) {
            self[key].stage = Stage::Split;
            children.into_iter().for_each(|child| self.show(child, tree));
            self.mark_seams_dirty(key);
        }
    }

    /// Drops everything below an active node, and shows it.
    pub(crate) fn merge(&mut self, key: Key, changes: &mut Changes) {
        if self[key].stage == Stage::Split {
            self.mark_seams_dirty(key);
        }
        self[key].stage = Stage::Shown;
        for child in self[key].children.take().into_iter().flatten() {
            self.remove(child, changes);
        }
    }

    /// Drops a node and everything below it.
    pub(crate) fn remove(&mut self, key: Key, changes: &mut Changes) {
        for child in self[key].children.take().into_iter().flatten() {
            self.remove(child, changes);
        }
        let slot = &mut self[key];
        changes.hidden.extend(slot.drawn.take().map(|_| slot.id));
        changes.dropped.push(slot.id);
        slot.stage = Stage::Free;
        self.free.push(key);
    }

    /// Marks every node that may touch one that has changed. Since the tree is restricted, those
    /// are its neighbours and their children.
    pub(crate) fn mark_seams_dirty(&mut self, key: Key) {
        for step in Seams::STEPS {
            let Some(other) = self.active_neighbour(key, step) else { continue };
            self[other].seams_dirty = true;
            for child in self[other].children.into_iter().flatten() {
                self[child].seams_dirty = true;
            }
        }
    }
}

impl Index<Key> for Forest {
    type Output = Slot;

    fn index(&self, key: Key) -> &Slot {
        &self.slots[key as usize]
    }
}

impl IndexMut<Key> for Forest {
    fn index_mut(&mut self, key: Key) -> &mut Slot {
        &mut self.slots[key as usize]
    }
}
