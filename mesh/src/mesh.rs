//! The buffers that a mesh is built into.

use crate::layout::Layout;
use alloc::vec::Vec;
use cuesta_heightfield::{GridRef, Region};
use cuesta_noise_core::Error;

/// A chunk's vertices and triangles. [`MeshParams::build`](crate::MeshParams::build) fills it, and
/// reuses its memory.
///
/// The first vertices are a row-major grid. Those that a stitched side passes over stay in it,
/// unused. Stitching and skirts add theirs after.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub(crate) positions: Vec<[f32; 3]>,
    pub(crate) normals: Vec<[f32; 3]>,
    pub(crate) uvs: Vec<[f32; 2]>,
    pub(crate) morph_heights: Vec<f32>,
    colours: Vec<[f32; 3]>,
    /// The sample of the chunk that each vertex stands on.
    pub(crate) samples: Vec<[u16; 2]>,
    /// The regular quads, then the stitched sides, then any skirts.
    pub(crate) triangles: Vec<[u32; 3]>,
    pub(crate) ground_triangles: usize,
    pub(crate) layout: Layout,
    chunk: Option<Region>,
}

impl Mesh {
    /// An empty mesh.
    pub fn new() -> Self {
        Self::default()
    }

    /// Where the positions are measured from: the chunk's north-west corner, at height zero.
    /// Subtract the camera from it in `f64`, and distant chunks do not jitter.
    pub fn origin(&self) -> [f64; 3] {
        let [x, z] = self.chunk.map_or([0.0; 2], |chunk| chunk.position([0, 0]));
        [x, 0.0, z]
    }

    /// Each vertex's `[x, y, z]`, from the origin.
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// Each vertex's unit normal.
    pub fn normals(&self) -> &[[f32; 3]] {
        &self.normals
    }

    /// Each vertex's share of the way east and south across the chunk.
    pub fn uvs(&self) -> &[[f32; 2]] {
        &self.uvs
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

    /// Three indices for each triangle.
    pub fn indices(&self) -> &[u32] {
        self.triangles.as_flattened()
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

    /// The height of the triangle at the world's `[x, z]`, and its unit normal. Outside the chunk
    /// there is none. What stands on this neither floats nor sinks, at any level of detail.
    pub fn ground_at(&self, position: impl Into<[f64; 2]>) -> Option<(f32, [f32; 3])> {
        let (at, layout) = (self.chunk?.locate(position)?, &self.layout);
        let quad = [0, 1].map(|a| (at[a] as usize / layout.step).min(layout.quads()[a] - 1));
        let [columns, rows] = layout.regular_quads();
        let nearby = if columns.contains(&quad[0]) && rows.contains(&quad[1]) {
            &self.triangles
                [2 * ((quad[1] - rows.start) * columns.len() + quad[0] - columns.start)..][..2]
        } else {
            &self.triangles[2 * columns.len() * rows.len()..self.ground_triangles]
        };
        // The one that it is furthest inside, so that rounding cannot drop it between two.
        let depth =
            |triangle: &&[u32; 3]| self.shares(triangle, at).into_iter().min_by(f64::total_cmp);
        let triangle = nearby
            .iter()
            .max_by(|a, b| depth(a).partial_cmp(&depth(b)).unwrap_or(core::cmp::Ordering::Equal))?;

        let [a, b, c] = triangle.map(|index| self.positions[index as usize].map(f64::from));
        let shares = self.shares(triangle, at);
        let ([ux, uy, uz], [vx, vy, vz]) =
            ([0, 1, 2].map(|i| b[i] - a[i]), [0, 1, 2].map(|i| c[i] - a[i]));
        let normal = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
        let length = libm::sqrt(normal.iter().map(|part| part * part).sum());
        Some((
            (a[1] + uy * shares[1] + vy * shares[2]) as f32,
            normal.map(|part| (part / length) as f32),
        ))
    }

    /// The barycentric coordinates of `at`, which is in samples.
    fn shares(&self, triangle: &[u32; 3], at: [f64; 2]) -> [f64; 3] {
        let [a, b, c] = triangle.map(|index| {
            [0, 1].map(|axis| f64::from(self.samples[index as usize][axis]) - at[axis])
        });
        let areas = [(b, c), (c, a), (a, b)].map(|(p, q)| p[1] * q[0] - p[0] * q[1]);
        areas.map(|area| area / (areas[0] + areas[1] + areas[2]))
    }

    pub(crate) fn reset(&mut self, chunk: Region, layout: Layout) {
        (self.chunk, self.layout) = (Some(chunk), layout);
        self.positions.clear();
        self.normals.clear();
        self.uvs.clear();
        self.morph_heights.clear();
        self.colours.clear();
        self.samples.clear();
        self.triangles.clear();
    }
}
