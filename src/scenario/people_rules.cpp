#include "scenario/people_rules.hpp"

#include <fmt/format.h>

#include "params/distributions.hpp"
#include "scenario/crowd.hpp"
#include "scenario/profiles.hpp"

namespace throng {
namespace {

class PeopleRules {
 public:
  PeopleRules(const Settings& settings, Problems& problems) : settings_(settings), problems_(problems) {}

  void check_profiles() {
    for (const auto& [name, profile] : settings_.profiles) {
      if (!profile.like.empty()) {
        check_name(profile.like, built_in_profiles().names(), "built-in profile", "profiles." + name + ".like");
      }
    }
  }

  void check_services() {
    constexpr size_t kMostServers = 1024;
    for (const auto& [name, service] : settings_.services) {
      const std::string place = "services." + name;
      require(!settings_.zones.has(name), place, "a zone has this name too");
      require(!service.servers.empty(), place + ".servers",
              "has no server: list the places where people are served");
      require(service.servers.size() <= kMostServers, place + ".servers",
              fmt::format("has {}; the limit is {}", service.servers.size(), kMostServers));
      require(std::ranges::any_of(service.queue, [&](const Point& point) { return point != service.queue[0]; }),
              place + ".queue", "expected a line of at least two different points, from the queue's head");
      if (!service.level.empty()) {
        check_name(service.level, settings_.levels.names(), "level", place + ".level");
      }
    }
  }

  void check_places() {
    for (const auto& [name, zone] : settings_.zones) {
      require(!zone.one_way || Vec2(zone.one_way.at) != Vec2(0.0F), "zones." + name + ".one_way",
              "expected a direction, such as [1, 0]");
      require(!zone.one_in_one_out || zone.capacity, "zones." + name + ".one_in_one_out", "needs a capacity");
      require(!zone.stage || zone.stage->line.size() == 2, "zones." + name + ".stage", "expected two points");
    }
    for (const auto& [name, door] : settings_.doors) {
      if (door.one_way && door.line.size() == 2) {
        const glm::dvec2 along(door.line[1].at - door.line[0].at);
        const glm::dvec2 way(door.one_way.at);
        require(std::abs(along.x * way.y - along.y * way.x) > 0.1 * glm::length(along) * glm::length(way),
                "doors." + name + ".one_way", "expected a direction that leads through the door, not along it");
      }
    }
  }

  void check_criteria() {
    std::set<float> densities;
    for (const auto& [name, limit] : settings_.criteria) {
      const std::string place = "criteria." + name;
      const std::array kinds = {limit.egress_time.has_value(), limit.density.has_value(),
                                limit.waiting_time.has_value(), limit.queueing_time.has_value()};
      require(std::ranges::count(kinds, true) == 1, place,
              "expected one of egress_time, density, waiting_time and queueing_time");
      require(limit.duration == 0 || limit.density, place + ".duration", "belongs to a density");
      require(limit.share == 1 || !limit.density, place + ".share", "belongs to a time");
      require(limit.service.empty() || (limit.waiting_time && limit.zone.empty()), place + ".service",
              "belongs to a waiting time without a zone");
      require(limit.zone.empty() || limit.density || limit.waiting_time, place + ".zone",
              "belongs to a density or a waiting time");
      if (!limit.zone.empty()) {
        check_name(limit.zone, settings_.zones.names(), "zone", place + ".zone");
      }
      if (!limit.service.empty()) {
        check_name(limit.service, settings_.services.names(), "service", place + ".service");
      }
      require(limit.outside.empty() || limit.density, place + ".outside", "belongs to a density");
      require(limit.staying.empty() || limit.egress_time, place + ".staying", "belongs to an egress time");
      for (const std::string& zone : limit.outside) {
        check_name(zone, settings_.zones.names(), "zone", place + ".outside");
      }
      for (const std::string& crowd : limit.staying) {
        check_name(crowd, settings_.crowd_names(), "crowd", place + ".staying");
        require(std::ranges::none_of(settings_.crowds,
                                     [&](const Crowd& each) { return each.name == crowd && each.walk.goal; }),
                place + ".staying", fmt::format("\"{}\" has a goal, so it does not stay", crowd));
      }
      if (limit.density) {
        densities.insert(*limit.density);
      }
    }
    require(
        densities.size() <= Limit::kMostDensities, "criteria",
        fmt::format("name {} different densities; the limit is {}", densities.size(), Limit::kMostDensities));
  }

  void check_crowd(const Crowd& crowd) {
    const std::string place = "crowds." + crowd.name;
    check_arrivals(crowd.spawn, place + ".spawn");
    require(crowd.walk.enabled || (crowd.mix.empty() && crowd.groups.empty()) || is_only_switched_off(crowd),
            place + (crowd.mix.empty() ? ".groups" : ".mix"), "is for people, and this crowd has no `walk`");
    for (const auto& [name, share] : crowd.mix) {
      check_name(name, profile_names(settings_), "profile", place + ".mix");
    }
    check_sum(crowd.mix, place + ".mix");
    require(crowd.mix.empty() || mix_of(settings_, crowd).size() <= kMostProfiles, place + ".mix",
            fmt::format("has over {} profiles", kMostProfiles));
    check_groups(crowd, place + ".groups");
    if (crowd.walk.enabled) {
      check_walk(crowd.walk, place + ".walk");
    }
  }

