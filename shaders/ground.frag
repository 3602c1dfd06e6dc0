// A tint, with grid lines and a map where they are asked for.
in vec2 v_point;
uniform vec4 u_color;
uniform float u_grid;       // m between lines, or 0
uniform sampler2D u_map;
uniform vec4 u_map_area;    // corner and size
out vec4 o_color;

void main() {
  o_color = u_color;
  if (u_grid > 0.0) {
    vec2 cell = v_point / u_grid;
    vec2 pixels = abs(fract(cell + 0.5) - 0.5) / fwidth(cell);
    o_color.rgb += 0.022 * (1.0 - smoothstep(0.3, 1.5, min(pixels.x, pixels.y)));
  }
  if (u_scale_top != 0.0) {
    float value = texture(u_map, (v_point - u_map_area.xy) / u_map_area.zw).r;
    o_color.rgb = mix(o_color.rgb, scale_color(value), smoothstep(0.0, 0.08, share_of_scale(value)));
  }
}
