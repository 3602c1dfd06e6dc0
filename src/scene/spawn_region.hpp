// Where the centres of a crowd's new particles may lie.
#pragma once

#include "scene/tables.hpp"

namespace throng {

/// Tells inside from outside quickly, for outlines with thousands of segments.
class Outline {
 public:
  explicit Outline(const std::vector<Segment>& segments);
  [[nodiscard]] bool contains(Vec2 point) const;

  Vec2 low{kFar};
  Vec2 high{-kFar};

 private:
  [[nodiscard]] size_t band_at(float y) const;

  std::vector<std::vector<Segment>> bands_;
};

/// The ground that all regions of one spawn share.
class SpawnGround {
 public:
  explicit SpawnGround(const Tables& from);
  [[nodiscard]] bool is_walkable(Vec2 point) const {
    return outline.contains(point) == tables.scenario.floor()->enclosed;
  }

  const Tables& tables;
  Outline outline;
  Walls walls;
};

class SpawnRegion {
 public:
  SpawnRegion(const SpawnGround& ground, const Crowd& crowd);

  /// In the shape and on the floor.
  [[nodiscard]] bool contains(Vec3 point) const;
  /// The same, and a body of this radius there is clear of all walls.
  [[nodiscard]] bool fits(Vec3 point, float radius) const;

  /// A random place that fits, or nothing if none is found.
  [[nodiscard]] std::optional<Vec3> draw(uint32_t id, uint32_t attempt, float radius) const;

  /// The nearest that a body gets to `from + way` without leaving the region or crossing a wall.
  [[nodiscard]] Vec3 nudge(Vec3 from, Vec3 way, float radius) const;

  /// The area or volume that bodies of this radius can cover.
  [[nodiscard]] double room(float radius) const;

  /// `count` points of the widest square lattice that has as many; fewer if there is none above `least`.
  [[nodiscard]] std::vector<Vec3> lattice(uint32_t count, float radius, double least) const;

 private:
  [[nodiscard]] bool in_shape(Vec3 point) const;
  [[nodiscard]] Vec3 held_inside(Vec3 point, float radius) const;
  [[nodiscard]] Vec3 random_point(uint32_t id, uint64_t counter, Vec3 low, Vec3 high) const;
  [[nodiscard]] std::vector<Vec3> lattice_points(double spacing, float radius, uint32_t most) const;

  const SpawnGround& ground_;
  int dims_;
  glm::dvec3 low_;
  glm::dvec3 high_;
  Vec3 centre_{0.0F};
  float sphere_radius_ = kFar;
  std::optional<Outline> outline_;
};

}  // namespace throng
