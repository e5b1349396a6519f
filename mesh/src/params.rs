//! The settings of a chunk's mesh, and the order in which it is built.

use crate::layout::Layout;
use crate::vertices::ChunkHeights;
use crate::{Mesh, Side, triangles};
use cuesta_heightfield::{GridRef, Region, measure};
use cuesta_noise_core::{Error, ErrorKind};

/// A chosen limit on a chunk's side. At this size a mesh has 17 million vertices.
pub(crate) const MAX_CELLS: usize = 4096;

/// How to mesh a chunk. See the [crate's example](crate#chunks).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct MeshParams {
    step: u32,
    neighbours: [u32; 4],
    morph_step: Option<u32>,
    skirt: f32,
}

impl Default for MeshParams {
    fn default() -> Self {
        Self { step: 1, neighbours: [1; 4], morph_step: None, skirt: 0.0 }
    }
}

impl MeshParams {
    /// Checks that `chunk` has a size that can be meshed.
    ///
    /// # Errors
    ///
    /// Unless it is 1 to 4096 cells a side.
    #[doc(hidden)]
    pub fn check_region(chunk: Region) -> Result<(), Error> {
        cells_of(chunk).map(drop)
    }

    /// A vertex every `step` samples, 1 by default. It must divide the chunk's cells.
    pub fn step(self, step: u32) -> Self {
        Self { step, ..self }
    }

    /// The step of the chunk beyond `side`. If it is coarser, this chunk takes on its edge.
    ///
    /// Both chunks must hold the same heights along that edge. If each level of detail has heights
    /// of its own, copy the coarser chunk's onto the edge first.
    pub fn neighbour(mut self, side: Side, step: u32) -> Self {
        self.neighbours[side as usize] = step;
        self
    }

    /// Also gives [`Mesh::morph_heights`], towards the mesh with this `step`. If that is a multiple
    /// of this mesh's step, the fully morphed mesh has exactly its shape, away from stitched sides.
    pub fn morph_to(self, step: u32) -> Self {
        Self { morph_step: Some(step), ..self }
    }

    /// Hangs a wall `depth` metres deep from every side. It hides the cracks beside a chunk whose
    /// step is not known. The default is 0, which is none.
    pub fn skirt(self, depth: f32) -> Self {
        Self { skirt: depth, ..self }
    }

    /// Replaces `mesh` with the mesh of `chunk`.
    ///
    /// `heights` may be larger than the chunk by the same margin on every side. With a margin,
    /// normals agree across chunks to the bit. With none, those on the edge look inward only.
    ///
    /// # Errors
    ///
    /// If the chunk is not 1 to 4096 cells a side, a step does not divide it, the skirt is not from
    /// 0 to 1e9, or `heights` has the wrong size or a height that is not finite. `mesh` is then as
    /// it was.
    pub fn build(&self, chunk: Region, heights: GridRef<'_>, mesh: &mut Mesh) -> Result<(), Error> {
        let layout = self.layout(chunk)?;
        let morph_step =
            self.morph_step.map(|step| check_step("morph_to", step, &layout.cells)).transpose()?;
        let skirt = Error::check("skirt", self.skirt, 0.0..=1e9)?;
        let ground = ChunkHeights {
            heights,
            margin: chunk.margin_in(heights.size())?,
            spacing: chunk.spacing(),
        };
        let range = measure(heights)?;

        mesh.reset(chunk, layout, range);
        let along = |a: usize| (0..layout.quads()[a] + 1).map(move |index| index * layout.step);
        along(1).for_each(|z| ground.emit(along(0), z, mesh));
        ground.emit_each(layout.extra_samples(), mesh);
        triangles::regular(&layout, &mut mesh.triangles);
        for side in Side::ALL.into_iter().filter(|&side| layout.is_stitched(side)) {
            triangles::stitch(&layout, side, &mut mesh.triangles);
        }
        mesh.ground_triangles = mesh.triangles.len();

        let skirt_start = mesh.positions.len();
        for side in Side::ALL.into_iter().filter(|_| skirt > 0.0) {
            triangles::skirt(&layout, side, mesh.positions.len() as u32, &mut mesh.triangles);
            ground.emit_each(layout.edge(side).map(|along| layout.sample(side, along, 0)), mesh);
        }
        mesh.positions[skirt_start..].iter_mut().for_each(|position| position[1] -= skirt);
        if let Some(step) = morph_step {
            let targets = mesh
                .samples
                .iter()
                .map(|at| ground.morph_target(&layout, step, at.map(usize::from)));
            mesh.morph_heights.extend(targets);
            mesh.morph_heights[skirt_start..].iter_mut().for_each(|height| *height -= skirt);
        }
        Ok(())
    }

    fn layout(&self, chunk: Region) -> Result<Layout, Error> {
        let cells = cells_of(chunk)?;
        let step = check_step("step", self.step, &cells)?;
        let mut edge_steps = [step; 4];
        for side in Side::ALL {
            edge_steps[side as usize] =
                check_step("neighbour", self.neighbours[side as usize], &cells)?.max(step);
        }
        Ok(Layout { cells, step, edge_steps })
    }
}

/// The size in cells of a chunk that can be meshed.
pub(crate) fn cells_of(chunk: Region) -> Result<[usize; 2], Error> {
    check_size("chunk", chunk.size())?;
    Ok(chunk.size().map(|samples| samples - 1))
}

/// Checks that a grid of `size` samples can be meshed.
pub(crate) fn check_size(name: &str, size: [usize; 2]) -> Result<(), Error> {
    if size.iter().all(|samples| (2..=MAX_CELLS + 1).contains(samples)) {
        return Ok(());
    }
    let kind =
        if size.iter().any(|&samples| samples < 2) { ErrorKind::Invalid } else { ErrorKind::Limit };
    let allowed = format_args!("2 to {} samples a side", MAX_CELLS + 1);
    Err(Error::new(kind, name, format_args!("{size:?}"), allowed))
}

/// Passes `step` through if it divides the cells along both axes.
fn check_step(name: &str, step: u32, cells: &[usize; 2]) -> Result<usize, Error> {
    if cells.iter().all(|cells| cells.is_multiple_of(step as usize)) {
        return Ok(step as usize);
    }
    Err(Error::invalid(
        name,
        step,
        format_args!("a step that divides the chunk's {} by {} cells", cells[0], cells[1]),
    ))
}
