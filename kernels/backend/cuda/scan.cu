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

}  // namespace throng::cuda
