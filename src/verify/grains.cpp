#include <fmt/format.h>

#include <numbers>

#include "verify/cases.hpp"

namespace throng::verify {
namespace {

/// The closed form for a spring and dashpot that never pull, at 200 steps to a contact.
void restitution(Bench& bench) {
  for (const auto& [damping, expected] : {std::pair{14.1421, 0.74408}, {28.2843, 0.57174}}) {
    const Json contact = {{"spring", 1e4}, {"damping", damping}};
    const auto simulation = bench.start(scene(R"({
      "time_step": 1.1e-4, "duration": 0.05, "world": { "min": [-2, -2, -2], "max": [2, 2, 2] },
      "crowds": [
        { "name": "a", "mass": 1, "radius": 0.5, "spawn": { "points": [[-0.505, 0, 0]], "velocity": [1, 0, 0] } },
        { "name": "b", "mass": 1, "radius": 0.5, "spawn": { "points": [[0.505, 0, 0]], "velocity": [-1, 0, 0] } }]})",
                                              {{"crowds.a.contact", contact}, {"crowds.b.contact", contact}}));
    finish(*simulation);
    const std::vector<Particle> pair = simulation->particles();
    bench.expect_near(fmt::format("damping {:.4g}", damping), (pair[1].velocity.x - pair[0].velocity.x) / 2,
                      expected, 0.01 * expected);
  }
}

/// Baranau and Tallarek (2014).
void random_close_packing(Bench& bench) {
  constexpr double kSide = 18;
  const auto simulation = bench.start(scene(R"({
    "time_step": 0.05, "duration": 40,
    "world": { "min": [0, 0, 0], "max": [18, 18, 46], "edges": ["periodic", "periodic", "wall"],
               "gravity": [0, 0, -1], "restitution": 0, "drag": 0.1 },
    "crowds": [{ "count": 10000, "radius": 0.5, "mass": 1, "contact": { "spring": 5000, "damping": 25 } }]})"));
  finish(*simulation);
  const std::vector<Particle> spheres = simulation->particles();
  constexpr double kBottom = 3;
  constexpr double kTop = 21;  // the bed is about 25 deep
  double volume = 0;
  double overlap = 0;
  int contacts = 0;
  for (const Particle& sphere : spheres) {
    const auto volume_below = [&](double level) {
      const double cap = std::clamp(level - sphere.position.z + 0.5, 0.0, 1.0);
      return std::numbers::pi * cap * cap * (0.5 - cap / 3);
    };
    volume += volume_below(kTop) - volume_below(kBottom);
    for (uint32_t other = 0; other < sphere.id; ++other) {
      if (const double distance = glm::distance(sphere.position, spheres[other].position); distance < 1) {
        overlap += 1 - distance;
        ++contacts;
      }
    }
  }
  bench.expect_between("packing fraction", volume / (kSide * kSide * (kTop - kBottom)), 0.62, 0.655).expected =
      0.64;
  bench.expect_at_most("mean overlap, share of a diameter", overlap / contacts, 0.005);
}

/// Of a line fitted to the pile's height against the distance from its axis, in degrees.
double slope_of(const std::vector<Particle>& grains) {
  constexpr double kRing = 0.02;  // m
  std::map<int, double> tops;
  for (const Particle& grain : grains) {
    double& top = tops[static_cast<int>(glm::length(glm::dvec2(grain.position)) / kRing)];
    top = std::max(top, grain.position.z);
  }
  std::erase_if(tops, [](const auto& ring) { return ring.second < 0.025; });  // strays on the floor
  glm::dvec2 mean(0.0);
  for (const auto& [ring, top] : tops) {
    mean += glm::dvec2(ring * kRing, top) / static_cast<double>(tops.size());
  }
  glm::dvec2 moments(0.0);
  for (const auto& [ring, top] : tops) {
    moments += (ring * kRing - mean.x) * (glm::dvec2(ring * kRing, top) - mean);
  }
  return std::atan2(-moments.y, moments.x) * 180 / std::numbers::pi;
}

