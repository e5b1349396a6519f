//! Leaves triangles out of a mesh, for a game's own cave mouth or cellar.

use crate::Mesh;
use alloc::vec::Vec;
use cuesta_heightfield::GridRef;
use cuesta_noise_core::Error;

impl Mesh {
    /// Leaves out the triangles that lie in holes. `distances` has, for each sample, the metres to the edge of the nearest
    /// hole, which are negative inside it. It may have a margin, as heights may.
    ///
    /// A triangle goes if the mean of its corners' distances is negative, so a hole's rim is within about a cell of its
    /// true edge, and a hole that is smaller than a triangle stays closed. The vertices all stay, and so do the holes
    /// when the mesh is [restitched](Mesh::restitch).
    ///
    /// # Errors
    ///
    /// If `distances` is not the chunk's size, with or without a margin.
    pub fn cut_holes(&mut self, distances: GridRef<'_>) -> Result<(), Error> {
        let margin = self.chunk.map_or(Ok(0), |chunk| chunk.margin_in(distances.size()))?;
        let of_vertex = |at: &[u16; 2]| distances[at.map(|index| usize::from(index) + margin)];
        self.holes.clear();
        if self.samples.iter().any(|at| of_vertex(at) < 0.0) {
            self.holes.distances.extend(self.samples.iter().map(of_vertex));
            self.holes.cut(&self.triangles);
        }
        Ok(())
    }

    /// Whether a vertex lies in a [hole](Mesh::cut_holes). If so, the mesh cannot share its indices with others.
    pub fn has_holes(&self) -> bool {
        self.holes.kept().is_some()
    }
}

/// The whole list of triangles is kept apart from this, since a triangle is found by its place in that.
#[derive(Clone, Debug, Default)]
pub(crate) struct Holes {
    /// One for each vertex, or none if no vertex is in a hole.
    distances: Vec<f32>,
    kept: Vec<[u32; 3]>,
}

impl Holes {
    pub(crate) fn clear(&mut self) {
        self.distances.clear();
        self.kept.clear();
    }

    /// The triangles that are left, unless there are no holes.
    pub(crate) fn kept(&self) -> Option<&[[u32; 3]]> {
        (!self.distances.is_empty()).then_some(&self.kept)
    }

    #[inline]
    pub(crate) fn has(&self, triangle: [u32; 3]) -> bool {
        !self.distances.is_empty() && is_in_hole(&self.distances, triangle)
    }

    /// Finds which of `triangles` are left.
    pub(crate) fn cut(&mut self, triangles: &[[u32; 3]]) {
        let Self { distances, kept } = self;
        kept.clear();
        if !distances.is_empty() {
            kept.extend(triangles.iter().filter(|&&triangle| !is_in_hole(distances, triangle)));
        }
    }
}

fn is_in_hole(distances: &[f32], triangle: [u32; 3]) -> bool {
    triangle.iter().map(|&corner| distances[corner as usize]).sum::<f32>() < 0.0
}
