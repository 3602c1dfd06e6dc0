// Lists of neighbours for grains, which spare most substeps the sort and the visit of the grid.
//
// A sort anchors each particle where it is, and lists all whose surfaces lie within a skin of its own. The next
// sort comes as soon as anyone is half a skin from their anchor or has appeared. So no pair is missed. Whoever
// leaves is tagged, and keeps its place until that sort or the end of the step.
//
// The order of storage changes the rounding of sums, so a snapshot keeps the anchors.
#pragma once

#include "kernels/core/caching.hpp"
#include "kernels/core/particle.hpp"

namespace throng {

struct NearListState {
  uint32_t is_stale;
  uint32_t is_anyone_hasty;
};

/// Four members of a list, which a GPU loads at once. A list's own particle fills what is left of its last.
struct alignas(16) Quartet {
  uint32_t members[4];  // NOLINT(modernize-avoid-c-arrays): std::array is not device code
};

struct NearLists {
  static constexpr uint32_t kMost = 24;  ///< in a list; whoever has more searches the grid
  static constexpr uint32_t kTile = 8;   ///< lists that a CPU stores side by side
  static constexpr uint32_t kWarp = 32;  ///< the same for a GPU
  static constexpr size_t kBytesEach = sizeof(Position) + (kMost + 1) * sizeof(uint32_t);

  float skin = 0;  ///< m; 0 without these lists
  Position* anchors = nullptr;
  uint32_t* sizes = nullptr;  ///< above kMost for a list that has overflowed
  uint32_t* members = nullptr;
  NearListState* state = nullptr;

  [[nodiscard]] THRONG_HD bool are_used() const { return skin > 0; }
  /// In m from an anchor. The rest of half the skin is for rounding.
  [[nodiscard]] THRONG_HD float leeway() const { return 0.48F * skin; }

  [[nodiscard]] THRONG_HD uint32_t& member(uint32_t index, uint32_t place) const {
#ifdef __CUDA_ARCH__
    return members[(size_t{index / kWarp} * kMost + place / 4 * 4) * kWarp + index % kWarp * 4 + place % 4];
#else
    return members[(size_t{index / kTile} * kMost + place) * kTile + index % kTile];
#endif
  }

  /// `first` is a multiple of four, here and below. With `Once`, the members will not be read again.
  template <bool Once>
  [[nodiscard]] THRONG_HD Quartet quartet(uint32_t index, uint32_t first) const {
#ifdef __CUDA_ARCH__
    const auto& stored = reinterpret_cast<const Quartet&>(member(index, first));
    return Once ? load_once(stored) : stored;
#else
    return {member(index, first), member(index, first + 1), member(index, first + 2), member(index, first + 3)};
#endif
  }

  THRONG_HD void set_quartet(uint32_t index, uint32_t first, Quartet four) const {
#ifdef __CUDA_ARCH__
    reinterpret_cast<Quartet&>(member(index, first)) = four;
#else
    for (uint32_t place = 0; place < 4; ++place) {
      member(index, first + place) = four.members[place];
    }
#endif
  }
};

}  // namespace throng
