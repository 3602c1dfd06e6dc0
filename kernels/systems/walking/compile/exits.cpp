// A mouth is a stretch of a zone's rim where people can enter. Behind each mouth that runs from wall to wall,
// the narrowest place becomes the threshold. Where the way ends at a wall, that wall is opened first. A zone
// that stands free has no threshold, and people leave anywhere on its rim.
#include "kernels/systems/walking/compile/exits.hpp"

#include <fmt/format.h>

#include <numeric>

#include "geometry/narrows.hpp"
#include "kernels/systems/walking/compile/exit_openings.hpp"
#include "kernels/systems/walking/leaving.hpp"
#include "scenario/crowd.hpp"

namespace throng {
namespace {

constexpr float kNearZone = kLeastGap + 0.01F;  // m within which a wall belongs to a zone
constexpr size_t kMostWalls = 3000;             // in a zone, for a search through all of it
constexpr float kLeastOpening = 0.45F;          // m

float total_length(const std::vector<Segment>& lines) { return Narrows{lines, {}}.width(); }

std::vector<Segment> lines_of(const std::vector<Wall>& walls) {
  std::vector<Segment> lines(walls.size());
  std::ranges::transform(walls, lines.begin(), &Wall::line);
  return lines;
}

/// It runs with the zone on its left.
struct Mouth {
  std::vector<Segment> rim;

  [[nodiscard]] Vec2 first() const { return rim.front().a; }
  [[nodiscard]] Vec2 last() const { return rim.back().b; }

  /// How far its farthest point is from the lines.
  [[nodiscard]] float distance_from(const std::vector<Segment>& lines) const {
    float farthest = 0;
    for (const Segment& part : rim) {
      const int steps = static_cast<int>(bounded(2 * length_of(part), 1, 200));
      for (int step = 0; step <= steps; ++step) {
        const Vec2 point = glm::mix(part.a, part.b, static_cast<float>(step) / static_cast<float>(steps));
        farthest = std::max(farthest, distance_to(lines, point));
      }
    }
    return farthest;
  }
};

/// Works on one polygon of a zone.
class ExitSurvey {
 public:
  ExitSurvey(const Polygon& polygon, const ExitGround& ground, Exit& exit)
      : polygon_(polygon),
        edges_(segments_of({polygon}, glm::dvec3(0.0))),
        inside_(edges_),
        ground_(ground),
        exit_(exit) {
    for (const Wall& wall : ground.walls.all) {
      for (const Segment& part : parts_at_zone(wall.line)) {
        // The world's edge round a plan stands in no one's way.
        for (const Segment& face :
             parts_where(part, [&](Vec2 point) { return touches_floor(wall.line, point); })) {
          walls_.push_back({face, {}, false, wall.one_sided});
        }
      }
    }
    for (const Segment& door : ground.closed_doors) {
      std::ranges::copy(parts_at_zone(door), std::back_inserter(closed_doors_));
    }
    for (const Segment& door : ground.open_doors) {
      for (const Segment& part : parts_at_zone(door)) {
        std::ranges::copy_if(parts_where(part, [&](Vec2 point) { return is_clear(door, point); }),
                             std::back_inserter(open_doors_),
                             [](Segment leaf) { return length_of(leaf) >= kLeastGap; });
      }
    }
  }

  /// Returns whether any of it is on the floor, or at a wall.
  bool run() {
    std::vector<Mouth> mouths;
    std::ranges::for_each(
        polygon_, [&](const Chain& ring) { std::ranges::move(mouths_of(ring), std::back_inserter(mouths)); });
    for (const Mouth& mouth : mouths) {
      exit_.rim.insert(exit_.rim.end(), mouth.rim.begin(), mouth.rim.end());
      follow(mouth);
    }
    if (mouths.empty()) {
      open_along_strip();
    }
    // Nobody is to leave before a threshold, nor by touching the wall beside it.
    if (!forecourts_.empty()) {
      std::ranges::for_each(walls_, [&](const Wall& wall) { add_forecourt(wall.line, 0); });
    }
    std::ranges::move(combine({polygon_}, forecourts_), std::back_inserter(exit_.target));
    const auto has_floor = [&](Segment edge) {
      return !parts_where(edge, [&](Vec2 point) { return touches_floor(edge, point); }).empty();
    };
    return !mouths.empty() || !forecourts_.empty() || std::ranges::any_of(edges_, has_floor) ||
           std::ranges::any_of(walls_, [&](const Wall& wall) { return inside_.contains(wall.line.a); });
  }

 private:
  [[nodiscard]] bool is_at_zone(Vec2 point) const {
    return inside_.contains(point) || distance_to(edges_, point) <= kNearZone;
  }

