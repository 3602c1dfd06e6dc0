// The colour scales of particles and maps.
#pragma once

#include <span>

#include "compile/scene_view.hpp"

namespace throng {

struct ColorScale {
  enum class Ramp : uint8_t { cool, hot, states };
  const char* label = "";
  const char* unit = "";
  float top = 0;  ///< 0 means no scale
  Ramp ramp = Ramp::cool;
  float low = 0;
  std::vector<std::string> names = {};  ///< of the whole numbers, if the values are choices
};

ColorScale scale_for(Shade shade, const SceneView& scene, std::optional<float> top);
ColorScale scale_for(const OwnState& state, std::optional<float> top);
ColorScale scale_for(MapLayer layer, const SceneView& scene);

/// sRGB, for a share from 0 to 1. Lightness rises evenly along `cool` and `hot`; `states` has a band for each
/// Activity.
Vec3 ramp_color(ColorScale::Ramp ramp, float share);

/// The nearest of 1, 2 and 5 times a power of ten that is not above `value`.
float round_down_nicely(float value);

}  // namespace throng
