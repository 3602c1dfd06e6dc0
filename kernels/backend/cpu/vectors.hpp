// The CPU's vector instructions. Floats are never contracted or reordered, so their choice changes no result.
#pragma once

// THRONG_VECTORISED compiles a function for several instruction sets, among which the loader chooses. A
// template cannot have that, so it takes THRONG_WIDE_VECTORS, and may be called only if has_wide_vectors().
#ifdef __x86_64__
#define THRONG_VECTORISED [[gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]
#define THRONG_WIDE_VECTORS [[gnu::target("avx2,bmi,bmi2,popcnt")]]
#else
#define THRONG_VECTORISED
#define THRONG_WIDE_VECTORS
#endif

namespace throng {

inline bool has_wide_vectors() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
         __builtin_cpu_supports("popcnt");
#else
  return false;
#endif
}

}  // namespace throng
