#include "render/trail_layer.hpp"

namespace throng {

void TrailLayer::record(const Frame& frame, const ParticleLayer& particles, double seconds) {
  const auto stride = static_cast<int>(frame.scene->planned / kColumns + 1);
  if (seconds == 0 || frame.time < time_ || frame.time > time_ + seconds || stride != stride_) {
    rows_ = 0;
  }
  stride_ = stride;
  time_ = frame.time;
  if (seconds == 0) {
    return;
  }
  if (rows_ < 2 || frame.time >= row_time_ + seconds / kRows) {
    ++rows_;
    row_time_ = frame.time;
  }
  past_.bind({kColumns, kRows});
  glViewport(0, (rows_ - 1) % kRows, kColumns, 1);
  glScissor(0, (rows_ - 1) % kRows, kColumns, 1);
  glEnable(GL_SCISSOR_TEST);
  constexpr std::array<GLuint, 4> kNobody{};
  glClearBufferuiv(GL_COLOR, 0, kNobody.data());
  glDisable(GL_SCISSOR_TEST);
  recorder_.use();
  recorder_.set("u_stride", stride_);
  recorder_.set("u_columns", kColumns);
  glEnable(GL_PROGRAM_POINT_SIZE);
  particles.draw_points();
}

void TrailLayer::draw(const Lens& lens, const SceneView& scene, const ParticleLayer& particles) const {
  if (rows_ < 2) {
    return;
  }
  const Edges& edges = scene.edges();
  const int links = std::min(rows_, kRows) - 1;
  lens.apply(lines_);
  lines_.set("u_palette", particles.palette(), 1);
  lines_.set("u_past", past_.color, 3);
  lines_.set("u_newest", rows_ - 1);
  lines_.set("u_links", links);
  lines_.set("u_period", glm::vec4(edges.period, 0));
  lines_.set("u_lift", scene.uses(feature::k3D) ? 0 : lens.metres_per_pixel());
  glBindVertexArray(no_vertices_.id());
  glDepthMask(GL_FALSE);
  glDrawArrays(GL_TRIANGLES, 0, 6 * links * static_cast<int>(std::min<uint64_t>(kColumns, 4 * scene.planned)));
  glDepthMask(GL_TRUE);
}

}  // namespace throng
