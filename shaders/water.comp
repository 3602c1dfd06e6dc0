// Lays the water over the finished picture. It mirrors the sky, bends what lies behind it, and tints that by its depth.
layout(local_size_x = 8, local_size_y = 8) in;
#include "daylight.glsl"
layout(rgba8, binding = 0) writeonly uniform image2D u_picture;
uniform sampler2D u_behind;
uniform usampler2D u_distances;  // of what is opaque
uniform usampler2D u_surface;
uniform sampler2D u_sums;        // of colour times depth, and of depth
uniform float u_depth_unit;
uniform float u_clear;   // the depth through which it is half clear, in view space
uniform float u_radius;  // of a drop

float opaque_at(vec2 at) { return uintBitsToFloat(textureLod(u_distances, at, 0.0).r); }

vec3 surface_at(ivec2 pixel) {
  ivec2 size = imageSize(u_picture);
  float distance = min(uintBitsToFloat(texelFetch(u_surface, clamp(pixel, ivec2(0), size - 1), 0).r), 1e3);
  return distance * vec3((vec2(pixel) + 0.5 - 0.5 * vec2(size)) * u_pixel, -1.0);
}

// Towards the neighbour that lies on the same sheet.
vec3 tangent(ivec2 pixel, ivec2 axis, vec3 point) {
  vec3 after = surface_at(pixel + axis) - point;
  vec3 before = point - surface_at(pixel - axis);
  return normalize(abs(after.z - before.z) < 0.5 * u_radius ? after + before : (abs(after.z) < abs(before.z) ? after : before));
}

void main() {
  ivec2 size = imageSize(u_picture);
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, size))) return;
  vec2 at = (vec2(pixel) + 0.5) / vec2(size);
  vec3 color = textureLod(u_behind, at, 0.0).rgb;
  vec3 point = surface_at(pixel);
  if (-point.z < min(opaque_at(at), 1e3)) {
    vec3 seen_normal = normalize(cross(tangent(pixel, ivec2(1, 0), point), tangent(pixel, ivec2(0, 1), point)));
    vec3 ray = normalize(point);
    vec4 sums = textureLod(u_sums, at, 0.0);
    // The drops are wider than the water that they stand for, so the surface lies within them.
    float depth = clamp(opaque_at(at) + point.z - 0.3 * u_radius, 0.0, sums.a * u_depth_unit + 0.3 * u_radius);
    vec3 tint = linear(clamp(sums.rgb / max(sums.a, 1e-3), 0.05, 1.0));

    vec3 bent = point + refract(ray, seen_normal, 1.0 / 1.33) * min(depth, 0.6 * u_clear);
    vec2 through = bent.xy / (-bent.z * u_pixel * vec2(size)) + 0.5;
    vec3 behind = linear(textureLod(u_behind, opaque_at(through) > -point.z ? through : at, 0.0).rgb);
    vec3 normal = to_world(seen_normal);
    vec3 way = to_world(ray);
    float share = depth / u_clear;
    vec3 glow = 0.3 * mix(tint, tint * tint, 0.5) * (ambient(normal) + sunlight() * (0.35 + 0.3 * dot(normal, u_sun.xyz)));
    vec3 light = mix(glow, behind * pow(tint / max(tint.r, max(tint.g, tint.b)), vec3(min(0.2 + 1.3 * share, 1.8))), exp(-0.75 * share));

    vec3 mirrored = reflect(way, normal);
    vec3 gleam = mix(0.8 * ambient(mirrored), 1.5 * clouded_sky(mirrored), smoothstep(-0.15, 0.05, mirrored.z));
    light = mix(light, gleam, 0.04 + 0.8 * pow(1.0 - abs(dot(way, normal)), 3.2));
    light += sunlight() * 1.6 * pow(max(dot(mirrored, u_sun.xyz), 0.0), 220.0);
    // Spray scatters light, and so is white.
    light = mix(light, vec3(0.95), 0.3 * (1.0 - smoothstep(0.3, 2.0, sums.a * u_depth_unit / u_radius)));
    float cover = 0.0;
    for (int tap = 0; tap < 9; ++tap) cover += float(surface_at(pixel + ivec2(tap % 3, tap / 3) - 1).z > -1e3);
    color = encoded(mix(linear(color), min(light, 1.0), smoothstep(3.0, 9.0, cover) * smoothstep(0.0, 0.4 * u_radius, depth)));
  }
  imageStore(u_picture, pixel, vec4(color, 1.0));
}
