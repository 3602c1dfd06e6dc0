// A liquid visits its neighbours twice in each substep: for the density, and then for the forces. The first
// visit notes them, which spares the second its search.
#pragma once

#include "kernels/core/caching.hpp"

namespace throng {

/// One particle's notes. Those of a warp's particles lie side by side, and the first is their number.
class NotedNeighbours {
 public:
  static constexpr uint32_t kMost = 63;  ///< whoever has more searches again

  THRONG_HD NotedNeighbours(uint32_t* all, uint32_t index)
      : words_(all + size_t{index - index % kTile} * (kMost + 1) + index % kTile) {}

  static size_t words_for(size_t particles) { return (particles + kTile - 1) / kTile * kTile * (kMost + 1); }

  [[nodiscard]] THRONG_HD uint32_t& size() const { return *words_; }
  THRONG_HD uint32_t& operator[](uint32_t place) const { return words_[size_t{place + 1} * kTile]; }

  /// Calls `visit(index)` for each. The notes are long gone from the caches, so they are asked for well ahead.
  template <class Visit>
  THRONG_HD void for_each(uint32_t index, Visit&& visit) const {
    prefetch(&(*this)[index % kTile]);
    uint32_t next = load_once((*this)[0]);
    uint32_t after = load_once((*this)[1]);
    THRONG_NO_UNROLL
    for (uint32_t place = 0, end = size(); place < end; ++place) {
      const uint32_t other = next;
      next = after;
      after = place + 2 < end ? load_once((*this)[place + 2]) : 0;
      visit(other);
    }
  }

 private:
  static constexpr uint32_t kTile = 32;
  uint32_t* words_;
};

}  // namespace throng
