#include "kernels/systems/walking/compile/routes.hpp"

#include <fmt/format.h>

#include "base/problems.hpp"
#include "kernels/systems/agenda/compile/roster.hpp"
#include "kernels/systems/walking/compile/exits.hpp"
#include "params/reflect.hpp"
#include "scenario/crowd.hpp"

namespace throng {
namespace {

// What it costs to take a lift, in m of walking.
constexpr float kWaitForLift = 20;
constexpr float kLastResort = 5000;

/// Whether each person picks one of its zones, which then need fields of their own.
bool is_split(const Settings& settings, const Crowd& crowd, const Destination& destination, bool is_exit) {
  const auto is_desk = [&](const std::string& name) {
    return settings.services.has(name) || (!is_exit && settings.zones(name).capacity);
  };
  const bool has_leanings = crowd.walk.goal && &destination == &*crowd.walk.goal && crowd.walk.has_leanings();
  return destination.zones.size() > 1 &&
         (!crowd.groups.empty() || has_leanings || std::ranges::any_of(destination.zones, is_desk));
}

/// Among the compiled zones, where the exits follow the scenario's own and the services follow those.
std::vector<uint32_t> targets_of(const Settings& settings, const std::vector<uint32_t>& exits,
                                 const Destination& destination, bool is_exit) {
  std::vector<uint32_t> zones;
  for (const std::string& name : destination.zones) {
    size_t zone = settings.zones.index_of(name);
    if (zone == settings.zones.size()) {
      zone += exits.size() + settings.services.index_of(name);
    } else if (is_exit) {
      zone = settings.zones.size() + (std::ranges::find(exits, zone) - exits.begin());
    }
    zones.push_back(static_cast<uint32_t>(zone));
  }
  return zones;
}

}  // namespace

Routes::Routes(const Scenario& scenario, const std::vector<uint64_t>& zone_hashes,
               const std::vector<std::vector<MixPart>>& mixes, std::vector<CrowdRow>& rows) {
  const Settings& settings = scenario.settings();
  const std::vector<uint32_t> exits = exit_zones(settings);
  const auto first_exit = static_cast<uint32_t>(settings.zones.size());
  const auto first_service = static_cast<uint32_t>(first_exit + exits.size());
  const auto hash_of_zone = [&](uint32_t zone) {
    if (zone >= first_service) {
      const Service& service = settings.services[zone - first_service].second;
      return hash_of(dump(service.queue).dump() + service.level);
    }
    return zone >= first_exit ? zone_hashes[exits[zone - first_exit]] + 1 : zone_hashes[zone];
  };
  std::map<std::tuple<std::vector<uint32_t>, BodyClass, bool, float>, uint32_t> known;
  float lift_toll = kFar;  // of the crowd in hand
  const auto add_choice = [&](std::vector<uint32_t> zones, BodyClass body, bool weighs) {
    // The approaches know nothing of steps.
    const bool is_quickest = weighs && body.avoids == 0;
    std::ranges::sort(zones);
    const auto [entry, is_new] = known.emplace(std::tuple(zones, body, is_quickest, lift_toll), goals.size());
    if (is_new) {
      goals.push_back({static_cast<uint32_t>(goal_zones.size()), static_cast<uint32_t>(zones.size()),
                       body.least_gap, is_quickest, lift_toll, body.avoids});
      goal_zones.insert(goal_zones.end(), zones.begin(), zones.end());
      uint64_t& hash =
          goal_hashes.emplace_back(scramble(2 * uint64_t{bits_of(body.least_gap)} + (is_quickest ? 1 : 0)));
      hash += (lift_toll < kFar ? bits_of(lift_toll) : 0) + body.avoids;
      std::ranges::for_each(zones, [&](uint32_t zone) { hash = scramble(hash + hash_of_zone(zone)); });
    }
    choices.push_back(entry->second);
  };
  const auto add_leg = [&](const Crowd& crowd, const Destination& destination, bool is_exit,
                           const std::vector<BodyClass>& bodies) {
    const auto first = static_cast<uint32_t>(choices.size());
    const std::vector<uint32_t> zones = targets_of(settings, exits, destination, is_exit);
    const bool is_quickest = destination.choose == GoalChoice::quickest && !zones.empty() &&
                             zones[0] < first_service && lift_toll > kWaitForLift;
    weighs_queues = weighs_queues || is_quickest;
    std::vector<std::vector<uint32_t>> options(zones.empty() ? 0 : 1, zones);
    if (is_split(settings, crowd, destination, is_exit)) {
      std::ranges::for_each(zones, [&](uint32_t zone) { options.push_back({zone}); });
    }
    if (bodies.size() > Choice::kMostBodies || options.size() * bodies.size() > Choice::kMostFamilies) {
      throw InputError(
          scenario.file().string(), "crowds." + crowd.name,
          fmt::format("its people have {} kinds of body and pick among {} places; the limits are {} kinds, "
                      "and {} for the kinds times one more than the places",
                      bodies.size(), zones.size(), Choice::kMostBodies, Choice::kMostFamilies));
    }
    for (const std::vector<uint32_t>& option : options) {
      std::ranges::for_each(bodies, [&](BodyClass body) { add_choice(option, body, is_quickest); });
    }
    legs.push_back({first, static_cast<uint16_t>(choices.size() - first), static_cast<uint8_t>(bodies.size()),
                    is_quickest, direction_of(Vec2(destination.direction.at)), destination.wait});
  };

  for (size_t crowd = 0; crowd < rows.size(); ++crowd) {
    const Crowd& given = settings.crowds[crowd];
    const Walk& walk = given.walk;
    if (!walk.enabled) {
      continue;
    }
    rows[crowd].first_leg = static_cast<uint32_t>(legs.size());
    const std::vector<BodyClass> bodies = body_classes_of(mixes[crowd], given.radius);
    lift_toll = settings.lifts.empty()
                    ? kFar
                    : std::array{kLastResort, kWaitForLift, kFar}[static_cast<size_t>(walk.lifts)];
    std::ranges::for_each(walk.route, [&](const Destination& stop) { add_leg(given, stop, false, bodies); });
    if (walk.goal) {
      add_leg(given, *walk.goal, walk.goal->wait.max == 0, bodies);
    } else if (!walk.route.empty()) {
      legs.back().wait = Distribution::constant(kFar);  // with no goal to leave by, people stay
    }
    rows[crowd].leg_count = static_cast<uint32_t>(legs.size()) - rows[crowd].first_leg;
    std::ranges::for_each(walk.other_goals,
                          [&](const Destination& goal) { add_leg(given, goal, true, bodies); });
    rows[crowd].other_goals = static_cast<uint32_t>(walk.other_goals.size());
  }
}

uint64_t Routes::hash_for(const CrowdRow& row) const {
  uint64_t hash = row.other_goals;
  for (const Leg& leg : std::span(legs).subspan(row.first_leg, row.leg_count + row.other_goals)) {
    hash = scramble(hash + bits_of(leg.direction.x) + (uint64_t{bits_of(leg.direction.y)} << 32U) + 1);
    for (const uint32_t goal : std::span(choices).subspan(leg.first_choice, leg.choice_count)) {
      hash = scramble(hash + goal_hashes[goal]);
    }
  }
  return hash;
}

}  // namespace throng
