// Lights the surfaces, averages each pixel's samples, and lays the motes over them.
layout(local_size_x = 8, local_size_y = 8) in;
#include "daylight.glsl"
#include "sun.glsl"
#include "ground_picture.glsl"
layout(rgba8, binding = 0) writeonly uniform image2D u_picture;
layout(std430, binding = 5) readonly buffer Sums { uvec4 sums[]; };
uniform sampler2D u_colors;
uniform usampler2D u_distances;
uniform usampler2D u_normals;
uniform usampler2D u_shadows;
uniform int u_samples;     // to a pixel, along each axis
uniform int u_taps;        // of the occlusion
uniform float u_reach;     // of the occlusion, in view space
uniform bool u_has_motes;
uniform vec4 u_eye;        // m, and the height of the land round the world
uniform vec4 u_land;       // its colour and its material

vec3 ray_through(vec2 at) { return vec3((at - 0.5 * vec2(textureSize(u_distances, 0))) * u_pixel, -1.0); }
float distance_at(ivec2 at) { return uintBitsToFloat(texelFetch(u_distances, at, 0).r); }

vec3 weathering(uint material, vec2 point, float width) {
  float broad = mottle(point, 17.0, width) + 0.6 * mottle(point.yx, 2.7, width);
  float fine = mottle(point, material == kGrass ? 0.35 : 0.04, width);
  if (material == kGrass) return 1.0 + broad * vec3(0.13, 0.07, 0.04) + 0.08 * fine + 0.12 * mottle(point.yx, 0.06, width);
  // Slabs of 1 m, which give the eye a scale.
  vec2 joint = abs(fract(point + 0.5) - 0.5);
  float slab = 0.035 * speck(ivec2(floor(point))) * (1.0 - smoothstep(0.2, 0.7, width));
  float line = (1.0 - smoothstep(0.0, 0.012 + width, min(joint.x, joint.y))) * 0.004 / (0.012 + width);
  return vec3(1.0 + 0.025 * (broad + fine) + slab - line);
}

// The share of the sun that reaches a point, filtered over four texels each way.
float sunlit(vec3 point, vec3 normal, float dither) {
  vec3 at = (u_to_sun * vec4(point, 1.0)).xyz;
  vec3 out_of = mat3(u_to_sun) * normal;
  int cascade = u_cascade_count - 1;
  for (int finer = cascade - 1; finer >= 0; --finer) {
    vec2 share = abs(2.0 * in_cascade(at, finer) / float(u_cascade_size) - 1.0);
    cascade = max(share.x, share.y) < 0.98 - 0.08 * dither ? finer : cascade;
  }
  float texel = u_cascades[cascade].z;
  at += out_of * 1.2 * texel;
  vec2 place = in_cascade(at, cascade) - 0.5;
  if (place != clamp(place, 1.0, float(u_cascade_size) - 3.0)) return 1.0;
  // The surface's own plane is followed from texel to texel.
  vec2 slope = clamp(-out_of.xy / max(out_of.z, 0.05), -4.0, 4.0) * texel;
  float sum = 0.0;
  for (int quad = 0; quad < 4; ++quad) {
    vec2 corner = floor(place) + vec2(quad & 1, quad >> 1) * 2.0 - 1.0;
    vec4 found = uintBitsToFloat(textureGather(u_shadows, (vec2(corner_of_cascade(cascade)) + corner + 1.0) / vec2(textureSize(u_shadows, 0))));
    vec4 x = corner.x + vec4(0, 1, 1, 0) - place.x;
    vec4 y = corner.y + vec4(1, 1, 0, 0) - place.y;
    sum += dot(step(-at.z - x * slope.x - y * slope.y - 0.8 * texel, found), (2.0 - abs(x)) * (2.0 - abs(y)));
  }
  return sum / 16.0;
}

