// Trajectory files: PedPy's text, JuPedSim's SQLite version 2, and CSV.
#pragma once

#include "sim/simulation.hpp"

namespace throng {

class TrajectoryWriter {
 public:
  virtual ~TrajectoryWriter() = default;

  /// Writes where the living were `lag` seconds ago.
  void add(uint64_t frame, const Simulation& simulation, double lag);

  /// The file takes its name only now.
  virtual void finish() = 0;

 protected:
  virtual void write(uint64_t frame, double time, const std::vector<Particle>& particles,
                     const Scenario& scenario) = 0;
};

/// Chooses by the extension: .txt, .csv or .sqlite. Throws InputError for any other.
std::unique_ptr<TrajectoryWriter> open_trajectories(const fs::path& file, double fps, const Scenario& scenario);

std::unique_ptr<TrajectoryWriter> open_jupedsim_trajectories(const fs::path& file, double fps,
                                                             const Scenario& scenario);

}  // namespace throng
