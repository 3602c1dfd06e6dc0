// Units are those in which mass, charge and Coulomb's constant are 1, but for the proton.
#include <fmt/format.h>

#include <glm/trigonometric.hpp>
#include <numbers>

#include "verify/cases.hpp"

namespace throng::verify {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

/// The least energy of 20 damped runs from random starts.
void trap(Bench& bench) {
  constexpr std::array<std::pair<int, double>, 8> kLeast = {{{2, 1.190551},
                                                             {3, 3.120126},
                                                             {4, 5.669645},
                                                             {6, 12.639073},
                                                             {12, 46.088283},
                                                             {13, 53.311577},
                                                             {20, 115.041825},
                                                             {38, 352.968275}}};
  for (const auto& [count, expected] : kLeast) {
    double least = HUGE_VAL;
    for (int seed = 1; seed <= bench.seeds(20); ++seed) {
      const Energy energy = *bench
                                 .run(scene(R"({ "time_step": 0.05, "duration": 100,
        "world": { "min": [-20, -20, -20], "max": [20, 20, 20], "drag": 0.3, "coulomb_constant": 1, "softening": 0, "trap": 1 },
        "crowds": [{ "mass": 1, "charge": 1, "radius": 0.01, "contact": false, "spawn": { "box": [[-3, -3, -3], [3, 3, 3]] } }] })",
                                            {{"seed", seed}, {"crowds.0.count", count}}))
                                 .energy;
      least = std::min(least, energy.potential);
    }
    bench.expect_near(fmt::format("energy of {} charges", count), least, expected, 1e-5 * expected);
  }
}

/// 2 atan(1/b), less what a run of finite length misses.
void rutherford(Bench& bench) {
  for (const auto& [offset, expected] : {std::pair{0.5, 126.82}, {1.0, 89.94}, {2.0, 53.08}}) {
    const auto simulation =
        bench.start(scene(R"({ "time_step": 0.01, "duration": 2000,
      "world": { "min": [-1500, -1500, -1500], "max": [1500, 1500, 1500], "coulomb_constant": 1, "softening": 0 },
      "crowds": [{ "mass": 1, "charge": 1, "fixed": true, "contact": false, "spawn": { "points": [[0, 0, 0]] } },
                 { "mass": 1, "charge": 1, "contact": false, "spawn": { "velocity": [1, 0, 0] } }] })",
                          {{"crowds.1.spawn.points", Json::array({Json{-1000, offset, 0}})}}));
    finish(*simulation);
    const Vec3 velocity = simulation->particles()[1].velocity;
    bench.expect_near(fmt::format("degrees turned at b = {}", offset),
                      glm::degrees(std::atan2(velocity.y, velocity.x)), expected, 0.2);
  }
}

/// r = mv/qB and T = 2πm/qB, at 200 steps a turn.
void cyclotron(Bench& bench) {
  struct Orbit {
    const char* name;
    double mass, charge, speed, field, radius, period;
  };
  for (const Orbit& orbit : {Orbit{"unit charge", 1, 1, 1, 1, 1, kTurn},
                             {"proton", 1.67262192e-27, 1.602176634e-19, 1e5, 0.1, 10.4397e-3, 655.945e-9}}) {
    const double side = 5 * orbit.radius;
    const auto simulation = bench.start(
        {{"time_step", orbit.period / 200},
         {"world",
          {{"min", {-side, -side, -side}},
           {"max", {side, side, side}},
           {"magnetic_field", {0, 0, orbit.field}}}},
         {"crowds",
          {{{"mass", orbit.mass},
            {"charge", orbit.charge},
            {"radius", orbit.radius / 100},
            {"contact", false},
            {"spawn", {{"points", Json::array({Json{0, 0, 0}})}, {"velocity", {orbit.speed, 0, 0}}}}}}}});
    simulation->advance(100);
    bench.expect_near(fmt::format("{}, radius in m", orbit.name), -simulation->particles()[0].position.y / 2,
                      orbit.radius, 1e-3 * orbit.radius);
    simulation->advance(1900);
    const Vec3 velocity = simulation->particles()[0].velocity;
    const double turns = 10 - std::atan2(velocity.y, velocity.x) / kTurn;
    bench.expect_near(fmt::format("{}, period in s", orbit.name), simulation->time() / turns, orbit.period,
                      1e-3 * orbit.period);
  }
}

