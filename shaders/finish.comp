// Scales the supersampled picture down, darkens what nearer things crowd in on, and lays the splats over it.
layout(local_size_x = 16, local_size_y = 16) in;
layout(rgba8, binding = 0) writeonly uniform image2D u_picture;
layout(std430, binding = 1) readonly buffer Sums { uvec4 sums[]; };
uniform sampler2D u_color;
uniform sampler2D u_depth;
uniform float u_reach;  // of the occlusion, in view space; 0 for none
uniform bool u_splats;

float distance_at(vec2 at) { return distance_of(textureLod(u_depth, at, 0.0).r); }

float light_at(vec2 at, vec2 pixel) {
  const int kPairs = 8;
  float here = distance_at(at);
  float pixels = clamp(u_reach / (u_pixel * here), 3.0, 90.0);
  float reach = pixels * u_pixel * here;
  float turn = 6.2832 * fract(52.983 * fract(dot(pixel, vec2(0.06711, 0.00584))));
  float occlusion = 0.0;
  for (int k = 0; k < kPairs; ++k) {
    float share = (float(k) + 0.7) / float(kPairs);
    float angle = turn + 2.39996 * float(k);
    vec2 offset = share * pixels * vec2(cos(angle), sin(angle)) / vec2(textureSize(u_depth, 0));
    // Opposite samples cancel on a plane, however it slopes.
    vec2 nearer = (here - vec2(distance_at(at + offset), distance_at(at - offset))) / reach;
    nearer = clamp(nearer, -2.0, 2.0) * step(nearer, vec2(12.0));
    occlusion += smoothstep(0.03, 1.0, nearer.x + nearer.y);
  }
  return 1.0 - 0.5 * occlusion / float(kPairs);
}

void main() {
  ivec2 size = imageSize(u_picture);
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, size))) return;
  vec2 at = (vec2(pixel) + 0.5) / vec2(size);
  vec3 color = textureLod(u_color, at, 0.0).rgb;
  if (u_reach > 0.0 && textureLod(u_depth, at, 0.0).r < 1.0) color *= light_at(at, vec2(pixel) + 0.5);
  if (u_splats) {
    vec4 sum = vec4(sums[pixel.y * size.x + pixel.x]);
    color = mix(sum.rgb / (255.0 * max(sum.a, 1.0)), color, exp(-sum.a / kSplatUnits));
  }
  imageStore(u_picture, pixel, vec4(color, 1.0));
}
