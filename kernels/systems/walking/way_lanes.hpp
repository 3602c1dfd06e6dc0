// Reads the navigation fields at a point in each of a CPU's lanes.
#pragma once

#include "kernels/step/particle_lanes.hpp"

namespace throng {

/// As Navigation::way, with the spacing of the nodes there.
struct WayLanes : WayOf<Lanes> {
  Lanes spacing;  ///< m

  WayLanes(const Navigation& navigation, const Words& fields, const PlaneLanes& point) {
    const Wholes across = clamped(floor_of((point.x - navigation.origin.x) / navigation.tile_size),
                                  Wholes{} + (navigation.size.x - 1));
    const Wholes up = clamped(floor_of((point.y - navigation.origin.y) / navigation.tile_size),
                              Wholes{} + (navigation.size.y - 1));
    // Those who are stored together mostly share their field and their tile.
    std::array<const FieldNode*, kLanes> firsts;
    Wholes cells{};
    LaneMask is_covered{};
    const Wholes tiles = up * navigation.size.x + across;
    for (uint32_t left = kAllLanes; left != 0;) {
      const uint32_t lane = lowest_bit(left);
      const LaneMask is_alike{(tiles == tiles[lane]) & (fields == fields[lane])};
      const glm::ivec2 at(across[lane], up[lane]);
      const Field& field = navigation.fields[fields[lane]];
      const Tile tile = navigation.tile(at);
      const FieldNode* const first =
          field.covers(at) ? &navigation.node(field, at, tile.first_node) : kNoWay.data();
      cells |= is_alike.all & static_cast<int>(tile.cells);
      is_covered.all |= is_alike.all & (field.covers(at) ? -1 : 0);
      std::fill(firsts.begin() + lane, firsts.end(), first);
      left &= ~0U << (lane + std::countr_one(is_alike.bits() >> lane));
    }
    spacing = navigation.tile_size / Lanes::of(cells);

    const auto locate = [&](const Lanes& position, const Wholes& tile, float origin, Wholes& cell) {
      const Lanes lattice = (position - (origin + Lanes::of(tile) * navigation.tile_size)) / spacing;
      cell = clamped(truncated(lattice), cells - 1);
      return bounded(lattice - Lanes::of(cell), Navigation::kLeastShare, 1 - Navigation::kLeastShare);
    };
    Wholes column;
    Wholes row;
    const PlaneLanes share{locate(point.x, across, navigation.origin.x, column),
                           locate(point.y, up, navigation.origin.y, row)};
    const Wholes lower = (row * (cells + 1) + column) & is_covered.all;
    const Wholes upper = (lower + cells + 1) & is_covered.all;
    const auto below = transposed([&](uint32_t lane) { return firsts[lane] + lower[lane]; });
    const auto above = transposed([&](uint32_t lane) { return firsts[lane] + upper[lane]; });
    static_cast<WayOf&>(*this) = way_between<Lanes>([&](auto&& visit) {
      visit(Nodes{below[0], {below[1]}}, (1 - share.x) * (1 - share.y));
      visit(Nodes{below[2], {below[3]}}, share.x * (1 - share.y));
      visit(Nodes{above[0], {above[1]}}, (1 - share.x) * share.y);
      visit(Nodes{above[2], {above[3]}}, share.x * share.y);
    });
  }

 private:
  static constexpr std::array<FieldNode, 2> kNoWay = {{{kFar, {0, 0}}, {kFar, {0, 0}}}};

  /// A FieldNode in each lane.
  struct Nodes {
    Lanes remaining;
    struct {
      Lanes packed;

      [[nodiscard]] PlaneLanes get() const {
        const auto words = Words(packed.all);
        return PlaneLanes{Lanes::of(Wholes(words << 16U) >> 16), Lanes::of(Wholes(words) >> 16)} *
               (1.0F / PackedDirection<std::int16_t>::kScale);
      }
    } direction;
  };
};

}  // namespace throng
