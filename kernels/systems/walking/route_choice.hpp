// The quickest way, with the queues counted. These passes run once a second, in the order in which they stand.
//
// Each opening serves people in the order in which they get there, at the flow that its width or its flow limit
// allows. That gives the wait for each time of arrival. The best way on from each opening follows by Bellman's
// equation, and each person compares the approaches of the room that they are in.
#pragma once

#include "kernels/systems/walking/goals.hpp"

namespace throng {

inline constexpr uint32_t kTimeBins = Forecast<float>::kBins;
/// A second of walking costs this many of waiting. Without it, equally quick ways would cross each other.
inline constexpr float kWalkingCost = 1.2F;

/// One walker, as these passes see it.
struct Traveller {
  const SimParams& sim;
  uint32_t index;
  Tag tag = sim.now.position[index].tag;
  Vec2 position = vector_of<2>(sim.now.position[index]);
  const CrowdRow& crowd = sim.crowds[tag.crowd()];
  Walker& walker = sim.now.walker[index];

  /// Whether it is on a leg, or has yet to start on its first.
  [[nodiscard]] THRONG_HD bool is_travelling() const {
    return crowd.has_way_for(walker) && !tag.has(Tag::kDead) && (!walker.waiting() || walker.stage == 0) &&
           (sim.now.person == nullptr ||
            (sim.now.person[index].delay < kFar && !sim.now.person[index].is_at_service()));
  }
  [[nodiscard]] THRONG_HD const Leg& leg() const { return sim.legs[crowd.first_leg + walker.leg()]; }
  /// The approach that it follows, or kNone.
  [[nodiscard]] THRONG_HD uint32_t approach() const {
    return leg().choice_count > 0 ? sim.navigation.fields[field_of(sim, leg(), walker.choice())].approach
                                  : kNone;
  }

  /// m to the end of an approach, or kFar from another room.
  [[nodiscard]] THRONG_HD float length_of(const Approach& approach) const {
    return positive(sim.navigation.way(approach.field, position).remaining - approach.at_line);
  }

  /// s until it starts.
  [[nodiscard]] THRONG_HD float delay() const {
    if (sim.now.person != nullptr && sim.now.person[index].doing != Doing::fresh) {
      return sim.now.person[index].delay;
    }
    return walker.waiting()
               ? positive(crowd.draw(crowd.walk.delay, sim.seed, sim.now.velocity[index].id, Purpose::wait) -
                          static_cast<float>(walker.waited) * static_cast<float>(sim.time_step))
               : 0;
  }
  /// s; in a crowd, the quick and the slow arrive in the order in which they stand.
  [[nodiscard]] THRONG_HD float time_for(float length) const {
    return length / greater(crowd.walk.speed.mean, 0.1F);
  }
};

/// Runs over particles, and counts each walker at the opening that it makes for.
struct CountTravellers {
  static constexpr const char* kLabel = "route choice";
  static constexpr uint32_t kGrain = 1024;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active()) {
      return;
    }
    const Traveller self{sim, index};
    if (!self.is_travelling()) {
      return;
    }
    const uint32_t approach = self.approach();
    if (approach == kNone) {
      if (!self.walker.waiting()) {
        count_by_heading(self);
      }
      return;
    }
    const float length = self.length_of(sim.route_choice.approaches[approach]);
    if (length >= kFar) {
      self.walker.set_choice(self.walker.choice().shortest());  // it has been pushed into another room
    } else if (!self.walker.waiting() || !is_asleep(self)) {
      atomic_add(
          sim.route_choice.approach_forecasts[approach].counted.during(self.delay() + self.time_for(length)),
          1);
    }
  }

 private:
  /// Those who follow no approach stand in the queues all the same.
  THRONG_HD static void count_by_heading(const Traveller& self) {
    const RouteChoice& tables = self.sim.route_choice;
    const Vec2 heading = direction_of(unpack_pair(self.sim.now.velocity[self.index].z));
    uint32_t queue = kNone;
    float length = 0;
    float best = 0.8F;
    for (const uint32_t index : tables.index.near(self.position)) {
      const Approach& approach = tables.approaches[index];
      const Way way = self.sim.navigation.way(approach.field, self.position);
      if (const float agreement = glm::dot(way.direction, heading); agreement > best) {
        best = agreement;
        queue = approach.queue;
        length = positive(way.remaining - approach.at_line);
      }
    }
    if (queue != kNone) {
      atomic_add(tables.queue_forecasts[queue].counted_near.during(self.time_for(length)),
                 QueueForecast::kUnits);
    }
  }
};

