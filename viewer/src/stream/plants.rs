//! Plants, in bands of detail. A kind grows on the levels whose cells are no wider than it is tall, so
//! grass ends near the camera and trees far off. In its last band it shrinks away as the ground morphs.

use crate::gpu::upload;
use crate::mode::{Mode, distinct};
use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use cuesta::scatter::Instance;
use cuesta::{Chunk, Kind, PatchBuffers, StandIn, World};
use glam::DVec3;

/// In one tile. They take 12 MB, and no graphics card could draw many such tiles.
const MAX_PLANTS: usize = 250_000;

/// A tile's plants of one kind.
pub(crate) struct Stand {
    pub(crate) kind: usize,
    pub(crate) plants: wgpu::Buffer,
    pub(crate) count: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Plant {
    /// From the tile's origin; and where the foot is once the ground has morphed.
    positions: [[f32; 3]; 2],
    scales: [f32; 2],
    rotation: [f32; 4],
}

/// How a kind is drawn.
pub(crate) struct Models {
    pub(crate) height: f32,
    pub(crate) near: Model,
    pub(crate) distant: Model,
}

pub(crate) struct Model {
    pub(crate) vertices: wgpu::Buffer,
    pub(crate) count: u32,
}

/// Position, normal and colour.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct ModelVertex([[f32; 3]; 3]);

impl ModelVertex {
    pub(crate) const ATTRIBUTES: &[wgpu::VertexAttribute] =
        &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3];
}

impl Plant {
    pub(crate) const ATTRIBUTES: &[wgpu::VertexAttribute] =
        &wgpu::vertex_attr_array![3 => Float32x3, 4 => Float32x3, 5 => Float32x2, 6 => Float32x4];
}

impl Models {
    pub(super) fn new(
        device: &wgpu::Device,
        kind: &Kind,
        number: usize,
        mode: Mode,
    ) -> Result<Self> {
        let model = |stand_in: StandIn| -> Result<Model> {
            let vertex = |index: usize| {
                let colour = if mode == Mode::Vegetation {
                    distinct(number)
                } else {
                    stand_in.colours()[index]
                };
                ModelVertex([stand_in.positions()[index], stand_in.normals()[index], colour])
            };
            let vertices: Vec<_> = (0..stand_in.positions().len()).map(vertex).collect();
            Ok(Model {
                vertices: upload(device, wgpu::BufferUsages::VERTEX, &vertices)?,
                count: vertices.len() as u32,
            })
        };
        Ok(Self {
            height: kind.height(),
            near: model(kind.stand_in())?,
            distant: model(kind.distant_stand_in())?,
        })
    }
}

pub(super) fn stands(
    device: &wgpu::Device,
    world: &World,
    level: u32,
    chunk: &Chunk,
) -> Result<Vec<Stand>> {
    let shortest_beyond = PatchBuffers::shortest_plant(world, level.saturating_sub(1));
    let mut by_kind = vec![Vec::new(); world.kinds().len()];
    for &Instance { kind, position, rotation, scale, .. } in thinned(chunk.instances()) {
        let foot = (DVec3::from(position) - DVec3::from(chunk.mesh().origin())).as_vec3();
        let shift = glam::Vec3::from(chunk.mesh().morph_shift(position).unwrap_or_default());
        let goes_on = world.kinds()[kind].height() >= shortest_beyond;
        let scales = [scale, if goes_on { scale } else { 0.0 }];
        by_kind[kind].push(Plant {
            positions: [foot.into(), (foot + shift).into()],
            scales,
            rotation,
        });
    }
    let stand = |(kind, plants): (usize, Vec<Plant>)| {
        Ok(Stand {
            kind,
            plants: upload(device, wgpu::BufferUsages::VERTEX, &plants)?,
            count: plants.len() as u32,
        })
    };
    by_kind.into_iter().enumerate().filter(|(_, plants)| !plants.is_empty()).map(stand).collect()
}

/// The ids of the plants that are drawn, and their feet from the chunk's origin.
pub(super) fn feet(chunk: &Chunk) -> Vec<(u64, glam::Vec3)> {
    let origin = DVec3::from(chunk.mesh().origin());
    let foot = |plant: &Instance| (plant.id, (DVec3::from(plant.position) - origin).as_vec3());
    thinned(chunk.instances()).map(foot).collect()
}

/// An even share of them, if they are too many.
fn thinned<T>(plants: &[T]) -> impl Iterator<Item = &T> {
    plants.iter().step_by(plants.len().div_ceil(MAX_PLANTS).max(1))
}

#[cfg(test)]
mod tests {
    use super::{MAX_PLANTS, thinned};

    #[test]
    fn only_too_many_plants_are_thinned() {
        let kept = |count| thinned(&vec![(); count]).count();
        assert_eq!([0, 7, MAX_PLANTS].map(kept), [0, 7, MAX_PLANTS]);
        for count in [MAX_PLANTS + 1, 6_000_000] {
            assert!((MAX_PLANTS / 2..=MAX_PLANTS).contains(&kept(count)));
        }
    }
}
