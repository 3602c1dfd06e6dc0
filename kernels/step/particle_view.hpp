// One particle as the laws see it: its own values, its crowd's row and its surroundings.
#pragma once

#include "kernels/core/caching.hpp"
#include "kernels/neighbours/noted_neighbours.hpp"
#include "kernels/neighbours/visit.hpp"

namespace throng {

/// Where a substep reads and writes. In a scene without lists, each is `closing`.
enum class Hop : uint8_t {
  closing,  ///< from `now` to `next`, for the sort
  plain,    ///< from `now` to `next`, for CopyBack
  // The quick ones come in pairs. Walkers move only their positions and velocities, and change their other
  // columns in `now`. A decision leaves those in `next` as well, which can spare the closing substep its copy.
  outward,  ///< from `now` to `next`
  back,     ///< from `next` to `now`
};

/// `Set` holds the features that the pass is compiled for.
template <Features Set>
struct ParticleView {
  static constexpr Features kSet = Set;
  static constexpr int kDims = kDimsOf<Set>;
  static constexpr bool kHasList = (Set & (feature::kListing | feature::kListed)) != 0;
  /// Whether the grid can have a coarse level.
  static constexpr bool kMayMeetLarge = !kHasList;
  /// Whether `sees` can be false.
  static constexpr bool kMayOverlook = (Set & (feature::kCombat | feature::kExits | feature::kPlaces)) != 0;
  using Vector = Vec<kDims>;
  using Pair = PairRow;

  const SimParams& sim;
  uint32_t index;
  Hop hop;
  uint32_t late;           ///< the substeps before this one that the clock has yet to count
  mutable ListFront list;  ///< `survey` makes it, in a pass that makes lists
  Position stored_position;
  Velocity stored_velocity;
  Tag tag = stored_position.tag;
  uint32_t id = stored_velocity.id;
  const CrowdRow& crowd = sim.crowds[tag.crowd()];
  Vector position = vector_of<kDims>(stored_position);
  Vector velocity = vector_of<kDims>(stored_velocity);
  float radius = radius_of(crowd, tag);

  NearWalls walls = sees_walls() ? NearWalls(is_at_exit() ? sim.exit_walls : sim.walls, Vec2(position),
                                             !may(feature::kListed))
                                 : NearWalls();

  THRONG_HD ParticleView(const SimParams& params, uint32_t at, Hop way = Hop::closing, uint32_t uncounted = 0)
      : sim(params),
        index(at),
        hop(way),
        late(may(feature::kListed) ? uncounted : 0),
        list(may(feature::kListed) ? params.lists.read_front(at) : ListFront{}),
        stored_position(source().position[at]),
        stored_velocity(source().velocity[at]) {}

  /// The step that this substep is part of.
  [[nodiscard]] THRONG_HD uint64_t step() const {
    return sim.clock->step + (may(feature::kListed) ? (sim.clock->substep + late) / sim.substeps : 0);
  }
  /// m that anyone may have moved since the sort.
  [[nodiscard]] THRONG_HD float drift() const {
    return sim.clock->drift + static_cast<float>(late) * sim.longest_move();
  }

  /// The positions and velocities before the substep.
  [[nodiscard]] THRONG_HD const State& source() const {
    return may(feature::kListed) && hop == Hop::back ? sim.next : sim.now;
  }
  /// The positions and velocities after it.
  [[nodiscard]] THRONG_HD const State& target() const {
    return may(feature::kListed) && hop == Hop::back ? sim.now : sim.next;
  }
  /// The other columns after it. Before it, they are always in `now`.
  [[nodiscard]] THRONG_HD const State& written() const { return is_quick() ? sim.now : sim.next; }
  template <class Record, class Holder>
  THRONG_HD void write(Record* Holder::* column, Record value) const {
    (written().*column)[index] = value;
    if (may(feature::kListing) && is_quick()) {
      (sim.next.*column)[index] = value;
    }
  }
  [[nodiscard]] THRONG_HD bool is_quick() const { return kHasList && hop >= Hop::outward; }
  [[nodiscard]] THRONG_HD bool is_closing() const {
    return !kHasList || (may(feature::kListed) && hop == Hop::closing);
  }
  /// Whether walkers decide in this substep.
  [[nodiscard]] THRONG_HD bool decides() const {
    return kHasList ? may(feature::kListing) : sim.clock->decides;
  }

