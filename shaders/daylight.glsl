// The sun, the sky and the haze. Light is linear, and directions are the world's.
uniform vec4 u_sun;   // towards it
uniform vec4 u_haze;  // its extinction, and the distance from which it counts, in view space

vec3 to_world(vec3 direction) { return direction * mat3(u_view) / u_unit; }

vec3 sunlight() { return mix(vec3(2.3, 1.25, 0.55), vec3(1.6, 1.49, 1.3), smoothstep(0.03, 0.6, u_sun.z)); }

float speck(ivec2 cell) {
  uint bits = uint(cell.x) * 0x9E3779B9u ^ uint(cell.y) * 0x85EBCA6Bu;
  bits = (bits ^ bits >> 15) * 0x2C1B3C6Du;
  return float(bits >> 8) / 8388608.0 - 1.0;
}

// From -1 to 1, with features of that size. It fades out before a sample of `width` would flicker.
float mottle(vec2 point, float size, float width) {
  vec2 at = clamp(mat2(0.8, 0.6, -0.6, 0.8) * point / size, -1e8, 1e8);
  ivec2 cell = ivec2(floor(at));
  vec2 t = smoothstep(0.0, 1.0, fract(at));
  return mix(mix(speck(cell), speck(cell + ivec2(1, 0)), t.x), mix(speck(cell + ivec2(0, 1)), speck(cell + 1), t.x), t.y) *
         (1.0 - smoothstep(0.25, 0.8, width / size));
}

vec3 sky(vec3 way) {
  vec3 horizon = mix(vec3(0.95, 0.76, 0.62), vec3(0.74, 0.82, 0.92), smoothstep(0.03, 0.45, u_sun.z));
  float glare = max(dot(way, u_sun.xyz), 0.0);
  return mix(vec3(0.13, 0.3, 0.72), horizon, exp(-5.5 * max(way.z, 0.0))) + sunlight() * (0.1 * pow(glare, 6.0) + 0.3 * pow(glare, 90.0));
}

vec3 clouded_sky(vec3 way) {
  vec2 at = way.xy / (max(way.z, 0.0) + 0.12);
  float cloud = mottle(at, 1.1, 0.0) + 0.45 * mottle(at.yx, 0.42, 0.0) + 0.2 * mottle(at, 0.15, 0.0) + 0.08 * mottle(at.yx, 0.06, 0.0);
  return mix(sky(way), 0.42 + 0.42 * sunlight(), 0.8 * smoothstep(0.15, 1.0, cloud) * smoothstep(0.0, 0.12, way.z));
}

// From the sky above, and from the ground below.
vec3 ambient(vec3 normal) { return mix(vec3(0.27, 0.25, 0.21), vec3(0.41, 0.48, 0.62), 0.5 + 0.5 * normal.z); }

vec3 hazy(vec3 light, vec3 way, float distance) {
  return mix(sky(normalize(vec3(way.xy, 1e-3))), light, exp(-u_haze.x * max(distance - u_haze.y, 0.0)));
}

// Bright light rolls off as on film, and keeps its hue.
vec3 exposed(vec3 light) {
  float peak = max(light.r, max(light.g, light.b));
  float over = max(peak - 0.6, 0.0);
  float rolled = peak - over + 0.4 * over / (over + 0.4);
  return mix(light * (rolled / max(peak, 1e-6)), vec3(rolled), over * over / (over * over + 25.0));
}
