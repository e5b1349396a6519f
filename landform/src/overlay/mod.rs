//! Lays a landform over a hillside.
//!
//! A landform only says how it changes a few points of a plane, given the ground and its trend there. All else
//! is here, and the same for each: reading the ground, mapping a sphere to the plane, masks, water and the sea.

mod plane;

use crate::Hillside;
use crate::blocks::{self, BLOCK, Block};
use crate::charts::{CHARTS, Chart, Weigher};
use crate::lanes::{Lanes, soft_limit, vectorise};
use crate::trend::{Limits, MAX_HEIGHT, Nodes, Read, Spline, Trend};
use crate::triangles::Positions;
use core::fmt::Debug;
use cuesta_noise_core::math::{clamp, max, saturate};
use cuesta_noise_core::{Batch, Interval, NoiseFn};
use plane::Plane;

/// The metres between the places where shores are looked for. Tuned by eye.
const SHORE_CELL: f64 = 40.0;
/// Ground moves by less than this share of its height above the sea. Tuned by eye.
const FREEBOARD: f32 = 0.8;
/// The width of the band in which two charts of a sphere are blended, in cells of the trend. Tuned by eye.
const CHART_BLEND: f64 = 3.0;

/// A shape that can be laid over the ground.
pub(crate) trait Landform: Debug + Send + Sync {
    /// The spline of its trend surface, and the metres between that one's nodes.
    fn smoothing(&self) -> (Spline, f64);
    /// The most metres that it raises or lowers the ground.
    fn max_rise(&self) -> f32;
    /// Whether it moves the ground at all at this footprint.
    fn is_visible(&self, footprint: f64) -> bool;
    /// Whether it leaves alone all ground whose trend keeps within `limits`.
    fn is_too_level(&self, limits: Limits) -> bool;
    /// What it does at some points, or nothing if all of them are too level for it.
    fn shape(&self, site: &Site<'_>, footprint: f64) -> Option<Change>;
}

/// What is known of some points before a landform shapes them.
pub(crate) struct Site<'a> {
    pub(crate) positions: &'a Positions,
    pub(crate) ground: &'a Lanes,
    pub(crate) trend: &'a Trend,
}

/// What a landform does to some points.
pub(crate) struct Change {
    /// In metres.
    pub(crate) rise: Lanes,
    /// The shares of the ground that are of its two kinds, such as rock and scree, from 0 to 1.
    pub(crate) cover: [Lanes; 2],
}

/// The rise and the two covers of each point of a block.
type Changes = [[f32; BLOCK]; 3];

/// A landform on a hillside.
#[derive(Clone, Copy)]
pub(crate) struct Overlay<'a, const D: usize> {
    pub(crate) hillside: &'a Hillside<'a, D>,
    pub(crate) landform: &'a dyn Landform,
}

/// The part that differs between a plane and a sphere.
pub(crate) trait Surface<const D: usize> {
    /// Moves `heights`, which are the ground's, and fills those of `covers` that are not empty.
    fn shape(self, batch: Batch<'_, D>, heights: &mut [f32], covers: [&mut [f32]; 2]);
}

impl<const D: usize> Overlay<'_, D> {
    pub(crate) fn reach(self) -> f64 {
        let (spline, cell) = self.landform.smoothing();
        let shores =
            self.hillside.water.as_ref().map_or(0.0, |_| Spline::Quadratic.reach(SHORE_CELL));
        max(spline.reach(cell), shores)
    }
}

