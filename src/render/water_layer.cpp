#include "render/water_layer.hpp"

namespace throng {
namespace {

constexpr float kUnitsToARadius = 256;
/// The water that a drop stands for, over its own volume.
constexpr float kFill = 0.43F;

}  // namespace

void WaterLayer::survey(PartLayer& parts, const Cast& cast, const Lens& lens, const Paint& paint) {
  constexpr float kCoarseness = 4;
  radius_ = cast.drop() * lens.unit;
  Lens coarse = lens;
  coarse.size = glm::ceil(lens.size / kCoarseness);
  coarse.pixel = lens.pixel * lens.size.y / coarse.size.y;
  surface_.resize(lens.size);
  spare_.resize(lens.size);
  sums_.resize(coarse.size * Vec2(4, 1));
  smoothed_sums_.resize(coarse.size);
  surface_.clear(gl::kNothing);
  sums_.clear(0);
  parts.draw_water(cast, lens, coarse, paint, radius_ / kUnitsToARadius, surface_, sums_);

  lens.apply(smooth_);
  smooth_.set("u_radius", radius_);
  // The last round is narrow, and takes out the streaks that the axes leave.
  for (const float width : {2.5F, 3.5F, 1.2F}) {
    for (int axis = 0; axis < 2; ++axis) {
      smooth_.set("u_width", width);
      smooth_.set("u_axis", glm::vec4(1 - axis, axis, 0, 0));
      smooth_.set("u_source", axis == 0 ? surface_ : spare_, 1);
      (axis == 0 ? spare_ : surface_).bind(0);
      gl::for_each_pixel(lens.size);
    }
  }
  smooth_sums_.use();
  smooth_sums_.set("u_source", sums_, 1);
  smoothed_sums_.bind(0);
  gl::for_each_pixel(coarse.size);
}

const gl::Program& WaterLayer::prepare(const Lens& lens, const SceneView& scene, const gl::Texture& behind,
                                       const gl::Texture& distances) const {
  lens.apply(finish_);
  finish_.set("u_behind", behind, 1);
  finish_.set("u_distances", distances, 2);
  finish_.set("u_surface", surface_, 3);
  finish_.set("u_sums", smoothed_sums_, 4);
  finish_.set("u_radius", radius_);
  finish_.set("u_depth_unit", kFill * radius_ / kUnitsToARadius);
  // Real water in a tank would hardly show, so it is tinted to suit the world's size.
  finish_.set("u_clear", scene.uses(feature::k3D) ? 0.2F : 0.5F * radius_);
  return finish_;
}

}  // namespace throng
