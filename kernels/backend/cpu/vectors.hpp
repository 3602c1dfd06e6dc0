#pragma once

// Compiles a function for several instruction sets, among which the loader chooses. Floats are never contracted
// or reordered, so the choice changes no result.
#ifdef __x86_64__
#define THRONG_VECTORISED [[gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]
#else
#define THRONG_VECTORISED
#endif
