// Put before every shader. "View space" is the eye's, in units of the world's half diagonal.
uniform mat4 u_view;        // metres from the world's centre to view space
uniform mat4 u_projection;
uniform float u_unit;       // view-space length of a metre
uniform float u_pixel;      // view-space size of a pixel at distance 1

uniform vec4 u_storeys;     // by how much a building's heights are stretched, and the lowest and highest shown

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
  float diffuse = 0.3 + 0.12 * normal.y + 0.8 * max(dot(normal, kLight), 0.0);
  float gloss = 0.1 * pow(max(dot(normal, normalize(kLight + vec3(0, 0, 1))), 0.0), 40.0);
  return encoded(linear(srgb) * diffuse + gloss);
}
