#pragma once

#include <span>
#include <string>
#include <vector>

#include "ui/widgets/theme.hpp"

namespace throng::ui {

/// One series of a plot. It does not own its values.
struct Curve {
  std::span<const float> values;
  ImU32 color = kAccent;
  const char* label = nullptr;
  std::span<const double> times = {};  ///< if not the plot's own
};

/// Curves over simulated time, under a title and a figure.
void plot(const std::string& title, const std::string& figure, std::span<const double> times,
          const std::vector<Curve>& curves);

/// Relative fields by degree, clockwise from the top and then turned by `turn` degrees, over a range of 30 dB.
void polar_plot(const char* title, std::span<const float> fields, float turn, float side);

}  // namespace throng::ui
