// One person's way through a service, or into a zone with a capacity.
#pragma once

#include "kernels/systems/agenda/attendee.hpp"

namespace throng {

/// m of way, within which someone has come to a desk and counts among its crowd.
inline constexpr float kDeskSight = 25;

class DeskVisit {
 public:
  THRONG_HD DeskVisit(const Attendee& self, uint32_t index)
      : self_(self),
        person_(self.person),
        desks_(self.tables.desks),
        desk_(desks_.all[index]),
        round_(desks_.rounds[index]),
        totals_(desks_.totals[index]) {}

  /// Moves the visit on by a round. Returns whether it is over, and else leaves the cue.
  THRONG_HD bool go_on(Cue& cue) {
    if (person_.desk != desk_.key) {
      person_.doing = Doing::travelling;
      person_.stopped = 0;
    }
    if (!desk_.is_service()) {
      return ask_to_enter(cue);
    }
    if (person_.doing == Doing::called || person_.doing == Doing::served) {
      if (person_.place < desk_.server_count) {
        return be_served(cue);
      }
      person_.doing = Doing::travelling;  // an edit has taken its server away
    }
    if (person_.doing == Doing::joining && round_.joiner == self_.motion.id + 1) {
      person_.doing = Doing::queueing;
      person_.along = round_.joins_at;
    }
    cue = person_.doing == Doing::queueing ? move_up() : find_tail();
    return false;
  }

  /// For someone who turns away.
  THRONG_HD void give_up() {
    if (person_.desk == desk_.key && person_.stopped != 0) {
      atomic_add(totals_.unserved, 1);
    }
  }

 private:
  static constexpr float kStanding = 0.25F;  // m/s

  THRONG_HD void note_stop(bool is_held_up) {
    person_.stopped =
        person_.stopped == 0 && is_held_up && self_.speed() < kStanding ? self_.now : person_.stopped;
  }
  /// m; about how far the crowd of those who are near reaches.
  [[nodiscard]] THRONG_HD float crowd_reach() const { return 2 + std::sqrt(static_cast<float>(round_.near)); }

  THRONG_HD void end_wait() {
    const uint32_t steps = person_.stopped != 0 ? self_.now - person_.stopped : 0;
    atomic_add(totals_.calls, 1);
    atomic_add(totals_.waited, int64_t{steps});
    atomic_max(totals_.max_wait, steps);
    atomic_add(totals_.waits[DeskTotals::bin_of(self_.since(self_.now - steps))], 1);
    person_.stopped = 0;
  }

  /// Those who find the line full keep off it and away from the servers, or they would stop the very queue that
  /// they wait for. This is zero at a point where they may stand.
  [[nodiscard]] THRONG_HD Vec2 way_clear_of_line(Vec2 point) const {
    constexpr float kClearance = 0.95F;  // m
    const NearWalls walls(self_.sim.walls, self_.position);
    const Vec2 tail = desks_.point_at(desk_, desk_.length);
    const float along = desks_.nearest_along(desk_, point, 0, desk_.length);
    const Vec2 from_line = point - desks_.point_at(desk_, along);
    const Vec2 from_head = point - desks_.point_at(desk_, 0);
    if (glm::distance(point, tail) < 1.5F * kClearance && along > desk_.length - 2 * kClearance) {
      return Vec2(0.0F);
    }
    if (glm::length(from_head) < lesser(desk_.reach + kClearance, desk_.length) && !walls.hide(-from_head)) {
      const Vec2 backwards = direction_of(desks_.point_at(desk_, 1) - desks_.point_at(desk_, 0));
      return direction_of(backwards + direction_of(from_line));
    }
    return glm::length(from_line) < kClearance && !walls.hide(-from_line) ? direction_of(from_line + 1e-3F)
                                                                          : Vec2(0.0F);
  }

