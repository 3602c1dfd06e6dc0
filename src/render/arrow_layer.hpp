// Arrows, as thin bars.
#pragma once

#include "render/camera.hpp"
#include "render/shared_buffer.hpp"
#include "sim/frame.hpp"

namespace throng {

class ArrowLayer {
 public:
  explicit ArrowLayer(bool share_buffer) : bars_(share_buffer) {}

  void upload(const Frame& frame) { count_ = bars_.upload(frame.arrows); }
  void draw(const Lens& lens) const;

  [[nodiscard]] const SharedBuffer& buffer() const { return bars_; }

 private:
  SharedBuffer bars_;
  uint32_t count_ = 0;
  gl::VertexArray layout_;
  gl::Program program_{"arrows"};
};

}  // namespace throng
