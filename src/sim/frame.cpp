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

Subjects Subjects::of(const Simulation& simulation, const View& view, float lag) {
  const Settings& settings = simulation.scenario().settings();
  Subjects subjects;
  const auto find = [&](const Shot& shot) {
    if (const size_t crowd = shot.follow.empty() ? SIZE_MAX : settings.crowd_index(shot.follow);
        crowd < settings.crowds.size() && !subjects.centres.contains(shot.follow)) {
      if (const std::optional<Vec3> centre = simulation.trace_of(crowd, lag)) {
        subjects.centres[shot.follow] = *centre;
      }
    }
    if (const auto eyes = shot.eyes_of ? simulation.eyes_of(*shot.eyes_of, lag) : std::nullopt;
        eyes && shot.eyes_of) {
      subjects.eyes[*shot.eyes_of] = *eyes;
    }
  };
  find(view);
  std::ranges::for_each(view.keys, find);
  return subjects;
}

void Frame::capture(const Simulation& simulation, const View& view, bool via_host, float lag, float exposure) {
  const bool same_scene = std::exchange(scene, simulation.scene()) == simulation.scene();
  stamp = simulation.time() - lag;
  lag += exposure;
  time = simulation.time() - lag;
  is_lit = throng::is_lit(view, scene->scenario.settings());
  subjects = Subjects::of(simulation, view, lag);
  state = scene->scenario.own_state(view.color_state);
  shade = view.color_by == Shade::behaviour && state == nullptr ? Shade::crowd : view.color_by;
  render_vertices.pack(simulation.backend(), scene->soft_bodies()->vertex_count(), via_host,
                       [&](Array<RenderVertex>& array) { simulation.publish(array, shade, lag); });
  const bool has_figures =
      (is_lit || needs_postures) && std::ranges::any_of(scene->crowds(), [](const CrowdView& crowd) {
        return crowd.kind >= FigureKind::person;
      });
  postures.pack(
      simulation.backend(), has_figures ? simulation.count() : 0, via_host, [&](Array<Posture>& posed) {
        sprites.pack(
            simulation.backend(), needs_sprites ? simulation.count() : 0, via_host, [&](Array<Sprite>& array) {
              if (needs_sprites) {
                simulation.publish(array, shade, lag, view.color_state, has_figures ? &posed : nullptr);
              }
            });
      });
  trail_layout = {};
  trail_marks.pack_all(simulation.backend(), via_host, [&](Array<TrailMark>& array) {
    trail_layout = view.trails > 0 ? simulation.publish(array, lag) : TrailLayout();
    return (TrailMark::kRows + 1) * trail_layout.columns;
  });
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
