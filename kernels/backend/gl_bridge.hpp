// CUDA-GL interop: fills an OpenGL buffer from device memory, with no trip through the host.
#pragma once

#include <cstddef>
#include <memory>

namespace throng {

/// Lives on the thread that owns the GL context.
class GlBridge {
 public:
  virtual ~GlBridge() = default;

  /// When this returns, `from` may be written again.
  virtual void fill(const void* from, size_t bytes) = 0;
};

/// Throws DeviceError, with the reason, if CUDA and OpenGL cannot share the buffer.
std::unique_ptr<GlBridge> make_gl_bridge(unsigned buffer);

}  // namespace throng
