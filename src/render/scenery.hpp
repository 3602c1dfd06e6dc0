// Draws what does not move: the ground with its map, zones, walls, doors and measuring lines.
#pragma once

#include "render/camera.hpp"
#include "render/color_scale.hpp"
#include "render/floor_layer.hpp"
#include "render/gl.hpp"
#include "sim/frame.hpp"

namespace throng {

class Scenery {
 public:
  /// `staged` is the scenario whose view is shown.
  void upload(const Frame& frame, const Scenario& staged);
  void draw(const Lens& lens, const ColorScale& map_scale, const gl::Texture& ramp) const;

  [[nodiscard]] const GroundCover& cover() const { return cover_; }
  /// m; the highest top of a wall.
  [[nodiscard]] float top() const { return top_; }

 private:
  /// Triangles that, drawn with the even-odd rule, cover an area.
  struct Patch {
    int first;
    int count;
    Finish finish;
    bool is_box;  ///< then its triangles do not overlap, and one pass will do
  };

  void build_patches(const SceneView& scene);
  void build_bars(const SceneView& scene);
  void fill(const Patch& patch) const;

  void draw_patches(const Lens& lens, const ColorScale& map_scale, const gl::Texture& ramp) const;

  FloorLayer floors_;
  GroundCover cover_;
  bool is_lit_ = false;
  float top_ = 0;
  bool has_levels_ = false;  ///< then the floors stand in for the patches
  bool has_floor_ = true;    ///< not where particles can leave downwards
  gl::Program ground_program_{"ground"};
  gl::Program bar_program_{"bars"};
  gl::VertexArray ground_layout_;
  gl::VertexArray bar_layout_;
  gl::Buffer ground_buffer_;
  gl::Buffer bar_buffer_;
  gl::Texture map_;
  glm::vec4 map_area_{0.0F};
  bool maps_solids_ = false;  ///< the map is painted behind walls too
  std::shared_ptr<const Places> shown_;
  std::shared_ptr<const SceneView> barred_;
  std::vector<Patch> patches_;  ///< the world's box, the floor, then the zones
  int bar_count_ = 0;
  float ground_height_ = 0;
};

}  // namespace throng
