#include "ui/tools/tools.hpp"

#include <fmt/format.h>

#include <ranges>

#include "ui/panels/levels_panel.hpp"
#include "ui/shell/overlay.hpp"
#include "ui/tools/event_tools.hpp"
#include "ui/tools/order_overlay.hpp"
#include "ui/tools/starters.hpp"
#include "ui/widgets/param_table.hpp"

namespace throng::ui {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 23> kTools = {{
    {"Look", "Drag to move the view; click a particle to inspect it (Esc)"},
    {"Move", "Drag the ends, corners or middle of what has been drawn. Delete removes it."},
    {"Push", "Drag a ball through the crowd. Hold Shift as you let go to leave it there."},
    {"Grab", "Drag a strand or a mesh. Hold Shift as you let go to pin it there; Ctrl-click frees a vertex."},
    {"Wall", "Drag to draw a thin wall"},
    {"Block", "Drag to draw an obstacle"},
    {"Door", "Drag across a gap or along any wall to fit a door"},
    {"Stair", "Drag along one edge of a stair, and then along its other edge on another level"},
    {"Lift",
     "Drag along a lift's front, with its car on your left. It stops at each level that has floor there."},
    {"Exit",
     "Drag across a doorway or a row of gates. The selected crowds, and those added later, walk to it."},
    {"Zone", "Drag to draw a zone, such as a goal or slow ground"},
    {"Queue",
     "Drag from a queue's head to its tail, to make a service that the selected crowds stop at. Drag on from a "
     "tail to add a corner. Click to add a server."},
    {"Stage", "Drag along a stage's front. The audience is the nearest zone."},
    {"1-way", "Drag through a door or along a zone, in the direction that people may go"},
    {"Smoke", "Drag to draw a zone that fills with smoke from now on"},
    {"Spawn", "Drag to say where the selected crowd starts"},
    {"Unit", "Drag along a front rank to raise a unit of foot, archers or riders"},
    {"Order", "Select units, and draw their path or click their target. Orders are given at the present time."},
    {"Line", "Drag to draw a line that counts those who cross it"},
    {"Area", "Drag to draw an area that measures density and speed"},
    {"Rope", "Drag to stretch a rope between two posts"},
    {"Beacon", "Click to place a siren, or drag to aim one"},
    {"Ruler", "Drag to measure a distance"},
}};

/// Of the selected crowds that walk, unless they walk in a direction.
void add_to_goals(Workspace& workspace, const std::string& zone) {
  const std::vector<std::string> names = workspace.settings().crowd_names();
  for (size_t crowd = 0; crowd < names.size(); ++crowd) {
    if (!workspace.selected.contains(names[crowd])) {
      continue;
    }
    Json walk = workspace.crowd_values(crowd)["walk"];
    if (walk["enabled"] == true && walk["goal"]["direction"].is_null()) {
      walk["goal"]["zones"].push_back(zone);
      workspace.edit({"crowds." + names[crowd] + ".walk.goal.zones", walk["goal"]["zones"]});
    }
  }
}

/// In the picture itself, an exit can be narrower than a pixel.
void outline_zones(const Stage& stage) {
  constexpr size_t kMostZones = 64;
  constexpr ImU32 kGreen = IM_COL32(110, 220, 150, 255);
  const Named<NamedZone>& zones = stage.workspace.settings().zones;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const auto& [name, zone] : zones | std::views::take(kMostZones)) {
    if (!zone.layer.empty() || !stage.workspace.is_at_hand(zone.level)) {
      continue;
    }
    const Area footprint = stage.workspace.scenario().footprint(zone);
    std::vector<ImVec2> corners;
    for (const glm::dvec2 corner : footprint.front().front()) {
      corners.push_back(stage.on_screen({corner, stage.ground()}));
    }
    for (size_t corner = 1; corner < corners.size(); ++corner) {
      list.AddLine(corners[corner - 1], corners[corner], kGreen, em(0.08F));
    }
    const Vec2 place = vec(std::ranges::max(corners, {}, &ImVec2::x)) + Vec2(em(0.4F), -em(0.5F));
    list.AddRectFilled(im(place - Vec2(em(0.2F), 0)),
                       im(place + vec(ImGui::CalcTextSize(name.c_str())) + Vec2(em(0.2F), 0)), kPlate,
                       em(0.2F));
    list.AddText(im(place), kGreen, name.c_str());
    locate("label " + name, place);
  }
}

}  // namespace

