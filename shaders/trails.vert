// One corner of a thin ribbon between two of a particle's marks.
uniform usampler2D u_past;
uniform int u_newest;
uniform int u_links;
uniform vec4 u_period;
uniform float u_lift;
out vec4 v_color;

void main() {
  int rows = textureSize(u_past, 0).y;
  int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
  int age = gl_VertexID / 6 % u_links;
  int column = gl_VertexID / 6 / u_links;
  uvec4 newer = texelFetch(u_past, ivec2(column, (u_newest - age) % rows), 0);
  uvec4 older = texelFetch(u_past, ivec2(column, (u_newest - age - 1) % rows), 0);
  vec3 from = uintBitsToFloat(newer.xyz);
  vec3 to = uintBitsToFloat(older.xyz);
  vec4 crowd = crowd_color(newer.w);
  bool wrapped = dot(vec3(greaterThan(2.0 * abs(to - from), u_period.xyz)), u_period.xyz) > 0.0;
  vec3 a = to_view(placed(from) + vec3(0, 0, u_lift));
  vec3 b = to_view(placed(to) + vec3(0, 0, u_lift));
  vec2 along = b.xy / -b.z - a.xy / -a.z;
  vec3 point = corner < 2 ? a : b;
  point.xy += (float(corner & 1) - 0.5) * 2.0 * u_pixel * -point.z * normalize(vec2(-along.y, along.x) + 1e-12);
  v_color = vec4(crowd.rgb, 0.7 * (1.0 - float(age + (corner >> 1)) / float(rows)));
  gl_Position = newer.w != 0u && newer.w == older.w && crowd.a > 0.0 && !wrapped && is_shown(from.z) ? u_projection * vec4(point, 1.0) : vec4(2, 2, 2, 1);
}
