// Where a scenario's camera stands at a given time.
#pragma once

#include "render/camera.hpp"

namespace throng {

/// Through the view's keys without overshoot, at rest at the first and the last. With no keys, the view's own.
Camera camera_at(const View& view, const SceneView& scene, double time);

}  // namespace throng
