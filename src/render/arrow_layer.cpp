#include "render/arrow_layer.hpp"

namespace throng {

void ArrowLayer::draw(const Lens& lens) const {
  if (count_ == 0) {
    return;
  }
  lens.apply(program_);
  glBindVertexArray(layout_.id());
  glBindBuffer(GL_ARRAY_BUFFER, bars_.id());
  gl::attribute(0, 4, GL_FLOAT, sizeof(Bar), offsetof(Bar, from), true);
  gl::attribute(1, 4, GL_FLOAT, sizeof(Bar), offsetof(Bar, to), true);
  gl::attribute(2, 3, GL_FLOAT, sizeof(Bar), offsetof(Bar, color), true);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(count_));
}

}  // namespace throng
