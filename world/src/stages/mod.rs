//! The stages that shape the ground, in the order that they run.

mod agents;
mod climate;
mod finish;
mod heights;
mod pipeline;
mod rivers;
mod stage;
mod water;

pub(crate) use pipeline::Pipeline;
pub(crate) use rivers::basin_warning;
pub(crate) use stage::padded;

use crate::Error;
use crate::erosion::Cache;
use crate::heightfield::Context;
use crate::layers::Layers;

/// Every stage after the base, which is `terrain.height`. A world runs those that its recipe has.
const STAGES: &[stage::Build] = &[
    climate::build,
    rivers::build,
    agents::tiled::build,
    agents::bounded::build,
    climate::follow_ground,
    finish::build,
    climate::follow_ground,
];

/// Shapes the ground, and leaves the outputs in `layers` for the cover to read. With no `cx`, this is a
/// dry run.
pub(crate) fn build(
    layers: &mut Layers<'_>,
    cache: &Cache,
    cx: Option<&mut Context<'_>>,
) -> Result<Pipeline, Error> {
    Pipeline::assemble(STAGES, layers, cache, cx)
}
