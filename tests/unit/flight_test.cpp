#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Flight);

/// A ball whose surface is 1 m above the floor.
constexpr const char* kDrop =
    R"({ "world": { "min": [0, 0], "max": [2, 20], "restitution": 1, "coulomb_constant": 0 },
  "crowds": [{ "name": "ball", "radius": 0.05, "mass": 1, "contact": false, "spawn": { "points": [[1, 1.05]] } }] })";

/// The height of the surface at its highest, within the next second.
double next_peak(Simulation& run) {
  double peak = 0;
  for (int step = 0; step < 50; ++step) {
    run.advance(1);
    peak = std::max(peak, run.particles()[0].position.y - 0.05);
  }
  return peak;
}

TEST_P(Flight, ABounceReachesTheHeightThatTheRestitutionGives) {
  const std::vector<std::vector<Edit>> pulls = {
      {{"world.gravity", {0, -10}}}, {{"world.electric_field", {0, -10}}, {"crowds.ball.charge", 1}}};
  for (std::vector<Edit> edits : pulls) {
    for (const bool on_a_wall : {false, true}) {
      SCOPED_TRACE(edits[0].path + (on_a_wall ? " on a wall" : " on the edge"));
      if (on_a_wall) {
        edits.insert(edits.end(), {{"world.min", {0, -1}}, {"world.walls", {{{0, 0}, {2, 0}}}}});
      }
      const auto run = start(kDrop, edits);
      run->advance(3000);
      EXPECT_NEAR(next_peak(*run), 1, 0.005) << "after 67 bounces";

      run->restart(run->scenario().edited({{"world.restitution", 0.7}}));
      run->advance(25);
      EXPECT_NEAR(next_peak(*run), 0.49, 0.005);
      run->advance(500);
      EXPECT_NEAR(run->particles()[0].position.y, 0.05, 1e-5);
      EXPECT_NEAR(run->particles()[0].velocity.y, 0, 1e-3);
    }
  }
}

TEST_P(Flight, ElasticWallsKeepTheEnergyAmongAllFields) {
  const auto run = start(kDrop, {{"world.max", {3, 3}},
                                 {"world.walls", {{{0, 0.5}, {3, 0}}}},
                                 {"world.magnetic_field", {0, 0, 2}},
                                 {"world.electric_field", {3, -8}},
                                 {"world.trap", 2},
                                 {"crowds.ball.charge", 1},
                                 {"crowds.ball.spawn.velocity", {4, 1}}});
  const auto total = [&] { return run->summary().energy->kinetic + run->summary().energy->potential; };
  const double before = total();
  run->advance(3000);
  EXPECT_NEAR(total(), before, 0.01 * before);
}

TEST_P(Flight, ABounceLosesNoTime) {
  // 19 m between two contacts, so after 10 s at 7.3 m/s it has made 73 m: three lengths and 16 m of the fourth.
  const auto run = start(kDrop, {{"world.max", {2, 19.1}},
                                 {"crowds.ball.spawn", {{"points", {{1, 0.05}}}, {"velocity", {0, 7.3}}}}});
  run->advance(500);
  EXPECT_NEAR(run->particles()[0].position.y, 0.05 + 3, 1e-3);
}

TEST_P(Flight, ARopeBouncesAsABallDoes) {
  const auto run = start(kDrop, {{"world.gravity", {0, -10}},
                                 {"crowds", nullptr},
                                 {"strands.0",
                                  {{"from", {0.5, 1.05}},
                                   {"to", {1.5, 1.05}},
                                   {"segments", 1},
                                   {"radius", 0.05},
                                   {"stiffness", 1},
                                   {"damping", 0}}}});
  run->advance(3000);
  const Particle end = run->vertices()[0];
  EXPECT_NEAR(end.position.y - 0.05 + end.velocity.y * end.velocity.y / 20, 1, 0.03);
}

TEST_P(Flight, DragAndFieldsGiveTheDriftAtWhichTheyCancel) {
  for (const auto& [drag, field] : {std::pair{100.0, 200.0}, {3.0, 10.0}, {5000.0, 40.0}}) {
    const auto run = start(kDrop, {{"world.min", {-99, -99}},
                                   {"world.max", {99, 99}},
                                   {"world.drag", drag},
                                   {"world.electric_field", {100, 0}},
                                   {"world.magnetic_field", {0, 0, field}},
                                   {"crowds.ball.charge", 1}});
    run->advance(200);
    const glm::dvec3 before = run->particles()[0].position;
    run->advance(50);
    const glm::dvec3 drift = 100.0 * glm::dvec3(drag, -field, 0) / (drag * drag + field * field);
    EXPECT_LT(glm::distance(glm::dvec3(run->particles()[0].velocity), drift), 1e-3 * glm::length(drift));
    EXPECT_LT(glm::distance(run->particles()[0].position - before, drift), 1e-3 * glm::length(drift));
  }
}

