// Does a study's runs, many at once.
#pragma once

#include "sim/choose_backend.hpp"
#include "study/archive.hpp"

namespace throng::study {

/// This process's place among those that mpirun or srun started. They share the folder, and need no messages.
struct Rank {
  int index = 0;
  int count = 1;
  int on_machine = 0;

  static Rank from_environment();
};

/// One run that is still to be done.
struct Job {
  const Case* one;
  uint32_t seed;
};

/// The rank's share of the runs that the archive lacks.
std::vector<Job> jobs_left(const Study& study, const Archive& archive, Rank rank);

/// The simulations that one process can have on a GPU.
inline constexpr size_t kMostStreams = 32;

/// A GPU takes up to `streams` runs at once. Calls `progress(share done, runs done)` now and then, on this
/// thread. Throws if a device or the disk fails.
void run_jobs(const std::vector<Job>& jobs, const Archive& archive, const BackendChoice& backend,
              size_t streams, const std::function<void(double, size_t)>& progress);

}  // namespace throng::study
