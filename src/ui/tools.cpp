#include "ui/tools.hpp"

#include <fmt/format.h>

#include "ui/overlay.hpp"
#include "ui/param_table.hpp"
#include "ui/widgets.hpp"

namespace throng::ui {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 10> kTools = {{
    {"Look", "Drag to move the view (Esc)"},
    {"Move", "Drag the ends, corners or middle of what has been drawn"},
    {"Wall", "Drag to draw a thin wall"},
    {"Block", "Drag to draw an obstacle"},
    {"Door", "Drag across a gap to fit a door"},
    {"Zone", "Drag to draw a zone, such as an exit"},
    {"Spawn", "Drag to say where the selected crowd starts"},
    {"Line", "Drag to draw a line that counts those who cross it"},
    {"Area", "Drag to draw an area that measures density and speed"},
    {"Ruler", "Drag to measure a distance"},
}};

double tidy(double value) { return Json::parse(fmt::format("{:.12g}", value)).get<double>(); }

Json point_json(glm::dvec2 point) { return {tidy(point.x), tidy(point.y)}; }

glm::dvec2 point_of(const Json& point) { return {point[0].get<double>(), point[1].get<double>()}; }

void order_corners(Json& box) {
  for (int axis = 0; axis < 2; ++axis) {
    if (box[0][axis] > box[1][axis]) {
      std::swap(box[0][axis], box[1][axis]);
    }
  }
}

}  // namespace

void Tools::show_palette(const Workspace& workspace) {
  ImGui::BeginGroup();
  for (size_t index = 0; index < kTools.size(); ++index) {
    const auto tool = static_cast<Tool>(index);
    const auto [name, help] = kTools[index];
    if (tool == Tool::spawn && workspace.settings().dims() == 3) {
      continue;
    }
    ImGui::PushStyleColor(
        ImGuiCol_Button, tool == tool_ ? ImGui::GetColorU32(ImGuiCol_ButtonActive) : IM_COL32(36, 40, 47, 215));
    tool_ = ImGui::Button(name, {em(3.6F), 0}) ? tool : tool_;
    ImGui::PopStyleColor();
    locate(fmt::format("tool {}", name));
    tooltip(help);
  }
  ImGui::EndGroup();
}

std::vector<Tools::Handle> Tools::handles_of(const Workspace& workspace) {
  std::vector<Handle> handles;
  const auto add = [&](const std::string& path, const Json& item) {
    for (const char* key : {"box", "line", "polygon", "points"}) {
      constexpr size_t kMostCorners = 64;
      if (const Json points = item.value(key, Json()); !points.empty() && points.size() <= kMostCorners) {
        glm::dvec2 middle(0.0);
        for (size_t index = 0; index < points.size(); ++index) {
          handles.push_back(
              {fmt::format("{}.{}", path, key), points, static_cast<int>(index), point_of(points[index])});
          middle += handles.back().at / static_cast<double>(points.size());
        }
        handles.push_back({handles.back().path, points, -1, middle});
      }
    }
  };
  for (const std::string group : {"zones", "doors", "measures", "world.walls", "world.obstacles"}) {
    const Json items = value_at(scenario_spec(), workspace.values(), group);
    for (const auto& [key, item] : items.items()) {
      add(fmt::format("{}.{}", group, key), item);
    }
  }
  for (const std::string& crowd : workspace.selected) {
    if (const Json spawn = workspace.given("crowds." + crowd + ".spawn"); spawn.is_object()) {
      add("crowds." + crowd + ".spawn", spawn);
    }
  }
  return handles;
}

