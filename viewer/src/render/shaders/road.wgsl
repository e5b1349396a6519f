// Ground that has roads on it: packed earth with two wheel tracks, and a ragged verge.

// Two axes of the tile's plane, the first with a 1 if its parent has no roads; the corner of a grid of bins and a
// bin's size; each bin's range of rows; and then two rows for each segment: its start and its step, and its
// half width.
@group(3) @binding(0) var<storage, read> roads: array<vec4f>;

const BINS = 16;
const EARTH = vec3f(0.24, 0.175, 0.105);
const TRACK = vec3f(0.35, 0.28, 0.18);
const VERGE = vec3f(0.17, 0.18, 0.06);
// Metres from the middle of a road to a wheel.
const WHEEL = 0.85;

// The colour at `aside` metres from a road's middle, where a pixel covers `blur` metres.
fn roadway(position: vec3f, aside: f32, blur: f32) -> vec3f {
    let wander = 0.16 * filtered_noise(position + 3.1, 4.0, blur) + 0.07 * filtered_noise(position + 1.7, 0.5, blur);
    let track = 1.0 - smoothstep(0.12, 0.55, abs(aside + wander - WHEEL));
    let worn = mix(track * (0.8 + 0.3 * filtered_noise(position + 9.3, 8.0, blur)), 0.45, smoothstep(0.2, 0.9, blur));
    let gravel = 0.2 * filtered_noise(position, 0.03125, blur) + 0.13 * filtered_noise(position + 0.4, 0.125, blur);
    let damp = 0.07 * filtered_noise(position + 5.2, 1.0, blur) + 0.07 * filtered_noise(position + 7.9, 16.0, blur);
    // From afar it is paler, so that it stands out from dry grass too.
    let dust = 0.55 * smoothstep(0.4, 2.0, blur);
    return mix(EARTH, TRACK, worn) * (1.0 + gravel * (1.0 - 0.55 * worn) + damp + dust);
}

@vertex
fn road_vertex(vertex: GroundVertex) -> Point {
    return morphed(vertex);
}

@fragment
fn road_fragment(point: Point) -> @location(0) vec4f {
    let local = point.position - tile.offset;
    let at = vec2f(dot(local, roads[0].xyz), dot(local, roads[1].xyz));
    let bin = clamp(vec2i((at - roads[2].xy) / roads[2].zw), vec2i(0), vec2i(BINS - 1));
    let rows = vec2u(roads[3 + bin.y * BINS + bin.x].xy);
    // From the nearest road's middle, and its half width.
    var away = vec2f(1e6, 0.0);
    var half = 0.0;
    for (var row = rows.x; row < rows.y; row += 2u) {
        let segment = roads[row];
        let share = saturate(dot(at - segment.xy, segment.zw) / max(dot(segment.zw, segment.zw), 1e-9));
        let other = at - segment.xy - segment.zw * share;
        if length(other) - roads[row + 1u].x < length(away) - half {
            away = other;
            half = roads[row + 1u].x;
        }
    }

    var colour = ground_colour(point);
    let aside = length(away);
    let outward = normalize(roads[0].xyz * (away.x + 1e-6) + roads[1].xyz * away.y);
    let across = pixel_along(outward, point.position, normalize(point.normal));
    if half > 0.0 && aside < half + across + 2.0 {
        let blur = frame.pixel * length(point.position);
        let ragged = 0.3 * filtered_noise(point.position + 2.3, 2.0, blur) + 0.16 * filtered_noise(point.position, 0.5, blur)
            + 0.12 * filtered_noise(point.position + 0.6, 0.125, blur);
        let edge = half - 0.15 + ragged;
        let soft = across + 0.06;
        // The share of the pixel that lies between the two edges.
        let cover = saturate((edge - aside) / soft + 0.5) - saturate((-edge - aside) / soft + 0.5);
        let showing = 1.0 - road_fade(point.position);
        // The verge is dusty and dry.
        colour = mix(colour, VERGE, 0.45 * showing * (1.0 - smoothstep(0.0, 1.3, aside - edge)) / (1.0 + across));
        colour = mix(colour, roadway(point.position, aside, max(blur, 0.5 * across)), cover * showing);
    }
    return lit_ground(point, colour);
}

// The coarsest tiles that have roads lose them as they take their parent's shape.
fn road_fade(position: vec3f) -> f32 {
    return roads[0].w * morph_at(position);
}

