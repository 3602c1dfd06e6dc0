// Work that is done many times is recorded as graphs, which spares the host a launch for each pass.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <functional>
#include <map>

#include "kernels/backend/cuda/owned.hpp"

namespace throng::cuda {

/// The graphs of one kind of work.
class GraphReplay {
 public:
  /// Does `work` so many times. `launches` is a counter that each launch of the work raises.
  void repeat(uint64_t times, const std::function<void()>& work, const uint64_t& launches, cudaStream_t stream);

  /// Call it when an address that the work uses has changed.
  void forget_graphs() { graphs_.clear(); }

 private:
  cudaGraphExec_t graph(uint64_t length, const std::function<void()>& work, cudaStream_t stream);

  std::map<uint64_t, Owned<cudaGraphExec_t, cudaGraphExecDestroy>> graphs_;  ///< by how often they do the work
  uint64_t launches_each_ = 0;                                               ///< 0 until it has been done once
};

}  // namespace throng::cuda
