// Draws the particles.
#pragma once

#include "kernels/gl_bridge.hpp"
#include "render/camera.hpp"
#include "render/gl.hpp"
#include "sim/frame.hpp"

namespace throng {

class ParticleLayer {
 public:
  /// With `share_buffer` it tries CUDA-GL interop.
  explicit ParticleLayer(bool share_buffer);

  /// Why interop was tried and failed, or an empty string. Frames must then come by way of the host.
  [[nodiscard]] const std::string& interop_failure() const { return interop_failure_; }
  [[nodiscard]] bool shares_buffer() const { return bridge_ != nullptr; }

  void upload(const Frame& frame);

  /// `scale_top` is 0 to colour by crowd. `hidden` may be shorter than the list of crowds.
  void draw(const Lens& lens, const Tables& tables, float scale_top, const gl::Texture& ramp,
            const std::vector<bool>& hidden) const;

 private:
  void reserve(size_t sprites, bool share_buffer);

  gl::Program points_{"particles", "#define POINTS"};
  gl::Program quads_{"particles"};
  gl::Texture palette_;
  gl::VertexArray layout_;
  gl::Buffer buffer_;
  std::unique_ptr<GlBridge> bridge_;
  std::string interop_failure_;
  size_t room_ = 0;
  uint32_t count_ = 0;
};

}  // namespace throng
