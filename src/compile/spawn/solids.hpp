// The bodies that have an inside, where no particle is to start: colliders and closed meshes.
#pragma once

#include <glm/mat3x3.hpp>
#include <span>

#include "compile/compiled_scene.hpp"

namespace throng {

class Solid {
 public:
  Solid(std::string name, Vec3 centre, float radius);
  Solid(std::string name, std::vector<glm::dmat3> triangles, float thickness);

  /// Whether a ball of this radius lies in it, wholly or in part.
  [[nodiscard]] bool holds(Vec3 point, float radius) const;

  std::string path;
  Vec3 low{kFar};
  Vec3 high{-kFar};

 private:
  [[nodiscard]] glm::ivec2 column_at(glm::dvec2 point) const;
  [[nodiscard]] bool encloses(glm::dvec3 point) const;

  float thickness_;
  std::vector<glm::dmat3> triangles_;  ///< none for a ball
  int side_ = 1;
  std::vector<std::vector<uint32_t>> columns_;  ///< the triangles over each square of the ground
};

/// `vertices` are where the bodies are now, or none if they are at their start.
std::vector<Solid> solids_of(const CompiledScene& scene, std::span<const VertexPosition> vertices);

}  // namespace throng
