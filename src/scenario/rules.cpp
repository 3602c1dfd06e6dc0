// The rules that join several of a scenario's values.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "base/problems.hpp"
#include "kernels/systems/measures/measures.hpp"
#include "scenario/crowd.hpp"
#include "scenario/decor.hpp"
#include "scenario/level_rules.hpp"
#include "scenario/order_rules.hpp"
#include "scenario/people_rules.hpp"
#include "scenario/settings.hpp"
#include "scenario/standing_rules.hpp"

namespace throng {
namespace {

/// Whether all is the same that the rules of a list's items refer to, beside the item itself.
bool has_same_frame(const Settings& a, const Settings& b) {
  return a.world.min.dims == b.world.min.dims && a.world.plan.has_value() == b.world.plan.has_value() &&
         (a.zones.same_as(b.zones) || a.zones.names() == b.zones.names()) && a.levels.same_as(b.levels) &&
         a.links.same_as(b.links) && a.lifts.same_as(b.lifts) && a.profiles.same_as(b.profiles) &&
         a.services.names() == b.services.names();
}

class Rules {
 public:
  Rules(const Settings& settings, const Settings* earlier, Problems& problems)
      : settings_(settings),
        earlier_(earlier != nullptr && has_same_frame(settings, *earlier) ? earlier : nullptr),
        problems_(problems) {}

  void check() {
    const bool has_new_names = earlier_ == nullptr || !std::ranges::equal(settings_.crowds, earlier_->crowds,
                                                                          {}, &Crowd::name, &Crowd::name);
    check_world();
    check_levels(settings_, earlier_, problems_);
    check_crowds(has_new_names);
    check_people(settings_, earlier_, problems_);
    check_view(settings_, problems_);
    if (settings_.anyone_stands()) {
      check_standing(settings_, problems_);
    }
    if (has_changed(&Settings::crowds)) {
      check_units(settings_, problems_);
    }
    if (has_new_names || has_changed(&Settings::pairs)) {
      check_pairs();
    }
    if (has_changed(&Settings::zones, &Settings::recordings, &Settings::doors, &Settings::measures)) {
      check_places();
    }
    if (has_new_names ||
        has_changed(&Settings::strands, &Settings::meshes, &Settings::colliders, &Settings::beacons)) {
      check_bodies();
    }
    if (has_changed(&Settings::events)) {
      check_events();
    }
  }

 private:
  template <class... Lists>
  [[nodiscard]] bool has_changed(Lists Settings::*... lists) const {
    return earlier_ == nullptr || !((settings_.*lists).same_as(earlier_->*lists) && ...);
  }

  void check_crowds(bool has_new_names) {
    require(settings_.crowds.size() <= Tag::kMaxCrowds, "crowds", "there are {}; the limit is {}",
            settings_.crowds.size(), Tag::kMaxCrowds);
    std::set<std::string> names;
    for (size_t index = 0; index < settings_.crowds.size(); ++index) {
      const Crowd& crowd = settings_.crowds[index];
      if (has_new_names) {
        require(names.insert(crowd.name).second, "crowds." + crowd.name + ".name", "two crowds have this name");
      }
      if (earlier_ == nullptr || !settings_.crowds.shares_item(earlier_->crowds, index)) {
        check_crowd(crowd, "crowds." + crowd.name);
      }
    }
  }

  void check_pairs() {
    const std::vector<std::string> crowds = settings_.crowd_names();
    const std::set<std::string> names(crowds.begin(), crowds.end());
    for (size_t index = 0; index < settings_.pairs.size(); ++index) {
      const std::string place = fmt::format("pairs.{}.between", index);
      require(settings_.pairs[index].between.size() == 2, place, "expected the names of two crowds");
      for (const std::string& name : settings_.pairs[index].between) {
        if (!names.contains(name)) {
          problems_.add(place, fmt::format("no crowd is named \"{}\"{}", name, suggestion(name, crowds)));
        }
      }
    }
  }

  void check_events() {
    for (size_t index = 0; index < settings_.events.size(); ++index) {
      const Event& event = settings_.events[index];
      require(event.at && !event.set.empty() && !event.to.is_discarded(), fmt::format("events.{}", index),
              R"(an event needs "at", "set" and "to")");
    }
  }

