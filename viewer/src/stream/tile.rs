//! A patch of the world, on the graphics card.

use super::plants::{self, Stand};
use super::roads::{Roadworks, unpaint_roads};
use super::{Indices, ripples};
use crate::gpu::upload;
use crate::mode::{Colour, Mode};
use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use cuesta::heightfield::{Context, Region};
use cuesta::lod::NodeId;
use cuesta::mesh::Mesh;
use cuesta::noise::Interval;
use cuesta::{ChunkParams, Error, Job, Maps, PatchBuffers, World};
use glam::{DVec3, Vec3};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

pub(crate) struct Tile {
    /// The id of the job that built it.
    pub(super) job: u64,
    /// What its vertices and plants are measured from.
    pub(crate) origin: DVec3,
    /// The centre and radius of a sphere that holds its ground.
    pub(crate) bounds: (DVec3, f64),
    pub(super) heights: Interval,
    /// At each sample: the height of the ground, and of the ground or the water.
    pub(super) ground: Vec<f32>,
    pub(super) surface: Vec<f32>,
    pub(crate) vertices: wgpu::Buffer,
    /// Apart from the vertices, since they alone change as lakes move.
    pub(crate) colours: wgpu::Buffer,
    /// Those for its present seams, once it has been shown.
    pub(super) indices: Option<Indices>,
    /// The patch, if it has holes and so needs indices of its own.
    pub(super) with_holes: Option<Box<PatchBuffers>>,
    pub(crate) has_water: bool,
    /// Whether its colours follow the time.
    pub(super) moves: bool,
    pub(crate) stands: Vec<Stand>,
    /// Each plant's id, and its foot from the origin.
    pub(super) feet: Vec<(u64, Vec3)>,
    pub(crate) roadworks: Roadworks,
    /// To generate, without the upload.
    pub(super) took: Duration,
}

/// Each pair is the vertex's own value, and the parent's that it morphs to.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Vertex {
    positions: [[f32; 3]; 2],
    /// The last parts of the two are a river's current, east and south.
    normals: [[i16; 4]; 2],
    /// Metres up to the water's surface. They are negative on dry land.
    depths: [f32; 2],
}

/// A vertex's own and its parent's, as square roots of linear light, which eight bits hold well.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Colours([[u8; 4]; 2]);

impl Vertex {
    pub(crate) const ATTRIBUTES: &[wgpu::VertexAttribute] = &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Snorm16x4, 3 => Snorm16x4, 4 => Float32x2,
    ];
}

impl Colours {
    pub(crate) const ATTRIBUTES: &[wgpu::VertexAttribute] =
        &wgpu::vertex_attr_array![5 => Unorm8x4, 6 => Unorm8x4];
}

/// What the builders of one stream share.
#[derive(Clone)]
pub(super) struct TileSource {
    pub(super) device: wgpu::Device,
    pub(super) mode: Mode,
    pub(super) pattern: Arc<Mesh>,
}