TEST_P(Flight, AThrowUnderDragStopsWhereItShould) {
  for (const double charge : {0, 1}) {
    for (const double drag : {4, 100}) {
      const auto run = start(
          kDrop,
          {{"world.drag", drag}, {"crowds.ball.charge", charge}, {"crowds.ball.spawn.velocity", {0, 30}}});
      run->advance(200);
      EXPECT_NEAR(run->particles()[0].position.y - 1.05, 30 / drag, 0.011 * 30 / drag);
    }
  }
}

TEST_P(Flight, ASwingAndAGyrationKeepTheirPeriodsAtTheDefaultStep) {
  // At 40 radians a second, either is half a turn on after 4.5 periods.
  const double time = 4.5 * 2 * M_PI / 40;
  for (const Edit& field : {Edit{"world.magnetic_field", {0, 0, 40}},
                            Edit{"world.trap", {{"stiffness", 1600}, {"center", {1, 1.05}}}}}) {
    const auto run = start(
        kDrop,
        {field, {"time_step", time / 35}, {"crowds.ball.charge", 1}, {"crowds.ball.spawn.velocity", {1, 0}}});
    run->advance(35);
    EXPECT_NEAR(run->particles()[0].velocity.x, -1, 0.01) << field.path;
  }
}

TEST_P(Flight, NoForceDrivesBeadsThroughASheet) {
  const Json attractor = {
      {"fixed", true}, {"contact", false}, {"charge", -1}, {"spawn", {{"points", {{0.5, 0.5, 2.5}}}}}};
  const std::vector<std::vector<Edit>> forces = {
      {{"world.electric_field", {0, 0, -200}}},
      {{"world.trap", {{"stiffness", 40}, {"center", {0.5, 0.5, 0}}, {"shape", {0, 0, 1}}}}},
      {{"world.coulomb_constant", 300}, {"world.softening", 0.5}, {"crowds.attractor", attractor}},
      {{"world.gravity", {0, 0, -300}},
       {"events.0", {{"at", 0.14}, {"set", "world.gravity"}, {"to", nullptr}}}}};
  for (const std::vector<Edit>& edits : forces) {
    const auto run =
        start(R"({ "world": { "min": [0, 0, 0], "max": [1, 1, 10], "restitution": 0, "coulomb_constant": 0 },
      "meshes": [{ "radius": 0.005, "pins": ["all"], "sheet": { "corners": [[0, 0, 3], [1, 0, 3], [0, 1, 3]], "rows": 4, "columns": 4 } }],
      "crowds": [{ "name": "beads", "radius": 0.02, "mass": 1, "charge": 1, "contact": { "damping": 1 }, "spawn": { "points": [[0.43, 0.5, 7]] } }] })",
              edits);
    double lowest = kFar;
    for (int step = 0; step < 50; ++step) {
      run->advance(1);
      lowest = std::min(lowest, run->particles()[0].position.z);
    }
    EXPECT_THAT(lowest, AllOf(testing::Gt(3), testing::Lt(3.5))) << edits[0].path;
  }
}

constexpr const char* kPlanets = R"({ "time_step": 3600,
  "world": { "min": [-2e11, -2e11], "max": [2e11, 2e11], "gravitational_constant": 6.6743e-11 }, "crowds": [
  { "name": "sun", "mass": 1.989e30, "radius": 7e8, "contact": false, "spawn": { "points": [[0, 0]] } },
  { "name": "earth", "mass": 5.972e24, "radius": 6.4e6, "contact": false, "spawn": { "points": [[1.496e11, 0]], "velocity": [0, 29780] } },
  { "name": "moon", "mass": 7.35e22, "radius": 1.7e6, "contact": false, "spawn": { "points": [[1.49984e11, 0]], "velocity": [0, 30802] } }] })";

TEST_P(Flight, TheWarningOfTooManySubstepsNamesTheirCause) {
  EXPECT_THAT(start(kPlanets)->summary().warnings,
              testing::ElementsAre(AllOf(HasSubstr("world.softening"), testing::Not(HasSubstr("stiffest")))));
  const auto mended = start(kPlanets, {{"world.softening", 0}});
  EXPECT_THAT(mended->summary().warnings, testing::IsEmpty());
  EXPECT_EQ(mended->compiled().params.substeps, 1);
  EXPECT_THAT(start(kDrop, {{"crowds.ball.contact", {{"spring", 1e9}}}})->summary().warnings,
              Contains(HasSubstr("stiffest crowd, \"ball\"")));
  EXPECT_THAT(
      start(kDrop, {{"crowds.ball.charge", 1}, {"world.magnetic_field", {0, 0, 1e6}}})->summary().warnings,
      Contains(HasSubstr("world.magnetic_field")));
}

}  // namespace
}  // namespace throng::test
