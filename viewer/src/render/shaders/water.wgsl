// Seas, lakes and rivers: the ground's triangles, lifted by the depth. Each vertex knows the colour of its
// bed, so nothing need be drawn behind it.

// The share of light lost for each metre of depth, and the colour of deep water.
const ABSORPTION = vec3f(1.6, 0.7, 0.55);
const SHOAL = vec3f(0.016, 0.085, 0.115);
const DEEP = vec3f(0.005, 0.024, 0.055);
// Metres a second, and the seconds after which a river's ripples start again.
const CURRENT = 1.2;
const CYCLE = 2.0;

@vertex
fn water_vertex(vertex: GroundVertex) -> Point {
    var point = morphed(vertex);
    // The lakes of `[lakes]` are level ground with no depth, and the water has to be in front of it.
    point.position += up_at(point.position) * (point.depth + 0.01);
    point.clip = frame.to_clip * vec4f(point.position * 0.99999, 1.0);
    return point;
}

fn ripples(position: vec3f, blur: f32) -> vec3f {
    let drift = frame.seconds * vec3f(0.0, 0.5, 0.0);
    var tilt = vec3f(0.0);
    for (var size = 0.5; size <= 32.0; size *= 4.0) {
        let at = position + drift * sqrt(2.0 * size);
        tilt += vec3f(filtered_noise(at, size, blur), filtered_noise(at + 71.3, size, blur), filtered_noise(at + 153.7, size, blur)) / sqrt(1.0 + size);
    }
    return tilt;
}

// Ripples that are carried along. Two sets take turns, so that neither is ever stretched far.
fn carried_ripples(position: vec3f, current: vec2f, blur: f32) -> vec3f {
    if all(current == vec2f(0.0)) {
        return ripples(position, blur);
    }
    let phases = fract(frame.seconds / CYCLE + vec2f(0.0, 0.5));
    // A planet's north pole is along Y. On a plane Y is up, and east is X.
    let up = up_at(position);
    let east = normalize(vec3f(up.z + 1e-6, 0.0, -up.x));
    let way = (east * current.x + cross(east, up) * current.y) * CURRENT * CYCLE;
    return mix(ripples(position - way * phases.x, blur), ripples(position - way * phases.y, blur), abs(2.0 * phases.x - 1.0));
}

fn water_light(position: vec3f, bed: vec3f, depth: f32, current: vec2f) -> vec3f {
    let up = up_at(position);
    let direction = normalize(position);
    let blur = frame.pixel * length(position) / sqrt(max(-dot(direction, up), 0.003));
    let tilt = 0.06 * carried_ripples(position, current, blur);
    let normal = normalize(up + tilt - up * dot(tilt, up));

    let sunlight = SUNLIGHT * sun_tint(up) * sun_visibility(position, up);
    let body = mix(mix(DEEP, SHOAL, exp(-depth / 14.0)), bed, exp(-ABSORPTION * depth));
    let from_below = body * (ambient(up, up) + sunlight * saturate(dot(up, frame.sun)));

    // Waves too small to see spread the sun's glint, and show the sky from higher up.
    let roughness = mix(0.04, 0.16, smoothstep(0.0, 8.0, blur));
    let mirrored = reflect(direction, normal);
    let aside = distance(normalize(frame.sun - direction), normal) / roughness;
    let glint = sunlight * exp(-aside * aside) * 0.1 / (roughness * roughness);
    let raised = normalize(mirrored + up * (roughness + max(-dot(mirrored, up), 0.0)));
    let height = sqrt(saturate(dot(raised, up)));
    let heavens = daylight(up) * mix(vec3f(0.62, 0.72, 0.86), vec3f(0.1, 0.2, 0.42), height);
    let fresnel = 0.025 + 0.7 * pow(1.0 - saturate(-dot(direction, normal)), 5.0);
    return mix(from_below, heavens + glint, fresnel);
}

@fragment
fn water_fragment(point: Point) -> @location(0) vec4f {
    let light = water_light(point.position, point.colour, max(point.depth, 0.0), point.current);
    return with_ring(final_colour(light, point.position, point.clip.xy), point.position, up_at(point.position));
}

