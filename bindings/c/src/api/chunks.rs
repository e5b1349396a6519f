//! Chunks and patches.

use super::context::{cuesta_context, within};
use super::library::cuesta_status;
use super::places::{cuesta_node, cuesta_region, read_node, read_region};
use super::worlds::cuesta_world;
use crate::boundary::{ArrayOut, Handle, In, Out, call, choice};
use cuesta::heightfield::Side;
use cuesta::mesh::MeshParams;
use cuesta::noise::{Interval, Seams};
use cuesta::scatter::Instance;
use cuesta::{Chunk, ChunkParams, Error, PatchBuffers};
use std::sync::OnceLock;

/// The most samples along a side of a mesh.
const LONGEST_SIDE: usize = 4097;

/// One piece of a world: its mesh, maps, water, plants and rivers, all of which fit its neighbours' exactly. It never changes.
/// A chunk that was built for a node of the quadtree is called a patch.
pub struct cuesta_chunk {
    pub(super) contents: Contents,
    size: [usize; 2],
    /// These two are only joined into one array if they are asked for.
    water_positions: OnceLock<[Vec<[f32; 3]>; 2]>,
    weights: OnceLock<Vec<f32>>,
}

pub(super) enum Contents {
    Region { chunk: Box<Chunk>, depths: Vec<f32> },
    Patch(Box<PatchBuffers>),
}

/// How to build the chunk of a region.
#[repr(C)]
pub struct cuesta_chunk_params {
    /// A vertex every `step` samples: 1 by default. It must divide the chunk's cells.
    pub step: u32,
    /// The steps of the chunks to the north, east, south and west, or 0. If one is coarser, this chunk takes on its edge.
    pub neighbour_steps: [u32; 4],
    /// The step of the coarser mesh for `CUESTA_MORPH_HEIGHTS`, or 0 for none.
    pub morph_step: u32,
    /// The depth of a wall that hangs from every side to hide cracks, or 0 for none.
    pub skirt: f32,
    /// Shorter kinds of plant are left out: 0 by default. Infinity leaves out all.
    pub shortest_plant: f32,
}

/// A chunk's sizes.
#[repr(C)]
pub struct cuesta_chunk_info {
    /// Where its positions are measured from. Subtract the camera from it in `double`, and nothing jitters.
    pub origin: [f64; 3],
    /// Its lowest and highest ground. A patch's includes its water and its morph targets.
    pub height_range: [f32; 2],
    /// The columns and rows of its maps.
    pub size: [u32; 2],
    pub vertex_count: u32,
    pub plant_count: u32,
    pub has_water: u32,
    /// Whether a feature of kind `hole` has taken triangles from it, so that it cannot share its indices.
    pub has_holes: u32,
}

/// A chunk's arrays. One that it lacks is empty.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum cuesta_array {
    /// For each vertex: `[x, y, z]`, from the chunk's origin.
    CUESTA_POSITIONS = 0,
    /// For each vertex: a unit `[x, y, z]`.
    CUESTA_NORMALS = 1,
    /// For each vertex: `[r, g, b]`.
    CUESTA_COLOURS = 2,
    /// For each vertex: its two shares of the way across the chunk.
    CUESTA_UVS = 3,
    /// For each vertex: the metres from the ground up to the water, which are negative on dry land.
    CUESTA_DEPTHS = 4,
    /// For each vertex: its position, lifted by that depth. Draw the water with the ground's indices.
    CUESTA_WATER_POSITIONS = 5,
    /// For each vertex of a patch: what those are on its parent. Blend to them over an event's `morph_range`.
    CUESTA_MORPH_POSITIONS = 6,
    CUESTA_MORPH_NORMALS = 7,
    CUESTA_MORPH_COLOURS = 8,
    CUESTA_MORPH_DEPTHS = 9,
    CUESTA_MORPH_WATER_POSITIONS = 10,
    /// For each vertex of a chunk that has a `morph_step`: its height on that mesh.
    CUESTA_MORPH_HEIGHTS = 11,
    /// For each vertex of a patch: the unit `[x, z]` along which its river runs, or zeros.
    CUESTA_CURRENTS = 12,
    /// For each sample: metres.
    CUESTA_MAP_HEIGHTS = 13,
    /// For each sample: radians from level.
    CUESTA_MAP_SLOPES = 14,
    /// For each sample: from 0 to 1.
    CUESTA_MAP_MOISTURE = 15,
    /// For each sample: the yearly mean, in degrees Celsius.
    CUESTA_MAP_TEMPERATURES = 16,
    /// For each sample: millimetres a year.
    CUESTA_MAP_PRECIPITATION = 17,
    /// For each sample: the depth of a river or a lake. It is 0 on dry ground and under the sea.
    CUESTA_MAP_WATER = 18,
    /// For each sample: the unit `[x, z]` along which its river runs, or zeros.
    CUESTA_MAP_CURRENTS = 19,
    /// For each sample: `[r, g, b]`.
    CUESTA_MAP_COLOURS = 20,
    /// For each sample, if the world has holes: the metres to the edge of one, up to 64. They are negative inside it.
    CUESTA_MAP_HOLES = 21,
    /// A whole map for each biome, one after another. At each sample they sum to 1.
    CUESTA_MAP_WEIGHTS = 22,
}

