// A tint, with grid lines, the ground's picture and a map where they are asked for.
#include "surface.glsl"
#include "ground_picture.glsl"
in vec2 v_point;
uniform vec4 u_color;
uniform int u_material;
uniform float u_grid;       // m between lines, or 0
uniform sampler2D u_map;
uniform vec4 u_map_area;    // corner and size

void main() {
  vec4 picture = ground_picture(v_point, dFdx(v_point), dFdy(v_point));
  vec4 color = vec4(mix(u_color.rgb, picture.rgb, u_color.a == 1.0 ? picture.a : 0.0), u_color.a);
  if (u_grid > 0.0) {
    vec2 cell = v_point / u_grid;
    vec2 pixels = abs(fract(cell + 0.5) - 0.5) / fwidth(cell);
    color.rgb += 0.022 * (1.0 - smoothstep(0.3, 1.5, min(pixels.x, pixels.y)));
  }
  if (u_scale_top != 0.0) {
    float value = texture(u_map, (v_point - u_map_area.xy) / u_map_area.zw).r;
    color.rgb = mix(color.rgb, scale_color(value), smoothstep(0.0, 0.08, share_of_scale(value)));
  }
  put(color, turn_to_view(vec3(0, 0, 1)), picture.a > 0.5 ? kMatte : uint(u_material));
}
