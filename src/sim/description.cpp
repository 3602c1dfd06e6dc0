#include "sim/description.hpp"

#include <fmt/format.h>

#include "scenario/plan_sheet.hpp"

namespace throng {

Json describe_run(const Simulation& simulation, double ms_per_step, Effort effort) {
  const SceneView& scene = *simulation.scene();
  const int dims = scene.scenario.settings().dims();
  const auto list = [dims](auto vector) { return std::vector(&vector.x, &vector.x + dims); };
  Json result = {{"status", nullptr},
                 {"backend", simulation.backend()->on_gpu() ? "cuda" : "cpu"},
                 {"device", simulation.backend()->device()},
                 {"steps", nullptr},
                 {"time", nullptr},
                 {"ms_per_step", ms_per_step},
                 {"hash", fmt::format("{:016x}", simulation.hash())}};
  result.update(to_json(simulation.summary(effort)));

  result["substeps"] = scene.substeps();
  result["spring_substeps"] = scene.substeps() * scene.spring_substeps();
  result["world"] = {{"min", list(scene.scenario.floor()->low)},
                     {"max", list(scene.scenario.floor()->high)},
                     {"walls", scene.ground()->walls.size()},
                     {"max_speed", json_number(scene.speed_cap())}};
  if (dims == 2) {
    result["world"]["walkable_area"] =
        size_of(scene.scenario.building() ? scene.scenario.building()->laid_floors
                                          : scene.scenario.floor()->walkable());
  }
  const Lattice& grid = scene.grid().levels[0];
  result["grid"] = scene.grid().sorts() ? Json{{"size", list(grid.size)},
                                               {"cell_size", json_number(1 / grid.inverse_cell.x)},
                                               {"origin", list(scene.scenario.atlas()->low)}}
                                        : Json();
  result["memory_bytes"] = Simulation::bytes_needed(scene);
  return result;
}

Json describe_ground(const SceneView& scene) {
  const auto rings = [](const Area& area) {
    Json polygons = Json::array();
    for (const Polygon& polygon : area) {
      Json& own = polygons.emplace_back(Json::array());
      for (const Chain& ring : polygon) {
        Json& corners = own.emplace_back(Json::array());
        std::ranges::for_each(ring, [&](glm::dvec2 corner) { corners.push_back({corner.x, corner.y}); });
      }
    }
    return polygons;
  };
  const PlanSheet sheet(scene.scenario);
  Json ground = {{"min", {sheet.bounds.low.x, sheet.bounds.low.y}},
                 {"max", {sheet.bounds.high.x, sheet.bounds.high.y}},
                 {"walkable", rings(sheet.walkable)},
                 {"walls", rings({sheet.panels.empty() ? std::vector<Chain>() : sheet.thin_walls})[0]},
                 {"steps", rings({sheet.steps})[0]},
                 {"zones", Json::object()},
                 {"storeys", Json::array()},
                 {"levels", Json::object()}};
  for (const Wall& wall :
       std::span(scene.ground()->walls).first(sheet.panels.empty() ? scene.ground()->walls.size() : 0)) {
    const glm::dvec2 from = glm::dvec2(wall.line.a) + glm::dvec2(scene.invariants.origin);
    const glm::dvec2 to = glm::dvec2(wall.line.b) + glm::dvec2(scene.invariants.origin);
    ground["walls"].push_back({{from.x, from.y}, {to.x, to.y}});
  }
  for (const auto& [name, zone] : scene.scenario.settings().zones) {
    ground["zones"][name] = rings(sheet.area_of(zone));
  }
  for (const auto& [name, elevation, bounds, shift] : sheet.panels) {
    ground["storeys"].push_back({{"name", name},
                                 {"elevation", elevation},
                                 {"corner", {bounds.low.x, bounds.high.y}},
                                 {"shift", {shift.x, shift.y}}});
  }
  for (const auto& [name, level] : scene.scenario.settings().levels) {
    ground["levels"][name] = rings(scene.scenario.building()->decks_of(name).front().floor);
  }
  return ground;
}

}  // namespace throng
