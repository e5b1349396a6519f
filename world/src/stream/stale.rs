//! Which nodes differ between two edited worlds.
//!
//! Loading a save can change thousands of places, and thousands of nodes are held. So a node is tested only against
//! the changes that reach its parent, which covers its ground and sees edits from further away. The first level that has
//! plants starts afresh, since they may see further still.

use crate::edits::Change;
use crate::lod::NodeId;
use crate::world::World;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

pub(super) struct StaleNodes<'a> {
    world: &'a World,
    changes: Vec<Change>,
    /// For each node that has been tested, the places in `changes` of those that reach it.
    reaching: BTreeMap<NodeId, Vec<usize>>,
}

impl<'a> StaleNodes<'a> {
    pub(super) fn between(old: &World, new: &'a World) -> Self {
        let changes = new.edits().changes_since(old.edits());
        Self { world: new, changes, reaching: BTreeMap::new() }
    }

    /// Whether the two worlds are the same everywhere.
    pub(super) fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    pub(super) fn contains(&mut self, node: NodeId) -> bool {
        if let Some(known) = self.reaching.get(&node) {
            return !known.is_empty();
        }
        let is_planted =
            |node: NodeId| self.world.is_planted_at(self.world.tree().spacing(node.level()));
        let mut reaching =
            match node.parent().filter(|&parent| is_planted(parent) == is_planted(node)) {
                None => (0..self.changes.len()).collect(),
                Some(parent) if self.contains(parent) => self.reaching[&parent].clone(),
                Some(_) => return false,
            };
        reaching.retain(|&at| self.world.is_node_changed(node, &self.changes[at]));
        !self.reaching.entry(node).or_insert(reaching).is_empty()
    }
}
