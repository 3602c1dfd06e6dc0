// Where people stand while they stay in a zone: on a spot of their own, or as near to a stage as they can.
#pragma once

#include "kernels/systems/agenda/attendee.hpp"

namespace throng {

/// The walking law sees fewer people ahead than stand there, since nobody stands where it does itself.
THRONG_HD float density_seen_at(float density) { return 0.72F * density; }

/// The same for a whole group.
THRONG_HD Vec2 spot_in(const Attendee& self, const Region& region) {
  constexpr uint32_t kTries = 8;
  Vec2 spot(0.0F);
  for (uint32_t attempt = 0; attempt < kTries; ++attempt) {
    const auto share = [&](uint32_t axis) {
      return random_unit(self.sim.seed, self.group_key(), Purpose::spot,
                         (self.walker.stage * kTries + attempt) * 2 + axis);
    };
    spot = glm::mix(region.low, region.high, Vec2(share(0), share(1)));
    if (region.contains(self.sim.marks.edges, spot)) {
      break;
    }
  }
  return spot;
}

THRONG_HD Cue stay_in(const Attendee& self, uint32_t zone) {
  constexpr float kStroll = 0.7F;  // of its speed
  constexpr float kAhead = 0.5F;   // m
  const SimParams& sim = self.sim;
  const Region& region = sim.marks.zones[zone].region;
  const Venue& venue = self.tables.venues[zone];
  // People move closer together as the zone fills, or those who come last would find no room.
  const float needed = 1.15F * static_cast<float>(self.tables.staying[zone]) / venue.area;
  Vec2 way(0.0F);
  float density = kLooseCrowd;
  if (venue.front_density > 0) {
    way = -venue.stage.offset_to(self.position);
    const float back = lesser(venue.front_density, 1);
    density = back + (venue.front_density - back) * std::exp2(-glm::length(way) / venue.depth);
  } else {
    way = spot_in(self, region) - self.position;
  }
  float pace = kStroll * saturate(glm::length(way) - (self.mates().empty() ? 0.4F : 0.8F));
  if (!self.is_in(zone)) {
    const Vec2 back_in = region.way_to_outline(sim.marks.edges, self.position);
    way = length_squared(back_in) > 1e-4F ? back_in : way;
    pace = kStroll * saturate(0.3F + glm::length(back_in));
  } else if (!region.contains(sim.marks.edges, self.position + kAhead * direction_of(way))) {
    pace = 0;
  }
  const bool is_blocked = NearWalls(sim.walls, self.position).hide(kAhead * direction_of(way));
  return Cue::of(Cue::Kind::direct, direction_of(way), is_blocked ? 0 : pace,
                 density_seen_at(greater(density, needed)));
}

}  // namespace throng
