// What a back end is given to sort.
#pragma once

#include <cstdint>

namespace throng {

/// Keys with a value each, and the room for both in order.
struct KeySort {
  const std::uint64_t* keys;
  const std::uint32_t* values;
  std::uint64_t* sorted_keys;
  std::uint32_t* sorted_values;
  std::uint32_t count;
};

}  // namespace throng
