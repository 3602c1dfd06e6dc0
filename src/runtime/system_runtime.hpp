// A system's part in one run. The Simulation calls these for every system, and knows nothing of what they do.
//
// An edit, or the start of a run, calls carry_over, upload, reserve, schedule, derive and settle, in that
// order. Going back to a snapshot calls restore, upload, reserve, schedule and derive.
#pragma once

#include <functional>
#include <memory>

#include "compile/compiled_scene.hpp"
#include "kernels/step/schedule.hpp"
#include "runtime/particle_store.hpp"
#include "runtime/snapshot_parts.hpp"
#include "runtime/summary.hpp"

namespace throng {

/// An edit of a running scene, or the start of a run.
struct SceneChange {
  const CompiledScene* earlier;  ///< null at the start of a run
  const CompiledScene& scene;
  const std::vector<uint32_t>& new_indices;  ///< of the earlier crowds, or kNone for one that is gone
  bool adds_particles;
  std::function<void(const std::string&)> warn;
};

/// The run as it stands between two steps.
struct RunState {
  const CompiledScene& scene;
  const StepContext& context;
  const Clock& clock;
  const ParticleStore& particles;
};

/// The owner of a system's arrays on the back end.
class SystemRuntime {
 public:
  explicit SystemRuntime(Backend& backend) : backend_(backend) {}
  SystemRuntime(const SystemRuntime&) = delete;
  SystemRuntime& operator=(const SystemRuntime&) = delete;
  virtual ~SystemRuntime() = default;

  /// What it takes on the back end. A derived class hides this and `fits` with its own.
  static size_t bytes_needed(const CompiledScene& /*scene*/) { return 0; }
  /// Whether a run of this scene can take a snapshot's state. Passes index tables with its values.
  static bool fits(const CompiledScene& /*scene*/, const HostParticles& /*particles*/,
                   const SnapshotParts& /*parts*/) {
    return true;
  }

  /// Brings its state from the earlier scene to the new one. Whatever it adds takes ids from `next_id` on.
  virtual void carry_over(const SceneChange& /*change*/, uint32_t& /*next_id*/) {}
  /// Uploads the tables that have changed, and points `params` at them.
  virtual void upload(const CompiledScene& /*scene*/, uint64_t /*step*/, SimParams& /*params*/) {}
  /// Makes scratch for `capacity` particles, and points `params` at it. It is called again when they outgrow
  /// it.
  virtual void reserve(uint32_t /*capacity*/, SimParams& /*params*/) {}
  /// Adds its passes to the step.
  virtual void schedule(const CompiledScene& /*scene*/, Schedule& /*schedule*/) {}
  /// Runs the passes that fill tables from other tables.
  virtual void derive(const CompiledScene& /*scene*/, const StepContext& /*context*/) {}
  /// Brings the particles, which are sorted by now, in line with the change.
  virtual void settle(const SceneChange& /*change*/, const StepContext& /*context*/) {}

  /// The most steps that the host may queue before it calls `end_batch`.
  [[nodiscard]] virtual uint64_t longest_batch(const CompiledScene& /*scene*/) const { return UINT64_MAX; }
  /// The most particles that it may add in so many steps.
  [[nodiscard]] virtual double most_added(const RunState& /*run*/, uint64_t /*steps*/) const { return 0; }
  virtual void begin_batch(const Clock& /*clock*/) {}
  virtual void end_batch(uint64_t /*step*/) {}

  virtual void save(SnapshotParts& /*parts*/) const {}
  virtual void restore(const CompiledScene& /*scene*/, const SnapshotParts& /*parts*/) {}
  /// Its term in the run's hash.
  [[nodiscard]] virtual uint64_t hash() const { return 0; }
  /// Adds its own figures.
  virtual void summarise(const RunState& /*run*/, Effort /*effort*/, Summary& /*summary*/) const {}

 protected:
  Backend& backend_;
};

/// What can be asked of a runtime's class before there is a run.
struct RuntimeKind {
  std::unique_ptr<SystemRuntime> (*make)(Backend& backend);
  size_t (*bytes_needed)(const CompiledScene& scene);
  bool (*fits)(const CompiledScene& scene, const HostParticles& particles, const SnapshotParts& parts);
};

template <class Runtime>
constexpr RuntimeKind kind_of() noexcept {
  return {[](Backend& backend) -> std::unique_ptr<SystemRuntime> { return std::make_unique<Runtime>(backend); },
          Runtime::bytes_needed, Runtime::fits};
}

}  // namespace throng
