// The shapes of all strands, meshes and colliders, as one set of vertices, springs and elements.
#pragma once

#include "kernels/physics/spring.hpp"
#include "scene/scenario.hpp"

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

  /// As the scenario addresses it.
  [[nodiscard]] std::string path() const;
};

struct Weave {
  Weave(const Scenario& scenario, glm::dvec3 origin);

  /// All that a Weave is made from.
  static std::string inputs(const Settings& settings);

  /// The piece's vertices whose rest place lies in the box.
  [[nodiscard]] std::vector<uint32_t> inside(const Piece& piece, const std::vector<Point>& box,
                                             glm::dvec3 origin) const;
  [[nodiscard]] const Piece& piece_of(uint32_t vertex) const;
  /// A strand's ends, or a mesh's vertices on an edge where the surface stops. A back face changes nothing.
  [[nodiscard]] std::vector<uint32_t> border(const Piece& piece) const;

  std::vector<Piece> pieces;  ///< the strands, the meshes and the colliders, in the scenario's order
  std::vector<Home> homes;
  std::vector<uint32_t> link_starts = {0};
  std::vector<Link> links;
  std::vector<Element> elements;
  std::vector<uint32_t> back_faces;  ///< the elements of polygons that repeat an earlier one, in order
  std::vector<uint32_t> fan_starts = {0};
  std::vector<uint32_t> fans;
  std::vector<uint32_t> most_links;  ///< of any vertex, by part
};

}  // namespace throng
