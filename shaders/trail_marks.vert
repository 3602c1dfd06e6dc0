// Puts each particle that has a trail into its column.
layout(location = 0) in vec4 a_sphere;
layout(location = 3) in uint a_tag;
layout(location = 4) in uint a_id;
uniform int u_stride;
uniform int u_columns;
flat out uvec4 v_mark;

void main() {
  uint number = a_id / uint(u_stride);
  // Columns are reused, so a mark says whose it is. Its top bit says that it is anybody's.
  v_mark = uvec4(floatBitsToUint(a_sphere.xyz), 0x80000000u | number / uint(u_columns) << 12 | a_tag & 0xFFFu);
  float x = (float(number % uint(u_columns)) + 0.5) / float(u_columns);
  gl_PointSize = 1.0;
  gl_Position = a_id % uint(u_stride) == 0u ? vec4(2.0 * x - 1.0, 0, 0, 1) : vec4(2, 2, 2, 1);
}
