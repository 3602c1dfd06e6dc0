#include "kernels/backend/cuda/graph_replay.hpp"

#include <algorithm>

#include "kernels/backend/cuda/errors.hpp"

namespace throng::cuda {

void GraphReplay::repeat(uint64_t times, const std::function<void()>& work, const uint64_t& launches,
                         cudaStream_t stream) {
  constexpr uint64_t kLongestGraph = 32;
  constexpr uint64_t kMostLaunches = 1024;
  if (times > 0 && launches_each_ == 0) {
    // The first go after a change is plain, since it may allocate and upload.
    const uint64_t before = launches;
    work();
    launches_each_ = launches - before + 1;
    --times;
  }
  while (times > 0) {
    const uint64_t length = std::min({times, kLongestGraph, kMostLaunches / launches_each_ + 1});
    check(cudaGraphLaunch(graph(length, work, stream), stream), "launch a graph");
    times -= length;
  }
}

cudaGraphExec_t GraphReplay::graph(uint64_t length, const std::function<void()>& work, cudaStream_t stream) {
  auto& ready = graphs_[length];
  if (!ready) {
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "record a graph");
    for (uint64_t done = 0; done < length; ++done) {
      work();
    }
    cudaGraph_t recorded = nullptr;
    check(cudaStreamEndCapture(stream, &recorded), "record a graph");
    const Owned<cudaGraph_t, cudaGraphDestroy> owner(recorded);
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiateWithFlags(&executable, recorded, 0), "build a graph");
    ready.reset(executable);
  }
  return ready.get();
}

}  // namespace throng::cuda
