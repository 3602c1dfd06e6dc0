// One corner of a thin ribbon between two of a particle's marks.
uniform usamplerBuffer u_marks;  // a ring of rows, and then the present
uniform int u_columns;
uniform int u_rows;
uniform int u_newest;
uniform float u_age;  // of that row, in rows
uniform vec4 u_period;
uniform float u_lift;
out vec4 v_color;
out float v_distance;

uvec4 mark_of(int column, int back) {
  return texelFetch(u_marks, (back == 0 ? u_rows : (u_newest + u_rows + 1 - back) % u_rows) * u_columns + column);
}

void main() {
  int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
  int link = gl_VertexID / 6 % u_rows;
  int column = gl_VertexID / 6 / u_rows;
  uvec4 newer = mark_of(column, link);
  uvec4 older = mark_of(column, link + 1);
  vec3 from = uintBitsToFloat(newer.xyz);
  vec3 to = uintBitsToFloat(older.xyz);
  vec4 crowd = crowd_color(newer.w);
  bool wrapped = dot(vec3(greaterThan(2.0 * abs(to - from), u_period.xyz)), u_period.xyz) > 0.0;
  vec3 a = to_view(placed(from) + vec3(0, 0, u_lift));
  vec3 b = to_view(placed(to) + vec3(0, 0, u_lift));
  vec2 along = b.xy / -b.z - a.xy / -a.z;
  vec3 point = corner < 2 ? a : b;
  point.xy += (float(corner & 1) - 0.5) * 2.0 * u_pixel * -point.z * normalize(vec2(-along.y, along.x) + 1e-12);
  float age = max(float(link + (corner >> 1)) - 1.0 + u_age, 0.0) / float(u_rows - 1);
  v_color = vec4(crowd.rgb, 0.7 * max(1.0 - age, 0.0));
  v_distance = -point.z;
  gl_Position = newer.w != 0u && newer.w == older.w && crowd.a > 0.0 && !wrapped && is_shown(from.z) ? u_projection * vec4(point, 1.0) : vec4(2, 2, 2, 1);
}
