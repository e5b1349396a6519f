//! Regions and nodes.

use super::library::cuesta_status;
use super::worlds::cuesta_world;
use crate::boundary::{Failure, Handle, In, Out, call};
use cuesta::Error;
use cuesta::heightfield::Region;
use cuesta::lod::NodeId;

/// A rectangle of samples. Along `[x, z]`, sample `i` lies at `(origin + i) * spacing` metres, so regions that share a sample
/// agree on it. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct cuesta_region {
    /// Counted in samples.
    pub origin: [i64; 2],
    /// The numbers of columns and rows.
    pub size: [u32; 2],
    pub spacing: [f64; 2],
}

/// A node of a world's quadtree. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct cuesta_node {
    /// A face of a planet's cube, from 0 to 5, or -1 on a plane.
    pub face: i32,
    /// 0 is the coarsest.
    pub level: u32,
    /// Its column and row at that level.
    pub index: [i64; 2],
}

impl cuesta_region {
    pub(super) fn checked(&self) -> Result<Region, Error> {
        Region::oblong(self.origin, self.size.map(|side| side as usize), self.spacing)
    }
}

impl From<Region> for cuesta_region {
    fn from(region: Region) -> Self {
        let size = region.size().map(|side| side as u32);
        Self { origin: region.origin(), size, spacing: region.spacing() }
    }
}

impl From<NodeId> for cuesta_node {
    fn from(node: NodeId) -> Self {
        let [face, level, x, z] = node.to_numbers();
        Self { face: face as i32, level: level as u32, index: [x, z] }
    }
}

pub(super) fn read_region(region: In<cuesta_region>) -> Result<Region, Failure> {
    Ok(region.value("region")?.checked()?)
}

pub(super) fn read_node(node: In<cuesta_node>) -> Result<NodeId, Failure> {
    let cuesta_node { face, level, index: [x, z] } = *node.value("node")?;
    Ok(NodeId::from_numbers([face.into(), level.into(), x, z])?)
}

pub(super) fn sample_count(region: Region) -> usize {
    region.size().iter().product()
}

/// Chunk `[x, z]` of an endless grid of chunks, each `cells` cells across. Neighbours share their edge samples.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_region_of_chunk(
    x: i64,
    z: i64,
    cells: u32,
    spacing: f64,
    region: Out<cuesta_region>,
) -> cuesta_status {
    call(|| region.slot("region")?.set(Region::chunk([x, z], cells, spacing)?.into()))
}

/// The node of `level` that lies under or over the `[x, y, z]` of `point`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_node_at(
    world: Handle<cuesta_world>,
    point: In<f64>,
    level: u32,
    node: Out<cuesta_node>,
) -> cuesta_status {
    call(|| {
        let (out, world) = (node.slot("node")?, &world.get("world")?.0);
        out.set(world.node_at(point.points::<3>("point", 1)?[0], level)?.into())
    })
}
