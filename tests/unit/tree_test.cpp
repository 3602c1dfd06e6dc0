// The tree code, against sums over all pairs that are made here in double precision.
#include <chrono>

#include "dice.hpp"
#include "scenario/shipped.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Trees);

/// Just enough for the back end to take the tree.
uint32_t many(const std::string& backend) { return backend == "cuda" ? 51'000 : 8'200; }

Json resting(uint32_t count, double mass, double charge, const Json& centre, double radius) {
  return {{"count", count},   {"mass", mass},
          {"charge", charge}, {"radius", 1e-4},
          {"contact", false}, {"spawn", {{"circle", {{"center", centre}, {"radius", radius}}}}}};
}

Json space(int dims, const Json& crowds, const std::vector<Edit>& edits) {
  const Json document = {{"time_step", 1e-7},
                         {"substeps", 1},
                         {"crowds", crowds},
                         {"world",
                          {{"min", std::vector(dims, -100)},
                           {"max", std::vector(dims, 100)},
                           {"coulomb_constant", 1},
                           {"softening", 1e-4}}}};
  return scene(document.dump(), edits);
}

/// The root-mean-square relative error of the first step's accelerations, on about `samples` particles.
double error_of(Simulation& run, size_t samples = 500) {
  const Settings& settings = run.scenario().settings();
  const std::vector<Particle> before = run.particles();
  run.advance(1);
  const std::vector<Particle> after = run.particles();
  std::vector<glm::dvec2> strengths;  // mass and charge
  std::ranges::transform(settings.crowds, std::back_inserter(strengths),
                         [](const Crowd& crowd) { return glm::dvec2(crowd.mass.mean, crowd.charge); });
  double squares = 0;
  int count = 0;
  const size_t stride = before.size() / samples + 1;
#pragma omp parallel for reduction(+ : squares, count)
  for (size_t index = 0; index < before.size(); index += stride) {
    const glm::dvec2 own = strengths[before[index].crowd];
    const glm::dvec3 velocity = before[index].velocity;
    glm::dvec3 expected(0.0);
    for (const Particle& other : before) {
      const glm::dvec2 theirs = strengths[other.crowd];
      const glm::dvec3 offset = other.position - before[index].position +
                                settings.time_step / 2 * (glm::dvec3(other.velocity) - velocity);
      const double squared = glm::dot(offset, offset) + *settings.world.softening * *settings.world.softening;
      expected += offset * (settings.world.gravitational_constant * theirs.x - own.y * theirs.y / own.x) /
                  (squared * std::sqrt(squared));
    }
    if (expected != glm::dvec3(0.0)) {
      squares += std::pow(
          glm::distance((glm::dvec3(after[index].velocity) - velocity) / settings.time_step, expected) /
              glm::length(expected),
          2);
      ++count;
    }
  }
  return std::sqrt(squares / count);
}

TEST_P(Trees, KeepToTheirErrorOnClumpsAndMixedChargesWhereverTheyLie) {
  for (uint32_t seed = 0; seed < 8; ++seed) {
    Dice dice(seed);
    const int dims = seed % 4 == 3 ? 2 : 3;
    const bool is_charged = seed % 2 == 1;
    Json crowds;
    for (int clump = 0; clump < 4; ++clump) {
      std::vector<double> centre(dims);
      std::ranges::generate(centre, [&] { return dice.between(-20, 20); });
      const double radius = dice.spread(1, 30);
      for (const double sign : {1, -1}) {
        crowds.push_back(
            resting(many(GetParam()) / 8, dice.spread(0.1, 10), is_charged ? sign : 0, centre, radius));
      }
    }
    const double allowed = dice.spread(2e-4, 1e-2);
    const auto run = start(space(dims, crowds,
                                 {{"seed", seed + 1},
                                  {"world.field_error", allowed},
                                  {"world.gravitational_constant", is_charged ? 0 : 1}})
                               .dump());
    EXPECT_LT(error_of(*run), allowed) << seed;
    EXPECT_THAT(run->summary(Effort::quick).field_error, testing::Optional(testing::Lt(allowed))) << seed;
  }
}

TEST_P(Trees, KeepToTheirErrorInTheBenchmark) {
  const uint32_t count = GetParam() == "cuda" ? 1'000'000 : 10'000;
  Simulation run(
      open_scenario("bench/tree-1m",
                    {{"crowds.0.count", count}, {"crowds.0.mass", 1.0 / count}, {"time_step", 0.02}}),
      backend().make());
  run.advance(20);
  const double error = error_of(run, 1000);
  RecordProperty("error", std::to_string(error));
  EXPECT_LT(error, 0.001);
}