bool Tools::move(Workspace& workspace, glm::dvec2 pointer, const std::function<ImVec2(glm::dvec2)>& on_screen) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  for (const Handle& handle : handles_of(workspace)) {
    const bool near = ImGui::IsItemHovered() &&
                      glm::distance(vec(on_screen(handle.at)), vec(ImGui::GetMousePos())) < em(0.6F);
    draw.AddCircleFilled(on_screen(handle.at), em(near ? 0.4F : 0.25F), handle.index < 0 ? kAccent : kText);
    if (near && ImGui::IsItemClicked()) {
      held_ = handle;
      from_ = pointer;
    }
  }
  if (!held_) {
    return false;
  }
  Json points = held_->points;
  for (int index = 0; index < std::ssize(points); ++index) {
    if (held_->index < 0 || held_->index == index) {
      const Json moved = point_json(held_->index < 0 ? point_of(points[index]) + pointer - from_ : pointer);
      std::copy(moved.begin(), moved.end(), points[index].begin());
    }
    draw.AddCircle(on_screen(point_of(points[index])), em(0.4F), kCaution);
  }
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    if (held_->path.ends_with(".box")) {
      order_corners(points);
    }
    if (pointer != from_) {
      workspace.edit({held_->path, points});
    }
    held_.reset();
  }
  return true;
}

void Tools::create(Workspace& workspace, glm::dvec2 to) const {
  const Settings& settings = workspace.settings();
  const Json line = {point_json(from_), point_json(to)};
  Json box = line;
  order_corners(box);
  if (tool_ == Tool::wall) {
    workspace.edit({fmt::format("world.walls.{}", settings.world.walls.size()), line});
  } else if (tool_ == Tool::obstacle) {
    workspace.edit({fmt::format("world.obstacles.{}", settings.world.obstacles.size()), {{"box", box}}});
  } else if (tool_ == Tool::door) {
    workspace.edit({"doors." + Workspace::fresh_name("door", settings.doors.names()), {{"line", line}}});
  } else if (tool_ == Tool::zone) {
    workspace.edit({"zones." + Workspace::fresh_name("zone", settings.zones.names()), {{"box", box}}});
  } else if (tool_ == Tool::line || tool_ == Tool::area) {
    workspace.edit(
        {"measures." + Workspace::fresh_name(draws_box() ? "area" : "line", settings.measures.names()),
         draws_box() ? Json{{"box", box}} : Json{{"line", line}}});
  } else if (tool_ == Tool::spawn && workspace.selected.empty()) {
    workspace.session.notify({"Select or add a crowd first.", false});
  } else if (tool_ == Tool::spawn) {
    const std::string path = "crowds." + *workspace.selected.begin() + ".spawn";
    workspace.edit({path, with_shape(workspace.given(path), "box", box)});
    if (workspace.report.summary.steps > 0) {
      workspace.session.notify(
          {"Those who are there stay where they are. Restart (R) to place them anew.", false});
    }
  }
}

bool Tools::handle(Workspace& workspace, const Lens& lens, Vec2 corner) {
  const glm::dvec2 origin(workspace.tables().heritage.origin);
  const float ground = workspace.tables().params.edges.low.z;
  const std::optional<Vec3> hit = lens.point_at(vec(ImGui::GetMousePos()) - corner, ground);
  if (tool_ == Tool::look || !hit) {
    return false;
  }
  const double snap = json_number(round_down_nicely(em(0.9F) * lens.metres_per_pixel())).get<double>();
  const glm::dvec2 pointer = glm::round((glm::dvec2(*hit) + origin) / snap) * snap;
  const auto on_screen = [&](glm::dvec2 point) {
    return im(corner + lens.pixel_of(Vec3(point - origin, ground)).value_or(Vec2(-1e6F)));
  };
  if (tool_ == Tool::move) {
    return move(workspace, pointer, on_screen);
  }
  from_ = ImGui::IsItemActivated() ? pointer : from_;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const glm::dvec2 size = glm::abs(pointer - from_);
  if (ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    draws_box() ? draw.AddQuad(on_screen(from_), on_screen({pointer.x, from_.y}), on_screen(pointer),
                               on_screen({from_.x, pointer.y}), kAccent, em(0.12F))
                : draw.AddLine(on_screen(from_), on_screen(pointer), kAccent, em(0.15F));
    ImGui::SetTooltip(
        "%s", (draws_box() ? length_text(size.x) + " × " + length_text(size.y) : length_text(glm::length(size)))
                  .c_str());
  } else if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
             (draws_box() ? std::min(size.x, size.y) : glm::length(size)) > 0) {
    create(workspace, pointer);
  } else if (ImGui::IsItemHovered()) {
    draw.AddCircleFilled(on_screen(pointer), em(0.2F), kAccent);
  }
  return true;
}

}  // namespace throng::ui
