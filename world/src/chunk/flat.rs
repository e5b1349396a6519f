//! Chunks and patches that are regions of the map.

use super::contents::{Chunk, ChunkParams};
use super::cover::{Extent, HEIGHTS_SHARE, paint_and_plant};
use crate::compile::Compiled;
use crate::cover::{GridSurvey, Sheet, Surveyor};
use crate::domain::{Area, Wanted};
use crate::heightfield::{Context, Region};
use crate::lod::NodeId;
use crate::mesh::MeshParams;
use crate::plants::Plants;
use crate::scatter::Aabb;
use crate::{Error, memory};

/// What a mesh takes for each sample. Derived: a position, a normal, a uv, its sample, a colour and two triangles.
const MESH_BYTES: usize = 72;

/// As [`World::chunk`](crate::World::chunk).
pub(crate) fn build_chunk(
    surveyor: Surveyor<'_>,
    plants: &Plants,
    region: Region,
    params: ChunkParams,
    chunk: &mut Chunk,
    cx: &mut Context<'_>,
) -> Result<(), Error> {
    // Before its heights, which for a region that is too large could take gigabytes.
    MeshParams::check_region(region)?;
    cx.with_scratch(|survey: &mut GridSurvey, cx| {
        let sheet =
            cx.stage(0.0..HEIGHTS_SHARE, |cx| surveyor.ground(region, Wanted::Maps, survey, cx))?;
        // A mesh cannot report a want of memory. A game's chunk is too small to be worth asking for.
        if sheet.samples.len() > 1 << 20 {
            memory::check(sheet.samples.len().saturating_mul(MESH_BYTES), "size")?;
        }
        params.mesh.build(region, sheet.heights, &mut chunk.mesh)?;
        cover(surveyor, plants, sheet, params, chunk, cx)
    })
}

/// The two surveyors see the node's own level, and its parent's.
pub(super) fn build_patch(
    Compiled { tree, plants, .. }: &Compiled,
    [own, parent]: [Surveyor<'_>; 2],
    id: NodeId,
    params: ChunkParams,
    chunk: &mut Chunk,
    cx: &mut Context<'_>,
) -> Result<(), Error> {
    // The parent has a quarter of the samples.
    const OWN_SHARE: f32 = 0.3;
    let (cells, spacing) = (tree.cells(), tree.spacing(id.level()));
    let region = Region::chunk(id.index(), cells, spacing)?;
    let parents_region = Region::chunk(id.index(), cells / 2, 2.0 * spacing)?;
    cx.with_scratch(|[survey, parents_survey]: &mut [GridSurvey; 2], cx| {
        let sheet = cx.stage(0.0..OWN_SHARE, |cx| own.ground(region, Wanted::Maps, survey, cx))?;
        let coarse = cx.stage(OWN_SHARE..HEIGHTS_SHARE, |cx| {
            parent.ground(parents_region, params.wanted_of_parent(), parents_survey, cx)
        })?;
        params.patch.build_flat(region, sheet.heights, Some(coarse.heights), &mut chunk.mesh)?;
        if chunk.parent_maps().is_some() {
            parent.sheet(coarse, Wanted::Maps, &mut chunk.parent_maps, cx)?;
        }
        cover(own, plants, sheet, params, chunk, cx)
    })
}

/// Adds all else to a chunk that has its mesh.
fn cover(
    surveyor: Surveyor<'_>,
    plants: &Plants,
    sheet @ Sheet { region, .. }: Sheet<'_>,
    params: ChunkParams,
    chunk: &mut Chunk,
    cx: &mut Context<'_>,
) -> Result<(), Error> {
    surveyor.sheet(sheet, Wanted::Maps, &mut chunk.maps, cx)?;
    chunk.rivers = surveyor.pipeline.rivers_in(region, surveyor.footprint)?;
    let area = Area::Rectangle(Aabb::spanned_by(region));
    let extent = Extent { area, size: region.size(), spacing: region.spacing()[0] };
    paint_and_plant(surveyor, plants, extent, params, chunk, cx)
}
