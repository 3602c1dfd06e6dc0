// The built-in figures: what they wear, how they hold themselves, and the parts that they are made of.
//
// It is GLSL and C++ at once, so that exports get the very figures that are drawn. Whoever includes it defines
// `Posture`, and `put_part`, which takes a cone with round ends in m from the figure's place. Within this file,
// x points ahead and y to the left, and lengths are those of a person of 1.75 m.

// As FigureKind and Action.
const uint kSphere = 0u, kWater = 1u, kPerson = 2u, kChild = 3u, kElderly = 4u, kLuggage = 5u, kWheelchair = 6u;
const uint kSoldier = 7u, kArcher = 8u, kRider = 9u;
const uint kClimb = 1u, kSit = 2u, kStrike = 3u, kShoot = 4u, kFall = 5u;

const float kHalfTurn = 3.14159265f;
const vec3 kAhead = vec3(1, 0, 0);
const vec3 kLeft = vec3(0, 1, 0);
const vec3 kUp = vec3(0, 0, 1);
const vec3 kRound = vec3(0);

struct Limbs {
  vec3 hip;
  float lean;   // rad, forwards
  float twist;  // rad, of the shoulders
  vec3 left_hand;
  vec3 right_hand;
  vec4 left_foot;  // its ball, and its turn
  vec4 right_foot;
  vec3 weapon;  // the way that it points
  float draw;   // of a bow, from 0 to 1
  float down;   // from 0 upright to 1 on the ground
};

// The figure in hand.
Posture g_posture;
uint g_id;
mat3 g_turn;
vec3 g_shift;
vec3 g_shirt;
vec3 g_trousers;
vec3 g_skin;
vec3 g_hair;

// The figure's own number from 0 to 1, for each purpose.
float luck(uint purpose) {
  uint bits = g_id * 0x9E3779B9u + purpose * 0x85EBCA6Bu + 0x27D4EB2Fu;
  bits = (bits ^ bits >> 15u) * 0x2C1B3C6Du;
  bits = (bits ^ bits >> 12u) * 0x297A2D39u;
  return float(bits >> 8u) / 16777216.0f;
}

vec3 one_of(float share, vec3 a, vec3 b, vec3 c, vec3 d) {
  return share < 0.35f ? a : (share < 0.62f ? b : (share < 0.84f ? c : d));
}

vec3 turned(vec3 way, float angle) {
  return vec3(cos(angle) * way.x - sin(angle) * way.y, sin(angle) * way.x + cos(angle) * way.y, way.z);
}

bool is_armed() { return g_posture.kind >= kSoldier; }

// With `is_value`, the colour stands for a value, and covers more of the figure.
void dress(Posture posture, uint id, vec3 color, bool is_value) {
  g_posture = posture;
  g_id = id;
  float variety = is_value ? 0.0f : (is_armed() ? 0.5f : 1.0f);
  vec3 tinge = 0.09f * (vec3(luck(1u), luck(2u), luck(3u)) - 0.5f);
  g_shirt = clamp(mix(color * (1.0f - variety * 0.3f * luck(4u)), vec3(0.95f), variety * 0.25f * luck(5u) * luck(5u)) + variety * tinge, 0.0f, 1.0f);
  g_trousers = (0.8f + 0.4f * luck(6u)) * one_of(luck(7u), vec3(0.2f, 0.26f, 0.37f), vec3(0.19f, 0.19f, 0.21f), vec3(0.33f, 0.42f, 0.54f), vec3(0.56f, 0.5f, 0.4f));
  g_skin = mix(vec3(0.93f, 0.75f, 0.63f), vec3(0.42f, 0.27f, 0.19f), luck(8u) * luck(8u));
  g_hair = one_of(luck(9u), vec3(0.24f, 0.16f, 0.11f), vec3(0.11f, 0.1f, 0.1f), vec3(0.42f, 0.28f, 0.16f), vec3(0.72f, 0.59f, 0.36f));
  g_hair = posture.kind == kElderly ? vec3(0.76f) : g_hair;
  g_hair = is_armed() ? (posture.kind == kArcher ? 0.75f * g_shirt : mix(vec3(0.62f, 0.64f, 0.67f), g_shirt, 0.55f)) : g_hair;
  g_trousers = is_armed() ? (0.7f + 0.4f * luck(6u)) * vec3(0.38f, 0.3f, 0.23f) : g_trousers;
  g_trousers = is_value ? 0.7f * color : g_trousers;
  g_hair = is_value ? 0.85f * color : g_hair;
}

