// The ground, the water and the plants. Each vertex moves towards its parent's look as it gets further away, so by the
// time that a patch is swapped for its parent they are the same.

varying vec3 point, facing, tint, through, glow;
varying float deep;

#ifdef VERTEX
#include <common>
#include <logdepthbuf_pars_vertex>
uniform vec2 morphRange;
attribute vec3 colour, morphPosition, morphNormal, morphColour;
attribute float depth, morphDepth;
attribute vec4 morphPlant;

float morphAt(vec3 local) {
  float away = length((modelMatrix * vec4(local, 1.0)).xyz);
  return clamp((away - morphRange.x) / (morphRange.y - morphRange.x), 0.0, 1.0);
}

void main() {
#ifdef USE_INSTANCING
  vec3 foot = instanceMatrix[3].xyz;
  float morph = morphAt(foot);
  point = foot + morph * morphPlant.xyz + mat3(instanceMatrix) * position * mix(1.0, morphPlant.w, morph);
  // Foliage is lit more from above than its facets would be, and each plant is a little lighter than the next.
  facing = normalize(mat3(instanceMatrix) * normal) + 0.5 * up;
  tint = colour * (1.0 + (hash(instanceMatrix[0].xyz * 9973.0) - 0.5) * vec3(0.7, 0.55, 0.4));
#else
  float morph = morphAt(position);
  point = mix(position, morphPosition, morph);
  facing = mix(normal, morphNormal, morph);
  tint = mix(colour, morphColour, morph);
#endif
  point = (modelMatrix * vec4(point, 1.0)).xyz;
  deep = 0.0;
#ifdef WATER
  deep = mix(depth, morphDepth, morph);
  // A little nearer, since some lakes are level ground with no depth.
  point *= 0.9999;
#endif
  gl_Position = projectionMatrix * viewMatrix * vec4(point, 1.0);
  #include <logdepthbuf_vertex>

  // An endless world melts into the sky before it ends.
  atmosphere(normalize(point), length(point), through, glow);
  float melted = smoothstep(0.6, 0.98, length(point.xz) / range);
  through *= 1.0 - melted;
  if (melted > 0.0) glow = mix(glow, sky(normalize(point)), melted);
}

#else
#include <logdepthbuf_pars_fragment>

void main() {
  #include <logdepthbuf_fragment>
#if defined(WATER)
  if (deep < -0.01) discard;
  vec3 light = water(point, tint, max(deep, 0.0));
#elif defined(PLANT)
  vec3 light = tint * irradiance(point, normalize(facing), 0.3);
#else
  // Stands in for a game's textures.
  float grit = 0.1 * grain(point, 0.25) + 0.08 * grain(point, 1.0) + 0.06 * grain(point, 4.0);
  vec3 light = tint * (1.0 + grit) * irradiance(point, normalize(facing), 0.0);
#endif
  gl_FragColor = toned(light * through + glow, gl_FragCoord.xy);
}
#endif
