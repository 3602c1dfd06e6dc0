#include "sim/frame.hpp"

#include "scene/grid_layout.hpp"

namespace throng {

namespace {

std::vector<Sprite> recorded_people(const Tables& tables, double time, Shade shade) {
  constexpr float kRadius = 0.19F;  // m
  std::vector<Sprite> sprites;
  Tag tag{0};
  for (const auto& [name, recording] : tables.scenario.settings().recordings) {
    for (const auto& [person, position, velocity] : tables.scenario.playback(recording).at(time)) {
      sprites.push_back({widen(Vec2(position - glm::dvec2(tables.heritage.origin))), kRadius,
                         shade == Shade::speed ? glm::length(Vec2(velocity)) : 0,
                         PackedDirection<std::int16_t>::of(direction_of(Vec2(velocity) + 1e-6F)), tag, person});
    }
    ++tag.bits;
  }
  return sprites;
}

}  // namespace

void Frame::capture(const Simulation& simulation, const View& view, bool via_host, float lag) {
  const bool same_tables = std::exchange(tables, simulation.tables()) == simulation.tables();
  time = simulation.time() - lag;
  shade = view.color_by;
  knots.pack(simulation.backend(), static_cast<uint32_t>(tables->weave->homes.size()), via_host,
             [&](Array<Knot>& array) { simulation.publish(array, shade, lag); });
  sprites.pack(simulation.backend(), simulation.count(), via_host,
               [&](Array<Sprite>& array) { simulation.publish(array, shade, lag); });

  recorded = recorded_people(*tables, time, shade);

  const bool can_show = view.map == MapLayer::coverage ? !tables->scenario.settings().beacons.empty()
                                                       : tables->uses(feature::kWalk);
  const MapLayer earlier = std::exchange(layer, can_show ? view.map : MapLayer::none);
  if (layer == MapLayer::coverage) {
    constexpr uint64_t kCells = 1U << 18U;
    map_layout = lay_out_map(tables->params.edges, kCells, 0);
    if (!same_tables || earlier != layer) {
      map = simulation.coverage(map_layout);
    }
    return;
  }
  map_layout = tables->params.map;
  map.clear();
  if (layer != MapLayer::none) {
    constexpr std::array kMembers = {&MapCell::density, &MapCell::peak_density, &MapCell::peak_load,
                                     &MapCell::crowded_time};
    std::ranges::transform(simulation.map(), std::back_inserter(map), kMembers[static_cast<size_t>(layer) - 1]);
  }
}

}  // namespace throng
