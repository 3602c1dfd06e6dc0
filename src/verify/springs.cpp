#include <fmt/format.h>

#include "verify/cases.hpp"

namespace throng::verify {
namespace {

/// 100 springs of 1 cm, and 1 g at each vertex.
Json chain(double stiffness, const std::vector<Edit>& edits) {
  Json document = scene(
      R"({ "duration": 12, "world": { "min": [-2, -2, -2], "max": [2, 2, 2], "gravity": [0, 0, -9.81], "drag": 2 },
    "strands": [{ "from": [0, 0, 1], "to": [0, 0, 0], "length": 1, "segments": 100, "point_mass": 0.001, "damping": 0.01, "pins": ["first"] }] })",
      edits);
  document["strands"][0]["stiffness"] = stiffness;
  return document;
}

double drop_of(Simulation& simulation) {
  finish(simulation);
  return 1 - std::ranges::min(simulation.vertices(), {}, [](const Particle& vertex) {
               return vertex.position.z;
             }).position.z;
}

void catenary(Bench& bench) {
  for (const auto& [stiffness, sag] : {std::pair{1e5, 0.26578}, {1e4, 0.26870}, {1e3, 0.29522}}) {
    const auto simulation =
        bench.start(chain(stiffness, {{"strands.0.to", {0.8, 0, 1}}, {"strands.0.pins.1", "last"}}));
    bench.expect_near(fmt::format("sag in m at {:g} N/m", stiffness), drop_of(*simulation), sag, 0.005 * sag);
  }
}

void stretch(Bench& bench) {
  bench.expect_near("mm longer", 1000 * (drop_of(*bench.start(chain(1e3, {}))) - 1), 49.54, 0.005 * 49.54);
}

/// The first mode of a hanging chain has the shape J₀(2.40483 √(s/L)), with s from the lower end.
void hanging_chain(Bench& bench) {
  constexpr double kSwing = 0.01;  // m
  const auto point = [](int vertex) {
    return Json{kSwing * std::cyl_bessel_j(0, 2.40483 * std::sqrt(1 - vertex / 100.0)), 0, 1 - vertex / 100.0};
  };
  Json via;
  for (int vertex = 1; vertex < 100; ++vertex) {
    via.push_back(point(vertex));
  }
  const auto simulation = bench.start(chain(
      1e5,
      {{"world.drag", 0}, {"strands.0.via", via}, {"strands.0.to", point(100)}, {"strands.0.damping", 1}}));
  std::vector<double> crossings;
  for (double before = 1; crossings.size() < 7 && simulation->time() < 12;) {
    simulation->advance(1);
    double now = 0;
    std::ranges::for_each(simulation->vertices(), [&](const Particle& vertex) { now += vertex.position.x; });
    if (now * before < 0) {
      crossings.push_back(simulation->time() - 0.02 * now / (now - before));
    }
    before = now;
  }
  bench.expect_near("period in s",
                    crossings.size() == 7 ? (crossings.back() - crossings.front()) / 3 : std::nan(""), 1.6730,
                    0.01 * 1.6730);
}

/// A damped oscillator with m = 1, k = 100 and c = 2.
void home_spring(Bench& bench) {
  const auto simulation =
      bench.start(scene(R"({ "time_step": 0.001, "world": { "min": [-2, -2, -2], "max": [2, 2, 2] },
    "meshes": [{ "sheet": { "corners": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "columns": 5, "rows": 5 }, "shift": [0, 0, 0.1],
                 "point_mass": 1, "stiffness": 500, "damping": 1, "home_stiffness": 100, "home_damping": 2 }] })"));
  for (const auto& [step, offset] : {std::pair{250U, -0.057042}, {500U, 0.009855}, {1000U, -0.033685}}) {
    simulation->advance(step - simulation->step());
    bench.expect_near(fmt::format("offset in m at {:g} s", simulation->time()),
                      simulation->vertices()[12].position.z, offset, 1e-3);
  }
}

/// A chain of length L over a peg without friction gains on the longer side as x₀ cosh(t √(2g/L)).
void pulley(Bench& bench) {
  const auto simulation = bench.start(chain(1e4, {{"duration", 0.4},
                                                  {"world.drag", 0},
                                                  {"strands.0.damping", 1},
                                                  {"strands.0.from", {0, 0, 0.55}},
                                                  {"strands.0.via", Json::array({Json{0, 0, 1}})},
                                                  {"strands.0.to", {0, 0, 0.45}},
                                                  {"strands.0.pins.0", {{"vertex", 45}, {"slide", true}}}}));
  const double expected = 0.05 * std::cosh(0.4 * std::sqrt(2 * 9.81 / 1.01));
  bench.expect_near("m beyond half its length", drop_of(*simulation) - 0.5, expected, 0.05 * expected);
}

/// A beam of length L that weighs w a metre sinks by wL⁴/8EI at its tip, and a strip by the same with D for EI
/// and its weight for each m². Two pinned vertices clamp it half-way between them, and the last one's mass
/// reaches half a spring beyond it.
void cantilever(Bench& bench) {
  const auto expect = [&](const char* name, const char* key, const char* body, double weight) {
    const auto simulation = bench.start(scene(
        R"({ "duration": 3, "world": { "min": [-2, -2, -2], "max": [2, 2, 2], "gravity": [0, 0, -9.81], "drag": 12 } })",
        {{key, Json::array({Json::parse(body)})}}));
    // At x from the clamp, with L = 1 and EI = D = 10.
    const double x = 0.975;
    const double expected = weight * x * x * (6 - 4 * x + x * x) / 24 / 10;
    finish(*simulation);
    double tip = 0;
    double count = 0;
    for (const Particle& vertex : simulation->vertices()) {
      tip -= vertex.position.x > 0.95 ? vertex.position.z : 0;
      count += vertex.position.x > 0.95 ? 1 : 0;
    }
    bench.expect_near(fmt::format("mm by which the tip of a {} sinks", name), 1000 * tip / count,
                      1000 * expected, 50 * expected);
  };
  expect("strand", "strands",
         R"({ "from": [-0.025, 0, 0], "to": [0.975, 0, 0], "segments": 20, "point_mass": 0.01, "stiffness": 1e5,
    "damping": 0.1, "bending": 10, "pins": [0, 1] })",
         0.01 * 9.81 / 0.05);
  // Five rows of vertices carry the weight of a strip that is four springs wide.
  expect(
      "strip", "meshes",
      R"({ "sheet": { "corners": [[-0.025, 0, 0], [0.975, 0, 0], [-0.025, 0.2, 0]], "columns": 21, "rows": 5 },
    "point_mass": 0.0004, "stiffness": 1e4, "damping": 0.001, "bending": 10, "pins": [{ "box": [[-0.1, -1, -1], [0.03, 1, 1]] }] })",
      5 * 0.0004 * 9.81 / 0.05 / 0.2);
}

}  // namespace

std::vector<Case> spring_cases() {
  return {{"catenary", catenary},       {"stretch", stretch}, {"hanging-chain", hanging_chain},
          {"home-spring", home_spring}, {"pulley", pulley},   {"cantilever", cantilever}};
}

}  // namespace throng::verify
