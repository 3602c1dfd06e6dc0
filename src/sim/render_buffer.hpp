// Records on their way from a back end to OpenGL.
#pragma once

#include <optional>

#include "kernels/backend/backend.hpp"

namespace throng {

template <class Record>
class RenderBuffer {
 public:
  /// `fill(array)` writes `count` records. With `via_host`, those on a GPU are also copied to the host.
  template <class Fill>
  void pack(const std::shared_ptr<Backend>& backend, uint32_t count, bool via_host, Fill&& fill) {
    pack_all(backend, via_host, [&](Array<Record>& records) {
      fill(records);
      return count;
    });
  }

  /// The same, where `fill` returns the count.
  template <class Fill>
  void pack_all(const std::shared_ptr<Backend>& backend, bool via_host, Fill&& fill) {
    if (backend_ != backend) {
      records_.emplace(*backend);
      backend_ = backend;
    }
    count_ = fill(*records_);
    copied_ = via_host && backend_->on_gpu() ? records_->read(count_) : std::vector<Record>();
  }

  [[nodiscard]] uint32_t count() const { return count_; }
  [[nodiscard]] const Record* on_device() const { return records_->data(); }
  /// Null if they are on the GPU alone.
  [[nodiscard]] const Record* on_host() const {
    return !backend_->on_gpu() ? records_->data() : (copied_.empty() ? nullptr : copied_.data());
  }

 private:
  std::shared_ptr<Backend> backend_;
  std::optional<Array<Record>> records_;
  std::vector<Record> copied_;
  uint32_t count_ = 0;
};

}  // namespace throng
