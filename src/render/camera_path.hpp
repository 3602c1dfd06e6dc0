// Where a scenario's camera stands at a given time.
#pragma once

#include "render/camera.hpp"

namespace throng {

/// Through the view's keys without overshoot, at rest at the first, the last and each cut. With no keys, the
/// view's own. `stamp` is the time of the frame that is being exposed: no cut falls within one.
Camera camera_at(const View& view, const SceneView& scene, const Subjects& subjects, double time, double stamp);

}  // namespace throng
