// The last pass of a round, in which each person follows their agenda.
//
// The walking law takes people along a leg and notes when they arrive. Everything between two legs happens
// here: the waits, the chance of a stop, the choice among its zones, the queues, and the alarm that ends it
// all.
#pragma once

#include "kernels/systems/agenda/choosing.hpp"
#include "kernels/systems/agenda/groups.hpp"
#include "kernels/systems/agenda/pace.hpp"
#include "kernels/systems/agenda/queueing.hpp"
#include "kernels/systems/agenda/staying.hpp"
#include "kernels/systems/beacons/law.hpp"

namespace throng {

/// One person's round.
class Planner {
 public:
  THRONG_HD explicit Planner(const Attendee& self)
      : self_(self), sim_(self.sim), walker_(self.walker), person_(self.person) {}

  THRONG_HD Cue run() {
    float keeps = 1;
    if (self_.crowd.has_way_for(walker_)) {
      catch_up();
      listen();
      if (person_.doing == Doing::reacting) {
        react();
      } else if (walker_.waiting()) {
        wait();
      }
      if (person_.doing != Doing::reacting && !walker_.waiting()) {
        travel();
        keeps = walker_.waiting() ? 1 : keep_together(self_, cue_);
      }
      person_.stage = walker_.stage;
    }
    cue_.gain = keeps * gain_on_slope(self_) * pace_in_smoke(smoke_around(self_)) - 1;
    keep_off_steps(self_, cue_);
    return cue_;
  }

 private:
  [[nodiscard]] THRONG_HD uint32_t goal_leg() const { return self_.crowd.leg_count - 1; }
  [[nodiscard]] THRONG_HD const Stop& stop_of(uint32_t leg) const {
    return self_.tables.stops[self_.crowd.first_leg + leg];
  }

  /// Notices what has happened to its journey since the last round: an arrival, an edit or a script's goal.
  THRONG_HD void catch_up() {
    const bool is_fresh = person_.doing == Doing::fresh;
    if (is_fresh) {
      person_.entrance = entrance();
      person_.place = kNone;
    } else if (person_.stage == walker_.stage || person_.doing == Doing::reacting) {
      return;
    } else if (walker_.stage == person_.stage + 1 && walker_.waiting()) {
      --walker_.stage;
      if (self_.desk() != kNone && person_.doing != Doing::admitted) {
        return;  // it has come to a desk between two rounds, and has yet to wait its turn
      }
      ++walker_.stage;
    }
    if (walker_.waiting()) {
      begin_wait(walker_.stage > 0 ? zone_reached() : kNone);
    } else {
      begin_leg(false);
    }
  }

  /// As Person counts it.
  [[nodiscard]] THRONG_HD uint8_t entrance() const {
    if (!self_.row.has_goal || !stop_of(goal_leg()).has_leanings) {
      return 0;
    }
    const Stop& goal = stop_of(goal_leg());
    const Leg& leg = sim_.legs[self_.crowd.first_leg + goal_leg()];
    const float luck = random_unit(sim_.seed, self_.group_key(), Purpose::entrance);
    uint8_t nearest = 0;
    float least = kFar;
    for (uint32_t index = 0; index < goal.option_count; ++index) {
      const auto option = static_cast<uint8_t>(index + 1);
      if (luck < self_.tables.options[goal.first_option + index].entered_up_to) {
        return option;
      }
      const uint32_t field =
          field_of(sim_, leg, shortest_way(leg, self_.tag, {option, person_.preference.body}));
      if (const float length = sim_.navigation.way(field, self_.position).remaining; length < least) {
        least = length;
        nearest = option;
      }
    }
    return self_.row.enters_nearby ? nearest : 0;
  }

  /// Of the leg that it has just ended, or kNone.
  [[nodiscard]] THRONG_HD uint32_t zone_reached() const {
    const uint32_t field = self_.field_of_last_leg();
    uint32_t zone = kNone;
    // It may have been pushed back round a jamb since.
    for (int attempt = 0; attempt < 2 && zone == kNone && field != kNone; ++attempt) {
      const NearWalls walls = attempt == 0 ? NearWalls(sim_.walls, self_.position) : NearWalls();
      zone = sim_.navigation.sight(field, self_.position, 1, sim_.marks, walls).zone;
    }
    return zone < self_.tables.venue_count ? zone : kNone;
  }

