// Plain liquids, whose forces use the neighbours that the density pass has noted.
#include "dice.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Liquids);

/// Two liquids of different masses stir each other. In places they are too dense for their notes. With an odd
/// seed all are of one liquid, whose forces read the briefs, and two lie at one point. Half of those have a box
/// in them.
Json stirred_liquids(uint32_t seed) {
  Dice dice(seed);
  Json document = Json::parse(R"({ "substeps": 1, "time_step": 0.0001,
    "world": { "min": [0, 0, 0], "max": [1, 1, 1], "max_speed": 1000 } })");
  const auto point = [&](double low, double high) {
    return Json{dice.between(low, high), dice.between(low, high), dice.between(low, high)};
  };
  for (int crowd = 0; crowd < 2; ++crowd) {
    Json spawn = {{"velocity", point(-1, 1)}};
    for (int drop = 0; drop < 400; ++drop) {
      spawn["points"].push_back(drop < 40 ? point(0.45, 0.6) : point(0.02, 0.98));
    }
    document["crowds"].push_back(
        {{"radius", 0.01},
         {"mass", crowd == 0 ? Json(1) : Json{{"min", 1}, {"max", 3}}},
         {"contact", false},
         {"fluid",
          {{"rest_density", 700}, {"stiffness", dice.between(5, 20)}, {"viscosity", dice.between(0, 0.1)}}},
         {"spawn", spawn}});
  }
  if (seed % 2 == 1) {
    Json& points = document["crowds"][0]["spawn"]["points"];
    const Json& others = document["crowds"][1]["spawn"]["points"];
    points.insert(points.end(), others.begin(), others.end());
    points.back() = points[100];
    document["crowds"].erase(1);
  }
  if (seed % 4 == 3) {
    document["meshes"] =
        Json::parse(R"([{ "size": [0.2, 0.2, 0.2], "position": [0.2, 0.2, 0.2], "rigid": true }])");
  }
  return document;
}

/// With a measuring line, the general pass runs, which searches the grid.
TEST_P(Liquids, FeelTheSameForcesAsByASearch) {
  for (uint32_t seed = 0; seed < seeds_to_try(); ++seed) {
    const Scenario scenario(stirred_liquids(seed));
    Simulation noting(scenario, backend().make());
    Simulation searching(scenario.edited({{"measures.a", Json::parse(R"({ "line": [[0, 0], [1, 1]] })")}}),
                         backend().make());
    ASSERT_GT(Simulation::bytes_needed(*noting.scene()), Simulation::bytes_needed(*searching.scene()));
    const std::vector<Particle> before = noting.particles();
    noting.advance(3);
    searching.advance(3);
    const std::vector<Particle> noted = noting.particles();
    const std::vector<Particle> searched = searching.particles();
    ASSERT_EQ(noted.size(), 800);
    double gains = 0;
    for (size_t index = 0; index < noted.size(); ++index) {
      const double gain = glm::distance(searched[index].velocity, before[index].velocity);
      ASSERT_LT(glm::distance(noted[index].velocity, searched[index].velocity), 1e-6 + 1e-4 * gain) << seed;
      gains += gain;
    }
    EXPECT_GT(gains / 800, 0.005);
  }
}

}  // namespace
}  // namespace throng::test
