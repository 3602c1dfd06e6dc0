// Arithmetic on several neighbours at once, so that a law which is written once uses a CPU's vector units.
//
// On a GPU each thread is a lane of its own, and Lanes is a plain float. On a CPU it always has eight lanes,
// however wide the processor's vectors are, and sums them in a fixed order. The width therefore changes no
// result.
#pragma once

#include <array>
#include <cstring>

#include "kernels/core/math.hpp"

namespace throng {

#ifdef __CUDACC__
using Lanes = float;
using LaneMask = bool;

THRONG_HD float pick(bool mask, float if_set, float if_not) { return mask ? if_set : if_not; }
THRONG_HD float sum_of(float lanes) { return lanes; }
THRONG_HD bool is_worth_it(bool mask) { return mask; }
#else
inline constexpr uint32_t kLanes = 8;

/// The outcome of a comparison in each lane.
struct LaneMask {
  using Vector [[gnu::vector_size(4 * kLanes)]] = std::int32_t;
  Vector all;

  friend LaneMask operator&(const LaneMask& a, const LaneMask& b) { return {a.all & b.all}; }
  friend LaneMask operator|(const LaneMask& a, const LaneMask& b) { return {a.all | b.all}; }

  /// One bit for each lane.
  [[nodiscard]] uint32_t bits() const {
    Vector set = all & Vector{1, 2, 4, 8, 16, 32, 64, 128};
    set |= __builtin_shufflevector(set, set, 4, 5, 6, 7, 0, 1, 2, 3);
    set |= __builtin_shufflevector(set, set, 2, 3, 0, 1, 6, 7, 4, 5);
    return set[0] | set[1];
  }
};

/// A float in each lane.
struct Lanes {
  using Vector [[gnu::vector_size(4 * kLanes)]] = float;
  Vector all{};

  Lanes() = default;
  /// The same value in all lanes. It is implicit, so that a law can mix lanes with its own values.
  Lanes(float value) : all{value, value, value, value, value, value, value, value} {}  // NOLINT(*-explicit-*)
  explicit Lanes(const Vector& vector) : all(vector) {}

  static Lanes load(const float* first) {
    Lanes lanes;
    std::memcpy(&lanes.all, first, sizeof(Vector));
    return lanes;
  }

  friend Lanes operator+(const Lanes& a, const Lanes& b) { return Lanes(a.all + b.all); }
  friend Lanes operator-(const Lanes& a, const Lanes& b) { return Lanes(a.all - b.all); }
  friend Lanes operator*(const Lanes& a, const Lanes& b) { return Lanes(a.all * b.all); }
  friend Lanes operator/(const Lanes& a, const Lanes& b) { return Lanes(a.all / b.all); }
  friend LaneMask operator<(const Lanes& a, const Lanes& b) { return {a.all < b.all}; }
  friend LaneMask operator>(const Lanes& a, const Lanes& b) { return {a.all > b.all}; }
  Lanes operator-() const { return Lanes(-all); }
  Lanes& operator+=(const Lanes& other) { return *this = *this + other; }
};

inline Lanes pick(const LaneMask& mask, const Lanes& if_set, const Lanes& if_not) {
  return Lanes(mask.all ? if_set.all : if_not.all);
}
inline Lanes lesser(const Lanes& a, const Lanes& b) { return Lanes(a.all < b.all ? a.all : b.all); }
inline Lanes greater(const Lanes& a, const Lanes& b) { return Lanes(a.all > b.all ? a.all : b.all); }
inline Lanes positive(const Lanes& x) { return greater(x, 0.0F); }
inline Lanes square(const Lanes& x) { return x * x; }

inline Lanes inverse_sqrt(const Lanes& x) {
  Lanes roots;
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    roots.all[lane] = std::sqrt(x.all[lane]);
  }
  return 1.0F / roots;
}

inline float sum_of(const Lanes& lanes) {
  const Lanes::Vector& all = lanes.all;
  const auto half =
      __builtin_shufflevector(all, all, 0, 1, 2, 3) + __builtin_shufflevector(all, all, 4, 5, 6, 7);
  const auto quarter = half + __builtin_shufflevector(half, half, 2, 3, 2, 3);
  return quarter[0] + quarter[1];
}

/// The first four words of each lane's record, which lies at `record_of(lane)`.
template <class RecordOf>
std::array<Lanes, 4> transposed(RecordOf&& record_of) {
  const auto pair_at = [&](uint32_t lane) {
    using Record [[gnu::vector_size(16)]] = float;
    Record low;
    Record high;
    std::memcpy(&low, record_of(lane), sizeof low);
    std::memcpy(&high, record_of(lane + 4), sizeof high);
    return Lanes(__builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7));
  };
  const auto firsts = [](const Lanes& a, const Lanes& b) {
    return Lanes(__builtin_shufflevector(a.all, b.all, 0, 8, 1, 9, 4, 12, 5, 13));
  };
  const auto lasts = [](const Lanes& a, const Lanes& b) {
    return Lanes(__builtin_shufflevector(a.all, b.all, 2, 10, 3, 11, 6, 14, 7, 15));
  };
  const std::array rows = {pair_at(0), pair_at(1), pair_at(2), pair_at(3)};
  const std::array mixed = {firsts(rows[0], rows[2]), firsts(rows[1], rows[3]), lasts(rows[0], rows[2]),
                            lasts(rows[1], rows[3])};
  return {firsts(mixed[0], mixed[1]), lasts(mixed[0], mixed[1]), firsts(mixed[2], mixed[3]),
          lasts(mixed[2], mixed[3])};
}

/// Whether to do work whose result is needed only where the mask is set. A CPU would lose more on the branch.
inline bool is_worth_it(const LaneMask& /*mask*/) { return true; }
#endif

/// A vector in the plane in each lane.
struct PlaneLanes {
  Lanes x = 0.0F;
  Lanes y = 0.0F;

  THRONG_HD static PlaneLanes of(Vec2 v) { return {v.x, v.y}; }

  THRONG_HD friend PlaneLanes operator+(const PlaneLanes& a, const PlaneLanes& b) {
    return {a.x + b.x, a.y + b.y};
  }
  THRONG_HD friend PlaneLanes operator-(const PlaneLanes& a, const PlaneLanes& b) {
    return {a.x - b.x, a.y - b.y};
  }
  THRONG_HD friend PlaneLanes operator*(const Lanes& a, const PlaneLanes& b) { return {a * b.x, a * b.y}; }
  THRONG_HD PlaneLanes& operator+=(const PlaneLanes& other) { return *this = *this + other; }
};

THRONG_HD Lanes dot(const PlaneLanes& a, const PlaneLanes& b) { return a.x * b.x + a.y * b.y; }
THRONG_HD Lanes cross(const PlaneLanes& a, const PlaneLanes& b) { return a.x * b.y - a.y * b.x; }
THRONG_HD Vec2 sum_of(const PlaneLanes& lanes) { return {sum_of(lanes.x), sum_of(lanes.y)}; }

}  // namespace throng
