// A beacon as a scenario gives it.
#pragma once

#include <array>
#include <glm/trigonometric.hpp>

#include "geometry/shape.hpp"
#include "import/antenna.hpp"
#include "kernels/core/math.hpp"
#include "scenario/people.hpp"

namespace throng {

struct Beacon {
  Point position;
  bool on = true;
  float level = 100;
  float bearing = 0;
  float tilt = 0;
  Beam pattern = Beam::even;
  float beam_width = 90;
  FileName file;
  std::optional<double> alarm;
  std::string on_level;

  template <class Visitor>
  void declare(Visitor& v) {
    v(position, {"position", "Position", "m", kCoordinates,
                 "In a 2D world a third coordinate is its height above people's ears."});
    v(on, {"on", "On", "", {}, "Whether it is sounding."});
    v(level, {"level", "Level", "dB", {-200, 250, 40, 140}, "At 1 m, where the pattern's field is 1."});
    v(bearing, {"bearing", "Bearing", "°", {-3600, 3600, 0, 360}, "Clockwise from north, which is +y."});
    v(tilt, {"tilt", "Tilt", "°", {-90, 90}, "Downwards, towards its bearing."});
    v(pattern,
      {"pattern", "Pattern", "", {}, "The same in all directions, a cone, or an upright half-wave dipole."});
    v(beam_width, {"beam_width",
                   "Beam width",
                   "°",
                   {1, 360},
                   "Of the cone, between the directions that are 3 dB down. It falls no further than 30 dB."});
    v(file, {"file",
             "File",
             "",
             {},
             "In place of a pattern: an MSI file, or a SPLAT! .az or .el file, whose partner is read too."});
    v(alarm, {"alarm", "Alarm", "s", kAlarmTimes,
              "From this time on, it alarms those whom it reaches above their `signal.threshold`."});
    v(on_level,
      {"on_level", "On level", "", {}, "The level or link that it stands on; by default the lowest level."});
  }
};

/// The unit vector along its bearing and tilt.
inline Vec3 front_of(const Beacon& beacon) {
  const Vec2 angles = glm::radians(Vec2(beacon.bearing, beacon.tilt));
  return {std::cos(angles.y) * Vec2(std::sin(angles.x), std::cos(angles.x)), -std::sin(angles.y)};
}

}  // namespace throng