  /// Straight for the tail if that is in sight. Otherwise by the field to the line, and then along it.
  THRONG_HD Cue find_tail() {
    constexpr float kAtLine = 0.8F;  // m
    constexpr float kJoining = 3;    // m
    const float remaining = self_.way_to(person_.preference.option).remaining;
    if (remaining > kDeskSight) {
      person_.doing = Doing::travelling;
      person_.desk = 0;
      return {};
    }
    const bool is_new = person_.desk != desk_.key;
    person_.desk = desk_.key;
    const Vec2 tail = desks_.point_at(desk_, round_.tail);
    const bool is_full = round_.tail > desk_.length;
    person_.gap = glm::distance(tail, self_.position);
    note_stop(!is_new && is_full && person_.gap < crowd_reach());
    if (const Vec2 away = is_full ? way_clear_of_line(self_.position) : Vec2(0.0F); away != Vec2(0.0F)) {
      person_.doing = Doing::nearing;
      return Cue::of(Cue::Kind::direct, away, 0.6F, kNoEase);
    }
    if (person_.gap < 4 * kDeskSight && self_.has_clear_way_to(tail)) {
      // Those who pass a long queue take their places at once, or they would chase its tail in a crowd.
      const bool is_passing = round_.tail > kJoining && remaining < kJoining;
      person_.doing =
          person_.gap < (is_full ? 1 : kJoining) || (is_passing && !is_full) ? Doing::joining : Doing::nearing;
      const Vec2 next = self_.position + 0.5F * direction_of(tail - self_.position);
      return is_full && way_clear_of_line(next) != Vec2(0.0F)
                 ? stand(direction_of(tail - self_.position))
                 : self_.step_to(tail, is_full ? kLooseCrowd : kNoEase, is_full ? desk_.spacing : 0);
    }
    if (remaining > kAtLine) {
      person_.doing = Doing::travelling;
      return is_full ? Cue::of(Cue::Kind::queue, Vec2(0.0F), 1, kLooseCrowd) : Cue{};
    }
    const bool was_seeking = person_.doing == Doing::seeking;
    person_.along = desks_.nearest_along(desk_, self_.position, was_seeking ? person_.along - 1.5F : 0,
                                         was_seeking ? person_.along + 1.5F : desk_.length);
    person_.doing = Doing::seeking;
    return follow_line(round_.tail);
  }

  [[nodiscard]] THRONG_HD Cue follow_line(float to) const {
    constexpr float kLead = 0.9F;  // m
    const float ahead = bounded(to - person_.along, -kLead, kLead);
    const Vec2 target = desks_.point_at(desk_, person_.along + ahead);
    const bool is_hidden = NearWalls(self_.sim.walls, self_.position).hide(target - self_.position);
    return self_.step_to(is_hidden ? desks_.point_at(desk_, person_.along + 0.35F * ahead) : target, kNoEase);
  }

  /// m from the head; where the next person ahead lets it stand.
  [[nodiscard]] THRONG_HD float own_place() const {
    const Rank own = Rank::of(person_.along, self_.motion.id);
    const uint32_t own_cell = desk_.cell_at(person_.along);
    if (const Rank first = Rank{desks_.cells[own_cell].first}.reversed(); first.bits < own.bits) {
      return person_.along;
    }
    for (uint32_t cell = own_cell; cell > desk_.cell_at(person_.along - desk_.spacing - 1.2F); --cell) {
      if (const Rank last{desks_.cells[cell - 1].last}; last.bits != 0) {
        return lesser(last.distance() + desk_.spacing, person_.along);
      }
    }
    return 0;
  }

