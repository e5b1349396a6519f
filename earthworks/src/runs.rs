//! Splits a batch into short runs, so that those far from all earthworks can be skipped.

use crate::Datum;
use crate::box_tree::Bounds;
use cuesta_noise_core::Batch;
use glam::DVec3;

/// Points in a run. Chosen so that one search of an index is shared among many, and a run's box is still small.
pub(crate) const RUN: usize = 64;

/// Consecutive points of a batch.
pub(crate) struct Run<'a, const D: usize> {
    /// The index of the first in the batch.
    pub(crate) start: usize,
    pub(crate) points: &'a [[f64; D]],
    pub(crate) places: &'a [DVec3],
    pub(crate) bounds: Bounds,
}

/// A box round a whole batch. A flat grid's comes from its axes alone.
pub(crate) fn bounds_of<const D: usize>(datum: Datum<D>, batch: Batch<'_, D>) -> Bounds {
    if let Some(points) = batch.list() {
        return Bounds::around(points.iter().map(|&point| datum.place(point)));
    }
    match batch.axes() {
        Some(axes) if D == 2 => {
            let xs = axes[0].iter().map(|&x| DVec3::new(x, f64::NAN, 0.0));
            Bounds::around(xs.chain(axes[1].iter().map(|&z| DVec3::new(f64::NAN, z, 0.0))))
        }
        _ => Bounds::around(batch.iter().map(|point| datum.place(point))),
    }
}

/// A box round all places within `radius` metres of the one that `centre` stands for.
pub(crate) fn bounds_around<const D: usize>(
    datum: Datum<D>,
    centre: [f64; D],
    radius: f64,
) -> Bounds {
    Bounds::at(datum.place(centre)).padded(radius)
}

pub(crate) fn for_each_run<const D: usize>(
    datum: Datum<D>,
    batch: Batch<'_, D>,
    mut visit: impl FnMut(Run<'_, D>),
) {
    let (mut points, mut places, mut rest) = ([[0.0; D]; RUN], [DVec3::ZERO; RUN], batch.iter());
    for start in (0..batch.len()).step_by(RUN) {
        let len = rest.len().min(RUN);
        for (index, point) in rest.by_ref().take(len).enumerate() {
            (points[index], places[index]) = (point, datum.place(point));
        }
        let bounds = Bounds::around(places[..len].iter().copied());
        visit(Run { start, points: &points[..len], places: &places[..len], bounds });
    }
}

#[track_caller]
pub(crate) fn assert_fits<T, const D: usize>(batch: Batch<'_, D>, out: &[T]) {
    assert_eq!(out.len(), batch.len(), "the output needs one value for each position");
}
