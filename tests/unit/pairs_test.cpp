#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Pairs);

/// Each crowd is one ball of 1 kg and radius 0.5 m, at rest far from the others.
Json balls(const std::vector<double>& springs) {
  Json document =
      scene(R"({ "time_step": 1e-4, "substeps": 1, "world": { "min": [0, 0], "max": [9000, 10] } })");
  for (size_t index = 0; index < springs.size(); ++index) {
    document["crowds"].push_back({{"name", fmt::format("c{}", index)},
                                  {"radius", 0.5},
                                  {"mass", 1},
                                  {"contact", {{"spring", springs[index]}, {"damping", 0}, {"shear", 0}}},
                                  {"spawn", {{"points", {{2 * index + 2, 2}}}}}});
  }
  return document;
}

TEST_P(Pairs, AnyTwoCrowdsMeetWithTheirMeanOrTheirOwnValueAlsoAfterAnEdit) {
  const std::vector<double> springs = {100, 300, 100, 300, 100, 700};
  for (size_t a = 0; a < springs.size(); ++a) {
    for (size_t b = a + 1; b < springs.size(); ++b) {
      Json document = balls(springs);
      document["pairs"] = Json::parse(R"([{ "between": ["c2", "c1"], "spring": 50 }])");
      document["crowds"][a]["spawn"]["points"] = {{100, 7}};
      document["crowds"][b]["spawn"]["points"] = {{100.75, 7}};
      const auto run = start(document.dump());
      const auto spring_felt = [&] {
        const float before = run->particles()[b].velocity.x;
        run->advance(1);
        EXPECT_EQ(run->particles()[a].velocity.x, -run->particles()[b].velocity.x);
        return (run->particles()[b].velocity.x - before) / 1e-4 / 0.25;
      };
      const bool is_given = a == 1 && b == 2;
      EXPECT_NEAR(spring_felt(), is_given ? 50 : 2 / (1 / springs[a] + 1 / springs[b]), 0.5) << a << b;
      run->apply({{"pairs.0.spring", 80}});
      EXPECT_NEAR(spring_felt(), is_given ? 80 : 2 / (1 / springs[a] + 1 / springs[b]), 0.5) << a << b;
      run->apply({{fmt::format("crowds.c{}.contact.spring", a), 700}});
      EXPECT_NEAR(spring_felt(), is_given ? 80 : 2 / (1 / 700.0 + 1 / springs[b]), 0.5) << a << b;
    }
  }
}

TEST(AlikeCrowds, NeedMemoryInProportionToTheirNumber) {
  const auto scene = compile_scene(Scenario(balls(std::vector(4000, 100.0)), "test.json"));
  EXPECT_LT(Simulation::bytes_needed(*scene), 4000 * 1000);
}

}  // namespace
}  // namespace throng::test
