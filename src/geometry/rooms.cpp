#include "geometry/rooms.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <set>

#include "geometry/narrows.hpp"

namespace throng {
namespace {

/// An opening is at most this share of its room's width. Where corridors cross, the share is 0.71.
constexpr float kNarrowing = 0.65F;
/// People flow round both sides of a pillar by themselves, unless one gap is narrower than this, in m.
constexpr float kWidestBypass = 1.5F;
/// A neck this near to a given line, in m, is the same opening.
constexpr float kSameOpening = 0.6F;

/// Floods the medial axis from its widest places down. Until `finish`, a room is known by any of its nodes.
class Flood {
 public:
  Flood(const MedialAxis& axis, const std::vector<Segment>& given, Rooms::Limits limits)
      : axis_(axis), given_(given), limits_(limits), sets_(axis.nodes.size()) {
    std::ranges::transform(axis.nodes, std::back_inserter(peaks_), &MedialAxis::Node::width);
    std::ranges::for_each(given, [&](Segment line) { openings_.push_back({line, 0, {}}); });
    std::ranges::copy_if(axis.edges, std::back_inserter(edges_),
                         [&](const MedialAxis::Edge& edge) { return edge.width >= limits.narrowest; });
    std::ranges::stable_sort(edges_, std::greater(), &MedialAxis::Edge::width);
  }

  void find_openings() {
    for (const MedialAxis::Edge& edge : edges_) {
      if (crosses_given_line(edge)) {
        continue;
      }
      if (edge.is_neck && edge.width <= limits_.widest &&
          edge.width < kNarrowing * std::max(peaks_[room_of(edge.from)], peaks_[room_of(edge.to)])) {
        openings_.push_back({edge.gap, edge.width, {sides_of(edge, edge.gap)}});
      } else {
        join(edge.from, edge.to);
      }
    }
    for (size_t line = 0; line < given_.size(); ++line) {
      const float length = length_of(given_[line]);
      openings_[line].width =
          openings_[line].sides.size() == 1 ? std::min(openings_[line].width, length) : length;
    }
  }

  /// A doorway or a plain passage has an opening at each end, and one will do. Returns whether any was found.
  bool merge_passages() {
    std::map<uint32_t, std::vector<size_t>> by_room;
    for (size_t opening = 0; opening < openings_.size(); ++opening) {
      for (const Rooms::Sides sides : openings_[opening].sides) {
        by_room[room_of(sides.left)].push_back(opening);
        by_room[room_of(sides.right)].push_back(opening);
      }
    }
    std::set<size_t> touched;
    for (const auto& [room, ends] : by_room) {
      if (ends.size() != 2 || ends[0] == ends[1] || ends[1] < given_.size() || touched.contains(ends[0]) ||
          touched.contains(ends[1])) {
        continue;
      }
      const bool keeps_first = ends[0] < given_.size() || openings_[ends[0]].width <= openings_[ends[1]].width;
      Rooms::Opening& kept = openings_[ends[keeps_first ? 0 : 1]];
      Rooms::Opening& dropped = openings_[ends[keeps_first ? 1 : 0]];
      if (kNarrowing * peaks_[room_of(room)] < std::max(kept.width, dropped.width)) {
        kept.width = kept.sides.size() == 1 ? std::min(kept.width, dropped.width) : kept.width;
        drop(dropped);
        touched.insert(ends.begin(), ends.end());
      }
    }
    return !touched.empty();
  }

  void drop_needless_openings() {
    for (size_t index = given_.size(); index < openings_.size(); ++index) {
      Rooms::Opening& opening = openings_[index];
      if (!opening.sides.empty() &&
          (distance_to(given_, midpoint_of(opening.line)) < std::min(kSameOpening, opening.width / 2) ||
           (opening.width > kWidestBypass &&
            room_of(opening.sides[0].left) == room_of(opening.sides[0].right)))) {
        drop(opening);
      }
    }
  }

