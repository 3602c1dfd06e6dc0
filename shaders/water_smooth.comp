// Smooths the distances to the drops along one axis, so that they make one surface. What is much nearer or
// farther belongs to another sheet of water, and is left out in pairs, which keeps a slope from being pulled.
// SUMS instead blurs the sums of depth and colour into a picture.
layout(local_size_x = 8, local_size_y = 8) in;
uniform usampler2D u_source;

#ifdef SUMS
layout(rgba32f, binding = 0) writeonly uniform image2D u_smooth;

void main() {
  ivec2 size = imageSize(u_smooth);
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, size))) return;
  vec4 sum = vec4(0);
  for (int tap = 0; tap < 25; ++tap) {
    ivec2 offset = ivec2(tap % 5, tap / 5) - 2;
    ivec2 at = clamp(pixel + offset, ivec2(0), size - 1);
    for (int channel = 0; channel < 4; ++channel) {
      sum[channel] += float(texelFetch(u_source, ivec2(4 * at.x + channel, at.y), 0).r) * float((3 - abs(offset.x)) * (3 - abs(offset.y)));
    }
  }
  imageStore(u_smooth, pixel, sum / 81.0);
}

#else
layout(r32ui, binding = 0) writeonly uniform uimage2D u_smooth;
uniform vec4 u_axis;
uniform float u_radius;  // of a drop, in view space
uniform float u_width;   // of the filter, in radii

float distance_at(ivec2 at) { return uintBitsToFloat(texelFetch(u_source, clamp(at, ivec2(0), imageSize(u_smooth) - 1), 0).r); }

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(u_smooth)))) return;
  float here = distance_at(pixel);
  float reach = clamp(u_width * u_radius / (u_pixel * here), 1.0, 80.0);
  int taps = here < kNothing ? min(int(reach), 12) : 0;
  vec2 sum = vec2(0, 1);
  float whole = 1.0;
  for (int tap = 1; tap <= taps; ++tap) {
    float share = float(tap) / float(taps);
    ivec2 offset = ivec2(u_axis.xy * (share * reach) + 0.5);
    vec2 pair = vec2(distance_at(pixel + offset), distance_at(pixel - offset)) - here;
    float limit = u_radius * (2.5 + 1.5 * u_width * share);
    float weight = exp(-2.5 * share * share) * (1.0 - smoothstep(limit, 2.0 * limit, max(abs(pair.x), abs(pair.y))));
    whole += 2.0 * exp(-2.5 * share * share);
    sum += weight > 0.0 ? weight * vec2(pair.x + pair.y, 2.0) : vec2(0);
  }
  // A drop by itself stays round.
  imageStore(u_smooth, pixel, uvec4(floatBitsToUint(here + sum.x / sum.y * smoothstep(0.45, 0.8, sum.y / whole))));
}
#endif
