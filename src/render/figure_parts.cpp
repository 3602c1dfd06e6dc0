#include "render/figure_parts.hpp"

#include <glm/glm.hpp>

#include "kernels/core/gait_timing.hpp"

namespace throng {
namespace {
namespace glsl {

// NOLINTBEGIN(misc-unused-using-decls): the shader uses them
using glm::clamp, glm::cross, glm::distance, glm::dot, glm::fract, glm::max, glm::min, glm::mix, glm::normalize,
    glm::smoothstep;
using glm::mat3, glm::uint, glm::vec3, glm::vec4;
using std::abs, std::cos, std::sin, std::sqrt;
// NOLINTEND(misc-unused-using-decls)

/// The shader's globals are its members.
struct Figure {
  /// As in cast.glsl.
  struct Posture {
    vec4 left, right;
    float facing, speed, cycle, size, acting, acted;
    uint kind, action, earlier;
    float running;
  };
  const uint kMatte = 0, kGloss = 1, kMetal = 2;  // NOLINT(readability-identifier-naming): the shader's names
  std::vector<FigurePart> parts;

  void put_part(vec3 from, float from_radius, vec3 to, float to_radius, vec3 flat_way, vec3 color,
                uint /*material*/) {
    parts.push_back({from, from_radius, to, to_radius, flat_way, color});
  }

#include <figure.glsl>
};

}  // namespace glsl
}  // namespace

std::vector<FigurePart> parts_of(const Posture& posture, uint32_t id, Vec3 color) {
  glsl::Figure figure{};
  figure.dress({posture.left, posture.right, posture.facing, posture.speed, posture.cycle, posture.size,
                posture.acting, posture.acted, static_cast<uint32_t>(posture.kind),
                static_cast<uint32_t>(posture.action), static_cast<uint32_t>(posture.earlier), posture.running},
               id, color, false);
  figure.draw_figure();
  return std::move(figure.parts);
}

Posture steady_posture(FigureKind kind, float speed, float cycle) {
  const float legs = leg_length(kind, 1);
  const float pace = speed / legs;
  const float period = 2 * step_time(pace);
  const auto foot = [&](int side) {
    const float since_lift = period * glm::fract(cycle + 0.5F * static_cast<float>(side));
    const float progress = saturate(since_lift / swing_time(pace));
    const float ahead = pace * (period * (eased_share(progress) - 1) + swing_time(pace) +
                                0.5F * stance_time(pace) - since_lift);
    const Vec2 rest = resting_foot(side) * (1 - 0.5F * saturate(pace));
    return legs * glm::vec4(rest.x + ahead, rest.y, speed > 0 ? swing_height(pace * period, progress) : 0, 0);
  };
  return {foot(0), foot(1), 0, speed, cycle, 1, 1, 1, kind, Action::none, Action::none, 0, running_share(pace)};
}

}  // namespace throng
