// One person, as the agenda's passes see it.
#pragma once

#include "kernels/ground/line_of_sight.hpp"
#include "kernels/systems/walking/goals.hpp"

namespace throng {

struct Attendee {
  const SimParams& sim;
  uint32_t index;
  const AgendaTables& tables = *sim.agenda;
  Tag tag = sim.now.position[index].tag;
  Vec2 position = vector_of<2>(sim.now.position[index]);
  Velocity motion = sim.now.velocity[index];
  const CrowdRow& crowd = sim.crowds[tag.crowd()];
  const AgendaRow& row = tables.rows[tag.crowd()];
  Walker& walker = sim.now.walker[index];
  Person& person = sim.now.person[index];
  uint32_t now = static_cast<uint32_t>(sim.clock->step) + 1;  ///< as a Person counts time

  [[nodiscard]] THRONG_HD bool takes_part() const { return crowd.walk.enabled && !tag.has(Tag::kDead); }
  [[nodiscard]] THRONG_HD float speed() const { return glm::length(vector_of<2>(motion)); }
  [[nodiscard]] THRONG_HD Vec2 heading() const { return direction_of(unpack_pair(motion.z)); }
  /// s.
  [[nodiscard]] THRONG_HD float since(uint32_t time) const {
    return static_cast<float>(now - time) * static_cast<float>(sim.time_step);
  }
  [[nodiscard]] THRONG_HD float round_seconds() const {
    return static_cast<float>(sim.decisions.steps) * static_cast<float>(sim.time_step);
  }

  /// The key of the random numbers that its whole group shares.
  [[nodiscard]] THRONG_HD uint32_t group_key() const {
    const Member member = row.member_of(person);
    return member.size > 1 ? row.salt + person.member - member.rank : motion.id + crowd.key_shift;
  }
  /// Those of its group, itself included; empty for someone who is alone.
  [[nodiscard]] THRONG_HD Span<Mate> mates() const {
    const Member member = row.member_of(person);
    const uint32_t first = person.member - 1 - member.rank;
    return member.size > 1 && first + member.size <= row.mate_count
               ? Span<Mate>{tables.mates + row.first_mate + first, member.size}
               : Span<Mate>();
  }

  // These are for someone who is on a leg.
  [[nodiscard]] THRONG_HD const Leg& leg() const { return sim.legs[crowd.first_leg + walker.leg()]; }
  [[nodiscard]] THRONG_HD const Stop& stop() const { return tables.stops[crowd.first_leg + walker.leg()]; }
  /// The shortest way to an option, as Preference counts them.
  [[nodiscard]] THRONG_HD Way way_to(uint32_t option) const {
    if (leg().choice_count == 0) {
      return {leg().direction, -glm::dot(position, leg().direction)};
    }
    const Choice choice = shortest_way(leg(), tag, {static_cast<uint8_t>(option), person.preference.body});
    return sim.navigation.way(field_of(sim, leg(), choice), position);
  }
  /// The one that it makes for, or kNone.
  [[nodiscard]] THRONG_HD uint32_t desk() const {
    const uint32_t option = stop().is_split ? person.preference.option : 1;
    return option > 0 && option <= stop().option_count ? tables.options[stop().first_option + option - 1].desk
                                                       : kNone;
  }

  /// For someone who has ended a leg. It is kNone if that was a direction.
  [[nodiscard]] THRONG_HD uint32_t field_of_last_leg() const {
    const Leg& last = sim.legs[crowd.first_leg + walker.leg() - 1];
    return last.choice_count > 0 ? field_of(sim, last, shortest_way(last, tag, person.preference)) : kNone;
  }

  [[nodiscard]] THRONG_HD bool is_in(uint32_t zone) const {
    return sim.marks.zones[zone].region.contains(sim.marks.edges, position);
  }
  [[nodiscard]] THRONG_HD bool is_on_floor_of(Vec2 point) const {
    return !sim.has_levels() || sim.atlas.deck_at(point) == sim.atlas.deck_at(position);
  }
  /// 1/m², as the map had it up to a second ago.
  [[nodiscard]] THRONG_HD float density_at(Vec2 point) const {
    const Map& map = sim.map;
    const glm::ivec2 cell =
        glm::clamp(glm::ivec2((point - map.origin) / map.cell), glm::ivec2(0), map.size - 1);
    return map.cells[cell.y * map.size.x + cell.x].density;
  }
  /// Whether it can walk straight there.
  [[nodiscard]] THRONG_HD bool has_clear_way_to(Vec2 target) const {
    const Vec2 way = target - position;
    const Vec2 shoulder = (0.9F * wall_radius(radius_of(crowd, tag))) * direction_of(left_of(way));
    bool is_clear = is_on_floor_of(target) && !sim.navigation.forbids(position, way);
    THRONG_NO_UNROLL
    for (int side = -1; side <= 1 && is_clear; ++side) {
      is_clear = !is_hidden(sim.walls, sim.edges, position + static_cast<float>(side) * shoulder, way);
    }
    return is_clear;
  }

  /// Walks straight there, and slows down on the last metre.
  [[nodiscard]] THRONG_HD Cue step_to(Vec2 target, float ease, float short_by = 0) const {
    constexpr float kNearEnough = 0.08F;  // m
    constexpr float kBraking = 0.7F;      // s
    const Vec2 way = target - position;
    const float pace = (glm::length(way) - short_by - kNearEnough) / (kBraking * greater(walker.speed(), 0.1F));
    return Cue::of(Cue::Kind::direct, direction_of(way), pace, ease);
  }
};

/// 1/m². Those who only step to a place nearby stop for no crowd that they could get through.
inline constexpr float kNoEase = 7.9F;
/// 1/m², at which people wait in a loose crowd.
inline constexpr float kLooseCrowd = 1.8F;

THRONG_HD Cue stand(Vec2 facing = Vec2(0.0F)) { return Cue::of(Cue::Kind::direct, facing, 0, kNoEase); }

}  // namespace throng
