//! All that a game needs of one piece of the world.

use crate::heightfield::{Context, GridRef, Region};
use crate::mesh::{Mesh, MeshParams};
use crate::scatter::{Aabb, Hit, Instance};
use crate::{Error, Maps, World};
use alloc::vec::Vec;

/// A chunk's maps, coloured mesh and plants, all of which fit its neighbours' exactly.
///
/// [`World::chunk`] fills it. Once a chunk and a [`Context`] have held one as large and as thickly
/// planted, that allocates nothing.
///
/// ```
/// use cuesta::heightfield::{Context, Region};
/// use cuesta::{Chunk, ChunkParams, Recipe, World};
///
/// let world = World::new(&Recipe::preset("forest")?)?;
/// let (mut chunk, mut cx) = (Chunk::new(), Context::new());
/// world.chunk(Region::chunk([1, -2], 128, 2.0)?, ChunkParams::default(), &mut chunk, &mut cx)?;
///
/// assert_eq!(chunk.mesh().colours().len(), 129 * 129);
/// for tree in chunk.instances() {
///     println!("{} at {:?}", world.kinds()[tree.class].name(), tree.position);
/// }
/// # Ok::<(), cuesta::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Chunk {
    maps: Maps,
    mesh: Mesh,
    instances: Vec<Instance>,
}

/// What to put in a [`Chunk`]. The default is a vertex at every sample, and plants.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct ChunkParams {
    mesh: MeshParams,
    plants: bool,
}

impl Default for ChunkParams {
    fn default() -> Self {
        Self { mesh: MeshParams::default(), plants: true }
    }
}

impl ChunkParams {
    /// The mesh's step, its neighbours' and so on.
    pub fn mesh(self, mesh: MeshParams) -> Self {
        Self { mesh, ..self }
    }

    /// Whether to place plants. They cost by the area, so leave them out of distant chunks.
    pub fn plants(self, plants: bool) -> Self {
        Self { plants, ..self }
    }
}

impl Chunk {
    /// An empty chunk.
    pub fn new() -> Self {
        Self::default()
    }

    /// Its heights, climate, biome weights and colours.
    pub fn maps(&self) -> &Maps {
        &self.maps
    }

    /// Its mesh, with colours.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// Its plants, standing on the mesh's triangles, as [`World::instances`] gives them.
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }
}

impl World {
    /// Replaces `chunk` with that of `region`.
    ///
    /// # Errors
    ///
    /// As for [`World::heights`], [`MeshParams::build`] and [`World::instances`]. `chunk` may then be
    /// part done.
    pub fn chunk(
        &self,
        region: Region,
        params: ChunkParams,
        chunk: &mut Chunk,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let Chunk { maps, mesh, instances } = chunk;
        cx.with_scratch(|heights: &mut Vec<f32>, cx| {
            let heights = cx.stage(0.0..0.4, |cx| self.padded_heights(region, heights, cx))?;
            params.mesh.build(region, heights, mesh)?;
            self.maps(region, heights, maps, cx)
        })?;
        mesh.paint(GridRef::new(maps.colours(), region.size())?)?;
        instances.clear();
        if params.plants {
            let ground = |at| mesh.ground_at(at).map(|(height, normal)| Hit::new(height, normal));
            cx.stage(0.4..1.0, |cx| {
                self.instances(Aabb::spanned_by(region), &ground, cx, instances)
            })?;
        }
        cx.report(1.0)
    }
}
