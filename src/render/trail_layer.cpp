#include "render/trail_layer.hpp"

namespace throng {

void TrailLayer::draw(const Lens& lens, const SceneView& scene, const ParticleLayer& particles,
                      const gl::Image* distances) const {
  if (!any()) {
    return;
  }
  lens.apply(lines_);
  lines_.set("u_palette", particles.palette(), 1);
  lines_.set("u_marks", mark_texture_, GL_RGBA32UI, marks_.id(), 3);
  lines_.set("u_distances", 4);
  if (distances != nullptr) {
    lines_.set("u_distances", *distances, 4);
    lines_.set("u_samples", static_cast<float>(distances->size().y) / lens.size.y);
  }
  lines_.set("u_columns", static_cast<int>(layout_.columns));
  lines_.set("u_rows", static_cast<int>(TrailMark::kRows));
  lines_.set("u_newest", static_cast<int>(layout_.newest));
  lines_.set("u_age", layout_.age);
  lines_.set("u_period", glm::vec4(scene.edges().period, 0));
  lines_.set("u_lift", scene.uses(feature::k3D) ? 0 : lens.metres_per_pixel());
  glBindVertexArray(no_vertices_.id());
  glDepthMask(GL_FALSE);
  glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(6 * TrailMark::kRows * layout_.columns));
  glDepthMask(GL_TRUE);
}

}  // namespace throng
