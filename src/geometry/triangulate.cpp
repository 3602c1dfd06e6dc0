#include "geometry/triangulate.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>

namespace throng {

std::vector<glm::uvec3> triangulate(const std::vector<glm::dvec3>& corners) {
  const auto count = static_cast<unsigned>(corners.size());
  const auto spanned = [&](unsigned a, unsigned b, unsigned c) {
    return glm::cross(corners[b] - corners[a], corners[c] - corners[a]);
  };
  std::vector<glm::uvec3> triangles;
  glm::dvec3 normal(0.0);
  for (unsigned last = 2; last < count; ++last) {
    triangles.emplace_back(0, last - 1, last);
    normal += spanned(0, last - 1, last);
  }
  const double nothing = 1e-9 * glm::dot(normal, normal);
  const auto turn = [&](unsigned a, unsigned b, unsigned c) { return glm::dot(normal, spanned(a, b, c)); };
  if (std::ranges::all_of(triangles, [&](glm::uvec3 fan) { return turn(fan.x, fan.y, fan.z) >= -nothing; })) {
    return triangles;
  }
  triangles.clear();
  std::vector<unsigned> left(count);
  std::iota(left.begin(), left.end(), 0);
  for (size_t at = 1, tried = 0; left.size() > 2;) {
    const glm::uvec3 ear(left[(at + left.size() - 1) % left.size()], left[at % left.size()],
                         left[(at + 1) % left.size()]);
    const auto intrudes = [&](unsigned other) {
      return corners[other] != corners[ear.x] && corners[other] != corners[ear.y] &&
             corners[other] != corners[ear.z] &&
             std::min({turn(ear.x, ear.y, other), turn(ear.y, ear.z, other), turn(ear.z, ear.x, other)}) >=
                 -nothing;
    };
    // A face that crosses itself may have no ear.
    if ((turn(ear.x, ear.y, ear.z) > nothing && std::ranges::none_of(left, intrudes)) ||
        ++tried > left.size()) {
      triangles.push_back(ear);
      left.erase(left.begin() + static_cast<std::ptrdiff_t>(at % left.size()));
      tried = 0;
    }
    at = (at + 1) % left.size();
  }
  return triangles;
}

}  // namespace throng
