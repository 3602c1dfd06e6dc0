#include "ui/tools/order_overlay.hpp"

#include <fmt/format.h>

#include "params/reflect.hpp"
#include "scenario/orders.hpp"
#include "ui/tools/unit_tool.hpp"

namespace throng::ui {
namespace {

void draw_pointer(ImDrawList& list, Vec2 from, Vec2 to, ImU32 color) {
  const Vec2 back = em(0.7F) * direction_of(from - to);
  list.AddTriangleFilled(im(to), im(to + back + 0.45F * left_of(back)), im(to + back - 0.45F * left_of(back)),
                         color);
}

/// Where the crowd, the zone or the point that the order is against lies now.
std::optional<glm::dvec3> target_of(const Workspace& workspace, const Order& order) {
  const Settings& settings = workspace.settings();
  if (order.shoot.is_array()) {
    Point point;
    load(order.shoot, point);
    return workspace.scenario().place_of({{point.at.x, point.at.y, 0}, 2}, order.level);
  }
  if (const uint32_t crowd = settings.crowd_index(order.target()); crowd < settings.crowds.size()) {
    return workspace.report.summary.crowds[crowd].centroid;
  }
  if (!settings.zones.has(order.target())) {
    return std::nullopt;
  }
  const NamedZone& zone = settings.zones(order.target());
  const Extent extent = Extent::of(workspace.scenario().footprint(zone));
  return workspace.scenario().place_of({{(extent.low + extent.high) / 2.0, 0}, 2}, zone.level);
}

void draw_order(const Stage& stage, const Order& order, const OrderSketch& sketch, glm::dvec3 from,
                ImU32 color) {
  constexpr size_t kMostDots = 600;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (size_t end = 1; end < sketch.path.size(); ++end) {
    list.AddLine(stage.on_screen(sketch.path[end - 1]), stage.on_screen(sketch.path[end]), color, em(0.14F));
  }
  if (sketch.path.size() > 1) {
    draw_pointer(list, vec(stage.on_screen(sketch.path[sketch.path.size() - 2])),
                 vec(stage.on_screen(sketch.path.back())), color);
  }
  for (size_t place = 0; place < sketch.places.size(); place += sketch.places.size() / kMostDots + 1) {
    list.AddCircleFilled(stage.on_screen(sketch.places[place]), em(0.1F), color, 6);
  }
  const std::optional<glm::dvec3> target = target_of(stage.workspace, order);
  if (!target) {
    return;
  }
  // A charge is a straight line, and a volley a dashed arc.
  constexpr int kPieces = 31;
  const Vec2 start = vec(stage.on_screen(from));
  const Vec2 end = vec(stage.on_screen(*target));
  const bool shoots = order.duty() == Duty::shoot;
  const auto at = [&](int piece) {
    const float share = static_cast<float>(piece) / kPieces;
    return glm::mix(start, end, share) + (shoots ? 0.4F * share * (1 - share) : 0) * left_of(start - end);
  };
  for (int piece = 0; piece < kPieces; piece += shoots ? 2 : 1) {
    list.AddLine(im(at(piece)), im(at(piece + 1)), color, em(0.14F));
  }
  draw_pointer(list, at(kPieces - 1), end, color);
}

}  // namespace

void draw_orders(const Stage& stage, bool all_selected) {
  Workspace& workspace = stage.workspace;
  const Summary& summary = workspace.report.summary;
  for (const UnitFigures& unit : summary.units) {
    const bool is_selected = all_selected && workspace.selected.contains(unit.name);
    const std::string orders = "crowds." + unit.name + ".orders.";
    const bool is_shown = is_selected || workspace.cue.starts_with(orders);
    if (!is_shown && !all_selected) {
      continue;
    }
    const size_t crowd = workspace.settings().crowd_index(unit.name);
    const Vec3 own = workspace.settings().crowd_basics()[crowd].color.value_or(Color()).rgb;
    // From high above, the fighters themselves are specks.
    if (!is_shown) {
      if (workspace.report.summary.crowds[crowd].alive > 0) {
        outline_formation(stage, unit.centre, unit.facing, unit.size, packed(own));
      }
      continue;
    }
    const Vec3 rgb = glm::mix(own, Vec3(1.0F), 0.35F);
    outline_formation(stage, unit.centre, unit.facing, unit.size, kText);
    for (size_t index = 0; index < unit.given.size(); ++index) {
      const Order& order = workspace.settings().orders_of(crowd)[index];
      const OrderSketch& sketch = workspace.sketches(crowd)[index];
      const bool is_in_hand = workspace.cue == orders + std::to_string(index);
      const bool is_past = unit.given[index] && std::ranges::max(unit.given) > unit.given[index];
      if (is_in_hand || (is_selected && !is_past)) {
        draw_order(stage, order, sketch, unit.given[index] ? unit.centre : sketch.path.front(),
                   is_in_hand ? kText : packed(rgb));
      }
    }
  }
}

}  // namespace throng::ui
