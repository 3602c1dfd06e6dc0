// Measured trajectories, from the text files that tracking programs and other simulators write.
#pragma once

#include <array>
#include <glm/vec2.hpp>

#include "geometry/shape.hpp"

namespace throng {

enum class LengthUnit : uint8_t { m, cm, mm };
constexpr std::array<const char*, 3> choices(LengthUnit /*unit*/) { return {"m", "cm", "mm"}; }

/// An item of `recordings`: a trajectory file, and what its header may fail to say.
struct Recording {
  static constexpr const char* kShorthand = "file";
  FileName file;
  std::optional<double> fps;
  std::optional<LengthUnit> unit;
  double start = 0;
  Color color = {{0.95F, 0.72F, 0.3F}};
  std::string level;

  template <class Visitor>
  void declare(Visitor& v) {
    v(file, {"file", "File", "", {}, "Lines of id, frame or time, x and y, in the scenario's coordinates."});
    v(fps,
      {"fps", "Frame rate", "1/s", {1e-3, 1e6, 1, 60}, "By default the `framerate` in the file's comments."});
    v(unit, {"unit", "Unit", "", {}, "By default what the header says, such as `x/m`."});
    v(start, {"start", "Start", "s", {-1e9, 1e9, -60, 60}, "The run's time at the file's first frame."});
    v(color, {"color", "Colour", "", {}, "Of its people."});
    v(level, kLevelKey);
  }
};

/// One person's way, with the file's own frames or times, and lengths.
struct Track {
  std::vector<double> frames;  ///< rising, from 0 at the file's first
  std::vector<glm::dvec2> points;
};

/// A trajectory file as it was read. What the file does not state is left empty.
struct Tracks {
  std::vector<Track> people;
  std::optional<double> fps;
  std::optional<double> ticks_per_second;  ///< if the file gives times; then no frame rate applies
  std::optional<double> metres;            ///< in its unit of length
};

/// Throws InputError.
Tracks read_tracks(const std::string& text, const std::string& file);

/// Tracks in the run's seconds and metres.
class Playback {
 public:
  /// One person at one moment, in m and m/s.
  struct Sighting {
    uint32_t person;
    glm::dvec2 position;
    glm::dvec2 velocity;
  };

  /// Throws std::invalid_argument if neither gives the frame rate or the unit.
  Playback(const Recording& recording, const Tracks& tracks);

  [[nodiscard]] std::vector<Sighting> at(double time) const;
  /// From the first to the last time at which the person is seen.
  [[nodiscard]] std::pair<double, double> span_of(size_t person) const;
  [[nodiscard]] glm::dvec2 position_of(size_t person, double time) const;
  /// Over half a second, which evens out the sway of the head.
  [[nodiscard]] glm::dvec2 velocity_of(size_t person, double time) const;
  [[nodiscard]] size_t people() const { return tracks_.people.size(); }

 private:
  const Tracks& tracks_;
  double start_;
  double fps_;
  double metres_;
};

}  // namespace throng
