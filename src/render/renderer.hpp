// Turns frames into pictures, for the window and for recordings alike.
#pragma once

#include "render/arrow_layer.hpp"
#include "render/body_layer.hpp"
#include "render/color_scale.hpp"
#include "render/lit_view.hpp"
#include "render/particle_layer.hpp"
#include "render/scenery.hpp"
#include "render/splat_layer.hpp"
#include "render/trail_layer.hpp"

namespace throng {

/// How a frame is shown.
struct Look {
  Camera camera;
  std::optional<float> color_top;
  std::vector<uint8_t> hidden;      ///< by crowd
  Quality quality = Quality::fine;  ///< the plain view has only `fine` and the rest

  bool operator==(const Look&) const = default;
};

/// Keeps the last frame in OpenGL, so that it can be drawn again from any camera while the run goes on.
class Renderer {
 public:
  /// With `share_buffer` it tries CUDA-GL interop.
  explicit Renderer(bool share_buffer);

  /// After this the frame may be captured again. `staged` is the scenario whose view is shown.
  void upload(const Frame& frame, const Scenario& staged);

  /// Draws the frame last uploaded, and leaves `target` bound. A draft is smaller than `size`.
  void draw(const Look& look, glm::ivec2 size, gl::Target& target);

  /// The same for a frame without sprites, as the ground for splats. Unless it `must`, it draws nothing and
  /// returns false if that is as it was the last time.
  bool draw_backdrop(const Look& look, glm::ivec2 size, gl::Target& target, bool must);

  /// If not, frames from a GPU must come by way of the host.
  [[nodiscard]] bool uses_interop() const { return std::ranges::all_of(buffers(), &SharedBuffer::is_shared); }
  /// Why interop was tried and failed, or an empty string.
  [[nodiscard]] const std::string& interop_failure() const {
    return std::ranges::max(buffers(), {},
                            [](const SharedBuffer* buffer) { return !buffer->failure().empty(); })
        ->failure();
  }
  [[nodiscard]] bool is_lit() const { return is_lit_; }
  [[nodiscard]] const SceneView& scene() const { return *scene_; }
  /// s, as a clock in the picture shows it.
  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] ColorScale particle_scale(const Look& look) const {
    return shade_ == Shade::behaviour ? scale_for(*state_, look.color_top)
                                      : scale_for(shade_, *scene_, look.color_top);
  }
  [[nodiscard]] ColorScale map_scale() const { return scale_for(layer_, *scene_); }

 private:
  [[nodiscard]] std::array<const SharedBuffer*, 5> buffers() const {
    return {&particles_.buffer(), &bodies_.buffer(), &arrows_.buffer(), &trails_.buffer(), &lit_.buffer()};
  }
  void set_palette(const Look& look) const;
  void draw_lit(const Look& look, glm::ivec2 size, const Paint& paint, gl::Target& target);
  void draw_scene(const Lens& lens, const Paint& paint, bool with_particles);
  void draw_recordings(Lens lens, const Paint& paint);
  void finish(const Lens& lens, bool occludes, bool splats, gl::Target& target);

  ParticleLayer particles_;
  ParticleLayer recorded_{false};
  BodyLayer bodies_;
  ArrowLayer arrows_;
  SplatLayer splats_;
  TrailLayer trails_;
  Scenery scenery_;
  LitView lit_;
  gl::Program finish_{"finish"};

  gl::Target supersampled_;
  std::optional<Look> backdrop_;  ///< how that shows the scenery, if it shows nothing else and is up to date
  std::array<gl::Texture, 3> ramps_;
  std::shared_ptr<const SceneView> scene_;
  double time_ = 0;
  bool is_lit_ = false;
  Shade shade_ = Shade::crowd;
  const OwnState* state_ = nullptr;
  MapLayer layer_ = MapLayer::none;
};

}  // namespace throng
