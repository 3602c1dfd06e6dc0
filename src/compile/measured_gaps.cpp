#include "compile/measured_gaps.hpp"

#include "geometry/narrows.hpp"
#include "kernels/systems/walking/compile/exit_openings.hpp"
#include "kernels/systems/walking/compile/exits.hpp"

namespace throng {
namespace {

/// The gaps that a line spans from wall to wall. It has none if it ends on open floor, since people can go
/// round.
std::vector<double> gaps_along(Segment line, const ExitGround& ground) {
  constexpr float kTouch = 0.025F;  // m; the samples lie closer than twice this
  constexpr float kShort = 0.1F;    // m by which a line may end before a wall
  const auto clearance = [&](Vec2 point) { return NearWalls(ground.walls.view(), point).distance(); };
  const Vec2 onward = kShort * direction_of(line.b - line.a);
  const auto is_open = [&](Vec2 point) { return clearance(point) > kTouch && ground.is_floor(point); };
  std::vector<double> widths;
  for (const Segment gap : parts_where({line.a - onward, line.b + onward}, is_open)) {
    if (length_of(gap) < kLeastGap) {
      continue;
    }
    if (std::max(clearance(gap.a), clearance(gap.b)) > kShort / 2) {
      return {};
    }
    widths.push_back(std::round(100 * (length_of(gap) + 2 * kTouch)) / 100.0);
  }
  return widths;
}

}  // namespace

std::vector<MeasuredGap> measured_gaps(const SceneView& scene) {
  constexpr float kReach = 1;  // m
  const Settings& settings = scene.scenario.settings();
  const Places& places = *scene.ground();
  if (!places.has_lines) {
    return {};
  }
  const glm::dvec3 origin = scene.invariants.origin;
  const ExitGround ground(scene.scenario, origin, Seams(scene.scenario, origin, kReach), kReach);
  std::vector<MeasuredGap> gaps;
  for (const Mark& mark : places.marks) {
    if (mark.kind != Mark::Kind::line) {
      continue;
    }
    const MeasuredGap gap{places.tallies[mark.tally].name, gaps_along(mark.line, ground)};
    if (!gap.widths.empty() && !settings.links.has(settings.measures(gap.name).level)) {
      gaps.push_back(gap);
    }
  }
  return gaps;
}

}  // namespace throng
