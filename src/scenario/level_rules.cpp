#include "scenario/level_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "scenario/crowd.hpp"

namespace throng {
namespace {

class LevelRules {
 public:
  LevelRules(const Settings& settings, Problems& problems) : settings_(settings), problems_(problems) {}

  void check_levels_and_links() {
    constexpr size_t kMost = 8192;
    if (std::max(settings_.levels.size(), settings_.links.size()) > kMost) {
      problems_.add("levels", fmt::format("there are {} levels and {} links; the limit is {} of each",
                                          settings_.levels.size(), settings_.links.size(), kMost));
      return;
    }
    for (const auto& [name, level] : settings_.levels) {
      const std::string place = "levels." + name + ".plan";
      require(level.plan || settings_.world.plan || settings_.world.min, place,
              "is missing, and so are world.plan and world.min, which could stand in for it");
      require(!level.plan || level.plan->file.path.empty() != level.plan->wkt.empty(), place,
              "expected either a file or wkt");
    }
    std::ranges::for_each(settings_.links, [&](const auto& link) { check_link(link.first, link.second); });
    std::ranges::for_each(settings_.lifts, [&](const auto& lift) { check_lift(lift.first, lift.second); });
  }

  /// What a building or a terrain has no place for.
  void check_world() {
    const World& world = settings_.world;
    const std::string place = settings_.levels.empty() ? "world.terrain" : "levels";
    if (!settings_.levels.empty()) {
      require(std::ranges::count(world.edges, Edge::wall) == std::ssize(world.edges), "world.edges",
              "a scene with levels has wall edges");
    }
    if (world.terrain) {
      const Named<Hill>& hills = world.terrain->hills;
      require(!world.terrain->file.path.empty() || !hills.empty(), "world.terrain.file", "is missing");
      require(world.terrain->file.path.empty() || hills.empty(), "world.terrain.hills",
              "take the place of a file, so give only one of the two");
      require(hills.size() <= TerrainSource::kMostHills, "world.terrain.hills",
              "there are more than 256, which is the limit");
      require(!settings_.links.has(world.terrain->level), "world.terrain.level",
              "is a link, and terrain belongs to a level");
      check_name(world.terrain->level, [] { return "world.terrain.level"; });
    }
    require(settings_.dims() == 2, place, "cannot be in a 3D world; give world.min and max two coordinates");
    require(settings_.strands.empty() && settings_.meshes.empty() && settings_.colliders.empty(), place,
            "cannot be in one scene with strands, meshes or colliders");
    const bool has_charges =
        std::ranges::any_of(settings_.crowds, [](const Crowd& crowd) { return crowd.charge != 0; });
    require(!has_charges && !world.trap && world.gravitational_constant == 0, place,
            "cannot be in one scene with charges, mutual gravity or a trap");
  }

  void check_references(const Settings* earlier) {
    const auto check_all = [&](auto member, const char* section, auto&& level_of, const char* key) {
      for (size_t index = 0; index < (settings_.*member).size() &&
                             (earlier == nullptr || !(settings_.*member).same_as(earlier->*member));
           ++index) {
        const auto& [name, item] = (settings_.*member)[index];
        check_name(std::invoke(level_of, item), [&] { return fmt::format("{}.{}.{}", section, name, key); });
      }
    };
    check_all(&Settings::zones, "zones", &NamedZone::level, "level");
    check_all(&Settings::doors, "doors", &Door::level, "level");
    check_all(&Settings::measures, "measures", &Measure::level, "level");
    check_all(&Settings::recordings, "recordings", &Recording::level, "level");
    check_all(&Settings::beacons, "beacons", &Beacon::on_level, "on_level");

    check_name(settings_.view.level, [] { return "view.level"; });
    const World& world = settings_.world;
    if (earlier == nullptr || !world.obstacles.same_as(earlier->world.obstacles) ||
        !world.walls.same_as(earlier->world.walls)) {
      for (size_t index = 0; index < world.obstacles.size(); ++index) {
        check_name(world.obstacles[index].level,
                   [&] { return fmt::format("world.obstacles.{}.level", index); });
      }
      for (size_t index = 0; index < world.walls.size(); ++index) {
        check_name(world.walls[index].level, [&] { return fmt::format("world.walls.{}.level", index); });
      }
    }
    for (size_t index = 0; index < settings_.crowds.size(); ++index) {
      if (earlier == nullptr || !settings_.crowds.shares_item(earlier->crowds, index)) {
        check_spawn(settings_.crowds[index]);
      }
    }
  }

