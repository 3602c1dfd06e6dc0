// Runs over sprites. It makes the parts of spheres and of distant figures, and lists the near ones for
// pose.comp. WATER makes the drops of water instead, and RIG lists the figures of one glTF file.
layout(local_size_x = 64) in;
#include "cast.glsl"
#include "sun.glsl"
uniform int u_count;

bool matters() {
  // The farthest part of a figure is the lance of a fallen rider.
  float reach = (is_figure() ? 5.0 * g_posture.size : max(g_sprite.sphere.w, role().w)) * u_unit;
  vec2 lit_at = (u_to_sun * vec4(g_place, 1.0)).xy;
  bool may_show = all(lessThan(outside(g_place, reach), vec4(0)));
  for (int cascade = 0; cascade < u_cascade_count; ++cascade) {
    vec2 low = u_cascades[cascade].xy;
    may_show = may_show || distance(lit_at, clamp(lit_at, low, low + float(u_cascade_size) * u_cascades[cascade].z)) < reach;
  }
  return may_show && own_color().a > 0.0 && is_shown(g_sprite.sphere.z);
}

#ifdef RIG
struct Instance {
  vec4 place;  // and facing
  vec4 color;  // and size
  vec4 rows;   // of the poses that are blended
  vec4 weights;
};
layout(std430, binding = 5) writeonly buffer Instances { Instance instances[]; };
uniform int u_rig;
uniform int u_room;  // for the instances of each level of detail
uniform float u_seconds[8];
uniform float u_height;
uniform float u_time;

// As Rig::Role. Each has 65 rows of poses.
float row_of(uint clip, float share) { return 65.0 * float(clip) + 64.0 * share + 0.5; }
float row_of_action(uint action, float seconds) {
  float share = seconds / u_seconds[2u + action];
  return row_of(2u + action, action == kClimb ? g_posture.cycle : (action == kFall || action == kShoot ? min(share, 1.0) : fract(share + luck(18u))));
}

void list_instance() {
  Posture own = g_posture;
  bool sits = own.kind == kWheelchair;
  uint action = sits && own.action != kFall ? kSit : own.action;
  uint earlier = sits && own.earlier != kFall ? kSit : own.earlier;
  float walking = min(own.speed / own.size / 0.6, 1.0);
  vec2 acts = vec2(earlier != 0u ? 1.0 - action_share() : 0.0, action != 0u ? action_share() : 0.0);
  acts *= mix(vec2(1), vec2(walking), equal(uvec2(earlier, action), uvec2(kClimb)));
  float other = own.running > 0.0 ? own.running : 1.0 - walking;
  vec4 rows = vec4(row_of(1u, own.cycle), own.running > 0.0 ? row_of(2u, own.cycle) : row_of(0u, fract(u_time / u_seconds[0] + luck(17u))),
                   row_of_action(earlier, own.acted + own.acting), row_of_action(action, own.acting));
  float size = apparent_size();
  int level = size > 400.0 ? 0 : (size >= kLeastOwnShadow ? 1 : (size > 60.0 ? 2 : 3));
  vec4 weights = vec4(vec2(1.0 - other, other) * (1.0 - acts.x - acts.y), acts);
  // From afar, the pose that counts most will do.
  if (level >= 2) weights = step(max(max(weights.x, weights.y), max(weights.z, weights.w)), weights);
  instances[level * u_room + int(atomicAdd(lengths[level], 1u))] =
      Instance(vec4(placed(g_sprite.sphere.xyz), own.facing), vec4(g_shirt, 1.75 * own.size / u_height), rows, weights / dot(weights, vec4(1)));
}
#endif

void main() {
  if (gl_GlobalInvocationID.x >= uint(u_count)) return;
  take(gl_GlobalInvocationID.x);
  bool is_water = role().x == float(kWater);
  if (!matters()) return;
#if defined(WATER)
  if (is_water) put_part(vec3(0), role().w, vec3(0), role().w, kRound, own_color().rgb, 0u);
#elif defined(RIG)
  if (is_figure() && role().y == float(u_rig) && apparent_size() >= least_posed()) list_instance();
#else
  g_marks = apparent_size() < kLeastSolid ? kShadowOnly : 0u;
  if (!is_figure()) {
    if (!is_water) put_part(vec3(0), g_sprite.sphere.w, vec3(0), g_sprite.sphere.w, kRound, own_color().rgb, kGloss);
  } else if (apparent_size() < (role().y >= 0.0 ? kLeastOwnShadow : least_posed())) {
    if (role().y >= 0.0) g_trousers = g_hair = g_skin = g_shirt;
    if (apparent_size() >= least_posed()) g_marks = kShadowOnly;
    draw_distant_figure();
  } else if (role().y < 0.0) {
    items[append(kPosed, 1u, 256u)].x = gl_GlobalInvocationID.x;
  }
#endif
}
