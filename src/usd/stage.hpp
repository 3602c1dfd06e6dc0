// One animated USD stage of a run, with a time code for each frame of its film.
#pragma once

#include "output/frame_schedule.hpp"
#include "usd/bodies.hpp"

namespace throng::usd {

/// Failures throw std::runtime_error, and leave an older file as it was.
class StageWriter {
 public:
  /// `size` gives the camera its shape. The simulation must be watched from its start for figures to have a
  /// stride.
  StageWriter(const fs::path& file, const Simulation& simulation, double fps, glm::ivec2 size);

  /// The step at which the next frame is due.
  [[nodiscard]] uint64_t next_step() const { return schedule_.step(); }
  /// Writes the frames that are due at the run's present step.
  void add(const Simulation& simulation);
  void finish();
  [[nodiscard]] uint64_t frames() const { return schedule_.next().number; }

 private:
  void add_camera(const View& view, double time);

  Layer layer_;
  ShapeWriter shapes_{layer_};
  CrowdWriter crowds_{layer_, shapes_};
  BodyWriter bodies_{layer_, shapes_};
  std::shared_ptr<const SceneView> first_scene_;  ///< kept, since materials go by the addresses of its pictures
  FrameSchedule schedule_;
  Frame frame_;
  glm::ivec2 size_;
};

}  // namespace throng::usd
