#include "usd/stage.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "render/camera_path.hpp"
#include "usd/set.hpp"

namespace throng::usd {

StageWriter::StageWriter(const fs::path& file, const Simulation& simulation, double fps, glm::ivec2 size)
    : layer_(file),
      first_scene_(simulation.scene()),
      schedule_(RunLeg::of_film(simulation, simulation.scenario().settings().view.speed / fps)),
      size_(size) {
  // Other programs keep positions in single precision, so a site in map coordinates stays round its own centre.
  constexpr double kFarthest = 20'000;  // m
  const glm::dvec3 centre = first_scene_->invariants.origin;
  const glm::dvec3 offset = glm::length(centre) > kFarthest ? centre : glm::dvec3(0.0);
  std::string crowds;
  std::ranges::for_each(simulation.scenario().settings().crowd_names(),
                        [&](const std::string& name) { crowds += name + "\n"; });
  layer_.describe({{"defaultPrim", "World"},
                   {"upAxis", "Z"},
                   {"metersPerUnit", 1.0},
                   {"timeCodesPerSecond", fps},
                   {"framesPerSecond", fps},
                   {"customLayerData",
                    {{"crowds", crowds},
                     {"offset_x", offset.x},
                     {"offset_y", offset.y},
                     {"offset_z", offset.z},
                     {"start_time", simulation.time()}}}});
  place(layer_, "/World", glm::translate(glm::dmat4(1), centre - offset));
  write_set(layer_, shapes_, *first_scene_);
  layer_.define("/World/Camera", "Camera");
}

void StageWriter::add_camera(const View& view, double time) {
  const Lens lens =
      camera_at(view, *frame_.scene, frame_.subjects, frame_.time, frame_.stamp).lens(*frame_.scene, size_);
  const char* prim = "/World/Camera";
  place(layer_, prim, glm::scale(glm::inverse(glm::dmat4(lens.view)), glm::dvec3(lens.unit)), {{"time", time}});
  // USD measures a lens in tenths of its unit, which here is the metre.
  const glm::dvec2 aperture = 0.36 * glm::dvec2(size_) / static_cast<double>(std::max(size_.x, size_.y));
  layer_.set(prim, "horizontalAperture", "float", {{"value", aperture.x}});
  layer_.set(prim, "verticalAperture", "float", {{"value", aperture.y}});
  layer_.set(prim, "focalLength", "float",
             {{"value", aperture.y / (lens.pixel * lens.size.y)}, {"time", time}});
  layer_.set(prim, "clippingRange", "float2",
             {{"value", {lens.near / lens.unit, (lens.distance + 80) / lens.unit}}, {"time", time}});
}

void StageWriter::add(const Simulation& simulation) {
  View view = simulation.scenario().settings().view;
  view.storeys = StoreyView::all;
  view.color_by = Shade::crowd;
  view.map = MapLayer::none;
  view.trails = 0;
  frame_.needs_postures = true;
  for (; next_step() == simulation.step(); schedule_.tick()) {
    const auto lag = static_cast<float>(schedule_.lag());
    const auto time = static_cast<double>(frames());
    frame_.capture(simulation, view, true, lag);
    crowds_.add(frame_, simulation.particles(lag), time,
                static_cast<float>(view.speed / Tempo(view).slowness_at(frame_.time)));
    bodies_.add(frame_, time);
    add_camera(view, time);
  }
}

void StageWriter::finish() {
  crowds_.finish();
  layer_.describe({{"startTimeCode", 0.0}, {"endTimeCode", static_cast<double>(frames()) - 1}});
  layer_.commit();
}

}  // namespace throng::usd
