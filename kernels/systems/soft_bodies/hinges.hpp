// The law of bending.
//
// A strand of rigidity EI (N·m²) stores ½ EI |x₋ − 2 x + x₊|²/l³ at each inner vertex, where l is a spring's
// rest length. A mesh of rigidity D (N·m) stores ½ D A |S|² in each triangle of area A. Its curvature S is the
// sum over its edges e of (θ − θ₀) e ⊗ e/(|e| A′), where θ is the angle between the two triangles on e, and A′
// their joint area (Grinspun and others 2006). The gradient of θ follows Bridson, Marino and Fedkiw (2003).
#pragma once

#include "kernels/systems/soft_bodies/soft_bodies.hpp"

namespace throng {

struct SimParams;

/// An edge and the tips of its two triangles. In a strand, it is a vertex's two neighbours and the vertex
/// twice.
struct alignas(16) Hinge {
  uint32_t start, end, left, right;
  float weight =
      0;  ///< in a mesh, its moment for each radian of its own and a rigidity of 1; in a strand, 1/l³
  float rest_angle = 0;
  Vec2 least_areas{0.0F};  ///< m⁴; a triangle that is crushed turns as one with this square of twice its area
  glm::uvec4 others{0};    ///< the other hinges of its triangles
  glm::vec4 couplings{0.0F};  ///< as `weight`, for each radian of theirs

  [[nodiscard]] THRONG_HD bool is_in_strand() const { return left == right; }
};

/// How a mesh is folded at a hinge, and the way in which each corner's move unfolds it, in 1/m.
struct Fold {
  float angle;
  Vec3 start, end, left, right;

  /// `place_of(vertex)` gives where a corner is.
  template <class PlaceOf>
  THRONG_HD Fold(const Hinge& hinge, PlaceOf&& place_of) {
    const Vec3 origin = place_of(hinge.start);
    const Vec3 edge = place_of(hinge.end) - origin;
    const Vec3 to_left = place_of(hinge.left) - origin;
    const Vec3 to_right = place_of(hinge.right) - origin;
    const Vec3 left_normal = glm::cross(edge, to_left);
    const Vec3 right_normal = glm::cross(to_right, edge);
    const float squared = greater(length_squared(edge), 1e-36F);
    const Vec3 a = direction_of(left_normal / squared);
    const Vec3 b = direction_of(right_normal / squared);
    angle = std::atan2(glm::dot(glm::cross(a, b), edge) * inverse_sqrt(squared), glm::dot(a, b));
    left = left_normal * (std::sqrt(squared) / greater(length_squared(left_normal), hinge.least_areas.x));
    right = right_normal * (std::sqrt(squared) / greater(length_squared(right_normal), hinge.least_areas.y));
    end = -(glm::dot(to_left, edge) * left + glm::dot(to_right, edge) * right) / squared;
    start = -(end + left + right);
  }

  [[nodiscard]] THRONG_HD Vec3 of(const Hinge& hinge, uint32_t vertex) const {
    return vertex == hinge.start ? start : (vertex == hinge.end ? end : (vertex == hinge.left ? left : right));
  }
};

/// The hinges of all bodies, and their scratch.
struct Hinges {
  Span<const Hinge> all;
  const uint32_t* starts = nullptr;
  const uint32_t* lists = nullptr;  ///< the hinges of each vertex in turn
  float* strains = nullptr;  ///< by hinge: the rigidity times its angle from rest, with the damping's share
  Vec3* forces = nullptr;    ///< N, by vertex
};

THRONG_HD bool is_torn(const Vertices& state, const Hinge& hinge) {
  const auto torn = [&](uint32_t vertex) { return state.velocity[vertex].has(VertexVelocity::kTorn) ? 1 : 0; };
  return torn(hinge.start) + torn(hinge.end) + (torn(hinge.left) | torn(hinge.right)) >= 2;
}

/// Runs over hinges, before Bend.
struct MeasureFolds {
  static constexpr const char* kLabel = "bending";
  static constexpr uint32_t kGrain = 512;
  Hinges hinges;
  Vertices state;
  const Part* parts;

  THRONG_HD void operator()(const SimParams& /*sim*/, uint32_t index) const {
    constexpr float kTurn = 6.2831853F;
    const Hinge& hinge = hinges.all[index];
    if (hinge.is_in_strand() || is_torn(state, hinge)) {
      hinges.strains[index] = 0;
      return;
    }
    const Fold fold(hinge, [&](uint32_t vertex) { return state.position[vertex].at; });
    const auto unfolding = [&](Vec3 way, uint32_t vertex) {
      return glm::dot(way, state.velocity[vertex].value);
    };
    const float angle = fold.angle - hinge.rest_angle;
    const Part& part = parts[state.velocity[hinge.left].part()];
    hinges.strains[index] =
        part.bending * (angle - kTurn * std::floor(angle / kTurn + 0.5F)) -
        part.bending_damping * (unfolding(fold.start, hinge.start) + unfolding(fold.end, hinge.end) +
                                unfolding(fold.left, hinge.left) + unfolding(fold.right, hinge.right));
  }
};

/// Runs over vertices before StepSprings, and sums the forces of each one's hinges.
struct Bend {
  static constexpr const char* kLabel = MeasureFolds::kLabel;
  static constexpr uint32_t kGrain = 256;
  Hinges hinges;
  Vertices state;
  const Part* parts;

  THRONG_HD void operator()(const SimParams& /*sim*/, uint32_t vertex) const {
    Vec3 force(0.0F);
    for (uint32_t entry = hinges.starts[vertex]; entry < hinges.starts[vertex + 1]; ++entry) {
      const uint32_t index = hinges.lists[entry];
      if (const Hinge& hinge = hinges.all[index]; !is_torn(state, hinge)) {
        force += hinge.is_in_strand() ? in_strand(hinge, vertex) : in_mesh(hinge, index, vertex);
      }
    }
    hinges.forces[vertex] = force;
  }

 private:
  [[nodiscard]] THRONG_HD Vec3 in_strand(const Hinge& hinge, uint32_t vertex) const {
    const Vec3 middle = state.position[hinge.left].at;
    const Vec3 bend = (state.position[hinge.start].at - middle) + (state.position[hinge.end].at - middle);
    const Vec3 rate = state.velocity[hinge.start].value + state.velocity[hinge.end].value -
                      2.0F * state.velocity[hinge.left].value;
    const Part& part = parts[state.velocity[hinge.left].part()];
    return (vertex == hinge.left ? 2.0F : -1.0F) * hinge.weight *
           (part.bending * bend + part.bending_damping * rate);
  }

  [[nodiscard]] THRONG_HD Vec3 in_mesh(const Hinge& hinge, uint32_t index, uint32_t vertex) const {
    float moment = hinge.weight * hinges.strains[index];
    for (int other = 0; other < 4; ++other) {
      moment += hinge.couplings[other] * hinges.strains[hinge.others[other]];
    }
    return moment * Fold(hinge, [&](uint32_t corner) { return state.position[corner].at; }).of(hinge, vertex);
  }
};

}  // namespace throng