/// One thread's means of building tiles. It reuses its memory.
pub(super) struct Builder<'a> {
    source: TileSource,
    patch: PatchBuffers,
    cx: Context<'a>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(source: TileSource, cancel: &'a AtomicBool) -> Self {
        Self { source, patch: PatchBuffers::new(), cx: Context::new().with_cancel(cancel) }
    }

    /// Its lakes have moved for `seconds`.
    pub(super) fn build(&mut self, job: &Job, seconds: f64) -> Result<Tile> {
        let (TileSource { device, mode, .. }, started) = (&self.source, Instant::now());
        let (world, id) = (job.world(), job.node());
        let params = ChunkParams::default()
            .plants(mode.has_plants())
            .shortest_plant(PatchBuffers::shortest_plant(world, id.level()));
        self.patch.build(world, id, params, &mut self.cx)?;
        let took = started.elapsed();

        let (patch, chunk) = (&self.patch, self.patch.chunk());
        let roadworks =
            Roadworks::new((*mode == Mode::Shaded).then_some(device), world, id, patch)?;
        let paint = |coarser: u32, maps: &Maps| {
            let (region, level) = samples_at(world, id, coarser)?;
            let mut colours = mode.paint(&level, region, maps, id.level())?;
            if roadworks.surface.is_some() {
                unpaint_roads(world, id.level(), patch, 1 << coarser, &mut colours);
            }
            Ok::<_, Error>(colours)
        };
        let own = paint(0, chunk.maps())?;
        let parents = paint(1, chunk.parent_maps().expect("the patch morphs"))?;
        let has_water = *mode == Mode::Shaded && patch.has_water();
        let surface = chunk.maps().heights().iter().zip(patch.depths()[0]);
        let mut tile = Tile {
            job: job.id(),
            origin: patch.origin().into(),
            bounds: bounding_sphere(patch.origin().into(), patch.positions()[0]),
            heights: patch.height_range(),
            ground: chunk.maps().heights().into(),
            surface: surface.map(|(ground, depth)| ground + depth.max(0.0)).collect(),
            vertices: upload(device, wgpu::BufferUsages::VERTEX, &vertices(patch, *mode))?,
            colours: self.upload_colours(&own, &parents)?,
            indices: None,
            with_holes: chunk.has_holes().then(|| Box::new(patch.clone())),
            has_water,
            moves: has_water && moved(world, id, 0, seconds).is_some(),
            stands: plants::stands(device, world, id.level(), chunk)?,
            feet: plants::feet(chunk),
            roadworks,
            took,
        };
        if tile.moves && seconds != 0.0 {
            tile.colours = self.repaint(world, id, seconds)?;
        }
        Ok(tile)
    }

    /// The colours of a tile that moves, after `seconds`.
    pub(super) fn repaint(
        &mut self,
        world: &World,
        id: NodeId,
        seconds: f64,
    ) -> Result<wgpu::Buffer> {
        let mut colours = [Vec::new(), Vec::new()];
        for (coarser, colours) in (0..).zip(&mut colours) {
            let (region, level) = samples_at(world, id, coarser)?;
            let level = moved(world, id, coarser, seconds).unwrap_or(level);
            level.lake_colours(region, colours, &mut self.cx)?;
        }
        self.upload_colours(&colours[0], &colours[1])
    }

    fn upload_colours(&self, own: &[Colour], parents: &[Colour]) -> Result<wgpu::Buffer> {
        let pack = |[red, green, blue]: Colour| {
            [red, green, blue, 1.0].map(|part| (part.sqrt() * 255.0 + 0.5) as u8)
        };
        let pairs = self.source.pattern.morph_values(own, parents)?;
        let colours: Vec<_> = pairs.map(|pair| Colours(pair.map(pack))).collect();
        upload(&self.source.device, wgpu::BufferUsages::VERTEX, &colours)
    }
}

/// The samples of a node's ground and the world, as the level `coarser` above it has them.
fn samples_at(world: &World, id: NodeId, coarser: u32) -> Result<(Region, World), Error> {
    let spacing = world.tree().spacing(id.level()) * f64::from(1 << coarser);
    let region = Region::chunk(id.index(), world.tree().cells() >> coarser, spacing)?;
    Ok((region, world.at_level(id.level().saturating_sub(coarser))))
}

/// That world after `seconds`, if it has lakes and is fine enough to show them move.
fn moved(world: &World, id: NodeId, coarser: u32, seconds: f64) -> Option<World> {
    let (region, level) = samples_at(world, id, coarser).ok()?;
    level.with_lakes_after(seconds).filter(|_| region.spacing()[0] <= ripples::WIDEST_CELL)
}

fn vertices(patch: &PatchBuffers, mode: Mode) -> Vec<Vertex> {
    let pack = |[x, y, z]: [f32; 3], last: f32| [x, y, z, last].map(|part| (part * 32767.0) as i16);
    let (positions, [normals, morph_normals]) = (patch.positions(), patch.normals());
    let vertex = |(index, &[east, south]): (usize, &[f32; 2])| Vertex {
        positions: positions.map(|all| all[index]),
        normals: [pack(normals[index], east), pack(morph_normals[index], south)],
        depths: patch.depths().map(|all| if mode == Mode::Shaded { all[index] } else { -1.0 }),
    };
    patch.currents().iter().enumerate().map(vertex).collect()
}

fn bounding_sphere(origin: DVec3, positions: &[[f32; 3]]) -> (DVec3, f64) {
    let points = positions.iter().copied().map(Vec3::from);
    let (low, high) =
        (points.clone().fold(Vec3::MAX, Vec3::min), points.fold(Vec3::MIN, Vec3::max));
    (origin + low.midpoint(high).as_dvec3(), f64::from(low.distance(high)) / 2.0)
}
