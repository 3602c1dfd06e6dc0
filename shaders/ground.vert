layout(location = 0) in vec2 a_point;
uniform float u_height;
out vec2 v_point;

void main() {
  v_point = a_point;
  gl_Position = u_projection * vec4(to_view(vec3(a_point, u_height)), 1.0);
}
