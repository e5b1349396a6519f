// Sunlight and air, for every shader. Positions are measured from the camera. The constants are tuned by eye.

uniform vec3 sun, up, anchor;
// The camera's height over the sea; 1 over its distance from the centre, for the ground (0 on a plane) and for the air;
// the air's depth against Earth's (0 for none); and the distance at which an endless world ends.
uniform float altitude, curvature, airCurvature, air, range;

// Scattering for each metre at sea level, and the heights over which air and haze thin by e.
const vec3 AIR = vec3(5.2e-6, 12.5e-6, 31e-6), HAZE = vec3(1.5e-5, 1.6e-5, 1.7e-5);
const vec2 HEIGHTS = vec2(8000.0, 1400.0);
const float ENDLESS = 1e12;

vec3 upAt(vec3 point) { return normalize(up + curvature * point); }
float daylight(vec3 zenith) { return smoothstep(-0.18, 0.22, dot(zenith, sun)); }

// It reddens as the sun sinks.
vec3 sunlight(vec3 zenith) {
  float elevation = dot(zenith, sun);
  if (air == 0.0) return vec3(0.9);
  return exp(-0.62 * AIR * HEIGHTS.x / (max(elevation, 0.0) + 0.09)) * smoothstep(-0.04, 0.03, elevation);
}

// The light on a matt surface. With some `wrap` it reaches round, as it does through leaves.
vec3 irradiance(vec3 point, vec3 normal, float wrap) {
  vec3 zenith = upAt(point);
  vec3 skylight = mix(vec3(0.13, 0.12, 0.09), vec3(0.24, 0.32, 0.48), 0.5 + 0.5 * dot(normal, zenith));
  float direct = max(dot(normal, sun) + wrap, 0.0) / (1.0 + wrap);
  return 0.02 + sign(air) * daylight(zenith) * skylight + 2.35 * sunlight(zenith) * direct;
}

// Written so that no two numbers as large as a planet are subtracted.
float altitudeAt(vec3 point) {
  vec3 bend = airCurvature * point;
  return max(altitude + dot(2.0 * up + bend, point) / (length(up + bend) + 1.0), 0.0);
}

// The distances at which a ray crosses a height. If it never does, the second is the lesser.
vec2 crossings(vec3 ray, float height) {
  float over = (altitude - height) * airCurvature, descent = -dot(up, ray);
  float square = descent * descent - over * (2.0 - over);
  return square < 0.0 ? vec2(1.0, -1.0) : (descent + vec2(-1.0, 1.0) * sqrt(square)) / airCurvature;
}

// The share of light that gets through the air along a ray, and the light that the air adds.
void atmosphere(vec3 ray, float end, out vec3 through, out vec3 glow) {
  through = vec3(1.0);
  glow = vec3(0.0);
  vec2 sea = crossings(ray, 0.0);
  vec2 span = clamp(crossings(ray, 6e4 * air), 0.0, sea.x > 0.0 && sea.y > sea.x ? min(end, sea.x) : end);
  if (air == 0.0 || span.y <= span.x) return;
  float stride = (span.y - span.x) / 4.0, glare = pow(max(dot(ray, sun), 0.0), 10.0);
  vec2 before = altitudeAt(ray * span.x) / (HEIGHTS * air);
  for (float count = 1.0; count <= 4.0; count++) {
    vec3 point = ray * (span.x + stride * count), zenith = upAt(point);
    vec2 after = altitudeAt(point) / (HEIGHTS * air), climb = max(abs(after - before), 0.01);
    vec2 density = exp(-min(before, after)) * (1.0 - exp(-climb)) / climb;
    vec3 clear = exp(-(AIR * density.x + HAZE * density.y) * stride / air);
    glow += through * (1.0 - clear) * (daylight(zenith) * vec3(0.4, 0.58, 0.9) + sunlight(zenith) * (0.36 + 0.7 * glare));
    through *= clear;
    before = after;
  }
  glow *= 1.0 + 0.6 * min(dot(ray, up), 0.0);
}

