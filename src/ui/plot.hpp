#pragma once

#include <span>
#include <string>
#include <vector>

#include "ui/theme.hpp"

namespace throng::ui {

struct Curve {
  std::span<const float> values;
  ImU32 color = kAccent;
};

/// Curves over simulated time, under a title and a figure.
void plot(const std::string& title, const std::string& figure, std::span<const double> times,
          const std::vector<Curve>& curves);

}  // namespace throng::ui