/// Runs over approaches and times. It counts those who are there at each further opening too.
struct TraceTravellers {
  static constexpr const char* kLabel = "route choice";

  THRONG_HD void operator()(const SimParams& sim, uint32_t job) const {
    const RouteChoice& tables = sim.route_choice;
    const uint32_t approach = job / kTimeBins;
    const uint32_t bin = job % kTimeBins;
    const uint32_t people = tables.approach_forecasts[approach].counted[bin];
    if (people == 0) {
      return;
    }
    tables.approach_forecasts[approach].counted[bin] = 0;
    const uint32_t units = people * QueueForecast::kUnits;
    atomic_add(tables.queue_forecasts[tables.approaches[approach].queue].counted_near[bin], units);
    // A queue spreads them out, so they go on in several parties.
    constexpr uint32_t kMostParties = 16;
    const uint32_t parties = tables.approaches[approach].ends ? 0 : glm::min(people, kMostParties);
    for (uint32_t party = 0; party < parties; ++party) {
      const float place = (static_cast<float>(party) + 0.5F) / static_cast<float>(parties);
      follow(tables, approach, Forecast<float>::time_at(static_cast<float>(bin) + place), units / parties);
    }
  }

 private:
  THRONG_HD static void follow(const RouteChoice& tables, uint32_t approach, float time, uint32_t units) {
    constexpr int kMostOpenings = 64;
    for (int passed = 0; passed < kMostOpenings && tables.approaches[approach].onward_count > 0; ++passed) {
      const Onward onward = tables.best_after(approach, time);
      time += tables.queue_forecasts[tables.approaches[approach].queue].wait.at(time) +
              onward.length / tables.usual_speed;
      approach = onward.approach;
      atomic_add(tables.queue_forecasts[tables.approaches[approach].queue].counted_afar.during(time), units);
    }
  }
};

/// Runs over queues, and works out the wait for each time of arrival.
struct ForecastWaits {
  static constexpr const char* kLabel = "route choice";

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (sim.clock->halt != Halt::none) {
      return;
    }
    QueueForecast& queue = sim.route_choice.queue_forecasts[index];
    const float flow = flow_through(sim, sim.route_choice.queues[index]);
    queue.flow = flow;
    float standing = 0;
    float start = 0;
    for (uint32_t bin = 0; bin < kTimeBins; ++bin) {
      // One of those who were counted is the person who asks.
      queue.wait[bin] = positive(standing - 1) / flow;
      // All who are far off are sent the same way on, so their count jumps from one update to the next.
      constexpr float kTrust = 0.35F;
      constexpr float kPeople = 1.0F / QueueForecast::kUnits;
      const float from_afar =
          glm::mix(queue.from_afar[bin], kPeople * static_cast<float>(queue.counted_afar[bin]), kTrust);
      queue.from_afar[bin] = from_afar < 1e-3F ? 0 : from_afar;
      const float end = Forecast<float>::time_at(static_cast<float>(bin + 1));
      standing = positive(standing + kPeople * static_cast<float>(queue.counted_near[bin]) + from_afar -
                          flow * (end - start));
      start = end;
      queue.counted_near[bin] = 0;
      queue.counted_afar[bin] = 0;
    }
  }

 private:
  THRONG_HD static float pace_of(Footing footing) {
    return footing.factor / footing.steps * flow_on_steps(footing.steps);
  }

  /// 1/s. The model's own doors pass about this. Those under 0.75 m do so only when many press on.
  THRONG_HD static float flow_through(const SimParams& sim, Queue queue) {
    constexpr float kBoundaryLayers = 0.12F;  // m
    constexpr float kSqueeze = 0.75F;         // m
    float flow = 0;
    for (uint32_t index = queue.first_gap; index < queue.first_gap + queue.gap_count; ++index) {
      const Gap gap = sim.route_choice.gaps[index];
      const float own = sim.route_choice.specific_flow * (gap.width - kBoundaryLayers) *
                        saturate(gap.width / kSqueeze) * gap.pace *
                        pace_of(sim.marks.footing_at(gap.at, Vec2(0.0F), kUsualSpeed));
      flow += gap.turnstile == kNone ? own
                                     : lesser(own, gap.share * sim.marks.turnstiles[gap.turnstile].flow_limit);
    }
    return greater(flow, 1e-4F);
  }
};

