#include "render/floor_layer.hpp"

namespace throng {

void FloorLayer::build(const SceneView& scene, bool is_lit) {
  FloorMesh mesh(scene, is_lit);
  solid_ = static_cast<int>(mesh.solid.size());
  covering_ = static_cast<int>(mesh.covering.size());
  zones_ = static_cast<int>(mesh.zones.size());
  ground_top_ = scene.bounds().first.z + 0.5F;
  std::vector<FloorVertex> vertices = std::move(mesh.solid);
  vertices.insert(vertices.end(), mesh.covering.begin(), mesh.covering.end());
  vertices.insert(vertices.end(), mesh.zones.begin(), mesh.zones.end());

  glBindVertexArray(layout_.id());
  gl::fill_buffer(buffer_, vertices);
  gl::attribute(0, 3, GL_FLOAT, sizeof(FloorVertex), offsetof(FloorVertex, point), false);
  gl::attribute(1, 2, GL_FLOAT, sizeof(FloorVertex), offsetof(FloorVertex, laid), false);
  gl::attribute(2, 4, GL_FLOAT, sizeof(FloorVertex), offsetof(FloorVertex, color), false);
  gl::attribute(3, 3, GL_FLOAT, sizeof(FloorVertex), offsetof(FloorVertex, normal), false);
  gl::attribute(4, 1, GL_UNSIGNED_INT, sizeof(FloorVertex), offsetof(FloorVertex, material), false);
}

void FloorLayer::draw(const Lens& lens, const MapPaint& map, const GroundCover& cover) const {
  if (solid_ + covering_ == 0) {
    return;
  }
  lens.apply(program_);
  cover.apply(program_, lens);
  program_.set("u_ground_top", ground_top_);
  program_.set("u_map", map.cells, 1);
  program_.set("u_ramp", map.ramp, 2);
  program_.set("u_map_area", map.area);
  program_.set("u_scale_low", map.scale.low);
  program_.set("u_scale_top", map.scale.top);
  program_.set("u_opacity", 1.0F);
  glBindVertexArray(layout_.id());
  glEnable(GL_POLYGON_OFFSET_FILL);
  glPolygonOffset(2, 4);
  glDrawArrays(GL_TRIANGLES, 0, solid_);

  // In the building as it stands, one sees through the floors to the people under them.
  const bool sees_through = lens.storeys == Storeys();
  program_.set("u_opacity", sees_through ? 0.45F : 1.0F);
  glDepthMask(sees_through ? GL_FALSE : GL_TRUE);
  glDrawArrays(GL_TRIANGLES, solid_, covering_);
  glDisable(GL_POLYGON_OFFSET_FILL);

  program_.set("u_opacity", 1.0F);
  program_.set("u_scale_top", 0.0F);
  glDepthMask(GL_FALSE);
  // A tint leaves the floor's distance and normal as they are.
  glColorMaski(1, GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  glColorMaski(2, GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  glDrawArrays(GL_TRIANGLES, solid_ + covering_, zones_);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  glDepthMask(GL_TRUE);
}

}  // namespace throng
