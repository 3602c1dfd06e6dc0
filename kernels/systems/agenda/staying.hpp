// Where people stand while they stay in a zone: on a spot of their own, or as near to a stage as they can.
#pragma once

#include "kernels/neighbours/visit.hpp"
#include "kernels/systems/agenda/attendee.hpp"

namespace throng {

/// The walking law sees fewer people ahead than stand there, since nobody stands where it does itself.
THRONG_HD float density_seen_at(float density) { return 0.85F * density; }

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

/// Each person comes up along the line from a spot of their own to the stage, so an audience fills its zone
/// from side to side wherever it comes in.
THRONG_HD Vec2 towards_own_lane(Segment stage, Vec2 spot, Vec2 position) {
  constexpr float kNearEnough = 3;  // m
  const Vec2 out = stage.offset_to(position);
  const Vec2 from_spot = stage.offset_to(spot);
  const Vec2 in_lane = spot - from_spot + limit_length(from_spot, glm::length(out));
  const Vec2 left = left_of(direction_of(out));
  const float aside = glm::dot(in_lane - position, left);
  return direction_of(std::copysign(lesser(0.3F * positive(std::fabs(aside) - kNearEnough), 3), aside) * left -
                      direction_of(out));
}

/// Whether the floor ahead is mostly free, or those there are walking on. Someone who then kept the room of a
/// standing crowd would hold up all who come behind.
THRONG_HD bool is_flowing(const Attendee& self, const Region& region, Vec2 way, float density) {
  constexpr float kSteps = 2.5F;   // m
  constexpr float kWalks = 0.25F;  // m/s
  constexpr int kLooks = 4;
  const SimParams& sim = self.sim;
  const Vec2 ahead = kSteps * direction_of(way);
  const Vec2 there = self.position + ahead;
  const int looks = static_cast<int>(lesser((glm::length(way) - 1) / kSteps, kLooks));
  float seen = 0;
  for (int look = 1; look <= looks; ++look) {
    seen += self.density_at(self.position + static_cast<float>(look) * ahead);
  }
  const bool is_free = seen < 0.8F * density * static_cast<float>(looks);
  const Vec2 farthest = static_cast<float>(looks) * ahead;
  if (looks < 1 || (!is_free && self.speed() < kWalks) ||
      !region.contains(sim.marks.edges, self.position + farthest) ||
      is_hidden(sim.walls, sim.edges, self.position, farthest)) {
    return false;
  }
  if (is_free && looks == kLooks) {
    return true;
  }
  float excess = 0;
  for_each_near<feature::kAll2D>(
      sim, there, kWalkRange, self.index, NearWalls(), [&](uint32_t other, Tag, Vec2, float) {
        excess += glm::dot(vector_of<2>(sim.now.velocity[other]), ahead) / kSteps - kWalks;
      });
  return excess >= 0;
}

/// No field leads it, so it looks out for walls itself: it veers off one that a shoulder would meet, and stops
/// in time before one that is in its way.
THRONG_HD Cue stroll(const Attendee& self, Vec2 way, float pace, float ease) {
  const SimParams& sim = self.sim;
  const Vec2 ahead = (0.5F + 0.8F * self.speed()) * direction_of(way);
  const Vec2 shoulder = (radius_of(self.crowd, self.tag) + 0.05F) * direction_of(left_of(way));
  float veer = 0;
  if (pace > 0 && NearWalls(sim.walls, self.position).distance() < glm::length(ahead)) {
    const auto is_blocked = [&](Vec2 aside) {
      return is_hidden(sim.walls, sim.edges, self.position, ahead + aside);
    };
    veer = (is_blocked(-1.5F * shoulder) ? 0.5F : 0) - (is_blocked(1.5F * shoulder) ? 0.5F : 0);
    pace = is_blocked(Vec2(0.0F)) ? 0 : pace;
  }
  return Cue::of(Cue::Kind::direct, direction_of(direction_of(way) + veer * direction_of(shoulder)), pace,
                 ease);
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
    const Vec2 by_lane = towards_own_lane(venue.stage, spot_in(self, region), self.position);
    way = region.contains(sim.marks.edges, self.position + 2 * kAhead * by_lane) ? glm::length(way) * by_lane
                                                                                 : way;
  } else {
    way = spot_in(self, region) - self.position;
  }
  density = greater(density, needed);
  const bool is_inside = self.is_in(zone);
  if (is_inside && is_flowing(self, region, way, density)) {
    return stroll(self, way, 1, kNoEase);
  }
  float pace = kStroll * saturate(glm::length(way) - (self.mates().empty() ? 0.4F : 0.8F));
  if (!is_inside) {
    const Vec2 back_in = region.way_to_outline(sim.marks.edges, self.position);
    way = length_squared(back_in) > 1e-4F ? back_in : way;
    if (const uint32_t field = self.field_of_last_leg();
        field != kNone && NearWalls(sim.walls, self.position).hide(kAhead * direction_of(way))) {
      way = sim.navigation.way(field, self.position).direction;
    }
    density =
        greater(density, self.density_at(self.position + 3.0F * direction_of(way)) < density ? kNoEase : 0);
    pace = kStroll * saturate(0.3F + glm::length(back_in));
  } else if (!region.contains(sim.marks.edges, self.position + kAhead * direction_of(way))) {
    pace = 0;
  }
  return stroll(self, way, pace, density_seen_at(density));
}

}  // namespace throng
