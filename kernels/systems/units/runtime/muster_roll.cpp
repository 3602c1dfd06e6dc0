#include "kernels/systems/units/runtime/muster_roll.hpp"

#include "base/files.hpp"

namespace throng {
namespace {

template <class Record>
uint64_t hash_of_records(const std::vector<Record>& records) {
  return hash_of({reinterpret_cast<const char*>(records.data()), records.size() * sizeof(Record)});
}

/// Finds the unit's order and formation among the tables' again.
void look_up(Unit& unit, const ArmyTables& tables, uint32_t crowd) {
  const std::span orders = tables.orders_of(crowd);
  const auto order = std::ranges::find(orders, unit.order_key, &OrderRow::key);
  const bool is_there = order != orders.end() && order->duty != Duty::carry_on;
  unit.order =
      is_there ? tables.rows[crowd].first_order + static_cast<uint32_t>(order - orders.begin()) : kNone;
  unit.duty = is_there && order->duty == unit.duty ? unit.duty : Duty::hold;
  const auto shaping = std::ranges::find(orders, unit.formation_key, &OrderRow::key);
  unit.formation = shaping != orders.end() && shaping->formation != kNone ? shaping->formation
                                                                          : tables.rows[crowd].formation;
}

bool is_near(Vec2 point) { return glm::length(point) < 1e9F; }
bool is_near(const Spot& spot) { return is_near(spot.at) && is_near(spot.shift); }
bool is_near(const Pose& pose) {
  return is_near(pose.centre) && glm::length(pose.heading) < 1.1F && is_near(Vec2(pose.along, pose.volume));
}

}  // namespace

MusterRoll::MusterRoll(const ArmyTables& tables, const ArmyState& state) : units(state.units) {
  for (uint32_t crowd = 0; crowd < units.size(); ++crowd) {
    const UnitRow& row = tables.rows[crowd];
    units[crowd].order = units[crowd].formation = 0;
    const auto first = state.corners.begin() + int64_t{row.slot} * Unit::kMostCorners;
    corners.insert(corners.end(), first, first + units[crowd].corner_count);
    for (uint32_t order = row.first_order; order < row.first_order + row.order_count; ++order) {
      if (state.orders[order].due != 0) {
        orders.push_back({crowd, tables.orders[order].key, state.orders[order]});
      }
    }
    for (uint32_t slot = 0; slot < row.quiver * row.size && !state.arrows.empty(); ++slot) {
      if (const Arrow& arrow = state.arrows[row.first_arrow + slot]; arrow.state != Arrow::State::none) {
        arrows.push_back({arrow, slot / row.quiver, slot % row.quiver, 0});
      }
    }
  }
}

MusterRoll::MusterRoll(const SnapshotParts& parts)
    : units(parts.get<Unit>("units")),
      corners(parts.get<Corner>("unit_paths")),
      orders(parts.get<GivenOrder>("given_orders")),
      arrows(parts.get<ShotArrow>("arrows")) {}

void MusterRoll::save(SnapshotParts& parts) const {
  parts.put("units", units);
  parts.put("unit_paths", corners);
  parts.put("given_orders", orders);
  parts.put("arrows", arrows);
}

ArmyState MusterRoll::state_for(const ArmyTables& tables, const std::vector<uint32_t>& new_indices) const {
  ArmyState state{
      std::vector<Unit>(tables.rows.size()), std::vector<Corner>(size_t{tables.units} * Unit::kMostCorners),
      std::vector<OrderState>(tables.orders.size()), std::vector<Arrow>(arrows.empty() ? 0 : tables.arrows)};
  const auto unit_now = [&](uint64_t crowd) {
    return new_indices[crowd] != kNone && tables.rows[new_indices[crowd]].size > 0 ? new_indices[crowd] : kNone;
  };
  auto corner = corners.begin();
  for (uint32_t was = 0; was < units.size(); corner += units[was++].corner_count) {
    if (const uint32_t crowd = unit_now(was); crowd != kNone) {
      state.units[crowd] = units[was];
      std::copy_n(corner, units[was].corner_count,
                  &state.corners[size_t{tables.rows[crowd].slot} * Unit::kMostCorners]);
    }
  }
  for (uint32_t crowd = 0; crowd < tables.rows.size(); ++crowd) {
    if (tables.rows[crowd].size > 0) {
      look_up(state.units[crowd], tables, crowd);
    }
  }
  for (const GivenOrder& given : orders) {
    const std::span own =
        unit_now(given.crowd) != kNone ? tables.orders_of(unit_now(given.crowd)) : std::span<const OrderRow>();
    if (const auto found = std::ranges::find(own, given.key, &OrderRow::key); found != own.end()) {
      state.orders[static_cast<size_t>(&*found - tables.orders.data())] = given.state;
    }
  }
  for (const ShotArrow& shot : arrows) {
    const uint32_t crowd = unit_now(shot.arrow.crowd);
    if (crowd != kNone && shot.archer < tables.rows[crowd].size && shot.turn < tables.rows[crowd].quiver) {
      Arrow& arrow =
          state.arrows[tables.rows[crowd].first_arrow + shot.archer * tables.rows[crowd].quiver + shot.turn];
      arrow = shot.arrow;
      arrow.crowd = static_cast<uint16_t>(crowd);
    }
  }
  return state;
}

bool MusterRoll::is_sound(size_t crowds) const {
  size_t corner_count = 0;
  const auto is_sound_unit = [&](const Unit& unit) {
    corner_count += unit.corner_count;
    const std::span flags(reinterpret_cast<const uint8_t*>(&unit.is_enlisted),
                          offsetof(Unit, unused) - offsetof(Unit, is_enlisted));
    return std::ranges::all_of(flags, [](uint8_t flag) { return flag <= 1; }) && unit.corner_count != 1 &&
           unit.corner_count <= Unit::kMostCorners && (unit.corner_count > 0 || !unit.is_in_corridor) &&
           unit.duty < Duty::carry_on && is_near(unit.pose) && is_near(unit.next) && is_near(unit.facing) &&
           is_near(Vec2(unit.speed, unit.end)) && std::isfinite(unit.barred + unit.since + unit.rallied);
  };
  const auto is_sound_arrow = [&](const ShotArrow& shot) {
    return shot.arrow.crowd < crowds && shot.arrow.state <= Arrow::State::spent &&
           is_near(
               Vec2(glm::length(shot.arrow.position), glm::length(shot.arrow.velocity) + shot.arrow.flight));
  };
  return units.size() == crowds && std::ranges::all_of(units, is_sound_unit) &&
         corner_count == corners.size() &&
         std::ranges::all_of(
             corners,
             [](const Corner& corner) { return is_near(corner.spot) && is_near(Vec2(corner.along)); }) &&
         std::ranges::all_of(orders, [&](const GivenOrder& given) { return given.crowd < crowds; }) &&
         std::ranges::all_of(arrows, is_sound_arrow);
}

uint64_t MusterRoll::hash() const {
  return scramble(scramble(scramble(hash_of_records(units)) + hash_of_records(corners)) +
                  hash_of_records(orders)) +
         hash_of_records(arrows);
}

}  // namespace throng
