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

/// Geometry as it was read from a file, sorted into areas, lines and points.
struct Figures {
  Area areas;
  std::vector<Chain> lines;
  size_t points = 0;  ///< lone points, which a plan has no use for

  [[nodiscard]] bool empty() const { return areas.empty() && lines.empty() && points == 0; }
  void append(Figures other);

  /// The areas' rings, then the lines.
  template <class Visit>
  void for_each_chain(Visit&& visit) {
    for (Polygon& polygon : areas) {
      for (Chain& ring : polygon) {
        visit(ring);
      }
    }
    for (Chain& line : lines) {
      visit(line);
    }
  }
};

// These throw std::invalid_argument with GEOS's own words.
Figures read_wkt(const std::string& text);
Figures read_geojson_geometry(const std::string& text);

/// The union of `parts` less that of `holes`, mended where invalid, with its inside left of each ring.
Area combine(const Area& parts, const Area& holes = {});

/// The union of parts in metres, without the hairline cracks that rounding leaves where they abut.
Area without_cracks(const Area& parts);

/// What lies in both.
Area overlap(const Area& one, const Area& other);

/// The part of a valid area that lies in the box. It is quick even for a large one, but may need mending.
Area cropped(const Area& area, glm::dvec2 low, glm::dvec2 high);

/// The parts of the lines that lie in the area, or outside it.
std::vector<Chain> lines_within(const std::vector<Chain>& lines, const Area& area);
std::vector<Chain> lines_outside(const std::vector<Chain>& lines, const Area& area);

/// The area with its outline moved outwards by `distance`. Corners stay sharp.
Area widened(const Area& area, double distance);

/// The area with detail under `tolerance` smoothed away.
Area simplified(const Area& area, double tolerance);
Chain simplified(const Chain& line, double tolerance);

/// From the point to the nearest point of the area: 0 inside it, and infinite if it is empty.
double gap_to(const Area& area, glm::dvec2 point);

/// The area that `edges` enclose, with detail under `tolerance` smoothed away.
Area enclosed_by(const std::vector<Chain>& edges, double tolerance);

/// Joins lines that meet end to end.
std::vector<Chain> join_lines(const std::vector<Chain>& lines);

/// Rounds the lines to a lattice of that `spacing`, and cuts them up so that they meet only at their points.
std::vector<Chain> split_where_they_meet(const std::vector<Chain>& lines, double spacing);

/// Cuts a slit of that width along each wall. Where that would split the area, the slits
/// stop just short of where walls meet, because programs that analyse trajectories take a single polygon.
Area slit_along(const Area& area, const std::vector<Chain>& walls, double width);

/// Triangles that cover the area, each as a ring of four points.
Area triangles_of(const Area& area);

double size_of(const Area& area);
std::string to_wkt(const Area& area);
Polygon rectangle(glm::dvec2 low, glm::dvec2 high);

}  // namespace throng
