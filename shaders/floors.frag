// The floors and steps of a building or a terrain, with the map on them.
#include "surface.glsl"
#include "ground_picture.glsl"
in vec3 v_point;
in vec3 v_seen;
in vec2 v_laid;
in vec4 v_color;
in vec3 v_normal;
flat in uint v_material;
uniform float u_opacity;
uniform sampler2D u_map;
uniform vec4 u_map_area;  // corner and size
uniform float u_ground_top;  // m; floors above it carry no picture

void main() {
  vec4 picture = ground_picture(v_point.xy, dFdx(v_point.xy), dFdy(v_point.xy));
  vec3 normal = v_normal == vec3(0) ? face_normal(v_seen) : normalize(v_normal);
  if (!is_shown(v_point.z)) discard;
  picture.a *= float(v_material == kGrass || (v_material == kPaving && v_point.z <= u_ground_top));
  vec4 color = vec4(mix(v_color.rgb, picture.rgb, picture.a), v_color.a * u_opacity);
  if (u_scale_top != 0.0) {
    float value = texture(u_map, (v_laid - u_map_area.xy) / u_map_area.zw).r;
    color = mix(color, vec4(scale_color(value), 1.0), smoothstep(0.0, 0.08, share_of_scale(value)));
  }
  put(color, normal, picture.a > 0.5 ? kMatte : v_material);
}
