#include "study/run_recorder.hpp"

#include <fmt/format.h>

#include "compile/places.hpp"
#include "scenario/plan_sheet.hpp"

namespace throng::study {
namespace {

constexpr float kStoredUnits = 100;  // values are stored as whole hundredths

constexpr double kMostCells = 90'000;

/// Moves each deck's part of a building's map to its place on the sheet.
Raster on_sheet(const SceneView& scene, const Map& map, const std::vector<float>& values) {
  const PlanSheet sheet(scene.scenario);
  const glm::dvec2 size = sheet.bounds.high - sheet.bounds.low;
  const double cell = map.cell * std::ceil(std::sqrt(size.x * size.y / (2 * kMostCells)) / map.cell);
  Raster raster{sheet.bounds.low, cell, glm::ivec2(size / cell) + 1, {}};
  raster.values.resize(static_cast<size_t>(raster.size.x) * raster.size.y);
  const Atlas atlas = scene.ground()->decks.view();
  const std::vector<DeckPlan>& decks = scene.scenario.building()->decks;
  std::vector<Extent> extents(decks.size());
  std::ranges::transform(decks, extents.begin(),
                         [&](const DeckPlan& deck) { return Extent::of(deck.floor).widened(map.cell / 2); });
  for (uint32_t index = 0; index < values.size(); ++index) {
    if (const Vec2 centre = map.centre_of(index); values[index] > 0 && atlas.ghost_at(centre) == kNone) {
      const DeckPlan& deck = decks[atlas.deck_at(centre)];
      const glm::dvec2 at = glm::dvec2(centre) + glm::dvec2(scene.invariants.origin) - deck.shift;
      if (extents[atlas.deck_at(centre)].meets({at, at})) {
        const glm::ivec2 place = glm::clamp(glm::ivec2((at + sheet.shift_of(deck) - raster.origin) / cell),
                                            glm::ivec2(0), raster.size - 1);
        float& value = raster.values[place.y * raster.size.x + place.x];
        value = std::max(value, std::round(values[index] * kStoredUnits) / kStoredUnits);
      }
    }
  }
  return raster;
}

/// At most about 300 cells a side, each with the highest of the cells that it covers.
Raster coarsened(const SceneView& scene, const Map& map, const std::vector<float>& cells) {
  if (scene.scenario.building() && !cells.empty()) {
    return on_sheet(scene, map, cells);
  }
  const int factor =
      std::max(1, static_cast<int>(std::ceil(std::sqrt(static_cast<double>(cells.size()) / kMostCells))));
  Raster raster{glm::dvec2(map.origin) + glm::dvec2(scene.invariants.origin),
                static_cast<double>(map.cell) * factor,
                (map.size + factor - 1) / factor,
                {}};
  raster.values.resize(static_cast<size_t>(raster.size.x) * raster.size.y);
  for (int index = 0; index < std::ssize(cells); ++index) {
    float& value = raster.values[index / map.size.x / factor * raster.size.x + index % map.size.x / factor];
    value = std::max(value, std::round(cells[index] * kStoredUnits) / kStoredUnits);
  }
  return raster;
}

Json raster_json(const Raster& raster) {
  std::vector<int64_t> units;
  std::ranges::transform(raster.values, std::back_inserter(units),
                         [](float value) { return std::lround(value * kStoredUnits); });
  return {{"origin", {raster.origin.x, raster.origin.y}},
          {"cell", raster.cell},
          {"columns", raster.size.x},
          {"hundredths", units}};
}

Raster raster_of(const Json& json) {
  Raster raster{{json.at("origin").at(0).get<double>(), json.at("origin").at(1).get<double>()},
                json.at("cell").get<double>(),
                {json.at("columns").get<int>(), 0},
                json.at("hundredths").get<std::vector<float>>()};
  raster.size.y = static_cast<int>(raster.values.size()) / std::max(raster.size.x, 1);
  std::ranges::for_each(raster.values, [](float& value) { value /= kStoredUnits; });
  return raster;
}

}  // namespace

float Raster::at(glm::dvec2 point) const {
  const glm::dvec2 place = glm::floor((point - origin) / cell);
  const bool inside = place.x >= 0 && place.y >= 0 && place.x < size.x && place.y < size.y;
  return inside ? values[static_cast<size_t>(place.y * size.x + place.x)] : 0;
}

Record Record::of_failure(uint32_t seed, const std::string& cause) {
  Record record;
  record.figures = {{"seed", seed}, {"status", name_of(Status::failed)}, {"warnings", {cause}}};
  return record;
}

Record Record::from_json(const Json& json) {
  static_cast<void>(json.at("figures").at("status").get<std::string>());
  return {.figures = json.at("figures"),
          .start = json.at("start").get<double>(),
          .interval = json.at("interval").get<double>(),
          .exited = json.at("exited").get<std::vector<float>>(),
          .peak_density = raster_of(json.at("peak_density")),
          .crowded_time = raster_of(json.at("crowded_time")),
          .wall_load = json.contains("wall_load") ? raster_of(json["wall_load"]) : Raster(),
          .service_level = json.contains("service_level") ? raster_of(json["service_level"]) : Raster(),
          .passages = json.value("passages", std::vector<Passage>()),
          .course_interval = json.value("course_interval", 0.0),
          .courses = json.value("courses", std::vector<std::vector<float>>())};
}

Json Record::to_json() const {
  return {{"figures", figures},
          {"start", start},
          {"interval", interval},
          {"exited", exited},
          {"peak_density", raster_json(peak_density)},
          {"crowded_time", raster_json(crowded_time)},
          {"wall_load", raster_json(wall_load)},
          {"service_level", raster_json(service_level)},
          {"passages", passages},
          {"course_interval", course_interval},
          {"courses", courses}};
}

RunRecorder::RunRecorder(Simulation& simulation) : first_step_(simulation.step()) {
  constexpr uint64_t kLeastSteps = 50;  // each look waits for the device
  const Settings& settings = simulation.scenario().settings();
  stride_ = std::max(settings.step_at(settings.duration / 1000), kLeastSteps);
  simulation.keep_log();
  note(simulation);
}

void RunRecorder::note(const Simulation& simulation) {
  if (const SceneView& scene = *simulation.scene();
      std::exchange(surveyed_, scene.ground()) != scene.ground()) {
    note_passages(scene, passages_);
  }
  if (simulation.step() == next_step()) {
    exited_.push_back(static_cast<float>(simulation.exited()));
  }
}

Record RunRecorder::finish(const Simulation& simulation) const {
  const SceneView& scene = *simulation.scene();
  const std::vector<MapCell> map = simulation.map();
  const CrowdingMaps logged = simulation.crowding_maps();
  const Summary summary = simulation.summary();
  Record record{{{"seed", scene.scenario.settings().seed}},
                static_cast<double>(first_step_) * scene.scenario.settings().time_step,
                static_cast<double>(stride_) * scene.scenario.settings().time_step,
                exited_,
                coarsened(scene, logged.layout, logged.peak_density),
                coarsened(scene, logged.layout, logged.crowded_time),
                coarsened(scene, scene.map_layout(), simulation.wall_loads()),
                coarsened(scene, logged.layout, logged.service_level),
                passages_};
  const CrowdingFigures crowding = summary.crowding.value_or(CrowdingFigures());
  for (const CrowdedPlace& place : crowding.places) {
    record.course_interval = place.interval;
    record.courses.push_back(place.course);
  }
  record.exited.push_back(static_cast<float>(simulation.exited()));
  record.figures.update(throng::to_json(summary));
  record.figures["hash"] = fmt::format("{:016x}", simulation.hash());
  record.figures["device"] = simulation.backend()->device();
  if (!map.empty()) {
    const auto highest = [&](float MapCell::* member) {
      return json_number(std::round(std::ranges::max(map, {}, member).*member * kStoredUnits) / kStoredUnits);
    };
    record.figures["peak_density"] = highest(&MapCell::peak_density);
    record.figures["crowded_time"] = highest(&MapCell::crowded_time);
  }
  return record;
}

}  // namespace throng::study
