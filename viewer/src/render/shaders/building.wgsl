// Bridges and houses.

struct BuildingPoint {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) position: vec3f,
    @location(1) @interpolate(flat) normal: vec3f,
    // Metres along the face and up it.
    @location(2) @interpolate(perspective, centroid) on_face: vec2f,
    // The material's number, and its tint.
    @location(3) @interpolate(flat) finish: vec2f,
}

@vertex
fn building_vertex(@location(0) local: vec3f, @location(1) normal: vec3f, @location(2) texture: vec4f) -> BuildingPoint {
    let position = tile.offset + local;
    return BuildingPoint(frame.to_clip * vec4f(position, 1.0), position, normal, texture.xy, texture.zw);
}

// The lightness of staggered blocks of a `size`, with dark joints. It tends to 1 where they are too small to see.
fn courses(on_face: vec2f, size: vec2f, blur: f32) -> f32 {
    let row = floor(on_face.y / size.y);
    let at = vec2f(on_face.x / size.x + hash(vec3i(0, i32(row), 7)), on_face.y / size.y);
    let to_joint = (0.5 - abs(fract(at) - 0.5)) * size;
    let joint = (1.0 - smoothstep(0.0, 0.02 + blur, min(to_joint.x, to_joint.y))) * 0.03 / (0.03 + blur);
    let block = 0.4 * (hash(vec3i(vec2i(floor(at)), 3)) - 0.5);
    return 1.0 + (block - 0.6 * joint) * (1.0 - smoothstep(0.3 * size.y, size.y, blur));
}

@fragment
fn building_fragment(point: BuildingPoint) -> @location(0) vec4f {
    let blur = frame.pixel * length(point.position);
    let tint = point.finish.y;
    let stains = 1.0 + 0.1 * filtered_noise(point.position, 2.0, blur) + 0.07 * filtered_noise(point.position, 0.125, blur);
    var colour: vec3f;
    // In the order of `Material`.
    switch u32(point.finish.x) {
        case 0u: { colour = vec3f(0.21, 0.19, 0.15) * stains * courses(point.on_face, vec2f(0.62, 0.29), blur); }
        case 1u: { colour = vec3f(0.3, 0.28, 0.235) * stains; }
        case 2u: { colour = roadway(point.position, abs(point.on_face.x), blur); }
        case 3u: { colour = mix(vec3f(0.66, 0.62, 0.53), vec3f(0.56, 0.42, 0.25), tint * tint) * mix(stains, 1.0, 0.4); }
        case 4u: {
            let tiles = mix(vec3f(0.25, 0.085, 0.045), vec3f(0.11, 0.085, 0.07), fract(7.0 * tint));
            colour = tiles * stains * courses(point.on_face, vec2f(0.28, 0.34), blur);
        }
        default: { colour = vec3f(0.045, 0.032, 0.024); }
    }
    return final_colour(colour * irradiance(point.position, point.normal, 0.0), point.position, point.clip.xy);
}

