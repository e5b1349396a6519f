//! Plants on ground that has been built on or edited.
//!
//! Which sites a group keeps depends on the ground for many metres around. If that were the altered ground, digging one
//! pit would shuffle the trees beside it. So plants are always placed on the natural world first, and then each is judged
//! by what has been done under its own foot:
//!
//! 1. Where the ground has moved or is partly painted, it may drown, be on too steep a slope, or be in the wrong biome.
//! 2. Where the ground is mostly painted, it gives way to what grows in the painted biome.
//! 3. It may be cleared.

use super::group::Group;
use super::sites::Plants;
use crate::cover::{Cover, Maps, PointSurvey, Surveyor};
use crate::domain::{Area, Field, Places, Samples};
use crate::heightfield::Context;
use crate::layers::{Effect, Layers, Works};
use crate::noise::math::max;
use crate::scatter::Instance;
use crate::spec::Output;
use crate::stages::Pipeline;
use crate::{Error, Seed};
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

/// A weight of paint or of clearing over this decides what stands there.
const MOSTLY: f32 = 0.5;
/// The radians by which a slope must grow for its plants to be judged by it. The natural ones were judged on a coarser
/// lattice, and some already stand on more than they should. Tuned by eye.
const STEEPER: f32 = 0.05;

/// A world as it is with nothing built on it and no edits.
#[derive(Clone)]
pub(crate) struct Natural {
    pub(crate) pipeline: Arc<Pipeline>,
    pub(crate) cover: Arc<Cover>,
    pub(crate) plants: Arc<Plants>,
}

pub(super) struct Altered {
    natural: Natural,
    works: Works,
    sea_level: f32,
    /// Slopes are measured over these metres.
    pub(super) step: f64,
}

/// The ground under some plants, and how well it suits each.
struct Footing {
    heights: Vec<f32>,
    slopes: Vec<f32>,
    /// The share of its sites that a plant's group would keep there.
    shares: Vec<f32>,
}

impl Altered {
    pub(super) fn new(natural: Natural, layers: &Layers<'_>) -> Self {
        let sea_level = layers.spec.terrain.sea_level.unwrap_or(f32::NEG_INFINITY);
        Self { natural, works: layers.works.clone(), sea_level, step: layers.spec.lod.spacing }
    }

    /// Appends the instances in `area`. `plants` and `surveyor` are those of the altered world.
    pub(super) fn place(
        &self,
        plants: &Plants,
        surveyor: Surveyor<'_>,
        (area, shortest): (Area, f32),
        out: &mut Vec<Instance>,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let (first, effect) =
            (out.len(), self.works.effect_in(area.disc(surveyor.pipeline.domain)));
        let natural = self.natural_surveyor(surveyor);
        self.natural.plants.sow(natural, area, shortest, out, cx)?;
        if effect > Effect::None {
            let standing = out.split_off(first);
            cx.stage(1.0..1.0, |cx| self.judge(plants, surveyor, standing, out, cx))?;
        }
        if effect == Effect::Paint {
            let mut sown = Vec::new();
            cx.stage(1.0..1.0, |cx| plants.sow(surveyor, area, shortest, &mut sown, cx))?;
            let painted = self.painted(&feet(surveyor, &sown))?;
            out.extend(sown.iter().zip(painted).filter(|it| it.1 > MOSTLY).map(|it| *it.0));
        }
        for clearing in &self.works.clearings {
            let mut weights = values(clearing, &feet(surveyor, &out[first..]))?.into_iter();
            out.extract_if(first.., |_| weights.next() > Some(MOSTLY)).for_each(drop);
        }
        Ok(())
    }

    fn natural_surveyor<'a>(&'a self, like: Surveyor<'a>) -> Surveyor<'a> {
        Surveyor { pipeline: &self.natural.pipeline, cover: &self.natural.cover, ..like }
    }

    /// The greatest weight of any alteration's paint at each of `feet`.
    fn painted(&self, feet: &[[f64; 3]]) -> Result<Vec<f32>, Error> {
        let mut greatest = vec![0.0; feet.len()];
        for alteration in &self.works.alterations {
            let mut sums = vec![0.0; feet.len()];
            for paint in &self.works.coats[alteration.coat] {
                sums.iter_mut().zip(values(&paint.weight, feet)?).for_each(|(sum, it)| *sum += it);
            }
            greatest.iter_mut().zip(sums).for_each(|(most, sum)| *most = max(*most, sum));
        }
        Ok(greatest)
    }

