// Throng's public interface: load a scenario, run it and read the results. docs/library.md has an example.
//
// Values are addressed by the paths that `--set` and events use, such as "crowds.red.mass", and are written as
// JSON text. Lengths are in metres and times in seconds, in the scenario's own coordinates.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#define THRONG_API __attribute__((visibility("default")))

namespace throng {  // NOLINT(modernize-concat-nested-namespaces): that needs C++20, and this header does not
inline namespace v1 {

/// What any call throws when it fails. Its message names the file, the place and the cause.
class THRONG_API Error : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    input,   ///< a scenario, a snapshot or a value is at fault, and nothing has changed
    device,  ///< the GPU cannot be used or has failed; a run on it cannot go on
    other,   ///< such as a file that cannot be written
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

/// The release and the commit, as `throng --version` prints them.
THRONG_API std::string release();

/// A scenario that has been checked. It never changes, is cheap to copy and may be shared between threads.
class THRONG_API Scene {
 public:
  /// Reads a JSON file. If there is no such file, it takes the shipped scene of that name, such as "battle".
  static Scene load(const std::filesystem::path& file_or_name);

  /// Reads JSON text. The files that it names are looked for in `folder`.
  static Scene parse(const std::string& json, const std::filesystem::path& folder = ".");

  /// A copy with the value at `path` replaced. "null" removes an item or restores a default, and text that is
  /// no JSON is taken as a string.
  [[nodiscard]] Scene with(const std::string& path, const std::string& json) const;

  /// The value at `path` as JSON, or its default if the scenario gives none. It is "null" if there is neither.
  [[nodiscard]] std::string value(const std::string& path) const;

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
  std::array<double, 3> position;  ///< z is 0 in a 2D world
  std::array<double, 3> velocity;
  double radius;
};

/// One run of a scene. Use it from one thread at a time; different runs may use different threads.
class THRONG_API Run {
 public:
  /// Places the crowds, and stands at step 0.
  explicit Run(const Scene& scene, Processor processor = {});

  /// Goes on from a snapshot that `save` or `throng run --save` has written, in this release or an earlier one.
  static Run resume(const std::filesystem::path& snapshot, Processor processor = {});

  /// A run that has been moved from may only be assigned to or destroyed.
  Run(Run&& other) noexcept;
  Run& operator=(Run&& other) noexcept;
  ~Run();

  /// Takes that many steps, even past the scenario's duration, and applies its events on the way. It stops
  /// early if the scene empties, stalls or fails.
  void advance(std::uint64_t steps);

  /// Advances until `has_ended`, as `throng run` does.
  void finish();

  /// Changes a value from this step on, as an event would. A run that has emptied or stalled can then go on.
  /// `seed` and `time_step` cannot change during a run.
  void set(const std::string& path, const std::string& json);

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

  /// The figures so far as a JSON object: `status`, `egress_time`, `crowds`, `measures`, `warnings` and the
  /// other results of `throng run --json`, without those that describe the program or the machine.
  [[nodiscard]] std::string result() const;

  /// Sixteen hexadecimal digits that follow from the whole state. `throng run` prints the same.
  [[nodiscard]] std::string hash() const;

  /// The name of the processor that it runs on.
  [[nodiscard]] std::string device() const;

  /// Writes a snapshot, which also holds the scenario's files.
  void save(const std::filesystem::path& snapshot) const;

 private:
  struct Data;
  explicit Run(std::unique_ptr<Data> data);

  std::unique_ptr<Data> data_;
};

}  // namespace v1
}  // namespace throng
