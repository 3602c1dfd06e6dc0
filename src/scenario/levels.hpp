// Levels and the links between them, as a scenario gives them.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "geometry/shape.hpp"
#include "import/plan_source.hpp"
#include "kernels/ground/atlas.hpp"
#include "scenario/people.hpp"

namespace throng {

inline constexpr Range kElevations = {-1e4, 1e4, -10, 100};

/// A flat floor: a storey, a platform or a landing.
struct Level {
  double elevation = 0;
  std::optional<PlanSource> plan;
  std::optional<double> alarm;
  std::optional<float> wall_height;

  template <class Visitor>
  void declare(Visitor& v) {
    v(elevation, {"elevation", "Elevation", "m", kElevations, "The height of its floor."});
    v(plan, {"plan",
             "Plan",
             "",
             {},
             "Its walkable area and walls. Without one, it takes `world.plan` or fills the world."});
    v(alarm, {"alarm", "Alarm", "s", kAlarmTimes,
              "From this time on, whoever is on the level or on one of its links is alarmed."});
    v(wall_height,
      {"wall_height", "Wall height", "m", {0.1, 1e4, 0.5, 20}, "In place of `world.wall_height`."});
  }
};

/// Where a link meets a level.
struct LinkEnd {
  std::string level;
  std::vector<Point> line;
  std::optional<double> elevation;

  template <class Visitor>
  void declare(Visitor& v) {
    v(level, {"level", "Level", "", {}, "The level that it joins."});
    v(line, {"line", "Line", "m", kCoordinates, "The two ends of its edge, in either order."});
    v(elevation, {"elevation", "Elevation", "m", kElevations,
                  "In place of a level, for an end of seating that is closed."});
  }
};

/// A line across a link that turns.
struct Winder {
  static constexpr const char* kShorthand = "line";
  std::vector<Point> line;

  template <class Visitor>
  void declare(Visitor& v) {
    v(line, {"line", "Line", "m", kCoordinates, "Its two ends, in either order."});
  }
};

enum class Running : uint8_t { up, down, stopped };
constexpr std::array<const char*, 3> choices(Running /*running*/) { return {"up", "down", "stopped"}; }

/// The rows of a link that is seating.
struct Seats {
  double row_depth = 0.8;
  double clearway = 0.4;
  double seat_width = 0.5;
  double gangway_width = 1.2;
  uint32_t in_a_row = 28;

  template <class Visitor>
  void declare(Visitor& v) {
    v(row_depth, {"row_depth", "Row depth", "m", {0.5, 5, 0.6, 1.2}, "The least from one row to the next."});
    v(clearway,
      {"clearway", "Clearway", "m", {0.35, 4, 0.35, 0.8}, "The part of a row that people walk along."});
    v(seat_width,
      {"seat_width", "Seat width", "m", {0.42, 5, 0.45, 0.7}, "The least from one seat to the next."});
    v(gangway_width, {"gangway_width",
                      "Gangway width",
                      "m",
                      {0.5, 10, 1, 2},
                      "Gangways run along both sides, and between the blocks of seats."});
    v(in_a_row, {"in_a_row", "Seats in a row", "", {1, 1000, 7, 42}, "The most between two gangways."});
  }
};

/// A stair, a ramp, an escalator or raked seating, over the quadrilateral between two lines.
struct LevelLink {
  LinkKind kind = LinkKind::stair;
  LinkEnd from;
  LinkEnd to;
  std::vector<Winder> via;
  double riser = 0.17;
  std::optional<float> speed_up;
  std::optional<float> speed_down;
  Running runs = Running::up;
  float belt_speed = 0.5F;
  float walking = 0.25F;
  Seats seats;

  template <class Visitor>
  void declare(Visitor& v) {
    v(kind, {"kind", "Kind", "", {}, "What people walk on."});
    v(from, {"from", "From", "", {}, "One end."});
    v(to, {"to", "To", "", {}, "The other end."});
    v(via, {"via",
            "Via",
            "",
            {},
            "Lines across a link that turns, in order from `from`. It rises evenly along its middle."});
    v(riser, {"riser",
              "Riser",
              "m",
              {0.05, 0.4, 0.12, 0.22},
              "It is rounded to make whole steps, and the tread follows from the length."});
    v(speed_up, {"speed_up",
                 "Speed up",
                 "m/s",
                 {0.01, 10, 0.2, 1.5},
                 "Over the ground, for a person of the crowd's mean speed. By default it follows the slope and "
                 "each person's own speed."});
    v(speed_down, {"speed_down", "Speed down", "m/s", {0.01, 10, 0.2, 1.5}, "The same, going down."});
    v(runs, {"runs",
             "Runs",
             "",
             {},
             "Of an escalator. One that is stopped is a stair. On the level, `up` leads from `from` to `to`."});
    v(belt_speed, {"belt_speed", "Belt speed", "m/s", {0.1, 3, 0.4, 0.9}, "Of an escalator, along its slope."});
    v(walking, {"walking", "Share who walk", "", {0, 1}, "On an escalator that runs. The others stand."});
    v(seats, {"seats", "Seats", "", {}, "Of seating."});
  }
};

enum class LiftMode : uint8_t { normal, evacuation, off };
constexpr std::array<const char*, 3> choices(LiftMode /*mode*/) { return {"normal", "evacuation", "off"}; }

/// A car in a shaft, which covers the quadrilateral between its front and its back.
struct Lift {
  std::vector<Point> front;
  std::vector<Point> back;
  std::vector<std::string> stops;
  double door_width = 1.1;
  std::optional<uint32_t> capacity;
  float speed = 1.6F;
  float acceleration = 1;
  float door_time = 2.5F;
  float transfer_time = 1;
  std::string start;
  LiftMode mode = LiftMode::normal;
  std::string discharge;

  template <class Visitor>
  void declare(Visitor& v) {
    v(front, {"front", "Front", "m", kCoordinates,
              "The two ends of the car's front wall, in whose middle the door is."});
    v(back, {"back", "Back", "m", kCoordinates, "The two ends of its back wall."});
    v(stops, {"stops", "Stops", "", {}, "The levels that it serves."});
    v(door_width, {"door_width", "Door width", "m", {0.6, 10, 0.8, 1.6}, "At most the whole front."});
    v(capacity, {"capacity",
                 "Capacity",
                 "",
                 {1, 500, 4, 30},
                 "People in the car. By default four to a square metre, and at most five."});
    v(speed, {"speed", "Speed", "m/s", {0.05, 25, 0.5, 8}, "Its top speed."});
    v(acceleration, {"acceleration", "Acceleration", "m/s²", {0.05, 10, 0.5, 1.5}, "It brakes as hard."});
    v(door_time, {"door_time", "Door time", "s", {0.3, 60, 1, 5}, "To open, and again to close."});
    v(transfer_time,
      {"transfer_time", "Transfer time", "s", {0.3, 60, 0.5, 2}, "The least between two people at its door."});
    v(start, {"start", "Start", "", {}, "The stop at which it starts; by default the lowest."});
    v(mode, {"mode",
             "Mode",
             "",
             {},
             "In an evacuation it takes people only to `discharge`. One that is off ends its trip and lets its "
             "riders out."});
    v(discharge,
      {"discharge", "Discharge", "", {}, "The stop that an evacuation leads to; by default the lowest."});
  }
};

}  // namespace throng
