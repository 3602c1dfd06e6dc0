// What the lines, areas and route patterns have measured.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace throng {

struct LineFigures {
  std::string name;
  int64_t count = 0;
  std::optional<double> flow;  ///< 1/s, from the 10 % to the 90 % crossing
  double from = 0;             ///< s; the times of those two crossings
  double to = 0;
  std::vector<float> counts;  ///< at each of Measures::times
};

struct AreaFigures {
  std::string name;
  std::optional<double> density;  ///< 1/m²
  std::optional<double> speed;    ///< m/s, the mean over people and time
  double peak_density = 0;
  std::vector<float> densities;  ///< up to each of Measures::times
  std::vector<float> speeds;
};

struct PatternFigures : LineFigures {
  int64_t matches = 0;  ///< all occurrences, overlapping ones included; `count` has each particle once
};

struct Measures {
  std::vector<double> times;  ///< s
  std::vector<LineFigures> lines;
  std::vector<LineFigures> zones;  ///< arrivals at goals and waypoints
  std::vector<AreaFigures> areas;
  std::vector<PatternFigures> patterns;
};

}  // namespace throng
