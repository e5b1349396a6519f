//! Computes once, for a whole survey, what several of its layers would each compute.
//!
//! A chunk reads the ground, the flow, the water and the currents of its rivers, and its climate may read
//! the same layer as its height. Each of those is a noise of its own, and would repeat the others' work.
//! So a survey first runs the world's [`Passes`], each of which gives several fields at once, and stores the
//! results in a [`Memo`]. The memo then travels with every batch, as its note. A field that has a place in it
//! copies its values from there if the batch is a part of the memo's places, and computes them if not, as it
//! must under a warp. A value depends only on its place and footprint, so a memo changes nothing but speed.

use super::field::{Field, Shared, share};
use super::memo::{Memo, Places};
use super::sphere::Sphere;
use crate::noise::{Batch, Interval, NoiseFn};
use crate::{Error, memory};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem::take;

/// The most fields that one pass gives.
const MAX_FIELDS: usize = 6;

/// How much a survey needs. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wanted {
    Heights,
    /// The biomes' weights and the slopes, which are all that plants need.
    Weights,
    /// All of a chunk's maps.
    Maps,
    /// The speed of the water too.
    Probes,
}

/// Fills those of a pass's fields that are not empty.
type FillTogether<const D: usize> = dyn Fn(Batch<'_, D>, &mut [Vec<f32>]) + Send + Sync;

#[derive(Clone)]
enum Work {
    One(Field),
    /// On the map, and on a planet also at points in space.
    Together(Arc<FillTogether<2>>, Option<Arc<FillTogether<3>>>),
}

#[derive(Clone)]
struct Pass {
    /// Where its first field is among a memo's values.
    first: usize,
    /// For each of its fields, the least survey that needs it.
    needed_by: Vec<Wanted>,
    work: Work,
}

/// What is worth computing once for a survey, in an order in which each reads only those before it.
#[derive(Clone, Default)]
pub(crate) struct Passes {
    token: Arc<()>,
    passes: Vec<Pass>,
    fields: usize,
    /// The fields of the passes that give several, each with its place among a memo's values.
    grouped: Vec<(Shared<2>, usize)>,
    /// Which field the final ground is.
    final_ground: Option<usize>,
}

impl Passes {
    /// Adds a pass for one field, and gives the field that uses it.
    pub(crate) fn add(&mut self, field: Field, needed_by: Wanted) -> Field {
        let slot = self.push([needed_by].into(), Work::One(field.clone()));
        Field { map: self.remembered(slot, field.map), space: self.remembered(slot, field.space) }
    }

    /// Adds a pass for the ground so far, and drops that of the ground before. A later stage may read that at
    /// places of its own, or not at all.
    pub(crate) fn add_final(&mut self, ground: Field) -> Field {
        if let Some(first) = self.final_ground.replace(self.fields) {
            self.passes.retain(|pass| pass.first != first);
        }
        self.add(ground, Wanted::Weights)
    }

    /// Adds a pass that gives several fields of a plane for little more than the cost of one. Each of `fields`
    /// gives the same values alone.
    pub(crate) fn add_together<const N: usize>(
        &mut self,
        fields: [(Shared<2>, Wanted); N],
        fill: impl Fn(Batch<'_, 2>, &mut [Vec<f32>]) + Send + Sync + 'static,
    ) -> [Field; N] {
        const { assert!(N <= MAX_FIELDS) };
        let added = self.add_on_plane(fields.into(), fill);
        core::array::from_fn(|n| added[n].clone())
    }

    /// [`Passes::add_together`], for a number of fields that is not known until a recipe is read.
    pub(crate) fn add_on_plane(
        &mut self,
        fields: Vec<(Shared<2>, Wanted)>,
        fill: impl Fn(Batch<'_, 2>, &mut [Vec<f32>]) + Send + Sync + 'static,
    ) -> Vec<Field> {
        let needed_by = fields.iter().map(|&(_, wanted)| wanted).collect();
        let first = self.push(needed_by, Work::Together(Arc::new(fill), None));
        let add = |(slot, (noise, _))| {
            let map = self.remembered(slot, noise);
            self.grouped.push((map.clone(), slot));
            Field::on_plane(map)
        };
        (first..).zip(fields).map(add).collect()
    }

    /// The same on a planet.
    pub(crate) fn add_on_sphere(
        &mut self,
        sphere: Sphere,
        fields: Vec<(Shared<3>, Wanted)>,
        fill: impl Fn(Batch<'_, 3>, &mut [Vec<f32>]) + Send + Sync + 'static,
    ) -> Vec<Field> {
        let in_space: Arc<FillTogether<3>> = Arc::new(fill);
        let fill = in_space.clone();
        let on_map = move |batch: Batch<'_, 2>, values: &mut [Vec<f32>]| {
            let points: Vec<_> = batch.iter().map(|position| sphere.point_at(position)).collect();
            fill(batch.with_positions(Batch::points(&points)), values);
        };
        let needed_by = fields.iter().map(|&(_, wanted)| wanted).collect();
        let first = self.push(needed_by, Work::Together(Arc::new(on_map), Some(in_space)));
        let add = |(slot, (noise, _))| {
            let Field { map, space } = Field::on_sphere(sphere, noise);
            let map = self.remembered(slot, map);
            self.grouped.push((map.clone(), slot));
            Field { map, space: self.remembered(slot, space) }
        };
        (first..).zip(fields).map(add).collect()
    }

    /// If `field` comes from a pass that gives several, has every survey compute it there, with the fields before
    /// it. A height that reads it would otherwise repeat that pass's work.
    pub(crate) fn need_for_heights(&mut self, field: &Field) {
        let found = self.grouped.iter().find(|(map, _)| Arc::ptr_eq(map, &field.map));
        let Some(&(_, slot)) = found else { return };
        if let Some(pass) = self.passes.iter_mut().rfind(|pass| pass.first <= slot) {
            pass.needed_by[..=slot - pass.first].fill(Wanted::Heights);
        }
    }

    fn push(&mut self, needed_by: Vec<Wanted>, work: Work) -> usize {
        let first = self.fields;
        self.fields += needed_by.len();
        self.passes.push(Pass { first, needed_by, work });
        first
    }

    fn remembered<const D: usize>(&self, slot: usize, source: Shared<D>) -> Shared<D> {
        share(Remembered { token: self.token.clone(), slot, source })
    }

    /// Computes at the memo's places all that a survey for `wanted` needs.
    pub(crate) fn run(&self, wanted: Wanted, memo: &mut Memo) -> Result<(), Error> {
        memo.owner = Arc::as_ptr(&self.token).addr();
        memo.values.resize_with(self.fields.max(memo.values.len()), Vec::new);
        for Pass { first, needed_by, work } in &self.passes {
            if needed_by.iter().all(|&least| least > wanted) {
                continue;
            }
            // They are taken out, since the pass reads the rest of the memo.
            let mut fields: [Vec<f32>; MAX_FIELDS] = Default::default();
            for (n, _) in needed_by.iter().enumerate().filter(|&(_, &least)| least <= wanted) {
                fields[n] = take(&mut memo.values[first + n]);
                memory::resize(&mut fields[n], memo.samples().len())?;
            }
            let samples = memo.samples();
            match (work, samples.places) {
                (Work::One(field), _) => samples.fill(field, &mut fields[0])?,
                (Work::Together(fill, _), Places::Region(_)) => {
                    fill(samples.batch(Batch::grid([&memo.axes[0], &memo.axes[1]])), &mut fields);
                }
                (Work::Together(fill, _), Places::Positions(list)) => {
                    fill(samples.batch(Batch::points(list)), &mut fields);
                }
                (Work::Together(_, Some(fill)), Places::Points(list)) => {
                    fill(samples.batch(Batch::points(list)), &mut fields);
                }
                (Work::Together(_, None), Places::Points(_)) => {
                    fields.iter_mut().for_each(Vec::clear)
                }
            }
            for (n, values) in fields.into_iter().enumerate().filter(|(_, v)| v.capacity() > 0) {
                memo.values[first + n] = values;
            }
        }
        Ok(())
    }
}

/// A field of a pass, which looks in the batch's memo before it computes anything.
struct Remembered<const D: usize> {
    token: Arc<()>,
    slot: usize,
    source: Shared<D>,
}

impl<const D: usize> Remembered<D> {
    fn recall(&self, batch: Batch<'_, D>, out: &mut [f32]) -> Option<()> {
        let memo = batch.note()?.downcast_ref::<Memo>()?;
        let is_alike = memo.owner == Arc::as_ptr(&self.token).addr()
            && batch.with_footprint(memo.footprint).footprint() == batch.footprint();
        let values = memo.values.get(self.slot).filter(|values| is_alike && !values.is_empty())?;
        memo.copy(values, batch, out)
    }
}

impl<const D: usize> NoiseFn<D> for Remembered<D> {
    fn sample(&self, point: [f64; D]) -> f32 {
        self.source.sample(point)
    }

    fn fill(&self, batch: Batch<'_, D>, out: &mut [f32]) {
        assert_eq!(out.len(), batch.len(), "the output needs one value for each position");
        self.recall(batch, out).unwrap_or_else(|| self.source.fill(batch, out));
    }

    fn bounds(&self) -> Interval {
        self.source.bounds()
    }

    fn wavelength(&self) -> Option<f64> {
        self.source.wavelength()
    }

    fn with_periodic_octave(&self, frequency: f64, visit: &mut dyn FnMut(&dyn NoiseFn<D>)) -> bool {
        self.source.with_periodic_octave(frequency, visit)
    }
}
