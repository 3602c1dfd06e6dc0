// Selects units in the scene, and gives them orders for the present time.
#pragma once

#include "ui/tools/stage.hpp"

namespace throng::ui {

class OrderTool {
 public:
  /// Call it right after the viewport's own item.
  void handle(const Stage& stage);
  void show_options(const Stage& stage);

 private:
  /// What the next stroke or click with the left button does.
  enum class Aim : uint8_t { select, march, charge, shoot, face, outline };

  void begin_stroke(const Stage& stage, glm::dvec2 point);
  void end_stroke(const Stage& stage);
  void preview(const Stage& stage) const;
  void select_within(Workspace& workspace) const;
  /// Against the enemy at that point, or else to that point.
  void send_to(const Stage& stage, glm::dvec2 point, Aim aim);
  void march_along(const Stage& stage, const Chain& path);
  /// To each selected unit.
  void give(const Workspace& workspace, const std::function<Json(const UnitFigures&)>& order);
  void show_formations(const Workspace& workspace);

  Aim aim_ = Aim::select;
  Chain stroke_;
  bool is_from_unit_ = false;
  std::deque<std::pair<std::string, Json>>
      orders_;  ///< with their crowds' names; given, and not yet made into edits
};

}  // namespace throng::ui
