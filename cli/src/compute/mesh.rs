//! The coloured mesh of a flat region.

use super::terrain::Terrain;
use cuesta::heightfield::{Context, GridRef};
use cuesta::mesh::{Mesh, MeshParams, SimplifyParams};
use cuesta::{Error, Maps};

/// With a `tolerance` in metres it is simplified.
pub(crate) fn build(
    ground: &Terrain<'_>,
    tolerance: Option<f32>,
    cx: &mut Context<'_>,
) -> Result<(Mesh, Maps), Error> {
    let (region, mut mesh, mut maps) = (ground.region, Mesh::new(), Maps::new());
    cx.stage(0.0..0.3, |cx| match tolerance {
        Some(metres) => {
            SimplifyParams::default().tolerance(metres).build(region, ground.padded, &mut mesh, cx)
        }
        None => MeshParams::default().build(region, ground.padded, &mut mesh),
    })?;
    cx.report(0.3)?;
    ground.world.maps(region, ground.padded, &mut maps, cx)?;
    mesh.paint(GridRef::new(maps.colours(), region.size())?)?;
    if !maps.hole_distances().is_empty() {
        mesh.cut_holes(GridRef::new(maps.hole_distances(), region.size())?)?;
    }
    cx.report(0.6).map(|()| (mesh, maps))
}
