// What a user's law sees: all that a built-in law does, with its own parameters and state added.
#pragma once

#include "kernels/step/particle_view.hpp"

namespace throng {

template <class System>
struct OwnRow : CrowdRow, System::Behaviour {
  bool is_used = false;  ///< whether the crowd has this behaviour
};

/// Its members hide those of SimParams that they extend.
template <class System>
struct OwnSim : SimParams {
  struct Columns : State, System::Columns {};

  Columns now;
  Columns next;
  Span<const OwnRow<System>> crowds;
  uint32_t salt = 0;  ///< keeps its random numbers apart from those of other behaviours

  /// s since the start of the run.
  [[nodiscard]] THRONG_HD double time() const {
    return (static_cast<double>(clock->step) + static_cast<double>(clock->substep) / substeps) * time_step;
  }

  /// Uniform in (0, 1), and new in each substep. A particle that needs several tells them apart by `which`.
  [[nodiscard]] THRONG_HD float random(uint32_t index, uint8_t which = 0) const {
    const uint64_t turn = clock->step * substeps + clock->substep;
    return random_unit(seed ^ salt, key_of(index), Purpose::own_chance, turn << 8U | which);
  }

  /// The particle's value of a distribution, which it keeps throughout the run.
  [[nodiscard]] THRONG_HD float trait(uint32_t index, const Distribution& values, uint8_t which = 0) const {
    return values.draw(seed ^ salt, key_of(index), Purpose::own_trait, which);
  }

 private:
  [[nodiscard]] THRONG_HD uint32_t key_of(uint32_t index) const {
    return now.velocity[index].id + crowds[now.position[index].tag.crowd()].key_shift;
  }
};

/// A law's `Self`.
template <class System, Features Set>
struct OwnView : ParticleView<Set> {
  using Base = ParticleView<Set>;

  THRONG_HD OwnView(const OwnSim<System>& own, uint32_t at)
      : Base(own, at), sim(own), crowd(own.crowds[Base::tag.crowd()]) {}

  [[nodiscard]] THRONG_HD float random(uint8_t which = 0) const { return sim.random(Base::index, which); }
  [[nodiscard]] THRONG_HD float trait(const Distribution& values, uint8_t which = 0) const {
    return sim.trait(Base::index, values, which);
  }

  [[nodiscard]] THRONG_HD const OwnRow<System>& crowd_of(const Neighbour<Base::kDims>& other) const {
    return sim.crowds[other.tag.crowd()];
  }
  /// m
  [[nodiscard]] THRONG_HD float radius_of(const Neighbour<Base::kDims>& other) const {
    return throng::radius_of(crowd_of(other), other.tag);
  }

  /// m/s; a walker's free speed along its way, as of its last decision. It is zero for anyone else.
  [[nodiscard]] THRONG_HD Vec2 free_velocity() const {
    if (!Base::uses(feature::kWalk) || !crowd.walk.enabled) {
      return Vec2(0.0F);
    }
    if (const Steering steering = steering_of(*this); steering.is_set()) {
      return Vec2(steering.velocity());
    }
    const Vec2 heading = direction_of(unpack_pair(Base::stored_velocity.z));
    const Footing footing = sim.footing_at(Vec2(Base::position), heading, crowd.walk.speed.mean);
    return heading * (sim.now.walker[Base::index].speed() * footing.factor) + footing.belt;
  }

  const OwnSim<System>& sim;
  const OwnRow<System>& crowd;
};

}  // namespace throng
