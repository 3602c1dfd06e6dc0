#include "kernels/neighbours/key_filter.hpp"

#include <cstring>

#include "kernels/backend/cpu/vectors.hpp"

namespace throng {
namespace {

static_assert(kGroup == 8);
using Words [[gnu::vector_size(4 * kGroup)]] = uint32_t;
using Halves [[gnu::vector_size(4 * kGroup)]] = uint16_t;
using SignedHalves [[gnu::vector_size(4 * kGroup)]] = std::int16_t;

THRONG_VECTORISED uint32_t filter_lanes(const uint32_t* keys, uint32_t count, uint32_t own, uint32_t squared) {
  Words bits{};
  Words places = {1, 2, 4, 8, 16, 32, 64, 128};
  for (uint32_t first = 0; first < count; first += kGroup, places <<= kGroup) {
    Words offsets;
    std::memcpy(&offsets, keys + first, sizeof offsets);
    offsets -= own;
    const SignedHalves low = SignedHalves(Halves(offsets) << 8) >> 8;
    const SignedHalves high = SignedHalves(offsets) >> 8;
    const auto sums = Words(Halves(low * low) + Halves(high * high));
    bits |= Words((sums & 0xFFFF) + (sums >> 16) <= squared) & places;
  }
  bits |= __builtin_shufflevector(bits, bits, 4, 5, 6, 7, 0, 1, 2, 3);
  bits |= __builtin_shufflevector(bits, bits, 2, 3, 0, 1, 6, 7, 4, 5);
  return bits[0] | bits[1];
}

}  // namespace

uint32_t filter_keys(const uint32_t* keys, uint32_t count, uint32_t own, int squared) {
  return filter_lanes(keys, count, own, squared);
}

}  // namespace throng
