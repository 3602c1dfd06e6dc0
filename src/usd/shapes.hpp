// Triangles for a stage, and the materials that they wear.
#pragma once

#include "import/gltf.hpp"
#include "kernels/core/sprite.hpp"
#include "render/figure_parts.hpp"
#include "usd/layer.hpp"

namespace throng::usd {

/// From sRGB.
inline Vec3 linear(Vec3 color) { return glm::pow(color, Vec3(2.2F)); }

struct Triangles {
  /// `sides` is the number of them round its axis.
  void add(const FigurePart& part, int sides);
  void add(const Bar& bar);
  /// Four corners, as a strip.
  void add_quad(const std::array<Vec3, 4>& quad, Vec3 color);

  std::vector<Vec3> points;
  std::vector<Vec3> normals;  ///< none for flat faces
  std::vector<Vec3> colors;   ///< linear
  std::vector<Vec2> uvs;
  std::vector<int> corners;
  const Picture* texture = nullptr;
};

/// The lowest and the highest corner of their box, widened by `margin`.
std::vector<Vec3> extent_of(const std::vector<Vec3>& points, float margin = 0);

/// Writes meshes into a layer, and their materials as they are needed.
class ShapeWriter {
 public:
  explicit ShapeWriter(Layer& layer);

  /// Without points, they are left for the caller to animate.
  void add_mesh(const std::string& prim, const Triangles& triangles);
  /// A group with a mesh for each texture. `tint` is a linear colour and its share.
  void add_model(const std::string& prim, const Gltf& model, const std::vector<glm::mat4>& bones,
                 glm::vec4 tint);
  /// Lets it show its own colours, or that texture.
  void paint(const std::string& prim, const Picture* texture = nullptr);

 private:
  std::string add_material(const Picture* texture);

  Layer& layer_;
  std::map<const Picture*, std::string> materials_;
};

}  // namespace throng::usd