  [[nodiscard]] std::vector<Segment> parts_at_zone(Segment line) const {
    const auto near = stretch_in_box(line.a, line.b, inside_.low - 2 * kNearZone, inside_.high + 2 * kNearZone);
    if (!near) {
      return {};
    }
    return parts_where({glm::mix(line.a, line.b, static_cast<float>(near->from)),
                        glm::mix(line.a, line.b, static_cast<float>(near->to))},
                       [&](Vec2 point) { return is_at_zone(point); });
  }

  /// Whether there is floor on either side of the line at this point.
  [[nodiscard]] bool touches_floor(Segment line, Vec2 point) const {
    const Vec2 aside = 0.01F * direction_of(left_of(line.b - line.a));
    return ground_.is_floor(point + aside) || ground_.is_floor(point - aside);
  }

  [[nodiscard]] bool is_clear(Segment line, Vec2 point) const {
    return touches_floor(line, point) && NearWalls(ground_.walls.view(), point).distance() > 0.005F;
  }

  [[nodiscard]] std::vector<Mouth> mouths_of(const Chain& ring) const {
    std::vector<Mouth> mouths;
    for (const Segment& edge : segments_of({{ring}}, glm::dvec3(0.0))) {
      const Vec2 outward = -direction_of(left_of(edge.b - edge.a));
      const auto can_enter = [&](Vec2 point) {
        const NearWalls walls(ground_.walls.view(), point);
        return walls.distance() >= kWayClearance && !walls.hide(kLeastGap * outward) &&
               ground_.is_floor(point + 0.01F * outward);
      };
      for (const Segment& part : parts_where(edge, can_enter)) {
        if (mouths.empty() || glm::distance(mouths.back().last(), part.a) > 0.01F) {
          mouths.emplace_back();
        }
        mouths.back().rim.push_back(part);
      }
    }
    if (mouths.size() > 1 && glm::distance(mouths.back().last(), mouths.front().first()) <= 0.01F) {
      mouths.back().rim.insert(mouths.back().rim.end(), mouths.front().rim.begin(), mouths.front().rim.end());
      mouths.erase(mouths.begin());
    }
    return mouths;
  }

  [[nodiscard]] std::vector<Wall> walls_behind(const Mouth& mouth, float depth) const {
    std::vector<Wall> near;
    for (const Wall& wall : walls_) {
      if (distance_to(mouth.rim, midpoint_of(wall.line)) > depth + length_of(wall.line) / 2) {
        continue;
      }
      for (const Segment& part :
           parts_where(wall.line, [&](Vec2 point) { return distance_to(mouth.rim, point) <= depth; })) {
        near.push_back({part, {}, false, wall.one_sided});
      }
    }
    return near;
  }

  [[nodiscard]] std::optional<Narrows> narrows_behind(const Mouth& mouth, std::vector<Segment> walls) const {
    const auto is_solid = [&](Segment gap) {
      const int steps = static_cast<int>(length_of(gap) / 0.15F) + 2;
      for (int step = 1; step < steps; ++step) {
        if (touches_floor(gap, glm::mix(gap.a, gap.b, static_cast<float>(step) / static_cast<float>(steps)))) {
          return false;
        }
      }
      return true;
    };
    const Passage passage{std::move(walls), open_doors_, [&](Vec2 point) { return is_at_zone(point); },
                          is_solid, [&](Vec2 point) { return distance_to(mouth.rim, point); }};
    return passage.narrows(mouth.first(), mouth.last());
  }