void pile(Bench& bench) {
  for (const double friction : {0.25, 0.5}) {
    const auto simulation = bench.start(scene(R"({
    "time_step": 0.01, "duration": 5,
    "world": { "min": [-0.6, -0.6, 0], "max": [0.6, 0.6, 0.3], "gravity": [0, 0, -9.81], "restitution": 0.1 },
    "crowds": [{ "count": 1200, "radius": { "min": 0.009, "max": 0.011 }, "mass": 0.01,
                 "spawn": { "circle": { "center": [0, 0, 0.24], "radius": 0.04 }, "rate": 300 },
                 "contact": { "spring": 3000, "damping": 3, "shear": 1 } }]})",
                                              {{"crowds.0.contact.friction", friction}}));
    finish(*simulation);
    const double poured = slope_of(simulation->particles());
    simulation->advance(500);
    const double later = slope_of(simulation->particles());
    Finding& slope = bench.expect_between(
        fmt::format("friction {}: slope 5 s after pouring, degrees", friction), later, 15, 45);
    const bool is_rough = friction > 0.25;
    if (is_rough) {
      slope.known_miss = {"without `contact.spin`, grains cannot roll off a steep pile", 45, 75};
    }
    Finding& change = bench.expect_near(fmt::format("friction {}: change of the slope in that time", friction),
                                        later - poured, 0, 1);
    if (is_rough) {
      change.known_miss = {"a pile that is too steep goes on slumping", -8, 0};
    }
  }
}

/// Friction has no moment about the point of contact, so a ball keeps m v r + I ω about it.
void rolling(Bench& bench) {
  const Json ball = scene(R"({ "time_step": 0.01, "duration": 2,
    "world": { "min": [0, -1, 0], "max": [20, 1, 1], "gravity": [0, 0, -9.81], "restitution": 0 },
    "crowds": [{ "radius": 0.1, "mass": 1, "spawn": { "points": [[1, 0, 0.1]] }, "contact": { "friction": 0.5, "spin": true } }]})");
  const auto speed_after = [&](const std::vector<Edit>& edits) {
    const auto simulation = bench.start(scene(ball.dump(), edits));
    finish(*simulation);
    return simulation->particles()[0].velocity.x;
  };
  bench.expect_near("share of its speed with which a sliding ball rolls on",
                    speed_after({{"crowds.0.spawn.velocity", {7, 0, 0}}}) / 7, 5.0 / 7, 0.01 * 5 / 7);
  const double sine = std::sin(0.3);
  const double cosine = std::cos(0.3);
  const Edit slope = {"world.gravity", {9.81 * sine, 0, -9.81 * cosine}};
  const auto expect = [&](const char* name, const std::vector<Edit>& edits, double expected) {
    bench.expect_near(fmt::format("m/s² down a slope of 0.3 rad{}", name), speed_after(edits) / 2, expected,
                      0.01 * expected);
  };
  expect("", {slope}, 5.0 / 7 * 9.81 * sine);
  expect(", against a rolling resistance of 0.1", {slope, {"crowds.0.contact.rolling", 0.1}},
         5.0 / 7 * 9.81 * (sine - 0.1 * cosine));
  expect(", on a mesh",
         {slope,
          {"world.min", {0, -1, -1}},
          {"meshes", Json::parse(R"([{ "radius": 0, "pins": ["all"], "contact": { "friction": 0.5 },
            "sheet": { "corners": [[0, -1, 0], [20, -1, 0], [0, 1, 0]], "columns": 2, "rows": 2 } }])")}},
         5.0 / 7 * 9.81 * sine);
}

/// Two steel balls of 1 cm radius meet at 1 m/s. They touch for 2.868 (m*²/(R E*² v))^(1/5) (Johnson
/// 1985, 11.4).
void hertz(Bench& bench) {
  constexpr double kMass = 0.0327;
  const auto collide = [&](double restitution) {
    const Json steel = {{"young", 2.1e11}, {"poisson", 0.3}, {"restitution", restitution}};
    return bench.start(scene(
        R"({ "time_step": 2e-7, "duration": 1.2e-4, "world": { "min": [-0.05, -0.05, -0.05], "max": [0.05, 0.05, 0.05] },
      "crowds": [
        { "name": "a", "mass": 0.0327, "radius": 0.01, "spawn": { "points": [[-0.010001, 0, 0]], "velocity": [0.5, 0, 0] } },
        { "name": "b", "mass": 0.0327, "radius": 0.01, "spawn": { "points": [[0.010001, 0, 0]], "velocity": [-0.5, 0, 0] } }]})",
        {{"crowds.a.contact", steel}, {"crowds.b.contact", steel}}));
  };
  double touching = 0;
  for (const auto simulation = collide(1); simulation->step() < simulation->last_step();
       simulation->advance(1)) {
    const std::vector<Particle> pair = simulation->particles();
    touching += pair[1].position.x - pair[0].position.x < 0.02 ? 0.2 : 0;
  }
  const double expected = 2.868e6 * std::pow(std::pow(kMass / 2 / (2.1e11 / 2 / 0.91), 2) / 0.005, 0.2);
  bench.expect_near("µs for which two steel balls touch", touching, expected, 0.01 * expected);
  for (const double restitution : {0.9, 0.3}) {
    const auto simulation = collide(restitution);
    finish(*simulation);
    bench.expect_near(fmt::format("restitution {}", restitution), 2 * simulation->particles()[1].velocity.x,
                      restitution, 0.02 * restitution);
  }
}

