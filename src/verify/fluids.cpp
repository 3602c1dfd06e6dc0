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
void break_dam(Bench& bench, double slip, double least, double most) {
  const auto simulation = bench.start(scene(R"({
    "time_step": 0.001,
    "world": { "min": [0, 0, 0], "max": [6, 0.2, 2.4], "edges": ["wall", "periodic", "wall"],
               "gravity": [0, 0, -9.81], "restitution": 0 },
    "crowds": [{ "count": 6250, "radius": 0.01, "mass": 0.064, "contact": false,
                 "spawn": { "box": [[0, 0, 0], [1, 0.2, 2]], "formation": "grid" },
                 "fluid": { "rest_density": 15625, "stiffness": 2000, "viscosity": 0.02 } }]})",
                                            {{"world.slip", slip}}));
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
    bench.expect_between(fmt::format("front at T = {:.3f}", time), farthest, least * front, most * front)
        .on(kFront, time)
        .expected = front;
  }
}

void dam_break(Bench& bench) { break_dam(bench, 1, 0.95, 1.25); }
void dam_break_without_slip(Bench& bench) { break_dam(bench, 0, 0.88, 1.12); }

/// Plane Poiseuille flow is the parabola g y (H − y)/2ν. The plates are 20 particles apart.
void channel(Bench& bench) {
  const auto simulation = bench.start(scene(R"({ "time_step": 0.01, "duration": 10,
    "world": { "min": [0, 0], "max": [0.5, 1], "edges": ["periodic", "wall"], "gravity": [0.8, 0], "restitution": 0, "slip": 0 },
    "crowds": [{ "count": 200, "radius": 0.025, "mass": 2.5, "contact": false, "spawn": { "formation": "grid" },
                 "fluid": { "rest_density": 400, "stiffness": 100, "viscosity": 0.1 } }]})"));
  finish(*simulation);
  double peak = 0;
  double worst = 0;
  for (const Particle& particle : simulation->particles()) {
    peak = std::max<double>(peak, particle.velocity.x);
    worst =
        std::max(worst, std::abs(particle.velocity.x - 4 * particle.position.y * (1 - particle.position.y)));
  }
  bench.expect_near("peak speed, m/s", peak, 1, 0.05);
  bench.expect_at_most("largest departure from the parabola, m/s", worst, 0.05);
}

/// Archimedes. A ball of half the water's density has its centre in the surface, which it raises by its own
/// weight of water. It is 7.5 particles wide.
void floating(Bench& bench) {
  const auto simulation = bench.start(scene(R"({ "time_step": 0.01, "duration": 2,
    "world": { "min": [0, 0, 0], "max": [0.56, 0.56, 1], "edges": ["periodic", "periodic", "wall"], "gravity": [0, 0, -9.81], "restitution": 0 },
    "crowds": [{ "radius": 0.15, "mass": 7.069, "spawn": { "points": [[0.28, 0.28, 0.47]] } },
               { "count": 1568, "radius": 0.02, "mass": 0.064, "contact": false,
                 "spawn": { "box": [[0, 0, 0], [0.56, 0.56, 0.32]], "formation": "grid" },
                 "fluid": { "rest_density": 15625, "stiffness": 400, "viscosity": 0.02 } }]})"));
  finish(*simulation);
  double height = 0;
  for (int look = 0; look < 50; ++look) {
    simulation->advance(2);
    height += simulation->particles()[0].position.z / 50;
  }
  bench.expect_near("height of its centre, m", height, 0.32 + 0.007069 / (0.56 * 0.56), 0.05 * 0.3);
}

/// A wide puddle on a floor that it does not wet is 2 √(σ/ρg) deep. Here that is 10 particles.
void puddle(Bench& bench) {
  const auto simulation = bench.start(scene(R"({ "time_step": 0.01, "duration": 3,
    "world": { "min": [-0.6, 0, 0], "max": [0.6, 0.07, 0.2], "edges": ["wall", "periodic", "wall"], "gravity": [0, 0, -9.81], "restitution": 0 },
    "crowds": [{ "count": 4200, "radius": 0.005, "mass": 0.001, "contact": false,
                 "spawn": { "box": [[-0.2, 0, 0], [0.2, 0.07, 0.15]], "formation": "grid" },
                 "fluid": { "rest_density": 1000000, "stiffness": 500, "viscosity": 0.002, "surface_tension": 24.525, "smoothing": 3 } }]})"));
  finish(*simulation);
  const auto middle = std::ranges::count_if(simulation->particles(),
                                            [](const Particle& one) { return std::abs(one.position.x) < 0.1; });
  bench.expect_near("depth, m", 1e-6 * static_cast<double>(middle) / (0.2 * 0.07), 0.1, 0.01).known_miss = {
      "the formula for the tension holds for a continuum, and the particles give less", 0.085, 0.09};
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
  return {{"hydrostatic", hydrostatic},
          {"dam-break", dam_break, false},
          {"dam-break-no-slip", dam_break_without_slip, false},
          {"viscosity", viscosity},
          {"channel", channel},
          {"floating", floating, false},
          {"puddle", puddle, false}};
}

}  // namespace throng::verify