  THRONG_HD void begin_wait(uint32_t zone) {
    person_.doing = Doing::waiting;
    person_.place = zone;
    person_.desk = 0;
    person_.stopped = 0;
    person_.delay = kFar;
  }

  /// `keeps_plan` is for one who has weighed the queues while it waited.
  THRONG_HD void begin_leg(bool keeps_plan, Choice planned = {}) {
    person_.doing = Doing::travelling;
    person_.began = self_.now;
    person_.desk = 0;
    person_.stopped = 0;
    person_.delay = 0;
    person_.held = 0;
    person_.preference.option = 0;
    person_.preference.option = self_.stop().is_split ? Chooser(self_).best() : 0;
    const Choice first = first_way(sim_, self_.leg(), self_.tag, person_.preference, self_.position);
    walker_.set_choice(keeps_plan && planned.offset > 0 && planned.family == first.family ? planned : first);
  }

  /// Starts on that leg, or on the first after it whose stop it makes.
  THRONG_HD void set_out(uint32_t leg) {
    const auto passes_by = [&](const Stop& stop) {
      return (stop.until != 0 && self_.now >= stop.until) ||
             random_unit(sim_.seed, self_.group_key(), Purpose::visit, leg) >= stop.chance;
    };
    while (leg < self_.crowd.leg_count && passes_by(stop_of(leg))) {
      ++leg;
    }
    const bool keeps_plan = walker_.stage == 0 && leg == 0;
    const Choice planned = walker_.choice();
    if (leg < self_.crowd.leg_count) {
      walker_.turn_to(leg);
      begin_leg(keeps_plan, planned);
    } else {
      walker_.turn_to(leg - 1);
      ++walker_.stage;
      begin_wait(kNone);
    }
  }

  /// Lets a round of its wait pass, and returns the s that were left before it.
  THRONG_HD float count_down(float duration) {
    const float left =
        positive(duration - static_cast<float>(walker_.waited) * static_cast<float>(sim_.time_step));
    walker_.waited += sim_.decisions.steps;
    return left;
  }

  THRONG_HD float count_delay_down() {
    return count_down(self_.crowd.draw(self_.crowd.walk.delay, sim_.seed, self_.motion.id, Purpose::wait));
  }

  THRONG_HD void wait() {
    const uint32_t next = walker_.leg();
    if (next == 0) {
      const float left = is_asleep(self_) ? kFar : count_delay_down();
      person_.delay = self_.row.awaits_alarm ? kFar : left;
    } else if (const uint32_t until = stop_of(next - 1).until; self_.now < until) {
      person_.delay = kFar;
    } else {
      const Distribution& stay = sim_.legs[self_.crowd.first_leg + next - 1].wait;
      person_.delay = count_down(stay.draw(sim_.seed, self_.group_key(), Purpose::wait, next));
    }
    // Those inside a full zone must not wait for those whom they keep out.
    const bool waits_for_all = person_.place == kNone || self_.tables.venues[person_.place].desk == kNone;
    const auto holds_up = [&](const Mate& mate) {
      return mate.stage == walker_.stage ? !mate.is_ready : mate.stage < walker_.stage && waits_for_all;
    };
    if (person_.delay > 0 || any_mate(self_, holds_up)) {
      cue_ = person_.place != kNone ? stay_in(self_, person_.place) : stand();
    } else if (next == self_.crowd.leg_count) {
      cue_.kind = Cue::Kind::leave;
    } else {
      set_out(next);
    }
  }

  /// When the alarm that reaches it now began, or 0.
  [[nodiscard]] THRONG_HD uint32_t alarm_here() const {
    const AgendaTables& tables = self_.tables;
    const auto has_begun = [&](uint32_t alarm) { return alarm != 0 && alarm <= self_.now; };
    if (!has_begun(tables.first_alarm)) {
      return self_.row.starts_alarmed ? self_.now : 0;
    }
    if (has_begun(tables.alarm)) {
      return tables.alarm;
    }
    bool is_heard =
        any_mate(self_, [](const Mate& mate) { return mate.is_alarmed; }) ||
        (tables.deck_alarms != nullptr && has_begun(tables.deck_alarms[sim_.atlas.deck_at(self_.position)]));
    for (const uint32_t zone : tables.watched.near(self_.position)) {
      is_heard = is_heard || (has_begun(tables.venues[zone].alarm) && self_.is_in(zone));
    }
    Beacons sounding{tables.sirens.part(0, 0), sim_.beacons.gains};
    while (sounding.all.size < tables.sirens.size && has_begun(tables.siren_alarms[sounding.all.size])) {
      ++sounding.all.size;
    }
    is_heard = is_heard || (!sounding.all.empty() &&
                            receive(sounding, sim_.place_of(sim_.now.position[self_.index])).level >=
                                self_.crowd.signal.threshold);
    return is_heard ? self_.now : 0;
  }

