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
      : words_(all + size_t{index - index % kTile} * kWordsEach + index % kTile) {}

  static size_t words_for(size_t particles) { return (particles + kTile - 1) / kTile * kTile * kWordsEach; }

  [[nodiscard]] THRONG_HD uint32_t& size() const { return *words_; }
  THRONG_HD uint32_t& operator[](uint32_t place) const { return words_[size_t{place + 1} * kTile]; }

  /// A record of four words, which the first visit may leave for those who have noted this particle.
  template <class Record>
  [[nodiscard]] THRONG_HD static Record& brief(uint32_t* all, uint32_t index) {
    static_assert(sizeof(Record) == 16);
    uint32_t* const tile = all + size_t{index / kTile} * kTile * kWordsEach;
    return reinterpret_cast<Record*>(tile + size_t{kTile} * (kMost + 1))[index % kTile];
  }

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

  /// Calls `visit(indices)` for so many at a time. The particle's own index fills up the last round.
  template <uint32_t Together, class Visit>
  THRONG_HD void for_each_round(uint32_t index, Visit&& visit) const {
    using Round = glm::vec<Together, uint32_t>;
    prefetch(&(*this)[index % kTile]);
    const uint32_t end = size();
    const auto round_at = [&](uint32_t first) {
      Round members;
      THRONG_UNROLL
      for (uint32_t k = 0; k < Together; ++k) {
        members[k] = first + k < end ? load_once((*this)[first + k]) : index;
      }
      return members;
    };
    Round next = round_at(0);
    THRONG_NO_UNROLL
    for (uint32_t first = 0; first < end; first += Together) {
      const Round members = next;
      next = round_at(first + Together);
      visit(members);
    }
  }

 private:
  static constexpr uint32_t kTile = 32;
  static constexpr uint32_t kWordsEach = 1 + kMost + 4;
  uint32_t* words_;
};

}  // namespace throng
