// Put before every shader. "View space" is the eye's, in units of the world's half diagonal.
uniform mat4 u_view;        // metres from the world's centre to view space
uniform mat4 u_projection;
uniform float u_unit;       // view-space length of a metre
uniform float u_pixel;      // view-space size of a pixel at distance 1

uniform vec4 u_storeys;     // by how much a building's heights are stretched, and the lowest and highest shown
uniform bool u_lit;         // then surfaces give their own colours, and shade.comp lights them

const vec3 kLight = normalize(vec3(-0.45, 0.55, 0.8));  // in view space

vec3 to_view(vec3 point) { return (u_view * vec4(point, 1.0)).xyz; }
vec3 placed(vec3 point) { return vec3(point.xy, u_storeys.x * point.z); }
bool is_shown(float height) { return height >= u_storeys.y && height <= u_storeys.z; }
vec3 turn_to_view(vec3 direction) { return mat3(u_view) * direction / u_unit; }
// From a value in the depth buffer.
float distance_of(float depth) { return u_projection[3][2] / (2.0 * depth - 1.0 + u_projection[2][2]); }

const float kSplatUnits = 256.0;  // to a covered pixel

vec3 linear(vec3 srgb) { return pow(srgb, vec3(2.2)); }
vec3 encoded(vec3 light) { return pow(light, vec3(1.0 / 2.2)); }

vec3 lit(vec3 srgb, vec3 normal) {
  if (u_lit) return srgb;
  float diffuse = 0.3 + 0.12 * normal.y + 0.8 * max(dot(normal, kLight), 0.0);
  float gloss = 0.1 * pow(max(dot(normal, normalize(kLight + vec3(0, 0, 1))), 0.0), 40.0);
  return encoded(linear(srgb) * diffuse + gloss);
}

// What a surface of the lit view is made of.
const uint kMatte = 0u, kGloss = 1u, kMetal = 2u, kPaving = 3u, kGrass = 4u;
const float kNothing = 1e18;  // the distance where there is no surface

// A normal in view space takes 20 bits, on an octahedron. The material takes the next four.
uint pack_normal(vec3 normal, uint material) {
  vec2 at = normal.xy / (abs(normal.x) + abs(normal.y) + abs(normal.z));
  if (normal.z < 0.0) at = (1.0 - abs(at.yx)) * (2.0 * step(0.0, at) - 1.0);
  uvec2 bits = uvec2(at * 511.0 + 511.5);
  return bits.x | bits.y << 10 | material << 20;
}
vec3 unpack_normal(uint bits) {
  vec2 at = vec2(bits & 1023u, bits >> 10 & 1023u) / 511.0 - 1.0;
  float z = 1.0 - abs(at.x) - abs(at.y);
  return normalize(vec3(at - max(-z, 0.0) * (2.0 * step(0.0, at) - 1.0), z));
}
