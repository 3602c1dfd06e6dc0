#include "ui/tools/order_tool.hpp"

#include <fmt/format.h>

#include "geometry/chains.hpp"
#include "scenario/orders.hpp"
#include "ui/tools/unit_tool.hpp"

namespace throng::ui {
namespace {

bool is_click(ImGuiMouseButton button) {
  return ImGui::GetIO().MouseDragMaxDistanceSqr[button] < square(em(0.4F));
}

Json point_json(glm::dvec2 point) {
  return {tidy(std::round(point.x * 10) / 10) + 0.0, tidy(std::round(point.y * 10) / 10) + 0.0};
}

glm::dvec2 centre_of(const Summary& summary, const UnitFigures& unit) {
  return summary.crowd(unit.name).centroid.value_or(unit.centre);
}

/// The crowd that stands at the point, or an empty name.
std::string crowd_at(const Stage& stage, glm::dvec2 point) {
  const Summary& summary = stage.workspace.report.summary;
  const std::vector<CrowdView> views = stage.workspace.scene().crowds();
  const double slack = em(0.6F) * stage.lens.metres_per_pixel();
  std::string found;
  double least = 1;
  auto unit = summary.units.begin();
  for (size_t index = 0; index < summary.crowds.size(); ++index) {
    const CrowdFigures& crowd = summary.crowds[index];
    UnitFigures shape;
    shape.facing = {1, 0};
    shape.size = glm::dvec2(4 * views[index].radius.mean * std::sqrt(crowd.alive));
    shape = unit != summary.units.end() && unit->name == crowd.name ? *unit++ : shape;
    if (!crowd.centroid || stage.workspace.hidden.contains(crowd.name)) {
      continue;
    }
    const glm::dvec2 offset = point - glm::dvec2(*crowd.centroid);
    const glm::dvec2 shares = glm::abs(glm::dvec2(glm::dot(offset, shape.facing),
                                                  offset.y * shape.facing.x - offset.x * shape.facing.y)) /
                              (shape.size / 2.0 + slack);
    if (std::max(shares.x, shares.y) < least) {
      least = std::max(shares.x, shares.y);
      found = crowd.name;
    }
  }
  return found;
}

std::string team_of(const Workspace& workspace, const std::string& crowd) {
  const Json team = workspace.given("crowds." + crowd + ".combat.team");
  return team.is_string() ? team.get<std::string>() : crowd;
}

std::vector<UnitFigures> selected_units(const Workspace& workspace) {
  std::vector<UnitFigures> units;
  std::ranges::copy_if(workspace.report.summary.units, std::back_inserter(units),
                       [&](const UnitFigures& unit) { return workspace.selected.contains(unit.name); });
  return units;
}

/// The name of the crowd at that point, if it is on another team than all that are selected.
std::string enemy_at(const Stage& stage, glm::dvec2 point) {
  std::string crowd = crowd_at(stage, point);
  const auto is_ally = [&](const UnitFigures& unit) {
    return team_of(stage.workspace, unit.name) == team_of(stage.workspace, crowd);
  };
  return crowd.empty() || std::ranges::any_of(selected_units(stage.workspace), is_ally) ? "" : crowd;
}

/// Without the wobble of the hand.
Chain straightened(const Stage& stage, const Chain& stroke) {
  return simplified(stroke, em(0.35F) * stage.lens.metres_per_pixel());
}

}  // namespace

void OrderTool::give(const Workspace& workspace, const std::function<Json(const UnitFigures&)>& order) {
  for (const UnitFigures& unit : selected_units(workspace)) {
    Json whole = {{"at", tidy(workspace.report.summary.time)}};
    whole.update(order(unit));
    if (workspace.level() != nullptr && (whole.contains("march") || whole.value("shoot", Json()).is_array())) {
      whole["level"] = workspace.level()->name;
    }
    orders_.emplace_back(unit.name, std::move(whole));
  }
  aim_ = Aim::select;
}

/// Several units keep their places beside each other.
void OrderTool::march_along(const Stage& stage, const Chain& path) {
  const std::vector<UnitFigures> units = selected_units(stage.workspace);
  glm::dvec2 middle(0.0);
  std::ranges::for_each(units, [&](const UnitFigures& unit) {
    middle += glm::dvec2(unit.centre) / static_cast<double>(units.size());
  });
  const glm::dvec2 anchor =
      is_from_unit_ && units.size() > 1
          ? glm::dvec2(stage.workspace.report.summary.unit(crowd_at(stage, stroke_.front())).centre)
          : middle;
  give(stage.workspace, [&](const UnitFigures& unit) {
    Json points = Json::array();
    std::ranges::for_each(path, [&](glm::dvec2 point) {
      points.push_back(point_json(point + glm::dvec2(unit.centre) - anchor));
    });
    return Json{{"march", points}};
  });
}

void OrderTool::send_to(const Stage& stage, glm::dvec2 point, Aim aim) {
  Workspace& workspace = stage.workspace;
  const std::string enemy = enemy_at(stage, point);
  if (!enemy.empty() && aim != Aim::march) {
    give(workspace, [&](const UnitFigures& unit) {
      const bool has_bow = !workspace.given("crowds." + unit.name + ".combat.bow").is_null();
      return Json{{aim == Aim::shoot || (aim == Aim::select && has_bow) ? "shoot" : "charge", enemy}};
    });
  } else if (aim == Aim::shoot) {
    give(workspace, [&](const UnitFigures&) { return Json{{"shoot", point_json(point)}}; });
  } else if (aim == Aim::charge) {
    workspace.session.notify({"Click on an enemy to charge it.", false});
  } else {
    march_along(stage, {point});
  }
}

void OrderTool::select_within(Workspace& workspace) const {
  const Extent box = Extent::of(Chain{stroke_.front(), stroke_.back()});
  workspace.selected = ImGui::GetIO().KeyShift ? workspace.selected : std::set<std::string>();
  for (const UnitFigures& unit : workspace.report.summary.units) {
    if (const glm::dvec2 centre = centre_of(workspace.report.summary, unit); box.meets({centre, centre})) {
      workspace.selected.insert(unit.name);
    }
  }
}

void OrderTool::begin_stroke(const Stage& stage, glm::dvec2 point) {
  Workspace& workspace = stage.workspace;
  stroke_ = {point};
  const std::string crowd = aim_ == Aim::select ? crowd_at(stage, point) : "";
  is_from_unit_ = !crowd.empty() && workspace.settings().is_unit(workspace.settings().crowd_index(crowd));
  if (!crowd.empty() && !workspace.selected.contains(crowd)) {
    workspace.selected = ImGui::GetIO().KeyShift ? workspace.selected : std::set<std::string>();
    workspace.selected.insert(crowd);
  }
  if (!crowd.empty() && !is_from_unit_) {
    workspace.session.notify(
        {fmt::format("\"{}\" is no unit. Give it a Formation in the Crowds tab.", crowd), false});
  }
}

void OrderTool::end_stroke(const Stage& stage) {
  Workspace& workspace = stage.workspace;
  const bool clicked = is_click(ImGuiMouseButton_Left);
  const glm::dvec2 end = stroke_.back();
  Chain path = straightened(stage, stroke_);
  if (aim_ == Aim::outline && path.size() >= 3) {
    give(workspace, [&](const UnitFigures& unit) {
      Json corners;
      for (const glm::dvec2 corner : shifted(path, -path.front())) {
        corners.push_back(
            point_json({corner.x * unit.facing.y - corner.y * unit.facing.x, glm::dot(corner, unit.facing)}));
      }
      return Json{{"formation", {{"shape", "drawn"}, {"outline", corners}}}};
    });
  } else if (aim_ == Aim::face) {
    give(workspace, [&](const UnitFigures& unit) {
      return Json{{"formation", {{"facing", point_json(end - glm::dvec2(unit.centre))}}}};
    });
  } else if (aim_ == Aim::select && is_from_unit_ && clicked) {
    workspace.selected =
        ImGui::GetIO().KeyShift ? workspace.selected : std::set{crowd_at(stage, stroke_.front())};
  } else if (aim_ == Aim::select && !is_from_unit_) {
    if (!clicked || crowd_at(stage, end).empty()) {
      select_within(workspace);
    }
  } else if (aim_ != Aim::outline && (clicked || aim_ == Aim::charge || aim_ == Aim::shoot ||
                                      (is_from_unit_ && !enemy_at(stage, end).empty()))) {
    send_to(stage, end, aim_);
  } else if (aim_ != Aim::outline) {
    path.erase(path.begin(), path.begin() + (is_from_unit_ ? 1 : 0));
    march_along(stage, path);
  }
}

void OrderTool::preview(const Stage& stage) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto on_screen = [&](glm::dvec2 point) { return stage.on_screen(stage.on_ground(point)); };
  const glm::dvec2 first = stroke_.front();
  const glm::dvec2 last = stroke_.back();
  if (aim_ == Aim::select && !is_from_unit_) {
    list.AddQuad(on_screen(first), on_screen({last.x, first.y}), on_screen(last), on_screen({first.x, last.y}),
                 kAccent);
    return;
  }
  const Chain path = straightened(stage, stroke_);
  for (size_t end = 1; end < path.size(); ++end) {
    list.AddLine(on_screen(path[end - 1]), on_screen(path[end]), kAccent, em(0.15F));
  }
  if (const std::vector<UnitFigures> units = selected_units(stage.workspace);
      aim_ <= Aim::march && units.size() == 1 && path.size() > 1 && last != path[path.size() - 2]) {
    outline_formation(stage, last, glm::normalize(last - path[path.size() - 2]), units.front().size, kAccent);
  }
}

