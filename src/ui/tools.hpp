// The palette of tools, and the drawing of new walls, doors, zones and so on.
#pragma once

#include "ui/hand.hpp"
#include "ui/handles.hpp"

namespace throng::ui {

class Tools {
 public:
  void show_palette(const Workspace& workspace);
  /// Call it right after the viewport's own item. Returns whether it has taken the left button.
  bool handle(const Stage& stage);
  void put_down();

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
    zone,
    spawn,
    line,
    area,
    strand,
    beacon,
    ruler
  };

  void draw(const Stage& stage, glm::dvec3 pointer);
  void create(const Stage& stage, glm::dvec3 to);
  [[nodiscard]] bool draws_box() const {
    return tool_ == Tool::obstacle || tool_ == Tool::zone || tool_ == Tool::spawn || tool_ == Tool::area;
  }

  Tool tool_ = Tool::look;
  Hand hand_;
  glm::dvec3 from_{0.0};
};

}  // namespace throng::ui
