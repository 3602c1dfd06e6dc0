// An OpenGL buffer that a back end fills: by CUDA-GL interop where that works, else from the host.
#pragma once

#include "kernels/backend/gl_bridge.hpp"
#include "render/gl.hpp"
#include "sim/render_buffer.hpp"

namespace throng {

class SharedBuffer {
 public:
  /// With `share` it tries interop.
  explicit SharedBuffer(bool share) { reserve(kLeastBytes, share); }

  /// Returns the number of records that have arrived: none if they were on the GPU alone and interop failed.
  template <class Record>
  uint32_t upload(const RenderBuffer<Record>& buffer) {
    return fill(buffer.on_host(), buffer.on_device(), buffer.count() * sizeof(Record)) ? buffer.count() : 0;
  }

  template <class Record>
  uint32_t upload(const std::vector<Record>& records) {
    fill(records.data(), nullptr, records.size() * sizeof(Record));
    return static_cast<uint32_t>(records.size());
  }

  /// Why interop was tried and failed, or an empty string. Render buffers must then come by way of the host.
  [[nodiscard]] const std::string& failure() const { return failure_; }
  [[nodiscard]] bool is_shared() const { return bridge_ != nullptr; }
  [[nodiscard]] GLuint id() const { return buffer_.id(); }

 private:
  static constexpr size_t kLeastBytes = 32768;
  void reserve(size_t bytes, bool share);
  bool fill(const void* on_host, const void* on_device, size_t bytes);

  gl::Buffer buffer_;
  std::unique_ptr<GlBridge> bridge_;
  std::string failure_;
  size_t room_ = 0;
};

}  // namespace throng
