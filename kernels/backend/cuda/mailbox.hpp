// Small reads from the GPU. A kernel writes them into the host's memory, where the host watches for them.
// The copy engine and a wait for the stream take longer than a step of a small scene.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace throng::cuda {

class Mailbox {
 public:
  /// These throw DeviceError.
  Mailbox();
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox();

  /// Whether it is a few whole words.
  static bool takes(const void* from, size_t bytes) {
    return bytes <= kWords * sizeof(uint32_t) &&
           (reinterpret_cast<std::uintptr_t>(from) | bytes) % sizeof(uint32_t) == 0;
  }

  /// Copies once all earlier work in the stream is done, and returns after that.
  void fetch(void* to, const void* from, size_t bytes, cudaStream_t stream);

 private:
  static constexpr uint32_t kWords = 1024;

  uint32_t* words_ = nullptr;  ///< and after them, the number of the last delivery
  uint32_t deliveries_ = 0;
};

}  // namespace throng::cuda
