#include "kernels/systems/soft_bodies/compile/mass_properties.hpp"

#include <glm/matrix.hpp>
#include <numeric>

#include "compile/spawn/solids.hpp"

namespace throng {
namespace {

using Triangles = std::vector<glm::uvec3>;

/// The parts of a closed mesh, each wound one way throughout. There are none if the mesh is open.
std::vector<Triangles> closed_parts(Triangles triangles) {
  std::map<std::pair<uint32_t, uint32_t>, std::vector<uint32_t>> on_edge;
  for (uint32_t index = 0; index < 3 * triangles.size(); ++index) {
    const glm::uvec3 corners = triangles[index / 3];
    on_edge[std::minmax(corners[static_cast<int>(index % 3)], corners[static_cast<int>((index + 1) % 3)])]
        .push_back(index / 3);
  }
  if (std::ranges::any_of(on_edge, [](const auto& edge) { return edge.second.size() % 2 == 1; })) {
    return {};
  }
  std::vector<Triangles> parts;
  std::vector<bool> is_taken(triangles.size());
  for (uint32_t seed = 0; seed < triangles.size(); ++seed) {
    if (is_taken[seed]) {
      continue;
    }
    is_taken[seed] = true;
    Triangles& part = parts.emplace_back(1, triangles[seed]);
    for (size_t next = 0; next < 3 * part.size(); ++next) {
      const uint32_t from = part[next / 3][static_cast<int>(next % 3)];
      const uint32_t to = part[next / 3][static_cast<int>((next + 1) % 3)];
      const std::vector<uint32_t>& sharing = on_edge[std::minmax(from, to)];
      for (const uint32_t other : std::span(sharing).first(sharing.size() == 2 ? 2 : 0)) {
        if (!is_taken[other]) {
          is_taken[other] = true;
          part.emplace_back(to, from, triangles[other].x + triangles[other].y + triangles[other].z - from - to);
        }
      }
    }
  }
  return parts;
}

/// Winds all parts so that their normals point out of the material.
Triangles facing_outwards(std::vector<Triangles> parts, const std::vector<glm::dvec3>& points) {
  std::vector<Solid> solids;
  std::vector<bool> is_inside_out;
  for (const Triangles& part : parts) {
    std::vector<glm::dmat3> corners;
    double volume = 0;
    for (const glm::uvec3 triangle : part) {
      volume +=
          glm::determinant(corners.emplace_back(points[triangle.x], points[triangle.y], points[triangle.z]));
    }
    is_inside_out.push_back(volume < 0);
    solids.emplace_back("", std::move(corners), 0.0F);
  }
  Triangles all;
  for (size_t part = 0; part < parts.size(); ++part) {
    const auto is_within = [&](const Solid& solid) {
      return &solid != &solids[part] && std::ranges::all_of(parts[part], [&](glm::uvec3 triangle) {
        return solid.holds(points[triangle.x], 0) && solid.holds(points[triangle.y], 0) &&
               solid.holds(points[triangle.z], 0);
      });
    };
    const bool is_hollow = std::ranges::count_if(solids, is_within) % 2 == 1;
    for (const glm::uvec3 triangle : parts[part]) {
      all.push_back(is_hollow == is_inside_out[part] ? triangle
                                                     : glm::uvec3(triangle.y, triangle.x, triangle.z));
    }
  }
  return all;
}

/// By least squares, with each face weighted by its angle at the point.
void find_insets(const Triangles& triangles, const std::vector<glm::dvec3>& points, std::span<Vec3> insets) {
  std::vector<glm::dmat3> squares(points.size(), glm::dmat3(0.01));  // so that a flat place has an answer too
  std::vector<glm::dvec3> sums(points.size());
  for (const glm::uvec3 triangle : triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const glm::dvec3 one = points[triangle[(corner + 1) % 3]] - points[triangle[corner]];
      const glm::dvec3 other = points[triangle[(corner + 2) % 3]] - points[triangle[corner]];
      if (const double sine = glm::length(glm::cross(one, other)); sine > 0) {
        const glm::dvec3 normal = glm::cross(one, other) / sine;
        const double angle = std::atan2(sine, glm::dot(one, other));
        squares[triangle[corner]] += angle * glm::outerProduct(normal, normal);
        sums[triangle[corner]] -= angle * normal;
      }
    }
  }
  for (size_t point = 0; point < points.size(); ++point) {
    insets[point] = limit_length(Vec3(glm::inverse(squares[point]) * sums[point]), Collisions::kDeepestCore);
  }
}

/// Sums over the tetrahedra from the origin to each triangle, or over the triangles themselves.
MassProperties integrate(const Triangles& triangles, const std::vector<glm::dvec3>& points, bool is_filled) {
  MassProperties result;
  double total = 0;
  glm::dmat3 second(0.0);
  for (const glm::uvec3 triangle : triangles) {
    const glm::dmat3 corners(points[triangle.x], points[triangle.y], points[triangle.z]);
    const glm::dvec3 sum = corners * glm::dvec3(1.0);
    const double area = glm::length(glm::cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
    const double measure = is_filled ? glm::determinant(corners) / 6 : area;
    result.area += area;
    total += measure;
    result.centre += measure / (is_filled ? 4 : 3) * sum;
    second +=
        measure / (is_filled ? 20 : 12) * (corners * glm::transpose(corners) + glm::outerProduct(sum, sum));
  }
  result.volume = is_filled ? total : 0;
  if (total > 0) {
    result.centre /= total;
    second = second / total - glm::outerProduct(result.centre, result.centre);
    result.inertia = glm::dmat3(second[0][0] + second[1][1] + second[2][2]) - second;
  }
  return result;
}

}  // namespace

MassProperties weigh(std::span<const glm::dvec3> points, const Surface& surface, std::span<Vec3> insets) {
  const glm::dvec3 middle =
      std::accumulate(points.begin(), points.end(), glm::dvec3(0.0)) / static_cast<double>(points.size());
  std::vector<glm::dvec3> offsets(points.size());
  std::ranges::transform(points, offsets.begin(), [&](glm::dvec3 point) { return point - middle; });
  Triangles fronts;
  for (uint32_t index = 0; index < surface.triangles.size(); ++index) {
    if (!std::ranges::binary_search(surface.back_faces, index)) {
      fronts.push_back(surface.triangles[index]);
    }
  }
  const Triangles outward = facing_outwards(closed_parts(fronts), offsets);
  MassProperties result = integrate(outward, offsets, true);
  if (result.volume > 1e-7 * std::pow(result.area, 1.5)) {
    find_insets(outward, offsets, insets);
  } else {
    result = integrate(fronts, offsets, false);
  }
  for (const glm::dvec3 offset : offsets) {
    result.size = std::max(result.size, glm::distance(offset, result.centre));
  }
  result.centre += middle;
  return result;
}

}  // namespace throng
