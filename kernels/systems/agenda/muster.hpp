// The first two passes of a round: people are counted, and each desk settles whose turn it is.
#pragma once

#include "kernels/systems/agenda/attendee.hpp"

namespace throng {

/// Runs over particles.
struct Muster {
  static constexpr const char* kLabel = "agenda";
  static constexpr uint32_t kGrain = 1024;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active()) {
      return;
    }
    const Attendee self{sim, index};
    if (!self.takes_part()) {
      return;
    }
    const Person& person = self.person;
    const bool is_on_leg = !self.walker.waiting() && person.stage == self.walker.stage;
    if (const Span<Mate> mates = self.mates(); !mates.empty()) {
      tell_mates(self, is_on_leg, mates[self.row.member_of(person).rank]);
    }
    if (person.doing == Doing::waiting && person.place < self.tables.venue_count) {
      atomic_add_together(self.tables.staying[person.place], 1U);
    }
    const uint32_t admitted = admitted_at(self);
    if (admitted != kNone) {
      atomic_add_together(self.tables.desks.rounds[admitted].inside, 1U);
    }
    THRONG_NO_UNROLL
    for (const uint32_t zone : self.tables.watched.near(self.position)) {
      if (const uint32_t desk = self.tables.venues[zone].desk;
          desk != kNone && desk != admitted && self.is_in(zone)) {
        atomic_add_together(self.tables.desks.rounds[desk].inside, 1U);
      }
    }
    const uint32_t own = is_on_leg && person.desk != 0 && person.doing != Doing::admitted ? self.desk() : kNone;
    if (own != kNone && person.desk == self.tables.desks.all[own].key) {
      report_at(self, own);
    }
  }

 private:
  /// Nobody waits for one who is lost or stuck.
  THRONG_HD static void tell_mates(const Attendee& self, bool is_on_leg, Mate& own) {
    const Walker& walker = self.walker;
    const float remaining = is_on_leg ? self.way_to(self.person.preference.option).remaining : 0;
    const bool is_cut_off = remaining >= kFar || walker.idle >= self.sim.stuck_updates;
    own = {self.position,
           is_cut_off ? 0 : self.now,
           remaining,
           walker.speed(),
           walker.stage,
           self.person.preference.option,
           self.person.doing,
           self.person.delay == 0 && self.person.stage == walker.stage && self.person.doing != Doing::fresh,
           self.person.alarmed != 0};
  }

  THRONG_HD static void join(Ends& ends, Rank rank) {
    atomic_max(ends.first, rank.reversed().bits);
    atomic_max(ends.last, rank.bits);
  }

  /// The desk of the zone that has let it in, or kNone. It counts there even if it is jostled out.
  THRONG_HD static uint32_t admitted_at(const Attendee& self) {
    const Person& person = self.person;
    const Span<const Desk> desks = self.tables.desks.all;
    if (person.doing == Doing::admitted) {
      return person.place < desks.size && desks[person.place].key == person.desk ? person.place : kNone;
    }
    return person.doing == Doing::waiting && person.place < self.tables.venue_count
               ? self.tables.venues[person.place].desk
               : kNone;
  }

  THRONG_HD static void report_at(const Attendee& self, uint32_t index) {
    const Desks& desks = self.tables.desks;
    const Desk& desk = desks.all[index];
    DeskRound& round = desks.rounds[index];
    const Person& person = self.person;
    if (person.stopped != 0) {
      atomic_max(desks.totals[index].longest_wait, self.now - person.stopped);
      atomic_add(round.stopped, 1);
    }
    switch (person.doing) {
      case Doing::queueing:
        atomic_add(round.inside, 1);
        join(desks.cells[desk.cell_at(person.along)], Rank::of(person.along, self.motion.id));
        atomic_max(round.line.last, Rank::of(person.along, self.motion.id).bits);
        // Nobody is called who has yet to get to their place.
        atomic_max(round.line.first,
                   Rank::of(greater(person.along, glm::distance(self.position, desks.point_at(desk, 0)) - 0.3F),
                            self.motion.id)
                       .reversed()
                       .bits);
        break;
      case Doing::called:
      case Doing::served:
        if (person.place < desk.server_count) {
          desks.taken[desk.first_server + person.place] = 1;
          atomic_add(round.busy, 1);
        }
        break;
      default:
        atomic_add(round.near, 1);
        atomic_add(round.asking,
                   (desk.is_service() ? person.stopped != 0 : person.doing == Doing::outside) ? 1 : 0);
        if (person.doing == Doing::joining || person.doing == Doing::outside) {
          atomic_max(round.bid, Rank::of(person.gap, self.motion.id).reversed().bits);
        }
    }
  }
};

/// Runs over desks. In a round, a service takes one person into its line and calls one from it.
struct RunDesks {
  static constexpr const char* kLabel = "agenda";

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (sim.clock->halt != Halt::none) {
      return;
    }
    const Desks& desks = sim.agenda->desks;
    const Desk& desk = desks.all[index];
    DeskRound& round = desks.rounds[index];
    DeskTotals& totals = desks.totals[index];
    const uint32_t bidder = round.bid != 0 ? Rank{round.bid}.reversed().id() + 1 : 0;
    if (!desk.is_service()) {
      round.room = desk.capacity - glm::min(round.inside, desk.capacity);
      round.joiner = round.room > 0 ? bidder : 0;
      totals.most_inside = glm::max(totals.most_inside, round.inside);
      totals.waiting = round.stopped;
      totals.most = glm::max(totals.most, totals.waiting);
      return;
    }
    round.tail = round.inside > 0 ? Rank{round.line.last}.distance() + desk.spacing : 0;
    const bool is_full = round.tail > desk.length;
    if (bidder != 0 && !is_full) {
      round.joiner = bidder;
      round.joins_at = round.tail;
      round.tail += desk.spacing;
    }
    constexpr float kAtHead = 2;  // m
    if (const Rank first = Rank{round.line.first}.reversed(); round.inside > 0 && first.distance() < kAtHead) {
      round.server = free_server(desks, desk);
      round.called = round.server != kNone && desk.is_open ? first.id() + 1 : 0;
    }
    totals.busy += int64_t{round.busy} * sim.decisions.steps;
    totals.waiting = round.stopped;
    totals.most = glm::max(totals.most, totals.waiting);
    totals.overflowed += is_full && round.asking > 0 ? sim.decisions.steps : 0;
  }

 private:
  /// The nearest to the queue's head, or kNone.
  THRONG_HD static uint32_t free_server(const Desks& desks, const Desk& desk) {
    uint32_t nearest = kNone;
    float least = kFar;
    for (uint32_t server = 0; server < desk.server_count; ++server) {
      const float squared =
          length_squared(desks.servers[desk.first_server + server] - desks.points[desk.first_point].at);
      if (desks.taken[desk.first_server + server] == 0 && squared < least) {
        least = squared;
        nearest = server;
      }
    }
    return nearest;
  }
};

}  // namespace throng