// The share of the sky that the surfaces near a point leave open.
float openness(vec2 at, vec3 point, vec3 normal, float dither) {
  float radius = min(u_reach / (u_pixel * -point.z), 0.08 * float(textureSize(u_distances, 0).y));
  float closed = 0.0;
  for (int tap = 0; tap < u_taps; ++tap) {
    float angle = 6.2832 * dither + 2.39996 * float(tap);
    vec2 there = floor(at + (1.5 + radius * (float(tap) + fract(7.0 * dither)) / float(u_taps)) * vec2(cos(angle), sin(angle)));
    there = clamp(there, vec2(0), vec2(textureSize(u_distances, 0)) - 1.0);
    vec3 offset = (min(distance_at(ivec2(there)), 1e3) * ray_through(there + 0.5) - point) / u_reach;
    float squared = dot(offset, offset) + 1e-4;
    closed += max(dot(offset, normal) * inversesqrt(squared) - 0.12, 0.0) / (1.0 + 0.5 * squared);
  }
  return max(1.0 - 2.0 * closed / float(max(u_taps, 1)), 0.15);
}

vec3 light_at(ivec2 at, float dither) {
  vec3 ray = ray_through(vec2(at) + 0.5);
  vec3 way = to_world(normalize(ray));
  float distance = distance_at(at);
  vec3 color = texelFetch(u_colors, at, 0).rgb;
  uint bits = texelFetch(u_normals, at, 0).r;
  if (distance >= kNothing) {
    if (way.z > -1e-5 || u_eye.z <= u_eye.w) return clouded_sky(way) + 20.0 * sunlight() * smoothstep(0.99985, 0.99993, dot(way, u_sun.xyz));
    distance = (u_eye.w - u_eye.z) * u_unit / to_world(ray).z;
    vec2 step_out = way.xy * (u_pixel * distance / u_unit);
    vec4 picture = ground_picture(u_eye.xy + to_world(ray).xy * distance / u_unit, step_out / -way.z, vec2(-step_out.y, step_out.x));
    color = mix(u_land.rgb, picture.rgb, picture.a);
    bits = pack_normal(turn_to_view(vec3(0, 0, 1)), picture.a > 0.5 ? kMatte : uint(u_land.a));
  }
  vec3 point = distance * ray;
  vec3 seen_normal = unpack_normal(bits);
  vec3 normal = to_world(seen_normal);
  uint material = bits >> 20 & 15u;
  vec3 albedo = linear(color);
  if (material >= kPaving) {
    float width = u_pixel * distance / u_unit * inversesqrt(max(abs(dot(normal, way)), 0.004));
    albedo *= weathering(material, u_eye.xy + to_world(point).xy / u_unit, width);
  }
  float open = openness(vec2(at) + 0.5, point, seen_normal, dither);
  float sun = max(dot(normal, u_sun.xyz), 0.0) * sunlit(point, seen_normal, dither);
  vec3 light = albedo * (open * ambient(normal) + sun * mix(open, 1.0, 0.7) * sunlight());
  if (material == kGloss || material == kMetal) {
    vec3 mirrored = reflect(way, normal);
    vec3 gleam = open * mix(ambient(mirrored), sky(mirrored), smoothstep(-0.1, 0.1, mirrored.z)) +
                 sunlight() * 5.0 * min(4.0 * sun, 1.0) * pow(max(dot(mirrored, u_sun.xyz), 0.0), 24.0);
    light = material == kMetal ? mix(light, albedo * gleam, 0.65) : mix(light, gleam, 0.03 + 0.2 * pow(1.0 - abs(dot(way, normal)), 5.0));
  }
  return hazy(light, way, length(point));
}

void main() {
  ivec2 size = imageSize(u_picture);
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, size))) return;
  int count = u_samples * u_samples;
  float dither = fract(52.983 * fract(dot(vec2(pixel), vec2(0.06711, 0.00584))));
  vec3 sum = vec3(0);
  for (int index = 0; index < count; ++index) {
    sum += exposed(light_at(u_samples * pixel + ivec2(index & 1, index >> 1), (dither + float(index)) / float(count)));
  }
  vec3 light = sum / float(count);
  if (u_has_motes) {
    vec4 motes = vec4(sums[pixel.y * size.x + pixel.x]);
    float cover = motes.a / kSplatUnits;
    // People keep out of each other's way, so they cover more than dust would.
    light = mix(motes.rgb / (255.0 * max(motes.a, 1.0)), light, exp(-cover - 0.3 * cover * cover));
  }
  imageStore(u_picture, pixel, vec4(encoded(light) + (dither - 0.5) / 255.0, 1.0));
}
