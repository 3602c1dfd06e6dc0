#include "import/surface.hpp"

#include <fmt/format.h>

#include <set>
#include <unordered_map>

#include "base/files.hpp"
#include "base/problems.hpp"
#include "geometry/triangulate.hpp"
#include "import/mesh_formats.hpp"
#include "kernels/core/math.hpp"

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

MeshFile read_mesh_file(const std::string& bytes, const std::string& file) {
  if (bytes.empty()) {
    throw InputError(file, "", "the file is empty");
  }
  if (!is_mesh_file(file)) {
    throw InputError(file, "", "a mesh's name must end in .obj, .ply or .stl");
  }
  const std::string extension = extension_of(file);
  if (extension == ".obj") {
    return read_obj(bytes, file);
  }
  return extension == ".ply" ? read_ply(bytes, file) : read_stl(bytes, file);
}

/// Checks the faces' corners, and sets its tolerance by their bounds.
Welder welder_for(const MeshFile& mesh, const std::string& file) {
  glm::dvec3 low(HUGE_VAL);
  glm::dvec3 high(-HUGE_VAL);
  for (size_t number = 1; const MeshFile::Face& face : mesh.faces) {
    for (const int64_t corner : std::span(mesh.corners).subspan(face.first_corner, face.corners)) {
      if (corner < 0 || corner >= std::ssize(mesh.vertices)) {
        throw InputError(file, fmt::format("face {}", number),
                         fmt::format("a vertex is out of range; the file has {}", mesh.vertices.size()));
      }
      if (!std::isfinite(glm::length(mesh.vertices[corner]))) {
        throw InputError(file, fmt::format("vertex {}", corner + 1), "has a coordinate that is no number");
      }
      low = glm::min(low, mesh.vertices[corner]);
      high = glm::max(high, mesh.vertices[corner]);
    }
    ++number;
  }
  // Never finer than the coordinates themselves.
  return {low, std::max({1e-6 * glm::distance(low, high), 1e-15 * glm::length(low), 1e-150})};
}

class SurfaceBuilder {
 public:
  SurfaceBuilder(const MeshFile& mesh, const std::string& file)
      : mesh_(mesh), welder_(welder_for(mesh, file)) {}

  void add(const MeshFile::Face& face) {
    std::vector<glm::dvec3> corners;
    for (const int64_t corner : std::span(mesh_.corners).subspan(face.first_corner, face.corners)) {
      corners.push_back(mesh_.vertices[corner]);
    }
    const size_t first = surface.triangles.size();
    std::vector<uint32_t> points;
    for (const glm::uvec3 cut : triangulate(corners)) {
      const glm::uvec3 welded{welder_.index_of(corners[cut.x]), welder_.index_of(corners[cut.y]),
                              welder_.index_of(corners[cut.z])};
      if (welded.x != welded.y && welded.y != welded.z && welded.z != welded.x) {
        const glm::uvec3 triangle{keep(welded.x), keep(welded.y), keep(welded.z)};
        surface.triangles.push_back(triangle);
        points.insert(points.end(), {triangle.x, triangle.y, triangle.z});
      }
    }
    for (const std::string& name : mesh_.groupings[face.grouping]) {
      if (!name.empty() && !points.empty()) {
        std::ranges::copy(points, std::back_inserter(surface.groups[name]));
      }
    }
    std::ranges::sort(points);
    points.erase(std::unique(points.begin(), points.end()), points.end());
    if (points.size() > 3 && !polygons_.insert(std::move(points)).second) {
      for (size_t triangle = first; triangle < surface.triangles.size(); ++triangle) {
        surface.back_faces.push_back(static_cast<uint32_t>(triangle));
      }
    }
  }

  Surface surface;

 private:
  /// A welded point gets its index once a triangle that has not collapsed uses it.
  uint32_t keep(uint32_t welded) {
    kept_.resize(welder_.points.size(), kNone);
    if (kept_[welded] == kNone) {
      kept_[welded] = static_cast<uint32_t>(surface.points.size());
      surface.points.push_back(welder_.points[welded]);
    }
    return kept_[welded];
  }

  const MeshFile& mesh_;
  Welder welder_;
  std::vector<uint32_t> kept_;
  std::set<std::vector<uint32_t>> polygons_;
};

}  // namespace

bool is_mesh_file(const std::string& file) {
  const std::string extension = extension_of(file);
  return extension == ".obj" || extension == ".ply" || extension == ".stl";
}

Surface read_surface(const std::string& bytes, const std::string& file) {
  MeshFile mesh = read_mesh_file(bytes, file);
  SurfaceBuilder builder(mesh, file);
  std::ranges::for_each(mesh.faces, [&](const MeshFile::Face& face) { builder.add(face); });
  if (builder.surface.triangles.empty()) {
    throw InputError(file, "", "has no faces; it is cut short, or holds only points and lines");
  }
  if (const auto lines = std::ranges::count_if(mesh.faces, [](const auto& face) { return face.corners < 3; });
      lines > 0) {
    mesh.notes.push_back(fmt::format("skipped {} faces with fewer than three corners", lines));
  }
  for (const std::string& note : mesh.notes) {
    builder.surface.notes.push_back(fs::path(file).filename().string() + ": " + note);
  }
  return std::move(builder.surface);
}

Surface box_surface(glm::dvec3 size) {
  Surface surface;
  for (uint32_t corner = 0; corner < 8; ++corner) {
    surface.points.push_back(size * (glm::dvec3(corner & 1U, corner >> 1U & 1U, corner >> 2U) - 0.5));
  }
  for (const glm::uvec4 face :
       {glm::uvec4(0, 2, 3, 1), {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}) {
    surface.triangles.emplace_back(face.x, face.y, face.z);
    surface.triangles.emplace_back(face.x, face.z, face.w);
  }
  return surface;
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
