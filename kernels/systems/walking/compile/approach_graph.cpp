#include "kernels/systems/walking/compile/approach_graph.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dominator_tree.hpp>
#include <set>

#include "geometry/narrows.hpp"
#include "kernels/systems/walking/compile/exits.hpp"

namespace throng {
namespace {

/// How much of a place people choose among.
struct Detail {
  float widest;       ///< m, of the inner openings
  bool splits_zones;  ///< into their parts, such as the lanes of a row of gates
};

/// The exits' thresholds, the flow limits and the portals, which are openings however wide they are.
struct GivenLines {
  explicit GivenLines(const Places& places) : lines(places.thresholds) {
    std::ranges::for_each(
        lines, [&](Segment line) { gaps.push_back({midpoint_of(line), length_of(line), kNone, 1}); });
    for (const Mark& mark : places.marks) {
      if (mark.kind == Mark::Kind::turnstile && !limit_thresholds(places, mark)) {
        lines.push_back(mark.line);
        gaps.push_back({midpoint_of(mark.line), length_of(mark.line), mark.slot, 1});
      }
    }
    first_portal = static_cast<uint32_t>(lines.size());
    for (const DeckTables::Doorstep& step : places.decks.doorsteps) {
      const Segment line = places.decks.ghosts[step.ghost].portal;
      lines.push_back(line);
      gaps.push_back({midpoint_of(line), length_of(line), kNone, 1, step.pace});
    }
  }

  std::vector<Segment> lines;  ///< the thresholds come first, in the order of the exits
  std::vector<Gap> gaps;
  uint32_t first_portal = 0;  ///< they come last, in the order of the doorsteps

 private:
  /// Shares the limit out among the thresholds that it lies at or behind. Returns whether there are any.
  bool limit_thresholds(const Places& places, const Mark& limit) {
    const Span<const Segment> edges{places.edges.data(), static_cast<uint32_t>(places.edges.size())};
    std::vector<Gap*> limited;
    float width = 0;
    size_t index = 0;
    for (const Zone& exit : places.zones) {
      for (const size_t end = index + exit.threshold_count; index < end; ++index) {
        const Vec2 middle = gaps[index].at;
        const Vec2 foot = middle - limit.line.offset_to(middle);
        const float depth = places.zones[exit.drawn].region.is_within(edges, foot, kExitRim)
                                ? Exit::kDeepest + kExitRim
                                : 2 * kApron;
        const Vec2 across = depth * direction_of(left_of(lines[index].b - lines[index].a));
        if (limit.line.crossed_between(middle - across, middle + across)) {
          limited.push_back(&gaps[index]);
          width += gaps[index].width;
        }
      }
    }
    std::ranges::for_each(limited,
                          [&](Gap* gap) { *gap = {gap->at, gap->width, limit.slot, gap->width / width}; });
    return !limited.empty();
  }
};

/// Each polygon of a region, with its holes.
std::vector<Region> parts_of(const Region& region, const std::vector<Segment>& edges) {
  std::vector<Region> parts;
  const uint32_t end = region.first_edge + region.edge_count;
  for (uint32_t first = region.first_edge, next = first; first < end; first = next) {
    Rooms::Box box;
    float area = 0;
    do {
      box.include({edges[next].a, edges[next].a});
      area += cross(edges[next].a - edges[first].a, edges[next].b - edges[first].a);
      ++next;
    } while (edges[next - 1].b != edges[first].a && next < end);
    if (area < 0 && !parts.empty()) {
      parts.back().edge_count += next - first;
    } else {
      parts.push_back({box.low, box.high, first, next - first});
    }
  }
  return parts;
}

class GraphBuilder {
 public:
  GraphBuilder(const Places& places, const GivenLines& given, Rooms rooms, Detail detail, ApproachGraph& graph)
      : places_(places), given_(given), rooms_(std::move(rooms)), detail_(detail), graph_(graph) {
    for (const Rooms::Opening& opening : rooms_.openings) {
      // Plans are often drawn along the lattice, and rounding must not decide which side a node is on.
      const Vec2 aside = 0.0013F * direction_of(left_of(opening.line.b - opening.line.a));
      graph.openings.push_back({opening.line.a + aside, opening.line.b + aside});
    }
  }

