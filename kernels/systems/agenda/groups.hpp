// Groups keep together: they walk abreast at the slowest one's pace, and wait for whoever is behind.
#pragma once

#include "kernels/systems/agenda/attendee.hpp"

namespace throng {

/// Whether `holds(mate)` for any of its group who is there.
template <class Holds>
THRONG_HD bool any_mate(const Attendee& self, Holds&& holds) {
  bool any = false;
  for (const Mate& mate : self.mates()) {
    any = any || (mate.round == self.now && holds(mate));
  }
  return any;
}

/// What the first of its group who is on the same leg makes for, or kNone if that is this person.
THRONG_HD uint32_t option_of_leader(const Attendee& self) {
  const Span<Mate> mates = self.mates();
  for (uint32_t rank = 0; rank < glm::min<uint32_t>(self.row.member_of(self.person).rank, mates.size); ++rank) {
    if (const Mate& mate = mates[rank];
        mate.round == self.now && mate.stage == self.walker.stage && mate.doing != Doing::reacting) {
      return mate.option;
    }
  }
  return kNone;
}

/// How the rest of a group stand to one who travels.
struct Company {
  float slowest = kFar;       ///< m/s
  float lead = 0;             ///< m by which it is ahead of the last
  float lag = 0;              ///< m by which it is behind the first
  float past_slowest = kFar;  ///< m by which it is ahead of the slowest, if that is another who is beside it
  Vec2 centre{0.0F};          ///< to the middle of those who are near
  float near = 0;
  float on_left = 0;           ///< of those
  bool has_straggler = false;  ///< on an earlier leg

  THRONG_HD Company(const Attendee& self, const Way& way) {
    constexpr float kTogether = 8;  // m
    const uint32_t own = self.row.member_of(self.person).rank;
    const Span<Mate> mates = self.mates();
    for (uint32_t rank = 0; rank < mates.size; ++rank) {
      const Mate& mate = mates[rank];
      if (mate.round != self.now || rank == own) {
        continue;
      }
      const bool is_slowest = mate.speed < lesser(slowest, self.walker.speed());
      past_slowest = is_slowest ? kFar : past_slowest;
      slowest = lesser(slowest, mate.speed);
      has_straggler |= mate.stage < self.walker.stage;
      if (mate.stage != self.walker.stage || mate.doing != Doing::travelling) {
        lag = mate.stage >= self.walker.stage ? kTogether : lag;
        continue;
      }
      // On slow ground a field's metres are longer than true ones.
      const Vec2 offset = mate.position - self.position;
      const float apart = glm::length(offset);
      const float ahead = bounded(mate.remaining - way.remaining, -1.5F * apart, 1.5F * apart);
      past_slowest = is_slowest && apart < 3 ? ahead : past_slowest;
      lead = greater(lead, ahead);
      lag = greater(lag, -ahead);
      if (apart < kTogether && !is_hidden(self.sim.walls, self.sim.edges, self.position, offset)) {
        centre += offset;
        ++near;
        on_left += cross(way.direction, offset) > 0 ? 1 : 0;
      }
    }
    centre /= near + 1;
  }
};

/// Adds the group's part to the cue of someone who travels, and returns the share of its speed that it keeps.
THRONG_HD float keep_together(const Attendee& self, Cue& cue) {
  constexpr float kAbreast = 0.1F;    // m of lead that nobody minds
  constexpr float kWaitsAt = 3;       // m of lead
  constexpr float kHurry = 0.5F;      // the share of the pace that someone a metre behind adds
  constexpr float kShoulders = 0.8F;  // m from one to the next
  constexpr float kWidestRow = 3.5F;  // m
  constexpr float kClear = 4;         // s of walking that take it out of others' way
  constexpr float kPatience = 20;     // s
  Person& person = self.person;
  if (self.mates().empty() || cue.kind != Cue::Kind::way) {
    return 1;
  }
  const Way way = self.way_to(person.preference.option);
  const Company company(self, way);
  if (company.slowest >= kFar || way.remaining >= kFar) {
    return 1;
  }
  const float own = greater(self.walker.speed(), 0.01F);
  float keeps = lesser(company.slowest * (1 + kHurry * bounded(company.lag - kAbreast, 0, 3)) / own, 1);
  const bool waits = company.has_straggler && self.since(person.began) > kClear;
  float pace = waits ? 0 : saturate(1 - (company.lead - kAbreast) / (kWaitsAt - kAbreast));
  // Whoever stood still in a crowd or in a passage would hold up the very people that it waits for.
  const float crowding = self.density_at(self.position) - 0.3F * (company.near + 1);  // of others
  const bool is_in_the_way = crowding > 1.2F;
  person.held = pace < 0.3F ? person.held + self.round_seconds() : 0;
  const float from_walls = NearWalls(self.sim.walls, self.position).distance();
  if (company.past_slowest < kFar && crowding > 0.3F) {
    // Among others it keeps just behind the slowest, and lets strangers pass for that. It never stops in a
    // doorway.
    const float ahead = company.past_slowest + 0.2F;
    keeps = ahead < 0 ? 1 : keeps;
    pace = from_walls < 0.5F ? 1 : greater(1 - 2 * positive(ahead), 0.3F);
  } else if (is_in_the_way) {
    pace = 1;
  } else if (person.held > kPatience && from_walls < 0.8F) {
    pace = greater(pace, 0.3F);
  }
  const Vec2 left = left_of(way.direction);
  // Each takes a place in a row, which closes up in a crowd and between walls.
  const float room = saturate(1 - crowding / 0.8F) * saturate(2 * (from_walls - 0.4F));
  const float shoulders = company.near > 1 ? kShoulders : 0.68F;
  const float place =
      room * lesser(shoulders, kWidestRow / greater(company.near, 1)) * (0.5F * company.near - company.on_left);
  const float aside = glm::dot(company.centre, left) + place;
  const float slack = (0.05F + 0.2F * (1 - room)) * kShoulders * company.near;
  cue.direction = std::copysign(lesser(0.8F * positive(std::fabs(aside) - slack), 0.6F), aside) * left;
  if (pace < 0.3F) {
    cue = Cue::of(Cue::Kind::queue, cue.direction, pace, kNoEase);
    return keeps;
  }
  return keeps * pace;
}

}  // namespace throng
