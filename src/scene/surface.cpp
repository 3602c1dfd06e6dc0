#include "scene/surface.hpp"

#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <assimp/Importer.hpp>
#include <regex>
#include <unordered_map>

#include "kernels/core/math.hpp"
#include "params/files.hpp"
#include "params/problems.hpp"
#include "scene/mesh_checks.hpp"
#include "scene/triangulate.hpp"

namespace throng {
namespace {

/// Gives one index to all points within `tolerance` of the first of them.
class Welder {
 public:
  Welder(glm::dvec3 low, double tolerance) : low_(low), tolerance_(tolerance) {}

  uint32_t index_of(glm::dvec3 point) {
    // Cells are far wider than the tolerance, so nearly every point needs to look in one alone.
    const glm::ivec3 first = cell_of(point - tolerance_);
    const glm::ivec3 last = cell_of(point + tolerance_);
    uint32_t found = kNone;
    for (int corner = 0; corner < 8; ++corner) {
      const glm::ivec3 cell = first + glm::ivec3(corner % 2, corner / 2 % 2, corner / 4);
      if (glm::all(glm::lessThanEqual(cell, last))) {
        for (auto [entry, end] = cells_.equal_range(key_of(cell)); entry != end; ++entry) {
          found = glm::distance(points[entry->second], point) <= tolerance_ ? std::min(found, entry->second)
                                                                            : found;
        }
      }
    }
    if (found == kNone) {
      found = static_cast<uint32_t>(points.size());
      cells_.emplace(key_of(cell_of(point)), found);
      points.push_back(point);
    }
    return found;
  }

  std::vector<glm::dvec3> points;

 private:
  [[nodiscard]] glm::ivec3 cell_of(glm::dvec3 point) const { return (point - low_) / (32 * tolerance_) + 1.5; }
  static uint64_t key_of(glm::ivec3 cell) { return (uint64_t{65536} * cell.z + cell.y) * 65536 + cell.x; }

  glm::dvec3 low_;
  double tolerance_;
  std::unordered_multimap<uint64_t, uint32_t> cells_;
};

glm::dvec3 point_of(const aiVector3D& vertex) { return {vertex.x, vertex.y, vertex.z}; }

template <class Visit>
void for_each_triangle(const aiScene& scene, const aiNode& node, Visit&& visit) {
  for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
    const aiMesh& mesh = *scene.mMeshes[index];
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      std::vector<glm::dvec3> corners;
      std::ranges::transform(std::span(face.mIndices, face.mNumIndices), std::back_inserter(corners),
                             [&](unsigned vertex) { return point_of(mesh.mVertices[vertex]); });
      for (const glm::uvec3 triangle : triangulate(corners)) {
        visit(node, std::array{corners[triangle.x], corners[triangle.y], corners[triangle.z]});
      }
    }
  }
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
    for_each_triangle(scene, *child, visit);
  }
}

Surface weld(const aiScene& scene, const std::string& file) {
  glm::dvec3 low(HUGE_VAL);
  glm::dvec3 high(-HUGE_VAL);
  for_each_triangle(scene, *scene.mRootNode, [&](const aiNode&, const std::array<glm::dvec3, 3>& corners) {
    for (const glm::dvec3 corner : corners) {
      if (!std::isfinite(glm::length(corner))) {
        throw InputError(file, "", "a vertex has a coordinate that is no number");
      }
      low = glm::min(low, corner);
      high = glm::max(high, corner);
    }
  });
  Welder welder(low, std::max(1e-6 * glm::distance(low, high), 1e-300));
  Surface surface;
  std::vector<uint32_t> kept;  // each welded point's index, once a triangle that has not collapsed uses it
  for_each_triangle(scene, *scene.mRootNode, [&](const aiNode& node, const std::array<glm::dvec3, 3>& corners) {
    glm::uvec3 triangle{welder.index_of(corners[0]), welder.index_of(corners[1]), welder.index_of(corners[2])};
    if (triangle.x == triangle.y || triangle.y == triangle.z || triangle.z == triangle.x) {
      return;
    }
    kept.resize(welder.points.size(), kNone);
    for (int corner = 0; corner < 3; ++corner) {
      if (kept[triangle[corner]] == kNone) {
        kept[triangle[corner]] = static_cast<uint32_t>(surface.points.size());
        surface.points.push_back(welder.points[triangle[corner]]);
      }
      triangle[corner] = kept[triangle[corner]];
    }
    for (const aiNode* owner = &node; owner->mParent != nullptr; owner = owner->mParent) {
      std::vector<uint32_t>& group = surface.groups[owner->mName.C_Str()];
      group.insert(group.end(), {triangle.x, triangle.y, triangle.z});
    }
    surface.triangles.push_back(triangle);
  });
  if (surface.triangles.empty()) {
    throw InputError(file, "", "has no faces; it is cut short, or holds only points and lines");
  }
  return surface;
}

}  // namespace

bool is_mesh_file(const std::string& file) {
  const std::string extension = extension_of(file);
  return extension == ".obj" || extension == ".ply" || extension == ".stl";
}

Surface read_surface(const std::string& bytes, const std::string& file) {
  const std::string plain = checked_mesh(without_byte_order_mark(bytes), file);
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFileFromMemory(
      plain.data(), plain.size(), aiProcess_ValidateDataStructure, extension_of(file).substr(1).c_str());
  if (scene == nullptr) {
    // The library knows the bytes under a name of its own.
    throw InputError(file, "",
                     "cannot be read as a mesh: " + std::regex_replace(importer.GetErrorString(),
                                                                       std::regex(R"(\$\$\$\w+\$\$\$\.\w+)"),
                                                                       fs::path(file).extension().string()));
  }
  return weld(*scene, file);
}

Surface sheet_surface(const Sheet& sheet) {
  const glm::dvec3 origin = sheet.corners[0].at;
  const glm::dvec3 across = (sheet.corners[1].at - origin) / (sheet.columns - 1.0);
  const glm::dvec3 along = (sheet.corners[2].at - origin) / (sheet.rows - 1.0);
  Surface surface;
  for (uint32_t row = 0; row < sheet.rows; ++row) {
    for (uint32_t column = 0; column < sheet.columns; ++column) {
      const uint32_t index = row * sheet.columns + column;
      surface.points.push_back(origin + static_cast<double>(column) * across +
                               static_cast<double>(row) * along);
      if (row + 1 < sheet.rows && column + 1 < sheet.columns) {
        // Diagonals alternate, so that the sheet has no grain.
        const std::array<uint32_t, 4> cell = {index, index + 1, index + sheet.columns + 1,
                                              index + sheet.columns};
        const uint32_t first = (row + column) % 2;
        surface.triangles.emplace_back(cell[first], cell[first + 1], cell[first + 2]);
        surface.triangles.emplace_back(cell[first], cell[first + 2], cell[(first + 3) % 4]);
      }
    }
  }
  return surface;
}

}  // namespace throng
