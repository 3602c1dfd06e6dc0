#include "scenario/shipped.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Charges);

/// A step from rest leaves each particle with its acceleration times the step.
void expect_forces_of_a_sum_in_double_precision(uint32_t each, const BackendChoice& backend) {
  const Scenario scenario = open_scenario("bench/charges-16k", {{"crowds.0.count", each + 1},
                                                                {"crowds.1.count", each},
                                                                {"crowds.2.count", each},
                                                                {"world.gravitational_constant", 0.01}});
  const Settings& settings = scenario.settings();
  Simulation run(scenario, backend.make());
  const std::vector<Particle> before = run.particles();
  run.advance(1);
  const std::vector<Particle> after = run.particles();
  std::vector<std::pair<double, double>> errors_and_forces;
  double mean_force = 0;
  for (size_t index = 0; index < before.size(); index += each / 40 + 1) {
    const Crowd& own = settings.crowds[before[index].crowd];
    glm::dvec3 expected(0.0);
    for (const Particle& other : before) {
      const Crowd& theirs = settings.crowds[other.crowd];
      const glm::dvec3 offset = other.position - before[index].position;
      expected += offset *
                  (0.01 * theirs.mass.mean -
                   settings.world.coulomb_constant * own.charge * theirs.charge / own.mass.mean) /
                  std::pow(glm::dot(offset, offset) + std::pow(*settings.world.softening, 2), 1.5);
    }
    errors_and_forces.emplace_back(
        glm::distance(glm::dvec3(after[index].velocity) / settings.time_step, expected), glm::length(expected));
    mean_force += (glm::length(expected) - mean_force) / static_cast<double>(errors_and_forces.size());
  }
  // Where the pulls nearly cancel, their rounding does not.
  for (const auto& [error, force] : errors_and_forces) {
    ASSERT_LT(error, 1e-4 * std::max(force, mean_force)) << "among " << before.size();
  }
}

/// The counts give part of a tile, and odd and even rings of tiles that take one launch or several.
TEST_P(Charges, ForcesEqualASumInDoublePrecision) {
  for (const uint32_t each : {11, 411, 600, 5461, 7000, 7100}) {
    expect_forces_of_a_sum_in_double_precision(each, backend());
  }
}

constexpr const char* kCloud = R"({ "time_step": 0.004,
  "world": { "min": [-60, -60, -60], "max": [60, 60, 60], "coulomb_constant": 1, "softening": 0.3 },
  "crowds": [{ "count": 40, "mass": 3, "charge": 1, "contact": false, "spawn": { "box": [[-2, -2, -2], [2, 2, 2]], "velocity": [0.2, 0, 0] } },
             { "count": 40, "mass": 1, "charge": -1, "contact": false, "spawn": { "box": [[-2, -2, -2], [2, 2, 2]] } }] })";

TEST_P(Charges, EnergyErrorIsOfSecondOrderAndMomentumIsKept) {
  const auto error_at = [](double step) {
    const auto run = start(kCloud, {{"time_step", step}, {"substeps", 1}});
    const double first = run->summary().energy->kinetic + run->summary().energy->potential;
    run->advance(std::lround(0.8 / step));
    const Energy last = *run->summary().energy;
    EXPECT_LT(glm::distance(last.momentum, glm::dvec3(40 * 3 * 0.2, 0, 0)), 1e-4);
    return std::abs(last.kinetic + last.potential - first);
  };
  EXPECT_NEAR(error_at(0.02) / error_at(0.01), 4, 0.5);
}

TEST_P(Charges, ProtonsInSiUnitsTurnTheirEnergyIntoSpeed) {
  const auto run =
      start(R"({ "time_step": 1e-14, "world": { "min": [-1e-6, -1e-6], "max": [1e-6, 1e-6], "softening": 0 },
    "crowds": [{ "mass": 1.6726e-27, "charge": 1.6022e-19, "radius": 1e-15, "contact": false, "spawn": { "points": [[-1e-9, 0], [1e-9, 0]] } }] })");
  constexpr double kCoupling = 8.98755e9 * 1.6022e-19 * 1.6022e-19;
  EXPECT_NEAR(run->summary().energy->potential / (kCoupling / 2e-9), 1, 1e-5);
  run->advance(3000);
  const Particle proton = run->particles()[1];
  EXPECT_GT(proton.position.x, 1e-7);
  EXPECT_NEAR(proton.velocity.x / std::sqrt(kCoupling * (1 / 2e-9 - 0.5 / proton.position.x) / 1.6726e-27), 1,
              1e-3);
}

TEST_P(Charges, ADropHangsStillWhereFieldAndGravityCancel) {
  const auto run =
      start(R"({ "world": { "min": [0, 0], "max": [9, 9], "gravity": [0, -8], "electric_field": [0, 4] },
    "crowds": [{ "mass": 1, "charge": 2, "spawn": { "points": [[4, 4]] } }] })");
  run->advance(500);
  EXPECT_NEAR(run->particles()[0].position.y, 4, 1e-4);
}

TEST_P(Charges, OneAloneNeedsNoSubstepsForAnEncounter) {
  const auto run = start(R"({ "world": { "min": [0, 0], "max": [9, 9], "magnetic_field": [0, 0, 1] },
    "crowds": [{ "mass": 1, "charge": 1, "contact": false, "spawn": { "points": [[4, 4]] } }] })");
  EXPECT_EQ(run->compiled().step_plan.substeps, 1);
  run->apply({{"crowds.0.spawn.points", Json::parse("[[4, 4], [5, 5]]")}});
  EXPECT_GT(run->compiled().step_plan.substeps, 1);
}

TEST_P(Charges, ThoseAtOnePointPartAtBoundedSpeed) {
  for (const int count : {2, 1000}) {
    const auto run = start(
        R"({ "time_step": 0.005, "world": { "min": [-50, -50], "max": [50, 50], "coulomb_constant": 1, "softening": 0.2 },
      "crowds": [{ "mass": 1, "contact": false, "spawn": { "box": [[3, 1], [3, 1]] } }] })",
        {{"crowds.0.count", count}, {"crowds.0.charge", std::sqrt(2.0 / count)}});
    const double energy = run->summary().energy->potential;
    run->advance(400);
    EXPECT_GT(run->summary().energy->kinetic, 0.5 * energy);
    EXPECT_LT(run->summary().energy->kinetic, 1.01 * energy);
  }
}

}  // namespace
}  // namespace throng::test
