// Spin, static friction, buoyancy and bending, in scenes that are turned and redrawn at random.
#include <numbers>
#include <ranges>

#include "bodies.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Matter);

/// In rad/s, in the order of the ids.
std::vector<Vec3> spins_of(const Simulation& run) {
  const ParticleColumn column = run.column("spin");
  std::vector<Vec3> spins(column.rows);
  run.backend()->download(spins.data(), column.memory->data, column.bytes());
  return spins;
}

/// The large ball has scores of contacts, and with 900 grains they are summed ahead.
TEST_P(Matter, AClumpOfAnySizesKeepsItsMomentumAndItsAngularMomentum) {
  for (uint32_t seed = 0; seed < 4; ++seed) {
    Json contact = {{"spring", 1e4},   {"damping", 10}, {"shear", 5},
                    {"friction", 0.8}, {"spin", true},  {"rolling", 0.1 * seed}};
    contact["young"] = seed >= 2 ? 1e5 : 0;
    const auto run = start(R"({ "time_step": 0.01, "world": { "min": [-40, -40, -40], "max": [40, 40, 40] },
      "crowds": [{ "radius": 1, "mass": 300, "spawn": { "points": [[-2.3, 0.4, 0.1]], "velocity": [4, 0, 0] } },
                 { "radius": { "min": 0.08, "max": 0.1 }, "mass": 1, "spawn": { "box": [[-1.2, -1.2, -1.2], [0, 1.2, 1.2]] } }] })",
                           {{"seed", seed + 1},
                            {"crowds.1.count", seed % 2 == 0 ? 150 : 900},
                            {"crowds.0.contact", contact},
                            {"crowds.1.contact", contact}});
    const auto sums = [&] {
      const std::vector<Vec3> spins = spins_of(*run);
      glm::dvec3 momentum(0.0);
      glm::dvec3 angular(0.0);
      for (const Particle& ball : run->particles()) {
        const double mass = ball.crowd == 0 ? 300 : 1;
        momentum += mass * glm::dvec3(ball.velocity);
        angular += mass * (glm::cross(ball.position, glm::dvec3(ball.velocity)) +
                           0.4 * ball.radius * ball.radius * glm::dvec3(spins[ball.id]));
      }
      return std::pair(momentum, angular);
    };
    const auto [momentum, angular] = sums();
    run->advance(40);
    EXPECT_GT(glm::length(spins_of(*run)[0]), 0.001) << seed;
    EXPECT_LT(glm::distance(sums().first, momentum), 1e-4 * glm::length(momentum)) << seed;
    EXPECT_LT(glm::distance(sums().second, angular), 1e-3 * glm::length(angular)) << seed;
  }
}

TEST_P(Matter, ABallRollsDownAWallOrStandsOnItAtAnyAngle) {
  for (uint32_t seed = 0; seed < 8; ++seed) {
    Dice dice(seed);
    const double angle = dice.between(0, 7);
    const glm::dvec2 along(std::cos(angle), std::sin(angle));
    const glm::dvec2 up = (dice.chance(0.5) ? 1.0 : -1.0) * glm::dvec2(-along.y, along.x);
    const glm::dvec2 gravity = 2.0 * along - 8.0 * up;
    const double resistance = seed % 2 == 0 ? 0 : 0.3;
    const auto run = start(
        R"({ "duration": 2, "world": { "min": [-9, -9], "max": [9, 9] }, "crowds": [{ "contact": { "friction": 0.6, "spin": true } }] })",
        {{"world.gravity", {gravity.x, gravity.y}},
         {"crowds.0.contact.rolling", resistance},
         {"world.walls", Json::array({Json{{-8 * along.x, -8 * along.y}, {8 * along.x, 8 * along.y}}})},
         {"crowds.0.spawn.points", Json::array({Json{0.2 * up.x, 0.2 * up.y}})}});
    finish(*run);
    EXPECT_NEAR(glm::dot(glm::dvec2(run->particles()[0].position), along), resistance > 0 ? 0 : 5.0 / 7 * 4,
                resistance > 0 ? 1e-3 : 0.04)
        << seed;
  }
}

TEST_P(Matter, StaticFrictionHoldsOnAMeshHoweverItIsTurnedAndDivided) {
  for (uint32_t seed = 0; seed < 8; ++seed) {
    Dice dice(seed);
    const glm::dquat turn = any_turn(dice);
    const double friction = seed % 4 == 3 ? 0.3 : 0.6;  // the slope is 0.5
    const glm::dvec3 place = turn * glm::dvec3(dice.between(-0.5, 0.5), dice.between(-0.5, 0.5), 0.22);
    const auto run = start(
        R"({ "world": { "min": [-9, -9, -9], "max": [9, 9, 9] }, "crowds": [{ "contact": { "rolling": 0.7 } }], "meshes": [{ "pins": ["all"] }] })",
        {{"world.gravity", listed(turn * glm::dvec3(4, 0, -8))},
         {"crowds.0.spawn.points", Json::array({listed(place)})},
         {"crowds.0.contact.spin", seed % 4 == 2},
         {"meshes.0.contact.friction", friction},
         {"meshes.0.sheet",
          {{"corners",
            {listed(turn * glm::dvec3(-3, -2, 0)), listed(turn * glm::dvec3(3, -2, 0)),
             listed(turn * glm::dvec3(-3, 2, 0))}},
           {"columns", 2 + dice.below(30)},
           {"rows", 2 + dice.below(20)}}}});
    run->advance(50);
    if (friction < 0.5) {
      EXPECT_NEAR(glm::length(run->particles()[0].velocity), 4 - 0.3 * 8, 0.08) << seed;
      continue;
    }
    const glm::dvec3 settled = run->particles()[0].position;
    run->advance(100);
    EXPECT_LT(glm::distance(run->particles()[0].position, settled), 1e-3) << seed;
    EXPECT_LT(glm::distance(settled, place), 0.02) << seed;
  }
}