TEST_P(Trees, GiveTheEnergyOfAllPairs) {
  for (const double charge : {0.0, 1.0}) {
    const Json crowds = {resting(many(GetParam()) / 4 * 3, 1, charge, {1, 2, 3}, 10),
                         resting(many(GetParam()) / 4, 2, -2 * charge, {4, 2, 3}, 5)};
    const auto energy_with = [&](double error) {
      return start(
                 space(3, crowds, {{"world.field_error", error}, {"world.gravitational_constant", 1 - charge}})
                     .dump())
          ->summary()
          .energy->potential;
    };
    EXPECT_NEAR(energy_with(0.001) / energy_with(0), 1, 0.001);
  }
}

TEST_P(Trees, RepeatAcrossSavesEditsAndLooks) {
  const std::vector<Edit> edits = {
      {"crowds.0.count", many(GetParam())},
      {"crowds.0.mass", 1e-4},
      {"world.field_error", 0.01},
      {"events", Json::parse(R"([{ "at": 0.05, "set": "world.field_error", "to": 0.003 }])")}};
  Simulation whole(open_scenario("bench/tree-1m", edits), backend().make());
  whole.advance(8);
  Simulation first(open_scenario("bench/tree-1m", edits), backend().make());
  first.advance(3);
  ASSERT_TRUE(first.summary().field_error);
  first.snapshot().save(scratch("tree.snapshot"));
  Simulation second(Snapshot::load(scratch("tree.snapshot")), backend().make());
  for (Simulation* run : {&first, &second}) {
    run->advance(5);
    EXPECT_EQ(run->hash(), whole.hash());
  }
  first.restart(open_scenario("bench/tree-1m", edits));
  first.advance(8);
  EXPECT_EQ(first.hash(), whole.hash());
}

/// Over all pairs of the 200,000, the CPU would take a minute.
TEST_P(Trees, FewChargesAmongNeutralsCostOnlyTheirOwnPairs) {
  const Json crowds = {resting(100'000, 1, 0, {0, 0, 0}, 50), resting(300, 1, 1, {0, 0, 0}, 50),
                       resting(100'000, 1, 0, {0, 0, 0}, 50)};
  const auto run = start(space(3, crowds, {{"crowds.1.name", "ions"}}).dump());
  const std::vector<glm::dvec3> places = {{60, 0, 0}, {60, 0.01, 0}};
  run->add("ions", places, std::vector(2, glm::dvec3(0.0)));
  const auto begun = std::chrono::steady_clock::now();
  run->advance(1);
  EXPECT_LT(std::chrono::steady_clock::now() - begun, std::chrono::seconds(5));
  const std::vector<Particle> all = run->particles();
  EXPECT_NEAR(all.back().velocity.y / 1e-7, 1e4, 10);
  EXPECT_EQ(all.front().velocity, Vec3(0.0F));
}

TEST_P(Trees, ADiscOrbitsAboutItsAxisAtKuzminsSpeed) {
  const glm::dvec3 axis = glm::normalize(glm::dvec3(1, -2, 0.5));
  const auto run = start(
      R"({ "world": { "min": [-50, -50, -50], "max": [50, 50, 50], "gravitational_constant": 2, "softening": 0 },
    "crowds": [{ "count": 4000, "mass": 0.001, "radius": 0.01, "contact": false,
                 "spawn": { "circle": { "center": [3, 4, 5], "radius": 30 }, "formation": "disc", "core": 2, "axis": [1, -2, 0.5], "velocity": [7, 0, 0] } }] })");
  double ratio = 0;
  for (const Particle& star : run->particles()) {
    const glm::dvec3 offset = star.position - glm::dvec3(3, 4, 5);
    const glm::dvec3 ahead = glm::cross(axis, offset);
    ASSERT_LT(std::abs(glm::dot(offset, axis)), 0.6);
    ratio += glm::dot(glm::dvec3(star.velocity) - glm::dvec3(7, 0, 0), ahead) / glm::dot(ahead, ahead) /
             std::sqrt(8 / std::pow(glm::dot(ahead, ahead) + 4, 1.5)) / 4000;
  }
  EXPECT_NEAR(ratio, 1, 0.01);
  EXPECT_THAT(refusal([&] { run->apply({{"crowds.0.spawn.circle", nullptr}}); }),
              HasSubstr("needs a `circle`"));
}

}  // namespace
}  // namespace throng::test
