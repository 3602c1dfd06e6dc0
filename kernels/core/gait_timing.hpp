// The rhythm of a walk and a run. The time from one foot to the other is 0.52 s at 1.34 m/s, and goes with the
// inverse root of the speed.
#pragma once

#include <numbers>

#include "kernels/core/posture.hpp"

namespace throng {

inline constexpr float kHalfTurn = std::numbers::pi_v<float>;

/// From −π to π.
THRONG_HD float wrapped_angle(float angle) {
  return angle - 2 * kHalfTurn * std::floor(angle / (2 * kHalfTurn) + 0.5F);
}
THRONG_HD float eased_share(float share) { return square(saturate(share)) * (3 - 2 * saturate(share)); }

/// s from the lift of one foot to that of the other. `pace` is the speed in m/s over the length of the legs,
/// as a share of a person's.
THRONG_HD float step_time(float pace) { return bounded(0.6F * inverse_sqrt(greater(pace, 0.1F)), 0.27F, 0.6F); }
/// s for which a foot is down.
THRONG_HD float stance_time(float pace) { return lesser(1.15F * step_time(pace), 0.8F / greater(pace, 0.1F)); }
THRONG_HD float swing_time(float pace) { return lesser(2 * step_time(pace) - stance_time(pace), 0.5F); }
/// The height of a foot in its swing, in the legs' measure, on a step of that length.
THRONG_HD float swing_height(float length, float progress) {
  // It is highest early, as the heel comes up behind.
  return (0.03F + 0.015F * length + 0.025F * square(lesser(length, 2.8F))) *
         std::sin(kHalfTurn * progress * (1.5F - 0.5F * progress));
}
THRONG_HD float running_share(float pace) { return eased_share(pace - 2); }
THRONG_HD float leg_length(FigureKind kind, float size) {
  return kind == FigureKind::rider ? 1.35F * size : size;
}
/// Where a foot stands at rest, from the body and in the legs' measure.
THRONG_HD Vec2 resting_foot(int side) { return {0.09F, side == 0 ? 0.1F : -0.1F}; }

}  // namespace throng
