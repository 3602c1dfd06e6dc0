// The walls of a scene as chains of points, in coordinates from the world's centre.
#pragma once

#include "geometry/plane_index.hpp"
#include "kernels/ground/walls.hpp"
#include "scenario/scenario.hpp"

namespace throng {

/// Walls that join end to end.
struct WallChain {
  Chain points;
  bool one_sided;  ///< an outline, with the floor on its left
};

/// What lies near a periodic edge also lies just beyond the opposite one, where those who cross the seam meet
/// it.
class Seams {
 public:
  /// `reach` is how far beyond an edge things still matter.
  Seams(const Scenario& scenario, glm::dvec3 origin, double reach);

  /// What lies in the world, first, and then its images. What was drawn beyond a periodic edge is dropped.
  [[nodiscard]] std::vector<Chain> repeat(const std::vector<Chain>& chains) const;
  [[nodiscard]] Area repeat(const Area& area) const;

  [[nodiscard]] bool is_image(Segment line) const;

 private:
  [[nodiscard]] Chain image(Chain chain, glm::ivec2 turns) const;

  glm::dvec2 low_;
  glm::dvec2 high_;
  glm::dvec2 period_{0.0};
  glm::dvec2 margin_{0.0};
  std::vector<glm::ivec2> turns_ = {{0, 0}};
};

/// The outline and the thin walls, and with `closed_doors` those too.
std::vector<WallChain> wall_chains(const Scenario& scenario, glm::dvec3 origin, const Seams& seams,
                                   bool closed_doors);

/// The world's wall edges.
std::vector<WallChain> edge_chains(const Scenario& scenario, glm::dvec3 origin);

std::vector<WallChain> cut_out(const std::vector<WallChain>& chains, const Strip& strip, bool only_along);

/// Walls and their index, as the passes read them.
struct WallTables {
  WallTables() = default;
  WallTables(const std::vector<WallChain>& chains, Vec2 low, Vec2 high, float reach);

  /// For use on the host.
  [[nodiscard]] Walls view() const { return {{all.data(), static_cast<uint32_t>(all.size())}, index.view()}; }

  std::vector<Wall> all;
  IndexTables index;
};

}  // namespace throng
