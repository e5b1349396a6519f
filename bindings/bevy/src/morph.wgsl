// The vertex stage of the main pass, the prepass and the shadows. Each vertex moves towards its parent's shape and
// colour as it gets further from the camera, so by the time that a patch is swapped for its parent they look the same.

#import bevy_pbr::{mesh_functions, mesh_view_bindings::view, view_transformations::position_world_to_clip}

#ifdef PREPASS_PIPELINE
#import bevy_pbr::prepass_io::{Vertex, VertexOutput}
#else
#import bevy_pbr::forward_io::{Vertex, VertexOutput}
#endif

struct Parent {
    @location(10) position: vec3<f32>,
    @location(11) normal: vec3<f32>,
    @location(12) colour: vec3<f32>,
}

// From 0, for the vertex's own shape, to 1. A shadow's view gives its camera's position, so the two agree.
fn share_of_parent(position: vec3<f32>, tag: u32) -> f32 {
    if tag == 0u {
        return 0.0;
    }
    let start = bitcast<f32>(tag & 0xffff0000u);
    let end = bitcast<f32>(tag << 16u);
    return saturate((distance(position, view.lod_view_world_position) - start) / max(end - start, 1e-6));
}

@vertex
fn vertex(own: Vertex, parent: Parent) -> VertexOutput {
    let instance = own.instance_index;
    let world_from_local = mesh_functions::get_world_from_local(instance);
    let unmorphed = world_from_local * vec4(own.position, 1.0);
    let share = share_of_parent(unmorphed.xyz, mesh_functions::get_tag(instance));
    let position = vec4(own.position + (parent.position - own.position) * share, 1.0);

    var out: VertexOutput;
    out.world_position = world_from_local * position;
    out.position = position_world_to_clip(out.world_position.xyz);
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.unclipped_depth = out.position.z;
    out.position.z = min(out.position.z, 1.0);
#endif
#ifdef PREPASS_PIPELINE
#ifdef NORMAL_PREPASS_OR_DEFERRED_PREPASS
    out.world_normal = mesh_functions::mesh_normal_local_to_world(mix(own.normal, parent.normal, share), instance);
#ifdef VERTEX_TANGENTS
    out.world_tangent = mesh_functions::mesh_tangent_local_to_world(world_from_local, own.tangent, instance);
#endif
#endif
#ifdef MOTION_VECTOR_PREPASS
    out.previous_world_position = mesh_functions::get_previous_world_from_local(instance) * position;
#endif
#else
    out.world_normal = mesh_functions::mesh_normal_local_to_world(mix(own.normal, parent.normal, share), instance);
#ifdef VERTEX_TANGENTS
    out.world_tangent = mesh_functions::mesh_tangent_local_to_world(world_from_local, own.tangent, instance);
#endif
#endif
#ifdef VERTEX_UVS_A
    out.uv = own.uv;
#endif
#ifdef VERTEX_UVS_B
    out.uv_b = own.uv_b;
#endif
#ifdef VERTEX_COLORS
    out.color = vec4(mix(own.color.rgb, parent.colour, share), own.color.a);
#endif
#ifdef VERTEX_OUTPUT_INSTANCE_INDEX
    out.instance_index = instance;
#endif
#ifdef VISIBILITY_RANGE_DITHER
    out.visibility_range_dither = mesh_functions::get_visibility_range_dither_level(instance, world_from_local[3]);
#endif
    return out;
}
