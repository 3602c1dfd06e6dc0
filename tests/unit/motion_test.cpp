#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Mechanics);

constexpr const char* kOne =
    R"({ "time_step": 0.1, "substeps": 1, "world": { "min": [0, 0, 0], "max": [10, 10, 10] },
  "crowds": [{ "name": "a", "radius": 0.5, "spawn": { "points": [[5, 5, 5]] } }] })";

TEST_P(Mechanics, VelocityIsUpdatedBeforePosition) {
  const auto run = start(kOne, {{"world.gravity", {0, 0, -2}}});
  run->advance(10);
  EXPECT_NEAR(run->particles()[0].velocity.z, -2, 1e-5);
  EXPECT_NEAR(run->particles()[0].position.z, 5 - 2 * 0.01 * 55, 1e-5);
}

TEST_P(Mechanics, DragDecaysVelocityAndLimitsAFall) {
  const auto run =
      start(kOne, {{"world.drag", 2}, {"world.gravity", {0, 0, -1}}, {"crowds.a.spawn.velocity", {1, 0, 0}}});
  run->advance(10);
  EXPECT_NEAR(run->particles()[0].velocity.x, std::exp(-2), 1e-5);
  run->advance(60);
  EXPECT_NEAR(run->particles()[0].velocity.z, -0.5, 1e-4);
}

TEST_P(Mechanics, EdgesHoldWrapOrLetOut) {
  const auto after_crossing = [](const char* edges) {
    auto run = start(
        kOne, {{"world.edges", edges}, {"world.restitution", 0.25}, {"crowds.a.spawn.velocity", {8, 0, 0}}});
    run->advance(edges == std::string("wall") ? 6 : 7);
    return run;
  };
  // It meets the wall 0.3 m before the end of its move, and comes back a quarter of that.
  EXPECT_NEAR(after_crossing("wall")->particles()[0].position.x, 9.5 - 0.25 * 0.3, 1e-6);
  EXPECT_NEAR(after_crossing("wall")->particles()[0].velocity.x, -2, 1e-6);
  EXPECT_NEAR(after_crossing("periodic")->particles()[0].position.x, 0.6, 1e-5);
  const Summary left = after_crossing("open")->summary();
  EXPECT_EQ(left.status, Status::emptied);
  EXPECT_EQ(left.crowds[0].exited, 1);
  EXPECT_NEAR(verify::or_nan(left.egress_time), 0.7, 1e-9);
}

TEST_P(Mechanics, TurningGravityOffBrakesNothingInFlight) {
  const auto run = start(kOne, {{"world.gravity", {0, 0, -9}}, {"crowds.a.contact", false}});
  run->advance(5);
  run->apply({{"world.gravity", nullptr}});
  run->advance(1);
  EXPECT_NEAR(run->particles()[0].velocity.z, -4.5, 1e-5);
}

constexpr const char* kTwo =
    R"({ "time_step": 0.001, "substeps": 1, "world": { "min": [-5, -5], "max": [5, 5] }, "crowds": [
  { "name": "a", "radius": 0.5, "mass": 2, "spawn": { "points": [[0, 0]], "velocity": [1, 3] },
    "contact": { "spring": 1000, "damping": 10, "shear": 4, "attraction": 20 } },
  { "name": "b", "radius": 0.3, "mass": 5, "spawn": { "points": [[0.7, 0]] },
    "contact": { "spring": 3000, "damping": 30, "shear": 12, "attraction": 60 } }] })";

Vec2 force_on_b(Simulation& run) {
  run.advance(1);
  return Vec2(run.particles()[1].velocity) * 5.0F / 0.001F;
}

TEST_P(Mechanics, CrowdsMeetWithHarmonicMeans) {
  const auto run = start(kTwo);
  const Vec2 force = force_on_b(*run);
  EXPECT_NEAR(force.x, 1500 * 0.1 + 15 * 1 - 30 * 0.7, 0.01);
  EXPECT_NEAR(force.y, 6 * 3, 0.01);
  EXPECT_NEAR(2 * run->particles()[0].velocity.x + 5 * run->particles()[1].velocity.x, 2, 1e-5);
}

TEST_P(Mechanics, ThePairTableOverridesTheMeans) {
  const Json pair = {{"between", {"b", "a"}}, {"spring", 100}, {"attraction", 0}, {"friction", 0.2}};
  const Vec2 force = force_on_b(*start(kTwo, {{"pairs", Json::array({pair})}}));
  EXPECT_NEAR(force.x, 100 * 0.1 + 15, 0.01);
  EXPECT_NEAR(force.y, 0.2 * 25, 0.01);
}

TEST_P(Mechanics, ContactCanBeOffAndParticlesFixed) {
  EXPECT_EQ(force_on_b(*start(kTwo, {{"crowds.a.contact", false}})), Vec2(0.0F));
  const auto run = start(kTwo, {{"crowds.a.fixed", true}});
  EXPECT_GT(force_on_b(*run).x, 100);
  EXPECT_EQ(run->particles()[0].position, glm::dvec3(0.0));
}

