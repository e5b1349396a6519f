//! What an update tells the engine.

use crate::{NodeId, Seams, Viewer};
use alloc::vec::Vec;

/// What one [`Selection::update`](crate::Selection::update) changed. It reuses its memory.
///
/// Apply every list but [`build`](Self::build) before the next frame is drawn, and there is never a
/// hole, an overlap or a crack. None of them needs a height to be computed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    pub(crate) build: Vec<NodeId>,
    pub(crate) replaced: Vec<NodeId>,
    pub(crate) shown: Vec<Leaf>,
    pub(crate) restitched: Vec<Leaf>,
    pub(crate) hidden: Vec<NodeId>,
    pub(crate) dropped: Vec<NodeId>,
}

impl Changes {
    /// No changes.
    pub fn new() -> Self {
        Self::default()
    }

    /// The chunks to start building, most urgent first. Report each to
    /// [`Selection::ready`](crate::Selection::ready) or
    /// [`Selection::failed`](crate::Selection::failed).
    pub fn build(&self) -> &[NodeId] {
        &self.build
    }

    /// The chunks that were set aside during a round of
    /// [rebuilding](crate::Selection::invalidate), which has now ended. Each takes the place of any
    /// older copy, whether that is shown or hidden. Apply this before [`shown`](Self::shown).
    pub fn replaced(&self) -> &[NodeId] {
        &self.replaced
    }

    /// The chunks to start drawing, coarsest first. Each has been reported ready.
    pub fn shown(&self) -> &[Leaf] {
        &self.shown
    }

    /// The chunks that stay shown, but whose seams have changed.
    pub fn restitched(&self) -> &[Leaf] {
        &self.restitched
    }

    /// The chunks to stop drawing. Keep each until it is dropped: a parent is shown again, without
    /// being built again, when its children merge.
    pub fn hidden(&self) -> &[NodeId] {
        &self.hidden
    }

    /// The chunks to free, and the builds to cancel. One that was shown is in
    /// [`hidden`](Self::hidden) too.
    pub fn dropped(&self) -> &[NodeId] {
        &self.dropped
    }

    /// Whether every list is empty.
    pub fn is_empty(&self) -> bool {
        [&self.build, &self.replaced, &self.hidden, &self.dropped]
            .iter()
            .all(|list| list.is_empty())
            && self.shown.is_empty()
            && self.restitched.is_empty()
    }

    pub(crate) fn clear(&mut self) {
        self.build.clear();
        self.replaced.clear();
        self.shown.clear();
        self.restitched.clear();
        self.hidden.clear();
        self.dropped.clear();
    }
}

/// A shown node, and how to draw it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leaf {
    pub(crate) id: NodeId,
    pub(crate) seams: Seams,
    pub(crate) morph: Option<[f64; 2]>,
    pub(crate) on_screen: bool,
}

impl Leaf {
    /// Which node it is.
    pub fn id(&self) -> NodeId {
        self.id
    }

    /// Which of its sides and corners touch a coarser chunk, and which a finer.
    pub fn seams(&self) -> Seams {
        self.seams
    }

    /// The distances from a viewer at which a vertex starts to move towards its parent's shape, and
    /// at which it arrives. A root does not morph.
    ///
    /// The range changes only with the viewer's lens. Chunks of one level have the same range, so
    /// their shared vertices move together, unless it follows from errors that differ among them.
    pub fn morph_range(&self, viewer: &Viewer) -> Option<[f64; 2]> {
        let lens = if self.on_screen { viewer.focal_length } else { 1.0 };
        self.morph.map(|range| range.map(|distance| distance * lens))
    }
}
