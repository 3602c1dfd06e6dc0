#include "sim/frame.hpp"

#include "compile/grid_layout.hpp"

namespace throng {

namespace {

/// The people of the measured trajectories at `time`. A sprite's crowd is the index of its recording.
std::vector<Sprite> recorded_people(const SceneView& scene, double time, Shade shade) {
  constexpr float kRadius = 0.19F;  // m
  std::vector<Sprite> sprites;
  Tag tag{0};
  for (const auto& [name, recording] : scene.scenario.settings().recordings) {
    for (const auto& [person, position, velocity] : scene.scenario.playback(recording).at(time)) {
      sprites.push_back({.position = widen(Vec2(position - glm::dvec2(scene.invariants.origin))),
                         .radius = kRadius,
                         .value = shade == Shade::speed ? glm::length(Vec2(velocity)) : 0,
                         .facing = PackedDirection<std::int16_t>::of(direction_of(Vec2(velocity) + 1e-6F)),
                         .tag = tag,
                         .id = person});
    }
    ++tag.bits;
  }
  return sprites;
}

}  // namespace

void Frame::capture(const Simulation& simulation, const View& view, bool via_host, float lag) {
  const bool same_scene = std::exchange(scene, simulation.scene()) == simulation.scene();
  time = simulation.time() - lag;
  shade = view.color_by;
  render_vertices.pack(simulation.backend(), scene->soft_bodies()->vertex_count(), via_host,
                       [&](Array<RenderVertex>& array) { simulation.publish(array, shade, lag); });
  sprites.pack(simulation.backend(), simulation.count(), via_host,
               [&](Array<Sprite>& array) { simulation.publish(array, shade, lag); });

  recorded = recorded_people(*scene, time, shade);

  const bool can_show = view.map == MapLayer::coverage ? !scene->scenario.settings().beacons.empty()
                                                       : scene->uses(feature::kWalk);
  const MapLayer earlier = std::exchange(layer, can_show ? view.map : MapLayer::none);
  if (layer == MapLayer::coverage) {
    constexpr uint64_t kCells = 1U << 18U;
    map_layout = lay_out_map(scene->edges(), kCells, 0);
    if (!same_scene || earlier != layer) {
      map = simulation.coverage(map_layout);
    }
    return;
  }
  map_layout = scene->map_layout();
  map.clear();
  if (layer == MapLayer::wall_load) {
    map = simulation.wall_loads();
  } else if (layer != MapLayer::none) {
    constexpr std::array kMembers = {&MapCell::density, &MapCell::peak_density, &MapCell::peak_load,
                                     &MapCell::crowded_time};
    std::ranges::transform(simulation.map(), std::back_inserter(map), kMembers[static_cast<size_t>(layer) - 1]);
  }
}

}  // namespace throng
