//! A recipe's agents, run one after another on a grid.

use super::limits::check_radii;
use super::step::Step;
use crate::Error;
use crate::domain::{Domain, Shared, share};
use crate::erosion::Waters;
use crate::heightfield::{
    Agent, Context, Filter, Grid, GridMut, Heightmap, Patch, Reach, Region, layer,
};
use crate::noise::NoiseFn;
use crate::noise::math::{lerp, max, min};
use crate::spec::{AgentSpec, Output, Terrain};
use crate::stages::heights::fill_heights;
use crate::stages::rivers::drawn;
use crate::stages::stage::Assembly;
use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::mem::discriminant;

/// Erosion takes no ground further from zero, in metres, so any is levelled there.
const MOST_HEIGHT: f32 = 1e12;
/// The share of the progress that is reported for the starting heights.
const START: f32 = 0.05;
/// The earlier ground's own detail fades in over this much of `map.protect`, up to 1. Below that the samples
/// alone are protected, and a blend would protect them twice.
const DETAIL_FADE: f32 = 0.125;

/// The ground, and what is to be done to it.
pub(super) struct Chain {
    /// As the earlier stages have left it.
    pub(super) ground: Shared<2>,
    /// The layers that agents read.
    inputs: Vec<(&'static str, Shared<2>)>,
    pub(super) steps: Vec<Step>,
    /// The ground, and then the layers that agents write.
    pub(super) outputs: BTreeSet<Output>,
}

/// A grid for each of a chain's outputs, in their order.
pub(super) struct Worked {
    pub(super) grids: Vec<Grid>,
    pub(super) waters: Option<Waters>,
}

impl Chain {
    /// The chain, and the settings of the agents that can be checked against the spacing. In a dry run there
    /// may be none: it has only a placeholder for the heightmap that sets an endless world's spacing.
    pub(super) fn new<'a>(
        assembly: &Assembly<'_, 'a>,
        is_dry_run: bool,
    ) -> Result<(Self, &'a [AgentSpec]), Error> {
        let (layers, spec) = (&*assembly.layers, assembly.layers.spec);
        let steps = spec.agents.iter().enumerate().map(|(index, agent)| {
            // Seeded by its kind and not its place, so that adding another leaves it as it was.
            let earlier = spec.agents[..index].iter();
            let alike = earlier.filter(|other| discriminant(*other) == discriminant(agent));
            let seed = spec.seed.named("agents").indexed(alike.count() as u64);
            Step::new(agent, seed, spec.terrain.sea_level, spec.map.beds.as_ref(), layers.inputs)
                .map_err(|error| error.within(&format!("agents.{index}")))
        });
        let mut steps: Vec<Step> = steps.collect::<Result<_, _>>()?;
        // The last eroder's waters are the map's.
        let last = steps.iter_mut().rfind(|step| matches!(step, Step::Erode(..)));
        if let (Some(Step::Erode(eroder, _)), Domain::Plane(plane)) = (last, layers.domain) {
            *eroder = eroder.clone().with_drawn(drawn::waters(plane, spec)?);
        }
        let outputs = spec.agents.iter().flat_map(AgentSpec::outputs).copied();
        let chain = Self {
            ground: assembly.ground().map.clone(),
            inputs: assembly
                .map_inputs
                .iter()
                .map(|(name, field)| (*name, field.map.clone()))
                .collect(),
            steps,
            outputs: outputs.chain([Output::Ground]).collect(),
        };
        let knows_spacing =
            !is_dry_run || layers.heightmaps.first().is_none() || spec.map.spacing.is_some();
        let checked = if knows_spacing { &spec.agents[..] } else { &[] };
        check_radii(checked, &chain.steps, assembly.map_spacing)?;
        Ok((chain, checked))
    }

    /// Finds the faults of the drawn rivers and lakes that do not depend on the ground of `region`.
    pub(super) fn check_drawn(&self, region: Region) -> Result<(), Error> {
        self.steps.iter().try_for_each(|step| match step {
            Step::Erode(eroder, _) => eroder.check_drawn(region),
            _ => Ok(()),
        })
    }

    /// The samples that the agents look across together, or the place of the first that is global.
    pub(super) fn margin(&self, spacing: f64) -> Result<usize, usize> {
        self.steps.iter().enumerate().try_fold(0_usize, |sum, (index, step)| {
            match step.agent().reach(spacing) {
                Reach::Local(samples) => Ok(sum.saturating_add(samples)),
                _ => Err(index),
            }
        })
    }

