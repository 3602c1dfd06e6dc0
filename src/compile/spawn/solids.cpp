#include "compile/spawn/solids.hpp"

namespace throng {
namespace {

/// Each edge of a closed surface has an even number of triangles.
bool is_closed(std::span<const Element> elements) {
  std::vector<std::pair<uint32_t, uint32_t>> sides;
  for (const Element& element : elements) {
    for (int corner = 0; corner < 3; ++corner) {
      sides.emplace_back(std::minmax(element[corner], element[(corner + 1) % 3]));
    }
  }
  std::ranges::sort(sides);
  for (size_t side = 0; side < sides.size(); side += 2) {
    if (side + 1 == sides.size() || sides[side] != sides[side + 1]) {
      return false;
    }
  }
  return !sides.empty();
}

}  // namespace

Solid::Solid(std::string name, Vec3 centre, float radius)
    : path(std::move(name)), low(centre - radius), high(centre + radius), thickness_(radius) {}

Solid::Solid(std::string name, std::vector<glm::dmat3> triangles, float thickness)
    : path(std::move(name)),
      thickness_(thickness),
      triangles_(std::move(triangles)),
      side_(std::clamp(static_cast<int>(std::sqrt(triangles_.size())) / 2, 1, 256)),
      columns_(static_cast<size_t>(side_) * side_) {
  const auto lowest = [](const glm::dmat3& corners) {
    return glm::min(corners[0], glm::min(corners[1], corners[2]));
  };
  const auto highest = [](const glm::dmat3& corners) {
    return glm::max(corners[0], glm::max(corners[1], corners[2]));
  };
  for (const glm::dmat3& corners : triangles_) {
    low = glm::min(low, Vec3(lowest(corners)) - thickness);
    high = glm::max(high, Vec3(highest(corners)) + thickness);
  }
  for (uint32_t triangle = 0; triangle < triangles_.size(); ++triangle) {
    const glm::ivec2 first = column_at(lowest(triangles_[triangle]));
    const glm::ivec2 last = column_at(highest(triangles_[triangle]));
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        columns_[y * side_ + x].push_back(triangle);
      }
    }
  }
}

glm::ivec2 Solid::column_at(glm::dvec2 point) const {
  const glm::dvec2 share = (point - glm::dvec2(low)) / glm::max(glm::dvec2(high - low), 1e-300);
  return glm::ivec2(glm::clamp(share * static_cast<double>(side_), 0.0, side_ - 1.0));
}

/// A ray upwards from inside passes an odd number of triangles.
bool Solid::encloses(glm::dvec3 point) const {
  // A little askew, so that a lattice's rays miss the edges of a regular mesh.
  point += glm::dvec3(high - low) * glm::dvec3(1.37e-9, 2.91e-9, 0);
  bool inside = false;
  for (const uint32_t triangle : columns_[column_at(point).y * side_ + column_at(point).x]) {
    const glm::dmat3 corners = triangles_[triangle] - glm::dmat3(point, point, point);
    const glm::dvec3 weights(glm::cross(corners[1], corners[2]).z, glm::cross(corners[2], corners[0]).z,
                             glm::cross(corners[0], corners[1]).z);
    const bool is_over = glm::all(glm::greaterThan(weights * weights.x, glm::dvec3(0.0)));
    inside = inside != (is_over && (corners * weights).z * weights.x > 0);
  }
  return inside;
}

bool Solid::holds(Vec3 point, float radius) const {
  if (point != glm::clamp(point, low - radius, high + radius)) {
    return false;
  }
  const float reach = 0.99F * (thickness_ + radius);
  if (triangles_.empty()) {
    return glm::distance(point, (low + high) / 2.0F) < reach;
  }
  // The centre, and the ball's surface towards the faces, edges and corners of a cube.
  for (int probe = 0; probe < 27; ++probe) {
    if (encloses(point + reach * direction_of(Vec3(probe % 3 - 1, probe / 3 % 3 - 1, probe / 9 - 1)))) {
      return true;
    }
  }
  return false;
}

std::vector<Solid> solids_of(const CompiledScene& scene, std::span<const VertexPosition> vertices) {
  const SoftBodyTopology& topology = *scene.topology;
  std::vector<Solid> solids;
  for (size_t index = 0; index < topology.pieces.size(); ++index) {
    const Piece& piece = topology.pieces[index];
    const Part& part = scene.springs.parts[piece.first_part];
    const auto place_of = [&](uint32_t vertex) {
      return vertices.empty() ? topology.homes[vertex].at + scene.springs.starts[index].shift
                              : vertices[vertex].at;
    };
    const std::span<const Element> elements =
        std::span(topology.elements).subspan(piece.first_element, piece.elements);
    if (piece.kind == Piece::Kind::collider) {
      const Vec3 centre = place_of(piece.first_vertex);
      solids.emplace_back(piece.path(), scene.uses(feature::k3D) ? centre : widen(Vec2(centre)), part.radius);
    } else if (piece.kind == Piece::Kind::mesh && scene.uses(feature::k3D) && part.touches &&
               is_closed(elements)) {
      std::vector<glm::dmat3> triangles;
      for (const Element& corners : elements) {
        triangles.emplace_back(place_of(corners.x), place_of(corners.y), place_of(corners.z));
      }
      solids.emplace_back(piece.path(), std::move(triangles), part.radius);
    }
  }
  return solids;
}

}  // namespace throng
