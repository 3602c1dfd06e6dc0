// The plan or the aerial picture that the lit view's ground carries.
#pragma once

#include "compile/scene_view.hpp"
#include "render/camera.hpp"
#include "render/gl.hpp"

namespace throng {

/// Its lower left corner and its size, in m from the world's centre.
glm::vec4 box_of(const GroundPicture& ground, const SceneView& scene);

class GroundCover {
 public:
  /// `staged` is the scenario whose view is shown.
  void upload(const SceneView& scene, const Scenario& staged);
  /// Sets the uniforms of ground_picture.glsl.
  void apply(const gl::Program& program, const Lens& lens) const;

 private:
  std::shared_ptr<const Picture> shown_;
  gl::Texture texture_;
  glm::vec4 box_{0.0F};
};

}  // namespace throng
