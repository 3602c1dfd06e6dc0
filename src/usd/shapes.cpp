#include "usd/shapes.hpp"

#include <fmt/format.h>

#include <numbers>

namespace throng::usd {

void Triangles::add(const FigurePart& part, int sides) {
  constexpr float kPi = std::numbers::pi_v<float>;
  const Vec3 flat = part.flat_way;
  const auto rounded = [&](Vec3 vector) { return vector + flat * glm::dot(flat, vector); };
  const auto flattened = [&](Vec3 vector) {
    return vector - flat * glm::dot(flat, vector) / (1 + length_squared(flat));
  };
  const Vec3 axis = rounded(part.to - part.from);
  const Vec3 along = length_squared(axis) > 0 ? glm::normalize(axis) : Vec3(0, 0, 1);
  const Vec3 across =
      glm::normalize(glm::cross(along, std::abs(along.z) < 0.9F ? Vec3(0, 0, 1) : Vec3(1, 0, 0)));
  // From the first pole, the angle at which the cone touches both spheres.
  const float touch = std::acos(
      bounded((part.to_radius - part.from_radius) / std::max(glm::length(axis), 1e-9F), -0.99F, 0.99F));
  const int cap = sides / 4 + 1;
  for (int ring = 0; ring <= 2 * cap + 1; ++ring) {
    const bool is_far = ring > cap;
    const float share = static_cast<float>(ring % (cap + 1)) / static_cast<float>(cap);
    const float latitude = is_far ? glm::mix(touch, kPi, share) : touch * share;
    for (int side = 0; side < sides; ++side) {
      const float longitude = 2 * kPi * static_cast<float>(side) / static_cast<float>(sides);
      const Vec3 out = std::sin(latitude) *
                           (std::cos(longitude) * across + std::sin(longitude) * glm::cross(along, across)) -
                       std::cos(latitude) * along;
      const auto own = static_cast<int>(points.size());
      const int next = own - side + (side + 1) % sides;
      if (ring > 1) {
        corners.insert(corners.end(), {own - sides, next - sides, own});
      }
      if (ring > 0 && ring <= 2 * cap) {
        corners.insert(corners.end(), {own, next - sides, next});
      }
      points.push_back((is_far ? part.to : part.from) +
                       flattened((is_far ? part.to_radius : part.from_radius) * out));
      normals.push_back(glm::normalize(rounded(out)));
      colors.push_back(linear(part.color));
    }
  }
}

void Triangles::add_quad(const std::array<Vec3, 4>& quad, Vec3 color) {
  const auto first = static_cast<int>(points.size());
  corners.insert(corners.end(), {first, first + 1, first + 2, first + 2, first + 1, first + 3});
  points.insert(points.end(), quad.begin(), quad.end());
  colors.resize(points.size(), linear(color));
}

void Triangles::add(const Bar& bar) {
  const float thickness = std::max(bar.thickness, 0.01F * bar.height);
  const Vec3 along = widen(0.5F * thickness * direction_of(Vec2(bar.to - bar.from)));
  const Vec3 aside = widen(left_of(Vec2(along)));
  const Vec3 up(0, 0, bar.height);
  const std::array foot = {bar.from - along - aside, bar.to + along - aside, bar.to + along + aside,
                           bar.from - along + aside};
  for (size_t side = 0; side < 4; ++side) {
    add_quad({foot[side], foot[(side + 1) % 4], foot[side] + up, foot[(side + 1) % 4] + up}, bar.color);
  }
  // Tops that overlap at a corner would shade each other if they lay in one plane.
  const Vec3 top = up * (1 + 1e-4F * static_cast<float>(points.size() / 20 % 7));
  add_quad({foot[0] + top, foot[1] + top, foot[3] + top, foot[2] + top}, bar.color);
}

std::vector<Vec3> extent_of(const std::vector<Vec3>& points, float margin) {
  std::vector<Vec3> extent(2, points.empty() ? Vec3(0.0F) : points.front());
  for (const Vec3& point : points) {
    extent[0] = glm::min(extent[0], point - margin);
    extent[1] = glm::max(extent[1], point + margin);
  }
  return extent;
}

ShapeWriter::ShapeWriter(Layer& layer) : layer_(layer) {
  layer_.define("/World", "Xform");
  layer_.define("/World/Materials", "Scope");
}

std::string ShapeWriter::add_material(const Picture* texture) {
  std::string material =
      fmt::format("/World/Materials/{}{}", texture != nullptr ? "Textured" : "Painted", materials_.size());
  const auto add_shader = [&](const char* name, const char* kind, const char* output, const char* type) {
    std::string shader = material + "/" + name;
    layer_.define(shader, "Shader");
    layer_.set(shader, "info:id", "token", {{"value", kind}, {"uniform", true}});
    layer_.set(shader, std::string("outputs:") + output, type, Json::object());
    return shader;
  };
  layer_.define(material, "Material");
  const std::string surface = add_shader("Surface", "UsdPreviewSurface", "surface", "token");
  layer_.set(material, "outputs:surface", "token", {{"source", surface + ".outputs:surface"}});
  layer_.set(surface, "inputs:roughness", "float", {{"value", 0.8}});
  const std::string reader = texture != nullptr
                                 ? add_shader("Place", "UsdPrimvarReader_float2", "result", "float2")
                                 : add_shader("Color", "UsdPrimvarReader_float3", "result", "float3");
  layer_.set(reader, "inputs:varname", "string", {{"value", texture != nullptr ? "st" : "displayColor"}});
  std::string color = reader + ".outputs:result";
  if (texture != nullptr) {
    const std::string image = add_shader("Image", "UsdUVTexture", "rgb", "float3");
    layer_.set(image, "inputs:file", "asset", {{"value", layer_.add_texture(*texture)}});
    layer_.set(image, "inputs:st", "float2", {{"source", std::exchange(color, image + ".outputs:rgb")}});
    layer_.set(image, "inputs:wrapS", "token", {{"value", "repeat"}});
    layer_.set(image, "inputs:wrapT", "token", {{"value", "repeat"}});
  }
  layer_.set(surface, "inputs:diffuseColor", "color3f", {{"source", color}});
  return material;
}

void ShapeWriter::paint(const std::string& prim, const Picture* texture) {
  if (!materials_.contains(texture)) {
    materials_.emplace(texture, add_material(texture));
  }
  layer_.relate(prim, "material:binding", {materials_.at(texture)});
}

void ShapeWriter::add_mesh(const std::string& prim, const Triangles& triangles) {
  if (triangles.corners.empty()) {
    return;
  }
  const Json by_vertex = {{"interpolation", "vertex"}};
  layer_.define(prim, "Mesh");
  layer_.set(prim, "subdivisionScheme", "token", {{"value", "none"}, {"uniform", true}});
  layer_.set(prim, "doubleSided", "bool", {{"value", true}, {"uniform", true}});
  layer_.set_array(prim, "faceVertexCounts", "int[]", std::vector(triangles.corners.size() / 3, 3));
  layer_.set_array(prim, "faceVertexIndices", "int[]", triangles.corners);
  layer_.set_array(prim, "primvars:displayColor", "color3f[]", triangles.colors, by_vertex);
  if (!triangles.points.empty()) {
    layer_.set_array(prim, "points", "point3f[]", triangles.points);
    layer_.set_array(prim, "extent", "float3[]", extent_of(triangles.points));
  }
  if (!triangles.normals.empty()) {
    layer_.set_array(prim, "normals", "normal3f[]", triangles.normals, by_vertex);
  }
  if (triangles.texture != nullptr) {
    layer_.set_array(prim, "primvars:st", "texCoord2f[]", triangles.uvs, by_vertex);
  }
  paint(prim, triangles.texture);
}

void ShapeWriter::add_model(const std::string& prim, const Gltf& model, const std::vector<glm::mat4>& bones,
                            glm::vec4 tint) {
  layer_.define(prim, "Xform");
  std::vector<int> places;
  for (size_t index = 0; const Gltf::Batch& batch : model.batches) {
    Triangles triangles;
    triangles.texture = batch.picture >= 0 ? &model.pictures[batch.picture] : nullptr;
    places.assign(model.vertices.size(), -1);
    for (const uint32_t corner : batch.corners) {
      if (places[corner] < 0) {
        places[corner] = static_cast<int>(triangles.points.size());
        const Gltf::Vertex vertex = skinned(model.vertices[corner], bones);
        triangles.points.push_back(vertex.position);
        triangles.normals.push_back(vertex.normal);
        triangles.colors.push_back(glm::mix(Vec3(vertex.color), Vec3(tint), tint.a));
        triangles.uvs.emplace_back(vertex.uv.x, 1 - vertex.uv.y);
      }
      triangles.corners.push_back(places[corner]);
    }
    if (std::ranges::count(triangles.normals, Vec3(0.0F)) > 0) {
      triangles.normals.clear();
    }
    add_mesh(fmt::format("{}/Part{}", prim, index++), triangles);
  }
}

}  // namespace throng::usd