/// One plant or rock.
#[repr(C)]
pub struct cuesta_plant {
    /// The same in every chunk and every run.
    pub id: u64,
    /// Its foot, in the world.
    pub position: [f64; 3],
    /// A unit quaternion, as `[x, y, z, w]`.
    pub rotation: [f32; 4],
    pub scale: f32,
    /// Its place among the world's kinds, or among the classes that were scattered.
    pub kind: u32,
}

impl Default for cuesta_chunk_params {
    fn default() -> Self {
        Self { step: 1, neighbour_steps: [0; 4], morph_step: 0, skirt: 0.0, shortest_plant: 0.0 }
    }
}

impl cuesta_chunk_params {
    fn checked(&self) -> Result<ChunkParams, Error> {
        let mut mesh = MeshParams::default().step(self.step).skirt(self.skirt);
        for (side, step) in
            Side::ALL.into_iter().zip(self.neighbour_steps).filter(|&(_, step)| step > 0)
        {
            mesh = mesh.neighbour(side, step);
        }
        if self.morph_step > 0 {
            mesh = mesh.morph_to(self.morph_step);
        }
        Ok(planted(self.shortest_plant)?.mesh(mesh))
    }
}

fn planted(shortest: f32) -> Result<ChunkParams, Error> {
    Ok(ChunkParams::default().shortest_plant(Error::check(
        "shortest_plant",
        shortest,
        0.0..=f32::INFINITY,
    )?))
}

impl From<&Instance> for cuesta_plant {
    fn from(&Instance { id, kind, position, rotation, scale, .. }: &Instance) -> Self {
        Self { id, position, rotation, scale, kind: kind as u32 }
    }
}

impl cuesta_chunk {
    fn new(contents: Contents, size: [usize; 2]) -> Handle<Self> {
        Handle::new(Self {
            contents,
            size,
            water_positions: OnceLock::new(),
            weights: OnceLock::new(),
        })
    }

    pub(super) fn chunk(&self) -> &Chunk {
        match &self.contents {
            Contents::Region { chunk, .. } => chunk,
            Contents::Patch(patch) => patch.chunk(),
        }
    }

    fn depths(&self) -> [&[f32]; 2] {
        match &self.contents {
            Contents::Region { depths, .. } => [depths, &[]],
            Contents::Patch(patch) => patch.depths(),
        }
    }

    fn height_range(&self) -> Interval {
        match &self.contents {
            Contents::Region { chunk, .. } => chunk.mesh().height_range(),
            Contents::Patch(patch) => patch.height_range(),
        }
    }

    fn water_positions(&self) -> &[Vec<[f32; 3]>; 2] {
        self.water_positions.get_or_init(|| match &self.contents {
            Contents::Region { chunk, depths } => {
                let vertices = chunk.mesh().positions().iter().zip(depths);
                [vertices.map(|(&[x, y, z], depth)| [x, y + depth, z]).collect(), Vec::new()]
            }
            Contents::Patch(patch) => patch.water_positions().map(Iterator::collect),
        })
    }

