// Curves, bands and points on two axes, as SVG.
#pragma once

#include <glm/vec2.hpp>

#include "study/page.hpp"

namespace throng::study {

class Chart {
 public:
  using Points = std::vector<glm::dvec2>;
  enum class Style : unsigned char { line, dashed, band, dots, rings, bar };

  Chart(std::string x_label, std::string y_label) : labels_{std::move(x_label), std::move(y_label)} {}

  /// A band's points run round its outline. `label`, if not empty, goes into the legend.
  void add(Style style, Points points, size_t color, std::string label = "");
  /// Keeps the marks of that axis to whole numbers.
  void count_along_x() { least_x_tick_ = 1; }
  [[nodiscard]] Markup draw() const;

 private:
  /// One curve, band or set of points, in the axes' units.
  struct Series {
    Style style;
    Points points;
    size_t color;
    std::string label;
  };

  std::pair<std::string, std::string> labels_;
  std::vector<Series> series_;
  float least_x_tick_ = 0;
};

}  // namespace throng::study
