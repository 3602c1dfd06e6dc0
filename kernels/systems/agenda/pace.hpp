// What smoke, and a profile's own speeds on stairs and ramps, do to a person's free speed.
#pragma once

#include "kernels/systems/agenda/attendee.hpp"

namespace throng {

/// The share of their speed that people keep at an extinction in 1/m (Frantzich and Nilsson 2003).
THRONG_HD float pace_in_smoke(float extinction) { return greater(1 - 0.057F / 0.706F * extinction, 0.1F); }

THRONG_HD float smoke_around(const Attendee& self) {
  const auto time = static_cast<float>(static_cast<double>(self.sim.clock->step) * self.sim.time_step);
  float thickest = 0;
  THRONG_NO_UNROLL
  for (const uint32_t zone : self.tables.watched.near(self.position)) {
    const float extinction = self.tables.venues[zone].smoke_at(time);
    thickest = extinction > thickest && self.is_in(zone) ? extinction : thickest;
  }
  return thickest;
}

/// Its speed here, over that of someone without a profile. Speeds that a stair gives itself stay as they are.
THRONG_HD float gain_on_slope(const Attendee& self) {
  if (self.row.profiles.empty()) {
    return 1;
  }
  const SimParams& sim = self.sim;
  const ProfileRow& profile = self.row.profiles[self.person.profile];
  const Vec2 heading = self.heading();
  const auto on_steps = [&](StairSpeed usual, bool goes_up) {
    return usual.is_given ? 1
                          : lesser(goes_up ? profile.upwards : profile.downwards, kUsualSpeed / usual.speed);
  };
  if (sim.has_levels()) {
    if (const Deck& deck = sim.atlas.decks[sim.atlas.deck_at(self.position)];
        deck.is_link() && deck.rise != 0) {
      const float along = glm::dot(heading, deck.slope.onward(deck.slope.share_at(self.position)));
      const StairSpeed usual = along >= 0 ? deck.onwards : deck.backwards;
      if (deck.kind == LinkKind::ramp) {
        return profile.on_ramps > 0
                   ? profile.on_ramps /
                         deck.footing_at(self.position, heading, self.crowd.walk.speed.mean).factor
                   : 1;
      }
      const float gain = on_steps(usual, (along >= 0) == (deck.rise > 0));
      return deck.kind == LinkKind::seating ? glm::mix(1.0F, gain, std::fabs(along)) : gain;
    }
  }
  THRONG_NO_UNROLL
  for (const uint32_t item : sim.marks.index.near(self.position)) {
    const Mark& mark = sim.marks.all[item];
    if (mark.kind != Mark::Kind::slow_zone) {
      continue;
    }
    if (const Zone& zone = sim.marks.zones[mark.slot]; length_squared(zone.up) > 0 && self.is_in(mark.slot)) {
      const bool goes_up = glm::dot(heading, zone.up) >= 0;
      return on_steps(goes_up ? zone.upwards : zone.downwards, goes_up);
    }
  }
  return 1;
}

}  // namespace throng
