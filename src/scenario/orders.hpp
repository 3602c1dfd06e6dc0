// A unit's formations and orders, as a scenario gives them.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "geometry/shape.hpp"
#include "kernels/core/duty.hpp"

namespace throng {

enum class Figure : uint8_t { block, line, column, wedge, ring, drawn, mob };
constexpr std::array<const char*, 7> choices(Figure /*figure*/) {
  return {"block", "line", "column", "wedge", "ring", "drawn", "mob"};
}

/// How a unit's members stand.
struct UnitFormation {
  static constexpr const char* kShorthand = "shape";
  Figure shape = Figure::block;
  std::optional<uint32_t> files;
  std::optional<float> spacing;
  std::optional<float> looseness;
  Point facing;
  std::vector<Point> outline;

  template <class Visitor>
  void declare(Visitor& v) {
    v(shape, {"shape", "Shape", "", {}, "A column follows the bends of its path. A mob keeps no ranks."});
    v(files, {"files",
              "Files",
              "",
              {1, 1e6, 1, 200},
              "How many stand abreast, or round the outside of a ring. By default it follows from the count."});
    v(spacing, {"spacing",
                "Spacing",
                "m",
                {1e-3, 1e3, 0.5, 5},
                "Between files and between ranks. By default, four times the largest radius."});
    v(looseness, {"looseness",
                  "Looseness",
                  "",
                  {0, 3, 0, 1},
                  "How far each may stand from their place, in spacings. By default 0.1, or 0.4 in a mob."});
    v(facing, {"facing",
               "Facing",
               "",
               {},
               "The direction of the front: at the start, or where an order ends. At the start it is +x by "
               "default."});
    v(outline, {"outline", "Outline", "", kCoordinates,
                "The corners of a `drawn` shape, whose front is towards +y. It is scaled to hold the unit."});
  }

  /// An outline makes it drawn, unless it says otherwise.
  void prepare(const Json& json) { shape = json.contains("outline") ? Figure::drawn : shape; }
};

/// What an order waits for. All that is given must hold at once.
struct Trigger {
  bool contact = false;
  std::optional<float> losses;
  std::optional<float> broken;
  std::optional<float> within;
  bool arrived = false;
  std::string of;

  template <class Visitor>
  void declare(Visitor& v) {
    v(contact, {"contact", "Contact", "", {}, "Some member has an enemy within reach."});
    v(losses, {"losses", "Losses", "", {0, 1}, "At least this share is dead."});
    v(broken, {"broken", "Broken", "", {0, 1}, "At least this share of the living is fleeing."});
    v(within, {"within",
               "Enemy within",
               "m",
               {0, 1e9, 1, 300},
               "The centre of some enemy crowd is this near to the unit's own."});
    v(arrived, {"arrived", "Arrived", "", {}, "The unit has come to the end of its march."});
    v(of, {"of", "Of", "", {}, "The unit that these conditions are about, if it is another."});
  }

  [[nodiscard]] bool is_empty() const { return !contact && !losses && !broken && !within && !arrived; }
};

/// It is given once, and holds until another is given.
struct Order {
  static constexpr size_t kMost = 1000;        ///< for one unit
  static constexpr size_t kMostPoints = 1000;  ///< in one march
  std::optional<double> at;
  std::optional<Trigger> when;
  double delay = 0;
  bool hold = false;
  std::vector<Point> march;
  std::string charge;
  Json shoot;
  bool rout = false;
  bool rally = false;
  std::optional<float> speed;
  std::optional<uint32_t> volleys;
  bool lob = false;
  std::string level;
  std::optional<UnitFormation> formation;
  float spread = 0.5F;

  template <class Visitor>
  void declare(Visitor& v) {
    v(at, {"at",
           "At",
           "s",
           {0, 1e18, 0, 300},
           "When it is given, or from when it waits for its condition. By default, at once."});
    v(when, {"when", "When", "", {}, "A condition that it waits for."});
    v(delay, {"delay", "Delay", "s", {0, 1e9, 0, 60}, "From the condition to the order."});
    v(hold, {"hold", "Hold", "", {}, "Halt, and fight whoever comes."});
    v(march,
      {"march", "March", "m", kCoordinates,
       "The unit's centre follows these points, round any walls between them, and it turns with the path."});
    v(charge, {"charge", "Charge", "", {}, "The crowd to attack, and to pursue once it breaks."});
    v(shoot, {"shoot", "Shoot", "", {}, "The crowd to aim at, the zone to cover, or a point."});
    v(rout, {"rout", "Rout", "", {}, "All break and flee."});
    v(rally, {"rally", "Rally", "", {}, "The broken turn and form up again."});
    v(speed,
      {"speed",
       "Speed",
       "m/s",
       {1e-3, 100, 0.3, 12},
       "At most `combat.speed`. By default a charge has all of that, and a march 1.4 m/s or, for riders, "
       "3."});
    v(volleys, {"volleys", "Volleys", "", {1, 6e4, 1, 20}, "How many to shoot. By default there is no end."});
    v(lob, {"lob", "Lob", "", {}, "Shoot on the high arc, over a wall."});
    v(level, {"level", "Level", "", {}, "The level of its points. A point with a height finds its own."});
    v(formation, {"formation",
                  "Formation",
                  "",
                  {},
                  "A new formation, with the first one's spacing and looseness by default. If it gives only a "
                  "`facing`, the unit keeps its shape and turns."});
    v(spread, {"spread",
               "Spread",
               "s",
               {0, 1e6, 0, 5},
               "The order reaches each fighter after a time of their own, up to this."});
  }

  /// Those that it names. A sound order has at most one.
  [[nodiscard]] std::vector<Duty> duties() const {
    const std::array given = {hold, !march.empty(), !charge.empty(), !shoot.is_null(), rout, rally};
    std::vector<Duty> all;
    for (size_t duty = 0; duty < given.size(); ++duty) {
      if (given[duty]) {
        all.push_back(static_cast<Duty>(duty));
      }
    }
    return all;
  }
  [[nodiscard]] Duty duty() const { return duties().empty() ? Duty::carry_on : duties().front(); }
  /// The crowd or the zone that it is against, or an empty string.
  [[nodiscard]] std::string target() const { return shoot.is_string() ? shoot.get<std::string>() : charge; }

  /// Notes whether the formation says more than which way to face.
  void prepare(const Json& json) {
    const auto given = json.find("formation");
    changes_shape = given != json.end() && given->size() > given->count("facing");
  }
  bool changes_shape = false;
};

}  // namespace throng