/// Every species drifts at E × B / B². Their own fields are turned off.
void drift(Bench& bench) {
  const auto simulation = bench.start(scene(R"({
    "world": { "min": [-50, -50, -50], "max": [50, 50, 50], "coulomb_constant": 0, "electric_field": [0, 0.1, 0], "magnetic_field": [0, 0, 1] },
    "crowds": [{ "name": "ion", "mass": 1, "charge": 1, "contact": false, "spawn": { "points": [[0, 0, 0]] } },
               { "name": "light ion", "mass": 1, "charge": 2, "contact": false, "spawn": { "points": [[0, 0, 0]] } },
               { "name": "electron", "mass": 0.2, "charge": -1, "contact": false, "spawn": { "points": [[0, 0, 0]] } }] })",
                                            {{"time_step", kTurn / 1000}}));
  simulation->advance(10'000);
  for (const Particle& particle : simulation->particles()) {
    const std::string name = simulation->scenario().settings().crowd_basics()[particle.crowd].name;
    bench.expect_near(name + ", mean velocity along x", particle.position.x / simulation->time(), 0.1, 0.0005);
    bench.expect_near(name + ", mean velocity along y", particle.position.y / simulation->time(), 0, 0.0005);
  }
}

/// Chenciner and Montgomery (2000).
void figure_eight(Bench& bench) {
  const auto simulation = bench.start(scene(R"({
    "world": { "min": [-2, -2, -2], "max": [2, 2, 2], "gravitational_constant": 1, "softening": 0 },
    "crowds": [{ "mass": 1, "contact": false, "spawn": { "points": [[0.97000436, -0.24308753, 0], [-0.97000436, 0.24308753, 0]], "velocity": [0.466203685, 0.43236573, 0] } },
               { "mass": 1, "contact": false, "spawn": { "points": [[0, 0, 0]], "velocity": [-0.93240737, -0.86473146, 0] } }] })",
                                            {{"time_step", 6.32591398 / 6000}}));
  const std::vector<Particle> start = simulation->particles();
  simulation->advance(6000);
  double miss = 0;
  for (const Particle& particle : simulation->particles()) {
    miss = std::max(miss, glm::distance(particle.position, start[particle.id].position));
  }
  bench.expect_at_most("distance from the start after a period", miss, 1e-4);
  const Energy energy = *simulation->summary().energy;
  bench.expect_near("energy", energy.kinetic + energy.potential, -1.287142, 1e-5);
}

/// With G = M = a = 1, its energy is −3π/64 and half its mass lies within 1.305. A crossing takes
/// M^2.5/(−2E)^1.5 = 6.26.
void plummer(Bench& bench) {
  const auto simulation = bench.start(scene(R"({ "time_step": 0.025, "substeps": 1, "duration": 62.6,
    "world": { "min": [-200, -200, -200], "max": [200, 200, 200], "gravitational_constant": 1, "softening": 0.02, "field_error": 0.001 },
    "crowds": [{ "count": 50000, "mass": 2e-5, "radius": 0.005, "contact": false,
                 "spawn": { "circle": { "center": [0, 0, 0], "radius": 50 }, "formation": "cluster", "core": 1 } }] })"));
  const auto look = [&](const char* when) {
    const Summary summary = simulation->summary();
    std::vector<double> radii;
    std::ranges::transform(simulation->particles(), std::back_inserter(radii), [&](const Particle& star) {
      return glm::distance(star.position, *summary.crowds[0].centroid);
    });
    std::ranges::sort(radii);
    const double energy = summary.energy->kinetic + summary.energy->potential;
    bench.expect_near(fmt::format("energy {}", when), energy, -3 * kTurn / 128, 0.02 * 3 * kTurn / 128);
    bench.expect_near(fmt::format("radius of half the mass {}", when), radii[radii.size() / 2], 1.305,
                      0.05 * 1.305);
    return energy;
  };
  const double first = look("at the start");
  finish(*simulation);
  bench.expect_near("change of the energy, as a share", look("after ten crossings") / first - 1, 0, 0.001);
}

}  // namespace

std::vector<Case> charge_cases() {
  return {{"trap", trap}, {"rutherford", rutherford},     {"cyclotron", cyclotron},
          {"exb", drift}, {"figure-eight", figure_eight}, {"plummer", plummer, false}};
}

}  // namespace throng::verify
