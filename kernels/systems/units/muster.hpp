// The start of a round: who stands where, and what each unit's soldiers found in the last one.
#pragma once

#include "kernels/step/census.hpp"
#include "kernels/systems/units/army.hpp"

namespace throng {

THRONG_HD double time_of(const SimParams& sim) { return static_cast<double>(sim.clock->step) * sim.time_step; }

THRONG_HD uint64_t round_of(const SimParams& sim, const Army& army) {
  return sim.clock->step / army.round_steps;
}

THRONG_HD Spot spot_of(const SimParams& sim, Vec2 laid) {
  const Vec2 shift = sim.has_levels() ? sim.atlas.decks[sim.atlas.deck_at(laid)].shift : Vec2(0.0F);
  return {laid - shift, shift};
}

/// What tells a building's floors apart. Terrain does not count.
THRONG_HD float storey_height(const SimParams& sim, const Army& army, Spot spot) {
  if (!army.is_building) {
    return 0;
  }
  const Deck& deck = sim.atlas.decks[sim.atlas.deck_at(spot.laid())];
  return deck.terrain != nullptr ? deck.elevation : deck.height_at(spot.laid());
}

/// Of a crowd's unbroken members, or of the living if all have broken. It must have some.
THRONG_HD Vec3 heart_of(const SimParams& sim, uint32_t crowd) {
  const Census& census = sim.census[crowd];
  const uint32_t unbroken = census.alive - census.fleeing;
  return unbroken > 0 ? centre_of<float>(sim, census.of_unbroken, unbroken)
                      : centre_of<float>(sim, census.of_alive, census.alive);
}

/// That point if the crowd stands there, and otherwise the member who is nearest to it.
THRONG_HD Spot standard_of(const SimParams& sim, const Army& army, uint32_t crowd) {
  constexpr float kAmongThem = 2;  // m
  const Spot bearer =
      spot_of(sim, vector_of<2>(sim.now.position[static_cast<uint32_t>(army.calls[crowd].bearer)]));
  const Vec2 heart(heart_of(sim, crowd));
  return glm::distance(bearer.at, heart) < kAmongThem
             ? army.ways.barriers.reach_towards(bearer, heart, kAmongThem)
             : bearer;
}

/// Whether the unit's target has broken to the last, so that contact no longer holds its charge up.
THRONG_HD bool is_pursuing(const SimParams& sim, const UnitView& unit) {
  return unit.state.duty == Duty::charge &&
         sim.census[unit.order().crowd].fleeing == sim.census[unit.order().crowd].alive;
}

THRONG_HD bool is_locked(const SimParams& sim, const UnitView& unit) {
  return unit.call().engaged > 0 && !is_pursuing(sim, unit);
}

/// Enters one particle in the cleared roll calls, posts and lots.
THRONG_HD void muster(const SimParams& sim, const Army& army, uint32_t index) {
  const Position position = sim.now.position[index];
  const uint32_t id = sim.now.velocity[index].id;
  const uint32_t crowd = position.tag.crowd();
  const UnitRow& row = army.rows[crowd];
  RollCall& call = army.calls[crowd];
  const bool stands = !position.tag.has(Tag::kDead | Tag::kFleeing);
  if (!position.tag.has(Tag::kDead)) {
    if (stands || sim.census[crowd].fleeing == sim.census[crowd].alive) {
      const float squared =
          length_squared(sim.edges.nearest_image(sim.place_of(position) - heart_of(sim, crowd)));
      atomic_max(call.bearer, uint64_t{~bits_of(squared)} << 32U | index);
    }
    const auto draw_lot = [&](uint32_t first, uint32_t count, uint64_t counter) {
      const uint32_t luck =
          bits_of(1 + random_unit(sim.seed, id + sim.crowds[crowd].key_shift, Purpose::mark, counter));
      atomic_max(army.lots[row.first_mark + first + luck % count], uint64_t{luck} << 32U | index);
    };
    if (row.is_shot_at) {
      draw_lot(0, kLots, sim.clock->step);
    }
    if (row.first_mark != kNone && sim.census[crowd].fleeing == sim.census[crowd].alive) {
      draw_lot(kLots, kQuarries, 0);
    }
  }
  if (row.size == 0 || id >= army.soldiers.size) {
    return;
  }
  const Soldier soldier = army.soldiers[id];
  if (soldier.post - 1 < row.size) {
    const Spot spot = spot_of(sim, vector_of<2>(position));
    army.posts[row.first_post + soldier.post - 1] = {
        stands ? Vec3(spot.at, storey_height(sim, army, spot)) : Vec3(kFar), id + 1};
    army.manned[row.first_post + soldier.post - 1] = stands ? 1 : 0;
  }
  if (stands) {
    const auto has = [&](uint8_t flag) { return (soldier.flags & flag) != 0 ? 1U : 0U; };
    atomic_add_together(call.lag,
                        static_cast<int64_t>(soldier.lag * RollCall::kLagUnits) * has(Soldier::kKeepsPace));
    atomic_add_together(call.keeping_pace, has(Soldier::kKeepsPace));
    if (has(Soldier::kEngaged) != 0) {
      atomic_add_together(call.engaged, 1U);
    }
    if (has(Soldier::kLost) != 0) {
      atomic_add_together(call.lost, 1U);
    }
  }
}

}  // namespace throng
