// Many substeps of a small crowd in one launch of one block. Launches are what such a run costs, and a GPU
// starts only so many a second, however many runs share it.
#pragma once

#include <cuda_runtime_api.h>

#include <vector>

#include "kernels/backend/pass_handle.hpp"

namespace throng::cuda {

/// The passes and scans of some substeps, in their order.
struct PassSequence {
  /// One launch that the block stands in for: a pass over `count` indices, or a scan of `values` into `sums`.
  struct Item {
    uint32_t kind;  ///< the pass's index among those compiled for one block, or kNone for a scan
    uint32_t count;
    uint32_t pass;  ///< its bytes
    const uint32_t* values;
    uint32_t* sums;
  };

  void add(const PassHandle& handle, const void* pass, uint32_t count);
  void add(Item item) { items.push_back(item); }
  [[nodiscard]] cudaError_t run(const SimParams& params, uint32_t times, cudaStream_t stream) const;

  std::vector<Item> items;
  bool fits = true;  ///< whether one block can do all that was added
};

}  // namespace throng::cuda
