// Rigid bodies against closed forms, in scenes that are turned, moved and redrawn at random.
#include <numbers>

#include "bodies.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(RigidBodies);

/// An OBJ file of boxes from `low` to `high`. Each face starts at any corner and winds either way.
std::string boxes_file(const std::vector<std::pair<glm::dvec3, glm::dvec3>>& boxes, Dice& dice) {
  std::string text;
  for (const auto& [low, high] : boxes) {
    for (uint32_t corner = 0; corner < 8; ++corner) {
      const glm::dvec3 at = glm::mix(low, high, glm::dvec3(corner & 1U, corner >> 1U & 1U, corner >> 2U));
      text += fmt::format("v {} {} {}\n", at.x, at.y, at.z);
    }
    for (std::array face :
         {std::array{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}) {
      std::ranges::rotate(face, face.begin() + dice.below(4));
      if (dice.chance(0.5)) {
        std::ranges::reverse(face);
      }
      text += fmt::format("f {} {} {} {}\n", face[0] - 8, face[1] - 8, face[2] - 8, face[3] - 8);
    }
  }
  return text;
}

/// In kg·m², about its centre.
glm::dmat3 box_inertia(const RigidFigures& box, glm::dvec3 size, glm::dquat at_rest) {
  const glm::dvec3 squares = size * size;
  const glm::dmat3 axes = glm::mat3_cast(turn_of(box) * at_rest);
  const glm::dmat3 own(squares.y + squares.z, 0, 0, 0, squares.x + squares.z, 0, 0, 0, squares.x + squares.y);
  return box.mass / 12 * axes * own * glm::transpose(axes);
}

constexpr const char* kRigidYard = R"({ "duration": 1.5, "time_step": 0.01,
  "world": { "min": [-6, -6, 0], "max": [6, 6, 4], "gravity": [0, 0, -9.81] },
  "meshes": [{ "name": "box", "size": [0.6, 0.6, 0.2], "rigid": true, "position": [0, 0, 0.1] }] })";

TEST_P(RigidBodies, AMeshWeighsWhatItHoldsHoweverItsFacesWind) {
  for (uint32_t seed = 0; seed < 6; ++seed) {
    Dice dice(seed);
    // A block of 6 m³ with a hollow of 0.125 m³, and a second block of 1 m³ beside it.
    const std::string file = boxes_file(
        {{{0, 0, 0}, {1, 2, 3}}, {{0.25, 0.25, 2}, {0.75, 0.75, 2.5}}, {{2, 0, 0}, {3, 1, 1}}}, dice);
    const glm::dquat turn = any_turn(dice);
    const glm::dvec3 place(5e5 + dice.between(-9, 9), 6e6, 2);
    const auto run = start(R"({ "world": { "min": [499970, 5999970, -30], "max": [500030, 6000030, 30] },
      "meshes": [{ "file": "blocks.obj", "rigid": { "density": 800 } }] })",
                           {{"meshes.0.position", listed(place)}, {"meshes.0.rotation", degrees_of(turn)}},
                           {{"blocks.obj", file}});
    const glm::dvec3 centre =
        (6.0 * glm::dvec3(0.5, 1, 1.5) - 0.125 * glm::dvec3(0.5, 0.5, 2.25) + glm::dvec3(2.5, 0.5, 0.5)) /
        6.875;
    EXPECT_NEAR(rigid_of(*run, 0).mass, 800 * 6.875, 0.1) << seed;
    EXPECT_LT(glm::distance(rigid_of(*run, 0).centre, place + turn * centre), 1e-4) << seed;
  }
}

TEST_P(RigidBodies, ABoxSpunAboutItsMiddleAxisFlipsAndKeepsItsEnergy) {
  const glm::dvec3 size(0.2, 0.5, 1);
  for (uint32_t seed = 0; seed < 3; ++seed) {
    Dice dice(seed);
    const glm::dquat turn = any_turn(dice);
    const auto run = start(
        R"({ "time_step": 0.01, "world": { "min": [-2, -2, -2], "max": [2, 2, 2] }, "meshes": [{ "rigid": true }] })",
        {{"meshes.0.size", listed(size)},
         {"meshes.0.rotation", degrees_of(turn)},
         {"meshes.0.rigid.spin", listed(turn * glm::dvec3(0.1, 10, 0))}});
    const RigidFigures first = rigid_of(*run, 0);
    const glm::dvec3 momentum = box_inertia(first, size, turn) * first.spin;
    double least = 1;
    for (int look = 0; look < 30; ++look) {
      run->advance(10);
      const RigidFigures box = rigid_of(*run, 0);
      EXPECT_LT(glm::distance(box_inertia(box, size, turn) * box.spin, momentum), 1e-4 * glm::length(momentum));
      EXPECT_NEAR(glm::dot(box.spin, momentum) / glm::dot(first.spin, momentum), 1, 1e-4);
      least = std::min(least, glm::dot(turn_of(box) * turn * glm::dvec3(0, 1, 0), turn * glm::dvec3(0, 1, 0)));
    }
    EXPECT_LT(least, -0.95) << seed;
  }
}