// Below a plane's horizon it is the horizon's colour.
vec3 sky(vec3 ray) {
  if (curvature == 0.0) {
    float over = max(altitude, 0.0) * airCurvature, climb = max(ray.y, -0.9 * sqrt(over * (2.0 - over)));
    ray = vec3(normalize(ray.xz + 1e-6) * sqrt(1.0 - climb * climb), climb).xzy;
  }
  vec3 through, glow;
  atmosphere(ray, ENDLESS, through, glow);
  return glow;
}

float hash(vec3 cell) {
  uvec3 parts = uvec3(ivec3(cell)) * uvec3(0x8DA6B343u, 0xD8163841u, 0xCB1AB31Fu);
  uint bits = parts.x + parts.y + parts.z;
  bits = (bits ^ (bits >> 15)) * 0x2C1B3C6Du;
  return float((bits ^ (bits >> 13)) & 0xFFFFu) / 65535.0;
}

// Value noise, from -1 to 1. It repeats every 1024 cells, so the anchor can stay small.
float noise(vec3 at) {
  vec3 low = mod(floor(at), 1024.0), high = mod(low + 1.0, 1024.0), share = smoothstep(0.0, 1.0, fract(at));
  vec4 across = mix(
    vec4(hash(low), hash(vec3(low.xy, high.z)), hash(vec3(low.x, high.y, low.z)), hash(vec3(low.x, high.yz))),
    vec4(hash(vec3(high.x, low.yz)), hash(vec3(high.x, low.y, high.z)), hash(vec3(high.xy, low.z)), hash(high)),
    share.x);
  vec2 along = mix(across.xy, across.zw, share.y);
  return 2.0 * mix(along.x, along.y, share.z) - 1.0;
}

// Noise on the world, `size` metres across, which fades out before it is too far away to see.
float grain(vec3 point, float size) {
  float showing = 1.0 - smoothstep(60.0, 400.0, length(point) / size);
  return showing > 0.0 ? showing * noise((point + anchor) / size) : 0.0;
}

// Water is opaque: each vertex knows the colour of its bed.
vec3 water(vec3 point, vec3 bed, float depth) {
  vec3 zenith = upAt(point), ray = normalize(point);
  vec3 tilt = 0.05 * vec3(grain(point, 1.0), grain(point + 71.0, 4.0), grain(point + 153.0, 2.0));
  vec3 normal = normalize(zenith + tilt - zenith * dot(tilt, zenith));
  vec3 body = mix(mix(vec3(0.005, 0.024, 0.055), vec3(0.016, 0.085, 0.115), exp(-depth / 14.0)), bed, exp(-vec3(1.6, 0.7, 0.55) * depth));
  float aside = distance(normalize(sun - ray), normal) / 0.14, facing = max(-dot(ray, normal), 0.0);
  vec3 mirrored = daylight(zenith) * mix(vec3(0.62, 0.72, 0.86), vec3(0.1, 0.2, 0.42), sqrt(min(facing + 0.12, 1.0)));
  vec3 glint = 12.0 * sunlight(zenith) * exp(-aside * aside);
  return mix(body * irradiance(point, zenith, 0.0), mirrored + glint, 0.025 + 0.7 * pow(1.0 - min(facing, 1.0), 5.0));
}

// Rolls off the highlights, encodes for the screen, and dithers so that the sky has no bands.
vec4 toned(vec3 light, vec2 pixel) {
  vec3 muted = mix(vec3(dot(light, vec3(0.25, 0.65, 0.1))), light, 0.92);
  return vec4(pow(1.0 - exp(-1.55 * max(muted, 0.0)), vec3(1.2 / 2.2)) + (hash(vec3(pixel, 0.0)) - 0.5) / 255.0, 1.0);
}