  [[nodiscard]] THRONG_HD float draw(const Distribution& trait, Purpose purpose, uint64_t counter = 0) const {
    return crowd.draw(trait, sim.seed, id, purpose, counter);
  }
  /// Where it really is. On levels or terrain, z is the height of the floor.
  [[nodiscard]] THRONG_HD Vec3 place() const { return place_of(widen(position)); }
  /// The same for a point that it has passed.
  [[nodiscard]] THRONG_HD Vec3 place_of(Vec3 point) const {
    if (kDims == 2 && uses(feature::kStanding)) {
      return {point.x, point.y, sim.edges.low.z};
    }
    return uses(feature::kLevels) ? sim.atlas.place_of(Vec2(point)) : point;
  }
  [[nodiscard]] THRONG_HD float mass() const { return draw(crowd.mass, Purpose::mass); }

  THRONG_HD static constexpr bool may(Features feature) { return (Set & feature) != 0; }
  [[nodiscard]] THRONG_HD bool uses(Features feature) const {
    return may(feature) && (sim.features & feature) != 0;
  }

  [[nodiscard]] THRONG_HD bool is_at_exit() const { return may(feature::kExits) && tag.has(Tag::kAtExit); }
  [[nodiscard]] THRONG_HD bool has_left() const { return may(feature::kExits) && tag.has_left(); }
  /// Then the world's edges are among its walls, or nothing to it.
  [[nodiscard]] THRONG_HD bool is_at_exit_or_beyond() const { return is_at_exit() || has_left(); }
  [[nodiscard]] THRONG_HD bool sees_walls() const {
    return is_at_exit() || (uses(feature::kPlaces) && !has_left() && !is_on_open_floor());
  }
  /// Whether its list says that no wall, edge, line or door is near.
  [[nodiscard]] THRONG_HD bool is_on_open_floor() const {
    return may(feature::kListed) &&
           (list.head.bits & (ListHead::kOpenFloor | ListHead::kStrayed)) == ListHead::kOpenFloor;
  }

  /// Whether the density pass notes its neighbours.
  [[nodiscard]] THRONG_HD bool has_notes() const { return Set == feature::kLiquid && sim.noted != nullptr; }

  /// Calls `visit(index, tag, offset, distance²)`.
  template <bool ToTouch = false, uint32_t Together = 1, class Visit>
  THRONG_HD void for_each_near(float range, Visit&& visit) const {
    throng::for_each_near<Set, ToTouch, Together>(sim, position, range, index, walls, visit);
  }

  /// Calls `visit(Neighbour)`. Each law must pass over those beyond its own range. `fetch(index)` comes first
  /// in a pass without lists, for loads that should overlap with those of the neighbour itself.
  template <class Visit, class Fetch>
  THRONG_HD void for_each_neighbour(Vec2 ranges, Visit&& visit, Fetch&& fetch) const {
    if constexpr (kHasList) {
      for_each_contact(ranges.x, visit);
    } else if (has_notes() && ranges.x > 0 &&
               NotedNeighbours(sim.noted, index).size() <= NotedNeighbours::kMost) {
      NotedNeighbours(sim.noted, index).for_each(index, [&](uint32_t other) {
        const Position at = sim.now.position[other];
        fetch(other);
        meet(other, at.tag, vector_of<kDims>(at) - position, visit);
      });
    } else {
      for_each_listed<Set>(sim, position, ranges, index,
                           [&](uint32_t other, Tag other_tag, Vector offset, float) {
                             fetch(other);
                             meet(other, other_tag, offset, visit);
                           });
    }
  }