  void follow(const Mouth& mouth) {
    const std::vector<Wall> near = walls_behind(mouth, Exit::kDeepest + kNearZone);
    std::vector<Segment> walls = lines_of(near);
    if (glm::distance(mouth.first(), mouth.last()) < 0.01F ||
        std::max(distance_to(walls, mouth.first()), distance_to(walls, mouth.last())) > kNearZone) {
      return;
    }
    const auto jamb = [&](Vec2 end) { return end - walls[nearest_of(walls, end)].offset_to(end); };
    const Segment chord{jamb(mouth.first()), jamb(mouth.last())};
    const bool is_straight = length_of(chord) >= kLeastGap && mouth.distance_from({chord}) < 0.2F;
    const float rim = is_straight ? length_of(chord) : total_length(mouth.rim) + 2 * kWayClearance;

    // A row of gates is always meant to hold people up, and a box round a slanted row has it deep inside.
    const std::optional<Narrows> deep =
        walls_.size() <= kMostWalls ? narrows_behind(mouth, lines_of(walls_)) : std::nullopt;
    const bool is_far_narrower = deep && faces(chord, *deep) && deep->width() < 0.7F * rim;
    const bool has_gates = is_far_narrower && deep->gaps.size() >= 3;
    walls = has_gates ? lines_of(walls_) : walls;

    std::optional<Narrows> narrows = has_gates ? deep : narrows_behind(mouth, walls);
    std::vector<Segment> openings;
    if (narrows && narrows->gaps.empty()) {
      narrows = open_dead_end(mouth, chord, near, openings);
    } else if (narrows && !faces(chord, *narrows)) {
      narrows.reset();  // a way that branches off is not the way out
    } else if (narrows && !closed_doors_.empty()) {
      walls.insert(walls.end(), closed_doors_.begin(), closed_doors_.end());
      narrows = narrows_behind(mouth, walls);
    }
    const bool governs = narrows && (narrows->has_door || narrows->width() < 0.9F * rim) &&
                         (has_gates || mouth.distance_from(path_of(*narrows)) <= Exit::kDeepest + kNearZone);
    if (governs) {
      adopt(mouth, *narrows, openings);
    } else if (is_straight) {
      adopt(mouth, {{chord}, {}}, openings);
    }
    if (governs && !has_gates && !narrows->gaps.empty() && narrows->width() < rim / 4) {
      exit_.doubts.push_back(fmt::format(
          "people leave by the {:.2g} m opening that it covers, and not along the {:.3g} m of its rim",
          narrows->width(), rim));
    } else if (!governs && is_far_narrower) {
      exit_.doubts.push_back(fmt::format(
          "people leave at its rim, before the {:.2g} m opening that it covers. If that is to hold them up, "
          "begin the zone within {} m of it",
          deep->width(), Exit::kDeepest));
    }
  }

  static std::vector<Segment> path_of(const Narrows& narrows) {
    std::vector<Segment> path = narrows.walls;
    path.insert(path.end(), narrows.gaps.begin(), narrows.gaps.end());
    return path;
  }

  static bool faces(Segment chord, const Narrows& narrows) {
    return std::ranges::any_of(narrows.gaps, [&](Segment gap) {
      return std::abs(glm::dot(direction_of(gap.b - gap.a), direction_of(chord.b - chord.a))) > 0.5F;
    });
  }

  /// Opens the wall that the way ends at: the farthest one that faces the mouth, or else all that the zone
  /// covers.
  std::optional<Narrows> open_dead_end(const Mouth& mouth, Segment chord, const std::vector<Wall>& near,
                                       std::vector<Segment>& openings) const {
    const Vec2 along = direction_of(chord.b - chord.a);
    const auto facing = [&](Segment face) { return -glm::dot(direction_of(face.b - face.a), along); };
    const auto depth = [&](Segment face) { return cross(along, midpoint_of(face) - chord.a); };
    std::vector<Segment> all = covered_by([&](Vec2 point) { return inside_.contains(point); }, near, false);
    std::erase_if(all, [&](Segment face) { return facing(face) < -0.3F; });
    // A zone that merely brushes a post is not its door.
    const auto [least, most] =
        std::ranges::minmax(mouth.rim, {}, [&](Segment part) { return glm::dot(part.b, along); });
    if (total_length(all) < 0.5F * glm::dot(most.b - least.b, along)) {
      return std::nullopt;
    }
    std::erase_if(all, [](Segment face) { return length_of(face) < kLeastOpening; });
    std::vector<Segment> farthest = all;
    std::erase_if(farthest, [&](Segment face) { return facing(face) < 0.95F; });
    const float deepest = farthest.empty() ? 0 : depth(std::ranges::max(farthest, {}, depth));
    std::erase_if(farthest, [&](Segment face) { return depth(face) < deepest - 0.1F; });

    for (const std::vector<Segment>& choice : {farthest, all}) {
      std::vector<WallChain> left;
      std::ranges::for_each(near,
                            [&](const Wall& wall) { left.push_back({{wall.line.a, wall.line.b}, false}); });
      std::ranges::for_each(
          choice, [&](Segment face) { left = cut_out(left, strip_behind(face, 2 * Exit::kDeepest), true); });
      std::vector<Segment> walls;
      std::ranges::for_each(
          left, [&](const WallChain& wall) { walls.push_back({wall.points.front(), wall.points.back()}); });
      if (auto narrows = narrows_behind(mouth, walls); narrows && !narrows->gaps.empty()) {
        if (!closed_doors_.empty()) {
          walls.insert(walls.end(), closed_doors_.begin(), closed_doors_.end());
          narrows = narrows_behind(mouth, walls);
        }
        openings = narrows && !narrows->gaps.empty() ? choice : std::vector<Segment>();
        return narrows;
      }
    }
    return std::nullopt;
  }

  /// A zone that is too thin to enter is a door in the wall that it lies along.
  void open_along_strip() {
    for (const bool from_behind : {false, true}) {
      std::vector<Segment> openings =
          covered_by([&](Vec2 point) { return inside_.contains(point); }, walls_, from_behind);
      std::erase_if(openings, [](Segment face) { return length_of(face) < kLeastOpening; });
      if (!openings.empty()) {
        adopt({}, {openings, {}}, openings);
        return;
      }
    }
  }

