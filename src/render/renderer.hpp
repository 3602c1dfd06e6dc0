// Turns frames into pictures, for the window and for recordings alike.
#pragma once

#include "render/color_scale.hpp"
#include "render/particle_layer.hpp"
#include "render/scenery.hpp"

namespace throng {

/// How a frame is shown.
struct Look {
  Camera camera;
  std::optional<float> color_top;
  std::vector<bool> hidden;  ///< by crowd
  bool fine = true;          ///< supersampled and with ambient occlusion; too slow for live software rendering

  bool operator==(const Look&) const = default;
};

class Renderer {
 public:
  /// With `share_buffer` it tries CUDA-GL interop.
  explicit Renderer(bool share_buffer);

  /// After this the frame may be captured again.
  void upload(const Frame& frame);

  /// Draws the frame last uploaded, and leaves `target` bound.
  void draw(const Look& look, glm::ivec2 size, gl::Target& target);

  [[nodiscard]] const ParticleLayer& particles() const { return particles_; }
  [[nodiscard]] ColorScale particle_scale(const Look& look) const {
    return scale_for(shade_, *tables_, look.color_top);
  }
  [[nodiscard]] ColorScale map_scale() const { return scale_for(layer_); }

 private:
  void draw_scene(const Look& look, const Lens& lens);

  ParticleLayer particles_;
  Scenery scenery_;
  gl::Program finish_{"finish"};
  gl::VertexArray no_vertices_;
  gl::Target supersampled_;
  std::array<gl::Texture, 2> ramps_;
  std::shared_ptr<const Tables> tables_;
  Shade shade_ = Shade::crowd;
  MapLayer layer_ = MapLayer::none;
};

}  // namespace throng