void OrderTool::handle(const Stage& stage) {
  Workspace& workspace = stage.workspace;
  // An order's place in its list follows from those that are there. It replaces one of its kind for the same
  // time.
  if (!orders_.empty() && workspace.is_current()) {
    const auto [crowd, order] = orders_.front();
    orders_.pop_front();
    const Json given = workspace.given("crowds." + crowd + ".orders");
    const auto replaced = std::ranges::find_if(given, [&, &order = order](const Json& other) {
      return other.value("at", Json()) == order["at"] && !other.contains("when") &&
             other.contains("formation") == order.contains("formation") && !other.contains("rally");
    });
    workspace.edit({fmt::format("crowds.{}.orders.{}", crowd, std::distance(given.begin(), replaced)), order});
  }
  const std::optional<glm::dvec3> pointer = stage.pointer_on_ground();
  if (pointer && ImGui::IsItemActivated() && ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    begin_stroke(stage, *pointer);
  } else if (!stroke_.empty() && ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    if (pointer && glm::dvec2(*pointer) != stroke_.back()) {
      stroke_.emplace_back(*pointer);
    }
    preview(stage);
  } else if (!stroke_.empty()) {
    end_stroke(stage);
    stroke_.clear();
    is_from_unit_ = false;
  } else if (pointer && ImGui::IsItemHovered() && ImGui::IsMouseReleased(ImGuiMouseButton_Right) &&
             is_click(ImGuiMouseButton_Right)) {
    send_to(stage, *pointer, Aim::select);
  }
}

