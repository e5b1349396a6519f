//! All that a game needs of one piece of the world.

use crate::Error;
use crate::cover::Maps;
use crate::domain::Wanted;
use crate::erosion::River;
use crate::mesh::{Mesh, MeshParams, PatchParams};
use crate::noise::Seams;
use crate::scatter::Instance;
use alloc::vec::Vec;

/// A chunk's maps, coloured mesh and plants, all of which fit its neighbours' exactly.
///
/// [`World::chunk`](crate::World::chunk) or [`World::patch`](crate::World::patch) fills it. Once a chunk and a [`Context`](crate::heightfield::Context) have held one as large and as thickly
/// planted, that allocates nothing but its rivers.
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
///     println!("{} at {:?}", world.kinds()[tree.kind].name(), tree.position);
/// }
/// # Ok::<(), cuesta::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Chunk {
    pub(super) maps: Maps,
    pub(super) parent_maps: Maps,
    pub(super) mesh: Mesh,
    pub(crate) instances: Vec<Instance>,
    pub(super) rivers: Vec<River>,
}

/// What to put in a [`Chunk`]. The default is a vertex at every sample, and plants.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct ChunkParams {
    pub(super) mesh: MeshParams,
    pub(super) patch: PatchParams,
    pub(super) plants: bool,
    pub(super) shortest_plant: f32,
}

impl Default for ChunkParams {
    fn default() -> Self {
        Self {
            mesh: MeshParams::default(),
            patch: PatchParams::default(),
            plants: true,
            shortest_plant: 0.0,
        }
    }
}

impl ChunkParams {
    /// For [`World::chunk`](crate::World::chunk): the mesh's step, its neighbours' and so on.
    pub fn mesh(self, mesh: MeshParams) -> Self {
        Self { mesh, ..self }
    }

    /// For [`World::patch`](crate::World::patch): the mesh's seams, morph targets and skirt.
    pub fn patch(self, patch: PatchParams) -> Self {
        Self { patch, ..self }
    }

    /// Whether to place plants. They cost by the area, so leave them out of distant chunks.
    pub fn plants(self, plants: bool) -> Self {
        Self { plants, ..self }
    }

    /// Leaves out the kinds whose [height](crate::Kind::height) is under `metres`, so that a distant chunk
    /// has its trees and no grass. The rest stand where they would have.
    pub fn shortest_plant(self, metres: f32) -> Self {
        Self { shortest_plant: metres, ..self }
    }

    /// Every patch takes its border from its parent's heights. Only one that morphs has its parent's maps.
    pub(super) fn wanted_of_parent(self) -> Wanted {
        if self.patch == self.patch.morph(true) { Wanted::Maps } else { Wanted::Heights }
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

    /// The maps of a patch's parent over the same ground, at half the cells, for [`Mesh::morph_values`].
    /// Only a patch that [morphs](PatchParams::morph) has them.
    pub fn parent_maps(&self) -> Option<&Maps> {
        (!self.mesh.morph_positions().is_empty()).then_some(&self.parent_maps)
    }

    /// Its mesh, with colours.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// Whether a feature of kind `hole` has taken triangles from its mesh, which then cannot share its indices.
    pub fn has_holes(&self) -> bool {
        self.mesh.has_holes()
    }

    /// Its plants, standing on the mesh's triangles, as [`World::instances`](crate::World::instances) gives them.
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// The rivers that cross it, as [`World::rivers_in`](crate::World::rivers_in) gives them. On a planet, they lie on
    /// its [map](crate::World::radius).
    pub fn rivers(&self) -> &[River] {
        &self.rivers
    }

    /// Gives a patch the triangles for other neighbours, as [`Mesh::restitch`] does, and stands its
    /// plants on those.
    ///
    /// # Errors
    ///
    /// If [`World::patch`](crate::World::patch) did not build it.
    pub fn restitch(&mut self, seams: Seams) -> Result<(), Error> {
        self.mesh.restitch(seams)?;
        self.stand_plants();
        Ok(())
    }

    pub(super) fn stand_plants(&mut self) {
        for Instance { position, .. } in &mut self.instances {
            let on_plane = self
                .mesh
                .ground_at([position[0], position[2]])
                .map(|(y, _)| [position[0], y.into(), position[2]]);
            *position = on_plane
                .or_else(|| Some(self.mesh.ground_under(*position)?.0))
                .unwrap_or(*position);
        }
    }
}
