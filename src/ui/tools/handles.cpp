#include "ui/tools/handles.hpp"

#include <fmt/format.h>

namespace throng::ui {
namespace {

glm::dvec3 point_of(const Json& point, const Stage& stage) {
  return {point[0].get<double>(), point[1].get<double>(),
          point.size() > 2 ? point[2].get<double>() : stage.ground()};
}

void shift(Json& point, glm::dvec2 by) {
  for (int axis = 0; axis < 2; ++axis) {
    point[axis] = tidy(point[axis].get<double>() + by[axis]);
  }
}

}  // namespace

Json ordered(Json box) {
  for (int axis = 0; axis < 2; ++axis) {
    if (box[0][axis] > box[1][axis]) {
      std::swap(box[0][axis], box[1][axis]);
    }
  }
  return box;
}

/// One for each corner and one for the middle of each shape. Only selected crowds show their spawns.
std::vector<Handles::Handle> Handles::handles_of(const Stage& stage) {
  std::vector<Handle> handles;
  const auto add = [&](const std::string& path, const Json& item) {
    if (!stage.workspace.is_at_hand(item.value("level", Json()).is_string() ? item["level"].get<std::string>()
                                                                            : item.value("on_level", ""))) {
      return;
    }
    for (const char* key : {"box", "line", "polygon", "points", "queue", "servers", "march"}) {
      constexpr size_t kMostCorners = 64;
      if (const Json points = item.value(key, Json()); !points.empty() && points.size() <= kMostCorners) {
        glm::dvec3 middle(0.0);
        for (size_t index = 0; index < points.size(); ++index) {
          handles.push_back({{path, key}, points, static_cast<int>(index), point_of(points[index], stage)});
          middle += handles.back().at / static_cast<double>(points.size());
        }
        handles.push_back({{path, key}, points, -1, middle});
      }
    }
    for (const auto& [key, point] :
         {std::pair{"position", item.value("position", Json())},
          {"from", item.value("from", Json())},
          {"to", item.value("to", Json())},
          {"circle.center", item.value("circle", Json()).is_object() ? item["circle"]["center"] : Json()}}) {
      if (point.is_array()) {
        handles.push_back({{path, key}, point, -1, point_of(point, stage)});
      }
    }
  };
  const Workspace& workspace = stage.workspace;
  for (const std::string group : {"zones", "doors", "services", "measures", "beacons", "colliders", "strands",
                                  "meshes", "world.walls", "world.obstacles"}) {
    const Json items = value_at(scenario_spec(), workspace.values(), group);
    for (const auto& [key, item] : items.items()) {
      add(fmt::format("{}.{}", group, item.value("name", key)), item);
      if (Json front = item.value("stage", Json()); front.is_object()) {
        front["level"] = item["level"];
        add(fmt::format("{}.{}.stage", group, key), front);
      }
    }
  }
  for (const auto& [name, link] : workspace.values()["links"].items()) {
    for (const char* end : {"from", "to"}) {
      add(fmt::format("links.{}.{}", name, end), link[end]);
    }
  }
  for (const std::string& crowd : workspace.selected) {
    if (const Json spawn = workspace.given("crowds." + crowd + ".spawn"); spawn.is_object()) {
      add("crowds." + crowd + ".spawn", spawn);
    }
    const Json orders = workspace.given("crowds." + crowd + ".orders");
    for (const auto& [number, order] : orders.items()) {
      add(fmt::format("crowds.{}.orders.{}", crowd, number), order);
    }
  }
  return handles;
}

bool Handles::handle(const Stage& stage) {
  if (ImGui::IsItemClicked()) {
    selected_.reset();
  }
  for (const Handle& handle : handles_of(stage)) {
    const ImVec2 centre = stage.on_screen(handle.at);
    const bool near =
        ImGui::IsItemHovered() && glm::distance(vec(centre), vec(ImGui::GetMousePos())) < em(0.6F);
    const bool is_selected = selected_ && selected_->path() == handle.shape.path();
    ImGui::GetWindowDrawList()->AddCircleFilled(centre, em(near ? 0.4F : 0.25F),
                                                is_selected ? kCaution : (handle.index < 0 ? kAccent : kText));
    if (handle.index < 0) {
      locate("handle " + handle.shape.path(), vec(centre));
    }
    if (near && ImGui::IsItemClicked()) {
      held_ = handle;
      selected_ = handle.shape;
      sent_ = handle.value;
      from_ = stage.pointer_at_height(handle.at.z).value_or(handle.at);
    }
  }
  if (held_) {
    drag(stage);
    return true;
  }
  return false;
}

void Handles::drag(const Stage& stage) {
  const glm::dvec3 pointer = stage.pointer_at_height(held_->at.z).value_or(from_);
  Json moved = held_->value;
  const bool is_list = moved[0].is_array();
  for (int index = 0; index < (is_list ? std::ssize(moved) : 1); ++index) {
    Json& point = is_list ? moved[index] : moved;
    if (pointer != from_ && (held_->index < 0 || held_->index == index)) {
      shift(point, pointer - (held_->index < 0 ? from_ : held_->at));
    }
    ImGui::GetWindowDrawList()->AddCircle(stage.on_screen(point_of(point, stage)), em(0.4F), kCaution);
  }
  moved = held_->shape.key == "box" ? ordered(moved) : moved;
  // Goals, beacons and colliders follow at once. The rest would be refused on the way, or be built again and
  // again.
  const std::string& item = held_->shape.item;
  const bool follows = held_->index < 0 && (item.starts_with("zones.") || item.starts_with("beacons.") ||
                                            item.starts_with("colliders."));
  const bool dropped = !ImGui::IsMouseDown(ImGuiMouseButton_Left);
  if ((follows || dropped) && moved != sent_) {
    sent_ = moved;
    stage.workspace.edit({held_->shape.path(), sent_});
  }
  if (dropped) {
    held_.reset();
  }
}

void Handles::remove_selected(Workspace& workspace) {
  if (selected_ && !selected_->item.starts_with("crowds.")) {
    const std::string& item = selected_->item;
    workspace.edit({item.starts_with("links.") ? item.substr(0, item.rfind('.')) : item, nullptr});
  }
  selected_.reset();
}

void Handles::show_sizes(const Stage& stage) {
  Json points = selected_ ? stage.workspace.given(selected_->path()) : Json();
  if (points.size() != 2 || !points[0].is_array()) {
    return;
  }
  const glm::dvec2 start(point_of(points[0], stage));
  const glm::dvec2 extent = glm::dvec2(point_of(points[1], stage)) - start;
  const bool is_box = selected_->key == "box";
  glm::dvec2 sizes =
      is_box ? extent : glm::dvec2(glm::length(extent), glm::degrees(std::atan2(extent.y, extent.x)));
  const Range lengths{1e-9, 1e9, 0, 0.5 * stage.lens.size.x * stage.lens.metres_per_pixel()};

  begin_plate("sizes", stage.corner + Vec2(stage.lens.size.x / 2, stage.lens.size.y - em(1)), {0.5F, 1});
  ImGui::AlignTextToFramePadding();
  text(selected_->item, kCaution);
  bool changed = false;
  for (const int part : {0, 1}) {
    const char* label = std::array{"Length", "Angle", "Width", "Depth"}[(is_box ? 2 : 0) + part];
    const bool is_angle = !is_box && part == 1;
    ImGui::SameLine();
    text(label);
    ImGui::SameLine();
    changed |= number_field(label, sizes[part], is_angle ? Range{-360, 360, -180, 180} : lengths,
                            is_angle ? "°" : "m", em(5.5F));
    locate(fmt::format("size {}", label));
  }
  ImGui::End();
  if (changed) {
    const glm::dvec2 along(std::cos(glm::radians(sizes.y)), std::sin(glm::radians(sizes.y)));
    shift(points[1], (is_box ? sizes : sizes.x * glm::round(along * 1e12) / 1e12) - extent);
    stage.workspace.edit({selected_->path(), points});
  }
}

}  // namespace throng::ui
