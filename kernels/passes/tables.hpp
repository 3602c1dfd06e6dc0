// Passes that follow an edit: they derive the crowd-by-crowd table and each particle's traits.
#pragma once

#include "kernels/sim_params.hpp"

namespace throng {

/// Harmonic means, which give two particles of one crowd exactly that crowd's values.
THRONG_HD PairRow mix_crowds(const CrowdRow& a, const CrowdRow& b) {
  PairRow pair{};
  if (a.contact.enabled && b.contact.enabled) {
    pair.spring = harmonic_mean(a.contact.spring, b.contact.spring);
    pair.damping = harmonic_mean(a.contact.damping, b.contact.damping);
    pair.shear = harmonic_mean(a.contact.shear, b.contact.shear);
    pair.attraction = harmonic_mean(a.contact.attraction, b.contact.attraction);
    pair.friction = harmonic_mean(a.contact.friction, b.contact.friction);
    pair.grip = pair.spring * harmonic_mean(a.contact.grip, b.contact.grip);
  }
  pair.viscosity = harmonic_mean(a.fluid.viscosity, b.fluid.viscosity);
  pair.fluid_stiffness = harmonic_mean(a.fluid.stiffness, b.fluid.stiffness);
  return pair;
}

struct MixPairs {
  static constexpr const char* kLabel = "tables";

  THRONG_HD void operator()(const SimParams& sim, uint32_t entry) const {
    const uint32_t a = entry / sim.crowds.size;
    const uint32_t b = entry % sim.crowds.size;
    // The lower index first, so that both sides round alike and forces cancel exactly.
    sim.pairs[a][b] = mix_crowds(sim.crowds[glm::min(a, b)], sim.crowds[glm::max(a, b)]);
  }
};

struct PairOverride {
  uint32_t a;
  uint32_t b;
  PairRow row;
};

struct OverridePairs {
  static constexpr const char* kLabel = "tables";
  const PairOverride* overrides;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const PairOverride& entry = overrides[index];
    sim.pairs[entry.a][entry.b] = entry.row;
    sim.pairs[entry.b][entry.a] = entry.row;
  }
};

/// Sets the values that are drawn once and stored, because neighbours or every step need them.
THRONG_HD void draw_traits(const SimParams& sim, const State& state, uint32_t index) {
  Tag& tag = state.position[index].tag;
  const uint32_t id = state.velocity[index].id;
  const CrowdRow& crowd = sim.crowds[tag.crowd()];
  const float spread = crowd.radius.max - crowd.radius.min;
  tag.set_size(
      spread > 0
          ? saturate((crowd.draw(crowd.radius, sim.seed, id, Purpose::radius) - crowd.radius.min) / spread)
          : 0);
  if (state.walker != nullptr) {
    state.walker[index].set_speed(crowd.draw(crowd.walk.speed, sim.seed, id, Purpose::speed));
  }
}

struct Refit {
  static constexpr const char* kLabel = "tables";

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.clock->count) {
      draw_traits(sim, sim.now, index);
    }
  }
};

/// Lets walkers choose anew, after an edit of their route or of the ground.
struct Reroute {
  static constexpr const char* kLabel = "tables";
  uint32_t only;  ///< a crowd, or kNone for all

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.clock->count || sim.now.walker == nullptr) {
      return;
    }
    const Position position = sim.now.position[index];
    if (only != kNone && position.tag.crowd() != only) {
      return;
    }
    const CrowdRow& crowd = sim.crowds[position.tag.crowd()];
    Walker& walker = sim.now.walker[index];
    walker.best = 0;
    walker.idle = 0;
    if (crowd.leg_count == 0) {
      walker.stage = 0;
    } else if (walker.stage > 0) {
      // Back to the leg that it is on or has just ended, unless it is waiting where that still leads.
      const uint32_t index_of_leg = glm::min((walker.stage - 1U) / 2, crowd.leg_count - 1);
      const Leg& leg = sim.legs[crowd.first_leg + index_of_leg];
      const Vec2 point = vector_of<2>(position);
      const bool stays = walker.stage == 2 * index_of_leg + 2 && walker.choice < leg.choice_count &&
                         sim.navigation.way(field_of(sim, leg, walker.choice), point).remaining < kWaitingRoom;
      if (!stays) {
        walker.stage = static_cast<uint8_t>(2 * index_of_leg + 1);
        walker.choice = nearest_choice(sim, leg, point);
        walker.waited = 0;
      }
    }
  }

  static constexpr float kWaitingRoom = 3;  ///< m around a zone, into which a crowd may push those who wait
};

/// After an edit of a delay or of a stop's wait, those who are waiting count the new time from now.
struct RestartWait {
  static constexpr const char* kLabel = "tables";
  uint32_t crowd;
  uint32_t stage;  ///< Walker::stage of those who wait there

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.clock->count && sim.now.position[index].tag.crowd() == crowd &&
        sim.now.walker[index].stage == stage) {
      sim.now.walker[index].waited = 0;
    }
  }
};

}  // namespace throng
