#include "kernels/backend/cpu/vectors.hpp"
#include "kernels/neighbours/key_distance.hpp"

namespace throng {
namespace {

THRONG_VECTORISED uint32_t filter_lanes(const uint32_t* keys, uint32_t count, uint32_t own, int squared) {
  Words bits{};
  Words places = {1, 2, 4, 8, 16, 32, 64, 128};
  for (uint32_t first = 0; first < count; first += kGroup, places <<= kGroup) {
    bits |= Words(are_keys_near(keys + first, own, squared).all) & places;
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