void OrderTool::show_formations(const Workspace& workspace) {
  if (button("Form", "Change the formation")) {
    ImGui::OpenPopup("formations");
  }
  if (!ImGui::BeginPopup("formations")) {
    return;
  }
  for (const std::string shape : choices(Figure{})) {
    if (ImGui::MenuItem(shape.c_str())) {
      if (shape == "drawn") {
        aim_ = Aim::outline;
      } else {
        give(workspace, [&](const UnitFigures&) { return Json{{"formation", shape}}; });
      }
    }
    locate("form " + shape);
  }
  ImGui::EndPopup();
}

void OrderTool::show_options(const Stage& stage) {
  constexpr std::array<std::pair<const char*, const char*>, 6> kAims = {
      {{"", "Drag from a unit to draw its path. Right-click an enemy to attack it."},
       {"March", "Click where to go, or draw the path."},
       {"Charge", "Click the enemy to charge."},
       {"Shoot", "Click the enemy or the spot to shoot at."},
       {"Face", "Click what to turn to."},
       {"", "Draw the formation's outline."}}};
  const Workspace& workspace = stage.workspace;
  const bool has_units = !selected_units(workspace).empty();
  aim_ = has_units ? aim_ : Aim::select;
  begin_plate("orders", stage.corner + Vec2(stage.lens.size.x, stage.lens.size.y) - em(0.6F), {1, 1});
  ImGui::BeginDisabled(!has_units);
  for (const Aim aim : {Aim::march, Aim::charge, Aim::shoot, Aim::face}) {
    if (choice_button(kAims[static_cast<size_t>(aim)].first, aim == aim_, "")) {
      aim_ = aim == aim_ ? Aim::select : aim;
    }
    ImGui::SameLine();
  }
  show_formations(workspace);
  for (const auto& [label, key] : {std::pair("Hold", "hold"), {"Rout", "rout"}, {"Rally", "rally"}}) {
    ImGui::SameLine();
    if (button(label)) {
      give(workspace, [key = key](const UnitFigures&) { return Json{{key, true}}; });
    }
  }
  ImGui::EndDisabled();
  text(has_units ? kAims[static_cast<size_t>(aim_)].second
                 : "Click a unit to select it, or drag a box round several.",
       kFaint);
  ImGui::End();
}

}  // namespace throng::ui