/// Grains a second through a round hole in a flat floor, in units in which their diameter and gravity are 1.
double discharge(const Bench& bench, double hole, int depth) {
  constexpr double kHalf = 12;
  Json floor;
  for (int ring = 0; hole / 2 + 0.7 * ring < 1.5 * kHalf; ++ring) {
    const double radius = hole / 2 + 0.5 + 0.7 * ring;
    const int count = static_cast<int>(2 * std::numbers::pi * radius / 0.7);
    for (int member = 0; member < count; ++member) {
      const double angle = 2 * std::numbers::pi * member / count;
      if (const glm::dvec2 at = radius * glm::dvec2(std::cos(angle), std::sin(angle));
          std::max(std::abs(at.x), std::abs(at.y)) < kHalf) {
        floor.push_back({at.x, at.y, -0.5});
      }
    }
  }
  const Json contact = {{"spring", 4000}, {"damping", 20}, {"shear", 5}, {"friction", 0.5}, {"spin", true}};
  const auto simulation =
      bench.start(scene(R"({ "time_step": 0.1,
    "world": { "min": [-12, -12, -3], "max": [12, 12, 60], "edges": ["wall", "wall", "open"], "gravity": [0, 0, -1], "restitution": 0 },
    "crowds": [{ "name": "grains", "radius": { "min": 0.475, "max": 0.525 }, "mass": 1 }, { "name": "floor", "radius": 0.5, "mass": 1, "fixed": true }]})",
                        {{"crowds.grains.count", 550 * depth},
                         {"crowds.grains.spawn.box", {{-kHalf, -kHalf, 0}, {kHalf, kHalf, depth}}},
                         {"crowds.floor.spawn.points", floor},
                         {"crowds.grains.contact", contact},
                         {"crowds.floor.contact", contact}}));
  simulation->advance(150);
  const double before = simulation->count();
  simulation->advance(250);
  return (before - simulation->count()) / 25;
}

/// Beverloo, Leniger and van de Velde (1961).
void hopper(Bench& bench) {
  const double wide = discharge(bench, 10, 28);
  bench.expect_near("discharge of a fill twice as deep, as a share", discharge(bench, 10, 56) / wide, 1, 0.05);
  bench.expect_near("exponent of D − 1.4 d, from D = 6 d to 10 d",
                    std::log(wide / discharge(bench, 6, 28)) / std::log(8.6 / 4.6), 2.5, 0.2);
}

/// On a base of fixed grains.
void rolling_pile(Bench& bench) {
  double before = 0;
  for (const double resistance : {0.0, 0.05, 0.1}) {
    const Json contact = {{"spring", 3000},  {"damping", 3}, {"shear", 1},
                          {"friction", 0.5}, {"spin", true}, {"rolling", resistance}};
    const auto simulation = bench.start(scene(R"({ "time_step": 0.01, "duration": 15,
    "world": { "min": [-0.5, -0.5, -0.02], "max": [0.5, 0.5, 0.3], "gravity": [0, 0, -9.81], "restitution": 0.1 },
    "crowds": [{ "count": 3000, "radius": { "min": 0.009, "max": 0.011 }, "mass": 0.01,
                 "spawn": { "circle": { "center": [0, 0, 0.24], "radius": 0.04 }, "rate": 300 } },
               { "count": 2025, "radius": 0.01, "mass": 0.01, "fixed": true,
                 "spawn": { "box": [[-0.5, -0.5, -0.02], [0.5, 0.5, 0.002]], "formation": "grid", "jitter": 0.003 } }]})",
                                              {{"crowds.0.contact", contact}, {"crowds.1.contact", contact}}));
    finish(*simulation);
    const double slope = slope_of(simulation->particles());
    bench.expect_between(fmt::format("rolling resistance {}: slope, degrees", resistance), slope, 20, 35);
    if (resistance > 0) {
      bench.expect_at_least(fmt::format("rolling resistance {}: rise of the slope", resistance), slope - before,
                            0);
    }
    before = slope;
  }
}

}  // namespace

std::vector<Case> grain_cases() {
  return {{"restitution", restitution},
          {"packing", random_close_packing, false},
          {"pile", pile, false},
          {"rolling", rolling},
          {"hertz", hertz},
          {"hopper", hopper, false},
          {"rolling-pile", rolling_pile, false}};
}

}  // namespace throng::verify
