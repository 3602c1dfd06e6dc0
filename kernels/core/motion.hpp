// What the laws ask of a particle: forces, which add up, and intents, of which one is chosen.
#pragma once

#include "kernels/core/math.hpp"

namespace throng {

/// Why a particle wants to move. A later reason outranks an earlier one.
enum class Priority : uint8_t { none, hold_ground, walk, own, fight, flee, steer };

/// A velocity that a particle wants. It follows dv/dt = rate · (velocity − v).
template <int Dims>
struct Intent {
  Priority priority = Priority::none;
  Vec<Dims> velocity{0.0F};  ///< m/s
  float rate = 0;            ///< 1/s
  float top_speed = 0;       ///< m/s; the particle may go this fast even if another law has lowered its cap
};

/// All that the laws ask of a particle in one substep.
template <int Dims>
struct Motion {
  /// The rule that chooses: the highest priority wins, and among equals the first that was offered.
  THRONG_HD void offer(const Intent<Dims>& offered) {
    if (offered.priority > intent.priority) {
      intent = offered;
    }
  }

  Vec<Dims> force{0.0F};  ///< N
  Vec3 torque{0.0F};      ///< N·m; it turns only particles with `contact.spin`
  Intent<Dims> intent;
  float load = 0;         ///< N; spring force summed over all contacts
  float speed_cap = 0;    ///< m/s
  Vec2 heading{0.0F};     ///< of a walker
  uint32_t exit = kNone;  ///< the zone by which a walker leaves in this substep
  bool at_exit = false;   ///< Tag::kAtExit, for the next substep
  bool leaves = false;    ///< it is removed at once
};

}  // namespace throng
