//! Chunks and patches, as typed arrays in the layouts that three.js takes.

use crate::argument::Argument;
use crate::fault::Result;
use crate::info::interval;
use crate::places::{read_seams, write_node};
use crate::record::{floats, list, merged, record, vectors};
use cuesta::heightfield::{Context, Region};
use cuesta::lod::NodeId;
use cuesta::mesh::{Mesh, MeshParams, PatchParams, Side};
use cuesta::scatter::Instance;
use cuesta::{Chunk, ChunkParams, Error, Maps, PatchBuffers, World};
use glam::{DVec3, Mat4, Quat, Vec3};
use js_sys::{BigUint64Array, Float64Array, Uint32Array};
use wasm_bindgen::JsValue;

/// Memory that one call leaves for the next.
#[derive(Default)]
pub(crate) struct Scratch {
    chunk: Chunk,
    patch: PatchBuffers,
    pub(crate) cx: Context<'static>,
}

/// A level mesh with the vertices of every [`PatchBuffers`] of `world`.
pub(crate) fn pattern(world: &World) -> core::result::Result<Mesh, Error> {
    world.patch_pattern(PatchParams::default().morph(true))
}

pub(crate) fn chunk(
    world: &World,
    region: Region,
    options: &Argument,
    Scratch { chunk, cx, .. }: &mut Scratch,
) -> Result<JsValue> {
    let [plants, shortest, maps, step, neighbours, skirt] =
        options.fields(["plants", "shortestPlant", "maps", "step", "neighbours", "skirt"])?;
    let mut mesh = MeshParams::default()
        .step(step.optional(Argument::whole)?.unwrap_or(1))
        .skirt(skirt.optional(Argument::float)?.unwrap_or(0.0));
    let neighbours = neighbours.fields(["north", "east", "south", "west"])?;
    for (side, step) in Side::ALL.into_iter().zip(neighbours) {
        mesh = step.optional(Argument::whole)?.map_or(mesh, |step| mesh.neighbour(side, step));
    }
    world.chunk(region, planting(&plants, &shortest, 0.0)?.mesh(mesh), chunk, cx)?;

    let mesh = chunk.mesh();
    let own = record! {
        colours: vectors(mesh.colours()),
        indices: Uint32Array::from(mesh.indices()),
        water: chunk_water(world, region, chunk)?,
        plants: stands(world, chunk, |_, _| JsValue::UNDEFINED),
    };
    Ok(merged(shared_fields(chunk, &maps)?, own))
}

pub(crate) fn patch(
    world: &World,
    node: NodeId,
    options: &Argument,
    Scratch { patch, cx, .. }: &mut Scratch,
) -> Result<JsValue> {
    let [plants, shortest, maps, seams] =
        options.fields(["plants", "shortestPlant", "maps", "seams"])?;
    let seams = seams.optional(read_seams)?.unwrap_or_default();
    let level = Error::check("level", node.level(), 0..=world.tree().depth())?;
    let params = planting(&plants, &shortest, PatchBuffers::shortest_plant(world, level))?;
    patch.build(world, node, params, cx)?;

    let indices = match patch.own_indices(seams) {
        Some(indices) => Uint32Array::from(indices),
        None => {
            let mut pattern = pattern(world)?;
            pattern.restitch(seams)?;
            Uint32Array::from(pattern.indices())
        }
    };
    let chunk = patch.chunk();
    let shortest_of_parent = PatchBuffers::shortest_plant(world, level.saturating_sub(1));
    let morph_plants = |kind: usize, plants: &[&Instance]| {
        let scale = f32::from(world.kinds()[kind].height() >= shortest_of_parent);
        let morph = |plant: &&Instance| {
            let [x, y, z] = chunk.mesh().morph_shift(plant.position).unwrap_or_default();
            [x, y, z, scale]
        };
        vectors(&plants.iter().map(morph).collect::<Vec<_>>())
    };
    let own = record! {
        node: write_node(node),
        heightRange: interval(patch.height_range()),
        colours: vectors(patch.colours()[0]),
        indices: indices,
        morph: record! {
            positions: vectors(patch.positions()[1]),
            normals: vectors(patch.normals()[1]),
            colours: vectors(patch.colours()[1]),
        },
        water: patch.has_water().then(|| patch_water(patch)),
        plants: stands(world, chunk, morph_plants),
        holeDistances: chunk.has_holes().then(|| floats(chunk.maps().hole_distances())),
    };
    Ok(merged(shared_fields(chunk, &maps)?, own))
}