// Sets where the figure's own axes lie. One that is down lies on its back or its face, and a horse on its side.
void lay(float down) {
  bool rides = g_posture.kind == kRider || g_posture.kind == kWheelchair;
  float angle = down * 0.5f * kHalfTurn * (luck(10u) < 0.6f ? -1.0f : 1.0f);
  mat3 tip = rides ? mat3(kAhead, cos(angle) * kLeft + sin(angle) * kUp, cos(angle) * kUp - sin(angle) * kLeft)
                   : mat3(cos(angle) * kAhead - sin(angle) * kUp, kLeft, cos(angle) * kUp + sin(angle) * kAhead);
  float facing = g_posture.facing + down * 1.6f * (luck(11u) - 0.5f);
  g_turn = mat3(turned(kAhead, facing), turned(kLeft, facing), kUp) * tip;
  g_shift = mix(0.9f, rides ? 0.28f : 0.11f, 1.0f - cos(angle)) * kUp - g_turn * (0.9f * kUp);
}

// Along `flat_way` it is 1 + |flat_way|² times thinner.
void part(vec3 from, float from_radius, vec3 to, float to_radius, vec3 flat_way, vec3 color, uint material) {
  float size = g_posture.size;
  put_part(size * (g_turn * from + g_shift), size * from_radius, size * (g_turn * to + g_shift), size * to_radius,
           g_turn * flat_way, color, material);
}

void limb(vec3 from, float from_radius, vec3 to, float to_radius, vec3 color) {
  part(from, from_radius, to, to_radius, kRound, color, kMatte);
}

// The knee or the elbow between two ends, bent towards `hint`.
vec3 joint(vec3 from, vec3 to, float bone, vec3 hint) {
  vec3 half_way = 0.5f * (to - from);
  vec3 aside = hint - half_way * (dot(hint, half_way) / max(dot(half_way, half_way), 1e-6f));
  return from + half_way + aside * sqrt(max(bone * bone - dot(half_way, half_way), 0.0f) / max(dot(aside, aside), 1e-6f));
}

vec3 within(vec3 point, vec3 from, float reach) { return from + (point - from) * min(1.0f, reach / max(distance(point, from), 1e-6f)); }

vec4 own_foot(vec4 foot) { return vec4(turned(vec3(foot), -g_posture.facing) / g_posture.size, foot.w - g_posture.facing); }

// The heel comes up as the foot is left behind.
vec3 ankle_of(vec4 foot) {
  float pitch = 1.1f * smoothstep(0.05f, 0.5f, -foot.x);
  return vec3(foot) + turned(vec3(0.08f * sin(pitch) - 0.125f * cos(pitch), 0, 0.08f * cos(pitch) + 0.125f * sin(pitch)), foot.w);
}

float highest_hip(vec4 foot) {
  vec3 ankle = ankle_of(foot);
  return ankle.z + sqrt(max(0.72f - ankle.x * ankle.x - 0.5f * ankle.y * ankle.y, 0.4f)) + max(foot.z, 0.0f);
}