  template <class... Arguments>
  bool require(bool holds, const std::string& place, fmt::format_string<Arguments...> cause,
               Arguments&&... arguments) {
    if (!holds) {
      problems_.add(place, fmt::format(cause, std::forward<Arguments>(arguments)...));
    }
    return holds;
  }

  [[nodiscard]] bool has_plans() const { return settings_.world.plan || !settings_.levels.empty(); }

  void check_dims(const Point& point, const std::string& place) {
    if (settings_.world.min || has_plans()) {
      require(!point || point.dims == settings_.dims(), place, "has {} coordinates in a {}D world", point.dims,
              settings_.dims());
    }
  }

  void check_order(const Point& low, const Point& high, const std::string& place, bool may_be_flat) {
    for (int axis = 0; axis < std::min(low.dims, high.dims); ++axis) {
      require(low.at[axis] < high.at[axis] || (may_be_flat && low.at[axis] == high.at[axis]), place,
              "along {}, min {} is not below max {}", "xyz"[axis], low.at[axis], high.at[axis]);
    }
  }

  void check_line(const std::vector<Point>& line, const std::string& place) {
    require(line.size() == 2 && Vec2(line[0].at - line[1].at) != Vec2(0.0F), place,
            "expected two different points");
  }

  void check_zone_name(const std::string& name, const std::string& place) {
    if (!settings_.zones.has(name)) {
      problems_.add(place,
                    fmt::format("no zone is named \"{}\"{}", name, suggestion(name, settings_.zones.names())));
    }
  }

  void check_shape(const Shape& shape, const std::string& place, bool may_be_flat = false) {
    require(shape.kinds() == 1, place, "expected one of box, circle, polygon and layer");
    if (!shape.box.empty() && require(shape.box.size() == 2, place + ".box", "expected two corners")) {
      check_order(shape.box[0], shape.box[1], place + ".box", may_be_flat);
    }
    require(!shape.circle || (shape.circle->center && (shape.circle->radius > 0 || may_be_flat)),
            place + ".circle", "needs a center and a radius above 0");
    require(shape.polygon.empty() || shape.polygon.size() >= 3, place + ".polygon",
            "needs at least three corners");
    require(shape.layer.empty() || has_plans(), place + ".layer",
            "there is no world.plan to take a layer from");
  }

  void check_box(const std::vector<Point>& box, const std::string& place) {
    if (!box.empty() && require(box.size() == 2, place, "expected two corners")) {
      check_order(box[0], box[1], place, true);
    }
  }

  /// In a 2D world these may have a height.
  void check_position(const Point& point, const std::string& place, bool required) {
    if (require(point || !required, place, "is missing") && settings_.dims() == 3) {
      check_dims(point, place);
    }
  }

  void check_pin(const Constraint& pin, const std::string& place, bool on_strand) {
    const std::vector<std::string> words = {"first", "last", "all", "border", "corners"};
    if (pin.vertex.is_string() && std::ranges::count(words, pin.vertex.get<std::string>()) == 0) {
      problems_.add(place, fmt::format("{} names no vertex{}", excerpt(pin.vertex),
                                       suggestion(pin.vertex.get<std::string>(), words)));
    }
    const bool is_index =
        pin.vertex.is_number() && pin.vertex >= 0 && std::fmod(pin.vertex.get<double>(), 1) == 0;
    require(pin.box.empty() ? is_index || pin.vertex.is_string() : pin.vertex.is_null(), place,
            "expected either a vertex (an index, or one of {}) or a box", fmt::join(words, ", "));
    check_box(pin.box, place + ".box");
    check_position(pin.to, place + ".to", false);
    check_position(pin.velocity, place + ".velocity", false);
    require(!pin.slide || (on_strand && is_index && !pin.velocity), place + ".slide",
            "only a strand slides, at one vertex's index and with no velocity");
  }

  void check_body(const SoftBody& body, const std::string& place, bool is_strand,
                  std::set<std::string>& names) {
    require(names.insert(body.name).second, place + ".name", "another crowd, strand or mesh has this name");
    check_position(body.velocity, place + ".velocity", false);
    for (size_t index = 0; index < body.pins.size(); ++index) {
      check_pin(body.pins[index], fmt::format("{}.pins.{}", place, index), is_strand);
    }
  }

