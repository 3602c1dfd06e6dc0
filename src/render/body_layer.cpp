// The shader fetches each element's corners itself, so that it can leave out the torn ones.
#include "render/body_layer.hpp"

namespace throng {

void BodyLayer::upload(const Frame& frame) {
  count_ = render_vertices_.upload(frame.render_vertices);
  if (count_ > 0 && std::exchange(shown_, frame.scene->soft_bodies()) != frame.scene->soft_bodies()) {
    gl::fill_buffer(elements_, shown_->elements);
  }
}

void BodyLayer::draw(const Lens& lens, const SceneView& scene, float scale_top, const gl::Texture& ramp) const {
  if (count_ == 0) {
    return;
  }
  glBindVertexArray(no_vertices_.id());
  for (const gl::Program* program : {&surfaces_, &capsules_}) {
    lens.apply(*program);
    program->set("u_ramp", ramp, 2);
    program->set("u_knots", vertex_texture_, GL_RGBA32UI, render_vertices_.id(), 3);
    program->set("u_elements", element_texture_, GL_R32UI, elements_.id(), 4);
    program->set("u_scale_top", scale_top);
    program->set("u_flat_world", scene.uses(feature::k3D) ? 0.0F : 1.0F);
  }
  auto mesh = scene.scenario.settings().meshes.begin();
  for (const Piece& piece : shown_->pieces) {
    const gl::Program& program = piece.kind == Piece::Kind::mesh ? surfaces_ : capsules_;
    program.use();
    program.set("u_first", static_cast<int>(piece.first_element));
    int corners = 3;
    if (piece.kind == Piece::Kind::mesh) {
      program.set("u_wire", mesh++->wire ? 1.0F : 0.0F);
    } else {
      const int sides = piece.kind == Piece::Kind::collider ? 48 : 8;
      program.set("u_sides", sides);
      // A few strands are drawn as curves.
      const int pieces = piece.kind == Piece::Kind::strand && count_ < 100'000 ? 4 : 1;
      program.set("u_pieces", pieces);
      program.set("u_last", static_cast<int>(piece.first_element + piece.elements) - 1);
      corners = 6 * sides * (sides / 2 + pieces);
    }
    glDrawArrays(GL_TRIANGLES, 0,
                 static_cast<GLsizei>(std::min<int64_t>(int64_t{corners} * piece.elements, INT32_MAX)));
  }
}

}  // namespace throng
