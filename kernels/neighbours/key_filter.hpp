// A first, cheap test of distance. A particle's key holds its coordinates in a byte each, which wrap round
// every few cells. One subtraction gives all three differences and one instruction their sum of squares, and a
// key is a quarter of a position to load. Keys never lose a neighbour; the few that they let through by mistake
// fail the exact test.
#pragma once

#include "kernels/core/math.hpp"

namespace throng {

/// Keys are read this many at a time. The arrays of keys and positions have room to be read that far past their
/// end.
inline constexpr uint32_t kGroup = 8;
inline constexpr float kKeysPerCell = 84;
/// In a key's units. Beyond it a signed byte would wrap.
inline constexpr float kWidestKeyRange = 126;

#ifdef __CUDA_ARCH__
THRONG_HD uint32_t bit_or_none(uint32_t place) { return __funnelshift_lc(0, 1, place); }

THRONG_HD uint32_t bits_below(uint32_t place) { return __funnelshift_lc(~0U, 0, place); }

THRONG_HD uint32_t filter_keys(const uint32_t* keys, uint32_t count, uint32_t own, int squared) {
  uint32_t bits = 0;
  const uint32_t* group = keys + (glm::max(count, 1U) - 1) / kGroup * kGroup;
  THRONG_NO_UNROLL
  do {
    for (int place = kGroup - 1; place >= 0; --place) {
      const auto offset = static_cast<int>(group[place] - own);
      bits = __funnelshift_l(static_cast<uint32_t>(__dp4a(offset, offset, ~squared)), bits, 1);
    }
    group -= kGroup;
  } while ((count = count > kGroup ? count - kGroup : 0) > 0);
  return bits;
}
#else
inline uint32_t bit_or_none(uint32_t place) { return place < 32 ? 1U << place : 0; }

inline uint32_t bits_below(uint32_t place) { return bit_or_none(place) - 1; }

/// A bit for each of `count` keys, at most 32, set if the square of its distance from `own` is at most
/// `squared`. Higher bits may be set too.
uint32_t filter_keys(const uint32_t* keys, uint32_t count, uint32_t own, int squared);
#endif

}  // namespace throng
