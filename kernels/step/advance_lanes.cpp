// A CPU's Advance for several walkers at once. It serves those on open floor whose substep holds nothing rare,
// and leaves the rest untouched for the pass itself. Both ways give the same bits.
#include <algorithm>
#include <optional>

#include "kernels/backend/cpu/vectors.hpp"
#include "kernels/neighbours/list_lanes.hpp"
#include "kernels/neighbours/neighbour_lanes.hpp"
#include "kernels/step/advance.hpp"
#include "kernels/systems/contact/contact_lanes.hpp"
#include "kernels/systems/walking/course_lanes.hpp"

namespace throng {

namespace {

/// Fewer walkers than this are quicker one by one.
constexpr int kFewest = 2;

bool are_enough(uint32_t bits) { return std::popcount(bits) >= kFewest; }

/// For `desired_velocity`, of those who neither board nor step back.
struct Unhindered {
  static constexpr bool kMayBoard = false;
  static bool gives_way() { return false; }
  static bool makes_room(const Lanes& /*load*/) { return false; }
};

/// Some walkers of one crowd, among those that are stored from `first` on. Each stage drops the lanes that it
/// cannot serve. Until `move` has dropped the last, it writes nothing but their lists, which are scratch.
class Walkers {
 public:
  Walkers(const SimParams& sim, uint32_t first, Hop hop, const ParticleLanes& own, uint32_t bits)
      : sim_(sim),
        first_(first),
        hop_(hop),
        own_(own),
        crowd_(sim.crowds[own.crowds()[lowest_bit(bits)]]),
        served_(crowd_.walk.enabled && !crowd_.fixed ? bits : 0) {}

  /// A substep between decisions. Returns the lanes that it has served.
  uint32_t go_on(const ListLanes& lists, bool is_carried) {
    const DriveLanes drives{load_words(sim_.now.drive + first_)};
    keep(drives.has_velocity());
    meet_contacts(lists);
    move(drives, lists);
    if (hop_ < Hop::outward && !is_carried) {
      carry_over<feature::kPeopleWithAgenda | feature::kApart>();
    }
    store(own_.velocity[2]);
    if (hop_ == Hop::closing) {
      claim_slots();
    }
    return served_;
  }

  /// A substep with a decision, likewise.
  uint32_t decide() {
    const WalkerLanes walkers(sim_.now.walker + first_);
    const Lanes radius = own_.radius(crowd_.radius.min, crowd_.radius.max);
    keep(!walkers.has_idled(kIdleInVain));
    keep_the_unhindered(radius);
    if (!are_enough(served_)) {
      return 0;
    }
    const CourseLanes course(sim_, crowd_, first_, walkers, own_.point(), radius, served_);
    served_ = course.served;
    if (!are_enough(served_)) {
      return 0;
    }
    Impression<Lanes> seen = look_round(course.direction, radius);
    keep(!(walkers.has_idled(kIdleIfWedged) & (seen.ahead < kRoomAhead)));
    const ListLanes lists(sim_.lists, first_);
    keep(lists.suffice());
    meet_contacts(lists);

    const ConvergenceLanes convergence =
        ConvergenceLanes::from(sim_.now.convergence + first_).drawn_to(seen.converging, sim_.decisions.seconds);
    seen.converging = convergence.get();
    const PlaneLanes velocity = own_.motion();
    const PlaneLanes wanted = desired_velocity<Lanes>(Unhindered{}, crowd_.walk, course, seen,
                                                      {.velocity = velocity,
                                                       .narrowness_ahead = convergence.narrowness(),
                                                       .free_speed = walkers.speed() * course.gain,
                                                       .urgency = crowd_.walk.urgency,
                                                       .heading = course.direction,
                                                       .load = load_});
    const DriveLanes drives = DriveLanes::towards(wanted);
    move(drives, lists);

    carry_over<feature::kPeopleWithAgenda>();
    const State& written = hop_ >= Hop::outward ? sim_.now : sim_.next;
    for_each_lane(served_, [&](uint32_t lane) {
      const uint32_t index = first_ + lane;
      written.drive[index] = sim_.next.drive[index] = drives.in_lane(lane);
      written.convergence[index] = sim_.next.convergence[index] = convergence.in_lane(lane);
    });
    for_each_lane(served_ & course.waiting, [&](uint32_t lane) {
      written.walker[first_ + lane].waited = sim_.next.walker[first_ + lane].waited = course.waited[lane];
    });
    store(pack_pair(course.direction));
    return served_;
  }

 private:
  void keep(const LaneMask& mask) { served_ &= mask.bits(); }