void Tools::show_palette(const Workspace& workspace) {
  for (size_t index = 0; index < kTools.size(); ++index) {
    const auto tool = static_cast<Tool>(index);
    const auto [name, help] = kTools[index];
    if (((tool == Tool::stair || tool == Tool::lift) && workspace.settings().levels.size() < 2) ||
        ((tool == Tool::push || tool == Tool::strand) && workspace.scene().uses(feature::kLevels)) ||
        (tool >= Tool::queue && tool <= Tool::smoke && !workspace.scene().uses(feature::kWalk)) ||
        (tool == Tool::order && workspace.report.summary.units.empty()) ||
        ((tool == Tool::spawn || tool == Tool::unit ||
          (tool == Tool::exit && !workspace.scene().uses(feature::kWalk))) &&
         workspace.settings().dims() == 3) ||
        (tool == Tool::grab && workspace.settings().strands.empty() && workspace.settings().meshes.empty())) {
      continue;
    }
    ImGui::PushStyleColor(ImGuiCol_Button,
                          ImGui::GetColorU32(tool == tool_ ? ImGuiCol_ButtonActive : ImGuiCol_FrameBg));
    if (ImGui::Button(name, {-FLT_MIN, 0})) {
      tool_ = tool;
      first_edge_.reset();
      handles.unselect();
    }
    ImGui::PopStyleColor();
    locate(fmt::format("tool {}", name));
    tooltip(help);
  }
}

void Tools::put_down() {
  tool_ = Tool::look;
  first_edge_.reset();
  handles.unselect();
}

void Tools::show_orders(const Stage& stage) const {
  draw_orders(stage, tool_ == Tool::order || tool_ == Tool::move || tool_ == Tool::unit);
}

void Tools::show_options(const Stage& stage) {
  if (tool_ == Tool::unit) {
    unit_tool_.show_options(stage);
  } else if (tool_ == Tool::order) {
    order_tool_.show_options(stage);
  }
}

/// Turns a stroke into the edit that adds its shape.
void Tools::create(const Stage& stage, const Stroke& stroke) {
  const Tool tool = stroke.tool;
  const glm::dvec3 from = stroke.from;
  const glm::dvec3 to = stroke.to;
  const bool is_box = draws_box(tool);
  Workspace& workspace = stage.workspace;
  const Settings& settings = workspace.settings();
  const Json line = {{tidy(from.x), tidy(from.y)}, {tidy(to.x), tidy(to.y)}};
  const auto put = [&](Edit item, const char* level_key = "level") {
    if (!stroke.level.empty()) {
      item.value[level_key] = stroke.level;
    }
    workspace.edit(item);
  };
  const auto add = [&](const std::string& path, const char* key) {
    put({path, {{key, is_box ? ordered(line) : line}}});
    handles.select(path, key);
  };
  if (tool == Tool::wall) {
    add(fmt::format("world.walls.{}", settings.world.walls.size()), "points");
  } else if (tool == Tool::obstacle) {
    add(fmt::format("world.obstacles.{}", settings.world.obstacles.size()), "box");
  } else if (tool == Tool::door) {
    add("doors." + Workspace::fresh_name("door", settings.doors.names()), "line");
  } else if (tool == Tool::stair) {
    add_edge(workspace, stroke);
  } else if (tool == Tool::lift) {
    workspace.edit(new_lift(workspace.scenario(), from, to));
  } else if (tool == Tool::exit) {
    const Edit exit = new_exit(settings, from, to);
    put(exit);
    handles.select(exit.path, "polygon");
    add_to_goals(workspace, exit.path.substr(exit.path.find('.') + 1));
  } else if (tool == Tool::zone) {
    add("zones." + Workspace::fresh_name("zone", settings.zones.names()), "box");
  } else if (tool == Tool::smoke) {
    const std::string path = "zones." + Workspace::fresh_name("smoke", settings.zones.names());
    put({path,
         {{"box", ordered(line)},
          {"smoke", {{"extinction", 3}, {"start", tidy(workspace.report.summary.time)}, {"over", 60}}}}});
    handles.select(path, "box");
  } else if (tool == Tool::queue) {
    draw_queue(workspace, from, to, stroke.level);
  } else if (tool == Tool::stage) {
    draw_stage(workspace, from, to);
  } else if (tool == Tool::one_way) {
    draw_one_way(workspace, from, to);
  } else if (tool == Tool::line || tool == Tool::area) {
    add("measures." + Workspace::fresh_name(is_box ? "area" : "line", settings.measures.names()),
        is_box ? "box" : "line");
  } else if (tool == Tool::strand) {
    workspace.edit(new_strand(workspace, from, to));
  } else if (tool == Tool::beacon) {
    put(new_beacon(workspace, from, to), "on_level");
  } else if (tool == Tool::spawn && workspace.selected.empty()) {
    workspace.session.notify({"Select or add a crowd first.", false});
  } else if (tool == Tool::spawn) {
    const std::string path = "crowds." + *workspace.selected.begin() + ".spawn";
    put({path, with_shape(workspace.given(path), "box", ordered(line))});
    handles.select(path, "box");
    if (workspace.report.summary.steps > 0) {
      workspace.session.notify(
          {"Those who are there stay where they are. Restart (R) to place them anew.", false});
    }
  }
}

