#include "surface.glsl"
flat in vec3 v_color;
flat in vec3 v_normal;
in float v_foot;

void main() {
  if (!is_shown(v_foot)) discard;
  put(vec4(v_color, 1.0), v_normal, kMatte);
}
