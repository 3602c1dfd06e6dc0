// The floors of a building, its steps and its zones, or a terrain, as triangles.
#pragma once

#include "compile/scene_view.hpp"

namespace throng {

inline constexpr glm::vec4 kZoneTint(0.3F, 0.8F, 0.5F, 0.2F);
inline constexpr glm::vec4 kSmokeTint(0.62F, 0.58F, 0.54F, 0.35F);
inline constexpr glm::vec4 kSlowZoneTint(0.95F, 0.7F, 0.3F, 0.16F);

/// As in common.glsl.
// NOLINTNEXTLINE(performance-enum-size): a vertex attribute
enum class Material : uint32_t { matte, gloss, metal, paving, grass };

struct Finish {
  glm::vec4 color;  ///< sRGB
  Material material = Material::matte;
};

/// What the lit view's ground is made of.
struct Land {
  explicit Land(const SceneView& scene);

  Finish floor;
  Finish outside;  ///< up to the horizon
  float height;    ///< m, of that
};

struct FloorVertex {
  Vec3 point;
  Vec2 laid;
  glm::vec4 color;
  Vec3 normal;  ///< zero for a flat face
  Material material;
};

struct FloorMesh {
  /// With `is_lit` the floors have edges, and in a scene on one floor there are only the tops of its obstacles.
  FloorMesh(const SceneView& scene, bool is_lit);

  std::vector<FloorVertex> solid;
  std::vector<FloorVertex> covering;  ///< of levels that lie over others, from the lowest up
  std::vector<FloorVertex> zones;
};

}  // namespace throng
