#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(SoftBodies);

glm::dvec3 momentum_of(const Simulation& run) {
  glm::dvec3 sum(0.0);
  for (const Particle& particle : run.particles()) {
    sum += glm::dvec3(particle.velocity * run.compiled().rows[particle.crowd].mass.mean);
  }
  for (const Particle& vertex : run.vertices()) {
    sum += glm::dvec3(vertex.velocity / run.compiled().springs.parts[vertex.crowd].inverse_mass);
  }
  return sum;
}

constexpr const char* kWeight =
    R"({ "world": { "min": [-5, -5, -5], "max": [5, 5, 5], "gravity": [0, 0, -10], "drag": 4 },
  "strands": [{ "name": "s", "from": [0, 0, 0], "to": [0, 0, -1], "segments": 4, "point_mass": 1, "stiffness": 1e4, "damping": 50, "pins": ["first"] }] })";

TEST_P(SoftBodies, MomentumIsConservedWithACrowd) {
  for (
      const char* body :
      {R"("strands": [{ "from": [2, -2, 0], "to": [2, 2, 0.5], "radius": 0.1, "point_mass": 0.5 }])",
       R"("meshes": [{ "sheet": { "corners": [[2, -2, -2], [2.5, 2, -2], [2, -2, 2]], "columns": 9, "rows": 9 }, "point_mass": 0.001, "stiffness": 50, "damping": 0.01 }])"}) {
    const auto run = start(fmt::format(R"({{ "world": {{ "min": [-40, -40, -40], "max": [40, 40, 40] }}, {},
      "crowds": [{{ "count": 200, "mass": 1, "radius": 0.1, "contact": {{ "spring": 500, "damping": 5 }}, "spawn": {{ "box": [[-1, -1, -1], [1, 1, 1]], "velocity": [2, 0, 0] }} }}] }})",
                                       body));
    run->advance(200);
    EXPECT_LT(glm::distance(momentum_of(*run), glm::dvec3(400, 0, 0)), 0.01);
    EXPECT_GT(run->vertices()[10].position.x, 4);
  }
}

constexpr const char* kBarrier =
    R"({ "duration": 30, "world": { "min": [0, 0], "max": [30, 6] }, "zones": { "stage": { "box": [[28, 0], [30, 6]] } },
  "crowds": [{ "name": "fans", "count": 200, "spawn": { "box": [[1, 0], [13, 6]] }, "walk": { "goal": "stage", "urgency": 1 } }],
  "strands": [{ "name": "rope", "from": [15, 0], "to": [15, 6], "length": 5.9, "segments": 12, "point_mass": 0.2, "stiffness": 1e6, "damping": 50, "pins": ["first", "last"] }] })";

