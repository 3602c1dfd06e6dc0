// What the lines, areas and route patterns have measured.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace throng {

/// How many have crossed a line or arrived in a zone, and at what rate.
struct LineFigures {
  std::string name;
  int64_t count = 0;
  std::optional<double> flow;  ///< 1/s, from the 10 % to the 90 % crossing
  double from = 0;             ///< s; the times of those two crossings
  double to = 0;
  std::optional<double> last;       ///< s; the last crossing
  std::optional<double> peak_flow;  ///< 1/s, in the busiest minute; `flow` if that is more
  std::vector<float> counts;        ///< at each of Measures::times
};

/// How dense and how fast the crowd in an area has been, as means and over time.
struct AreaFigures {
  std::string name;
  std::optional<double> density;  ///< 1/m²
  std::optional<double> speed;    ///< m/s, the mean over people and time
  double peak_density = 0;
  std::vector<float> densities;  ///< up to each of Measures::times
  std::vector<float> speeds;
};

/// How many have followed a route pattern, counted as if it were a line that they cross.
struct PatternFigures : LineFigures {
  int64_t matches = 0;  ///< all occurrences, overlapping ones included; `count` has each particle once
};

/// The figures of all measures, whose series share one axis of time.
struct Measures {
  std::vector<double> times;  ///< s
  std::vector<LineFigures> lines;
  std::vector<LineFigures> zones;  ///< arrivals at goals and waypoints
  std::vector<LineFigures> links;  ///< those who have gone through
  std::vector<AreaFigures> areas;
  std::vector<PatternFigures> patterns;
};

}  // namespace throng
