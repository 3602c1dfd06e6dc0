// The look round that comes with a decision. It shows a law the others several at a time, and where the scene
// has contact lists it makes them on the way.
#pragma once

#include "kernels/core/lanes.hpp"
#include "kernels/step/particle_view.hpp"

namespace throng {

/// Other particles in a 2D world, one in each lane.
struct Nearby {
  PlaneLanes offset;    ///< m. It is kOutOfSight in a lane that holds nobody, or someone who is not seen.
  PlaneLanes velocity;  ///< m/s, relative to the particle that looks
  PlaneLanes heading;
};

inline constexpr float kOutOfSight = 1e6F;

namespace detail {

/// Whether the two could come within `reach` in `seconds` if both kept their velocities.
THRONG_HD LaneMask may_come_within(const Nearby& other, Lanes reach, float seconds) {
  const PlaneLanes way = seconds * other.velocity;
  const PlaneLanes later = other.offset + way;
  // The nearest point of a line is at most half its length from one of its ends.
  return lesser(dot(other.offset, other.offset), dot(later, later)) < square(reach) + 0.25F * dot(way, way);
}

/// Two particles at the very same point get a direction in which to part.
template <class Self>
THRONG_HD Vec2 parted(const Self& self, Vec2 offset, const Velocity& theirs) {
  if ((bits_of(offset.x) | bits_of(offset.y)) != 0) [[likely]] {
    return offset;
  }
  return 1e-4F * parting_direction<2>(self.sim.seed, self.id, theirs.id);
}

/// Calls `note(index)` for each that `may_touch`, and `heed` for all.
#ifdef __CUDACC__
template <class Self, class MayTouch, class Note, class Heed>
THRONG_HD void visit_in_lanes(const Self& self, float range, MayTouch&& may_touch, Note&& note, Heed&& heed) {
  for_each_listed<Self::kSet>(
      self.sim, self.position, Vec2(range), self.index, [&](uint32_t index, Tag tag, Vec2 offset, float) {
        const Velocity theirs = self.sim.now.velocity[index];
        offset = parted(self, offset, theirs);
        const Nearby other{PlaneLanes::of(offset), PlaneLanes::of(vector_of<2>(theirs) - self.velocity),
                           PlaneLanes::of(unpack_pair(theirs.z))};
        if (may_touch(other)) {
          note(index);
        }
        if (self.sees(tag, theirs, offset)) {
          heed(other);
        }
      });
}
#else
template <class Self, class MayTouch, class Note, class Heed>
void visit_in_lanes(const Self& self, float range, MayTouch&& may_touch, Note&& note, Heed&& heed) {
  constexpr uint32_t kBatch = 6 * kLanes;
  enum Field : uint8_t { kX, kY, kSeenX, kSpeedX, kSpeedY, kHeading, kFields };
  alignas(Lanes) std::array<std::array<float, kBatch + kLanes>, kFields> fields;
  std::array<uint32_t, kBatch> indices;
  uint32_t size = 0;
  const auto flush = [&] {
    const Lanes ranks = Lanes::of(kLaneNumbers);
    for (uint32_t first = 0; first < size; first += kLanes) {
      const LaneMask is_filled = ranks < static_cast<float>(size - first);
      const auto load = [&](Field field, float if_empty) {
        return pick(is_filled, Lanes::load(&fields[field][first]), if_empty);
      };
      Nearby other{{load(kX, kOutOfSight), load(kY, 0)},
                   PlaneLanes{load(kSpeedX, 0), load(kSpeedY, 0)} - PlaneLanes::of(self.velocity),
                   unpack_pair(load(kHeading, 0))};
      if constexpr (Self::may(feature::kListing)) {
        for_each_lane(may_touch(other).bits(), [&](uint32_t lane) { note(indices[first + lane]); });
      }
      if constexpr (Self::kMayOverlook) {
        other.offset.x = load(kSeenX, kOutOfSight);
      }
      heed(other);
    }
    size = 0;
  };
  for_each_listed<Self::kSet>(
      self.sim, self.position, Vec2(range), self.index, [&](uint32_t index, Tag tag, Vec2 offset, float) {
        const Velocity theirs = self.sim.now.velocity[index];
        offset = parted(self, offset, theirs);
        fields[kX][size] = offset.x;
        fields[kY][size] = offset.y;
        if constexpr (Self::kMayOverlook) {
          fields[kSeenX][size] = self.sees(tag, theirs, offset) ? offset.x : kOutOfSight;
        }
        fields[kSpeedX][size] = theirs.x;
        fields[kSpeedY][size] = theirs.y;
        fields[kHeading][size] = theirs.z;
        indices[size] = index;
        if (++size == kBatch) [[unlikely]] {
          flush();
        }
      });
  flush();
}
#endif

/// m from a particle that does not stray, within which the ground can matter to it until the next sort.
template <class Real>
THRONG_HD Real reach_on_floor(const SimParams& sim, Real radius, PlaneVector<Real> velocity) {
  using std::fabs;
  const Real speed = fabs(velocity.x) + fabs(velocity.y) + kLeeway;
  return radius + sim.largest_radius + speed * sim.lists.horizon + sim.speed_cap * sim.substep;
}

/// m within which a particle lists those who keep their velocities.
template <class Real>
THRONG_HD Real reach_of_list(const SimParams& sim, Real radius) {
  return radius + sim.largest_radius + 2 * kLeeway * sim.lists.horizon;
}

/// Whether nothing that is drawn on the ground can matter to the particle until the next sort, or until it
/// strays.
template <class Self>
THRONG_HD bool is_on_open_floor(const Self& self) {
  const SimParams& sim = self.sim;
  const float reach = reach_on_floor(sim, self.radius, self.velocity);
  if (self.position.x - reach <= sim.edges.low.x || self.position.x + reach >= sim.edges.high.x ||
      self.position.y - reach <= sim.edges.low.y || self.position.y + reach >= sim.edges.high.y) {
    return false;
  }
  if (!self.uses(feature::kPlaces | feature::kLines)) {
    return true;
  }
  return reach < sim.walls.index.reach && reach < sim.marks.index.reach && self.walls.distance() > reach &&
         sim.marks.index.near(self.position).empty();
}

}  // namespace detail

/// Calls `heed(Nearby)` for all that are seen within `range`, and for some beyond. In a pass that makes contact
/// lists, it must be called once for each particle, before any law meets its neighbours.
template <class Self, class Heed>
THRONG_HD void survey(const Self& self, float range, Heed&& heed) {
  const ContactLists& lists = self.sim.lists;
  constexpr bool kLists = Self::may(feature::kListing);
  const float reach = detail::reach_of_list(self.sim, self.radius);
  ListWriter list(lists, self.index);
  detail::visit_in_lanes(
      self, kLists ? greater(range, reach + 2 * kFastestListed * lists.horizon) : range,
      [&](const Nearby& other) { return detail::may_come_within(other, reach, lists.horizon); },
      [&](uint32_t other) {
        if constexpr (kLists) {
          list.add(other);
        }
      },
      heed);
  if constexpr (kLists) {
    self.list = list.finish(self.velocity, detail::is_on_open_floor(self));
  }
}

}  // namespace throng
