//! One patch to build, and the record of those that are being built.

use crate::lod::NodeId;
use crate::world::World;
use alloc::collections::BTreeMap;

/// A patch for the engine to build, on any thread. [`Streamer::start_jobs`](crate::Streamer::start_jobs) gives it.
///
/// A worker that shares no memory, as in a browser, keeps a world of its own. Send it the job's
/// [`id`](Self::id) and its node's [numbers](NodeId::to_numbers), and the [edits](World::edits) of the job's world
/// whenever the [`revision`](Self::revision) is not the one that it has.
#[derive(Clone, Debug)]
pub struct Job {
    pub(super) id: u64,
    pub(super) node: NodeId,
    pub(super) world: World,
    pub(super) revision: u64,
}

impl Job {
    /// The number to report it by. They count up from 1, and a streamer never uses one twice.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The node to build.
    pub fn node(&self) -> NodeId {
        self.node
    }

    /// The world to build it from. Use no other: its edits may be older than the newest, so that neighbours fit.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Which edits that world has. It is 0 for those that the streamer began with, and never falls.
    pub fn revision(&self) -> u64 {
        self.revision
    }
}

/// The jobs whose results are awaited. A node has one at most.
#[derive(Debug, Default)]
pub(super) struct Running {
    nodes: BTreeMap<u64, NodeId>,
    jobs: BTreeMap<NodeId, u64>,
    last_job: u64,
}

impl Running {
    /// The id of a new job for `node`, unless it has one.
    pub(super) fn start(&mut self, node: NodeId) -> Option<u64> {
        if self.jobs.contains_key(&node) {
            return None;
        }
        self.last_job += 1;
        self.jobs.insert(node, self.last_job);
        self.nodes.insert(self.last_job, node);
        Some(self.last_job)
    }

    /// Forgets a job, and gives its node if it was awaited.
    pub(super) fn end(&mut self, job: u64) -> Option<NodeId> {
        self.nodes.remove(&job).inspect(|node| _ = self.jobs.remove(node))
    }

    /// Forgets a node's job, and gives its id if there was one.
    pub(super) fn cancel(&mut self, node: NodeId) -> Option<u64> {
        self.jobs.remove(&node).inspect(|job| _ = self.nodes.remove(job))
    }

    pub(super) fn len(&self) -> usize {
        self.jobs.len()
    }
}
