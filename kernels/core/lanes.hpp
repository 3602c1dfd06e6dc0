// Arithmetic on several particles at once, so that a law which is written once uses a CPU's vector units.
//
// On a GPU each thread is a lane of its own, and Lanes is a plain float. On a CPU it always has eight lanes,
// however wide the processor's vectors are, and sums them in a fixed order. The width therefore changes no
// result.
#pragma once

#include <array>
#include <cstring>
#if defined(__x86_64__) && !defined(__CUDACC__)
#include <xmmintrin.h>
#endif

#include "kernels/core/math.hpp"

namespace throng {

#ifdef __CUDACC__
using Lanes = float;
using LaneMask = bool;

THRONG_HD float sum_of(float lanes) { return lanes; }
#else
inline constexpr uint32_t kLanes = 8;
inline constexpr uint32_t kAllLanes = (1U << kLanes) - 1;

/// An integer in each lane.
using Wholes [[gnu::vector_size(4 * kLanes)]] = std::int32_t;
using Words [[gnu::vector_size(4 * kLanes)]] = uint32_t;

inline constexpr Wholes kLaneNumbers = {0, 1, 2, 3, 4, 5, 6, 7};

/// The words that are stored from `first` on.
inline Words load_words(const void* first) {
  Words words;
  std::memcpy(&words, first, sizeof words);
  return words;
}

/// The outcome of a comparison in each lane.
struct LaneMask {
  Wholes all;

  static LaneMask of(uint32_t bits) { return {(bits & Words{1, 2, 4, 8, 16, 32, 64, 128}) != 0}; }

  friend LaneMask operator&(const LaneMask& a, const LaneMask& b) { return {a.all & b.all}; }
  friend LaneMask operator|(const LaneMask& a, const LaneMask& b) { return {a.all | b.all}; }
  friend LaneMask operator&&(const LaneMask& a, const LaneMask& b) { return a & b; }
  LaneMask operator!() const { return {~all}; }

  /// One bit for each lane.
  [[nodiscard]] uint32_t bits() const {
#ifdef __x86_64__
    const auto half = [](const auto& four) { return static_cast<uint32_t>(_mm_movemask_ps(__m128(four))); };
    return half(__builtin_shufflevector(all, all, 0, 1, 2, 3)) |
           half(__builtin_shufflevector(all, all, 4, 5, 6, 7)) << 4U;
#else
    Wholes set = all & Wholes{1, 2, 4, 8, 16, 32, 64, 128};
    set |= __builtin_shufflevector(set, set, 4, 5, 6, 7, 0, 1, 2, 3);
    set |= __builtin_shufflevector(set, set, 2, 3, 0, 1, 6, 7, 4, 5);
    return set[0] | set[1];
#endif
  }
};

/// A float in each lane.
struct Lanes {
  using Vector [[gnu::vector_size(4 * kLanes)]] = float;
  Vector all{};

  Lanes() = default;
  /// The same value in all lanes. It is implicit, so that a law can mix lanes with its own values.
  Lanes(float value) : all(value - Vector{}) {}  // NOLINT(*-explicit-*)
  explicit Lanes(const Vector& vector) : all(vector) {}

  static Lanes of(const Wholes& wholes) { return Lanes(__builtin_convertvector(wholes, Vector)); }
  static Lanes load(const float* first) { return Lanes(Vector(load_words(first))); }

  friend Lanes operator+(const Lanes& a, const Lanes& b) { return Lanes(a.all + b.all); }
  friend Lanes operator-(const Lanes& a, const Lanes& b) { return Lanes(a.all - b.all); }
  friend Lanes operator*(const Lanes& a, const Lanes& b) { return Lanes(a.all * b.all); }
  friend Lanes operator/(const Lanes& a, const Lanes& b) { return Lanes(a.all / b.all); }
  friend LaneMask operator<(const Lanes& a, const Lanes& b) { return {a.all < b.all}; }
  friend LaneMask operator>(const Lanes& a, const Lanes& b) { return {a.all > b.all}; }
  friend LaneMask operator<=(const Lanes& a, const Lanes& b) { return {a.all <= b.all}; }
  friend LaneMask operator>=(const Lanes& a, const Lanes& b) { return {a.all >= b.all}; }
  Lanes operator-() const { return Lanes(-all); }
  Lanes& operator+=(const Lanes& other) { return *this = *this + other; }
  Lanes& operator*=(const Lanes& other) { return *this = *this * other; }

