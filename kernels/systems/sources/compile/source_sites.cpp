#include "kernels/systems/sources/compile/source_sites.hpp"

#include <fmt/format.h>

#include "base/problems.hpp"
#include "compile/spawn/relax.hpp"
#include "compile/spawn/spawn.hpp"

namespace throng {
namespace {

/// Spots that do not overlap, so that any of them can be filled in the same substep.
std::vector<Vec3> spots_in_region(const CompiledScene& scene, uint32_t index, uint32_t key) {
  const Settings& settings = scene.scenario.settings();
  const Crowd& crowd = settings.crowds[index];
  const SpawnGround ground(scene);
  const std::vector<SpawnRegion> regions = {SpawnRegion(ground, crowd, key)};
  const float radius = std::max(scene.rows[index].radius.max, scene.rows[index].fluid_kernel.spacing / 2);
  if (!regions[0].draw(0, 0, radius)) {
    throw InputError(scene.scenario.file().string(), "crowds." + crowd.name + ".spawn", kNoRoom);
  }
  const double most = std::clamp(20 * peak_rate_of(crowd) * settings.time_step, 1024.0, 1e6);
  if (crowd.spawn.formation == Formation::grid) {
    // In a small region, all of a lattice's few points may lie on walls.
    if (LatticeSites lattice = regions[0].lattice(static_cast<uint32_t>(most), radius, 1.999 * radius);
        !lattice.points.empty()) {
      return std::move(lattice.points);
    }
  }
  std::vector<Ball> balls;
  const double count = std::clamp(
      bodies_covering(regions[0], radius, regions[0].dims(), regions[0].dims() == 3 ? 0.35 : 0.55), 1.0, most);
  for (uint32_t id = 0; static_cast<double>(balls.size()) + 1 <= count; ++id) {
    if (const auto at = regions[0].draw(id, 0, radius)) {
      balls.push_back({*at, radius, id, 0});
    }
  }
  for (const uint32_t cramped : relax(balls, regions, regions[0].dims())) {
    balls[cramped].region = cramped == 0 ? 0 : kNone;
  }
  std::ranges::sort(balls, {}, &Ball::id);
  std::vector<Vec3> spots;
  for (const Ball& ball : balls) {
    if (ball.region != kNone) {
      spots.push_back(ball.position);
    }
  }
  return spots;
}

}  // namespace

double peak_rate_of(const CrowdBasics& crowd) {
  constexpr double kBriefest = 0.1;  // s
  const std::vector<Point>& rows = crowd.spawn.schedule;
  double peak = crowd.spawn.rate.value_or(0);
  for (size_t row = 0; row < rows.size(); ++row) {
    const glm::dvec3 rise = rows[row].at - (row > 0 ? rows[row - 1].at : glm::dvec3(rows[0].at.x, 0, 0));
    peak = std::max(peak, crowd.size() * rise.y / std::max(rise.x, kBriefest));
  }
  return peak;
}

std::vector<std::string> doubts_about_sites(const CompiledScene& scene, const Source& source,
                                            std::span<const Site> sites) {
  const Settings& settings = scene.scenario.settings();
  const Spawn& spawn = settings.crowds[source.crowd].spawn;
  const std::string place = "crowds." + settings.crowds[source.crowd].name + ".spawn";
  if (sites.empty()) {
    return {place + ".arrivals: the file has no rows"};
  }
  std::vector<std::string> doubts;
  if (!spawn.points.empty() || !spawn.arrivals.path.empty()) {
    const SpawnGround ground(scene);
    if (const auto astray =
            std::ranges::count_if(sites, [&](const Site& site) { return ground.is_astray(site.position); });
        astray > 0) {
      doubts.push_back(fmt::format("{}: {} places lie outside the world or inside an obstacle", place, astray));
    }
  }
  if (!spawn.schedule.empty() && spawn.start + spawn.schedule.back().at.x > settings.duration) {
    doubts.push_back(fmt::format("{}.schedule: it ends at {:g} s, after the run's end", place,
                                 spawn.start + spawn.schedule.back().at.x));
  }
  if (sites.front().time > settings.duration) {
    doubts.push_back(
        fmt::format("{}.arrivals: the first is at {} s, after the run's end", place, sites.front().time));
  }
  return doubts;
}

std::vector<Site> source_sites(const CompiledScene& scene, uint32_t crowd, uint32_t key) {
  const Crowd& settings = scene.scenario.settings().crowds[crowd];
  std::vector<Site> sites;
  if (!settings.spawn.arrivals.path.empty()) {
    for (const Arrival& arrival : scene.scenario.arrivals(settings)) {
      sites.push_back({scene.laid(arrival.point, settings.spawn.level), crowd, arrival.time});
    }
  } else if (!settings.spawn.points.empty()) {
    for (const Point& point : settings.spawn.points) {
      sites.push_back({scene.laid(point, settings.spawn.level), crowd, 0});
    }
  } else {
    for (const Vec3 spot : spots_in_region(scene, crowd, key)) {
      sites.push_back({spot, crowd, 0});
    }
    if (!settings.groups.empty()) {
      // To and fro in strips, so that sites which follow each other are neighbours.
      constexpr float kStrip = 1.5F;  // m
      std::ranges::stable_sort(sites, {}, [](const Site& site) {
        const int strip = floor_of(site.position.y / kStrip);
        return std::pair(strip, strip % 2 == 0 ? site.position.x : -site.position.x);
      });
    }
  }
  return sites;
}

}  // namespace throng
