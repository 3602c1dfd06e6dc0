// Raises a new unit along a line that is dragged for its front rank.
#pragma once

#include "ui/tools/stage.hpp"

namespace throng::ui {

class UnitTool {
 public:
  /// Call it right after the viewport's own item.
  void handle(const Stage& stage);
  void show_options(const Stage& stage);

 private:
  [[nodiscard]] Edit new_unit(const Workspace& workspace, glm::dvec2 from, glm::dvec2 to) const;

  size_t arm_ = 0;
  size_t team_ = 0;
  std::array<double, 3> ranks_ = {8, 3, 3};  ///< for each arm
  glm::dvec2 from_{0.0};
  std::deque<std::pair<glm::dvec2, glm::dvec2>> fronts_;  ///< drawn, and not yet made into edits
};

/// The outline of a formation of this depth and width, with a point at its front.
void outline_formation(const Stage& stage, glm::dvec2 centre, glm::dvec2 facing, glm::dvec2 size, ImU32 color);

/// A button that stays down while it is the chosen one.
bool choice_button(const std::string& label, bool is_chosen, const std::string& help);

}  // namespace throng::ui
