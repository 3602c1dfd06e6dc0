// Passes that follow an edit: they derive the crowd-by-crowd table and each particle's traits.
#pragma once

#include "kernels/step/sim_params.hpp"

namespace throng {

/// Fills each entry of the table of pairs with the means of its two crowds' values.
struct MixPairs {
  static constexpr const char* kLabel = "tables";
  const uint32_t* row_crowds;  ///< for each row, a crowd that has it

  THRONG_HD void operator()(const SimParams& sim, uint32_t entry) const {
    const uint32_t row = entry / sim.crowds.size;
    const uint32_t crowd = entry % sim.crowds.size;
    const uint32_t other = sim.crowds[crowd].pair_row;
    // The lower row first, so that both sides round alike and forces cancel exactly.
    sim.pairs[row][crowd] =
        mix_crowds(sim.crowds[row_crowds[glm::min(row, other)]], sim.crowds[row_crowds[glm::max(row, other)]]);
  }
};

/// Writes the scenario's `pairs` over the means. Each crowd that they name has a row of its own.
struct OverridePairs {
  static constexpr const char* kLabel = "tables";
  const PairOverride* overrides;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const PairOverride& entry = overrides[index];
    sim.pairs[sim.crowds[entry.a].pair_row][entry.b] = entry.row;
    sim.pairs[sim.crowds[entry.b].pair_row][entry.a] = entry.row;
  }
};

/// Gives a person the profile and the body that the roster says. Returns the profile, or null without a mix.
THRONG_HD const ProfileRow* draw_profile(const AgendaRow& row, float luck, Person& person) {
  Member member = row.member_of(person);
  if (person.member == 0 && !row.profiles.empty()) {
    while (member.profile + 1U < row.profiles.size && row.profiles[member.profile].share_up_to < luck) {
      ++member.profile;
    }
    member.body = static_cast<uint8_t>(row.profiles[member.profile].body);
  }
  person.profile = member.profile;
  person.preference.body = member.body;
  return row.profiles.empty() ? nullptr : &row.profiles[member.profile];
}

/// Sets the values that are drawn once and stored, because neighbours or every step need them.
THRONG_HD void draw_traits(const SimParams& sim, const State& state, uint32_t index) {
  Tag& tag = state.position[index].tag;
  const uint32_t id = state.velocity[index].id;
  const CrowdRow& crowd = sim.crowds[tag.crowd()];
  const ProfileRow* profile =
      state.person == nullptr
          ? nullptr
          : draw_profile(sim.agenda->rows[tag.crowd()],
                         random_unit(sim.seed, id + crowd.key_shift, Purpose::profile), state.person[index]);
  const Distribution& radius = profile != nullptr ? profile->radius : crowd.radius;
  const float spread = crowd.radius.max - crowd.radius.min;
  tag.set_size(spread > 0
                   ? saturate((crowd.draw(radius, sim.seed, id, Purpose::radius) - crowd.radius.min) / spread)
                   : 0);
  if (state.walker != nullptr) {
    state.walker[index].set_speed(
        crowd.draw(profile != nullptr ? profile->speed : crowd.walk.speed, sim.seed, id, Purpose::speed));
  }
}

/// Gives each particle the traits that its crowd's row now says.
struct RedrawTraits {
  static constexpr const char* kLabel = "tables";

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index < sim.clock->count) {
      draw_traits(sim, sim.now, index);
    }
  }
};

}  // namespace throng