  /// A goal that leaves no choice in any room gets no approaches.
  void add_goal(uint32_t index, const Goal& goal, std::span<const uint32_t> zones) {
    drafts_.clear();
    thresholds_.clear();
    std::ranges::for_each(zones, [&](uint32_t zone) { draft_ends(zone, goal.least_gap); });
    draft_crossings(goal.least_gap);
    std::vector<std::vector<uint32_t>> by_room(rooms_.boxes.size());
    for (uint32_t draft = 0; draft < drafts_.size(); ++draft) {
      std::ranges::for_each(drafts_[draft].from, [&](uint32_t room) { by_room[room].push_back(draft); });
    }
    if (std::ranges::none_of(by_room, [](const auto& own) { return own.size() > 1; })) {
      return;
    }
    const auto first = static_cast<uint32_t>(graph_.approaches.size());
    for (const Draft& draft : drafts_) {
      std::set<uint32_t> onward;
      std::ranges::for_each(draft.to,
                            [&](uint32_t room) { onward.insert(by_room[room].begin(), by_room[room].end()); });
      std::erase_if(onward, [&](uint32_t other) { return drafts_[other].queue == draft.queue; });
      graph_.approaches.push_back({.line = draft.line,
                                   .ends = draft.to.empty(),
                                   .family = kNone,
                                   .field = kNone,
                                   .queue = draft.queue,
                                   .first_onward = static_cast<uint32_t>(graph_.onward.size()),
                                   .onward_count = static_cast<uint32_t>(onward.size()),
                                   .shift = draft.shift});
      std::ranges::for_each(onward, [&](uint32_t other) { graph_.onward.push_back({first + other, 0}); });
      Rooms::Box box{glm::min(draft.line.a, draft.line.b), glm::max(draft.line.a, draft.line.b)};
      std::ranges::for_each(draft.from, [&](uint32_t room) { box.include(rooms_.boxes[room]); });
      graph_.reaches.push_back({index, box,
                                static_cast<uint32_t>(std::ranges::find(zones, draft.zone) - zones.begin()),
                                draft.target});
    }
  }

 private:
  /// An approach, with the rooms that it leads from and to.
  struct Draft {
    Segment line;
    uint32_t queue;
    std::set<uint32_t> from;
    std::set<uint32_t> to = {};
    uint32_t zone = kNone;
    Region target = {};
    Vec2 shift{0.0F};
  };

  /// Null unless the opening is a portal.
  [[nodiscard]] const DeckTables::Doorstep* doorstep_of(uint32_t opening) const {
    return opening >= given_.first_portal && opening < given_.lines.size()
               ? &places_.decks.doorsteps[opening - given_.first_portal]
               : nullptr;
  }

  /// The rooms from and to which the opening leads. A portal leads only leftwards, to the room behind its twin.
  [[nodiscard]] std::vector<std::pair<uint32_t, uint32_t>> crossings_of(uint32_t opening,
                                                                        bool leftwards) const {
    std::vector<std::pair<uint32_t, uint32_t>> all;
    const DeckTables::Doorstep* step = doorstep_of(opening);
    for (const Rooms::Sides sides : rooms_.openings[opening].sides) {
      if (step == nullptr) {
        all.push_back(leftwards ? std::pair(sides.right, sides.left) : std::pair(sides.left, sides.right));
      } else if (leftwards && step->twin != kNone && places_.decks.ghosts[step->ghost].leads_on) {
        std::ranges::for_each(rooms_.openings[given_.first_portal + step->twin].sides,
                              [&](Rooms::Sides behind) { all.emplace_back(sides.right, behind.right); });
      }
    }
    return all;
  }

  [[nodiscard]] Gap gap_of(size_t opening) const {
    Gap gap = opening < given_.gaps.size() ? given_.gaps[opening]
                                           : Gap{midpoint_of(rooms_.openings[opening].line), 0, kNone, 1};
    gap.width = rooms_.openings[opening].width;
    return gap;
  }

