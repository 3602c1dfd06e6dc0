// The lifts' control, which runs before each decision of the walkers.
//
// It is collective control: a car goes on in its direction while any rider or call lies ahead, stops for those
// who want to go the same way unless it is full, and then turns.
#pragma once

#include "kernels/core/pass.hpp"
#include "kernels/systems/lifts/calling.hpp"
#include "kernels/systems/walking/goals.hpp"

namespace throng {

/// Runs over particles. It counts the calls, and gives each walker a cue.
struct CallLifts {
  static constexpr const char* kLabel = "lifts";
  static constexpr uint32_t kGrain = 1024;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active()) {
      return;
    }
    const LiftTables& lifts = *sim.lifts;
    const Position position = sim.now.position[index];
    const Vec2 point = vector_of<2>(position);
    const uint32_t deck = sim.atlas.deck_at(point);
    const uint32_t field = field_followed(sim, index);
    LiftCue cue{};
    if (const uint32_t stop = sim.atlas.decks[deck].stop; stop != kNone && !position.tag.has(Tag::kDead)) {
      cue = as_rider(sim, index, field, lifts.stops[stop], point);
    }
    if (field != kNone && cue.kind == LiftCue::Kind::none) {
      cue = Caller(sim, index, field, deck, point).call();
    }
    sim.now.lift_cue[index] = cue;
  }

 private:
  /// kNone unless it is on its way to a zone by the shortest way, since no approach leads into a lift.
  THRONG_HD static uint32_t field_followed(const SimParams& sim, uint32_t index) {
    const Tag tag = sim.now.position[index].tag;
    const CrowdRow& crowd = sim.crowds[tag.crowd()];
    if (!crowd.walk.enabled || tag.has(Tag::kDead) || sim.now.walker[index].waiting()) {
      return kNone;
    }
    const Walker walker = sim.now.walker[index];
    const Leg& leg = sim.legs[crowd.first_leg + walker.leg()];
    const uint32_t field = leg.choice_count > 0 ? field_of(sim, leg, walker.choice()) : kNone;
    return field != kNone && sim.navigation.fields[field].approach == kNone ? field : kNone;
  }

  THRONG_HD static LiftCue as_rider(const SimParams& sim, uint32_t index, uint32_t field, const LiftStop& stop,
                                    Vec2 point) {
    const LiftRow& lift = sim.lifts->rows[stop.lift];
    const Car& car = sim.lifts->cars[stop.lift];
    atomic_add(sim.lifts->calls[lift.first_stop].aboard, 1);
    atomic_add(sim.lifts->calls[lift.first_stop].load, lift.load_of(lift_area_of(sim, index)));
    const float share = sim.atlas.decks[stop.deck].slope.share_at(point);
    atomic_max(sim.lifts->calls[lift.first_stop].last_in, uint64_t{bits_of(1 - share)} << 32U | index);
    if (field == kNone) {
      return {};
    }
    const uint32_t best = best_ride(sim, field, stop, false).to;
    const uint32_t to = best == kNone ? car.stop : best;
    atomic_add(sim.lifts->calls[lift.first_stop + to].riders, 1);
    if (to == car.stop && car.is_open()) {
      return car.is_jammed(lift) ? cue_to_take_turns(sim, index, stop, point - stop.shift - stop.middle())
                                 : cue_to_alight(stop, point);
    }
    // Towards the back, for as long as others are getting in.
    const bool makes_room =
        (car.phase == CarPhase::boarding && (1 - share) * lift.depth > 0.25F) || share * lift.depth < 0.15F;
    return LiftCue::of(makes_room ? LiftCue::Kind::ride : LiftCue::Kind::hold, stop.inward());
  }
};

/// Moves one car on by a round.
class LiftControl {
 public:
  THRONG_HD LiftControl(const SimParams& sim, uint32_t lift)
      : sim_(sim),
        lift_(sim.lifts->rows[lift]),
        car_(sim.lifts->cars[lift]),
        calls_(sim.lifts->calls + lift_.first_stop) {}

  THRONG_HD void run(float seconds) {
    const bool has_anyone_passed = car_.is_open() && calls_[0].aboard != car_.aboard;
    car_.time = has_anyone_passed ? 0 : car_.time + seconds;
    car_.failures = has_anyone_passed ? 0 : car_.failures;
    car_.takes_turns =
        calls_[0].next_through != 0 || (calls_[car_.stop].leavers > 0 && car_.is_jammed(lift_)) ? 1 : 0;
    const bool was_overloaded = is_overloaded();
    car_.aboard = calls_[0].aboard;
    car_.load = calls_[0].load;
    if (is_overloaded() || calls_[0].next_through != 0) {
      send_through(static_cast<uint32_t>(is_overloaded() ? calls_[0].last_in : calls_[0].next_through));
    }
    // Nobody else tries after that, or one who does not fit could be pushed in again and again.
    if (const CarPhase next = was_overloaded && !is_overloaded() ? CarPhase::closing : next_phase();
        next != car_.phase) {
      car_.failures += car_.is_open() && is_in_vain() ? 1 : 0;
      car_.phase = next;
      car_.time = 0;
    }
    // The doors save up no credit, or two could pass before the next count.
    float& credit = sim_.marks.turnstiles[lift_.turnstile].credit;
    credit = lesser(credit, 1e-3F);
    for (uint32_t stop = 0; stop < lift_.stop_count; ++stop) {
      calls_[stop] = {};
    }
  }

