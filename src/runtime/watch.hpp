// What a run keeps for its pictures.
#pragma once

#include <cstdint>

namespace throng {

struct Watch {
  bool gaits = false;  ///< and the traces of the crowds' centres
  double trails = 0;   ///< s

  bool operator==(const Watch&) const = default;
};

/// How a frame's trail marks lie: a ring of rows from the past, and then one for the present.
struct TrailLayout {
  uint32_t columns = 0;
  uint32_t newest = 0;  ///< row
  float age = 0;        ///< of that row, in the time from one row to the next
};

}  // namespace throng