// Standing, walking and running all follow from where the feet are.
Limbs on_foot() {
  Limbs limbs;
  limbs.left_foot = own_foot(g_posture.left);
  limbs.right_foot = own_foot(g_posture.right);
  float running = g_posture.running;
  float swing = clamp(limbs.left_foot.x - limbs.right_foot.x, -0.9f, 0.9f);
  float hip = min(0.925f - 0.03f * running, min(highest_hip(limbs.left_foot), highest_hip(limbs.right_foot)));
  limbs.hip = vec3(0, clamp(0.25f * (limbs.right_foot.z - limbs.left_foot.z), -0.02f, 0.02f), max(hip, 0.72f));
  limbs.lean = 0.02f + min(0.035f * g_posture.speed, 0.22f) + (g_posture.kind == kElderly ? 0.2f : 0.06f * luck(12u));
  limbs.twist = 0.16f * swing;
  float arc = swing * mix(0.17f + 0.13f * luck(13u), 0.27f, running);
  float hang = hip + mix(-0.1f + 0.8f * arc * arc - 0.1f * abs(arc), 0.24f, running);
  limbs.left_hand = vec3(0.07f + 0.15f * running - arc, 0.245f - 0.04f * running, hang - 0.3f * running * arc);
  limbs.right_hand = vec3(0.07f + 0.15f * running + arc, -0.245f + 0.04f * running, hang + 0.3f * running * arc);
  // Some who stand about look at something in their hand.
  float idle = luck(14u) < 0.22f ? 1.0f - smoothstep(0.1f, 0.6f, g_posture.speed) : 0.0f;
  limbs.right_hand = mix(limbs.right_hand, vec3(0.27f, -0.07f, hip + 0.31f), idle);
  limbs.weapon = kUp;
  limbs.draw = 0.0f;
  limbs.down = 0.0f;
  if (g_posture.kind == kLuggage) {
    limbs.right_hand = vec3(-0.14f, -0.27f, hip - 0.04f);
  }
  return limbs;
}

Limbs seated(Limbs limbs) {
  limbs.hip = vec3(-0.12f, 0, 0.53f);
  limbs.lean = 0.22f * luck(12u) - 0.1f;
  limbs.twist = 0.0f;
  limbs.left_foot = vec4(0.42f, 0.12f, 0, 0.1f);
  limbs.right_foot = vec4(0.42f, -0.12f, 0, -0.1f);
  limbs.left_hand = vec3(0.17f, 0.12f, 0.64f);
  limbs.right_hand = vec3(0.17f, -0.12f, 0.64f);
  return limbs;
}

Limbs at_ease() {
  Limbs limbs = on_foot();
  if (g_posture.kind == kWheelchair) {
    float push = 0.13f * sin(2.0f * kHalfTurn * g_posture.cycle);
    limbs = seated(limbs);
    limbs.lean = 0.1f + 0.5f * push;
    limbs.left_foot.z = limbs.right_foot.z = 0.09f;
    limbs.left_hand = vec3(push - 0.05f, 0.3f, 0.62f);
    limbs.right_hand = vec3(push - 0.05f, -0.3f, 0.62f);
  }
  if (g_posture.kind == kRider) {
    limbs.hip = vec3(-0.05f, 0, 1.58f + 0.25f * min(max(limbs.left_foot.z, limbs.right_foot.z), 0.3f));
    limbs.twist = 0.0f;
    limbs.left_foot = vec4(0.2f, 0.36f, limbs.hip.z - 0.76f, 0.2f);
    limbs.right_foot = vec4(0.2f, -0.36f, limbs.hip.z - 0.76f, -0.2f);
  }
  if (is_armed()) {
    float charging = g_posture.kind == kArcher ? 0.0f : g_posture.running;
    limbs.left_hand = limbs.hip + (g_posture.kind == kArcher ? vec3(0.15f, 0.27f, 0.0f) : vec3(0.27f, 0.15f, 0.2f));
    limbs.right_hand = g_posture.kind == kArcher ? limbs.right_hand : limbs.hip + vec3(0.2f, -0.26f, 0.17f);
    limbs.weapon = mix(vec3(0.16f * luck(15u), 0.12f * luck(16u) - 0.08f, 1), vec3(1, 0.04f, 0.25f * luck(15u)), charging);
  }
  return limbs;
}

