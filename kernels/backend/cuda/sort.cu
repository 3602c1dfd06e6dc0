#include <cub/device/device_radix_sort.cuh>

#include "kernels/backend/cuda/sort.hpp"

namespace throng::cuda {

cudaError_t sort(void* scratch, size_t& scratch_bytes, const KeySort& job, cudaStream_t stream) {
  return cub::DeviceRadixSort::SortPairs(scratch, scratch_bytes, job.keys, job.sorted_keys, job.values,
                                         job.sorted_values, job.count, 0, 64, stream);
}

}  // namespace throng::cuda
