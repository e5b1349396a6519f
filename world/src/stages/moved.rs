//! What features, edits and a caller's own heights have in common: each changes the ground's values at any points.

use super::roads::Road;
use super::stage::Stage;
use crate::domain::{Shared, share};
use crate::layers::Outputs;
use crate::noise::{Batch, NoiseFn};
use alloc::sync::Arc;
use alloc::vec::Vec;

/// A stage that moves the ground where it likes, and whose pits fill with water.
pub(super) struct Moved {
    pub(super) outputs: Outputs,
    pub(super) ceiling: f32,
    /// The widest distance at which its layers read the ground around a point.
    pub(super) reach: f64,
    pub(super) roads: Vec<Road>,
}

impl Stage for Moved {
    fn outputs(self: Arc<Self>) -> Outputs {
        self.outputs.clone()
    }

    fn reach(&self) -> f64 {
        self.reach
    }

    fn drawn_roads(&self) -> &[Road] {
        &self.roads
    }

    fn pits_fill(&self) -> bool {
        true
    }

    fn ceiling(&self) -> f32 {
        self.ceiling
    }
}

/// A noise that `fill` gives the values of, a batch at a time.
pub(super) fn filled_by<const D: usize>(
    fill: impl Fn(Batch<'_, D>, &mut [f32]) + Send + Sync + 'static,
) -> Shared<D> {
    share(FilledBy(fill))
}

struct FilledBy<F>(F);

impl<F: Fn(Batch<'_, D>, &mut [f32]) + Send + Sync, const D: usize> NoiseFn<D> for FilledBy<F> {
    fn sample(&self, point: [f64; D]) -> f32 {
        let mut value = [0.0];
        self.0(Batch::points(&[point]), &mut value);
        value[0]
    }

    fn fill(&self, batch: Batch<'_, D>, out: &mut [f32]) {
        self.0(batch, out);
    }
}