impl<'a, const D: usize> Overlay<'a, D>
where
    Self: Surface<D>,
{
    /// Fills `heights`, and those of `covers` that are not empty.
    #[track_caller]
    pub(crate) fn fill(self, batch: Batch<'_, D>, heights: &mut [f32], covers: [&mut [f32]; 2]) {
        let fits = covers.iter().all(|cover| cover.is_empty() || cover.len() == batch.len());
        assert!(
            fits && heights.len() == batch.len(),
            "each output needs one value for each position"
        );
        self.hillside.ground.fill(batch, heights);
        if self.landform.is_visible(batch.footprint())
            || covers.iter().any(|cover| !cover.is_empty())
        {
            self.shape(batch, heights, covers);
        }
    }

    pub(crate) fn bounds(self) -> Interval {
        let (ground, most) = (self.hillside.ground.bounds(), self.landform.max_rise());
        Interval::new(ground.min() - most, ground.max() + most)
    }

    /// One of the two covers, as a noise.
    pub(crate) fn cover(self, which: usize) -> Cover<'a, D> {
        Cover { overlay: self, which }
    }

    /// Does the work of [`Surface::shape`] a block at a time. `add` gets each block with its ground and its mask,
    /// adds the landform's changes to zeros, and says whether there were any.
    fn shape_blocks(
        self,
        batch: Batch<'_, D>,
        heights: &mut [f32],
        mut covers: [&mut [f32]; 2],
        mut add: impl FnMut(&Block<'_, D>, &[f32], &[f32], &mut Changes) -> bool,
    ) {
        let [mut ground, mut mask] = [[0.0; BLOCK]; 2];
        blocks::for_each(batch, &mut |block| {
            let (ground, mask) =
                (&mut ground[..block.points.len()], &mut mask[..block.points.len()]);
            let mut changes = [[0.0; BLOCK]; 3];
            block.read(heights, ground);
            self.fill_mask(block, ground, mask);
            if mask.iter().any(|&share| share > 0.0) && add(block, ground, mask, &mut changes) {
                self.raise(ground, &changes[0]);
                block.write(ground, heights);
            }
            for (cover, shares) in covers.iter_mut().zip(&changes[1..]) {
                if !cover.is_empty() {
                    block.write(shares, cover);
                }
            }
        });
    }

    /// How much of the landform each point of a block may have.
    fn fill_mask(self, block: &Block<'_, D>, ground: &[f32], mask: &mut [f32]) {
        match &self.hillside.mask {
            Some(own) => own.fill(block.batch, mask),
            None => mask.fill(1.0),
        }
        let mut depths = [0.0; BLOCK];
        if let Some(water) = &self.hillside.water {
            water.fill(block.batch, &mut depths[..mask.len()]);
        }
        let sea = self.hillside.sea_level.unwrap_or(f32::NEG_INFINITY);
        vectorise!({
            for ((share, &height), &depth) in mask.iter_mut().zip(ground).zip(&depths) {
                *share = if (depth > 0.0) | (height <= sea) { 0.0 } else { saturate(*share) };
            }
        });
    }

    fn raise(self, ground: &mut [f32], rises: &[f32]) {
        let (most, sea) = (self.landform.max_rise(), self.hillside.sea_level);
        vectorise!({
            for (height, &rise) in ground.iter_mut().zip(rises) {
                let rise = match sea {
                    Some(sea) => {
                        soft_limit(rise, clamp(*height - sea, 0.0, MAX_HEIGHT) * FREEBOARD)
                    }
                    None => rise,
                };
                // Adding zero would change the sign of a height of -0.
                *height = if rise == 0.0 { *height } else { *height + clamp(rise, -most, most) };
            }
        });
    }

    /// Calls `work` with the landform on a plane, where `read` fills a noise at positions of that plane.
    fn on_plane<T>(
        self,
        footprint: f64,
        read: impl Fn(&dyn NoiseFn<D>, Batch<'_, 2>, &mut [f32]),
        work: impl FnOnce(&mut Plane<'_>) -> T,
    ) -> T {
        let Hillside { ground, guide, water, .. } = self.hillside;
        let heights: Read<'_> = &|nodes, out| read(&**guide.as_ref().unwrap_or(ground), nodes, out);
        let wet = water.as_deref().map(|water| {
            |nodes: Batch<'_, 2>, out: &mut [f32]| {
                read(water, nodes, out);
                out.iter_mut().for_each(|depth| *depth = if *depth > 0.0 { 1.0 } else { 0.0 });
            }
        });
        // Nodes are never closer than the samples, so a coarse grid at most doubles the work on the ground.
        let (spline, cell) = self.landform.smoothing();
        work(&mut Plane {
            landform: self.landform,
            footprint,
            trend: Nodes::new(heights, spline, max(cell, footprint)),
            shores: wet
                .as_ref()
                .map(|wet| Nodes::new(wet, Spline::Quadratic, max(SHORE_CELL, footprint))),
        })
    }
}

impl Surface<2> for Overlay<'_, 2> {
    fn shape(self, batch: Batch<'_, 2>, heights: &mut [f32], covers: [&mut [f32]; 2]) {
        let read = |noise: &dyn NoiseFn<2>, nodes: Batch<'_, 2>, out: &mut [f32]| {
            noise.fill(batch.with_positions(nodes), out);
        };
        self.on_plane(batch.footprint(), read, |plane| {
            let mut is_first = batch.len() > BLOCK;
            self.shape_blocks(batch, heights, covers, |block, ground, mask, changes| {
                // If the whole batch can share one set of nodes, none is read twice.
                if core::mem::take(&mut is_first) {
                    plane.share(blocks::extent(batch), batch.len());
                }
                plane.add(block.points, blocks::extent(block.batch), [ground, mask], changes)
            });
        });
    }
}

