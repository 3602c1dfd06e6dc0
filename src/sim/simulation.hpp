// One run of a scenario on one back end. It is used from one thread at a time.
#pragma once

#include "kernels/core/posture.hpp"
#include "kernels/core/ray.hpp"
#include "kernels/step/quantity.hpp"
#include "runtime/arrow_state.hpp"
#include "runtime/crowding_maps.hpp"
#include "runtime/summary.hpp"
#include "runtime/watch.hpp"
#include "sim/ranking.hpp"
#include "sim/snapshot.hpp"

namespace throng {

/// A living particle or a vertex, in the scenario's own coordinates.
struct Particle {
  uint32_t id;
  uint32_t crowd;  ///< of a vertex, its piece
  glm::dvec3 position;
  Vec3 velocity;
  float radius;
};

/// What the inspector shows of one particle. The optional values are those of the behaviours that it has.
struct ParticleDetails {
  uint32_t crowd = 0;
  Activity activity = Activity::moving;
  Vec3 position{0.0F};              ///< m from the world's centre
  Vec3 velocity{0.0F};              ///< m/s
  float radius = 0;                 ///< m
  float mass = 0;                   ///< kg
  std::optional<float> body_force;  ///< N
  std::optional<float> health;      ///< the share that is left
  std::optional<float> free_speed;  ///< m/s
  std::optional<float> spin;        ///< rad/s
  std::optional<float> level;       ///< dB
  std::string destination;          ///< in words; empty if it makes for no zone
  std::string profile = {};
  std::vector<std::pair<const OwnField*, double>> own = {};  ///< the state of the users' behaviours
};

/// One quantity of all living particles, with a row for each in the order of their ids.
struct ParticleColumn {
  std::shared_ptr<Loan> memory;  ///< on the back end
  ColumnRequest::Type type;
  size_t rows;
  size_t width;

  [[nodiscard]] size_t bytes() const { return rows * width * (type == ColumnRequest::Type::float32 ? 4 : 8); }
};

struct CompiledScene;
struct Splatting;

class EventQueue;
class ParticleStore;
class Runtimes;

/// A run: it starts, steps, takes edits and can be looked at. The systems' runtimes do the work.
class Simulation {
 public:
  /// Spawns the crowds. Throws InputError if they do not fit the place or the memory.
  Simulation(const Scenario& scenario, std::shared_ptr<Backend> backend);
  Simulation(const Snapshot& snapshot, std::shared_ptr<Backend> backend);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  /// These keep the tables and fields that still hold.
  void restart(const Scenario& scenario);
  void restore(const Snapshot& snapshot);

  /// Takes that many steps, applying events on the way, or fewer if the run halts.
  void advance(uint64_t steps);

  /// Changes the run from this step on, after the step's own events, and lets a halted one go on. If it throws
  /// InputError, nothing has changed.
  void apply(const std::vector<Edit>& edits);

  /// From now on it logs each person's time and each place's density, as a report needs. That does not change
  /// the run. A scene with criteria or an agenda keeps a log anyway.
  void keep_log();

  /// From now on it keeps what that view's pictures need of the past: gaits and trails. That does not change
  /// the run. Without it, figures have no stride.
  void watch(const View& view);
  [[nodiscard]] Watch watching() const;

  /// Goes on with the versions of its behaviours that are loaded now, as if that were an edit.
  void reload_behaviours();

  // These change single particles, and otherwise do as `apply` does. Vectors are in the scenario's coordinates.
  /// Returns their ids.
  std::vector<int64_t> add(const std::string& crowd, std::span<const glm::dvec3> positions,
                           std::span<const glm::dvec3> velocities);
  void remove(std::span<const int64_t> ids);
  void set_positions(std::span<const int64_t> ids, std::span<const glm::dvec3> positions);
  void set_velocities(std::span<const int64_t> ids, std::span<const glm::dvec3> velocities);
  /// Of a user's behaviour.
  void set_state(const std::string& name, std::span<const int64_t> ids, std::span<const double> values);
  /// `goal` is as in `walk.goal`, or null for the crowd's own.
  void set_goal(std::span<const int64_t> ids, const Json& goal);
  /// Without `ids`, there is a row for each living particle in the order of their ids.
  void steer(const VectorRows& velocities, size_t rows, std::optional<std::span<const int64_t>> ids);

  [[nodiscard]] uint64_t step() const { return clock_.step; }
  [[nodiscard]] double time() const {
    return static_cast<double>(clock_.step) * scenario().settings().time_step;
  }
  [[nodiscard]] bool halted() const { return clock_.halt != Halt::none; }
  /// Those in the scene, the dead included.
  [[nodiscard]] uint32_t count() const;
  /// Where the scenario's duration ends. An event may change it, so a run stops for a look `after_next_event`.
  [[nodiscard]] uint64_t last_step() const {
    return scenario().settings().step_at(scenario().settings().duration);
  }
  [[nodiscard]] uint64_t after_next_event() const;
  [[nodiscard]] uint64_t exited() const;
  [[nodiscard]] const Scenario& scenario() const { return scene_->scenario; }
  [[nodiscard]] const std::shared_ptr<const SceneView>& scene() const { return scene_; }
  /// The same, for the engine and its tests.
  [[nodiscard]] const CompiledScene& compiled() const;
  [[nodiscard]] const std::shared_ptr<Backend>& backend() const { return backend_; }