 private:
  /// A crowd that has somewhere to go, and whose walking is turned off for now.
  static bool is_only_switched_off(const Crowd& crowd) { return crowd.walk.goal || !crowd.walk.route.empty(); }

  void require(bool holds, const std::string& place, const std::string& cause) {
    if (!holds) {
      problems_.add(place, cause);
    }
  }

  void check_name(const std::string& name, const std::vector<std::string>& known, const char* kind,
                  const std::string& place) {
    if (std::ranges::count(known, name) == 0) {
      problems_.add(place, fmt::format("no {} is named \"{}\"{}", kind, name, suggestion(name, known)));
    }
  }

  /// Thirds may be written as 0.33.
  void check_sum(const Named<float>& shares, const std::string& place) {
    double sum = 0;
    std::ranges::for_each(shares, [&](const auto& share) { sum += share.second; });
    require(shares.empty() || std::abs(sum - 1) < 0.0101, place,
            fmt::format("the shares add up to {:.4g}, and not to 1", sum));
  }

  void check_groups(const Crowd& crowd, const std::string& place) {
    constexpr uint32_t kMostInGroups = 10'000'000;
    for (const auto& [size, share] : crowd.groups) {
      require(group_size_of(size) > 0, place,
              fmt::format("\"{}\" is no size of a group, which is from 1 to {}", size, kLargestGroup));
    }
    check_sum(crowd.groups, place);
    require(
        crowd.groups.empty() || crowd.size() <= kMostInGroups, place,
        fmt::format("a crowd with groups can have {} people, and this has {}", kMostInGroups, crowd.size()));
  }

  void check_arrivals(const Spawn& spawn, const std::string& place) {
    require(!spawn.poisson || spawn.rate, place + ".poisson", "needs a rate");
    if (spawn.schedule.empty()) {
      return;
    }
    require(!spawn.rate && spawn.arrivals.path.empty(), place + ".schedule",
            "takes the place of a rate or arrivals");
    std::vector<glm::dvec2> rows;
    for (const Point& row : spawn.schedule) {
      require(row.dims != 3, place + ".schedule", "expected rows of [time, share]");
      rows.emplace_back(row.at);
    }
    const std::string fault = fault_in_shares(rows);
    require(fault.empty(), place + ".schedule", fault);
  }

  void check_walk(const Walk& walk, const std::string& place) {
    const auto check_goal = [&](const Destination& goal, const std::string& own) {
      require(goal.chance == 1, own + ".chance", "belongs to a stop on the route");
      require(!goal.until, own + ".until", "belongs to a stop on the route");
    };
    check_goal(walk.goal.value_or(Destination()), place + ".goal");
    for (size_t index = 0; index < walk.other_goals.size(); ++index) {
      check_goal(walk.other_goals[index], fmt::format("{}.other_goals.{}", place, index));
    }
    for (size_t index = 0; index < walk.route.size(); ++index) {
      const Destination& stop = walk.route[index];
      const auto services = std::ranges::count_if(
          stop.zones, [&](const std::string& name) { return settings_.services.has(name); });
      const std::string own = fmt::format("{}.route.{}", place, index);
      require(services == 0 || services == std::ssize(stop.zones), own, "names both zones and services");
      require(services == 0 || stop.wait.max == 0, own + ".wait", "a service has its own `time`");
      require(services == 0 || walk.goal || index + 1 < walk.route.size(), own,
              "is a service, so people need a further stop or a goal");
    }
    const std::vector<std::string> exits = walk.goal ? walk.goal->zones : std::vector<std::string>();
    for (const auto& [shares, key] : {std::pair(&walk.knows, ".knows"), {&walk.came_in_by, ".came_in_by"}}) {
      for (const auto& [name, share] : *shares) {
        check_name(name, exits, "zone of the goal", place + key);
      }
    }
    check_sum(walk.came_in_by, place + ".came_in_by");
  }

  const Settings& settings_;
  Problems& problems_;
};

}  // namespace

void check_people(const Settings& settings, const Settings* earlier, Problems& problems) {
  PeopleRules rules(settings, problems);
  rules.check_profiles();
  rules.check_services();
  rules.check_criteria();
  if (earlier == nullptr || !settings.zones.same_as(earlier->zones) ||
      !settings.doors.same_as(earlier->doors)) {
    rules.check_places();
  }
  for (size_t index = 0; index < settings.crowds.size(); ++index) {
    if (earlier == nullptr || !settings.crowds.shares_item(earlier->crowds, index)) {
      rules.check_crowd(settings.crowds[index]);
    }
  }
}

}  // namespace throng