// So many seconds into an action.
Limbs acting(Limbs limbs, uint action, float seconds) {
  if (action == kClimb) {
    limbs.lean += 0.1f;
  }
  if (action == kSit && g_posture.kind != kRider) {
    limbs = seated(limbs);
  }
  if (action == kStrike) {
    float beat = fract(seconds + luck(18u));
    float thrust = smoothstep(0.35f, 0.52f, beat) - smoothstep(0.6f, 1.0f, beat);
    limbs.hip += vec3(0.06f * thrust, 0, -0.06f);
    limbs.lean = 0.08f + 0.25f * thrust;
    limbs.twist = 0.9f * thrust - 0.55f;
    limbs.right_hand = limbs.hip + mix(vec3(-0.2f, -0.3f, 0.62f), vec3(0.62f, -0.14f, 0.45f), thrust);
    limbs.left_hand = limbs.hip + vec3(0.38f - 0.12f * thrust, 0.1f + 0.12f * thrust, 0.3f);
    limbs.weapon = g_posture.kind == kArcher ? kUp : vec3(1, 0.1f, g_posture.kind == kRider ? -0.5f : -0.12f);
  }
  if (action == kShoot) {
    limbs.draw = smoothstep(0.2f, 1.0f, seconds);
    limbs.lean = -0.12f;
    limbs.twist = -1.1f;
    limbs.left_hand = limbs.hip + vec3(0.57f, 0.04f, 0.77f);
    limbs.right_hand = limbs.hip + mix(vec3(0.38f, -0.02f, 0.69f), vec3(-0.03f, -0.1f, 0.56f), limbs.draw);
    limbs.weapon = vec3(-0.38f, -0.1f, 1);
  }
  if (action == kFall) {
    float share = min(seconds / 0.75f, 1.0f);
    float slack = smoothstep(0.0f, 0.7f, share);
    limbs.down = share * share;
    limbs.lean *= 1.0f - slack;
    limbs.twist *= 1.0f - slack;
    limbs.hip.z = g_posture.kind == kRider || g_posture.kind == kWheelchair ? limbs.hip.z : mix(limbs.hip.z, 0.9f, slack);
    limbs.left_foot = mix(limbs.left_foot, vec4(limbs.hip + vec3(0.1f, 0.1f + 0.25f * luck(19u), -0.87f), 0.5f), slack);
    limbs.right_foot = mix(limbs.right_foot, vec4(limbs.hip + vec3(0.1f, -0.1f - 0.25f * luck(20u), -0.87f), -0.5f), slack);
    limbs.left_hand = mix(limbs.left_hand, limbs.hip + vec3(0, 0.5f, 0.9f * luck(21u)), slack);
    limbs.right_hand = mix(limbs.right_hand, limbs.hip + vec3(0, -0.5f, 0.9f * luck(22u)), slack);
    limbs.weapon = mix(limbs.weapon, vec3(0, -0.5f * luck(23u), 1), slack);
  }
  return limbs;
}

// How far the present action has taken over from the one before.
float action_share() { return smoothstep(0.0f, g_posture.earlier == kFall ? 0.7f : 0.3f, g_posture.acting); }

Limbs blended() {
  Limbs plain = at_ease();
  Limbs a = acting(plain, g_posture.earlier, g_posture.acted + g_posture.acting);
  Limbs b = acting(plain, g_posture.action, g_posture.acting);
  float t = action_share();
  return Limbs(mix(a.hip, b.hip, t), mix(a.lean, b.lean, t), mix(a.twist, b.twist, t), mix(a.left_hand, b.left_hand, t),
               mix(a.right_hand, b.right_hand, t), mix(a.left_foot, b.left_foot, t), mix(a.right_foot, b.right_foot, t),
               normalize(mix(a.weapon, b.weapon, t)), mix(a.draw, b.draw, t), mix(a.down, b.down, t));
}

void draw_leg(vec3 hip, vec4 foot, float build) {
  vec3 ankle = within(ankle_of(foot), hip, 0.93f);
  vec3 ball = vec3(foot) + ankle - ankle_of(foot);
  vec3 knee = joint(hip, ankle, 0.425f, turned(kAhead, 0.5f * sin(foot.w)) + (g_posture.kind == kRider ? 5.0f * hip.y * kLeft : 0.2f * kUp));
  bool is_bare = !is_armed() && luck(24u) < 0.18f;
  limb(hip, 0.088f * build, knee, 0.058f, g_trousers);
  limb(knee, 0.054f, ankle, is_bare ? 0.034f : 0.043f, is_bare ? g_skin : g_trousers);
  limb(ball + 0.033f * kUp, 0.036f, ankle - 0.033f * kUp + 0.12f * (ankle - ball), 0.046f, luck(25u) < 0.3f && !is_armed() ? vec3(0.88f) : vec3(0.15f, 0.13f, 0.12f));
}

