#include "compile/spawn/occupants.hpp"

#include <algorithm>

namespace throng {
namespace {

Bounds bounds_of(const Occupant& occupant) {
  Bounds bounds;
  bounds.include(occupant.position, std::max(occupant.radius, occupant.spacing));
  return bounds;
}

/// By z, y and x, so that a row of cells is one run.
std::array<int, 3> cell_holding(Vec3 point, float size) {
  return {floor_of(point.z / size), floor_of(point.y / size), floor_of(point.x / size)};
}

}  // namespace

void Occupants::add(std::vector<Occupant> batch) {
  Bounds all;
  for (const Occupant& occupant : batch) {
    all.include(occupant.position, std::max(occupant.radius, occupant.spacing));
  }
  batches_.emplace_back(all, std::move(batch));
}

std::vector<Occupant> Occupants::within(const Bounds& bounds) const {
  std::vector<Occupant> found;
  for (const auto& [all, batch] : batches_) {
    if (all.meets(bounds)) {
      std::ranges::copy_if(batch, std::back_inserter(found),
                           [&](const Occupant& one) { return bounds_of(one).meets(bounds); });
    }
  }
  return found;
}

/// Bodies may start pressed to 0.8 of their touching distance, as on a lattice. Each particle of a fluid owns a
/// cube.
float TakenRoom::reach_of(const Occupant& other) const {
  if (newcomer_.radius > 0 && other.radius > 0) {
    return 0.8F * (newcomer_.radius + other.radius);
  }
  // A liquid lies half a spacing from a solid, as it does from a wall.
  if ((newcomer_.radius > 0) != (other.radius > 0) && (newcomer_.spacing > 0) != (other.spacing > 0) &&
      (newcomer_.radius > 0) != (newcomer_.spacing > 0)) {
    return newcomer_.radius + other.radius + 0.35F * (newcomer_.spacing + other.spacing);
  }
  const bool both_fluid = newcomer_.spacing > 0 && other.spacing > 0;
  return both_fluid ? std::max(0.45F * (newcomer_.spacing + other.spacing), 0.5F * other.spacing) : 0;
}

TakenRoom::TakenRoom(const std::vector<Occupant>& occupants, Occupant newcomer) : newcomer_(newcomer) {
  for (const Occupant& occupant : occupants) {
    if (const float reach = reach_of(occupant); reach > 0) {
      const float size = std::exp2(std::ceil(std::log2(reach)));
      levels_[size].bounds.include(occupant.position, reach);
      levels_[size].members.emplace_back(cell_holding(occupant.position, size), occupant);
    }
  }
  for (auto& [size, level] : levels_) {
    std::ranges::sort(level.members, {}, &std::pair<Cell, Occupant>::first);
  }
}

bool TakenRoom::holds(Vec3 point) const {
  for (const auto& [size, level] : levels_) {
    const Cell centre = cell_holding(point, size);
    for (int row = 0; row < 9 && level.bounds.meets({point, point}); ++row) {
      const Cell first = {centre[0] + row / 3 - 1, centre[1] + row % 3 - 1, centre[2] - 1};
      const Cell last = {first[0], first[1], centre[2] + 1};
      for (auto member = std::ranges::lower_bound(level.members, first, {}, &std::pair<Cell, Occupant>::first);
           member != level.members.end() && member->first <= last; ++member) {
        const Vec3 offset = glm::abs(member->second.position - point);
        const bool touch = newcomer_.radius > 0 && member->second.radius > 0;
        if ((touch ? glm::length(offset) : std::max({offset.x, offset.y, offset.z})) <
            reach_of(member->second)) {
          return true;
        }
      }
    }
  }
  return false;
}

}  // namespace throng
