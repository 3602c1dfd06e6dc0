// Throng's public interface: load a scenario, run it and read the results. docs/library.md has an example.
//
// Values are addressed by the paths that `--set` and events use, such as "crowds.red.mass", and are written as
// JSON text. Lengths are in metres and times in seconds, in the scenario's own coordinates.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#define THRONG_API __attribute__((visibility("default")))

namespace throng {  // NOLINT(modernize-concat-nested-namespaces): that needs C++20, and this header does not
inline namespace v1 {

/// What any call throws when it fails. Its message names the file, the place and the cause.
class THRONG_API Error : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    input,    ///< a scenario, a snapshot or a value is at fault, and nothing has changed
    device,   ///< the GPU cannot be used or has failed; a run on it cannot go on
    other,    ///< such as a file that cannot be written
    stopped,  ///< a Watcher has asked for it
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

/// The release and the commit, as `throng --version` prints them.
THRONG_API std::string release();

/// Compiles a behaviour's file, or takes it from the cache, and loads it into this process. A name such as
/// "flock" stands for a shipped one. Scenes that are read from now on can use it. Returns its key.
THRONG_API std::string load_behaviour(const std::filesystem::path& file_or_name);

/// Paths with their values as JSON.
using Overrides = std::vector<std::pair<std::string, std::string>>;

/// A long call tells it what it is doing, and the share that is done. It stops the call by returning false.
using Watcher = std::function<bool(const char* stage, double share)>;

/// A scenario that has been checked. It never changes, is cheap to copy and may be shared between threads.
class THRONG_API Scene {
 public:
  /// Reads a JSON file. If there is no such file, it takes the shipped scene of that name, such as "battle".
  /// `overrides` apply before anything is checked, as those of `--set` do.
  static Scene load(const std::filesystem::path& file_or_name, const Overrides& overrides = {});

  /// Reads JSON text. The files that it names are looked for in `folder`.
  static Scene parse(const std::string& json, const std::filesystem::path& folder = ".",
                     const Overrides& overrides = {});

  /// A copy with the value at `path` replaced. "null" removes an item or restores a default, and text that is
  /// no JSON is taken as a string.
  [[nodiscard]] Scene with(const std::string& path, const std::string& json) const;

  /// The value at `path` as JSON, or its default if the scenario gives none. It is "null" if there is neither.
  [[nodiscard]] std::string value(const std::string& path) const;

  /// The whole scenario as JSON, without the defaults.
  [[nodiscard]] std::string json() const;

  /// In the scenario's order, which ParticleState::crowd counts in.
  [[nodiscard]] std::vector<std::string> crowd_names() const;

  /// Writes the scenario as JSON, with the paths of its files made relative to the new place.
  void save(const std::filesystem::path& file) const;

 private:
  friend class Run;
  struct Data;
  explicit Scene(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  std::shared_ptr<const Data> data_;
};

/// Where a run is computed. It repeats bit for bit on any number of threads, but a CPU and a GPU round
/// differently.
struct Processor {
  enum class Kind : std::uint8_t { automatic, cpu, cuda };

  Kind kind = Kind::automatic;  ///< `automatic` takes a GPU if there is a usable one
  int threads = 0;              ///< on the CPU; 0 takes all usable cores
  int gpu = 0;                  ///< which one, counted from 0
};

/// One living particle.
struct ParticleState {
  std::uint32_t id;  ///< it stays the same throughout the run
  std::uint32_t crowd;
  std::array<double, 3> position;  ///< in a 2D world, z is the height of the floor
  std::array<double, 3> velocity;
  double radius;
};

/// An arrow in the air, or one that still lies where it fell.
struct FlyingArrow {
  std::uint32_t crowd;             ///< that shot it
  std::array<double, 3> position;  ///< of its tip
  std::array<double, 3> velocity;  ///< once it has landed, that with which it did
  bool has_landed;
};

/// A copy of one quantity of all living particles, with a row for each in the order of their ids. It stays
/// valid for as long as `owner` is held, whatever becomes of its run.
struct Column {
  enum class Type : std::uint8_t { float32, float64, int64 };

  std::shared_ptr<void> owner;
  void* data = nullptr;
  Type type = Type::float32;
  std::size_t rows = 0;
  std::size_t width = 1;  ///< numbers in a row
  int gpu = -1;           ///< the one whose memory holds it, or -1 for the host

  /// On a GPU, the numbers may not be written yet. This makes a cudaStream_t wait for them, so call it before
  /// you queue work on them there. After any other than the default stream, letting go waits for the whole GPU.
  THRONG_API void use_in(std::uintptr_t stream) const;
};

/// The caller's rows of two or three numbers.
struct Vectors {
  const void* data = nullptr;
  bool is_double = true;  ///< or else float
  std::size_t rows = 0;
  std::size_t width = 3;
  std::int64_t row_stride = 3;  ///< in numbers, as is the next
  std::int64_t column_stride = 1;
  int gpu = -1;  ///< the one whose memory holds them, or -1 for the host
};

/// How a measure has gone over time.
struct Series {
  std::string name;
  bool is_zone = false;  ///< then it counts the arrivals there
  std::vector<std::pair<std::string, std::vector<double>>>
      columns;  ///< `time`, and `count` or `density` and `speed`
};

/// Values on square cells of the ground.
struct GroundMap {
  std::array<double, 2> origin;  ///< the lowest corner
  double cell;
  std::size_t columns;
  std::vector<float> values;  ///< row by row, from the lowest y up
};

using Ids = std::vector<std::int64_t>;
using Points = std::vector<std::array<double, 3>>;

/// One run of a scene. Use it from one thread at a time; different runs may use different threads.
class THRONG_API Run {
 public:
  /// Places the crowds, and stands at step 0.
  explicit Run(const Scene& scene, Processor processor = {}, const Watcher& watcher = {});

  /// Goes on from a snapshot that `save` or `throng run --save` has written, in this release or an earlier one.
  static Run resume(const std::filesystem::path& snapshot, Processor processor = {});

  /// A run that has been moved from may only be assigned to or destroyed.
  Run(Run&& other) noexcept;
  Run& operator=(Run&& other) noexcept;
  ~Run();

  /// Takes that many steps, even past the scenario's duration, and applies its events on the way. It stops
  /// early if the scene empties, stalls or fails. After a `watcher` has stopped it, the run can go on.
  void advance(std::uint64_t steps, const Watcher& watcher = {});

  /// Advances until `has_ended`, as `throng run` does, or to the step `last` if that comes first.
  void finish(const Watcher& watcher = {}, std::uint64_t last = UINT64_MAX);

  /// Changes a value from this step on, as an event would. A run that has emptied or stalled can then go on.
  /// `seed` and `time_step` cannot change during a run.
  void set(const std::string& path, const std::string& json);

  /// Goes on with the versions of its behaviours that were loaded last.
  void reload_behaviours();

  /// Adds particles to a crowd, beyond its count, and returns their ids.
  Ids add(const std::string& crowd, const Points& positions, const Points& velocities);
  /// They count as `removed`, and not as having left.
  void remove(const Ids& ids);
  /// No line counts the jump.
  void set_positions(const Ids& ids, const Points& positions);
  void set_velocities(const Ids& ids, const Points& velocities);
  /// Sets a behaviour's state, such as "infection.stage".
  void set_state(const std::string& name, const Ids& ids, const std::vector<double>& values);
  /// Sends walkers straight to a goal, given as `walk.goal` is. With "null" it is their crowd's own.
  void set_goal(const Ids& ids, const std::string& json);

  /// Gives particles the velocities that they are to want from now on. A row that is not finite ends that.
  /// Without `ids`, there is a row for each living particle. On a GPU, the rows must be ready in the default
  /// stream.
  void steer(const Vectors& velocities, const std::optional<Ids>& ids = std::nullopt);

  /// Whether the scenario's duration is over, or the scene has emptied, stalled or failed.
  [[nodiscard]] bool has_ended() const;

  /// The steps taken so far.
  [[nodiscard]] std::uint64_t step() const;

  /// The simulated time.
  [[nodiscard]] double time() const;

  /// The scenario as events and calls of `set` have left it.
  [[nodiscard]] Scene scene() const;

  /// The particles that are alive and have not left, in the order of their ids.
  [[nodiscard]] std::vector<ParticleState> particles() const;

  /// One that has landed stays until its archer shoots it again.
  [[nodiscard]] std::vector<FlyingArrow> arrows() const;

  [[nodiscard]] std::vector<std::string> column_names() const;

  /// Those that the crowds' mixes hold, in the order that the column "profile" counts in.
  [[nodiscard]] std::vector<std::string> profile_names() const;

  /// With `on_device`, a run on a GPU leaves it there.
  [[nodiscard]] Column column(const std::string& name, bool on_device = false) const;

  /// Those of all lines, areas, route patterns, links, lifts and zones.
  [[nodiscard]] std::vector<Series> series() const;

  /// By its name in `view.map`. In a building it is that of one level or straight link, by default the lowest
  /// level.
  [[nodiscard]] GroundMap map(const std::string& name, const std::string& level = "") const;

  /// JSON: `min`, `max`, the `walkable` area, the `walls` with the doors that are shut, and the `zones`. A
  /// building's `storeys` lie side by side there, each moved by its `shift`; `levels` has their floors in their
  /// true places.
  [[nodiscard]] std::string ground() const;

  /// The figures so far, as the JSON object that `throng run --json` prints.
  [[nodiscard]] std::string result() const;

  /// The `warnings` of that result.
  [[nodiscard]] std::vector<std::string> warnings() const;

  /// Sixteen hexadecimal digits that follow from the whole state. `throng run` prints the same.
  [[nodiscard]] std::string hash() const;

  /// The name of the processor that it runs on.
  [[nodiscard]] std::string device() const;

  /// The number of its GPU, or -1 on the CPU.
  [[nodiscard]] int gpu() const;

  /// Writes a snapshot, which also holds the scenario's files.
  void save(const std::filesystem::path& snapshot) const;

 private:
  struct Data;
  explicit Run(std::unique_ptr<Data> data);

  std::unique_ptr<Data> data_;
};

}  // namespace v1
}  // namespace throng