TEST_P(RigidBodies, BoxesThatCollideKeepTheirMomentaAndGainNoEnergy) {
  const glm::dvec3 size(0.3, 0.5, 0.8);
  for (uint32_t seed = 0; seed < 8; ++seed) {
    Dice dice(seed);
    const glm::dvec3 way = any_turn(dice) * glm::dvec3(1, 0, 0);
    const std::array turns = {any_turn(dice), any_turn(dice)};
    const auto run = start(R"({ "time_step": 0.01, "world": { "min": [-9, -9, -9], "max": [9, 9, 9] },
      "meshes": [{ "name": "a", "rigid": true }, { "name": "b", "rigid": { "density": 90, "spin": [1, 2, 3] } }] })",
                           {{"meshes.a.size", listed(size)},
                            {"meshes.a.rotation", degrees_of(turns[0])},
                            {"meshes.b.size", listed(size)},
                            {"meshes.b.rotation", degrees_of(turns[1])},
                            {"meshes.a.position", listed(-1.2 * way)},
                            {"meshes.a.velocity", listed(5.0 * way)}});
    const auto sums = [&] {
      std::tuple<glm::dvec3, glm::dvec3, double> total{};
      for (size_t index = 0; index < 2; ++index) {
        const RigidFigures box = rigid_of(*run, index);
        const glm::dvec3 own = box_inertia(box, size, turns[index]) * box.spin;
        std::get<0>(total) += box.mass * box.velocity;
        std::get<1>(total) += own + box.mass * glm::cross(box.centre, box.velocity);
        std::get<2>(total) += glm::dot(own, box.spin) + box.mass * glm::dot(box.velocity, box.velocity);
      }
      return total;
    };
    const auto [momentum, angular, energy] = sums();
    run->advance(50);
    EXPECT_GT(glm::dot(rigid_of(*run, 1).velocity, way), 1) << seed;
    EXPECT_LT(glm::distance(std::get<0>(sums()), momentum), 1e-4 * glm::length(momentum)) << seed;
    EXPECT_LT(glm::distance(std::get<1>(sums()), angular), 1e-4 * glm::length(momentum)) << seed;
    EXPECT_LT(std::get<2>(sums()), energy) << seed;
  }
}

