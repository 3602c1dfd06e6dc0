#include "kernels/systems/units/compile/rehearsal.hpp"

#include <fmt/format.h>

namespace throng {
namespace {

/// How one order goes, if all marches before it come to their end.
struct Rehearsed {
  const OrderRow& order;
  uint32_t number;
  std::vector<Spot> path;  ///< from where the unit stands
  Vec2 heading;            ///< at its end
  uint32_t formation;
};

/// Calls `visit(Rehearsed)` for each of the crowd's orders, in the order of their times.
template <class Visit>
void rehearse(const ArmyTables& army, uint32_t crowd, Visit&& visit) {
  const UnitRow& unit = army.rows[crowd];
  Spot here = army.starts[crowd].centre;
  Vec2 heading = army.starts[crowd].heading;
  uint32_t formation = unit.formation;
  for (const OrderRow& order : army.orders_of(crowd)) {
    std::vector<Spot> path = {here};
    if (order.duty == Duty::march) {
      const std::span corners = std::span(army.marches).subspan(order.first_corner, order.corner_count);
      std::ranges::copy(
          army.ways->find(unit.roads, unit.detour, here, corners.front().spot).value_or(std::vector<Spot>()),
          std::back_inserter(path));
      std::ranges::transform(corners, std::back_inserter(path), &Corner::spot);
      here = path.back();
      const Vec2 last_leg = direction_of(here.at - path[path.size() - 2].at);
      heading = last_leg != Vec2(0.0F) ? last_leg : heading;
    }
    heading = order.facing != Vec2(0.0F) ? order.facing : heading;
    formation = order.formation != kNone ? order.formation : formation;
    visit(Rehearsed{order, army.order_numbers[static_cast<size_t>(&order - army.orders.data())], path, heading,
                    formation});
  }
}

Vec2 turned(Vec2 offset, Vec2 heading) { return offset.x * heading + offset.y * left_of(heading); }

class OrderChecks {
 public:
  OrderChecks(const CompiledScene& scene, const ArmyTables& army)
      : scene_(scene),
        settings_(scene.scenario.settings()),
        army_(army),
        barriers_(army.ways->view().barriers) {
    for (const Event& event : settings_.events) {
      opens_doors_ = opens_doors_ || event.set.starts_with("doors");
      for (const char* walls : {"world.walls", "world.obstacles", "world.plan", "levels", "links"}) {
        changes_walls_ = changes_walls_ || event.set.starts_with(walls);
      }
    }
  }

  std::vector<std::string> run() {
    for (uint32_t crowd = 0; crowd < army_.rows.size(); ++crowd) {
      const Crowd& given = settings_.crowds[crowd];
      if (given.starts_formed() && given.spawn.points.size() > 1) {
        warn("crowds." + given.name + ".spawn.points",
             "a unit starts about the first, and the others are not used");
      }
      rehearse(army_, crowd, [&](const Rehearsed& step) { check(crowd, step); });
    }
    problems_.throw_if_any(scene_.scenario.file().string());
    return std::move(warnings_);
  }

 private:
  void warn(const std::string& place, const std::string& cause) { warnings_.push_back(place + ": " + cause); }

  void refuse(const std::string& place, const std::string& cause) {
    if (scene_.invariants.step == 0) {
      problems_.add(place, cause);
    } else {
      warn(place, cause);
    }
  }

  [[nodiscard]] std::string describe(Spot spot) const {
    const auto [at, level] = scene_.spot_of(spot.laid());
    return fmt::format("[{:g}, {:g}]{}", tidy(std::round(at.x * 10) / 10), tidy(std::round(at.y * 10) / 10),
                       level.empty() ? "" : " on \"" + level + "\"");
  }

  void check(uint32_t crowd, const Rehearsed& step) {
    const Crowd& given = settings_.crowds[crowd];
    const Order& order = given.orders[step.number];
    const std::string place = fmt::format("crowds.{}.orders.{}", given.name, step.number);
    if (order.speed > given.combat.speed) {
      warn(place + ".speed",
           fmt::format("is more than the unit's combat.speed, so it goes at {:g} m/s", given.combat.speed));
    }
    const bool can_be_walked = step.order.duty != Duty::march || check_march(crowd, step, place + ".march");
    if (can_be_walked && (step.order.duty == Duty::march || step.order.formation != kNone)) {
      check_room(step, place + (step.order.formation != kNone ? ".formation" : ".march"));
    }
    if (step.order.duty == Duty::shoot && order.shoot.is_array()) {
      check_range(army_.rows[crowd], step, place + ".shoot");
    }
  }

  /// A mob may be anywhere in its spawn, whose middle need not be floor.
  [[nodiscard]] bool is_start_known(uint32_t crowd, const Rehearsed& step) const {
    return (settings_.crowds[crowd].starts_formed() || step.path.front().at != army_.starts[crowd].centre.at) &&
           army_.ways->is_on_floor(step.path.front().laid());
  }

