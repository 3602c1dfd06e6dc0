#include "ui/tools/event_tools.hpp"

#include <fmt/format.h>

#include "ui/widgets/widgets.hpp"

namespace throng::ui {
namespace {

Json corner_json(glm::dvec2 point) {
  return {tidy(std::round(point.x * 100) / 100), tidy(std::round(point.y * 100) / 100)};
}

/// The name of the item on the level at hand for which `measure` is least and under `most`, or an empty one.
template <class Item, class Measure>
std::string least_of(const Workspace& workspace, const Named<Item>& items, double most, Measure&& measure) {
  std::string found;
  for (const auto& [name, item] : items) {
    if (const double own = workspace.is_at_hand(item.level) ? measure(item) : HUGE_VAL; own < most) {
      most = own;
      found = name;
    }
  }
  return found;
}

/// At the end of the route of each selected crowd that has a goal.
void add_to_routes(Workspace& workspace, const std::string& stop) {
  const std::vector<std::string> names = workspace.settings().crowd_names();
  for (size_t crowd = 0; crowd < names.size(); ++crowd) {
    if (const Json& walk = workspace.crowd_values(crowd)["walk"];
        workspace.selected.contains(names[crowd]) && walk["enabled"] == true && !walk["goal"].is_null()) {
      workspace.edit({fmt::format("crowds.{}.walk.route.{}", names[crowd], walk["route"].size()), stop});
    }
  }
}

}  // namespace

void draw_queue(Workspace& workspace, glm::dvec2 from, glm::dvec2 to, const std::string& level) {
  constexpr double kSamePlace = 0.6;  // m
  constexpr double kStep = 1;         // m from the head to the first server
  const Named<Service>& services = workspace.settings().services;
  const auto gap = [&](const Point& point, const Service& service) {
    return glm::distance(glm::dvec2(workspace.scenario().floor_of(service.level).locate(point)), from);
  };
  if (from == to) {
    const std::string name = least_of(workspace, services, HUGE_VAL, [&](const Service& service) {
      return gap(service.queue.front(), service);
    });
    if (name.empty()) {
      workspace.session.notify(
          {"Drag to draw a queue first. A click then adds a server to the nearest.", false});
    } else {
      workspace.edit(
          {fmt::format("services.{}.servers.{}", name, services(name).servers.size()), corner_json(from)});
    }
    return;
  }
  if (const std::string name =
          least_of(workspace, services, kSamePlace,
                   [&](const Service& service) { return gap(service.queue.back(), service); });
      !name.empty()) {
    workspace.edit({fmt::format("services.{}.queue.{}", name, services(name).queue.size()), corner_json(to)});
    return;
  }
  std::vector<std::string> taken = services.names();
  std::ranges::copy(workspace.settings().zones.names(), std::back_inserter(taken));
  const std::string name = Workspace::fresh_name("service", taken);
  Json service = {{"servers", Json::array({corner_json(from + kStep * glm::normalize(from - to))})},
                  {"queue", Json::array({corner_json(from), corner_json(to)})}};
  if (!level.empty()) {
    service["level"] = level;
  }
  workspace.edit({"services." + name, service});
  add_to_routes(workspace, name);
}

void draw_stage(Workspace& workspace, glm::dvec2 from, glm::dvec2 to) {
  const std::string name = least_of(
      workspace, workspace.settings().zones, HUGE_VAL,
      [&](const NamedZone& zone) { return gap_to(workspace.scenario().footprint(zone), (from + to) / 2.0); });
  if (name.empty()) {
    workspace.session.notify({"Draw a zone for the audience first.", false});
    return;
  }
  workspace.edit({"zones." + name + ".stage.line", Json::array({corner_json(from), corner_json(to)})});
  workspace.session.notify(
      {fmt::format("Those who stay in \"{}\" now gather towards this stage.", name), false});
}

void draw_one_way(Workspace& workspace, glm::dvec2 from, glm::dvec2 to) {
  const Scenario& scenario = workspace.scenario();
  const Json way = corner_json(glm::normalize(to - from));
  const std::string door = least_of(workspace, scenario.settings().doors, 1, [&](const Door& own) {
    const Floor& floor = scenario.floor_of(own.level);
    const Segment line{glm::dvec2(floor.locate(own.line[0])) - from,
                       glm::dvec2(floor.locate(own.line[1])) - from};
    return line.crossed_by(Vec2(0.0F), to - from) ? 0 : 1;
  });
  const std::string zone = least_of(workspace, scenario.settings().zones, HUGE_VAL, [&](const NamedZone& own) {
    const Area area = scenario.footprint(own);
    return gap_to(area, (from + to) / 2.0) == 0 ? size_of(area) : HUGE_VAL;
  });
  if (door.empty() && zone.empty()) {
    workspace.session.notify({"Drag through a door, or within a zone.", false});
  } else {
    workspace.edit({(door.empty() ? "zones." + zone : "doors." + door) + ".one_way", way});
  }
}

}  // namespace throng::ui
