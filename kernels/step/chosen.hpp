// Some of the particles, as a script names them: by a list of ids, or all in the order of their ids.
#pragma once

#include "kernels/core/particle.hpp"
#include "kernels/core/views.hpp"

namespace throng {

/// An id, and its row in the script's arrays.
struct IdRow {
  uint32_t id;
  uint32_t row;
};

struct Chosen {
  const uint32_t* ranks = nullptr;  ///< for each id, how many of the living have a lower one; null with a list
  Span<const IdRow> list;           ///< in the order of the ids
  bool is_by_id = false;            ///< all ids are in use, so each is its own rank

  /// kNone for a particle that is not chosen.
  [[nodiscard]] THRONG_HD uint32_t row_of(Tag tag, uint32_t id) const {
    if (tag.has(Tag::kDead)) {
      return kNone;
    }
    if (is_by_id || ranks != nullptr) {
      return is_by_id ? id : ranks[id];
    }
    uint32_t low = 0;
    for (uint32_t high = list.size; low < high;) {
      const uint32_t middle = low + (high - low) / 2;
      low = list[middle].id < id ? middle + 1 : low;
      high = list[middle].id < id ? high : middle;
    }
    return low < list.size && list[low].id == id ? list[low].row : kNone;
  }
};

/// A script's rows of two or three numbers, in the back end's memory.
struct VectorRows {
  const void* data = nullptr;
  bool is_double = false;
  uint32_t width = 0;
  int64_t row_stride = 0;  ///< in numbers, as is the next
  int64_t column_stride = 1;

  THRONG_HD Vec3 operator[](uint32_t row) const {
    Vec3 vector(0.0F);
    for (int axis = 0; axis < 3; ++axis) {
      const int64_t at = row * row_stride + axis * column_stride;
      if (axis < static_cast<int>(width)) {
        vector[axis] = is_double ? static_cast<float>(static_cast<const double*>(data)[at])
                                 : static_cast<const float*>(data)[at];
      }
    }
    return vector;
  }
};

}  // namespace throng