  /// All who go the same way stand in one queue, whatever their goal.
  uint32_t queue_for(std::pair<uint32_t, uint32_t> key, const std::vector<Gap>& gaps) {
    const auto [entry, is_new] = queues_.emplace(key, graph_.queues.size());
    if (is_new) {
      graph_.queues.push_back({static_cast<uint32_t>(graph_.gaps.size()), static_cast<uint32_t>(gaps.size())});
      graph_.gaps.insert(graph_.gaps.end(), gaps.begin(), gaps.end());
    }
    return entry->second;
  }

  void draft_ends(uint32_t index, float least_gap) {
    const Zone& zone = places_.zones[index];
    const Span<const Segment> edges{places_.edges.data(), static_cast<uint32_t>(places_.edges.size())};
    uint32_t first_threshold = 0;
    std::ranges::for_each(std::span(places_.zones).first(index),
                          [&](const Zone& earlier) { first_threshold += earlier.threshold_count; });
    for (const Region& part :
         detail_.splits_zones ? parts_of(zone.region, places_.edges) : std::vector{zone.region}) {
      std::vector<Gap> gaps;
      for (uint32_t threshold = first_threshold; threshold < first_threshold + zone.threshold_count;
           ++threshold) {
        thresholds_.insert(threshold);
        if (part.is_within(edges, given_.gaps[threshold].at, 0.01F)) {
          gaps.push_back(gap_of(threshold));
        }
      }
      if (gaps.empty()) {
        // People enter anywhere on its rim.
        gaps.push_back(
            {(part.low + part.high) / 2.0F, std::max(2 * glm::distance(part.low, part.high), 1.0F), kNone, 1});
      }
      Draft draft{.line = {part.low, part.high},
                  .queue = queue_for({index, part.first_edge}, gaps),
                  .from = {},
                  .zone = index,
                  .target = part};
      for (uint32_t room = 0; room < rooms_.boxes.size(); ++room) {
        if (rooms_.boxes[room].meets({part.low - kGoalSight, part.high + kGoalSight})) {
          draft.from.insert(room);
        }
      }
      if (!draft.from.empty() && std::ranges::max(gaps, {}, &Gap::width).width + 0.005F >= least_gap) {
        drafts_.push_back(std::move(draft));
      }
    }
  }

  /// For each room, the last one that every way from the goal to it must pass. The goal comes after the rooms.
  [[nodiscard]] std::vector<size_t> dominators(const std::vector<uint32_t>& passable) const {
    using Graph = boost::adjacency_list<boost::setS, boost::vecS, boost::bidirectionalS>;
    const size_t goal = rooms_.boxes.size();
    Graph graph(goal + 1);
    for (const Draft& end : drafts_) {
      std::ranges::for_each(end.from, [&](uint32_t room) { boost::add_edge(goal, room, graph); });
    }
    for (const uint32_t opening : passable) {
      for (const bool leftwards : {true, false}) {
        for (const auto& [from, to] : crossings_of(opening, leftwards)) {
          boost::add_edge(to, from, graph);
        }
      }
    }
    std::vector<size_t> found(goal + 1, Graph::null_vertex());
    boost::lengauer_tarjan_dominator_tree(
        graph, goal, boost::make_iterator_property_map(found.begin(), boost::get(boost::vertex_index, graph)));
    return found;
  }