 private:
  void require(bool holds, const std::string& place, const char* cause) {
    if (!holds) {
      problems_.add(place, cause);
    }
  }

  template <class Place>
  void check_name(const std::string& level, Place&& place) {
    if (!level.empty() && !settings_.levels.has(level) && !settings_.links.has(level)) {
      std::vector<std::string> names = settings_.levels.names();
      std::ranges::copy(settings_.links.names(), std::back_inserter(names));
      problems_.add(place(),
                    fmt::format("no level or link is named \"{}\"{}", level, suggestion(level, names)));
    }
  }

  void check_spawn(const Crowd& crowd) {
    const Spawn& spawn = crowd.spawn;
    const auto place = [&] { return "crowds." + crowd.name + ".spawn.level"; };
    check_name(spawn.level, place);
    if (!spawn.level.empty()) {
      require(spawn.zone.empty() && spawn.zones.empty(), place(), "a zone brings its own level");
    }
    const auto is_its_seating = [&](const auto& link) {
      return link.second.kind == LinkKind::seating && (spawn.level.empty() || spawn.level == link.first);
    };
    if (spawn.formation == Formation::seats && std::ranges::none_of(settings_.links, is_its_seating)) {
      problems_.add(place(), spawn.level.empty() ? "there are no seats, since no link is of the kind `seating`"
                                                 : "has no seats: it is no link of the kind `seating`");
    }
  }

  void check_line(const std::vector<Point>& line, const std::string& place) {
    constexpr double kLeast = 1e-9;  // lines may be in degrees
    require(line.size() == 2 && glm::length(glm::dvec2(line[0].at - line[1].at)) > kLeast, place,
            "expected two different points");
  }

  void check_link(const std::string& name, const LevelLink& link) {
    const std::string place = "links." + name;
    const bool is_seating = link.kind == LinkKind::seating;
    require(!settings_.levels.has(name), place, "a level has this name too");
    for (const auto& [end, key] : {std::pair(&link.from, ".from"), {&link.to, ".to"}}) {
      check_line(end->line, place + key + ".line");
      if (end->level.empty()) {
        require(is_seating && end->elevation, place + key + ".level",
                is_seating ? "is missing; a closed end needs an elevation" : "is missing");
      } else if (!settings_.levels.has(end->level)) {
        problems_.add(place + key + ".level", fmt::format("no level is named \"{}\"{}", end->level,
                                                          suggestion(end->level, settings_.levels.names())));
      } else {
        require(!end->elevation, place + key + ".elevation", "its level gives the elevation");
      }
    }
    require(link.from.level != link.to.level || (link.from.level.empty() && !is_seating), place,
            link.from.level.empty() ? "joins nothing: both of its ends are closed"
                                    : "must join two different levels");
    for (size_t index = 0; index < link.via.size(); ++index) {
      check_line(link.via[index].line, fmt::format("{}.via.{}", place, index));
    }
    require(link.via.empty() || !is_seating, place + ".via", "seating is straight; make a link of each stand");
    require(!is_seating || link.seats.clearway < link.seats.row_depth - 0.099, place + ".seats.clearway",
            "must be at least 0.1 m less than the row's depth");
  }

  void check_lift(const std::string& name, const Lift& lift) {
    const std::string place = "lifts." + name;
    require(!settings_.levels.has(name) && !settings_.links.has(name), place,
            "a level or a link has this name too");
    check_line(lift.front, place + ".front");
    check_line(lift.back, place + ".back");
    require(lift.stops.size() >= 2, place + ".stops", "expected at least two levels");
    for (const std::string& stop : lift.stops) {
      if (!settings_.levels.has(stop)) {
        problems_.add(place + ".stops", fmt::format("no level is named \"{}\"{}", stop,
                                                    suggestion(stop, settings_.levels.names())));
      }
    }
    for (const auto& [stop, key] : {std::pair(&lift.start, ".start"), {&lift.discharge, ".discharge"}}) {
      require(stop->empty() || std::ranges::count(lift.stops, *stop) > 0, place + key, "is none of its stops");
    }
  }

  const Settings& settings_;
  Problems& problems_;
};

}  // namespace

void check_levels(const Settings& settings, const Settings* earlier, Problems& problems) {
  LevelRules rules(settings, problems);
  if (earlier == nullptr) {
    rules.check_levels_and_links();
  }
  if (!settings.levels.empty() || settings.world.terrain) {
    rules.check_world();
  }
  rules.check_references(earlier);
}

}  // namespace throng
