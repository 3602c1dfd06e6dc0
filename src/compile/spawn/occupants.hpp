// The particles that are there already, and the room that they take from a new crowd.
#pragma once

#include <map>
#include <vector>

#include "kernels/step/sim_params.hpp"

namespace throng {

/// A particle, reduced to the room that it needs around it.
struct Occupant {
  Vec3 position;
  float radius;   ///< m; 0 if it has no contact
  float spacing;  ///< m, at rest; 0 if it is no fluid

  static Occupant of(const CrowdRow& row, Vec3 position, float radius) {
    return {position, row.contact.enabled ? radius : 0, row.fluid.enabled ? row.fluid_kernel.spacing : 0};
  }
};

/// An axis-aligned box in m. It starts empty, and grows with what is included.
struct Bounds {
  Vec3 low{kFar};
  Vec3 high{-kFar};

  void include(Vec3 point, float margin) {
    low = glm::min(low, point - margin);
    high = glm::max(high, point + margin);
  }
  [[nodiscard]] bool meets(const Bounds& other) const {
    return glm::all(glm::lessThanEqual(glm::max(low, other.low), glm::min(high, other.high)));
  }
};

/// Occupants in batches, so that those far from a place are passed over together.
class Occupants {
 public:
  void add(std::vector<Occupant> batch);
  [[nodiscard]] std::vector<Occupant> within(const Bounds& bounds) const;

 private:
  std::vector<std::pair<Bounds, std::vector<Occupant>>> batches_;
};

/// Tells where a member of one crowd would start pressed into an occupant.
class TakenRoom {
 public:
  /// `newcomer` has the crowd's radius and spacing.
  TakenRoom(const std::vector<Occupant>& occupants, Occupant newcomer);

  [[nodiscard]] bool empty() const { return levels_.empty(); }
  [[nodiscard]] bool holds(Vec3 point) const;

 private:
  using Cell = std::array<int, 3>;
  /// Those whose reach is up to one power of two, which is the cells' size. They are sorted by cell.
  struct Level {
    Bounds bounds;
    std::vector<std::pair<Cell, Occupant>> members;
  };

  [[nodiscard]] float reach_of(const Occupant& other) const;

  Occupant newcomer_;
  std::map<float, Level> levels_;
};

}  // namespace throng
