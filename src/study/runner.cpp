#include "study/runner.hpp"

#include <atomic>
#include <future>

#include "base/problems.hpp"
#include "kernels/backend/cpu/host_limits.hpp"

namespace throng::study {
namespace {

int variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? static_cast<int>(std::strtol(value, nullptr, 10)) : 0;
}

/// As many runs at once as keep the back end busy and fit in a quarter of its memory.
size_t worker_count(const std::vector<Job>& jobs, const BackendChoice& choice, size_t streams) {
  constexpr uint64_t kFillsAGpu = 1'500'000;  // particles
  const std::shared_ptr<Backend> backend = choice.make();
  size_t workers = backend->on_gpu() ? streams : choice.thread_count();
  const size_t room = std::min(backend->room(), usable_memory());
  for (size_t job = 0; job < jobs.size(); ++job) {
    if (const Scenario& scenario = jobs[job].one->scenario; job == 0 || jobs[job].one != jobs[job - 1].one) {
      const std::shared_ptr<const SceneView> scene = compile_scene(scenario);
      workers = std::min<size_t>({workers, room / 4 / Simulation::bytes_needed(*scene),
                                  backend->on_gpu() ? kFillsAGpu / (scene->planned + 1) + 1 : workers});
    }
  }
  return std::clamp<size_t>(workers, 1, jobs.size());
}

class Pool {
 public:
  Pool(const std::vector<Job>& jobs, const Archive& archive) : jobs_(jobs), archive_(archive) {}

  /// One Simulation serves run after run, so that its fields and its memory are made once.
  void work(const BackendChoice& choice, std::atomic<double>& share) {
    try {
      const std::shared_ptr<Backend> backend = choice.make();
      std::optional<Simulation> simulation;
      for (size_t index = next_++; index < jobs_.size() && !failed_; index = next_++) {
        const auto [one, seed] = jobs_[index];
        Record record;
        try {
          const Scenario seeded = one->scenario.edited({{"seed", seed}});
          if (simulation) {
            simulation->restart(seeded);
          } else {
            simulation.emplace(seeded, backend);
          }
          record = run(*simulation, share);
        } catch (const MemoryRefusal&) {
          throw;  // it says nothing of the run, which the next start tries again
        } catch (const InputError& error) {
          record = Record::of_failure(seed, error.what());
        }
        if (!failed_) {
          archive_.write(*one, seed, record);
        }
        share = 0;
        ++done;
      }
    } catch (...) {
      failed_ = true;
      throw;
    }
  }

  /// The runs that are under way are dropped.
  void stop() { failed_ = true; }

  std::atomic<size_t> done = 0;

 private:
  Record run(Simulation& simulation, std::atomic<double>& share) const {
    const auto planned = static_cast<double>(std::max<uint64_t>(simulation.scene()->planned, 1));
    RunRecorder recorder(simulation);
    while (simulation.step() < simulation.last_step() && !simulation.halted() && !failed_) {
      simulation.advance(
          std::min({recorder.next_step(), simulation.last_step(), simulation.after_next_event()}) -
          simulation.step());
      recorder.note(simulation);
      share = std::clamp(1 - simulation.count() / planned,
                         static_cast<double>(simulation.step()) /
                             static_cast<double>(std::max(simulation.last_step(), simulation.step())),
                         1.0);
    }
    return recorder.finish(simulation);
  }

  const std::vector<Job>& jobs_;
  const Archive& archive_;
  std::atomic<size_t> next_ = 0;
  std::atomic<bool> failed_ = false;
};

}  // namespace

Rank Rank::from_environment() {
  // Slurm sets its step's size under srun alone, so a batch script that starts one process is not taken for a
  // rank.
  constexpr std::array<std::array<const char*, 3>, 3> kLaunchers = {
      {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
       {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID"},
       {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID"}}};
  for (const auto& [index, count, on_machine] : kLaunchers) {
    if (variable(count) > 0) {
      return {variable(index), variable(count),
              variable(std::getenv(on_machine) != nullptr ? on_machine : "SLURM_LOCALID")};
    }
  }
  return {};
}

std::vector<Job> jobs_left(const Study& study, const Archive& archive, Rank rank) {
  // Cases that come to the same scenario share their runs.
  std::map<std::string, const Case*> first_with;
  std::ranges::for_each(study.cases, [&](const Case& one) { first_with.emplace(one.fingerprint, &one); });
  std::vector<Job> jobs;
  for (size_t run = rank.index; run < study.runs(); run += rank.count) {
    if (const Job job{&study.cases[run / study.seeds.size()], study.seeds[run % study.seeds.size()]};
        first_with[job.one->fingerprint] == job.one && !archive.read(*job.one, job.seed)) {
      jobs.push_back(job);
    }
  }
  return jobs;
}

void run_jobs(const std::vector<Job>& jobs, const Archive& archive, const BackendChoice& backend,
              size_t streams, const std::function<void(double, size_t)>& progress) {
  if (jobs.empty()) {
    return;
  }
  std::vector<std::atomic<double>> shares(worker_count(jobs, backend, streams));
  BackendChoice each = backend;
  each.threads = std::max<int>(1, backend.thread_count() / static_cast<int>(shares.size()));
  Pool pool(jobs, archive);
  std::vector<std::future<void>> workers;
  workers.reserve(shares.size());
  for (std::atomic<double>& share : shares) {
    workers.push_back(std::async(std::launch::async, [&] { pool.work(each, share); }));
  }
  for (std::future<void>& worker : workers) {
    while (worker.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
      auto runs = static_cast<double>(pool.done);
      std::ranges::for_each(shares, [&](const std::atomic<double>& share) { runs += share; });
      try {
        progress(runs / static_cast<double>(jobs.size()), pool.done);
      } catch (...) {
        pool.stop();
        throw;
      }
    }
    worker.get();
  }
}

}  // namespace throng::study
