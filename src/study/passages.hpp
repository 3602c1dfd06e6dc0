// The exits, links and measured doors of a scene, and what a calculation by hand allows them.
#pragma once

#include "compile/scene_view.hpp"

namespace throng::study {

struct Passage {
  std::string name;
  std::string kind;            ///< "exit", "door" for a measuring line from wall to wall, or a LinkKind's name
  std::vector<double> widths;  ///< m, of each of its openings; none for an exit that is at no door
  double gradient = 0;         ///< riser over tread

  [[nodiscard]] double width() const;
  /// Where the results have its figures.
  [[nodiscard]] std::string path() const {
    return (kind == "exit" ? "zones." : (kind == "door" ? "measures." : "links.")) + name;
  }
  /// 1/s by the hydraulic model of the SFPE Handbook, if that covers it.
  [[nodiscard]] std::optional<double> sfpe_capacity() const;
  /// 1/s by the Guide to Safety at Sports Grounds, likewise.
  [[nodiscard]] std::optional<double> green_guide_capacity() const;
};

/// Adds those of the scene as it stands. An exit keeps the most width that it has had.
void note_passages(const SceneView& scene, std::vector<Passage>& passages);

void to_json(Json& json, const Passage& passage);
void from_json(const Json& json, Passage& passage);

}  // namespace throng::study
