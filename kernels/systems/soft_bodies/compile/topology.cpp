#include "kernels/systems/soft_bodies/compile/topology.hpp"

#include <fmt/format.h>

#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <numeric>

#include "base/problems.hpp"
#include "kernels/systems/soft_bodies/compile/collision_tables.hpp"
#include "kernels/systems/soft_bodies/compile/hinge_lists.hpp"
#include "params/reflect.hpp"

namespace throng {
namespace {

std::string shape_of(const Strand& strand) {
  return Json{dump(strand.from), dump(strand.to), dump(strand.via), strand.segments}.dump();
}

std::string shape_of(const Mesh& mesh) {
  return Json{dump(mesh.file),     dump(mesh.sheet), mesh.scale,      dump(mesh.rotation),
              dump(mesh.position), dump(mesh.shift), dump(mesh.size), mesh.rigid.enabled}
      .dump();
}

/// Equal chords of `length` in all, on a circle that bulges along `down` as far as it can.
std::vector<glm::dvec3> lay_arc(glm::dvec3 from, glm::dvec3 to, double length, uint32_t segments,
                                glm::dvec3 down) {
  const double span = glm::distance(from, to);
  const glm::dvec3 ahead = span > 0 ? (to - from) / span : glm::dvec3(0.0);
  for (const glm::dvec3 other : {glm::dvec3(0, -1, 0), glm::dvec3(1, 0, 0)}) {
    down = glm::length(down - glm::dot(down, ahead) * ahead) > 1e-6 * glm::length(down) ? down : other;
  }
  down = glm::normalize(down - glm::dot(down, ahead) * ahead);
  const glm::dvec3 along = span > 0
                               ? ahead
                               : glm::normalize(glm::cross(
                                     down, std::abs(down.z) < 0.9 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, 1, 0)));
  const double chord = length / segments;
  double bend = std::numbers::pi / segments;  // at each vertex
  for (double change = bend / 2; change > 1e-12 / segments; change /= 2) {
    bend += chord * std::sin(segments * bend / 2) / std::sin(bend / 2) > span ? change : -change;
  }
  std::vector<glm::dvec3> points = {from};
  for (uint32_t segment = 0; segment < segments; ++segment) {
    const double angle = ((segments - 1) / 2.0 - segment) * bend;
    points.push_back(points.back() + chord * (std::cos(angle) * along + std::sin(angle) * down));
  }
  points.back() = to;
  return points;
}

std::vector<glm::dvec3> lay_evenly(const std::vector<glm::dvec3>& way, const std::vector<double>& distances,
                                   uint32_t segments) {
  std::vector<glm::dvec3> points;
  for (uint32_t vertex = 0; vertex <= segments; ++vertex) {
    const double distance = distances.back() * vertex / segments;
    const size_t end =
        std::lower_bound(distances.begin() + 1, distances.end() - 1, distance) - distances.begin();
    points.push_back(
        glm::mix(way[end - 1], way[end],
                 (distance - distances[end - 1]) / std::max(distances[end] - distances[end - 1], 1e-300)));
  }
  return points;
}

/// Appends a list for each of `count` vertices. `for_each` must offer the same (vertex, item) pairs twice.
template <class Item, class ForEach>
void append_lists(uint32_t count, std::vector<uint32_t>& starts, std::vector<Item>& items, ForEach&& for_each) {
  std::vector<uint32_t> ends(count);
  for_each([&](uint32_t vertex, const Item&) { ++ends[vertex]; });
  for (uint32_t& end : ends) {
    starts.push_back(starts.back() + std::exchange(end, starts.back()));
  }
  items.resize(starts.back());
  for_each([&](uint32_t vertex, const Item& item) { items[ends[vertex]++] = item; });
}

/// Whether all the triangles on the edge lie on one side of it, as a single one does, or one and its back.
bool surface_stops_at(const SoftBodyTopology& topology, uint32_t from, uint32_t to) {
  constexpr double kSameSide = 0.9998;  // the cosine of about a degree
  const glm::dvec3 start(topology.homes[from].at);
  const glm::dvec3 along = glm::dvec3(topology.homes[to].at) - start;
  std::optional<glm::dvec3> first_normal;
  uint32_t first_tip = kNone;
  for (uint32_t fan = topology.fan_starts[from]; fan < topology.fan_starts[from + 1]; ++fan) {
    const Element corners = topology.elements[topology.fans[fan]];
    if ((corners.x != to && corners.y != to && corners.z != to) ||
        std::ranges::binary_search(topology.back_faces, topology.fans[fan])) {
      continue;
    }
    const uint32_t tip = corners.x + corners.y + corners.z - from - to;
    const glm::dvec3 normal = glm::cross(along, glm::dvec3(topology.homes[tip].at) - start);
    if (!first_normal) {
      first_normal = normal;
      first_tip = tip;
    } else if (tip != first_tip && glm::dot(normal, *first_normal) <=
                                       kSameSide * glm::length(normal) * glm::length(*first_normal)) {
      return false;
    }
  }
  return first_normal.has_value();
}

class TopologyBuilder {
 public:
  TopologyBuilder(const Scenario& scenario, glm::dvec3 origin, SoftBodyTopology& topology)
      : scenario_(scenario), origin_(origin), topology_(topology) {}