  void adopt(const Mouth& mouth, const Narrows& narrows, const std::vector<Segment>& openings) {
    exit_.openings.insert(exit_.openings.end(), openings.begin(), openings.end());
    const std::vector<Segment> path = path_of(narrows);
    const float depth = mouth.distance_from(path);
    std::ranges::for_each(path, [&](Segment line) { add_forecourt(line, depth); });
    for (Segment gap : narrows.gaps) {
      if (distance_to(openings, midpoint_of(gap)) < kSill) {
        // Of a thin wall's two faces, the one that looks the same way as this gap's opening.
        const Segment opening = std::ranges::min(openings, {}, [&](Segment face) {
          return glm::length(face.offset_to(midpoint_of(gap))) + glm::distance(face.a, gap.a) * 1e-3F;
        });
        const Vec2 sill = kSill * direction_of(left_of(opening.b - opening.a));
        gap = {gap.a + sill, gap.b + sill};
      }
      exit_.thresholds.push_back(gap);
      const Segment middle = middle_of(gap);
      exit_.target.push_back(Strip{middle.a, middle.b, -apron({middle.b, middle.a}), apron(middle)}.outline());
    }
  }

  /// How far left of a threshold people aim, in m. They round the jambs as on the way to any farther goal.
  [[nodiscard]] float apron(Segment middle) const {
    const Vec2 beyond = (kApron + 0.03F) * direction_of(left_of(middle.b - middle.a));
    const auto is_walled = [&](Vec2 point) { return NearWalls(ground_.walls.view(), point).hide(beyond); };
    return parts_where(middle, is_walled).empty() ? kApron : 0.025F;
  }

  void add_forecourt(Segment line, float depth) {
    const float margin = depth + kNearZone + 0.1F;
    const Vec2 beyond = margin * direction_of(line.b - line.a);
    if (line.a != line.b) {
      forecourts_.push_back(Strip{line.a - beyond, line.b + beyond, -margin, margin}.outline());
    }
  }

  const Polygon& polygon_;
  std::vector<Segment> edges_;
  Outline inside_;
  const ExitGround& ground_;
  Exit& exit_;
  std::vector<Wall> walls_;  ///< the parts that lie at the zone; likewise the doors
  std::vector<Segment> open_doors_;
  std::vector<Segment> closed_doors_;
  Area forecourts_;
};

}  // namespace

std::vector<uint32_t> exit_zones(const Settings& settings) {
  std::vector<uint32_t> zones;
  for (const Crowd& crowd : settings.crowds) {
    const auto add = [&](const Destination& goal) {
      for (const std::string& name : goal.zones) {
        if (crowd.walk.enabled && goal.wait.max == 0) {
          zones.push_back(static_cast<uint32_t>(settings.zones.index_of(name)));
        }
      }
    };
    add(crowd.walk.goal.value_or(Destination()));
    std::ranges::for_each(crowd.walk.other_goals, add);
  }
  std::ranges::sort(zones);
  zones.erase(std::unique(zones.begin(), zones.end()), zones.end());
  return zones;
}

ExitGround::ExitGround(const Scenario& scenario, glm::dvec3 origin, const Seams& seams, float reach)
    : low(scenario.atlas()->low - origin),
      high(scenario.atlas()->high - origin),
      enclosed(scenario.atlas()->enclosed),
      outline(segments_of(scenario.atlas()->outline, origin)) {
  std::vector<WallChain> chains = wall_chains(scenario, origin, seams, false);
  std::ranges::move(edge_chains(scenario, origin), std::back_inserter(chains));
  walls = WallTables(chains, low, high, reach);
  for (size_t door = 0; door < scenario.doorways().all.size(); ++door) {
    const Chain& line = scenario.doorways().all[door].line;
    (scenario.settings().doors[door].second.open ? open_doors : closed_doors)
        .push_back({line[0] - glm::dvec2(origin), line[1] - glm::dvec2(origin)});
  }
}

bool ExitGround::is_floor(Vec2 point) const {
  return point == glm::clamp(point, low, high) && outline.contains(point) == enclosed;
}

Exit::Exit(const Area& zone, const ExitGround& ground) {
  bool has_floor = false;
  const Area parts = clip(zone, ground.low - 1.0F, ground.high + 1.0F);
  for (const Polygon& polygon : parts) {
    has_floor = ExitSurvey(polygon, ground, *this).run() || has_floor;
  }
  // A zone with no area, such as a line, is reached by touching it.
  target = parts.empty() ? zone : combine(target);
  if (!has_floor && !parts.empty()) {
    doubts.emplace_back("lies off the floor, where nobody can get to it");
  }
}

}  // namespace throng
