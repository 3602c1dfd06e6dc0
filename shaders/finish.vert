// One triangle that covers the picture.
out vec2 v_at;

void main() {
  v_at = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = vec4(2.0 * v_at - 1.0, 0.0, 1.0);
}