  /// Someone who is on the way out anyway walks on.
  THRONG_HD void listen() {
    if (person_.alarmed != 0 || !self_.row.has_goal) {
      return;
    }
    person_.alarmed = alarm_here();
    if (person_.alarmed == 0 || walker_.stage > 2 * goal_leg()) {
      return;
    }
    if (!walker_.waiting() && self_.desk() != kNone) {
      DeskVisit(self_, self_.desk()).give_up();
    }
    begin_wait(kNone);
    person_.doing = Doing::reacting;
  }

  THRONG_HD void react() {
    const float premovement =
        self_.crowd.draw(self_.row.premovement, sim_.seed, self_.motion.id, Purpose::premovement);
    person_.delay = greater(positive(premovement - self_.since(person_.alarmed)),
                            walker_.stage == 0 ? count_delay_down() : 0);
    const auto holds_up = [&](const Mate& mate) {
      return !mate.is_alarmed || (mate.doing == Doing::reacting && !mate.is_ready);
    };
    if (self_.crowd.has_sent(walker_)) {
      begin_leg(false);
    } else if (person_.delay > 0 || any_mate(self_, holds_up)) {
      cue_ = stand();
    } else {
      set_out(goal_leg());
    }
  }

  /// Now and then it thinks again, until it has joined a queue. A group goes where the first of it goes.
  THRONG_HD void reconsider() {
    constexpr float kSeconds = 2;
    const uint32_t desk = self_.desk();
    const bool is_settled =
        person_.doing == Doing::admitted || person_.doing == Doing::called || person_.doing == Doing::served ||
        (person_.doing == Doing::queueing && desk != kNone && self_.tables.desks.all[desk].is_open);
    if (!self_.stop().is_split || is_settled) {
      return;
    }
    const auto rounds = static_cast<uint32_t>(kSeconds / self_.round_seconds()) + 1;
    const bool is_due =
        (self_.now / sim_.decisions.steps + self_.motion.id) % rounds == 0 ||
        (person_.doing == Doing::outside && desk != kNone && !self_.tables.desks.all[desk].holds);
    const uint32_t led = option_of_leader(self_);
    const uint32_t option =
        led <= self_.stop().option_count ? led : (is_due ? Chooser(self_).best() : person_.preference.option);
    if (option != person_.preference.option) {
      // Its wait goes on in the other queue.
      person_.preference.option = static_cast<uint8_t>(option);
      person_.doing = Doing::travelling;
      person_.desk =
          person_.stopped != 0 && self_.desk() != kNone ? self_.tables.desks.all[self_.desk()].key : 0;
      walker_.follow(first_way(sim_, self_.leg(), self_.tag, person_.preference, self_.position));
    }
  }

  THRONG_HD void travel() {
    reconsider();
    const uint32_t desk = self_.desk();
    if (desk == kNone) {
      person_.doing = Doing::travelling;
    } else if (DeskVisit(self_, desk).go_on(cue_)) {
      cue_ = {};
      set_out(walker_.leg() + 1);
    }
  }

  const Attendee& self_;
  const SimParams& sim_;
  Walker& walker_;
  Person& person_;
  Cue cue_{};
};

/// Runs over particles.
struct FollowAgenda {
  static constexpr const char* kLabel = "agenda";
  static constexpr uint32_t kGrain = 512;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active()) {
      return;
    }
    const Attendee self{sim, index};
    Cue& cue = sim.now.cue[index];
    // Those who have left keep their pace, or they would make way too fast.
    cue = self.takes_part()
              ? Planner(self).run()
              : Cue{.direction = Vec2(0.0F), .gain = cue.gain, .kind = {}, .halt = 0, .ease = 0, .flags = 0};
  }
};

}  // namespace throng
