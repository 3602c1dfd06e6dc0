// The palette of tools, and the drawing of new walls, doors, zones and so on.
#pragma once

#include "ui/tools/drag_tool.hpp"
#include "ui/tools/handles.hpp"
#include "ui/tools/order_tool.hpp"
#include "ui/tools/unit_tool.hpp"

namespace throng::ui {

class Tools {
 public:
  void show_palette(const Workspace& workspace);
  /// Call it right after the viewport's own item. Returns whether it has taken the left button.
  bool handle(const Stage& stage);
  void put_down();
  /// Into the viewport, after the picture.
  void show_orders(const Stage& stage) const;
  /// The plate of the tool in hand, if it has one.
  void show_options(const Stage& stage);

  Handles handles;

 private:
  enum class Tool : uint8_t {
    look,
    move,
    push,
    grab,
    wall,
    obstacle,
    door,
    stair,
    lift,
    exit,
    zone,
    queue,
    stage,
    one_way,
    smoke,
    spawn,
    unit,
    order,
    line,
    area,
    strand,
    beacon,
    ruler
  };

  /// A finished drag, in the scenario's coordinates.
  struct Stroke {
    Tool tool;
    glm::dvec3 from;
    glm::dvec3 to;
    std::string level = {};
  };

  void draw(const Stage& stage, glm::dvec3 pointer);
  void create(const Stage& stage, const Stroke& stroke);
  void add_edge(Workspace& workspace, const Stroke& edge);
  static bool draws_box(Tool tool) {
    return tool == Tool::obstacle || tool == Tool::zone || tool == Tool::smoke || tool == Tool::spawn ||
           tool == Tool::area;
  }

  Tool tool_ = Tool::look;
  std::deque<Stroke> strokes_;        ///< drawn, and not yet made into edits
  std::optional<Stroke> first_edge_;  ///< of a stair that is being drawn
  DragTool drag_tool_;
  UnitTool unit_tool_;
  OrderTool order_tool_;
  glm::dvec3 from_{0.0};
};

}  // namespace throng::ui
