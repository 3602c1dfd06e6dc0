// Welded triangle meshes, from files or generated.
#pragma once

#include <map>

#include "scene/bodies.hpp"

namespace throng {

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

}  // namespace throng