  void add(const Strand& strand) {
    std::vector<glm::dvec3> way = {locate(strand.from)};
    std::ranges::transform(strand.via, std::back_inserter(way),
                           [&](const Point& point) { return locate(point); });
    way.push_back(locate(strand.to));
    std::vector<double> distances = {0};
    for (size_t end = 1; end < way.size(); ++end) {
      distances.push_back(distances.back() + glm::distance(way[end - 1], way[end]));
    }
    const double length = strand.length.value_or(distances.back());
    const bool slack = strand.via.empty() && strand.segments > 1 && length > distances.back() * (1 + 1e-9);
    std::vector<Element> segments;
    segments.reserve(strand.segments);
    for (uint32_t first = 0; first < strand.segments; ++first) {
      segments.emplace_back(first, first + 1, first + 1);
    }
    add_piece(Piece::Kind::strand, strand.name, shape_of(strand),
              slack ? lay_arc(way[0], way[1], length, strand.segments, scenario_.settings().world.gravity.at)
                    : lay_evenly(way, distances, strand.segments),
              segments);
    for (Link& link : std::span(topology_.links).subspan(topology_.pieces.back().first_link)) {
      link.rest = static_cast<float>(length / strand.segments);
    }
  }

  void add(const Mesh& mesh) {
    const Surface generated = mesh.sheet ? sheet_surface({scenario_.floor()->locate_all(mesh.sheet->corners),
                                                          mesh.sheet->columns, mesh.sheet->rows})
                                         : box_surface(mesh.size.at);
    const Surface& surface = mesh.file.path.empty() ? generated : scenario_.surface(mesh);
    const glm::dmat3 rotation = glm::mat3_cast(glm::dquat(glm::radians(mesh.rotation.at)));
    std::vector<glm::dvec3> points = surface.points;
    std::ranges::for_each(
        points, [&](glm::dvec3& point) { point = locate(mesh.position) + rotation * (mesh.scale * point); });
    const Piece& piece = add_piece(Piece::Kind::mesh, mesh.name, shape_of(mesh), points, surface.triangles);
    for (const uint32_t triangle : surface.back_faces) {
      topology_.back_faces.push_back(piece.first_element + triangle);
    }
    if (mesh.rigid.enabled) {
      topology_.pieces.back().rigid = static_cast<uint32_t>(topology_.rigid_bodies.size());
      topology_.insets.resize(topology_.homes.size());
      std::ranges::transform(std::span(topology_.homes).subspan(piece.first_vertex), points.begin(), &Home::at);
      topology_.rigid_bodies.push_back(
          weigh(points, surface, std::span(topology_.insets).subspan(piece.first_vertex)));
    }
    for (const auto& [name, part] : mesh.parts) {
      const std::vector<uint32_t> members =
          part.box.empty() ? surface.groups.at(name)
                           : topology_.inside(piece, scenario_.floor()->locate_all(part.box), origin_);
      if (members.empty()) {
        throw InputError(scenario_.file().string(), fmt::format("{}.parts.{}.box", piece.path(), name),
                         "holds no vertex");
      }
      for (const uint32_t vertex : members) {
        topology_.homes[vertex + (part.box.empty() ? piece.first_vertex : 0)].part = parts_;
      }
      ++parts_;
    }
  }

  void add_collider(const std::string& name) {
    // It starts at its target, which is no part of its shape.
    add_piece(Piece::Kind::collider, name, "", {origin_}, {Element(0)});
  }

  void count_links() {
    topology_.most_links.resize(parts_);
    for (size_t vertex = 0; vertex < topology_.homes.size(); ++vertex) {
      uint32_t& most = topology_.most_links[topology_.homes[vertex].part];
      most = std::max(most, topology_.link_starts[vertex + 1] - topology_.link_starts[vertex]);
    }
  }

 private:
  [[nodiscard]] glm::dvec3 locate(const Point& point) const { return scenario_.floor()->locate(point); }

