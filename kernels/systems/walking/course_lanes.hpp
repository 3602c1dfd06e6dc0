// The courses of several walkers of one crowd at once, for those who have yet to start or only follow their
// way.
#pragma once

#include "kernels/step/particle_view.hpp"
#include "kernels/systems/walking/journey.hpp"
#include "kernels/systems/walking/walker_lanes.hpp"
#include "kernels/systems/walking/way_lanes.hpp"

namespace throng {

/// What `travel` and the agenda would make of them. But for the members here, each is the usual Course.
struct CourseLanes : Course {
  PlaneLanes direction;
  Lanes gain = 1.0F;
  uint32_t served;       ///< a bit for each lane that has a course. The rest are at a turn in their journey.
  uint32_t waiting = 0;  ///< likewise for each whose first wait goes on
  Words waited{};        ///< the Walker::waited of those

  /// For those in `bits` of the walkers that are stored from `first` on. It changes no state.
  CourseLanes(const SimParams& sim, const CrowdRow& crowd, uint32_t first, const WalkerLanes& walkers,
              const PlaneLanes& point, const Lanes& radius, uint32_t bits)
      : served(bits) {
    const uint32_t standing = bits & walkers.waiting().bits();
    follow_ways(sim, crowd, first, walkers, point, radius, bits ^ standing);
    if ((sim.features & feature::kAgenda) != 0) {
      heed_agenda(sim, first);
    } else {
      go_on_waiting(sim, crowd, first, standing);
    }
  }

 private:
  void follow_ways(const SimParams& sim, const CrowdRow& crowd, uint32_t first, const WalkerLanes& walkers,
                   const PlaneLanes& point, const Lanes& radius, uint32_t bits) {
    Words fields{};
    uint32_t on_fields = 0;
    uint32_t on_approaches = 0;
    while (bits != 0) {
      const Walker& walker = sim.now.walker[first + lowest_bit(bits)];
      const uint32_t same = walkers.on_same_way(bits);
      bits ^= same;
      const Leg& leg = sim.legs[crowd.first_leg + walker.leg()];
      if (leg.choice_count == 0) {
        const PlaneLanes straight = PlaneLanes::of(leg.direction);
        const Lanes swerve = walkers.swerve();
        direction =
            pick(LaneMask::of(same), pick(fabs(swerve) > 0.0F, swerved(straight, swerve), straight), direction);
      } else if (leads_to_shut_door(sim, walker.choice())) {
        served ^= same;
      } else {
        const uint32_t field = field_of(sim, leg, walker.choice());
        // The lanes that follow none must read some field too.
        fields = LaneMask::of(on_fields == 0 ? kAllLanes : same).all ? field : fields;
        on_fields |= same;
        if (const uint32_t approach = sim.navigation.fields[field].approach;
            leg.weighs_queues && approach != kNone) {
          on_approaches |= same;
          served ^= lanes_where(same, [&](uint32_t lane) {
            return is_abreast_of(sim.route_choice.approaches[approach], in_lane(point, lane));
          });
        }
      }
    }
    if (on_fields != 0) {
      const WayLanes way(sim.navigation, fields, point);
      direction = pick(LaneMask::of(on_fields), swerved(way.direction, walkers.swerve()), direction);
      served &= ~(on_fields & (way.remaining <= 2 * goal_range(way.spacing, radius)).bits());
      served &= ~(on_approaches & (way.remaining >= kFar).bits());
    }
  }

  void go_on_waiting(const SimParams& sim, const CrowdRow& crowd, uint32_t first, uint32_t bits) {
    waiting = lanes_where(bits, [&](uint32_t lane) {
      Walker walker = sim.now.walker[first + lane];
      const ParticleView<feature::kPeopleInTheOpen> self(sim, first + lane);
      const bool stays = walker.stage == 0 && (!crowd.has_way_for(walker) || !wait(self, walker).leaves);
      waited[lane] = walker.waited;
      return stays && walker.stage == 0;
    });
    served ^= bits ^ waiting;
  }

  void heed_agenda(const SimParams& sim, uint32_t first) {
    static_assert(offsetof(Cue, gain) == 2 * sizeof(float));
    const Cue* const cues = sim.now.cue + first;
    served = lanes_where(served, [&](uint32_t lane) {
      return cues[lane].kind == Cue::Kind::way && (cues[lane].flags & Cue::kInsists) == 0;
    });
    const auto words = transposed([&](uint32_t lane) { return cues + lane; });
    const PlaneLanes aside{words[0], words[1]};
    direction =
        pick((fabs(aside.x) > 0.0F) | (fabs(aside.y) > 0.0F), direction_of(direction + aside), direction);
    gain = 1 + words[2];
  }
};

}  // namespace throng
