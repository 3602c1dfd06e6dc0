// Integer atomics. Their results do not depend on the order of the threads, which floats' would.
#pragma once

#include <atomic>

#include "kernels/core/math.hpp"

namespace throng {

#ifdef __CUDA_ARCH__
THRONG_HD uint32_t atomic_add(uint32_t& sum, uint32_t value) { return atomicAdd(&sum, value); }
THRONG_HD void atomic_add(int64_t& sum, int64_t value) {
  atomicAdd(reinterpret_cast<unsigned long long*>(&sum), static_cast<unsigned long long>(value));
}
THRONG_HD void atomic_max(uint32_t& most, uint32_t value) {
  if (value > most) {
    atomicMax(&most, value);
  }
}
THRONG_HD void atomic_max(uint64_t& most, uint64_t value) {
  if (value > most) {
    atomicMax(reinterpret_cast<unsigned long long*>(&most), static_cast<unsigned long long>(value));
  }
}
/// For places where several threads may write the same value.
THRONG_HD void shared_store(uint32_t& place, uint32_t value) { place = value; }
#else
THRONG_HD uint32_t atomic_add(uint32_t& sum, uint32_t value) {
  return std::atomic_ref(sum).fetch_add(value, std::memory_order_relaxed);
}
THRONG_HD void atomic_add(int64_t& sum, int64_t value) {
  std::atomic_ref(sum).fetch_add(value, std::memory_order_relaxed);
}
template <class Unsigned>
THRONG_HD void atomic_max(Unsigned& most, std::type_identity_t<Unsigned> value) {
  const std::atomic_ref shared(most);
  Unsigned seen = shared.load(std::memory_order_relaxed);
  while (seen < value && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
}
/// For places where several threads may write the same value.
THRONG_HD void shared_store(uint32_t& place, uint32_t value) {
  std::atomic_ref(place).store(value, std::memory_order_relaxed);
}
#endif

}  // namespace throng
