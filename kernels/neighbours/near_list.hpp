// Lists of neighbours for grains, which spare most substeps the sort and the visit of the grid.
//
// A sort anchors each particle where it is, and lists all whose surfaces lie within a skin of its own. The next
// sort comes as soon as anyone is half a skin from their anchor, has appeared or has left. So no pair is
// missed.
//
// A list gives its members in the order in which the grid would, so it changes no result. The order of storage
// does change the rounding of sums, so a snapshot keeps the anchors.
#pragma once

#include "kernels/core/particle.hpp"

namespace throng {

struct NearListState {
  uint32_t is_stale;
  bool are_empty;  ///< the last sort has left everyone to search the grid
};

struct NearLists {
  static constexpr uint32_t kMost = 24;  ///< in a list; whoever has more searches the grid
  static constexpr uint32_t kTile = 8;   ///< lists that are stored side by side
  static constexpr size_t kBytesEach = sizeof(Position) + (kMost + 1) * sizeof(uint32_t);

  float skin = 0;  ///< m; 0 in a scene without these lists
  Position* anchors = nullptr;
  uint32_t* sizes = nullptr;  ///< above kMost for a list that has overflowed
  uint32_t* members = nullptr;
  NearListState* state = nullptr;

  [[nodiscard]] THRONG_HD bool are_used() const { return skin > 0; }
  /// In m from an anchor. The rest of half the skin is for rounding.
  [[nodiscard]] THRONG_HD float leeway() const { return 0.48F * skin; }

  [[nodiscard]] THRONG_HD uint32_t& member(uint32_t index, uint32_t place) const {
    return members[(size_t{index / kTile} * kMost + place) * kTile + index % kTile];
  }
};

}  // namespace throng
