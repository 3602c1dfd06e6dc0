// The two float4 records that every particle has, and what a law is told about a neighbour.
#pragma once

#include "kernels/core/features.hpp"
#include "kernels/core/math.hpp"

namespace throng {

/// Crowd index, flags and size: what a neighbour needs beyond the position, in its w lane.
struct Tag {
  static constexpr uint32_t kMaxCrowds = 1U << 12U;
  static constexpr uint32_t kDead = 1U << 12U;
  static constexpr uint32_t kFleeing = 1U << 13U;
  static constexpr uint32_t kAlerted = 1U << 14U;  ///< a beacon has reached it
  static constexpr uint32_t kAtExit = 1U << 15U;   ///< it sees the walls with the exits' openings in them
  /// Both bits mark someone who has left and still walks on, unseen. What ignores the dead ignores them too.
  static constexpr uint32_t kLeft = kDead | kFleeing;
  static constexpr uint32_t kSizeShift = 16;
  static constexpr float kSizeSteps = 65535.0F;
  uint32_t bits;

  [[nodiscard]] THRONG_HD uint32_t crowd() const { return bits & (kMaxCrowds - 1); }
  [[nodiscard]] THRONG_HD bool has(uint32_t flags) const { return (bits & flags) != 0; }
  [[nodiscard]] THRONG_HD bool has_left() const { return (bits & kLeft) == kLeft; }
  /// Where the radius lies between the crowd's smallest (0) and largest (1).
  [[nodiscard]] THRONG_HD float size() const { return static_cast<float>(bits >> kSizeShift) / kSizeSteps; }

  THRONG_HD void set_crowd(uint32_t crowd) { bits = (bits & ~(kMaxCrowds - 1)) | crowd; }
  THRONG_HD void set_size(float share) {
    bits = (bits & ((1U << kSizeShift) - 1)) | static_cast<uint32_t>(share * kSizeSteps) << kSizeShift;
  }
};

// A 2D world has other uses for the z lanes. Position's holds what rounding dropped from x and y, so
// that slow motion is not lost kilometres from the centre. Velocity's holds a walker's heading.

/// Two floats in one, each cut to 8 significant bits.
THRONG_HD float pack_pair(Vec2 pair) {
  return float_of(bits_of(pair.x) >> 16U | (bits_of(pair.y) & 0xFFFF0000U));
}
THRONG_HD Vec2 unpack_pair(float lane) {
  return {float_of(bits_of(lane) << 16U), float_of(bits_of(lane) & 0xFFFF0000U)};
}

/// Where a particle is, with its Tag, so that one 16-byte load tells whether a neighbour matters.
struct alignas(16) Position {
  float x, y, z;  ///< m from the world's centre
  Tag tag;
};

/// How a particle moves, with the id that stays with it while sorting changes its index.
struct alignas(16) Velocity {
  float x, y, z;  ///< m/s
  uint32_t id;
};

template <int Dims, class Record>
THRONG_HD Vec<Dims> vector_of(const Record& record) {
  return Vec<Dims>(Vec3(record.x, record.y, record.z));
}

/// What a law's `meet` is told about another particle in range.
template <int Dims>
struct Neighbour {
  uint32_t index;
  uint32_t id;
  Tag tag;
  float distance;      ///< m
  Vec<Dims> normal;    ///< unit vector towards the neighbour
  Vec<Dims> velocity;  ///< m/s, relative to the particle that looks at it
  Vec2 heading;        ///< of a walker
};

}  // namespace throng