    fn array(&self, array: cuesta_array) -> &[f32] {
        use cuesta_array::*;
        let (mesh, maps) = (self.chunk().mesh(), self.chunk().maps());
        match (array, &self.contents) {
            (CUESTA_POSITIONS, _) => mesh.positions().as_flattened(),
            (CUESTA_NORMALS, _) => mesh.normals().as_flattened(),
            (CUESTA_COLOURS, Contents::Patch(patch)) => patch.colours()[0].as_flattened(),
            (CUESTA_COLOURS, _) => mesh.colours().as_flattened(),
            (CUESTA_UVS, _) => mesh.uvs().as_flattened(),
            (CUESTA_DEPTHS, _) => self.depths()[0],
            (CUESTA_WATER_POSITIONS, _) => self.water_positions()[0].as_flattened(),
            (CUESTA_MORPH_POSITIONS, _) => mesh.morph_positions().as_flattened(),
            (CUESTA_MORPH_NORMALS, _) => mesh.morph_normals().as_flattened(),
            (CUESTA_MORPH_COLOURS, Contents::Patch(patch)) => patch.colours()[1].as_flattened(),
            (CUESTA_MORPH_DEPTHS, _) => self.depths()[1],
            (CUESTA_MORPH_WATER_POSITIONS, _) => self.water_positions()[1].as_flattened(),
            (CUESTA_MORPH_HEIGHTS, _) => mesh.morph_heights(),
            (CUESTA_CURRENTS, Contents::Patch(patch)) => patch.currents().as_flattened(),
            (CUESTA_MORPH_COLOURS | CUESTA_CURRENTS, _) => &[],
            (CUESTA_MAP_HEIGHTS, _) => maps.heights(),
            (CUESTA_MAP_SLOPES, _) => maps.slopes(),
            (CUESTA_MAP_MOISTURE, _) => maps.moisture(),
            (CUESTA_MAP_TEMPERATURES, _) => maps.temperatures(),
            (CUESTA_MAP_PRECIPITATION, _) => maps.precipitation(),
            (CUESTA_MAP_WATER, _) => maps.water(),
            (CUESTA_MAP_CURRENTS, _) => maps.currents().as_flattened(),
            (CUESTA_MAP_COLOURS, _) => maps.colours().as_flattened(),
            (CUESTA_MAP_HOLES, _) => maps.hole_distances(),
            (CUESTA_MAP_WEIGHTS, _) => {
                self.weights.get_or_init(|| maps.weights().flatten().copied().collect())
            }
        }
    }
}

impl cuesta_array {
    /// In the order of their numbers.
    const ALL: [Self; 23] = {
        use cuesta_array::*;
        [
            CUESTA_POSITIONS,
            CUESTA_NORMALS,
            CUESTA_COLOURS,
            CUESTA_UVS,
            CUESTA_DEPTHS,
            CUESTA_WATER_POSITIONS,
            CUESTA_MORPH_POSITIONS,
            CUESTA_MORPH_NORMALS,
            CUESTA_MORPH_COLOURS,
            CUESTA_MORPH_DEPTHS,
            CUESTA_MORPH_WATER_POSITIONS,
            CUESTA_MORPH_HEIGHTS,
            CUESTA_CURRENTS,
            CUESTA_MAP_HEIGHTS,
            CUESTA_MAP_SLOPES,
            CUESTA_MAP_MOISTURE,
            CUESTA_MAP_TEMPERATURES,
            CUESTA_MAP_PRECIPITATION,
            CUESTA_MAP_WATER,
            CUESTA_MAP_CURRENTS,
            CUESTA_MAP_COLOURS,
            CUESTA_MAP_HOLES,
            CUESTA_MAP_WEIGHTS,
        ]
    };
}

/// Gives the defaults: a vertex at every sample, and every plant.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_chunk_defaults(
    params: Out<cuesta_chunk_params>,
    params_size: usize,
) -> cuesta_status {
    call(|| params.sized("params", params_size)?.set(Default::default()))
}

/// Builds the chunk of a region, which may have up to 4,096 cells along a side.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_chunk(
    world: Handle<cuesta_world>,
    region: In<cuesta_region>,
    params: In<cuesta_chunk_params>,
    params_size: usize,
    context: Handle<cuesta_context>,
    chunk: Out<Handle<cuesta_chunk>>,
) -> cuesta_status {
    call(|| {
        let (out, world, region) =
            (chunk.slot("chunk")?, &world.get("world")?.0, read_region(region)?);
        let params = params.sized_or_default("params", params_size)?.checked()?;
        // The mesh would refuse a larger one too, but only after all of its heights had been found.
        for side in region.size() {
            Error::check("size", side, 2..=LONGEST_SIDE)?;
        }
        let mut chunk = Box::new(Chunk::new());
        within(context, |cx| world.chunk(region, params, &mut chunk, cx))?;
        let by_sample: Vec<_> = world.signed_depths(region, chunk.maps())?.collect();
        let at = |&[x, z]: &[u16; 2]| by_sample[usize::from(z) * region.size()[0] + usize::from(x)];
        let depths = chunk.mesh().samples().iter().map(at).collect();
        out.set(cuesta_chunk::new(Contents::Region { chunk, depths }, region.size()))
    })
}

