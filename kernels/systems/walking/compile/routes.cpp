#include "kernels/systems/walking/compile/routes.hpp"

#include "kernels/systems/walking/compile/exits.hpp"
#include "scenario/crowd.hpp"

namespace throng {
namespace {

// What it costs to take a lift, in m of walking.
constexpr float kWaitForLift = 20;
constexpr float kLastResort = 5000;

/// The gap that the widest body needs, in each of a crowd's equal ranges of radius, in m. It is rounded down,
/// so that similar crowds share fields.
std::vector<float> least_gaps(const Distribution& radius) {
  constexpr float kRange = 0.0625F;   // m of radius
  constexpr float kRounding = 0.02F;  // m
  constexpr float kDepth = 0.32F;     // m; nobody is thinner
  const float ranges = bounded(std::ceil((radius.max - radius.min) / kRange), 1, Choice::kMostFamilies);
  std::vector<float> gaps;
  for (int range = 1; range <= static_cast<int>(ranges); ++range) {
    const float width = 2 * glm::mix(radius.min, radius.max, static_cast<float>(range) / ranges);
    gaps.push_back(std::floor(std::max(kSideways * width, kDepth) / kRounding + 0.01F) * kRounding);
  }
  return gaps;
}

}  // namespace

Routes::Routes(const Settings& settings, const std::vector<uint64_t>& zone_hashes,
               std::vector<CrowdRow>& rows) {
  const std::vector<uint32_t> exits = exit_zones(settings);
  const auto first_exit = static_cast<uint32_t>(settings.zones.size());
  std::map<std::tuple<std::vector<uint32_t>, float, bool, float>, uint32_t> known;
  float lift_toll = kFar;  // of the crowd in hand
  const auto add_choice = [&](std::vector<uint32_t> zones, float least_gap, bool is_quickest) {
    std::ranges::sort(zones);
    const auto [entry, is_new] =
        known.emplace(std::tuple(zones, least_gap, is_quickest, lift_toll), goals.size());
    if (is_new) {
      goals.push_back({static_cast<uint32_t>(goal_zones.size()), static_cast<uint32_t>(zones.size()), least_gap,
                       is_quickest, lift_toll});
      goal_zones.insert(goal_zones.end(), zones.begin(), zones.end());
      uint64_t& hash =
          goal_hashes.emplace_back(scramble(2 * uint64_t{bits_of(least_gap)} + (is_quickest ? 1 : 0)));
      hash += lift_toll < kFar ? bits_of(lift_toll) : 0;
      for (const uint32_t zone : zones) {
        const bool is_exit = zone >= first_exit;
        hash = scramble(hash + zone_hashes[is_exit ? exits[zone - first_exit] : zone] + (is_exit ? 1 : 0));
      }
    }
    choices.push_back(entry->second);
  };
  const auto add_leg = [&](const Destination& destination, bool is_exit, const std::vector<float>& gaps) {
    const auto first = static_cast<uint32_t>(choices.size());
    std::vector<uint32_t> zones;
    for (const std::string& name : destination.zones) {
      const auto zone = static_cast<uint32_t>(settings.zones.index_of(name));
      zones.push_back(
          is_exit ? first_exit + static_cast<uint32_t>(std::ranges::find(exits, zone) - exits.begin()) : zone);
    }
    const bool is_quickest =
        destination.choose == GoalChoice::quickest && !zones.empty() && lift_toll > kWaitForLift;
    weighs_queues = weighs_queues || is_quickest;
    if (!zones.empty()) {
      std::ranges::for_each(gaps, [&](float gap) { add_choice(zones, gap, is_quickest); });
    }
    legs.push_back({first, static_cast<uint16_t>(choices.size() - first), is_quickest,
                    direction_of(Vec2(destination.direction.at)), destination.wait});
  };

  for (size_t crowd = 0; crowd < rows.size(); ++crowd) {
    const Walk& walk = settings.crowds[crowd].walk;
    if (!walk.enabled) {
      continue;
    }
    rows[crowd].first_leg = static_cast<uint32_t>(legs.size());
    const std::vector<float> gaps = least_gaps(rows[crowd].radius);
    lift_toll = settings.lifts.empty()
                    ? kFar
                    : std::array{kLastResort, kWaitForLift, kFar}[static_cast<size_t>(walk.lifts)];
    std::ranges::for_each(walk.route, [&](const Destination& stop) { add_leg(stop, false, gaps); });
    if (walk.goal) {
      add_leg(*walk.goal, walk.goal->wait.max == 0, gaps);
    } else if (!walk.route.empty()) {
      legs.back().wait = Distribution::constant(kFar);  // with no goal to leave by, people stay
    }
    rows[crowd].leg_count = static_cast<uint32_t>(legs.size()) - rows[crowd].first_leg;
    std::ranges::for_each(walk.other_goals, [&](const Destination& goal) { add_leg(goal, true, gaps); });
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
