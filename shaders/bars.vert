// A box along a segment, never thinner than a pixel or so: walls, doors, lines and the world's frame.
layout(location = 0) in vec4 a_from;  // and thickness
layout(location = 1) in vec4 a_to;    // and height
layout(location = 2) in vec4 a_color;
uniform bool u_upright;  // bars on a slope stand straight up
flat out vec3 v_color;
flat out vec3 v_normal;
out float v_foot;

void main() {
  // Six faces of two triangles.
  int face = gl_VertexID / 6;
  int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
  vec3 unit = vec3(face & 1, corner & 1, corner >> 1);
  vec3 normal = vec3(2 * (face & 1) - 1, 0, 0);
  unit = face < 2 ? unit : (face < 4 ? unit.zxy : unit.yzx);
  normal = face < 2 ? normal : (face < 4 ? normal.zxy : normal.yzx);

  vec3 along = normalize(placed(a_to.xyz - a_from.xyz) * u_unit);
  vec3 across = abs(along.z) > 0.999 ? vec3(0, 1, 0) : normalize(cross(vec3(0, 0, 1), along));
  mat3 frame = mat3(along, across, u_upright && abs(along.z) <= 0.999 ? vec3(0, 0, 1) : cross(along, across));
  v_foot = mix(a_from.z, a_to.z, unit.x);
  vec3 end = placed(mix(a_from.xyz, a_to.xyz, unit.x));
  float least = 1.4 * u_pixel * abs(to_view(end).z) / u_unit;
  float thickness = max(a_from.w, least);
  vec3 point = end + frame * vec3((unit.xy - 0.5) * thickness, unit.z * max(a_to.w, least));

  v_normal = turn_to_view(a_to.w > 0.0 ? normalize(frame * normal) : vec3(0, 0, 1));
  v_color = a_to.w > 0.0 ? lit(a_color.rgb, v_normal) : a_color.rgb;
  gl_Position = u_projection * vec4(to_view(point), 1.0);
}