  friend Lanes sqrt(const Lanes& x) {
    Lanes roots;
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      roots.all[lane] = std::sqrt(x.all[lane]);
    }
    return roots;
  }
  friend Lanes exp(const Lanes& x) {
    Lanes powers;
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      // Below that it is 0, and the library takes long to report the underflow.
      powers.all[lane] = x.all[lane] < -104 ? 0 : std::exp(x.all[lane]);
    }
    return powers;
  }
  friend Lanes fabs(const Lanes& x) { return Lanes(Vector(Words(x.all) & 0x7FFFFFFFU)); }
  friend Lanes copysign(const Lanes& size, const Lanes& sign) {
    return Lanes(Vector(Words(fabs(size).all) | (Words(sign.all) & 0x80000000U)));
  }
};

inline Lanes pick(const LaneMask& mask, const Lanes& if_set, const Lanes& if_not) {
  return Lanes(mask.all ? if_set.all : if_not.all);
}
inline Lanes lesser(const Lanes& a, const Lanes& b) { return Lanes(a.all < b.all ? a.all : b.all); }
inline Lanes greater(const Lanes& a, const Lanes& b) { return Lanes(a.all > b.all ? a.all : b.all); }
inline Lanes positive(const Lanes& x) { return greater(x, 0.0F); }
inline Lanes square(const Lanes& x) { return x * x; }
inline Lanes bounded(const Lanes& x, const Lanes& low, const Lanes& high) {
  return lesser(greater(x, low), high);
}
inline Lanes saturate(const Lanes& x) { return bounded(x, 0.0F, 1.0F); }
inline Lanes inverse_sqrt(const Lanes& x) { return 1.0F / sqrt(x); }
inline Lanes mix(const Lanes& from, const Lanes& to, float share) { return from * (1 - share) + to * share; }

inline Wholes truncated(const Lanes& x) { return __builtin_convertvector(x.all, Wholes); }
inline Wholes floor_of(const Lanes& x) {
  const Wholes whole = truncated(bounded(x, -1e9F, 1e9F));
  return whole + (x < Lanes::of(whole)).all;
}
inline Wholes clamped(const Wholes& x, const Wholes& last) {
  const Wholes above = x > 0 ? x : 0;
  return above < last ? above : last;
}

inline float sum_of(const Lanes& lanes) {
  const Lanes::Vector& all = lanes.all;
  const auto half =
      __builtin_shufflevector(all, all, 0, 1, 2, 3) + __builtin_shufflevector(all, all, 4, 5, 6, 7);
  const auto quarter = half + __builtin_shufflevector(half, half, 2, 3, 2, 3);
  return quarter[0] + quarter[1];
}

namespace detail {

/// Within each half of the lanes, the rows become the columns.
inline std::array<Lanes, 4> transposed_halves(const std::array<Lanes, 4>& rows) {
  const auto firsts = [](const Lanes& a, const Lanes& b) {
    return Lanes(__builtin_shufflevector(a.all, b.all, 0, 8, 1, 9, 4, 12, 5, 13));
  };
  const auto lasts = [](const Lanes& a, const Lanes& b) {
    return Lanes(__builtin_shufflevector(a.all, b.all, 2, 10, 3, 11, 6, 14, 7, 15));
  };
  const std::array mixed = {firsts(rows[0], rows[2]), firsts(rows[1], rows[3]), lasts(rows[0], rows[2]),
                            lasts(rows[1], rows[3])};
  return {firsts(mixed[0], mixed[1]), lasts(mixed[0], mixed[1]), firsts(mixed[2], mixed[3]),
          lasts(mixed[2], mixed[3])};
}

}  // namespace detail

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
  return detail::transposed_halves({pair_at(0), pair_at(1), pair_at(2), pair_at(3)});
}