  THRONG_HD Cue move_up() {
    if (round_.called == self_.motion.id + 1) {
      end_wait();
      person_.doing = Doing::called;
      person_.place = round_.server;
      person_.began = self_.now;
      return walk_to_server();
    }
    const float place = own_place();
    // Someone beside the line makes straight for their place in it. On it, they may pass one who has been
    // pushed aside.
    constexpr float kOnLine = 0.35F;  // m
    const float nearest = desks_.nearest_along(desk_, self_.position, person_.along - 1.5F, person_.along);
    const bool is_on_line = glm::distance(desks_.point_at(desk_, nearest), self_.position) < kOnLine;
    if (is_on_line && (nearest >= place || nearest < place - desk_.spacing - 0.1F)) {
      person_.along = nearest;
    } else if (is_on_line) {
      person_.along = place;
    } else if (const float onward = greater(place, person_.along - 0.5F);
               onward < person_.along && self_.has_clear_way_to(desks_.point_at(desk_, onward))) {
      person_.along = onward;
    }
    note_stop(person_.along - place < desk_.spacing);
    Cue cue = follow_line(place);
    if (const Vec2 forward = direction_of(desks_.point_at(desk_, person_.along - 0.3F) -
                                          desks_.point_at(desk_, person_.along + 0.01F));
        cue.pace() == 0) {
      cue.direction = forward;
    }
    return cue;
  }

  [[nodiscard]] THRONG_HD Vec2 server() const { return desks_.servers[desk_.first_server + person_.place]; }
  [[nodiscard]] THRONG_HD Cue walk_to_server() const {
    const bool sees_it =
        !is_hidden(self_.sim.walls, self_.sim.edges, self_.position, server() - self_.position);
    return self_.step_to(sees_it ? server() : desks_.point_at(desk_, 0), kNoEase, -0.08F);
  }

  THRONG_HD bool be_served(Cue& cue) {
    constexpr float kThere = 0.35F;    // m
    constexpr float kStretch = 0.03F;  // m for each s that others keep it from getting there
    cue = walk_to_server();
    if (person_.doing == Doing::called) {
      const float reach = kThere + lesser(kStretch * positive(self_.since(person_.began) - 5), 1);
      if (glm::distance(server(), self_.position) > reach) {
        return false;
      }
      person_.doing = Doing::served;
      person_.began = self_.now;
    }
    const float time =
        self_.crowd.draw(desk_.time, self_.sim.seed, self_.motion.id, Purpose::service, self_.walker.leg());
    if (self_.since(person_.began) + 0.5F * self_.round_seconds() < time) {
      return false;
    }
    atomic_add(totals_.served, 1);
    return true;
  }

  /// Returns true for someone who finds the zone full and passes it by.
  THRONG_HD bool ask_to_enter(Cue& cue) {
    constexpr float kRim = 2;  // m that those who wait leave free for those who come out
    if (person_.doing == Doing::admitted) {
      return false;
    }
    const Way way = self_.way_to(person_.preference.option);
    const bool has_asked = person_.doing == Doing::outside;
    person_.desk = way.remaining < kDeskSight ? desk_.key : 0;
    person_.gap = way.remaining;
    if (way.remaining == 0 ||
        (has_asked && (round_.room >= round_.asking || round_.joiner == self_.motion.id + 1))) {
      end_wait();
      person_.doing = Doing::admitted;
      person_.place = static_cast<uint32_t>(&desk_ - desks_.all.data);
      return false;
    }
    const bool is_full = round_.room == 0;
    if (has_asked && is_full && !desk_.holds) {
      atomic_add(totals_.unserved, 1);
      return true;
    }
    person_.doing = way.remaining < kRim + 0.7F ? Doing::outside : Doing::travelling;
    if (person_.doing == Doing::outside) {
      // It makes way for those who come out, if it has been pushed into their path.
      const float ahead = way.remaining - kRim;
      cue = Cue::of(Cue::Kind::direct, ahead < -0.5F && is_full ? -way.direction : way.direction,
                    is_full ? (ahead < -0.5F ? 0.4F : ahead) : 1, is_full ? kLooseCrowd : kNoEase);
    } else if (desk_.holds && round_.room < round_.near && way.remaining < kRim + crowd_reach()) {
      cue = Cue::of(Cue::Kind::queue, Vec2(0.0F), 1, kLooseCrowd);
    }
    note_stop(is_full && desk_.holds && way.remaining < kRim + crowd_reach());
    return false;
  }

  const Attendee& self_;
  Person& person_;
  const Desks& desks_;
  const Desk& desk_;
  const DeskRound& round_;
  DeskTotals& totals_;
};

}  // namespace throng
