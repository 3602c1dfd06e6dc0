#include "usd/bodies.hpp"

#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>

#include "usd/set.hpp"

namespace throng::usd {
namespace {

bool is_torn(const RenderVertex& vertex) { return (vertex.flags >> 31U) != 0; }
Vec3 color_of(const RenderVertex& vertex) { return glm::unpackUnorm4x8(vertex.color); }

/// Of the piece's own vertices, less the elements that have torn.
std::vector<int> whole_corners(const Piece& piece, const Frame& frame) {
  const RenderVertex* vertices = frame.render_vertices.on_host();
  const int count = piece.kind == Piece::Kind::mesh ? 3 : 2;
  std::vector<int> corners;
  for (const glm::uvec3& element :
       std::span(frame.scene->soft_bodies()->elements).subspan(piece.first_element, piece.elements)) {
    int torn = 0;
    for (int corner = 0; corner < count; ++corner) {
      torn += is_torn(vertices[element[corner]]) ? 1 : 0;
      corners.push_back(static_cast<int>(element[corner] - piece.first_vertex));
    }
    corners.resize(corners.size() - (torn >= 2 ? count : 0));
  }
  return corners;
}

}  // namespace

void BodyWriter::show(Body& body, bool is_shown, double time) {
  if (std::exchange(body.is_shown, is_shown) != is_shown) {
    layer_.set(body.prim, "visibility", "token",
               {{"value", is_shown ? "inherited" : "invisible"}, {"time", time}});
  }
}

void BodyWriter::add_piece(Body& body, const Piece& piece, const Frame& frame, double time) {
  const std::span vertices(frame.render_vertices.on_host() + piece.first_vertex, piece.vertices);
  const std::vector<int> corners = whole_corners(piece, frame);
  const Json at = {{"time", time}};
  if (body.prim.empty()) {
    constexpr std::array kKinds = {"Strand", "Mesh", "Collider"};
    body.prim = fmt::format("/World/{}{}", kKinds[static_cast<size_t>(piece.kind)], bodies_.size() - 1);
    Triangles triangles;
    if (piece.kind == Piece::Kind::strand) {
      layer_.define(body.prim, "BasisCurves");
      layer_.set(body.prim, "type", "token", {{"value", "linear"}, {"uniform", true}});
      layer_.set_array(body.prim, "widths", "float[]", std::vector{2 * vertices[0].radius},
                       {{"interpolation", "constant"}});
      layer_.set_array(body.prim, "primvars:displayColor", "color3f[]",
                       std::vector{linear(color_of(vertices[0]))});
      shapes_.paint(body.prim);
    } else if (piece.kind == Piece::Kind::mesh) {
      triangles.corners = corners.empty() ? std::vector(3, 0) : corners;
      std::ranges::for_each(
          vertices, [&](const RenderVertex& vertex) { triangles.colors.push_back(linear(color_of(vertex))); });
    } else {
      triangles.add({Vec3(0.0F), 1, Vec3(0, 0, 1e-6F), 1, Vec3(0.0F), color_of(vertices[0])}, 32);
    }
    shapes_.add_mesh(body.prim, triangles);
    layer_.set(body.prim, "visibility", "token",
               {{"value", "invisible"}, {"time", first_time_.value_or(time)}});
  }
  show(body, true, time);
  if (piece.kind == Piece::Kind::collider) {
    place(layer_, body.prim,
          glm::scale(glm::translate(glm::mat4(1), vertices[0].position), Vec3(vertices[0].radius)), at);
    return;
  }
  std::vector<Vec3> points;
  if (piece.kind == Piece::Kind::mesh) {
    std::vector<Vec3> normals;
    for (const RenderVertex& vertex : vertices) {
      points.push_back(vertex.position);
      normals.push_back(Vec3(glm::uvec3(vertex.normal) >> glm::uvec3(0, 10, 20) & 1023U) / 511.0F - 1.0F);
    }
    if (piece.rigid == kNone) {  // without normals, a rigid body keeps its edges
      layer_.set_array(body.prim, "normals", "normal3f[]", normals,
                       {{"time", time}, {"interpolation", "vertex"}});
    }
    if (std::exchange(body.corners, corners) != corners) {
      layer_.set_array(body.prim, "faceVertexCounts", "int[]", std::vector(corners.size() / 3, 3), at);
      layer_.set_array(body.prim, "faceVertexIndices", "int[]", corners, at);
    }
  } else {
    // A curve runs on for as long as its segments join.
    std::vector<int> counts;
    for (size_t start = 0; start < corners.size(); start += 2) {
      if (start == 0 || corners[start] != corners[start - 1]) {
        counts.push_back(1);
        points.push_back(vertices[corners[start]].position);
      }
      ++counts.back();
      points.push_back(vertices[corners[start + 1]].position);
    }
    layer_.set_array(body.prim, "curveVertexCounts", "int[]", counts, at);
  }
  layer_.set_array(body.prim, "points", "point3f[]", points, at);
  layer_.set_array(body.prim, "extent", "float3[]", extent_of(points, vertices[0].radius), at);
}

void BodyWriter::add_arrows(const Frame& frame, double time) {
  const std::string prim = "/World/Arrows";
  if (!std::exchange(has_arrows_, true)) {
    layer_.define(prim, "PointInstancer");
    layer_.define(prim + "/Prototypes", "Scope");
    Triangles arrow;
    arrow.add({Vec3(0, 0, -1), 0.012F, Vec3(0.0F), 0.012F, Vec3(0.0F), Vec3(0.35F, 0.28F, 0.2F)}, 4);
    shapes_.add_mesh(prim + "/Prototypes/arrow", arrow);
    layer_.relate(prim, "prototypes", {prim + "/Prototypes/arrow"});
    Instances().write(layer_, prim, first_time_.value_or(time), 1);
  }
  Instances arrows;
  for (uint32_t index = 0; index < frame.arrows.count(); ++index) {
    if (const Bar& bar = frame.arrows.on_host()[index]; bar.thickness > 0) {
      const Vec3 way = direction_of(bar.to - bar.from);
      arrows.ids.push_back(index);
      arrows.prototypes.push_back(0);
      arrows.positions.push_back(bar.to);
      arrows.orientations.push_back(glm::normalize(glm::vec4(1e-6F - way.y, way.x, 0, 1 + way.z)));
      arrows.scales.emplace_back(glm::distance(bar.from, bar.to));
    }
  }
  arrows.write(layer_, prim, time, 1);
}

void BodyWriter::add(const Frame& frame, double time) {
  first_time_ = first_time_.value_or(time);
  std::set<std::string> present;
  for (const Piece& piece : frame.scene->soft_bodies()->pieces) {
    add_piece(bodies_[*present.insert(piece.path() + piece.shape).first], piece, frame, time);
  }
  for (auto& [key, body] : bodies_) {
    show(body, present.contains(key), time);
  }
  if (has_arrows_ || frame.arrows.count() > 0) {
    add_arrows(frame, time);
  }
}

}  // namespace throng::usd
