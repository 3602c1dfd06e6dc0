// Units on the march: their shapes, their ranks, and their ways round walls and up stairs.
#include "armies.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Formations);

double least_gap(const std::vector<Particle>& members) {
  double least = HUGE_VAL;
  for (size_t one = 0; one < members.size(); ++one) {
    for (size_t other = 0; other < one; ++other) {
      least = std::min(least, glm::distance(members[one].position, members[other].position));
    }
  }
  return least;
}

Extent extent_of(const std::vector<Particle>& members) {
  Chain points;
  std::ranges::transform(members, std::back_inserter(points), &Particle::position);
  return Extent::of(points);
}

TEST_P(Formations, EveryShapeHoldsAnyCountAtItsSpacingAboutItsPoint) {
  for (const char* shape :
       {R"("block")", R"("line")", R"("column")", R"("wedge")", R"("ring")", R"("drawn")"}) {
    for (const int count : {1, 2, 3, 7, 29, 46, 100, 257}) {
      SCOPED_TRACE(fmt::format("{} of {}", shape, count));
      const Json formation = {{"shape", Json::parse(shape)},
                              {"spacing", 1.5},
                              {"looseness", 0},
                              {"outline", {{0, 0}, {3, 0}, {3, 1}, {1, 1}, {1, 3}, {0, 3}}}};
      const auto run = start(field(300, 300, {block("a", 1, 1, {150, 150}, {1, 0})}),
                             {{"crowds.a.count", count}, {"crowds.a.formation", formation}});
      run->advance(50);
      ASSERT_EQ(run->count(), count);
      EXPECT_GE(least_gap(run->particles()), 0.9 * 1.5);
      // Two in a drawn shape may stand corner to corner.
      EXPECT_LE(count > 2 ? least_gap(run->particles()) : 0, 1.1 * 1.5);
      EXPECT_LT(glm::distance(*run->summary().crowd("a").centroid, glm::dvec3(150, 150, 0)), 0.01);
    }
  }
}