/// The floor is the world's, or a sheet of many triangles whose seams must be no bumps.
TEST_P(RigidBodies, ABoxSlidesByCoulombsLawOrStaysWhereItIs) {
  for (uint32_t seed = 0; seed < 8; ++seed) {
    Dice dice(seed);
    const double bearing = dice.between(0, 7);
    const glm::dvec3 downhill(std::cos(bearing), std::sin(bearing), 0);
    const bool slides = seed % 2 == 0;
    std::vector<Edit> edits = {{"world.gravity", listed((slides ? 5.0 : 2.5) * downhill - glm::dvec3(0, 0, 9))},
                               {"meshes.box.rotation", {0, 0, dice.between(0, 90)}}};
    if (seed % 4 >= 2) {
      edits.push_back({"world.min", {-6, -6, -1}});
      edits.push_back({"meshes.floor", Json::parse(R"({ "rigid": { "fixed": true }, "radius": 0.001,
        "sheet": { "corners": [[-5, -5, -0.001], [5, -5, -0.001], [-5, 5, -0.001]], "columns": 21, "rows": 17 } })")});
    }
    const auto run = start(kRigidYard, edits);
    finish(*run);
    const glm::dvec3 way = rigid_of(*run, 0).centre - glm::dvec3(0, 0, 0.1);
    EXPECT_LT(glm::distance(way, (slides ? 0.5 * (5 - 0.3 * 9) * 1.5 * 1.5 : 0) * downhill),
              slides ? 0.03 : 0.001)
        << seed;
  }
}

TEST_P(RigidBodies, ATallBoxTipsWhenItsWeightFallsOutsideItsBase) {
  for (const double slope : {0.31, 0.35}) {  // the base is a third of the height
    const auto run = start(kRigidYard, {{"meshes.box.size", {0.3, 0.3, 0.9}},
                                        {"meshes.box.position", {0, 0, 0.45}},
                                        {"meshes.box.contact.friction", 1},
                                        {"world.gravity", {9 * slope, 0, -9}}});
    run->advance(300);
    EXPECT_NEAR(rigid_of(*run, 0).centre.z, slope < 1.0 / 3 ? 0.45 : 0.15, 0.002) << slope;
  }
}

/// The first stack is in line to the last digit, which leaves every edge and corner in doubt.
TEST_P(RigidBodies, AStackStands) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    Dice dice(seed);
    const double loose = seed == 0 ? 0 : 1;
    Json boxes;
    for (int box = 0; box < 6; ++box) {
      boxes.push_back(
          {{"size", {0.5, 0.5, 0.4}},
           {"rigid", true},
           {"rotation", {0, 0, loose * dice.between(0, 90)}},
           {"position",
            {loose * dice.between(-0.05, 0.05), loose * dice.between(-0.05, 0.05), 0.2 + 0.4 * box}}});
    }
    const auto run = start(kRigidYard, {{"meshes", boxes}});
    const glm::dvec3 top = rigid_of(*run, 5).centre;
    // It sways as its contacts first give, and that must die away.
    std::array<double, 3> fastest{};
    for (size_t look = 0; look < 90; ++look) {
      run->advance(10);
      ASSERT_LT(glm::distance(rigid_of(*run, 5).centre, top), 0.008) << seed;
      fastest[look / 30] = std::max(fastest[look / 30], glm::length(rigid_of(*run, 5).velocity));
    }
    EXPECT_LT(fastest[2], 0.7 * fastest[0]) << seed;
  }
}

/// An OBJ file of a square ring, 0.6 m across with a hole of 0.4 m, and 0.1 m thick.
std::string ring_file() {
  std::string text;
  for (const auto& [x, y] : {std::pair(1, 1), {-1, 1}, {-1, -1}, {1, -1}}) {
    for (const auto& [reach, z] : {std::pair(0.3, -0.05), {0.3, 0.05}, {0.2, 0.05}, {0.2, -0.05}}) {
      text += fmt::format("v {} {} {}\n", reach * x, reach * y, z);
    }
  }
  for (int vertex = 0; vertex < 16; ++vertex) {
    const int next = vertex / 4 * 4 + (vertex + 1) % 4;
    text += fmt::format("f {} {} {} {}\n", vertex + 1, next + 1, (next + 4) % 16 + 1, (vertex + 4) % 16 + 1);
  }
  return text;
}

TEST_P(RigidBodies, AChainOfRingsHangsAtItsFullLength) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    Dice dice(seed);
    const glm::dquat turn = any_turn(dice);
    Json rings;
    for (int ring = 0; ring < 4; ++ring) {
      rings.push_back(
          {{"file", "ring.obj"},
           {"rigid", {{"fixed", ring == 0}}},
           {"position", listed(turn * glm::dvec3(0.3 * ring, 0, 0))},
           {"rotation", degrees_of(turn * glm::dquat(glm::dvec3(ring % 2 * std::numbers::pi / 2, 0, 0)))}});
    }
    const auto run =
        start(R"({ "time_step": 0.01, "duration": 2, "world": { "min": [-2, -2, -2], "max": [2, 2, 2] } })",
              {{"meshes", rings}, {"world.gravity", listed(turn * glm::dvec3(9.81, 0, 0))}},
              {{"ring.obj", ring_file()}});
    finish(*run);
    EXPECT_LT(glm::distance(rigid_of(*run, 3).centre, turn * glm::dvec3(3 * 0.4, 0, 0)), 0.01) << seed;
  }
}

TEST_P(RigidBodies, WallsAndTheirCornersStopABox) {
  for (uint32_t seed = 0; seed < 8; ++seed) {
    Dice dice(seed);
    const double bearing = dice.between(0, 7);
    const glm::dquat turn(glm::dvec3(0, 0, bearing));
    const auto point = [&](double x, double y) {
      const glm::dvec3 at = turn * glm::dvec3(x, y, 0);
      return Json{at.x, at.y};
    };
    // A wall across its way, or the ends of two that point at its face.
    const Json walls =
        seed % 2 == 0 ? Json::array({Json{point(2, -3), point(2, 0.1), point(2, 3)}})
                      : Json::array({Json{point(2, -0.2), point(4, -0.2)}, Json{point(4, 0.2), point(2, 0.2)}});
    const auto run = start(kRigidYard, {{"world.walls", walls},
                                        {"meshes.box.rotation", degrees_of(turn)},
                                        {"world.gravity", listed(turn * glm::dvec3(6, 0, -9))}});
    run->advance(300);
    EXPECT_LT(glm::distance(rigid_of(*run, 0).centre, turn * glm::dvec3(1.7, 0, 0.1)), 0.002) << seed;
  }
}

