// The readers of OBJ, PLY and STL. They keep double precision, which a mesh in map coordinates needs and Assimp
// lacks, and throw InputError.
#pragma once

#include <glm/vec3.hpp>
#include <span>
#include <string>
#include <vector>

namespace throng {

/// A mesh as its file has it, before it is welded and cut into triangles.
struct MeshFile {
  /// A polygon: a run of `MeshFile::corners`, and an index into `groupings`.
  struct Face {
    size_t first_corner;
    size_t corners;
    size_t grouping;
  };

  /// It belongs to the last grouping.
  void add_face(std::span<const int64_t> indices) {
    faces.push_back({corners.size(), indices.size(), groupings.size() - 1});
    corners.insert(corners.end(), indices.begin(), indices.end());
  }

  std::vector<glm::dvec3> vertices;  ///< NaN where the file has no number
  std::vector<int64_t> corners;      ///< indices of vertices, which may be out of range
  std::vector<Face> faces;
  std::vector<std::vector<std::string>> groupings{1};  ///< each names the groups of a run of faces
  std::vector<std::string> notes;                      ///< what was skipped
};

MeshFile read_obj(std::string_view bytes, const std::string& file);
MeshFile read_ply(std::string_view bytes, const std::string& file);
MeshFile read_stl(std::string_view bytes, const std::string& file);

}  // namespace throng