  /// Those who are not steered, see no wall, are clear of slow zones, and will be on open floor until the next
  /// sort.
  void keep_the_unhindered(const Lanes& radius) {
    const PlaneLanes point = own_.point();
    const Lanes reach = detail::reach_on_floor(sim_, radius, own_.motion());
    const Lanes room = 1.001F * greater(reach, kWalkRange);
    const Edges& edges = sim_.edges;
    keep((point.x - room > edges.low.x) & (point.x + room < edges.high.x) & (point.y - room > edges.low.y) &
         (point.y + room < edges.high.y));
    if ((sim_.features & feature::kSteered) != 0) {
      served_ = lanes_where(served_, [&](uint32_t lane) { return !sim_.now.steering[first_ + lane].is_set(); });
    }
    if ((sim_.features & (feature::kPlaces | feature::kLines)) != 0) {
      keep(reach < lesser(sim_.walls.index.reach, sim_.marks.index.reach));
      served_ = lanes_where(served_, [&](uint32_t lane) {
        const Vec2 own = in_lane(point, lane);
        return sim_.marks.index.near(own).empty() &&
               NearWalls(sim_.walls, own, false).distance() > room.all[lane];
      });
    } else if (!sim_.marks.all.empty()) {
      served_ = lanes_where(served_, [&](uint32_t lane) {
        return std::ranges::none_of(sim_.marks.index.near(in_lane(point, lane)), [&](uint32_t item) {
          return sim_.marks.all[item].kind == Mark::Kind::slow_zone;
        });
      });
    }
  }

  /// As `survey` with a Glance. It makes their lists too.
  Impression<Lanes> look_round(const PlaneLanes& heading, const Lanes& radius) {
    const Lanes reach = detail::reach_of_list(sim_, radius);
    const NeighbourLanes near(sim_, first_, own_.point(),
                              greater(kWalkRange, reach + 2 * kFastestListed * sim_.lists.horizon), served_);
    served_ = near.served();
    // One walker alone has a sum for each of eight lanes, which take its neighbours in turn.
    const auto fresh = [&] { return Glance(crowd_.walk, heading); };
    std::array glances = {fresh(), fresh(), fresh(), fresh(), fresh(), fresh(), fresh(), fresh()};
    std::array<uint64_t, kLanes> listed{};  // a bit for each neighbour
    LaneMask coincide{};
    for (uint32_t place = 0; place < near.longest(); ++place) {
      const ParticleLanes theirs(sim_.now, [&](uint32_t lane) { return near.member(lane, place); });
      const PlaneLanes offset = pick(near.has(place), theirs.point() - own_.point(), {kOutOfSight, 0.0F});
      const Nearby other{offset, theirs.motion() - own_.motion(), unpack_pair(theirs.velocity[2])};
      coincide.all |= (Words(offset.x.all) | Words(offset.y.all)) == 0;
      for_each_lane(detail::may_come_within(other, reach, sim_.lists.horizon).bits(),
                    [&](uint32_t lane) { listed[lane] |= uint64_t{1} << place; });
      glances[place % kLanes].heed(other);
    }
    keep(!coincide);
    for_each_lane(served_, [&](uint32_t lane) {
      ListWriter list(sim_.lists, first_ + lane);
      for (uint64_t left = listed[lane]; left != 0; left &= left - 1) {
        list.add(near.member(lane, std::countr_zero(left)));
      }
      static_cast<void>(list.finish(in_lane(own_.motion(), lane), true));
    });
    return Glance::impression<Lanes>([&](auto sum) {
      const auto pair = [&](uint32_t lane) { return glances[lane].*sum + glances[lane + 4].*sum; };
      return (pair(0) + pair(2)) + (pair(1) + pair(3));
    });
  }

  void meet_contacts(const ListLanes& lists) {
    const LaneMask is_served = LaneMask::of(crowd_.contact.enabled ? served_ : 0);
    std::optional<ContactLanes<2>> contacts;
    const Lanes range = 1.005F * square(crowd_.radius.max + sim_.largest_radius);
    for (uint32_t place = 0; in_any_lane(is_served & lists.have(place)); ++place) {
      const LaneMask has = is_served & lists.have(place);
      const Words members = lists.members(place, has);
      const ParticleLanes other(hop_ == Hop::back ? sim_.next : sim_.now,
                                [&](uint32_t lane) { return members[lane]; });
      if (in_any_lane(has & (length_squared(other.point() - own_.point()) < range))) {
        (contacts ? *contacts : contacts.emplace(sim_, own_)).meet(other, has);
      }
    }
    if (contacts) {
      served_ &= ~contacts->left_out();
      load_ = contacts->load();
      pushed_ = PlaneLanes{contacts->force()[0], contacts->force()[1]} * (1 / masses());
    }
  }

  /// kg
  [[nodiscard]] Lanes masses() const {
    Lanes masses = crowd_.mass.min;
    for_each_lane(crowd_.mass.min == crowd_.mass.max ? 0 : served_, [&](uint32_t lane) {
      masses.all[lane] =
          crowd_.draw(crowd_.mass, sim_.seed, bits_of(own_.velocity[3].all[lane]), Purpose::mass);
    });
    return masses;
  }

