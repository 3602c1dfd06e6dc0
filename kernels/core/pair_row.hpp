// The values with which two crowds meet.
#pragma once

namespace throng {

/// How two crowds meet.
struct alignas(16) PairRow {
  float spring;
  float damping;
  float shear;
  float attraction;
  float friction;
  float grip;  ///< N/m
  float viscosity;
  float fluid_stiffness;

  bool operator==(const PairRow&) const = default;
};

}  // namespace throng