TEST_P(Formations, AnOrderChangesTheShape) {
  const auto run = start(field(
      120, 120, {with(block("a", 10, 10, {60, 60}, {1, 0}), R"({ "formation": { "looseness": 0 }, "orders": [
      { "at": 0, "formation": "wedge" }, { "at": 15, "formation": "line" }, { "at": 45, "formation": { "shape": "ring", "files": 100 } },
      { "at": 70, "formation": { "outline": [[0, 0], [4, 0], [4, 1], [0, 1]], "facing": [0, 1] } }] })")}));
  const auto sides_at = [&](double seconds) {
    run_until(*run, seconds);
    const Extent extent = extent_of(run->particles());
    return extent.high - extent.low;
  };
  // The first ten odd numbers add up to 100.
  EXPECT_LT(glm::distance(sides_at(15), {9, 18}), 0.1);
  EXPECT_LT(glm::distance(sides_at(45), {1, 49}), 0.1);
  run_until(*run, 70);
  for (const Particle& member : run->particles()) {
    EXPECT_NEAR(glm::distance(member.position, glm::dvec3(60, 60, 0)), 100 / (2 * std::numbers::pi), 0.05);
  }
  EXPECT_LT(glm::distance(sides_at(110), {19.5, 4}), 0.6);
}

TEST_P(Formations, LoosenessSetsHowFarTheyStandFromTheirPlaces) {
  for (const double looseness : {0.0, 0.2}) {
    const auto run = start(field(40, 40, {block("a", 11, 11, {20, 20}, {1, 0})}),
                           {{"crowds.a.formation.looseness", looseness}});
    run->advance(250);
    double farthest = 0;
    for (const Particle& member : run->particles()) {
      farthest = std::max(farthest, glm::distance(member.position, glm::round(member.position)));
    }
    EXPECT_NEAR(farthest, looseness, 0.02);
  }
}

TEST_P(Formations, ABlockWheelsAndPassesAGateHoweverThePlaceIsDrawn) {
  for (uint32_t seed = 0; seed < std::min(seeds_to_try(), 4U); ++seed) {
    const Placing at(seed);
    Json unit = block("a", 15, 8, at.point(12, 15), at.vector(1, 0));
    unit["orders"] = Json::array({{{"march", {at.point(55, 15), at.point(55, 45)}}, {"speed", 2}}});
    const auto run = start(Json{
        {"duration", 90},
        {"world", {{"plan", at.plan({{0, 0, 30, 30}, {29, 13, 32, 17}, {31, 0, 75, 60}})}}},
        {"crowds",
         Json::array({unit})}}.dump());
    ASSERT_TRUE(march_to_the_end(*run, "a")) << "seed " << seed;
    EXPECT_EQ(share_in_place(*run, 0, {15, 8}, vector_in(at.point(55, 45)), vector_in(at.vector(0, 1))), 1)
        << "seed " << seed;
  }
}

/// Houses, walls and trees at random, between two open fields.
Json village(Dice& dice) {
  Json world = {{"min", {0, 0}}, {"max", {130, 60}}, {"obstacles", Json::array()}, {"walls", Json::array()}};
  for (int item = 0; item < 9; ++item) {
    const glm::dvec2 at(dice.between(35, 85), dice.between(0, 55));
    const glm::dvec2 size(dice.between(3, 10), dice.between(3, 12));
    if (item % 3 == 0) {
      world["walls"].push_back({{at.x, at.y}, {at.x + dice.between(-8, 8), at.y + 2 * size.y}});
    } else {
      world["obstacles"].push_back({{"box", {{at.x, at.y}, {at.x + size.x, at.y + size.y}}}});
    }
    world["obstacles"].push_back(
        {{"circle",
          {{"center", {dice.between(30, 95), dice.between(0, 60)}}, {"radius", dice.between(0.2, 1.2)}}}});
  }
  return world;
}

TEST_P(Formations, AllFindTheirWayThroughAVillageAndFormUpBeyondIt) {
  uint32_t tried = 0;
  const uint32_t seeds = std::max(seeds_to_try() / 3, 2U);
  for (uint32_t seed = 1; seed <= seeds; ++seed) {
    Dice dice(seed);
    const glm::ivec2 size(6 + dice.below(12), 3 + dice.below(6));
    const glm::dvec2 goal(115, dice.between(15, 45));
    Json unit = block("a", size.x, size.y, {12, dice.between(15, 45)}, {1, 0});
    unit["orders"] = Json::array(
        {{{"march", Json::array({{goal.x, goal.y}})}, {"speed", 2.5}, {"formation", {{"facing", {1, 0}}}}}});
    const std::string text =
        Json{{"duration", 240}, {"world", village(dice)}, {"crowds", Json::array({unit})}}.dump();
    if (refusal([&] { static_cast<void>(start(text)); }).find("there is no way") == std::string::npos) {
      const auto run = start(text);
      ASSERT_TRUE(march_to_the_end(*run, "a")) << text;
      EXPECT_EQ(share_in_place(*run, 0, size, goal, {1, 0}), 1) << text;
      ++tried;
    }
  }
  EXPECT_GE(2 * tried, seeds);
}

TEST_P(Formations, AUnitTakesTheGateAndNotTheSlitBesideIt) {
  const auto run =
      start(field(100, 60,
                  {with(block("a", 12, 10, {15, 20}, {1, 0}),
                        R"({ "orders": [{ "march": [[80, 20]], "speed": 2.5 }] })")}),
            {{"world.walls", Json::parse("[[[50, 0], [50, 24]], [[50, 25], [50, 36]], [[50, 42], [50, 60]]]")},
             {"measures.gate", {{"line", {{50, 36}, {50, 42}}}}}});
  ASSERT_TRUE(march_to_the_end(*run, "a"));
  EXPECT_EQ(run->summary().line("gate").count, 120);
}

TEST_P(Formations, AUnitWaitsAtAShutDoorUntilItOpens) {
  const auto run = start(
      field(70, 30, {with(block("a", 10, 6, {10, 15}, {1, 0}), R"({ "orders": [{ "march": [[55, 15]] }] })")}),
      {{"world.walls", Json::parse("[[[30, 0], [30, 30]]]")},
       {"doors.gate", {{"line", {{30, 13}, {30, 17}}}, {"open", false}}}});
  EXPECT_THAT(run->summary().warnings, Contains(HasSubstr("through a door that no event opens")));
  run_until(*run, 40);
  EXPECT_FALSE(run->summary().unit("a").has_arrived);
  EXPECT_THAT(extent_of(run->particles()).high.x, AllOf(testing::Gt(27), testing::Lt(30)));
  run->apply({{"doors.gate.open", true}});
  ASSERT_TRUE(march_to_the_end(*run, "a"));
  EXPECT_EQ(share_in_place(*run, 0, {10, 6}, {55, 15}, {1, 0}), 1);
}

TEST_P(Formations, AUnitClimbsAStairAndFormsUpOverWhereItStarted) {
  for (uint32_t seed = 0; seed < std::min(seeds_to_try(), 3U); ++seed) {
    const Placing at(seed);
    Json unit = block("a", 8, 5, at.point(10, 10), at.vector(1, 0));
    unit["orders"] = Json::array({{{"march", Json::array({at.point(10, 10)})},
                                   {"level", "roof"},
                                   {"formation", {{"facing", at.vector(-1, 0)}}}}});
    const Json document = {{"duration", 150},
                           {"levels",
                            {{"ground", at.level(0, {{0, 0, 25, 20}})},
                             {"roof", at.level(4, {{0, 0, 24, 20}, {0, 14, 40, 20}, {32, 0, 40, 20}})}}},
                           {"links", {{"stair", at.link("stair", "ground", "roof", {25, 4, 32, 7})}}},
                           {"crowds", Json::array({unit})}};
    const auto run = start(document.dump());
    ASSERT_TRUE(march_to_the_end(*run, "a")) << "seed " << seed;
    EXPECT_EQ(run->summary().link("stair").count, 40);
    EXPECT_EQ(run->summary().level("roof").people, 40);
    EXPECT_EQ(share_in_place(*run, 0, {8, 5}, vector_in(at.point(10, 10)), vector_in(at.vector(-1, 0))), 1)
        << "seed " << seed;
  }
}

TEST_P(Formations, ASlopeSlowsAMarchByToblersFunction) {
  const auto run = start(
      field(
          60, 20,
          {with(block("a", 5, 4, {10, 10}, {1, 0}), R"({ "orders": [{ "march": [[50, 10]], "speed": 2 }] })")}),
      {{"world.terrain", "hill.obj"}}, {{"hill.obj", "v 0 0 0\nv 60 0 12\nv 60 20 12\nv 0 20 0\nf 1 2 3 4\n"}});
  run_until(*run, 10);
  for (const Particle& member : run->particles()) {
    EXPECT_NEAR(member.velocity.x, 2 * std::exp(-3.5 * 0.2), 0.02);
    EXPECT_NEAR(member.position.z, 0.2 * member.position.x, 0.01);
  }
}

TEST_P(Formations, AColumnFollowsItsHeadRoundACorner) {
  const auto run = start(field(
      90, 90,
      {with(
          block("a", 2, 30, {20, 10}, {1, 0}),
          R"({ "formation": { "shape": "column" }, "orders": [{ "march": [[60, 10], [60, 60]], "speed": 2 }] })")}));
  for (int second = 0; second < 50; ++second) {
    run->advance(50);
    for (const Particle& member : run->particles()) {
      ASSERT_LT(std::min(std::abs(member.position.y - 10), std::abs(member.position.x - 60)), 1.5);
    }
  }
  ASSERT_TRUE(march_to_the_end(*run, "a"));
  EXPECT_EQ(share_in_place(*run, 0, {2, 30}, {60, 60}, {0, 1}), 1);
}

TEST_P(Formations, AnAboutFaceTurnsEachWhereItStands) {
  const auto run = start(
      field(80, 40, {with(block("a", 20, 5, {60, 20}, {1, 0}), R"({ "orders": [{ "march": [[20, 20]] }] })")}));
  const std::vector<Particle> before = run->particles();
  ASSERT_TRUE(march_to_the_end(*run, "a"));
  const std::vector<Particle> after = run->particles();
  for (size_t member = 0; member < before.size(); ++member) {
    EXPECT_LT(glm::distance(after[member].position, before[member].position - glm::dvec3(40, 0, 0)), 0.25);
  }
}

TEST_P(Formations, GapsCloseFromBehind) {
  const auto run = start(field(40, 40, {block("a", 10, 8, {20, 20}, {1, 0})}));
  std::vector<int64_t> front;
  std::map<uint32_t, double> files;
  for (const Particle& member : run->particles()) {
    files[member.id] = member.position.y;
    if (member.position.x > 22) {
      front.push_back(member.id);
    }
  }
  run->remove(front);
  run->advance(400);
  EXPECT_EQ(share_in_place(*run, 0, {10, 6}, {21, 20}, {1, 0}), 1);
  EXPECT_GE(std::ranges::count_if(
                run->particles(),
                [&](const Particle& member) { return std::abs(member.position.y - files[member.id]) < 0.1; }),
            57);
}

TEST_P(Formations, ItReformsWhenItsCountOrItsFilesChange) {
  const auto run = start(field(
      80, 40,
      {with(block("a", 10, 4, {15, 20}, {1, 0}), R"({ "orders": [{ "march": [[55, 20]], "speed": 2 }] })")}));
  run->advance(400);
  run->apply({{"crowds.a.count", 60}});
  ASSERT_TRUE(march_to_the_end(*run, "a"));
  EXPECT_EQ(share_in_place(*run, 0, {10, 6}, {55, 20}, {1, 0}), 1);
  run->apply({{"crowds.a.formation.files", 15}, {"crowds.a.count", 45}});
  run->advance(750);
  EXPECT_EQ(share_in_place(*run, 0, {15, 3}, {55, 20}, {1, 0}), 1);

  const std::vector<int64_t> gone = {run->particles().front().id};
  run->remove(gone);
  run->add("a", std::vector<glm::dvec3>{{30, 5, 0}}, std::vector<glm::dvec3>(1));
  run->advance(1000);
  EXPECT_EQ(share_in_place(*run, 0, {15, 3}, {55, 20}, {1, 0}), 1);
}

TEST_P(Formations, ACrowdWithOrdersAndNoFormationStandsUntilItMovesAsAMob) {
  const auto run = start(R"({ "world": { "min": [0, 0], "max": [80, 40] }, "duration": 90,
    "crowds": [{ "name": "a", "count": 80, "spawn": { "box": [[2, 2], [30, 38]] }, "orders": [{ "at": 5, "march": [[60, 20]] }] }] })");
  const std::vector<Particle> before = run->particles();
  run_until(*run, 5);
  EXPECT_LT(glm::distance(run->particles()[7].position, before[7].position), 0.1);
  ASSERT_TRUE(march_to_the_end(*run, "a"));
  for (const Particle& member : run->particles()) {
    EXPECT_LT(glm::distance(member.position, glm::dvec3(60, 20, 0)),
              0.8 * (std::sqrt(80 / std::numbers::pi) + 1));
  }
}

