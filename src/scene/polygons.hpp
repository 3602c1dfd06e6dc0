// Plane geometry in double precision and the scenario's own coordinates. GEOS does the work.
#pragma once

#include <glm/vec2.hpp>
#include <string>
#include <vector>

namespace throng {

/// A chain of points. A closed one ends with its first point.
using Chain = std::vector<glm::dvec2>;
/// The outer ring, then the holes.
using Polygon = std::vector<Chain>;
using Area = std::vector<Polygon>;

struct Figures {
  Area areas;
  std::vector<Chain> lines;
  size_t points = 0;  ///< lone points, which a plan has no use for
};

// These throw std::invalid_argument with GEOS's own words.
Figures read_wkt(const std::string& text);
Figures read_geojson_geometry(const std::string& text);

/// The union of `parts` less that of `holes`, mended where invalid, with its inside left of each ring.
Area combine(const Area& parts, const Area& holes = {});

/// The area that `edges` enclose, with detail under `tolerance` smoothed away.
Area enclosed_by(const std::vector<Chain>& edges, double tolerance);

/// Joins lines that meet end to end.
std::vector<Chain> join_lines(const std::vector<Chain>& lines);

double size_of(const Area& area);
std::string to_wkt(const Area& area);
Polygon rectangle(glm::dvec2 low, glm::dvec2 high);

}  // namespace throng
