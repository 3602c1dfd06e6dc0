// The values and pins of strands, meshes and colliders, compiled for the passes.
#pragma once

#include "kernels/systems/soft_bodies/compile/collision_tables.hpp"

namespace throng {

struct CompiledScene;

struct SpringTables {
  /// Where a body starts, beside its rest place.
  struct Start {
    Vec3 shift;
    Vec3 velocity;
  };

  SpringTables() = default;
  /// Sets `tables.params.springs`, and may add warnings. Throws InputError.
  explicit SpringTables(CompiledScene& scene);

  std::vector<Part> parts;
  std::vector<Pin> pins;
  std::vector<Pin> rings;
  std::vector<Start> starts;  ///< by piece
  CollisionTables collisions;
};

/// The most, in m/s, that bodies are likely to give the particles that they hit.
double expected_body_speed(const Settings& settings);

}  // namespace throng
