#include "render/shared_buffer.hpp"

namespace throng {

void SharedBuffer::reserve(size_t bytes, bool share) {
  bridge_.reset();  // OpenGL may not resize a buffer that CUDA knows
  room_ = bytes;
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(room_), nullptr, GL_DYNAMIC_DRAW);
  try {
    bridge_ = share ? make_gl_bridge(buffer_.id()) : nullptr;
  } catch (const DeviceError& error) {
    failure_ = error.what();
  }
}

bool SharedBuffer::fill(const void* on_host, const void* on_device, size_t bytes) {
  if (bytes > room_) {
    reserve(bytes + bytes / 4, is_shared());
  }
  if (on_host != nullptr) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
    glBufferSubData(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(bytes), on_host);
    return true;
  }
  try {
    if (bridge_ && bytes > 0) {
      bridge_->fill(on_device, bytes);
    }
  } catch (const DeviceError& error) {
    failure_ = error.what();
    bridge_.reset();
  }
  return is_shared();
}

}  // namespace throng
