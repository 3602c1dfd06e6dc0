layout(location = 0) in vec3 a_point;
layout(location = 1) in vec2 a_laid;  // in the atlas, where the map is
layout(location = 2) in vec4 a_color;
out vec3 v_point;
out vec2 v_laid;
out vec4 v_color;

void main() {
  v_point = a_point;
  v_laid = a_laid;
  v_color = a_color;
  gl_Position = u_projection * vec4(to_view(placed(a_point)), 1.0);
}
