// An arrow, as scripts and outputs see it.
#pragma once

#include "kernels/core/math.hpp"

namespace throng {

struct ArrowState {
  uint32_t crowd;       ///< that shot it
  glm::dvec3 position;  ///< of its tip, in the scenario's coordinates
  Vec3 velocity;        ///< m/s; once it has landed, the velocity with which it did
  bool has_landed;
};

}  // namespace throng