// Returns where the hand has got to.
vec3 draw_arm(vec3 shoulder, vec3 hand, float side, float build) {
  hand = within(hand, shoulder, 0.585f);
  vec3 elbow = joint(shoulder, hand, 0.295f, vec3(-1, 0.45f * side, -0.5f));
  vec3 wrist = mix(elbow, hand, 0.8f);
  limb(shoulder, 0.054f * build, elbow, 0.042f, g_shirt);
  limb(elbow, 0.039f, wrist, 0.03f, luck(26u) < 0.4f ? g_skin : g_shirt);
  limb(mix(elbow, hand, 0.88f), 0.032f, mix(elbow, hand, 1.04f), 0.028f, g_skin);
  return hand;
}

void draw_head(vec3 neck, vec3 spine, float turn, bool is_woman) {
  float size = g_posture.kind == kChild ? 1.22f : 1.0f;
  vec3 ahead = turned(kAhead, turn);
  vec3 head = neck + size * (0.08f * spine + 0.085f * kUp + 0.01f * ahead);
  limb(neck, 0.05f, head - 0.06f * kUp, 0.043f, g_skin);
  part(head, 0.094f * size, head + size * (0.03f * ahead - 0.066f * kUp), 0.058f * size, 0.38f * cross(kUp, ahead), g_skin, kMatte);
  limb(head + size * (0.085f * ahead - 0.012f * kUp), 0.009f, head + size * (0.097f * ahead - 0.04f * kUp), 0.013f, g_skin);
  for (int eye = -1; eye <= 1; eye += 2) {
    vec3 at = head + size * (0.08f * ahead + 0.031f * float(eye) * cross(kUp, ahead) - 0.01f * kUp);
    limb(at, 0.0085f * size, at + 0.002f * kUp, 0.0085f * size, vec3(0.14f, 0.11f, 0.1f));
  }
  float hang = is_woman && luck(27u) < 0.75f ? 0.07f + 0.13f * luck(28u) : 0.035f;
  part(head + size * (0.022f * kUp - 0.017f * ahead), 0.095f * size, head - size * (hang * kUp + (0.025f + 0.2f * hang) * ahead),
       0.07f * size, 0.3f * cross(kUp, ahead), g_hair, is_armed() && g_posture.kind != kArcher ? kMetal : kMatte);
}

// A horse trots, so each of the gait's two feet stands for a diagonal pair of hooves.
void draw_horse(float saddle, float down) {
  vec3 coat = one_of(luck(29u), vec3(0.42f, 0.26f, 0.15f), vec3(0.25f, 0.17f, 0.12f), vec3(0.15f, 0.14f, 0.14f), vec3(0.8f, 0.78f, 0.74f));
  float back = saddle - 0.4f;
  vec3 poll = vec3(1.0f + 0.12f * g_posture.running, 0, back + 0.64f - 0.14f * g_posture.running);
  part(vec3(-0.48f, 0, back), 0.33f, vec3(0.4f, 0, back - 0.02f), 0.32f, 0.45f * kLeft, coat, kGloss);
  part(vec3(-0.2f, 0, back + 0.03f), 0.335f, vec3(0.12f, 0, back + 0.02f), 0.335f, 0.33f * kLeft, g_shirt, kMatte);
  part(vec3(0.56f, 0, back + 0.1f), 0.23f, poll, 0.11f, 0.6f * kLeft, coat, kGloss);
  part(vec3(0.46f, 0, back + 0.26f), 0.13f, poll + vec3(-0.05f, 0, 0.06f), 0.08f, 1.5f * kLeft, 0.4f * coat, kMatte);
  part(poll + 0.03f * kAhead, 0.115f, poll + vec3(0.33f, 0, -0.27f), 0.065f, 0.45f * kLeft, coat, kGloss);
  limb(vec3(-0.8f, 0, back + 0.16f), 0.04f, vec3(-0.98f - 0.3f * g_posture.running, 0, back - 0.4f + 0.3f * g_posture.running), 0.075f, 0.4f * coat);
  for (int leg = 0; leg < 4; ++leg) {
    vec4 foot = own_foot(leg < 2 ? g_posture.left : g_posture.right);
    float fore = leg % 2 == 0 ? 1.0f : -1.0f;
    float side = leg < 2 ? 1.0f : -1.0f;
    vec3 top = vec3(0.5f * fore, 0.14f * side * fore, back - 0.12f);
    vec3 hoof = vec3(foot) + turned(vec3(0.5f * fore - 0.1f, 0.14f * side * (fore - 1.0f), 0.05f), foot.w);
    hoof = within(mix(hoof, top - 0.95f * kUp, down), top, 1.2f);
    vec3 knee = joint(top, hoof, 0.515f, fore * kAhead);
    limb(top, fore > 0.0f ? 0.105f : 0.15f, knee, 0.052f, coat);
    limb(knee, 0.042f, hoof, 0.048f, 0.6f * coat);
  }
}