    /// About the most memory that a run over `region` holds at once.
    pub(super) fn bytes(&self, region: Region) -> usize {
        let grids = (self.inputs.len() + self.outputs.len()) * size_of::<f32>();
        let scratch = self.steps.iter().map(Step::scratch_bytes).max().unwrap_or(0);
        (region.size()[0] * region.size()[1]).saturating_mul(grids + scratch)
    }

    /// The `worked` ground, but where `map.protect` is 1 the earlier ground itself, with the detail that
    /// lies between the agents' samples.
    pub(super) fn with_protected(&self, worked: Shared<2>) -> Shared<2> {
        let Some((_, protect)) = self.inputs.iter().find(|(name, _)| *name == layer::PROTECT)
        else {
            return worked;
        };
        let weight = protect.clone().offset(-1.0).scale(1.0 / DETAIL_FADE).offset(1.0);
        share(worked.mix(self.ground.clone(), weight))
    }

    /// The ground on `region`, before the agents.
    pub(super) fn starting_heights(
        &self,
        region: Region,
        footprint: f64,
        cx: &mut Context<'_>,
    ) -> Result<Grid, Error> {
        let mut heights = Grid::filled(region.size(), 0.0)?;
        cx.stage(0.0..START, |cx| {
            fill_heights(&self.ground, Terrain::HEIGHT, footprint, region, heights.view_mut(), cx)
        })?;
        Ok(heights)
    }

    pub(super) fn run(
        &self,
        heights: Grid,
        region: Region,
        footprint: f64,
        cx: &mut Context<'_>,
    ) -> Result<Worked, Error> {
        let blank = || Grid::filled(region.size(), 0.0);
        let mut grids = vec![heights];
        for _ in 1..self.outputs.len() {
            grids.push(blank()?);
        }
        let mut inputs = self.inputs.iter().map(|_| blank()).collect::<Result<Vec<_>, _>>()?;
        let (heights, layers) = grids.split_at_mut(1);

        let mut patch = Patch::new(region, heights[0].view_mut())?;
        for ((name, layer), grid) in self.inputs.iter().zip(&mut inputs) {
            region.fill(layer, footprint, grid.view_mut());
            patch = patch.with_layer(name, grid.view_mut())?;
        }
        for (output, grid) in self.outputs.iter().skip(1).zip(layers) {
            patch = patch.with_layer(output.name(), grid.view_mut())?;
        }
        let (mut waters, progress) =
            (None, |done: usize| START + (1.0 - START) * done as f32 / self.steps.len() as f32);
        for (index, step) in self.steps.iter().enumerate() {
            if !matches!(step, Step::Other(_)) {
                level_extremes(patch.heights());
            }
            let acted = cx.stage(progress(index)..progress(index + 1), |cx| match step {
                Step::Erode(eroder, _) => {
                    eroder.erode(&mut patch, cx).map(|found| waters = Some(found))
                }
                Step::Process(agent) | Step::Other(agent) => {
                    act_unless_protected(&**agent, &mut patch, cx)
                }
            });
            acted.map_err(|error| drawn::locate(error, &format!("agents.{index}")))?;
        }
        drop(patch);
        Ok(Worked { grids, waters })
    }
}

/// Runs an agent that does not read `protect` itself, and takes back that share of what it did.
fn act_unless_protected(
    agent: &dyn Agent,
    patch: &mut Patch<'_>,
    cx: &mut Context<'_>,
) -> Result<(), Error> {
    let (heights, [protect]) = patch.split([layer::PROTECT]);
    if protect.is_none() {
        return agent.act(patch, cx);
    }
    let mut before = Grid::filled(heights.size(), 0.0)?;
    before.copy_from(heights.view());
    agent.act(patch, cx)?;
    let (mut heights, [protect]) = patch.split([layer::PROTECT]);
    let shares = protect.iter().flat_map(|shares| shares.rows().flatten());
    for ((after, &before), &share) in
        heights.rows_mut().flatten().zip(before.rows().flatten()).zip(shares)
    {
        *after = if share < 1.0 { lerp(*after, before, share) } else { before };
    }
    Ok(())
}

fn level_extremes(mut heights: GridMut<'_>) {
    for row in heights.rows_mut() {
        row.iter_mut().for_each(|height| *height = min(MOST_HEIGHT, max(-MOST_HEIGHT, *height)));
    }
}

/// One output's grid, as a noise. Only the ground is bicubic: on the others that would overshoot, and put a
/// bed that is not there in a cliff.
pub(super) fn placed(output: Output, grid: Grid, region: Region) -> Result<Heightmap, Error> {
    let filter = if output == Output::Ground { Filter::Bicubic } else { Filter::Bilinear };
    Ok(Heightmap::new(region, grid)?.with_filter(filter))
}
