//! Undo and redo, as a list of clones.

use super::{Change, Edits};
use alloc::collections::VecDeque;
use alloc::vec::Vec;

/// Earlier states of some [`Edits`], to go back to. Each takes only the memory of what has changed since.
///
/// ```
/// use cuesta_earthworks::{Datum, Edits, History, Stroke, noise::constant};
///
/// let (mut edits, mut history) = (Edits::new(Datum::PLANE, 1.0)?, History::new(100));
/// // One drag of the brush is one step, however many strokes it makes.
/// history.checkpoint(&edits);
/// for x in [0.0, 2.0, 4.0] {
///     edits.apply(&Stroke::raise([x, 0.0], 5.0, 0.3), &constant(0.0))?;
/// }
/// let to_rebuild = history.undo(&mut edits);
/// assert!(to_rebuild.is_some() && edits.is_empty());
/// # Ok::<(), cuesta_earthworks::Error>(())
/// ```
///
/// Going back takes away every stroke since the checkpoint, whoever made it. So in a shared world, all players keep the
/// same checkpoints and undo together, or one sends the result.
#[derive(Clone, Debug)]
pub struct History<const D: usize> {
    past: VecDeque<Edits<D>>,
    future: Vec<Edits<D>>,
    steps: usize,
}

impl<const D: usize> History<D> {
    /// A history that keeps the latest `steps` checkpoints.
    pub fn new(steps: usize) -> Self {
        Self { past: VecDeque::new(), future: Vec::new(), steps }
    }

    /// Remembers `edits` as they are, and forgets what could have been redone.
    pub fn checkpoint(&mut self, edits: &Edits<D>) {
        self.future.clear();
        self.past.push_back(edits.clone());
        if self.past.len() > self.steps {
            self.past.pop_front();
        }
    }

    /// Takes `edits` back to the last checkpoint, if there is one, and returns what that changed.
    pub fn undo(&mut self, edits: &mut Edits<D>) -> Option<Vec<Change<D>>> {
        let undone = core::mem::replace(edits, self.past.pop_back()?);
        let changes = edits.differences(&undone);
        self.future.push(undone);
        Some(changes)
    }

    /// Takes back the last [`undo`](Self::undo), if there is one, and returns what that changed.
    pub fn redo(&mut self, edits: &mut Edits<D>) -> Option<Vec<Change<D>>> {
        let earlier = core::mem::replace(edits, self.future.pop()?);
        let changes = edits.differences(&earlier);
        self.past.push_back(earlier);
        Some(changes)
    }
}
