#include <cub/device/device_scan.cuh>

#include "kernels/cuda/scan.hpp"

namespace throng::cuda {

cudaError_t scan(void* scratch, size_t& scratch_bytes, const uint32_t* values, uint32_t* sums, uint32_t count,
                 cudaStream_t stream) {
  return cub::DeviceScan::ExclusiveSum(scratch, scratch_bytes, values, sums, count, stream);
}

}  // namespace throng::cuda