TEST_P(SoftBodies, ATautRopeLetsNoWalkerThroughUntilItBreaks) {
  const auto run = start(kBarrier);
  const Summary held = finish(*run);
  const double bow = std::ranges::max(run->vertices(), {}, [](const Particle& vertex) {
                       return vertex.position.x;
                     }).position.x;
  EXPECT_EQ(held.crowd("fans").exited, 0);
  EXPECT_TRUE(std::ranges::all_of(run->particles(), [&](const Particle& fan) { return fan.position.x < bow; }));
  EXPECT_GT(bow, 15.3);
  EXPECT_GT(held.strand("rope").tension, 10'000);

  run->apply({{"strands.rope.break_force", 8000}, {"duration", 120}});
  const Summary after = finish(*run);
  EXPECT_GE(after.strand("rope").broken, 1);
  EXPECT_EQ(after.status, Status::emptied);
}

TEST_P(SoftBodies, AFenceHoldsACrowd) {
  const auto run =
      start(kBarrier,
            {{"strands", nullptr},
             {"meshes.fence",
              Json::parse(
                  R"({ "sheet": { "corners": [[15, 0, 0], [15, 6, 0], [15, 0, 1.2]], "columns": 13, "rows": 3 },
    "point_mass": 2, "stiffness": 1e5, "damping": 50, "home_stiffness": 2000, "pins": [{ "box": [[14, 0], [16, 0]] }, { "box": [[14, 6], [16, 6]] }] })")}});
  EXPECT_EQ(finish(*run).crowd("fans").exited, 0);
  EXPECT_GT(run->vertices()[6].position.x, 15.05);
  EXPECT_TRUE(std::ranges::all_of(run->particles(), [](const Particle& fan) { return fan.position.x < 17; }));
}

TEST_P(SoftBodies, SmallGrainsStayOnASheet) {
  const auto run = start(
      R"({ "time_step": 0.01, "duration": 2.5, "world": { "min": [0, 0, 0], "max": [1, 1, 2], "gravity": [0, 0, -9.81] },
    "crowds": [{ "count": 600, "radius": 0.012, "mass": 0.01, "contact": { "spring": 2000, "damping": 2 }, "spawn": { "box": [[0.3, 0.3, 1.3], [0.7, 0.7, 1.9]] } }],
    "meshes": [{ "sheet": { "corners": [[0, 0, 1], [1, 0, 1], [0, 1, 1]], "columns": 7, "rows": 7 }, "radius": 0.001, "point_mass": 0.01, "stiffness": 200, "damping": 0.2, "pins": ["border"] }] })");
  finish(*run);
  const double lowest = run->vertices()[24].position.z;
  EXPECT_LT(lowest, 0.95);
  EXPECT_GT(
      std::ranges::min(run->particles(), {}, [](const Particle& grain) { return grain.position.z; }).position.z,
      lowest - 0.005);
}

TEST_P(SoftBodies, PinsHoldLeadAndLetGo) {
  const auto run = start(kWeight);
  run->advance(300);
  EXPECT_NEAR(run->summary().strand("s").tension, 40, 0.05);
  run->apply(
      {{"strands.s.pins.0", {{"vertex", "first"}, {"to", {2, 0, 0}}, {"speed", 1}, {"release_force", 200}}}});
  run->advance(50);
  EXPECT_NEAR(run->vertices()[0].position.x, 1, 1e-3);
  run->advance(300);
  EXPECT_NEAR(run->vertices()[4].position.x, 2, 1e-2);
  EXPECT_EQ(run->summary().strand("s").released, 0);
  run->apply({{"strands.s.pins.0.release_force", 45}});
  run->advance(300);
  run->apply({{"strands.s.color", "#fff"}});
  EXPECT_EQ(run->summary().strand("s").released, 1);
  EXPECT_LT(run->vertices()[0].position.z, -3.9);
}

TEST_P(SoftBodies, ASutureIsDrawnThroughItsRingAndOut) {
  const auto run = start(R"({ "world": { "min": [-5, -5], "max": [5, 5], "drag": 20 },
    "strands": [{ "name": "s", "from": [0.2, 0], "via": [[0, 0]], "to": [0, -0.8], "segments": 50, "point_mass": 0.001, "stiffness": 1000, "damping": 0.1,
                  "pins": [{ "vertex": 0, "velocity": [0.2, 0] }, { "vertex": 10, "slide": true }] }] })");
  run->advance(100);
  EXPECT_LT(glm::distance(run->vertices().back().position, glm::dvec3(0, -0.4, 0)), 0.01);
  run->advance(150);
  EXPECT_EQ(run->summary().strand("s").released, 1);
}

TEST_P(SoftBodies, PartsHaveTheirOwnValues) {
  const auto run =
      start(kWeight,
            {{"meshes.m", Json::parse(R"({ "file": "two.obj", "point_mass": 1, "home_stiffness": 100, "parts": {
    "soft": { "home_stiffness": 50 }, "heavy": { "box": [[3.5, -1, -1], [5, 2, 1]], "point_mass": 3 } } })")}},
            {{"two.obj",
              "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 2 0 0\nv 3 0 0\nv 2 1 0\nv 4 0 0\nv 4.5 0 0\nv 4 1 0\ng a\nf 1 2 "
              "3\ng soft\nf 4 5 6\ng c\nf 7 8 9\n"}});
  run->advance(400);
  for (int triangle = 0; triangle < 3; ++triangle) {
    EXPECT_NEAR(run->vertices()[5 + 3 * triangle].position.z, -0.1 * (triangle + 1), 1e-4);
  }
}

TEST_P(SoftBodies, ComeAndGoWithoutDisturbingTheOthers) {
  const auto alone = start(kWeight, {{"strands.s.to", {1, 0, 0}}, {"strands.s.substeps", 40}});
  const auto run = start(kWeight, {{"strands.s.to", {1, 0, 0}}, {"strands.s.substeps", 40}});
  run->advance(10);
  run->apply(
      {{"strands.t", {{"from", {2, 0, 0}}, {"to", {3, 0, 0}}}},
       {"meshes.m",
        {{"sheet", {{"corners", {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}}}, {"stiffness", 10}, {"damping", 0}}}});
  run->advance(10);
  run->apply({{"strands.t", nullptr}});
  run->advance(10);
  alone->advance(30);
  EXPECT_EQ(run->vertices()[4].position, alone->vertices()[4].position);
  EXPECT_EQ(run->vertices().size(), 5 + 400);
  EXPECT_EQ(run->vertices()[5].id, 5 + 21);
}

TEST_P(SoftBodies, HardCasesStayFiniteAndGainNoEnergy) {
  const auto run = start(R"({ "world": { "min": [-9, -9, -9], "max": [9, 9, 9], "gravity": [0, 0, -10] },
    "strands": [{ "from": [1, 1, 0], "to": [1, 1, 0], "segments": 3 }, { "from": [2, 2, 0], "to": [2, 2, 0], "length": 1 }],
    "meshes": [{ "sheet": { "corners": [[0, 0, 0], [1, 0, 0.3], [0, 1, 0]], "columns": 3, "rows": 3 }, "point_mass": 1e-7, "stiffness": 1e9, "damping": 0,
                 "parts": { "heavy": { "box": [[0, 0, 0], [0.1, 2, 2]], "point_mass": 1e-4 } } }] })");
  run->advance(5);
  EXPECT_THAT(run->summary().warnings, Contains(HasSubstr("softer")));
  for (const Particle& vertex : run->vertices()) {
    EXPECT_NEAR(glm::length(vertex.velocity), 1, 0.3) << vertex.id;
  }
}

/// Only a scene without walls reads links in their short form. The sheet is large enough for launches of its
/// own.
TEST_P(SoftBodies, AWallOutOfReachChangesNothingAsASheetSagsAndARopeBreaks) {
  constexpr const char* kScene = R"({ "time_step": 0.002,
    "world": { "min": [-9, -9, -9], "max": [9, 9, 9], "gravity": [0, 0, -10] },
    "strands": [{ "from": [3, 0, 0], "to": [3, 0, -1], "segments": 6, "point_mass": 1, "stiffness": 1e5, "damping": 50,
                  "break_force": 55, "pins": ["first"] }],
    "meshes": [{ "sheet": { "corners": [[0, 0, 0], [1.3, 0.2, 0.3], [0, 0.9, 0]], "columns": 97, "rows": 89 },
                 "point_mass": 0.001, "stiffness": 100, "damping": 0.02, "pins": ["border"] }] })";
  const auto open = start(kScene);
  const auto walled = start(kScene, {{"world.obstacles", Json::parse(R"([{ "box": [[7, 7], [8, 8]] }])")}});
  open->advance(50);
  walled->advance(50);
  EXPECT_EQ(open->summary().strands[0].broken, 1);
  const std::vector<Particle> expected = walled->vertices();
  const std::vector<Particle> found = open->vertices();
  for (size_t vertex = 0; vertex < found.size(); ++vertex) {
    ASSERT_LT(glm::distance(found[vertex].position, expected[vertex].position), 1e-5) << vertex;
  }
}

TEST_P(SoftBodies, AColliderSweepsItsWayClear) {
  const auto run = start(
      R"({ "world": { "min": [0, 0], "max": [30, 20], "drag": 5 }, "colliders": { "c": { "position": [2, 10], "radius": 1.5 } },
    "crowds": [{ "count": 800, "spawn": { "box": [[5, 0], [25, 20]] } }], "events": [{ "at": 0.1, "set": "colliders.c.position", "to": [28, 10] }] })");
  run->advance(400);
  EXPECT_NEAR(run->vertices()[0].position.x, 28, 1e-3);
  EXPECT_EQ(std::ranges::count_if(run->particles(),
                                  [](const Particle& crate) {
                                    return crate.position.x < 24 && std::abs(crate.position.y - 10) < 1;
                                  }),
            0);
}

}  // namespace
}  // namespace throng::test
