// Drawing in the scene: new walls, doors, zones and so on, and the handles of those that are there.
#pragma once

#include "ui/theme.hpp"
#include "ui/workspace.hpp"

namespace throng::ui {

class Tools {
 public:
  void show_palette(const Workspace& workspace);

  /// Call it right after the viewport's own item. Returns whether it has taken the left button.
  bool handle(Workspace& workspace, const Lens& lens, Vec2 corner);

  void put_down() { tool_ = Tool::look; }

 private:
  enum class Tool : uint8_t { look, move, wall, obstacle, door, zone, spawn, line, area, ruler };

  /// A point of the scenario that can be dragged.
  struct Handle {
    std::string path;  ///< of the list of points that it belongs to
    Json points;
    int index;  ///< in that list, or -1 for all of it
    glm::dvec2 at;
  };

  static std::vector<Handle> handles_of(const Workspace& workspace);
  bool move(Workspace& workspace, glm::dvec2 pointer, const std::function<ImVec2(glm::dvec2)>& on_screen);
  void create(Workspace& workspace, glm::dvec2 to) const;
  [[nodiscard]] bool draws_box() const {
    return tool_ == Tool::obstacle || tool_ == Tool::zone || tool_ == Tool::spawn || tool_ == Tool::area;
  }

  Tool tool_ = Tool::look;
  glm::dvec2 from_{0.0};
  std::optional<Handle> held_;
};

}  // namespace throng::ui
