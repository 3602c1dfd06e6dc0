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

/// The keys from the last cut that is not after `time` up to the next.
std::vector<CameraKey> shot_at(std::vector<CameraKey> keys, double time) {
  std::ranges::stable_sort(keys, {}, &CameraKey::at);
  const auto is_ahead = [&](const CameraKey& key) { return key.at > time + 1e-9 * std::abs(time); };
  keys.erase(std::find_if(keys.begin() + 1, keys.end(),
                          [&](const CameraKey& key) { return key.cut && is_ahead(key); }),
             keys.end());
  const auto cut = std::find_if(keys.rbegin(), keys.rend() - 1, [](const CameraKey& key) { return key.cut; });
  keys.erase(keys.begin(), cut.base() - 1);
  return keys;
}

}  // namespace

Camera camera_at(const View& view, const SceneView& scene, const Subjects& subjects, double time,
                 double stamp) {
  const Storeys storeys = storeys_of(view, scene);
  if (view.keys.empty()) {
    return Camera::of(view, scene, storeys, &subjects);
  }
  const std::vector<CameraKey> keys = shot_at(view.keys, stamp);
  std::vector<double> times;
  std::vector<Camera> cameras;
  for (CameraKey key : keys) {
    key.focal_length = key.focal_length || key.eyes_of ? key.focal_length : view.focal_length;
    times.push_back(key.at);
    cameras.push_back(Camera::of(key, scene, storeys, &subjects));
  }
  const size_t end = std::ranges::upper_bound(times, time) - times.begin();
  if (end == 0 || end == keys.size()) {
    return cameras[end == 0 ? 0 : end - 1];
  }
  // A placed camera has no whole turns of its own, and the other kind has no distance.
  for (size_t key = 1; key < cameras.size(); ++key) {
    if (Camera& before = cameras[key - 1]; before.placed > 0 || cameras[key].placed > 0) {
      cameras[key].yaw = before.yaw + std::remainder(cameras[key].yaw - before.yaw, 360.0F);
    }
  }
  const Camera& from = cameras[end - 1];
  const Camera& to = cameras[end];
  const auto follow = [&](const auto& part) {
    std::vector<double> values;
    std::ranges::transform(cameras, std::back_inserter(values), part);
    return static_cast<float>(
        keys[end].ease
            ? eased(times, values, end, time)
            : glm::mix(values[end - 1], values[end], (time - times[end - 1]) / (times[end] - times[end - 1])));
  };
  Camera camera{.storeys = storeys};
  Vec3 eye(0.0F);
  for (int axis = 0; axis < 3; ++axis) {
    camera.target[axis] = follow([axis](const Camera& key) { return key.target[axis]; });
    eye[axis] = follow(
        [&](const Camera& key) { return (key.placed > 0 ? key : (&key < &to ? from : to)).eye()[axis]; });
  }
  camera.zoom = std::exp(follow([](const Camera& key) { return std::log(key.zoom); }));
  camera.yaw = follow([](const Camera& key) { return key.yaw; });
  camera.pitch = follow([](const Camera& key) { return key.pitch; });
  if (from.focal_length > 0 || to.focal_length > 0) {
    camera.focal_length = std::exp(follow([](const Camera& key) {
      return std::log(key.focal_length > 0 ? key.focal_length : Camera::kUsualFocalLength);
    }));
  }
  if (from.placed > 0 && to.placed > 0) {
    camera.stand_at(eye);
  } else if (from.placed > 0 || to.placed > 0) {
    camera.placed = follow([](const Camera& key) { return key.placed; });
    camera.metres = (from.placed > 0 ? from : to).metres;
    camera.zoom = (from.placed > 0 ? to : from).zoom;
  }
  return camera;
}

}  // namespace throng
