#include "surface.glsl"
in vec4 v_color;

void main() { put(u_lit ? vec4(0.35 * v_color.rgb, 1.0) : v_color, turn_to_view(vec3(0, 0, 1)), kMatte); }