TEST_P(Matter, ARopeStopsAPersonOnlyWhereItIsLowEnough) {
  // One spring rises from the ground at y = 0 to 6 m at y = 12, and so passes 1.8 m at y = 3.6.
  for (const int segments : {1, 30}) {
    const auto run = start(R"({ "duration": 4, "world": { "min": [0, 0], "max": [10, 12] },
      "crowds": [{ "spawn": { "points": [[4, 2.5], [4, 4.6], [4, 10]] }, "walk": { "goal": { "direction": [1, 0] }, "speed": 1 } },
                 { "spawn": { "points": [[4, 7]], "velocity": [1, 0] } }],
      "strands": [{ "from": [5, 0, 0], "to": [5, 12, 6], "pins": ["all"] }] })",
                           {{"strands.0.segments", segments}});
    finish(*run);
    const std::vector<Particle> all = run->particles();
    EXPECT_LT(all[0].position.x, 5);
    EXPECT_GT(all[1].position.x, 7);
    EXPECT_GT(all[2].position.x, 7);
    EXPECT_LT(all[3].position.x, 5) << "what is no person meets the whole shadow";
  }
}

constexpr const char* kPond = R"({ "time_step": 0.01, "duration": 3,
  "world": { "min": [0, 0], "max": [0.8, 1.2], "edges": ["periodic", "wall"], "gravity": [0, -9.81], "restitution": 0 },
  "crowds": [{ "radius": 0.15, "spawn": { "points": [[0.05, 0.63]] }, "contact": { "spin": true } },
             { "count": 240, "radius": 0.02, "mass": 1.6, "contact": false, "spawn": { "box": [[0, 0], [0.8, 0.48]], "formation": "grid" },
               "fluid": { "rest_density": 625, "stiffness": 400, "viscosity": 0.02 } }] })";

TEST_P(Matter, ADiscFloatsAsDeepAsArchimedesSaysAcrossASeamOrSinks) {
  constexpr double kArea = std::numbers::pi * 0.15 * 0.15;
  // A disc whose centre is half its radius above the water has 0.1955 of its area below it.
  for (const auto& [density, height] :
       {std::pair{195.5, 0.075}, {500.0, 0.0}, {804.5, -0.075}, {2000.0, 0.0}}) {
    const auto run = start(kPond, {{"crowds.0.mass", density * kArea}});
    finish(*run);
    EXPECT_NEAR(run->particles()[0].position.y,
                density > 1000 ? 0.15 : 0.48 + density / 1000 * kArea / 0.8 + height,
                density > 1000 ? 0.04 : 0.02)
        << density;
  }
}

TEST_P(Matter, ALiquidDoesNotStartInsideASolid) {
  const auto run = start(kPond, {{"crowds.0.spawn.points", Json::parse("[[0.4, 0.25]]")}});
  const std::vector<Particle> all = run->particles();
  ASSERT_GT(all.size(), 150);
  for (const Particle& drop : all | std::views::drop(1)) {
    ASSERT_GT(glm::distance(drop.position, all[0].position), 0.15);
  }
}

TEST_P(Matter, SurfaceTensionRoundsADrop) {
  const auto run = start(R"({ "time_step": 0.01, "duration": 4, "world": { "min": [-2, -2], "max": [2, 2] },
    "crowds": [{ "count": 200, "radius": 0.02, "mass": 1.6, "contact": false, "spawn": { "box": [[-0.4, -0.2], [0.4, 0.2]], "formation": "grid" },
                 "fluid": { "rest_density": 625, "stiffness": 1000, "viscosity": 0.01, "surface_tension": 100, "smoothing": 3 } }] })");
  finish(*run);
  glm::dvec3 squares(0.0);
  std::ranges::for_each(run->particles(),
                        [&](const Particle& drop) { squares += drop.position * drop.position / 200.0; });
  // Over a disc, the mean of x² is a quarter of the area over π.
  EXPECT_NEAR(squares.x, 0.32 / 4 / std::numbers::pi, 0.0015);
  EXPECT_NEAR(squares.y, 0.32 / 4 / std::numbers::pi, 0.0015);
}

