// People in a 3D world, among its water, grains and bodies.
#include "bodies.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Wading);

constexpr const char* kHallWithADoor = R"({ "duration": 60,
  "world": { "min": [0, 0], "max": [12, 8], "walls": [[[8, 0], [8, 3.5]], [[8, 4.5], [8, 8]]] },
  "zones": { "out": { "box": [[11, 0], [12, 8]] } },
  "crowds": [{ "name": "people", "count": 40, "spawn": { "box": [[1, 1], [6, 7]] }, "walk": { "goal": "out" } }] })";

constexpr const char* kPaddlingPool = R"({ "duration": 1, "time_step": 0.02,
  "world": { "min": [0, 0, 0], "max": [3, 1.5, 2], "gravity": [0, 0, -9.81], "restitution": 0 },
  "zones": { "out": { "box": [[2.7, 0], [3, 1.5]] } },
  "meshes": [{ "name": "box", "size": [0.5, 0.5, 0.3], "position": [2, 0.7, 0.7], "rigid": { "density": 300 } }],
  "crowds": [
    { "name": "water", "count": 500, "radius": 0.075, "mass": 3.375, "contact": false,
      "spawn": { "box": [[0, 0, 0], [3, 1.5, 0.45]], "formation": "grid" }, "fluid": { "rest_density": 296.3, "stiffness": 400, "viscosity": 0.02 } },
    { "name": "people", "count": 2, "spawn": { "points": [[0.5, 0.4], [0.8, 1.1]] }, "walk": { "goal": "out" } },
    { "name": "balls", "count": 6, "radius": 0.15, "mass": 5, "contact": { "spring": 2e4, "damping": 40 }, "spawn": { "box": [[0, 0, 1], [1.2, 1.5, 1.5]] } }] })";

TEST_P(Wading, PeopleLeaveA3DWorldAsTheyDoAFlatOne) {
  glm::dvec2 times(0.0);
  for (int seed = 1; seed <= 8; ++seed) {
    const auto flat = start(kHallWithADoor, {{"seed", seed}});
    const auto deep = start(kHallWithADoor, {{"seed", seed},
                                             {"world.min", {0, 0, 100}},
                                             {"world.max", {12, 8, 103}},
                                             {"world.gravity", {0, 0, -9.81}}});
    deep->advance(200);
    for (const Particle& person : deep->particles()) {
      ASSERT_NEAR(person.position.z, 100, 1e-5);
      ASSERT_EQ(person.velocity.z, 0);
    }
    finish(*flat);
    finish(*deep);
    times += glm::dvec2(flat->summary().egress_time.value(), deep->summary().egress_time.value());
  }
  EXPECT_NEAR(times.y / times.x, 1, 0.05);
}

TEST_P(Wading, ABallOrARopeMeetsAPersonOnlyOverTheirHeight) {
  for (uint32_t seed = 0; seed < 8; ++seed) {
    Dice dice(seed);
    const bool is_low = seed % 2 == 0;
    const double height = is_low ? dice.between(0.2, 1.5) : dice.between(1.95, 2.5);
    const glm::dquat turn(glm::dvec3(0, 0, dice.between(0, 7)));
    const auto at = [&](double x, double y, double z) { return listed(turn * glm::dvec3(x, y, z)); };
    const Json ball = {{"radius", 0.1},
                       {"mass", 1},
                       {"contact", {{"damping", 10}}},
                       {"spawn", {{"points", {at(-2, 0, height)}}, {"velocity", at(3, 0, 0)}}}};
    const Json rope = {{"from", at(-2, -0.5, height)},
                       {"to", at(-2, 0.5, height)},
                       {"velocity", at(3, 0, 0)},
                       {"segments", 10}};
    const auto run = start(R"({ "duration": 1, "world": { "min": [-9, -9, 0], "max": [9, 9, 3] },
      "crowds": [{ "spawn": { "points": [[0, 0]] }, "walk": true }] })",
                           {seed < 4 ? Edit{"crowds.ball", ball} : Edit{"strands.rope", rope}});
    finish(*run);
    const double reached =
        (glm::inverse(turn) * (seed < 4 ? run->particles()[1] : run->vertices()[5]).position).x;
    EXPECT_TRUE(is_low ? reached < -0.15 : std::abs(reached - 1) < 1e-3) << seed << ": " << reached;
  }
}

TEST_P(Wading, NoWaterStartsOrGetsInsideAPerson) {
  const auto run = start(kPaddlingPool);
  for (int look = 0; look < 6; ++look) {
    const std::vector<Particle> all = run->particles();
    for (const Particle& person : all) {
      for (const Particle& drop : all) {
        ASSERT_FALSE(person.crowd == 1 && drop.crowd == 0 &&
                     glm::distance(glm::dvec2(person.position), glm::dvec2(drop.position)) < person.radius)
            << look;
      }
    }
    run->advance(10);
  }
}

TEST_P(Wading, ItResumesBitForBit) {
  const auto whole = start(kPaddlingPool);
  whole->advance(23);
  Simulation resumed(whole->snapshot(), backend().make());
  finish(*whole);
  finish(resumed);
  EXPECT_EQ(resumed.hash(), whole->hash());
}

TEST_P(Wading, ACrowdThatBeginsToWalkStepsDownAndBack) {
  const auto run = start(
      R"({ "world": { "min": [0, 0, 5], "max": [9, 9, 9] }, "crowds": [{ "spawn": { "points": [[2, 3, 8]] } }] })");
  run->apply({{"crowds.0.walk", true}});
  run->advance(5);
  EXPECT_LT(glm::distance(run->particles()[0].position, glm::dvec3(2, 3, 5)), 1e-4);
  run->apply({{"crowds.0.walk", false}});
  run->advance(5);
  EXPECT_LT(glm::distance(run->particles()[0].position, glm::dvec3(2, 3, 5.2)), 1e-4);
}

TEST_P(Wading, WhatDoesNotGoWithPeopleIsRefused) {
  const auto cause = [](const Edit& edit) {
    return refusal([&] { static_cast<void>(start(kPaddlingPool, {edit})); });
  };
  EXPECT_THAT(cause({"world.edges", "open"}), HasSubstr("world.edges: people need a floor"));
  EXPECT_THAT(cause({"crowds.balls.charge", 1}),
              HasSubstr("crowds.balls.charge: does not work in a 3D world in which people walk"));
}

}  // namespace
}  // namespace throng::test
