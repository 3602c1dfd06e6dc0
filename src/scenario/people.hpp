// Who the people are, as a scenario gives it.
#pragma once

#include <optional>

#include "kernels/core/random.hpp"
#include "params/values.hpp"

namespace throng {

enum class Steps : uint8_t { stairs, escalators };
constexpr std::array<const char*, 2> choices(Steps /*steps*/) { return {"stairs", "escalators"}; }

/// A kind of person. What it leaves out comes from `like`, and then from the crowd.
struct Profile {
  std::string like = {};
  std::optional<Distribution> speed = {};
  std::optional<Distribution> radius = {};
  std::optional<float> speed_up = {};
  std::optional<float> speed_down = {};
  std::optional<float> speed_on_ramps = {};
  std::optional<std::vector<Steps>> avoids = {};
  std::optional<bool> turns_sideways = {};
  std::optional<float> lift_area = {};

  template <class Visitor>
  void declare(Visitor& v) {
    v(like, {"like",
             "Like",
             "",
             {},
             "The built-in profile whose values it starts from; by default the one of its own name, if any."});
    v(speed, {"speed", "Free speed", "m/s", {0, 15, 0, 4}, "On the flat. By default the crowd's."});
    v(radius, {"radius", "Radius", "m", {0.05, 0.6, 0.1, 0.4}, "Half its width. By default the crowd's."});
    v(speed_up, {"speed_up",
                 "Speed up",
                 "m/s",
                 {0.01, 10, 0.2, 1.5},
                 "Over the ground, up an ordinary stair, for one of its mean speed. By default it is in "
                 "proportion to the speed on the flat."});
    v(speed_down, {"speed_down", "Speed down", "m/s", {0.01, 10, 0.2, 1.5}, "The same, going down."});
    v(speed_on_ramps, {"speed_on_ramps",
                       "Speed on ramps",
                       "m/s",
                       {0.01, 10, 0.2, 1.5},
                       "The same on any ramp, either way. By default it follows the slope."});
    v(avoids, {"avoids", "Avoids", "", {}, "The ways that it cannot take."});
    v(turns_sideways, {"turns_sideways",
                       "Turns sideways",
                       "",
                       {},
                       "Whether it passes a gap of 0.8 of its width, as people on foot do."});
    v(lift_area, {"lift_area",
                  "Area in a lift",
                  "m²",
                  {0, 10, 0, 2.5},
                  "The floor that it needs in a car. It takes at least one place, and at most the whole car."});
  }
};

/// Servers that take people one at a time from a queue: turnstiles, searches, a bar, toilets.
struct Service {
  std::vector<Point> servers;
  Distribution time = Distribution::constant(5);
  std::vector<Point> queue;
  float spacing = 0.6F;
  bool open = true;
  std::string level;

  template <class Visitor>
  void declare(Visitor& v) {
    constexpr Range kPlaces = {-1e18, 1e18};
    v(servers, {"servers", "Servers", "m", kPlaces, "The places where people stand while they are served."});
    v(time, {"time", "Time", "s", {0, 1e5, 0, 120}, "How long that takes. Stepping up comes on top."});
    v(queue, {"queue", "Queue", "m", kPlaces, "The line along which people wait, from its head."});
    v(spacing, {"spacing", "Spacing", "m", {0.45, 3, 0.45, 1.5}, "From one person in the queue to the next."});
    v(open, {"open", "Open", "", {}, "A closed service calls nobody. Its queue goes to another, if it can."});
    v(level, {"level", "Level", "", {}, "The level that it lies on; by default the lowest."});
  }
};

/// Smoke that fills a zone.
struct Smoke {
  static constexpr const char* kShorthand = "extinction";
  float extinction = 1;
  double start = 0;
  double over = 0;
  float turns_back_at = 1;

  template <class Visitor>
  void declare(Visitor& v) {
    v(extinction,
      {"extinction", "Extinction", "1/m", {0, 100, 0, 10}, "Its extinction coefficient in the end."});
    v(start, {"start", "Start", "s", {0, 1e7, 0, 600}, "When it begins."});
    v(over, {"over", "Over", "s", {0, 1e7, 0, 600}, "The time in which it thickens evenly."});
    v(turns_back_at, {"turns_back_at",
                      "Turns back at",
                      "1/m",
                      {1e-3, 1000, 0.1, 10},
                      "From this extinction on, people go a long way round to keep out of it."});
  }

  /// 1/m.
  [[nodiscard]] double extinction_at(double time) const {
    return time < start ? 0 : extinction * (over > 0 ? std::min((time - start) / over, 1.0) : 1);
  }
  /// When it begins to turn people back, if ever.
  [[nodiscard]] std::optional<double> shunned_from() const {
    return extinction >= turns_back_at ? std::optional(start + over * turns_back_at / extinction)
                                       : std::nullopt;
  }
};

/// What those who stay in a zone gather towards.
struct StageFront {
  static constexpr const char* kShorthand = "line";
  std::vector<Point> line;
  float density = 3.5F;
  float depth = 30;

  template <class Visitor>
  void declare(Visitor& v) {
    v(line, {"line", "Line", "m", {-1e18, 1e18}, "The two ends of the stage's front."});
    v(density, {"density", "Density", "1/m²", {0.5, 6}, "How densely people stand at the front."});
    v(depth, {"depth",
              "Depth",
              "m",
              {1, 1e4, 5, 100},
              "The distance from the stage at which half of the density above 1 per m² is left."});
  }
};

inline constexpr Range kAlarmTimes = {0, 1e7, 0, 600};

}  // namespace throng
