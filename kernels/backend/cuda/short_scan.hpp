// The prefix sum of a short array in one launch. CUB takes two, which a small scene notices.
#pragma once

#include "kernels/backend/cuda/kernel.hpp"

namespace throng::cuda {

struct ShortScan {
  static constexpr uint32_t kThreads = 512;
  static constexpr uint32_t kQuadsEach = 4;  ///< of values, at most
  static constexpr uint32_t kMostBlocks = 128;
  static constexpr uint32_t kLongest = 4 * kQuadsEach * kThreads * kMostBlocks;
  static constexpr size_t kTotals = size_t{kMostBlocks} * kMostBlocks;

  const uint32_t* values;  ///< aligned to 16 bytes, as are the sums
  uint32_t* sums;
  uint32_t count;
  /// Scratch that starts at zero, with a row for each number of blocks. Each block keeps its last total there,
  /// and in the high half how often it has run.
  uint64_t* totals;

  [[nodiscard]] cudaError_t launch(const CudaQueue& queue) const;
};

}  // namespace throng::cuda
