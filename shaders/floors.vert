layout(location = 0) in vec3 a_point;
layout(location = 1) in vec2 a_laid;  // in the atlas, where the map is
layout(location = 2) in vec4 a_color;
layout(location = 3) in vec3 a_normal;  // zero for a flat face
layout(location = 4) in uint a_material;
out vec3 v_point;
out vec3 v_seen;
out vec2 v_laid;
out vec4 v_color;
out vec3 v_normal;
flat out uint v_material;

void main() {
  v_point = a_point;
  v_seen = to_view(placed(a_point));
  v_laid = a_laid;
  v_color = a_color;
  v_normal = turn_to_view(a_normal);
  v_material = a_material;
  gl_Position = u_projection * vec4(v_seen, 1.0);
}
