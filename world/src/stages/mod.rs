//! The stages that shape the ground, in the order that they run.

mod agents;
mod climate;
mod edits;
mod features;
mod finish;
mod given;
mod heights;
mod moved;
mod pipeline;
mod rivers;
mod roads;
mod seepage;
mod stage;
mod water;

pub(crate) use pipeline::Pipeline;
pub(crate) use rivers::basin_warning;
pub(crate) use roads::{Habitat, Habitats, Settlements};
pub use roads::{Road, Site};
pub(crate) use stage::padded;

use crate::Error;
use crate::domain::share;
use crate::edits::Edits;
use crate::erosion::Cache;
use crate::heightfield::{Context, GridRef, Region};
use crate::layers::Layers;
use crate::noise::constant;
use crate::spec::Output;

/// The stages between the base, which is `terrain.height`, and the finished ground. A world runs those that its recipe has.
const NATURAL: &[stage::Build] = &[
    climate::build,
    rivers::build,
    agents::tiled::build,
    agents::bounded::build,
    climate::follow_ground,
    finish::build,
    climate::follow_ground,
];

/// Those that build on the finished ground. [`Spec::has_earthworks`](crate::spec::Spec::has_earthworks) says whether a
/// recipe has any.
const EARTHWORKS: &[stage::Build] = &[features::build, climate::follow_ground];

/// Shapes the ground as far as the finish, and leaves the outputs in `layers` for the cover to read. With no `cx`, this
/// is a dry run.
pub(crate) fn natural(
    layers: &mut Layers<'_>,
    cache: &Cache,
    cx: Option<&mut Context<'_>>,
) -> Result<Pipeline, Error> {
    roads::check(layers.spec)?;
    let mut pipeline = Pipeline::base(layers, cache)?;
    pipeline.extend(NATURAL, layers, cx).map(|()| pipeline)
}

/// Gives the natural world the outputs of its earthworks too, as they are far from any, since that world's cover is built
/// from the same layers.
pub(crate) fn leave_unbuilt(layers: &mut Layers<'_>) -> Result<(), Error> {
    let (spec, domain) = (layers.spec, layers.domain);
    let planned =
        [spec.sites.as_ref().map(|_| Output::Site), spec.roads.as_ref().map(|_| Output::Road)];
    let planned = planned.into_iter().flatten().map(|output| (output, 0.0));
    for (output, value) in planned.chain(features::outputs_of(&spec.features)) {
        let field = domain.field(|| Ok(share(constant(value))), || Ok(share(constant(value))))?;
        layers.outputs.insert(output, field);
    }
    Ok(())
}

impl Pipeline {
    /// Adds the recipe's earthworks. Sites choose their biomes among the natural ones, by `habitats`.
    pub(crate) fn add_earthworks(
        &mut self,
        layers: &mut Layers<'_>,
        habitats: Habitats<'_>,
        cx: Option<&mut Context<'_>>,
    ) -> Result<(), Error> {
        layers.works.natural_ground = Some(self.keep_ground(layers));
        self.extend(EARTHWORKS, layers, cx)?;
        let Some(sites) = &layers.spec.sites else { return Ok(()) };
        if !layers.works.alterations.is_empty() {
            self.keep_ground(layers);
        }
        let stage = roads::stage(&mut self.assembly(layers), sites, (self.limits, habitats))?;
        self.push(stage, layers)?;
        self.extend(&[climate::follow_ground], layers, None)
    }

    /// Adds a game's `edits`.
    pub(crate) fn add_edits(
        &mut self,
        layers: &mut Layers<'_>,
        edits: &Edits,
    ) -> Result<(), Error> {
        let before = self.keep_ground(layers);
        layers.works.natural_ground.get_or_insert(before);
        self.push(edits::stage(layers, edits, self.ceiling)?, layers)?;
        self.extend(&[climate::follow_ground], layers, None)
    }

    /// Replaces the ground at the samples of `region` by `heights`, which have no margin.
    pub(crate) fn add_given_heights(
        &mut self,
        layers: &mut Layers<'_>,
        region: Region,
        heights: GridRef<'_>,
    ) -> Result<(), Error> {
        let before = self.keep_ground(layers);
        layers.measured_ground = Some(before.clone());
        layers.works.natural_ground.get_or_insert(before);
        self.push(given::stage(layers, region, heights), layers)?;
        self.extend(&[climate::follow_ground], layers, None)
    }
}
