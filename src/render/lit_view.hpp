// The lit view. Triangles and parts first leave their colour, normal and distance in each sample, and then one
// compute shader lights them all.
#pragma once

#include "render/model_layer.hpp"
#include "render/scenery.hpp"
#include "render/water_layer.hpp"

namespace throng {

enum class Quality : uint8_t {
  draft,   ///< a picture of half the size
  coarse,  ///< one sample in each pixel
  medium,  ///< and ambient occlusion
  fine     ///< four samples, as in recordings
};

class LitView {
 public:
  /// Draws the triangles that both views share.
  using DrawSet = std::function<void(const Lens&)>;

  LitView(bool share_buffer, const ParticleLayer& particles) : cast_(share_buffer, particles) {}

  /// After the particles. `staged` is the scenario whose view is shown.
  void upload(const Frame& frame, const Scenario& staged);

  /// `lens` is that of the target, which it leaves bound.
  void draw(const Lens& lens, Quality quality, const Paint& paint, const Scenery& scenery,
            const DrawSet& draw_set, gl::Target& target);

  /// Of the surfaces in the last picture.
  [[nodiscard]] const gl::Image& distances() const { return surfaces_.distances; }
  [[nodiscard]] const SharedBuffer& buffer() const { return cast_.buffer(); }

 private:
  [[nodiscard]] std::pair<Vec3, Vec3> casters(const Lens& lens, const Scenery& scenery) const;
  void set_daylight(const gl::Program& program, const Lens& lens) const;
  bool gather_motes(const Lens& lens, glm::ivec2 size, const Paint& paint, std::pair<Vec3, Vec3> box);

  Cast cast_;
  PartLayer parts_;
  PropLayer props_;
  RigLayer rigs_;
  WaterLayer water_;
  gl::Surfaces surfaces_{false};
  gl::Surfaces shadows_{true};
  gl::Image dry_{GL_RGBA8};
  gl::Scratch mote_sums_;
  gl::Program motes_{"motes"};
  gl::Program shade_{"shade"};
  std::shared_ptr<const SceneView> scene_;
  Sun sun_;
  std::optional<float> visibility_;
  double time_ = 0;
};

}  // namespace throng
