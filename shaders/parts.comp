// Casts rays at parts, over the samples that each may cover. That is several times faster than triangles of
// this size, and a figure is smooth from any distance.
//
// First each thread takes one part, and lists a large one as jobs. Then each group takes a job, which is a band of rows.
// DISTANCE finds the nearest part in each sample, and PAINT lets that one leave its colour and its normal.
// SHADOW does as DISTANCE in the sun's view, and DEPTH adds up how much water a ray goes through.
layout(local_size_x = 64) in;
#include "parts.glsl"
#include "sun.glsl"
layout(r32ui, binding = 0) uniform uimage2D u_distances;
layout(r32ui, binding = 1) uniform uimage2D u_colors;
layout(r32ui, binding = 2) uniform uimage2D u_normals;
uniform bool u_takes_jobs;
uniform int u_room;   // for jobs
uniform int u_stamp;  // of the batch: a later one that is nearer outweighs what an earlier one has painted
uniform float u_near;
uniform float u_depth_unit;

#ifdef SHADOW
const int kList = kShadowJobs;
#else
const int kList = kJobs;
#endif
const int kLargestAlone = 192;  // samples

Part g_part;
ivec2 g_low;
ivec2 g_span;

// The slopes of the two planes through the eye that touch a sphere, along each axis.
vec4 slopes_round(vec4 sphere) {
  float depth = -sphere.z;
  float squared = depth * depth - sphere.w * sphere.w;
  if (depth - sphere.w < u_near) return 1e3 * vec4(-1, -1, 1, 1);
  vec2 spread = sphere.w * sqrt(sphere.xy * sphere.xy + squared);
  return vec4(sphere.xy * depth - spread, sphere.xy * depth + spread) / squared;
}

// Takes a part into a view, and finds the samples that it may cover.
void frame(uint index, int cascade) {
  g_part = parts[index];
#ifdef SHADOW
  g_part.from.xyz = (u_to_sun * vec4(g_part.from.xyz, 1.0)).xyz;
  g_part.to.xyz = (u_to_sun * vec4(g_part.to.xyz, 1.0)).xyz;
  g_part.flat_way = mat3(u_to_sun) * g_part.flat_way;
  vec2 low = in_cascade(min(g_part.from.xyz - g_part.from.w, g_part.to.xyz - g_part.to.w), cascade);
  vec2 high = in_cascade(max(g_part.from.xyz + g_part.from.w, g_part.to.xyz + g_part.to.w), cascade);
  vec2 size = vec2(u_cascade_size);
#else
#ifdef DEPTH
  // A drop that would slip between the samples is made wider, and thinner for it.
  g_part.to.w = g_part.from.w;
  g_part.from.w = max(g_part.from.w, 1.1 * u_pixel * -g_part.from.z);
#endif
  vec4 one = slopes_round(g_part.from);
  vec4 other = slopes_round(g_part.to);
  vec2 size = u_size.xy;
  vec2 low = min(one.xy, other.xy) / u_pixel + 0.5 * size;
  vec2 high = max(one.zw, other.zw) / u_pixel + 0.5 * size;
  if ((g_part.paint & kShadowOnly) != 0u || max(g_part.from.w - g_part.from.z, g_part.to.w - g_part.to.z) < u_near ||
      any(greaterThan(min(outside(g_part.from.xyz, g_part.from.w), outside(g_part.to.xyz, g_part.to.w)), vec4(0)))) high = low;
#endif
  g_low = ivec2(ceil(clamp(low, vec2(0), size) - 0.5));
  g_span = ivec2(ceil(clamp(high, vec2(0), size) - 0.5)) - g_low;
}

vec3 rounded(vec3 vector) { return vector + g_part.flat_way * dot(g_part.flat_way, vector); }

// The distance along the ray to the part, and its normal there. The part is the hull of the spheres along its
// axis: the ray's entry into the endless cone tells which of them to meet.
vec4 meet(vec3 origin, vec3 ray) {
  float scale = 1.0 / max(g_part.from.w, g_part.to.w);
  float beside = dot(g_part.from.xyz - origin, ray) / dot(ray, ray);  // start there, to keep the numbers small
  vec3 start = rounded(scale * (origin + beside * ray - g_part.from.xyz));
  vec3 way = rounded(ray);
  vec3 axis = rounded(scale * (g_part.to.xyz - g_part.from.xyz));
  float radius = scale * g_part.from.w;
  float growth = scale * g_part.to.w - radius;
  float k = dot(axis, axis) - growth * growth;
  float y = dot(start, axis) + radius * growth;
  float slant = dot(way, axis);
  float a = k * dot(way, way) - slant * slant;
  float b = k * dot(start, way) - y * slant;
  float c = k * (dot(start, start) - radius * radius) - y * y;
  float entry = (-b - sqrt(max(b * b - a * c, 0.0))) / (abs(a) > 1e-9 ? a : 1e-9);
  float share = k > 1e-6 ? clamp((y + entry * slant) / k, 0.0, 1.0) : float(growth > 0.0);
  // Seen from within the cone's angle, the wider end hides the rest, unless the other is nearer.
  if (a < 0.0 && k > 1e-6 && slant * growth < 0.0) share = float(growth > 0.0);

  start -= share * axis;
  radius += share * growth;
  float nearest = -dot(start, way) / dot(way, way);
  vec3 miss = start + nearest * way;
  float inside = (radius * radius - dot(miss, miss)) / dot(way, way);
  if (inside <= 0.0) return vec4(-1);
#ifdef DEPTH
  return vec4(2.0 * sqrt(inside) / scale * pow(g_part.to.w / g_part.from.w, 3.0), 0, 0, beside);
#else
  float along = nearest - sqrt(inside);
  return vec4(rounded(start + along * way), beside + along / scale);
#endif
}

