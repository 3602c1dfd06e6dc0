// One particle, as a point (POINTS) or as a quad around a sphere or a standing figure.
layout(location = 0) in vec4 a_sphere;  // centre and radius
layout(location = 1) in float a_value;
layout(location = 2) in vec2 a_facing;
layout(location = 3) in uint a_tag;

flat out vec3 v_color;
flat out vec4 v_sphere;       // in view space
flat out vec3 v_facing;       // zero for a sphere
flat out float v_cover;       // below 1 where a small particle is drawn larger than it is
out vec3 v_ray;

const float kFigureHeight = 5.2;  // radii

void main() {
  vec4 color = particle_color(a_tag, a_value);
  bool dead = (a_tag & kDead) != 0u;
  v_color = color.rgb;

  // In a flat world the living stand on the ground and the dead lie half in it.
  vec3 centre = to_view(placed(a_sphere.xyz) + vec3(0, 0, u_flat_world && !dead ? a_sphere.w : 0.0));
  float pixel = u_pixel * -centre.z;
  float radius = a_sphere.w * u_unit;
  float drawn = max(radius, 1.1 * pixel);
  v_cover = max(radius / drawn, 0.7);
  v_sphere = vec4(centre, drawn);
  v_facing = vec3(0);

#ifdef POINTS
  v_ray = centre;
  gl_PointSize = 2.0 * drawn / pixel + 1.0;
#else
  vec3 top = centre;
  if (!dead && a_facing != vec2(0) && radius > 2.5 * pixel) {
    v_facing = turn_to_view(vec3(normalize(a_facing), 0));
    top += turn_to_view(vec3(0, 0, (kFigureHeight - 1.5) * radius));
  }
  // Bounds of both ends on the plane at distance 1.
  vec2 low = centre.xy / -centre.z;
  vec2 high = top.xy / -top.z;
  float margin = 1.3 * drawn / -max(centre.z, top.z) + u_pixel;
  vec2 corner = mix(min(low, high) - margin, max(low, high) + margin, vec2(gl_VertexID & 1, gl_VertexID >> 1));
  v_ray = vec3(corner, -1.0) * -centre.z;
#endif
  gl_Position = color.a > 0.0 && is_shown(a_sphere.z) ? u_projection * vec4(v_ray, 1.0) : vec4(2, 2, 2, 1);
}
