//! The steps of an update that decide which nodes split. Each is one pass over the active nodes.
//!
//! A node hands its need on to its parent and its supports. So the nodes whose need passes any
//! threshold are a balanced tree, and the budget is only a matter of choosing the threshold.

use crate::forest::{Forest, Key, Stage};
use crate::need::Need;
use crate::{Changes, LodTree, SelectionParams, Viewer};
use alloc::vec::Vec;

/// The lists that the steps share.
#[derive(Clone, Debug, Default)]
pub(crate) struct Refinement {
    /// The active nodes, level by level. After the merge, some have been dropped.
    pub(crate) active: Vec<Key>,
    /// The active nodes that are to be split.
    pub(crate) splitting: Vec<Key>,
}

impl Refinement {
    /// From the roots down: opens what can open, and finds each node's own need.
    pub(crate) fn survey(
        &mut self,
        forest: &mut Forest,
        tree: &dyn LodTree,
        viewers: &[Viewer],
        params: &SelectionParams,
        core: f64,
    ) {
        self.active.clear();
        let roots = forest.roots.iter().map(|&(_, key)| key);
        self.active.extend(roots.filter(|&key| forest[key].stage >= Stage::Shown));
        let mut next = 0;
        while let Some(&key) = self.active.get(next) {
            next += 1;
            let slot = &forest[key];
            let stuck = !slot.can_split
                || slot.parent.is_some() && slot.supports.iter().any(|&at| forest[at].stuck);
            let inherited = slot.parent.map_or(Need::UTMOST, |at| forest[at].need);
            let mut need = Need::NONE;
            if !stuck && inherited.is_felt() {
                let is_open = slot.stage == Stage::Open;
                for viewer in viewers {
                    need = need.or(Need::of(&slot.node, slot.reach, is_open, viewer, core, params));
                }
                need = need.behind(inherited, params.hysteresis);
            }
            (forest[key].stuck, forest[key].need) = (stuck, need);

            // What is below a stuck node is about to be dropped, and its supports may be gone.
            if let (Some(children), false) = (forest[key].children, stuck) {
                if forest[key].stage == Stage::Shown {
                    forest.try_to_open(key, tree);
                }
                if forest[key].stage == Stage::Open {
                    self.active.extend(children);
                }
            }
        }
    }

    /// From the leaves up: hands each need on to the nodes that must open first.
    pub(crate) fn balance(&mut self, forest: &mut Forest) {
        self.splitting.clear();
        for &key in self.active.iter().rev() {
            let slot = &forest[key];
            if slot.need.is_felt() {
                self.splitting.extend((slot.rank() < 1.0).then_some(key));
                let (need, [a, b, c]) = (slot.need, slot.supports);
                for first in slot.parent.into_iter().flat_map(|parent| [parent, a, b, c]) {
                    forest[first].need = forest[first].need.or(need);
                }
            }
        }
    }

    /// Keeps the splits that are most needed. Among equals the coarser comes first, so none is kept
    /// without its supports.
    pub(crate) fn ration(&mut self, forest: &mut Forest, budget: usize) {
        let affordable = (budget - forest.roots.len()) / 4;
        if self.splitting.len() > affordable {
            self.splitting.select_nth_unstable_by(affordable, |&a, &b| {
                let (a, b) = (&forest[a], &forest[b]);
                a.rank().total_cmp(&b.rank()).then(a.id.cmp(&b.id))
            });
            self.splitting.drain(affordable..).for_each(|key| forest[key].need = Need::NONE);
        }
    }

    /// Drops the children that are no longer needed.
    pub(crate) fn merge(&self, forest: &mut Forest, changes: &mut Changes) {
        for &key in &self.active {
            if forest[key].children.is_some() && !forest[key].need.is_felt() {
                forest.close(key, changes);
            }
        }
    }
}
