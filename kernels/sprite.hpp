// A particle as it is drawn: the layout of the vertex buffer.
#pragma once

#include <array>

#include "kernels/core/particle.hpp"

namespace throng {

/// What colours the particles.
enum class Shade : uint8_t { crowd, speed, density, force };
constexpr std::array<const char*, 4> choices(Shade /*shade*/) { return {"crowd", "speed", "density", "force"}; }

struct alignas(16) Sprite {
  Vec3 position;
  float radius;
  float value;                           ///< of the Shade asked for
  PackedDirection<std::int16_t> facing;  ///< zero for what is no person
  Tag tag;
  uint32_t id;
};

}  // namespace throng
