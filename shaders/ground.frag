// A tint, with grid lines and a map where they are asked for.
in vec2 v_point;
uniform vec4 u_color;
uniform float u_grid;       // m between lines, or 0
uniform sampler2D u_map;
uniform sampler2D u_ramp;
uniform vec4 u_map_area;    // corner and size
uniform float u_scale_top;  // 0 for no map
out vec4 o_color;

void main() {
  o_color = u_color;
  if (u_grid > 0.0) {
    vec2 cell = v_point / u_grid;
    vec2 pixels = abs(fract(cell + 0.5) - 0.5) / fwidth(cell);
    o_color.rgb += 0.022 * (1.0 - smoothstep(0.3, 1.5, min(pixels.x, pixels.y)));
  }
  if (u_scale_top > 0.0) {
    float share = texture(u_map, (v_point - u_map_area.xy) / u_map_area.zw).r / u_scale_top;
    o_color.rgb = mix(o_color.rgb, texture(u_ramp, vec2(share, 0.5)).rgb, smoothstep(0.0, 0.08, share));
  }
}
