//! The last steps of every chunk and patch, flat or round: colours and plants.

use super::contents::{Chunk, ChunkParams};
use crate::Error;
use crate::cover::Surveyor;
use crate::domain::Area;
use crate::heightfield::{Context, GridRef};
use crate::plants::{Kind, Plants};

/// The share of a chunk's progress that is reported for its heights. Plants take the rest.
pub(super) const HEIGHTS_SHARE: f32 = 0.4;

/// Where a chunk lies, and how finely it is sampled.
pub(super) struct Extent {
    pub(super) area: Area,
    pub(super) size: [usize; 2],
    pub(super) spacing: f64,
}

/// Paints and plants a chunk that has its mesh and its maps.
pub(super) fn paint_and_plant(
    surveyor: Surveyor<'_>,
    plants: &Plants,
    extent: Extent,
    params: ChunkParams,
    chunk: &mut Chunk,
    cx: &mut Context<'_>,
) -> Result<(), Error> {
    chunk.mesh.paint(GridRef::new(chunk.maps.colours(), extent.size)?)?;
    if !chunk.maps.hole_distances().is_empty() {
        chunk.mesh.cut_holes(GridRef::new(chunk.maps.hole_distances(), extent.size)?)?;
    }
    let is_wanted = |kind: &Kind| kind.height() >= params.shortest_plant;
    chunk.instances.clear();
    if params.plants && plants.show_at(extent.spacing) && plants.kinds.iter().any(is_wanted) {
        cx.stage(HEIGHTS_SHARE..1.0, |cx| {
            plants.place(surveyor, extent.area, params.shortest_plant, &mut chunk.instances, cx)
        })?;
        chunk.instances.retain(|instance| is_wanted(&plants.kinds[instance.kind]));
        chunk.stand_plants();
    }
    cx.report(1.0)
}