void draw_wheelchair() {
  vec3 frame = vec3(0.16f, 0.17f, 0.19f);
  part(vec3(-0.13f, 0.3f, 0.3f), 0.3f, vec3(-0.129f, 0.3f, 0.3f), 0.3f, 3.5f * kLeft, frame, kGloss);
  part(vec3(-0.13f, -0.3f, 0.3f), 0.3f, vec3(-0.129f, -0.3f, 0.3f), 0.3f, 3.5f * kLeft, frame, kGloss);
  part(vec3(-0.12f, 0, 0.43f), 0.25f, vec3(0.04f, 0, 0.43f), 0.25f, 2.6f * kUp, frame, kMatte);
  part(vec3(-0.27f, 0, 0.6f), 0.23f, vec3(-0.3f, 0, 0.76f), 0.23f, 2.6f * kAhead, frame, kMatte);
  limb(vec3(0.2f, 0.22f, 0.42f), 0.014f, vec3(0.34f, 0.2f, 0.04f), 0.035f, vec3(0.6f));
  limb(vec3(0.2f, -0.22f, 0.42f), 0.014f, vec3(0.34f, -0.2f, 0.04f), 0.035f, vec3(0.6f));
}

void draw_gear(Limbs limbs, vec3 left_hand, vec3 right_hand) {
  vec3 wood = vec3(0.5f, 0.36f, 0.22f);
  if (g_posture.kind == kArcher) {
    vec3 back = cross(limbs.weapon, kLeft) * (0.16f + 0.12f * limbs.draw);
    vec3 top = left_hand + 0.72f * limbs.weapon + back;
    vec3 bottom = left_hand - 0.72f * limbs.weapon + back;
    vec3 nock = mix(left_hand + back, right_hand, smoothstep(0.0f, 0.2f, limbs.draw));
    limb(top, 0.008f, left_hand + 0.3f * limbs.weapon, 0.015f, wood);
    limb(left_hand + 0.3f * limbs.weapon, 0.016f, left_hand - 0.3f * limbs.weapon, 0.016f, wood);
    limb(bottom, 0.008f, left_hand - 0.3f * limbs.weapon, 0.015f, wood);
    limb(top, 0.003f, nock, 0.003f, vec3(0.85f));
    limb(bottom, 0.003f, nock, 0.003f, vec3(0.85f));
  } else if (is_armed()) {
    float reach = g_posture.kind == kRider ? 2.1f : 1.15f;
    vec3 front = normalize(mix(vec3(1, 0.5f, 0), kAhead, limbs.down));
    limb(right_hand - 0.8f * limbs.weapon, 0.015f, right_hand + reach * limbs.weapon, 0.014f, wood);
    part(right_hand + reach * limbs.weapon, 0.027f, right_hand + (reach + 0.22f) * limbs.weapon, 0.003f, kRound, vec3(0.8f), kMetal);
    part(left_hand + 0.05f * front + 0.06f * kUp, 0.27f, left_hand + 0.05f * front - 0.14f * kUp, 0.23f, 2.6f * front, g_shirt, kGloss);
  } else if (g_posture.kind == kLuggage) {
    limb(right_hand, 0.012f, vec3(-0.38f, -0.29f, 0.5f), 0.012f, vec3(0.5f));
    part(vec3(-0.43f, -0.29f, 0.42f), 0.2f, vec3(-0.56f, -0.29f, 0.17f), 0.2f, vec3(0.8f, 0, -0.4f), mix(g_trousers, g_shirt, 0.5f * luck(30u)), kGloss);
  }
}

