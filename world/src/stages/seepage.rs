//! Fills pits that are dug beside a river or a lake.
//!
//! Whether a pit is joined to water cannot be decided with bounded work, so it fills as a well does: up to a water table.
//! The table under a point is the mean surface of the water near it, weighted by inverse distance (Shepard's method), so it
//! is level beside a lake and meets a river at its bank. The water is sampled on a fixed lattice, which makes a point's
//! depth independent of the others that are asked for with it. On a planet the lattice is the cubic one of space, of which
//! the nodes near the sphere are dropped onto it.

use crate::Error;
use crate::domain::{Domain, Field, Shared, share};
use crate::noise::math::{max, min, smoothstep};
use crate::noise::{Batch, Interval, NoiseFn};
use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;
use core::array;

/// A pit is full up to the first of these metres from the water, and dry beyond the second. Tuned by eye.
const REACH: [f64; 2] = [32.0, 48.0];
/// Ground that lay this many metres under the table before it was dug is downhill from the water, and stays dry. Its pit
/// would have no rim to hold a level pool. Tuned by eye.
const DOWNHILL: [f32; 2] = [0.5, 1.5];
/// The metres between the lattice's nodes, unless the footprint is wider. A narrower stream still wets some along its length.
const SPACING: f64 = 4.0;
/// Nodes along the side of a block, which are sampled together. It affects only speed.
const BLOCK: i64 = 4;

/// `kept`, which is the depth of the water that has kept its surface, with the pits filled too. The other fields are the
/// depth and the ground before a stage, and the ground after it.
pub(super) fn field(domain: Domain, fields: [&Field; 3], kept: &Field) -> Result<Field, Error> {
    fn of<const D: usize>(radius: Option<f64>, noises: [&Shared<D>; 4]) -> Shared<D> {
        let [depth, before, after, kept] = noises.map(Shared::clone);
        share(Seepage { radius, depth, before, after, kept })
    }
    let (all, radius) = ([fields[0], fields[1], fields[2], kept], domain.radius());
    domain.field(
        || Ok(of(radius, all.map(|field| &field.map))),
        || Ok(of(radius, all.map(|field| &field.space))),
    )
}

struct Seepage<const D: usize> {
    /// A planet's.
    radius: Option<f64>,
    depth: Shared<D>,
    before: Shared<D>,
    after: Shared<D>,
    kept: Shared<D>,
}

/// A point whose dry ground has been lowered.
struct Pit<const D: usize> {
    block: [i64; D],
    index: usize,
    place: [f64; D],
}

impl<const D: usize> NoiseFn<D> for Seepage<D> {
    fn sample(&self, point: [f64; D]) -> f32 {
        let mut depth = [0.0];
        self.fill(Batch::points(&[point]), &mut depth);
        depth[0]
    }

    fn fill(&self, batch: Batch<'_, D>, out: &mut [f32]) {
        self.kept.fill(batch, out);
        let spacing = max(SPACING, batch.footprint());
        if spacing >= REACH[1] {
            return;
        }
        let [before, after] = [&self.before, &self.after].map(|ground| values(ground, batch));
        if !before.iter().zip(&after).any(|(before, after)| after < before) {
            return;
        }
        let lowered =
            batch.iter().enumerate().filter(|&(at, _)| after[at] < before[at] && out[at] == 0.0);
        let block_of = |metres: f64| libm::floor(metres / (spacing * BLOCK as f64)) as i64;
        let mut pits: Vec<_> = lowered
            .map(|(index, place)| Pit { block: place.map(block_of), index, place })
            .collect();
        pits.sort_unstable_by_key(|pit| pit.block);

        let (water, mut near) = (self.water_near(&pits, spacing, batch), Vec::new());
        for alike in pits.chunk_by(|a, b| a.block == b.block) {
            let furthest = REACH[1] + spacing * (BLOCK * D as i64) as f64;
            near.clear();
            near.extend(water.iter().filter(|(at, _)| distance(*at, alike[0].place) < furthest));
            for pit in alike {
                out[pit.index] =
                    depth_of_pit(pit.place, [before[pit.index], after[pit.index]], &near);
            }
        }
    }

