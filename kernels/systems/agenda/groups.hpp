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
  float on_left = 0;           ///< of those
  bool has_straggler = false;  ///< on an earlier leg

  THRONG_HD Company(const Attendee& self, const Way& way) {
    constexpr float kTogether = 8;  // m
    const uint32_t own = self.row.member_of(self.person).rank;
    const Span<Mate> mates = self.mates();
    for (uint32_t rank = 0; rank < mates.size; ++rank) {
      const Mate& mate = mates[rank];
      // Near the end of its way, one who is missing has left.
      lag = mate.round != self.now && way.remaining < kTogether ? kTogether : lag;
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
        on_left += cross(way.direction, offset) > 0 ? 1 : 0;
      }
    }
    centre /= near + 1;
  }
};

/// The sideways step that takes it to its place in a row, which closes up between walls.
THRONG_HD float step_abreast(const Company& company, Vec2 left, float from_walls) {
  constexpr float kWidestRow = 3.5F;                        // m
  const float shoulders = company.near > 1 ? 0.8F : 0.68F;  // m from one to the next
  const float room = saturate(2 * (from_walls - 0.4F));
  const float place =
      room * lesser(shoulders, kWidestRow / greater(company.near, 1)) * (0.5F * company.near - company.on_left);
  const float aside = glm::dot(company.centre, left) + place;
  // Those who kept turning towards each other would slow down, as where ways merge.
  const float slack = (0.04F + 0.16F * (1 - room)) * company.near;
  return std::copysign(lesser(0.8F * positive(std::fabs(aside) - slack), 0.6F), aside);
}

/// Adds the group's part to the cue of someone who travels, and returns the share of its speed that it keeps.
THRONG_HD float keep_together(const Attendee& self, Cue& cue) {
  constexpr float kAbreast = 0.1F;     // m of lead that nobody minds
  constexpr float kWaitsFrom = 3;      // m of lead; at twice that it stands
  constexpr float kHurry = 0.5F;       // the share of the pace that someone a metre behind adds
  constexpr float kClear = 4;          // s of walking that take it out of others' way
  constexpr float kPatience = 20;      // s
  constexpr float kLeftBehind = 0.5F;  // m
  constexpr float kRoomToPass = 3;     // 1/m²
  Person& person = self.person;
  if (self.mates().empty() || cue.kind != Cue::Kind::way) {
    return 1;
  }
  const Way way = self.way_to(person.preference.option);
  if (way.remaining >= kFar) {
    return 1;
  }
  const Company company(self, way);
  const float own = greater(self.walker.speed(), 0.01F);
  const float matches = lesser(company.slowest / own, 1);
  const float in_the_open = lesser(matches * (1 + kHurry * bounded(company.lag - kAbreast, 0, 3)), 1) *
                            (1 - 0.1F * saturate(2 * (company.lead - kAbreast)));
  // A crowd sets the pace anyway, and whoever waited in it would hold up the very people that it waits for. So
  // those ahead only hang back, and those behind press on, which leaves a door's flow as it is.
  const float ahead = company.lead - company.lag;
  const float in_a_crowd = glm::mix(1.0F, ahead > 0 ? matches : 1.2F, saturate(std::fabs(ahead)));
  const float strangers = self.density_at(self.position) - 0.3F * (company.near + 1);  // 1/m²
  const float among = saturate(strangers / 0.4F);

  const bool waits = company.has_straggler && self.since(person.began) > kClear;
  float pace = glm::mix(waits ? 0 : saturate(2 - company.lead / kWaitsFrom), 1.0F, among);
  const float from_walls = NearWalls(self.sim.walls, self.position).distance();
  person.held = pace < 0.3F ? person.held + self.round_seconds() : 0;
  pace = person.held > kPatience && from_walls < 0.8F ? 0.3F : pace;  // it may be blocking a passage
  const Vec2 left = left_of(way.direction);
  cue.direction = (1 - among) * step_abreast(company, left, from_walls) * left;
  const float keeps = glm::mix(in_the_open, in_a_crowd, among);
  if (pace < 0.3F) {
    cue = Cue::of(Cue::Kind::queue, cue.direction, pace, kNoEase);
    return keeps;
  }
  // Whoever is left behind slips past strangers, where there is room to.
  cue.flags |= ahead < -kLeftBehind && self.density_at(self.position) < kRoomToPass ? Cue::kInsists : 0;
  return keeps * pace;
}

}  // namespace throng
