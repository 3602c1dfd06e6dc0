// Draws the floors of a building, its steps and its zones, or a terrain.
#pragma once

#include <vector>

#include "compile/scene_view.hpp"
#include "render/camera.hpp"
#include "render/color_scale.hpp"
#include "render/floor_mesh.hpp"
#include "render/gl.hpp"
#include "render/ground_cover.hpp"

namespace throng {

/// The map that is painted on the ground.
struct MapPaint {
  const gl::Texture& cells;
  glm::vec4 area;  ///< corner and size
  ColorScale scale;
  const gl::Texture& ramp;
};

class FloorLayer {
 public:
  void build(const SceneView& scene, bool is_lit);
  void draw(const Lens& lens, const MapPaint& map, const GroundCover& cover) const;

 private:
  gl::Program program_{"floors"};
  gl::VertexArray layout_;
  gl::Buffer buffer_;
  // Vertices, in the order of the buffer.
  int solid_ = 0;
  int covering_ = 0;  ///< of levels that lie over others, from the lowest up
  int zones_ = 0;
  float ground_top_ = 0;  ///< m; higher floors carry no picture
};

}  // namespace throng
