//! The chunk of one node of a world's quadtree.

use super::contents::{Chunk, ChunkParams};
use super::{flat, round};
use crate::Error;
use crate::compile::Compiled;
use crate::domain::Domain;
use crate::heightfield::{Context, Grid, Region};
use crate::lod::{NodeId, RegularTree};
use crate::mesh::{Mesh, PatchParams};

/// Each level fades out the detail that it is too coarse to show, and the deepest has it all.
pub(crate) fn footprint_of_level(tree: &RegularTree, level: u32) -> f64 {
    if level >= tree.depth() { 0.0 } else { tree.spacing(level) }
}

/// As [`World::patch`](crate::World::patch), `elapsed` seconds after the world's time.
pub(crate) fn build_patch(
    world: &Compiled,
    elapsed: f64,
    id: NodeId,
    params: ChunkParams,
    chunk: &mut Chunk,
    cx: &mut Context<'_>,
) -> Result<(), Error> {
    let (tree, level) = (&world.tree, id.level());
    let footprints = [footprint_of_level(tree, level), 2.0 * tree.spacing(level)];
    let surveyors = footprints.map(|footprint| world.surveyor(footprint, elapsed));
    match (world.pipeline.domain, id.tile()) {
        (Domain::Plane(_), None) if level <= tree.depth() => {
            flat::build_patch(world, surveyors, id, params, chunk, cx)
        }
        (Domain::Sphere(sphere), Some(tile)) if level <= tree.depth() => {
            round::build_patch(world, surveyors, (sphere, tile), params, chunk, cx)
        }
        _ => Err(no_such_node(id)),
    }
}

/// The error for a node that is too deep for a world's tree, or of the wrong domain.
pub(crate) fn no_such_node(id: NodeId) -> Error {
    let domain = if id.tile().is_some() { "a planet" } else { "a plane" };
    let value = format_args!("a node of {domain}, at level {}", id.level());
    Error::invalid("id", value, "a node of the world's tree")
}

/// As [`World::patch_pattern`](crate::World::patch_pattern).
pub(crate) fn patch_pattern(tree: &RegularTree, params: PatchParams) -> Result<Mesh, Error> {
    let (region, mut mesh) = (Region::chunk([0, 0], tree.cells(), 1.0)?, Mesh::new());
    let heights = Grid::filled(region.padded(1)?.size(), 0.0)?;
    params.build_flat(region, heights.view(), None, &mut mesh)?;
    Ok(mesh)
}
