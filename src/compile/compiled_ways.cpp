// The part of a CompiledScene that says where people go, and when their navigation fields must be made anew.
#include <fmt/format.h>

#include "compile/compiled_scene.hpp"
#include "params/reflect.hpp"

namespace throng {
namespace {

/// A hash of what all ways depend on beside the floor.
uint64_t hash_hindrances(const Settings& settings, const std::vector<uint64_t>& zone_hashes,
                         const std::vector<uint32_t>& shunned, bool weighs_queues) {
  uint64_t hash = 0;
  const auto add = [&](uint64_t value) { hash = scramble(hash + value + 1); };
  for (const auto& [name, door] : settings.doors) {
    for (const Point& end : door.line) {
      add(std::bit_cast<uint64_t>(end.at.x));
      add(std::bit_cast<uint64_t>(end.at.y));
    }
    add(door.open ? 1 : 0);
    add((door.open ? weighs_queues && door.flow_limit : opens_in_the_end(settings, name)) ? 1 : 0);
    if (door.one_way) {
      add(hash_of(dump(door.one_way).dump()));
    }
  }
  for (const auto& [name, lift] : settings.lifts) {
    add(hash_of(fmt::format("{} {} {}", static_cast<int>(lift.mode), lift.speed, lift.discharge)));
  }
  for (size_t index = 0; index < settings.zones.size(); ++index) {
    if (const NamedZone& zone = settings.zones[index].second;
        zone.stairs || zone.speed_factor != 1 || zone.one_way) {
      add(zone_hashes[index]);
    }
  }
  std::ranges::for_each(shunned, [&](uint32_t zone) { add(~zone_hashes[zone]); });
  return hash;
}

/// Of all that the ways depend on.
uint64_t hash_of_ground(NamedZone zone) {
  zone.capacity.reset();
  zone.one_in_one_out = false;
  zone.stage.reset();
  zone.alarm.reset();
  zone.smoke.reset();
  return hash_of(dump(zone).dump());
}

}  // namespace

void CompiledScene::compile_routes(const CompiledScene* earlier) {
  const Settings& settings = scenario.settings();
  zone_hashes.renew(earlier != nullptr ? &earlier->zone_hashes : nullptr, scenario.parts()["zones"], [&] {
    std::vector<uint64_t> hashes;
    for (const auto& [name, zone] : settings.zones) {
      hashes.push_back(hash_of_ground(zone));
    }
    return hashes;
  });
  for (uint32_t zone = 0; zone < settings.zones.size() && uses(feature::kAgenda); ++zone) {
    const std::optional<Smoke>& smoke = settings.zones[zone].second.smoke;
    if (const std::optional<double> from = smoke ? smoke->shunned_from() : std::nullopt) {
      if (const uint64_t step = settings.step_at(*from); step <= invariants.step) {
        shunned.push_back(zone);
      } else {
        ways_hold_until = std::min(ways_hold_until, step);
      }
    }
  }
  routes = Routes(scenario, *zone_hashes, mixes, rows);
  ways = {hash_hindrances(settings, *zone_hashes, shunned, routes.weighs_queues), routes.goal_hashes};
}

}  // namespace throng
