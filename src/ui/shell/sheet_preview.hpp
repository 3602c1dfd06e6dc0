// The picture of an imported building, with its storeys side by side.
#pragma once

#include "importer/imported.hpp"
#include "scenario/plan_sheet.hpp"
#include "ui/widgets/theme.hpp"

namespace throng::ui {

class SheetPreview {
 public:
  SheetPreview() = default;
  explicit SheetPreview(const Imported& building);

  /// As one item of that size, with a scale bar.
  void show(ImVec2 size) const;

 private:
  Extent bounds_;
  glm::dvec2 storey_{0.0};  ///< m across
  std::vector<PlanSheet::Panel> panels_;
  std::vector<std::pair<Area, ImU32>> fills_;  ///< triangles
  std::vector<std::pair<std::vector<Chain>, ImU32>> lines_;
};

}  // namespace throng::ui