/// Calls `visit(lane)` for each lane whose bit is set.
template <class Visit>
void for_each_lane(uint32_t bits, Visit&& visit) {
  for (; bits != 0; bits &= bits - 1) {
    visit(lowest_bit(bits));
  }
}

/// Of the lanes in `bits`, those whose `values` are the same as the first one's.
inline uint32_t alike(const Words& values, uint32_t bits) {
  return bits & LaneMask{values == values[lowest_bit(bits)]}.bits();
}

/// Those of the lanes in `bits` for which `holds(lane)`.
template <class Holds>
uint32_t lanes_where(uint32_t bits, Holds&& holds) {
  for_each_lane(bits, [&](uint32_t lane) { bits ^= holds(lane) ? 0 : 1U << lane; });
  return bits;
}

/// In each lane, the word that `word_of(lane)` gives.
template <class WordOf>
Words gathered(WordOf&& word_of) {
  return Words{word_of(0U), word_of(1U), word_of(2U), word_of(3U),
               word_of(4U), word_of(5U), word_of(6U), word_of(7U)};
}

/// Writes the records of those lanes whose bits are set. Each has four words.
template <class Record>
void store_transposed(const std::array<Lanes, 4>& words, uint32_t bits, Record* first) {
  const std::array pairs = detail::transposed_halves(words);
  const auto store = [&](uint32_t lane) {
    std::memcpy(first + lane, reinterpret_cast<const Record*>(&pairs[lane % 4].all) + lane / 4, sizeof(Record));
  };
  if (bits != kAllLanes) {
    for_each_lane(bits, store);
    return;
  }
#pragma GCC unroll 8
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    store(lane);
  }
}

inline bool in_any_lane(const LaneMask& mask) { return mask.bits() != 0; }
/// A CPU would lose more on the branch.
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

#ifndef __CUDACC__
template <>
struct PlaneOf<Lanes> {
  using Type = PlaneLanes;
};

inline PlaneLanes pick(const LaneMask& mask, const PlaneLanes& if_set, const PlaneLanes& if_not) {
  return {pick(mask, if_set.x, if_not.x), pick(mask, if_set.y, if_not.y)};
}
inline PlaneLanes operator*(const PlaneLanes& v, const Lanes& factor) { return factor * v; }
inline Vec2 in_lane(const PlaneLanes& v, uint32_t lane) { return {v.x.all[lane], v.y.all[lane]}; }
inline PlaneLanes left_of(const PlaneLanes& v) { return {-v.y, v.x}; }
inline Lanes length_squared(const PlaneLanes& v) { return dot(v, v); }

inline PlaneLanes direction_of(const PlaneLanes& v) {
  const Lanes squared = length_squared(v);
  return pick(squared > 1e-30F, v * inverse_sqrt(squared), {});
}

inline PlaneLanes limit_length(const PlaneLanes& v, const Lanes& limit) {
  const Lanes squared = length_squared(v);
  return pick(squared > limit * limit, v * (limit * inverse_sqrt(squared)), v);
}

inline Lanes pack_pair(const PlaneLanes& pair) {
  return Lanes(Lanes::Vector(Words(pair.x.all) >> 16U | (Words(pair.y.all) & 0xFFFF0000U)));
}
inline PlaneLanes unpack_pair(const Lanes& packed) {
  return {Lanes(Lanes::Vector(Words(packed.all) << 16U)),
          Lanes(Lanes::Vector(Words(packed.all) & 0xFFFF0000U))};
}
#endif

}  // namespace throng