  void check_rigid(const Mesh& mesh, const std::string& place) {
    require(settings_.dims() == 3, place + ".rigid", "needs a 3D world");
    require(mesh.pins.empty(), place + ".pins", "a rigid body takes no pins; `rigid.fixed` holds it still");
    require(!mesh.rigid.spin || mesh.rigid.spin.dims == 3, place + ".rigid.spin", "needs three coordinates");
  }

  void check_bodies() {
    constexpr uint64_t kMostVertices = 20'000'000;
    const std::vector<std::string> crowds = settings_.crowd_names();
    std::set<std::string> names(crowds.begin(), crowds.end());
    uint64_t vertices = 0;
    for (const Strand& strand : settings_.strands) {
      const std::string place = "strands." + strand.name;
      check_body(strand, place, true, names);
      check_position(strand.from, place + ".from", true);
      check_position(strand.to, place + ".to", true);
      std::ranges::for_each(strand.via,
                            [&](const Point& point) { check_position(point, place + ".via", true); });
      vertices += strand.segments + 1;
    }
    for (const Mesh& mesh : settings_.meshes) {
      const std::string place = "meshes." + mesh.name;
      check_body(mesh, place, false, names);
      require((mesh.file.path.empty() ? 0 : 1) + (mesh.sheet ? 1 : 0) + (mesh.size ? 1 : 0) == 1, place,
              "expected either a file or a sheet, or the size of a box");
      require(!mesh.size || (mesh.size.dims == 3 && glm::all(glm::greaterThan(mesh.size.at, glm::dvec3(0.0)))),
              place + ".size", "expected three lengths above 0");
      if (mesh.rigid.enabled) {
        check_rigid(mesh, place);
      }
      require(!mesh.sheet || mesh.sheet->corners.size() == 3, place + ".sheet.corners",
              "expected three corners");
      check_position(mesh.position, place + ".position", false);
      for (const auto& [name, part] : mesh.parts) {
        check_box(part.box, fmt::format("{}.parts.{}.box", place, name));
        require(!mesh.file.path.empty() || !part.box.empty(), fmt::format("{}.parts.{}.box", place, name),
                "is missing; a {} has no groups", mesh.sheet ? "sheet" : "box");
      }
      vertices += mesh.sheet ? uint64_t{mesh.sheet->columns} * mesh.sheet->rows : 0;
    }
    require(vertices <= kMostVertices, "meshes", "sheets and strands have {} vertices; the limit is {}",
            vertices, kMostVertices);
    for (const auto& [name, collider] : settings_.colliders) {
      check_position(collider.position, "colliders." + name + ".position", true);
    }
    constexpr size_t kMostBeacons = 1024;
    require(settings_.beacons.size() <= kMostBeacons, "beacons", "there are {}; the limit is {}",
            settings_.beacons.size(), kMostBeacons);
    for (const auto& [name, beacon] : settings_.beacons) {
      check_position(beacon.position, "beacons." + name + ".position", true);
    }
  }

  void check_world() {
    const World& world = settings_.world;
    if (world.min || world.max || !has_plans()) {
      require(world.min.dims > 0, "world.min", "is missing; a world needs min and max, or a plan");
      require(world.max.dims > 0, "world.max", "is missing; a world needs min and max, or a plan");
      check_dims(world.max, "world.max");
      check_order(world.min, world.max, "world.min", false);
    }
    check_dims(world.gravity, "world.gravity");
    check_dims(world.electric_field, "world.electric_field");
    check_dims(world.trap ? world.trap->center : Point(), "world.trap.center");
    require(world.magnetic_field.dims == 3, "world.magnetic_field",
            "needs three coordinates; across a 2D world it is [0, 0, B]");
    require(world.edges.size() == 1 || std::ssize(world.edges) == settings_.dims(), "world.edges",
            "expected one kind, or one for each of the {} axes", settings_.dims());
    require(!world.plan || world.plan->file.path.empty() != world.plan->wkt.empty(), "world.plan",
            "expected either a file or wkt");
    if (earlier_ != nullptr && world.obstacles.same_as(earlier_->world.obstacles) &&
        world.walls.same_as(earlier_->world.walls)) {
      return;
    }
    for (size_t index = 0; index < world.obstacles.size(); ++index) {
      check_shape(world.obstacles[index], fmt::format("world.obstacles.{}", index));
    }
    for (size_t index = 0; index < world.walls.size(); ++index) {
      require(world.walls[index].points.size() >= 2, fmt::format("world.walls.{}", index),
              "needs at least two points");
    }
  }

