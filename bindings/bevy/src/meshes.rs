//! A patch's ground and water as Bevy's meshes. Workers make them.

use bevy::asset::RenderAssetUsages;
use bevy::math::{DVec2, DVec3};
use bevy::mesh::{
    Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues, VertexFormat,
};
use bevy::prelude::*;
use cuesta::lod::NodeId;
use cuesta::{PatchBuffers, World};

/// Attributes need numbers that no other crate uses. This one is `cuesta` in ASCII, followed by a count.
const FIRST_ID: u64 = 0x6375_6573_7461_0000;

/// Where a vertex of the ground or the water is in the next coarser level.
pub const ATTRIBUTE_PARENT_POSITION: MeshVertexAttribute =
    MeshVertexAttribute::new("Cuesta_ParentPosition", FIRST_ID, VertexFormat::Float32x3);
/// Its normal there.
pub const ATTRIBUTE_PARENT_NORMAL: MeshVertexAttribute =
    MeshVertexAttribute::new("Cuesta_ParentNormal", FIRST_ID + 1, VertexFormat::Float32x3);
/// Its colour there.
pub const ATTRIBUTE_PARENT_COLOUR: MeshVertexAttribute =
    MeshVertexAttribute::new("Cuesta_ParentColour", FIRST_ID + 2, VertexFormat::Float32x3);
/// The metres from a vertex of the water down to its bed. They are negative where it runs on under the shore.
pub const ATTRIBUTE_DEPTH: MeshVertexAttribute =
    MeshVertexAttribute::new("Cuesta_Depth", FIRST_ID + 3, VertexFormat::Float32);
/// Which way a river runs at a vertex of the water, east and south.
pub const ATTRIBUTE_CURRENT: MeshVertexAttribute =
    MeshVertexAttribute::new("Cuesta_Current", FIRST_ID + 4, VertexFormat::Float32x2);

/// The share of red, green and blue light that water takes for each metre of depth. Tuned by eye.
const ABSORPTION: Vec3 = Vec3::new(1.6, 0.7, 0.55);
/// The colours of water that hides its bed, and the metres over which one gives way to the other. Tuned by eye.
const SHOAL: Vec3 = Vec3::new(0.016, 0.085, 0.115);
const DEEP: Vec3 = Vec3::new(0.005, 0.024, 0.055);
const SHOAL_DEPTH: f32 = 14.0;

/// UVs that run on from patch to patch. Whole repeats are left out, so they stay small however far out it is.
pub(crate) fn uvs(
    patch: &PatchBuffers,
    world: &World,
    node: NodeId,
    texture_size: f64,
) -> Vec<[f32; 2]> {
    let tree = world.tree();
    let repeats = tree.spacing(node.level()) * f64::from(tree.cells()) / texture_size;
    let corner = (DVec2::from(node.index().map(|index| index as f64)) * repeats).fract_gl();
    let uv = |&share: &[f32; 2]| (corner + Vec2::from(share).as_dvec2() * repeats).as_vec2().into();
    patch.chunk().mesh().uvs().iter().map(uv).collect()
}

/// The ground, with the triangles for neighbours of its own level.
pub(crate) fn ground(patch: &PatchBuffers, uvs: Vec<[f32; 2]>) -> Mesh {
    let [positions, normals, colours] =
        [patch.positions(), patch.normals(), patch.colours()].map(|pair| pair.map(<[_]>::to_vec));
    surface(positions, normals, colours, uvs)
        .with_inserted_indices(indices(patch.chunk().mesh().indices(), None))
}

/// The water, likewise. Each vertex has the colour of the bed as seen through it, so it need not be transparent.
pub(crate) fn water(patch: &PatchBuffers, world: &World, uvs: Vec<[f32; 2]>, wet: &[bool]) -> Mesh {
    let positions = patch.water_positions().map(Vec::from_iter);
    let up = |&position: &[f32; 3]| match world.radius() {
        Some(_) => {
            let from_centre = DVec3::from(patch.origin()) + Vec3::from(position).as_dvec3();
            from_centre.normalize().as_vec3().into()
        }
        None => [0.0, 1.0, 0.0],
    };
    let normals = positions.each_ref().map(|positions| positions.iter().map(up).collect());
    let colours = [0, 1].map(|which| {
        let beds = patch.colours()[which].iter().zip(patch.depths()[which]);
        beds.map(|(&bed, &depth)| seen_through_water(bed.into(), depth).into()).collect()
    });
    surface(positions, normals, colours, uvs)
        .with_inserted_attribute(ATTRIBUTE_DEPTH, patch.depths()[0].to_vec())
        .with_inserted_attribute(ATTRIBUTE_CURRENT, patch.currents().to_vec())
        .with_inserted_indices(indices(patch.chunk().mesh().indices(), Some(wet)))
}

/// Whether each vertex is under water, in its own level or the next coarser.
pub(crate) fn wet_vertices(patch: &PatchBuffers) -> Vec<bool> {
    let [own, parents] = patch.depths();
    own.iter().zip(parents).map(|(&own, &parent)| own >= 0.0 || parent >= 0.0).collect()
}

/// The triangles of `all`, or only those with a `wet` corner.
pub(crate) fn indices(all: &[u32], wet: Option<&[bool]>) -> Indices {
    let is_kept = |triangle: &&[u32; 3]| {
        wet.is_none_or(|wet| triangle.iter().any(|&corner| wet[corner as usize]))
    };
    let kept: Vec<_> = all.as_chunks().0.iter().filter(is_kept).flatten().copied().collect();
    // A graphics card takes no empty buffer, so a patch that is all hole gets a triangle of no area.
    Indices::U32(if kept.is_empty() { vec![0; 3] } else { kept })
}

/// Colours as Bevy's materials take them.
pub(crate) fn opaque(colours: &[[f32; 3]]) -> VertexAttributeValues {
    let with_alpha = |&[red, green, blue]: &[f32; 3]| [red, green, blue, 1.0];
    VertexAttributeValues::Float32x4(colours.iter().map(with_alpha).collect())
}

/// The vertices' own values, and their parents'.
type Pair = [Vec<[f32; 3]>; 2];

fn surface(
    [positions, parent_positions]: Pair,
    [normals, parent_normals]: Pair,
    [colours, parent_colours]: Pair,
    uvs: Vec<[f32; 2]>,
) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, opaque(&colours))
        .with_inserted_attribute(ATTRIBUTE_PARENT_POSITION, parent_positions)
        .with_inserted_attribute(ATTRIBUTE_PARENT_NORMAL, parent_normals)
        .with_inserted_attribute(ATTRIBUTE_PARENT_COLOUR, parent_colours)
}

/// A vertex under the shore counts as deep as it is buried. With the land's own colour, it would stain the water for a
/// whole cell, which from afar is kilometres.
fn seen_through_water(bed: Vec3, depth: f32) -> Vec3 {
    let depth = depth.abs();
    let body = DEEP.lerp(SHOAL, ops::exp(-depth / SHOAL_DEPTH));
    body + (bed - body) * (-ABSORPTION * depth).exp()
}
