// The strands, meshes and colliders, as far as drawing and outputs need to know them.
#pragma once

#include <string>
#include <vector>

#include "kernels/core/math.hpp"

namespace throng {

/// One body's share of the arrays.
struct Piece {
  enum class Kind : uint8_t { strand, mesh, collider };

  Kind kind;
  std::string name;
  std::string shape;  ///< what it was laid out from; an edit that keeps this keeps its state
  uint32_t first_part;
  uint32_t first_vertex;
  uint32_t first_link;
  uint32_t first_element;
  uint32_t vertices = 0;
  uint32_t springs = 0;
  uint32_t elements = 0;
  float longest_spring = 0;  ///< m
  uint32_t rigid = kNone;    ///< its index among the rigid bodies

  /// As the scenario addresses it.
  [[nodiscard]] std::string path() const;
};

/// The layout of all bodies in the shared arrays of vertices and elements.
struct Pieces {
  std::vector<Piece> pieces;         ///< the strands, the meshes and the colliders, in the scenario's order
  std::vector<glm::uvec3> elements;  ///< triangles; a segment or a point repeats its last corner

  [[nodiscard]] uint32_t vertex_count() const {
    return pieces.empty() ? 0 : pieces.back().first_vertex + pieces.back().vertices;
  }
};

}  // namespace throng
