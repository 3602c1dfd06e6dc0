#pragma once

#include <glm/vec3.hpp>
#include <vector>

namespace throng {

/// Cuts a face of n corners into n − 2 triangles: a fan from the first corner where that covers it, else by
/// clipping ears. The face may be concave, and may run out to a hole and back.
std::vector<glm::uvec3> triangulate(const std::vector<glm::dvec3>& corners);

}  // namespace throng
