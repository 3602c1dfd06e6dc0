#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Barriers);

constexpr const char* kDivided =
    R"({ "world": { "min": [-40, 0], "max": [10, 10], "walls": [[[0, 0], [0, 10]]] } })";

double farthest_x(Simulation& run, int steps) {
  double farthest = -kFar;
  for (int step = 0; step < steps; step += 5) {
    run.advance(5);
    for (const Particle& particle : run.particles()) {
      farthest = std::max(farthest, particle.position.x);
    }
  }
  return farthest;
}

TEST_P(Barriers, TwoThousandPeoplePressOnAThinWallAndNoneCrosses) {
  const auto run = start(kDivided, {{"world.walls", nullptr},
                                    {"world.obstacles", {{{"box", {{0, -1}, {0.05, 11}}}}}},
                                    {"crowds.a",
                                     {{"count", 2000},
                                      {"spawn", {{"box", {{-40, 0}, {0, 10}}}}},
                                      {"walk", {{"urgency", 1}, {"goal", {{"direction", {1, 0}}}}}}}}});
  EXPECT_LT(farthest_x(*run, 1500), 0);
  EXPECT_GT(verify::or_nan(run->summary().crowds[0].peak_force), 2000);
}

TEST_P(Barriers, AFastParticleBouncesOffAWallOfNoThickness) {
  for (const Json& substeps : {Json(), Json(1)}) {
    const auto run =
        start(kDivided,
              {{"substeps", substeps},
               {"crowds.a", {{"radius", 0.05}, {"spawn", {{"points", {{-5.3, 5}}}, {"velocity", {50, 3}}}}}}});
    EXPECT_LT(farthest_x(*run, 20), 0);
    EXPECT_NEAR(run->particles()[0].velocity.x, -25, 1e-3);
    run->restart(run->scenario());
    for (int step = 0; step < 10; ++step) {
      run->advance(1);
      EXPECT_LT(run->particles(0.019F)[0].position.x, 0) << "between two steps";
    }
  }
}

TEST_P(Barriers, NothingLeaksFromASharpCorner) {
  const auto run = start(
      R"json({ "world": { "plan": { "wkt": "POLYGON ((0 0, 9 -0.6, 9 0.6, 0 0))" }, "gravity": [-200, 0], "restitution": 1 }, "crowds": [
    { "count": 200, "radius": 0.02, "mass": 1, "spawn": { "velocity": [-30, 20] } }, { "count": 100, "radius": 0.01, "contact": false, "fluid": { "rest_density": 50 } }] })json");
  run->advance(100);
  for (const Particle& particle : run->particles()) {
    EXPECT_TRUE(particle.position.x < 9 && std::abs(particle.position.y) < particle.position.x * 0.6 / 9);
  }
}

TEST_P(Barriers, NobodyPushesStrikesOrArrivesThroughAWall) {
  const auto after = [](const Json& behaviour, bool walled) {
    Json left = behaviour;
    Json right = behaviour;
    left["spawn"]["points"] = {{-0.15, 5}};
    right["spawn"]["points"] = {{0.15, 5}};
    const auto run =
        start(kDivided, {{"crowds.left", left},
                         {"crowds.right", right},
                         {"zones.far", {{"box", {{0, 0}, {3, 10}}}}},
                         {"world.walls.0", walled ? Json{{0, 0}, {0, 10}} : Json{{9, 0}, {9, 1}}}});
    run->advance(200);
    return run->summary().crowd("left");
  };
  const Json fluid = {{"radius", 0.1},
                      {"fluid", {{"rest_density", 20}, {"smoothing", 4}, {"viscosity", 0}}},
                      {"combat", {{"speed", 0}, {"damage", 100}, {"strike_rate", 50}}}};
  EXPECT_EQ(after(fluid, false).dead, 1);
  EXPECT_EQ(after(fluid, true).dead, 0);
  const Json walker = {{"walk", {{"goal", "far"}}}};
  EXPECT_EQ(after(walker, false).exited, 1);
  EXPECT_EQ(after(walker, true).exited, 0);
  // A wall alone eases a body out to its radius, and gives it no speed.
  EXPECT_NEAR(after(Json::object(), true).centroid.value_or(glm::dvec3(0.0)).x, -0.2, 1e-3);
  EXPECT_LT(after(Json::object(), false).centroid.value_or(glm::dvec3(0.0)).x, -1);
}

TEST(Places, ThatCanDoNothingAreWarnedOf) {
  const auto warnings = [](const std::vector<Edit>& edits) {
    const char* hall =
        R"({ "world": { "min": [0, 0], "max": [10, 10], "walls": [[[5, 0], [5, 4]], [[5, 4.5], [5, 10]]] } })";
    return Simulation(Scenario(scene(hall, edits)), make_cpu_backend(1)).summary().warnings;
  };
  using testing::ElementsAre;
  EXPECT_THAT(warnings({{"doors.gap", {{"line", {{5, 4}, {5, 4.5}}}}},
                        {"doors.wide", {{"line", {{5, 3.9}, {5, 4.6}}}}},
                        {"zones.rim", {{"box", {{9, 0}, {12, 3}}}}}}),
              ElementsAre());
  EXPECT_THAT(warnings({{"doors.a", {{"line", {{5, 3.5}, {5, 5}}}}}}),
              ElementsAre(HasSubstr("doors.a: is 1.5 m wide, but lies across a gap of about 0.5 m")));
  EXPECT_THAT(warnings({{"world.walls.1.points.0", {5, 5.2}}, {"doors.a", {{"line", {{5, 4}, {5, 5.6}}}}}}),
              ElementsAre(HasSubstr("is 1.6 m wide, but lies across a gap of about 1.2 m")));
  EXPECT_THAT(
      warnings({{"zones.a", {{"box", {{-30, 0}, {-20, 10}}}}}, {"measures.b", {{"line", {{0, 11}, {5, 12}}}}}}),
      ElementsAre(HasSubstr("zones.a: lies outside"), HasSubstr("measures.b: lies outside")));
}

}  // namespace
}  // namespace throng::test
