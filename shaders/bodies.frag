#include "surface.glsl"
in vec3 v_color;
in vec3 v_normal;
in vec3 v_weights;
uniform bool u_wire;

void main() {
  vec3 inside = v_weights / fwidth(v_weights);  // pixels from each edge
  float cover = u_wire ? clamp(1.3 - min(inside.x, min(inside.y, inside.z)), 0.0, 1.0) : 1.0;
  if (cover < 0.2) discard;
  put(vec4(lit(v_color, normalize(v_normal)), u_lit ? 1.0 : cover), normalize(v_normal), kMatte);
}
