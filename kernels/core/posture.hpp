// What a particle is drawn as, and how a figure stands at one moment: the layouts of the OpenGL buffers.
#pragma once

#include <array>
#include <glm/vec4.hpp>

#include "kernels/core/math.hpp"

namespace throng {

/// Those from `person` on have a gait. shaders/figure.glsl has the same numbers.
enum class FigureKind : uint8_t {
  sphere,
  water,
  person,
  child,
  elderly,
  luggage,
  wheelchair,
  soldier,
  archer,
  rider
};
constexpr std::array<const char*, 10> choices(FigureKind /*kind*/) {
  return {"sphere",  "water",      "person",  "child",  "elderly",
          "luggage", "wheelchair", "soldier", "archer", "rider"};
}

/// What a figure does, apart from standing, walking and running.
enum class Action : uint8_t { none, climb, sit, strike, shoot, fall };
constexpr std::array<const char*, 6> choices(Action /*action*/) {
  return {"none", "climb", "sit", "strike", "shoot", "fall"};
}

/// Angles are in rad, from +x towards +y.
struct alignas(16) Posture {
  glm::vec4 left;  ///< m from the sprite to the ball of the foot, and the way that the foot points
  glm::vec4 right;
  float facing;
  float speed;   ///< m/s over the floor, smoothed
  float cycle;   ///< the share of a stride that it has covered
  float size;    ///< 1 for a person of 1.75 m
  float acting;  ///< s since the action began
  float acted;   ///< s for which the one before it lasted
  FigureKind kind;
  Action action;
  Action earlier;
  uint8_t spare;
  float running;  ///< from 0 in a walk to 1 in a run
};

/// Where one of the particles that leave trails was.
struct alignas(16) TrailMark {
  static constexpr uint32_t kColumns = 8192;
  static constexpr uint32_t kRows = 48;
  Vec3 position;
  uint32_t whose;  ///< 0 for nobody; the low bits are the crowd
};

}  // namespace throng
