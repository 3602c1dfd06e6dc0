// One simulation's place in the constant-memory array of SimParams.
#pragma once

#include <bitset>
#include <mutex>
#include <string>

#include "kernels/backend/cuda/kernel.hpp"
#include "kernels/backend/memory.hpp"

namespace throng::cuda {

class ParamsSlot {
 public:
  ParamsSlot() {
    const std::scoped_lock lock(mutex);
    while (index_ < CudaKernel::kSlots && taken[index_]) {
      ++index_;
    }
    if (index_ == CudaKernel::kSlots) {
      throw DeviceError("more than " + std::to_string(CudaKernel::kSlots) + " simulations on the GPU at once");
    }
    taken[index_] = true;
  }
  ParamsSlot(const ParamsSlot&) = delete;
  ParamsSlot& operator=(const ParamsSlot&) = delete;
  ~ParamsSlot() {
    const std::scoped_lock lock(mutex);
    taken[index_] = false;
  }
  [[nodiscard]] int index() const { return index_; }

 private:
  static inline std::mutex mutex;
  static inline std::bitset<CudaKernel::kSlots> taken;
  int index_ = 0;
};

}  // namespace throng::cuda