  void finish(Rooms& rooms) {
    std::map<uint32_t, uint32_t> numbers;
    const auto number_of = [&](uint32_t node) {
      const uint32_t number = numbers.emplace(room_of(node), numbers.size()).first->second;
      rooms.boxes.resize(numbers.size());
      return number;
    };
    const auto include = [&](uint32_t node, Vec2 point, float radius) {
      const uint32_t number = number_of(node);
      rooms.boxes[number].include({point - radius, point + radius});
    };
    for (const MedialAxis::Edge& edge : axis_.edges) {
      for (const uint32_t end : {edge.from, edge.to}) {
        if (const MedialAxis::Node node = axis_.nodes[end]; node.width >= limits_.narrowest) {
          // The narrow end of an edge may be a corner of the room.
          include(end, node.at, node.width / 2);
          include(end, edge.gap.a, 0);
          include(end, edge.gap.b, 0);
        }
      }
    }
    for (size_t index = 0; index < openings_.size(); ++index) {
      Rooms::Opening& opening = openings_[index];
      for (Rooms::Sides& sides : opening.sides) {
        // A given line may cross a long edge, far from the room's last node.
        const Vec2 crossing = midpoint_of(opening.line);
        include(sides.left, crossing, length_of(opening.line) / 2);
        include(sides.right, crossing, length_of(opening.line) / 2);
        sides = {number_of(sides.left), number_of(sides.right)};
      }
      if (index < given_.size() || !opening.sides.empty()) {
        rooms.openings.push_back(std::move(opening));
      }
    }
  }

 private:
  uint32_t room_of(uint32_t node) { return sets_.find_set(node); }

  void join(uint32_t one, uint32_t other) {
    const float peak = std::max(peaks_[room_of(one)], peaks_[room_of(other)]);
    sets_.union_set(one, other);
    peaks_[room_of(one)] = peak;
  }

  void drop(Rooms::Opening& opening) {
    join(opening.sides[0].left, opening.sides[0].right);
    opening.sides.clear();
  }

  [[nodiscard]] Rooms::Sides sides_of(const MedialAxis::Edge& edge, Segment line) const {
    const bool leads_left = cross(line.b - line.a, axis_.nodes[edge.to].at - axis_.nodes[edge.from].at) > 0;
    return leads_left ? Rooms::Sides{edge.to, edge.from} : Rooms::Sides{edge.from, edge.to};
  }

  bool crosses_given_line(const MedialAxis::Edge& edge) {
    bool crosses = false;
    for (size_t line = 0; line < given_.size(); ++line) {
      if (given_[line].crossed_between(axis_.nodes[edge.from].at, axis_.nodes[edge.to].at)) {
        openings_[line].width += edge.width;
        openings_[line].sides.push_back(sides_of(edge, given_[line]));
        crosses = true;
      }
    }
    return crosses;
  }

  const MedialAxis& axis_;
  const std::vector<Segment>& given_;
  Rooms::Limits limits_;
  std::vector<MedialAxis::Edge> edges_;  ///< those wide enough, from the widest down
  boost::disjoint_sets_with_storage<> sets_;
  std::vector<float> peaks_;  ///< m; each room's greatest width
  std::vector<Rooms::Opening> openings_;
};

/// A straight passage is one edge. The stretch between two lines across it is a room, and needs a node.
MedialAxis with_nodes_between(MedialAxis axis, const std::vector<Segment>& lines) {
  for (size_t index = 0, count = axis.edges.size(); index < count; ++index) {
    const MedialAxis::Node from = axis.nodes[axis.edges[index].from];
    const MedialAxis::Node to = axis.nodes[axis.edges[index].to];
    std::vector<float> shares;
    for (const Segment line : lines) {
      if (line.crossed_between(from.at, to.at)) {
        shares.push_back(cross(line.b - line.a, line.a - from.at) / cross(line.b - line.a, to.at - from.at));
      }
    }
    std::ranges::sort(shares);
    for (size_t next = 1; next < shares.size(); ++next) {
      constexpr float kShortest = 0.05F;  // m
      if ((shares[next] - shares[next - 1]) * glm::distance(from.at, to.at) > kShortest) {
        const float share = (shares[next - 1] + shares[next]) / 2;
        axis.edges.push_back(axis.edges[index]);
        axis.edges.back().to = axis.edges[index].from = static_cast<uint32_t>(axis.nodes.size());
        axis.nodes.push_back({glm::mix(from.at, to.at, share), glm::mix(from.width, to.width, share)});
      }
    }
  }
  return axis;
}

}  // namespace

Rooms::Rooms(const MedialAxis& axis, const std::vector<Segment>& given, Limits limits) {
  const MedialAxis finer = with_nodes_between(axis, given);
  Flood flood(finer, given, limits);
  flood.find_openings();
  while (flood.merge_passages()) {
  }
  flood.drop_needless_openings();
  flood.finish(*this);
}

}  // namespace throng
