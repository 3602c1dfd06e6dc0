// The handles by which what has been drawn is moved, and the bar in which its sizes are typed.
#pragma once

#include "ui/tools/stage.hpp"

namespace throng::ui {

class Handles {
 public:
  /// Call it right after the viewport's own item. Returns whether it has taken the left button.
  bool handle(const Stage& stage);
  void show_sizes(const Stage& stage);

  /// `key` names the item's points.
  void select(const std::string& item, const std::string& key) { selected_ = {item, key}; }
  void unselect() { selected_.reset(); }
  void remove_selected(Workspace& workspace);

 private:
  /// Where a shape's points are in the scenario: the item's path, and the key below it.
  struct Shape {
    std::string item;
    std::string key;

    [[nodiscard]] std::string path() const { return item + "." + key; }
  };
  /// A dot on screen that drags one corner of a shape, or the whole of it.
  struct Handle {
    Shape shape;
    Json value;  ///< a point, or a list of them
    int index;   ///< in that list, or -1 for all of it
    glm::dvec3 at;
  };

  static std::vector<Handle> handles_of(const Stage& stage);
  void drag(const Stage& stage);

  std::optional<Shape> selected_;
  std::optional<Handle> held_;
  glm::dvec3 from_{0.0};
  Json sent_;
};

/// Puts a box's lowest corner first.
Json ordered(Json box);

}  // namespace throng::ui
