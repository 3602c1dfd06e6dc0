#include "geometry/medial_axis.hpp"

#include <algorithm>
#include <boost/polygon/voronoi.hpp>

#include "geometry/polygons.hpp"

namespace throng {
namespace {

using Diagram = boost::polygon::voronoi_diagram<double>;

/// A wall, or one of its ends.
struct Site {
  glm::dvec2 a;
  glm::dvec2 b;

  /// The nearest point of its line.
  [[nodiscard]] glm::dvec2 foot_of(glm::dvec2 point) const {
    return a == b ? a : a + (b - a) * (glm::dot(point - a, b - a) / glm::dot(b - a, b - a));
  }
};

/// Boost takes whole numbers, and segments that meet only at their ends.
std::vector<Site> on_a_lattice(const std::vector<Segment>& walls, double unit) {
  std::vector<Chain> lines;
  lines.reserve(walls.size());
  for (const Segment& wall : walls) {
    lines.push_back({glm::dvec2(wall.a) / unit, glm::dvec2(wall.b) / unit});
  }
  std::vector<Site> sites;
  for (const Chain& line : split_where_they_meet(lines, 1)) {
    for (size_t end = 1; end < line.size(); ++end) {
      sites.push_back({line[end - 1], line[end]});
    }
  }
  return sites;
}

Site site_of(const Diagram::cell_type& cell, const std::vector<Site>& walls) {
  const Site wall = walls[cell.source_index()];
  if (cell.contains_segment()) {
    return wall;
  }
  const bool is_start = cell.source_category() == boost::polygon::SOURCE_CATEGORY_SEGMENT_START_POINT;
  return is_start ? Site{wall.a, wall.a} : Site{wall.b, wall.b};
}

glm::dvec2 point_of(const Diagram::vertex_type& vertex) { return {vertex.x(), vertex.y()}; }

/// Where the edge between two sites comes nearest to them.
glm::dvec2 narrowest_point(Site one, Site other, glm::dvec2 from, glm::dvec2 to) {
  if (other.a == other.b) {
    std::swap(one, other);
  }
  if (one.a == one.b) {
    const glm::dvec2 across = other.foot_of(one.a) - one.a;
    const glm::dvec2 along(-across.y, across.x);
    if (glm::dot(from - one.a, along) * glm::dot(to - one.a, along) < 0) {
      return one.a + across / 2.0;
    }
  }
  return glm::distance(from, one.foot_of(from)) <= glm::distance(to, one.foot_of(to)) ? from : to;
}

}  // namespace

MedialAxis::MedialAxis(const std::vector<Segment>& walls) {
  double unit = 1e-3;  // m
  for (const Segment& wall : walls) {
    unit = std::max({unit, 1e-8 * glm::length(wall.a), 1e-8 * glm::length(wall.b)});
  }
  const std::vector<Site> sites = on_a_lattice(walls, unit);
  boost::polygon::default_voronoi_builder builder;
  for (const Site& site : sites) {
    const glm::ivec2 a(glm::round(site.a));
    const glm::ivec2 b(glm::round(site.b));
    builder.insert_segment(a.x, a.y, b.x, b.y);
  }
  Diagram diagram;
  builder.construct(&diagram);

  for (const Diagram::vertex_type& vertex : diagram.vertices()) {
    const glm::dvec2 at = point_of(vertex);
    const glm::dvec2 foot = site_of(*vertex.incident_edge()->cell(), sites).foot_of(at);
    nodes.push_back({at * unit, static_cast<float>(2 * unit * glm::distance(at, foot))});
  }
  for (const Diagram::edge_type& edge : diagram.edges()) {
    if (!edge.is_finite() || !edge.is_primary() || edge.twin() < &edge) {
      continue;
    }
    const Site one = site_of(*edge.cell(), sites);
    const Site other = site_of(*edge.twin()->cell(), sites);
    const glm::dvec2 at = narrowest_point(one, other, point_of(*edge.vertex0()), point_of(*edge.vertex1()));
    const double width = 2 * glm::distance(at, one.foot_of(at));
    edges.push_back({.from = static_cast<uint32_t>(edge.vertex0() - diagram.vertices().data()),
                     .to = static_cast<uint32_t>(edge.vertex1() - diagram.vertices().data()),
                     .width = static_cast<float>(width * unit),
                     .gap = {one.foot_of(at) * unit, other.foot_of(at) * unit},
                     .is_neck = glm::distance(one.foot_of(at), other.foot_of(at)) > 0.995 * width});
  }
}

}  // namespace throng
