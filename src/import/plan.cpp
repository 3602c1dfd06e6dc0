// Gives a drawing's layers their roles.
#include "import/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

#include "base/problems.hpp"
#include "import/plan_units.hpp"

namespace throng {
namespace {

enum class Role : uint8_t { skipped, walkable, obstacles, walls };

/// Finds the layers in whose name a word begins with one of `words`, and is not negated.
class Mention {
 public:
  explicit Mention(const std::string& words)
      : plain_("(^|[^a-z])(" + words + ")", std::regex::icase),
        negated_("(^|[^a-z])(non|not|no)[^a-z](" + words + ")", std::regex::icase) {}

  bool operator()(const std::string& layer) const {
    return std::regex_search(layer, plain_) && !std::regex_search(layer, negated_);
  }

 private:
  std::regex plain_;
  std::regex negated_;
};

std::map<std::string, Role> guess_roles(Drawing& drawing) {
  static const Mention is_floor("walkable");
  static const Mention is_aside(
      "exit|distribution|journey|waypoint|spawn|start|goal|door|text|dimension|annotation|defpoints|"
      "(dims?|anno)($|[^a-z])");
  static const Mention is_cad_obstacle("obstacle");
  static const Mention is_gis_obstacle("obstacle|wall|non.?walkable");
  const auto has_floor = [&](std::string_view prefix) {
    return std::ranges::any_of(drawing.layers, [&](const auto& layer) {
      return layer.first.starts_with(prefix) && is_floor(layer.first) && !layer.second.empty() &&
             !drawing.hidden_layers.contains(layer.first);
    });
  };
  const bool floor_is_named = has_floor("");
  // Such a drawing is a model and not a picture. JuPedSim's own example keeps its gates on a frozen layer.
  const bool is_for_jupedsim = has_floor("jps-");
  std::map<std::string, Role> roles;
  std::vector<std::string> guesses;
  for (const auto& [name, layer] : drawing.layers) {
    const bool is_hidden = drawing.hidden_layers.contains(name);
    const bool counts_unseen =
        is_for_jupedsim && !layer.areas.empty() && layer.lines.empty() && !is_floor(name);
    Role role = drawing.is_cad ? Role::walls : Role::walkable;
    if (layer.empty() || (is_hidden && !counts_unseen) || (is_aside(name) && !is_floor(name))) {
      role = Role::skipped;
    } else if (is_floor(name)) {
      role = Role::walkable;
    } else if (floor_is_named || (drawing.is_cad ? is_cad_obstacle : is_gis_obstacle)(name)) {
      role = Role::obstacles;
    }
    roles[name] = role;
    if (role != Role::skipped) {
      guesses.push_back(
          fmt::format("\"{}\" as {}", name,
                      role == Role::walkable ? "walkable" : (role == Role::walls ? "walls" : "obstacles")));
    }
    if (role != Role::skipped && is_hidden) {
      drawing.notes.push_back(fmt::format(
          "took the layer \"{}\" though it is off or frozen, since the drawing is for JuPedSim", name));
    }
  }
  const auto filled =
      std::ranges::count_if(drawing.layers, [](const auto& layer) { return !layer.second.empty(); });
  if (filled > 1 && !guesses.empty()) {
    drawing.notes.push_back(fmt::format("took the layers {} (world.plan.walkable, obstacles and walls choose)",
                                        fmt::join(guesses, ", ")));
  }
  return roles;
}

/// What was skipped may be the cause of a refusal.
std::string with_notes(const std::string& cause, const Drawing& drawing) {
  return fmt::format("{}{}{}", cause, drawing.notes.empty() ? "" : "; ", fmt::join(drawing.notes, "; "));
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
      const std::optional<std::string> layer = find_layer(drawing.layers, name);
      if (!layer) {
        throw std::invalid_argument(
            with_notes(fmt::format("has no layer \"{}\"{}", name, suggestion(name, known)), drawing));
      }
      roles[*layer] = role;
    }
  }
  return roles;
}

/// Whatever strays beyond a floor does not count.
PlanBounds bounds_of_plan(const Plan& plan) {
  PlanBounds bounds;
  const auto include = [&](const Chain& chain) {
    std::ranges::for_each(chain, [&](glm::dvec2 point) { bounds.include(point); });
  };
  for (const Polygon& polygon : plan.walkable.empty() ? plan.obstacles : plan.walkable) {
    std::ranges::for_each(polygon, include);
  }
  if (plan.walkable.empty()) {
    std::ranges::for_each(plan.walls, include);
  }
  return bounds;
}

/// A wrong unit is the commonest fault in a plan, and shows in its size.
void check_plan_size(Plan& plan, const PlanSource& source, Drawing& drawing) {
  constexpr double kSmallest = 3;    // m; a template's millimetres or inches, on a building drawn in metres
  constexpr double kLargest = 5000;  // m; millimetres that were taken for metres
  constexpr double kLimit = 1e8;     // m
  const glm::dvec2 size = plan.bounds.high - plan.bounds.low;
  const double across = std::max(size.x, size.y);
  if (across > kLimit) {
    throw std::invalid_argument(fmt::format(
        "is {:.3g} m across, but the limit is 100,000 km; if its unit is wrong, set world.plan.scale", across));
  }
  const bool unit_is_assumed = !source.file.path.empty() && !source.scale && !plan.projection;
  if (unit_is_assumed && (across > kLargest || (across < kSmallest && drawing.is_cad))) {
    plan.unit_doubt = fmt::format(
        "is {:.6g} m across; if that is wrong, set world.plan.scale to the metres in a drawing unit",
        tidy(across, 3));
    drawing.notes.push_back(plan.unit_doubt);
  }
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
    if (layer.empty()) {
      if (role != Role::skipped) {
        drawing.notes.push_back(fmt::format("the layer \"{}\" shows nothing", name));
      }
      continue;
    }
    if (role == Role::skipped) {
      drawing.notes.push_back(
          fmt::format("skipped the layer \"{}\", {}with {} figures", name,
                      drawing.hidden_layers.contains(name) ? "which is off or frozen, " : "",
                      layer.areas.size() + layer.lines.size() + layer.points));
      continue;
    }
    if (role == Role::walkable && drawing.is_cad && layer.areas.empty() && !layer.lines.empty()) {
      drawing.notes.push_back(
          fmt::format("the layer \"{}\" has no closed outline, so its lines are walls and not floor", name));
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
    throw std::invalid_argument(with_notes("has no areas and no lines to make a plan of", drawing));
  }
  plan.bounds = bounds_of_plan(plan);
  check_plan_size(plan, source, drawing);
  plan.layers = std::move(drawing.layers);
  plan.notes = std::move(drawing.notes);
  return plan;
}

}  // namespace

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