    /// Appends those of the natural plants that are left, on the altered ground.
    fn judge(
        &self,
        plants: &Plants,
        surveyor: Surveyor<'_>,
        standing: Vec<Instance>,
        out: &mut Vec<Instance>,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let all = feet(surveyor, &standing);
        let painted = self.painted(&all)?;
        let mut is_touched: Vec<_> = painted.iter().map(|&weight| weight > 0.0).collect();
        for alteration in &self.works.alterations {
            let [before, after] = alteration.grounds.each_ref().map(|ground| values(ground, &all));
            let moves = before?.into_iter().zip(after?).map(|(before, after)| before != after);
            is_touched.iter_mut().zip(moves).for_each(|(is, moves)| *is |= moves);
        }
        let touched: Vec<_> =
            standing.iter().zip(&is_touched).filter(|it| *it.1).map(|it| *it.0).collect();

        let (groups, natural) = (plants.groups(), self.natural_surveyor(surveyor));
        let then = self.footing(&self.natural.plants.groups(), natural, &touched, cx)?;
        let now = self.footing(&groups, surveyor, &touched, cx)?;
        let depths = match surveyor.pipeline.outputs.get(&Output::Water) {
            Some(depth) => values(depth, &feet(surveyor, &touched))?,
            None => vec![0.0; touched.len()],
        };
        let mut judged = touched.iter().enumerate().map(|(at, plant)| {
            let own = groups.iter().filter(|group| group.kinds.contains(&plant.kind));
            let steepest = own.map(|group| group.steepest).fold(then.slopes[at] + STEEPER, max);
            let sinks = now.heights[at] < self.sea_level && then.heights[at] >= self.sea_level;
            let chance = Seed::new(plant.id).named("altered").stream().fraction() as f32;
            let suits = now.shares[at] >= chance * then.shares[at] && now.slopes[at] <= steepest;
            let position = surveyor.pipeline.domain.lift(plant.position.into(), now.heights[at]);
            let mut moved = *plant;
            moved.position = position.into();
            (suits && !sinks && depths[at] <= 0.0).then_some(moved)
        });
        for (at, plant) in standing.into_iter().enumerate() {
            let left = if is_touched[at] { judged.next().flatten() } else { Some(plant) };
            out.extend(left.filter(|_| painted[at] <= MOSTLY));
        }
        Ok(())
    }

    fn footing(
        &self,
        groups: &[&Group],
        surveyor: Surveyor<'_>,
        plants: &[Instance],
        cx: &mut Context<'_>,
    ) -> Result<Footing, Error> {
        let (mut shares, mut own) = (vec![0.0; plants.len()], vec![0.0; plants.len()]);
        if plants.is_empty() {
            return Ok(Footing { heights: Vec::new(), slopes: Vec::new(), shares });
        }
        cx.with_scratch(|(ground, maps, density): &mut (PointSurvey, Maps, Vec<f32>), cx| {
            let positions = plants.iter().map(|plant| plant.position);
            surveyor.points(positions, self.step, ground, maps, cx)?;
            for group in groups {
                ground.samples().fill(&group.density, density)?;
                group.thin(maps, density, &mut own);
                for ((share, &own), plant) in shares.iter_mut().zip(&own).zip(plants) {
                    *share =
                        if group.kinds.contains(&plant.kind) { max(*share, own) } else { *share };
                }
            }
            Ok(Footing { heights: maps.heights().into(), slopes: maps.slopes().into(), shares })
        })
    }
}

/// The points of height zero under `plants`.
fn feet(surveyor: Surveyor<'_>, plants: &[Instance]) -> Vec<[f64; 3]> {
    let domain = surveyor.pipeline.domain;
    plants.iter().map(|plant| domain.lift(plant.position.into(), 0.0).into()).collect()
}

fn values(field: &Field, feet: &[[f64; 3]]) -> Result<Vec<f32>, Error> {
    let mut values = Vec::new();
    Samples::new(Places::Points(feet), 0.0).fill(field, &mut values).map(|()| values)
}
