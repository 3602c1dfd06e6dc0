// Rigid bodies and people in water.
#include <fmt/format.h>

#include "verify/cases.hpp"

namespace throng::verify {
namespace {

constexpr double kTankSide = 0.72;   // m
constexpr double kWaterDepth = 0.4;  // m

/// The water's spacing is 0.04 m.
constexpr const char* kTank = R"({ "time_step": 0.01, "duration": 3,
  "world": { "min": [-0.36, -0.36, 0], "max": [0.36, 0.36, 1.2], "edges": ["periodic", "periodic", "wall"], "gravity": [0, 0, -9.81], "restitution": 0 },
  "meshes": [{ "name": "box", "rigid": true }],
  "crowds": [{ "count": 3240, "radius": 0.02, "mass": 0.064, "contact": false,
               "spawn": { "box": [[-0.36, -0.36, 0], [0.36, 0.36, 0.4]], "formation": "grid" },
               "fluid": { "rest_density": 15625, "stiffness": 400, "viscosity": 0.02 } }]})";

/// The mean of a figure of the box over the second that follows the scenario's duration.
double settled(Bench& bench, const std::vector<Edit>& edits, double (*figure)(const RigidFigures&)) {
  const auto simulation = bench.start(scene(kTank, edits));
  finish(*simulation);
  double mean = 0;
  for (int look = 0; look < 50; ++look) {
    simulation->advance(2);
    mean += figure(simulation->summary().meshes.front().rigid.value_or(RigidFigures{})) / 50;
  }
  return mean;
}

/// Archimedes. The slab raises the surface by its own weight of water.
void floating_box(Bench& bench) {
  for (const double density : {250, 500, 750}) {
    const double draught = 0.2 * density / 1000;
    const double surface = kWaterDepth + 0.4 * 0.4 * draught / (kTankSide * kTankSide);
    const double height = settled(bench,
                                  {{"meshes.box.size", {0.4, 0.4, 0.2}},
                                   {"meshes.box.position", {0, 0, 0.51}},
                                   {"meshes.box.rigid.density", density}},
                                  [](const RigidFigures& box) { return box.centre.z; });
    bench.expect_near(fmt::format("{} kg/m³: height of its centre, m", density), height,
                      surface - draught + 0.1, 0.05 * 0.2);
  }
}

/// A square bar floats with a face up below 0.211 of the liquid's density, and with an edge up from 0.281 to
/// 0.719. Both start half way between.
void floating_bar(Bench& bench) {
  for (const auto& [density, expected] : {std::pair(120, 0), {500, 45}}) {
    const double tilt = settled(bench,
                                {{"meshes.box.size", {0.56, 0.28, 0.28}},
                                 {"meshes.box.position", {0, 0, 0.59}},
                                 {"meshes.box.rotation", {22.5, 0, 0}},
                                 {"meshes.box.rigid.density", density}},
                                [](const RigidFigures& bar) {
                                  // The world's upward direction, as the bar saw it at the start.
                                  const glm::dvec4 q = bar.orientation;
                                  const double roll =
                                      std::atan2(2 * (q.y * q.z + q.w * q.x), 1 - 2 * (q.x * q.x + q.y * q.y));
                                  return std::abs(std::remainder(22.5 + glm::degrees(roll), 90));
                                });
    bench.expect_near(fmt::format("{} kg/m³: tilt of its faces, degrees", density), tilt, expected, 5);
  }
}

/// Cox, Shand and Blacka (2010), from trials in flumes: adults are safe while depth times speed is below
/// 0.6 m²/s, and hardly any can stand above 1.2 m²/s.
void footing(Bench& bench) {
  const auto carried = [&](double discharge) {
    const auto simulation = bench.start(scene(R"({ "time_step": 0.02, "duration": 0.5,
      "world": { "min": [-3, -1.2, 0], "max": [3, 1.2, 2], "edges": ["periodic", "wall", "wall"], "gravity": [0, 0, -9.81], "restitution": 0 },
      "crowds": [{ "spawn": { "points": [[0, 0]] }, "walk": true },
                 { "name": "water", "count": 8500, "radius": 0.05, "mass": 1, "contact": false,
                   "spawn": { "box": [[-3, -1.2, 0], [3, 1.2, 0.6]], "formation": "grid" },
                   "fluid": { "rest_density": 1000, "stiffness": 900, "viscosity": 0.02 } }]})",
                                              {{"crowds.water.spawn.velocity", {discharge / 0.6, 0, 0}}}));
    // The water starts with no way round the person, and its first blow is no part of a steady flow.
    finish(*simulation);
    const double before = simulation->particles()[0].position.x;
    simulation->advance(50);
    return std::abs(simulation->particles()[0].position.x - before);
  };
  bench.expect_at_most("0.5 m²/s: how far an adult slides in a second, m", carried(0.5), 0.05);
  bench.expect_at_least("1.4 m²/s: the same", carried(1.4), 0.5);
}

}  // namespace

std::vector<Case> afloat_cases() {
  return {{"floating-box", floating_box, false},
          {"floating-bar", floating_bar, false},
          {"footing", footing, false}};
}

}  // namespace throng::verify
