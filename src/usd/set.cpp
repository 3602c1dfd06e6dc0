#include "usd/set.hpp"

#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "render/bars.hpp"
#include "render/floor_mesh.hpp"
#include "render/ground_cover.hpp"
#include "render/model_layer.hpp"

namespace throng::usd {
namespace {

Triangles level_quad(Vec2 low, Vec2 high, float height, Vec3 color) {
  Triangles quad;
  quad.add_quad({Vec3(low, height), {high.x, low.y, height}, {low.x, high.y, height}, Vec3(high, height)},
                color);
  return quad;
}

void write_ground(ShapeWriter& shapes, const SceneView& scene) {
  const Land land(scene);
  const auto [low, high] = scene.bounds();
  const float size = glm::distance(low, high);
  const float gap = std::min(0.002F, 1e-4F * size);  // m between sheets
  shapes.add_mesh("/World/Set/Land",
                  level_quad(Vec2(-20 * size), Vec2(20 * size), land.height - 2 * gap, land.outside.color));
  if (!scene.uses(feature::kLevels)) {
    shapes.add_mesh("/World/Set/Floor", level_quad(low, high, low.z - gap, land.floor.color));
  }
  const std::optional<GroundPicture>& ground = scene.scenario.settings().view.ground;
  const Picture* picture =
      ground && !ground->file.path.empty() ? scene.scenario.decor().picture_of(*ground).get() : nullptr;
  const glm::vec4 box = ground ? box_of(*ground, scene) : glm::vec4(1.0F);
  const auto cover = [&](Triangles triangles) {
    triangles.texture = picture;
    std::ranges::transform(triangles.points, std::back_inserter(triangles.uvs),
                           [&](Vec2 point) { return (point - Vec2(box)) / Vec2(box.z, box.w); });
    return triangles;
  };
  if (picture != nullptr && !scene.scenario.relief()) {
    shapes.add_mesh("/World/Set/Picture",
                    cover(level_quad(box, Vec2(box) + Vec2(box.z, box.w), low.z + gap, Vec3(1))));
  }
  Triangles floors;
  Triangles terrain;
  for (const FloorVertex& vertex : FloorMesh(scene, true).solid) {
    Triangles& own = vertex.normal != Vec3(0.0F) ? terrain : floors;
    own.corners.push_back(static_cast<int>(own.points.size()));
    own.points.push_back(vertex.point);
    own.normals.push_back(vertex.normal);
    own.colors.push_back(linear(vertex.color));
  }
  floors.normals.clear();
  shapes.add_mesh("/World/Set/Floors", floors);
  shapes.add_mesh("/World/Set/Terrain", cover(std::move(terrain)));
}

void write_lights(Layer& layer, const Sun& sun) {
  layer.define("/World/Sun", "DistantLight");
  layer.set("/World/Sun", "inputs:intensity", "float", {{"value", 0.9}});
  layer.set("/World/Sun", "inputs:normalize", "bool", {{"value", true}});
  layer.set("/World/Sun", "inputs:angle", "float", {{"value", 1.0}});
  layer.set("/World/Sun", "inputs:color", "color3f", {{"value", {1, 0.93, 0.82}}});
  // It shines along its own −z.
  place(layer, "/World/Sun",
        glm::rotate(glm::rotate(glm::dmat4(1), glm::radians(180.0 - sun.azimuth), {0, 0, 1}),
                    glm::radians(90.0 - sun.elevation), {1, 0, 0}));
  layer.define("/World/Sky", "DomeLight");
  layer.set("/World/Sky", "inputs:intensity", "float", {{"value", 0.65}});
  // Blender takes a dome only with a texture.
  const Picture sky{{2, 1}, {0xFFFFDDC8, 0xFFFFDDC8}, "", "sky"};
  layer.set("/World/Sky", "inputs:texture:file", "asset", {{"value", layer.add_texture(sky)}});
}

}  // namespace

void place(Layer& layer, const std::string& prim, const glm::dmat4& matrix, Json details) {
  details["value"] = std::vector(glm::value_ptr(matrix), glm::value_ptr(matrix) + 16);
  layer.set(prim, "xformOp:transform", "matrix4d", std::move(details));
  layer.set(prim, "xformOpOrder", "token[]",
            {{"value", Json::array({"xformOp:transform"})}, {"uniform", true}});
}

void write_set(Layer& layer, ShapeWriter& shapes, const SceneView& scene) {
  const View& view = scene.scenario.settings().view;
  layer.define("/World/Set", "Xform");
  write_ground(shapes, scene);
  Triangles walls;
  for (const Bar& bar : bars_of(scene, true)) {
    if (bar.height > 0) {
      walls.add(bar);
    }
  }
  shapes.add_mesh("/World/Set/Walls", walls);
  for (size_t index = 0; const auto& [name, prop] : view.scenery) {
    const Gltf& model = *scene.scenario.decor().model_of(prop);
    const std::string prim = fmt::format("/World/Set/Scenery{}", index++);
    shapes.add_model(prim, model, model.pose(nullptr, 0), glm::vec4(0.0F));
    place(layer, prim, placing_of(prop, scene));
  }
  write_lights(layer, view.sun);
}

}  // namespace throng::usd
