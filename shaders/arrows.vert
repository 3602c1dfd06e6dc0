// One corner of a ribbon along an arrow, which faces the eye. From afar it stays a few pixels long, and fades.
layout(location = 0) in vec4 a_tail;  // and thickness
layout(location = 1) in vec4 a_tip;
layout(location = 2) in vec3 a_color;
out vec4 v_color;

void main() {
  vec3 tip = to_view(placed(a_tip.xyz));
  vec3 shaft = tip - to_view(placed(a_tail.xyz));
  float pixel = u_pixel * -tip.z;
  float width = max(a_tail.w * u_unit, (u_lit ? 0.8 : 1.2) * pixel);
  float stretch = max(1.0, 4.0 * pixel / max(length(shaft), 1e-20));
  vec3 point = tip - float(gl_VertexID >> 1) * stretch * shaft;
  point += (float(gl_VertexID & 1) - 0.5) * width * normalize(cross(shaft, tip) + 1e-20);
  v_color = vec4(a_color, max(1.0 / stretch, 0.35));
  gl_Position = a_tail.w > 0.0 ? u_projection * vec4(point, 1.0) : vec4(2, 2, 2, 1);
}
