#include "render/color_scale.hpp"

#include <glm/gtc/color_space.hpp>

namespace throng {
namespace {

/// From lightness, chroma and hue in Oklab (Ottosson 2020).
Vec3 from_oklch(float lightness, float chroma, float degrees) {
  const float a = chroma * std::cos(glm::radians(degrees));
  const float b = chroma * std::sin(glm::radians(degrees));
  const Vec3 cones(cube(lightness + 0.39634F * a + 0.21580F * b), cube(lightness - 0.10556F * a - 0.06385F * b),
                   cube(lightness - 0.08948F * a - 1.29149F * b));
  return glm::convertLinearToSRGB(Vec3(glm::dot(cones, Vec3(4.07674F, -3.30771F, 0.23097F)),
                                       glm::dot(cones, Vec3(-1.26844F, 2.60976F, -0.34132F)),
                                       glm::dot(cones, Vec3(-0.00420F, -0.70342F, 1.70761F))));
}

constexpr auto kActivities = choices(Activity{});

}  // namespace

Vec3 ramp_color(ColorScale::Ramp ramp, float share) {
  if (ramp == ColorScale::Ramp::states) {
    constexpr std::array<Vec3, 8> kStates = {{{0.35F, 0.76F, 0.48F},
                                              {0.95F, 0.78F, 0.28F},
                                              {0.31F, 0.61F, 0.9F},
                                              {0.62F, 0.62F, 0.68F},
                                              {0.9F, 0.27F, 0.3F},
                                              {0.95F, 0.55F, 0.2F},
                                              {0.82F, 0.6F, 0.95F},
                                              {0.3F, 0.27F, 0.27F}}};
    return kStates[std::min(static_cast<size_t>(share * kStates.size()), kStates.size() - 1)];
  }
  if (ramp == ColorScale::Ramp::cool) {
    return from_oklch(glm::mix(0.48F, 0.94F, share), 0.12F + 0.05F * std::abs(2 * share - 1),
                      glm::mix(275.0F, 105.0F, share));
  }
  return from_oklch(glm::mix(0.28F, 0.95F, share), 0.09F + 0.4F * share * (1 - share),
                    glm::mix(-75.0F, 100.0F, share));
}

float round_down_nicely(float value) {
  const float power = std::pow(10.0F, std::floor(std::log10(value)));
  return power * (value >= 5 * power ? 5.0F : (value >= 2 * power ? 2.0F : 1.0F));
}

ColorScale scale_for(Shade shade, const SceneView& scene, std::optional<float> top) {
  const bool solid = scene.uses(feature::k3D);
  float density = 0;
  float force = 0;
  for (const CrowdView& row : scene.crowds()) {
    const float packed = solid ? 0.2F / cube(row.radius.mean) : 0.32F / square(row.radius.mean);
    density = std::max(density, row.walks ? 8 : (row.rest_density > 0 ? 2 * row.rest_density : packed));
    force = std::max(force, row.walks ? 2000 : 0.3F * row.spring * row.radius.mean);
  }
  const auto or_else = [&](float usual) { return top.value_or(usual > 0 ? usual : 1); };
  switch (shade) {
    case Shade::state:
      return {"State",
              "",
              kActivities.size() - 0.5F,
              ColorScale::Ramp::states,
              -0.5F,
              {kActivities.begin(), kActivities.end()}};
    case Shade::profile:
      if (const std::vector<std::string>& names = scene.profile_names; names.size() <= kActivities.size()) {
        return {"Profile", "",   names.empty() ? 0 : kActivities.size() - 0.5F, ColorScale::Ramp::states,
                -0.5F,     names};
      }
      return {"Profile, by its number", "", static_cast<float>(scene.profile_names.size() - 1)};
    case Shade::speed:
      return {"Speed", "m/s", or_else(scene.expected_speed())};
    case Shade::density:
      return {"Density", solid ? "1/m³" : "1/m²", or_else(density)};
    case Shade::force:
      return {scene.soft_bodies()->pieces.empty() ? "Body force" : "Body force and tension", "N",
              or_else(force)};
    default:
      return {};
  }
}

ColorScale scale_for(const OwnState& state, std::optional<float> top) {
  const Param& param = state.field->param;
  if (const std::vector<const char*>& names = state.field->choices;
      !names.empty() && names.size() <= kActivities.size()) {
    return {param.label,
            "",
            kActivities.size() - 0.5F,
            ColorScale::Ramp::states,
            -0.5F,
            {names.begin(), names.end()}};
  }
  const Range& range = param.range;
  const bool has_usual = range.usual_max > range.usual_min;
  const auto low = static_cast<float>(has_usual ? range.usual_min : (range.min > Range().min ? range.min : 0));
  const auto high =
      static_cast<float>(has_usual ? range.usual_max : (range.max < Range().max ? range.max : low + 1));
  const float chosen = top.value_or(high);
  // A top of 0 would mean no scale.
  return {param.label, param.unit, chosen > low ? (chosen != 0 ? chosen : -1e-6F * low) : low + 1,
          ColorScale::Ramp::cool, low};
}

ColorScale scale_for(MapLayer layer, const SceneView& scene) {
  constexpr auto kHot = ColorScale::Ramp::hot;
  if (layer == MapLayer::coverage) {
    constexpr float kWithoutCrowds = 65;  // dB
    // From the lowest threshold up, so that ground where nobody is reached stays dark.
    float threshold = scene.scenario.settings().crowds.empty() ? kWithoutCrowds : kFar;
    std::ranges::for_each(scene.crowds(),
                          [&](const CrowdView& row) { threshold = std::min(threshold, row.threshold); });
    return {"Level", "dB", threshold + 40, kHot, threshold};
  }
  static const std::array<ColorScale, 6> kScales = {{{},
                                                     {"Density", "1/m²", 8, kHot},
                                                     {"Peak density", "1/m²", 8, kHot},
                                                     {"Peak body force", "N", 4000, kHot},
                                                     {"Time above 4/m²", "s", 120, kHot},
                                                     {"Peak load on walls", "N/m", 3000, kHot}}};
  return kScales[static_cast<size_t>(layer)];
}

}  // namespace throng