/// Runs over approaches and times, and looks one opening farther ahead than the run before it.
struct ForecastDelays {
  static constexpr const char* kLabel = "route choice";
  uint32_t target;  ///< which outlook it writes

  THRONG_HD void operator()(const SimParams& sim, uint32_t job) const {
    if (sim.clock->halt != Halt::none) {
      return;
    }
    const RouteChoice& tables = sim.route_choice;
    const Approach& approach = tables.approaches[job / kTimeBins];
    ApproachForecast& forecast = tables.approach_forecasts[job / kTimeBins];
    const QueueForecast& queue = tables.queue_forecasts[approach.queue];
    const uint32_t bin = job % kTimeBins;
    const float through = Forecast<float>::time_at(static_cast<float>(bin)) + queue.wait[bin];
    float least = approach.onward_count > 0 ? kFar : 0;
    float flow = kFar;
    for (uint32_t choice = 0; choice < approach.onward_count; ++choice) {
      const Onward onward = tables.onward[approach.first_onward + choice];
      const ApproachForecast::Outlook& beyond = tables.approach_forecasts[onward.approach].outlooks[1 - target];
      const float detour = onward.length + tables.approaches[onward.approach].to_go - approach.to_go;
      const float delay = kWalkingCost * detour / tables.usual_speed +
                          beyond.delay.at(through + onward.length / tables.usual_speed);
      if (delay < least) {
        least = delay;
        flow = beyond.least_flow > 0 ? beyond.least_flow : kFar;
        forecast.onward[bin] = choice;
      }
    }
    forecast.outlooks[target].delay[bin] = queue.wait[bin] + least;
    if (bin == 0) {
      forecast.outlooks[target].least_flow = lesser(flow, queue.flow);
    }
  }
};

