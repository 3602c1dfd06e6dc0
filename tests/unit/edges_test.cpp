#include "dice.hpp"
#include "support.hpp"
#include "verify/layouts.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(WorldEdges);

constexpr const char* kLoop =
    R"({ "duration": 20, "world": { "min": [0, 0], "max": [10, 4], "edges": ["periodic", "wall"] },
  "measures": { "behind": { "line": [[2, 0], [2, 4]] } },
  "crowds": [{ "name": "a", "count": 20, "spawn": { "box": [[5, 0], [8, 4]] }, "walk": { "goal": { "direction": [1, 0] } } }] })";

TEST_P(WorldEdges, WhatStandsOnASeamStopsThoseWhoComeFromEitherSide) {
  for (const double x : {0.0, 10.0, 0.01}) {
    const std::vector<Edit> barriers = {
        {"doors.d", {{"line", {{x, 0}, {x, 4}}}, {"open", false}}},
        {"world.walls", {{{x, -1}, {x, 5}}}},
        {"world.obstacles", Json::array({verify::shape({x - 0.5, 0, x + 0.5, 4})})}};
    for (const Edit& barrier : barriers) {
      EXPECT_EQ(finish(*start(kLoop, {barrier})).line("behind").count, 0) << barrier.value;
    }
  }
}

TEST_P(WorldEdges, ASeamIsOpenOnlyWhereThereIsFloorOnBothSides) {
  const auto run = start(kLoop, {{"world.plan.wkt", "POLYGON ((0 0, 10 0, 10 4, 4 4, 4 2, 0 2, 0 0))"}});
  while (run->time() < 20) {
    run->advance(5);
    for (const Particle& person : run->particles()) {
      ASSERT_TRUE(person.position.x > 4 || person.position.y < 2);
    }
  }
  EXPECT_GT(run->summary().line("behind").count, 5);
}

TEST_P(WorldEdges, LinesAndFlowLimitsWorkOnASeam) {
  for (const double x : {0.0, 10.0, 0.01}) {
    for (const int direction : {1, -1}) {
      const std::vector<Edit> edits = {{"measures.seam", verify::line_across(x, 0, 4)},
                                       {"crowds.a.walk.goal.direction", {direction, 0}}};
      EXPECT_EQ(finish(*start(kLoop, edits)).line("seam").count, 20) << x;
    }
    // In a lane where only two walk abreast, since a flow limit lets all those at its line go together.
    const Summary limited =
        finish(*start(kLoop, {{"doors.d", {{"line", {{x, 0}, {x, 1}}}, {"flow_limit", 0.2}}},
                              {"duration", 40},
                              {"world.max", {10, 1}},
                              {"crowds.a.spawn.box", {{3, 0}, {9, 1}}}}));
    EXPECT_NEAR(limited.line("behind").count, 1 + 0.2 * 38, 2) << x;
  }
}

TEST_P(WorldEdges, ALineOnAnOpenEdgeCountsWhatLandsExactlyOnIt) {
  for (const Json& line : {Json{{8, 0}, {8, 4}}, Json{{8, 4}, {8, 0}}}) {
    const Summary summary = finish(*start(
        R"({ "time_step": 0.25, "duration": 10, "world": { "min": [0, 0], "max": [8, 4], "edges": "open" },
      "crowds": [{ "contact": false, "spawn": { "points": [[4, 2]], "velocity": [1, 0] } }] })",
        {{"measures.l", {{"line", line}}}}));
    EXPECT_EQ(summary.line("l").count, 1);
  }
}