  bool check_march(uint32_t crowd, const Rehearsed& step, const std::string& place) {
    const Order& order = settings_.crowds[crowd].orders[step.number];
    const Roadmap& open = army_.ways->roadmaps[army_.rows[crowd].roads.through_doors];
    for (size_t point = 0; point < order.march.size(); ++point) {
      if (const Spot spot = spot_of(scene_, order.march[point], order.level);
          !army_.ways->is_on_floor(spot.laid())) {
        refuse(fmt::format("{}.{}", place, point), "lies outside the world or inside an obstacle");
        return false;
      }
    }
    for (size_t end = is_start_known(crowd, step) ? 1 : 2; end < step.path.size() && barriers_.has_walls;
         ++end) {
      const Spot from = step.path[end - 1];
      const Spot to = step.path[end];
      if (!barriers_.connect(from, to, Barrier::kWall, open.clearance)) {
        const std::string cause = fmt::format("there is no way from {} to {} for bodies {:g} m wide",
                                              describe(from), describe(to), 2 * scene_.rows[crowd].radius.max);
        if (changes_walls_) {
          warn(place, cause + ", unless an event opens one");
        } else {
          refuse(place, cause);
        }
        return false;
      }
      if (!opens_doors_ && !barriers_.connect(from, to, Barrier::kAny, 0)) {
        warn(place,
             fmt::format("the only way to {} is through a door that no event opens, so the unit waits there",
                         describe(step.path.back())));
        return false;
      }
    }
    return true;
  }

  void check_room(const Rehearsed& step, const std::string& place) {
    const FormationLayout& layout = *army_.layouts[step.formation];
    const FormationRow& row = layout.row;
    const Spot centre = step.path.back();
    const Floor& floor = *scene_.scenario.floor();
    const auto size = [&] {
      return fmt::format("the formation, {:.3g} m wide and {:.3g} m deep,", row.width,
                         row.front + row.rear + row.spacing);
    };
    const Edges& edges = scene_.params.edges;
    const Vec2 room = glm::min(centre.at - Vec2(edges.low), Vec2(edges.high) - centre.at);
    if (row.width > glm::distance(glm::dvec2(floor.low), glm::dvec2(floor.high))) {
      refuse(place, size() + " does not fit in the world");
    } else if (!row.follows_bends && (barriers_.has_walls || std::min(room.x, room.y) < row.radius)) {
      const auto is_walled_off = [&](Vec2 offset) {
        return !barriers_.sweep(centre, centre.at + turned(offset, step.heading), Barrier::kWall).is_clear();
      };
      if (std::ranges::any_of(layout.outer_places(), is_walled_off)) {
        warn(place, fmt::format("{} does not fit at {}, so the unit stands there as the walls let it", size(),
                                describe(centre)));
      }
    }
  }

  void check_range(const UnitRow& unit, const Rehearsed& step, const std::string& place) {
    const Vec3 way = step.order.point - scene_.places->decks.place_of(step.path.back().laid());
    const float range = unit.arrow_speed / kGravity *
                        std::sqrt(positive(square(unit.arrow_speed) - 2 * kGravity * (way.z - unit.height)));
    if (glm::length(Vec2(way)) > range + army_.formations[step.formation].radius) {
      warn(place,
           fmt::format("lies {:.0f} m away, and the bows reach {:.0f} m", glm::length(Vec2(way)), range));
    }
  }

  const CompiledScene& scene_;
  const Settings& settings_;
  const ArmyTables& army_;
  Barriers barriers_;
  bool opens_doors_ = false;
  bool changes_walls_ = false;
  Problems problems_;
  std::vector<std::string> warnings_;
};

}  // namespace

std::vector<std::string> check_orders(const CompiledScene& scene, const ArmyTables& army) {
  return OrderChecks(scene, army).run();
}

std::vector<OrderSketch> SceneView::sketch_orders(size_t crowd) const {
  const auto& scene = static_cast<const CompiledScene&>(*this);
  std::vector<OrderSketch> sketches(scenario.settings().orders_of(crowd).size());
  if (sketches.empty()) {
    return sketches;
  }
  const Barriers barriers = scene.army->ways->view().barriers;
  const auto placed = [&](Spot from, Vec2 to) {
    const Vec2 laid = barriers.sweep(from, to, 0).end.laid();
    return glm::dvec3(to, scene.places->decks.place_of(laid).z) + invariants.origin;
  };
  rehearse(*scene.army, static_cast<uint32_t>(crowd), [&](const Rehearsed& step) {
    constexpr float kPiece = 3;  // m, so that the line follows the ground
    OrderSketch& sketch = sketches[step.number];
    sketch.path = {placed(step.path.front(), step.path.front().at)};
    for (size_t end = 1; end < step.path.size(); ++end) {
      const Spot from = step.path[end - 1];
      const int pieces =
          uses(feature::kLevels)
              ? std::min(static_cast<int>(glm::distance(from.at, step.path[end].at) / kPiece), 200) + 1
              : 1;
      for (int piece = 1; piece <= pieces; ++piece) {
        sketch.path.push_back(placed(from, glm::mix(from.at, step.path[end].at,
                                                    static_cast<float>(piece) / static_cast<float>(pieces))));
      }
    }
    if (step.order.duty == Duty::march || step.order.formation != kNone || step.order.facing != Vec2(0.0F)) {
      for (const Vec2 offset : scene.army->layouts[step.formation]->outer_places()) {
        sketch.places.push_back(placed(step.path.back(), step.path.back().at + turned(offset, step.heading)));
      }
    }
  });
  return sketches;
}

}  // namespace throng