/// Runs over particles. Someone without an approach takes the best. The others change for a clear gain.
struct ChooseApproach {
  static constexpr const char* kLabel = "route choice";
  static constexpr uint32_t kGrain = 1024;
  /// From 1 up, one of the rounds in which people make up their minds before they start; else 0.
  uint32_t round;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active()) {
      return;
    }
    const Traveller self{sim, index};
    if (!self.is_travelling() || !self.leg().weighs_queues) {
      return;
    }
    // People think again at different times, or all would turn to the same opening at once.
    constexpr float kSecondThoughts = 0.25F;
    const float luck = random_unit(sim.seed, sim.now.velocity[index].id + self.crowd.key_shift, Purpose::choice,
                                   sim.clock->step * 64 + round) /
                       kSecondThoughts;
    const uint32_t own = self.approach();
    if (own != kNone && luck > 1) {
      return;
    }
    const RouteChoice& tables = sim.route_choice;
    const Choice shortest = shortest_way(self.leg(), self.tag, preference_of(sim, index));
    const uint32_t family = field_of(sim, self.leg(), shortest);
    const float delay = self.delay();
    float least = own == kNone ? kFar : worth_a_change(self, own, delay);
    uint32_t best = own;
    for (const uint32_t other : tables.index.near(self.position)) {
      const Approach& approach = tables.approaches[other];
      // The first test spares most reads of a field.
      if (approach.family != family || other == own || approach.to_go >= kFar ||
          cost_of(self, other, approach.least_length(self.position), delay) >= least) {
        continue;
      }
      if (const float length = self.length_of(approach); length < kFar) {
        if (const float cost = cost_of(self, other, length, delay); cost < least) {
          least = cost;
          best = other;
        }
      }
    }
    // A narrow opening's queue grows faster, so fewer turn to it at a time.
    if (best != own &&
        (own == kNone || luck < 2 * flow_of(tables, best) / (flow_of(tables, best) + flow_of(tables, own)))) {
      self.walker.follow(shortest.with_offset(tables.approaches[best].field - family));
    }
  }

 private:
  THRONG_HD static float flow_of(const RouteChoice& tables, uint32_t approach) {
    return tables.approach_forecasts[approach].outlooks[0].least_flow;
  }

  /// s from its start to the goal by an approach that is `length` long, with the walking weighted.
  THRONG_HD static float cost_of(const Traveller& self, uint32_t approach, float length, float delay) {
    const RouteChoice& tables = self.sim.route_choice;
    const float whole = length + tables.approaches[approach].to_go;
    // Those who stand a step behind may yet get in first.
    constexpr float kJostle = 0.5F;  // s
    const float arrival = delay + self.time_for(length) + kJostle;
    const QueueForecast& queue = tables.queue_forecasts[tables.approaches[approach].queue];
    const float own_turn = approach == self.approach() ? 0 : lesser(queue.wait.at(arrival), 1 / queue.flow);
    const float with_crowd =
        self.time_for(whole) + tables.approach_forecasts[approach].outlooks[0].delay.at(arrival) + own_turn;
    const float alone = whole / greater(self.walker.speed(), 0.1F);
    return greater(with_crowd, alone) + (kWalkingCost - 1) * alone;
  }

  /// The cost under which another approach is worth the change.
  [[nodiscard]] THRONG_HD float worth_a_change(const Traveller& self, uint32_t own, float delay) const {
    constexpr float kLeastShare = 0.1F;
    constexpr float kLeastGain = 1.5F;  // s
    constexpr float kPatience = 15;     // s
    const float cost = cost_of(self, own, self.length_of(self.sim.route_choice.approaches[own]), delay);
    // Someone who has not moved for longer than the whole way was to take no longer believes in it.
    const float held_up =
        positive(static_cast<float>(self.walker.idle) * self.sim.route_update_seconds - cost - kPatience);
    const float reluctance = round > 0 || self.walker.waiting() ? 0.25F : 1;
    return cost + held_up - reluctance * (kLeastShare * cost + kLeastGain);
  }
};

/// Runs over approaches once their fields are built, and reads off them how long the ways between openings are.
struct MeasureApproaches {
  static constexpr const char* kLabel = "navigation";
  static constexpr uint32_t kGrain = 16;
  float* at_line;    ///< m, for each approach
  float* remaining;  ///< m, for each onward approach: its field's value just beyond the opening

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const RouteChoice& tables = sim.route_choice;
    const Approach& approach = tables.approaches[index];
    at_line[index] = approach.ends ? 0 : value_beside(sim, approach, approach.field, -1) - kAside;
    if (!approach.ends && sim.navigation.forbids(approach.middle() - 2 * kAside * approach.across(),
                                                 4 * kAside * approach.across())) {
      at_line[index] = kFar;
    }
    for (uint32_t onward = approach.first_onward; onward < approach.first_onward + approach.onward_count;
         ++onward) {
      remaining[onward] =
          value_beside(sim, approach, tables.approaches[tables.onward[onward].approach].field, 1) + kAside;
    }
  }

 private:
  static constexpr float kAside = 0.15F;  // m

  /// At the middle of the opening, or as near to it as there is a way.
  THRONG_HD static float value_beside(const SimParams& sim, const Approach& approach, uint32_t field,
                                      float side) {
    constexpr int kTries = 15;
    float value = kFar;
    for (int k = 0; k < kTries && value >= kFar; ++k) {
      const int steps = k % 2 == 0 ? k / 2 : -(k + 1) / 2;
      const Vec2 point =
          approach.middle() + (static_cast<float>(steps) / kTries) * (approach.line.b - approach.line.a);
      value = sim.navigation
                  .way(field, point + (side * kAside) * approach.across() + positive(side) * approach.shift)
                  .remaining;
    }
    return value;
  }
};

}  // namespace throng
