//! A road's line, heights, banks and bridges.

use crate::{Datum, Feature};
use alloc::vec::Vec;
use core::ops::RangeInclusive;
use glam::DVec3;

/// The line of a road, with its heights and its bridges. [`RouteParams`](crate::RouteParams) finds one.
///
/// It winds up slopes, keeps out of lakes, crosses rivers about squarely, and follows roads that are going its way.
/// Its heights always keep to the grade: where winding is not enough, it is cut and filled.
#[derive(Clone, Debug, PartialEq)]
pub struct Route<const D: usize> {
    pub(crate) datum: Datum<D>,
    pub(crate) points: Vec<[f64; D]>,
    pub(crate) heights: Vec<f32>,
    /// The width of the banks at each point.
    pub(crate) banks: Vec<f32>,
    pub(crate) bridges: Vec<[usize; 2]>,
    pub(crate) width: f64,
    pub(crate) max_grade: f64,
}

impl<const D: usize> Route<D> {
    /// The road's middle, at most 4 m apart. On a sphere they lie at height zero.
    pub fn points(&self) -> &[[f64; D]] {
        &self.points
    }

    /// The road's height at each point.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// The indices of the first and last points of each bridge, in order.
    pub fn bridges(&self) -> &[[usize; 2]] {
        &self.bridges
    }

    /// The road's width, in metres.
    pub fn width(&self) -> f64 {
        self.width
    }

    /// The road and its banks, as a feature. It leaves the ground under its bridges alone.
    pub fn to_feature<'a>(&self) -> Feature<'a, D> {
        Feature::planned_road(self)
    }

    pub(crate) fn station(&self, index: usize) -> DVec3 {
        self.datum.place(self.points[index])
    }

    pub(crate) fn stations(&self) -> impl Iterator<Item = DVec3> {
        (0..self.points.len()).map(|index| self.station(index))
    }

    /// The index of its last point.
    pub(crate) fn last(&self) -> usize {
        self.points.len() - 1
    }

    /// Whether a point is on a bridge, or within `margin` points of one.
    pub(crate) fn is_near_bridge(&self, index: usize, margin: usize) -> bool {
        self.bridges.iter().any(|&[first, last]| first <= index + margin && index <= last + margin)
    }

    /// Some of its points. Neither end may be within a bridge.
    pub(crate) fn part(&self, range: RangeInclusive<usize>) -> Self {
        let inside = self.bridges.iter().filter(|ends| ends.iter().all(|end| range.contains(end)));
        Self {
            points: self.points[range.clone()].into(),
            heights: self.heights[range.clone()].into(),
            banks: self.banks[range.clone()].into(),
            bridges: inside.map(|ends| ends.map(|end| end - range.start())).collect(),
            ..*self
        }
    }

    pub(crate) fn reversed(mut self) -> Self {
        let end = self.last();
        self.points.reverse();
        self.heights.reverse();
        self.banks.reverse();
        self.bridges.reverse();
        self.bridges.iter_mut().for_each(|ends| *ends = [end - ends[1], end - ends[0]]);
        self
    }

    /// This route and then `next`, which starts where this one ends.
    pub(crate) fn then(mut self, next: &Self) -> Self {
        let end = self.last();
        self.points.extend(&next.points[1..]);
        self.heights.extend(&next.heights[1..]);
        self.banks.extend(&next.banks[1..]);
        self.bridges.extend(next.bridges.iter().map(|ends| ends.map(|index| index + end)));
        self
    }
}
