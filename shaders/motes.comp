// Adds up the light of the particles that are too small to be solid, each over the four pixels around it.
layout(local_size_x = 64) in;
#include "cast.glsl"
#include "daylight.glsl"
layout(std430, binding = 5) buffer Sums { uint sums[]; };
uniform usampler2D u_distances;
uniform vec4 u_picture;  // its size in pixels
uniform int u_count;

void main() {
  if (gl_GlobalInvocationID.x >= uint(u_count)) return;
  take(gl_GlobalInvocationID.x);
  if (role().x == float(kWater) || apparent_size() >= kLeastSolid || own_color().a == 0.0 || !is_shown(g_sprite.sphere.z)) return;
  vec3 centre = g_place + (is_figure() ? mat3(u_view) * vec3(0, 0, 1.2 * g_posture.size) : vec3(0));
  float pixel = u_pixel * u_size.y / u_picture.y * -centre.z;
  vec2 at = centre.xy / pixel + 0.5 * u_picture.xy - 0.5;
  if (centre.z >= 0.0 || at != clamp(at, vec2(0), u_picture.xy - 1.001)) return;
  float behind = uintBitsToFloat(texelFetch(u_distances, ivec2((at + 0.5) * u_size.xy / u_picture.xy), 0).r);
  if (-centre.z - 3.0 * pixel > behind) return;

  // What a solid one would show on average, from that side.
  vec3 way = to_world(normalize(centre));
  float upright = is_figure() && g_posture.action != kFall ? length(way.xy) : abs(way.z);
  float area = is_figure() ? g_posture.size * g_posture.size * (0.11 + 0.39 * upright) * (g_posture.kind == kRider ? 3.5 : 1.0)
                           : kHalfTurn * g_sprite.sphere.w * g_sprite.sphere.w;
  vec3 color = is_figure() ? mix(mix(linear(g_shirt), linear(g_hair), 0.2), linear(g_trousers), 0.38 * upright) : linear(own_color().rgb);
  vec3 light = color * (0.8 * ambient(-way) + sunlight() * 0.6 * pow(0.5 - 0.5 * dot(way, u_sun.xyz), 1.7));
  uvec3 shown = uvec3(255.0 * exposed(hazy(light, way, length(centre))) + 0.5);
  for (int corner = 0; corner < 4; ++corner) {
    ivec2 side = ivec2(corner & 1, corner >> 1);
    vec2 weights = mix(1.0 - fract(at), fract(at), vec2(side));
    uint weight = uint(kSplatUnits * area * u_unit / pixel * u_unit / pixel * weights.x * weights.y + luck(uint(corner) + 40u));
    int place = (int(at.y) + side.y) * int(u_picture.x) + int(at.x) + side.x;
    for (int channel = 0; channel < 4 && weight > 0u; ++channel) atomicAdd(sums[4 * place + channel], uvec4(shown, 1)[channel] * weight);
  }
}
