// What stands still on a stage: the ground, the floors, the walls, the scenery and the lights.
#pragma once

#include "compile/scene_view.hpp"
#include "usd/shapes.hpp"

namespace throng::usd {

void write_set(Layer& layer, ShapeWriter& shapes, const SceneView& scene);

/// Gives a prim its place. `details` may hold a time.
void place(Layer& layer, const std::string& prim, const glm::dmat4& matrix, Json details = Json::object());

}  // namespace throng::usd
