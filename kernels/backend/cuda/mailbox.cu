#include <atomic>
#include <chrono>
#include <cstring>

#include "kernels/backend/cuda/errors.hpp"
#include "kernels/backend/cuda/mailbox.hpp"

namespace throng::cuda {
namespace {

constexpr uint32_t kThreads = 128;

/// One block runs it.
__global__ void deliver(uint32_t* to, const uint32_t* from, uint32_t words, volatile uint32_t* stamp,
                        uint32_t number) {
  for (uint32_t word = threadIdx.x; word < words; word += kThreads) {
    to[word] = from[word];
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence_system();
    *stamp = number;
  }
}

}  // namespace

Mailbox::Mailbox() {
  check(cudaMallocHost(&words_, (kWords + 1) * sizeof(uint32_t)), "allocate memory on the host");
  words_[kWords] = 0;
}

Mailbox::~Mailbox() { cudaFreeHost(words_); }

void Mailbox::fetch(void* to, const void* from, size_t bytes, cudaStream_t stream) {
  deliver<<<1, kThreads, 0, stream>>>(words_, static_cast<const uint32_t*>(from),
                                      static_cast<uint32_t>(bytes / sizeof(uint32_t)), words_ + kWords,
                                      ++deliveries_);
  check(cudaGetLastError(), "copy from the GPU");
  // A longer wait goes through the driver, which gives the core to other threads and reports faults.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
  const std::atomic_ref<uint32_t> stamp(words_[kWords]);
  while (stamp.load(std::memory_order_acquire) != deliveries_) {
    if (std::chrono::steady_clock::now() > deadline) {
      check(cudaStreamSynchronize(stream), "finish the GPU's work");
      break;
    }
  }
  std::memcpy(to, words_, bytes);
}

}  // namespace throng::cuda
