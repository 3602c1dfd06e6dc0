// Trajectory files: PedPy's text, JuPedSim's SQLite version 2, and CSV.
#pragma once

#include "output/frame_schedule.hpp"

namespace throng {

class TrajectoryWriter {
 public:
  virtual ~TrajectoryWriter() = default;

  /// Writes where the living were `lag` seconds ago.
  void add(uint64_t frame, const Simulation& simulation, double lag);

  /// The file takes its name only now.
  virtual void finish() = 0;

  /// The first and the last of the frames that it keeps from earlier legs, if there are any.
  [[nodiscard]] virtual std::vector<FrameMark> kept() const { return {}; }

  /// What `add` comes to.
  virtual void write(uint64_t frame, double time, const std::vector<Particle>& particles,
                     const Scenario& scenario) = 0;
};

/// Chooses by the extension: .txt, .csv or .sqlite. A leg from a later step goes on from the file of the
/// earlier ones. Throws InputError for any other extension, or if that file has another rate and cannot hold
/// two.
std::unique_ptr<TrajectoryWriter> open_trajectories(const fs::path& file, double fps, const Scenario& scenario,
                                                    uint64_t first_step = 0);

std::unique_ptr<TrajectoryWriter> open_jupedsim_trajectories(const fs::path& file, double fps,
                                                             const Scenario& scenario);
/// The same for a resumed run.
std::unique_ptr<TrajectoryWriter> resume_jupedsim_trajectories(const fs::path& file, double fps,
                                                               const Scenario& scenario, const RunLeg& leg);

/// Throws InputError unless the rates are the same.
void refuse_other_rate(const fs::path& file, double earlier_fps, double fps);

}  // namespace throng