 private:
  [[nodiscard]] THRONG_HD float height_of(uint32_t stop) const {
    return sim_.lifts->stops[lift_.first_stop + stop].height;
  }
  THRONG_HD void send_through(uint32_t index) const {
    const LiftStop& stop = sim_.lifts->stops[lift_.first_stop + car_.stop];
    const Vec2 point = vector_of<2>(sim_.now.position[index]);
    sim_.now.lift_cue[index] =
        sim_.atlas.deck_at(point) == stop.deck ? cue_to_alight(stop, point) : cue_to_board(stop, point);
  }
  /// Two can cross the sill in one substep. The doors then stay open until the last in has stepped out.
  [[nodiscard]] THRONG_HD bool is_overloaded() const {
    return car_.phase == CarPhase::boarding && lift_.capacity > 0 && car_.load > lift_.full_load();
  }
  /// Doors close on a crowd that does not get through.
  [[nodiscard]] THRONG_HD bool is_in_vain() const { return car_.time > 5 + 4 * lift_.transfer_time; }
  [[nodiscard]] THRONG_HD bool takes(uint32_t stop, uint32_t goes_down) const {
    // Those who wait at another lift get this one too if it is there already, or if they are more than a load.
    const auto way = static_cast<int>(goes_down);
    const Calls& calls = calls_[stop];
    const bool is_shared =
        (stop == car_.stop && car_.phase != CarPhase::moving) || calls.nearby_load[way] > lift_.full_load();
    return car_.load < glm::max(calls.fits_below[way], is_shared ? calls.nearby_fits_below[way] : 0);
  }

  THRONG_HD CarPhase next_phase() {
    switch (car_.phase) {
      case CarPhase::opening:
        return car_.time < lift_.door_time ? car_.phase : CarPhase::alighting;
      case CarPhase::alighting:
        if (calls_[car_.stop].riders > 0) {
          return is_in_vain() ? CarPhase::closing : car_.phase;
        }
        car_.goes_down ^= !takes(car_.stop, car_.goes_down) && next_stop(car_.goes_down) == kNone ? 1U : 0U;
        if (!takes(car_.stop, car_.goes_down)) {
          return CarPhase::closing;
        }
        return calls_[car_.stop].leavers > 0 && !is_in_vain() ? car_.phase : CarPhase::boarding;
      case CarPhase::boarding:
        if (calls_[car_.stop].riders > 0 && car_.is_jammed(lift_) && !is_in_vain()) {
          return CarPhase::alighting;  // someone has been pushed back in
        }
        return (takes(car_.stop, car_.goes_down) || is_overloaded()) && !is_in_vain() ? car_.phase
                                                                                      : CarPhase::closing;
      case CarPhase::closing:
        return car_.time < lift_.door_time ? car_.phase : set_off();
      case CarPhase::moving:
        return move();
      default:
        return set_off();
    }
  }

  /// The nearest stop ahead for a rider or for someone who goes the same way, or else the farthest with any
  /// call.
  [[nodiscard]] THRONG_HD uint32_t next_stop(uint32_t goes_down) const {
    const uint32_t step = goes_down != 0 ? kNone : 1;  // −1 wraps round
    uint32_t farthest = kNone;
    for (uint32_t stop = car_.stop + step; stop < lift_.stop_count; stop += step) {
      if (calls_[stop].riders > 0 || takes(stop, goes_down)) {
        return stop;
      }
      farthest = takes(stop, goes_down ^ 1U) ? stop : farthest;
    }
    return farthest;
  }

  THRONG_HD CarPhase set_off() {
    const bool is_asked_here = calls_[car_.stop].riders > 0 || takes(car_.stop, 0) || takes(car_.stop, 1);
    uint32_t target = next_stop(car_.goes_down);
    if (target == kNone) {
      car_.goes_down ^= 1U;
      target = next_stop(car_.goes_down);
    }
    if (is_asked_here && (target == kNone || car_.phase == CarPhase::shut)) {
      return CarPhase::opening;
    }
    if (target == kNone && (lift_.only_to == kNone || lift_.only_to == car_.stop)) {
      return CarPhase::shut;
    }
    car_.target = target == kNone ? lift_.only_to : target;
    car_.goes_down = car_.target < car_.stop ? 1 : 0;
    car_.trips += car_.aboard > 0 ? 1 : 0;
    return CarPhase::moving;
  }

  THRONG_HD CarPhase move() {
    const float rise = height_of(car_.target) - height_of(car_.stop);
    car_.height = height_of(car_.stop) + std::copysign(lift_.gone_after(car_.time, std::fabs(rise)), rise);
    if (car_.time < lift_.time_for(std::fabs(rise))) {
      return CarPhase::moving;
    }
    car_.stop = car_.target;
    car_.height = height_of(car_.stop);
    return calls_[car_.stop].riders > 0 || takes(car_.stop, 0) || takes(car_.stop, 1) ? CarPhase::opening
                                                                                      : CarPhase::shut;
  }

  const SimParams& sim_;
  const LiftRow& lift_;
  Car& car_;
  Calls* calls_;
};

/// Runs over lifts. It moves each on, unless no time has passed, and shows its state to the decks and the
/// doors.
struct RunLifts {
  static constexpr const char* kLabel = "lifts";
  float seconds;
  Deck* decks;
  uint32_t* open_stops;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (seconds > 0 && sim.clock->halt == Halt::none) {
      LiftControl(sim, index).run(seconds);
    }
    const LiftRow& lift = sim.lifts->rows[index];
    const Car& car = sim.lifts->cars[index];
    open_stops[lift.turnstile] = car.is_open() ? car.stop + 1 : 0;
    for (const LiftStop& stop : sim.lifts->stops.part(lift.first_stop, lift.stop_count)) {
      decks[stop.deck].elevation = car.height;
    }
  }
};

using LiftsPasses = PassList<CallLifts, RunLifts>;

}  // namespace throng
