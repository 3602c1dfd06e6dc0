#include "surface.glsl"
in vec3 v_seen;
in vec3 v_normal;
in vec2 v_uv;
in vec4 v_color;
flat in vec4 v_tint;
uniform sampler2D u_texture;
uniform bool u_has_texture;
uniform float u_cutoff;

void main() {
  vec4 texel = u_has_texture ? texture(u_texture, v_uv) : vec4(1);
  vec3 face = face_normal(v_seen);
  if (v_color.a * texel.a < u_cutoff) discard;
  vec3 color = v_color.rgb * linear(texel.rgb);
  // A tint keeps the model's own light and dark.
  color = linear(mix(encoded(color), encoded(v_tint.rgb * min(0.3 + 1.4 * dot(color, vec3(0.3, 0.6, 0.1)), 1.0)), v_tint.a));
  vec3 normal = v_normal == vec3(0) ? face : normalize(v_normal);
  put(vec4(encoded(color), 1.0), dot(normal, face) < 0.0 ? -normal : normal, kMatte);
}
