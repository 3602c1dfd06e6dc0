flat in vec3 v_color;
in float v_foot;
out vec4 o_color;

void main() {
  if (!is_shown(v_foot)) discard;
  o_color = vec4(v_color, 1.0);
}
