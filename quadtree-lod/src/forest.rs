//! The nodes that a selection holds, and the moves that change them.
//!
//! A node is *planned* once its children have been asked for, and *open* once they have taken its
//! place. It is *active* if it is a shown or open root, or its parent is open. The shown nodes are
//! the active ones that are not open.
//!
//! One rule keeps the shown set balanced: a node opens only when its eight neighbours are active.
//! Those are children of its parent or of three of its parent's neighbours, called its *supports*.

use crate::need::Need;
use crate::{Changes, LodTree, Node, NodeId, Seams, SelectionParams, Topology};
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// A place in the forest's storage.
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
    /// See [`SelectionParams::reach`].
    pub(crate) reach: f64,
    pub(crate) need: Need,
    pub(crate) parent: Option<Key>,
    pub(crate) children: Option<[Key; 4]>,
    /// Where there is no neighbour, the parent stands in. Those of a root mean nothing.
    pub(crate) supports: [Key; 3],
    pub(crate) stage: Stage,
    /// The tree has all four children, and every support is there.
    pub(crate) can_split: bool,
    /// It cannot split, or something that must open before it cannot.
    pub(crate) stuck: bool,
    /// The engine has been told to build it.
    pub(crate) asked: bool,
    /// What the engine was last told, if that is to draw it.
    pub(crate) drawn: Option<Seams>,
    /// A neighbour may have changed since then.
    pub(crate) disturbed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Free,
    Building,
    Built,
    Shown,
    Open,
}

impl Slot {
    /// Its place in the queue for the budget. Under 1, it is to be split.
    pub(crate) fn rank(&self) -> f64 {
        self.need.rank(self.children.is_some())
    }
}

impl Forest {
    /// The number of nodes held.
    pub(crate) fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// Adds a node that is to be built.
    pub(crate) fn insert(
        &mut self,
        id: NodeId,
        node: Node,
        reach: f64,
        parent: Option<Key>,
    ) -> Key {
        let slot = Slot {
            id,
            node,
            reach,
            need: Need::NONE,
            parent,
            children: None,
            supports: [0; 3],
            stage: Stage::Building,
            can_split: false,
            stuck: true,
            asked: false,
            drawn: None,
            disturbed: false,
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
    fn beside(&self, from: Key, step: [i32; 2]) -> Option<Key> {
        let (id, mut key) = (self[from].id.neighbour(step)?, from);
        while !self[key].id.holds(id) {
            key = self[key].parent.or_else(|| self.root(id.ancestor(0)))?;
        }
        while let Slot { id: here, children: Some(children), stage: Stage::Open, .. } = &self[key]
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
            if let Some(other) = self.beside(key, step) {
                coarser |= u8::from(self[other].id.level() < self[key].id.level()) << bit;
                finer |= u8::from(self[other].stage == Stage::Open) << bit;
            }
        }
        Seams::new(coarser, finer)
    }

    /// Makes a built node active.
    pub(crate) fn show(&mut self, key: Key, tree: &dyn LodTree) {
        self[key].stage = Stage::Shown;
        self.link(key, tree);
    }

    /// Finds an active node's supports, and whether it can split.
    pub(crate) fn link(&mut self, key: Key, tree: &dyn LodTree) {
        let id = self[key].id;
        let mut can_split = id.level() < NodeId::MAX_LEVEL
            && id.children().iter().all(|&child| tree.node(child).is_some());
        if let Some(parent) = self[key].parent {
            let [x, z] = id.index().map(|index| (index & 1) as i32 * 2 - 1);
            self[key].supports = [[x, 0], [0, z], [x, z]].map(|step| {
                self.beside(parent, step).unwrap_or_else(|| {
                    // A root that is not here yet will arrive unsplit.
                    let absent = self[parent].id.neighbour(step).map(|id| id.ancestor(0));
                    can_split &= tree.topology() == Topology::Square
                        || absent.is_none_or(|root| tree.node(root).is_none());
                    parent
                })
            });
        }
        self[key].can_split = can_split;
    }

    /// A node's children, which are added if it has none. They start with its heights.
    pub(crate) fn plan(
        &mut self,
        key: Key,
        tree: &dyn LodTree,
        params: &SelectionParams,
    ) -> Option<[Key; 4]> {
        if self[key].children.is_none() {
            let (ids, heights) = (self[key].id.children(), self[key].node.heights());
            let [a, b, c, d] = ids.map(|id| Some((id, tree.node(id)?.within(heights))));
            let add = |(id, node)| self.insert(id, node, params.reach(&node), Some(key));
            self[key].children = Some([a?, b?, c?, d?].map(add));
        }
        self[key].children
    }

    /// Shows a planned node's children in its place, if they are built and its supports are open.
    pub(crate) fn try_to_open(&mut self, key: Key, tree: &dyn LodTree) {
        let Slot { children: Some(children), parent, supports, .. } = self[key] else { return };
        let supported =
            parent.is_none() || supports.iter().all(|&at| self[at].stage == Stage::Open);
        if supported && children.iter().all(|&child| self[child].stage == Stage::Built) {
            self[key].stage = Stage::Open;
            children.into_iter().for_each(|child| self.show(child, tree));
            self.disturb_around(key);
        }
    }

    /// Drops everything below an active node, and shows it.
    pub(crate) fn close(&mut self, key: Key, changes: &mut Changes) {
        if self[key].stage == Stage::Open {
            self.disturb_around(key);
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

    /// Marks all that may touch a node once it has changed. By balance, that is its neighbours and
    /// their children.
    pub(crate) fn disturb_around(&mut self, key: Key) {
        for step in Seams::STEPS {
            let Some(other) = self.beside(key, step) else { continue };
            self[other].disturbed = true;
            for child in self[other].children.into_iter().flatten() {
                self[child].disturbed = true;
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
