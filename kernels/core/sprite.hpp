// Particles and vertices as they are drawn: the layouts of the OpenGL buffers.
#pragma once

#include <array>

#include "kernels/core/particle.hpp"

namespace throng {

/// What colours the particles.
enum class Shade : uint8_t { crowd, speed, density, force, state, behaviour, profile };
constexpr std::array<const char*, 7> choices(Shade /*shade*/) {
  return {"crowd", "speed", "density", "force", "state", "behaviour", "profile"};
}

/// What Shade::state tells apart.
enum class Activity : uint8_t { moving, queueing, waiting, unaware, stuck, wounded, fleeing, dead };
constexpr std::array<const char*, 8> choices(Activity /*activity*/) {
  return {"moving", "queueing", "waiting", "unaware", "stuck", "wounded", "fleeing", "dead"};
}

/// One particle as the shaders read it. Lengths are in m, from the world's centre.
struct alignas(16) Sprite {
  Vec3 position;
  float radius;
  float value;                           ///< of the Shade asked for
  PackedDirection<std::int16_t> facing;  ///< zero for what is no person
  Tag tag;
  uint32_t id;
};

/// A vertex of a strand, a mesh or a collider.
struct alignas(16) RenderVertex {
  Vec3 position;
  float radius;
  uint32_t normal;  ///< three times 10 bits
  float value;      ///< of the Shade asked for; below 0 if that says nothing about it
  uint32_t color;
  uint32_t flags;  ///< VertexVelocity's
};

/// A box along a segment: a wall, a door, a line or an arrow.
struct Bar {
  Vec3 from;
  float thickness;
  Vec3 to;
  float height;  ///< 0 for a line of flat colour
  Vec3 color;
};

}  // namespace throng
