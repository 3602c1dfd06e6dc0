// The published copy of the state, which is all that drawing sees.
#pragma once

#include "sim/render_buffer.hpp"
#include "sim/simulation.hpp"
#include "sim/tempo.hpp"

namespace throng {

/// Where those are whom the camera follows or sees through, in m from the world's centre.
struct Subjects {
  static Subjects of(const Simulation& simulation, const View& view, float lag);

  std::map<std::string, Vec3> centres;  ///< by crowd
  std::map<uint32_t, glm::vec4> eyes;   ///< by id, with the way that they face in rad
};

/// A copy, so that the window can draw one moment while the run goes on.
struct Frame {
  /// With `via_host`, sprites on a GPU are also copied to the host. `exposure` is one of `exposures_of`.
  void capture(const Simulation& simulation, const View& view, bool via_host, float lag = 0,
               float exposure = 0);

  std::shared_ptr<const SceneView> scene;
  RenderBuffer<Sprite> sprites;
  RenderBuffer<Posture> postures;  ///< for each sprite, if the view is lit and has figures
  RenderBuffer<TrailMark> trail_marks;
  TrailLayout trail_layout;
  Subjects subjects;
  bool is_lit = false;
  bool needs_postures = false;  ///< whatever the view
  bool needs_sprites = true;
  RenderBuffer<RenderVertex> render_vertices;
  RenderBuffer<Bar> arrows;
  std::vector<Sprite> recorded;  ///< the people of the recordings, each of which stands for a crowd
  double time = 0;               ///< s
  double stamp = 0;              ///< the time of the film's frame that this is an exposure of
  Shade shade = Shade::crowd;
  const OwnState* state = nullptr;  ///< what Shade::behaviour shows
  MapLayer layer = MapLayer::none;
  Map map_layout;
  std::vector<float> map;  ///< that layer's cells
};

bool has_map(const SceneView& scene, MapLayer layer);
/// The layout and the cells of a map that the scene has.
std::pair<Map, std::vector<float>> read_map(const Simulation& simulation, MapLayer layer);

/// The steps at which evenly spaced frames fall.
class FrameClock {
 public:
  /// `seconds` is simulated time between frames.
  FrameClock(uint64_t first_step, double seconds, double time_step, Tempo tempo = {})
      : first_step_(first_step), steps_(seconds / time_step), time_step_(time_step), tempo_(std::move(tempo)) {}

  /// The first step that is not before the next frame.
  [[nodiscard]] uint64_t step() const {
    return first_step_ + static_cast<uint64_t>(std::min(std::ceil(exact() - 1e-6), 1e18));
  }
  /// Seconds by which that step is past the frame.
  [[nodiscard]] double lag() const {
    const double steps = static_cast<double>(step() - first_step_) - exact();
    return steps > 1e-6 ? steps * time_step_ : 0;
  }
  [[nodiscard]] uint64_t frame() const { return frame_; }
  void tick(uint64_t frames = 1) { frame_ += frames; }

 private:
  [[nodiscard]] double exact() const {
    const double even = static_cast<double>(frame_) * steps_;
    const double start = static_cast<double>(first_step_) * time_step_;
    return tempo_.is_even() ? even
                            : (tempo_.time_at(tempo_.film_at(start) + even * time_step_) - start) / time_step_;
  }

  uint64_t first_step_;
  double steps_;
  double time_step_;
  Tempo tempo_;
  uint64_t frame_ = 0;
};

}  // namespace throng
