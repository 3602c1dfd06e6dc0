// One run of a scenario on one back end. It is used from one thread at a time.
#pragma once

#include "kernels/passes/step.hpp"
#include "sim/device_tables.hpp"
#include "sim/population.hpp"
#include "sim/snapshot.hpp"
#include "sim/summary.hpp"

namespace throng {

/// A living particle or a vertex, in the scenario's own coordinates.
struct Particle {
  uint32_t id;
  uint32_t crowd;  ///< of a vertex, its piece
  glm::dvec3 position;
  Vec3 velocity;
  float radius;
};

/// A quick summary leaves out the energy where it is a sum over a great many pairs.
enum class Effort : uint8_t { full, quick };

class Simulation {
 public:
  /// Spawns the crowds. Throws InputError if they do not fit the place or the memory.
  Simulation(const Scenario& scenario, std::shared_ptr<Backend> backend);
  Simulation(const Snapshot& snapshot, std::shared_ptr<Backend> backend);

  /// These keep the tables and fields that still hold.
  void restart(const Scenario& scenario);
  void restore(const Snapshot& snapshot);

  /// Takes that many steps, applying events on the way, or fewer if the run halts.
  void advance(uint64_t steps);

  /// Changes the run from this step on, after the step's own events, and lets a halted one go on. If it throws
  /// InputError, nothing has changed.
  void apply(const std::vector<Edit>& edits);

  [[nodiscard]] uint64_t step() const { return clock_.step; }
  [[nodiscard]] double time() const { return static_cast<double>(clock_.step) * params_.time_step; }
  [[nodiscard]] bool halted() const { return clock_.halt != Halt::none; }
  /// Those in the scene, the dead included.
  [[nodiscard]] uint32_t count() const;
  /// Where the scenario's duration ends. An event may change it, so a run stops for a look `after_next_event`.
  [[nodiscard]] uint64_t last_step() const {
    return scenario().settings().step_at(scenario().settings().duration);
  }
  [[nodiscard]] uint64_t after_next_event() const;
  [[nodiscard]] uint64_t exited() const;
  [[nodiscard]] const Scenario& scenario() const { return tables_->scenario; }
  [[nodiscard]] const std::shared_ptr<const Tables>& tables() const { return tables_; }
  [[nodiscard]] const std::shared_ptr<Backend>& backend() const { return backend_; }

  // None of these changes the run.
  [[nodiscard]] Summary summary(Effort effort = Effort::full) const;
  [[nodiscard]] Snapshot snapshot() const;
  /// Of all the particles' state, and of how many have left and when.
  [[nodiscard]] uint64_t hash() const;
  /// By id, where they were `lag` seconds ago.
  [[nodiscard]] std::vector<Particle> particles(float lag = 0) const;
  /// In the Weave's order.
  [[nodiscard]] std::vector<Particle> vertices(float lag = 0) const;
  /// The id of the particle that the ray points at. `hidden` has an entry for each crowd.
  [[nodiscard]] std::optional<uint32_t> pick(const Ray& ray, const std::vector<uint8_t>& hidden) const;
  [[nodiscard]] std::optional<Portrait> portray(uint32_t id) const;
  /// The beacons' level on the ground, in dB.
  [[nodiscard]] std::vector<float> coverage(const Map& layout) const;
  [[nodiscard]] std::vector<MapCell> map() const { return map_.read(); }
  /// Fills the first `count()` sprites, as they were `lag` seconds ago.
  void publish(Array<Sprite>& sprites, Shade shade, float lag) const;
  void publish(Array<Knot>& knots, Shade shade, float lag) const { bodies_.publish(knots, shade, lag); }

  /// What a run of these tables takes on its back end.
  [[nodiscard]] static size_t bytes_needed(const Tables& tables);

 private:
  void change_to(std::shared_ptr<const Tables> tables, bool afresh);
  void apply_now(const std::vector<Edit>& edits);
  void check_memory(const Tables& tables) const;
  void install(uint32_t capacity);
  void bind(uint32_t capacity);
  void apply_due_events();
  void take_steps(uint64_t steps);
  void restart_waits(const Tables& earlier, const std::vector<uint32_t>& matches);
  void report_lost();
  void warn(const std::string& warning);
  [[nodiscard]] std::vector<Census> take_census() const;
  [[nodiscard]] std::vector<Jam> find_jams() const;
  void describe_bodies(Summary& summary) const;
  [[nodiscard]] std::string describe_fault(const Summary& summary) const;
  [[nodiscard]] Stepper stepper() const { return {*backend_, params_, store_.capacity()}; }

  std::shared_ptr<Backend> backend_;
  std::shared_ptr<const Tables> tables_;
  SimParams params_;
  Cadence cadence_;
  Clock clock_;  ///< the device's, as of the last batch
  uint64_t events_done_ = 0;
  std::vector<std::string> warnings_;
  Kept<std::vector<RecordingFigures>> recordings_;
  DeviceTables device_tables_{*backend_};
  ParticleStore store_{*backend_};
  BodyStore bodies_{*backend_};
  TallyLog tallies_{*backend_};
  Array<Clock> device_clock_{*backend_, 1};
  Array<Ledger> ledgers_{*backend_};
  Array<Turnstile> turnstiles_{*backend_};
  Array<Queue> queues_{*backend_};
  Array<MapCell> map_{*backend_};
  Array<Portrait> portrait_{*backend_, 1};
};

}  // namespace throng
