// The colour scales of particles and maps.
#pragma once

#include "scene/tables.hpp"

namespace throng {

struct ColorScale {
  enum class Ramp : uint8_t { cool, hot };
  const char* label = "";
  const char* unit = "";
  float top = 0;  ///< the scale runs from 0; a top of 0 means no scale
  Ramp ramp = Ramp::cool;
};

ColorScale scale_for(Shade shade, const Tables& tables, std::optional<float> top);
ColorScale scale_for(MapLayer layer);

/// sRGB, for a share from 0 to 1. Lightness rises evenly along both ramps.
Vec3 ramp_color(ColorScale::Ramp ramp, float share);

/// The nearest of 1, 2 and 5 times a power of ten that is not above `value`.
float round_down_nicely(float value);

}  // namespace throng