  // None of these changes the run.
  [[nodiscard]] Summary summary(Effort effort = Effort::full) const;
  [[nodiscard]] Snapshot snapshot() const;
  /// Of all the particles' state, and of how many have left and when.
  [[nodiscard]] uint64_t hash() const;
  /// By id, where they were `lag` seconds ago.
  [[nodiscard]] std::vector<Particle> particles(float lag = 0) const;
  [[nodiscard]] std::vector<std::string> column_names() const;
  /// Throws InputError for another name than those.
  [[nodiscard]] ParticleColumn column(const std::string& name) const;
  /// In the SoftBodyTopology's order.
  [[nodiscard]] std::vector<Particle> vertices(float lag = 0) const;
  /// Those in the air, and those that still lie where they fell.
  [[nodiscard]] std::vector<ArrowState> arrows() const;
  /// The id of the particle that the ray points at. `hidden` has an entry for each crowd.
  [[nodiscard]] std::optional<uint32_t> pick(const Ray& ray, const std::vector<uint8_t>& hidden) const;
  [[nodiscard]] std::optional<ParticleDetails> inspect(uint32_t id) const;
  /// The beacons' level on the ground, in dB.
  [[nodiscard]] std::vector<float> coverage(const Map& layout) const;
  [[nodiscard]] std::vector<MapCell> map() const;
  /// The peak load on walls in N/m, for each cell of that map.
  [[nodiscard]] std::vector<float> wall_loads() const;
  /// Empty unless it keeps a log.
  [[nodiscard]] CrowdingMaps crowding_maps() const;
  /// Fills the first `count()` sprites, as they were `lag` seconds ago. `state` is that of View::color_state.
  void publish(Array<Sprite>& sprites, Shade shade, float lag, const std::string& state = "",
               Array<Posture>* postures = nullptr) const;
  /// Draws the particles of a scene on one flat floor, and waits for the picture.
  void splat(const Splatting& to, float lag, const std::string& state) const;
  TrailLayout publish(Array<TrailMark>& marks, float lag) const;
  /// The place of a figure's eyes from the world's centre, and the way that it faces in rad.
  [[nodiscard]] std::optional<glm::vec4> eyes_of(uint32_t id, float lag) const;
  /// A crowd's centre for a camera to follow, from the world's centre.
  [[nodiscard]] std::optional<Vec3> trace_of(size_t crowd, float lag) const;
  void publish(Array<RenderVertex>& render_vertices, Shade shade, float lag) const;
  [[nodiscard]] uint32_t most_arrows() const;
  void publish(Array<Bar>& arrows, float lag) const;

  /// Throws InputError if a run could not start from this scenario's orders and ground.
  void check_start(const Scenario& start) const;

  /// What a run of this scene takes on its back end.
  [[nodiscard]] static size_t bytes_needed(const SceneView& scene);

 private:
  explicit Simulation(std::shared_ptr<Backend> backend);

  void change_to(std::shared_ptr<const CompiledScene> scene, bool afresh);
  void change_to(const Scenario& edited);
  void check_memory(const CompiledScene& scene) const;
  /// Compiles them for a GPU, which may refuse what the CPU's compiler took.
  void prepare_behaviours(const Scenario& scenario) const;
  void expect(float speed, uint64_t particles, bool steering);
  /// Sorts the particles that the host has written, and lets a halted run go on.
  void go_on_with(uint32_t count);
  void check_ways();
  [[nodiscard]] OwnNumber own_number(const std::string& name) const;
  void install(uint32_t capacity);
  void bind(uint32_t capacity);
  void apply_due_events();
  size_t apply_together(std::span<const Event> events);
  void take_steps(uint64_t steps);
  bool restore_near_lists(const Snapshot& snapshot);
  /// Takes up NearLists if they would last long enough to pay, and else gives them up.
  void review_near_lists();
  void take_up_near_lists();
  [[nodiscard]] bool has_near_lists() const;
  /// From one review to the next.
  [[nodiscard]] uint64_t review_steps() const;
  void sort_cells();
  void warn(const std::string& warning);
  void describe_crowds(Summary& summary) const;
  [[nodiscard]] std::string describe_fault(const Summary& summary) const;
  [[nodiscard]] StepContext context() const;

  std::shared_ptr<Backend> backend_;
  std::shared_ptr<const SceneView> scene_;
  std::unique_ptr<SimParams> params_;
  Schedule schedule_;
  Clock clock_;               ///< the device's, as of the last batch
  uint64_t events_done_ = 0;  ///< the events of all earlier steps have been applied
  std::unique_ptr<EventQueue> events_;
  std::vector<std::string> warnings_;

  std::unique_ptr<ParticleStore> store_;
  std::unique_ptr<Runtimes> runtimes_;
  Array<Clock> device_clock_{*backend_, 1};
  Array<Ledger> ledgers_{*backend_};
  mutable Array<std::byte> readout_{*backend_};
  mutable Ranking ranking_{*backend_};
};

}  // namespace throng
