// The floors and steps of a building or a terrain, with the map on them.
in vec3 v_point;
in vec2 v_laid;
in vec4 v_color;
uniform float u_opacity;
uniform sampler2D u_map;
uniform vec4 u_map_area;  // corner and size
out vec4 o_color;

void main() {
  if (!is_shown(v_point.z)) discard;
  o_color = vec4(v_color.rgb, v_color.a * u_opacity);
  if (u_scale_top != 0.0) {
    float value = texture(u_map, (v_laid - u_map_area.xy) / u_map_area.zw).r;
    o_color = mix(o_color, vec4(scale_color(value), 1.0), smoothstep(0.0, 0.08, share_of_scale(value)));
  }
}
