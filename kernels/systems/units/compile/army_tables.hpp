// Turns formations and orders into the tables that the units' passes read.
#pragma once

#include "base/problems.hpp"
#include "kernels/systems/units/compile/formations.hpp"
#include "kernels/systems/units/compile/roadmaps.hpp"

namespace throng {

struct ArmyTables {
  /// Reuses what it can of `earlier`. Throws InputError.
  ArmyTables(const CompiledScene& scene, const CompiledScene* earlier);

  [[nodiscard]] std::span<const OrderRow> orders_of(uint32_t crowd) const {
    return std::span(orders).subspan(rows[crowd].first_order, rows[crowd].order_count);
  }

  std::vector<UnitRow> rows;  ///< for each crowd
  std::vector<Pose> starts;   ///< likewise
  std::vector<FormationRow> formations;
  std::vector<std::shared_ptr<const FormationLayout>> layouts;  ///< of each of those
  std::vector<OrderRow> orders;
  std::vector<uint32_t> order_numbers;  ///< where each stands in its crowd's list
  std::vector<Corner> marches;
  Cached<WayTables, std::pair<std::shared_ptr<const Places>, std::set<float>>> ways;
  std::vector<Cover> covers;
  std::vector<Segment> cover_edges;
  std::vector<std::string> warnings;
  uint32_t units = 0;
  uint32_t posts = 0;
  uint32_t arrows = 0;
  uint32_t lots = 0;
  float lowest = 0;   ///< m
  float largest = 0;  ///< m
};

/// Where a point of an order or a spawn lies. One with a height is on the floor nearest to that.
Spot spot_of(const CompiledScene& scene, const Point& point, const std::string& level);

}  // namespace throng