  /// As Integrator, for those who stay under every cap on their speed and do not stray.
  void move(const DriveLanes& drives, const ListLanes& lists) {
    const PlaneLanes driven = (1 / crowd_.walk.relaxation) * (drives.velocity() - own_.motion());
    velocity_ = own_.motion() + (sim_.drag_kick * (pushed_ + PlaneLanes::of(Vec2(sim_.gravity)) + driven) -
                                 sim_.drag_loss * own_.motion());
    constexpr float kLongestMove = 0.5F * kWalkRange;  // well within the wall index's reach
    keep(length_squared(velocity_) <=
         square(lesser(lesser(sim_.speed_cap, kLeastSpeedCap), kLongestMove / sim_.substep)));
    const PlaneLanes way = velocity_ * sim_.substep + unpack_pair(own_.position[2]);
    position_ = own_.point() + way;
    remainder_ = way - (position_ - own_.point());
    if (hop_ != Hop::closing) {
      keep(length_squared(position_ - own_.point() - sim_.substep * lists.velocity()) <=
           square(kSureLeeway * sim_.substep));
    }
  }

  /// As `copy_other_columns`.
  template <Features Most>
  void carry_over() const {
    for_each_column([&](const char*, Features feature, auto column) {
      auto* const from = sim_.now.*column;
      auto* const to = sim_.next.*column;
      if ((feature & Most) == 0 || from == nullptr) {
        return;
      }
      if (served_ == kAllLanes) {
        std::memcpy(to + first_, from + first_, kLanes * sizeof *from);
      } else {
        for_each_lane(served_, [&](uint32_t lane) { to[first_ + lane] = from[first_ + lane]; });
      }
    });
  }

  void store(const Lanes& packed_heading) const {
    const State& target = hop_ == Hop::back ? sim_.now : sim_.next;
    store_transposed({position_.x, position_.y, pack_pair(remainder_), own_.position[3]}, served_,
                     target.position + first_);
    store_transposed({velocity_.x, velocity_.y, packed_heading, own_.velocity[3]}, served_,
                     target.velocity + first_);
  }

  void claim_slots() const {
    const Lattice& level = sim_.grid.levels[0];
    const Wholes cells = coordinates(level, position_.y, 1) * level.size.x + coordinates(level, position_.x, 0);
    for_each_lane(served_,
                  [&](uint32_t lane) { claim_slot_in(sim_, first_ + lane, level.first_cell + cells[lane]); });
  }

  const SimParams& sim_;
  uint32_t first_;
  Hop hop_;
  const ParticleLanes& own_;
  const CrowdRow& crowd_;
  uint32_t served_;    ///< a bit for each lane
  PlaneLanes pushed_;  ///< m/s², by contacts
  Lanes load_;         ///< N
  PlaneLanes position_;
  PlaneLanes remainder_;
  PlaneLanes velocity_;
};

/// Calls `serve(Walkers)` for each crowd among `bits`, without the lead jobs. Returns the lanes that were
/// served.
template <class Serve>
uint32_t serve_crowds(const SimParams& sim, uint32_t first, Hop hop, uint32_t bits, Serve&& serve) {
  uint64_t flags = 0;
  std::memcpy(&flags, sim.near_exit.flags + first, sizeof flags);
  if (flags != 0) {
    bits = lanes_where(bits, [&](uint32_t lane) { return sim.near_exit.flags[first + lane] == 0; });
  }
  if (!are_enough(bits)) {
    return 0;
  }
  const ParticleLanes own = ParticleLanes::from(hop == Hop::back ? sim.next : sim.now, first);
  uint32_t served = 0;
  for (bits &= ~own.has(Tag::kAtExit).bits(); are_enough(bits);) {
    const uint32_t crowd = alike(own.crowds(), bits);
    bits ^= crowd;
    served |= are_enough(crowd) ? serve(Walkers(sim, first, hop, own, crowd)) : 0;
  }
  return served;
}

}  // namespace

THRONG_WIDE_VECTORS [[gnu::flatten]] uint32_t decide_in_lanes(const SimParams& sim, uint32_t first, Hop hop) {
  return serve_crowds(sim, first, hop, kAllLanes, [](Walkers walkers) { return walkers.decide(); });
}

THRONG_WIDE_VECTORS [[gnu::flatten]] uint32_t go_on_in_lanes(const SimParams& sim, uint32_t first, Hop hop,
                                                             bool is_carried) {
  const ListLanes lists(sim.lists, first);
  return serve_crowds(sim, first, hop, lists.suffice().bits(),
                      [&](Walkers walkers) { return walkers.go_on(lists, is_carried); });
}

}  // namespace throng