fn planting(plants: &Argument, shortest: &Argument, usual_shortest: f32) -> Result<ChunkParams> {
    Ok(ChunkParams::default()
        .plants(plants.optional(Argument::flag)?.unwrap_or(true))
        .shortest_plant(shortest.optional(Argument::float)?.unwrap_or(usual_shortest)))
}

/// The fields that chunks and patches fill alike.
fn shared_fields(chunk: &Chunk, has_maps: &Argument) -> Result<JsValue> {
    let (mesh, has_maps) = (chunk.mesh(), has_maps.optional(Argument::flag)?.unwrap_or(false));
    Ok(record! {
        origin: list(mesh.origin()),
        positions: vectors(mesh.positions()),
        normals: vectors(mesh.normals()),
        uvs: vectors(mesh.uvs()),
        maps: has_maps.then(|| maps(chunk.maps())),
    })
}

fn maps(maps: &Maps) -> JsValue {
    record! {
        heights: floats(maps.heights()),
        slopes: floats(maps.slopes()),
        moisture: floats(maps.moisture()),
        temperatures: floats(maps.temperatures()),
        precipitation: floats(maps.precipitation()),
        water: floats(maps.water()),
        colours: vectors(maps.colours()),
        weights: list(maps.weights().map(floats)),
    }
}

/// The ground's vertices, lifted by their samples' signed depths. A skirt's are lifted to the surface too, so the water
/// has no skirt.
fn chunk_water(world: &World, region: Region, chunk: &Chunk) -> Result<Option<JsValue>> {
    let (maps, mesh) = (chunk.maps(), chunk.mesh());
    let of_sample: Vec<f32> = world.signed_depths(region, maps)?.collect();
    if of_sample.iter().all(|&depth| depth < 0.0) {
        return Ok(None);
    }
    let (mut positions, mut depths, mut currents) = (Vec::new(), Vec::new(), Vec::new());
    for (&[x, _, z], &[column, row]) in mesh.positions().iter().zip(mesh.samples()) {
        let sample = usize::from(row) * region.size()[0] + usize::from(column);
        positions.push([x, maps.heights()[sample] + of_sample[sample], z]);
        depths.push(of_sample[sample]);
        currents.push(maps.currents()[sample]);
    }
    Ok(Some(record! {
        positions: vectors(&positions),
        depths: floats(&depths),
        currents: vectors(&currents),
    }))
}

fn patch_water(patch: &PatchBuffers) -> JsValue {
    let [positions, morphed] = patch.water_positions().map(|all| vectors(&all.collect::<Vec<_>>()));
    record! {
        positions: positions,
        depths: floats(patch.depths()[0]),
        currents: vectors(patch.currents()),
        morph: record! { positions: morphed, depths: floats(patch.depths()[1]) },
    }
}

/// The plants, in a group for each kind that has any, since each group is one instanced draw.
fn stands(world: &World, chunk: &Chunk, morph: impl Fn(usize, &[&Instance]) -> JsValue) -> JsValue {
    let mut by_kind = vec![Vec::new(); world.kinds().len()];
    chunk.instances().iter().for_each(|plant| by_kind[plant.kind].push(plant));
    let origin = DVec3::from(chunk.mesh().origin());
    let matrix = |plant: &Instance| {
        let (foot, turn) = (DVec3::from(plant.position) - origin, Quat::from_array(plant.rotation));
        Mat4::from_scale_rotation_translation(Vec3::splat(plant.scale), turn, foot.as_vec3())
            .to_cols_array()
    };
    let groups = by_kind.iter().enumerate().filter(|(_, plants)| !plants.is_empty());
    list(groups.map(|(kind, plants)| {
        record! {
            kind: kind,
            ids: BigUint64Array::from(&each(plants, |plant| plant.id)[..]),
            matrices: vectors(&each(plants, matrix)),
            positions: Float64Array::from(each(plants, |plant| plant.position).as_flattened()),
            rotations: vectors(&each(plants, |plant| plant.rotation)),
            scales: floats(&each(plants, |plant| plant.scale)),
            morph: morph(kind, plants),
        }
    }))
}

fn each<T>(plants: &[&Instance], part: impl Fn(&Instance) -> T) -> Vec<T> {
    plants.iter().map(|plant| part(plant)).collect()
}