  /// Through each opening, both ways, except into dead ends.
  void draft_crossings(float least_gap) {
    std::vector<uint32_t> passable;
    for (uint32_t opening = 0; opening < rooms_.openings.size(); ++opening) {
      if (!thresholds_.contains(opening) && rooms_.openings[opening].width + 0.005F >= least_gap) {
        passable.push_back(opening);
      }
    }
    const std::vector<size_t> dominator = dominators(passable);
    for (const uint32_t opening : passable) {
      const Segment line = graph_.openings[opening];
      for (const bool leftwards : {true, false}) {
        Draft draft{.line = leftwards ? line : Segment{line.b, line.a}, .queue = kNone, .from = {}};
        for (const auto& [from, to] : crossings_of(opening, leftwards)) {
          if (dominator[to] <= rooms_.boxes.size() && dominator[to] != from) {
            draft.from.insert(from);
            draft.to.insert(to);
          }
        }
        if (!draft.from.empty()) {
          const DeckTables::Doorstep* step = doorstep_of(opening);
          draft.queue = queue_for(
              {kNone, step != nullptr ? std::min(opening, given_.first_portal + step->twin) : opening},
              {gap_of(opening)});
          draft.shift = step != nullptr ? places_.decks.ghosts[step->ghost].shift : Vec2(0.0F);
          drafts_.push_back(std::move(draft));
        }
      }
    }
  }

  const Places& places_;
  const GivenLines& given_;
  Rooms rooms_;
  Detail detail_;
  ApproachGraph& graph_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> queues_;  ///< by zone and part, or by kNone and opening
  // Of the goal in hand.
  std::vector<Draft> drafts_;
  std::set<uint32_t> thresholds_;
};

MedialAxis axis_of_floor(const Places& places, const Edges& edges, const std::function<bool(Vec2)>& is_floor) {
  std::vector<Segment> walls = segments_of({rectangle(Vec2(edges.low), Vec2(edges.high))}, glm::dvec3(0.0));
  std::ranges::transform(places.walls, std::back_inserter(walls), &Wall::line);
  MedialAxis axis(walls);
  const auto is_off = [&](MedialAxis::Node node) { return node.width > 0.01F && !is_floor(node.at); };
  std::erase_if(axis.edges, [&](const MedialAxis::Edge& edge) {
    return is_off(axis.nodes[edge.from]) || is_off(axis.nodes[edge.to]);
  });
  return axis;
}

}  // namespace

ApproachGraph::ApproachGraph(const Places& places, const Routes& routes, const Tiling& tiling,
                             const Edges& edges, const std::function<bool(Vec2)>& is_floor) {
  constexpr uint64_t kFewNodes = 8'000'000;
  constexpr uint64_t kMoreFields = 6;  // of the whole ground, beyond one for each zone
  uint64_t budget = 0;
  float narrowest = kFar;
  for (const Goal& goal : routes.goals) {
    if (goal.weighs_queues) {
      budget += std::max(kFewNodes, (goal.zone_count + kMoreFields) * tiling.nodes);
      narrowest = std::min(narrowest, goal.least_gap - 0.005F);
    }
  }
  const MedialAxis axis = axis_of_floor(places, edges, is_floor);
  const GivenLines given(places);
  for (const Detail detail : {Detail{20, true}, {6, true}, {3, true}, {3, false}, {1.5F, false}, {0, false}}) {
    *this = {};
    GraphBuilder builder(places, given, Rooms(axis, given.lines, {narrowest, detail.widest}), detail, *this);
    size_t most_approaches = 0;
    for (uint32_t index = 0; index < routes.goals.size(); ++index) {
      if (const Goal& goal = routes.goals[index]; goal.weighs_queues) {
        const size_t before = approaches.size();
        builder.add_goal(index, goal, routes.zones_of(goal));
        most_approaches = std::max(most_approaches, approaches.size() - before);
      }
    }
    uint64_t nodes = 0;
    for (const Reach& reach : reaches) {
      nodes += tiling.nodes_in(tiling.field_over(reach.rooms.low, reach.rooms.high));
    }
    if (detail.widest < 3) {
      warnings = {
          detail.widest > 0
              ? "world: has so many openings that `quickest` weighs the queues only at exits, at flow limits "
                "and at openings of up to 1.5 m"
              : "world: has so many openings that `quickest` weighs the queues only at exits and at flow "
                "limits"};
    }
    if ((nodes <= budget || detail.widest == 0) && most_approaches + 2 <= Choice::kMostFields) {
      return;
    }
  }
  *this = {};
  warnings = {"world: has too many exits and flow limits for `quickest`, so people take the nearest"};
}

}  // namespace throng
