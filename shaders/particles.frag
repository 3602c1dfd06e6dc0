flat in vec3 v_color;
flat in vec4 v_sphere;
flat in vec3 v_facing;
flat in float v_cover;
in vec3 v_ray;
out vec4 o_color;

#ifdef POINTS

// A few pixels wide: a soft disc, which does not shimmer as it moves.
void main() {
  float radius = v_sphere.w / (u_pixel * -v_sphere.z);
  vec2 at = (gl_PointCoord * 2.0 - 1.0) * vec2(1, -1) * (radius + 0.5);
  float cover = clamp(radius + 0.5 - length(at), 0.0, 1.0);
  if (cover < 0.05) discard;
  vec2 slope = at / (radius + 0.5) * smoothstep(0.8, 2.5, radius);
  o_color = vec4(lit(v_color, vec3(slope, sqrt(max(1.0 - dot(slope, slope), 0.0)))), cover * v_cover);
}

#else

struct Hit {
  float distance;
  float cover;
  vec3 normal;
};

// `axes` holds the ellipsoid's half axes as columns, which must be at right angles.
Hit hit_ellipsoid(vec3 ray, vec3 centre, mat3 axes) {
  mat3 to_unit = transpose(mat3(axes[0] / dot(axes[0], axes[0]), axes[1] / dot(axes[1], axes[1]),
                                axes[2] / dot(axes[2], axes[2])));
  float along = dot(centre, ray);  // start beside it, to keep the numbers small
  vec3 start = to_unit * (along * ray - centre);
  vec3 way = to_unit * ray;
  float nearest = -dot(start, way) / dot(way, way);
  float miss = length(start + nearest * way);
  float entry = nearest - sqrt(max(1.0 - miss * miss, 0.0) / dot(way, way));
  return Hit(along + entry, clamp((1.0 - miss) * length(axes[0]) / (u_pixel * along) + 0.5, 0.0, 1.0),
             normalize(transpose(to_unit) * (start + entry * way)));
}

void main() {
  vec3 ray = normalize(v_ray);
  float r = v_sphere.w;
  vec3 color = v_color;
  Hit hit;
  if (v_facing == vec3(0)) {
    hit = hit_ellipsoid(ray, v_sphere.xyz, mat3(r));
  } else {
    vec3 up = turn_to_view(vec3(0, 0, 1));
    hit = hit_ellipsoid(ray, v_sphere.xyz + 1.1 * r * up, mat3(0.72 * r * v_facing, 1.08 * r * cross(up, v_facing), 2.1 * r * up));
    Hit head = hit_ellipsoid(ray, v_sphere.xyz + r * (3.6 * up + 0.2 * v_facing), mat3(0.52 * r));
    if (head.cover > 0.0 && (head.distance < hit.distance || hit.cover < 0.5)) {
      float share = head.cover / max(head.cover, hit.cover);
      color = mix(color, vec3(1.0, 0.93, 0.85), 0.45 * share);
      hit = Hit(head.distance, max(head.cover, hit.cover), normalize(mix(hit.normal, head.normal, share)));
    }
  }
  if (hit.cover < 0.1) discard;
  vec4 clip = u_projection * vec4(hit.distance * ray, 1.0);
  gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
  o_color = vec4(lit(color, hit.normal), hit.cover * v_cover);
}

#endif
