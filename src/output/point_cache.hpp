// Point caches for film and visualisation programs: a PLY file for each frame, or VTP files listed in a .pvd.
#pragma once

#include "sim/frame.hpp"

namespace throng {

struct PointCachePlan {
  fs::path file;  ///< NAME.ply gives NAME_000000.ply and so on; NAME.pvd lists NAME_000000.vtp and so on
  double fps = 25;
  double speed = 1;  ///< simulated seconds to one of film
  uint64_t first = 0;
  uint64_t last = UINT64_MAX;
  std::vector<std::string> crowds;  ///< crowds, strands and meshes; all if empty
  bool y_up = false;                ///< (x, y, z) is then written as (x, z, −y)

  struct Estimate {
    uint64_t frames;
    uint64_t bytes;  ///< at most, unless events add particles
  };
  /// For a run of that many seconds. Throws InputError for a bad name or range.
  [[nodiscard]] Estimate estimate(const Tables& tables, double seconds) const;
};

/// The crowds, then the strands and the meshes: what a point's `crowd` counts.
std::vector<std::string> cached_names(const Tables& tables);

class PointCache {
 public:
  /// Throws InputError if the disk is too small.
  PointCache(PointCachePlan plan, const Simulation& simulation, double seconds);

  /// The step at which the next frame is due, or UINT64_MAX after the last.
  [[nodiscard]] uint64_t next_step() const { return clock_.frame() <= plan_.last ? clock_.step() : UINT64_MAX; }
  /// Writes the frames that are due at the run's present step.
  void add(const Simulation& simulation);
  void finish() const;
  [[nodiscard]] size_t frames() const { return written_.size(); }

 private:
  PointCachePlan plan_;
  FrameClock clock_;
  std::vector<std::pair<double, std::string>> written_;  ///< time and name
};

}  // namespace throng
