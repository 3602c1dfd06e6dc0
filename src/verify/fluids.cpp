#include <fmt/format.h>

#include <numbers>

#include "verify/cases.hpp"

namespace throng::verify {
namespace {

/// A metre of water, 25 particles deep.
void hydrostatic(Bench& bench) {
  const auto simulation = bench.start(scene(R"({
    "time_step": 0.01, "duration": 1.5,
    "world": { "min": [0, 0, 0], "max": [0.24, 0.24, 1.4], "edges": ["periodic", "periodic", "wall"],
               "gravity": [0, 0, -9.81], "restitution": 0 },
    "crowds": [{ "count": 900, "radius": 0.01, "mass": 0.064, "contact": false,
                 "spawn": { "box": [[0, 0, 0], [0.24, 0.24, 1]], "formation": "grid" },
                 "fluid": { "rest_density": 15625, "stiffness": 1000, "viscosity": 0.05 } }]})"));
  finish(*simulation);
  Array<Sprite> sprites(*simulation->backend());
  glm::dvec2 sums(0.0);  // of height and pressure
  glm::dvec2 moments(0.0);
  double samples = 0;
  for (int look = 0; look < 100; ++look) {
    simulation->advance(1);
    simulation->publish(sprites, Shade::density, 0);
    for (const Sprite& sprite : sprites.read(simulation->count())) {
      const glm::dvec2 sample(sprite.position.z + 0.7 - 0.5,
                              0.064 * 1000 * std::max(sprite.value - 15625, 0.0F));
      if (std::abs(sample.x) < 0.3) {
        sums += sample;
        moments += sample.x * sample;
        ++samples;
      }
    }
  }
  const glm::dvec2 mean = sums / samples;
  const glm::dvec2 covariance = moments / samples - mean.x * mean;
  const double slope = covariance.y / covariance.x;
  bench.expect_near("pressure at mid-depth, Pa", mean.y - slope * mean.x, 4905, 0.05 * 4905);
  bench.expect_near("its slope, Pa/m", -slope, 9810, 0.05 * 9810);
}

/// Koshizuka and Oka (1996), and Martin and Moyce (1952), as digitised in PySPH. The column is 1 m
/// wide and 2 m tall, and 25 particles wide.
void dam_break(Bench& bench) {
  const auto simulation = bench.start(scene(R"({
    "time_step": 0.001,
    "world": { "min": [0, 0, 0], "max": [6, 0.2, 2.4], "edges": ["wall", "periodic", "wall"],
               "gravity": [0, 0, -9.81], "restitution": 0 },
    "crowds": [{ "count": 6250, "radius": 0.01, "mass": 0.064, "contact": false,
                 "spawn": { "box": [[0, 0, 0], [1, 0.2, 2]], "formation": "grid" },
                 "fluid": { "rest_density": 15625, "stiffness": 2000, "viscosity": 0.02 } }]})"));
  static constexpr Curve kFront = {"The front of a dam break", "Time, t √(2g/a)", "Front, in column widths",
                                   "Koshizuka and Oka; Martin and Moyce", true};
  const std::map<double, double> measured = {{0.381, 1.111}, {0.769, 1.252}, {0.832, 1.217}, {1.153, 1.505},
                                             {1.219, 1.474}, {1.537, 1.892}, {1.935, 2.241}, {1.997, 2.292},
                                             {2.323, 2.615}, {2.547, 2.995}, {2.719, 3.003}, {3.096, 3.624}};
  for (const auto& [time, front] : measured) {
    simulation->advance(simulation->scenario().settings().step_at(time / std::sqrt(2 * 9.81)) -
                        simulation->step());
    double farthest = 0;
    for (const Particle& particle : simulation->particles()) {
      farthest = std::max(farthest, particle.position.x + 0.02);
    }
    bench.expect_between(fmt::format("front at T = {:.3f}", time), farthest, 0.95 * front, 1.25 * front)
        .on(kFront, time)
        .expected = front;
  }
}

/// A shear wave decays as exp(−ν k² t).
void viscosity(Bench& bench) {
  constexpr int kRows = 40;
  constexpr double kWave = 2 * std::numbers::pi / kRows;
  Json document = scene(
      R"({ "time_step": 0.05, "duration": 40, "world": { "min": [0, 0], "max": [8, 40], "edges": "periodic" } })");
  for (int row = 0; row < kRows; ++row) {
    document["crowds"].push_back({{"count", 8},
                                  {"contact", false},
                                  {"fluid", {{"rest_density", 1}, {"stiffness", 1}, {"viscosity", 1}}},
                                  {"spawn",
                                   {{"box", {{0, row}, {8, row + 1}}},
                                    {"formation", "grid"},
                                    {"velocity", {0.1 * std::sin(kWave * (row + 0.5)), 0}}}}});
  }
  const auto simulation = bench.start(document);
  finish(*simulation);
  double amplitude = 0;
  for (const Particle& particle : simulation->particles()) {
    amplitude += 2 * particle.velocity.x * std::sin(kWave * particle.position.y) / simulation->count();
  }
  bench.expect_near("from a shear wave's decay, m²/s", std::log(0.1 / amplitude) / (kWave * kWave * 40), 1,
                    0.1);
}

}  // namespace

std::vector<Case> fluid_cases() {
  return {{"hydrostatic", hydrostatic}, {"dam-break", dam_break, false}, {"viscosity", viscosity}};
}

}  // namespace throng::verify