TEST_P(RigidBodies, ABallPushesAHollowBoxAndLiesInItsCorner) {
  Dice dice(1);
  const auto run =
      start(R"({ "duration": 1, "time_step": 0.01, "world": { "min": [-9, -9, -9], "max": [9, 9, 9] },
    "meshes": [{ "file": "case.obj", "rigid": { "mass": 3 }, "contact": { "friction": 0 } }],
    "crowds": [{ "radius": 0.1, "mass": 1, "contact": { "spring": 1e4, "damping": 1 }, "spawn": { "points": [[0, 0, 0]], "velocity": [2, 2, 2] } }] })",
            {},
            {{"case.obj",
              boxes_file({{glm::dvec3(-0.6), glm::dvec3(0.6)}, {glm::dvec3(-0.5), glm::dvec3(0.5)}}, dice)}});
  finish(*run);
  EXPECT_LT(glm::distance(glm::dvec3(run->particles()[0].velocity) + 3.0 * rigid_of(*run, 0).velocity,
                          glm::dvec3(2.0)),
            1e-3);
  EXPECT_GT(rigid_of(*run, 0).velocity.x, 0.49);
  run->apply({{"meshes.0.rigid.fixed", true}, {"world.gravity", {3, -5, -7}}});
  run->advance(200);
  const RigidFigures box = rigid_of(*run, 0);
  EXPECT_LT(glm::distance(glm::inverse(turn_of(box)) * (run->particles()[0].position - box.centre),
                          0.4 * glm::dvec3(1, -1, -1)),
            0.005);
}

TEST_P(RigidBodies, AnEditKeepsTheStateAndANewShapeStartsAnew) {
  const auto run =
      start(kRigidYard, {{"meshes.box.position", {0, 0, 3}}, {"meshes.box.rigid.spin", {0, 0, 2}}});
  run->advance(30);
  run->apply({{"meshes.box.rigid.density", 100},
              {"meshes.other", Json::parse(R"({ "size": [1, 1, 1], "position": [3, 3, 1], "rigid": true })")}});
  run->advance(20);
  EXPECT_NEAR(rigid_of(*run, 0).mass, 7.2, 1e-3);
  EXPECT_NEAR(rigid_of(*run, 0).centre.z, 3 - 9.81 / 8, 0.002);
  EXPECT_NEAR(glm::angle(turn_of(rigid_of(*run, 0))), 1, 1e-3);
  run->apply({{"meshes.box.rigid.fixed", true}});
  run->advance(20);
  EXPECT_NEAR(rigid_of(*run, 0).centre.z, 3 - 9.81 / 8, 0.002);
  run->apply({{"meshes.box.size", {1, 1, 1}}});
  EXPECT_NEAR(rigid_of(*run, 0).centre.z, 3, 1e-6);
}

TEST_P(RigidBodies, WhatCannotBeRigidIsRefusedWithItsCause) {
  EXPECT_THAT(refusal([&] { static_cast<void>(start(kRigidYard, {{"meshes.box.pins", {"first"}}})); }),
              HasSubstr("meshes.box.pins: a rigid body takes no pins"));
  EXPECT_THAT(refusal([&] { static_cast<void>(start(kRigidYard, {{"meshes.box.size", {1, 0, 1}}})); }),
              HasSubstr("meshes.box.size: expected three lengths above 0"));
  EXPECT_THAT(
      refusal([&] { static_cast<void>(start(kRigidYard, {{"world", {{"min", {0, 0}}, {"max", {9, 9}}}}})); }),
      HasSubstr("meshes.box.rigid: needs a 3D world"));
  const Json sheet =
      Json::parse(R"({ "rigid": true, "sheet": { "corners": [[0, 0, 1], [1, 0, 1], [0, 1, 1]] } })");
  EXPECT_THAT(refusal([&] { static_cast<void>(start(kRigidYard, {{"meshes.lid", sheet}})); }),
              HasSubstr("meshes.lid.rigid.mass: is missing; the mesh is open"));
}

}  // namespace
}  // namespace throng::test
