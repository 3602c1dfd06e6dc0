#include "scenario/order_rules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "base/problems.hpp"
#include "params/edit.hpp"
#include "params/reflect.hpp"
#include "scenario/crowd.hpp"

namespace throng {
namespace {

class UnitRules {
 public:
  UnitRules(const Settings& settings, Problems& problems) : settings_(settings), problems_(problems) {
    for (const Crowd& crowd : settings.crowds) {
      crowds_.emplace(crowd.name, &crowd);
    }
  }

  void check(const Crowd& crowd) {
    const std::string place = "crowds." + crowd.name;
    const std::string own = place + (crowd.formation ? ".formation" : ".orders");
    require(settings_.dims() == 2, own, "units need a 2D world; `world.terrain` and `levels` give it heights");
    require(!crowd.walk.enabled, own, "a unit follows its orders, so it cannot also have a `walk`");
    require(!crowd.spawn.over_time(), own,
            "a unit appears all at once; for one that comes later, let an event add it");
    require(!crowd.starts_formed() || crowd.spawn.formation == Formation::random, place + ".spawn.formation",
            "a unit starts in its own formation");
    if (crowd.formation) {
      check_formation(*crowd.formation, place + ".formation");
    }
    if (!require(crowd.orders.size() <= Order::kMost, place + ".orders",
                 fmt::format("there are {}; the limit is {}", crowd.orders.size(), Order::kMost))) {
      return;
    }
    for (size_t number = 0; number < crowd.orders.size(); ++number) {
      check_order(crowd, crowd.orders[number], fmt::format("{}.orders.{}", place, number));
    }
  }

 private:
  bool require(bool holds, const std::string& place, std::string_view cause) {
    if (!holds) {
      problems_.add(place, std::string(cause));
    }
    return holds;
  }

  /// Null if there is none of that name.
  const Crowd* named(const std::string& name, const std::string& place, bool may_be_zone) {
    if (const auto found = crowds_.find(name); found != crowds_.end()) {
      return found->second;
    }
    if (!may_be_zone || !settings_.zones.has(name)) {
      std::vector<std::string> names = settings_.crowd_names();
      std::ranges::copy(may_be_zone ? settings_.zones.names() : std::vector<std::string>(),
                        std::back_inserter(names));
      problems_.add(place, fmt::format("no crowd {}is named \"{}\"{}", may_be_zone ? "or zone " : "", name,
                                       suggestion(name, names)));
    }
    return nullptr;
  }

  void check_formation(const UnitFormation& formation, const std::string& place) {
    constexpr size_t kMostCorners = 1000;
    require(!formation.facing || Vec2(formation.facing.at) != Vec2(0.0F), place + ".facing", "is no direction");
    if (formation.shape == Figure::drawn) {
      require(formation.outline.size() >= 3 && formation.outline.size() <= kMostCorners, place + ".outline",
              "a drawn shape needs from 3 to 1,000 corners");
    }
  }

  void check_order(const Crowd& crowd, const Order& order, const std::string& place) {
    const std::vector<Duty> duties = order.duties();
    if (duties.size() > 1) {
      problems_.add(place, fmt::format("says both {} and {}; give each its own order", dump(duties[0]).dump(),
                                       dump(duties[1]).dump()));
      return;
    }
    const Duty duty = order.duty();
    const bool moves = duty == Duty::march || duty == Duty::charge;
    require(duty != Duty::carry_on || order.formation, place,
            "expected one of hold, march, charge, shoot, rout, rally and formation");
    require(!order.speed || moves, place + ".speed", "only a march or a charge has one");
    require(!(order.volleys || order.lob) || duty == Duty::shoot, place + (order.lob ? ".lob" : ".volleys"),
            "is only for shooting");
    require(!moves || !crowd.fixed, place, "the crowd is `fixed`, so it cannot move");
    require(order.march.size() <= Order::kMostPoints, place + ".march",
            "has more than 1,000 points, which is the limit");
    if (!order.level.empty() && !settings_.levels.has(order.level) && !settings_.links.has(order.level)) {
      problems_.add(place + ".level", fmt::format("no level is named \"{}\"{}", order.level,
                                                  suggestion(order.level, settings_.levels.names())));
    }
    if (order.formation) {
      check_formation(*order.formation, place + ".formation");
    }
    if (order.when) {
      check_trigger(crowd, *order.when, place + ".when");
    }
    if (duty == Duty::charge) {
      check_charge(crowd, order, place + ".charge");
    } else if (order.shoot.is_string()) {
      require(named(order.target(), place + ".shoot", true) != &crowd, place + ".shoot",
              "a unit cannot shoot at itself");
    } else if (duty == Duty::shoot && require(order.shoot.is_array(), place + ".shoot",
                                              "expected the name of a crowd or a zone, or [x, y]")) {
      throng::check(describe(Point(), {"shoot", "", "m", kCoordinates}), order.shoot, place + ".shoot",
                    problems_);
    }
  }

  void check_charge(const Crowd& crowd, const Order& order, const std::string& place) {
    const auto team_of = [](const Crowd& one) { return one.combat.team.empty() ? one.name : one.combat.team; };
    if (const Crowd* target = named(order.charge, place, false)) {
      require(crowd.combat.enabled, place, "the unit has no `combat`, so it cannot fight");
      require(target->combat.enabled, place,
              fmt::format("\"{}\" has no `combat`, so it cannot be fought", target->name));
      require(team_of(*target) != team_of(crowd), place,
              fmt::format("\"{}\" is on the unit's own team", target->name));
    }
  }

  void check_trigger(const Crowd& crowd, const Trigger& when, const std::string& place) {
    const Crowd* watched = when.of.empty() ? &crowd : named(when.of, place + ".of", false);
    require(watched == nullptr || watched->is_unit() || !(when.contact || when.arrived), place + ".of",
            "only a unit reports contact or its arrival");
  }

  const Settings& settings_;
  Problems& problems_;
  std::map<std::string, const Crowd*> crowds_;
};

}  // namespace

void check_units(const Settings& settings, Problems& problems) {
  if (std::ranges::none_of(settings.crowds, &Crowd::is_unit)) {
    return;
  }
  UnitRules rules(settings, problems);
  for (const Crowd& crowd : settings.crowds) {
    if (crowd.is_unit()) {
      rules.check(crowd);
    }
  }
}

void mend_orders(Document& document, const std::vector<std::string>& names_before) {
  const std::vector<std::string> names = document["crowds"].keys();
  // Returns whether the crowd is still there, under whatever name.
  const auto follow = [&](Json& order, const char* pointer) {
    const Json::json_pointer key(pointer);
    const auto was = order.contains(key) && order[key].is_string()
                         ? std::ranges::find(names_before, order[key].get<std::string>())
                         : names_before.end();
    if (was == names_before.end() || std::ranges::count(names, *was) > 0) {
      return true;
    }
    if (names.size() == names_before.size()) {
      order[key] = names[static_cast<size_t>(was - names_before.begin())];
    }
    return names.size() == names_before.size();
  };
  for (size_t crowd = 0; crowd < names.size(); ++crowd) {
    const Json orders = document["crowds"].part(crowd)["orders"].json();
    Json kept = Json::array();
    for (Json order : orders.is_array() ? orders : Json::array()) {
      if (follow(order, "/charge") && follow(order, "/shoot") && follow(order, "/when/of")) {
        kept.push_back(std::move(order));
      }
    }
    if (orders.is_array() && kept != orders) {
      apply_edit(scenario_spec(), document, {"crowds." + names[crowd] + ".orders", kept});
    }
  }
}

}  // namespace throng
