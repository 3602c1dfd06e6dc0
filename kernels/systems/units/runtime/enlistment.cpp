#include "kernels/systems/units/runtime/enlistment.hpp"

namespace throng {

Unit new_unit(const CompiledScene& scene, uint32_t crowd, std::span<const Recruit> members, bool in_ranks) {
  constexpr double kLongAgo = -1e30;
  Unit unit{};
  unit.rallied = kLongAgo;
  unit.order = kNone;
  unit.formation = scene.army->rows[crowd].formation;
  unit.pose = scene.army->starts[crowd];
  if (!in_ranks && !members.empty()) {
    glm::dvec2 sum(0.0);
    std::ranges::for_each(members, [&](const Recruit& member) { sum += glm::dvec2(member.at); });
    unit.pose.centre.at = sum / static_cast<double>(members.size());
  }
  unit.next = unit.pose;
  unit.is_enlisted = true;
  unit.is_formed = scene.scenario.settings().crowds[crowd].starts_formed();
  return unit;
}

void assign_places(const ArmyTables& tables, const Unit& unit, std::span<const Recruit> members, bool in_ranks,
                   std::vector<Soldier>& soldiers) {
  const std::vector<Place>& places = tables.layouts[unit.formation]->places;
  std::ranges::for_each(
      members, [&](const Recruit& member) { soldiers[member.id].post = soldiers[member.id].number = 0; });
  members = members.first(std::min(members.size(), places.size()));
  std::vector<Vec2> offsets;
  for (const Recruit& member : in_ranks ? std::span<const Recruit>() : members) {
    offsets.emplace_back(glm::dot(member.at, unit.pose.heading), cross(unit.pose.heading, member.at));
  }
  const std::vector<uint32_t> order = halving_order(offsets);
  const auto size = static_cast<uint32_t>(places.size());
  for (uint32_t number = 0, placed = 0; number < size; ++number) {
    if (places[number].turn < members.size()) {
      Soldier& soldier = soldiers[members[in_ranks ? placed : order[placed]].id];
      soldier.post = soldier.number = unit.is_reversed ? size - number : number + 1;
      ++placed;
    }
  }
}

}  // namespace throng
