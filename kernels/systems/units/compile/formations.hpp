// Lays out the places of a formation.
#pragma once

#include <vector>

#include "geometry/polygons.hpp"
#include "kernels/systems/units/army.hpp"
#include "scenario/crowd.hpp"

namespace throng {

/// All that a formation's places depend on.
struct FormationSpec {
  /// `given` is the crowd's own formation or that of one of its orders. Without any it is a mob.
  FormationSpec(const Crowd& crowd, const std::optional<UnitFormation>& given);

  Figure shape;
  uint32_t count;
  uint32_t files;  ///< 0 for the default
  float spacing;   ///< m
  float looseness;
  std::vector<std::pair<double, double>> outline;

  auto operator<=>(const FormationSpec&) const = default;
};

struct FormationLayout {
  /// Throws std::invalid_argument if the shape cannot hold that many.
  explicit FormationLayout(FormationSpec from);

  /// Those with an open side.
  [[nodiscard]] std::vector<Vec2> outer_places() const;

  FormationSpec spec;
  FormationRow row{};
  std::vector<Place> places;
};

/// The points' indices, in the order that halving them again and again gives: by x, then by y, and so on.
std::vector<uint32_t> halving_order(const std::vector<Vec2>& points);

}  // namespace throng
