// Where the centres of a crowd's new particles may lie.
#pragma once

#include "compile/spawn/occupants.hpp"
#include "compile/spawn/solids.hpp"

namespace throng {

/// The ground that all regions of one spawn share.
class SpawnGround {
 public:
  /// `vertices` are where the bodies are now, or none if they are at their start.
  explicit SpawnGround(const CompiledScene& from, std::span<const VertexPosition> vertices = {});

  [[nodiscard]] bool is_walkable(Vec2 point) const {
    return outline.contains(point) == scene.scenario.floor()->enclosed;
  }
  /// Outside the world, or inside an obstacle.
  [[nodiscard]] bool is_astray(Vec3 point) const;
  /// Whether a wall lies between the two, however far apart they are.
  [[nodiscard]] bool divides(Vec2 from, Vec2 to) const;

  const CompiledScene& scene;
  Outline outline;
  Walls walls;
  std::vector<Solid> solids;
};

/// What a spawn keeps clear of, each with those before it.
enum class Clearing : uint8_t { nothing, walls, everything };

/// The places of a grid formation, and the spacing at which they fit.
struct LatticeSites {
  std::vector<Vec3> points;
  double spacing;  ///< m
};

/// One crowd's spawn shape, less the walls, solids and particles that are in the way.
class SpawnRegion {
 public:
  /// Random places follow from a particle's id plus `key_shift`.
  SpawnRegion(const SpawnGround& ground, const Crowd& crowd, uint32_t key_shift);

  /// From now on, nothing fits where this room is taken.
  void avoid(TakenRoom taken) { taken_ = std::move(taken); }

  /// In the shape, and a body of this radius there is clear of walls, solids and taken room.
  [[nodiscard]] bool fits(Vec3 point, float radius, Clearing clearing = Clearing::everything) const;
  [[nodiscard]] bool is_in_solid(Vec3 point, float radius) const;

  /// A random place that fits, or nothing if none is found.
  [[nodiscard]] std::optional<Vec3> draw(uint32_t id, uint32_t attempt, float radius,
                                         Clearing clearing = Clearing::everything) const;

  /// The nearest that a body gets to `from + way` without leaving the region or crossing a wall.
  [[nodiscard]] Vec3 nudge(Vec3 from, Vec3 way, float radius) const;

  /// The area or volume that bodies of this radius can cover.
  [[nodiscard]] double room(float radius, Clearing clearing = Clearing::everything) const;

  /// `count` points of the widest square lattice that has as many; fewer if there is none above `least`.
  [[nodiscard]] LatticeSites lattice(uint32_t count, float radius, double least,
                                     Clearing clearing = Clearing::everything) const;

  /// Whether anything of that kind may be in the way.
  [[nodiscard]] bool has_walls() const { return !ground_.walls.all.empty(); }
  [[nodiscard]] bool is_obstructed() const { return !solids.empty() || (taken_ && !taken_->empty()); }

  [[nodiscard]] Bounds bounds() const { return {low_, high_}; }
  [[nodiscard]] int dims() const { return dims_; }

  std::vector<const Solid*> solids;  ///< those that take a part of it; not those that hold it, as a tank does

 private:
  void find_solids();
  [[nodiscard]] bool is_in(const Solid& solid, Vec3 point, float radius) const;
  [[nodiscard]] bool in_shape(Vec3 point) const;
  [[nodiscard]] Vec3 held_inside(Vec3 point, float radius) const;
  [[nodiscard]] Vec3 random_point(uint32_t key, uint64_t counter, Vec3 low, Vec3 high) const;
  [[nodiscard]] std::vector<Vec3> lattice_points(double spacing, float radius, uint32_t most,
                                                 Clearing clearing) const;

  const SpawnGround& ground_;
  uint32_t key_shift_;
  int dims_;
  std::optional<float> waist_;  ///< m; its true height, for people who stand in a 3D world. Their z is 0.
  glm::dvec3 low_;
  glm::dvec3 high_;
  Vec3 centre_{0.0F};
  float sphere_radius_ = kFar;
  std::optional<Outline> outline_;
  std::optional<TakenRoom> taken_;
};

/// How many bodies of this radius cover `share` of the region.
double bodies_covering(const SpawnRegion& region, float radius, int dims, double share);

}  // namespace throng
