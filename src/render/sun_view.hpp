// The scene as the sun sees it, in cascades that grow coarser with the distance from the camera.
#pragma once

#include <array>

#include "render/camera.hpp"
#include "scenario/view.hpp"

namespace throng {

/// The unit vector towards it.
Vec3 direction_to(const Sun& sun);

class SunView {
 public:
  /// `casters` is the box of all that throws a shadow, in m as drawn. `side` is a cascade's, in texels.
  SunView(const Lens& lens, const Sun& sun, std::pair<Vec3, Vec3> casters, int side);

  /// Sets the uniforms of sun.glsl.
  void apply(const gl::Program& program) const;
  /// Sets the viewport to one cascade of the shadow map, and returns the lens that draws into it.
  [[nodiscard]] Lens enter(int cascade) const;

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] glm::ivec2 map_size() const {
    return side_ * glm::ivec2(count_ > 1 ? 2 : 1, count_ > 2 ? 2 : 1);
  }

 private:
  Lens lens_;  ///< without its projection
  glm::mat4 from_camera_{1.0F};
  std::array<glm::vec4, 4> cascades_{};  ///< each one's corner, and the size of a texel
  int count_ = 1;
  int side_;
};

}  // namespace throng
