#include <cub/device/device_scan.cuh>

#include "kernels/backend/cuda/scan.hpp"

namespace throng::cuda {

cudaError_t scan(void* scratch, size_t& scratch_bytes, const uint32_t* values, uint32_t* sums, uint32_t count,
                 cudaStream_t stream) {
  return cub::DeviceScan::ExclusiveSum(scratch, scratch_bytes, values, sums, count, stream);
}

__global__ void do_nothing() {}

cudaError_t probe_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, do_nothing);
}

bool can_kernels_overlap() {
  // What counts is the architecture that they were compiled for, which may be older than the card's.
  constexpr int kOldestDriver = 13000;  // that has been seen to do it in graphs
  cudaFuncAttributes attributes{};
  int driver = 0;
  return cudaFuncGetAttributes(&attributes, do_nothing) == cudaSuccess && attributes.ptxVersion >= 90 &&
         cudaDriverGetVersion(&driver) == cudaSuccess && driver >= kOldestDriver;
}

}  // namespace throng::cuda
