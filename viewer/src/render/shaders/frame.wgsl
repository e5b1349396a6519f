// What every shader is told. Positions are in metres from the camera, along the world's axes.

struct Frame {
    to_clip: mat4x4f,
    to_shadows: array<mat4x4f, 4>,
    shadow_texels: vec4f,
    // From the middle of the picture to its right side and its top, a metre away.
    right: vec3f,
    seconds: f32,
    above: vec3f,
    // The camera's, over the sea or the lowest ground.
    altitude: f32,
    forward: vec3f,
    // One over the distance to a planet's centre. It is zero on a plane.
    curvature: f32,
    up: vec3f,
    air_curvature: f32,
    sun: vec3f,
    // The air's thickness over that of Earth's. It is zero in a vacuum.
    air_scale: f32,
    // The camera's place within one period of the noise.
    anchor: vec3f,
    // Where an endless world's ground ends.
    range: f32,
    // The radians that a pixel covers.
    pixel: f32,
    // Whether the sea goes on beyond the ground.
    has_open_sea: u32,
    is_shaded: u32,
    shows_flow: u32,
    // The brush's centre and radius, which is zero if there is none.
    ring: vec3f,
    ring_radius: f32,
}

struct TileUniforms {
    // Of the tile's origin.
    offset: vec3f,
    spacing: f32,
    // The distances at which it starts to take its parent's shape, and has taken it.
    morph: vec2f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var<uniform> tile: TileUniforms;

fn up_at(position: vec3f) -> vec3f {
    return normalize(frame.up + frame.curvature * position);
}

// The most that a pixel covers of a surface, in metres along a unit `direction`. Derivatives would be wrong at the
// edges of triangles, where values are taken at the centroid.
fn pixel_along(direction: vec3f, position: vec3f, normal: vec3f) -> f32 {
    let slant = dot(direction, position) / min(dot(normal, position), -0.02 * length(position));
    return frame.pixel * length(position) * length(direction - normal * slant);
}

fn morph_at(position: vec3f) -> f32 {
    return saturate((length(position) - tile.morph.x) / (tile.morph.y - tile.morph.x));
}

