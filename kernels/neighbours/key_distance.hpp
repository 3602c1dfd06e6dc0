// The key filter's arithmetic on a CPU. key_filter.hpp has the idea.
#pragma once

#include "kernels/core/lanes.hpp"
#include "kernels/neighbours/key_filter.hpp"

namespace throng {

/// Whether the square of each key's distance from `own` is at most `squared`, for a group of keys.
[[gnu::always_inline]] inline LaneMask are_keys_near(const uint32_t* keys, uint32_t own, int squared) {
  static_assert(kGroup == kLanes);
  using Halves [[gnu::vector_size(4 * kGroup)]] = uint16_t;
  using SignedHalves [[gnu::vector_size(4 * kGroup)]] = std::int16_t;
  const Words offsets = load_words(keys) - own;
  const SignedHalves low = SignedHalves(Halves(offsets) << 8) >> 8;
  const SignedHalves high = SignedHalves(offsets) >> 8;
  const auto sums = Words(Halves(low * low) + Halves(high * high));
  return {Wholes((sums & 0xFFFF) + (sums >> 16)) < squared + 1};
}

}  // namespace throng
