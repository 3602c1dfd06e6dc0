#include "sim/fit_scene.hpp"

#include "base/stopwatch.hpp"
#include "sim/simulation.hpp"

namespace throng {
namespace {

void scale_numbers(Json& value, double factor) {
  if (value.is_number()) {
    value = value.get<double>() * factor;
  } else if (value.is_structured()) {
    std::ranges::for_each(value, [&](Json& part) { scale_numbers(part, factor); });
  }
}

Scenario scaled(const Scenario& scenario, double side) {
  Json world = scenario.document()["world"];
  Json crowds = scenario.document()["crowds"];
  scale_numbers(world["max"], side);
  for (Json& crowd : crowds) {
    crowd["count"] = std::lround(crowd["count"].get<double>() * side * side);
    for (const auto& [key, part] : crowd["spawn"].items()) {
      scale_numbers(part, key == "jitter" ? 1 : side);
    }
  }
  return scenario.edited({{"world", world}, {"crowds", crowds}});
}

}  // namespace

Scenario fit_scene(const Scenario& scenario, const BackendChoice& backend, uint64_t most) {
  constexpr uint64_t kSteps = 10;
  constexpr double kShareOfRealTime = 0.15;  // at the start; the press of battle costs about twice that
  Simulation trial(scenario, backend.make());
  trial.advance(kSteps);
  const Stopwatch clock;
  trial.advance(kSteps);
  const double growth = std::min(kShareOfRealTime * kSteps * scenario.settings().time_step / clock.seconds(),
                                 static_cast<double>(most) / trial.count());
  // In quarters, so that one computer gets the same scene each time, and the file has round numbers.
  const double side = std::max(std::floor(4 * std::sqrt(growth)) / 4, 0.5);
  return side == 1 ? scenario : scaled(scenario, side);
}

}  // namespace throng
