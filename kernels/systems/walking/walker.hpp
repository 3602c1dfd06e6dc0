// What the walking passes keep: each person's journey, and the legs of the routes.
#pragma once

#include "kernels/core/random.hpp"

namespace throng {

/// One part of a route: the way to a goal, and the wait there.
struct Leg {
  static constexpr uint32_t kMost = 127;
  static constexpr uint32_t kMostZones = 255;
  uint32_t first_choice;  ///< in SimParams::choices, which holds the first field of each family
  uint16_t choice_count;  ///< a family for each class of body and each option; 0 for a leg along `direction`
  uint8_t bodies;         ///< the classes of body
  bool weighs_queues;
  Vec2 direction;
  Distribution wait;  ///< s, on arrival
};

/// Which field a walker follows. A family of fields leads bodies of one width to one goal: first the shortest
/// way, then, if any door is shut, the way through such doors, and then the approaches.
struct Choice {
  static constexpr uint32_t kMostFields = 0x7FFF;  ///< in a family
  static constexpr uint32_t kMostFamilies = 256;   ///< for a leg
  static constexpr uint32_t kMostSizes = 8;        ///< the classes of body in a crowd without a mix
  static constexpr uint32_t kMostBodies = 16;
  static constexpr uint32_t kThroughShutDoors = 1;
  uint32_t family;
  uint32_t offset;

  [[nodiscard]] THRONG_HD Choice shortest() const { return {family, 0}; }
  [[nodiscard]] THRONG_HD Choice with_offset(uint32_t other) const { return {family, other}; }
};

/// One person's journey. It is all zero for someone who has just appeared.
struct alignas(16) Walker {
  static constexpr float kUnits = 4096;
  uint16_t speed_units;
  std::int16_t swerve_units;  ///< before the first leg, the offset of its choice
  uint8_t stage;              ///< 2k: waiting before leg k; 2k + 1: on leg k
  uint8_t family;
  uint16_t idle;    ///< route updates since it last got anywhere
  uint32_t waited;  ///< steps; on a leg, the offset of its choice
  float best;       ///< m; the least remaining way so far, or 0 if not yet known

  /// m/s, with nobody ahead.
  [[nodiscard]] THRONG_HD float speed() const { return static_cast<float>(speed_units) / kUnits; }
  /// The tangent of the angle by which it keeps left of the shortest way.
  [[nodiscard]] THRONG_HD float swerve() const { return static_cast<float>(swerve_units) / kUnits; }
  THRONG_HD void set_speed(float value) { speed_units = static_cast<uint16_t>(std::lround(value * kUnits)); }
  THRONG_HD void set_swerve(float value) {
    swerve_units = static_cast<std::int16_t>(bounded(value, -4, 4) * kUnits);
  }
  [[nodiscard]] THRONG_HD bool waiting() const { return stage % 2 == 0; }
  [[nodiscard]] THRONG_HD uint32_t leg() const { return stage / 2U; }

  [[nodiscard]] THRONG_HD Choice choice() const {
    return {family, waiting() ? (stage == 0 ? static_cast<uint16_t>(swerve_units) : 0U) : waited};
  }
  THRONG_HD void set_choice(Choice choice) {
    family = static_cast<uint8_t>(choice.family);
    swerve_units = stage == 0 ? static_cast<std::int16_t>(choice.offset) : swerve_units;
    waited = waiting() ? waited : choice.offset;
  }
  /// Turns to another field, on which its progress starts afresh.
  THRONG_HD void follow(Choice other) {
    set_choice(other);
    best = 0;
    idle = 0;
  }

  /// Starts that leg afresh, or with kNone stands as at the start.
  THRONG_HD void turn_to(uint32_t leg) {
    *this = {speed_units, 0, static_cast<uint8_t>(leg == kNone ? 0 : 2 * leg + 1), 0, 0, 0, 0};
  }