impl Surface<3> for Overlay<'_, 3> {
    fn shape(self, batch: Batch<'_, 3>, heights: &mut [f32], covers: [&mut [f32]; 2]) {
        let radius = self.hillside.radius.unwrap_or(1.0);
        let mut weigher = Weigher::new(CHART_BLEND * self.landform.smoothing().1 / radius);
        self.shape_blocks(batch, heights, covers, |block, ground, mask, changes| {
            if let Some(index) = weigher.sole_chart(block.points) {
                return self.add_on_chart(
                    &Chart::new(index, radius),
                    block,
                    [ground, mask],
                    changes,
                );
            }
            let (mut is_used, mut is_changed) = ([false; CHARTS], false);
            for &point in block.points {
                let weights = weigher.weights(point);
                is_used.iter_mut().zip(weights).for_each(|(used, weight)| *used |= weight > 0.0);
            }
            for index in (0..CHARTS).filter(|&index| is_used[index]) {
                let (chart, shares) = (Chart::new(index, radius), &mut [0.0; BLOCK][..mask.len()]);
                for (i, &point) in block.points.iter().enumerate() {
                    shares[i] = weigher.weights(point)[index] * mask[i];
                }
                is_changed |= self.add_on_chart(&chart, block, [ground, shares], changes);
            }
            is_changed
        });
    }
}

impl Overlay<'_, 3> {
    /// As [`Plane::add`], on one chart.
    fn add_on_chart(
        self,
        chart: &Chart,
        &Block { batch, points, .. }: &Block<'_, 3>,
        [ground, shares]: [&[f32]; 2],
        changes: &mut Changes,
    ) -> bool {
        let Some(first) = shares.iter().position(|&share| share > 0.0) else { return false };
        // Points of other charts count for nothing here, and stand where one of this chart's does.
        let stand_in = chart.project(points[first]);
        let positions = &mut [stand_in; BLOCK][..points.len()];
        vectorise!({
            for ((position, &point), &share) in positions.iter_mut().zip(points).zip(shares) {
                let own = chart.project(point);
                *position = if share > 0.0 { own } else { stand_in };
            }
        });
        let read = |noise: &dyn NoiseFn<3>, nodes: Batch<'_, 2>, out: &mut [f32]| {
            fill_on_chart(noise, chart, batch.with_positions(nodes), out);
        };
        let extent = blocks::extent(Batch::points(positions));
        self.on_plane(batch.footprint(), read, |plane| {
            plane.add(positions, extent, [ground, shares], changes)
        })
    }
}

/// Fills `out` with a noise of the sphere, at positions of a chart.
fn fill_on_chart(noise: &dyn NoiseFn<3>, chart: &Chart, batch: Batch<'_, 2>, out: &mut [f32]) {
    /// Points that are mapped at a time, on the stack.
    const RUN: usize = 256;

    let (mut positions, mut points) = (batch.iter(), [[0.0; 3]; RUN]);
    for out in out.chunks_mut(RUN) {
        let points = &mut points[..out.len()];
        points.iter_mut().zip(&mut positions).for_each(|(point, at)| *point = chart.unproject(at));
        noise.fill(batch.with_positions(Batch::points(points)), out);
    }
}

/// One of a landform's two covers.
pub(crate) struct Cover<'a, const D: usize> {
    overlay: Overlay<'a, D>,
    which: usize,
}

impl<'a, const D: usize> NoiseFn<D> for Cover<'a, D>
where
    Overlay<'a, D>: Surface<D>,
{
    fn sample(&self, point: [f64; D]) -> f32 {
        let mut covers = [[0.0]; 2];
        self.overlay.fill(
            Batch::points(&[point]),
            &mut [0.0],
            covers.each_mut().map(|one| &mut one[..]),
        );
        covers[self.which][0]
    }

    fn fill(&self, batch: Batch<'_, D>, out: &mut [f32]) {
        let mut heights = [0.0; Batch::<2>::BLOCK];
        batch.for_each_block(out, |block, out| {
            let (heights, mut covers) = (&mut heights[..out.len()], [&mut [][..], &mut []]);
            covers[self.which] = out;
            self.overlay.fill(block, heights, covers);
        });
    }

    fn bounds(&self) -> Interval {
        Interval::new(0.0, 1.0)
    }
}