TEST_P(Mechanics, FrictionStopsASlideWhereCoulombSays) {
  const auto run = start(kOne, {{"time_step", 0.001},
                                {"world.gravity", {0, 0, -10}},
                                {"crowds.a.contact.friction", 0.5},
                                {"crowds.a.spawn", {{"points", {{1, 5, 0.5}}}, {"velocity", {4, 0, 0}}}}});
  run->advance(2000);
  EXPECT_NEAR(run->particles()[0].position.x, 1 + 16 / (2 * 0.5 * 10), 0.02);
}

TEST_P(Mechanics, AMassRatioOfAThousandGainsNoEnergy) {
  const auto run = start(R"({ "world": { "min": [0, 0], "max": [8, 8], "restitution": 1 }, "crowds": [
    { "count": 20, "mass": 1000, "spawn": { "velocity": [2, 1] }, "contact": { "damping": 0 } },
    { "count": 100, "mass": 1, "contact": { "damping": 0 } }] })");
  run->advance(500);
  double energy = 0;
  for (const Particle& particle : run->particles()) {
    energy += (particle.crowd == 0 ? 500 : 0.5) * length_squared(particle.velocity);
  }
  EXPECT_LT(energy, 1.02 * 20 * 500 * 5);
  EXPECT_GT(energy, 0.5 * 20 * 500 * 5);
}

TEST_P(Mechanics, ParticlesAtOnePointPartAtBoundedSpeed) {
  const std::vector<Json> behaviours = {
      Json::object(), {{"fluid", true}, {"contact", false}}, {{"combat", true}}, {{"walk", true}}};
  for (const Json& behaviour : behaviours) {
    for (const int count : {2, 1000}) {
      Json crowd = behaviour;
      crowd["spawn"]["points"] = Json(count, Json{3, 3});
      const auto run =
          start(R"({ "world": { "min": [-100, -100], "max": [100, 100] } })", {{"crowds.a", crowd}});
      float fastest = 0;
      for (int look = 0; look < 30; ++look) {
        run->advance(5);
        for (const Particle& particle : run->particles()) {
          ASSERT_TRUE(has_finite_state(particle));
          fastest = std::max(fastest, glm::length(particle.velocity));
        }
      }
      EXPECT_LT(fastest, 21) << behaviour;
      const std::vector<Particle> all = run->particles();
      for (size_t other = 1; other < all.size(); ++other) {
        EXPECT_GT(glm::distance(all[0].position, all[other].position), 0.1) << behaviour << count;
      }
    }
  }
}

TEST_P(Mechanics, APressingCrowdSpreadsToItsRestDensity) {
  const auto run = start(
      R"({ "duration": 60, "world": { "min": [-40, -40], "max": [40, 40], "drag": 3 }, "crowds": [{ "count": 1000,
    "spawn": { "circle": { "center": [0, 0], "radius": 9 } }, "fluid": { "rest_density": 1.5, "stiffness": 40 } }] })");
  finish(*run);
  const auto inner = std::ranges::count_if(
      run->particles(), [](const Particle& particle) { return glm::length(particle.position) < 10; });
  EXPECT_NEAR(static_cast<double>(inner) / (100 * M_PI), 1.5, 0.15);
}

TEST_P(Mechanics, BlowsLandSimultaneouslyAndTheDeadStay) {
  const Json combat = {{"strike_rate", 1000}, {"damage", 100}};
  const auto run = start(kTwo, {{"crowds.a.combat", combat}, {"crowds.b.combat", combat}});
  run->advance(1);
  const uint64_t hash = run->hash();
  run->apply({{"world.gravity", {0, -10}}, {"crowds.a.combat", false}, {"crowds.b.combat", false}});
  run->advance(300);
  const Summary summary = run->summary();
  EXPECT_EQ(summary.crowds[0].dead + summary.crowds[1].dead, 2);
  EXPECT_FALSE(summary.crowds[0].centroid);
  EXPECT_EQ(run->count(), 2);
  EXPECT_EQ(run->hash(), hash);
}

TEST_P(Mechanics, MirroredArmiesEachWinAboutHalfInBothFileOrders) {
  for (const bool west_first : {true, false}) {
    Json document = scene(R"({ "duration": 25, "world": { "min": [-20, -10], "max": [20, 10] } })");
    for (const int side : {west_first ? -1 : 1, west_first ? 1 : -1}) {
      document["crowds"].push_back({{"name", side < 0 ? "west" : "east"},
                                    {"count", 30},
                                    {"combat", {{"morale", 1000}, {"damage", 50}}},
                                    {"spawn", {{"circle", {{"center", {4 * side, 0}}, {"radius", 2.5}}}}}});
    }
    const double west =
        verify::Bench(backend(), "", {}, {}).mean_of_summaries(100, document, [](const Summary& summary) {
          return std::vector{0.5 +
                             0.5 * glm::sign(1.0 * summary.crowd("west").alive - summary.crowd("east").alive)};
        })[0];
    EXPECT_NEAR(west, 0.5, 0.15);  // three standard errors
  }
}

}  // namespace
}  // namespace throng::test