std::string refusal_of(const std::vector<Edit>& edits) {
  return refusal([&] {
    const std::string text =
        field(100, 60, {block("red", 20, 5, {20, 30}, {1, 0}), block("blue", 20, 5, {80, 30}, {-1, 0})});
    Simulation(Scenario(scene(text, edits), "war.json"), make_cpu_backend(1));
  });
}

TEST(BadOrders, AreNamedAtLoad) {
  const auto order = [](const char* text) {
    return Edit{"crowds.red.orders", Json::array({Json::parse(text)})};
  };
  const Edit wall = {"world.walls", Json::parse("[[[50, 0], [50, 30]], [[50, 30.4], [50, 60]]]")};
  const std::vector<std::pair<std::vector<Edit>, std::string>> cases = {
      {{order(R"({ "charge": "bleu" })")}, R"(war.json: crowds.red.orders.0.charge: no crowd is named "bleu")"},
      {{order(R"({ "shoot": "moon" })")}, R"(orders.0.shoot: no crowd or zone is named "moon")"},
      {{order(R"({ "shoot": 5 })")}, "orders.0.shoot: expected the name of a crowd"},
      {{order(R"({ "rout": true, "when": { "of": "green", "losses": 0.5 } })")},
       R"(orders.0.when.of: no crowd is named "green")"},
      {{order(R"({ "charge": "red" })")}, "is on the unit's own team"},
      {{order(R"({ "hold": true, "rout": true })")}, R"(says both "hold" and "rout")"},
      {{order(R"({ "at": 3 })")}, "expected one of hold, march"},
      {{order(R"({ "march": [[60, 30]] })"), wall},
       "orders.0.march: there is no way from [20, 30] to [60, 30] for bodies 0.54 m wide"},
      {{order(R"({ "march": [[30, 30], [130, 30]] })")}, "orders.0.march.1: lies outside the world"},
      {{order(R"({ "formation": { "shape": "line", "files": 100, "spacing": 2 } })")},
       "200 m wide and 2 m deep, does not fit in the world"},
      {{{"crowds.red.formation.spacing", 0.5}},
       "formation.spacing: is 0.5 m, but the bodies are up to 0.54 m wide"},
      {{{"crowds.red.spawn.points", Json::array({{20, 5}})}},
       "does not fit: 25 of its 100 places lie behind a wall or outside the world"},
      {{{"crowds.blue.spawn.points", Json::array({{22, 30}})}}, "places are taken by another crowd"},
      {{{"crowds.red.formation.shape", "ring"}}, "a ring with 20 round its outside holds only"},
      {{{"crowds.red.formation", {{"outline", {{0, 0}, {1, 1}, {2, 2}}}}}},
       "the outline is too thin to stand in"},
      {{{"crowds.red.walk", Json::object()}}, "cannot also have a `walk`"}};
  for (const auto& [edits, message] : cases) {
    EXPECT_THAT(refusal_of(edits), HasSubstr(message));
  }
}

TEST(Orders, FollowTheCrowdsThatTheyName) {
  const Scenario scenario(scene(kSkirmish));
  EXPECT_EQ(
      scenario.edited({{"crowds.blue.name", "azure"}}).parts()["crowds"]["red"]["orders"].json()[1]["charge"],
      "azure");
  EXPECT_EQ(scenario.edited({{"crowds.blue", nullptr}}).settings().orders_of(0).size(), 1);
}

}  // namespace
}  // namespace throng::test