  /// Someone who has left and is past the exit is at stage 0, with the metres walked since in `best`.
  THRONG_HD void pass_exit() { *this = {speed_units, 0, 0, 0, 0, 0, 0}; }
  [[nodiscard]] THRONG_HD bool is_past_exit() const { return stage == 0; }
};

/// What a walker has decided, which holds until its next decision. It is zero before the first.
struct alignas(4) Drive {
  // Each component is stored as its signed square root, so that a slow walker's is finely resolved.
  static constexpr float kUnits = 6000;  ///< to the root of a m/s
  static constexpr float kFastest = 29;  ///< m/s
  static constexpr int kRest = 0x8000;
  uint16_t x, y;

  template <class Real>
  THRONG_HD static auto units_of(Real speed) {
    using std::copysign, std::fabs, std::sqrt;
    const Real root = copysign(sqrt(lesser(fabs(speed), kFastest)), speed);
    return kRest + floor_of(root * kUnits + 0.5F);
  }
  /// From the units less kRest.
  template <class Real>
  THRONG_HD static Real speed_of(Real root) {
    using std::fabs;
    return root * fabs(root) * (1 / (kUnits * kUnits));
  }

  THRONG_HD static Drive towards(Vec2 velocity) {
    return {static_cast<uint16_t>(units_of(velocity.x)), static_cast<uint16_t>(units_of(velocity.y))};
  }
  /// Of someone who is removed at the next sort.
  THRONG_HD static Drive leaving() { return {0, 1}; }

  [[nodiscard]] THRONG_HD bool has_velocity() const { return x != 0; }
  [[nodiscard]] THRONG_HD bool leaves() const { return x == 0 && y != 0; }
  /// m/s; the velocity that it wants.
  [[nodiscard]] THRONG_HD Vec2 velocity() const {
    const Vec2 roots(x - kRest, y - kRest);
    return {speed_of(roots.x), speed_of(roots.y)};
  }
};

/// How fast the ways round a walker have lately been closing in on each other, and whether on a gap for one.
struct Convergence {
  static constexpr float kUnits = 0x4000;  ///< to the 1/m
  static constexpr uint32_t kValue = 0x3FFF;
  static constexpr uint32_t kNarrowness = 0x4000;  ///< a third of the most
  uint16_t units;

  [[nodiscard]] THRONG_HD float get() const { return static_cast<float>(units & kValue) * (1 / kUnits); }
  /// Of the narrowest gap just ahead, from 0 to 1.
  [[nodiscard]] THRONG_HD float narrowness() const {
    return static_cast<float>(units & ~kValue) * (1.0F / (3 * kNarrowness));
  }
  THRONG_HD void set_narrowness(float share) {
    units = static_cast<uint16_t>((units & kValue) | floor_of(3 * share + 0.5F) * kNarrowness);
  }

  /// The units that a value becomes in so many seconds, for which the walker sees a convergence of `seen`.
  template <class Real>
  THRONG_HD static auto units_after(Real value, Real seen, float seconds) {
    using glm::mix;
    constexpr float kMemory = 0.4F;  // s
    constexpr float kMost = 0.5F;    // 1/m
    return floor_of(
        mix(value, bounded(seen, 0, kMost), saturate(seconds / (kMemory + 0.5F * seconds))) * kUnits + 0.5F);
  }
  [[nodiscard]] THRONG_HD Convergence drawn_to(float seen, float seconds) const {
    return {static_cast<uint16_t>((units & ~kValue) | units_after(get(), seen, seconds))};
  }
};

/// Walker::best of someone with no way to the goal.
inline constexpr float kLost = kFar;

/// The particles of `now` that are near an exit, as the sort has found them. It is null if nobody walks.
struct NearExit {
  uint8_t* flags = nullptr;     ///< one for each particle
  uint32_t* indices = nullptr;  ///< in no order
  uint32_t* count = nullptr;
};

}  // namespace throng
