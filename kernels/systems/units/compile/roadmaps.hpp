// Builds the barriers that units meet, and the roadmaps round them.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "compile/compiled_scene.hpp"
#include "geometry/outline.hpp"
#include "kernels/systems/units/roadmap.hpp"

namespace throng {

struct WayTables {
  static constexpr size_t kMostNodes = 4000;  ///< in one roadmap

  /// For bodies of these radii in m. Throws InputError if the walls have too many corners.
  WayTables(const CompiledScene& scene, const std::set<float>& radii);

  /// A body's radius, rounded up so that similar ones share a roadmap.
  static float class_of(float radius);

  /// For use on the host.
  [[nodiscard]] Wayfinding view() const;
  /// The corners between the two, or nothing if there is no way even through shut doors.
  [[nodiscard]] std::optional<std::vector<Spot>> find(Roads own, float detour, Spot from, Spot to) const;
  [[nodiscard]] bool is_on_floor(Vec2 laid) const;

  std::vector<Barrier> barriers;
  IndexTables index;
  std::vector<Roadmap> roadmaps;
  std::vector<Spot> nodes;
  std::vector<float> lengths;
  std::vector<uint16_t> hops;
  std::map<float, Roads> roads;  ///< by radius
  bool has_walls = false;
  bool has_portals = false;

 private:
  uint32_t add_roadmap(const CompiledScene& scene, const std::vector<WallChain>& chains, uint32_t kinds,
                       float clearance);

  Outline floor_;
  bool is_enclosed_;
  Edges edges_;
};

}  // namespace throng
