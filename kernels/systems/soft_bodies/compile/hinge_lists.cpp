#include "kernels/systems/soft_bodies/compile/hinge_lists.hpp"

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <numeric>
#include <set>

namespace throng {
namespace {

/// One triangle's view of one of its edges.
struct Side {
  std::pair<uint32_t, uint32_t> edge;
  uint32_t tip;
  uint32_t place;  ///< three times the triangle's number, and the corner at which the edge starts

  auto operator<=>(const Side&) const = default;
};

class HingeLister {
 public:
  explicit HingeLister(SoftBodyTopology& topology) : topology_(topology), hinges_(topology.hinges) {}

  void add_strand(const Piece& piece) {
    const double length = topology_.links[piece.first_link].rest;
    const auto weight = static_cast<float>(length > 0 ? std::min(std::pow(length, -3), 1e30) : 0);
    for (uint32_t middle = piece.first_vertex + 1; middle + 1 < piece.first_vertex + piece.vertices; ++middle) {
      hinges_.push_back({middle - 1, middle + 1, middle, middle, weight});
    }
  }

  void add_mesh(const Piece& piece) {
    const std::vector<Side> sides = sides_of(piece);
    std::vector<uint32_t> hinge_at(size_t{3} * piece.elements, kNone);
    for (size_t next = 1; next < sides.size(); ++next) {
      const Side& left = sides[next - 1];
      if (const Side& right = sides[next]; left.edge == right.edge && hinge_at[left.place] == kNone) {
        hinge_at[left.place] = hinge_at[right.place] = static_cast<uint32_t>(hinges_.size());
        Hinge& hinge = hinges_.emplace_back(Hinge{left.edge.first, left.edge.second, left.tip, right.tip});
        const glm::dvec2 areas(area_of({hinge.start, hinge.end, hinge.left}),
                               area_of({hinge.start, hinge.end, hinge.right}));
        hinge.least_areas = 0.8 * 4 * areas * areas;
        hinge.rest_angle = fold_of(hinge).angle;
      }
    }
    for (size_t triangle = 0; triangle < piece.elements; ++triangle) {
      couple(topology_.elements[piece.first_element + triangle],
             {hinge_at[3 * triangle], hinge_at[3 * triangle + 1], hinge_at[3 * triangle + 2]});
    }
  }

  /// Lists each vertex's hinges, and bounds its stiffness by Gershgorin's theorem.
  void list_by_vertex() {
    std::vector<double> swings;  // 1/m; how far a hinge folds if all its corners move by 1
    std::vector<std::pair<uint32_t, uint32_t>> entries;
    for (uint32_t index = 0; index < hinges_.size(); ++index) {
      const Hinge& hinge = hinges_[index];
      swings.push_back(0);
      for (const uint32_t corner : std::set{hinge.start, hinge.end, hinge.left, hinge.right}) {
        entries.emplace_back(corner, index);
        swings.back() += lever_of(hinge, corner);
      }
    }
    std::ranges::sort(entries);
    topology_.hinge_starts.resize(topology_.homes.size() + 1);
    std::vector<double> stiffnesses(topology_.homes.size());
    for (const auto& [vertex, index] : entries) {
      const Hinge& hinge = hinges_[index];
      ++topology_.hinge_starts[vertex + 1];
      topology_.hinge_lists.push_back(index);
      double moment = hinge.weight * swings[index];
      for (int other = 0; other < 4; ++other) {
        moment += std::abs(hinge.couplings[other]) * swings[hinge.others[other]];
      }
      double& most = topology_.most_bending[topology_.homes[vertex].part];
      most = std::max(most, stiffnesses[vertex] += moment * lever_of(hinge, vertex));
    }
    std::partial_sum(topology_.hinge_starts.begin(), topology_.hinge_starts.end(),
                     topology_.hinge_starts.begin());
  }

 private:
  [[nodiscard]] glm::dvec3 home(uint32_t vertex) const { return topology_.homes[vertex].at; }
  [[nodiscard]] double area_of(Element corners) const {
    return glm::length(glm::cross(home(corners.y) - home(corners.x), home(corners.z) - home(corners.x))) / 2;
  }
  [[nodiscard]] Fold fold_of(const Hinge& hinge) const {
    return {hinge, [&](uint32_t vertex) { return topology_.homes[vertex].at; }};
  }
  [[nodiscard]] double lever_of(const Hinge& hinge, uint32_t corner) const {
    return hinge.is_in_strand() ? (corner == hinge.left ? 2 : 1)
                                : glm::length(fold_of(hinge).of(hinge, corner));
  }