  void check_places() {
    for (const auto& [name, zone] : settings_.zones) {
      check_shape(zone, "zones." + name);
      require(!zone.stairs || Vec2(zone.stairs->up.at) != Vec2(0.0F), "zones." + name + ".stairs.up",
              "stairs need the direction in which they rise");
    }
    for (const auto& [name, recording] : settings_.recordings) {
      require(!recording.file.path.empty() && settings_.dims() == 2, "recordings." + name,
              "needs a file, and a 2D world");
    }
    for (const auto& [name, door] : settings_.doors) {
      check_line(door.line, "doors." + name + ".line");
    }
    size_t lines = 0;
    for (const auto& [name, measure] : settings_.measures) {
      const std::string place = "measures." + name;
      if (!require(measure.kinds() + (measure.line.empty() ? 0 : 1) + (measure.pattern.empty() ? 0 : 1) == 1,
                   place, "expected one of line, box, circle, polygon, layer and pattern")) {
        continue;
      }
      if (!measure.pattern.empty()) {
        require(measure.pattern.size() <= PatternProgress::kLongestPattern, place + ".pattern",
                "has {} zones; the limit is {}", measure.pattern.size(), PatternProgress::kLongestPattern);
        std::ranges::for_each(measure.pattern,
                              [&](const std::string& zone) { check_zone_name(zone, place + ".pattern"); });
        continue;
      }
      if (measure.line.empty()) {
        check_shape(measure, place);
      } else {
        check_line(measure.line, place + ".line");
      }
      lines += measure.line.empty() ? 0 : 1;
      require(measure.during.empty() ||
                  (settings_.measures.has(measure.during) && !settings_.measures(measure.during).line.empty()),
              place + ".during", "no measuring line is named \"{}\"", measure.during);
    }
    require(lines <= Crossings::kMostLines, "measures", "there are {} lines; the limit is {}", lines,
            Crossings::kMostLines);
  }

  /// People's places may leave out the height in a 3D world.
  void check_spawn(const Spawn& spawn, const std::string& place, bool walks) {
    const auto check_dims = [&](const Point& point, const std::string& where) {
      if (!walks || point.dims != 2) {
        this->check_dims(point, where);
      }
    };
    const int kinds = spawn.kinds() + (spawn.zone.empty() ? 0 : 1) + (spawn.zones.empty() ? 0 : 1) +
                      (spawn.points.empty() ? 0 : 1) + (spawn.arrivals.path.empty() ? 0 : 1);
    if (require(kinds <= 1, place,
                "expected only one of box, circle, polygon, layer, zone, zones, points and arrivals") &&
        spawn.kinds() == 1) {
      check_shape(spawn, place, true);
    }
    if (!spawn.zone.empty()) {
      check_zone_name(spawn.zone, place + ".zone");
    }
    std::ranges::for_each(spawn.zones,
                          [&](const std::string& zone) { check_zone_name(zone, place + ".zones"); });
    require(spawn.formation != Formation::seats || (kinds == 0 && !spawn.flows()), place + ".formation",
            "seats take no shape, zone, points or rate beside them");
    if (spawn.orbits()) {
      require(spawn.circle && spawn.circle->radius > 0 && !spawn.flows(), place + ".formation",
              "a cluster or a disc needs a `circle`, and appears all at once");
      require(spawn.formation == Formation::disc || settings_.dims() == 3, place + ".formation",
              "a cluster needs a 3D world");
      require(!spawn.axis || (spawn.axis.dims == 3 && glm::length(spawn.axis.at) > 0 &&
                              (settings_.dims() == 3 || glm::dvec2(spawn.axis.at) == glm::dvec2(0.0))),
              place + ".axis", "expected a direction with three coordinates, which in a 2D world is along z");
    }
    for (size_t index = 0; index < spawn.points.size(); ++index) {
      if (spawn.points[index].dims != settings_.dims()) {
        check_dims(spawn.points[index], fmt::format("{}.points.{}", place, index));
      }
    }
    for (size_t index = 0; index < spawn.box.size(); ++index) {
      check_dims(spawn.box[index], fmt::format("{}.box.{}", place, index));
    }
    check_dims(spawn.circle ? spawn.circle->center : Point(), place + ".circle.center");
    check_dims(spawn.velocity, place + ".velocity");
    require(!spawn.rate || spawn.arrivals.path.empty(), place + ".rate", "arrivals bring their own times");
    require(spawn.start == 0 || spawn.over_time(), place + ".start",
            "needs a rate, a schedule or arrivals; to add a whole crowd later, set its count by an event");
  }