  /// Whether another particle counts: it lives, has not gone another way, and is not behind a wall.
  [[nodiscard]] THRONG_HD bool sees(Tag other_tag, const Velocity& theirs, Vector offset) const {
    const bool is_absent = may(feature::kCombat | feature::kExits) && other_tag.has(Tag::kDead);
    return !(((is_absent || has_left()) && !goes_along_with(other_tag, theirs)) ||
             (may(feature::kPlaces) && walls.hide(Vec2(offset))));
  }

  template <class Visit>
  THRONG_HD void meet(uint32_t other, Tag other_tag, Vector offset, Visit&& visit) const {
    // The velocity is loaded before any branch, so that the loads overlap.
    meet(other, other_tag, source().velocity[other], offset, visit);
  }

  template <class Visit>
  THRONG_HD void meet(uint32_t other, Tag other_tag, Velocity theirs, Vector offset, Visit&& visit) const {
    if constexpr (Set == feature::kArmies) {
      offset.x =
          other_tag.has(Tag::kDead) ? 1e15F : offset.x;  // beyond any range: a branch would part the loads
    } else if (!sees(other_tag, theirs, offset)) {
      return;
    }
    const float squared = length_squared(offset);
    const float inverse = inverse_sqrt(greater(squared, 1e-36F));
    visit(Neighbour<kDims>{
        other, theirs.id, other_tag, squared * inverse,
        squared > 1e-36F ? offset * inverse : parting_direction<kDims>(sim.seed, id, theirs.id),
        vector_of<kDims>(theirs) - velocity, unpack_pair(theirs.z)});
  }

  /// Calls `visit(distance, away)` for each wall edge of the world within `range`.
  template <class Visit>
  THRONG_HD void for_each_edge(float range, Visit&& visit) const {
    for (int axis = 0; axis < kDims && !is_at_exit_or_beyond(); ++axis) {
      if (!sim.edges.is_wall[axis] || (axis < 2 && !sim.edges_repel)) {
        continue;
      }
      Vector up(0.0F);
      up[axis] = 1;
      if (const float below = position[axis] - sim.edges.low[axis]; below < range) {
        visit(below, up);
      }
      if (const float above = sim.edges.high[axis] - position[axis]; above < range) {
        visit(above, -up);
      }
    }
  }

  /// The same, for walls and wall edges alike, in a 2D world.
  template <class Visit>
  THRONG_HD void for_each_wall(float range, Visit&& visit) const {
    for_each_edge(range, visit);
    if (may(feature::kPlaces)) {
      walls.for_each_face(range, visit);
    }
  }

 private:
  template <class Visit>
  THRONG_HD void for_each_contact(float range, Visit&& visit) const {
    const Position* const positions = source().position;
    const auto touch = [&](uint32_t other, Position at) {
      const Velocity theirs = source().velocity[other];
      const Vec2 apart = vector_of<2>(at) - position;
      if (const Vec2 offset = may(feature::kLevels) ? Atlas::true_offset(apart) : apart;
          length_squared(offset) < 1.005F * square(range) || is_never_set(theirs.id)) {
        meet(other, at.tag, theirs, offset, visit);
      }
    };
    if (range <= 0) {
      return;
    }
    if (list.head.is_void != 0 || list.head.has(ListHead::kOverflowed | ListHead::kStrayed)) {
      for_each_in_stale_grid<Set>(sim, positions, position, range, drift(), [&](uint32_t other, Position at) {
        if (other != index) {
          touch(other, at);
        }
      });
      return;
    }
    THRONG_NO_UNROLL
    for (uint32_t member = 0; member < (list.head.bits & ListHead::kSize); ++member) {
      const uint32_t other = sim.lists.member(index, list, member);
      touch(other, positions[other]);
    }
  }

  /// Someone who has left meets only those who walk the same way.
  [[nodiscard]] THRONG_HD bool goes_along_with(Tag other_tag, const Velocity& theirs) const {
    return may(feature::kExits) && (other_tag.has_left() || !other_tag.has(Tag::kDead)) &&
           glm::dot(unpack_pair(source().velocity[index].z), unpack_pair(theirs.z)) > 0;
  }
};

}  // namespace throng
