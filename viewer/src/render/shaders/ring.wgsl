// The brush's ring. It is drawn by the ground and the water themselves, so it lies on any shape.

// A pixel at `position`, with a light line that has a dark edge, and a faint wash within.
fn with_ring(pixel: vec4f, position: vec3f, normal: vec3f) -> vec4f {
    if frame.ring_radius == 0.0 {
        return pixel;
    }
    let up = up_at(frame.ring);
    let away = position - frame.ring;
    let outward = away - up * dot(away, up);
    // In pixels, so that it shows from any distance.
    let outside = (length(outward) - frame.ring_radius) / pixel_along(normalize(outward + 1e-6), position, normal);
    let is_this_side = f32(dot(up, up_at(position)) > 0.0);
    let edge = 0.55 * (1.0 - smoothstep(1.5, 3.0, abs(outside)));
    let line = max(1.0 - smoothstep(0.6, 1.6, abs(outside)), 0.1 * f32(outside < 0.0));
    return vec4f(mix(pixel.rgb * (1.0 - edge * is_this_side), vec3f(1.0, 0.93, 0.6), line * is_this_side), 1.0);
}

