//! Pads, roads, stamps and holes, laid over any ground in order.
//!
//! Each moves the ground towards a target of its own: `height + weight · (target − height)`. What it needs to know of
//! the ground elsewhere is surveyed once, when the list is built. After that a point depends on no other, so any
//! piece can be computed alone.

mod cover;
mod feature;
mod roadbed;
mod survey;

pub(crate) use feature::fade;
pub use feature::{Feature, PadParams, RoadParams, StampMode, StampParams};
pub(crate) use roadbed::Roadbed;

use crate::box_tree::{Bounds, BoxTree};
use crate::runs::{RUN, Run, assert_fits, bounds_around, bounds_of, for_each_run};
use crate::{Datum, Route};
use alloc::format;
use alloc::vec::Vec;
use cuesta_noise_core::math::{lerp, max};
use cuesta_noise_core::{Batch, Error, NoiseFn, constant};
use feature::Kind;
use glam::DVec3;

/// Features in the order that they apply, fitted to one ground.
///
/// ```
/// use cuesta_earthworks::noise::{NoiseFn, Perlin, Seed};
/// use cuesta_earthworks::{Datum, Features, PadParams, RoadParams, Shape};
///
/// let hills = Perlin::new(Seed::new(7), 800.0)?.fbm(5)?.scale(120.0);
/// let site = Shape::circle(Datum::PLANE, [1200.0, 800.0], 40.0)?;
/// let lane = Shape::path(Datum::PLANE, &[[1200.0, 800.0], [1900.0, 650.0], [2400.0, 1400.0]], 6.0)?;
/// let list = [PadParams::default().height(12.0).build(site)?, RoadParams::default().build(lane)?];
/// let features = Features::new(list, &hills)?;
///
/// let ground = features.over(&hills);
/// assert_eq!(ground.sample([1190.0, 820.0]), 12.0);
/// assert_eq!(ground.sample([0.0, 0.0]), hills.sample([0.0, 0.0]));
/// # Ok::<(), cuesta_earthworks::Error>(())
/// ```
///
/// A batch that is far from every feature costs one search of an index. Features keep their true shapes at every
/// footprint, so a coarse grid may miss a narrow one.
#[derive(Debug)]
pub struct Features<'a, const D: usize> {
    list: Vec<Feature<'a, D>>,
    tree: BoxTree,
}

impl<'a, const D: usize> Features<'a, D> {
    /// Fits `features` to `ground`, which is read under roads, and under pads with no height.
    ///
    /// # Errors
    ///
    /// If the features lie on different spheres, the ground is not finite where it is read, or a road's grade cannot
    /// take it between two earlier roads that it meets. The error's name begins with the feature's index.
    pub fn new(
        features: impl IntoIterator<Item = Feature<'a, D>>,
        ground: &impl NoiseFn<D>,
    ) -> Result<Self, Error> {
        Self::with_water(features, ground, &constant(f32::MIN))
    }

    /// As [`Features::new`], for ground that has water on it. `surface` is the height of that, and is anything under the
    /// ground where it is dry. A road that is drawn across water then has a [bridge](Features::roads), and does not fill it.
    ///
    /// # Errors
    ///
    /// As for [`Features::new`].
    pub fn with_water(
        features: impl IntoIterator<Item = Feature<'a, D>>,
        ground: &impl NoiseFn<D>,
        surface: &impl NoiseFn<D>,
    ) -> Result<Self, Error> {
        let list: Vec<_> = features.into_iter().collect();
        let tree =
            BoxTree::new(list.iter().map(|feature| feature.shape.extent().padded(feature.falloff)));
        let mut features = Self { list, tree };
        for index in 0..features.list.len() {
            let within = |error: Error| error.within(&format!("features[{index}]"));
            if features.list[index].shape.datum != features.list[0].shape.datum {
                return Err(within(Error::invalid(
                    "shape",
                    "on another sphere",
                    "the first one's",
                )));
            }
            features.survey(index, [ground, surface]).map_err(within)?;
        }
        Ok(features)
    }

    /// Changes `heights`, which are the ground's at the points of `batch`.
    ///
    /// # Panics
    ///
    /// If `heights` is not as long as `batch`.
    pub fn apply_to(&self, batch: Batch<'_, D>, heights: &mut [f32]) {
        assert_fits(batch, heights);
        self.apply_first(self.list.len(), batch, heights);
    }

    /// `ground` with the features on it, as a noise.
    pub fn over<G: NoiseFn<D>>(&self, ground: G) -> impl NoiseFn<D> {
        Over { features: self, ground }
    }

    /// The line, the heights and the bridges of each road, in order.
    pub fn roads(&self) -> impl Iterator<Item = Route<D>> {
        self.list.iter().filter_map(|feature| match &feature.kind {
            Kind::Road(roadbed) => Some(roadbed.to_route()),
            _ => None,
        })
    }

