// Point caches for film and visualisation programs: a PLY file for each frame, or VTP files listed in a .pvd.
#pragma once

#include "output/frame_series.hpp"

namespace throng {

/// Which frames and crowds to export, and where.
struct PointCachePlan {
  fs::path file;  ///< NAME.ply gives NAME_000000.ply and so on; NAME.pvd lists NAME_000000.vtp and so on
  double fps = 25;
  double speed = 1;  ///< simulated seconds to one of film
  uint64_t first = 0;
  uint64_t last = UINT64_MAX;
  std::vector<std::string> crowds;  ///< crowds, strands and meshes; all if empty
  bool y_up = false;                ///< (x, y, z) is then written as (x, z, −y)

  /// The size of an export, so that one that would fill the disk can be refused beforehand.
  struct Estimate {
    uint64_t frames;
    uint64_t bytes;  ///< at most, unless events add particles
  };
  /// For a run of that many seconds. Throws InputError for a bad name or range.
  [[nodiscard]] Estimate estimate(const SceneView& scene, double seconds) const;
};

/// The crowds, then the strands and the meshes: what a point's `crowd` counts.
std::vector<std::string> cached_names(const SceneView& scene);

/// Writes a plan's frames as the run reaches them.
class PointCache {
 public:
  /// Goes on from the frames of earlier legs, and replaces any others in its range. Throws InputError if the
  /// disk is too small, or if someone else's files are in the way.
  PointCache(PointCachePlan plan, const Simulation& simulation, double seconds);
  PointCache(const PointCache&) = delete;
  PointCache& operator=(const PointCache&) = delete;
  /// After a failure, the index still lists the frames that are whole.
  ~PointCache();

  /// What this leg is to write.
  [[nodiscard]] PointCachePlan::Estimate estimate() const { return estimate_; }
  /// The step at which the next frame is due, or UINT64_MAX after the last.
  [[nodiscard]] uint64_t next_step() const {
    return schedule_.next().number <= plan_.last ? schedule_.step() : UINT64_MAX;
  }
  /// Writes the frames that are due at the run's present step.
  void add(const Simulation& simulation);
  /// Writes the index.
  void finish() const;
  [[nodiscard]] size_t frames() const { return written_.size(); }
  [[nodiscard]] std::vector<std::string> warnings() const { return series_.warnings(); }

 private:
  PointCachePlan plan_;
  FrameSeries series_;
  FrameSchedule schedule_;
  PointCachePlan::Estimate estimate_{};
  std::vector<FrameMark> written_;
  mutable size_t indexed_ = 0;  ///< how many of those the index on disk lists
};

}  // namespace throng
