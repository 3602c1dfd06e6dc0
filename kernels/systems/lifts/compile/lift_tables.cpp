#include "kernels/systems/lifts/compile/lift_tables.hpp"

#include <algorithm>
#include <numeric>

namespace throng {

LiftLists::LiftLists(const Scenario& scenario, const Places& places, glm::dvec3 origin) {
  const Settings& settings = scenario.settings();
  if (settings.lifts.empty()) {
    return;
  }
  const Building& building = *scenario.building();
  for (const auto& [name, lift] : settings.lifts) {
    const std::span<const DeckPlan> own = building.decks_of(name);
    const auto level_of = [&](const DeckPlan& car) { return building.portals[car.portals.front()].decks[0]; };
    const auto stop_at = [&](const std::string& level) {
      const auto is_there = [&](const DeckPlan& car) { return building.decks[level_of(car)].name == level; };
      return level.empty() ? 0 : static_cast<uint32_t>(std::ranges::find_if(own, is_there) - own.begin());
    };
    const auto index = static_cast<uint32_t>(rows.size());
    rows.push_back(
        {.first_stop = static_cast<uint32_t>(stops.size()),
         .stop_count = static_cast<uint32_t>(own.size()),
         .only_to = lift.mode == LiftMode::evacuation ? stop_at(lift.discharge) : kNone,
         .capacity = lift.mode == LiftMode::off ? 0 : capacity_of(lift, *own.front().flight),
         .turnstile = static_cast<uint32_t>(places.turnstiles.size() - settings.lifts.size() + index),
         .depth = static_cast<float>(own.front().flight->length()),
         .area = static_cast<float>(own.front().flight->area()),
         .speed = lift.speed,
         .acceleration = lift.acceleration,
         .door_time = lift.door_time,
         .transfer_time = lift.transfer_time});
    const uint32_t start = stop_at(lift.start);
    cars.push_back(
        {CarPhase::shut, start, start, 0, 0, 0, 0, 0, 0, 0, static_cast<float>(own[start].elevation)});
    for (const DeckPlan& car : own) {
      const Nosing& door = building.portals[car.portals.front()].line;
      const glm::dvec2 shift = building.decks[level_of(car)].shift;
      stops.push_back(
          {.door = {door.left + shift - glm::dvec2(origin), door.right + shift - glm::dvec2(origin)},
           .shift = car.shift - shift,
           .height = static_cast<float>(car.elevation),
           .lift = index,
           .level = level_of(car),
           .deck = static_cast<uint32_t>(&car - building.decks.data())});
    }
  }
  by_level.resize(stops.size());
  std::iota(by_level.begin(), by_level.end(), 0);
  std::ranges::stable_sort(by_level, {}, [&](uint32_t stop) { return stops[stop].level; });
  starts.resize(building.decks.size() + 1);
  std::ranges::for_each(stops, [&](const LiftStop& stop) { ++starts[stop.level]; });
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
}

}  // namespace throng
