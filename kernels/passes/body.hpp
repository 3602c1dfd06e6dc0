// One particle as the laws see it: its own values, its crowd's row and its surroundings.
#pragma once

#include "kernels/passes/neighbours.hpp"

namespace throng {

THRONG_HD float radius_of(const CrowdRow& crowd, Tag tag) {
  return crowd.radius.min + tag.size() * (crowd.radius.max - crowd.radius.min);
}

/// `Set` holds the features that the pass is compiled for.
template <Features Set>
struct Body {
  static constexpr int kDims = kDimsOf<Set>;
  using Vector = Vec<kDims>;
  using Pair = PairRow;

  const SimParams& sim;
  uint32_t index;
  Position stored_position;
  Velocity stored_velocity;
  Tag tag = stored_position.tag;
  uint32_t id = stored_velocity.id;
  const CrowdRow& crowd = sim.crowds[tag.crowd()];
  Vector position = vector_of<kDims>(stored_position);
  Vector velocity = vector_of<kDims>(stored_velocity);
  float radius = radius_of(crowd, tag);

  NearWalls walls = uses(feature::kPlaces) ? NearWalls(sim.walls, Vec2(position)) : NearWalls();

  THRONG_HD Body(const SimParams& params, uint32_t at)
      : sim(params),
        index(at),
        stored_position(params.now.position[at]),
        stored_velocity(params.now.velocity[at]) {}

  [[nodiscard]] THRONG_HD float mass() const { return crowd.mass.draw(sim.seed, id, Purpose::mass); }

  THRONG_HD static constexpr bool may(Features feature) { return (Set & feature) != 0; }
  [[nodiscard]] THRONG_HD bool uses(Features feature) const {
    return may(feature) && (sim.features & feature) != 0;
  }

  /// Calls `visit(index, tag, offset, distance²)`.
  template <bool ToTouch = false, class Visit>
  THRONG_HD void for_each_near(float range, Visit&& visit) const {
    throng::for_each_near<Set, ToTouch>(sim, position, range, index, walls, visit);
  }

  /// Calls `visit(Neighbour)`. Each law must pass over those beyond its own range.
  template <class Visit>
  THRONG_HD void for_each_neighbour(Vec2 ranges, Visit&& visit) const {
    for_each_listed<Set>(
        sim, position, ranges, index,
        [&](uint32_t other, Tag other_tag, Vector offset, float) { meet(other, other_tag, offset, visit); });
  }

  template <class Visit>
  THRONG_HD void meet(uint32_t other, Tag other_tag, Vector offset, Visit&& visit) const {
    const Velocity theirs = sim.now.velocity[other];  // before any branch, so that the loads overlap
    if (!is_seen<Set>(other_tag, offset, walls)) {
      return;
    }
    const float squared = length_squared(offset);
    const float inverse = inverse_sqrt(greater(squared, 1e-36F));
    visit(Neighbour<kDims>{
        other, theirs.id, other_tag, squared * inverse,
        squared > 1e-36F ? offset * inverse : parting_direction<kDims>(sim.seed, id, theirs.id),
        vector_of<kDims>(theirs) - velocity, unpack_pair(theirs.z)});
  }

  /// Calls `visit(distance, away)` for each wall edge of the world within `range`.
  template <class Visit>
  THRONG_HD void for_each_edge(float range, Visit&& visit) const {
    for (int axis = 0; axis < kDims; ++axis) {
      if (!sim.edges.is_wall[axis] || (axis < 2 && !sim.edges_repel)) {
        continue;
      }
      Vector up(0.0F);
      up[axis] = 1;
      if (const float below = position[axis] - sim.edges.low[axis]; below < range) {
        visit(below, up);
      }
      if (const float above = sim.edges.high[axis] - position[axis]; above < range) {
        visit(above, -up);
      }
    }
  }

  /// The same, for walls and wall edges alike, in a 2D world.
  template <class Visit>
  THRONG_HD void for_each_wall(float range, Visit&& visit) const {
    for_each_edge(range, visit);
    if (may(feature::kPlaces)) {
      walls.for_each_face(range, visit);
    }
  }
};

}  // namespace throng