TEST_P(WorldEdges, ACrowdAcrossASeamHasItsCentreThere) {
  const auto run =
      start(R"({ "duration": 40, "world": { "min": [0, 0], "max": [100, 20], "edges": "periodic" }, "crowds": [
    { "name": "red", "spawn": { "points": [[20, 10]] }, "combat": { "aggression": 1, "damage": 100, "morale": 1000 } },
    { "name": "blue", "spawn": { "points": [[98, 19], [99, 1], [1, 19], [1, 2]] }, "combat": { "aggression": 0, "damage": 0, "morale": 1000 } },
    { "name": "dust", "count": 500, "contact": false, "spawn": { "formation": "grid" } }] })");
  EXPECT_LT(glm::distance(*run->summary().crowd("blue").centroid, glm::dvec3(99.75, 0.25, 0)), 1e-3);
  EXPECT_LT(glm::distance(*run->summary().crowd("dust").centroid, glm::dvec3(50, 10, 0)), 1e-3);
  EXPECT_EQ(finish(*run).crowd("blue").dead, 4);
}

TEST_P(WorldEdges, SlowMotionFarFromTheCentreIsKeptIn3D) {
  const auto run =
      start(R"({ "time_step": 0.0001, "world": { "min": [0, 0, 0], "max": [1000, 1000, 1000] }, "crowds": [
    { "contact": false, "spawn": { "points": [[5, 995, 5]], "velocity": [0.1, -0.003, 0] } }] })");
  run->advance(20'000);
  EXPECT_LT(glm::distance(run->particles()[0].position, glm::dvec3(5.2, 994.994, 5)), 3e-4);
}

TEST_P(WorldEdges, AnAreasSpeedIncludesTheVertical) {
  const Summary summary = finish(*start(R"({ "duration": 2, "world": { "min": [0, 0, 0], "max": [4, 4, 100] },
    "measures": { "box": { "box": [[0, 0], [4, 4]] } },
    "crowds": [{ "contact": false, "spawn": { "points": [[1, 1, 90]], "velocity": [0.3, 0, -0.4] } }] })"));
  EXPECT_NEAR(verify::or_nan(summary.area("box").speed), 0.5, 1e-4);
}

/// A world that a crooked wall divides from edge to edge, with everything on its left.
class DividedWorld {
 public:
  explicit DividedWorld(uint32_t seed)
      : dice_(seed), size_(dice_.between(6, 14), dice_.between(3, 8)), corner_(dice_.pick({0.0, -7.3, 5e5})) {
    const bool solid = dice_.chance(0.2);
    const bool loops = dice_.chance(0.3);
    const auto point = [&](double x, double y, double z) {
      return solid ? Json{corner_ + x, corner_ + y, z} : Json{corner_ + x, corner_ + y};
    };
    const auto vector = [&](double most) {
      const Json flat = {dice_.between(-0.3, 1) * most, dice_.between(-1, 1) * most};
      return solid ? Json{flat[0], flat[1], -most / 2} : flat;
    };
    for (const double share : {0.0, dice_.between(0.1, 0.9), 1.0}) {
      wall_.emplace_back(dice_.between(2, size_.x - 0.5), share * size_.y);
    }
    const Json wall = {flat(wall_[0]), flat(wall_[1]), flat(wall_[2])};
    document = {{"seed", seed},
                {"world",
                 {{"min", point(0, 0, 0)},
                  {"max", point(size_.x, size_.y, 2)},
                  {"gravity", vector(dice_.spread(0.5, 40))},
                  {"restitution", dice_.pick({0, 0.5, 1})},
                  {"edges", Json::array({loops ? "periodic" : "wall", "wall"})}}},
                {"measures", {{"line", {{"line", {flat({kLine, 0}), flat({kLine, size_.y})}}}}}},
                {"crowds",
                 {{{"count", 8},
                   {"radius", dice_.spread(0.01, 0.2)},
                   {"contact", dice_.chance(0.5)},
                   {"spawn",
                    {{"box", {point(0.25, 0, 0), point(kLine - 0.1, size_.y, 2)}},
                     {"velocity", vector(dice_.spread(0.5, 30))}}}}}}};
    if (solid) {
      document["world"]["edges"].push_back("wall");
    }
    if (dice_.chance(0.3)) {
      document["doors"] = {{"a", {{"line", {wall[0], wall[1]}}, {"open", false}}},
                           {"b", {{"line", {wall[1], wall[2]}}, {"open", false}}}};
    } else {
      document["world"]["walls"].push_back(wall);
    }
    if (loops) {
      const double seam = dice_.pick({0.0, size_.x});
      document["world"]["walls"].push_back({flat({seam, 0}), flat({seam, size_.y})});
    }
    if (!solid && dice_.chance(0.3)) {
      document["zones"]["out"] = {{"box", {flat({0, 0}), flat({0.2, dice_.between(0.6, 2)})}}};
      document["crowds"][0]["walk"] = {{"goal", dice_.pick({"out", {{"direction", {1, 1}}}})},
                                       {"urgency", dice_.between(0, 1)}};
    }
  }

