// What lies behind everything: air, clouds, the sun, the stars, and the open sea round a bounded map.

varying vec3 towards;

#ifdef VERTEX
void main() {
  towards = vec3(position.x / projectionMatrix[0][0], position.y / projectionMatrix[1][1], -1.0) * mat3(viewMatrix);
  gl_Position = vec4(position.xy, 0.0, 1.0);
}

#else
uniform bool hasOpenSea;

// They keep their distance, and are gone when the camera is far up.
float clouds(vec3 ray) {
  float climb = dot(ray, up), sum = 0.0;
  float showing = air > 0.0 ? smoothstep(0.015, 0.2, climb) * (1.0 - smoothstep(6e3, 14e3, altitude / air)) : 0.0;
  if (showing == 0.0) return 0.0;
  for (float scale = 1.2; scale < 30.0; scale *= 2.0) sum += 0.7 * noise(ray / (climb + 0.08) * scale + 7.0 * scale) / pow(scale, 0.86);
  return 0.85 * showing * smoothstep(0.05, 0.6, sum);
}

void main() {
  vec3 ray = normalize(towards), light;
  if (hasOpenSea && ray.y < 0.0 && altitude > 0.0) {
    vec3 through, glow, point = ray * altitude / -ray.y;
    atmosphere(ray, length(point), through, glow);
    light = water(point, vec3(0.0), 1e4) * through + glow;
  } else {
    light = sky(ray);
    vec3 cell = floor(ray * 500.0);
    float star = hash(cell) > 0.9985 ? 0.02 + 0.6 * pow(hash(cell.zxy), 8.0) : 0.0;
    light += star * (1.0 - smoothstep(0.0, 0.04, light.b)) + 20.0 * (1.0 - smoothstep(0.008, 0.011, distance(ray, sun)));
    light = mix(light, vec3(0.5, 0.56, 0.66) + 0.85 * sunlight(up), clouds(ray));
  }
  gl_FragColor = toned(light, gl_FragCoord.xy);
}
#endif
