// Which navigation fields a scene needs, and where their nodes lie in memory.
#pragma once

#include "kernels/systems/walking/compile/approach_graph.hpp"
#include "kernels/systems/walking/field_recipe.hpp"

namespace throng {

/// Whether the last event that sets the door's `open` opens it.
bool opens_in_the_end(const Settings& settings, const std::string& door);

struct FieldLayout {
  /// Fields that are built together. The approaches come last, since they start from the shortest ways.
  enum class Batch : uint8_t { shortest, through_shut_doors, approaches };

  FieldLayout(const Scenario& scenario, glm::dvec3 origin, const Edges& edges, const Places& places,
              const Routes& routes);
  FieldLayout() = default;

  /// What the fields and forecasts take on the back end, while the fields are being built.
  [[nodiscard]] size_t bytes() const;
  /// How many fields there are in the family of that goal.
  [[nodiscard]] uint32_t family_size(uint32_t goal) const {
    return first_fields[goal + 1] - first_fields[goal];
  }

  Tiling tiling;
  std::vector<Field> fields;
  std::vector<uint32_t> first_fields = {0};  ///< for each goal, and then their number
  std::vector<int64_t> rows;
  uint64_t nodes = 0;

  std::map<Batch, std::vector<FieldRecipe>> recipes;
  std::vector<Segment> target_edges;
  std::vector<ShutDoor> shut_doors;
  std::vector<Newel> newels;

  ApproachGraph graph;
  WallTables openings;
  IndexTables approach_index;
  uint64_t approach_hash = 0;  ///< walkers' choices and the forecasts hold while it stays the same

 private:
  void add_field(Batch batch, Field field, const Goal& goal, Region target);
};

}  // namespace throng
