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
  float slowest = kFar;  ///< m/s
  float lead = 0;        ///< m by which it is ahead of the last
  float lag = 0;         ///< m by which it is behind the first
  Vec2 centre{0.0F};     ///< to the middle of those who are near
  float near = 0;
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
      lead = greater(lead, ahead);
      lag = greater(lag, -ahead);
      if (apart < kTogether && !is_hidden(self.sim.walls, self.sim.edges, self.position, offset)) {
        centre += offset;
        ++near;
      }
    }
    centre /= near + 1;
  }
};

/// Adds the group's part to the cue of someone who travels, and returns the share of its speed that it keeps.
THRONG_HD float keep_together(const Attendee& self, Cue& cue) {
  constexpr float kAbreast = 0.3F;    // m of lead that nobody minds
  constexpr float kWaitsAt = 3;       // m of lead
  constexpr float kHurry = 0.25F;     // the share of the pace that someone a metre behind adds
  constexpr float kShoulders = 0.7F;  // m from one to the next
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
  const float keeps = lesser(company.slowest * (1 + kHurry * saturate(company.lag - kAbreast)) / own, 1);
  const bool waits = company.has_straggler && self.since(person.began) > kClear;
  float pace = waits ? 0 : saturate(1 - (company.lead - kAbreast) / (kWaitsAt - kAbreast));
  // Whoever stood still in a crowd or in a passage would hold up the very people that it waits for.
  const Map& map = self.sim.map;
  const glm::ivec2 cell =
      glm::clamp(glm::ivec2((self.position - map.origin) / map.cell), glm::ivec2(0), map.size - 1);
  const bool is_in_the_way = map.cells[cell.y * map.size.x + cell.x].density > 1.2F + 0.3F * (company.near + 1);
  person.held = pace < 0.3F ? person.held + self.round_seconds() : 0;
  if (is_in_the_way) {
    pace = 1;
  } else if (person.held > kPatience && NearWalls(self.sim.walls, self.position).distance() < 0.8F) {
    pace = greater(pace, 0.3F);
  }
  const Vec2 left = left_of(way.direction);
  const float aside = glm::dot(company.centre, left);
  const float excess = positive(std::fabs(aside) - 0.5F * kShoulders * company.near);
  cue.direction = std::copysign(lesser(0.8F * excess, 0.6F), aside) * left;
  if (pace < 0.3F) {
    cue = Cue::of(Cue::Kind::queue, cue.direction, pace, kNoEase);
    return keeps;
  }
  return keeps * pace;
}

}  // namespace throng
