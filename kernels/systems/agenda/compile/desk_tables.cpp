#include "kernels/systems/agenda/compile/desk_tables.hpp"

#include <fmt/format.h>

#include "base/problems.hpp"
#include "kernels/ground/line_of_sight.hpp"
#include "kernels/systems/walking/compile/exits.hpp"
#include "kernels/systems/walking/walking.hpp"

namespace throng {
namespace {

Chain laid_line(const Scenario& scenario, const std::vector<Point>& points, const std::string& level) {
  Chain line;
  std::ranges::transform(points, std::back_inserter(line),
                         [&](const Point& point) { return glm::dvec2(scenario.lay(point, level)); });
  return line;
}

Chain laid_queue(const Scenario& scenario, const Service& service) {
  constexpr double kSame = 0.01;  // m
  Chain line = laid_line(scenario, service.queue, service.level);
  line.erase(std::unique(line.begin(), line.end(),
                         [](glm::dvec2 a, glm::dvec2 b) { return glm::distance(a, b) < kSame; }),
             line.end());
  return line;
}

std::string said(const Point& point) { return fmt::format("({:.10g}, {:.10g})", point.at.x, point.at.y); }

/// Checks services against the walls, with all doors open.
class ServiceChecks {
 public:
  ServiceChecks(const Scenario& scenario, glm::dvec3 origin, float reach)
      : scenario_(scenario),
        origin_(origin),
        ground_(scenario, origin, Seams(scenario, origin, reach), reach) {}

  void check(const std::string& name, const Service& service) {
    constexpr double kLongest = 10'000;  // m
    const std::string place = "services." + name;
    const Chain queue = shifted(laid_line(scenario_, service.queue, service.level), -origin_);
    const Chain servers = shifted(laid_line(scenario_, service.servers, service.level), -origin_);
    double length = 0;
    for (size_t corner = 0; corner < queue.size(); ++corner) {
      length += corner > 0 ? glm::distance(queue[corner - 1], queue[corner]) : 0;
      if (!ground_.is_floor(queue[corner])) {
        problems.add(place + ".queue", said(service.queue[corner]) + " is not on the floor");
        return;
      }
      if (corner > 0 && is_walled(queue[corner - 1], queue[corner])) {
        problems.add(place + ".queue",
                     fmt::format("goes through a wall between {} and {}", said(service.queue[corner - 1]),
                                 said(service.queue[corner])));
      }
    }
    if (length > kLongest || laid_queue(scenario_, service).size() < 2) {
      problems.add(place + ".queue",
                   fmt::format("is {:.3g} m long, and must be from 0.01 to {} m", length, kLongest));
    }
    for (size_t server = 0; server < servers.size(); ++server) {
      if (!ground_.is_floor(servers[server])) {
        problems.add(place + ".servers", said(service.servers[server]) + " is not on the floor");
      } else if (is_walled(queue[0], servers[server])) {
        problems.add(
            place + ".servers",
            fmt::format("a wall lies between {} and the queue's head, from which people step straight up",
                        said(service.servers[server])));
      }
    }
  }

  Problems problems;

 private:
  [[nodiscard]] bool is_walled(Vec2 from, Vec2 to) const {
    return is_hidden(ground_.walls.view(), Edges(), from, to - from);
  }

  const Scenario& scenario_;
  glm::dvec2 origin_;
  ExitGround ground_;
};

}  // namespace

Area ground_of_queue(const Scenario& scenario, const Service& service) {
  constexpr double kAside = 0.15;  // m
  const Chain line = laid_queue(scenario, service);
  Area strips;
  for (size_t end = 1; end < line.size(); ++end) {
    strips.push_back(Strip{line[end - 1], line[end], -kAside, kAside}.outline());
  }
  return combine(strips);
}

DeskTables::DeskTables(const Scenario& scenario, glm::dvec3 origin, const Places& places) {
  const Settings& settings = scenario.settings();
  if (!settings.services.empty()) {
    ServiceChecks checks(
        scenario, origin,
        places.obstacles.index.layout.reach > 0 ? places.obstacles.index.layout.reach : kWalkRange);
    std::ranges::for_each(settings.services,
                          [&](const auto& service) { checks.check(service.first, service.second); });
    checks.problems.throw_if_any(scenario.file().string());
  }
  const auto add = [&](const std::string& name) -> Desk& {
    names.push_back(name);
    Desk& desk = all.emplace_back();
    desk.key = static_cast<uint32_t>(hash_of(name)) | 1U;
    return desk;
  };
  for (const auto& [name, service] : settings.services) {
    Desk& desk = add(name);
    desk.time = service.time;
    desk.spacing = service.spacing;
    desk.is_open = service.open;
    desk.first_point = static_cast<uint32_t>(points.size());
    for (const Vec2 corner : shifted(laid_queue(scenario, service), -origin)) {
      desk.length += desk.point_count++ > 0 ? glm::distance(points.back().at, corner) : 0;
      points.push_back({corner, desk.length});
    }
    desk.first_cell = cells;
    cells = desk.cell_at(desk.length) + 1;
    desk.first_server = static_cast<uint32_t>(servers.size());
    float steps = 0;  // m
    for (const Vec2 server : shifted(laid_line(scenario, service.servers, service.level), -origin)) {
      servers.push_back(server);
      steps += glm::distance(server, points[desk.first_point].at);
      desk.reach = std::max(desk.reach, glm::distance(server, points[desk.first_point].at));
      ++desk.server_count;
    }
    constexpr float kSingleFile = 1;  // s from one person to the next
    const auto count = static_cast<float>(desk.server_count);
    desk.interval = std::max((service.time.mean + 1 + steps / count / kUsualSpeed) / count, kSingleFile);
  }
  for (const auto& [name, zone] : settings.zones) {
    if (zone.capacity) {
      Desk& desk = add(name);
      desk.capacity = *zone.capacity;
      desk.holds = zone.one_in_one_out;
    }
  }
}

}  // namespace throng