    /// Whether a feature may come within `radius` metres of `centre`. If not, none does anything there.
    pub fn reaches(&self, centre: impl Into<[f64; D]>, radius: f64) -> bool {
        self.datum().is_some_and(|datum| self.meets(bounds_around(datum, centre.into(), radius)))
    }

    /// Whether a pad or a hole comes within `metres` of `place`.
    pub(crate) fn obstruct(&self, place: DVec3, metres: f64) -> bool {
        let Some(datum) = self.datum() else { return false };
        self.tree.any(bounds_around(datum, datum.point(place), metres), |index| {
            let Feature { kind, shape, .. } = &self.list[index];
            matches!(kind, Kind::Pad(_) | Kind::Hole)
                && shape.distance_within(place, metres).is_some_and(|distance| distance < metres)
        })
    }

    /// A height that the features never lift ground above, if that was no higher than `ground`. A ray need not look
    /// for the ground above it.
    pub fn ceiling(&self, ground: f32) -> f32 {
        self.list.iter().fold(ground, |below, feature| match &feature.kind {
            Kind::Pad(Some(level)) => max(below, *level),
            Kind::Road(roadbed) => {
                // A piece's slope is carried on past its ends.
                let overshoot = roadbed.max_grade * (feature.shape.radius + feature.falloff);
                let highest = roadbed.heights.iter().fold(f64::MIN, |most, &at| max(most, at));
                max(below, (highest + overshoot + 1.0) as f32)
            }
            Kind::Stamp(layer, mode) => max(below, mode.combine(below, layer.bounds().max())),
            Kind::Pad(None) | Kind::Hole => below,
        })
    }

    fn datum(&self) -> Option<Datum<D>> {
        self.list.first().map(|first| first.shape.datum)
    }

    fn meets(&self, area: Bounds) -> bool {
        self.tree.any(area, |index| self.may_reach(index, area))
    }

    fn may_reach(&self, index: usize, area: Bounds) -> bool {
        self.list[index].shape.may_reach(area, self.list[index].falloff)
    }

    /// Calls `visit` on each run that any of the first `count` features may reach, with those in order.
    fn for_each_near(
        &self,
        count: usize,
        batch: Batch<'_, D>,
        mut visit: impl FnMut(&Run<'_, D>, &[usize]),
    ) {
        let Some(datum) = self.datum().filter(|&datum| self.meets(bounds_of(datum, batch))) else {
            return;
        };
        let mut near = Vec::new();
        for_each_run(datum, batch, |run| {
            near.clear();
            self.tree.for_each(run.bounds, |index| {
                if index < count && self.may_reach(index, run.bounds) {
                    near.push(index);
                }
            });
            near.sort_unstable();
            visit(&run, &near);
        });
    }

    fn apply_first(&self, count: usize, batch: Batch<'_, D>, heights: &mut [f32]) {
        self.for_each_near(count, batch, |run, near| {
            let heights = &mut heights[run.start..][..run.places.len()];
            let mut claims = [0.0; RUN];
            for &index in near {
                lay(&self.list[index], run, batch, heights, &mut claims);
            }
        });
    }
}

/// Applies one feature to a run of `batch`. `claims` are those of the roads so far.
fn lay<const D: usize>(
    feature: &Feature<'_, D>,
    run: &Run<'_, D>,
    batch: Batch<'_, D>,
    heights: &mut [f32],
    claims: &mut [f64; RUN],
) {
    let samples = heights.iter_mut().zip(run.places);
    match &feature.kind {
        Kind::Pad(Some(level)) => {
            samples.for_each(|(height, &place)| blend(height, *level, feature.weight(place)))
        }
        Kind::Road(roadbed) => {
            for ((height, &place), earlier) in samples.zip(claims) {
                roadbed.lay(place, height, earlier);
            }
        }
        Kind::Stamp(layer, mode) => {
            let values = &mut [0.0; RUN][..run.points.len()];
            layer.fill(batch.with_positions(Batch::points(run.points)), values);
            for ((height, &place), &mut value) in samples.zip(values) {
                blend(height, mode.combine(*height, value), feature.weight(place));
            }
        }
        Kind::Pad(None) | Kind::Hole => {}
    }
}

/// Moves `height` towards `target`. Weights of 0 and 1 are exact.
fn blend(height: &mut f32, target: f32, weight: f32) {
    if weight == 1.0 {
        *height = target;
    } else if weight > 0.0 {
        *height = lerp(*height, target, weight);
    }
}

struct Over<'f, 'a, G, const D: usize> {
    features: &'f Features<'a, D>,
    ground: G,
}

impl<G: NoiseFn<D>, const D: usize> NoiseFn<D> for Over<'_, '_, G, D> {
    fn sample(&self, point: [f64; D]) -> f32 {
        let mut height = [self.ground.sample(point)];
        self.features.apply_to(Batch::points(&[point]), &mut height);
        height[0]
    }

    fn fill(&self, batch: Batch<'_, D>, out: &mut [f32]) {
        self.ground.fill(batch, out);
        self.features.apply_to(batch, out);
    }
}
