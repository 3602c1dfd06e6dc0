// Spreads each particle's disc over the four pixels around it. In a 3D world, DEPTHS first finds the nearest
// particle in each pixel, and only those close behind that one count.
layout(local_size_x = 256) in;

struct Sprite {
  vec4 sphere;
  float value;
  uint facing;
  uint tag;
  uint id;
};
layout(std430, binding = 0) readonly buffer Sprites { Sprite sprites[]; };
layout(std430, binding = 1) buffer Sums { uint sums[]; };
layout(std430, binding = 2) buffer Fronts { uint fronts[]; };
uniform sampler2D u_behind;
uniform vec4 u_size;
uniform int u_count;

void main() {
  if (gl_GlobalInvocationID.x >= uint(u_count)) return;
  Sprite sprite = sprites[gl_GlobalInvocationID.x];
  vec4 color = particle_color(sprite.tag, sprite.value);
  vec3 centre = to_view(placed(sprite.sphere.xyz) + vec3(0, 0, u_flat_world ? sprite.sphere.w : 0.0));
  float pixel = u_pixel * -centre.z;
  vec2 at = centre.xy / pixel + 0.5 * u_size.xy - 0.5;
  if (!is_shown(sprite.sphere.z)) return;
  if (color.a == 0.0 || centre.z >= 0.0 || any(lessThan(at, vec2(0))) || any(greaterThanEqual(at, u_size.xy - 1.0))) return;
  if (-centre.z - 4.0 * pixel > distance_of(textureLod(u_behind, (at + 0.5) / u_size.xy, 0.0).r)) return;

  ivec2 first = ivec2(at);
  vec2 share = at - vec2(first);
  float radius = sprite.sphere.w * u_unit / pixel;
  // Somewhat larger than life, so that a thin crowd still shows.
  float area = kSplatUnits * max(7.0 * radius * radius, 0.2 * radius + 0.02);
  for (int corner = 0; corner < 4; ++corner) {
    ivec2 side = ivec2(corner & 1, corner >> 1);
    int place = (first.y + side.y) * int(u_size.x) + first.x + side.x;
    vec2 weights = mix(1.0 - share, share, vec2(side));
#ifdef DEPTHS
    if (weights.x * weights.y * area > 0.3 * kSplatUnits) atomicMin(fronts[place], floatBitsToUint(-centre.z));
#else
    uint weight = uint(area * weights.x * weights.y + 0.5);
    if (weight == 0u || (!u_flat_world && -centre.z > uintBitsToFloat(fronts[place]) + 3.0 * pixel)) continue;
    uvec3 light = uvec3(255.0 * color.rgb + 0.5) * weight;
    atomicAdd(sums[4 * place], light.r);
    atomicAdd(sums[4 * place + 1], light.g);
    atomicAdd(sums[4 * place + 2], light.b);
    atomicAdd(sums[4 * place + 3], weight);
#endif
  }
}
