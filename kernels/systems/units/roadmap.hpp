// The ways round walls between any two spots.
//
// A roadmap has a node off each corner, and knows the shortest way between all pairs of nodes. A way from one
// spot to another leads to a node that the first sees, and leaves by one that sees the second.
#pragma once

#include "kernels/systems/units/barriers.hpp"

namespace throng {

/// The nodes for bodies of one size.
struct Roadmap {
  uint32_t first_node;
  uint32_t count;
  uint32_t first_pair;
  uint32_t kinds;   ///< of the barriers that it goes round
  float clearance;  ///< m
};

/// The roadmaps that one unit may use, in the order in which it prefers them.
struct Roads {
  uint32_t wide;
  uint32_t narrow;
  uint32_t through_doors;  ///< the same as `narrow` while no door is shut
};

/// The shortest way from a node to some spot.
struct Lead {
  float direct;   ///< m, if the node sees the spot; else kFar
  float length;   ///< m, or kFar
  uint32_t last;  ///< the node from which it goes straight there
};

/// What a node knows of the two ends of the way that a unit is looking for.
struct Signpost {
  Lead start;
  Lead goal;
};

/// Where a way enters and leaves a roadmap.
struct Transit {
  float length = kFar;  ///< m
  uint32_t first = 0;
  uint32_t last = 0;
};

struct Wayfinding {
  Barriers barriers;
  Span<const Roadmap> roadmaps;
  Span<const Spot> nodes;
  const float* lengths = nullptr;  ///< m, by roadmap, last node and first node
  const uint16_t* hops = nullptr;  ///< the second node of each of those ways

  [[nodiscard]] THRONG_HD Spot node(const Roadmap& map, uint32_t number) const {
    return nodes[map.first_node + number];
  }
  [[nodiscard]] THRONG_HD uint32_t hop(const Roadmap& map, uint32_t from, uint32_t to) const {
    return hops[map.first_pair + to * map.count + from];
  }

  // Several threads share the next two, each with every `lanes`th node. All do the first before any does the
  // second.

  THRONG_HD void sight(const Roadmap& map, Spot spot, Lead Signpost::* end, Signpost* signposts, uint32_t lane,
                       uint32_t lanes) const {
    for (uint32_t number = lane; number < map.count; number += lanes) {
      const Spot there = node(map, number);
      const bool sees = barriers.connect(spot, there, map.kinds, map.clearance);
      signposts[map.first_node + number].*end = {sees ? glm::distance(spot.at, there.at) : kFar, kFar, 0};
    }
  }

  THRONG_HD void spread(const Roadmap& map, Lead Signpost::* end, Signpost* signposts, uint32_t lane,
                        uint32_t lanes) const {
    Signpost* const own = signposts + map.first_node;
    for (uint32_t last = 0; last < map.count; ++last) {
      const float direct = (own[last].*end).direct;
      for (uint32_t number = lane; direct < kFar && number < map.count; number += lanes) {
        Lead& lead = own[number].*end;
        if (const float length = lengths[map.first_pair + last * map.count + number] + direct;
            length < lead.length) {
          lead.length = length;
          lead.last = last;
        }
      }
    }
  }

  /// From the signposts' start to their goal.
  [[nodiscard]] THRONG_HD static Transit transit(const Roadmap& map, const Signpost* signposts) {
    Transit best;
    for (uint32_t number = 0; number < map.count; ++number) {
      const Signpost& post = signposts[map.first_node + number];
      if (const float length = post.start.direct + post.goal.length; length < best.length) {
        best = {length, number, post.goal.last};
      }
    }
    return best;
  }

  /// From any spot to the signposts' start.
  [[nodiscard]] THRONG_HD Transit way_back(const Roadmap& map, Spot from, const Signpost* signposts) const {
    Transit best;
    THRONG_NO_UNROLL
    for (uint32_t number = 0; number < map.count; ++number) {
      const Lead lead = signposts[map.first_node + number].start;
      const float length = glm::distance(from.at, node(map, number).at) + lead.length;
      if (length < best.length && barriers.connect(from, node(map, number), map.kinds, map.clearance)) {
        best = {length, number, lead.last};
      }
    }
    return best;
  }

  /// Whether the unit can go straight there, so that `find` needs no signposts.
  [[nodiscard]] THRONG_HD bool is_straight(Roads roads, Spot from, Spot to) const {
    return !barriers.has_walls || barriers.connect(from, to, Barrier::kAny, roadmaps[roads.narrow].clearance);
  }

  /// Calls `turn(spot)` for each corner between the two, and returns whether there is a way at all. The unit
  /// goes up to `detour` m farther to keep to wide passages, and through shut doors only if it must.
  template <class Turn>
  THRONG_HD bool find(Roads roads, float detour, Spot from, Spot to, const Signpost* signposts,
                      Turn&& turn) const {
    if (is_straight(roads, from, to)) {
      return true;
    }
    const Roadmap* map = &roadmaps[roads.narrow];
    Transit way = transit(*map, signposts);
    if (const Transit wide = transit(roadmaps[roads.wide], signposts);
        wide.length < lesser(way.length + detour, kFar)) {
      map = &roadmaps[roads.wide];
      way = wide;
    }
    if (way.length >= kFar) {
      map = &roadmaps[roads.through_doors];
      if (barriers.connect(from, to, map->kinds, map->clearance)) {
        return true;
      }
      way = transit(*map, signposts);
    }
    if (way.length >= kFar) {
      return false;
    }
    for (uint32_t number = way.first; number != way.last; number = hop(*map, number, way.last)) {
      turn(node(*map, number));
    }
    turn(node(*map, way.last));
    return true;
  }

  /// Calls `visit(roadmap)` once for each of a unit's.
  template <class Visit>
  THRONG_HD void for_each_roadmap(Roads roads, Visit&& visit) const {
    visit(roadmaps[roads.narrow]);
    if (roads.wide != roads.narrow) {
      visit(roadmaps[roads.wide]);
    }
    if (roads.through_doors != roads.narrow) {
      visit(roadmaps[roads.through_doors]);
    }
  }
};

}  // namespace throng
