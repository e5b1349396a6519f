//! A patch's triangles, on the graphics card.

use crate::gpu::upload;
use anyhow::Result;

#[derive(Clone)]
pub(crate) struct Indices {
    pub(crate) triangles: wgpu::Buffer,
    /// Their sides, for the wireframe: twice as many indices.
    pub(crate) lines: wgpu::Buffer,
    /// Of indices in `triangles`.
    pub(crate) count: u32,
}

impl Indices {
    pub(super) fn new(device: &wgpu::Device, triangles: &[u32]) -> Result<Self> {
        let lines: Vec<_> =
            triangles.as_chunks().0.iter().map(|&[a, b, c]| [a, b, b, c, c, a]).collect();
        Ok(Self {
            triangles: upload(device, wgpu::BufferUsages::INDEX, triangles)?,
            lines: upload(device, wgpu::BufferUsages::INDEX, &lines)?,
            count: triangles.len() as u32,
        })
    }
}
