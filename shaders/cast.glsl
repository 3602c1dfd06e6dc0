// One particle of the lit view: what it is drawn as, and in how much detail.
#include "parts.glsl"
struct Sprite {
  vec4 sphere;
  float value;
  uint facing;
  uint tag;
  uint id;
};
struct PackedPosture {
  vec4 left;
  vec4 right;
  vec4 motion;
  vec2 times;
  uint codes;
  float running;
};
struct Posture {
  vec4 left, right;
  float facing, speed, cycle, size, acting, acted;
  uint kind, action, earlier;
  float running;
};
layout(std430, binding = 0) readonly buffer Sprites { Sprite sprites[]; };
layout(std430, binding = 1) readonly buffer Postures { PackedPosture postures[]; };
uniform sampler2D u_roles;  // for each crowd: its kind, its rig or -1, its tint, and the radius of its water

Sprite g_sprite;
vec3 g_place;
uint g_marks = 0u;

void put_part(vec3 from, float from_radius, vec3 to, float to_radius, vec3 flat_way, vec3 color, uint material) {
  parts[append(kParts, 1u, 1024u)] =
      Part(vec4(g_place + mat3(u_view) * from, from_radius * u_unit), vec4(g_place + mat3(u_view) * to, to_radius * u_unit),
           turn_to_view(flat_way), packUnorm4x8(vec4(color, 0.0)) | material << 24 | g_marks);
}

#include "figure.glsl"

vec4 role() { return texelFetch(u_roles, ivec2(g_sprite.tag & 0xFFFu, 0), 0); }
bool is_figure() { return role().x >= float(kPerson); }
vec4 own_color() { return particle_color(g_sprite.tag & ~(u_scale_top == 0.0 && is_figure() ? kFleeing : 0u), g_sprite.value); }

void take(uint index) {
  g_sprite = sprites[index];
  g_id = g_sprite.id;
  g_place = to_view(placed(g_sprite.sphere.xyz) + vec3(0, 0, u_flat_world && !is_figure() ? g_sprite.sphere.w : 0.0));
  if (is_figure()) {
    PackedPosture own = postures[index];
    dress(Posture(own.left, own.right, own.motion.x, own.motion.y, own.motion.z, own.motion.w, own.times.x, own.times.y,
                  own.codes & 255u, own.codes >> 8 & 255u, own.codes >> 16 & 255u, own.running),
          g_sprite.id, own_color().rgb, u_scale_top != 0.0);
  }
}

// In samples, of a figure's height or of what would be as easy to see. Each has its own measure, so that they
// change their detail one by one, and no line runs through a crowd.
float apparent_size() {
  float size = is_figure() ? 1.75 * g_posture.size : 6.0 * g_sprite.sphere.w;
  return size * u_unit / (u_pixel * max(length(g_place), 1e-12)) * (0.75 + 0.6 * luck(0u));
}
const float kLeastSolid = 4.5;   // below this it is a splat
float least_posed() { return role().y >= 0.0 ? 30.0 : 18.0; }
const float kLeastOwnShadow = 130.0;  // below this, a rig has the shadow of a distant figure
