// Vectors and the few scalar functions that the laws share, on host and device alike.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#ifdef __CUDACC__
#define THRONG_HD __host__ __device__ __forceinline__
#else
#define THRONG_HD inline
#endif

#ifdef __CUDA_ARCH__
// Lanes of a warp loop different numbers of times, and would diverge over an unrolled loop's remainder.
#define THRONG_NO_UNROLL _Pragma("unroll 1")
#define THRONG_UNROLL _Pragma("unroll")
#else
#define THRONG_UNROLL
#define THRONG_NO_UNROLL
#endif

namespace throng {

using std::int64_t;
using std::size_t;
using std::uint16_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

template <int Dims>
using Vec = glm::vec<Dims, float>;
using Vec2 = Vec<2>;
using Vec3 = Vec<3>;

/// Farther than anything in a world, with a square that is still finite.
inline constexpr float kFar = 1e18F;
inline constexpr uint32_t kNone = 0xFFFFFFFFU;

#ifdef __CUDA_ARCH__
THRONG_HD float inverse_sqrt(float x) { return rsqrtf(x); }
THRONG_HD uint32_t bits_of(float x) { return __float_as_uint(x); }
THRONG_HD float float_of(uint32_t bits) { return __uint_as_float(bits); }
THRONG_HD uint32_t lowest_bit(uint32_t bits) { return __ffs(static_cast<int>(bits)) - 1; }
THRONG_HD int floor_of(float x) { return __float2int_rd(x); }
THRONG_HD float lesser(float a, float b) { return fminf(a, b); }
THRONG_HD float greater(float a, float b) { return fmaxf(a, b); }
#else
THRONG_HD float inverse_sqrt(float x) { return 1.0F / std::sqrt(x); }
THRONG_HD uint32_t bits_of(float x) { return std::bit_cast<uint32_t>(x); }
THRONG_HD float float_of(uint32_t bits) { return std::bit_cast<float>(bits); }
THRONG_HD uint32_t lowest_bit(uint32_t bits) { return std::countr_zero(bits); }
THRONG_HD float lesser(float a, float b) { return a < b ? a : b; }
THRONG_HD float greater(float a, float b) { return a > b ? a : b; }
/// It saturates, far beyond any grid.
THRONG_HD int floor_of(float x) {
  const auto whole = static_cast<int>(lesser(greater(x, -1e9F), 1e9F));
  return whole - (x < static_cast<float>(whole) ? 1 : 0);
}
#endif

THRONG_HD float not_a_number() { return float_of(0x7FC00000U); }
THRONG_HD bool is_finite(float x) { return (bits_of(x) & 0x7F800000U) != 0x7F800000U; }

THRONG_HD float square(float x) { return x * x; }
THRONG_HD float cube(float x) { return x * x * x; }
THRONG_HD float positive(float x) { return greater(x, 0.0F); }
THRONG_HD float bounded(float x, float low, float high) { return lesser(greater(x, low), high); }
THRONG_HD float saturate(float x) { return bounded(x, 0.0F, 1.0F); }
THRONG_HD float harmonic_mean(float a, float b) { return a == b ? a : 2.0F * a * (b / (a + b)); }

THRONG_HD float cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
THRONG_HD Vec2 left_of(Vec2 v) { return {-v.y, v.x}; }
THRONG_HD Vec3 widen(Vec2 v) { return {v.x, v.y, 0.0F}; }
THRONG_HD Vec3 widen(Vec3 v) { return v; }

template <int Dims>
THRONG_HD float length_squared(Vec<Dims> v) {
  return glm::dot(v, v);
}

/// The unit vector along `v`, or zero for a zero vector.
template <int Dims>
THRONG_HD Vec<Dims> direction_of(Vec<Dims> v) {
  const float squared = length_squared(v);
  return squared > 1e-30F ? v * inverse_sqrt(squared) : Vec<Dims>(0.0F);
}

template <int Dims>
THRONG_HD Vec<Dims> limit_length(Vec<Dims> v, float limit) {
  const float squared = length_squared(v);
  return squared > limit * limit ? v * (limit * inverse_sqrt(squared)) : v;
}

// A formula that is a template on `Real` serves one particle with float, and several at once with Lanes.
template <class Real>
struct PlaneOf {
  using Type = Vec2;
};
template <class Real>
using PlaneVector = typename PlaneOf<Real>::Type;

THRONG_HD float pick(bool mask, float if_set, float if_not) { return mask ? if_set : if_not; }
THRONG_HD Vec2 pick(bool mask, Vec2 if_set, Vec2 if_not) { return mask ? if_set : if_not; }
THRONG_HD bool in_any_lane(bool mask) { return mask; }
/// Whether to do work whose result is needed only where the mask is set.
THRONG_HD bool is_worth_it(bool mask) { return mask; }

/// A vector in the unit disc, stored as two signed integers.
template <class Integer>
struct PackedDirection {
  static constexpr float kScale = static_cast<float>((1U << (8 * sizeof(Integer) - 1)) - 1);
  Integer x;
  Integer y;

  THRONG_HD static PackedDirection of(Vec2 v) {
    return {static_cast<Integer>(v.x * kScale), static_cast<Integer>(v.y * kScale)};
  }
  [[nodiscard]] THRONG_HD Vec2 get() const { return Vec2(x, y) * (1.0F / kScale); }
};

// For an axis that is not known when compiling. With brackets, a GPU would keep the vector in memory, and with
// it the whole object that holds it.
template <int Dims, class Number>
THRONG_HD Number component(glm::vec<Dims, Number> vector, int axis) {
  return axis == 0 ? vector.x : (axis == 1 ? vector.y : vector[Dims - 1]);
}

template <int Dims>
THRONG_HD Vec<Dims> with_component(Vec<Dims> vector, int axis, float value) {
  return Vec<Dims>(
      Vec3(axis == 0 ? value : vector.x, axis == 1 ? value : vector.y, axis == 2 ? value : vector[Dims - 1]));
}

}  // namespace throng
