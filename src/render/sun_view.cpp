#include "render/sun_view.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "render/gl.hpp"

namespace throng {
namespace {

struct Hull {
  glm::dvec3 low{HUGE_VAL};
  glm::dvec3 high{-HUGE_VAL};

  Hull(const std::vector<glm::dvec3>& points, const glm::dmat4& into) {
    for (const glm::dvec3& point : points) {
      low = glm::min(low, glm::dvec3(into * glm::dvec4(point, 1)));
      high = glm::max(high, glm::dvec3(into * glm::dvec4(point, 1)));
    }
  }
};

/// The corners, in m, of what the camera sees between two distances and two heights.
std::vector<glm::dvec3> seen_between(const Lens& lens, glm::dvec2 distances, glm::dvec2 heights) {
  const glm::dmat4 to_world = glm::inverse(glm::dmat4(lens.view));
  const auto corner = [&](int index) {
    const glm::dvec2 slope = glm::dvec2(lens.size * lens.pixel) * (glm::dvec2(index % 2, index / 2 % 2) - 0.5);
    return glm::dvec3(to_world * glm::dvec4(distances[index / 4] * glm::dvec3(slope, -1), 1));
  };
  std::vector<glm::dvec3> points;
  for (int index = 0; index < 8; ++index) {
    const glm::dvec3 from = corner(index);
    if (from.z >= heights.x && from.z <= heights.y) {
      points.push_back(from);
    }
    for (const int axis : {1, 2, 4}) {
      const glm::dvec3 to = corner(index | axis);
      for (const double height : {heights.x, heights.y}) {
        if ((from.z < height) != (to.z < height)) {
          points.push_back(glm::mix(from, to, (height - from.z) / (to.z - from.z)));
        }
      }
    }
  }
  return points;
}

}  // namespace

Vec3 direction_to(const Sun& sun) {
  const Vec2 angles = glm::radians(Vec2(sun.azimuth, sun.elevation));
  return {std::cos(angles.y) * Vec2(std::sin(angles.x), std::cos(angles.x)), std::sin(angles.y)};
}

SunView::SunView(const Lens& lens, const Sun& sun, std::pair<Vec3, Vec3> casters, int side)
    : lens_(lens), side_(side) {
  std::vector<glm::dvec3> box(8);
  for (int corner = 0; corner < 8; ++corner) {
    box[corner] =
        glm::dvec3(glm::mix(casters.first, casters.second, Vec3(corner % 2, corner / 2 % 2, corner / 4)));
  }
  glm::dmat4 view = glm::rotate(glm::rotate(glm::scale(glm::dmat4(1), glm::dvec3(lens.unit)),
                                            glm::radians(sun.elevation - 90.0), {1, 0, 0}),
                                glm::radians(sun.azimuth + 180.0), {0, 0, 1});
  const Hull all(box, view);
  view = glm::translate(glm::dmat4(1), {0, 0, -all.high.z - 0.01}) * view;
  lens_.view = view;
  lens_.pixel = 0;
  lens_.depth_range = static_cast<float>(all.high.z - all.low.z + 0.02);
  from_camera_ = view * glm::inverse(glm::dmat4(lens.view));

  const glm::dvec2 heights(casters.first.z, casters.second.z);
  const Hull ahead(box, lens.view);
  const double farthest = std::max(-ahead.low.z, 2.0 * lens.near);
  const Hull seen(seen_between(lens, {lens.near, farthest}, heights), lens.view);
  const double end = std::clamp(-seen.low.z, 2.0 * lens.near, farthest);
  const double start = std::clamp(std::max(-seen.high.z, -ahead.high.z), end / 400, end / 1.01);
  count_ = std::clamp(static_cast<int>(std::ceil(std::log(end / start) / std::log(2.5))), 1, 4);
  for (int cascade = 0; cascade < count_; ++cascade) {
    const auto split = [&](int index) {
      return index == 0 ? lens.near : start * std::pow(end / start, 1.0 * index / count_);
    };
    // The last takes whatever the others leave.
    const Hull slice(
        seen_between(lens, {split(cascade + 1 < count_ ? cascade : 0), split(cascade + 1)}, heights), view);
    const glm::dvec2 low = glm::clamp(slice.low, all.low, all.high);
    const glm::dvec2 high = glm::max(glm::dvec2(glm::clamp(slice.high, all.low, all.high)), low + 1e-5);
    // Texels keep their size and their place while the camera moves a little, so that edges do not crawl.
    const double texel =
        std::exp2(std::ceil(3 * std::log2(1.06 * std::max(high.x - low.x, high.y - low.y) / side)) / 3);
    cascades_[cascade] = {(glm::floor((low + high) / (2 * texel)) - side / 2.0) * texel, texel, 0};
  }
}

void SunView::apply(const gl::Program& program) const {
  program.set("u_to_sun", from_camera_);
  program.set("u_cascades", cascades_);
  program.set("u_cascade_count", count_);
  program.set("u_cascade_size", side_);
}

Lens SunView::enter(int cascade) const {
  glViewport(cascade % 2 * side_, cascade / 2 * side_, side_, side_);
  const glm::vec4 own = cascades_[cascade];
  const float width = own.z * static_cast<float>(side_);
  Lens lens = lens_;
  lens.projection = glm::ortho(own.x, own.x + width, own.y, own.y + width, 0.0F, lens.depth_range);
  return lens;
}

}  // namespace throng
