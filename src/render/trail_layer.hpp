// Draws where some of the particles have been. Their past lives in a texture: a column each, a row for each
// moment.
#pragma once

#include "render/camera.hpp"
#include "render/particle_layer.hpp"

namespace throng {

class TrailLayer {
 public:
  /// Notes where the particles are. Trails start again after a step back in time.
  void record(const Frame& frame, const ParticleLayer& particles, double seconds);
  /// After the particles, whose palette it uses.
  void draw(const Lens& lens, const SceneView& scene, const ParticleLayer& particles) const;

  [[nodiscard]] bool any() const { return rows_ > 0; }

 private:
  static constexpr int kColumns = 8192;
  static constexpr int kRows = 48;

  gl::Program recorder_{"trail_marks"};
  gl::Program lines_{"trails"};
  gl::VertexArray no_vertices_;
  gl::Target past_{GL_RGBA32UI};
  int rows_ = 0;  ///< written so far; the last holds the present
  int stride_ = 1;
  double row_time_ = 0;
  double time_ = 0;
};

}  // namespace throng