/// The first edge of a stair waits for the second.
void Tools::add_edge(Workspace& workspace, const Stroke& edge) {
  if (!first_edge_ || first_edge_->level == edge.level) {
    first_edge_ = edge;
    const std::string next = level_beside(workspace.settings(), edge.level);
    workspace.edit({"view.level", next});
    workspace.session.notify(
        {fmt::format("Now drag along the stair's other edge, on \"{}\" or on a level that you choose.", next),
         false});
    return;
  }
  const auto end_of = [](const Stroke& stroke) {
    return Json{{"level", stroke.level},
                {"line", {{tidy(stroke.from.x), tidy(stroke.from.y)}, {tidy(stroke.to.x), tidy(stroke.to.y)}}}};
  };
  workspace.edit({"links." + fresh_level_name(workspace.settings(), "stair"),
                  {{"kind", "stair"}, {"from", end_of(*first_edge_)}, {"to", end_of(edge)}}});
  first_edge_.reset();
}

/// Previews the shape while the button is down, and queues it as a stroke when the button comes up.
void Tools::draw(const Stage& stage, glm::dvec3 pointer) {
  from_ = ImGui::IsItemActivated() ? pointer : from_;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const glm::dvec2 size = glm::abs(pointer - from_);
  if (first_edge_) {
    const auto on_this_level = [&](glm::dvec3 point) {
      return stage.on_screen({point.x, point.y, stage.ground()});
    };
    list.AddLine(on_this_level(first_edge_->from), on_this_level(first_edge_->to), kCaution, em(0.15F));
  }
  if (ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    if (draws_box(tool_)) {
      list.AddQuad(stage.on_screen(from_), stage.on_screen({pointer.x, from_.y, from_.z}),
                   stage.on_screen(pointer), stage.on_screen({from_.x, pointer.y, from_.z}), kAccent,
                   em(0.12F));
    } else {
      list.AddLine(stage.on_screen(from_), stage.on_screen(pointer), kAccent, em(0.15F));
    }
    ImGui::SetTooltip("%s", (draws_box(tool_) ? length_text(size.x) + " × " + length_text(size.y)
                                              : length_text(glm::length(size)))
                                .c_str());
  } else if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
             (tool_ == Tool::beacon || tool_ == Tool::queue ||
              (draws_box(tool_) ? std::min(size.x, size.y) : glm::length(size)) > 0)) {
    strokes_.push_back(
        {tool_, from_, pointer, stage.workspace.level() != nullptr ? stage.workspace.level()->name : ""});
  } else if (ImGui::IsItemHovered()) {
    list.AddCircleFilled(stage.on_screen(pointer), em(0.2F), kAccent);
  }
}

bool Tools::handle(const Stage& stage) {
  drag_tool_.let_go(stage.workspace);
  // A new shape's name or index follows from those that are there, the last one drawn included.
  if (!strokes_.empty() && stage.workspace.is_current()) {
    create(stage, strokes_.front());
    strokes_.pop_front();
  }
  if (tool_ == Tool::look) {
    if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
        ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] < 9) {
      stage.workspace.pick(stage.pointer_ray());
    }
    return false;
  }
  if (tool_ != Tool::push && tool_ != Tool::grab) {
    outline_zones(stage);
  }
  if (tool_ == Tool::move) {
    return handles.handle(stage);
  }
  // In a 3D world, ropes and beacons go half way up.
  const Floor& floor = *stage.workspace.scenario().floor();
  const double height = tool_ == Tool::strand || tool_ == Tool::beacon
                            ? stage.ground() + (floor.high.z - floor.low.z) / 2
                            : stage.ground();
  if (tool_ == Tool::push) {
    drag_tool_.push(stage);
  } else if (tool_ == Tool::grab) {
    drag_tool_.grab(stage);
  } else if (tool_ == Tool::unit) {
    unit_tool_.handle(stage);
  } else if (tool_ == Tool::order) {
    order_tool_.handle(stage);
  } else if (const auto pointer = stage.pointer_at_height(height)) {
    draw(stage, *pointer);
  }
  return true;
}

}  // namespace throng::ui