void cast_at(ivec2 at, int cascade) {
#ifdef SHADOW
  vec4 hit = meet(vec3(u_cascades[cascade].xy + (vec2(at) + 0.5) * u_cascades[cascade].z, 0.0), vec3(0, 0, -1));
  if (hit.w > 0.0) imageAtomicMin(u_distances, corner_of_cascade(cascade) + at, floatBitsToUint(hit.w));
#else
#ifndef DEPTH
  uint nearest = imageLoad(u_distances, at).r;
  if (uintBitsToFloat(nearest) < min(-g_part.from.z - g_part.from.w, -g_part.to.z - g_part.to.w)) return;
#endif
  vec4 hit = meet(vec3(0), vec3((vec2(at) + 0.5 - 0.5 * u_size.xy) * u_pixel, -1.0));
  if (hit.w < u_near) return;
#if defined(DISTANCE)
  if (floatBitsToUint(hit.w) < nearest) imageAtomicMin(u_distances, at, floatBitsToUint(hit.w));
#elif defined(PAINT)
  // Two programs may round differently. Maxima settle a tie the same way in every run.
  if (floatBitsToUint(hit.w) <= nearest + 8u) {
    imageAtomicMax(u_colors, at, uint(u_stamp) << 24 | g_part.paint & 0xFFFFFFu);
    imageAtomicMax(u_normals, at, uint(u_stamp) << 24 | pack_normal(hit.xyz, g_part.paint >> 24 & 15u));
  }
#else
  uvec4 sum = uvec4(vec4(unpackUnorm4x8(g_part.paint).rgb, 1.0) * (hit.x / u_depth_unit) + 0.5);
  for (int channel = 0; channel < 4; ++channel) imageAtomicAdd(u_colors, ivec2(4 * at.x + channel, at.y), sum[channel]);
#endif
#endif
}

void cast_over(int first_row, int rows, int first, int stride, int cascade) {
  for (int next = first; next < rows * g_span.x; next += stride) {
    int row = int((float(next) + 0.5) / float(g_span.x));
    cast_at(g_low + ivec2(next - row * g_span.x, first_row + row), cascade);
  }
}

int rows_in_a_job() { return max(1024 / max(g_span.x, 1), g_span.y / 256) + 1; }

void main() {
  uint job = gl_WorkGroupID.x + gl_WorkGroupID.y * gl_NumWorkGroups.x;
  if (u_takes_jobs ? job >= min(lengths[kList + 3], uint(u_room)) : own_item() >= lengths[kParts + 3]) return;
  uvec2 item = u_takes_jobs ? items[job] : uvec2(own_item(), 0);
  int last = int(item.y & 3u);
#ifdef SHADOW
  last = u_takes_jobs ? last : u_cascade_count - 1;
#endif
  for (int cascade = int(item.y & 3u); cascade <= last; ++cascade) {
    frame(item.x, cascade);
    int first_row = int(item.y >> 2);
    bool is_large = !u_takes_jobs && g_span.x * g_span.y > kLargestAlone;
    cast_over(first_row, u_takes_jobs ? min(rows_in_a_job(), g_span.y - first_row) : (is_large ? 0 : g_span.y),
              u_takes_jobs ? int(gl_LocalInvocationID.x) : 0, u_takes_jobs ? 64 : 1, cascade);
#ifndef PAINT  // it takes the jobs that DISTANCE has listed
    int rows = rows_in_a_job();
    uint count = is_large ? uint(float(g_span.y + rows - 1) / float(rows) + 1e-4) : 0u;
    uint first = is_large ? append(kList, count, 64u) : 0u;
    for (uint band = 0u; band < count && first + band < uint(u_room); ++band) {
      items[first + band] = uvec2(item.x, band * uint(rows) << 2 | uint(cascade));
    }
#endif
  }
}