/// Builds the patch of a node, on a plane or a planet. Kinds of plant that are shorter than `shortest_plant` are left out.
/// Its first vertices are the samples of its maps, in order.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_patch(
    world: Handle<cuesta_world>,
    node: In<cuesta_node>,
    shortest_plant: f32,
    context: Handle<cuesta_context>,
    chunk: Out<Handle<cuesta_chunk>>,
) -> cuesta_status {
    call(|| {
        let (out, world, node) = (chunk.slot("chunk")?, &world.get("world")?.0, read_node(node)?);
        let (params, mut patch) = (planted(shortest_plant)?, Box::new(PatchBuffers::new()));
        within(context, |cx| patch.build(world, node, params, cx))?;
        out.set(cuesta_chunk::new(Contents::Patch(patch), [world.tree().cells() as usize + 1; 2]))
    })
}

/// Gives a chunk's sizes.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_chunk_describe(
    chunk: Handle<cuesta_chunk>,
    info: Out<cuesta_chunk_info>,
    info_size: usize,
) -> cuesta_status {
    call(|| {
        let (out, whole) = (info.sized("info", info_size)?, chunk.get("chunk")?);
        let chunk = whole.chunk();
        out.set(cuesta_chunk_info {
            origin: chunk.mesh().origin(),
            height_range: [whole.height_range().min(), whole.height_range().max()],
            size: whole.size.map(|side| side as u32),
            vertex_count: chunk.mesh().positions().len() as u32,
            plant_count: chunk.instances().len() as u32,
            has_water: whole.depths().into_iter().flatten().any(|&depth| depth >= 0.0).into(),
            has_holes: chunk.has_holes().into(),
        })
    })
}

/// Lends one `cuesta_array` until the chunk is freed. Do not free it. `count` is its number of floats.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_chunk_array(
    chunk: Handle<cuesta_chunk>,
    array: u32,
    values: Out<*const f32>,
    count: Out<usize>,
) -> cuesta_status {
    call(|| {
        let (values, count) = (values.slot("values"), count.slot("count"));
        let (values, count, chunk) = (values?, count?, chunk.get("chunk")?);
        match chunk.array(choice("array", array, &cuesta_array::ALL)?) {
            [] => Ok(()),
            array => values.set(array.as_ptr()).and(count.set(array.len())),
        }
    })
}

/// Gives three indices for each triangle, counter-clockwise from above. `seams` is an event's, or 0 for a patch among its
/// equals and for any other chunk. All of a world's patches that have no holes give the same indices for the same seams, so
/// upload those once.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_chunk_indices(
    chunk: Handle<cuesta_chunk>,
    seams: u32,
    indices: Out<*mut u32>,
    count: Out<usize>,
) -> cuesta_status {
    call(|| {
        let (out, chunk) = (ArrayOut::of_numbers("indices", indices, count)?, chunk.get("chunk")?);
        if seams == 0 {
            return out.give(chunk.chunk().mesh().indices(), ());
        }
        let [coarser, finer, ..] = Error::check("seams", seams, 0..=0xFFFF)?.to_le_bytes();
        let mut mesh = chunk.chunk().mesh().clone();
        mesh.restitch(Seams::new(coarser, finer))?;
        out.give(mesh.indices(), ())
    })
}

/// Lists a chunk's plants.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_chunk_plants(
    chunk: Handle<cuesta_chunk>,
    plants: Out<*mut cuesta_plant>,
    plant_size: usize,
    count: Out<usize>,
) -> cuesta_status {
    call(|| {
        let (out, chunk) =
            (ArrayOut::new("plants", plants, plant_size, count)?, chunk.get("chunk")?);
        out.give(&chunk.chunk().instances().iter().map(Into::into).collect::<Vec<_>>(), ())
    })
}
