// The neighbour search for a particle in each of a CPU's lanes.
#pragma once

#include "kernels/neighbours/key_distance.hpp"
#include "kernels/step/particle_lanes.hpp"

namespace throng {

/// As Lattice::coordinate.
inline Wholes coordinates(const Lattice& level, const Lanes& position, int axis) {
  return clamped(floor_of((position - level.origin[axis]) * level.inverse_cell[axis]),
                 Wholes{} + (level.span[axis] - 1));
}

/// Those whom `for_each_listed` would visit for each lane's particle, in its order. The grid must be a plain
/// one of one level in a 2D world, and freshly sorted.
class NeighbourLanes {
 public:
  static constexpr uint32_t kMost = 64;

  /// For those in `bits` of the particles that are stored from `first` on.
  NeighbourLanes(const SimParams& sim, uint32_t first, const PlaneLanes& point, const Lanes& range,
                 uint32_t bits) {
    const Lattice& level = sim.grid.levels[0];
    const Lanes key_range = range * level.keys_per_metre + level.key_slack;
    const Wholes squared = truncated(square(lesser(key_range, kWidestKeyRange)));
    const Wholes left = coordinates(level, point.x - range, 0);
    const Wholes columns = coordinates(level, point.x + range, 0) - left + 1;
    const Wholes bottom = coordinates(level, point.y - range, 1);
    const Wholes rows = coordinates(level, point.y + range, 1) - bottom + 1;
    const Wholes corner = bottom * level.size.x + left;
    const uint32_t* const keys = sim.grid.keys;
    const uint32_t* const starts = sim.grid.starts + level.first_cell;
    const int stride = level.size.x;
    served_ = bits & (key_range < kWidestKeyRange).bits();
    for_each_lane(served_, [&](uint32_t lane) {
      Search search{keys, first + lane, keys[first + lane], squared[lane], members_[lane].data()};
      const uint32_t* start = starts + corner[lane];
      for (int row = rows[lane]; row > 0; --row, start += stride) {
        search.take(start[0], start[columns[lane]]);
      }
      served_ ^= search.size < kMost ? 0 : 1U << lane;
      sizes_[lane] = search.size < kMost ? search.size : 0;
      longest_ = std::max(longest_, sizes_[lane]);
    });
    const Words anyone = Words{} + first;
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      uint32_t place = sizes_[lane];
      do {
        std::memcpy(&members_[lane][place], &anyone, sizeof anyone);
      } while ((place += kLanes) < longest_);
    }
  }

  /// A bit for each lane whose neighbours it holds. The rest have too many, or look too far.
  [[nodiscard]] uint32_t served() const { return served_; }
  [[nodiscard]] uint32_t longest() const { return longest_; }
  /// Whether each lane has a neighbour at this place.
  [[nodiscard]] LaneMask has(uint32_t place) const {
    return {Wholes(load_words(sizes_.data())) > static_cast<int>(place)};
  }
  /// Where a lane has none, it is the index of any particle.
  [[nodiscard]] uint32_t member(uint32_t lane, uint32_t place) const { return members_[lane][place]; }

 private:
  /// For each set of bits, their places.
  static constexpr auto kPlaces = [] {
    std::array<std::array<uint32_t, kLanes>, kAllLanes + 1> places{};
    for (uint32_t bits = 0; bits <= kAllLanes; ++bits) {
      for (uint32_t left = bits, rank = 0; left != 0; left &= left - 1) {
        places[bits][rank++] = std::countr_zero(left);
      }
    }
    return places;
  }();

  /// One particle's.
  struct Search {
    const uint32_t* keys;
    uint32_t own;
    uint32_t key;
    int squared;
    uint32_t* members;
    uint32_t size = 0;

    /// Two groups at a time are enough for most runs, which spares a branch that could not be predicted.
    void take(uint32_t begin, uint32_t end) {
      do {
        const uint32_t middle = std::min(begin + kGroup, end);
        const uint32_t next = std::min(middle + kGroup, end);
        const uint32_t bits = (are_keys_near(keys + begin, key, squared).bits() |
                               are_keys_near(keys + middle, key, squared).bits() << kGroup) &
                              ((1U << (next - begin)) - 1) & ~(1U << std::min(own - begin, 31U));
        append(begin, bits & kAllLanes);
        append(middle, bits >> kGroup);
        size = std::min(size, kMost);
        begin = next;
      } while (begin != end);
    }

    void append(uint32_t first, uint32_t bits) {
      const Words indices = load_words(kPlaces[bits].data()) + first;
      std::memcpy(members + size, &indices, sizeof indices);
      size += std::popcount(bits);
    }
  };

  std::array<std::array<uint32_t, kMost + 2 * kGroup>, kLanes> members_;
  std::array<uint32_t, kLanes> sizes_{};
  uint32_t longest_ = 0;
  uint32_t served_;
};

}  // namespace throng
