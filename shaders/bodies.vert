// One corner of a mesh's triangle, or (CAPSULES) of a tube with round ends about a segment or a point.
uniform usamplerBuffer u_knots;
uniform usamplerBuffer u_elements;
uniform int u_first;        // element
uniform int u_sides;
uniform int u_pieces;       // into which a segment is cut, along a curve through its neighbours
uniform int u_last;         // element

out vec3 v_color;
out vec3 v_normal;          // in view space
out vec3 v_weights;

struct Knot {
  vec3 position;
  float radius;
  vec3 normal;
  vec3 color;
  int torn;
  bool is_rigid;
};

Knot knot_of(int element, int corner) {
  int vertex = int(texelFetch(u_elements, 3 * element + corner).r);
  vec4 place = uintBitsToFloat(texelFetch(u_knots, 2 * vertex));
  uvec4 rest = texelFetch(u_knots, 2 * vertex + 1);
  float value = uintBitsToFloat(rest.y);
  vec3 color = vec3(uvec3(rest.z) >> uvec3(0, 8, 16) & 255u) / 255.0;
  if (u_scale_top > 0.0 && value >= 0.0) color = scale_color(value);
  if (u_flat_world) place.z = max(place.z, 0.0) + min(place.w, 0.02);
  return Knot(place.xyz, place.w, vec3(uvec3(rest.x) >> uvec3(0, 10, 20) & 1023u) / 511.0 - 1.0, color, int(rest.w >> 31),
              (rest.w >> 28 & 1u) != 0u);
}

// The slope at a knot towards the far end of a segment. `next` is the element on the knot's other side.
vec3 slope_at(Knot own, Knot far, int element, int next) {
  int end = int(next > element);
  bool is_joined = next >= u_first && next <= u_last &&
                   texelFetch(u_elements, 3 * element + end).r == texelFetch(u_elements, 3 * next + 1 - end).r;
  if (!is_joined) return far.position - own.position;
  Knot before = knot_of(next, end);
  return before.torn + own.torn < 2 ? 0.5 * (far.position - before.position) : far.position - own.position;
}

void main() {
#ifdef CAPSULES
  // Bands from pole to pole; the middle ones are the tube.
  int cap = u_sides / 4;
  int bands = 2 * cap + u_pieces;
  int quad = gl_VertexID / 6;
  int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
  int ring = quad / u_sides % bands + (corner >> 1);
  int element = u_first + quad / (u_sides * bands);
  Knot a = knot_of(element, 0);
  Knot b = knot_of(element, 1);
  int piece = clamp(ring - cap, 0, u_pieces);
  float t = float(piece) / float(u_pieces);
  vec3 chord = b.position - a.position;
  vec3 start = (u_pieces > 1 ? slope_at(a, b, element, element - 1) : chord) - chord;
  vec3 end = (u_pieces > 1 ? -slope_at(b, a, element, element + 1) : chord) - chord;
  Knot own = Knot(a.position + t * chord + t * (1.0 - t) * ((1.0 - t) * start - t * end), mix(a.radius, b.radius, t),
                  a.normal, mix(a.color, b.color, t), 0, false);
  float latitude = 6.283185 * float(ring - piece) / float(u_sides);
  float longitude = 6.283185 * float(quad % u_sides + (corner & 1)) / float(u_sides);
  vec3 along = (chord + (1.0 - t) * (1.0 - 3.0 * t) * start + t * (3.0 * t - 2.0) * end) * u_unit;
  along = dot(along, along) > 1e-20 ? normalize(along) : vec3(0, 0, 1);
  vec3 across = normalize(cross(along, abs(chord.z) < 0.9 * length(chord) ? vec3(0, 0, 1) : vec3(1, 0, 0)));
  vec3 normal = sin(latitude) * (cos(longitude) * across + sin(longitude) * cross(along, across)) - cos(latitude) * along;
  vec3 centre = to_view(own.position);
  v_normal = turn_to_view(normal);
  vec3 point = centre + max(own.radius * u_unit, 0.9 * u_pixel * -centre.z) * v_normal;
  v_weights = vec3(1);
  int torn = a.torn + b.torn;
#else
  int element = u_first + gl_VertexID / 3;
  int corner = gl_VertexID % 3;
  Knot own = knot_of(element, corner);
  Knot b = knot_of(element, (corner + 1) % 3);
  Knot c = knot_of(element, (corner + 2) % 3);
  vec3 face = normalize(cross((b.position - own.position) * u_unit, (c.position - own.position) * u_unit));
  float agreement = dot(face, own.normal);
  // A crease stays sharp. On a rigid body, so does a blunter edge.
  float roundness = own.is_rigid ? smoothstep(0.93, 0.96, abs(agreement)) : smoothstep(0.72, 0.85, abs(agreement));
  v_normal = turn_to_view(mix(face, sign(agreement) * own.normal, roundness));
  vec3 point = to_view(own.position);
  v_normal *= dot(turn_to_view(face), point) > 0.0 ? -1.0 : 1.0;
  v_weights = vec3(equal(ivec3(corner), ivec3(0, 1, 2)));
  int torn = own.torn + b.torn + c.torn;
#endif
  v_color = own.color;
  gl_Position = torn < 2 ? u_projection * vec4(point, 1.0) : vec4(2, 2, 2, 1);
}
