// Counter-based random numbers: each is a function of seed, id, purpose and a counter such as the step.
#pragma once

#include "kernels/core/math.hpp"

namespace throng {

/// Saved runs depend on these numbers: add new purposes at the end.
enum class Purpose : uint8_t {
  radius,
  mass,
  placement,
  parting,
  health,
  morale,
  strike,
  speed,
  wait,
  choice,
  yield,
  own_chance,
  own_trait,
  escalator,
};

/// The finaliser of SplitMix64 (Steele, Lea and Flood 2014).
THRONG_HD uint64_t scramble(uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9ULL;
  x = (x ^ (x >> 27U)) * 0x94D049BB133111EBULL;
  return x ^ (x >> 31U);
}

/// Uniform in the open interval (0, 1).
THRONG_HD float random_unit(uint32_t seed, uint32_t id, Purpose purpose, uint64_t counter = 0) {
  const uint64_t stream = scramble((uint64_t{seed} << 32U | id) + 0x9E3779B97F4A7C15ULL);
  const uint64_t bits = scramble(stream + (counter << 8U | static_cast<uint8_t>(purpose)));
  return (static_cast<float>(static_cast<uint32_t>(bits >> 41U)) + 0.5F) * 0x1p-23F;
}

/// The standard normal quantile, to 4.5e-4 (Abramowitz and Stegun, 26.2.23).
THRONG_HD float normal_quantile(float share) {
  const float t = std::sqrt(-2.0F * std::log(lesser(share, 1.0F - share)));
  const float z = t - (2.515517F + t * (0.802853F + t * 0.010328F)) /
                          (1.0F + t * (1.432788F + t * (0.189269F + t * 0.001308F)));
  return share < 0.5F ? -z : z;
}

/// A value that differs between particles: uniform between `min` and `max`, or, with a deviation,
/// normal and clipped to them.
struct Distribution {
  float min = 0;
  float max = 0;
  float mean = 0;
  float deviation = 0;

  bool operator==(const Distribution&) const = default;

  static constexpr Distribution constant(float value) { return {value, value, value, 0}; }
  static constexpr Distribution uniform(float low, float high) { return {low, high, (low + high) / 2, 0}; }

  /// A particle keeps its quantile, so an edit reshapes the values without drawing them again.
  [[nodiscard]] THRONG_HD float draw(uint32_t seed, uint32_t id, Purpose purpose, uint64_t counter = 0) const {
    if (min == max) {
      return min;
    }
    const float quantile = random_unit(seed, id, purpose, counter);
    return deviation > 0 ? bounded(mean + deviation * normal_quantile(quantile), min, max)
                         : min + quantile * (max - min);
  }
};

/// The direction from one particle to another at the very same point; the other sees its opposite.
template <int Dims>
THRONG_HD Vec<Dims> parting_direction(uint32_t seed, uint32_t from_id, uint32_t to_id) {
  const uint32_t low = glm::min(from_id, to_id);
  const uint64_t high = glm::max(from_id, to_id);
  Vec<Dims> v(0);
  for (int axis = 0; axis < Dims; ++axis) {
    v[axis] = random_unit(seed, low, Purpose::parting, 3 * high + axis) - 0.5F;
  }
  return direction_of(from_id == low ? v : -v);
}

}  // namespace throng
