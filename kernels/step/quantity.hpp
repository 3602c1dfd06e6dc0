// What a script can read of each particle.
#pragma once

#include "kernels/behaviour/own_column.hpp"
#include "kernels/step/chosen.hpp"

namespace throng {

/// The first five are read as they are stored. The others are worked out.
enum class Quantity : uint8_t {
  id,
  crowd,
  position,
  velocity,
  own,
  radius,
  mass,
  activity,
  body_force,
  density,
  health,
  free_speed,
  heading,
  spin,
  level,
  profile,
  group,
};

/// Where one quantity of the chosen particles is to go, a row for each.
struct ColumnRequest {
  enum class Type : uint8_t { float32, float64, int64 };

  Quantity quantity;
  Type type;
  uint32_t width;
  OwnNumber own;
  glm::dvec3 origin;  ///< of the scenario's coordinates
  Chosen chosen;
  const uint32_t* indices;  ///< by id, as IndexLiving has written them
  void* rows;
};

}  // namespace throng
