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
      const double height = scene.scenario.place_of({{position, 0}, 2}, recording.level).z;
      sprites.push_back({.position = Vec3(position - glm::dvec2(scene.invariants.origin), height),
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
  state = scene->scenario.own_state(view.color_state);
  shade = view.color_by == Shade::behaviour && state == nullptr ? Shade::crowd : view.color_by;
  render_vertices.pack(simulation.backend(), scene->soft_bodies()->vertex_count(), via_host,
                       [&](Array<RenderVertex>& array) { simulation.publish(array, shade, lag); });
  sprites.pack(simulation.backend(), simulation.count(), via_host,
               [&](Array<Sprite>& array) { simulation.publish(array, shade, lag, view.color_state); });
  arrows.pack(simulation.backend(), simulation.most_arrows(), via_host,
              [&](Array<Bar>& array) { simulation.publish(array, lag); });

  recorded = recorded_people(*scene, time, shade);

  const MapLayer earlier = std::exchange(layer, has_map(*scene, view.map) ? view.map : MapLayer::none);
  if (layer != MapLayer::coverage || !same_scene || earlier != layer) {
    std::tie(map_layout, map) = read_map(simulation, layer);
  }
}

std::pair<Map, std::vector<float>> read_map(const Simulation& simulation, MapLayer layer) {
  if (layer == MapLayer::coverage) {
    constexpr uint64_t kCells = 1U << 18U;
    const Map layout = lay_out_map(simulation.scene()->edges(), kCells, 0);
    return {layout, simulation.coverage(layout)};
  }
  std::vector<float> cells;
  if (layer == MapLayer::wall_load) {
    cells = simulation.wall_loads();
  } else if (layer != MapLayer::none) {
    constexpr std::array kMembers = {&MapCell::density, &MapCell::peak_density, &MapCell::peak_load,
                                     &MapCell::crowded_time};
    std::ranges::transform(simulation.map(), std::back_inserter(cells),
                           kMembers[static_cast<size_t>(layer) - 1]);
  }
  return {simulation.scene()->map_layout(), std::move(cells)};
}

bool has_map(const SceneView& scene, MapLayer layer) {
  return layer == MapLayer::coverage ? !scene.scenario.settings().beacons.empty() : scene.uses(feature::kWalk);
}

}  // namespace throng
