// Copies one quantity of all living particles into an array, in the order of their ids.
#pragma once

#include "kernels/step/observe.hpp"
#include "kernels/step/quantity.hpp"
#include "kernels/systems/beacons/law.hpp"

namespace throng {

/// Writes 1 + the index of each living particle at its id, and counts the others.
struct IndexLiving {
  static constexpr const char* kLabel = "columns";
  uint32_t* indices;
  uint32_t* dead;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (sim.now.position[index].tag.has(Tag::kDead)) {
      atomic_add(*dead, 1);
    } else {
      indices[sim.now.velocity[index].id] = index + 1;
    }
  }
};

/// Runs over ids, and writes 1 for each of the living. A scan of that gives their ranks.
struct MarkLiving {
  static constexpr const char* kLabel = "columns";
  const uint32_t* indices;
  uint32_t* marks;

  THRONG_HD void operator()(const SimParams& /*sim*/, uint32_t id) const {
    marks[id] = indices[id] != 0 ? 1 : 0;
  }
};

THRONG_HD void write_row(const ColumnRequest& request, uint32_t row, glm::dvec3 values) {
  for (int axis = 0; axis < 3; ++axis) {
    const size_t at = size_t{row} * request.width + axis;
    if (axis >= static_cast<int>(request.width)) {
      return;
    }
    if (request.type == ColumnRequest::Type::float64) {
      static_cast<double*>(request.rows)[at] = values[axis];
    } else if (request.type == ColumnRequest::Type::float32) {
      static_cast<float*>(request.rows)[at] = static_cast<float>(values[axis]);
    } else {
      static_cast<int64_t*>(request.rows)[at] = static_cast<int64_t>(values[axis]);
    }
  }
}

/// For the quantities up to Quantity::own. It runs over ids, since scattered reads cost less than scattered
/// writes.
struct ReadStored {
  static constexpr const char* kLabel = "columns";
  ColumnRequest request;

  THRONG_HD void operator()(const SimParams& sim, uint32_t id) const {
    if (const uint32_t found = request.indices[id]; found != 0) {
      write_row(request, request.chosen.row_of(Tag{}, id),
                request.quantity == Quantity::id ? glm::dvec3(id) : value(sim, found - 1));
    }
  }

 private:
  [[nodiscard]] THRONG_HD glm::dvec3 value(const SimParams& sim, uint32_t index) const {
    if (request.quantity == Quantity::velocity) {
      const Velocity velocity = sim.now.velocity[index];
      return {velocity.x, velocity.y, sim.is_aloft(sim.now.position[index].tag) ? velocity.z : 0};
    }
    const Position position = sim.now.position[index];
    if (request.quantity == Quantity::position) {
      return request.origin + glm::dvec3(sim.place_of(position));
    }
    const uint32_t crowd = position.tag.crowd();
    return glm::dvec3(request.quantity == Quantity::own ? request.own.of(sim.crowds[crowd].own_bits, index)
                                                        : crowd);
  }
};

/// For the others. One that a particle's crowd does not have is not a number.
template <Features Set>
struct ReadDerived {
  static constexpr const char* kLabel = "columns";
  static constexpr uint32_t kGrain = 512;
  ColumnRequest request;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const uint32_t row = request.chosen.row_of(sim.now.position[index].tag, sim.now.velocity[index].id);
    if (row == kNone || !sim.serves<Set>(sim.now.position[index])) {
      return;
    }
    const ParticleView<Set> self(sim, index);
    if (request.quantity >= Quantity::profile) {
      write_row(request, row,
                glm::dvec3(request.quantity == Quantity::profile ? profile_number(self) : group_of(self)));
      return;
    }
    if (request.quantity == Quantity::spin) {
      write_row(request, row, self.uses(feature::kSpin) ? sim.now.spin[index].rate : Vec3(0.0F));
      return;
    }
    const Vec2 heading =
        self.crowd.walk.enabled ? direction_of(unpack_pair(self.stored_velocity.z)) : Vec2(not_a_number());
    write_row(request, row, request.quantity == Quantity::heading ? widen(heading) : Vec3(value(self)));
  }

 private:
  /// A number that the members of a group share, or −1 for someone who is alone.
  THRONG_HD static double group_of(const ParticleView<Set>& self) {
    if (!self.uses(feature::kAgenda)) {
      return -1;
    }
    const AgendaRow& row = self.sim.agenda->rows[self.tag.crowd()];
    const Person& person = self.sim.now.person[self.index];
    const Member member = row.member_of(person);
    return member.size > 1 ? static_cast<double>(row.first_mate + person.member - 1 - member.rank) : -1;
  }

  [[nodiscard]] THRONG_HD float value(const ParticleView<Set>& self) const {
    const State& now = self.sim.now;
    switch (request.quantity) {
      case Quantity::radius:
        return self.radius;
      case Quantity::mass:
        return self.mass();
      case Quantity::activity:
        return static_cast<float>(activity_of(self));
      case Quantity::body_force:
        return body_force(self);
      case Quantity::density:
        return density_at(self);
      case Quantity::health:
        return self.crowd.combat.enabled ? saturate(1 - now.fighter[self.index].wounds) : not_a_number();
      case Quantity::free_speed:
        return self.crowd.walk.enabled ? now.walker[self.index].speed() : not_a_number();
      default:
        return self.sim.beacons.all.empty() ? not_a_number() : receive(self.sim.beacons, self.place()).level;
    }
  }
};

using ColumnPasses =
    PassList<IndexLiving, MarkLiving, ReadStored, ReadDerived<feature::kAll2D>, ReadDerived<feature::kAll3D>>;

}  // namespace throng
