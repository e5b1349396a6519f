//! What features do to the ground besides moving it: paint, clearings, road surfaces and holes.

use super::Features;
use super::feature::{Feature, Kind, fade};
use crate::runs::{assert_fits, bounds_around, bounds_of, for_each_run};
use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use cuesta_noise_core::Batch;
use cuesta_noise_core::math::{lerp, max, min};
use glam::DVec3;

/// The metres over which the paint of a pad or a road fades, so that its banks keep their own. Tuned by eye.
const PAINTED_EDGE: f64 = 2.0;

impl<const D: usize> Features<'_, D> {
    /// The materials that may be [painted](Feature::paint) within `radius` metres of `centre`, in order. No other has a
    /// share there.
    pub fn materials(&self, centre: impl Into<[f64; D]>, radius: f64) -> Vec<u8> {
        let Some(datum) = self.datum() else { return Vec::new() };
        let (area, mut materials) = (bounds_around(datum, centre.into(), radius), BTreeSet::new());
        self.tree.for_each(area, |index| {
            materials.extend(self.list[index].material.filter(|_| self.may_reach(index, area)));
        });
        materials.into_iter().collect()
    }

    /// The share of the ground that is painted with `material`, at each point of `batch`. Each feature paints over those
    /// before it, so the shares of all materials add up to 1 at most.
    ///
    /// # Panics
    ///
    /// If `shares` is not as long as `batch`, as for the other fills.
    pub fn fill_paint(&self, material: u8, batch: Batch<'_, D>, shares: &mut [f32]) {
        self.fold(batch, shares, |feature, place, share| match feature.material {
            Some(own) => lerp(share, f32::from(own == material), feature.surface_weight(place)),
            None => share,
        });
    }

    /// A weight that is over a half where plants are [cleared](Feature::clear), which is out to the middle of a falloff.
    pub fn fill_clearing(&self, batch: Batch<'_, D>, weights: &mut [f32]) {
        self.fold(batch, weights, |feature, place, weight| match feature.kind {
            _ if feature.clears => max(weight, feature.shape_weight(place, feature.falloff)),
            Kind::Hole => max(weight, feature.shape_weight(place, 0.0)),
            _ => weight,
        });
    }

    /// A weight that is 1 on a road's surface, and 0 from two metres beyond it, and under its bridges.
    pub fn fill_roads(&self, batch: Batch<'_, D>, weights: &mut [f32]) {
        self.fold(batch, weights, |feature, place, weight| match feature.kind {
            Kind::Road(_) => max(weight, feature.surface_weight(place)),
            _ => weight,
        });
    }

    /// The metres from each point of `batch` to the edge of the nearest [hole](Feature::hole), which are negative inside
    /// it, or `furthest` if that is less.
    pub fn fill_hole_distances(&self, batch: Batch<'_, D>, furthest: f32, distances: &mut [f32]) {
        assert_fits(batch, distances);
        distances.fill(furthest);
        let Some(datum) = self.datum() else { return };
        let (reach, is_hole) =
            (f64::from(furthest), |index: usize| matches!(self.list[index].kind, Kind::Hole));
        if !self.tree.any(bounds_of(datum, batch).padded(reach), is_hole) {
            return;
        }
        for_each_run(datum, batch, |run| {
            self.tree.for_each(run.bounds.padded(reach), |index| {
                let places = run.places.iter().filter(|_| is_hole(index));
                for (least, &place) in distances[run.start..].iter_mut().zip(places) {
                    let metres = self.list[index].shape.distance_within(place, reach);
                    *least = metres.map_or(*least, |metres| min(metres as f32, *least));
                }
            });
        });
    }

    /// Starts each of `values` at zero, and has the features that may reach its point change it in turn.
    fn fold(
        &self,
        batch: Batch<'_, D>,
        values: &mut [f32],
        change: impl Fn(&Feature<'_, D>, DVec3, f32) -> f32,
    ) {
        assert_fits(batch, values);
        values.fill(0.0);
        self.for_each_near(self.list.len(), batch, |run, near| {
            for &index in near {
                for (value, &place) in values[run.start..].iter_mut().zip(run.places) {
                    *value = change(&self.list[index], place, *value);
                }
            }
        });
    }
}

impl<const D: usize> Feature<'_, D> {
    /// 1 in its shape, and 0 from `edge` metres beyond it.
    pub(super) fn shape_weight(&self, place: DVec3, edge: f64) -> f32 {
        self.shape.distance_within(place, edge).map_or(0.0, |distance| fade(distance, edge))
    }

    /// How much of the ground at `place` is its own surface.
    fn surface_weight(&self, place: DVec3) -> f32 {
        let edge = min(self.falloff, PAINTED_EDGE);
        match &self.kind {
            Kind::Pad(_) => self.shape_weight(place, edge),
            Kind::Road(roadbed) => fade(roadbed.distance(place, PAINTED_EDGE, false), edge),
            Kind::Stamp(..) | Kind::Hole => self.shape_weight(place, self.falloff),
        }
    }
}
