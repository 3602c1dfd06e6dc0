// Gives a drawing's layers their roles, and its coordinates their unit.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <glm/trigonometric.hpp>
#include <regex>

#include "params/problems.hpp"
#include "scene/floor.hpp"

namespace throng {
namespace {

enum class Role : uint8_t { skipped, walkable, obstacles, walls };

template <class Visit>
void for_each_point(Drawing& drawing, Visit&& visit) {
  for (auto& [name, layer] : drawing.layers) {
    for (Polygon& polygon : layer.areas) {
      std::ranges::for_each(polygon, [&](Chain& ring) { std::ranges::for_each(ring, visit); });
    }
    std::ranges::for_each(layer.lines, [&](Chain& line) { std::ranges::for_each(line, visit); });
  }
}

std::optional<Projection> convert_to_metres(Drawing& drawing, const PlanSource& source) {
  glm::dvec2 low(1e30);
  glm::dvec2 high(-1e30);
  for_each_point(drawing, [&](glm::dvec2 point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  });
  const glm::dvec2 farthest = glm::max(-low, high);
  const bool on_globe = farthest.x <= 180 && farthest.y <= 90;
  if (source.coordinates == Coordinates::degrees && !on_globe) {
    throw std::invalid_argument("has coordinates beyond ±180 and ±90, which are no longitude and latitude");
  }
  const bool looks_like_degrees = on_globe && !source.scale && !drawing.is_cad &&
                                  glm::distance(low, high) < 0.2 && glm::length(farthest) > 1;
  if (source.coordinates == Coordinates::degrees ||
      (source.coordinates == Coordinates::automatic && looks_like_degrees)) {
    const Projection projection{source.origin ? glm::dvec2(source.origin.at) : (low + high) / 2.0, low, high};
    for_each_point(drawing, [&](glm::dvec2& point) { point = projection(point); });
    drawing.notes.push_back(
        fmt::format("is in degrees; results are in metres east and north of longitude {:.7f}, latitude {:.7f}",
                    projection.origin.x, projection.origin.y));
    return projection;
  }
  if (drawing.is_mercator && !source.scale) {
    throw std::invalid_argument(
        "is in Web Mercator (EPSG:3857), which stretches lengths; export it in degrees or UTM, or set "
        "world.plan.scale to the cosine of its latitude");
  }
  if (drawing.unit == 0 && !source.scale) {
    drawing.notes.emplace_back("names no unit; took metres (world.plan.scale sets another)");
  }
  const double scale = source.scale.value_or(drawing.unit > 0 ? drawing.unit : 1);
  const glm::dvec2 shift = drawing.is_image ? glm::dvec2(source.origin.at) : glm::dvec2(0.0);
  for_each_point(drawing, [&](glm::dvec2& point) { point = point * scale + shift; });
  return std::nullopt;
}

/// Whether a word of the name begins with one of `words`, and is not negated.
bool mentions(const std::string& layer, const std::string& words) {
  const auto finds = [&](const std::string& pattern) {
    return std::regex_search(layer, std::regex(pattern, std::regex::icase));
  };
  return finds("(^|[^a-z])(" + words + ")") && !finds("(^|[^a-z])(non|not|no)[^a-z](" + words + ")");
}

std::map<std::string, Role> guess_roles(Drawing& drawing) {
  const bool floor_is_named =
      std::ranges::any_of(drawing.layers, [](const auto& layer) { return mentions(layer.first, "walkable"); });
  std::map<std::string, Role> roles;
  std::vector<std::string> guesses;
  for (const auto& [name, layer] : drawing.layers) {
    Role role = drawing.is_cad ? Role::walls : Role::walkable;
    if (mentions(name, "walkable")) {
      role = Role::walkable;
    } else if (mentions(name,
                        "exit|distribution|journey|waypoint|spawn|start|goal|door|text|dimension|defpoints")) {
      role = Role::skipped;
    } else if (floor_is_named || mentions(name, drawing.is_cad ? "obstacle" : "obstacle|wall|non.?walkable")) {
      role = Role::obstacles;
    }
    roles[name] = role;
    if (role != Role::skipped) {
      guesses.push_back(
          fmt::format("\"{}\" as {}", name,
                      role == Role::walkable ? "walkable" : (role == Role::walls ? "walls" : "obstacles")));
    }
  }
  if (drawing.layers.size() > 1) {
    drawing.notes.push_back(fmt::format("took the layers {} (world.plan.walkable, obstacles and walls choose)",
                                        fmt::join(guesses, ", ")));
  }
  return roles;
}

std::map<std::string, Role> named_roles(const Drawing& drawing, const PlanSource& source) {
  std::vector<std::string> known;
  std::ranges::transform(drawing.layers, std::back_inserter(known),
                         [](const auto& layer) { return layer.first; });
  std::map<std::string, Role> roles;
  for (const auto& [names, role] : {std::pair{&source.walkable, Role::walkable},
                                    {&source.obstacles, Role::obstacles},
                                    {&source.walls, Role::walls}}) {
    for (const std::string& name : *names) {
      if (!drawing.layers.contains(name)) {
        throw std::invalid_argument(fmt::format("has no layer \"{}\"{}", name, suggestion(name, known)));
      }
      roles[name] = role;
    }
  }
  return roles;
}

Plan assemble(Drawing drawing, const PlanSource& source) {
  Plan plan;
  plan.projection = convert_to_metres(drawing, source);
  std::map<std::string, Role> roles = named_roles(drawing, source);
  if (roles.empty()) {
    roles = guess_roles(drawing);
  }
  size_t points = 0;
  for (const auto& [name, layer] : drawing.layers) {
    const Role role = roles[name];
    if (role == Role::skipped) {
      drawing.notes.push_back(fmt::format("skipped the layer \"{}\", with {} figures", name,
                                          layer.areas.size() + layer.lines.size() + layer.points));
      continue;
    }
    points += layer.points;
    plan.walls.insert(plan.walls.end(), layer.lines.begin(), layer.lines.end());
    for (const Polygon& polygon : layer.areas) {
      if (role == Role::walls) {
        plan.walls.insert(plan.walls.end(), polygon.begin(), polygon.end());
      } else {
        (role == Role::walkable ? plan.walkable : plan.obstacles).push_back(polygon);
      }
    }
  }
  if (points > 0) {
    drawing.notes.push_back(fmt::format("skipped {} points and labels", points));
  }
  if (plan.walkable.empty() && plan.obstacles.empty() && plan.walls.empty()) {
    throw std::invalid_argument("has no areas and no lines to make a plan of");
  }
  plan.layers = std::move(drawing.layers);
  plan.notes = std::move(drawing.notes);
  return plan;
}

}  // namespace

glm::dvec2 Projection::operator()(glm::dvec2 degrees) const {
  constexpr double kEquator = 6378137;  // m
  constexpr double kEccentricity2 = 6.69437999e-3;
  const auto across = [](double latitude) { return 1 - kEccentricity2 * std::pow(std::sin(latitude), 2); };
  const glm::dvec2 angle = glm::radians(degrees - origin);
  const double latitude = glm::radians(degrees.y);
  const double east = kEquator / std::sqrt(across(latitude)) * std::cos(latitude) * angle.x;
  const double meridian = kEquator * (1 - kEccentricity2) / std::pow(across(latitude - angle.y / 2), 1.5);
  return {east, meridian * angle.y + east * angle.x * std::sin(latitude) / 2};
}

Plan read_plan(const PlanSource& source, Assets& assets) {
  const bool inline_text = source.file.path.empty();
  const std::string file = inline_text ? "" : assets.path_of(source.file.path).string();
  try {
    Plan plan = assemble(read_drawing(source, assets), source);
    for (std::string& note : plan.notes) {
      note.insert(0, (inline_text ? "the plan" : fs::path(file).filename().string()) + ": ");
    }
    return plan;
  } catch (const std::invalid_argument& error) {
    throw InputError(file, "", error.what());
  }
}

}  // namespace throng
