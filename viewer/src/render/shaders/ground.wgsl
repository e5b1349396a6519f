// The ground. Each vertex moves towards its parent's shape and colour as it gets further away, so by the
// time that a patch is swapped for its parent they look the same.

struct GroundVertex {
    @location(0) position: vec3f,
    @location(1) parent_position: vec3f,
    @location(2) normal: vec4f,
    @location(3) parent_normal: vec4f,
    @location(4) depths: vec2f,
    @location(5) colour: vec4f,
    @location(6) parent_colour: vec4f,
}

struct Point {
    @builtin(position) clip: vec4f,
    // At the centroid, so that a sliver of a triangle is not given values from far outside it.
    @location(0) @interpolate(perspective, centroid) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) colour: vec3f,
    @location(3) @interpolate(perspective, centroid) depth: f32,
    @location(4) current: vec2f,
}

fn morphed(vertex: GroundVertex) -> Point {
    let own = tile.offset + vertex.position;
    // Patches are chosen by the distance to what is seen of them, which may be water.
    let morph = morph_at(own + up_at(own) * max(vertex.depths.x, 0.0));
    let position = tile.offset + mix(vertex.position, vertex.parent_position, morph);
    return Point(
        frame.to_clip * vec4f(position, 1.0),
        position,
        mix(vertex.normal.xyz, vertex.parent_normal.xyz, morph),
        mix(vertex.colour.rgb * vertex.colour.rgb, vertex.parent_colour.rgb * vertex.parent_colour.rgb, morph),
        mix(vertex.depths.x, vertex.depths.y, morph),
        vec2f(vertex.normal.w, vertex.parent_normal.w),
    );
}

@vertex
fn ground_vertex(vertex: GroundVertex) -> Point {
    return morphed(vertex);
}

// Stripes that run downhill: contours of height, moving with time. Their interval doubles with the distance,
// so they are about as wide everywhere in the picture.
fn flow_stripes(point: Point, normal: vec3f) -> f32 {
    let up = up_at(point.position);
    let steepness = length(cross(normal, up));
    let octave = log2(max(length(point.position), 8.0) / 96.0);
    let height = frame.altitude + dot(frame.up + up, point.position) / (1.0 + dot(frame.up, up));
    let stripes = fract(height / exp2(floor(octave) + vec2f(0.0, 1.0)) + frame.seconds / 2.0);
    let stripe = mix(stripes.x, stripes.y, smoothstep(0.6, 1.0, fract(octave)));
    return 1.0 - 0.3 * smoothstep(0.0, 0.02, steepness) * stripe;
}

@fragment
fn ground_fragment(point: Point) -> @location(0) vec4f {
    let normal = normalize(point.normal);
    if frame.is_shaded == 0u {
        let stripes = select(1.0, flow_stripes(point, normal), frame.shows_flow != 0u);
        return with_ring(diagram(point.colour * stripes, point.position, normal), point.position, normal);
    }
    return lit_ground(point, ground_colour(point));
}

// Stands in for a game's textures, and gives the eye something to hold between vertices.
fn ground_colour(point: Point) -> vec3f {
    let blur = frame.pixel * length(point.position);
    let grit = 0.11 * filtered_noise(point.position, 0.125, blur) + 0.1 * filtered_noise(point.position + 0.3, 0.5, blur)
        + 0.07 * filtered_noise(point.position + 0.7, 2.0, blur);
    return point.colour * (1.0 + grit);
}

fn lit_ground(point: Point, colour: vec3f) -> vec4f {
    let normal = normalize(point.normal);
    let light = colour * irradiance(point.position, normal, 0.0);
    return with_ring(final_colour(light, point.position, point.clip.xy), point.position, normal);
}

@vertex
fn wire_vertex(vertex: GroundVertex) -> @builtin(position) vec4f {
    // A little nearer, so that the ground does not hide it.
    return frame.to_clip * vec4f(morphed(vertex).position * 0.996, 1.0);
}

@fragment
fn wire_fragment() -> @location(0) vec4f {
    return vec4f(0.05, 0.1, 0.2, 0.22);
}