  static constexpr double kLine = 1.5;  ///< m from the left edge; all start before it

  [[nodiscard]] glm::dvec2 local(glm::dvec3 position) const { return glm::dvec2(position) - corner_; }

  [[nodiscard]] bool is_on_the_left(glm::dvec2 at) const {
    const size_t from = at.y < wall_[1].y ? 0 : 1;
    const double share = (at.y - wall_[from].y) / (wall_[from + 1].y - wall_[from].y);
    return at.x > 0 && at.y > 0 && at.y < size_.y && at.x < glm::mix(wall_[from].x, wall_[from + 1].x, share);
  }

  Json document;

 private:
  [[nodiscard]] Json flat(glm::dvec2 at) const { return {corner_ + at.x, corner_ + at.y}; }

  Dice dice_;
  glm::dvec2 size_;
  double corner_;
  std::vector<glm::dvec2> wall_;
};

TEST_P(WorldEdges, InAThousandScenesNothingCrossesAWallAndEveryCountAddsUp) {
  std::unique_ptr<Simulation> run;
  for (uint32_t seed = 1; seed <= 40 * seeds_to_try(); ++seed) {
    const DividedWorld world(seed);
    SCOPED_TRACE(world.document.dump());
    // One substep a step, so that no crossing of the line goes unseen, and moves are at their longest.
    const Scenario scenario = Scenario(world.document).edited({{"substeps", 1}});
    if (run) {
      run->restart(scenario);
    } else {
      run = std::make_unique<Simulation>(scenario, backend().make());
    }
    std::set<uint32_t> crossed;
    for (int step = 0; step < 150; ++step) {
      run->advance(1);
      for (const Particle& particle : run->particles()) {
        const glm::dvec2 at = world.local(particle.position);
        ASSERT_TRUE(world.is_on_the_left(at)) << at.x << ", " << at.y << " at step " << step;
        if (at.x > DividedWorld::kLine) {
          crossed.insert(particle.id);
        }
      }
    }
    const Summary summary = run->summary();
    ASSERT_EQ(summary.line("line").count, crossed.size());
    ASSERT_EQ(summary.crowds[0].alive, run->particles().size());
    ASSERT_EQ(summary.crowds[0].alive + summary.crowds[0].exited, 8);
    ASSERT_EQ(summary.crowds[0].exited, summary.measures.zones.empty() ? 0 : summary.zone("out").count);
  }
}

TEST_P(WorldEdges, ARopeDoesNotSlipBetweenAWallAndTheEdge) {
  const auto run = start(
      R"({ "duration": 5, "world": { "min": [0, 0], "max": [10, 6], "walls": [[[3, 0], [9, 6]]], "gravity": [5, 8] },
    "strands": [{ "from": [1, 3], "to": [2, 5], "segments": 6, "radius": 0.002, "stiffness": 20 }] })");
  finish(*run);
  for (const Particle& vertex : run->vertices()) {
    EXPECT_LT(vertex.position.x - vertex.position.y, 3);
  }
}

}  // namespace
}  // namespace throng::test
