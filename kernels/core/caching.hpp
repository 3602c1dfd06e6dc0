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
