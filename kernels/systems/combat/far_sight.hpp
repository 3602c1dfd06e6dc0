// How a fighter finds an enemy beyond kNearSight.
//
// The neighbour grid and the wall index are made for short ranges. Widening them would slow every crowd, so
// those who look far search a map of their own, ring by ring, and follow a line of sight through the walls.
#pragma once

#include "kernels/ground/line_of_sight.hpp"
#include "kernels/neighbours/grid.hpp"
#include "kernels/systems/combat/attack.hpp"

namespace throng {

/// The fighters in one cell, as a linked list. All zeros is an empty cell.
struct alignas(16) FighterCell {
  uint32_t head;  ///< 1 + a fighter's index
  uint32_t highest_team;
  uint32_t lowest_team;  ///< with its bits inverted, so that it too is found as a maximum

  [[nodiscard]] THRONG_HD bool has_enemy_of(uint32_t team) const {
    return head != 0 && (highest_team != team || ~lowest_team != team);
  }
};

/// All living fighters by cell. It is made anew in each round.
struct FighterMap {
  Lattice lattice;
  FighterCell* cells = nullptr;
  uint32_t* links = nullptr;  ///< for each fighter, the next in its cell, as `head` is given

  template <int Dims>
  THRONG_HD void add(uint32_t index, Vec<Dims> position, uint32_t team) const {
    FighterCell& cell = cells[lattice.cell_at<true>(position)];
    links[index] = atomic_exchange(cell.head, index + 1);
    atomic_max(cell.highest_team, team);
    atomic_max(cell.lowest_team, ~team);
  }
};

/// The cells along one axis of a lattice, by their offset from the cell of some point.
class CellsAround {
 public:
  CellsAround() = default;

  THRONG_HD CellsAround(const Lattice& lattice, int axis, float position, float range)
      : size_(lattice.size[axis]),
        width_(1 / lattice.inverse_cell[axis]),
        wraps_(lattice.periodic[axis] || lattice.span[axis] > size_) {
    const int own = lattice.coordinate(position, axis);
    own_ = own % size_;
    within_ = saturate((position - lattice.origin[axis]) / width_ - static_cast<float>(own));
    const int most = static_cast<int>(lesser(range / width_ + 1.01F, static_cast<float>(size_)));
    // Where the table wraps, each of its entries is visited once, at its shortest offset.
    first = -glm::min(most, wraps_ ? (size_ - 1) / 2 : own_);
    last = glm::min(most, wraps_ ? size_ / 2 : size_ - 1 - own_);
  }

  [[nodiscard]] THRONG_HD int entry(int offset) const {
    const int at = own_ + offset;
    return at < 0 ? at + size_ : (at >= size_ ? at - size_ : at);
  }

  /// m; nothing in the entry at this offset is nearer along the axis.
  [[nodiscard]] THRONG_HD float gap(int offset) const {
    const auto to = [&](int cell) { return std::fabs(static_cast<float>(cell) + 0.5F - within_); };
    const float centre = wraps_ ? lesser(to(offset), to(offset - size_)) : to(offset);
    return positive(centre - 0.51F) * width_;  // a hundredth of a cell allows for rounding
  }

  int first = 0;
  int last = 0;

 private:
  int size_ = 1;
  float width_ = 0;  ///< m
  bool wraps_ = false;
  int own_ = 0;
  float within_ = 0.5F;  ///< where in its cell the point lies, from 0 to 1
};

/// One fighter's search. Among enemies at the same distance the lowest index wins, so that the order of the
/// lists does not matter.
template <class Self>
class FarSight {
 public:
  THRONG_HD FarSight(const Self& self, const FighterMap& map)
      : self_(self), map_(map), targets_(look_near(self)) {}

  THRONG_HD Targets<Self::kDims> look() {
    if (targets_.unbroken.index != kNone) {
      return targets_;
    }
    const float range = self_.crowd.combat.range();
    bound_ = square(range);
    x_ = {map_.lattice, 0, self_.position.x, range};
    y_ = {map_.lattice, 1, self_.position.y, range};
    if constexpr (Self::kDims == 3) {
      z_ = {map_.lattice, 2, self_.position.z, range};
    }
    int ring = 0;
    while (search_ring(ring)) {
      ++ring;
    }
    return targets_;
  }

 private:
  /// Returns whether any of the ring's cells was near enough to matter.
  THRONG_HD bool search_ring(int ring) {
    bool matters = false;
    for (int z = glm::max(-ring, z_.first); z <= glm::min(ring, z_.last); ++z) {
      for (int y = glm::max(-ring, y_.first); y <= glm::min(ring, y_.last); ++y) {
        const float to_row = square(z_.gap(z)) + square(y_.gap(y));
        const int row = (z_.entry(z) * map_.lattice.size.y + y_.entry(y)) * map_.lattice.size.x;
        const bool is_whole = glm::max(std::abs(y), std::abs(z)) == ring;  // else only its ends are on the ring
        for (int x = is_whole ? glm::max(-ring, x_.first) : -ring; x <= glm::min(ring, x_.last);
             x += is_whole ? 1 : 2 * ring) {
          if (x >= x_.first && to_row + square(x_.gap(x)) <= bound_) {
            matters = true;
            search_cell(map_.cells[row + x_.entry(x)]);
          }
        }
      }
    }
    return matters;
  }

  THRONG_HD void search_cell(const FighterCell cell) {
    if (cell.has_enemy_of(self_.crowd.team)) {
      for (uint32_t link = cell.head; link != 0; link = map_.links[link - 1]) {
        consider(link - 1);
      }
    }
  }

  THRONG_HD void consider(uint32_t index) {
    const auto& sim = self_.sim;
    const Position other = sim.now.position[index];
    const auto offset = sim.edges.nearest_image(vector_of<Self::kDims>(other) - self_.position);
    const float squared = length_squared(offset);
    if (squared > bound_ || sim.crowds[other.tag.crowd()].team == self_.crowd.team) {
      return;
    }
    const auto beats = [&](const Sighting<Self::kDims>& best) {
      return squared < best.squared || (squared == best.squared && index < best.index);
    };
    const bool to_strike = squared <= square(self_.crowd.combat.fight_radius) && beats(targets_.any);
    const bool to_make_for = !other.tag.has(Tag::kFleeing) && beats(targets_.unbroken);
    if (!(to_strike || to_make_for) || is_hidden(self_.is_at_exit() ? sim.exit_walls : sim.walls, sim.edges,
                                                 Vec2(self_.position), Vec2(offset))) {
      return;
    }
    if (to_strike) {
      targets_.any = {squared, index, offset};
    }
    if (to_make_for) {
      targets_.unbroken = {squared, index, offset};
      bound_ = squared;
    }
  }

  const Self& self_;
  const FighterMap& map_;
  Targets<Self::kDims> targets_;
  float bound_ = 0;  ///< m²; nothing farther can be a target
  CellsAround x_;
  CellsAround y_;
  CellsAround z_;
};

}  // namespace throng
