// Hints to a GPU's caches. They change no result, and a CPU ignores them.
#pragma once

#include "kernels/core/math.hpp"

namespace throng {

/// Starts a line of 128 bytes on its way from memory to the second-level cache.
THRONG_HD void prefetch([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}

/// It is false, since no id has its top bit set, but the compiler does not know that. A GPU puts off each load
/// until the branches before its first use are settled, and so waits for memory several times. A branch that
/// also tests this has the id and the other words loaded before it, all at once.
template <class... Words>
THRONG_HD bool is_never_set([[maybe_unused]] uint32_t id, [[maybe_unused]] Words... others) {
#ifdef __CUDA_ARCH__
  return static_cast<int>((id & ... & static_cast<uint32_t>(others))) < 0;
#else
  return false;
#endif
}

/// For a word that is read once, and should push nothing else out.
THRONG_HD uint32_t load_once(const uint32_t& word) {
#ifdef __CUDA_ARCH__
  return __ldcs(&word);
#else
  return word;
#endif
}

/// The same for a record of four words.
template <class Record>
  requires(sizeof(Record) == 16 && alignof(Record) == 16)
THRONG_HD Record load_once(const Record& stored) {
#ifdef __CUDA_ARCH__
  const uint4 words = __ldcs(reinterpret_cast<const uint4*>(&stored));
  Record record;
  memcpy(&record, &words, sizeof record);
  return record;
#else
  return stored;
#endif
}

}  // namespace throng
