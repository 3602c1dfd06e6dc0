// Draws the floors of a building, its steps and its zones, or a terrain.
#pragma once

#include <vector>

#include "compile/scene_view.hpp"
#include "render/camera.hpp"
#include "render/color_scale.hpp"
#include "render/gl.hpp"

namespace throng {

inline constexpr glm::vec4 kZoneTint(0.3F, 0.8F, 0.5F, 0.2F);
inline constexpr glm::vec4 kSmokeTint(0.62F, 0.58F, 0.54F, 0.35F);
inline constexpr glm::vec4 kSlowZoneTint(0.95F, 0.7F, 0.3F, 0.16F);

/// The map that is painted on the ground.
struct MapPaint {
  const gl::Texture& cells;
  glm::vec4 area;  ///< corner and size
  ColorScale scale;
  const gl::Texture& ramp;
};

class FloorLayer {
 public:
  void build(const SceneView& scene);
  void draw(const Lens& lens, const MapPaint& map) const;

 private:
  gl::Program program_{"floors"};
  gl::VertexArray layout_;
  gl::Buffer buffer_;
  // Vertices, in the order of the buffer.
  int solid_ = 0;
  int covering_ = 0;  ///< of levels that lie over others, from the lowest up
  int zones_ = 0;
};

}  // namespace throng