  void check_destination(const Destination& destination, const std::string& place, bool is_goal) {
    const bool heads_off = Vec2(destination.direction.at) != Vec2(0.0F);
    require(destination.zones.empty() == heads_off, place, "expected either zones or a direction");
    require(is_goal || !heads_off, place + ".direction", "only the goal can be a direction");
    require(destination.zones.size() <= Leg::kMostZones, place, "has {} zones; the limit is {}",
            destination.zones.size(), Leg::kMostZones);
    for (const std::string& zone : destination.zones) {
      if (settings_.services.has(zone)) {
        require(!is_goal, place, "\"{}\" is a service, which can be a stop on the route but no goal", zone);
      } else if (is_goal || settings_.services.empty()) {
        check_zone_name(zone, place);
      } else if (!settings_.zones.has(zone)) {
        std::vector<std::string> names = settings_.zones.names();
        std::ranges::copy(settings_.services.names(), std::back_inserter(names));
        problems_.add(place,
                      fmt::format("no zone or service is named \"{}\"{}", zone, suggestion(zone, names)));
      }
    }
  }

  void check_own(const OwnValues& values, const std::string& place) {
    if (!values.is_enabled) {
      return;
    }
    const BehaviourCode& code = values.behaviour->code();
    require(settings_.dims() == 2 ? code.works_in_2d : code.works_in_3d, place,
            "the law in {} is not written for a {}D world", values.behaviour->file(), settings_.dims());
    const Needs needs = values.needs();
    require(!code.meets_neighbours || needs.range > 0, place,
            "the law in {} meets its neighbours, so its needs() must give a range above 0",
            values.behaviour->file());
    const auto is_sound = [](float need) { return need >= 0 && need < kFar; };
    require(is_sound(needs.range) && is_sound(needs.speed) && is_sound(needs.rate), place,
            "needs() in {} gives a range of {} m, a speed of {} m/s and a rate of {} /s",
            values.behaviour->file(), needs.range, needs.speed, needs.rate);
  }

  void check_crowd(const Crowd& crowd, const std::string& place) {
    const Spawn& spawn = crowd.spawn;
    check_spawn(spawn, place + ".spawn", crowd.walk.enabled);
    require(crowd.count || !spawn.arrivals.path.empty() || spawn.formation == Formation::seats,
            place + ".count", "is missing");
    require(
        spawn.points.empty() || spawn.flows() || crowd.starts_formed() || crowd.size() <= spawn.points.size(),
        place + ".count", "is {}, but only {} points are listed", crowd.size(), spawn.points.size());
    for (const OwnValues& values : crowd.own) {
      check_own(values, joined(place, values.behaviour->name()));
    }
    if (!crowd.walk.enabled) {
      return;
    }
    require(crowd.walk.route.size() < Leg::kMost, place + ".walk.route", "has {} waypoints; the limit is {}",
            crowd.walk.route.size(), Leg::kMost - 1);
    const size_t legs = crowd.walk.route.size() + crowd.walk.other_goals.size();
    require(crowd.walk.other_goals.empty() || legs < Leg::kMost, place + ".walk.other_goals",
            "makes {} waypoints and other goals; the limit is {}", legs, Leg::kMost - 1);
    for (size_t index = 0; index < crowd.walk.other_goals.size(); ++index) {
      const std::string own = fmt::format("{}.walk.other_goals.{}", place, index);
      check_destination(crowd.walk.other_goals[index], own, true);
      require(crowd.walk.other_goals[index].wait.max == 0, own + ".wait",
              "people leave by these goals at once");
    }
    if (crowd.walk.goal) {
      check_destination(*crowd.walk.goal, place + ".walk.goal", true);
    }
    for (size_t index = 0; index < crowd.walk.route.size(); ++index) {
      check_destination(crowd.walk.route[index], fmt::format("{}.walk.route.{}", place, index), false);
    }
  }

  const Settings& settings_;
  const Settings* earlier_;  ///< null if everything must be checked
  Problems& problems_;
};

}  // namespace

void check_rules(const Settings& settings, Problems& problems, const Settings* earlier) {
  Rules(settings, earlier, problems).check();
}

}  // namespace throng
