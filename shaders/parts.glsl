// The lists that the lit view's compute shaders hand on. A part is a cone with round ends, in view space.
struct Part {
  vec4 from;  // and radius
  vec4 to;
  vec3 flat_way;
  uint paint;  // a colour, and above it a material
};
const uint kShadowOnly = 1u << 28;

// Each list has the groups of an indirect dispatch, and then its length.
const int kPosed = 0, kParts = 4, kJobs = 8, kShadowJobs = 12;
layout(std430, binding = 2) buffer Lengths { uint lengths[]; };
layout(std430, binding = 3) buffer Parts { Part parts[]; };
layout(std430, binding = 4) buffer Items { uvec2 items[]; };  // the figures to pose, and later the jobs
uniform vec4 u_size;  // samples

// Returns the first of so many new places in a list. A row of groups works through `row` of them.
uint append(int list, uint count, uint row) {
  uint first = atomicAdd(lengths[list + 3], count);
  uint rows = (first + count + row - 1u) / row;
  if (rows > (first + row - 1u) / row) atomicMax(lengths[list + 1], min(rows, 32768u));
  return first;
}

uint own_item() { return gl_GlobalInvocationID.x + gl_GlobalInvocationID.y * gl_NumWorkGroups.x * 64u; }

// How far outside each side of the picture a sphere lies.
vec4 outside(vec3 centre, float radius) {
  vec2 slope = 0.5 * u_pixel * u_size.xy;
  return (vec4(centre.xy, -centre.xy) + slope.xyxy * centre.z) * inversesqrt(1.0 + slope * slope).xyxy - radius;
}
