//! The default materials, and the vertex shader that lets levels of detail change without a pop.

use crate::appearance::insert;
use crate::patches::DefaultMaterials;
use crate::{ATTRIBUTE_PARENT_COLOUR, ATTRIBUTE_PARENT_NORMAL, ATTRIBUTE_PARENT_POSITION};
use bevy::asset::{AssetPath, embedded_asset, embedded_path};
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{
    ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline, PbrPlugin,
};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

/// A `StandardMaterial` that morphs. The ground and the water have one by default.
pub type TerrainMaterial = ExtendedMaterial<StandardMaterial, Morph>;

/// Extends a material with a vertex shader that moves each vertex of the ground or the water towards the next coarser
/// level as it gets further away. With a material that lacks it there is still no crack, but a change of level can be seen.
///
/// It reads a patch's `MeshTag`, whose upper and lower halves are the upper halves of two `f32`s: the distances at
/// which morphing starts and ends. It is zero for a patch that does not morph.
#[derive(Asset, AsBindGroup, Reflect, Clone, Copy, Debug, Default)]
pub struct Morph {}

impl MaterialExtension for Morph {
    fn vertex_shader() -> ShaderRef {
        AssetPath::from_path_buf(embedded_path!("morph.wgsl")).with_source("embedded").into()
    }

    fn prepass_vertex_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn deferred_vertex_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn specialize(
        _pipeline: &MaterialExtensionPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        _key: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let parents = layout.0.get_layout(&[
            ATTRIBUTE_PARENT_POSITION.at_shader_location(10),
            ATTRIBUTE_PARENT_NORMAL.at_shader_location(11),
            ATTRIBUTE_PARENT_COLOUR.at_shader_location(12),
        ])?;
        descriptor.vertex.buffers[0].attributes.extend(parents.attributes);
        Ok(())
    }
}

/// It does nothing in an app that has no renderer.
pub(crate) fn register(app: &mut App) {
    if !app.is_plugin_added::<PbrPlugin>() {
        return;
    }
    embedded_asset!(app, "morph.wgsl");
    app.add_plugins(MaterialPlugin::<TerrainMaterial>::default());

    // The colours are the vertices'. The rest is tuned by eye.
    let matt = StandardMaterial { perceptual_roughness: 1.0, reflectance: 0.1, ..default() };
    // The lakes of `[lakes]` have no depth, and the bias keeps their water in front of the ground.
    let glossy = StandardMaterial {
        perceptual_roughness: 0.25,
        reflectance: 0.35,
        depth_bias: 8.0,
        ..default()
    };
    let world = app.world_mut();
    let [ground, water] = [matt.clone(), glossy].map(|base| {
        let material = TerrainMaterial { base, extension: Morph {} };
        insert(MeshMaterial3d(world.add_asset::<TerrainMaterial>(material)))
    });
    let plants = insert(MeshMaterial3d(world.add_asset::<StandardMaterial>(matt)));
    world.insert_resource(DefaultMaterials { ground, water, plants });
}
