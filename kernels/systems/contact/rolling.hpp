// A spinning ball against a rigid surface, in impulses.
#pragma once

#include "kernels/systems/contact/contact.hpp"

namespace throng {

/// What friction and rolling resistance add to a ball's velocity, and to its radius times its spin. Both are in
/// m/s.
struct Rub {
  Vec3 velocity;
  Vec3 rim;
};

/// `along` is the ball's velocity along the surface, and `rim` its radius times its spin. The normal impulse
/// has added `pressed` to its speed, in the direction `away`.
THRONG_HD Rub rub_on_surface(Vec3 along, Vec3 rim, Vec3 away, float pressed, float friction, float rolling) {
  // The torque that would bring it to rest, then the friction that ends the slip, and then the torque that is
  // left to hold it against that friction.
  const auto turn_by = [&](Vec3 push) { return glm::cross(push, away) / Spin::kInertia; };
  const auto hold_against = [&](Vec3 push) {
    return limit_length(-rim - turn_by(push), rolling * pressed / Spin::kInertia);
  };
  const Vec3 slip = along - glm::cross(rim + hold_against(limit_length(-along, friction * pressed)), away);
  const Vec3 stop = length_squared(rim + turn_by(-along)) <= square(rolling * pressed / Spin::kInertia)
                        ? -along
                        : -slip / (1 + 1 / Spin::kInertia);
  const Vec3 push = limit_length(stop, friction * pressed);
  return {push, turn_by(push) + hold_against(push)};
}

}  // namespace throng