    fn bounds(&self) -> Interval {
        Interval::new(0.0, f32::INFINITY)
    }
}

impl<const D: usize> Seepage<D> {
    /// The wet nodes within reach of `pits`, and perhaps others, each with the height of its surface. Any two are always in
    /// the same order, and so is every sum over them.
    fn water_near(
        &self,
        pits: &[Pit<D>],
        spacing: f64,
        batch: Batch<'_, D>,
    ) -> Vec<([f64; D], f32)> {
        // A node moves by up to half a spacing as it drops onto a planet.
        let reach = (REACH[1] + spacing / 2.0 * (D - 2) as f64) / (spacing * BLOCK as f64);
        let (around, mut blocks) = (libm::ceil(reach) as i64, BTreeSet::new());
        for alike in pits.chunk_by(|a, b| a.block == b.block) {
            for step in cube::<D>(2 * around + 1).map(|step| step.map(|part| part - around)) {
                let gap = step.map(|part| (part.abs() - 1).max(0) as f64);
                if distance(gap, [0.0; D]) < reach {
                    blocks.insert(array::from_fn(|a| alike[0].block[a].saturating_add(step[a])));
                }
            }
        }
        let nodes = blocks.into_iter().flat_map(|block: [i64; D]| {
            let corner = block.map(|part| part as f64 * BLOCK as f64);
            cube::<D>(BLOCK).map(move |at| array::from_fn(|a| (corner[a] + at[a] as f64) * spacing))
        });
        let mut places: Vec<_> = nodes.filter_map(|node| self.on_ground(node, spacing)).collect();
        let mut depths = values(&self.depth, batch.with_positions(Batch::points(&places)));
        let mut each = depths.iter();
        places.retain(|_| each.next().is_some_and(|&depth| depth > 0.0));
        depths.retain(|&depth| depth > 0.0);
        let beds = values(&self.before, batch.with_positions(Batch::points(&places)));
        places.into_iter().zip(depths.iter().zip(beds).map(|(depth, bed)| bed + depth)).collect()
    }

    /// The place that a node of the lattice stands for, unless it is far above or below a planet's sphere.
    fn on_ground(&self, node: [f64; D], spacing: f64) -> Option<[f64; D]> {
        let Some(radius) = self.radius else { return Some(node) };
        let length = distance(node, [0.0; D]);
        (length > 0.0 && (length - radius).abs() <= spacing / 2.0)
            .then(|| node.map(|part| part * (radius / length)))
    }
}

/// The depth at `place`, whose ground has gone from `before` down to `after`.
fn depth_of_pit<const D: usize>(
    place: [f64; D],
    [before, after]: [f32; 2],
    water: &[([f64; D], f32)],
) -> f32 {
    let (mut sum, mut total, mut nearest) = (0.0, 0.0, REACH[1]);
    for &(at, surface) in water {
        let metres = distance(at, place);
        if metres < REACH[1] {
            let softened = metres * metres + 1.0;
            let weight = (REACH[1] - metres) / (softened * softened);
            (sum, total) = (sum + weight * f64::from(surface), total + weight);
            nearest = min(metres, nearest);
        }
    }
    if total == 0.0 {
        return 0.0;
    }
    let table = (sum / total) as f32;
    let fade = |value: f32, [full, none]: [f32; 2]| {
        smoothstep(min(1.0, max(0.0, (none - value) / (none - full))))
    };
    let share = fade(nearest as f32, REACH.map(|it| it as f32)) * fade(table - before, DOWNHILL);
    max(min(table, before) - after, 0.0) * share
}

fn values<const D: usize>(noise: &Shared<D>, batch: Batch<'_, D>) -> Vec<f32> {
    let mut values = vec![0.0; batch.len()];
    noise.fill(batch, &mut values);
    values
}

fn distance<const D: usize>(a: [f64; D], b: [f64; D]) -> f64 {
    libm::sqrt((0..D).map(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis])).sum::<f64>())
}

/// Every `[i64; D]` whose parts are from 0 to under `side`.
fn cube<const D: usize>(side: i64) -> impl Iterator<Item = [i64; D]> {
    (0..side.pow(D as u32)).map(move |at| array::from_fn(|a| at / side.pow(a as u32) % side))
}
