// Welded triangle meshes, from files or generated.
#pragma once

#include <map>

#include "geometry/shape.hpp"

namespace throng {

/// A parallelogram of vertices, as a scenario gives it.
struct Sheet {
  std::vector<Point> corners;
  uint32_t columns = 20;
  uint32_t rows = 20;

  template <class Visitor>
  void declare(Visitor& v) {
    v(corners, {"corners", "Corners", "m", kCoordinates, "One corner, then the two next to it."});
    v(columns, {"columns", "Columns", "", {2, 1e4, 2, 200}, "Vertices from the first corner to the second."});
    v(rows, {"rows", "Rows", "", {2, 1e4, 2, 200}, "Vertices from the first corner to the third."});
  }
};

/// Triangles that share their corners, so that their edges can become springs.
struct Surface {
  std::vector<glm::dvec3> points;  ///< in the order in which faces first use them
  std::vector<glm::uvec3> triangles;
  std::map<std::string, std::vector<uint32_t>> groups;  ///< the points of each named group or object
  std::vector<uint32_t> back_faces;  ///< the triangles of polygons that repeat an earlier one, in order
  std::vector<std::string> notes;    ///< what was skipped
};

bool is_mesh_file(const std::string& file);
/// Reads OBJ, PLY or STL, by the extension of `file`. Throws InputError.
Surface read_surface(const std::string& bytes, const std::string& file);

/// Row by row.
Surface sheet_surface(const Sheet& sheet);
/// About the origin. A corner's bits 0, 1 and 2 say whether it is the upper one along x, y and z.
Surface box_surface(glm::dvec3 size);

}  // namespace throng
