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
/// For a sum that most of a warp adds to: its lanes first add up among themselves. `value` is within ±2⁴⁴.
template <class Integer>
THRONG_HD void atomic_add_together(Integer& sum, Integer value) {
#if __CUDA_ARCH__ >= 800
  const unsigned peers = __match_any_sync(__activemask(), reinterpret_cast<uintptr_t>(&sum));
  const auto wide = static_cast<int64_t>(value);
  value = static_cast<Integer>(int64_t{__reduce_add_sync(peers, static_cast<int>(wide >> 20))} * (1 << 20) +
                               __reduce_add_sync(peers, static_cast<int>(wide & 0xFFFFF)));
  value = threadIdx.x % 32 == __ffs(static_cast<int>(peers)) - 1 ? value : 0;
#endif
  if (value != 0) {
    atomic_add(sum, value);
  }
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
template <class Integer>
THRONG_HD void shared_store(Integer& place, std::type_identity_t<Integer> value) {
  place = value;
}
/// For a place that others may be writing, where either value will do.
template <class Integer>
THRONG_HD Integer shared_load(Integer& place) {
  return place;
}
/// Returns what was there. That does depend on the order of the threads, so no result may.
THRONG_HD uint32_t atomic_exchange(uint32_t& place, uint32_t value) { return atomicExch(&place, value); }
/// Counts this thread in, and returns how many came before it. It then sees all that those wrote before they
/// came.
THRONG_HD uint32_t arrive(uint32_t& count) {
  __threadfence();
  const uint32_t before = atomicAdd(&count, 1U);
  __threadfence();
  return before;
}
#else
THRONG_HD uint32_t atomic_add(uint32_t& sum, uint32_t value) {
  return std::atomic_ref(sum).fetch_add(value, std::memory_order_relaxed);
}
THRONG_HD void atomic_add(int64_t& sum, int64_t value) {
  std::atomic_ref(sum).fetch_add(value, std::memory_order_relaxed);
}
template <class Integer>
THRONG_HD void atomic_add_together(Integer& sum, Integer value) {
  if (value != 0) {
    atomic_add(sum, value);
  }
}
template <class Unsigned>
THRONG_HD void atomic_max(Unsigned& most, std::type_identity_t<Unsigned> value) {
  const std::atomic_ref shared(most);
  Unsigned seen = shared.load(std::memory_order_relaxed);
  while (seen < value && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
}
/// For places where several threads may write the same value.
template <class Integer>
THRONG_HD void shared_store(Integer& place, std::type_identity_t<Integer> value) {
  std::atomic_ref(place).store(value, std::memory_order_relaxed);
}
/// For a place that others may be writing, where either value will do.
template <class Integer>
THRONG_HD Integer shared_load(Integer& place) {
  return std::atomic_ref(place).load(std::memory_order_relaxed);
}
/// Returns what was there. That does depend on the order of the threads, so no result may.
THRONG_HD uint32_t atomic_exchange(uint32_t& place, uint32_t value) {
  return std::atomic_ref(place).exchange(value, std::memory_order_relaxed);
}
/// Counts this thread in, and returns how many came before it. It then sees all that those wrote before they
/// came.
THRONG_HD uint32_t arrive(uint32_t& count) {
  return std::atomic_ref(count).fetch_add(1, std::memory_order_acq_rel);
}
#endif

}  // namespace throng