  /// By edge. It leaves out back faces, and slivers, which would ask for endless substeps.
  [[nodiscard]] std::vector<Side> sides_of(const Piece& piece) const {
    constexpr double kThinnest = 1e-3;
    std::vector<Side> sides;
    for (uint32_t triangle = 0; triangle < piece.elements; ++triangle) {
      const Element corners = topology_.elements[piece.first_element + triangle];
      const double size =
          glm::distance(home(corners.x), home(corners.y)) + glm::distance(home(corners.x), home(corners.z));
      if (area_of(corners) > std::max(kThinnest * size * size, 1e-17) &&
          !std::ranges::binary_search(topology_.back_faces, piece.first_element + triangle)) {
        for (int from = 0; from < 3; ++from) {
          sides.push_back({std::minmax(corners[from], corners[(from + 1) % 3]), corners[(from + 2) % 3],
                           3 * triangle + from});
        }
      }
    }
    std::ranges::sort(sides);
    const auto repeats =
        std::ranges::unique(sides, {}, [](const Side& side) { return std::pair(side.edge, side.tip); });
    sides.erase(repeats.begin(), repeats.end());
    return sides;
  }

  /// Adds one triangle's energy to the hinges on its edges.
  void couple(Element corners, glm::uvec3 at) {
    const double area = area_of(corners);
    glm::dmat3 curvatures;  // each column's square is the curvature that a radian at that edge makes
    glm::dvec3 signs(1.0);
    for (int from = 0; from < 3; ++from) {
      const glm::dvec3 edge = home(corners[(from + 1) % 3]) - home(corners[from]);
      double joint_area = area;
      if (at[from] != kNone) {
        const Hinge& hinge = hinges_[at[from]];
        const bool is_left = hinge.left == corners[(from + 2) % 3];
        signs[from] = is_left == (hinge.start == corners[from]) ? 1 : -1;
        joint_area += area_of({hinge.start, hinge.end, is_left ? hinge.right : hinge.left});
      }
      curvatures[from] = edge / std::sqrt(glm::length(edge) * joint_area);
    }
    glm::dmat3 stiffness = glm::transpose(curvatures) * curvatures;
    stiffness = area * glm::matrixCompMult(stiffness, stiffness);
    // An edge without a hinge takes whichever angle stores least.
    for (int edge = 0; edge < 3; ++edge) {
      if (const glm::dvec3 row = stiffness[edge]; at[edge] == kNone) {
        stiffness -= glm::outerProduct(row, row) / row[edge];
      }
    }
    for (int edge = 0; edge < 3; ++edge) {
      for (int turn = 0; turn < 3 && at[edge] != kNone; ++turn) {
        Hinge& hinge = hinges_[at[edge]];
        const int other = (edge + turn) % 3;
        const int slot = (hinge.left == corners[(edge + 2) % 3] ? 0 : 2) + turn - 1;
        if (turn == 0) {
          hinge.weight += static_cast<float>(stiffness[edge][edge]);
        } else if (at[other] != kNone) {
          hinge.others[slot] = at[other];
          hinge.couplings[slot] = static_cast<float>(signs[edge] * signs[other] * stiffness[edge][other]);
        }
      }
    }
  }

  SoftBodyTopology& topology_;
  std::vector<Hinge>& hinges_;
};

}  // namespace

void list_hinges(const Settings& settings, SoftBodyTopology& topology) {
  HingeLister lister(topology);
  const Piece* piece = topology.pieces.data();
  for (const Strand& strand : settings.strands) {
    if (strand.bending > 0) {
      lister.add_strand(*piece);
    }
    ++piece;
  }
  for (const Mesh& mesh : settings.meshes) {
    if (mesh.bending > 0) {
      lister.add_mesh(*piece);
    }
    ++piece;
  }
  if (!topology.hinges.empty()) {
    topology.most_bending.resize(topology.most_links.size());
    lister.list_by_vertex();
  }
}

}  // namespace throng
