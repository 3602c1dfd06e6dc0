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
  profile,
  premovement,
  visit,
  service,
  knowledge,
  entrance,
  taste,
  spot,
  arrival,
  looseness,
  hearing,
  dressing,
  mark,
  shot,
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

/// A value that differs between particles. Whatever its shape, it is clipped to `min` and `max`.
struct alignas(16) Distribution {
  /// A plain one is uniform or, with a deviation, normal.
  enum class Shape : uint16_t { plain, log_normal, exponential, table };  // NOLINT(performance-enum-size)
  static constexpr uint32_t kMostRows = 24;
  static constexpr float kShareUnits = 50000;

  float min = 0;
  float max = 0;
  float mean = 0;
  float deviation = 0;  ///< of a log-normal, that of its logarithm
  Shape shape = Shape::plain;
  uint16_t rows = 0;
  // Of a table: values, and the share that lies at or below each. A log-normal's first value is its log mean.
  float values[kMostRows] = {};     // NOLINT(modernize-avoid-c-arrays): std::array is not device code
  uint16_t shares[kMostRows] = {};  // NOLINT(modernize-avoid-c-arrays)

  bool operator==(const Distribution&) const = default;

  static constexpr Distribution constant(float value) { return {value, value, value, 0}; }
  static constexpr Distribution uniform(float low, float high) { return {low, high, (low + high) / 2, 0}; }

  /// A particle keeps its quantile, so an edit reshapes the values without drawing them again.
  [[nodiscard]] THRONG_HD float draw(uint32_t seed, uint32_t id, Purpose purpose, uint64_t counter = 0) const {
    return min == max ? min : at(random_unit(seed, id, purpose, counter));
  }

  /// The value that this share of all lie below.
  [[nodiscard]] THRONG_HD float at(float quantile) const {
    if (shape != Shape::plain) [[unlikely]] {
      return in_other_shape(quantile);
    }
    return deviation > 0 ? bounded(mean + deviation * normal_quantile(quantile), min, max)
                         : min + quantile * (max - min);
  }

 private:
  [[nodiscard]] THRONG_HD float in_other_shape(float quantile) const {
    if (shape == Shape::table) {
      return in_table(quantile * kShareUnits);
    }
    return bounded(shape == Shape::exponential ? -mean * std::log(1 - quantile)
                                               : std::exp(values[0] + deviation * normal_quantile(quantile)),
                   min, max);
  }

  [[nodiscard]] THRONG_HD float in_table(float units) const {
    uint32_t row = 0;
    THRONG_NO_UNROLL
    while (row + 1 < rows && static_cast<float>(shares[row]) < units) {
      ++row;
    }
    if (row == 0) {
      return values[0];
    }
    const float below = shares[row - 1];
    return values[row - 1] +
           (values[row] - values[row - 1]) * (units - below) / (static_cast<float>(shares[row]) - below);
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
