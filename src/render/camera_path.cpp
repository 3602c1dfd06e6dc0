#include "render/camera_path.hpp"

#include "compile/scene_view.hpp"

namespace throng {
namespace {

/// A monotone cubic (Fritsch and Butland 1984) through the values, between `times[end - 1]` and `times[end]`.
double eased(const std::vector<double>& times, const std::vector<double>& values, size_t end, double time) {
  const auto chord = [&](size_t to) {
    return (values[to] - values[to - 1]) / std::max(times[to] - times[to - 1], 1e-30);
  };
  const auto slope = [&](size_t key) {
    const bool steady = key > 0 && key + 1 < times.size() && chord(key) * chord(key + 1) > 0;
    return steady ? 2 / (1 / chord(key) + 1 / chord(key + 1)) : 0;
  };
  const double span = times[end] - times[end - 1];
  const double t = (time - times[end - 1]) / span;
  return glm::mix(values[end - 1], values[end], t * t * (3 - 2 * t)) +
         span * t * (1 - t) * ((1 - t) * slope(end - 1) - t * slope(end));
}

}  // namespace

Camera camera_at(const View& view, const SceneView& scene, double time) {
  const Storeys storeys = storeys_of(view, scene);
  std::vector<CameraKey> keys = view.keys;
  std::ranges::stable_sort(keys, {}, &CameraKey::at);
  const size_t end = std::ranges::upper_bound(keys, time, {}, &CameraKey::at) - keys.begin();
  if (end == 0 || end == keys.size()) {
    return Camera::of(keys.empty() ? static_cast<const Shot&>(view) : keys[end == 0 ? 0 : end - 1], scene,
                      storeys);
  }
  std::vector<double> times;
  std::ranges::transform(keys, std::back_inserter(times), &CameraKey::at);
  const auto follow = [&](const auto& part) {
    std::vector<double> values;
    std::ranges::transform(keys, std::back_inserter(values),
                           [&](const CameraKey& key) { return part(Camera::of(key, scene, storeys)); });
    return static_cast<float>(eased(times, values, end, time));
  };
  Camera camera{.storeys = storeys};
  for (int axis = 0; axis < 3; ++axis) {
    camera.target[axis] = follow([axis](const Camera& key) { return key.target[axis]; });
  }
  camera.zoom = std::exp(follow([](const Camera& key) { return std::log(key.zoom); }));
  camera.yaw = follow([](const Camera& key) { return key.yaw; });
  camera.pitch = follow([](const Camera& key) { return key.pitch; });
  return camera;
}

}  // namespace throng
