// Passes that sum over particles give each thread a chunk of them.
#pragma once

#include "kernels/core/math.hpp"

namespace throng {

/// Particles that one thread sums up before it touches a shared total.
inline constexpr uint32_t kChunk = 8;
constexpr uint32_t chunks_for(uint32_t particles) { return (particles + kChunk - 1) / kChunk; }

}  // namespace throng