TEST_P(Matter, AStiffBodySagsAlikeHoweverItIsTurned) {
  for (uint32_t seed = 0; seed < 4; ++seed) {
    Dice dice(seed);
    const glm::dquat turn = any_turn(dice);
    const auto at = [&](double x, double y) { return listed(turn * glm::dvec3(x, y, 0)); };
    Json body = {{"point_mass", 0.02}, {"stiffness", 1e4}, {"damping", 0.1}, {"bending", 10}, {"pins", {0, 1}}};
    if (seed % 2 == 0) {
      body.update({{"from", at(-0.05, 0)}, {"to", at(0.95, 0)}, {"segments", 10}});
    } else {
      body.update(
          {{"sheet", {{"corners", {at(-0.05, 0), at(0.95, 0), at(-0.05, 0.1)}}, {"columns", 11}, {"rows", 2}}},
           {"pins", {0, 1, 11, 12}},
           {"bending", 200}});
    }
    const auto run =
        start(R"({ "duration": 2, "world": { "min": [-2, -2, -2], "max": [2, 2, 2], "drag": 15 } })",
              {{"world.gravity", listed(turn * glm::dvec3(0, 0, -10))},
               {seed % 2 == 0 ? "strands" : "meshes", Json::array({body})}});
    finish(*run);
    // A cantilever of 1 m with w/EI = 0.2, at 0.95 m from its clamp.
    const double expected = 0.2 * 0.95 * 0.95 * (6 - 4 * 0.95 + 0.95 * 0.95) / 24;
    EXPECT_NEAR(-(glm::inverse(turn) * run->vertices()[10].position).z, expected, 0.05 * expected) << seed;
  }
}

constexpr const char* kAllMatter = R"({ "time_step": 0.01,
  "world": { "min": [0, 0, 0], "max": [0.3, 0.2, 0.6], "gravity": [0, 0, -9.81], "slip": 0.2 },
  "crowds": [{ "name": "water", "count": 80, "radius": 0.02, "mass": 0.064, "contact": false, "spawn": { "box": [[0, 0, 0], [0.3, 0.2, 0.1]], "formation": "grid" },
               "fluid": { "rest_density": 15625, "stiffness": 50, "viscosity": 0.01, "surface_tension": 5 } },
             { "name": "beads", "count": 40, "radius": 0.02, "mass": 0.04, "spawn": { "box": [[0, 0, 0.2], [0.3, 0.2, 0.35]] },
               "contact": { "young": 1e5, "friction": 0.4, "spin": true, "rolling": 0.1 } }],
  "meshes": [{ "name": "shelf", "sheet": { "corners": [[0.01, 0.01, 0.17], [0.2, 0.01, 0.17], [0.01, 0.19, 0.17]], "columns": 4, "rows": 3 },
               "radius": 0.005, "stiffness": 2000, "damping": 0.5, "bending": 0.5, "pins": [0, 1, 4, 5, 8, 9] }],
  "events": [{ "at": 0.25, "set": "crowds.beads.contact.spin", "to": false }, { "at": 0.3, "set": "crowds.beads.contact.spin", "to": true },
             { "at": 0.3, "set": "meshes.shelf.bending", "to": 0 }] })";

TEST_P(Matter, AllOfItIsEditedSavedAndResumed) {
  const auto whole = start(kAllMatter);
  whole->advance(40);
  ASSERT_TRUE(std::ranges::all_of(whole->particles(), has_finite_state));
  for (const uint64_t pause : {20, 27}) {
    const auto first = start(kAllMatter);
    first->advance(pause);
    first->snapshot().save(scratch("matter.snapshot"));
    Simulation second(Snapshot::load(scratch("matter.snapshot")), backend().make());
    second.advance(40 - pause);
    EXPECT_EQ(second.hash(), whole->hash()) << pause;
  }
}

/// Nothing gets faster than a fall through the whole world and a splash could make it.
TEST_P(Matter, EachValueIsStableAtBothEndsOfItsSlider) {
  for (const std::string path :
       {"world.slip", "crowds.water.fluid.surface_tension", "crowds.beads.contact.rolling",
        "crowds.beads.contact.young", "crowds.beads.contact.poisson", "crowds.beads.contact.restitution",
        "meshes.shelf.bending"}) {
    const Spec* spec = &scenario_spec();
    for (const auto key : path | std::views::split('.')) {
      spec =
          spec->kind == Spec::Kind::section ? spec->member(std::string(key.begin(), key.end())) : &spec->item();
    }
    const Range range = spec->param.range;
    for (const double value : {range.usual_max > 0 ? range.usual_min : range.min,
                               range.usual_max > 0 ? range.usual_max : range.max}) {
      const auto run = start(kAllMatter, {{"events", nullptr}, {path, value}, {"crowds.beads.count", 12}});
      run->advance(30);
      for (const std::vector<Particle>& all : {run->particles(), run->vertices()}) {
        ASSERT_THAT(all, testing::Each(
                             testing::Truly([](const Particle& one) { return glm::length(one.velocity) < 5; })))
            << path << " = " << value;
      }
    }
  }
}

}  // namespace
}  // namespace throng::test
