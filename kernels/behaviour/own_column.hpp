// The per-particle state of users' behaviours. The engine learns its layout only when they are loaded.
#pragma once

#include <cstddef>
#include <cstring>

#include "kernels/core/math.hpp"

namespace throng {

/// The type of a parameter or of a piece of state.
enum class OwnKind : uint8_t { boolean, int32, uint32, float32, choice, distribution, section };

/// Both copies of a column. A record's size is a multiple of four bytes.
struct OwnColumn {
  uint32_t* now;
  uint32_t* next;
  size_t words;  ///< in a record

  /// Without `from`, it writes zeros.
  THRONG_HD void copy(const uint32_t* from, uint32_t index, uint32_t* to, uint32_t place) const {
    THRONG_NO_UNROLL
    for (size_t word = 0; word < words; ++word) {
      to[place * words + word] = from != nullptr ? from[index * words + word] : 0;
    }
  }
};

/// One number in each record of a column.
struct OwnNumber {
  const uint8_t* first = nullptr;
  uint32_t record = 0;  ///< bytes
  OwnKind kind = OwnKind::float32;
  uint32_t bit = 0;  ///< its behaviour's, in CrowdRow::own_bits

  /// Not a number for a particle whose crowd lacks the behaviour.
  [[nodiscard]] THRONG_HD double of(uint32_t own_bits, uint32_t index) const {
    return (own_bits & bit) != 0 ? at(index) : not_a_number();
  }

  [[nodiscard]] THRONG_HD double at(uint32_t index) const {
    const uint8_t* place = first + size_t{index} * record;
    if (kind == OwnKind::boolean || kind == OwnKind::choice) {
      return *place;
    }
    const uint32_t bits = *reinterpret_cast<const uint32_t*>(place);
    if (kind == OwnKind::float32) {
      return float_of(bits);
    }
    return kind == OwnKind::int32 ? static_cast<double>(static_cast<std::int32_t>(bits)) : bits;
  }
};

}  // namespace throng
