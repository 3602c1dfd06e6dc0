// Turns frames into pictures, for the window and for recordings alike.
#pragma once

#include "render/arrow_layer.hpp"
#include "render/body_layer.hpp"
#include "render/color_scale.hpp"
#include "render/particle_layer.hpp"
#include "render/scenery.hpp"
#include "render/splat_layer.hpp"
#include "render/trail_layer.hpp"

namespace throng {

/// How a frame is shown.
struct Look {
  Camera camera;
  std::optional<float> color_top;
  std::vector<uint8_t> hidden;  ///< by crowd
  bool fine = true;  ///< supersampled and with ambient occlusion; too slow for live software rendering

  bool operator==(const Look&) const = default;
};

/// Keeps the last frame in OpenGL, so that it can be drawn again from any camera while the run goes on.
class Renderer {
 public:
  /// With `share_buffer` it tries CUDA-GL interop.
  explicit Renderer(bool share_buffer);

  /// After this the frame may be captured again. Trails reach back `trails` seconds.
  void upload(const Frame& frame, double trails);

  /// Draws the frame last uploaded, and leaves `target` bound.
  void draw(const Look& look, glm::ivec2 size, gl::Target& target);

  /// If not, frames from a GPU must come by way of the host.
  [[nodiscard]] bool uses_interop() const {
    return particles_.buffer().is_shared() && bodies_.buffer().is_shared() && arrows_.buffer().is_shared();
  }
  /// Why interop was tried and failed, or an empty string.
  [[nodiscard]] const std::string& interop_failure() const {
    return std::max({std::cref(particles_.buffer().failure()), std::cref(bodies_.buffer().failure()),
                     std::cref(arrows_.buffer().failure())},
                    [](const std::string& a, const std::string& b) { return a.empty() && !b.empty(); });
  }
  [[nodiscard]] const SceneView& scene() const { return *scene_; }
  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] ColorScale particle_scale(const Look& look) const {
    return shade_ == Shade::behaviour ? scale_for(*state_, look.color_top)
                                      : scale_for(shade_, *scene_, look.color_top);
  }
  [[nodiscard]] ColorScale map_scale() const { return scale_for(layer_, *scene_); }

 private:
  void draw_scene(const Lens& lens, const Paint& paint, bool with_particles);
  void draw_recordings(Lens lens, const Paint& paint);
  void finish(const Lens& lens, bool splats, gl::Target& target);

  ParticleLayer particles_;
  ParticleLayer recorded_{false};
  BodyLayer bodies_;
  ArrowLayer arrows_;
  SplatLayer splats_;
  TrailLayer trails_;
  Scenery scenery_;
  gl::Program finish_{"finish"};

  gl::Target supersampled_;
  std::optional<Look> backdrop_;  ///< how that shows the scenery, if it shows nothing else and is up to date
  std::array<gl::Texture, 3> ramps_;
  std::shared_ptr<const SceneView> scene_;
  double time_ = 0;
  Shade shade_ = Shade::crowd;
  const OwnState* state_ = nullptr;
  MapLayer layer_ = MapLayer::none;
};

}  // namespace throng
