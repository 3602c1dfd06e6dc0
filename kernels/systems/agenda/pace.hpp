// What smoke, stairs and ramps do to a person, by their profile.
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

/// A crowd that makes for steps carries everyone along, so someone who cannot take them works their way out of
/// it.
THRONG_HD void keep_off_steps(const Attendee& self, Cue& cue) {
  constexpr float kCrowd = 1.5F;  // 1/m²
  cue.flags |=
      self.row.profiles.empty() ? 0 : static_cast<uint8_t>(self.row.profiles[self.person.profile].avoids);
  if (cue.avoids() == 0 || cue.kind != Cue::Kind::way || self.density_at(self.position) < kCrowd) {
    return;
  }
  const bool is_carried_off = glm::dot(vector_of<2>(self.motion), self.heading()) < 0.5F * self.speed();
  cue.flags |= is_carried_off ? Cue::kInsists : 0;
  for (const uint32_t item : self.sim.marks.index.near(self.position)) {
    const Mark& mark = self.sim.marks.all[item];
    const Vec2 away = mark.line.offset_to(self.position);
    if (mark.kind == Mark::Kind::steps && (mark.slot & cue.avoids()) != 0 && glm::length(away) < kWalkRange &&
        cross(mark.line.b - mark.line.a, away) < 0) {
      cue.direction += 0.5F * direction_of(away);
      cue.flags |= Cue::kInsists;
    }
  }
}

}  // namespace throng