// At most 40 parts.
void draw_figure() {
  Limbs limbs = blended();
  lay(limbs.down);
  bool is_woman = !is_armed() && luck(31u) < 0.5f;
  float build = (is_woman ? 0.88f : 0.95f) + 0.25f * luck(32u) * luck(32u);
  vec3 spine = sin(limbs.lean) * kAhead + cos(limbs.lean) * kUp;
  vec3 across = turned(kLeft, limbs.twist);
  vec3 front = cross(across, spine);
  vec3 neck = limbs.hip + 0.535f * spine;
  vec3 span = (is_woman ? 0.158f : 0.18f) * across;
  vec3 shoulders = limbs.hip + 0.475f * spine;

  draw_leg(limbs.hip + 0.082f * kLeft, limbs.left_foot, build);
  draw_leg(limbs.hip - 0.082f * kLeft, limbs.right_foot, build);
  bool has_coat = is_armed() || luck(33u) < 0.2f;
  part(limbs.hip + 0.06f * spine, 0.162f * build, limbs.hip - (has_coat ? 0.02f : 0.0f) * kUp, (has_coat ? 0.182f : 0.162f) * build,
       0.66f * kAhead, has_coat ? 0.92f * g_shirt : g_trousers, kMatte);
  part(limbs.hip + 0.15f * spine, 0.163f * build, limbs.hip + 0.365f * spine, 0.178f * build, (0.86f - 0.2f * build) * front, g_shirt, kMatte);
  limb(shoulders + 0.85f * span, 0.057f * build, shoulders - 0.85f * span, 0.057f * build, g_shirt);
  vec3 left_hand = draw_arm(shoulders + span - 0.012f * spine, limbs.left_hand, 1.0f, build);
  vec3 right_hand = draw_arm(shoulders - span - 0.012f * spine, limbs.right_hand, -1.0f, build);
  draw_head(neck, spine, 0.15f * limbs.twist + (is_armed() ? 0.3f : 0.7f) * (luck(34u) - 0.5f), is_woman);
  if (g_posture.kind <= kChild && luck(35u) < 0.2f) {
    part(limbs.hip + 0.36f * spine - 0.15f * front, 0.12f, limbs.hip + 0.22f * spine - 0.16f * front, 0.14f, 0.75f * front, 0.6f * mix(g_trousers, g_shirt, luck(30u)), kMatte);
  }
  if (g_posture.kind == kRider) {
    draw_horse(min(limbs.hip.z, 1.62f), limbs.down);
  }
  if (g_posture.kind == kWheelchair) {
    draw_wheelchair();
  }
  draw_gear(limbs, left_hand, right_hand);
}

// The same from afar, in at most five parts.
void draw_distant_figure() {
  float falling = min(g_posture.acting / 0.75f, 1.0f);
  lay(g_posture.action == kFall ? falling * falling : (g_posture.earlier == kFall ? 1.0f - action_share() : 0.0f));
  float hip = g_posture.kind == kRider ? 1.58f : (g_posture.kind == kWheelchair || g_posture.action == kSit ? 0.53f : 0.92f);
  if (g_posture.kind == kRider) {
    vec3 coat = one_of(luck(29u), vec3(0.42f, 0.26f, 0.15f), vec3(0.25f, 0.17f, 0.12f), vec3(0.15f, 0.14f, 0.14f), vec3(0.8f, 0.78f, 0.74f));
    part(vec3(-0.48f, 0, 1.1f), 0.38f, vec3(0.8f, 0, 1.35f), 0.27f, 0.6f * kLeft, coat, kMatte);
  }
  part(vec3(0, 0, hip - 0.05f), 0.165f, vec3(0.03f, 0, 0.1f), 0.12f, 0.45f * kAhead, g_trousers, kMatte);
  part(vec3(0.02f, 0, hip + 0.17f), 0.205f, vec3(0.03f, 0, hip + 0.34f), 0.22f, 0.75f * kAhead, g_shirt, kMatte);
  limb(vec3(0.06f, 0, hip + 0.65f), 0.075f, vec3(0.05f, 0, hip + 0.705f), 0.088f, mix(g_hair, g_skin, 0.3f));
  if (g_posture.kind == kSoldier) {
    part(vec3(0.31f, 0.17f, hip + 0.26f), 0.27f, vec3(0.31f, 0.17f, hip + 0.06f), 0.23f, vec3(2.3f, 1.2f, 0), g_shirt, kMatte);
  }
}
