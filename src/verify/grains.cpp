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
      slope.known_miss = {"grains do not spin, so they cannot roll off a steep pile", 45, 75};
    }
    Finding& change = bench.expect_near(fmt::format("friction {}: change of the slope in that time", friction),
                                        later - poured, 0, 1);
    if (is_rough) {
      change.known_miss = {"a pile that is too steep goes on slumping", -8, 0};
    }
  }
}

}  // namespace

std::vector<Case> grain_cases() {
  return {{"restitution", restitution}, {"packing", random_close_packing, false}, {"pile", pile, false}};
}

}  // namespace throng::verify
