#include "ui/tools/starters.hpp"

#include "params/reflect.hpp"
#include "ui/tools/stage.hpp"

namespace throng::ui {
namespace {

std::string fresh_body_name(const Settings& settings, const std::string& stem) {
  std::vector<std::string> names = settings.crowd_names();
  std::ranges::transform(settings.strands, std::back_inserter(names), &Strand::name);
  std::ranges::transform(settings.meshes, std::back_inserter(names), &Mesh::name);
  return Workspace::fresh_name(stem, names);
}

Json point_json(glm::dvec3 at, int dims) { return dump(Point{{tidy(at.x), tidy(at.y), tidy(at.z)}, dims}); }

/// About as heavy and as stiff as the scene's particles, which it has to stop.
Json material(const Settings& settings, double size) {
  const Spec& crowd = scenario_spec().member("crowds")->item();
  const bool has_crowd = !settings.crowds.empty();
  const float crowd_mass = has_crowd ? settings.crowd_basics().front().mass.mean : CrowdBasics().mass.mean;
  const Json spring = has_crowd ? dump_crowd(settings, 0)["contact"]["spring"]
                                : crowd.member("contact")->member("spring")->fallback;
  const double mass = crowd_mass / (crowd_mass > 10 ? 100 : 1);
  const double stiffness = 5 * std::min(spring.get<double>(), 1e4 * mass / (settings.time_step / 0.02));
  return {{"radius", tidy(size / 400, 1)},
          {"point_mass", tidy(mass, 2)},
          {"stiffness", tidy(stiffness, 2)},
          {"damping", tidy(0.2 * std::sqrt(mass * stiffness), 2)}};
}

}  // namespace

Edit new_strand(const Workspace& workspace, glm::dvec3 from, glm::dvec3 to) {
  const int dims = workspace.settings().dims();
  Json strand = {{"from", point_json(from, dims)}, {"to", point_json(to, dims)}, {"pins", {"first", "last"}}};
  strand.update(material(workspace.settings(), 2 * glm::distance(from, to)));
  return {"strands." + fresh_body_name(workspace.settings(), "rope"), strand};
}

Edit new_sheet(const Workspace& workspace) {
  const Floor& floor = *workspace.scenario().floor();
  const bool flat = workspace.settings().dims() == 2;
  const auto at = [&](glm::dvec3 shares, double height) {
    return point_json(glm::mix(floor.low, floor.high, shares) + glm::dvec3(0, 0, height), 3);
  };
  const Json corners = flat ? Json{at({0.5, 0.25, 0}, 0), at({0.5, 0.75, 0}, 0), at({0.5, 0.25, 0}, 1.2)}
                            : Json{at({0.2, 0.2, 0.5}, 0), at({0.8, 0.2, 0.5}, 0), at({0.2, 0.8, 0.5}, 0)};
  Json mesh = {{"sheet", {{"corners", corners}, {"columns", 24}, {"rows", flat ? 4 : 24}}},
               {"pins", {"corners"}}};
  mesh.update(material(workspace.settings(), glm::distance(floor.low, floor.high) / 2));
  return {"meshes." + fresh_body_name(workspace.settings(), flat ? "fence" : "sheet"), mesh};
}

Edit new_box(const Workspace& workspace) {
  const Floor& floor = *workspace.scenario().floor();
  const glm::dvec3 extent = floor.high - floor.low;
  const double side = tidy(std::min({extent.x, extent.y, extent.z}) / 5, 1);
  const Json box = {{"size", {side, side, side}},
                    {"position", point_json(floor.low + extent * glm::dvec3(0.5, 0.5, 0.8), 3)},
                    {"rotation", {20, 10, 30}},
                    {"rigid", true}};
  return {"meshes." + fresh_body_name(workspace.settings(), "box"), box};
}

Edit new_mesh(const Scenario& scenario, const fs::path& file) {
  glm::dvec3 low(HUGE_VAL);
  glm::dvec3 high(-HUGE_VAL);
  for (const glm::dvec3 point : read_surface(read_file(file), file.string()).points) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  const Floor& floor = *scenario.floor();
  const glm::dvec3 extent = floor.high - floor.low;
  const double size = std::min({extent.x, extent.y, extent.z > 0 ? extent.z : HUGE_VAL}) / 2;
  const double scale = tidy(size / glm::distance(low, high), 2);
  const glm::dvec3 anchor((glm::dvec2(low) + glm::dvec2(high)) / 2.0,
                          extent.z > 0 ? (low.z + high.z) / 2 : low.z);
  Json mesh = {{"file", fs::proximate(file, fs::absolute(scenario.file()).parent_path()).string()},
               {"scale", scale},
               {"position", point_json((floor.low + floor.high) / 2.0 - scale * anchor, 3)}};
  mesh.update(material(scenario.settings(), size));
  mesh["home_stiffness"] = tidy(300 * mesh["point_mass"].get<double>(), 2);
  mesh["home_damping"] = tidy(3 * mesh["point_mass"].get<double>(), 2);
  return {"meshes." + fresh_body_name(scenario.settings(), file.stem().string()), mesh};
}

Edit new_beacon(const Workspace& workspace, glm::dvec3 at, glm::dvec3 towards) {
  Json beacon = {{"position", point_json(at, workspace.settings().dims())}};
  if (towards != at) {
    beacon["pattern"] = "cone";
    beacon["bearing"] = std::lround(glm::degrees(std::atan2(towards.x - at.x, towards.y - at.y)) + 360) % 360;
  }
  return {"beacons." + Workspace::fresh_name("beacon", workspace.settings().beacons.names()), beacon};
}

Edit new_exit(const Settings& settings, glm::dvec3 from, glm::dvec3 to) {
  constexpr double kDepth = 0.4;  // m
  const glm::dvec3 along = glm::normalize(to - from);
  const glm::dvec3 aside = kDepth / 2 * glm::dvec3(-along.y, along.x, 0);
  Json corners;
  for (const glm::dvec3 corner : {from - aside, to - aside, to + aside, from + aside}) {
    corners.push_back(point_json(glm::round(corner * 1000.0) / 1000.0, 2));
  }
  return {"zones." + Workspace::fresh_name("exit", settings.zones.names()), {{"polygon", corners}}};
}

}  // namespace throng::ui
