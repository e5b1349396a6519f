//! The buffers that a mesh is built into.

use crate::holes::Holes;
use crate::layout::Layout;
use crate::morph_values::not_a_patch;
use crate::patch_topology::PatchTopology;
use crate::point_location::PointLocator;
use alloc::vec::Vec;
use cuesta_heightfield::{GridRef, Region};
use cuesta_noise_core::{CubeTile, Error, Interval, Seams};

/// A chunk's vertices and triangles. [`MeshParams::build`](crate::MeshParams::build),
/// [`PatchParams`](crate::PatchParams) or [`SimplifyParams`](crate::SimplifyParams) fills it, and
/// reuses its memory.
///
/// The first vertices are a row-major grid. Those that a stitched side passes over stay in it,
/// unused. Stitching and skirts add theirs after. A simplified mesh has only the vertices that it
/// uses, still in row-major order.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub(crate) positions: Vec<[f32; 3]>,
    pub(crate) normals: Vec<[f32; 3]>,
    pub(crate) uvs: Vec<[f32; 2]>,
    pub(crate) morph_heights: Vec<f32>,
    pub(crate) morph_positions: Vec<[f32; 3]>,
    pub(crate) morph_normals: Vec<[f32; 3]>,
    colours: Vec<[f32; 3]>,
    /// The sample of the chunk that each vertex stands on.
    pub(crate) samples: Vec<[u16; 2]>,
    /// The regular quads, then the stitched sides, then any skirts.
    pub(crate) triangles: Vec<[u32; 3]>,
    pub(crate) ground_triangles: usize,
    pub(crate) holes: Holes,
    pub(crate) layout: Layout,
    /// The samples that were meshed. On a sphere, only the region's size has a meaning.
    pub(crate) chunk: Option<Region>,
    pub(crate) origin: [f64; 3],
    heights: Option<Interval>,
    /// Set only if the mesh is a quadtree's patch.
    pub(crate) topology: Option<PatchTopology>,
    /// Set only if the mesh is a patch of a sphere.
    pub(crate) tile: Option<CubeTile>,
    /// Empty, unless the mesh is simplified.
    pub(crate) locator: PointLocator,
}

impl Mesh {
    /// An empty mesh.
    pub fn new() -> Self {
        Self::default()
    }

    /// Where the positions are measured from: the chunk's north-west corner, at height zero. On a
    /// sphere it is the middle vertex. Subtract the camera from it in `f64`, and distant chunks do
    /// not jitter.
    pub fn origin(&self) -> [f64; 3] {
        self.origin
    }

    /// The range of the heights that it was built from, margins and the coarser level's included. It
    /// is unbounded until the mesh is built.
    pub fn height_range(&self) -> Interval {
        self.heights.unwrap_or(Interval::UNBOUNDED)
    }

    /// Each vertex's `[x, y, z]`, from the origin.
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// Each vertex's unit normal.
    pub fn normals(&self) -> &[[f32; 3]] {
        &self.normals
    }

    /// Each vertex's share of the way east and south across the chunk, or along a tile's `[u, v]`.
    pub fn uvs(&self) -> &[[f32; 2]] {
        &self.uvs
    }

    /// The column and row of the sample that each vertex stands on, not counting any margin.
    pub fn samples(&self) -> &[[u16; 2]] {
        &self.samples
    }

    /// Each vertex's colour, once [`Mesh::paint`] has been called.
    pub fn colours(&self) -> &[[f32; 3]] {
        &self.colours
    }

    /// Each vertex's height on the coarser mesh, if [`morph_to`](crate::MeshParams::morph_to) asked
    /// for it. Blend towards it with distance, and levels of detail change without a pop.
    pub fn morph_heights(&self) -> &[f32] {
        &self.morph_heights
    }

    /// Each vertex's position on the parent's mesh, if [`morph`](crate::PatchParams::morph) asked for it.
    pub fn morph_positions(&self) -> &[[f32; 3]] {
        &self.morph_positions
    }

    /// The parent's normal at each of those. Between the parent's vertices it is interpolated as the
    /// graphics card would, and so is a little short of unit length.
    pub fn morph_normals(&self) -> &[[f32; 3]] {
        &self.morph_normals
    }

    /// Three indices for each triangle, but for those in [holes](Mesh::cut_holes).
    pub fn indices(&self) -> &[u32] {
        self.holes.kept().unwrap_or(&self.triangles).as_flattened()
    }

    /// Gives each vertex the colour of its sample. `colours` may have a margin, as heights may.
    ///
    /// # Errors
    ///
    /// If `colours` is not the chunk's size, with or without a margin.
    pub fn paint(&mut self, colours: GridRef<'_, [f32; 3]>) -> Result<(), Error> {
        let margin = self.chunk.map_or(Ok(0), |chunk| chunk.margin_in(colours.size()))?;
        self.colours.clear();
        self.colours.extend(
            self.samples.iter().map(|at| colours[at.map(|index| usize::from(index) + margin)]),
        );
        Ok(())
    }

    /// Gives a patch the triangles for other neighbours. No vertex changes, so only the indices
    /// need go to the graphics card again, and only the outermost quads are redone.
    ///
    /// # Errors
    ///
    /// If the mesh was not built by [`PatchParams`](crate::PatchParams).
    pub fn restitch(&mut self, seams: Seams) -> Result<(), Error> {
        let topology = self.topology.as_mut().ok_or_else(not_a_patch)?;
        topology.seams = seams;
        self.triangles.truncate(topology.inner_triangles());
        topology.push_border(&mut self.triangles);
        self.holes.cut(&self.triangles);
        Ok(())
    }

    pub(crate) fn reset(&mut self, chunk: Region, layout: Layout, heights: Interval) {
        let [x, z] = chunk.position([0, 0]);
        (self.chunk, self.layout, self.heights) = (Some(chunk), layout, Some(heights));
        (self.origin, self.topology, self.tile) = ([x, 0.0, z], None, None);
        self.morph_positions.clear();
        self.morph_normals.clear();
        self.positions.clear();
        self.normals.clear();
        self.uvs.clear();
        self.morph_heights.clear();
        self.colours.clear();
        self.samples.clear();
        self.triangles.clear();
        self.locator.clear();
        self.holes.clear();
        self.ground_triangles = 0;
    }
}
