//! Index buffers. They depend only on a patch's cells and seams, so all patches share a few dozen, and restitching one
//! is choosing another.

use super::buffers::patch_params;
use crate::Error;
use crate::mesh::Mesh;
use crate::noise::Seams;
use crate::world::World;
use alloc::collections::BTreeMap;
use alloc::collections::btree_map::Entry;

/// One of the engine's index buffers, a `B`, for each kind of seams that it has met.
///
/// They serve every [`PatchBuffers`](crate::PatchBuffers) of a world, but for those that have their
/// [own](crate::PatchBuffers::own_indices).
///
/// ```
/// use cuesta::noise::Seams;
/// use cuesta::{Recipe, SharedIndices, World};
///
/// let mut indices = SharedIndices::new(&World::new(&Recipe::preset("forest")?)?)?;
/// let buffer = indices.get_or_upload(Seams::default(), |indices| indices.to_vec());
/// assert_eq!(buffer.len(), 32 * 32 * 6);
/// # Ok::<(), cuesta::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SharedIndices<B> {
    pattern: Mesh,
    buffers: BTreeMap<Seams, B>,
}

impl<B> SharedIndices<B> {
    /// None yet, for the patches of `world`.
    ///
    /// # Errors
    ///
    /// As for [`World::patch_pattern`].
    pub fn new(world: &World) -> Result<Self, Error> {
        Ok(Self { pattern: world.patch_pattern(patch_params())?, buffers: BTreeMap::new() })
    }

    /// The buffer for `seams`. The first time, `upload` makes it from the indices, of which each three are a triangle.
    pub fn get_or_upload(&mut self, seams: Seams, upload: impl FnOnce(&[u32]) -> B) -> &B {
        match self.buffers.entry(seams) {
            Entry::Occupied(buffer) => buffer.into_mut(),
            Entry::Vacant(place) => {
                // It fails only for a mesh that is not a patch.
                let _ = self.pattern.restitch(seams);
                place.insert(upload(self.pattern.indices()))
            }
        }
    }

    /// The buffer for `seams`, if it has been made.
    pub fn get(&self, seams: Seams) -> Option<&B> {
        self.buffers.get(&seams)
    }
}
