// Which way a fighter faces, and whether it has been thrown down.
#pragma once

#include <numbers>

#include "kernels/core/math.hpp"

namespace throng {

/// In a 2D world, it lies in the z lane of a fighter's urge. All zeros is someone who is in no unit, and
/// stands.
struct Stance {
  static constexpr uint32_t kAngles = 1U << 11U;  ///< in a full turn
  static constexpr uint32_t kDownShift = 22;
  static constexpr uint32_t kLongestDown = 127;  ///< rounds
  static constexpr uint32_t kHasAngles = 1U << 29U;
  static constexpr uint32_t kDraws = 1U << 31U;
  uint32_t bits = 0;  ///< bit 30 stays clear, so that it is a finite float

  /// `guard` is the front from which blows count least, and `facing` is where the body points.
  THRONG_HD static Stance of(Vec2 guard, Vec2 facing, bool draws = false) {
    return {kHasAngles | (draws ? kDraws : 0) | angle_of(guard) | angle_of(facing) * kAngles};
  }

  [[nodiscard]] THRONG_HD bool has_angles() const { return (bits & kHasAngles) != 0; }
  [[nodiscard]] THRONG_HD Vec2 guard() const { return direction_at(bits); }
  [[nodiscard]] THRONG_HD Vec2 facing() const { return direction_at(bits / kAngles); }
  /// Whether it is drawing its bow.
  [[nodiscard]] THRONG_HD bool draws() const { return (bits & kDraws) != 0; }
  /// Rounds until it is up again.
  [[nodiscard]] THRONG_HD uint32_t down() const { return bits >> kDownShift & kLongestDown; }
  [[nodiscard]] THRONG_HD Stance down_for(uint32_t rounds) const {
    return {(bits & ~(kLongestDown << kDownShift)) | rounds << kDownShift};
  }

 private:
  static constexpr float kStep = 2 * std::numbers::pi_v<float> / kAngles;

  THRONG_HD static uint32_t angle_of(Vec2 direction) {
    return static_cast<uint32_t>(floor_of(std::atan2(direction.y, direction.x) / kStep + 0.5F)) % kAngles;
  }
  THRONG_HD static Vec2 direction_at(uint32_t angle) {
    const float radians = kStep * static_cast<float>(angle % kAngles);
    return {std::cos(radians), std::sin(radians)};
  }
};

}  // namespace throng
