#include "kernels/systems/walking/compile/exit_openings.hpp"

#include <algorithm>

#include "geometry/narrows.hpp"

namespace throng {
namespace {

/// Makes one of each run of stretches that a wall in several pieces, or a gentle curve, has given.
std::vector<Segment> join_straight(const std::vector<Segment>& stretches) {
  constexpr float kBend = 0.04F;  // m
  std::vector<std::vector<Vec2>> runs;
  runs.reserve(stretches.size());
  std::ranges::for_each(stretches, [&](Segment line) { runs.push_back({line.a, line.b}); });
  for (size_t run = 0; run < runs.size(); ++run) {
    for (size_t next = 0; next < runs.size() && !runs[run].empty(); ++next) {
      if (next == run || runs[next].empty() || glm::distance(runs[run].back(), runs[next].front()) > 0.03F) {
        continue;
      }
      std::vector<Vec2> joined = runs[run];
      joined.insert(joined.end(), runs[next].begin(), runs[next].end());
      const Segment chord{joined.front(), joined.back()};
      const bool goes_on =
          glm::dot(direction_of(runs[run].back() - chord.a), direction_of(chord.b - runs[next].front())) > 0.9F;
      if (goes_on && std::ranges::all_of(
                         joined, [&](Vec2 point) { return glm::length(chord.offset_to(point)) < kBend; })) {
        runs[run] = std::move(joined);
        runs[next].clear();
        next = SIZE_MAX;  // look again from the start
      }
    }
  }
  std::vector<Segment> chords;
  for (const std::vector<Vec2>& run : runs) {
    if (!run.empty()) {
      chords.push_back({run.front(), run.back()});
    }
  }
  return chords;
}

}  // namespace

std::vector<Segment> parts_where(Segment line, const std::function<bool(Vec2)>& holds) {
  const auto at = [&](double share) { return glm::mix(line.a, line.b, static_cast<float>(share)); };
  const int samples = static_cast<int>(bounded(length_of(line) / 0.04F, 2, 1e5F));
  std::vector<Segment> parts;
  for (const Stretch stretch : stretches_where(samples, [&](double share) { return holds(at(share)); })) {
    if (at(stretch.from) != at(stretch.to)) {
      parts.push_back({at(stretch.from), at(stretch.to)});
    }
  }
  return parts;
}

std::vector<Segment> covered_by(const std::function<bool(Vec2)>& zone, const std::vector<Wall>& walls,
                                bool from_behind) {
  std::vector<Segment> covered;
  const auto add = [&](Segment face, bool is_outline) {
    const Vec2 left = direction_of(left_of(face.b - face.a));
    // Nobody fits between the wall and a zone that stops just short of it.
    const auto covers = [&](Vec2 point) {
      if (from_behind) {
        return is_outline && zone(point - 0.02F * left);
      }
      return zone(point + 0.01F * left) || zone(point + 0.12F * left) || zone(point + 0.23F * left) ||
             zone(point + (kLeastGap - 0.01F) * left);
    };
    std::ranges::copy(parts_where(face, covers), std::back_inserter(covered));
  };
  for (const Wall& wall : walls) {
    add(wall.line, wall.one_sided);
    if (!wall.one_sided) {
      add({wall.line.b, wall.line.a}, false);
    }
  }
  return join_straight(covered);
}

void add_jambs(std::vector<WallChain>& walls, Segment opening) {
  constexpr double kDepth = 0.2;  // m
  const glm::dvec2 behind = -direction_of(left_of(opening.b - opening.a));
  for (const glm::dvec2 side : {opening.a, opening.b}) {
    // Each end of a wall near this side, with whether it is its chain's first point.
    std::vector<std::pair<Chain*, bool>> ends;
    for (WallChain& wall : walls) {
      for (const bool is_first : {true, false}) {
        const glm::dvec2 end = is_first ? wall.points.front() : wall.points.back();
        if (glm::distance(end, side + 0.3 * behind) < 0.3 + kSill) {
          ends.emplace_back(&wall.points, is_first);
        }
      }
    }
    if (ends.size() != 1) {
      continue;  // the opening goes on, or the wall has a second face
    }
    // The jamb joins the wall's own chain, so that their corner puts people off only once.
    auto& [points, is_first] = ends.front();
    const glm::dvec2 end = is_first ? points->front() : points->back();
    const glm::dvec2 before = is_first ? (*points)[1] : (*points)[points->size() - 2];
    if (std::abs(glm::dot(glm::normalize(end - before), behind)) < 0.7) {
      points->insert(is_first ? points->begin() : points->end(), end + kDepth * behind);
    }
  }
}

Strip strip_behind(Segment opening, double depth) {
  // A little long, so that no stub is left in a corner.
  const Vec2 slack = 0.002F * direction_of(opening.b - opening.a);
  return {opening.a - slack, opening.b + slack, -depth, kSill};
}

}  // namespace throng