  const Piece& add_piece(Piece::Kind kind, const std::string& name, const std::string& shape,
                         const std::vector<glm::dvec3>& points, const std::vector<Element>& elements) {
    const auto size = [](const auto& list) { return static_cast<uint32_t>(list.size()); };
    const uint32_t first = size(topology_.homes);
    Piece piece{
        kind,         name, shape,         parts_++, first, size(topology_.links), size(topology_.elements),
        size(points), 0,    size(elements)};
    for (const glm::dvec3 point : points) {
      topology_.homes.push_back({point - origin_, piece.first_part});
    }
    std::vector<std::pair<uint32_t, uint32_t>> edges;
    for (const Element corners : elements) {
      topology_.elements.push_back(corners + first);
      for (int corner = 0; corner < 3; ++corner) {
        if (corners[corner] != corners[(corner + 1) % 3]) {
          edges.emplace_back(std::minmax(corners[corner], corners[(corner + 1) % 3]));
        }
      }
    }
    std::ranges::stable_sort(edges);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    piece.springs = size(edges);
    append_lists(size(points), topology_.link_starts, topology_.links, [&](auto&& offer) {
      for (const auto& [a, b] : edges) {
        // From the rounded places, so that a mesh at home is at rest.
        const float rest = glm::distance(topology_.homes[first + a].at, topology_.homes[first + b].at);
        piece.longest_spring = std::max(piece.longest_spring, rest);
        offer(a, Link{first + b, rest});
        offer(b, Link{first + a, rest});
      }
    });
    append_lists(size(points), topology_.fan_starts, topology_.fans, [&](auto&& offer) {
      for (uint32_t corner = 0; kind == Piece::Kind::mesh && corner < 3 * piece.elements; ++corner) {
        offer(elements[corner / 3][static_cast<int>(corner % 3)], piece.first_element + corner / 3);
      }
    });
    return topology_.pieces.emplace_back(std::move(piece));
  }

  const Scenario& scenario_;
  glm::dvec3 origin_;
  SoftBodyTopology& topology_;
  uint32_t parts_ = 0;
};

}  // namespace

std::string Piece::path() const {
  constexpr std::array<const char*, 3> kLists = {"strands.", "meshes.", "colliders."};
  return kLists[static_cast<size_t>(kind)] + name;
}

SoftBodyTopology::SoftBodyTopology(const Scenario& scenario, glm::dvec3 origin) {
  const Settings& settings = scenario.settings();
  TopologyBuilder builder(scenario, origin, *this);
  std::ranges::for_each(settings.strands, [&](const Strand& strand) { builder.add(strand); });
  std::ranges::for_each(settings.meshes, [&](const Mesh& mesh) { builder.add(mesh); });
  std::ranges::for_each(settings.colliders,
                        [&](const auto& collider) { builder.add_collider(collider.first); });
  builder.count_links();
  list_hinges(settings, *this);
  if (any_collide(settings)) {
    insets.resize(homes.size());
    element_rows = rows_of_elements(*this);
  }
}

std::string SoftBodyTopology::inputs(const Settings& settings) {
  Json all = settings.colliders.names();
  all.push_back(any_collide(settings));
  for (const Strand& strand : settings.strands) {
    all.push_back(
        {strand.name, shape_of(strand), dump(strand.length), dump(settings.world.gravity), strand.bending > 0});
  }
  for (const Mesh& mesh : settings.meshes) {
    all.push_back({mesh.name, shape_of(mesh), mesh.bending > 0});
    for (const auto& [name, part] : mesh.parts) {
      all.back().push_back({name, dump(part.box)});
    }
  }
  return all.dump();
}

std::vector<uint32_t> SoftBodyTopology::inside(const Piece& piece, const std::vector<Point>& box,
                                               glm::dvec3 origin) const {
  Vec3 low(box[0].at - origin);
  Vec3 high(box[1].at - origin);
  low.z = box[0].dims == 3 ? low.z : -kFar;
  high.z = box[1].dims == 3 ? high.z : kFar;
  std::vector<uint32_t> found;
  for (uint32_t vertex = piece.first_vertex; vertex < piece.first_vertex + piece.vertices; ++vertex) {
    const Vec3 at = homes[vertex].at;
    if (glm::distance(at, glm::clamp(at, low, high)) <= 1e-6F * glm::length(at)) {
      found.push_back(vertex);
    }
  }
  return found;
}

std::vector<uint32_t> SoftBodyTopology::border(const Piece& piece) const {
  std::vector<uint32_t> found;
  for (uint32_t vertex = piece.first_vertex; vertex < piece.first_vertex + piece.vertices; ++vertex) {
    const auto own =
        std::span(links).subspan(link_starts[vertex], link_starts[vertex + 1] - link_starts[vertex]);
    const auto stops = [&](const Link& link) { return surface_stops_at(*this, vertex, link.other); };
    if (piece.kind == Piece::Kind::strand ? own.size() == 1 : std::ranges::any_of(own, stops)) {
      found.push_back(vertex);
    }
  }
  return found;
}

const Piece& SoftBodyTopology::piece_of(uint32_t vertex) const {
  return *std::prev(std::ranges::upper_bound(pieces, vertex, {}, &Piece::first_vertex));
}

}  // namespace throng
