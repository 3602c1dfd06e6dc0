#include "render/ground_cover.hpp"

namespace throng {

glm::vec4 box_of(const GroundPicture& ground, const SceneView& scene) {
  const auto [low, high] =
      ground.box.empty() ? scene.bounds() : std::pair(scene.local(ground.box[0]), scene.local(ground.box[1]));
  return {low.x, low.y, high.x - low.x, high.y - low.y};
}

void GroundCover::upload(const SceneView& scene, const Scenario& staged) {
  const std::optional<GroundPicture>& ground = staged.settings().view.ground;
  box_ = glm::vec4(0.0F);
  if (!ground || ground->file.path.empty()) {
    return;
  }
  box_ = box_of(*ground, scene);
  if (const auto& picture = staged.decor().picture_of(*ground); std::exchange(shown_, picture) != picture) {
    texture_.fill_picture(picture->size, picture->pixels.data(), GL_CLAMP_TO_EDGE);
  }
}

void GroundCover::apply(const gl::Program& program, const Lens& lens) const {
  program.set("u_ground_picture", texture_, 7);
  program.set("u_ground_box", lens.is_lit ? box_ : glm::vec4(0.0F));
}

}  // namespace throng
